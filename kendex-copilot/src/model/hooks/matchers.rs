//! Matchers that Copilot refuses.

use crate::DiagnosticCode;
use crate::diagnostic::{Fault, Repair};
use crate::pattern::matcher::Matcher;
use crate::syntax::{Node, repair};

/// Why Copilot refuses the matcher, if it does (cases/hooks/matcher-empty, cases/hooks/matcher-invalid).
pub(super) fn refusal(matcher: Matcher<'_>, node: &Node) -> Option<Fault> {
    let invalid = |cause, fix| Fault::new(DiagnosticCode::InvalidMatcher, &node.range, cause, fix);
    Some(match matcher.pattern {
        "" => invalid("is empty", "Write `.*` to match every call.").repaired_by(repair::set_string(node, ".*")),
        _ if matcher.is_valid() => return None,
        "*" | "**" => invalid("is `*`, which is no pattern under a camelCase event", "Remove the key, or write `.*`.")
            .repaired_by(repair::set_string(node, ".*")),
        _ => invalid("is not a valid JavaScript pattern", "Correct it. Flags such as `(?i)` are not supported."),
    })
}

/// A list of names is meant as the choice between them.
pub(super) fn of_list(node: &Node, mut faults: Vec<Fault>) -> Vec<Fault> {
    let names = node.strings().ok().filter(|names| !names.is_empty() && names.iter().all(|name| !name.is_empty()));
    if let (Some(names), Some(fault)) = (names, faults.first_mut()) {
        fault.fix = "Write one string, with `|` between the names.".into();
        let is_plain = names.concat().chars().all(is_word_character);
        let (range, joined) = (node.range.clone(), format!("\"{}\"", names.join("|")));
        // A YAML list in block style has no brackets to replace.
        let join =
            move |text: &str| text.get(range.clone())?.starts_with('[').then(|| vec![(range.clone(), joined.clone())]);
        fault.repair = is_plain.then(|| Repair::new(join));
    }
    faults
}

pub(crate) fn is_word_character(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_' || c == '-'
}
