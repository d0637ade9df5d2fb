//! The fix of a finding as data: a text, and the whole text once the fix is applied.

use kendex_copilot::model::*;
use kendex_copilot::{ErrorCode, Severity};

/// The first finding has a fix, which gives this text, in which nothing is wrong any more.
#[track_caller]
fn mends<T>(parse: impl Fn(&str) -> Parsed<T>, before: &str, after: &str) {
    for (before, after) in
        [(before.to_owned(), after.to_owned()), (before.replace('\n', "\r\n"), after.replace('\n', "\r\n"))]
    {
        let found = parse(&before).diagnostics;
        let edit =
            found.first().and_then(|first| first.edits.first()).unwrap_or_else(|| panic!("{before}\n{found:#?}"));
        assert_eq!(edit.apply_to(&before).unwrap(), after);
        let left = parse(&after);
        assert!(
            left.value.is_some() && left.diagnostics.iter().all(|one| one.severity == Severity::Info),
            "{after}\n{:#?}",
            left.diagnostics
        );
    }
}

#[track_caller]
fn has_no_edits<T>(parse: impl Fn(&str) -> Parsed<T>, text: &str) {
    let found = parse(text).diagnostics;
    assert!(!found.is_empty() && found.iter().all(|one| one.edits.is_empty()), "{text}\n{found:#?}");
}

fn fenced(yaml: &str) -> String {
    format!("---\n{yaml}\n---\nBody\n")
}

fn agent(yaml: &str) -> String {
    fenced(&format!("description: d\n{yaml}"))
}

fn hook(event: &str, entry: &str) -> String {
    format!("{{\"hooks\": {{\"{event}\": [{entry}]}}}}")
}

#[test]
fn a_fix_names_its_key_and_applies_only_to_the_text_that_it_was_made_for() {
    let text = "---\r\ndescription: é # why\r\n'tols': [read]\r\n---\r\n";
    let found = parse_agent(text).diagnostics.remove(0);
    assert_eq!(found.key.as_deref(), Some("tols"));
    assert_eq!(found.edits[0].apply_to(text).unwrap(), text.replace("tols", "tools"));
    assert_eq!(found.edits[0].apply_to(&text.replace("why", "who")).unwrap_err().code, ErrorCode::Conflict);
}

