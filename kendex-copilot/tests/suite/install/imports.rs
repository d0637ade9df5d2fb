//! What is imported from Claude Code and VS Code keeps its meaning, or is refused.
//! The adapter of Claude's hooks is run in bindings-node/tests/adapter.test.js and tests/live/test_imports.py.

use std::collections::BTreeSet;

use kendex_copilot::install::{DeclarationFormat, merge_declarations, read_declarations};
use kendex_copilot::model::parse_agent;
use kendex_copilot::render::{
    AgentDeclaration, Declarations, RenderOptions, render_agent, render_hook, render_mcp_server,
};
use kendex_copilot::{AgentRun, DiagnosticCode, ErrorCode, Severity, resolve};
use proptest::prelude::*;
use proptest::sample::subsequence;
use serde_json::{Value, json};

use super::machine::*;
use crate::random::seeded;

fn try_read(format: DeclarationFormat, text: impl ToString) -> kendex_copilot::Result<Declarations> {
    let machine = Machine::project();
    machine.write("source.md", text.to_string());
    read_declarations(machine.path("source.md"), format)
}

fn claude_hook(event: &str, handler: Value) -> Declarations {
    try_read(DeclarationFormat::ClaudeHooks, json!({"hooks": {event: [{"matcher": "Bash", "hooks": [handler]}]}}))
        .unwrap()
}

/// The code with which the one item is refused, while it is read or while it is rendered.
fn refusal(declared: &Declarations) -> Option<DiagnosticCode> {
    let plan = Machine::project().plan(declared);
    plan.items[0].diagnostics.iter().find(|found| found.severity == Severity::Error).map(|found| found.code)
}

