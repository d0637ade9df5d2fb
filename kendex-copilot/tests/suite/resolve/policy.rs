//! Enterprise policy, as GitHub's reference describes it.

use kendex_copilot::{Origin, State, Status};

use super::{AGENT, HOOK, problems, state_with};

const SERVERS: &str =
    r#"{"local": {"command": "npx", "args": ["db"]}, "remote": {"url": "https://API.example.test/mcp/v1"}}"#;

/// A tree with one of everything, in the project and in a plugin.
fn under(policy: &str) -> State {
    state_with(&[
        ("/policy/managed-settings.json", policy),
        ("/policy/policy.d/a.json", HOOK),
        ("/repo/.github/skills/own/SKILL.md", AGENT),
        ("/repo/.github/agents/own.md", AGENT),
        ("/repo/.github/hooks/own.json", HOOK),
        ("/repo/.mcp.json", SERVERS),
        (
            "/home/.copilot/settings.json",
            r#"{"enabledPlugins": {"kit@shop": true}, "extraKnownMarketplaces": {"shop": {"source": {"source": "directory", "path": "/shop"}}}}"#,
        ),
        (
            "/shop/marketplace.json",
            r#"{"name": "shop", "owner": {"name": "o"}, "plugins": [{"name": "kit", "source": "kit"}]}"#,
        ),
        ("/shop/kit/skills/kit/SKILL.md", AGENT),
        ("/shop/kit/hooks.json", HOOK),
        ("/shop/kit/.mcp.json", r#"{"kit": {"command": "kit"}}"#),
    ])
}

fn blocked(policy: &str) -> String {
    let state = under(policy);
    let skills = state.skills.iter().map(|skill| (format!("skill:{}", skill.name), skill.status));
    let agents = state.agents.iter().map(|agent| (format!("agent:{}", agent.id), agent.status));
    let hooks = state.hooks.iter().map(|hook| (format!("hook:{}", hook.origin), hook.status));
    let servers = state.mcp_servers.iter().map(|server| (format!("server:{}", server.name), server.status));
    let all = skills.chain(agents).chain(hooks).chain(servers);
    all.filter(|(_, status)| *status == Status::Blocked).map(|(name, _)| name).collect::<Vec<_>>().join(" ")
}

#[test]
fn each_managed_key_shuts_out_its_own_part() {
    for (policy, expected) in [
        ("{}", ""),
        (r#"{"strictPluginOnlyCustomization": true}"#, "skill:own agent:own hook:project server:local server:remote"),
        (r#"{"strictPluginOnlyCustomization": ["agents"]}"#, "agent:own"),
        (r#"{"allowManagedHooksOnly": true}"#, "hook:project hook:plugin"),
        (r#"{"allowManagedHooksOnly": true, "enabledPlugins": {"kit@shop": true}}"#, "hook:project"),
        (r#"{"enabledPlugins": {"kit@shop": false}}"#, "skill:kit hook:plugin server:kit"),
        (r#"{"strictKnownMarketplaces": []}"#, "skill:kit hook:plugin server:kit"),
        (r#"{"strictKnownMarketplaces": [{"source": "pathPattern", "pathPattern": "^/sh"}]}"#, ""),
        (r#"{"allowedMcpServers": []}"#, "server:kit server:local server:remote"),
        (r#"{"allowedMcpServers": [{"serverUrl": "https://*.example.test"}, {"serverName": "kit"}]}"#, "server:local"),
        (
            r#"{"allowedMcpServers": [{"serverCommand": ["npx", "db"]}, {"serverName": "kit"}]}"#,
            "server:kit server:remote",
        ),
        (
            r#"{"allowedMcpServers": [{"serverName": "kit"}], "deniedMcpServers": [{"serverName": "kit"}]}"#,
            "server:kit server:local server:remote",
        ),
        (r#"{"deniedMcpServers": [{"serverUrl": "https://api.example.test/MCP/*"}]}"#, ""),
        (r#"{"allowManagedMcpServersOnly": true, "enabledPlugins": {"kit@shop": true}}"#, "server:local server:remote"),
    ] {
        assert_eq!(blocked(policy), expected, "{policy}");
    }
}

#[test]
fn a_block_names_its_key_and_a_broken_policy_is_an_error() {
    let reason = under("{\n\"strictPluginOnlyCustomization\": true}").agents[0].reason.clone().unwrap();
    assert_eq!(
        (reason.path, reason.key, reason.line),
        (Some("/policy/managed-settings.json".into()), Some("strictPluginOnlyCustomization".into()), Some(2))
    );
    assert!(
        problems(&under(r#"{"allowedMcpServers": [{}]}"#))
            .contains(&"invalid-value /policy/managed-settings.json".to_owned())
    );
}

#[test]
fn policy_hooks_run_first_in_name_order_whatever_else_is_off() {
    let state = state_with(&[
        ("/policy/policy.d/a.json", HOOK),
        ("/policy/policy.d/b.json", HOOK),
        ("/home/.copilot/hooks/mine.json", HOOK),
        ("/repo/.github/copilot/settings.json", r#"{"disableAllHooks": true}"#),
    ]);
    let hooks: Vec<_> = state
        .hooks
        .iter()
        .map(|hook| (hook.path.file_name().unwrap().to_str().unwrap(), hook.origin, hook.status))
        .collect();
    assert_eq!(
        hooks,
        [
            ("a.json", Origin::Policy, Status::Active),
            ("b.json", Origin::Policy, Status::Active),
            ("mine.json", Origin::User, Status::Disabled)
        ]
    );
}