#[test]
fn yaml_that_does_not_parse() {
    for (before, after) in [
        ("description: Use when: it's late # why", "description: 'Use when: it''s late' # why"),
        ("description: Fixes: issue #12", "description: 'Fixes: issue #12'"),
        ("description: Fixes issue #12", "description: 'Fixes issue #12'"),
        ("description: One\n  and so on: two\nname: a", "description: 'One\n  and so on: two'\nname: a"),
        ("name: @a\ndescription: `x` runs", "name: '@a'\ndescription: '`x` runs'"),
        (r#"description: "Say "hi" to C:\Users""#, r#"description: 'Say "hi" to C:\Users'"#),
        ("description: [beta] Helps", "description: '[beta] Helps'"),
        ("description: [beta]", "description: '[beta]'"),
        ("description:Helps", "description: Helps"),
        ("description: d\ntools:\n\t- read", "description: d\ntools:\n  - read"),
        ("description: d\ntools: *", "description: d\ntools: '*'"),
        ("description: d\ntools: [read, *]", "description: d\ntools: [read, '*']"),
    ] {
        mends(parse_agent, &fenced(before), &fenced(after));
    }
    mends(parse_skill, &fenced("argument-hint: [file] [line]"), &fenced("argument-hint: '[file] [line]'"));
    mends(parse_instruction, &fenced("applyTo:\n  - **/*.ts"), &fenced("applyTo:\n  - '**/*.ts'"));
    mends(parse_instruction, &fenced(r#"applyTo: "*.ts", "*.js""#), &fenced(r#"applyTo: ["*.ts", "*.js"]"#));
    has_no_edits(parse_agent, &fenced("description: d\n  tools: [read]"));
    has_no_edits(parse_agent, &agent("tools: [read, edit"));
}

#[test]
fn frontmatter_that_is_not_at_the_top() {
    let good = agent("name: a");
    mends(parse_agent, &format!("\n\n{good}"), &good);
    mends(parse_agent, &format!("````chatagent\n{good}````\n"), &good);
    mends(parse_agent, &format!("<!-- MIT -->\n{good}"), &good.replace("Body", "<!-- MIT -->\nBody"));
}

#[test]
fn values_and_keys_in_frontmatter() {
    let server = |keys: &str| format!("mcp-servers:\n  db:\n{keys}    command: db");
    for (before, after) in [
        ("user-invocable: \"false\" # why", "user-invocable: false # why"),
        ("infer: yes", "infer: true"),
        ("name: 2024", "name: '2024'"),
        ("skills: lint, test", "skills: [lint, test]"),
        ("model:\nname: a", "name: a"),
        ("model-policy: Preferred", "model-policy: preferred"),
        ("reasoningEffort: high", "reasoning-effort: high"),
        ("tools: [read, mcp__db__query]", "tools: [read, db/query]"),
        ("tools: read, mcp__db", "tools: read, db/*"),
        ("tools: [read, mcp__db__execute]", "tools: [read, db-execute]"),
        ("tools: [raed]", "tools: [read]"),
        ("tools: Read Grep", "tools: Read, Grep"),
        ("tools: ['search', 'edit']", "tools: ['read', 'search', 'edit']"),
        ("tools:\n  - search # why", "tools:\n  - read\n  - search # why"),
        (&server("    args: []\n"), &server("    tools: ['*']\n    args: []\n")),
        (
            "hooks:\n  preToolUse:\n    - matcher: ''\n      bash: x",
            "hooks:\n  preToolUse:\n    - matcher: '.*'\n      bash: x",
        ),
    ] {
        mends(parse_agent, &agent(before), &agent(after));
    }
    mends(parse_agent, &fenced("descripton: d"), &fenced("description: d"));
    mends(parse_skill, &fenced("argument-hint: [file, 'x']"), &fenced("argument-hint: '[file, ''x'']'"));
    mends(parse_skill, &fenced("name: C++ / lint"), &fenced("name: C-lint"));
    for (before, after) in [
        ("applyto: '*.ts'", "applyTo: '*.ts'"),
        ("applyTo: /src/", "applyTo: src/**"),
        ("applyTo: /*.ts", "applyTo: '*.ts'"),
        ("applyTo: '*.md, src/'", "applyTo: '*.md, src/**'"),
        ("applyTo: '**/*.{ts, tsx}'", "applyTo: '**/*.{ts,tsx}'"),
        ("applyTo: ['*.(ts|js)']", "applyTo: ['*.{ts,js}']"),
        ("excludeAgent: code_review", "excludeAgent: code-review"),
    ] {
        mends(parse_instruction, &fenced(before), &fenced(after));
    }
}

#[test]
fn no_fix_drops_the_item_or_grants_more_than_was_written() {
    for yaml in [
        "tools:",
        "tools: ['Bash(git:*)']",
        "tools: [dash]",
        "tools: ['mcp__*']",
        "tools: [read]\ntool: [edit]",
        "user-invokable: maybe",
        "mcpServers: {db: {command: db}}",
        "hook: {preToolUse: [{}]}",
    ] {
        has_no_edits(parse_agent, &agent(yaml));
    }
    has_no_edits(parse_skill, &fenced("Name: a/b"));
    has_no_edits(|text| parse_settings(text, SettingsLayer::Shared), &hook("preTooluse", "{}"));
    has_no_edits(
        |text| parse_mcp_config(text, McpConfigPlace::Project),
        r#"{"a": {"command": "x", "args": "-y 'a b'"}}"#,
    );
}

#[test]
fn json_that_does_not_parse() {
    let settings = |text: &str| parse_settings(text, SettingsLayer::Shared);
    for (before, after) in [
        ("\u{feff}{\n  // Why\n  \"model\": \"a//b\", /* so */\n}\n", "{\n  \"model\": \"a//b\"\n}\n"),
        (
            "{\n  \"model\": \"a\"\n  \"deniedUrls\": [\"b\",]\n}",
            "{\n  \"model\": \"a\",\n  \"deniedUrls\": [\"b\"]\n}",
        ),
        ("{model: 'a', “disableAllHooks”: True}", r#"{"model": "a", "disableAllHooks": true}"#),
        (r#"{"model": "C:\Users\new"}"#, r#"{"model": "C:\\Users\\new"}"#),
        ("\"model\": \"a\"}\n", "{\"model\": \"a\"}\n"),
        ("\"model\": \"a\"\n", "{\"model\": \"a\"}\n"),
    ] {
        mends(settings, before, after);
    }
    mends(|text| parse_settings(text, SettingsLayer::User), "// Mine\n{model: \"a\",}", "// Mine\n{\"model\": \"a\",}");
    has_no_edits(settings, r#"{"model": "say "hi""}"#);
    has_no_edits(settings, r#"{"model": "a""#);
}

#[test]
fn hooks() {
    let matching = |event, pattern: &str| hook(event, &format!(r#"{{"bash": "x", "matcher": "{pattern}"}}"#));
    for (event, before, after) in [
        ("preToolUse", "bash|Write", "bash|create"),
        ("preToolUse", "Bash|Read", "bash|powershell|view"),
        ("preToolUse", "bash, edit", "bash|edit"),
        ("preToolUse", "db-.*|Write", "db-.*|Write|create"),
        ("preToolUse", "*", ".*"),
        ("PreToolUse", "Edit, Write", "Edit|Write"),
        ("PreToolUse", "^bash$", "^bash$|Bash"),
        ("PreToolUse", "mcp__db__.*", "mcp__db__.*|db-.*"),
        ("permissionRequest", "bash|create", "bash|edit"),
        ("preToolUse", "", ".*"),
    ] {
        mends(parse_hook_file, &matching(event, before), &matching(event, after));
    }
    let plain = hook("preToolUse", r#"{"bash": "x"}"#);
    for before in [
        hook("preToolUse", r#"{"cwd": null, "bash": "x"}"#),
        hook("beforeToolUse", r#"{"bash": "x"}"#),
        hook("pre_tool_use", r#"{"bash": "x"}"#),
        hook("preToolUse", r#"{"Bash": "x"}"#),
        hook("preToolUse", r#"{"bash": "x", "cwd": null}"#),
        r#"{"preToolUse": [{"bash": "x"}]}"#.into(),
        r#"{"hooks": {"preToolUse": {"bash": "x"}}}"#.into(),
    ] {
        mends(parse_hook_file, &before, &plain);
    }
    mends(
        parse_hook_file,
        &hook("preToolUse", r#"{"bash": "x", "matcher": ["bash", "edit"]}"#),
        &matching("preToolUse", "bash|edit"),
    );
    mends(
        parse_hook_file,
        "{\n  \"version\": 1,\n  \"Stop\": [\n    {\"bash\": \"x\"}\n  ]\n}\n",
        "{\n  \"version\": 1,\n  \"hooks\": {\n    \"Stop\": [\n      {\"bash\": \"x\"}\n    ]\n  }\n}\n",
    );
    mends(parse_hook_file, r#"{"version": "1", "hooks": {}}"#, r#"{"version": 1, "hooks": {}}"#);
}

#[test]
fn servers_settings_and_manifests() {
    let users = |text: &str| parse_mcp_config(text, McpConfigPlace::User);
    let file = |entry: &str| format!("{{\"mcpServers\": {{\"a\": {{{entry}}}}}}} // Mine");
    for (before, after) in [
        (
            r#""type": "streamableHttp", "url": "https://a.test""#,
            r#""type": "streamable-http", "url": "https://a.test""#,
        ),
        (r#""serverUrl": "https://a.test""#, r#""url": "https://a.test""#),
        (r#""command": "x", "tools": "*""#, r#""command": "x", "tools": ["*"]"#),
        (r#""command": "x", "tools": ["a/get"]"#, r#""command": "x", "tools": ["get"]"#),
        (r#""command": "x", "enabled": false"#, r#""command": "x", "disabled": true"#),
        (r#""command": "x", "args": ["~/a"]"#, r#""command": "x", "args": ["${HOME}/a"]"#),
        (r#""command": "x", "env": {"K": "${env:A}:${env:B}"}"#, r#""command": "x", "env": {"K": "${A}:${B}"}"#),
    ] {
        mends(users, &file(before), &file(after));
    }
    let good = r#"{"mcpServers": {"a": {"command": "x"}}}"#;
    mends(users, r#"{"servers": {"a": {"command": "x"}}}"#, good);
    mends(users, r#"{"a": {"command": "x"}}"#, good);
    let settings = |text: &str| parse_settings(text, SettingsLayer::User);
    mends(settings, r#"{"disabledSkills": "lint"}"#, r#"{"disabledSkills": ["lint"]}"#);
    mends(settings, r#"{"subagents": {"maxDept": 2}}"#, r#"{"subagents": {"maxDepth": 2}}"#);
    mends(settings, "{\n  \"beep\": true,\n  \"model\": null\n}", "{\n  \"beep\": true\n}");
    mends(parse_plugin_manifest, r#"{"name": "p", "skils": "./x"}"#, r#"{"name": "p", "skills": "./x"}"#);
}

#[test]
fn neither_a_finding_nor_its_fix_repeats_a_secret() {
    for env in [r#"{"K": 424242}"#, r#"{"K": "424242${env:A}"}"#, r#"{"K": '424242'}"#, r#"{"K": "424242\q"}"#] {
        let text = format!(r#"{{"a": {{"command": "x", "env": {env}}}}}"#);
        let found = parse_mcp_config(&text, McpConfigPlace::Project).diagnostics;
        let shown = serde_json::to_string(&found).unwrap();
        assert!(!found[0].edits.is_empty() && !shown.contains("424242"), "{shown}");
    }
}

#[test]
fn a_sentence_keeps_its_quotes_and_stays_a_string() {
    for (before, after) in [
        (r#"description: "Ship it" means tag, never "merge""#, r#"description: '"Ship it" means tag, never "merge"'"#),
        (r#"description: "Say "ship it" to tag""#, r#"description: 'Say "ship it" to tag'"#),
        ("description: 'It's late'", "description: 'It''s late'"),
        (r#"when_to_use: On "a", "b", or: c"#, r#"when_to_use: 'On "a", "b", or: c'"#),
    ] {
        mends(parse_skill, &fenced(before), &fenced(after));
    }
}

#[test]
fn every_windows_path_of_a_file_gets_its_backslashes_doubled() {
    let with = |args: &str| hook("sessionStart", &format!(r#"{{"exec": "x", "args": [{args}]}}"#));
    mends(parse_hook_file, &with(r#""C:\Users", "D:\repos\test""#), &with(r#""C:\\Users", "D:\\repos\\test""#));
}
