//! What an editor shows for one buffer.

use kendex_copilot::Diagnostic;
use kendex_copilot::model::*;

/// The one finding has this severity and code, underlines this text, and has a fix that holds these words.
#[track_caller]
fn finds<T>(parse: impl Fn(&str) -> Parsed<T>, text: &str, label: &str, underlined: &str, fix: &str) -> Diagnostic {
    let diagnostics = parse(text).diagnostics;
    let [found] = diagnostics.as_slice() else { panic!("{diagnostics:#?}") };
    let span = found.span.unwrap();
    let actual =
        (format!("{} {}", found.severity, found.code), &text[span.start.offset as usize..span.end.offset as usize]);
    assert_eq!(actual, (label.to_owned(), underlined));
    assert!(found.fix.as_ref().unwrap().contains(fix), "{found:#?}");
    found.clone()
}

fn hooks(event: &str, entry: &str) -> String {
    format!("{{\"hooks\": {{\n  \"{event}\": [{entry}]\n}}}}")
}

#[test]
fn in_frontmatter() {
    let colon =
        finds(parse_agent, "---\nname: a\ndescription: Note: this\n---\n", "error invalid-yaml", ": this", "quotes");
    assert_eq!((colon.line, colon.column), (Some(3), Some(18)));
    finds(
        parse_agent,
        "---\ndescription: a\nname: b\ndescription: c\n---\n",
        "error invalid-yaml",
        "description",
        "Keep one",
    );
    finds(parse_agent, "---\nname: a\n---\n", "error missing-key", "---", "`description`");
    finds(parse_agent, "# Title\n", "error missing-frontmatter", "# Title", "---");
    for (value, underlined) in [
        ("[read, 5]", "5"),
        ("['it''s', \"a\\\"b\", true] # c", "true"),
        ("\n  - read # 1\n  - {a: 1}", "{a: 1}"),
        ("\n  - >\n    read\n  - [a]", "[a]"),
    ] {
        let text = format!("---\ndescription: |\n  d: 5\ntools: {value}\n---\nBody\n");
        finds(parse_agent, &text, "error wrong-type", underlined, "");
    }
    finds(parse_skill, "---\nargument-hint: [file]\n---\n", "error wrong-type", "[file]", "quotes");
    finds(parse_skill, "---\nname: a/b\n---\n", "error invalid-name", "a/b", "`a-b`");
    finds(parse_instruction, "---\napplyTo: **/*.ts\n---\n", "info invalid-yaml", "*/*.ts", "quotes");
}

#[test]
fn in_hooks() {
    finds(
        parse_hook_file,
        &hooks("preToolUse", r#"{"bash": "x", "matcher": ""}"#),
        "error invalid-matcher",
        "\"\"",
        ".*",
    );
}

#[test]
fn in_servers_settings_and_lists() {
    let workspace = |text: &str| parse_mcp_config(text, McpConfigPlace::Project);
    finds(workspace, r#"{"servers": {"a": {"command": "x"}}}"#, "error misspelt-key", "\"servers\"", "`mcpServers`");
    finds(
        workspace,
        r#"{"a": {"type": "HTTP", "url": "https://x.test"}}"#,
        "error invalid-value",
        "\"HTTP\"",
        "letter case",
    );
    finds(workspace, "\u{feff}{}", "error invalid-json", "\u{feff}", "BOM");
    let shared = |text: &str| parse_settings(text, SettingsLayer::Shared);
    finds(shared, "{\"model\": \"a\",}", "error invalid-json", ",", "Remove the comma");
    finds(parse_allowed_models, "gpt-*\nfallback: claude\n", "error invalid-value", "fallback: claude", "list it");
}

#[test]
fn debug_output_leaves_out_env_and_headers() {
    let servers =
        r#"{"a": {"command": "x", "env": {"K": "hunter2"}}, "b": {"type": "ws", "headers": {"K": "hunter2"}}}"#;
    let entries = hooks("agentStop", r#"{"bash": "x", "env": {"K": "hunter2"}}, {"env": {"K": "hunter2"}}"#);
    let shown = format!("{:?}", (parse_mcp_config(servers, McpConfigPlace::Project), parse_hook_file(&entries)));
    assert!(shown.contains("Some(\"x\")") && !shown.contains("hunter2"), "{shown}");
}

#[test]
fn columns_come_in_characters_and_in_utf16_units() {
    let found = finds(parse_hook_file, r#"{"é😀": 1, "version": 2, "hooks": {}}"#, "error invalid-value", "2", "1");
    let start = found.span.unwrap().start;
    assert_eq!((start.offset, start.column, start.utf16_column), (25, 22, 23));
}
