use crate::diagnostic::some_of;
use crate::lint::prelude::*;

pub(super) const RULE: Rule = Rule {
    name: "tool-without-server",
    code: Code::UnknownTool,
    severity: Warning,
    explanation: "The CLI has no tool of this name. A server's tool needs the server in front: `SERVER/TOOL`. It is a \
        note where the name may be an extension's or another program's.",
    example: &[
        (".github/agents/a.agent.md", "---\ndescription: Helps\ntools: [read, run_query]\n---\nHelp."),
        (".mcp.json", r#"{"mcpServers": {"db": {"command": "db-server"}}}"#),
    ],
    check: Check::Fact(check),
};

/// cases/agents/tools-at-run-time
fn check(fact: &Fact, _: Rules) -> Option<Diagnostic> {
    let Fact::UnknownTools { names, look_like_a_servers } = fact else { return None };
    let message = format!("the CLI has no tool called {}", some_of(names.iter().map(String::as_str)));
    let fix = "Name a server's tool as `SERVER/TOOL`, or all of them as `SERVER/*`. For files and the shell, write \
        `read`, `search`, `edit` or `execute`.";
    Some(RULE.finding(message).about(Concern::Surroundings).with_fix(fix).note_if(!look_like_a_servers))
}
