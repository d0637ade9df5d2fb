//! Listing, adding and removing single items, merging, and the choice of a shared file.

use std::fs;

use kendex_copilot::install::{InstallState, ItemName, ServersFile, merge_declarations, plan_install};
use kendex_copilot::render::{DeclarationKind, Declarations};
use kendex_copilot::{DiagnosticCode, ErrorCode};

use super::machine::*;

fn names(machine: &Machine) -> Vec<String> {
    machine.list().into_iter().map(|item| item.name).collect()
}

#[test]
fn the_list_has_every_owners_items_with_their_drift() {
    for scope in SCOPES {
        let machine = Machine::new(scope);
        assert_eq!(machine.list(), []);
        machine.install(&four_kinds());
        let mut other = machine.request(&declare(|all| all.agents.push(agent("other"))));
        other.owner = "someone".into();
        machine.apply(&other).unwrap();
        let paths: Vec<_> = machine.list().into_iter().map(|item| item.paths[0].clone()).collect();
        fs::write(&paths[1], "---\ndescription: Mine\n---\n").unwrap();
        fs::remove_file(&paths[2]).unwrap();

        let listed = machine.list();
        let rows =
            listed.iter().map(|item| (item.name.as_str(), item.owner.as_deref().unwrap(), item.state, item.live));
        let expected = [
            ("other", "someone", InstallState::Current, true),
            ("reviewer", "tests", InstallState::Edited, true),
            ("lint", "tests", InstallState::Missing, false),
            ("guard", "tests", InstallState::Current, true),
            ("db", "tests", InstallState::Current, true),
        ];
        assert_eq!(Vec::from_iter(rows), expected);
    }
}

#[test]
fn one_item_is_added_or_removed_without_restating_the_others() {
    let machine = Machine::project();
    machine.install(&four_kinds());
    let before = machine.tree();
    let mut add = machine.request(&declare(|all| all.agents.push(agent("Team/Planner"))));
    add.keep_others = true;
    machine.apply(&add).unwrap();
    assert_eq!(names(&machine), ["reviewer", "team-planner", "lint", "guard", "db"]);

    let mut remove = machine.request(&Declarations::default());
    remove.remove.push(ItemName::new(DeclarationKind::Agent, "Team/Planner"));
    machine.apply(&remove).unwrap();
    assert_eq!(machine.tree(), before);
    let again = plan_install(&remove, &machine.options).unwrap();
    assert_eq!((again.changes.len(), again.diagnostics[0].code), (0, DiagnosticCode::UnknownName));

    remove.declarations = add.declarations;
    assert_eq!(machine.apply(&remove).unwrap_err().code, ErrorCode::InvalidInput);
}

#[test]
fn another_owners_item_is_removed_only_with_overwrite() {
    let machine = Machine::project();
    machine.install(&four_kinds());
    let mut remove = machine.request(&Declarations::default());
    (remove.owner, remove.remove) = ("someone".into(), vec![ItemName::new(DeclarationKind::McpServer, "db")]);
    assert_eq!(machine.apply(&remove).unwrap_err().code, ErrorCode::Conflict);
    remove.overwrite = true;
    machine.apply(&remove).unwrap();
    assert_eq!(names(&machine), ["reviewer", "lint", "guard"]);
}

#[test]
fn merged_sets_count_a_repeat_once_and_let_no_rival_win() {
    let machine = Machine::project();
    let mut second =
        declare(|all| (all.agents, all.hooks) = (vec![agent("reviewer"), agent("b")], vec![hook("guard")]));
    second.hooks[0].script = Some("exit 2\n".into());
    second.plugins.insert("tools@market", false);
    let plan = machine.plan(&merge_declarations([every_kind(), second]));
    let refused = plan.items.iter().filter(|item| item.blocked).map(|item| (item.name.as_str(), codes(item)));
    let duplicate = || vec![DiagnosticCode::Duplicate];
    assert_eq!(Vec::from_iter(refused), [("guard", duplicate()), ("tools@market", duplicate())]);
    assert_eq!(plan.items.len(), 7);
}

#[test]
fn a_server_follows_the_file_that_copilot_reads() {
    let machine = Machine::project();
    let declared = declare(|all| all.mcp_servers.push(server("db")));
    machine.install(&declared);
    let theirs = "{\n\t\"mcpServers\": {\n\t\t\"theirs\": {\"command\": \"serve\"}\n\t}\n}\n";
    machine.write("repo/.mcp.json", theirs);
    assert!(!machine.list()[0].live);

    let plan = machine.plan(&declared);
    assert!(plan.items[0].live && plan.diagnostics.iter().any(|found| found.code == DiagnosticCode::CrossRead));
    machine.install(&declared);
    assert!(
        machine.read("repo/.mcp.json").contains(r#""type": "stdio""#)
            && !machine.path("repo/.github/mcp.json").exists()
    );
    machine.remove();
    assert_eq!(machine.read("repo/.mcp.json"), theirs);
    assert!(!machine.path("repo/.github").exists());
}

#[test]
fn a_new_dot_file_of_servers_says_what_it_hides() {
    let machine = Machine::project();
    machine.write("repo/.github/mcp.json", r#"{"theirs": {"command": "serve"}}"#);
    let mut request = machine.request(&declare(|all| all.mcp_servers.push(server("db"))));
    request.servers_file = ServersFile::Root;
    assert_eq!(
        plan_install(&request, &machine.options).unwrap().items[0].hides,
        [machine.path("repo/.github/mcp.json")]
    );
}

#[test]
fn switches_go_to_the_local_settings_on_request() {
    let machine = Machine::project();
    let before = machine.tree();
    let mut request = machine.request(&Declarations::default());
    request.declarations.built_in_mcp_servers.insert("githubiq", false);
    request.local_settings = true;
    machine.apply(&request).unwrap();
    assert!(machine.read("repo/.github/copilot/settings.local.json").contains("githubiq"));
    assert!(machine.path("repo/.github/kendex-copilot.locks/built-in-mcp-server.githubiq.local.lock").exists());
    assert!(!machine.path("repo/.github/copilot/settings.json").exists() && !machine.list()[0].live);
    machine.remove();
    assert_eq!(machine.tree(), before);
}
