use crate::lint::prelude::*;

pub(super) const RULE: Rule = Rule {
    name: "hook-registered-twice",
    code: Code::HookRunsTwice,
    severity: Warning,
    explanation: "Hooks add up, so a command that is registered twice for one event runs twice.",
    example: &[(
        ".github/hooks/a.json",
        r#"{"hooks": {"agentStop": [{"command": "echo done"}, {"command": "echo done"}]}}"#,
    )],
    check: Check::Fact(check),
};

/// cases/hooks/duplicates-kept
fn check(fact: &Fact, _: Rules) -> Option<Diagnostic> {
    let Fact::HookRepeated { event, first, line } = fact else { return None };
    let message =
        format!("the same command is also registered for `{event}` at {}:{line}, and both run", first.display());
    Some(RULE.finding(message).about(Concern::Clash).with_fix("Remove one of the two."))
}
