//! Generated writes, with a failure or a kill at every step of each, and of its undo.

use std::collections::BTreeMap;
use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use kendex_copilot::check::{CheckOptions, check};
use kendex_copilot::install::{apply_edits_observed, apply_install_observed, plan_install, undo, undo_observed};
use kendex_copilot::render::{Declarations, InstallScope};
use kendex_copilot::{DiagnosticCode, Error, ErrorCode, Result};
use proptest::collection::{btree_map, vec};
use proptest::prelude::*;
use proptest::sample::{select, subsequence};

use super::fixes::{moving, plan, replacing};
use super::machine::*;
use crate::random::seeded;

/// Each but the last may hold files. `a/b` lies in `a`.
const FOLDERS: [&str; 4] = ["a", "a/b", "c", "c/empty"];

#[derive(Debug, Clone, Copy, PartialEq)]
enum Change {
    None,
    Edit,
    Rename,
    EditAndRename,
}

/// The modes of [`FOLDERS`]; files by folder and name, with their modes; and the folders that move.
type Layout = (Vec<u32>, BTreeMap<(usize, &'static str), (u32, Change)>, Vec<&'static str>);

fn layouts() -> impl Strategy<Value = Layout> {
    let name = (0..3usize, select(vec!["x.md", "y.md"]));
    let change = select(vec![Change::None, Change::Edit, Change::Rename, Change::EditAndRename]);
    let file = (select(vec![0o600, 0o644, 0o666, 0o775]), change);
    (vec(select(vec![0o700, 0o755, 0o777, 0o2775]), 4), btree_map(name, file, 1..5), subsequence(vec!["a", "c"], 0..=2))
}

fn chmod(path: &Path, mode: u32) {
    fs::set_permissions(path, fs::Permissions::from_mode(mode)).unwrap();
}

fn at_step(step: usize) -> impl FnMut(&Path) -> bool {
    let mut steps = 0..;
    move |_| steps.next() == Some(step)
}

fn check_finds_a_kill(machine: &Machine) -> bool {
    let report = check(&machine.root, &CheckOptions::default()).unwrap();
    report.diagnostics.iter().any(|found| found.code == DiagnosticCode::Interrupted) && !report.passed
}

/// Stops a write and then its undo at each step in turn. `after_kill` judges what a kill of either leaves.
fn hold_at_every_step<T>(machine: &Machine, write: impl Fn(Observer) -> Result<T>, after_kill: impl Fn(&Tree)) -> Tree {
    let take_back = || undo(machine.path("repo"), &machine.options).unwrap();
    let before = machine.tree();
    for step in 0.. {
        let mut is_last = at_step(step);
        if write(&mut |path| if is_last(path) { Err(Error::new(ErrorCode::Io, "disk full")) } else { Ok(()) }).is_ok() {
            break;
        }
        assert_eq!(machine.tree(), before, "a failure at step {step}");
        assert!(kill(at_step(step), &write));
        after_kill(&machine.tree());
        // The first step is the journal itself.
        if step > 0 {
            assert!(check_finds_a_kill(machine), "step {step}");
            assert!(take_back().recovered);
        }
        assert_eq!(machine.tree(), before, "a kill at step {step}");
    }
    let after = machine.tree();
    if after == before {
        return after;
    }
    assert!(!check_finds_a_kill(machine));
    for step in 0.. {
        if !kill(at_step(step), |observer| undo_observed(machine.path("repo"), &machine.options, observer)) {
            break;
        }
        after_kill(&machine.tree());
        let outcome = take_back();
        assert_eq!((outcome.undone, outcome.spared, machine.tree()), (true, vec![], before.clone()), "step {step}");
        write(&mut |_| Ok(())).map(drop).unwrap();
        assert_eq!(machine.tree(), after);
    }
    assert_eq!(machine.tree(), before);
    after
}

fn declarations() -> impl Strategy<Value = Declarations> {
    (subsequence(vec![0, 1, 2, 3, 4], 0..=3), select(vec!["one", "two"]), any::<bool>()).prop_map(
        |(kinds, word, on)| {
            declare(|all| {
                for kind in kinds {
                    match kind {
                        0 => all.agents.push(agent(word)),
                        1 => all.skills.push(skill(word)),
                        2 => all.hooks.push(hook("guard")),
                        3 => all.mcp_servers.push(server(word)),
                        _ => drop(all.plugins.insert("tools@market", on)),
                    }
                }
                all.hooks
                    .iter_mut()
                    .for_each(|hook| (hook.enabled, hook.script) = (on, Some(format!("echo {word}\n"))));
            })
        },
    )
}

proptest! {
    #![proptest_config(seeded(12))]

    #[test]
    fn a_fix_loses_nothing_at_any_step_and_undo_restores_every_byte((folder_modes, files, moved) in layouts()) {
        let machine = Machine::project();
        let new_place = |place: &str| {
            let is_moved = moved.iter().any(|folder| place.starts_with(folder));
            PathBuf::from(if is_moved { format!("repo/to/{place}") } else { format!("repo/{place}") })
        };
        let mut edits: Vec<_> = moved.iter().map(|name| moving(&machine, &format!("repo/{name}"), &format!("repo/to/{name}"))).collect();
        // The mode that each file and folder has under either name.
        let mut modes = BTreeMap::new();
        for (folder, mode) in FOLDERS.into_iter().zip(folder_modes) {
            let old = PathBuf::from(format!("repo/{folder}"));
            fs::create_dir_all(machine.root.join(&old)).unwrap();
            chmod(&machine.root.join(&old), mode);
            modes.extend([(old, mode), (new_place(folder), mode)]);
        }
        let mut names = Vec::new();
        for ((folder, name), (mode, change)) in files {
            let place = format!("{}/{name}", FOLDERS[folder]);
            let (old, mut new) = (format!("repo/{place}"), new_place(&place));
            // A file that names its own path would not be moved.
            let label = place.replace(['/', '.'], "_");
            machine.write(&old, format!("old {label}"));
            chmod(&machine.path(&old), mode);
            if matches!(change, Change::Edit | Change::EditAndRename) {
                edits.push(replacing(&machine, &old, "old", "new"));
            }
            if matches!(change, Change::Rename | Change::EditAndRename) && new == Path::new(&old) {
                new.set_file_name(format!("renamed-{name}"));
                edits.push(moving(&machine, &old, new.to_str().unwrap()));
            }
            modes.extend([(old.clone().into(), mode), (new.clone(), mode)]);
            names.push((label, [PathBuf::from(old), new]));
        }
        let planned = plan(&machine, &edits);
        prop_assert!(planned.takes_effect);

        let nothing_is_lost_or_opened = |tree: &Tree| {
            for (place, paths) in &names {
                assert!(paths.iter().filter_map(|path| tree.get(path)).any(|(_, text)| text.ends_with(place)), "{place}");
            }
            for (path, mode) in &modes {
                assert!(tree.get(path).is_none_or(|(found, _)| found.mode() & 0o7777 == *mode), "{path:?}");
            }
        };
        let after = hold_at_every_step(&machine, |observer| apply_edits_observed(&planned, observer), nothing_is_lost_or_opened);
        nothing_is_lost_or_opened(&after);
        if !planned.changes.is_empty() {
            prop_assert!(FOLDERS.iter().all(|folder| after.contains_key(&new_place(folder))));
            prop_assert!(moved.iter().all(|folder| !after.contains_key(&Path::new("repo").join(folder))));
        }
    }

    #[test]
    fn an_install_keeps_each_hook_whole_at_any_step_and_undo_restores_every_byte(
        scope in select(vec![InstallScope::Project, InstallScope::Global, InstallScope::Plugin]),
        old in declarations(),
        new in declarations(),
    ) {
        let machine = Machine::new(scope);
        let empty = machine.tree();
        let plan_of = |declared| {
            let mut request = machine.request(declared);
            request.partial = true;
            if scope == InstallScope::Plugin {
                request.dir.push("plugins/tools");
            }
            plan_install(&request, &machine.options).unwrap()
        };
        apply_install_observed(&plan_of(&old), |_| Ok(())).unwrap();
        let planned = plan_of(&new);
        // One that only removes counts as made with its last file, and has a test of its own.
        prop_assume!(planned.changes.iter().any(|change| change.after.is_some()));

        let no_hook_lacks_its_script = |tree: &Tree| {
            let hooks = tree.iter().filter(|(path, (_, text))| path.ends_with("guard.json") && text.contains("guard.sh"));
            hooks.for_each(|(path, _)| assert!(tree.contains_key(&path.with_extension("sh")), "{path:?}"));
        };
        hold_at_every_step(&machine, |observer| apply_install_observed(&planned, observer), no_hook_lacks_its_script);
        undo(machine.path("repo"), &machine.options).unwrap();
        prop_assert_eq!(machine.tree(), empty);
    }
}
