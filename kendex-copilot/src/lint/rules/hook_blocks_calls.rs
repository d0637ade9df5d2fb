use crate::lint::prelude::*;

pub(super) const RULE: Rule = Rule {
    name: "hook-blocks-calls",
    code: Code::HookDeniesAll,
    severity: Warning,
    explanation: "If a `preToolUse` hook fails, Copilot denies the call. So one whose command cannot start denies \
        every call that it matches.",
    example: &[(".github/hooks/a.json", r#"{"hooks": {"preToolUse": [{"bash": "./scripts/guard.sh"}]}}"#)],
    check: Check::Fact(check),
};

/// tests/live/test_startable.py
fn check(fact: &Fact, _: Rules) -> Option<Diagnostic> {
    let Fact::HookCannotStart { obstacle, harm: harm @ Harm::DeniesCalls, only_on_windows: false } = fact else {
        return None;
    };
    Some(RULE.failure(format!("{}, so this hook {}", obstacle.cause, effect_of(*harm)), obstacle))
}
