//! Faults, kills and other writers.

use std::fs::{self, File};
use std::process::{Command, Stdio};

use kendex_copilot::install::{InstallState, apply_install, apply_install_observed, plan_install, verify_install};
use kendex_copilot::render::{Declarations, InstallScope};
use kendex_copilot::{DiagnosticCode, Error, ErrorCode};

use super::machine::*;

const SERVERS: &str = "repo/.github/mcp.json";
const OWN_SERVERS: &str = r#"{"mcpServers": {"own": {"command": "x"}}}"#;

/// A machine, and a plan for it that creates, edits, overwrites and removes.
fn busy_machine(scope: InstallScope) -> (Machine, kendex_copilot::install::InstallPlan) {
    let machine = Machine::new(scope);
    machine.write(SERVERS, OWN_SERVERS);
    let mut old = four_kinds();
    (old.agents[0].body, old.skills[0]) = ("Old.\n".into(), skill("retired"));
    old.mcp_servers[0].args.push("--old".into());
    machine.install(&old);
    let script =
        if scope == InstallScope::Project { "repo/.github/hooks/guard.sh" } else { "home/.copilot/hooks/guard.sh" };
    machine.write(script, "edited by hand\n");
    let plan = overwriting_plan(&machine);
    (machine, plan)
}

fn overwriting_plan(machine: &Machine) -> kendex_copilot::install::InstallPlan {
    let mut request = machine.request(&every_kind());
    request.overwrite = true;
    plan_install(&request, &machine.options).unwrap()
}

/// An observer that acts at one step, counted from 0.
fn at_step(mut step: usize, mut act: impl FnMut() -> Error) -> impl FnMut(&std::path::Path) -> Result<(), Error> {
    move |_| {
        step = step.wrapping_sub(1);
        if step == usize::MAX { Err(act()) } else { Ok(()) }
    }
}

#[test]
fn a_fault_at_any_step_is_rolled_back_at_once() {
    for scope in SCOPES {
        let (machine, plan) = busy_machine(scope);
        let before = machine.tree();
        let mut step = 0;
        while let Err(error) = apply_install_observed(&plan, at_step(step, || Error::new(ErrorCode::Io, "disk full"))) {
            assert_eq!((error.message.as_str(), machine.tree()), ("disk full", before.clone()), "step {step}");
            step += 1;
        }
        assert!(step > 2 * plan.changes.len(), "only {step} steps");
        assert_eq!(machine.states(&every_kind()), [InstallState::Current; 6]);
    }
}

#[test]
fn a_write_that_the_system_refuses_is_rolled_back() {
    let (machine, plan) = busy_machine(InstallScope::Project);
    machine.write(&format!("repo/.github/{}/in-the-way", machine.temporary_name()), "");
    let before = machine.tree();
    assert_eq!((apply_install(&plan).unwrap_err().code, machine.tree()), (ErrorCode::Io, before));
}

/// Runs [`child`] in a process of its own.
fn spawn(machine: &Machine, job: &str) -> std::process::Child {
    let mut command = Command::new(std::env::current_exe().unwrap());
    command.args(["--exact", "install::apply::child", "--ignored"]).stdout(Stdio::null());
    command.env("INSTALL_TEST_ROOT", &machine.root).env("INSTALL_TEST_JOB", job).spawn().unwrap()
}

const KILLED: i32 = 9;

#[test]
#[ignore = "other tests run it as a second process"]
fn child() {
    let Some(root) = std::env::var_os("INSTALL_TEST_ROOT") else { return };
    let (machine, job) = (Machine::at(root.into(), InstallScope::Project), std::env::var("INSTALL_TEST_JOB").unwrap());
    if let Ok(step) = job.parse() {
        // `exit` runs no destructor, so the disk is as after a kill.
        apply_install_observed(&overwriting_plan(&machine), at_step(step, || std::process::exit(KILLED))).unwrap();
        return;
    }
    for round in 1..=10 {
        let mut request = machine.request(&owned_by(&job, round));
        request.owner.clone_from(&job);
        let mut attempts = std::iter::repeat_with(|| machine.apply(&request)).take(1000);
        attempts
            .find(|attempt| !matches!(attempt, Err(Error { code: ErrorCode::Conflict | ErrorCode::Busy, .. })))
            .unwrap()
            .unwrap();
    }
}

fn owned_by(owner: &str, count: usize) -> Declarations {
    declare(|all| {
        all.agents = (0..count).map(|number| agent(&format!("{owner}-{number}"))).collect();
        all.mcp_servers = (0..count).map(|number| server(&format!("{owner}-{number}"))).collect();
    })
}

#[test]
fn a_kill_at_any_step_is_rolled_back_by_the_next_apply() {
    let (machine, plan) = busy_machine(InstallScope::Project);
    let before = machine.tree();
    let mut idle = machine.request(&Declarations::default());
    idle.owner = "idle".into();
    let mut step = 0;
    while spawn(&machine, &step.to_string()).wait().unwrap().code() == Some(KILLED) {
        let next = overwriting_plan(&machine);
        assert_eq!(next.items, plan.items, "step {step}");
        assert_eq!(next.diagnostics.iter().any(|found| found.code == DiagnosticCode::Interrupted), step > 0);
        assert_eq!(machine.apply(&idle).unwrap().recovered, step > 0);
        assert_eq!(machine.tree(), before, "step {step}");
        step += 1;
    }
    assert!(step > 2 * plan.changes.len(), "only {step} steps");
    assert_eq!(machine.states(&every_kind()), [InstallState::Current; 6]);
}

