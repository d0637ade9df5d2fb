//! Finds the writes that were interrupted in a folder, around it or inside it.

use std::fs;

use super::change::FileChange;
use super::destination::Destination;
use super::journal::{Journal, Outline};
use super::reversal::{self, Reversal};
use crate::Result;

/// What the next write will take back first, as the plan for one destination sees it.
#[derive(Default)]
pub(crate) struct Rollback {
    /// Whether a write was interrupted. It may have left nothing to take back.
    pub(crate) is_needed: bool,
    /// The files to put back or to remove, in the order in which it will be done.
    pub(crate) changes: Vec<FileChange>,
}

impl Rollback {
    pub(crate) fn pending(destination: &Destination) -> Result<Self> {
        let mut rollback = Self::default();
        for written in with_open_journal(std::slice::from_ref(destination)) {
            let Some(journal) = Journal::pending(&written)? else { continue };
            rollback.is_needed = true;
            let written = written.reaching(journal.reach);
            if reversal::is_complete(&journal, &written) {
                continue;
            }
            let undone = Reversal::of_interrupted(&journal, &written)?.batch.changes;
            if written.is(destination) {
                rollback.changes.extend(undone);
            } else {
                let as_seen_here =
                    |change: FileChange| Some(FileChange { place: destination.place_of_real(&change.real)?, ..change });
                rollback.changes.extend(undone.into_iter().filter_map(as_seen_here));
            }
        }
        Ok(rollback)
    }
}

/// Whether a write to these destinations would have to roll another back first.
pub(crate) fn has_open_journal(destinations: &[Destination]) -> bool {
    !with_open_journal(destinations).is_empty()
}

/// Those of these destinations that have a journal, and the others with one whose write concerns the same folders.
pub(super) fn with_open_journal(destinations: &[Destination]) -> Vec<Destination> {
    let mut found: Vec<_> = destinations.iter().filter(|own| own.journal_path().exists()).cloned().collect();
    let Some(first) = destinations.first() else { return found };
    let own_paths: Vec<_> = destinations.iter().map(Destination::journal_path).collect();
    let paths = fs::read_dir(first.scopes_folder()).into_iter().flatten().flatten();
    for path in paths.map(|scope| Destination::journal_in(&scope.path())).filter(|path| !own_paths.contains(path)) {
        let Some(Outline { destination: other, .. }) = Outline::read(&path, &first.data) else { continue };
        // The paths differ if the folder has become a link to another since.
        if other.journal_path() == path && destinations.iter().any(|own| concerns(&other, own)) {
            found.push(other);
        }
    }
    found
}

fn concerns(other: &Destination, own: &Destination) -> bool {
    let theirs = other.folders();
    own.folders().iter().any(|folder| {
        theirs.iter().any(|their| their.starts_with(folder) || folder.starts_with(their))
            || other.dir.as_ref().is_some_and(|dir| dir.starts_with(folder))
    })
}
