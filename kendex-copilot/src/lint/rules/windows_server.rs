use crate::lint::prelude::*;
use crate::{ResolvedMcpServer, shell};

pub(super) const RULE: Rule = Rule {
    name: "windows-server",
    code: Code::FailsOnWindows,
    severity: Warning,
    explanation: "Windows does not run a server whose command is a shell script, or lies in a folder such as `/usr`. \
        On other platforms `check` gives a note.",
    example: &[(".mcp.json", r#"{"mcpServers": {"db": {"command": "/usr/bin/db-server"}}}"#)],
    check: Check::State(|review| for_windows(review, review.rows.servers, check)),
};

fn check(server: &ResolvedMcpServer) -> Option<Diagnostic> {
    let command = server.command.as_deref().filter(|_| server.status == Status::Active)?;
    let cause = if command.ends_with(".sh") {
        "is a shell script, which Windows does not run"
    } else if ["/bin/", "/usr/", "/opt/"].iter().any(|folder| command.starts_with(folder)) {
        "lies in a folder that Windows does not have"
    } else {
        return None;
    };
    let message =
        format!("the program {} of the server {} {cause}", quoted(&shell::program_name(command)), quoted(&server.name));
    let found =
        RULE.finding(message).with_fix("Start it through a program that every system has on its PATH, such as `node`.");
    Some(Diagnostic { line: server.line, ..found.in_file(server.path.as_ref()?).of_item(&server.name) })
}
