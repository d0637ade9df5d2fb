//! Single edits: which file and key each one changes, and whether it takes effect.

use kendex_copilot::install::ConfigEdit::{self, *};
use kendex_copilot::install::{DirectoryKind, EditPlan, EditRequest, apply_edits, plan_edit};
use kendex_copilot::model::SettingsLayer;
use kendex_copilot::{DiagnosticCode, ErrorCode, Result, Value, resolve};
use serde_json::json;

use super::machine::*;

const USER: &str = "home/.copilot/settings.json";
const CONFIG: &str = "home/.copilot/config.json";
const SHARED: &str = "repo/.github/copilot/settings.json";
const LOCAL: &str = "repo/.github/copilot/settings.local.json";
const SKILL: (&str, &str) = ("repo/.github/skills/lint/SKILL.md", "---\nname: lint\ndescription: d\n---\n");

fn machine_with(files: &[(&str, &str)]) -> Machine {
    let machine = Machine::project();
    files.iter().for_each(|(path, text)| machine.write(path, text));
    machine
}

fn plan(machine: &Machine, edit: ConfigEdit, layer: Option<SettingsLayer>) -> Result<EditPlan> {
    let mut request = EditRequest::new(machine.path("repo"), edit);
    request.layer = layer;
    plan_edit(&request, &machine.options)
}

/// Applies an edit that takes effect, and holds that it has nothing to do a second time.
#[track_caller]
fn apply(machine: &Machine, edit: ConfigEdit, layer: Option<SettingsLayer>) -> EditPlan {
    let planned = plan(machine, edit.clone(), layer).unwrap();
    assert_eq!((&planned.reason, planned.takes_effect), (&None, true));
    apply_edits(&planned).unwrap();
    let again = plan(machine, edit, layer).unwrap();
    assert!(again.edits.is_empty() && again.changes.is_empty() && again.takes_effect, "{again:#?}");
    planned
}

fn json_of(machine: &Machine, file: &str) -> serde_json::Value {
    serde_json::from_str(&machine.read(file)).unwrap()
}

fn set(key: &str, value: impl Into<Value>) -> ConfigEdit {
    SetSetting { key: key.into(), value: value.into() }
}

fn unset(key: &str) -> ConfigEdit {
    UnsetSetting { key: key.into() }
}

fn skill(enabled: bool) -> ConfigEdit {
    SwitchSkill { name: "lint".into(), enabled }
}

fn directory(holds: DirectoryKind, path: &str) -> ConfigEdit {
    AddDirectory { holds, path: path.into() }
}

fn record(machine: &Machine, name: &str, marketplace: &str) -> serde_json::Value {
    let folder = format!("home/.copilot/installed-plugins/{name}");
    machine.write(&format!("{folder}/plugin.json"), json!({"name": name}).to_string());
    json!({
        "name": name, "marketplace": marketplace, "installed_at": "2026-01-01T00:00:00Z", "enabled": true,
        "cache_path": machine.path(&folder), "source": {"source": "local", "path": "/x"},
    })
}

#[test]
fn a_setting_is_set_and_unset_with_every_other_byte_kept() {
    let before = "\u{feff}// mine\r\n{\r\n\t\"theme\": \"dark\" // why\r\n}\r\n";
    let machine = machine_with(&[(USER, before)]);
    let planned = plan(&machine, set("ide.autoConnect", false), None).unwrap();
    let trash = apply_edits(&planned).unwrap().trash.unwrap();
    let after = "\u{feff}// mine\r\n{\r\n\t\"theme\": \"dark\", // why\r\n\t\"ide\": {\r\n\t\t\"autoConnect\": false\r\n\t}\r\n}\r\n";
    assert_eq!(machine.read(USER), after);
    assert_eq!(std::fs::read_to_string(trash.join(".copilot/settings.json")).unwrap(), before);
    apply(&machine, unset("ide"), None);
    assert_eq!(machine.read(USER), before);
}

