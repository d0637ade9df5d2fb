use crate::HookKind;
use crate::lint::prelude::*;

pub(super) const RULE: Rule = Rule {
    name: "hook-prompt-needs-terminal",
    code: Code::ModeDependent,
    severity: Warning,
    explanation: "A hook of the type `prompt` does nothing in a prompt run, or in a plugin. Where an interactive \
        session submits it, this is a note.",
    example: &[
        ("options", r#"{"mode": "prompt"}"#),
        (".github/hooks/a.json", r#"{"hooks": {"sessionStart": [{"type": "prompt", "prompt": "Read the plan."}]}}"#),
    ],
    check: Check::Fact(check),
};

fn check(fact: &Fact, rules: Rules) -> Option<Diagnostic> {
    let Fact::RunningHook(hook) = fact else { return None };
    (hook.kind == Some(HookKind::Prompt)).then_some(())?;
    let (message, fix) = match hook.plugin {
        Some(_) => ("Copilot never submits a plugin's prompt hook", "Print `additionalContext` from a command hook."),
        None => (
            "a prompt hook works in interactive sessions, but does nothing in a prompt run",
            "To cover both, print `additionalContext` from a command hook.",
        ),
    };
    Some(RULE.finding(message).with_fix(fix).note_if(hook.submits_prompt(rules)))
}
