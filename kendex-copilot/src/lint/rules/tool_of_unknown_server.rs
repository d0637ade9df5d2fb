use crate::lint::prelude::*;

pub(super) const RULE: Rule = Rule {
    name: "tool-of-unknown-server",
    code: Code::UnknownName,
    severity: Warning,
    explanation: "An entry `SERVER/TOOL` of an agent's `tools` grants nothing if no server has that name. It is a \
        note where users may have the server in files that are not at hand.",
    example: &[
        (".github/agents/a.agent.md", "---\ndescription: Helps\ntools: [read, my_db/query]\n---\nHelp."),
        (".mcp.json", r#"{"mcpServers": {"my-db": {"command": "db-server"}}}"#),
    ],
    check: Check::Fact(check),
};

/// cases/agents/tools-at-run-time
fn check(fact: &Fact, _: Rules) -> Option<Diagnostic> {
    let Fact::ToolOfUnknownServer { entry, server, meant, can_tell } = fact else { return None };
    let finding = RULE
        .finding(format!("no server is called {}, so {} grants nothing", quoted(server), quoted(entry)))
        .about(Concern::Surroundings);
    let otherwise = "Add the server under the agent's `mcp-servers` or to `.mcp.json`, or correct its name.";
    Some(suggest(finding, meant, otherwise).note_if(meant.is_none() && !can_tell))
}
