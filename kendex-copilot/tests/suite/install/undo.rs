//! Which write an undo takes back, and what it spares.

use std::fs;

use kendex_copilot::install::{
    ConfigEdit, EditRequest, UndoOutcome, apply_edits, apply_install_observed, plan_edit, undo, undo_from,
};
use kendex_copilot::render::{Declarations, InstallScope};

use super::fixes::{moving, plan, replacing};
use super::machine::*;

fn undo_in(machine: &Machine, folder: &str) -> UndoOutcome {
    undo(machine.path(folder), &machine.options).unwrap()
}

fn set_model(machine: &Machine, folder: &str, model: &str) {
    let edit = ConfigEdit::SetSetting { key: "model".into(), value: model.into() };
    apply_edits(&plan_edit(&EditRequest::new(machine.path(folder), edit), &machine.options).unwrap()).unwrap();
}

#[test]
fn each_undo_goes_one_write_further_back_and_none_is_a_redo() {
    let machine = Machine::project();
    machine.write("repo/skills/ship", "---\ndescription: Ships\n---\n");
    let writes: [&dyn Fn(); 4] = [
        &|| drop(machine.install(&every_kind())),
        &|| set_model(&machine, "repo", "auto"),
        &|| drop(apply_edits(&plan(&machine, &[moving(&machine, "repo/skills/ship", "repo/skills/ship/SKILL.md")]))),
        &|| drop(machine.remove()),
    ];
    let trees = writes.map(|write| (machine.tree(), write()).0);
    for tree in trees.iter().rev() {
        assert_ne!(&machine.tree(), tree);
        let outcome = undo_in(&machine, "repo");
        assert_eq!((outcome.undone, outcome.spared, &machine.tree()), (true, vec![], tree));
    }
    assert_eq!((undo_in(&machine, "repo").undone, &machine.tree()), (false, &trees[0]));
}

#[test]
fn what_has_changed_since_is_spared_and_named_and_its_old_self_goes_to_the_trash() {
    let machine = Machine::project();
    ["repo/a", "repo/b", "repo/c", "repo/old/d"].iter().for_each(|file| machine.write(file, "one"));
    let [a, b, c] = ["repo/a", "repo/b", "repo/c"].map(|file| replacing(&machine, file, "one", "1"));
    apply_edits(&plan(&machine, &[a, b, c, moving(&machine, "repo/old", "repo/new")])).unwrap();
    machine.write("repo/a", "mine");
    fs::remove_file(machine.path("repo/b")).unwrap();
    machine.write("repo/old", "a file where the folder was");

    let outcome = undo_in(&machine, "repo");
    assert_eq!(outcome.spared, ["repo/a", "repo/b", "repo/new/d", "repo/old/d"].map(|file| machine.path(file)));
    assert_eq!([machine.read("repo/a"), machine.read("repo/c"), machine.read("repo/new/d")], ["mine", "one", "one"]);
    assert!(!machine.path("repo/b").exists());
    assert_eq!(fs::read_to_string(outcome.trash.unwrap().join("a")).unwrap(), "one");
}

#[cfg(unix)]
#[test]
fn a_new_mode_and_a_link_are_changes_too() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let machine = Machine::project();
    let files = ["repo/a", "repo/b"];
    files.iter().for_each(|file| machine.write(file, "one"));
    apply_edits(&plan(&machine, &files.map(|file| replacing(&machine, file, "one", "1")))).unwrap();
    fs::set_permissions(machine.path("repo/a"), fs::Permissions::from_mode(0o700)).unwrap();
    fs::rename(machine.path("repo/b"), machine.path("outside")).unwrap();
    symlink(machine.path("outside"), machine.path("repo/b")).unwrap();
    let changed = machine.tree();
    assert_eq!(
        (undo_in(&machine, "repo").spared, machine.tree()),
        (files.map(|file| machine.path(file)).to_vec(), changed)
    );
}

