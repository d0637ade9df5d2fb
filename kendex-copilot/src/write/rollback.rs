//! Carries out the reversal of a write that did not finish. It can itself be interrupted, and worked out again.

use std::path::Path;

use super::change::FileChange;
use super::content::{self, Writing};
use super::destination::Destination;
use super::exclusion::SharedFileLocks;
use super::folders::FolderMaker;
use super::journal::Journal;
use super::reversal::Reversal;
use super::trash::Trash;
use crate::Result;

/// A call before each step that changes the disk. An error from it cancels.
pub(super) type Observer<'a> = &'a mut dyn FnMut(&Path) -> Result<()>;

/// Makes the changes, and then deletes the journal.
pub(super) fn carry_out(
    reversal: &Reversal,
    journal: &Journal,
    destination: &Destination,
    locks: SharedFileLocks,
    trash: &mut Trash,
    observer: Observer,
) -> Result<()> {
    let (batch, temporary) = (&reversal.batch, journal.temporary_name(destination));
    for real in journal.steps.iter().filter_map(|step| destination.real_path(&step.path).ok()) {
        // What stopped the write may stop this too, and must not stop the rollback.
        let _ = content::discard_staged(&real, &temporary);
    }
    reversal.keep_displaced(trash)?;
    let folders = FolderMaker::new(&batch.folder_modes, destination);
    for change in &batch.changes {
        observer(&change.real)?;
        put_back(change, &change.confirm_place(destination)?, &temporary, &folders, trash)?;
    }
    for real in batch.empty_folders.iter().filter_map(|place| destination.real_path(place).ok()) {
        // Someone's file may stand there by now.
        let _ = folders.create(&real);
    }
    journal.tidy(destination, batch, locks)?;
    journal.unmark(destination, batch)?;
    content::remove_file(&destination.journal_path())
}

fn put_back(change: &FileChange, real: &Path, temporary: &str, folders: &FolderMaker, trash: &mut Trash) -> Result<()> {
    if let (Some(now), Some(writing)) = (&change.before, change.to_trash) {
        trash.keep(&change.place, now, writing)?;
    }
    match &change.after {
        None => content::remove_file(real),
        Some(old) if folders.make_room(real).is_err() => trash.keep(&change.place, old, Writing::NewDurable),
        Some(old) => {
            old.stage(real, temporary, Writing::Replacement, None)?;
            content::commit(real, temporary)
        }
    }
}
