//! `tests/live/test_startup.py` holds the real CLI to the same samples.

use kendex_copilot::{Mode, Options, SdkOptions, resolve};
use serde_json::Value;

use super::{options_with, state_with};

fn sample() -> Value {
    serde_json::from_str(include_str!("../../../../tests/samples/startup.json")).unwrap()
}

fn verdicts(key: &str) -> Vec<(String, bool)> {
    serde_json::from_value(sample()[key].take()).unwrap()
}

fn with_plugin() -> Options {
    let mut options = options_with(&[]);
    for (path, text) in sample()["files"].as_object().unwrap() {
        options.overlay.insert(format!("/{path}").into(), text.as_str().map(String::from));
    }
    options
}

#[test]
fn a_broken_file_of_providers_keeps_copilot_from_starting() {
    for (text, starts) in verdicts("providers") {
        let state = state_with(&[("/home/.copilot/providers.json", &text)]);
        assert_eq!((state.startup_error.is_none(), state.diagnostics.is_empty()), (starts, starts), "{text}");
    }
}

#[test]
fn a_variable_names_another_file_of_providers() {
    let mut options = options_with(&[("/home/.copilot/providers.json", "{"), ("/broken.json", "{")]);
    for (path, starts) in [("/missing.json", true), ("/broken.json", false)] {
        options.env.insert("COPILOT_PROVIDERS_CONFIG", path);
        assert_eq!(resolve("/repo", &options).unwrap().startup_error.is_none(), starts);
    }
}

#[test]
fn a_plugins_agent_goes_by_its_id() {
    let mut options = with_plugin();
    options.mode = Mode::Prompt;
    for (name, starts) in verdicts("agents") {
        options.cli_args = vec!["--plugin-dir=/kit".into(), format!("--agent={name}")];
        let state = resolve("/repo", &options).unwrap();
        assert_eq!(state.startup_error.is_none(), starts, "{name}");
        assert!(state.diagnostics.iter().all(|found| found.fix.as_ref().unwrap().starts_with("Write `kit:")), "{name}");
    }
}

#[test]
fn an_sdk_session_starts_with_the_hosts_agent_but_not_with_a_plugins() {
    let mut options = with_plugin();
    for (name, starts) in [("own", true), ("kit:scout", false), ("absent", false)] {
        let sdk = serde_json::json!({"agent": name, "pluginDirectories": ["/kit"], "customAgents": [{"name": "own"}]});
        options.sdk = Some(serde_json::from_value::<SdkOptions>(sdk).unwrap());
        assert_eq!(resolve("/repo", &options).unwrap().startup_error.is_none(), starts, "{name}");
    }
}
