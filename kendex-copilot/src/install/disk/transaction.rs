//! The only code that starts a write: it makes a set of changes whole or not at all.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::change::{Batch, FileChange, changed_meanwhile};
use super::content::{self, Content, Writing};
use super::destination::Destination;
use super::exclusion::{ScopeLock, SharedFileLocks, lock_file};
use super::journal::{Journal, Stamp};
use super::rollback::{Observer, Rollback};
use super::trash::Trash;
use crate::install::outcome::InstallOutcome;
use crate::{Error, Result};

pub(crate) struct Transaction<'a> {
    wait: Duration,
    observer: Observer<'a>,
    trash: Trash,
    scope_locks: Vec<ScopeLock>,
    changed: Vec<PathBuf>,
    recovered: bool,
}

/// A batch whose journal is saved, and which is being written.
struct OpenBatch<'a> {
    destination: &'a Destination,
    batch: &'a Batch,
    journal: Journal,
    locks: SharedFileLocks,
    /// How many of its changes are made.
    taken: usize,
}

impl<'a> Transaction<'a> {
    /// A transaction that holds no scope yet. Its folder in the trash is named after `destination`.
    pub(crate) fn new(destination: &Destination, wait_ms: u32, observer: Observer<'a>) -> Self {
        Self {
            wait: Duration::from_millis(wait_ms.into()),
            observer,
            trash: Trash::new(destination),
            scope_locks: Vec::new(),
            changed: Vec::new(),
            recovered: false,
        }
    }

    /// Becomes the only writer of a scope, and rolls back an apply that was interrupted there.
    ///
    /// `review` sees each change of that rollback before the first is made, and may refuse it.
    pub(crate) fn enter(
        &mut self,
        destination: &Destination,
        review: impl Fn(&FileChange) -> Result<()>,
    ) -> Result<()> {
        self.scope_locks.push(ScopeLock::acquire(destination, Instant::now() + self.wait)?);
        let Some(journal) = Journal::pending(destination)? else { return Ok(()) };
        let destination = &destination.reaching(journal.reach);
        let (mut locks, deadline) = (SharedFileLocks::default(), Instant::now() + self.wait);
        for place in journal.shared_files(destination) {
            locks.acquire(destination, &place, false, deadline)?;
        }
        let rollback = Rollback::of_interrupted(journal, destination)?;
        rollback.changes.iter().try_for_each(review)?;
        rollback.carry_out(destination, locks, &mut self.trash, self.observer)?;
        self.changed.extend(rollback.changes.iter().map(|change| destination.path(&change.place)));
        self.recovered = true;
        Ok(())
    }

    /// Writes each batch to its destination, which must have been entered. If one fails, all are rolled back.
    pub(crate) fn commit(mut self, batches: &[(&Destination, &Batch)]) -> Result<InstallOutcome> {
        let mut open = Vec::new();
        let mut to_write = batches.iter().filter(|(_, batch)| !batch.changes.is_empty());
        let written = to_write.try_for_each(|(destination, batch)| {
            let mut opened = self.open(destination, batch)?;
            let written = self.write_batch(&mut opened);
            open.push(opened);
            written
        });
        if let Err(error) = written {
            return Err(self.roll_back(open, error));
        }
        for OpenBatch { destination, batch, journal, locks, .. } in open {
            locks.release(destination, &journal.lock_files)?;
            batch.emptied_folders.iter().rev().for_each(|place| destination.remove_if_empty(place));
            content::remove_file(&destination.journal_path())?;
            self.changed.extend(batch.changes.iter().map(|change| destination.path(&change.place)));
        }
        Ok(InstallOutcome { changed: self.changed, trash: self.trash.into_folder(), recovered: self.recovered })
    }

    fn open<'b>(&mut self, destination: &'b Destination, batch: &'b Batch) -> Result<OpenBatch<'b>> {
        let lacks_lock_file = |place: &&String| {
            destination.is_shared(place)
                && lock_file(destination, place).is_some_and(|path| path.symlink_metadata().is_err())
        };
        let new_lock_files = batch.changes.iter().map(|change| &change.place).filter(lacks_lock_file);
        let journal = Journal::new(batch, destination.reach, new_lock_files.cloned().collect());
        (self.observer)(&destination.journal_path())?;
        journal.save(destination)?;
        Ok(OpenBatch { destination, batch, journal, locks: SharedFileLocks::default(), taken: 0 })
    }

    fn write_batch(&mut self, open: &mut OpenBatch) -> Result<()> {
        let (destination, deadline) = (open.destination, Instant::now() + self.wait);
        for change in open.batch.changes.iter().filter(|change| destination.is_shared(&change.place)) {
            // The CLI's lock file stands beside the shared file, so their folder comes first.
            self.make_room(destination, change)?;
            open.locks.acquire(destination, &change.place, true, deadline)?;
        }
        for change in &open.batch.changes {
            self.write(destination, change, open.journal.stamp)?;
            open.taken += 1;
        }
        (self.observer)(&destination.journal_path())
    }

    fn write(&mut self, destination: &Destination, change: &FileChange, stamp: Option<Stamp>) -> Result<()> {
        if let (Some(old), Some(writing)) = (&change.before, change.to_trash) {
            (self.observer)(&self.trash.path(&change.place))?;
            self.trash.keep(&change.place, old, writing)?;
        }
        if let Some(new) = &change.after {
            self.make_room(destination, change)?;
            (self.observer)(&change.real)?;
            let writing = match change.before {
                Some(_) => Writing::Replacement,
                None => Writing::New,
            };
            new.stage(confirm_place(destination, change)?, writing, stamp.map(Stamp::time))?;
        }
        (self.observer)(&change.real)?;
        if Content::read(confirm_place(destination, change)?)? != change.before {
            return Err(changed_meanwhile(&change.real));
        }
        if change.after.is_some() { content::commit(&change.real) } else { content::remove_file(&change.real) }
    }

    fn make_room(&mut self, destination: &Destination, change: &FileChange) -> Result<()> {
        if change.before.is_some() {
            return Ok(());
        }
        if let Some(folder) = change.real.parent().filter(|folder| !folder.is_dir()) {
            (self.observer)(folder)?;
        }
        content::make_room(confirm_place(destination, change)?)
    }

    /// Undoes what was written, and gives back the error that stopped it.
    fn roll_back(&mut self, open: Vec<OpenBatch>, mut error: Error) -> Error {
        for OpenBatch { destination, journal, locks, taken, .. } in open.into_iter().rev() {
            let undone = Rollback::of_failed(journal, destination, taken)
                .and_then(|rollback| rollback.carry_out(destination, locks, &mut self.trash, &mut |_| Ok(())));
            if let Err(second) = undone {
                error.message += &format!("; the next apply will finish the rollback, which stopped at: {second}");
            }
        }
        error
    }
}

/// The file's real path. Fails if a link on the way to it has appeared or was retargeted.
fn confirm_place<'c>(destination: &Destination, change: &'c FileChange) -> Result<&'c Path> {
    if destination.real_path(&change.place)? == change.real {
        Ok(&change.real)
    } else {
        Err(changed_meanwhile(&change.real))
    }
}
