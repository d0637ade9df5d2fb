//! tests/live/test_hook_kit.py holds the same rules to the CLI's own processes.

use std::path::Path;

use kendex_copilot::guard::{HookInvocation, hook_invocation};
use kendex_copilot::{Options, Platform, Result, resolve};
use serde_json::{Value, json};

fn with_hook(file: &str, entry: Value) -> Options {
    let mut options = Options::default();
    (options.in_memory, options.platform, options.home) = (true, Platform::Linux, Some("/home".into()));
    options.overlay.insert("/repo/.git/HEAD".into(), Some(String::new()));
    options.overlay.insert("/repo/sub/README.md".into(), Some(String::new()));
    options.overlay.insert(file.into(), Some(json!({"hooks": {"preToolUse": [entry]}}).to_string()));
    options
}

fn started(options: &Options) -> Result<HookInvocation> {
    hook_invocation("/repo/sub", &resolve("/repo/sub", options)?.hooks[0], options)
}

fn folder<'a>(start: &'a HookInvocation, variable: &str) -> Option<&'a Path> {
    start.env.get(variable).map(Path::new)
}

#[test]
fn a_hook_starts_at_the_root_with_its_own_variables_and_without_copilots_secrets() {
    let entry = json!({"bash": "./guard", "cwd": "tools", "env": {"KEY": "$SECRET", "COPILOT_CLI": "0"}, "timeout": 5});
    let mut options = with_hook("/repo/.github/hooks/a.json", entry);
    options.env.extend(["GITHUB_TOKEN", "GH_TOKEN", "MINE"].map(|name| (name, "t".to_owned())));
    options.cli_args = vec!["--secret-env-vars=MINE".into()];
    let start = started(&options).unwrap();
    assert_eq!(json!([start.program, start.args]), json!(["/bin/bash", ["--norc", "--noprofile", "-c", "./guard"]]));
    assert_eq!((start.cwd.as_path(), start.timeout_sec), (Path::new("/repo/tools"), 5.0));
    assert_eq!(json!([start.env.get("KEY"), start.env.get("COPILOT_CLI")]), json!(["$SECRET", "1"]));
    assert_eq!(folder(&start, "COPILOT_HOOK_DIR"), Some(Path::new("/repo/.github/hooks")));
    assert_eq!(start.unset, ["GITHUB_TOKEN", "MINE"]);
    assert!(!format!("{start:?}").contains("SECRET"));
}

#[test]
fn a_plugins_hook_starts_in_the_plugin_with_its_variables_replaced() {
    let mut options = with_hook("/plugin/hooks.json", json!({"exec": "${PLUGIN_ROOT}/run", "args": ["$PLUGIN_ROOT"]}));
    options.overlay.insert("/plugin/plugin.json".into(), Some(r#"{"name": "p"}"#.into()));
    options.plugin_dirs = vec!["/plugin".into()];
    let start = started(&options).unwrap();
    assert_eq!([Path::new(&start.program), &start.cwd], ["/plugin/run", "/plugin"].map(Path::new));
    assert_eq!(start.args, ["$PLUGIN_ROOT"]);
    assert_eq!(folder(&start, "CLAUDE_PROJECT_DIR"), Some(Path::new("/repo")));
    assert!(folder(&start, "COPILOT_PLUGIN_DATA").unwrap().starts_with("/home/.copilot/plugin-data/_direct"));
}

#[test]
fn an_added_folders_hook_starts_there_and_finds_its_script() {
    let mut options = with_hook("/other/.github/hooks/a.json", json!({"bash": "./guard.sh"}));
    options.overlay.insert("/other/guard.sh".into(), Some("#!/bin/sh\n".into()));
    (options.add_dirs, options.trust_folder) = (vec!["/other".into()], true);
    assert_eq!(started(&options).unwrap().cwd, Path::new("/other"));
    let state = resolve("/repo", &options).unwrap();
    assert_eq!((state.hooks[0].reason.as_ref(), state.diagnostics.first()), (None, None));
}

#[test]
fn windows_prefers_powershell_and_falls_back_on_bash() {
    for (entry, expected) in [
        (json!({"bash": "b", "command": "c"}), json!(["pwsh.exe", ["-nop", "-nol", "-c", "c"]])),
        (json!({"bash": "b"}), json!(["bash", ["--norc", "--noprofile", "-c", "b"]])),
    ] {
        let mut options = with_hook("/repo/.claude/settings.json", entry);
        options.platform = Platform::Windows;
        let start = started(&options).unwrap();
        assert_eq!(json!([start.program, start.args]), expected);
        assert_eq!(folder(&start, "COPILOT_HOOK_DIR"), None);
    }
}

#[test]
fn a_hook_that_starts_no_process_is_an_error() {
    for (entry, fault) in [
        (json!({"powershell": "p"}), "no command for linux"),
        (json!({"type": "http", "url": "https://example.com"}), "no command"),
        (json!({"bash": 1}), "invalid"),
    ] {
        let error = started(&with_hook("/repo/.github/hooks/a.json", entry)).unwrap_err();
        assert!(error.message.contains(fault), "{error}");
    }
}

#[test]
fn a_hook_that_has_changed_since_it_was_listed_is_an_error() {
    let [before, after] = ["a", "b"].map(|line| with_hook("/repo/.github/hooks/a.json", json!({"bash": line})));
    let listed = &resolve("/repo", &before).unwrap().hooks[0];
    assert!(hook_invocation("/repo", listed, &after).unwrap_err().message.contains("does not find this hook"));
}
