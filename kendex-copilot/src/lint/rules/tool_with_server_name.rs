use crate::lint::prelude::*;

pub(super) const RULE: Rule = Rule {
    name: "tool-with-server-name",
    code: Code::UnknownTool,
    severity: Warning,
    explanation: "A server's `tools` takes the server's own names for them, without `SERVER/` in front.",
    example: &[(".mcp.json", r#"{"mcpServers": {"db": {"command": "db-server", "tools": ["db/query"]}}}"#)],
    check: Check::ToolEntry(check),
};

/// tests/live/test_findings.py, test_a_servers_tools_are_exact
fn check(entry: &ToolEntry<'_>, _: File<'_>) -> Option<Fault> {
    let Mistake::ServersName { own } = entry.mistake else { return None };
    Some(entry.respelt(RULE.code, "the server's name is no part of it", own))
}
