use crate::lint::prelude::*;

pub(super) const RULE: Rule = Rule {
    name: "windows-hook",
    code: Code::FailsOnWindows,
    severity: Info,
    explanation: "The hook works on this platform, but cannot start for a teammate on Windows. Give it a `powershell` \
        command too.",
    example: &[(
        ".github/hooks/guard.json",
        r#"{"version": 1, "hooks": {"preToolUse": [{"type": "command", "bash": "echo"}]}}"#,
    )],
    check: Check::Fact(check),
};

fn check(fact: &Fact, _: Rules) -> Option<Diagnostic> {
    let Fact::HookCannotStartOnWindows { event, obstacle, fails_the_hook } = fact else { return None };
    let effect = match fails_the_hook {
        true if event.fails_closed() => "denies every call that it matches",
        true => "never runs",
        false => "does not do its work",
    };
    Some(RULE.failure(format!("{}, so there this hook {effect}", obstacle.cause), obstacle))
}
