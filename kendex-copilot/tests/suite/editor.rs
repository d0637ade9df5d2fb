//! Kinds, keys, positions and refreshes. The schemas meet a validator in bindings-node/tests/editor.test.js.

use std::fs;
use std::path::{Path, PathBuf};

use kendex_copilot::editor::{
    DocumentKind, PositionInfo, describe_position, document_kind, known_events, known_keys, known_tools,
};
use kendex_copilot::model::{MergeOptions, SettingsFile, SettingsLayer, merge_settings};
use kendex_copilot::{Options, Workspace, resolve};
use proptest::prelude::*;
use proptest::sample::select;

use crate::random::{mutation_of, seeded};

const AGENT: &str = "---\ndescription: d\n---\nBody\n";

struct Checkout {
    _temporary: tempfile::TempDir,
    repo: PathBuf,
    options: Options,
}

impl Checkout {
    fn new(files: &[(&str, &str)]) -> Self {
        let temporary = tempfile::tempdir().unwrap();
        let root = dunce::canonicalize(temporary.path()).unwrap();
        let mut options = Options::default();
        options.home = Some(root.join("home"));
        options.env.insert("COPILOT_ALLOW_ALL", "true");
        let checkout = Self { _temporary: temporary, repo: root.join("repo"), options };
        for (path, text) in [(".git/HEAD", ""), (".git/objects/x", "")].iter().chain(files) {
            checkout.write(path, text);
        }
        checkout
    }

    fn write(&self, path: &str, text: &str) {
        fs::create_dir_all(self.repo.join(path).parent().unwrap()).unwrap();
        fs::write(self.repo.join(path), text).unwrap();
    }

    fn workspace(&self) -> Workspace {
        let mut workspace = Workspace::new(&self.repo, &self.options).unwrap();
        workspace.state().unwrap();
        workspace
    }
}

#[test]
fn a_path_has_the_kind_of_its_location() {
    use DocumentKind::*;
    let checkout = Checkout::new(&[("tools/.plugin/plugin.json", "{}")]);
    let kinds = [
        (".github/agents/team/a.md", Some(Agent)),
        (".github/agents/AGENTS.md", Some(Agent)),
        ("app/.claude/skills/s/SKILL.md", Some(Skill)),
        (".claude/skills/s/notes.md", None),
        (".claude/commands/ship.md", Some(Command)),
        (".claude/commands/deep/ship.md", None),
        (".github/instructions/a.INSTRUCTIONS.md", Some(Instructions)),
        ("app/AGENTS.md", Some(PlainInstructions)),
        (".github/hooks/plugin.json", Some(Hooks)),
        (".github/copilot/settings.local.json", Some(RepositorySettings)),
        (".claude/settings.json", Some(ClaudeSettings)),
        ("../home/.claude/settings.json", None),
        ("../home/.copilot/settings.json", Some(UserSettings)),
        ("../home/.copilot/mcp-config.json", Some(McpServers)),
        (".vscode/mcp.json", None),
        ("settings.json", None),
        ("tools/.plugin/plugin.json", Some(PluginManifest)),
        ("tools/agents/a.md", Some(Agent)),
        ("docs/agents/a.md", None),
        (".github/plugin/marketplace.json", Some(Marketplace)),
    ];
    for (path, kind) in kinds {
        assert_eq!(document_kind(checkout.repo.join(path), &checkout.options), kind, "{path}");
    }
}

#[test]
fn a_workspace_knows_the_folders_that_settings_name() {
    let settings = r#"{"agentDirectories": ["team"], "hookDirectories": ["checks"]}"#;
    let mut workspace = Checkout::new(&[]).workspace();
    assert_eq!(workspace.document_kind(".mcp.json").unwrap(), Some(DocumentKind::McpServers));
    let checkout = Checkout::new(&[(".github/copilot/settings.json", settings), ("team/a.md", AGENT)]);
    workspace = checkout.workspace();
    let kinds = ["team/a.md", "checks/new.json", "other/a.md"].map(|path| workspace.document_kind(path).unwrap());
    assert_eq!(kinds, [Some(DocumentKind::Agent), Some(DocumentKind::Hooks), None]);
}

