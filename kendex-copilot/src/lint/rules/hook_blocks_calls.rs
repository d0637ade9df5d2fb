use crate::lint::prelude::*;

pub(super) const RULE: Rule = Rule {
    name: "hook-blocks-calls",
    code: Code::HookDeniesAll,
    severity: Warning,
    explanation: "If a `preToolUse` hook fails, Copilot denies the call. So one whose command cannot start denies \
        every call that it matches.",
    example: &[(
        ".github/hooks/guard.json",
        r#"{"version": 1, "hooks": {"preToolUse": [{"type": "command", "bash": "./scripts/guard.sh"}]}}"#,
    )],
    check: Check::Fact(check),
};

/// tests/live/test_startable.py
fn check(fact: &Fact, _: Rules) -> Option<Diagnostic> {
    let Fact::HookCannotStart { event, obstacle, fails_the_hook: true } = fact else { return None };
    event
        .fails_closed()
        .then(|| RULE.failure(format!("{}, so this hook denies every call that it matches", obstacle.cause), obstacle))
}
