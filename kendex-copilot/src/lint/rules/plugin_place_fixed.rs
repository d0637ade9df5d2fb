use crate::lint::prelude::*;

pub(super) const RULE: Rule = Rule {
    name: "plugin-place-fixed",
    code: Code::IgnoredKey,
    severity: Warning,
    explanation: "The Agent Plugins format has a fixed place for each part, so Copilot ignores a path in such a \
        manifest.",
    example: &[(
        "plugin.json",
        r#"{"$schema": "https://agent-plugins.org/schemas/1.0.0/plugin.schema.json", "name": "a", "agents": "mine"}"#,
    )],
    check: Check::UnreadKey(check),
};

/// cases/plugins/agent-plugins-manifests
fn check(&UnreadKey { member, owner, .. }: &UnreadKey<'_>, _: File<'_>) -> Option<Fault> {
    let is_fixed = |path: &String| {
        matches!(path.trim_start_matches("./").split('/').next(), Some("skills" | "mcp.json" | "com.github.copilot"))
    };
    let message = "is ignored: the Agent Plugins format, which `$schema` names, has a fixed place for each part";
    let fix =
        "Keep skills in `skills`, servers in `mcp.json` and the rest under `com.github.copilot`, or remove `$schema`.";
    (owner == Owner::AgentPluginsManifest
        && !member.value.string_or_strings().is_ok_and(|paths| paths.iter().all(is_fixed)))
    .then(|| RULE.at_key(member, message, fix))
}