#[test]
fn the_spelling_that_counts_is_set_and_every_spelling_is_unset() {
    let machine = machine_with(&[(USER, r#"{"effortLevel": "low", "reasoning_effort": "medium"}"#)]);
    apply(&machine, set("effortLevel", "high"), None);
    assert_eq!(machine.read(USER), r#"{"effortLevel": "low", "reasoning_effort": "high"}"#);
    apply(&machine, unset("effortLevel"), None);
    assert_eq!(machine.read(USER), "{}");
}

#[test]
fn a_setting_that_the_repository_decides_goes_to_its_local_file() {
    let machine =
        machine_with(&[(SHARED, r#"{"model": "theirs"}"#), ("repo/.claude/settings.json", r#"{"model": "opus"}"#)]);
    apply(&machine, set("model", "mine"), None);
    assert_eq!((machine.read(LOCAL).as_str(), machine.read(USER).as_str()), ("{\n  \"model\": \"mine\"\n}\n", "{}\n"));
    apply(&machine, unset("model"), None);
    assert_eq!([LOCAL, SHARED].map(|file| json_of(&machine, file)), [json!({}), json!({})]);
    assert_eq!(json_of(&machine, "repo/.claude/settings.json"), json!({"model": "opus"}));
}

#[test]
fn a_plan_says_why_an_edit_would_not_take_effect() {
    use DiagnosticCode::*;
    use SettingsLayer::{Shared, User};
    let no_folder = AddMarketplace { name: "m".into(), source: "./absent".into() };
    let cases = [
        (vec![(SHARED, r#"{"model": "theirs"}"#)], set("model", "mine"), Some(User), Shadowed, SHARED),
        (vec![(LOCAL, r#"{"model": "theirs"}"#)], unset("model"), Some(Shared), Shadowed, LOCAL),
        (vec![], set("theme", "dark"), Some(Shared), IgnoredKey, SHARED),
        (vec![], set("respectGitignore", false), Some(Shared), IgnoredKey, SHARED),
        (vec![], set("modle", "mine"), None, MisspeltKey, USER),
        (vec![(CONFIG, "{}")], set("model", "mine"), Some(Shared), Untrusted, SHARED),
        (vec![(USER, r#"{"beep": 1}"#)], set("model", "mine"), None, WrongType, USER),
        (vec![SKILL, (SHARED, "// mine\n{}")], skill(false), Some(Shared), InvalidJson, SHARED),
        (vec![SKILL, (USER, r#"{"disabledSkills": ["lint"]}"#)], skill(true), Some(Shared), Disabled, USER),
        (vec![], directory(DirectoryKind::Agents, "absent"), None, MissingPath, SHARED),
        (vec![], no_folder, None, MissingPath, USER),
    ];
    for (files, edit, layer, code, file) in cases {
        let machine = machine_with(&files);
        let planned = plan(&machine, edit.clone(), layer).unwrap();
        let reason = planned.reason.unwrap_or_else(|| panic!("{edit:?} takes effect"));
        assert_eq!(
            (planned.takes_effect, reason.code, reason.path),
            (false, code, Some(machine.path(file))),
            "{edit:?}"
        );
    }
}

#[test]
fn a_finding_that_underlines_the_key_is_the_reason() {
    let mut machine = machine_with(&[SKILL, (SHARED, r#"{"theme": "disabledSkills"}"#)]);
    machine.options.mode = kendex_copilot::Mode::Prompt;
    let reason = plan(&machine, skill(false), Some(SettingsLayer::Shared)).unwrap().reason.unwrap();
    assert_eq!((reason.code, reason.key.as_deref()), (DiagnosticCode::ModeDependent, Some("disabledSkills")));
}

#[test]
fn an_edit_that_would_do_harm_or_has_no_object_is_an_error() {
    use ErrorCode::*;
    let cases = [
        ("{}", set("beep", "yes"), InvalidInput),
        ("{}", set("a..b", 1), InvalidInput),
        ("{}", skill(false), NotFound),
        ("{}", TrustFolder { path: "absent".into() }, NotFound),
        ("{}", directory(DirectoryKind::Hooks, "../outside"), InvalidInput),
        (r#"{"beep": tru"#, set("model", "m"), Conflict),
        (r#"{"model": "m"}"#, set("model.name", "m"), Conflict),
    ];
    for (text, edit, code) in cases {
        assert_eq!(plan(&machine_with(&[(USER, text)]), edit.clone(), None).unwrap_err().code, code, "{edit:?}");
    }
}

#[test]
fn a_skill_goes_off_in_the_users_file_and_on_in_every_file_that_lists_it() {
    let machine = machine_with(&[SKILL]);
    apply(&machine, skill(false), None);
    assert_eq!(json_of(&machine, USER), json!({"disabledSkills": ["lint"]}));
    machine.write(SHARED, r#"{"disabled_skills": ["lint", "other"]}"#);
    assert_eq!(apply(&machine, skill(true), None).changes.len(), 2);
    assert_eq!(machine.read(SHARED), r#"{"disabled_skills": ["other"]}"#);
}

#[test]
fn a_switch_that_only_one_mode_obeys_gets_a_warning() {
    let planned = apply(&machine_with(&[SKILL]), skill(false), Some(SettingsLayer::Shared));
    assert!(planned.diagnostics.iter().any(|found| found.message.contains("does not take effect in prompt runs")));
}

#[test]
fn a_hook_is_switched_by_its_key() {
    let hooks = r#"{"version": 1, "hooks": {"sessionStart": [{"type": "command", "bash": "true"}]}}"#;
    let machine = machine_with(&[("repo/.github/hooks/a.json", hooks)]);
    let key = resolve(machine.path("repo"), &machine.options).unwrap().hooks[0].key.clone().unwrap();
    let switch = |enabled| SwitchHook { key: key.clone(), enabled };
    apply(&machine, switch(false), None);
    assert_eq!(json_of(&machine, USER), json!({"disabledHooks": [key]}));
    machine.write(SHARED, r#"{"disableAllHooks": true}"#);
    assert_eq!(plan(&machine, switch(true), None).unwrap().reason.unwrap().key.unwrap(), "disableAllHooks");
}

#[test]
fn a_server_goes_on_in_its_own_entry_and_the_plan_holds_no_secret() {
    let servers = r#"{"db": {"command": "x", "env": {"K": "hunter2"}, "disabled": true}}"#;
    let machine = machine_with(&[("repo/.mcp.json", servers), (USER, r#"{"disabledMcpServers": ["db"]}"#)]);
    let planned = apply(&machine, SwitchMcpServer { name: "db".into(), enabled: true }, None);
    assert_eq!(machine.read("repo/.mcp.json"), servers.replace("true", "false"));
    assert!(!serde_json::to_string(&planned).unwrap().contains("hunter2"));

    let mut machine = machine;
    machine.options.disabled_mcp_servers.push("db".into());
    let held = plan(&machine, SwitchMcpServer { name: "db".into(), enabled: true }, None).unwrap();
    assert_eq!(held.reason.unwrap().key.unwrap(), "--disable-mcp-server");
}

#[test]
fn an_agents_own_server_is_switched_by_its_name() {
    let agent =
        "---\ndescription: d\nmcp-servers:\n  own:\n    command: x\n    args: []\n    tools: ['*']\n---\nBody\n";
    let machine = machine_with(&[("repo/.github/agents/a.md", agent)]);
    apply(&machine, SwitchMcpServer { name: "own".into(), enabled: false }, None);
    assert_eq!(json_of(&machine, USER), json!({"disabledMcpServers": ["own"]}));
}

#[test]
fn a_plugins_switch_leaves_the_other_plugins_as_they_were() {
    let machine = Machine::project();
    let records = [record(&machine, "a", "m"), record(&machine, "b", "m"), record(&machine, "direct", "")];
    machine.write(CONFIG, json!({"installedPlugins": records, "trustedFolders": [machine.path("repo")]}).to_string());
    apply(&machine, SwitchPlugin { id: "a@m".into(), enabled: false }, None);
    assert_eq!(json_of(&machine, USER), json!({"enabledPlugins": {"a@m": false, "b@m": true}}));
    apply(&machine, SwitchPlugin { id: "direct".into(), enabled: false }, None);
    assert_eq!(json_of(&machine, CONFIG)["installedPlugins"][2]["enabled"], false);

    machine.write(SHARED, r#"{"enabledPlugins": {"b@m": true}}"#);
    apply(&machine, SwitchPlugin { id: "b@m".into(), enabled: false }, None);
    assert_eq!(json_of(&machine, LOCAL), json!({"enabledPlugins": {"b@m": false}}));
}

#[test]
fn trust_is_added_under_the_clis_own_header() {
    let machine =
        machine_with(&[(CONFIG, "// Managed by the CLI.\n{\n  \"trusted_folders\": []\n}\n"), ("repo/sub/a", "")]);
    let partly = apply(&machine, TrustFolder { path: "sub".into() }, None);
    assert_eq!(partly.diagnostics[0].code, DiagnosticCode::Untrusted);
    apply(&machine, TrustFolder { path: ".".into() }, None);
    let [sub, root] = [machine.path("repo").join("sub"), machine.path("repo")].map(|path| json!(path));
    let expected = format!("// Managed by the CLI.\n{{\n  \"trusted_folders\": [\n    {sub},\n    {root}\n  ]\n}}\n");
    assert_eq!(machine.read(CONFIG), expected);
}

#[test]
fn a_directory_is_listed_where_it_counts_and_hides_no_other() {
    let machine = machine_with(&[("repo/a/x", ""), ("repo/b/x", ""), ("repo/c/x", ""), ("home/skills/x", "")]);
    apply(&machine, directory(DirectoryKind::Agents, "a"), None);
    apply(&machine, directory(DirectoryKind::Agents, "./b/"), Some(SettingsLayer::Local));
    apply(&machine, directory(DirectoryKind::Agents, "c"), None);
    apply(&machine, directory(DirectoryKind::Skills, "~/skills"), None);
    assert_eq!(json_of(&machine, SHARED), json!({"agentDirectories": ["a"]}));
    assert_eq!(json_of(&machine, LOCAL), json!({"agentDirectories": ["a", "b", "c"]}));
    assert_eq!(json_of(&machine, USER), json!({"skillDirectories": [machine.path("home").join("skills")]}));
}

#[test]
fn a_marketplace_is_a_folder_a_repository_on_github_or_a_url() {
    let catalog = r#"{"name": "m", "owner": {"name": "o"}, "plugins": []}"#;
    let machine = machine_with(&[("repo/tools/market/marketplace.json", catalog)]);
    let add = |name: &str, source: &str| AddMarketplace { name: name.into(), source: source.into() };
    for (name, source) in [("a.b", "tools/market"), ("hub", "owner/repo"), ("git", "https://example.com/r.git")] {
        apply(&machine, add(name, source), Some(SettingsLayer::Shared));
    }
    let expected = json!({
        "a.b": {"source": {"source": "directory", "path": "tools/market"}},
        "hub": {"source": {"source": "github", "repo": "owner/repo"}},
        "git": {"source": {"source": "git", "url": "https://example.com/r.git"}},
    });
    assert_eq!(json_of(&machine, SHARED)["extraKnownMarketplaces"], expected);
    assert_eq!(
        plan(&machine, add("hub", "other/repo"), Some(SettingsLayer::Shared)).unwrap_err().code,
        ErrorCode::Conflict
    );
    apply(&machine, unset("extraKnownMarketplaces.a.b"), None);
    assert_eq!(json_of(&machine, SHARED)["extraKnownMarketplaces"].as_object().unwrap().len(), 2);
}

#[test]
fn with_unsaved_text_the_edits_are_for_that_buffer() {
    let (mut machine, buffer) = (Machine::project(), "{\n  \"model\": \"é😀\", \"beep\": true\n}\n");
    machine.options.overlay.insert(machine.path(USER), Some(buffer.into()));
    let planned = plan(&machine, set("beep", false), None).unwrap();
    let [edit] = &planned.edits[0].text_edits[..] else { panic!("{planned:#?}") };
    assert_eq!((edit.span.start.line, edit.span.start.utf16_column, edit.new_text.as_str()), (2, 27, "false"));
    assert_eq!(planned.edits[0].apply_to(buffer).unwrap(), buffer.replace("true", "false"));
    assert_eq!(planned.edits[0].apply_to("{}").unwrap_err().code, ErrorCode::Conflict);
    assert_eq!(apply_edits(&planned).unwrap_err().code, ErrorCode::InvalidInput);
}

#[test]
fn an_edit_of_two_scopes_is_made_whole_or_not_at_all() {
    let listed = r#"{"disabledSkills": ["lint"]}"#;
    let machine = machine_with(&[SKILL, (USER, listed), (SHARED, listed)]);
    let planned = plan(&machine, skill(true), None).unwrap();
    machine.write(SHARED, format!("{listed}\n"));
    let changed = machine.tree();
    assert_eq!((apply_edits(&planned).unwrap_err().code, machine.tree()), (ErrorCode::Conflict, changed));

    machine.write(SHARED, listed);
    machine.write(&format!("repo/.github/copilot/{}/in-the-way", machine.temporary_name()), "");
    let obstructed = machine.tree();
    assert_eq!((apply_edits(&planned).unwrap_err().code, machine.tree()), (ErrorCode::Io, obstructed));
}

#[test]
fn the_users_file_is_where_the_clis_flags_put_it() {
    let mut machine = Machine::project();
    machine.options.cli_args = vec![format!("--config-dir={}", machine.path("moved").display())];
    apply(&machine, set("beep", true), None);
    assert_eq!(json_of(&machine, "moved/settings.json"), json!({"beep": true}));
}

#[test]
fn an_edit_waits_for_the_clis_own_lock() {
    let machine = Machine::project();
    let held = std::fs::File::create(machine.path(&format!("{USER}.lock"))).unwrap();
    held.lock().unwrap();
    let mut request = EditRequest::new(machine.path("repo"), set("beep", true));
    request.wait_ms = 0;
    assert_eq!(apply_edits(&plan_edit(&request, &machine.options).unwrap()).unwrap_err().code, ErrorCode::Busy);
}

#[cfg(unix)]
#[test]
fn the_users_linked_settings_are_edited_but_a_checkout_cannot_link_out() {
    let machine = machine_with(&[("dotfiles/settings.json", "{}"), ("repo/.github/copilot/keep", "")]);
    std::fs::remove_file(machine.path(USER)).unwrap();
    for link in [USER, SHARED] {
        std::os::unix::fs::symlink(machine.path("dotfiles/settings.json"), machine.path(link)).unwrap();
    }
    apply(&machine, set("beep", true), None);
    assert!(machine.path(USER).is_symlink() && machine.read("dotfiles/settings.json").contains("beep"));
    assert_eq!(plan(&machine, set("model", "m"), Some(SettingsLayer::Shared)).unwrap_err().code, ErrorCode::Conflict);
}

#[cfg(unix)]
#[test]
fn a_settings_file_with_two_names_is_edited_once() {
    let machine = machine_with(&[SKILL, (SHARED, r#"{"disabledSkills": ["lint", "other"]}"#)]);
    std::os::unix::fs::symlink("settings.json", machine.path("repo/.github/copilot/settings.local.json")).unwrap();
    apply(&machine, skill(true), None);
    assert_eq!(machine.read(SHARED), r#"{"disabledSkills": ["other"]}"#);
}

#[test]
fn a_switch_and_its_opposite_leave_every_byte_as_it_was() {
    let agent = |enabled| ConfigEdit::SwitchAgent { id: "scout".into(), enabled };
    let lists_it = r#"{"disabledSkills": ["other", "lint", "last"]}"#;
    let starts =
        [None, Some("{}"), Some("{\r\n\t\"disabledSkills\": [ ], // mine\r\n\t\"subagents\": {}\r\n}"), Some(lists_it)];
    for (file, start) in ["home/.copilot/settings.json", "repo/.github/copilot/settings.json"]
        .into_iter()
        .flat_map(|file| starts.map(|start| (file, start)))
    {
        for switch in [&skill as &dyn Fn(bool) -> ConfigEdit, &agent] {
            let machine = machine_with(&[
                SKILL,
                ("repo/.github/agents/scout.agent.md", "---\nname: Scout\ndescription: Looks\n---\nLook."),
            ]);
            std::fs::remove_file(machine.path("home/.copilot/settings.json")).unwrap();
            start.inspect(|text| machine.write(file, text));
            let files = || ["home/.copilot/settings.json", file].map(|file| std::fs::read(machine.path(file)).ok());
            let (before, is_off) = (files(), start == Some(lists_it) && switch(true) == skill(true));
            for _ in 0..2 {
                assert!(apply(&machine, switch(is_off), None).takes_effect && files() != before);
                apply_edits(&plan(&machine, switch(!is_off), None).unwrap()).unwrap();
                assert_eq!(files(), before, "{file}: {start:?}");
            }
        }
    }
}

#[test]
fn a_switch_takes_back_no_other_kind_of_edit() {
    let machine = machine_with(&[SKILL]);
    apply(&machine, set("disabledSkills", Value::List(vec!["lint".into(), "other".into()])), None);
    apply(&machine, skill(true), None);
    assert_eq!(json_of(&machine, "home/.copilot/settings.json"), serde_json::json!({"disabledSkills": ["other"]}));
}

#[test]
fn the_unsaved_text_of_another_file_does_not_block_an_edit() {
    let mut machine = machine_with(&[SKILL]);
    machine.options.overlay.insert(machine.path("repo/README.md"), Some("Half a sen".into()));
    apply(&machine, skill(false), None);
    assert_eq!(json_of(&machine, "home/.copilot/settings.json"), serde_json::json!({"disabledSkills": ["lint"]}));
}
