use crate::lint::prelude::*;
use crate::locations::ALLOWED_MODELS;

pub(super) const RULE: Rule = Rule {
    name: "agent-model-not-allowed",
    code: Code::ModelNotAllowed,
    severity: Warning,
    explanation: "The agent names a model that the repository's `allowed_models.txt` does not list. The agent still \
        loads.",
    example: &[
        (".github/agents/a.agent.md", "---\ndescription: Helps\nmodel: gpt-5\n---\nHelp."),
        (".github/allowed_models.txt", "claude-*\nfallback: claude-sonnet-4.5"),
    ],
    check: Check::Fact(check),
};

/// cases/agents/allowed-models-keeps-agent
fn check(fact: &Fact, _: Rules) -> Option<Diagnostic> {
    let Fact::ModelNotAllowed { model } = fact else { return None };
    let message = format!("the model {} is outside `{}`", quoted(model), ALLOWED_MODELS.path);
    Some(RULE.finding(message).with_fix("Name an allowed model, or add this one to the list."))
}