#[test]
fn an_empty_or_foreign_file_is_an_error_in_every_format() {
    use DeclarationFormat::*;
    let package = r#"{"name": "x", "repository": {"url": "https://example.com"}}"#;
    let foreign: [(DeclarationFormat, &[&str]); 5] = [
        (
            Kendex,
            &["[package]\nname = 'x'", "schema = 1\n[tool]", "[plugins.x]\nid = 'y'", "[agent-skills]\nr = ['s']"],
        ),
        (ClaudeAgents, &["# Notes", "---\ntitle: A post\n---\n", "---\ndescription: [\n---\n"]),
        (
            ClaudeHooks,
            &[r#"{"hooks": null}"#, r#"{"hooks": {"pre-commit": "x"}}"#, r#"{"hooks": {"Stop": [{"bash": "x"}]}}"#],
        ),
        (ClaudeMcp, &[r#"{"servers": {"a": {"command": "x"}}}"#, r#"{"mcpServers": null}"#]),
        (VscodeMcp, &[r#"{"mcpServers": {"a": {"command": "x"}}}"#, r#"{"servers": []}"#]),
    ];
    for (format, texts) in foreign {
        for text in texts.iter().chain(&["", " \n", "\u{feff}", "{}", "# only a comment", package]) {
            let code = try_read(format, text).err().map(|error| error.code);
            assert_eq!(code, Some(ErrorCode::InvalidInput), "{format:?} {text}");
        }
    }
    let machine = Machine::project();
    machine.write("docs/README.md", "# Notes");
    assert_eq!(read_declarations(machine.path("docs"), ClaudeAgents).unwrap_err().code, ErrorCode::InvalidInput);

    let on_purpose = [
        (Kendex, "schema = 5"),
        (ClaudeHooks, r#"{"hooks": {}}"#),
        (ClaudeMcp, r#"{"mcpServers": {}}"#),
        (VscodeMcp, r#"{"servers": {}}"#),
    ];
    for (format, text) in on_purpose {
        assert_eq!(try_read(format, text).unwrap(), Declarations::default());
    }
}

#[test]
fn notes_beside_agents_block_nothing_and_an_emptied_agent_keeps_its_installed_copy() {
    let machine = Machine::project();
    machine.write("agents/a.md", "---\nname: a\ndescription: d\n---\n");
    machine.write("agents/STYLE.md", "# How we write agents");
    machine.write("agents/post.md", "---\ntitle: Agents\n---\n");
    machine.write("agents/emptied.md", "");
    let all = read_declarations(machine.path("agents"), DeclarationFormat::ClaudeAgents).unwrap();
    assert_eq!((all.agents.len(), &all.unusable[0].name[..], all.unusable.len()), (1, "emptied", 1));
    assert_eq!(Vec::from_iter(all.diagnostics.iter().map(|found| found.severity)), [Severity::Info; 2]);
}

#[test]
fn every_dropped_key_is_reported() {
    let machine = Machine::project();
    for number in 0..120 {
        machine.write(&format!("agents/a{number}.md"), "---\ndescription: d\nmaxTurns: 3\ncolor: red\n---\n");
    }
    let all = read_declarations(machine.path("agents"), DeclarationFormat::ClaudeAgents).unwrap();
    let count = |key: &str, severity| {
        all.diagnostics.iter().filter(|found| found.message.contains(key) && found.severity == severity).count()
    };
    assert_eq!((count("maxTurns", Severity::Warning), count("color", Severity::Info)), (120, 120));

    let group = json!({"note": 1, "hooks": [{"command": "x", "statusMessage": "s", "asyncRewake": true}]});
    let settings = json!({"env": {}, "permissions": {"allow": [], "deny": ["Bash"]}, "hooks": {"Stop": [group]}});
    let said = format!("{:?}", try_read(DeclarationFormat::ClaudeHooks, settings).unwrap().diagnostics);
    for key in ["`env`", "permissions.allow", "permissions.deny", "note", "statusMessage", "asyncRewake"] {
        assert!(said.contains(key), "{key}");
    }
}

#[test]
fn a_hook_has_claudes_timeout_and_its_files_switch() {
    let declared = claude_hook("PreToolUse", json!({"command": "x"}));
    let rendered = render_hook(&declared.hooks[0], &RenderOptions::default());
    let entry = &serde_json::from_str::<Value>(&rendered.files[0].content).unwrap()["hooks"]["PreToolUse"][0];
    assert_eq!(json!([entry["timeoutSec"], entry["matcher"]]), json!([600, "Bash"]));
    assert_eq!((&rendered.files[1].path[..], rendered.diagnostics), (".github/hooks/claude-pre-tool-use.cjs", vec![]));

    let off = json!({"disableAllHooks": true, "hooks": {"Stop": [{"hooks": [{"command": "x"}]}]}});
    assert!(!try_read(DeclarationFormat::ClaudeHooks, off).unwrap().hooks[0].enabled);
}

#[test]
fn what_a_hook_or_its_script_asks_for_in_vain_is_reported() {
    use Severity::{Info, Warning};
    let cases = [
        ("SessionStart", r#"echo 'export A=1' >> "$CLAUDE_ENV_FILE""#, Some(Warning)),
        ("SessionStart", r#""$CLAUDE_PROJECT_DIR"/.claude/env.sh"#, Some(Warning)),
        ("SessionStart", "./elsewhere.sh", Some(Info)),
        ("SessionStart", "git status", None),
        ("PostToolUse", "jq .tool_response.stderr", Some(Warning)),
        ("PostToolUse", "jq .tool_response | tee stdout", Some(Warning)),
        ("PostToolUse", "jq .tool_response.stdout", None),
        ("Stop", "jq .last_assistant_message", Some(Warning)),
        ("SubagentStop", "jq .last_assistant_message", None),
    ];
    let machine = Machine::project();
    machine.write("repo/.claude/env.sh", "env > $CLAUDE_ENV_FILE\n");
    for (event, command, severity) in cases {
        machine
            .write("repo/.claude/a.json", json!({"hooks": {event: [{"hooks": [{"command": command}]}]}}).to_string());
        let read = read_declarations(machine.path("repo/.claude/a.json"), DeclarationFormat::ClaudeHooks).unwrap();
        assert_eq!(
            Vec::from_iter(read.diagnostics.iter().map(|found| found.severity)),
            Vec::from_iter(severity),
            "{command}"
        );
    }
}

#[test]
fn the_rules_of_one_settings_file_hold_for_the_hooks_of_all_that_are_merged_with_it() {
    let rules = try_read(DeclarationFormat::ClaudeHooks, json!({"hooks": {}, "permissions": {"deny": ["Bash(rm *)"]}}));
    let agent = "---\nname: a\ndescription: d\nhooks: {PreToolUse: [{hooks: [{command: x}]}]}\n---\n";
    let agents = try_read(DeclarationFormat::ClaudeAgents, agent).unwrap();
    let all = merge_declarations([rules.unwrap(), agents, claude_hook("PermissionRequest", json!({"command": "x"}))]);
    for hook in [&all.hooks[0], &all.agents[0].hooks[0]] {
        assert_eq!(hook.registrations[0].claude.as_ref().unwrap().never_approve, ["Bash(rm *)"]);
    }
}

#[test]
fn a_hook_whose_meaning_cannot_be_kept_is_refused() {
    use DiagnosticCode::*;
    let refused = |handler| refusal(&claude_hook("PreToolUse", handler));
    assert_eq!(refused(json!({"command": "exit 2", "shell": "powershell"})), Some(Unsupported));
    assert_eq!(refused(json!({"command": "${CLAUDE_PLUGIN_ROOT}/check"})), Some(Unsupported));
    assert_eq!(refused(json!({"command": "x", "if": "Bash(a) || Bash(b)"})), Some(InvalidValue));
    assert_eq!(refused(json!({"command": "x", "if": "command matches 'rm'"})), Some(InvalidValue));
    assert_eq!(refused(json!({"command": "x".repeat(130_000)})), Some(LimitExceeded));
    assert_eq!(refused(json!({"command": "true", "if": "Bash(git *)", "shell": "bash"})), None);

    let never_runs = claude_hook("Stop", json!({"command": "x", "if": "Bash"}));
    let rendered = render_hook(&never_runs.hooks[0], &RenderOptions::default());
    assert_eq!((rendered.files, rendered.diagnostics[0].code), (vec![], IgnoredKey));
}

#[test]
fn an_adapted_hook_has_the_whole_life_cycle_and_its_twin_is_noticed() {
    let machine = Machine::project();
    let settings = json!({"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "echo 'it'"}]}]}});
    machine.write("repo/.claude/settings.json", settings.to_string());
    let before = machine.tree();
    let declared =
        read_declarations(machine.path("repo/.claude/settings.json"), DeclarationFormat::ClaudeHooks).unwrap();
    let mut request = machine.request(&declared);
    request.allow_second_copy = true;
    machine.apply(&request).unwrap();
    let codes = codes(&machine.plan(&declared).items[0]);
    assert!(codes.contains(&DiagnosticCode::HookRunsTwice), "{codes:?}");
    assert_eq!(machine.plan(&declared).changes, []);
    machine.remove();
    assert_eq!(machine.tree(), before);
}

#[test]
fn an_adapted_hook_whose_own_script_is_missing_is_not_live() {
    let in_shell = json!({"command": "sh \"$CLAUDE_PROJECT_DIR\"/check.sh"});
    for handler in [in_shell, json!({"command": "sh", "args": ["${CLAUDE_PROJECT_DIR}/check.sh"]})] {
        let (machine, declared) = (Machine::project(), claude_hook("PreToolUse", handler));
        assert_eq!(
            machine.plan(&declared).items[0].reason.as_ref().map(|why| why.code),
            Some(DiagnosticCode::HookCannotRun)
        );
        machine.write("repo/check.sh", "exit 2\n");
        assert!(machine.plan(&declared).items[0].live);
    }
}

fn server_entry(format: DeclarationFormat, server: Value) -> Result<Value, DiagnosticCode> {
    let key = if format == DeclarationFormat::VscodeMcp { "servers" } else { "mcpServers" };
    let declared = try_read(format, json!({key: {"s": server}})).unwrap();
    if let Some(code) = refusal(&declared) {
        return Err(code);
    }
    let text = &render_mcp_server(&declared.mcp_servers[0], &RenderOptions::default()).files[0].content;
    Ok(serde_json::from_str::<Value>(text).unwrap()["mcpServers"]["s"].clone())
}

#[test]
fn a_server_keeps_its_tools_folder_timeout_and_settings() {
    let server = json!({"type": "local", "command": "true", "args": [], "env": {"NODE_ENV": "production"}, "cwd": "db", "tools": ["read"], "timeout": 5000});
    assert_eq!(server_entry(DeclarationFormat::ClaudeMcp, server.clone()), Ok(server));
    assert_eq!(
        server_entry(DeclarationFormat::ClaudeMcp, json!({"command": "true", "tools": []})).unwrap()["tools"],
        json!([])
    );
    for narrowed in
        [json!({"command": "true", "excludeTools": ["drop"]}), json!({"command": "true", "includeTools": []})]
    {
        assert_eq!(server_entry(DeclarationFormat::ClaudeMcp, narrowed), Err(DiagnosticCode::Unsupported));
    }
}

#[test]
fn no_variable_of_another_program_reaches_a_server() {
    for format in [DeclarationFormat::VscodeMcp, DeclarationFormat::ClaudeMcp] {
        let args = ["${workspaceFolder}${/}x", "${env:X}"];
        let entry =
            server_entry(format, json!({"command": "true", "args": args, "cwd": "${workspaceFolder}/a/b"})).unwrap();
        assert_eq!(json!([entry["cwd"], entry["args"]]), json!(["./a/b", ["../../x", "${X}"]]));
        for variable in ["${input:x}", "${workspaceFolderBasename}", "${file}", "${workspaceFolder:api}", args[0]] {
            let server = json!({"command": "true", "args": [variable], "cwd": "/tmp"});
            assert_eq!(server_entry(format, server), Err(DiagnosticCode::Unsupported), "{variable}");
        }
    }
}

/// Names in Claude's `tools`, and what each stands for there: Copilot's built-in tools, or `server/tool`.
const MEANINGS: [(&str, &[&str]); 22] = [
    ("Read", &["view"]),
    ("Grep", &["grep"]),
    ("Glob", &["glob"]),
    ("Write", &["create"]),
    ("Edit", &["edit"]),
    ("MultiEdit", &["edit"]),
    ("Bash", &["bash", "read_bash", "stop_bash", "list_bash"]),
    ("Task", &["task", "read_agent", "list_agents", "write_agent"]),
    ("WebFetch", &["web_fetch"]),
    ("Skill", &["skill"]),
    ("NotebookEdit", &[]),
    ("NotebookRead", &[]),
    ("Bash(git log:*)", &[]),
    ("mcp__db", &["db/query", "db/execute", "db/write"]),
    ("mcp__db__*", &["db/query", "db/execute", "db/write"]),
    ("mcp__db__query", &["db/query"]),
    ("mcp__db__execute", &["db/execute"]),
    ("mcp__db__write", &["db/write"]),
    ("mcp__db__ex*", &["db/execute"]),
    ("mcp__search__codebase", &["search/codebase"]),
    ("mcp__custom__agent", &["custom/agent"]),
    ("mcp__*", &SERVERS_TOOLS),
];
const SERVERS_TOOLS: [&str; 5] = ["db/query", "db/execute", "db/write", "search/codebase", "custom/agent"];
/// Names that grant something under Copilot and nothing in Claude Code.
const COPILOTS_NAMES: [&str; 5] = ["shell", "execute", "search", "db/*", "db-query"];

fn meaning(names: &[&str]) -> BTreeSet<String> {
    let meant = MEANINGS.iter().filter(|(name, _)| names.contains(name));
    meant.flat_map(|(_, tools)| *tools).map(|tool| (*tool).to_owned()).collect()
}

/// What the installed agent can use: built-in tools where no server runs, and the servers' tools where all do.
fn granted(agent: &AgentDeclaration) -> BTreeSet<String> {
    let machine = Machine::project();
    let text = &render_agent(agent, &RenderOptions::default()).files[0].content;
    machine.write("repo/.github/agents/a.md", text);
    let mut run = AgentRun::default();
    run.subagent = true;
    let built_in = resolve(machine.path("repo"), &machine.options).unwrap().agent_tools("a", &run).unwrap().tools;
    let entries = parse_agent(text).value.unwrap().tools.unwrap_or_else(|| vec!["*".into()]);
    let is_listed = |tool: &&str| {
        let spellings =
            ["*".into(), format!("{}/*", tool.split('/').next().unwrap()), tool.replace('/', "-"), tool.to_string()];
        spellings.iter().any(|spelling| entries.contains(spelling))
    };
    let built_in = built_in.into_iter().filter(|tool| !tool.contains(['/', '-']));
    built_in.chain(SERVERS_TOOLS.into_iter().filter(is_listed).map(Into::into)).collect()
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn no_import_or_render_grants_a_tool_that_its_source_did_not(
        allow in prop::option::weighted(0.8, subsequence(MEANINGS.map(|(name, _)| name).to_vec(), 0..8)),
        deny in subsequence(MEANINGS.map(|(name, _)| name).to_vec(), 0..4),
        strangers in subsequence(COPILOTS_NAMES.to_vec(), 0..2),
    ) {
        let tools = allow.as_ref().map(|names| format!("tools: {}\n", json!([&names[..], &strangers].concat().join(", "))));
        let text = format!("---\nname: a\ndescription: d\n{}disallowedTools: {}\n---\n", tools.unwrap_or_default(), json!(deny));
        let imported = try_read(DeclarationFormat::ClaudeAgents, text).unwrap().agents.remove(0);
        let mut declared = AgentDeclaration::new("a", "d", "");
        declared.allow_tools = allow.as_ref().map(|names| names.iter().map(|name| (*name).into()).collect());
        declared.deny_tools = deny.iter().map(|name| (*name).into()).collect();

        let mut denied = meaning(&deny);
        if deny.contains(&"Bash(git log:*)") {
            denied.extend(meaning(&["Bash"]));
        }
        for agent in [imported, declared] {
            let granted = granted(&agent);
            prop_assert!(granted.is_disjoint(&denied), "{granted:?}");
            let meant = meaning(&allow.clone().unwrap_or_else(|| MEANINGS.map(|(name, _)| name).to_vec()));
            prop_assert!(allow.is_none() || granted.is_subset(&meant), "{granted:?}");
            // Granting nothing would pass the above, so no built-in tool may be lost either.
            let mut kept = meant.difference(&denied).filter(|tool| !tool.contains('/'));
            prop_assert!(kept.all(|tool| granted.contains(tool)), "{granted:?}");
        }
    }
}