#[test]
fn every_key_event_and_tool_has_a_line_of_help() {
    use DocumentKind::*;
    let kinds = [
        Agent,
        Skill,
        Instructions,
        Hooks,
        UserSettings,
        RepositorySettings,
        McpServers,
        LspServers,
        PluginManifest,
        Marketplace,
    ];
    let keys = kinds.into_iter().flat_map(known_keys).map(|key| (key.path.join("."), key.help));
    let events = known_events().into_iter().map(|event| (event.name, event.help));
    let tools = known_tools().into_iter().map(|tool| (tool.name, tool.help));
    for (name, help) in keys.chain(events).chain(tools) {
        assert!(help.ends_with('.') && !help.contains('\n'), "{name}");
    }
    let paths = |kind| Vec::from_iter(known_keys(kind).into_iter().map(|key| key.path.join(".")));
    assert!(
        paths(Agent).contains(&"mcp-servers.*.args".into()) && paths(Hooks).contains(&"hooks.*.*.timeoutSec".into())
    );
    assert!(paths(RepositorySettings).contains(&"model".into()) && !paths(ClaudeSettings).contains(&"model".into()));
    let create = known_tools().into_iter().find(|tool| tool.name == "create").unwrap();
    assert_eq!((&create.pascal_name[..], create.permission_name.as_deref()), ("Write", Some("edit")));
}

/// What stands at the `‸` of the text.
fn at(kind: DocumentKind, marked: &str) -> Option<PositionInfo> {
    let (before, after) = marked.split_once('‸').unwrap();
    let column = before.rsplit('\n').next().unwrap().trim_start_matches('\u{feff}').encode_utf16().count();
    describe_position(kind, &format!("{before}{after}"), before.matches('\n').count() as u32 + 1, column as u32 + 1)
}

