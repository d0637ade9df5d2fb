//! Restates a matcher in the names that Copilot tests it against.

use indexmap::IndexSet;

use crate::pattern::matcher::{Matcher, whole_match};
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
    if is_catch_all(matcher) {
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
            names.insert(match name {
                _ if event == HookEvent::PermissionRequest => format!("{server}/{}", name.unwrap_or(".*")),
                // Copilot cuts a long name, and a matcher with the whole name would never fire.
                Some(name) if is_name(part) => tool::mcp_runtime_name(server, name),
                _ => format!("{server}-{}", name.unwrap_or(".*")),
            });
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
    let names_any = |wanted: [&str; 2]| wanted.iter().any(|name| names.contains(*name));
    if alternatives(matcher).contains(&"Write") && !names_any(["edit", "Edit"]) {
        let message = "some models create files with `apply_patch`, which `Write` does not match";
        diagnostics.push(Diagnostic::warning(DiagnosticCode::Approximated, message).with_fix("Write `Write|Edit`."));
    }
    Some(Vec::from_iter(names).join("|"))
}

/// A PascalCase matcher that lets through every call that one of Claude's matchers may fit, or `None` for every call.
/// It only saves starting the adapter, which has the last word.
pub(super) fn covering(matchers: &[Option<&str>], event: HookEvent) -> Option<String> {
    if !event.is_about_a_tool() {
        return None;
    }
    let mut names = IndexSet::new();
    for matcher in matchers {
        // A pattern may fit any tool, and a server's tool has no one spelling under Copilot.
        let list = matcher.filter(|text| is_name_list(text) && !text.contains("mcp__"))?;
        for name in listed_names(list) {
            // `apply_patch` and `str_replace_editor` are both reported as Edit, whatever they do.
            let reported = match name {
                "Write" => &["Write", "Edit"][..],
                "Read" => &["Read", "str_replace_editor"],
                "MultiEdit" => &["Edit"],
                "Skill" => &["skill"],
                _ => &[name],
            };
            names.extend(reported.iter().map(|name| (*name).to_owned()));
        }
    }
    Some(Vec::from_iter(names).join("|")).filter(|joined| !joined.is_empty())
}

pub(super) fn is_catch_all(matcher: &str) -> bool {
    matches!(matcher.trim(), "" | "*" | "**" | ".*")
}

/// Whether Claude Code and Copilot alike take the matcher for whole names. Anything else Claude Code searches for.
pub(crate) fn is_name_list(matcher: &str) -> bool {
    is_catch_all(matcher) || matcher.chars().all(|letter| letter.is_ascii_alphanumeric() || "_-, |".contains(letter))
}

fn listed_names(list: &str) -> impl Iterator<Item = &str> {
    list.split(['|', ',']).map(str::trim).filter(|name| !name.is_empty())
}

pub(super) fn is_valid_for_claude(matcher: &str) -> bool {
    let pattern = Matcher { pattern: matcher, event: HookEvent::PreToolUse, spelling: EventSpelling::Camel };
    is_name_list(matcher) || pattern.is_valid()
}

pub(super) fn claude_accepts(matcher: &str, subject: &str) -> bool {
    if is_name_list(matcher) {
        return listed_names(matcher).any(|name| name == subject);
    }
    whole_match(&format!(".*(?:{matcher}).*"), subject).unwrap_or(true)
}

fn runtime_names(name: &str, event: HookEvent) -> Vec<&'static str> {
    let mut names = tool::runtime_names(name);
    // A permission request calls every file write `edit`
    // (tests/live/test_install.py, `test_a_permission_guard_on_write_gives_its_reason`).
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
