use crate::lint::prelude::*;

pub(super) const RULE: Rule = Rule {
    name: "tool-is-server-name",
    code: Code::UnknownTool,
    severity: Warning,
    explanation: "A server's name alone in an agent's `tools` grants none of its tools. Write `SERVER/*`.",
    example: &[
        (".github/agents/a.agent.md", "---\ndescription: Helps\ntools: [read, db]\n---\nHelp."),
        (".mcp.json", r#"{"mcpServers": {"db": {"command": "db-server"}}}"#),
    ],
    check: Check::Fact(check),
};

/// cases/agents/tools-at-run-time
fn check(fact: &Fact, _: Rules) -> Option<Diagnostic> {
    let Fact::BareServerInTools { server, edit } = fact else { return None };
    let message = format!("{} alone grants none of that server's tools", quoted(server));
    Some(RULE.finding(message).with_fix(format!("Write {}.", quoted(&format!("{server}/*")))).fixed_by(edit.clone()))
}
