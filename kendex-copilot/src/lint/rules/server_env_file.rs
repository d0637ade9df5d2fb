use crate::lint::prelude::*;

pub(super) const RULE: Rule = Rule {
    name: "server-env-file",
    code: Code::IgnoredKey,
    severity: Warning,
    explanation: "Copilot does not read the `envFile` of an MCP server. Name each variable under `env`.",
    example: &[(".mcp.json", r#"{"mcpServers": {"db": {"command": "db-server", "envFile": ".env"}}}"#)],
    check: Check::UnreadKey(check),
};

/// tests/live/test_findings.py, test_what_a_server_is_given_as_it_stands
fn check(&UnreadKey { member, owner, .. }: &UnreadKey<'_>, _: File<'_>) -> Option<Fault> {
    let fix = "Set them in the environment, and name them under `env` as `${NAME}`.";
    (matches!(owner, Owner::Server { .. }) && ["envFile", "env_file"].contains(&member.key.as_str()))
        .then(|| RULE.at_key(member, "is ignored, so the server starts without those variables", fix))
}
