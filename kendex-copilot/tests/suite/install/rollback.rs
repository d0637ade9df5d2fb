//! What the rollback of an interrupted apply shows, and what it leaves alone.

use std::fs;

use kendex_copilot::ErrorCode;
use kendex_copilot::install::{InstallAction, InstallPlan, apply_install, apply_install_observed, plan_install};
use kendex_copilot::render::Declarations;

use super::machine::*;

fn agents() -> Declarations {
    declare(|all| all.agents = vec![agent("a"), agent("b"), agent("c")])
}

/// Kills an apply when it comes to the agent `c`.
fn interrupt(plan: &InstallPlan) {
    assert!(kill(|path| path.ends_with("c.agent.md"), |observer| apply_install_observed(plan, observer)));
}

/// The plan of another owner, who wants nothing.
fn idle_plan(machine: &Machine) -> InstallPlan {
    let mut request = machine.request(&Declarations::default());
    request.owner = "idle".into();
    plan_install(&request, &machine.options).unwrap()
}

/// Writes the files of another checkout anew, as git does.
fn pull(machine: &Machine, from: &Machine) {
    for path in
        from.tree().into_keys().filter(|path| path.starts_with("repo/.github") && from.root.join(path).is_file())
    {
        machine.write(path.to_str().unwrap(), fs::read(from.root.join(&path)).unwrap());
    }
}

#[test]
fn a_rollback_is_shown_in_the_plan_and_what_it_removes_goes_to_the_trash() {
    let machine = Machine::project();
    let before = machine.tree();
    interrupt(&machine.plan(&agents()));
    let plan = idle_plan(&machine);
    let shown: Vec<_> =
        plan.changes.iter().map(|change| (change.rollback, change.action, change.path.clone())).collect();
    let paths = ["b", "a"].map(|name| machine.path(&format!("repo/.github/agents/{name}.agent.md")));
    assert_eq!(shown, paths.clone().map(|path| (true, InstallAction::Remove, path)));
    let outcome = apply_install(&plan).unwrap();
    assert_eq!((outcome.changed, machine.tree()), (paths.to_vec(), before));
    assert!(outcome.trash.unwrap().join(".github/agents/a.agent.md").exists());
}

#[test]
fn a_plan_that_does_not_show_the_rollback_is_refused_but_the_interrupted_one_can_be_repeated() {
    let machine = Machine::project();
    let (earlier, interrupted) = (idle_plan(&machine), machine.plan(&agents()));
    interrupt(&interrupted);
    let half = machine.tree();
    assert_eq!((apply_install(&earlier).unwrap_err().code, machine.tree()), (ErrorCode::Conflict, half));
    assert!(apply_install(&interrupted).unwrap().recovered);
    assert!(machine.plan(&agents()).changes.is_empty());
}

#[test]
fn the_same_bytes_from_someone_else_are_not_rolled_back() {
    for with_lock in [true, false] {
        let (machine, teammate) = (Machine::project(), Machine::project());
        teammate.install(&agents());
        if !with_lock {
            fs::remove_file(teammate.path("repo/.github/kendex-copilot.lock")).unwrap();
            fs::remove_dir_all(teammate.path("repo/.github/kendex-copilot.locks")).unwrap();
        }
        interrupt(&machine.plan(&agents()));
        fs::remove_dir_all(machine.path("repo/.github")).unwrap();
        pull(&machine, &teammate);
        let (mut pulled, plan) = (machine.tree(), idle_plan(&machine));
        assert!(pulled.remove(std::path::Path::new("repo/.kendex-copilot.unfinished")).is_some());
        assert_eq!(plan.changes, []);
        assert!(apply_install(&plan).unwrap().recovered);
        assert_eq!(machine.tree(), pulled);
    }
}

#[test]
fn what_someone_else_has_removed_since_is_not_brought_back() {
    let machine = Machine::project();
    let empty = machine.tree();
    machine.install(&agents());
    interrupt(&machine.plan(&Declarations::default()));
    assert_eq!(idle_plan(&machine).changes.len(), 2);
    fs::remove_dir_all(machine.path("repo/.github")).unwrap();
    apply_install(&idle_plan(&machine)).unwrap();
    assert_eq!(machine.tree(), empty);
}

#[test]
fn the_trash_keeps_both_what_a_rollback_and_what_the_apply_puts_there() {
    let machine = Machine::project();
    machine.install(&agents());
    let mut next = agents();
    next.agents.iter_mut().for_each(|agent| agent.body = "New.\n".into());
    interrupt(&machine.plan(&next));
    machine.write("repo/.github/agents/a.agent.md", "mine");
    let trash = machine.overwrite(&next).unwrap().trash.unwrap();
    let copy = |folder: &str| fs::read_to_string(trash.join(folder).join(".github/agents/a.agent.md")).unwrap();
    assert!(copy("").ends_with("Be kind.\n"));
    assert_eq!(copy("copy-2"), "mine");
}
