//! Writers whose folders nest, and what `check` says of a write that was killed.

use std::fs;
use std::path::Path;

use kendex_copilot::check::{CheckOptions, check};
use kendex_copilot::install::{
    ConfigEdit, EditRequest, InstallPlan, apply_edits, apply_edits_observed, apply_install, apply_install_observed,
    plan_edit, plan_install, undo,
};
use kendex_copilot::render::{Declarations, InstallScope};
use kendex_copilot::{DiagnosticCode, ErrorCode};

use super::machine::*;

fn plan_in(machine: &Machine, folder: &str, scope: InstallScope, declarations: &Declarations) -> InstallPlan {
    let mut request = machine.request(declarations);
    (request.dir, request.scope, request.wait_ms) = (machine.path(folder), scope, 0);
    plan_install(&request, &machine.options).unwrap()
}

fn machine_with_folders() -> Machine {
    let machine = Machine::project();
    ["repo/pkg", "repo/other"].iter().for_each(|folder| fs::create_dir(machine.path(folder)).unwrap());
    machine
}

fn kill_an_install(machine: &Machine, folder: &str) {
    let plan = plan_in(machine, folder, InstallScope::Project, &four_kinds());
    assert!(kill(|path| path.ends_with("guard.json"), |observer| apply_install_observed(&plan, observer)));
}

fn is_reported(machine: &Machine, folder: &str) -> bool {
    let report = check(machine.path(folder), &CheckOptions::default()).unwrap();
    report.diagnostics.iter().any(|found| found.code == DiagnosticCode::Interrupted)
}

fn fix(machine: &Machine, folder: &str) -> u8 {
    kendex_copilot_cli::run(
        ["check".into(), "--fix".into(), machine.path(folder).display().to_string()],
        &machine.options,
    )
    .exit_code
}

#[test]
fn writers_exclude_each_other_exactly_if_their_folders_nest() {
    use InstallScope::*;
    let cases = [
        (("repo", Project), ("repo/pkg", Project), true),
        (("repo/pkg", Project), ("repo", Project), true),
        (("repo", Project), ("repo/new/plugin", Plugin), true),
        (("repo/pkg", Plugin), ("repo/pkg", Project), true),
        (("home", Project), ("repo", Global), true),
        (("repo/pkg", Project), ("repo/other", Project), false),
        (("repo", Project), ("repo", Global), false),
    ];
    let one_agent = declare(|all| all.agents.push(agent("a")));
    // Only where a folder can be locked do writers with different data folders meet.
    for data_folder in ["data/kendex-copilot", "data/other"].into_iter().take(if cfg!(unix) { 2 } else { 1 }) {
        for (first, second, nest) in cases {
            let machine = machine_with_folders();
            let [plan, mut other] = [first, second].map(|(folder, scope)| plan_in(&machine, folder, scope, &one_agent));
            other.target.data_folder = machine.path(data_folder);
            let mut is_kept_out = Vec::new();
            let intrude = |_: &Path| {
                is_kept_out.push(apply_install(&other).is_err_and(|error| error.code == ErrorCode::Busy));
                Ok(())
            };
            apply_install_observed(&plan, intrude).unwrap();
            is_kept_out.dedup();
            assert_eq!(is_kept_out, [nest], "{first:?} {second:?} {data_folder}");
        }
    }
}

#[test]
fn a_kill_fails_check_until_any_write_around_or_inside_rolls_it_back() {
    let idle = |machine: &Machine, folder: &str| {
        assert!(
            apply_install(&plan_in(machine, folder, InstallScope::Project, &Declarations::default()))
                .unwrap()
                .recovered
        );
    };
    let writes: [fn(&Machine, &str); 3] = [
        idle,
        |machine, folder| assert_eq!(fix(machine, folder), 0),
        |machine, folder| {
            assert!(undo(machine.path(folder), &machine.options).unwrap().recovered);
        },
    ];
    for (killed, next) in [("repo", "repo"), ("repo", "repo/pkg"), ("repo/pkg", "repo")] {
        for write in writes {
            let machine = machine_with_folders();
            machine.write("repo/.gitignore", ".kendex-copilot.*\n");
            let before = machine.tree();
            kill_an_install(&machine, killed);
            assert!(is_reported(&machine, killed) && is_reported(&machine, next));
            write(&machine, next);
            assert_eq!((is_reported(&machine, "repo"), machine.tree()), (false, before), "{killed} {next}");
        }
    }
}

#[test]
fn a_kill_beside_a_folder_does_not_concern_it() {
    let machine = machine_with_folders();
    kill_an_install(&machine, "repo/pkg");
    let half = machine.tree();
    assert_eq!((fix(&machine, "repo/other"), machine.tree()), (0, half));
}

#[test]
fn a_plan_shows_the_rollback_of_a_write_inside_its_folder() {
    let machine = machine_with_folders();
    kill_an_install(&machine, "repo/pkg");
    let agent = machine.path("repo/pkg/.github/agents/reviewer.agent.md");
    assert!(
        machine.plan(&Declarations::default()).changes.iter().any(|change| change.rollback && change.path == agent)
    );
}

#[test]
fn a_marker_that_came_with_a_clone_fails_check_and_makes_no_write_change_anything() {
    let (machine, clone) = (Machine::project(), Machine::project());
    kill_an_install(&machine, "repo");
    for path in machine.tree().into_keys().filter(|path| path.starts_with("repo") && machine.root.join(path).is_file())
    {
        clone.write(path.to_str().unwrap(), fs::read(machine.root.join(&path)).unwrap());
    }
    let cloned = clone.tree();
    clone.install(&declare(|all| all.agents.push(agent("other"))));
    assert!(undo(clone.path("repo"), &clone.options).unwrap().undone);
    assert_eq!((fix(&clone, "repo"), clone.tree()), (1, cloned));
}

#[test]
fn a_project_that_was_deleted_after_a_kill_does_not_come_back() {
    let machine = machine_with_folders();
    apply_install(&plan_in(&machine, "repo/pkg", InstallScope::Project, &four_kinds())).unwrap();
    let update = plan_in(&machine, "repo/pkg", InstallScope::Project, &declare(|all| all.agents.push(agent("new"))));
    assert!(kill(|path| path.ends_with("guard.sh"), |observer| apply_install_observed(&update, observer)));
    fs::remove_dir_all(machine.path("repo/pkg")).unwrap();
    assert_eq!((fix(&machine, "repo"), machine.path("repo/pkg").exists()), (0, false));
}

#[test]
fn a_project_that_is_the_home_folder_is_written_and_undone_together_with_the_users_files() {
    let mut machine = Machine::project();
    machine.options.home = Some(machine.path("repo"));
    machine
        .write("repo/.copilot/config.json", serde_json::json!({"trustedFolders": [machine.path("repo")]}).to_string());
    let files = ["repo/.copilot/settings.json", "repo/.github/copilot/settings.json"];
    files.iter().for_each(|file| machine.write(file, r#"{"model": "auto"}"#));
    let before = machine.tree();
    let mut request = EditRequest::new(machine.path("repo"), ConfigEdit::UnsetSetting { key: "model".into() });
    request.wait_ms = 0;
    let plan = plan_edit(&request, &machine.options).unwrap();

    assert!(kill(|path| path == machine.path(files[1]), |observer| apply_edits_observed(&plan, observer)));
    assert!(apply_edits(&plan).unwrap().recovered);
    assert!(files.iter().all(|file| !machine.read(file).contains("model")));
    assert_eq!((undo(machine.path("repo"), &machine.options).unwrap().changed.len(), machine.tree()), (2, before));
}
