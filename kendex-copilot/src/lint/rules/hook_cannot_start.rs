use crate::lint::prelude::*;

pub(super) const RULE: Rule = Rule {
    name: "hook-cannot-start",
    code: Code::HookCannotRun,
    severity: Warning,
    explanation: "The hook loads, but its command cannot start. It is a note if a build brings the missing file.",
    example: &[(".github/hooks/a.json", r#"{"hooks": {"sessionStart": [{"bash": "./scripts/setup.sh"}]}}"#)],
    check: Check::Fact(check),
};

/// tests/live/test_startable.py
fn check(fact: &Fact, _: Rules) -> Option<Diagnostic> {
    let Fact::HookCannotStart { obstacle, harm, only_on_windows: false } = fact else { return None };
    let message = format!("{}, so this hook {}", obstacle.cause, effect_of(*harm));
    // One that denies calls is for `hook-blocks-calls`.
    (*harm != Harm::DeniesCalls).then(|| RULE.failure(message, obstacle).note_if(obstacle.awaits_build))
}
