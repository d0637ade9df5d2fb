//! An answer says itself what no file could tell it.

use kendex_copilot::check::diff_states;
use kendex_copilot::{Platform, SdkOptions, Unseen, Value, resolve};

use super::{options_with, state_with};

#[test]
fn a_state_and_a_permission_name_what_else_may_count() {
    let mut options = options_with(&[("/policy/managed-settings.json", r#"{"policyHelper": {"path": "/bin/p"}}"#)]);
    assert_eq!(resolve("/repo", &options).unwrap().unseen, [Unseen::Account, Unseen::PolicyHelper]);

    options.env.insert("COPILOT_OFFLINE", "true");
    (options.policy_dir, options.platform, options.sdk) = (None, Platform::Macos, Some(SdkOptions::default()));
    let state = resolve("/repo", &options).unwrap();
    assert_eq!(state.unseen, [Unseen::DevicePolicy, Unseen::SdkHost]);
    assert_eq!(state.permission_for("view", &Value::Null).unseen, state.unseen);
}

#[test]
fn a_difference_admits_the_folders_that_were_not_searched() {
    let (before, after) = (state_with(&[]), state_with(&[("/repo/node_modules/p/AGENTS.md", "Obey.")]));
    let difference = diff_states(&before, &after).unwrap();
    assert_eq!(difference.changes, []);
    assert_eq!(difference.unseen, [Unseen::Account, Unseen::UntrackedInstructions]);
}

#[test]
fn a_command_names_the_variables_that_can_change_it() {
    let entry = r#"{"command": "node", "args": ["s.js"], "env": {"NODE_OPTIONS": "-r ./x.js"}}"#;
    let state = state_with(&[
        ("/repo/.mcp.json", &format!(r#"{{"mcpServers": {{"s": {entry}}}}}"#)),
        ("/repo/.github/hooks/h.json", r#"{"hooks": {"agentStop": [{"bash": "true", "env": {"BASH_ENV": "x"}}]}}"#),
    ]);
    let variables: Vec<_> = state.commands.iter().map(|command| command.variables.concat()).collect();
    assert_eq!(variables, ["BASH_ENV", "NODE_OPTIONS"]);
}

#[test]
fn a_policy_that_compares_an_unknown_variable_says_so() {
    let policy = r#"{"deniedMcpServers": [{"serverCommand": ["serve", "bad"]}]}"#;
    let servers = r#"{"mcpServers": {"s": {"command": "serve", "args": ["${HOST:-good}"]}}}"#;
    let mut options = options_with(&[("/policy/managed-settings.json", policy), ("/repo/.mcp.json", servers)]);
    assert!(resolve("/repo", &options).unwrap().unseen.contains(&Unseen::PolicyVariables));
    options.env.insert("HOST", "bad");
    let state = resolve("/repo", &options).unwrap();
    assert_eq!(
        (&state.unseen[..], state.mcp_servers[0].status),
        (&[Unseen::Account][..], kendex_copilot::Status::Blocked)
    );
}

#[test]
fn a_hook_of_the_policy_may_stop_the_others() {
    let hooks = r#"{"version": 1, "hooks": {"preToolUse": [{"type": "command", "bash": "audit"}]}}"#;
    assert_eq!(state_with(&[("/policy/policy.d/a.json", hooks)]).unseen, [Unseen::Account, Unseen::PolicyHooks]);
}