#[test]
fn an_edit_of_the_users_file_is_undone_where_it_was_made_or_where_it_was_written() {
    let machine = Machine::project();
    machine.write("repo/pkg/a", "");
    machine.write("other/a", "");
    let before = machine.tree();
    for folder in ["repo/pkg", "repo", "home", "home/.copilot"] {
        set_model(&machine, "repo/pkg", "auto");
        assert!(!undo_in(&machine, "other").undone);
        assert_eq!(undo_in(&machine, folder).changed, [machine.path("home/.copilot/settings.json")], "{folder}");
        assert_eq!(machine.tree(), before);
    }
}

#[test]
fn an_undo_reaches_neither_outside_its_folder_nor_into_another_checkout() {
    let machine = Machine::project();
    ["repo/a", "repo/pkg/b"].iter().for_each(|file| machine.write(file, "one"));
    let fix = |file| apply_edits(&plan(&machine, &[replacing(&machine, file, "one", "1")])).unwrap();
    fix("repo/pkg/b");
    fix("repo/a");
    assert_eq!(undo_in(&machine, "repo/pkg").changed, [machine.path("repo/pkg/b")]);
    assert!(!undo_in(&machine, "repo/pkg").undone);

    machine.write("repo/clone/.git/HEAD", "");
    let mut request = machine.request(&four_kinds());
    request.dir.push("clone");
    machine.apply(&request).unwrap();
    assert_eq!(undo_in(&machine, "repo").changed, [machine.path("repo/a")]);
}

#[test]
fn the_undo_of_a_killed_write_leaves_the_write_before_it() {
    let machine = Machine::project();
    machine.install(&four_kinds());
    let installed = machine.tree();
    // A removal is rolled back halfway, and counts as made once its last file is gone.
    for last in ["reviewer.agent.md", "journal.json"] {
        let mut has_begun = false;
        let is_last = |path: &std::path::Path| std::mem::replace(&mut has_begun, true) && path.ends_with(last);
        assert!(kill(is_last, |observer| apply_install_observed(&machine.plan(&Declarations::default()), observer)));
        let outcome = undo_in(&machine, "repo");
        assert_eq!((outcome.undone, outcome.recovered, machine.tree()), (true, true, installed.clone()), "{last}");
    }
}

#[test]
fn a_write_with_a_data_folder_of_its_own_is_undone_from_there() {
    let machine = Machine::new(InstallScope::Global);
    fs::remove_dir_all(machine.path("home/.copilot")).unwrap();
    let (before, mut request) = (machine.tree(), machine.request(&every_kind()));
    request.data_folder = Some(machine.path("data/own"));
    machine.apply(&request).unwrap();
    assert!(!undo_in(&machine, "repo").undone);
    assert!(undo_from(machine.path("repo"), machine.path("data/own"), &machine.options).unwrap().undone);
    assert_eq!(machine.tree(), before);
}

#[test]
fn the_history_of_a_scope_is_bounded_and_pushes_out_no_other() {
    let machine = Machine::project();
    machine.install(&four_kinds());
    (0..53).for_each(|number| set_model(&machine, "home", &format!("model-{number}")));
    assert_eq!(std::iter::repeat_with(|| undo_in(&machine, "home")).take_while(|outcome| outcome.undone).count(), 50);
    assert!(machine.read("home/.copilot/settings.json").contains("model-2\""));
    assert!(undo_in(&machine, "repo").undone);
}

#[test]
fn the_command_exits_0_only_if_all_is_taken_back() {
    let machine = Machine::project();
    let run = || kendex_copilot_cli::run(["undo".into(), machine.path("repo").display().to_string()], &machine.options);
    machine.install(&four_kinds());
    assert_eq!((run().exit_code, run().exit_code), (0, 1));

    machine.install(&four_kinds());
    machine.write("repo/.github/agents/reviewer.agent.md", "mine");
    let output = run();
    assert!(output.exit_code == 1 && output.stdout.contains("reviewer.agent.md: it has changed since"), "{output:?}");
}
