//! The scope `plugin`, and the catalog of a marketplace.

use std::fs;

use kendex_copilot::check::{CheckOptions, check};
use kendex_copilot::install::{
    EditPlan, InstallState, MarketplaceRequest, apply_edits, plan_install, plan_marketplace, verify_install,
};
use kendex_copilot::model::PluginManifest;
use kendex_copilot::render::{DeclarationKind, Declarations, InstallScope};
use kendex_copilot::{DiagnosticCode, ErrorCode};
use serde_json::{Value, json};

use super::machine::*;

const CATALOG: &str = "repo/.github/plugin/marketplace.json";

fn json_of(machine: &Machine, path: &str) -> Value {
    serde_json::from_str(&machine.read(path)).unwrap()
}

fn assert_clean(machine: &Machine, folder: &str) {
    assert_eq!(check(machine.path(folder), &CheckOptions::default()).unwrap().diagnostics, []);
}

fn install_in(machine: &Machine, folder: &str, declared: &Declarations) {
    let mut request = machine.request(declared);
    request.dir = machine.path(folder);
    machine.apply(&request).unwrap();
}

#[test]
fn a_new_folder_becomes_a_plugin_that_passes_the_check_and_is_emptied_again() {
    let machine = Machine::new(InstallScope::Plugin);
    let mut request = machine.request(&four_kinds());
    request.dir = machine.path("dist/My Tools");
    let plan = plan_install(&request, &machine.options).unwrap();
    assert_eq!(Vec::from_iter(plan.items.iter().map(|item| item.live)), [true; 5], "{:#?}", plan.items);
    machine.apply(&request).unwrap();

    assert_eq!(json_of(&machine, "dist/My Tools/plugin.json"), json!({"name": "my-tools"}));
    for file in ["agents/reviewer.agent.md", "skills/lint/SKILL.md", "hooks/hooks.json", "hooks/guard.sh", ".mcp.json"]
    {
        assert!(request.dir.join(file).is_file(), "{file}");
    }
    assert_clean(&machine, "dist/My Tools");
    assert!(verify_install(&request, &machine.options).unwrap().clean);
    install_in(&machine, "dist/My Tools", &Declarations::default());
    assert_eq!(fs::read_dir(&request.dir).unwrap().count(), 0);
}

