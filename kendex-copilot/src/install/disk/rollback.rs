//! Undoes an apply that did not finish, and nothing that anyone else has done since.

use std::collections::HashMap;
use std::path::Path;

use super::change::FileChange;
use super::content::{self, Content, Writing};
use super::destination::Destination;
use super::exclusion::SharedFileLocks;
use super::journal::{Journal, Step};
use super::lock_files::LockFiles;
use super::snapshot::Snapshot;
use super::trash::Trash;
use crate::Result;

/// A call before each step that changes the disk. An error from it cancels.
pub(super) type Observer<'a> = &'a mut dyn FnMut(&Path) -> Result<()>;

/// What it takes to undo a journal, as the disk is now.
pub(crate) struct Rollback {
    journal: Journal,
    /// The files to put back or to remove, in the order in which to do it.
    pub(crate) changes: Vec<FileChange>,
    /// The old content of files that someone else has changed since. They stay as they are, and this goes to the trash.
    displaced: Vec<(String, Content)>,
}

impl Rollback {
    /// The rollback of an apply that was interrupted, if one was.
    pub(crate) fn pending(destination: &Destination) -> Result<Option<Self>> {
        Journal::pending(destination)?.map(|journal| Self::of_interrupted(journal, destination)).transpose()
    }

    /// Anything may have happened since, such as a `git pull` that brought the very files which the apply was writing.
    pub(super) fn of_interrupted(journal: Journal, destination: &Destination) -> Result<Self> {
        let (destination, stamp) = (&destination.reaching(journal.reach), journal.stamp);
        let newer_lock = files_of_newer_lock(&journal, destination)?;
        let is_own_work = |_: usize, step: &Step, real: &Path, now: Option<&Content>| {
            let has_stamp = now.is_some() && stamp.is_some_and(|stamp| stamp.is_on(real));
            match &newer_lock {
                // Nothing but its absence shows a removal, and version 1 has no stamp.
                None => has_stamp || now.is_none() || stamp.is_none(),
                // What the newer lock vouches for stays: a file that it lists, and the absence of one that it does not.
                Some(files) => match now {
                    Some(now) => has_stamp && files.get(&step.path) != Some(&now.fingerprint()),
                    None => files.contains_key(&step.path),
                },
            }
        };
        Self::new(journal, destination, Some(Writing::New), is_own_work)
    }

    /// The rollback of an apply that has just failed, after it had taken its first `taken` steps.
    pub(super) fn of_failed(journal: Journal, destination: &Destination, taken: usize) -> Result<Self> {
        Self::new(journal, destination, None, |number, _, _, _| number < taken)
    }

    /// `is_own_work` is asked of each file that is as its step leaves it, and says whether the step made it so.
    fn new(
        journal: Journal,
        destination: &Destination,
        to_trash: Option<Writing>,
        is_own_work: impl Fn(usize, &Step, &Path, Option<&Content>) -> bool,
    ) -> Result<Self> {
        let (mut changes, mut displaced) = (Vec::new(), Vec::new());
        for (number, step) in journal.steps.iter().enumerate().rev() {
            let (place, old) = (step.path.clone(), step.old_content(destination)?);
            // The place may have become something that an install does not touch, such as a link.
            let found = destination.real_path(&place).and_then(|real| Ok((Content::read_if_file(&real)?, real)));
            match found {
                Ok((now, _)) if now == old => {}
                Ok((now, real))
                    if now.as_ref().map(Content::hash) == step.after
                        && is_own_work(number, step, &real, now.as_ref()) =>
                {
                    changes.push(FileChange { place, real, before: now, after: old, to_trash });
                }
                _ => displaced.extend(old.map(|old| (place, old))),
            }
        }
        Ok(Self { journal, changes, displaced })
    }

    /// Makes the changes, and then deletes the journal. It can itself be interrupted, and worked out again.
    pub(super) fn carry_out(
        &self,
        destination: &Destination,
        locks: SharedFileLocks,
        trash: &mut Trash,
        observer: Observer,
    ) -> Result<()> {
        for real in self.journal.steps.iter().filter_map(|step| destination.real_path(&step.path).ok()) {
            // What stopped the apply may stop this too, and must not stop the rollback.
            let _ = content::discard_staged(&real);
        }
        for (place, old) in &self.displaced {
            trash.keep(place, old, Writing::NewDurable)?;
        }
        for change in &self.changes {
            observer(&change.real)?;
            undo(change, trash)?;
        }
        locks.release(destination, &self.journal.lock_files)?;
        self.journal.folders.iter().rev().for_each(|place| destination.remove_if_empty(place));
        content::remove_file(&destination.journal_path())
    }
}

fn undo(change: &FileChange, trash: &mut Trash) -> Result<()> {
    if let (Some(now), Some(writing)) = (&change.before, change.to_trash) {
        trash.keep(&change.place, now, writing)?;
    }
    match &change.after {
        None => content::remove_file(&change.real),
        // Someone's files may stand where the old one or its folder was.
        Some(old) if content::make_room(&change.real).is_err() => trash.keep(&change.place, old, Writing::NewDurable),
        Some(old) => old.write(&change.real, Writing::Replacement),
    }
}

/// The fingerprint of each installed file by place, if someone else has written the lock since the journal was saved.
fn files_of_newer_lock(journal: &Journal, destination: &Destination) -> Result<Option<HashMap<String, String>>> {
    if !has_newer_lock_file(journal, destination)? && !has_lost_lock_file(journal, destination) {
        return Ok(None);
    }
    let lock = LockFiles::read(&Snapshot::new(destination, &[]))?.lock;
    Ok(Some(lock.items.into_values().flat_map(|item| item.files).collect()))
}

/// Whether a file of the lock is neither the old one nor the one that the apply wrote.
fn has_newer_lock_file(journal: &Journal, destination: &Destination) -> Result<bool> {
    for step in journal.steps.iter().filter(|step| destination.is_lock(&step.path)) {
        let real = destination.real_path(&step.path)?;
        let Some(now) = Content::read(&real)? else { continue };
        let is_old = step.old_content(destination)?.is_some_and(|old| old.fingerprint() == now.fingerprint());
        if !is_old && !journal.stamp.is_some_and(|stamp| stamp.is_on(&real)) {
            return Ok(true);
        }
    }
    Ok(false)
}

/// Whether a file of the lock is gone as planned, with nothing to show that the apply removed it.
fn has_lost_lock_file(journal: &Journal, destination: &Destination) -> bool {
    let seems_taken = |step: &Step| {
        let path = destination.path(&step.path);
        if step.after.is_some() { journal.stamp.is_some_and(|stamp| stamp.is_on(&path)) } else { !path.is_file() }
    };
    let (of_lock, others): (Vec<_>, Vec<_>) = journal.steps.iter().partition(|step| destination.is_lock(&step.path));
    let has_lost_one = of_lock.iter().any(|step| step.after.is_none() && seems_taken(step));
    // The lock is written last, so the apply cannot have got there while an earlier step is still open.
    let is_out_of_turn = !others.into_iter().all(seems_taken);
    // A removal that is complete leaves no stamp. Whoever made it, nothing is left to undo.
    let is_complete_removal = journal.steps.iter().all(|step| step.after.is_none() && seems_taken(step));
    has_lost_one && (is_out_of_turn || is_complete_removal)
}
