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
    let (message, fix) = match owner {
        Owner::Hook => {
            ("is ignored, and the hook still runs", "Remove the entry, or list its key in the user's `disabledHooks`.")
        }
        Owner::HookFile => ("is ignored, and the hooks still run", "Write `\"disableAllHooks\": true`."),
        _ => return None,
    };
    is_switch.then(|| RULE.at_key(member, message, fix))
}
