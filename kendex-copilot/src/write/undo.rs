//! Takes writes back: the last one that was made in a folder, or one that was interrupted.

use std::path::Path;

use super::change::FileChange;
use super::destination::Destination;
use super::exclusion::default_wait_ms;
use super::history::FinishedWrite;
use super::outcome::{InstallOutcome, InstallTarget, UndoOutcome};
use super::pending::has_open_journal;
use super::reversal::Reversal;
use super::target;
use super::transaction::Transaction;
use crate::scope::InstallScope;
use crate::{Options, Result};

/// Takes back the last fix, edit or install that was made in `dir` or for it, with every byte and mode.
///
/// A file that has changed since is left as it is, and listed as `spared`. A second call takes back the write before
/// that one. Of `options`, only `home` and `env` count: they say where the journals are.
///
/// # Errors
///
/// If the folder does not exist, if another writer does not finish in time, or if a file cannot be written. After an
/// error the write is not taken back in part, and the call can be repeated.
pub fn undo(dir: impl AsRef<Path>, options: &Options) -> Result<UndoOutcome> {
    undo_observed(dir, options, |_| Ok(()))
}

/// Like [`undo()`], for the writes whose requests named this `data_folder`.
pub fn undo_from(dir: impl AsRef<Path>, data_folder: impl AsRef<Path>, options: &Options) -> Result<UndoOutcome> {
    undo_in(project(dir.as_ref(), Some(data_folder.as_ref()), options)?, |_| Ok(()))
}

/// [`undo()`], with a call before each step that changes the disk. An error from it cancels and rolls back.
pub fn undo_observed(
    dir: impl AsRef<Path>,
    options: &Options,
    observer: impl FnMut(&Path) -> Result<()>,
) -> Result<UndoOutcome> {
    undo_in(project(dir.as_ref(), None, options)?, observer)
}

fn undo_in(here: Destination, mut observer: impl FnMut(&Path) -> Result<()>) -> Result<UndoOutcome> {
    let last = FinishedWrite::last_in(&here);
    let destinations: Vec<_> =
        [&here].into_iter().chain(last.iter().flat_map(FinishedWrite::destinations)).cloned().collect();
    if last.is_none() && !has_open_journal(&destinations) {
        return Ok(UndoOutcome::default());
    }
    Transaction::begin(&destinations, default_wait_ms(), &mut observer, None)?.undo(&here)
}

/// What an undo in this project would change. Nothing if one of those files has changed since, or is not `wanted`.
pub(crate) fn reversal_of_last_write(project: &InstallTarget, wanted: fn(&str) -> bool) -> Option<Vec<FileChange>> {
    let last = FinishedWrite::last_in(&Destination::new(InstallScope::Project, project).ok()?)?;
    let mut changes = Vec::new();
    for (journal, destination) in last.journals().ok()? {
        journal.steps.iter().all(|step| wanted(&step.path)).then_some(())?;
        let reversal =
            Reversal::of_finished(&journal, &destination).ok().filter(|reversal| reversal.spared.is_empty())?;
        changes.extend(reversal.batch.changes);
    }
    Some(changes)
}

/// Rolls back the writes that were interrupted in `dir`, around it or inside it. If there is none, it writes nothing.
pub(crate) fn recover(dir: &Path, options: &Options) -> Result<InstallOutcome> {
    // Without such a folder, or without a data folder, there is no journal either.
    let destinations = Vec::from_iter(project(dir, None, options).ok());
    if !has_open_journal(&destinations) {
        return Ok(InstallOutcome::default());
    }
    Transaction::begin(&destinations, default_wait_ms(), &mut |_| Ok(()), None)?.commit(&[])
}

fn project(dir: &Path, data_folder: Option<&Path>, options: &Options) -> Result<Destination> {
    Destination::new(InstallScope::Project, &target::find(dir, InstallScope::Project, data_folder, options)?)
}
