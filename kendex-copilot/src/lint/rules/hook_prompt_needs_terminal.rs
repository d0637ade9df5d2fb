use crate::HookKind;
use crate::lint::prelude::*;

pub(super) const RULE: Rule = Rule {
    name: "hook-prompt-needs-terminal",
    code: Code::ModeDependent,
    severity: Warning,
    explanation: "A hook of the type `prompt` does nothing in a prompt run. For an interactive session this is a \
        note.",
    example: &[
        ("options", r#"{"mode": "prompt"}"#),
        (".github/hooks/a.json", r#"{"hooks": {"sessionStart": [{"type": "prompt", "prompt": "Read the plan."}]}}"#),
    ],
    check: Check::Fact(check),
};

fn check(fact: &Fact, rules: Rules) -> Option<Diagnostic> {
    let Fact::RunningHook(hook) = fact else { return None };
    let message = "a prompt hook works in interactive sessions, but does nothing in a prompt run";
    let fix = "To cover both, print `additionalContext` from a command hook.";
    (hook.kind == Some(HookKind::Prompt)).then(|| RULE.finding(message).with_fix(fix).note_if(rules.prompt_hooks))
}
