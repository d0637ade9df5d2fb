use crate::lint::prelude::*;

pub(super) const RULE: Rule = Rule {
    name: "plugin-instructions",
    code: Code::UnreadFile,
    severity: Warning,
    explanation: "A plugin cannot carry instructions. Make each a skill.",
    example: &[
        ("plugin.json", r#"{"name": "tools"}"#),
        ("instructions/api.instructions.md", "Use tabs."),
        ("agents/a.agent.md", "---\ndescription: Helps\n---\nHelp."),
    ],
    check: Check::Fact(check),
};

fn check(fact: &Fact, _: Rules) -> Option<Diagnostic> {
    let Fact::PluginInstructions = fact else { return None };
    let fix = "Make each a skill, or install them in the project's `.github/instructions`.";
    Some(RULE.finding("Copilot reads no instructions from a plugin").with_fix(fix))
}
