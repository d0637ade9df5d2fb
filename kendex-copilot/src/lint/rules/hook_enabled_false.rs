use crate::lint::prelude::*;

pub(super) const RULE: Rule = Rule {
    name: "hook-enabled-false",
    code: Code::IgnoredKey,
    severity: Warning,
    explanation: "A hook has no switch of its own, so it runs with `\"enabled\": false` or `\"disabled\": true`. \
        Remove the entry.",
    example: &[(".github/hooks/a.json", r#"{"hooks": {"preToolUse": [{"bash": "true", "enabled": false}]}}"#)],
    check: Check::UnreadKey(check),
};

/// tests/live/test_findings.py, test_claudes_keys_are_ignored
fn check(&UnreadKey { member, owner, .. }: &UnreadKey<'_>, _: File<'_>) -> Option<Fault> {
    let is_switch =
        matches!((&*member.key, &member.value.data), ("enabled", Data::Bool(false)) | ("disabled", Data::Bool(true)));
    let fix = "Remove the entry, or list its key in the user's `disabledHooks`.";
    (owner == Owner::Hook && is_switch).then(|| RULE.at_key(member, "is ignored, and the hook still runs", fix))
}
