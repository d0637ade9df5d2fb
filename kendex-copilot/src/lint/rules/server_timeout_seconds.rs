use crate::lint::prelude::*;

pub(super) const RULE: Rule = Rule {
    name: "server-timeout-seconds",
    code: Code::InvalidValue,
    severity: Warning,
    explanation: "A server's `timeout` is in milliseconds. With a number that is meant as seconds, its calls fail.",
    example: &[(".mcp.json", r#"{"mcpServers": {"db": {"command": "db-server", "timeout": 30}}}"#)],
    check: Check::Server(check),
};

/// tests/live/test_lookalikes.py, test_a_servers_timeout_is_in_milliseconds
fn check(&Server { entry, .. }: &Server<'_>, _: File<'_>) -> Option<Fault> {
    let timeout = entry.value.member("timeout")?;
    let written = timeout.value.positive_integer().ok().filter(|written| *written < 1000)?;
    let message = format!("is in milliseconds, so a call that takes over {written} ms fails");
    let fault = RULE.at_key(timeout, &message, format!("Write {written}000 for {written} seconds."));
    Some(fault.repaired_by(repair::set_literal(&timeout.value, &format!("{written}000"))))
}
