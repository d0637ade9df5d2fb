use crate::lint::prelude::*;

pub(super) const RULE: Rule = Rule {
    name: "agent-server-namesake",
    code: Code::Duplicate,
    severity: Warning,
    explanation: "An agent's server does not replace the session's of that name. Both start, and the agent gets the \
        tools of both. It is a note unless that defeats the agent's `tools` list for the server.",
    example: &[
        (
            ".github/agents/a.agent.md",
            "---\ndescription: Helps\nmcp-servers:\n  db:\n    command: db-server\n    args: []\n    tools: [query]\n---\nHelp.",
        ),
        (".mcp.json", r#"{"mcpServers": {"db": {"command": "db-server"}}}"#),
    ],
    check: Check::Fact(check),
};

/// cases/agents/own-servers
fn check(fact: &Fact, _: Rules) -> Option<Diagnostic> {
    let Fact::ServerNamesake { name, other, defeats_tools } = fact else { return None };
    let effect =
        if *defeats_tools { ", and the agent gets that one's tools in spite of this `tools` list" } else { "" };
    let place = other.as_ref().map_or("a flag".to_owned(), |path| path.display().to_string());
    let message = format!("the server {} of {place} starts beside this one{effect}", quoted(name));
    Some(
        RULE.finding(message)
            .about(Concern::Clash)
            .with_fix("Give the agent's server another name.")
            .note_if(!defeats_tools),
    )
}
