use crate::lint::prelude::*;

pub(super) const RULE: Rule = Rule {
    name: "server-key-of-other-transport",
    code: Code::IgnoredKey,
    severity: Warning,
    explanation: "A server with a `command` gets no `headers`, and one with a `url` gets no `env`.",
    example: &[(".mcp.json", r#"{"mcpServers": {"db": {"command": "db-server", "headers": {"X-Team": "docs"}}}}"#)],
    check: Check::Server(check),
};

/// tests/live/test_findings.py, test_what_a_server_is_given_as_it_stands
fn check(&Server { entry, is_remote }: &Server<'_>, _: File<'_>) -> Option<Fault> {
    let (key, message, fix) = match is_remote {
        false => ("headers", "is ignored for a server with a `command`", "Pass the values in `env` or `args`."),
        true => ("env", "is ignored for a server with a `url`", "Send the values in `headers`."),
    };
    entry.value.member(key).filter(|member| member.value.has_parts()).map(|member| RULE.at_key(member, message, fix))
}
