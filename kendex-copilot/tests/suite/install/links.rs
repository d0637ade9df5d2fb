//! Links, modes and special files.

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};

use kendex_copilot::install::{InstallState, apply_install_observed};
use kendex_copilot::render::{InstallScope, SkillDelivery};
use kendex_copilot::{DiagnosticCode, ErrorCode};

use super::machine::*;

fn link(machine: &Machine, path: &str, target: &str) {
    fs::create_dir_all(machine.path(path).parent().unwrap()).unwrap();
    symlink(machine.path(target), machine.path(path)).unwrap();
}

fn mode(machine: &Machine, path: &str) -> u32 {
    fs::metadata(machine.path(path)).unwrap().permissions().mode() & 0o777
}

#[test]
fn a_linked_shared_file_is_edited_through_its_link_and_keeps_its_mode() {
    let cases = [
        (InstallScope::Project, "repo/.github/mcp.json", "repo/config/servers.json"),
        (InstallScope::Global, "home/.copilot/mcp-config.json", "dotfiles/servers.json"),
    ];
    for (scope, path, target) in cases {
        let machine = Machine::new(scope);
        machine.write(target, "{\"mcpServers\": {}}\n");
        fs::set_permissions(machine.path(target), fs::Permissions::from_mode(0o460)).unwrap();
        link(&machine, path, target);
        let before = machine.tree();
        machine.install(&declare(|all| all.mcp_servers.push(server("db"))));
        assert!(machine.path(path).is_symlink() && machine.read(target).contains("\"db\""));
        assert_eq!(mode(&machine, target), 0o460);
        machine.remove();
        assert_eq!(machine.tree(), before);
    }
}

#[test]
fn no_link_leads_a_write_out_of_the_project_or_into_git() {
    let cases = [
        ("repo/.github", "outside"),
        ("repo/.github/agents", "outside"),
        ("repo/.github/hooks", "repo/.git"),
        ("repo/.github/hooks", "outside/absent"),
        ("repo/.github/hooks", "repo/.github/hooks"),
        ("repo/.github/copilot", "outside"),
        ("repo/.agents", "outside"),
        ("repo/.agents/skills/lint", "outside"),
        ("repo/.agents/skills/lint/scripts", "outside"),
        ("repo/.github/mcp.json", "outside/file.json"),
        ("repo/.github/mcp.json", "outside/absent"),
        ("repo/.github/agents/reviewer.agent.md", "outside/file.json"),
        ("repo/.github/kendex-copilot.lock", "outside/absent"),
        ("repo/.github/kendex-copilot.locks", "outside"),
        ("repo/.github/kendex-copilot.locks/hook.guard.lock", "outside/file.json"),
    ];
    for (path, target) in cases {
        let machine = Machine::project();
        machine.write("outside/file.json", "{}");
        link(&machine, path, target);
        let before = machine.tree();
        assert_eq!(machine.overwrite(&every_kind()).unwrap_err().code, ErrorCode::Conflict, "{path}");
        assert_eq!(machine.tree(), before, "{path}");
    }
}

#[test]
fn links_under_the_names_of_temporary_files_are_not_followed() {
    let machine = Machine::project();
    machine.write("outside/file", "theirs");
    link(&machine, &format!("repo/.github/{}", machine.temporary_name()), "outside/file");
    link(&machine, "repo/.github/mcp.json.lock", "outside/absent");
    machine.install(&four_kinds());
    assert_eq!((machine.read("outside/file").as_str(), machine.path("outside/absent").exists()), ("theirs", false));
}

#[test]
fn a_folder_that_becomes_a_link_during_the_apply_stops_it() {
    let machine = Machine::project();
    fs::create_dir(machine.path("outside")).unwrap();
    let swap = |path: &std::path::Path| {
        if path.ends_with("guard.sh") && fs::remove_dir(machine.path("repo/.github/hooks")).is_ok() {
            link(&machine, "repo/.github/hooks", "outside");
        }
        Ok(())
    };
    assert_eq!(apply_install_observed(&machine.plan(&four_kinds()), swap).unwrap_err().code, ErrorCode::Conflict);
    assert_eq!(fs::read_dir(machine.path("outside")).unwrap().count(), 0);
}

