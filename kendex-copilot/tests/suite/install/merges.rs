//! Two branches that each install something, merged by the real git.

use std::fs;
use std::process::Command;

use kendex_copilot::install::InstallState::Current;
use kendex_copilot::render::Declarations;
use serde_json::json;

use super::machine::*;

const LOCK: &str = "repo/.github/kendex-copilot.lock";

/// Runs git in the checkout, and says whether it succeeded.
fn git(machine: &Machine, line: &str) -> bool {
    let mut command = Command::new("git");
    command.args(["-c", "user.name=t", "-c", "user.email=t@example.invalid", "-c", "core.autocrlf=false"]);
    command.args(line.split(' ')).current_dir(machine.path("repo")).env("HOME", machine.path("home"));
    command.output().unwrap().status.success()
}

fn commit(machine: &Machine) {
    assert!(git(machine, "add -A") && git(machine, "commit -q --allow-empty -m step"));
}

/// A checkout on the branch `ours`, beside a branch `theirs`. Each has installed something over `base`.
fn diverged(base: &Declarations, ours: &Declarations, theirs: &Declarations) -> Machine {
    let machine = Machine::project();
    assert!(git(&machine, "init -q") && git(&machine, "checkout -qb ours"));
    machine.install(base);
    commit(&machine);
    for (checkout, declared) in [("checkout -qb theirs", theirs), ("checkout -q ours", ours)] {
        assert!(git(&machine, checkout));
        machine.install(declared);
        commit(&machine);
    }
    machine
}

fn hooks(names: &[&str]) -> Declarations {
    declare(|all| all.hooks = names.iter().map(|name| hook(name)).collect())
}

#[track_caller]
fn assert_a_removal_leaves_nothing(machine: &Machine) {
    machine.remove();
    let left: Vec<_> = fs::read_dir(machine.path("repo")).unwrap().map(|entry| entry.unwrap().file_name()).collect();
    assert_eq!(left, [".git"]);
}

#[test]
fn branches_that_install_different_items_merge_without_a_conflict() {
    let cases: [[&[&str]; 4]; 3] = [
        [&["base"], &["base", "lint"], &["base", "test"], &["base", "lint", "test"]],
        [&[], &["lint"], &["test"], &["lint", "test"]],
        [&["base"], &[], &["base", "test"], &["test"]],
    ];
    for [base, ours, theirs, both] in cases {
        let machine = diverged(&hooks(base), &hooks(ours), &hooks(theirs));
        assert!(git(&machine, "merge -q theirs -m merge"));
        assert_eq!(machine.states(&hooks(both)), vec![Current; both.len()]);
        assert_a_removal_leaves_nothing(&machine);
    }
}

#[test]
fn servers_stay_owned_whichever_side_of_their_file_is_taken() {
    let servers = |names: &[&str]| declare(|all| all.mcp_servers = names.iter().map(|name| server(name)).collect());
    for side in ["--ours", "--theirs"] {
        let machine = diverged(&servers(&["base"]), &servers(&["base", "a"]), &servers(&["base", "b"]));
        assert!(!git(&machine, "merge -q theirs -m merge"));
        assert!(git(&machine, &format!("checkout {side} .github/mcp.json")));
        machine.install(&servers(&["base", "a", "b"]));
        assert_a_removal_leaves_nothing(&machine);
    }
}

#[test]
fn a_conflict_in_one_items_record_may_be_settled_in_any_way_or_not_at_all() {
    let saying = |body: &str| {
        let mut reviewer = agent("reviewer");
        reviewer.body = body.into();
        declare(|all| all.agents.push(reviewer))
    };
    let record = "repo/.github/kendex-copilot.locks/agent.reviewer.lock";
    for settlement in ["markers", "both lines", "--ours", "--theirs"] {
        let machine = diverged(&saying("base\n"), &saying("ours\n"), &saying("theirs\n"));
        assert!(!git(&machine, "-c merge.conflictStyle=diff3 merge -q theirs -m merge"));
        if settlement.starts_with("--") {
            assert!(git(&machine, &format!("checkout {settlement} .")));
        } else {
            assert!(git(&machine, "checkout --theirs .github/agents"));
        }
        if settlement == "both lines" {
            let text = machine.read(record);
            machine.write(record, String::from_iter(text.split_inclusive('\n').filter(|line| line.starts_with('{'))));
        }
        machine.install(&saying("merged\n"));
        assert_eq!(machine.read(record).lines().count(), 1, "{settlement}");
        assert_a_removal_leaves_nothing(&machine);
    }
}

#[test]
fn both_sides_of_a_conflict_in_a_version_1_lock_count() {
    const X: &str = "2d711642b726b04401627ca9fbac32f5c8530fb1903cc4db02258717921a4881";
    let machine = Machine::project();
    assert!(git(&machine, "init -q") && git(&machine, "checkout -qb ours"));
    let install_as_version_1 = |names: &[&str]| {
        let place = |name: &str| format!(".github/hooks/{name}.json");
        names.iter().for_each(|name| machine.write(&format!("repo/{}", place(name)), "x"));
        let item = |name: &&str| json!({"kind": "hook", "name": name, "owner": "tests", "files": {place(name): X}});
        let items: Vec<_> = names.iter().map(item).collect();
        machine.write(
            LOCK,
            format!("{:#}\n", json!({"version": 1, "items": items, "folders": [".github", ".github/hooks"]})),
        );
        commit(&machine);
    };
    install_as_version_1(&["base"]);
    assert!(git(&machine, "checkout -qb theirs"));
    install_as_version_1(&["base", "lint"]);
    assert!(git(&machine, "checkout -q ours"));
    install_as_version_1(&["base", "test"]);
    assert!(!git(&machine, "merge -q theirs -m merge"));
    assert_a_removal_leaves_nothing(&machine);
}
