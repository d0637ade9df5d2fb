use crate::lint::prelude::*;

pub(super) const RULE: Rule = Rule {
    name: "tools-of-vs-code",
    code: Code::LocalAgentOnly,
    severity: Info,
    explanation: "Only VS Code has these tools. The CLI grants nothing for them, so the rest of the list must be \
        enough.",
    example: &[(".github/agents/a.agent.md", "---\ndescription: Helps\ntools: [read, problems]\n---\nHelp.")],
    check: Check::ToolList(check),
};

fn check(&ToolList { of_editor, .. }: &ToolList<'_>, _: File<'_>) -> Option<Fault> {
    let (_, first) = of_editor.first()?;
    let names = crate::diagnostic::some_of(of_editor.iter().map(|(name, _)| *name));
    let fix = "Make sure that the rest of the list is enough for the CLI and for VS Code's Copilot agent.";
    Some(RULE.at(first, format!("only VS Code has {names}; the CLI grants nothing for that"), fix).of_key("tools"))
}
