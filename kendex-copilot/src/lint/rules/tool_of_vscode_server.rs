use crate::lint::prelude::*;

pub(super) const RULE: Rule = Rule {
    name: "tool-of-vscode-server",
    code: Code::OtherProgram,
    severity: Info,
    explanation: "The agent names a server that only `.vscode/mcp.json` has, and the CLI does not read that file.",
    example: &[
        (".github/agents/a.agent.md", "---\ndescription: Helps\ntools: [read, db/query]\n---\nHelp."),
        (".vscode/mcp.json", r#"{"servers": {"db": {"command": "db-server"}}}"#),
    ],
    check: Check::Fact(check),
};

fn check(fact: &Fact, _: Rules) -> Option<Diagnostic> {
    let Fact::ToolOfVsCodeServer { entry, server } = fact else { return None };
    let (server, entry) = (quoted(server), quoted(entry));
    let message =
        format!("no server is called {server}, so {entry} grants nothing in the CLI; only VS Code has that server");
    Some(RULE.finding(message).with_fix("To use it in the CLI, add it to the project's `.mcp.json`."))
}