#[test]
fn a_position_has_its_path_word_and_completions_while_the_text_is_incomplete() {
    use DocumentKind::*;
    let cases = [
        (Agent, "---\nto‸\n---\n", "to", "to", "tools"),
        (Agent, "\u{feff}---\r\ndescription: d\r\n‸\r\n---\r\n", "", "", "model"),
        (Agent, "---\ndescription: |\n  a: b\n\ntools: [read,\n  ba‸", "tools.1", "ba", "bash"),
        (Agent, "---\ntools:\n- read\n- ‸\n---\n", "tools.1", "", "\"*\""),
        (Agent, "---\ntools: read, ed‸it, web\n---\n", "tools", "edit", "edit"),
        (Agent, "---\nmodel-policy: ‸\n---\n", "model-policy", "", "required"),
        (Agent, "---\nmcp-servers:\n  db:\n    args: []\n    ‸\n---\n", "mcp-servers.db.", "", "command"),
        (
            Agent,
            "---\nhooks:\n  Stop:\n  - bash: a\n  - bash: b\n    ti‸\n---\n",
            "hooks.Stop.1.ti",
            "ti",
            "timeoutSec",
        ),
        (
            Agent,
            "---\nhooks:\n  preToolUse:\n    - {matcher: 'vi‸'}\n---\n",
            "hooks.preToolUse.0.matcher",
            "vi",
            "view",
        ),
        (Skill, "---\nuser-invocable: t‸ # why\n---\n", "user-invocable", "t", "true"),
        (Hooks, "{\"é😀\": 1, \"hooks\": {\"pre‸\n", "hooks.pre", "pre", "preToolUse"),
        (Hooks, r#"{"hooks": {"PreToolUse": [{}, {"matcher": "Bash|Wr‸"#, "hooks.PreToolUse.1.matcher", "Wr", "Write"),
        (Hooks, r#"{"hooks": {"Stop": [{"hooks": [{"type": ‸}]}]}}"#, "hooks.Stop.0.hooks.0.type", "", "\"http\""),
        (McpServers, r#"{"db": {"args": ["a\"]"], ‸}}"#, "db.", "", "\"env\""),
        (UserSettings, "{ // \"x\": {\n\"footer\": {\"showAgent\": ‸}}", "footer.showAgent", "", "false"),
    ];
    for (kind, marked, path, word, offered) in cases {
        let found = at(kind, marked).unwrap_or_else(|| panic!("{marked}"));
        let text = marked.replace('‸', "");
        let spanned = &text[found.span.start.offset as usize..found.span.end.offset as usize];
        assert_eq!((&found.path.join(".")[..], spanned), (path, word), "{marked}");
        assert!(found.completions.iter().any(|completion| completion.text == offered), "{marked}");
    }
    for marked in ["---\ndescription: d\n---\nto‸", "to‸", "---\n# to‸\n---\n", "---\ndescription: >\n  to‸\n---\n"]
    {
        assert_eq!(at(Agent, marked), None, "{marked}");
    }
    assert_eq!((at(UserSettings, "{ /* ‸ */ }"), at(PlainInstructions, "---\n‸\n---\n")), (None, None));
}

#[test]
fn help_is_for_what_stands_there_and_in_that_file() {
    use DocumentKind::*;
    let help = |kind, marked| at(kind, marked).unwrap().help.unwrap_or_default();
    assert!(help(Agent, "---\ntools: [db/exe‸cute]\n---\n").starts_with("Grants `bash`"));
    assert!(help(UserSettings, r#"{"disable_all‸_hooks": true}"#).contains("this file alone"));
    assert!(help(RepositorySettings, r#"{"disableAllHooks": tr‸ue}"#).contains("every hook"));
    assert!(help(McpServers, r#"{"mcpServers": {"db": {"env": {"TOKEN": "x‸"}}}}"#).contains("environment"));
    assert_eq!(help(Hooks, r#"{"hooks": {"Stop": [{"unknown": "x‸"}]}}"#), "");
    let offered = at(Hooks, r#"{"hooks": {"permissionRequest": [{"matcher": "‸"}]}}"#).unwrap().completions;
    assert!(offered.iter().all(|tool| tool.name != "create" && tool.name != "view"));
}

#[test]
fn a_merge_keeps_the_values_that_lost() {
    let files = [
        (
            SettingsLayer::User,
            r#"{"model": "a", "respectGitignore": true, "enabledPlugins": {"p@m": true, "q@m": true}}"#,
        ),
        (
            SettingsLayer::Shared,
            r#"{"model": "b", "respectGitignore": false, "hookDirectories": ["x"], "deniedUrls": ["u"]}"#,
        ),
        (
            SettingsLayer::Local,
            r#"{"model": "c", "enabledPlugins": {"p@m": false}, "hookDirectories": [], "deniedUrls": []}"#,
        ),
    ];
    let merged =
        merge_settings(&files.map(|(layer, text)| SettingsFile::new(layer, "f", text)), &MergeOptions::default());
    let lost = |key: &str| {
        let parts = merged.values.get(key).unwrap().overridden.iter();
        Vec::from_iter(parts.map(|part| format!("{} {}{}", part.layer, part.name.as_deref().unwrap_or(""), part.value)))
            .join(", ")
    };
    let keys = ["model", "respectGitignore", "enabledPlugins", "hookDirectories", "deniedUrls"];
    assert_eq!(keys.map(lost), [r#"user "a", shared "b""#, "shared false", "user p@mtrue", r#"shared "x""#, ""]);
}

/// Tells the workspace of the paths, and says whether it took them to matter.
fn refresh(workspace: &mut Workspace, paths: &[impl AsRef<Path>]) -> bool {
    let is_affected = workspace.is_affected_by(paths);
    workspace.refresh_paths(paths);
    is_affected
}

#[test]
fn gits_own_activity_and_other_files_change_nothing() {
    let checkout = Checkout::new(&[(".github/skills/s/SKILL.md", AGENT), ("src/deep/main.rs", "")]);
    let mut workspace = checkout.workspace();
    assert!(
        workspace.state().unwrap().watch.iter().all(|watched| !watched.path.starts_with(checkout.repo.join(".git")))
    );
    let idle =
        [".git", ".git/index.lock", ".git/HEAD", ".git/objects/ab", ".github/skills/s/.git/index", "src/deep/main.rs"];
    assert!(!refresh(&mut workspace, &idle));

    fs::remove_dir_all(checkout.repo.join(".git")).unwrap();
    assert!(refresh(&mut workspace, &[".git"]) && workspace.state().unwrap().roots.git_root.is_none());
    [".git/HEAD", ".git/objects/x"].iter().for_each(|path| checkout.write(path, ""));
    assert!(refresh(&mut workspace, &[".git/HEAD"]) && workspace.state().unwrap().roots.git_root.is_some());
}

#[test]
fn a_saved_file_is_the_only_one_read_again() {
    let checkout = Checkout::new(&[(".github/agents/a.md", AGENT), (".github/agents/b.md", AGENT)]);
    let mut workspace = checkout.workspace();
    [".github/agents/a.md", ".github/agents/b.md"].iter().for_each(|path| checkout.write(path, "broken"));
    assert!(refresh(&mut workspace, &[checkout.repo.join(".github/agents/a.md")]));
    let loaded = workspace.state().unwrap().agents.iter().map(|agent| agent.reason.is_none()).collect::<Vec<_>>();
    assert_eq!(loaded, [false, true]);
}

const PATHS: [&str; 8] = [
    ".github/agents/a.md",
    ".github/agents",
    ".github/skills/s/SKILL.md",
    ".github/copilot/settings.json",
    ".github/hooks/h.json",
    "team/b.md",
    "AGENTS.md",
    "src/deep/main.rs",
];
const TEXTS: [&str; 4] =
    [AGENT, "broken", r#"{"agentDirectories": ["team"]}"#, r#"{"hooks": {"Stop": [{"bash": "true"}]}}"#];

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn told_of_each_change_a_workspace_equals_a_full_resolve(
        changes in prop::collection::vec((select(&PATHS[..]), prop::option::weighted(0.75, select(&TEXTS[..]))), 1..12),
    ) {
        let checkout = Checkout::new(&[]);
        let mut workspace = checkout.workspace();
        for (path, text) in changes {
            let before = workspace.state().unwrap();
            match text.filter(|_| path.contains(".md") || path.contains(".json") || path.contains(".rs")) {
                Some(text) => checkout.write(path, text),
                None => drop(fs::remove_file(checkout.repo.join(path)).or_else(|_| fs::remove_dir_all(checkout.repo.join(path)))),
            }
            let may_differ = refresh(&mut workspace, &[path]);
            let after = resolve(&checkout.repo, &checkout.options).unwrap();
            prop_assert_eq!(&workspace.state().unwrap().diagnostics, &after.diagnostics);
            prop_assert_eq!(&workspace.state().unwrap().agents, &after.agents);
            prop_assert_eq!(&workspace.state().unwrap().hooks, &after.hooks);
            prop_assert!(may_differ || (before.agents, before.skills, before.instructions) == (after.agents, after.skills, after.instructions));
        }
    }

    #[test]
    fn no_text_or_position_makes_it_panic(text in prop_oneof![
        mutation_of("---\nname: 'é'\ntools: [a, \"b\"]\nhooks:\n  Stop:\n  - - {matcher: a|b}\n    x: |\n      y\n---\n"),
        mutation_of("{\"hooks\": {\"PreToolUse\": [{\"matcher\": \"é|b\"}]}, // c\n\"x\": [1, {}]}"),
    ]) {
        for (kind, line, column) in (0..11).flat_map(|line| (0..60).flat_map(move |column| [(DocumentKind::Agent, line, column), (DocumentKind::Hooks, line, column)])) {
            let found = describe_position(kind, &text, line, column);
            prop_assert!(found.is_none_or(|found| text.get(found.span.start.offset as usize..found.span.end.offset as usize).is_some()));
        }
    }
}
