//! What loads and cannot work gets a warning, and what is as its author wants it gets a note at most.

use kendex_copilot::{Diagnostic, Mode, Options, Severity, Status, resolve};

use super::{AGENT, options_with, problems, state_with};

type Files<'a> = &'a [(&'a str, &'a str)];

const CLERK: &str = "/repo/.github/agents/clerk.agent.md";
const LINT: (&str, &str) = ("/repo/.github/skills/lint/SKILL.md", AGENT);
const NOTES: (&str, &str) = ("/home/.copilot/mcp-config.json", r#"{"mcpServers": {"notes": {"command": "notes"}}}"#);
const CLAUDES: &str = "/repo/.claude/settings.json";
const SETTINGS: &str = "/repo/.github/copilot/settings.json";
const AGENT_PLUGIN: (&str, &str) =
    ("/p/plugin.json", r#"{"$schema": "https://agent-plugins.org/schemas/1.0.0/plugin.schema.json", "name": "p"}"#);

fn agent(keys: &str) -> String {
    format!("---\ndescription: d\n{keys}\n---\nBody\n")
}

fn options(files: Files<'_>) -> Options {
    let mut options = options_with(files);
    options.mode = Mode::Prompt;
    options.plugin_dirs.extend(files.iter().any(|(path, _)| path.starts_with("/p/")).then(|| "/p".into()));
    options
}

/// There is one warning or error. It has this code, is about the first file, and has these words.
#[track_caller]
fn warns(files: Files<'_>, code: &str, words: &str) -> Diagnostic {
    let state = resolve("/repo", &options(files)).unwrap();
    let alarms: Vec<_> = state.diagnostics.iter().filter(|found| found.severity > Severity::Info).collect();
    let [found] = alarms[..] else { panic!("{files:?}\n{:#?}", state.diagnostics) };
    let said = format!("{} {}", found.message, found.fix.as_deref().unwrap());
    assert!(found.code.to_string() == code && said.contains(words), "{found:#?}");
    assert!(std::path::Path::new(files[0].0).starts_with(found.path.as_ref().unwrap()), "{found:#?}");
    found.clone()
}

/// There are only notes, and these are their codes.
#[track_caller]
fn notes(files: Files<'_>, codes: &[&str]) -> Vec<Diagnostic> {
    let found = resolve("/repo", &options(files)).unwrap().diagnostics;
    let actual: Vec<_> = found.iter().map(|one| (one.severity, one.code.to_string())).collect();
    assert_eq!(actual, Vec::from_iter(codes.iter().map(|code| (Severity::Info, code.to_string()))), "{found:#?}");
    found
}

#[test]
fn tools_that_grant_nothing() {
    for (tools, code, words) in [
        ("[notes]", "unknown-tool", "`notes/*`"),
        ("[read, item_get]", "unknown-tool", "`SERVER/TOOL`"),
        ("[read, ntoes/*]", "unknown-name", "`notes/*`"),
        ("[read, gone/a, gone/b]", "unknown-name", "no server is called `gone`"),
    ] {
        let found = warns(&[(CLERK, &agent(&format!("tools: {tools}"))), NOTES], code, words);
        assert_eq!((found.item.as_deref(), found.key.as_deref()), (Some("clerk"), Some("tools")));
    }
    notes(&[(CLERK, &agent("tools: [read, notes/*, notes-item_get, github/*, powershell]")), NOTES], &[]);
    notes(&[(CLERK, &agent("tools: [read, changes, vscode/askQuestions, ms-python.python/x]"))], &["local-agent-only"]);
    let editors = ("/repo/.vscode/mcp.json", r#"{"servers": {"db": {"command": "db"}}}"#);
    notes(&[(CLERK, &agent("tools: [read, db/*]")), editors], &["other-program"; 2]);

    notes(&[(CLERK, &agent("tools: [read, changes, personal/*]"))], &["local-agent-only", "unknown-name"]);

    let mut without_home = options(&[(CLERK, &agent("tools: [read, gone/*]"))]);
    without_home.home = None;
    assert_eq!(problems(&resolve("/repo", &without_home).unwrap()), [""; 0]);
}

#[test]
fn names_of_nothing() {
    warns(&[(CLERK, &agent("skills: [gone]")), LINT], "unknown-name", "no skill is called `gone`");
    let renamed = ("/repo/.github/skills/old/SKILL.md", "---\nname: new\n---\n");
    warns(&[(CLERK, &agent("skills: [old]")), renamed], "unknown-name", "Write `new`");
    let users = "/home/.copilot/settings.json";
    warns(&[(users, r#"{"disabledSkills": ["Lint"]}"#), LINT], "unknown-name", "Write `lint`");
    warns(&[(users, r#"{"disabledSkills": ["li*"]}"#), LINT], "taken-literally", "exact names");
    warns(&[(SETTINGS, r#"{"disabledMcpServers": ["Notes"]}"#), NOTES], "unknown-name", "Write `notes`");
    notes(&[(users, r#"{"disabledSkills": ["of-another-project"]}"#), LINT], &[]);
    notes(&[(SETTINGS, r#"{"disabledMcpServers": ["personal"]}"#)], &["unknown-name"]);
}

#[test]
fn a_variable_that_is_not_set_counts_only_in_a_real_environment() {
    let file = r#"{"a": {"url": "https://a.test", "headers": {"K": "Bearer ${TOKEN}", "L": "${OTHER:-none}"}}}"#;
    let mut options = options(&[("/repo/.mcp.json", file)]);
    let found = |options: &Options| problems(&resolve("/repo", options).unwrap());
    assert_eq!(found(&options), [""; 0]);
    options.env.insert("PATH", "/bin");
    assert_eq!(found(&options), ["taken-literally /repo/.mcp.json"]);
    options.env.insert("TOKEN", "t");
    assert_eq!(found(&options), [""; 0]);
}

#[test]
fn claude_codes_keys() {
    let hook = |matcher: &str, keys: &str| {
        format!(
            r#"{{"hooks": {{"PreToolUse": [{{"matcher": "{matcher}", "hooks": [{{"command": "true"{keys}}}]}}]}}}}"#
        )
    };
    warns(&[(CLAUDES, &hook("mcp__db__drop", ""))], "matcher-never-matches", "`mcp__db__drop|db-drop`");

    notes(&[("/repo/.claude/commands/git/push.md", "Push.")], &["other-program"]);
    let found =
        notes(&[("/repo/.claude/agents/a.md", &agent("tools: Read, mcp__db__get\ncolor: red"))], &["other-program"; 2]);
    assert!(found.iter().all(|note| note.edits.is_empty()));
}

#[test]
fn misplaced_files_and_where_they_belong() {
    for (path, target) in [
        (".github/graph.instruction.md", ".github/instructions/graph.instructions.md"),
        (".github/a.agent.md", ".github/agents/a.agent.md"),
        (".github/chatmodes/a.chatmode.md", ".github/agents/a.agent.md"),
        (".github/copilot_instructions.md", ".github/copilot-instructions.md"),
        (".github/Skills/a/SKILL.md", ".github/skills/a"),
        (".github/instructions/a-instructions.md", ".github/instructions/a.instructions.md"),
        (".copilot/mcp-config.json", ".github/mcp.json"),
    ] {
        let found = warns(&[(&format!("/repo/{path}"), AGENT)], "unread-file", "");
        assert_eq!(found.edits[0].move_to, Some(format!("/repo/{target}").into()));
    }
    let beside_dot_file = [("/repo/.copilot/mcp-config.json", NOTES.1), ("/repo/.mcp.json", "{}")];
    assert_eq!(warns(&beside_dot_file, "unread-file", "add its servers to `.mcp.json`").edits, []);
    warns(&[("/repo/.github/skills/SKILL.md", AGENT), LINT], "shadowed", "none of the skills below");
}

#[test]
fn every_file_of_an_unread_folder_is_named_and_a_cut_is_said() {
    let paths: Vec<_> = (0..2_001).map(|n| format!("/repo/.copilot/agents/a{n:04}.md")).collect();
    let found = |count| state_with(&Vec::from_iter(paths[..count].iter().map(|path| (path.as_str(), AGENT))));
    assert_eq!(problems(&found(25)).len(), 25);
    assert!(found(2_001).diagnostics.iter().any(|one| one.message.contains("first 2000 entries")));

    let keys: String = (0..1_100).map(|n| format!("key{n}: 1\n")).collect();
    assert!(state_with(&[(CLERK, &agent(&keys))]).diagnostics.last().unwrap().message.contains("only the 1000 most"));
    let hooks = vec![r#"{"bash": "true", "matcher": "a.*"}"#; 501].join(",");
    let found = kendex_copilot::model::parse_hook_file(&format!(r#"{{"hooks": {{"preToolUse": [{hooks}]}}}}"#));
    assert!(found.diagnostics[0].message.contains("first 500 hooks"));
}

#[test]
fn parts_of_a_plugin_in_unread_places() {
    let classic = ("/p/.claude-plugin/plugin.json", r#"{"name": "p"}"#);
    warns(&[("/p/.mcp.json", NOTES.1), AGENT_PLUGIN], "unread-file", "`mcp.json`");
    warns(&[("/p/agents/a.md", AGENT), AGENT_PLUGIN], "unread-file", "`com.github.copilot/agents`");
    warns(&[("/p/mcp.json", NOTES.1), classic], "unread-file", "`.mcp.json`");
    warns(&[("/p/.github/skills/a/SKILL.md", AGENT), classic], "unread-file", "`skills`");
    warns(&[("/p/.claude-plugin/agents/a.md", AGENT), classic], "unread-file", "`agents`");
    warns(&[("/p/instructions/a.instructions.md", "A"), classic], "unread-file", "no instructions");
    warns(
        &[("/p/plugin.json", r#"{"name": "p", "skils": "./x"}"#), ("/p/x/a/SKILL.md", AGENT)],
        "misspelt-key",
        "`skills`",
    );
    notes(&[("/p/agents/a.md", AGENT), ("/p/com.github.copilot/agents/a.md", AGENT), AGENT_PLUGIN], &[]);
}

#[test]
fn a_plugin_that_is_not_there() {
    let settings = |source: &str| {
        format!(
            r#"{{"extraKnownMarketplaces": {{"shop": {{"source": {source}}}}}, "enabledPlugins": {{"kit@shop": true}}}}"#
        )
    };
    notes(&[(SETTINGS, &settings(r#"{"source": "github", "repo": "a/b"}"#))], &["installs-itself"]);
    notes(&[(CLAUDES, r#"{"enabledPlugins": {"kit@claude-plugins-official": true}}"#)], &["other-program"]);
    warns(&[(SETTINGS, r#"{"enabledPlugins": {"kit@shop": true}}"#)], "plugin-not-found", "its marketplace");

    let catalog = r#"{"name": "shop", "owner": {"name": "o"}, "plugins": [{"name": "kit", "source": "./kit"}, {"name": "b", "source": {"source": "npm"}}]}"#;
    let files =
        [("/repo/shop/marketplace.json", catalog), (SETTINGS, &settings(r#"{"source": "directory", "path": "shop"}"#))];
    warns(&files, "invalid-value", "no plugin of this marketplace");
    assert_eq!(state_with(&files).plugins[0].reason.as_ref().unwrap().path, Some(files[0].0.into()));
}

#[test]
fn files_that_are_right_for_vs_code() {
    let prompts = [("/repo/.github/prompts/a.prompt.md", AGENT), ("/repo/.github/prompts/README.md", "Ours")];
    notes(&prompts, &["local-agent-only"]);
    notes(&[(CLERK, &agent("argument-hint: a\nhandoffs: []"))], &["other-program", "local-agent-only"]);
    let servers = [("/repo/.vscode/mcp.json", r#"{"servers": {}}"#), ("/repo/.mcp.json", NOTES.1)];
    assert!(notes(&servers, &["other-program"])[0].fix.as_ref().unwrap().contains("to `.mcp.json`"));
    let locations =
        ("/repo/.vscode/settings.json", r#"{"chat.agentFilesLocations": {"team": true, ".github/agents": true}}"#);
    notes(&[locations, ("/repo/team/a.md", AGENT), (CLERK, AGENT)], &["local-agent-only"]);
}

#[test]
fn twins_and_notes() {
    notes(&[("/repo/.claude/skills/lint/SKILL.md", &agent("Argument-hint: a")), LINT], &["twin"]);
    notes(&[("/repo/.claude/agents/clerk.md", &agent("tools: Read, mcp__db__get")), (CLERK, AGENT)], &["twin"]);
    notes(&[("/repo/.claude/agents/clerk.md", "---\ndescription: a: b\n---\n"), (CLERK, AGENT)], &["twin"]);
    notes(&[("/home/.copilot/skills/lint/SKILL.md", AGENT), LINT], &["twin"]);
    notes(&[("/repo/.copilot/skills/lint/SKILL.md", AGENT), LINT], &["twin"]);
    warns(&[(CLERK, &agent("model: a")), ("/home/.copilot/agents/clerk.md", AGENT)], "shadowed", "takes its place");

    let both = r#"{"hooks": {"agentStop": [{"bash": "true"}], "stop": [{"bash": "true"}]}}"#;
    notes(&[("/repo/.github/hooks/a.json", both)], &["twin"]);
    notes(&[("/repo/.copilot/skills/a/SKILL.md", AGENT), ("/repo/.squad/team.md", "")], &["other-program"]);

    notes(&[("/repo/.github/agents/_shared/notes.md", "# Notes\n")], &["notes-file"]);
    notes(&[("/repo/.github/instructions/_shared/notes.md", "# Notes\n")], &["notes-file"]);
    notes(&[("/repo/.github/hooks/scripts/package.json", r#"{"version": "1.0.0"}"#)], &["notes-file"]);
    warns(&[(CLERK, "# Clerk\n")], "missing-frontmatter", "drops this agent");
}

#[test]
fn nothing_is_said_of_the_inside_of_what_is_switched_off() {
    let off = ("/home/.copilot/settings.json", r#"{"disabledSkills": ["lint"], "disabledMcpServers": ["a"]}"#);
    let server = ("/repo/.mcp.json", r#"{"a": {"command": "x", "envFile": "e"}}"#);
    let hooks = (
        "/repo/.github/hooks/a.json",
        r#"{"disableAllHooks": true, "hooks": {"preToolUse": [{"bash": "x", "matcher": "Bash"}]}}"#,
    );
    notes(&[(LINT.0, &agent("Argument-hint: a")), server, hooks, off], &[]);
    warns(&[(CLERK, "---\ntools: [search, mcp__db__get]\n---\n")], "missing-key", "`description`");
}

#[test]
fn a_wrong_encoding_is_named_as_the_cause() {
    let utf16 =
        |text: &str| [0xfeff].into_iter().chain(text.encode_utf16()).flat_map(u16::to_le_bytes).collect::<Vec<_>>();
    let code_page = |text: &str| text.chars().map(|c| c as u8).collect::<Vec<_>>();
    for (path, bytes, severity, words) in [
        (".github/hooks/a.json", utf16(super::HOOK), Severity::Error, "UTF-16"),
        (".github/copilot/settings.json", utf16("{}"), Severity::Error, "UTF-16"),
        (".github/skills/a/SKILL.md", utf16(AGENT), Severity::Error, "UTF-16"),
        (".github/agents/a.md", utf16(AGENT), Severity::Error, "UTF-16"),
        (".github/instructions/a.instructions.md", utf16("Be brief."), Severity::Warning, "UTF-16"),
        ("AGENTS.md", utf16("Be brief."), Severity::Warning, "UTF-16"),
        ("AGENTS.md", code_page("Café"), Severity::Warning, "not UTF-8"),
        (".mcp.json", code_page(r#"{"a": {"command": "é"}}"#), Severity::Error, "not UTF-8"),
    ] {
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join(path);
        std::fs::create_dir_all(file.parent().unwrap()).unwrap();
        std::fs::write(file, bytes).unwrap();
        let mut options = Options::default();
        options.trust_folder = true;
        let state = resolve(folder.path(), &options).unwrap();
        let [found] = &state.diagnostics[..] else { panic!("{path}: {:#?}", state.diagnostics) };
        assert_eq!((found.code.to_string().as_str(), found.severity), ("invalid-encoding", severity), "{path}");
        assert!(
            found.message.contains(words) && state.mcp_servers.iter().all(|row| row.status == Status::Invalid),
            "{found:#?}"
        );
    }
}
