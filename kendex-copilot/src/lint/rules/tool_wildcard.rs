use crate::lint::prelude::*;

pub(super) const RULE: Rule = Rule {
    name: "tool-wildcard",
    code: Code::TakenLiterally,
    severity: Warning,
    explanation: "The entries of `tools` are no patterns. `*` stands only alone, or in an agent's `SERVER/*`.",
    example: &[(".mcp.json", r#"{"mcpServers": {"db": {"command": "db-server", "tools": ["get_*"]}}}"#)],
    check: Check::ToolEntry(check),
};

/// tests/live/test_findings.py, test_a_servers_tools_are_exact
fn check(entry: &ToolEntry<'_>, _: File<'_>) -> Option<Fault> {
    let (why, fix) = match entry.owner {
        Owner::Agent => ("`*` stands only alone, or in `SERVER/*`", "Name each tool, or write `SERVER/*`."),
        _ => ("it is no pattern", "Give each tool an entry of its own, or write `*` alone."),
    };
    (entry.mistake == Mistake::Wildcard).then(|| entry.fault(RULE.code, why, fix))
}
