//! Matchers that Copilot refuses.

use crate::DiagnosticCode;
use crate::diagnostic::{Concern, Fault, Repair};
use crate::pattern::matcher::Matcher;
use crate::syntax::{Node, repair};

/// Why Copilot refuses the matcher, if it does (cases/hooks/matcher-empty, cases/hooks/matcher-invalid).
pub(super) fn refusal(matcher: Matcher<'_>, node: &Node) -> Option<Fault> {
    let invalid = |cause, fix| Fault::new(DiagnosticCode::InvalidMatcher, &node.range, cause, fix);
    Some(match matcher.pattern {
        "" => invalid("is empty", "Write `.*` to match every call.")
            .about(Concern::GraveButRightForClaude)
            .repaired_by(repair::set_string(node, ".*")),
        _ if matcher.is_valid() => return None,
        "*" | "**" => invalid("is `*`, which is no pattern under a camelCase event", "Remove the key, or write `.*`.")
            .repaired_by(repair::set_string(node, ".*")),
        _ => invalid("is not a valid JavaScript pattern", "Correct it. Flags such as `(?i)` are not supported."),
    })
}

/// Other programs' keys for the tools that a hook is for.
pub(crate) const TOOL_KEYS: [&str; 5] = ["tool", "tools", "toolName", "toolNames", "tool_name"];

/// A list of names, or a map with one of [`TOOL_KEYS`], is meant as the choice between those tools.
pub(super) fn of_list(node: &Node, mut faults: Vec<Fault>) -> Vec<Fault> {
    let names = match node.members() {
        [only] if TOOL_KEYS.contains(&only.key.as_str()) => &only.value,
        _ => node,
    };
    if let (Ok(_), Some(fault)) = (names.string_or_strings(), faults.first_mut()) {
        fault.fix = "Write one string, with `|` between the names.".into();
        fault.repair = as_choice(node, names);
    }
    faults
}

/// Puts a matcher for a name, or for a list of names, in the place of `node`.
pub(crate) fn as_choice(node: &Node, names: &Node) -> Option<Repair> {
    let is_plain = |name: &String| !name.is_empty() && name.chars().all(|c| is_word_character(c) || c == '|');
    let names = names.string_or_strings().ok().filter(|names| !names.is_empty() && names.iter().all(is_plain))?;
    let (range, joined) = (node.range.clone(), format!("\"{}\"", names.join("|")));
    // YAML in block style has no brackets to replace.
    Some(Repair::new(move |text| {
        text.get(range.clone())?.starts_with(['[', '{', '"']).then(|| vec![(range.clone(), joined.clone())])
    }))
}

pub(crate) fn is_word_character(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_' || c == '-'
}
