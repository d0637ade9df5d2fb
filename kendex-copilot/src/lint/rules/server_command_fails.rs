use crate::lint::prelude::*;

pub(super) const RULE: Rule = Rule {
    name: "server-command-fails",
    code: Code::ServerCannotStart,
    severity: Warning,
    explanation: "The command of an MCP server or a language server cannot start. It is a note if a build brings the \
        missing file.",
    example: &[(".mcp.json", r#"{"mcpServers": {"db": {"command": "node", "args": ["tools/db.js"]}}}"#)],
    check: Check::Fact(check),
};

/// tests/live/test_startable.py
fn check(fact: &Fact, _: Rules) -> Option<Diagnostic> {
    let Fact::ServerCannotStart { name, obstacle, is_for_windows } = fact else { return None };
    let message = format!("the server {} cannot start: {}", quoted(name), obstacle.cause);
    let found = RULE.failure(message, obstacle).note_if(obstacle.awaits_build);
    Some(if *is_for_windows { found.about(Concern::WindowsDrive) } else { found })
}
