use crate::lint::prelude::*;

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
fn check(&UnreadKey { member, owner, .. }: &UnreadKey<'_>, file: File<'_>) -> Option<Fault> {
    let (message, fix) = match (owner, member.key.as_str()) {
        (Owner::Hook, "if") => (
            "is ignored, so the hook runs, and its answer counts, for every call that its matcher takes",
            "Test the call's arguments inside the hook, and remove `if`.",
        ),
        (Owner::Hook, "tools" | "toolName" | "toolNames") => {
            ("is ignored, so the hook runs for every tool", "Name the tools in `matcher`, with `|` between them.")
        }
        _ => return None,
    };
    let fault = RULE.at_key(member, message, fix);
    Some(if member.key == "if" { file.note_if_claudes(fault) } else { fault })
}
