use crate::diagnostic::is_set_aside;
use crate::lint::prelude::*;
use crate::model::mcp::is_a_whole_server;

pub(super) const RULE: Rule = Rule {
    name: "server-in-wrong-braces",
    code: Code::IgnoredKey,
    severity: Warning,
    explanation: "A misplaced brace has put this server inside another one, or beside `mcpServers`. Copilot does not \
        start it.",
    example: &[(
        ".mcp.json",
        r#"{"mcpServers": {"db": {"command": "db-server"}}, "docs": {"command": "docs-server"}}"#,
    )],
    check: Check::UnreadKey(check),
};

/// Parts of the names under which people keep another form of a server, or one that is out of use.
const VARIANTS: [&str; 12] =
    ["win", "linux", "osx", "mac", "dev", "transport", "fallback", "alt", "check", "disabled", "example", "old"];

/// tests/live/test_lookalikes.py, test_a_server_counts_only_directly_under_its_key
fn check(&UnreadKey { member, owner, .. }: &UnreadKey<'_>, _: File<'_>) -> Option<Fault> {
    let place = match owner {
        Owner::ServerFile => "beside the map of servers",
        Owner::Server { .. } => "inside another server",
        _ => return None,
    };
    let name = member.key.to_lowercase();
    let is_on_purpose = is_set_aside(&name) || VARIANTS.iter().any(|word| name.contains(word));
    (!is_on_purpose && is_a_whole_server(&member.value)).then(|| {
        let message = format!("stands {place}, so Copilot does not start it");
        RULE.at_key(member, &message, "Move it to where the other servers stand.")
    })
}
