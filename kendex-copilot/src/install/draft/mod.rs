//! Works out every change that a request needs, and the state of each item. It writes nothing.

mod assessment;
mod caches;
mod comparison;
mod document;
mod hook_entries;
mod inventory;
mod manifest;
mod owned;
mod shared;
mod wanted;

use std::collections::{BTreeSet, HashMap, HashSet};

use comparison::Comparison;
pub(super) use hook_entries::marked as marked_hook_entries;
use indexmap::{IndexMap, IndexSet};
pub(super) use inventory::installed_items;
use shared::SharedDocuments;
use wanted::Wanted;
pub(super) use wanted::portable_key;

use super::outcome::InstallItem;
use super::request::{InstallRequest, ItemName};
use crate::diagnostic::quoted;
use crate::render::{DeclarationKind, InstallScope, too_much};
use crate::write::{Batch, Destination, FileChange, ItemKey, Lock, LockFiles, Snapshot, folders_above, put_in_order};
use crate::{CliVersion, Diagnostic, DiagnosticCode, Error, Result};

/// The items that are not to be written, each with its finding: that Copilot reads its source, or that it cannot start.
pub(super) type HeldBack = HashMap<ItemKey, Diagnostic>;

pub(super) struct Draft {
    /// The declared items, then the owner's orphans.
    pub(super) items: Vec<InstallItem>,
    /// How many of them are declared.
    pub(super) declared: usize,
    pub(super) batch: Batch,
    /// For each item that a conflict blocks, the changes that `overwrite` would make there.
    pub(super) withheld: HashMap<ItemKey, Vec<FileChange>>,
    /// About the request as a whole.
    pub(super) notes: Vec<Diagnostic>,
}

impl Draft {
    pub(super) fn new(
        request: &InstallRequest,
        snapshot: &Snapshot,
        cli_version: CliVersion,
        held_back: &HeldBack,
    ) -> Result<Self> {
        let destination = snapshot.destination;
        let lock_files = LockFiles::read(snapshot)?;
        let (mut lock, mut notes) = (lock_files.lock.clone(), Vec::new());
        let shared = SharedDocuments::new(request, snapshot, cli_version);
        let servers_file = shared.place_for(DeclarationKind::McpServer).unwrap_or_default();
        let mut wanted = wanted::render_all(request, destination, servers_file, cli_version)?;
        hold_back(&mut wanted, held_back, &lock);
        let mut orphans = orphans(request, &wanted, &lock, &mut notes)?;
        if request.scope == InstallScope::Plugin {
            manifest::imply(&mut wanted, &mut orphans, &mut lock, &request.owner, snapshot);
        }

        let mut comparison = Comparison::new(request, snapshot, lock, shared);
        let mut items: Vec<_> = wanted.into_iter().map(|(key, wanted)| comparison.item(key, Some(wanted))).collect();
        let declared = items.len();
        items.extend(orphans.into_iter().map(|key| comparison.item(key, None)));
        snapshot.check_budget()?;
        let withheld = std::mem::take(&mut comparison.withheld);
        let (mut changes, mut next_lock) = comparison.finish()?;
        let cache_folders = caches::remove_with_their_modules(&mut changes, snapshot);

        put_in_order(&mut changes, destination);
        let (mut new_folders, mut emptied_folders) = track_folders(&changes, &mut next_lock, destination);
        emptied_folders.extend(cache_folders);
        if next_lock.is_too_large() {
            return Err(too_much());
        }
        changes.extend(lock_files.changes_to(&next_lock, destination)?);
        // The folder of the lock's records is always the lock's own, so no record lists it.
        new_folders.push(destination.records_folder());
        emptied_folders.push(destination.records_folder());
        let batch = Batch { changes, new_folders, emptied_folders, ..Batch::default() };
        Ok(Self { items, declared, batch, withheld, notes })
    }
}

/// A copy that is installed already stays up to date: without it, an agent might get tools that its copy denies it.
fn hold_back(wanted: &mut IndexMap<ItemKey, Wanted>, held_back: &HeldBack, lock: &Lock) {
    for (key, finding) in held_back {
        if finding.code != DiagnosticCode::AlreadyRead {
            wanted.get_mut(key).into_iter().for_each(|item| item.diagnostics.push(finding.clone()));
            continue;
        }
        let is_new = !lock.items.contains_key(key) || key.0 == DeclarationKind::Manifest;
        if let Some(item) = wanted.get_mut(key).filter(|item| is_new && !item.is_refused()) {
            let (read_at, diagnostics) = (finding.path.clone(), vec![finding.clone()]);
            *item = Wanted { enabled: item.enabled, read_at, diagnostics, ..Wanted::default() };
        }
    }
}

/// The installed items that the request takes out.
fn orphans(
    request: &InstallRequest,
    wanted: &IndexMap<ItemKey, Wanted>,
    lock: &Lock,
    notes: &mut Vec<Diagnostic>,
) -> Result<IndexSet<ItemKey>> {
    if !request.keep_others && request.remove.is_empty() {
        let owned = lock.items.iter().filter(|(key, item)| item.owner == request.owner && !wanted.contains_key(*key));
        // What could not be read is known only by its declared name, which may be the one that it is installed under.
        let unusable = request.declarations.unusable.iter();
        let unread: HashSet<_> =
            unusable.filter(|item| item.cause.is_some()).map(|item| (item.kind, &item.name)).collect();
        return Ok(owned
            .map(|(key, _)| key)
            .filter(|(kind, name)| !unread.contains(&(*kind, name)))
            .cloned()
            .collect());
    }
    let mut named = IndexSet::new();
    for ItemName { kind, name } in &request.remove {
        let keys = [(*kind, name.clone()), portable_key(*kind, name)];
        let installed = keys.iter().find(|key| lock.items.contains_key(*key));
        if installed.map_or_else(|| keys.iter().any(|key| wanted.contains_key(key)), |key| wanted.contains_key(key)) {
            return Err(Error::invalid(format!("the {kind} {} is both declared and to be removed", quoted(name))));
        }
        match installed {
            Some(key) => drop(named.insert(key.clone())),
            None => {
                let message = format!("no {kind} {} is installed, so there is none to remove", quoted(name));
                notes.push(Diagnostic::warning(DiagnosticCode::UnknownName, message));
            }
        }
    }
    Ok(named)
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
