use crate::lint::prelude::*;

pub(super) const RULE: Rule = Rule {
    name: "hook-cannot-start",
    code: Code::HookCannotRun,
    severity: Warning,
    explanation: "The hook loads, but its command cannot start. It is a note if a build brings the missing file, or \
        if another hook of the file has the warning for the same cause.",
    example: &[(".github/hooks/a.json", r#"{"hooks": {"sessionStart": [{"bash": "./scripts/setup.sh"}]}}"#)],
    check: Check::Fact(check),
};

/// tests/live/test_startable.py
fn check(fact: &Fact, _: Rules) -> Option<Diagnostic> {
    let message = |cause: &str, harm: &Harm| format!("{cause}, so this hook {}", effect_of(*harm));
    match fact {
        // One that denies calls is for `hook-blocks-calls`.
        Fact::HookCannotStart { obstacle, harm, only_on_windows: false } if *harm != Harm::DeniesCalls => {
            Some(RULE.failure(message(&obstacle.cause, harm), obstacle).note_if(obstacle.awaits_build))
        }
        Fact::HookCannotStartEither { cause, advice, harm } => {
            Some(RULE.finding(message(cause, harm)).about(Concern::Surroundings).with_fix(advice).note_if(true))
        }
        _ => None,
    }
}
