//! Slips in hooks, servers and settings, with the text that their fixes give. `probe slips` holds each kind to the CLI.

use std::path::Path;

use kendex_copilot::guard::{HookOutputOptions, interpret_hook_output};
use kendex_copilot::{HookEvent, Severity, State, resolve};

use super::{options_with, problems, state_with};

const HOOKS: &str = "/repo/.github/hooks/a.json";
const SERVERS: &str = "/repo/.mcp.json";
const LANGUAGES: &str = "/repo/.github/lsp.json";
const SETTINGS: &str = "/repo/.github/copilot/settings.json";
const BESIDE: [(&str, &str); 2] = [("/repo/tools/db.js", "\n"), ("/repo/team/skills/a/SKILL.md", super::AGENT)];

/// The text once no warning or error is left, one fix at a time.
fn repaired(path: &str, slipped: &str) -> String {
    let mut text = slipped.to_owned();
    for _ in 0..4 {
        let state = state_with(&[&BESIDE[..], &[(path, &text)]].concat());
        let mut alarms = state.diagnostics.iter().filter(|found| found.severity > Severity::Info).peekable();
        if alarms.peek().is_none() {
            return text;
        }
        let edit = alarms.find_map(|found| found.edits.first()).unwrap_or_else(|| panic!("no fix for {text}"));
        text = edit.apply_to(&text).unwrap();
    }
    panic!("the fixes of {slipped} do not end");
}

/// In `frame`, `@` stands for the part with the slip.
fn assert_repairs(path: &str, frame: &str, slips: &[(&str, &str)]) {
    for (slipped, right) in slips {
        assert_eq!(repaired(path, &frame.replace('@', slipped)), frame.replace('@', right));
    }
}

#[test]
fn a_server_in_another_shape_is_repaired() {
    let right = r#""command": "node", "args": ["./tools/db.js", "--stdio"]"#;
    let slips = [
        (r#""command": "node ./tools/db.js --stdio""#, right),
        (r#""command": ["node", "./tools/db.js", "--stdio"]"#, right),
        (r#""command": "node", "args": "./tools/db.js --stdio""#, right),
        (r#""command": "node", "args": ["./tools/db.js --stdio"]"#, right),
        (r#""command": "node", "args": ["../tools/db.js", "--stdio"]"#, right),
        (r#""program": "node", "argv": ["${workspaceFolder}/tools/db.js", "--stdio"]"#, right),
        (r#""command": "db", "env": ["A=b=c", "D=%SITE%"]"#, r#""command": "db", "env": {"A": "b=c", "D": "${SITE}"}"#),
        (r#""type": "stdio", "url": "https://db.test""#, r#""type": "http", "url": "https://db.test""#),
        (r#""type": "remote", "uri": "https://db.test""#, r#""type": "http", "url": "https://db.test""#),
    ];
    assert_repairs(SERVERS, r#"{"mcpServers": {"db": {@}}}"#, &slips);
}

#[test]
fn a_hook_in_another_shape_is_repaired() {
    let right = r#""preToolUse": [{"command": "true", "matcher": "bash"}]"#;
    let slips = [
        (r#""preToolUse": [{"command": "true", "matcher": {"toolName": "bash"}}]"#, right),
        (r#""preToolUse": [{"command": "true", "tools": ["bash"]}]"#, right),
        (r#""onPreToolUse": [{"command": "true", "matcher": "bash"}]"#, right),
        (r#""sessionEnd": "true""#, r#""sessionEnd": [{"command": "true"}]"#),
        (r#""Stop": [{"command": "node /tools/db.js"}]"#, r#""Stop": [{"command": "node ./tools/db.js"}]"#),
    ];
    assert_repairs(HOOKS, r#"{"hooks": {@}}"#, &slips);
}

#[test]
fn wrappers_and_pasted_text_are_repaired() {
    let servers = "{\n  \"mcpServers\": {\n    \"db\": {\"command\": \"db\"}\n  }\n}\n";
    let slips = [
        format!("```json\n{servers}```\n"),
        format!("# Ours\n{servers}}}\n"),
        servers.strip_suffix("}\n").unwrap().to_owned(),
        "{\n  \"mcp\": {\n    \"servers\": {\n      \"db\": {\"command\": \"db\"}\n    }\n  }\n}\n".to_owned(),
    ];
    for slipped in slips {
        assert_eq!(repaired(SERVERS, &slipped), servers);
    }
    assert_eq!(
        repaired(LANGUAGES, r#"{"zz": {"command": "cat", "extensionToLanguage": {".zz": "zz"}}}"#),
        r#"{"lspServers": {"zz": {"command": "cat", "fileExtensions": {".zz": "zz"}, "extensionToLanguage": {".zz": "zz"}}}}"#
    );
    assert_eq!(
        repaired(SETTINGS, r#"{"copilot.skillDirectories": ["/team/skills/*"]}"#),
        r#"{"skillDirectories": ["team/skills"]}"#
    );
}

#[test]
fn a_file_named_with_copilots_words_is_placed_by_what_it_holds() {
    let servers = r#"{"mcpServers": {"db": {"command": "db"}}}"#;
    let stray = ("/repo/.github/copilot-mcp-config.json", servers);
    assert_eq!(problems(&state_with(&[stray])), ["unread-file /repo/.github/copilot-mcp-config.json"]);
    assert_eq!(problems(&state_with(&[stray, (SERVERS, servers)])), [""; 0]);
    assert_eq!(problems(&state_with(&[("/repo/.github/mcp-example.json", servers)])), [""; 0]);
}

fn with_plugin(manifest: &str, file: &str, servers: &str) -> State {
    let mut options = options_with(&[("/kit/plugin.json", manifest), (file, servers), ("/kit/server/run.sh", "\n")]);
    options.plugin_dirs = vec!["/kit".into()];
    resolve("/repo", &options).unwrap()
}

#[test]
fn a_plugins_server_starts_in_the_plugin() {
    let state = with_plugin(r#"{"name": "kit"}"#, "/kit/.mcp.json", r#"{"db": {"command": "db"}}"#);
    assert_eq!(state.mcp_servers[0].cwd.as_deref(), Some(Path::new("/kit")));

    let state = with_plugin(
        r#"{"$schema": "https://agent-plugins.org/schemas/1.0.0/plugin.schema.json", "name": "kit"}"#,
        "/kit/mcp.json",
        r#"{"$schema": "https://agent-plugins.org/schemas/1.0.0/mcp.schema.json",
            "mcpServers": {"db": {"type": "stdio", "command": "sh", "args": ["run.sh"], "cwd": "./server"}}}"#,
    );
    assert_eq!(state.mcp_servers[0].cwd.as_deref(), Some(Path::new("/kit/server")));
    assert_eq!(problems(&state), [""; 0]);
}

#[test]
fn an_agent_names_a_server_in_any_letter_case() {
    let agent = ("/repo/.github/agents/a.agent.md", "---\ndescription: Helps\ntools: [read, 'docs/*']\n---\nBody\n");
    assert_eq!(problems(&state_with(&[agent, (SERVERS, r#"{"Docs": {"command": "db"}}"#)])), [""; 0]);
}

#[test]
fn context_in_claudes_shape_is_told_its_place() {
    let answer = br#"{"hookSpecificOutput": {"hookEventName": "SessionStart", "additionalContext": "hello"}}"#;
    let effect = interpret_hook_output(HookEvent::SessionStart, answer, 0, &HookOutputOptions::default());
    assert!(effect.explanation.contains("put `additionalContext` at the top"), "{}", effect.explanation);
}