#[test]
fn a_script_hook_names_its_script_from_the_plugins_root_in_both_shells() {
    let machine = Machine::new(InstallScope::Plugin);
    machine.install(&declare(|all| all.hooks.push(hook("guard"))));
    let entry = &json_of(&machine, "repo/hooks/hooks.json")["hooks"]["preToolUse"][0];
    assert!(entry["bash"].as_str().unwrap().starts_with(r#"s="$PLUGIN_ROOT"/hooks/guard.sh;"#));
    assert!(entry["powershell"].as_str().unwrap().contains("$s = $env:PLUGIN_ROOT + '/hooks/guard.sh'"));
}

#[test]
fn a_kind_that_a_plugin_cannot_carry_is_unsupported_and_blocks_nothing() {
    let machine = Machine::new(InstallScope::Plugin);
    machine.write("team/instructions/a.instructions.md", "Be brief.\n");
    machine.write("team/commands/ship.md", "---\ndescription: Ships\n---\nShip it.\n");
    let mut declared = machine.read_folder("team");
    declared.built_in_mcp_servers.insert("githubiq", false);
    declared.plugins.insert("tools@market", true);
    machine.install(&declared);
    use InstallState::*;
    assert_eq!(machine.states(&declared), [Unsupported, Current, Unsupported, Unsupported, Current]);
    assert!(!machine.path("repo/instructions").exists());
    assert_clean(&machine, "repo");
}

#[test]
fn hooks_come_and_go_one_by_one_in_the_file_that_the_author_has() {
    let machine = Machine::new(InstallScope::Plugin);
    let own =
        "{\n\t\"version\": 1,\n\t\"hooks\": {\n\t\t\"preToolUse\": [\n\t\t\t{\"bash\": \"true\"}\n\t\t]\n\t}\n}\n";
    machine.write("repo/hooks.json", own);
    machine.write("repo/.claude-plugin/plugin.json", r#"{"name": "theirs"}"#);
    let before = machine.tree();
    let mut declared = declare(|all| all.hooks.extend([hook("one"), hook("two")]));
    machine.install(&declared);
    let entries = || json_of(&machine, "repo/hooks.json")["hooks"]["preToolUse"].as_array().unwrap().len();
    assert_eq!((entries(), machine.path("repo/plugin.json").exists()), (3, false));

    declared.hooks[0].enabled = false;
    assert_eq!(Vec::from_iter(machine.plan(&declared).items.iter().map(|item| item.live)), [false, true]);
    machine.install(&declared);
    assert_eq!(entries(), 2);
    let installed = machine.read("repo/hooks.json");
    machine.write("repo/hooks.json", installed.replace("bash|powershell", "view"));
    assert_eq!(machine.states(&declared), [InstallState::Current, InstallState::Edited]);
    machine.write("repo/hooks.json", installed);
    machine.remove();
    assert_eq!(machine.tree(), before);
}

#[test]
fn a_hook_whose_script_is_gone_is_not_live_and_its_neighbour_is() {
    let machine = Machine::new(InstallScope::Plugin);
    machine.install(&declare(|all| all.hooks.extend([hook("one"), hook("two")])));
    fs::remove_file(machine.path("repo/hooks/one.sh")).unwrap();
    assert_eq!(Vec::from_iter(machine.list().iter().map(|item| item.live)), [false, true, true]);
}

#[test]
fn a_projects_hook_file_is_pointed_at_the_scripts_in_the_plugin_and_at_no_others() {
    let machine = Machine::new(InstallScope::Plugin);
    let before_and_after = [
        (json!({"bash": ".github/hooks/a.sh x"}), json!({"bash": r#""$PLUGIN_ROOT"/hooks/a.sh x"#})),
        (json!({"bash": r#"sh "./.github/hooks/a.sh""#}), json!({"bash": r#"sh "$PLUGIN_ROOT/hooks/a.sh""#})),
        (json!({"powershell": r".\.github\hooks\a.ps1"}), json!({"powershell": r#"& "$env:PLUGIN_ROOT/hooks/a.ps1""#})),
        (
            json!({"exec": "sh", "args": [".github/hooks/a.sh"]}),
            json!({"exec": "sh", "args": ["${PLUGIN_ROOT}/hooks/a.sh"]}),
        ),
        (json!({"bash": "ls tools/hooks/a.sh hooks"}), json!({"bash": "ls tools/hooks/a.sh hooks"})),
    ];
    let (before, mut after): (Vec<_>, Vec<_>) = before_and_after.into_iter().unzip();
    machine.write("team/hooks/mine.json", json!({"version": 1, "hooks": {"sessionEnd": before}}).to_string());
    machine.write("team/hooks/a.sh", "#!/bin/sh\n");
    machine.write("team/hooks/a.ps1", "exit 0\n");
    let mut request = machine.request(&machine.read_folder("team"));
    // No one system has a command for each of these entries.
    request.allow_unstartable = true;
    machine.apply(&request).unwrap();

    let mut written = json_of(&machine, "repo/hooks/hooks.json")["hooks"]["sessionEnd"].take();
    for (written, expected) in written.as_array_mut().unwrap().iter_mut().zip(&mut after) {
        (expected["cwd"], expected["installedAs"]) = (".".into(), "mine".into());
        written.as_object_mut().unwrap().remove("type");
    }
    assert_eq!(written, Value::from(after));
}

#[test]
fn a_declared_manifest_is_written_and_one_that_moves_a_part_is_refused() {
    let machine = Machine::new(InstallScope::Plugin);
    let mut manifest = PluginManifest::new("tools");
    manifest.version = Some("1.2.0".into());
    let mut declared = declare(|all| (all.manifest, all.agents) = (Some(manifest), vec![agent("a")]));
    machine.install(&declared);
    assert_eq!(json_of(&machine, "repo/plugin.json"), json!({"name": "tools", "version": "1.2.0"}));

    declared.manifest.as_mut().unwrap().extra.insert("agents", "elsewhere");
    assert_eq!(machine.states(&declared), [InstallState::Current, InstallState::Refused]);
    declared.manifest = Some(PluginManifest::new("not a name"));
    assert_eq!(codes(&machine.plan(&declared).items[1]), [DiagnosticCode::InvalidName]);
}

#[test]
fn an_item_that_the_authors_manifest_does_not_reach_is_not_live() {
    let machine = Machine::new(InstallScope::Plugin);
    machine.write("repo/plugin.json", r#"{"name": "theirs", "agents": "crew"}"#);
    let plan = machine.plan(&declare(|all| (all.agents, all.skills) = (vec![agent("a")], vec![skill("s")])));
    assert_eq!(Vec::from_iter(plan.items.iter().map(|item| item.live)), [false, true]);
}

#[test]
#[cfg_attr(windows, ignore = "its hooks are for bash alone")]
fn a_folder_is_made_a_plugin_where_it_stands() {
    let machine = Machine::new(InstallScope::Plugin);
    machine.write("repo/agents/a.agent.md", "---\ndescription: d\n---\n");
    machine.write("repo/hooks/note.json", r#"{"hooks": {"sessionStart": [{"bash": "bash hooks/note.sh"}]}}"#);
    machine.write("repo/hooks/note.sh", "true\n");
    let before = machine.tree();
    machine.install(&machine.read_folder("repo"));
    assert!(machine.install(&machine.read_folder("repo")).changed.is_empty());
    assert_eq!(
        Vec::from_iter(machine.list().iter().map(|item| item.kind)),
        [DeclarationKind::Hook, DeclarationKind::Manifest]
    );
    machine.remove();
    assert_eq!(machine.tree(), before);
}

#[test]
fn a_plugin_is_copied_to_another_with_its_manifest_and_its_scripts() {
    let machine = Machine::new(InstallScope::Plugin);
    install_in(&machine, "first", &four_kinds());
    install_in(&machine, "second", &machine.read_folder("first"));
    assert_eq!(machine.read("second/plugin.json"), machine.read("first/plugin.json"));
    assert_eq!(machine.read("second/hooks/guard.sh"), "exit 0\n");
    assert_clean(&machine, "second");
}

fn catalog_plan(machine: &Machine, plugins: &[&str]) -> kendex_copilot::Result<EditPlan> {
    let mut request = MarketplaceRequest::new(machine.path("repo"));
    request.plugins = plugins.iter().map(Into::into).collect();
    plan_marketplace(&request, &machine.options)
}

#[test]
fn a_catalog_is_built_from_the_plugins_below_a_folder_and_passes_the_check() {
    let machine = Machine::new(InstallScope::Plugin);
    install_in(&machine, "repo/plugins/tools", &four_kinds());
    machine.write("repo/b/.claude-plugin/plugin.json", r#"{"name": "bee", "version": "2.0.0", "description": "B"}"#);
    machine.write("repo/b/skills/s/SKILL.md", "---\ndescription: d\n---\n");
    apply_edits(&catalog_plan(&machine, &[]).unwrap()).unwrap();
    let plugins = json!([
        {"name": "bee", "source": "./b", "version": "2.0.0", "description": "B"},
        {"name": "tools", "source": "./plugins/tools"},
    ]);
    assert_eq!(json_of(&machine, CATALOG), json!({"name": "repo", "owner": {"name": "repo"}, "plugins": plugins}));
    assert_clean(&machine, "repo");
    assert_eq!(catalog_plan(&machine, &[]).unwrap().changes, []);
}

#[test]
fn an_update_keeps_what_the_author_wrote() {
    let machine = Machine::project();
    let catalog = |first_version: &str, last: &str| {
        let remote = r#"{"name": "far", "source": {"source": "github", "repo": "o/r"}}"#;
        let first = format!(r#"{{"name": "old-name", "source": "a", "version": "{first_version}", "category": "x"}}"#);
        format!(r#"{{"name": "m", "owner": {{"name": "o"}}, "plugins": [{first}, {remote}{last}]}}"#)
    };
    machine.write("repo/marketplace.json", catalog("1.0.0", r#", {"name": "gone", "source": "./gone"}"#));
    machine.write("repo/a/plugin.json", r#"{"name": "a", "version": "1.1.0"}"#);
    let plan = catalog_plan(&machine, &[]).unwrap();
    assert!(plan.takes_effect && plan.diagnostics[0].message.contains("`gone`"));
    apply_edits(&plan).unwrap();
    assert_eq!(machine.read("repo/marketplace.json"), catalog("1.1.0", ""));
}

#[test]
fn an_entry_below_the_search_is_updated_too() {
    let machine = Machine::project();
    let catalog = |version| json!({"name": "m", "owner": {"name": "o"}, "plugins": [{"name": "z", "source": "./1/2/3/4/z", "version": version}]});
    machine.write(CATALOG, catalog("1.0.0").to_string());
    machine.write("repo/1/2/3/4/z/plugin.json", r#"{"name": "z", "version": "2.0.0"}"#);
    apply_edits(&catalog_plan(&machine, &[]).unwrap()).unwrap();
    assert_eq!(json_of(&machine, CATALOG), catalog("2.0.0"));
}

#[test]
fn what_a_catalog_cannot_list_is_reported_and_a_broken_catalog_is_left_alone() {
    let machine = Machine::project();
    for (folder, manifest) in
        [("a", r#"{"name": "same"}"#), ("b", r#"{"name": "same"}"#), ("c", r#"{"name": "a b"}"#), ("d", "{")]
    {
        machine.write(&format!("repo/{folder}/plugin.json"), manifest);
    }
    let plan = catalog_plan(&machine, &[]).unwrap();
    assert_eq!((plan.takes_effect, plan.diagnostics.len()), (false, 3));
    assert_eq!(catalog_plan(&machine, &["../home"]).unwrap_err().code, ErrorCode::InvalidInput);
    assert_eq!(catalog_plan(&machine, &["absent"]).unwrap_err().code, ErrorCode::NotFound);
    machine.write(CATALOG, "{\"name\": ");
    assert_eq!(catalog_plan(&machine, &["a"]).unwrap_err().code, ErrorCode::Conflict);
}
