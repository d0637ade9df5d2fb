use crate::lint::prelude::*;

pub(super) const RULE: Rule = Rule {
    name: "server-without-tools",
    code: Code::InvalidValue,
    severity: Warning,
    explanation: "With an empty `tools` list the server starts, but the model gets none of its tools. Write `[\"*\"]` \
        for all of them, or `\"disabled\": true` to switch it off.",
    example: &[(".mcp.json", r#"{"mcpServers": {"db": {"command": "db-server", "tools": []}}}"#)],
    check: Check::Server(check),
};

/// tests/live/test_findings.py, test_a_servers_tools_are_exact
fn check(&Server { entry, .. }: &Server<'_>, _: File<'_>) -> Option<Fault> {
    let tools = entry.value.member("tools").filter(|tools| tools.value.is_list() && tools.value.items().is_empty())?;
    let fault =
        RULE.at_key(tools, "is empty, so the model gets none of this server's tools", r#"Write ["*"] for all."#);
    Some(fault.repaired_by(repair::replace_within(&tools.value.range, "[]", r#"["*"]"#)))
}
