use crate::lint::prelude::*;

pub(super) const RULE: Rule = Rule {
    name: "server-url-without-scheme",
    code: Code::ServerCannotStart,
    severity: Warning,
    explanation: "Copilot accepts a `url` such as `localhost:3000`, but takes the host for its scheme and never connects.",
    example: &[(".mcp.json", r#"{"mcpServers": {"db": {"url": "localhost:3000/mcp"}}}"#)],
    check: Check::Server(check),
};

/// tests/probe/slips/kinds/servers.py, url_without_its_scheme
fn check(&Server { entry, is_remote }: &Server<'_>, _: File<'_>) -> Option<Fault> {
    let node = entry.value.get("url").filter(|_| is_remote)?;
    let (host, rest) = node.as_str()?.split_once(':')?;
    (rest.starts_with(|digit: char| digit.is_ascii_digit())
        && !host.contains('$')
        && host.starts_with(char::is_alphabetic)
        && !host.starts_with("http"))
    .then(|| {
        RULE.at(
            &node.range,
            "`url` has no scheme, so Copilot does not connect",
            "Start it with `http://` or `https://`.",
        )
        .of_key("url")
        .repaired_by((host == "localhost").then(|| repair::replace_within(&node.range, host, "http://localhost")))
    })
}
