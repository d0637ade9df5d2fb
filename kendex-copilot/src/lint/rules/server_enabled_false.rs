use crate::lint::prelude::*;

pub(super) const RULE: Rule = Rule {
    name: "server-enabled-false",
    code: Code::IgnoredKey,
    severity: Warning,
    explanation: "Copilot ignores `\"enabled\": false` on a server, so the server starts. Write `\"disabled\": true`.",
    example: &[(".mcp.json", r#"{"mcpServers": {"db": {"command": "db-server", "enabled": false}}}"#)],
    check: Check::UnreadKey(check),
};

/// tests/live/test_findings.py, test_what_a_server_is_given_as_it_stands
fn check(&UnreadKey { member, map, owner, .. }: &UnreadKey<'_>, _: File<'_>) -> Option<Fault> {
    let is_agents = match owner {
        Owner::Server { is_agents, .. } => is_agents,
        Owner::LanguageServer => false,
        _ => return None,
    };
    (["enabled", "active", "isActive"].contains(&member.key.as_str()) && member.value.data == Data::Bool(false)).then(
        || {
            let repair = repair::rename_key(member, "disabled").and(repair::set_literal(&member.value, "true"));
            RULE.at_key(member, "is ignored, and the server still starts", "Write \"disabled\": true.")
                .repaired_by((!is_agents && map.member("disabled").is_none()).then_some(repair))
        },
    )
}
