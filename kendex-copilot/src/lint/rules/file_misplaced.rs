use crate::lint::prelude::*;

pub(super) const RULE: Rule = Rule {
    name: "file-misplaced",
    code: Code::UnreadFile,
    severity: Warning,
    explanation: "The file lies where people expect Copilot to look, but it does not. Move it to the folder that \
        Copilot reads.",
    example: &[(".copilot/agents/a.agent.md", "---\ndescription: Helps\n---\nHelp.")],
    check: Check::Fact(check),
};

/// cases/skills/roots, cases/agents/roots, cases/instructions/roots
fn check(fact: &Fact, _: Rules) -> Option<Diagnostic> {
    let Fact::Misplaced { place, meant_for: MeantFor::Copilot, advice, edit } = fact else { return None };
    let message = format!("the Copilot CLI does not read {} here", quoted(place));
    Some(RULE.finding(message).about(Concern::UnreadPath).with_fix(advice).fixed_by(edit.clone()))
}
