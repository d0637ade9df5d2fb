//! Restates a matcher in the names that Copilot tests it against.

use indexmap::IndexSet;

use crate::vocabulary::tool;
use crate::{Diagnostic, DiagnosticCode, EventSpelling, HookEvent};

/// The matcher to register, or `None` for every call.
pub(super) fn restate(
    matcher: &str,
    event: HookEvent,
    spelling: EventSpelling,
    diagnostics: &mut Vec<Diagnostic>,
) -> Option<String> {
    let matcher = matcher.trim();
    if matches!(matcher, "" | "*" | "**" | ".*") {
        return None;
    }
    if !event.takes_matcher() {
        let message = format!("Copilot ignores a matcher on {event}, so the hook runs every time");
        diagnostics.push(Diagnostic::warning(DiagnosticCode::IgnoredKey, message));
        return None;
    }
    if !event.is_about_a_tool() {
        return Some(matcher.into());
    }
    let mut names = IndexSet::new();
    for part in alternatives(matcher) {
        let known = runtime_names(part, event);
        if let Some((server, name)) = tool::claude_mcp_name(part) {
            let separator = if event == HookEvent::PermissionRequest { '/' } else { '-' };
            names.insert(format!("{server}{separator}{}", name.unwrap_or(".*")));
        } else if known.is_empty() {
            if !is_name(part) && spelling == EventSpelling::Camel {
                let message =
                    format!("the pattern `{part}` stays as written, and is tested against runtime tool names");
                let fix = "Name the tools one by one, or write the pattern for names such as `bash` and `view`.";
                diagnostics.push(Diagnostic::warning(DiagnosticCode::Approximated, message).with_fix(fix));
            }
            names.insert(part.into());
        } else {
            let spelt = |name| if spelling == EventSpelling::Pascal { tool::claude_name(name) } else { name };
            names.extend(known.into_iter().map(spelt).map(String::from));
        }
    }
    Some(Vec::from_iter(names).join("|"))
}

fn runtime_names(name: &str, event: HookEvent) -> Vec<&'static str> {
    let mut names = tool::runtime_names(name);
    // A permission request calls every file write `edit`.
    if event == HookEvent::PermissionRequest && names.contains(&"create") {
        names.push("edit");
    }
    names
}

fn is_name(text: &str) -> bool {
    !text.is_empty() && text.chars().all(|letter| letter.is_alphanumeric() || "_-/".contains(letter))
}

/// The top-level alternatives, with lists of plain names unwrapped: `^(Bash|Edit)$` and `Bash, Edit` give both names.
fn alternatives(matcher: &str) -> Vec<&str> {
    let (mut parts, mut start, mut depth, mut in_class) = (Vec::new(), 0, 0, false);
    let mut letters = matcher.char_indices();
    while let Some((at, letter)) = letters.next() {
        match letter {
            '\\' => drop(letters.next()),
            '[' | ']' => in_class = letter == '[',
            '(' if !in_class => depth += 1,
            ')' if !in_class => depth -= 1,
            '|' if !in_class && depth == 0 => {
                parts.push(&matcher[start..at]);
                start = at + 1;
            }
            _ => {}
        }
    }
    parts.push(&matcher[start..]);
    parts.into_iter().flat_map(|part| plain_names(part.trim())).collect()
}

fn plain_names(part: &str) -> Vec<&str> {
    let bare = part.trim_start_matches('^').trim_end_matches('$');
    let grouped = bare.strip_prefix("(?:").or(bare.strip_prefix('(')).and_then(|inside| inside.strip_suffix(')'));
    let names: Vec<_> = grouped.unwrap_or(bare).split(['|', ',']).map(str::trim).collect();
    if names.iter().all(|name| is_name(name)) { names } else { vec![part] }
}
