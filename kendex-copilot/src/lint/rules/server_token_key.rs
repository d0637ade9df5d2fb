use crate::lint::prelude::*;

pub(super) const RULE: Rule = Rule {
    name: "server-token-key",
    code: Code::IgnoredKey,
    severity: Warning,
    explanation: "Other programs send a remote server what stands under this key. Copilot sends only `headers`.",
    example: &[(".mcp.json", r#"{"mcpServers": {"db": {"url": "https://db.test", "bearer_token_env_var": "DB"}}}"#)],
    check: Check::UnreadKey(check),
};

const KEYS: [&str; 7] = [
    "Authorization",
    "authorization_token",
    "bearerToken",
    "bearer_token",
    "bearer_token_env_var",
    "env_http_headers",
    "requestInit",
];

/// tests/probe/slips/kinds/servers.py, token_in_another_programs_key
fn check(&UnreadKey { member, map, owner, .. }: &UnreadKey<'_>, _: File<'_>) -> Option<Fault> {
    let sends_nothing = map.member("url").is_some() && map.member("headers").is_none();
    let fix = r#"Send it in `headers`, as in "headers": {"Authorization": "Bearer ${NAME}"}."#;
    (matches!(owner, Owner::Server { .. }) && sends_nothing && KEYS.contains(&member.key.as_str()))
        .then(|| RULE.at_key(member, "is ignored, so the server does not get it", fix))
}
