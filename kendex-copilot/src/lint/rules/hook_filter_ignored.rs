use crate::lint::prelude::*;
use crate::model::hooks::{TOOL_KEYS, as_choice};
use crate::vocabulary::tool::is_vs_codes;

pub(super) const RULE: Rule = Rule {
    name: "hook-filter-ignored",
    code: Code::IgnoredKey,
    severity: Warning,
    explanation: "Only `matcher` picks the calls of a hook. Copilot ignores `if` and `tools`, so the hook runs more \
        often than they say.",
    example: &[(".github/hooks/a.json", r#"{"hooks": {"preToolUse": [{"bash": "true", "if": "Bash(git *)"}]}}"#)],
    check: Check::UnreadKey(check),
};

/// tests/live/test_findings.py, test_claudes_keys_are_ignored
fn check(&UnreadKey { member, map, owner, .. }: &UnreadKey<'_>, file: File<'_>) -> Option<Fault> {
    let (message, fix) = match (owner, member.key.as_str()) {
        (Owner::Hook, "if") => (
            "is ignored, so the hook runs, and its answer counts, for every call that its matcher takes",
            "Test the call's arguments inside the hook, and remove `if`.",
        ),
        (Owner::Hook, key) if TOOL_KEYS.contains(&key) => {
            // As a matcher, VS Code's names would keep the hook from ever running.
            let is_editors = member.value.items().iter().filter_map(|name| name.as_str()).any(is_vs_codes);
            let fix = match is_editors {
                true => "Remove it, or name the CLI's tools in `matcher`, as in `bash|edit|create`.",
                false => "Name the tools in `matcher`, with `|` between them.",
            };
            let can_rename = !is_editors && map.member("matcher").is_none();
            let choice = as_choice(&member.value, &member.value).filter(|_| can_rename);
            // A guard then lets through calls that it sees today.
            let repair = choice.map(|choice| choice.and(repair::rename_key(member, "matcher")).into_unsafe());
            return Some(RULE.at_key(member, "is ignored, so the hook runs for every tool", fix).repaired_by(repair));
        }
        _ => return None,
    };
    let fault = RULE.at_key(member, message, fix);
    Some(if member.key == "if" { file.note_if_claudes(fault) } else { fault })
}
