//! The sandbox in the state, and what it and the hooks do to an answer about a call.

use kendex_copilot::model::{SettingsLayer, parse_settings};
use kendex_copilot::{Mode, Options, PermissionSource, SandboxEnforcement, SdkOptions, State, resolve};
use serde_json::{Value, json};

use super::options_with;

const SETTINGS: &str = "/home/.copilot/settings.json";
const PRIVATE: &str = r#"{"sandbox": {"enabled": true, "userPolicy": {
    "filesystem": {"deniedPaths": ["private"]}, "network": {"allowOutbound": false, "allowLocalNetwork": false}}}}"#;
const BUBBLEWRAP: (&str, &str) = ("/tools/bwrap", "");

fn prompt_run(files: &[(&str, &str)], flags: &[&str]) -> Options {
    let mut options = options_with(files);
    options.mode = Mode::Prompt;
    options.env.insert("PATH", "/tools");
    options.cli_args = flags.iter().map(|&flag| flag.into()).collect();
    options
}

fn state_of(files: &[(&str, &str)], flags: &[&str]) -> State {
    resolve("/repo", &prompt_run(files, flags)).unwrap()
}

/// The decision, then what it is otherwise and what it depends on.
fn outline(state: &State, tool: &str, subject: &str) -> String {
    let arguments = json!({"command": subject, "path": subject});
    let answer = state.permission_for(tool, &serde_json::from_value(arguments).unwrap());
    let decisions = [Some(answer.decision), answer.otherwise].into_iter().flatten().map(|one| one.to_string());
    decisions.chain(answer.depends_on.iter().map(|factor| factor.kind.to_string())).collect::<Vec<_>>().join(" ")
}

#[test]
fn one_bad_value_costs_the_whole_file() {
    let network = |rules: Value| json!({"sandbox": {"userPolicy": {"network": rules}}});
    let token = |hosts: Value| json!({"sandbox": {"credentials": {"envVars": {"TOKEN": {"injectHosts": hosts}}}}});
    let loads = |settings: &Value| parse_settings(&settings.to_string(), SettingsLayer::User).value.is_some();
    for rejected in [
        network(json!({"blockedHosts": ["192.0.2.0/24"]})),
        network(json!({"allowedHosts": ["https://x.test"]})),
        network(json!({"allowedHosts": ["x.test:443"]})),
        network(json!({"proxy": {"url": "socks5://x.test"}})),
        token(json!("x.test")),
        token(json!(["*"])),
        token(json!([])),
        json!({"sandbox": {"credentials": {}}}),
        json!({"sandbox": {"auth": {"gh": "yes"}}}),
        json!({"builtInAgents": {"rubberDuckAutoInvoke": [[1]]}}),
        json!({"workflows": {"maxConcurrentRuns": 17}}),
    ] {
        assert!(!loads(&rejected), "{rejected}");
    }
    assert!(loads(&network(json!({"blockedHosts": ["*", "*.x.test", "X.Test.", "192.0.2.1", "::1"]}))));
    assert!(loads(&token(json!(["*.x.test"]))));
}

#[test]
fn the_machine_decides_whether_a_denied_path_is_denied() {
    let (settings, no_bubblewrap) = ((SETTINGS, PRIVATE), ("/tools/other", ""));
    let expected: [(&[_], &[_], _, _); 6] = [
        (&[settings, BUBBLEWRAP], &[], SandboxEnforcement::Enforced, "deny"),
        (&[settings, BUBBLEWRAP], &["--no-sandbox"], SandboxEnforcement::Off, "allow"),
        (&[settings, no_bubblewrap], &[], SandboxEnforcement::Ignored, "allow"),
        (&[settings, no_bubblewrap], &["--sandbox"], SandboxEnforcement::Broken, "deny"),
        (&[settings], &[], SandboxEnforcement::Unknown, "unknown allow sandbox"),
        (&[settings], &["--sandbox"], SandboxEnforcement::Unknown, "deny"),
    ];
    for (files, flags, enforcement, answer) in expected {
        let state = state_of(files, flags);
        assert_eq!((state.sandbox.enforcement, outline(&state, "view", "private/a").as_str()), (enforcement, answer));
    }
}

#[test]
fn a_command_is_flatly_allowed_only_if_it_cannot_meet_the_sandbox() {
    let state = state_of(&[(SETTINGS, PRIVATE), BUBBLEWRAP], &["--allow-all", "--deny-tool=shell(rm)"]);
    for command in ["cat private/a", "cat priv*/a", "cat ~/a", "cat < private/a", "ls ..", "npm test", "gh pr list"] {
        assert_eq!(outline(&state, "bash", command), "unknown allow sandbox", "{command}");
    }
    assert_eq!(["head -n 2 README.md", "rm a"].map(|command| outline(&state, "bash", command)), ["allow", "deny"]);
}

#[test]
fn an_answer_names_the_hooks_that_hear_of_the_call() {
    let hooks = r#"{"hooks": {"preToolUse": [{"bash": "true", "matcher": "create|edit"}],
        "permissionRequest": [{"bash": "true"}], "postToolUse": [{"bash": "true"}]}}"#;
    let flags = ["--allow-all", "--deny-tool=shell(rm)", "--excluded-tools=edit"];
    let state = state_of(&[("/repo/.github/hooks/h.json", hooks)], &flags);
    for (tool, subject, answer) in [
        ("bash", "rm a", "unknown deny hook"),
        ("bash", "echo `ls`", "deny"),
        ("create", "a", "unknown allow hook hook"),
        ("edit", "a", "deny"),
        ("view", "a", "allow"),
    ] {
        assert_eq!(outline(&state, tool, subject), answer, "{tool} {subject}");
    }
}

#[test]
fn policy_only_tightens_the_users_sandbox() {
    let file = |is_on: bool, host: &str| {
        let network = json!({"allowOutbound": is_on, "allowedHosts": [host, "both.test"], "blockedHosts": [host]});
        json!({"sandbox": {"enabled": is_on, "sandboxMcpServers": is_on, "userPolicy": {"network": network}}})
            .to_string()
    };
    let (user, policy) = (file(false, "user.test"), file(true, "policy.test"));
    let sandbox = state_of(&[(SETTINGS, &user), ("/policy/managed-settings.json", &policy)], &[]).sandbox;
    assert_eq!(sandbox.enabled_by, Some(PermissionSource::Policy));
    assert_eq!((sandbox.confines_mcp_servers, sandbox.allow_outbound), (true, false));
    assert_eq!(sandbox.allowed_hosts.unwrap(), ["both.test"]);
    assert_eq!(sandbox.blocked_hosts, ["user.test", "policy.test"]);
}

#[test]
fn an_sdk_session_ignores_the_users_sandbox() {
    let mut options = prompt_run(&[(SETTINGS, PRIVATE), BUBBLEWRAP], &[]);
    options.sdk = Some(SdkOptions::default());
    assert_eq!(resolve("/repo", &options).unwrap().sandbox.enforcement, SandboxEnforcement::Off);
}
