use std::fs;

use kendex_copilot::install::InstallState::*;
use kendex_copilot::install::verify_install;
use kendex_copilot::{DiagnosticCode, ErrorCode};

use super::machine::*;

const AGENT: &str = "repo/.github/agents/reviewer.agent.md";
const SERVERS: &str = "repo/.github/mcp.json";

#[test]
fn verify_tells_missing_stale_edited_and_orphaned_apart() {
    let machine = Machine::project();
    let is_clean = || verify_install(&machine.request(&four_kinds()), &machine.options).unwrap().clean;
    assert_eq!((machine.states(&four_kinds()), is_clean()), (vec![Missing; 4], false));
    machine.install(&four_kinds());
    assert!(is_clean());

    let mut next = four_kinds();
    fs::remove_file(machine.path(AGENT)).unwrap();
    next.skills[0].files[1].content.push_str("echo more\n");
    machine.write("repo/.github/hooks/guard.sh", "exit 1\n");
    next.mcp_servers.clear();
    assert_eq!(machine.states(&next), [Missing, Stale, Edited, Orphaned]);
}

#[test]
fn entries_drift_in_the_same_ways_but_not_by_their_layout() {
    let machine = Machine::project();
    let mut declared = declare(|all| all.mcp_servers.push(server("db")));
    machine.install(&declared);
    machine.write(SERVERS, r#"{"mcpServers":{"db":{"tools":["*"],"args":[],"command":"serve","type":"local"}}}"#);
    assert_eq!(machine.states(&declared), [Current]);
    declared.mcp_servers[0].args.push("--fast".into());
    assert_eq!(machine.states(&declared), [Stale]);
    machine.write(SERVERS, r#"{"mcpServers":{"db":{"command":"mine"}}}"#);
    assert_eq!(machine.states(&declared), [Edited]);
    machine.write(SERVERS, r#"{"mcpServers":{}}"#);
    assert_eq!(machine.states(&declared), [Missing]);
}

#[test]
fn a_switch_that_was_thrown_by_hand_is_an_edit() {
    let machine = Machine::project();
    machine.install(&every_kind());
    machine.write("repo/.github/copilot/settings.json", r#"{"enabledPlugins": {"tools@market": false}}"#);
    assert_eq!(machine.states(&every_kind())[4..], [Edited, Edited]);
}

#[test]
fn a_hand_edit_blocks_both_update_and_removal_until_it_is_overwritten_into_the_trash() {
    let machine = Machine::project();
    machine.install(&four_kinds());
    machine.write(AGENT, "mine");
    let edited = machine.tree();
    for declared in [four_kinds(), declare(|_| {})] {
        let error = machine.apply(&machine.request(&declared)).unwrap_err();
        assert_eq!((error.code, error.path), (ErrorCode::Conflict, Some(machine.path(AGENT))));
        assert_eq!(machine.tree(), edited);
    }
    let trash = machine.overwrite(&four_kinds()).unwrap().trash.unwrap();
    assert_eq!(fs::read_to_string(trash.join(".github/agents/reviewer.agent.md")).unwrap(), "mine");
    assert_eq!(machine.states(&four_kinds()), [Current; 4]);
}

#[test]
fn a_strangers_file_or_entry_is_a_conflict() {
    let machine = Machine::project();
    let servers = r#"{"mcpServers": {"db": {"command": "mine"}}}"#;
    machine.write(AGENT, "mine");
    machine.write(SERVERS, servers);
    assert_eq!(machine.states(&four_kinds()), [Unmanaged, Missing, Missing, Unmanaged]);
    assert_eq!(codes(&machine.plan(&four_kinds()).items[3]), [DiagnosticCode::Unmanaged]);
    let trash = machine.overwrite(&four_kinds()).unwrap().trash.unwrap();
    assert_eq!(fs::read_to_string(trash.join(".github/mcp.json")).unwrap(), servers);
}

#[test]
fn what_was_there_just_as_declared_outlives_a_removal_unless_it_is_taken_over() {
    let machine = Machine::project();
    machine.install(&four_kinds());
    fs::remove_file(machine.path("repo/.github/kendex-copilot.lock")).unwrap();
    fs::remove_dir_all(machine.path("repo/.github/kendex-copilot.locks")).unwrap();
    let before = machine.tree();
    machine.install(&every_kind());
    machine.remove();
    assert_eq!(machine.tree(), before);
    machine.overwrite(&four_kinds()).unwrap();
    machine.remove();
    assert!(!machine.path(AGENT).exists());
}

#[test]
fn a_checkout_with_converted_line_ends_is_no_edit_but_its_scripts_are_mended() {
    let machine = Machine::project();
    machine.install(&four_kinds());
    for file in [AGENT, SERVERS, "repo/.github/hooks/guard.sh", "repo/.github/kendex-copilot.lock"] {
        machine.write(file, machine.read(file).replace('\n', "\r\n"));
    }
    assert_eq!(machine.states(&four_kinds()), [Current, Current, Stale, Current]);
    assert_eq!(machine.install(&four_kinds()).changed, [machine.path("repo/.github/hooks/guard.sh")]);
}

#[test]
fn something_in_the_way_blocks_only_its_own_item() {
    let machine = Machine::project();
    machine.write("repo/.github/hooks", "a file where a folder should be");
    fs::create_dir_all(machine.path(SERVERS)).unwrap();
    machine.write(AGENT, "");
    fs::File::options().write(true).open(machine.path(AGENT)).unwrap().set_len((8 << 20) + 1).unwrap();
    assert_eq!(machine.states(&four_kinds()), [Refused, Missing, Refused, Refused]);
    assert_eq!(codes(&machine.plan(&four_kinds()).items[0]), [DiagnosticCode::LimitExceeded]);
}
