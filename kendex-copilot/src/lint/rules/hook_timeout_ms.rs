use crate::lint::prelude::*;

pub(super) const RULE: Rule = Rule {
    name: "hook-timeout-ms",
    code: Code::IgnoredKey,
    severity: Warning,
    explanation: "Copilot ignores a hook's `timeoutMs`. Give the time in seconds, as `timeoutSec`.",
    example: &[(".github/hooks/a.json", r#"{"hooks": {"preToolUse": [{"bash": "true", "timeoutMs": 5000}]}}"#)],
    check: Check::UnreadKey(check),
};

fn check(&UnreadKey { member, owner, .. }: &UnreadKey<'_>, _: File<'_>) -> Option<Fault> {
    (owner == Owner::Hook && ["timeoutMs", "timeout_ms"].contains(&member.key.as_str()))
        .then(|| RULE.at_key(member, "is ignored", "Give the time in seconds, as `timeoutSec`."))
}
