//! Enterprise policy, beyond what the cases in tests/cases/policy show of it.

use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};

use kendex_copilot::files::{Access, FileKind, FileSystem, Overlay};
use kendex_copilot::{Options, Origin, State, Status, resolve_in};

use super::{AGENT, HOOK, problems, state_with};

const POLICY_HOOK: &str = r#"{"version": 1, "hooks": {"agentStop": [{"command": "true"}]}}"#;
const SERVERS: &str =
    r#"{"local": {"command": "npx", "args": ["db"]}, "remote": {"url": "https://API.example.test/mcp/v1"}}"#;

/// A tree with one of everything, in the project and in a plugin.
fn under(policy: &str) -> State {
    state_with(&[
        ("/policy/managed-settings.json", policy),
        ("/policy/policy.d/a.json", POLICY_HOOK),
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
        (
            r#"{"strictPluginOnlyCustomization": true}"#,
            "skill:own agent:own hook:project server:kit server:local server:remote",
        ),
        (r#"{"strictPluginOnlyCustomization": ["agents"]}"#, "agent:own"),
        (r#"{"allowManagedHooksOnly": true}"#, "hook:project hook:plugin"),
        (r#"{"allowManagedHooksOnly": true, "enabledPlugins": {"kit@shop": true}}"#, "hook:project hook:plugin"),
        (r#"{"enabledPlugins": {"kit@shop": false}}"#, "skill:kit hook:plugin server:kit"),
        (r#"{"strictKnownMarketplaces": []}"#, "skill:kit hook:plugin server:kit"),
        (r#"{"strictKnownMarketplaces": [{"source": "pathPattern", "pathPattern": "^.sh"}]}"#, ""),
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
        (
            r#"{"allowManagedMcpServersOnly": true, "enabledPlugins": {"kit@shop": true}}"#,
            "server:kit server:local server:remote",
        ),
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
        ("/policy/policy.d/a.json", POLICY_HOOK),
        ("/policy/policy.d/b.json", POLICY_HOOK),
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

/// Each of these gave an `errorMessage` in the CLI's `managedSettings.read`.
#[test]
fn one_bad_value_blocks_every_server_and_lifts_the_other_restrictions() {
    for bad in [
        r#""allowedMcpServers": null"#,
        r#""allowedMcpServers": [{"serverName": "a b"}]"#,
        r#""deniedMcpServers": [{"serverName": ""}]"#,
        r#""deniedMcpServers": [{"serverName": "a", "note": 1}]"#,
        r#""deniedMcpServers": [{"serverCommand": []}]"#,
        r#""enabledPlugins": {"kit@shop": "yes"}"#,
        r#""extraKnownMarketplaces": {"m": {"source": {"source": "url", "url": "https://example.test"}}}"#,
        r#""strictKnownMarketplaces": [{"source": "directory"}]"#,
        r#""permissions": {"deny": ["Bogus(x)"]}"#,
        r#""sandbox": {"enabled": "yes"}"#,
        r#""remoteControl": {}"#,
        r#""fusionTier": "low""#,
        r#""forceLoginOrgs": "octo""#,
    ] {
        let policy = format!(r#"{{"allowManagedHooksOnly": true, {bad}}}"#);
        assert_eq!(blocked(&policy), "server:kit server:local server:remote", "{bad}");
    }
    for harmless in [r#""effortLevel": 5"#, r#""sandbox": true"#, r#""deniedMcpServers": [{"serverName": "a b*"}]"#] {
        assert_eq!(blocked(&format!("{{{harmless}}}")), "", "{harmless}");
    }
}

#[test]
fn a_policy_that_does_not_do_what_it_says_gets_one_warning() {
    for (policy, code) in [
        (r#"{"allowManagedHooksOnly": "false"}"#, "wrong-type"),
        (r#"{"strictPluginOnlyCustomization": ["skills", "lsp"]}"#, "invalid-value"),
        (r#"{"deniedMcpServer": []}"#, "misspelt-key"),
    ] {
        let state = state_with(&[("/policy/managed-settings.json", policy)]);
        assert_eq!(problems(&state), [format!("{code} /policy/managed-settings.json")]);
    }
    let claude = r#"{"version": 1, "hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "true"}]}]}}"#;
    let state = state_with(&[("/policy/policy.d/a.json", claude)]);
    assert_eq!(problems(&state), ["hook-denies-all /policy/policy.d/a.json"]);
    assert!(state.diagnostics[0].message.contains("PascalCase"));
}

/// A tree in memory in which everything belongs to one user.
struct OwnedBy(u32, Overlay<'static>);

impl FileSystem for OwnedBy {
    fn kind(&self, path: &Path) -> io::Result<FileKind> {
        self.1.kind(path)
    }

    fn list(&self, path: &Path) -> io::Result<Vec<(OsString, FileKind)>> {
        self.1.list(path)
    }

    fn read(&self, path: &Path, limit: u64) -> io::Result<Vec<u8>> {
        self.1.read(path, limit)
    }

    fn canonicalize(&self, path: &Path) -> io::Result<PathBuf> {
        self.1.canonicalize(path)
    }

    fn access(&self, _: &Path) -> Option<Access> {
        Some(Access::of_unix(self.0, 0o644))
    }
}

#[test]
fn a_deployed_policy_must_belong_to_root_and_a_draft_need_not() {
    for (owner, folder, is_usable) in
        [(0, "/etc/github-copilot", true), (1000, "/etc/github-copilot", false), (1000, "/draft", true)]
    {
        let mut tree = Overlay::in_memory();
        tree.write(Path::new(folder).join("managed-settings.json"), "{}");
        let mut options = Options::default();
        (options.policy_dir, options.platform) = (Some(folder.into()), kendex_copilot::Platform::Linux);
        let state = resolve_in(&OwnedBy(owner, tree), folder, &options).unwrap();
        assert_eq!(problems(&state).is_empty(), is_usable, "{owner} {folder}");
    }
}