#[test]
fn a_kill_during_the_rollback_loses_nothing_either() {
    let (undisturbed, plan) = busy_machine(InstallScope::Project);
    apply_install(&plan).unwrap();
    let (machine, _) = busy_machine(InstallScope::Project);
    for step in ["25", "2", "1", "30", "4"] {
        assert_eq!(spawn(&machine, step).wait().unwrap().code(), Some(KILLED));
    }
    assert!(!verify_install(&machine.request(&every_kind()), &machine.options).unwrap().clean);
    assert!(apply_install(&overwriting_plan(&machine)).unwrap().recovered);
    let checkout = |machine: &Machine| machine.tree().split_off(std::path::Path::new("repo"));
    assert_eq!(checkout(&machine), checkout(&undisturbed));
}

#[test]
fn a_rollback_keeps_an_edit_that_was_made_after_the_kill() {
    let (machine, _) = busy_machine(InstallScope::Project);
    assert_eq!(spawn(&machine, "20").wait().unwrap().code(), Some(KILLED));
    machine.write("repo/.github/agents/reviewer.agent.md", "mine");
    let mut idle = machine.request(&Declarations::default());
    idle.owner = "idle".into();
    let trash = machine.apply(&idle).unwrap().trash.unwrap();
    assert_eq!(machine.read("repo/.github/agents/reviewer.agent.md"), "mine");
    assert!(fs::read_to_string(trash.join(".github/agents/reviewer.agent.md")).unwrap().ends_with("Old.\n"));
}

#[test]
fn processes_that_apply_at_once_lose_nothing() {
    let machine = Machine::project();
    machine.write(SERVERS, OWN_SERVERS);
    let (before, owners) = (machine.tree(), ["one", "two", "three"]);
    for mut process in owners.map(|owner| spawn(&machine, owner)) {
        assert!(process.wait().unwrap().success());
    }
    for owner in owners {
        let mut request = machine.request(&owned_by(owner, 10));
        request.owner = owner.into();
        assert!(verify_install(&request, &machine.options).unwrap().clean, "{owner}");
        request.declarations = Declarations::default();
        machine.apply(&request).unwrap();
    }
    assert_eq!(machine.tree(), before);
}

#[test]
fn a_file_that_changes_after_the_plan_or_just_before_its_write_is_kept() {
    let machine = Machine::project();
    machine.write(SERVERS, OWN_SERVERS);
    let plan = machine.plan(&four_kinds());
    machine.write(SERVERS, "{}");
    let theirs = machine.tree();
    assert_eq!((apply_install(&plan).unwrap_err().code, machine.tree()), (ErrorCode::Conflict, theirs.clone()));

    machine.write(SERVERS, OWN_SERVERS);
    let meddle = |path: &std::path::Path| {
        if path == machine.path(SERVERS) {
            machine.write(SERVERS, "{}");
        }
        Ok(())
    };
    assert_eq!(
        (apply_install_observed(&plan, meddle).unwrap_err().code, machine.tree()),
        (ErrorCode::Conflict, theirs)
    );
}

#[test]
fn a_second_writer_is_kept_out_and_a_repeated_apply_does_nothing() {
    let machine = Machine::project();
    let mut plan = machine.plan(&four_kinds());
    plan.request.wait_ms = 0;
    let mut refusals = Vec::new();
    let intrude = |_: &std::path::Path| {
        refusals.push(apply_install(&plan).unwrap_err().code);
        Ok(())
    };
    let mut patient = plan.clone();
    patient.request.wait_ms = 3000;
    apply_install_observed(&patient, intrude).unwrap();
    assert!(refusals.len() > 1 && refusals.iter().all(|code| *code == ErrorCode::Busy));
    assert!(apply_install(&patient).unwrap().changed.is_empty());
}

#[test]
fn the_clis_own_locks_are_honoured_and_left_in_place() {
    for name in ["settings.json.lock", ".mcp-writer.lock"] {
        let machine = Machine::new(InstallScope::Global);
        let held = File::create(machine.path("home/.copilot").join(name)).unwrap();
        held.lock().unwrap();
        let before = machine.tree();
        let mut request = machine.request(&every_kind());
        request.wait_ms = 20;
        assert_eq!((machine.apply(&request).unwrap_err().code, machine.tree()), (ErrorCode::Busy, before));
        drop(held);
        machine.install(&every_kind());
        assert!(machine.path("home/.copilot").join(name).exists());
    }
}

#[test]
fn the_cli_is_kept_out_while_a_shared_file_is_written() {
    let machine = Machine::new(InstallScope::Global);
    let mut attempts = Vec::new();
    let as_the_cli = |path: &std::path::Path| {
        if path.ends_with("settings.json") {
            attempts.push(File::open(path.with_extension("json.lock")).unwrap().try_lock().is_ok());
        }
        Ok(())
    };
    apply_install_observed(&machine.plan(&every_kind()), as_the_cli).unwrap();
    assert_eq!(attempts, [false, false]);
}
