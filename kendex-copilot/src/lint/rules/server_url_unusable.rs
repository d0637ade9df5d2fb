use crate::lint::prelude::*;

pub(super) const RULE: Rule = Rule {
    name: "server-url-unusable",
    code: Code::ServerCannotStart,
    severity: Warning,
    explanation: "The host of this `url` is a placeholder, which Copilot does not fill in. It is a note for an `sse` \
        server at `/mcp`: that address usually speaks `http`, and Copilot tries only the `type` that is given.",
    example: &[(".mcp.json", r#"{"mcpServers": {"db": {"url": "https://{tenant}.example.com/mcp"}}}"#)],
    check: Check::Server(check),
};

/// tests/live/test_surprises.py, test_a_remote_server_is_reached_only_as_it_is_written
fn check(&Server { entry, is_remote }: &Server<'_>, _: File<'_>) -> Option<Fault> {
    let node = entry.value.get("url").filter(|_| is_remote)?;
    let (_, address) = node.as_str()?.split_once("://")?;
    let host = address.split('/').next()?;
    // `variable-not-expanded` has the forms of variables.
    if host.contains('{') && !host.contains('$') && !host.contains("{{") && !host.contains("{env:") {
        let fix = "Write the real host, or a variable as `${NAME}`.";
        return Some(
            RULE.at(&node.range, "the host of `url` is a placeholder, so Copilot does not connect", fix).of_key("url"),
        );
    }
    let kind = entry.value.get("type").filter(|kind| kind.as_str() == Some("sse") && address.ends_with("/mcp"))?;
    let fault = RULE.at(
        &kind.range,
        "a server at `/mcp` usually speaks `http`, and Copilot tries only `sse` here",
        "Write `http`.",
    );
    Some(fault.of_key("type").into_note(RULE.code))
}
