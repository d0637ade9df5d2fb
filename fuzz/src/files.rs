//! Copilot's files, one at a time and as a tree.

use std::fmt::Debug;

use kendex_copilot::model::*;
use kendex_copilot::{AgentRun, HookEvent, Options, Severity, State, Status, resolve};

/// A parser points into the text, explains a refusal, and reads back what it writes.
fn check<T: PartialEq + Debug>(text: &str, parse: impl Fn(&str) -> Parsed<T>, write: fn(&T) -> String) {
    let parsed = parse(text);
    for span in parsed.diagnostics.iter().filter_map(|diagnostic| diagnostic.span) {
        assert!(text.get(span.start.offset as usize..span.end.offset as usize).is_some(), "{span:?}");
    }
    match parsed.value {
        Some(value) => assert_eq!(parse(&write(&value)).value, Some(value)),
        None => assert!(parsed.diagnostics.iter().any(|diagnostic| diagnostic.severity == Severity::Error)),
    }
}

pub(crate) fn frontmatter(text: &str) {
    check(text, parse_agent, write_agent);
    check(text, parse_skill, write_skill);
    check(text, parse_command, write_skill);
    check(text, parse_instruction, write_instruction);
}

pub(crate) fn json(text: &str) {
    check(text, parse_hook_file, write_hook_file);
    check(text, parse_plugin_catalog, write_plugin_catalog);
    check(text, parse_plugin_manifest, write_plugin_manifest);
    for place in [McpConfigPlace::User, McpConfigPlace::Project] {
        check(text, |text| parse_mcp_config(text, place), write_mcp_config);
    }
    for layer in [SettingsLayer::User, SettingsLayer::Shared] {
        check(text, |text| parse_settings(text, layer), write_settings);
    }
}

/// Files are parted by form feeds, and each has its path on its first line.
pub(crate) fn tree(text: &str) {
    let mut options = Options::default();
    (options.in_memory, options.home) = (true, Some("/home".into()));
    options.env.insert("COPILOT_ALLOW_ALL", "true".to_owned());
    let files = text.split('\u{c}').filter_map(|file| file.split_once('\n')).chain([("repo/.git", "gitdir: x")]);
    options.overlay = files.map(|(path, text)| (format!("/{path}").into(), Some(text.into()))).collect();
    let Ok(state) = resolve("/repo", &options) else { return };
    assert_eq!(serde_json::from_str::<State>(&serde_json::to_string(&state).unwrap()).unwrap().skills, state.skills);
    for event in [HookEvent::PreToolUse, HookEvent::PermissionRequest] {
        assert!(state.hooks_for(event, Some("bash")).len() <= state.hooks_for(event, None).len());
    }
    assert!(state.instructions_for("src/a.ts").iter().all(|row| row.status == Status::Active));
    for agent in state.agents.iter().filter(|agent| agent.status == Status::Active) {
        state.agent_tools(&agent.id, &AgentRun::default()).unwrap();
    }
}
