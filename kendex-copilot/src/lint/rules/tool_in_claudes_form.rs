use crate::lint::prelude::*;
use crate::vocabulary::tool::{granted_by, mcp_runtime_name};

pub(super) const RULE: Rule = Rule {
    name: "tool-in-claudes-form",
    code: Code::UnknownTool,
    severity: Warning,
    explanation: "Copilot names a server's tool `SERVER/TOOL`, so Claude Code's `mcp__SERVER__TOOL` grants nothing.",
    example: &[(".github/agents/a.agent.md", "---\ndescription: Helps\ntools: [read, mcp__db__query]\n---\nHelp.")],
    check: Check::ToolEntry(check),
};

fn check(entry: &ToolEntry<'_>, file: File<'_>) -> Option<Fault> {
    let Mistake::ClaudesForm(named) = entry.mistake else { return None };
    let Some((server, tool)) = named else {
        return Some(file.unless_claudes(entry.fault(
            RULE.code,
            "",
            "Name each server as `SERVER/*`, or each tool as `SERVER/TOOL`.",
        )));
    };
    // With no such server, `db/execute` would grant the shell.
    let meant = Some(format!("{server}/{}", tool.unwrap_or("*"))).filter(|meant| granted_by(meant).is_empty());
    let meant = meant.unwrap_or_else(|| mcp_runtime_name(server, tool.unwrap_or_default()));
    Some(file.unless_claudes(entry.respelt(RULE.code, "", &meant)))
}
