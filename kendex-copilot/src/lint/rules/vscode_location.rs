use crate::lint::prelude::*;

pub(super) const RULE: Rule = Rule {
    name: "vscode-location",
    code: Code::LocalAgentOnly,
    severity: Info,
    explanation: "A folder that VS Code's settings add is read only by its Local agent. List it in Copilot's settings \
        too.",
    example: &[
        (".vscode/settings.json", r#"{"chat.agentFilesLocations": {"team": true}}"#),
        ("team/a.agent.md", "---\ndescription: Helps\n---\nHelp."),
        ("AGENTS.md", "Use tabs."),
    ],
    check: Check::Fact(check),
};

fn check(fact: &Fact, _: Rules) -> Option<Diagnostic> {
    let Fact::VsCodeLocation { folder, copilots_key } = fact else { return None };
    let message = "is read only by VS Code's Local agent; the CLI and VS Code's Copilot agent do not look there";
    let fix = format!("List it in `{copilots_key}` of `.github/copilot/settings.json` too.");
    Some(RULE.finding(format!("{} {message}", quoted(folder))).with_fix(fix))
}
