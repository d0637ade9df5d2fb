use crate::lint::prelude::*;

pub(super) const RULE: Rule = Rule {
    name: "prompt-file",
    code: Code::LocalAgentOnly,
    severity: Info,
    explanation: "Only VS Code's Local agent reads prompt files. For the CLI, make the prompt a skill.",
    example: &[(".github/prompts/fix.prompt.md", "Fix the tests.")],
    check: Check::Fact(check),
};

fn check(fact: &Fact, _: Rules) -> Option<Diagnostic> {
    let Fact::Misplaced { meant_for: MeantFor::LocalAgent, advice, .. } = fact else { return None };
    let message = "only VS Code's Local agent reads prompt files; the CLI and VS Code's Copilot agent do not";
    Some(RULE.finding(message).with_fix(advice))
}