#[test]
fn an_installed_skill_that_was_swapped_for_a_link_is_not_removed_through_it() {
    let machine = Machine::project();
    machine.install(&four_kinds());
    fs::rename(machine.path("repo/.agents/skills/lint"), machine.path("outside")).unwrap();
    link(&machine, "repo/.agents/skills/lint", "outside");
    let mut request = machine.request(&declare(|_| {}));
    (request.overwrite, request.partial) = (true, true);
    machine.apply(&request).unwrap();
    assert!(machine.path("outside/scripts/run.sh").exists() && !machine.path("repo/.github/agents").exists());
}

#[test]
fn skills_folders_may_be_links_within_the_project() {
    let machine = Machine::project();
    fs::create_dir(machine.path("repo/skills")).unwrap();
    link(&machine, "repo/.agents/skills", "repo/skills");
    link(&machine, "repo/.github/skills", "repo/skills");
    let before = machine.tree();
    let mut declared = declare(|all| all.skills.push(skill("lint")));
    machine.install(&declared);
    declared.skills[0].delivery = SkillDelivery::Copy;
    machine.install(&declared);
    assert!(machine.path("repo/skills/lint/SKILL.md").exists());
    machine.remove();
    assert_eq!(machine.tree(), before);
}

#[test]
fn scripts_are_executable_and_the_users_new_files_private() {
    let machine = Machine::new(InstallScope::Global);
    machine.install(&four_kinds());
    assert_eq!(mode(&machine, "home/.copilot/mcp-config.json"), 0o600);
    assert_eq!(mode(&machine, "data/kendex-copilot"), 0o700);
    let script = "home/.agents/skills/lint/scripts/run.sh";
    fs::set_permissions(machine.path(script), fs::Permissions::from_mode(0o640)).unwrap();
    assert_eq!(machine.states(&four_kinds())[1], InstallState::Stale);
    machine.install(&four_kinds());
    assert_eq!(mode(&machine, script), 0o750);
}

#[test]
fn a_pipe_in_the_way_blocks_its_item_and_no_read() {
    let machine = Machine::project();
    fs::create_dir(machine.path("repo/.github")).unwrap();
    assert!(
        std::process::Command::new("mkfifo").arg(machine.path("repo/.github/mcp.json")).status().unwrap().success()
    );
    assert_eq!(codes(&machine.plan(&four_kinds()).items[3]), [DiagnosticCode::Unreadable]);
}

#[test]
fn a_read_only_place_is_refused_in_the_plan() {
    use InstallState::{Current, Refused, Stale};
    let cases = [
        ("repo/.github/agents", [Refused, Current, Current, Stale]),
        ("repo/.github/agents/reviewer.agent.md", [Refused, Current, Current, Stale]),
        ("repo/.github/mcp.json", [Stale, Current, Current, Refused]),
        ("repo/.github/kendex-copilot.locks", [Refused, Current, Current, Refused]),
        ("repo/.github/hooks", [Stale, Current, Current, Stale]),
    ];
    for (place, states) in cases {
        let machine = Machine::project();
        let mut declared = four_kinds();
        machine.install(&declared);
        declared.agents[0].body.push_str("More.\n");
        declared.mcp_servers[0].args.push("--new".into());
        let writable = fs::metadata(machine.path(place)).unwrap().permissions();
        fs::set_permissions(machine.path(place), fs::Permissions::from_mode(0o555)).unwrap();
        let items = machine.plan(&declared).items;
        fs::set_permissions(machine.path(place), writable).unwrap();
        assert_eq!(items.iter().map(|item| item.state).collect::<Vec<_>>(), states, "{place}");
        for item in items.iter().filter(|item| item.blocked) {
            assert_eq!(codes(item), [DiagnosticCode::ReadOnly]);
            assert_eq!(item.diagnostics[0].path, Some(machine.path(place)));
        }
    }
}
