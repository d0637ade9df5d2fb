use crate::lint::prelude::*;

pub(super) const RULE: Rule = Rule {
    name: "hook-cannot-start",
    code: Code::HookCannotRun,
    severity: Warning,
    explanation: "The hook loads, but its command cannot start. It is a note if a build brings the missing file.",
    example: &[(
        ".github/hooks/guard.json",
        r#"{"version": 1, "hooks": {"sessionStart": [{"type": "command", "bash": "./scripts/setup.sh"}]}}"#,
    )],
    check: Check::Fact(check),
};

/// tests/live/test_startable.py
fn check(fact: &Fact, _: Rules) -> Option<Diagnostic> {
    let Fact::HookCannotStart { event, obstacle, fails_the_hook } = fact else { return None };
    let effect = match fails_the_hook {
        // That is `hook-blocks-calls`.
        true if event.fails_closed() => return None,
        true => "never runs",
        false => "does not do its work",
    };
    Some(RULE.failure(format!("{}, so this hook {effect}", obstacle.cause), obstacle).note_if(obstacle.awaits_build))
}
