use crate::lint::prelude::*;

pub(super) const RULE: Rule = Rule {
    name: "windows-hook",
    code: Code::FailsOnWindows,
    severity: Info,
    explanation: "The hook works on this platform, but cannot start for a teammate on Windows. Give it a `powershell` \
        command too.",
    example: &[(".github/hooks/a.json", r#"{"hooks": {"preToolUse": [{"bash": "echo"}]}}"#)],
    check: Check::Fact(check),
};

fn check(fact: &Fact, _: Rules) -> Option<Diagnostic> {
    let Fact::HookCannotStart { obstacle, harm, only_on_windows: true } = fact else { return None };
    Some(RULE.failure(format!("{}, so there this hook {}", obstacle.cause, effect_of(*harm)), obstacle))
}
