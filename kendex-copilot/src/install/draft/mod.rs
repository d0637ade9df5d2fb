//! Works out every change that a request needs, and the state of each item. It writes nothing.

mod assessment;
mod comparison;
mod document;
mod owned;
mod shared;
mod wanted;

use std::collections::{BTreeSet, HashSet};
use std::path::Path;

use comparison::Comparison;
pub(super) use wanted::too_much;

use super::disk::{Batch, Destination, FileChange, Lock, LockFiles, Snapshot, folders_above};
use super::outcome::InstallItem;
use super::request::InstallRequest;
use crate::{CliVersion, Result};

pub(super) struct Draft {
    /// The declared items, then the owner's orphans.
    pub(super) items: Vec<InstallItem>,
    pub(super) batch: Batch,
}

impl Draft {
    pub(super) fn new(request: &InstallRequest, snapshot: &Snapshot, cli_version: CliVersion) -> Result<Self> {
        let destination = snapshot.destination;
        let lock_files = LockFiles::read(snapshot)?;
        let wanted = wanted::render_all(request, destination, cli_version)?;
        let owned = lock_files.lock.items.iter().filter(|(_, item)| item.owner == request.owner);
        let orphans: Vec<_> = owned.map(|(key, _)| key.clone()).filter(|key| !wanted.contains_key(key)).collect();

        let mut comparison = Comparison::new(request, snapshot, lock_files.lock.clone(), cli_version);
        let mut items: Vec<_> = wanted.into_iter().map(|(key, wanted)| comparison.item(key, Some(wanted))).collect();
        items.extend(orphans.into_iter().map(|key| comparison.item(key, None)));
        snapshot.check_budget()?;
        let (mut changes, mut next_lock) = comparison.finish()?;

        put_in_order(&mut changes, destination);
        let (mut new_folders, mut emptied_folders) = track_folders(&changes, &mut next_lock, destination);
        if next_lock.is_too_large() {
            return Err(too_much());
        }
        changes.extend(lock_files.changes_to(&next_lock, destination)?);
        // The folder of the lock's records is always the lock's own, so no record lists it.
        new_folders.push(destination.records_folder());
        emptied_folders.push(destination.records_folder());
        Ok(Self { items, batch: Batch { changes, new_folders, emptied_folders } })
    }
}

/// When a change is made. A running session must never find a hook registered without its script.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Turn {
    /// A file goes so that a folder can take its place, or the reverse.
    ClearTheWay,
    Write,
    RegisterHooks,
    Remove,
}

fn put_in_order(changes: &mut [FileChange], destination: &Destination) {
    let created = || changes.iter().filter(|change| change.before.is_none()).map(|change| change.real.as_path());
    let new_files: HashSet<_> = created().map(Path::to_owned).collect();
    let needed_folders: HashSet<_> = created().flat_map(|file| file.ancestors().skip(1)).map(Path::to_owned).collect();
    let is_in_the_way =
        |file: &Path| needed_folders.contains(file) || file.ancestors().any(|folder| new_files.contains(folder));
    changes.sort_by_cached_key(|change| match &change.after {
        _ if destination.is_hook_file(&change.place) => Turn::RegisterHooks,
        Some(_) => Turn::Write,
        None if is_in_the_way(&change.real) => Turn::ClearTheWay,
        None => Turn::Remove,
    });
}

/// Leaves in `lock` the folders that installs created and still use. Returns the new ones, and those now unused.
fn track_folders(changes: &[FileChange], lock: &mut Lock, destination: &Destination) -> (Vec<String>, Vec<String>) {
    let lock_file = (!lock.items.is_empty()).then(|| destination.lock_file());
    let written = changes.iter().filter(|change| change.after.is_some()).map(|change| &change.place);
    let needed: BTreeSet<_> = written.chain(&lock_file).flat_map(|place| folders_above(place)).collect();
    let new: Vec<String> =
        needed.into_iter().filter(|place| !destination.path(place).is_dir()).map(Into::into).collect();

    let own_files = lock.items.values().flat_map(|item| item.files.keys());
    let shared_files = lock.containers.values().map(|original| &original.path);
    let used: BTreeSet<_> =
        own_files.chain(shared_files).chain(&lock_file).flat_map(|place| folders_above(place)).collect();
    let is_used = |place: &String| {
        used.contains(place.as_str()) || destination.twin(place).is_some_and(|twin| used.contains(twin.as_str()))
    };
    let (kept, unused): (BTreeSet<_>, _) = lock.folders.iter().chain(&new).cloned().partition(is_used);
    lock.folders = kept;
    (new, Vec::from_iter(unused))
}
