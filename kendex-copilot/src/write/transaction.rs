//! The only code that starts a write: it makes a set of changes whole or not at all.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::change::{Batch, FileChange, changed_meanwhile};
use super::content::{self, Content};
use super::destination::{Destination, conflict};
use super::exclusion::{FolderLocks, SharedFileLocks, busy, lock_file};
use super::folders::{FolderMaker, mode_of_folder};
use super::history::{self, FinishedWrite};
use super::journal::{Journal, Outline, Stamp};
use super::outcome::{InstallOutcome, UndoOutcome};
use super::pending::with_open_journal;
use super::reversal::{self, Reversal};
use super::review::Review;
use super::rollback::{self, Observer};
use super::trash::Trash;
use crate::{Error, Result};

pub(crate) struct Transaction<'a> {
    wait: Duration,
    observer: Observer<'a>,
    trash: Trash,
    folder_locks: FolderLocks,
    changed: Vec<PathBuf>,
    spared: Vec<PathBuf>,
    recovered: bool,
    /// The fixes, edits and installs that were interrupted, and are now rolled back.
    rolled_back: Vec<Outline>,
}

/// What a transaction writes.
#[derive(Clone, Copy, PartialEq)]
enum Purpose {
    Apply,
    Undo,
}

/// A batch whose journal is saved, and which is being written.
struct OpenBatch<'a> {
    destination: &'a Destination,
    batch: &'a Batch,
    journal: Journal,
    temporary: String,
    folders: FolderMaker,
    locks: SharedFileLocks,
    /// How many of its changes are made.
    taken: usize,
}

impl<'a> Transaction<'a> {
    /// Becomes the only writer of these destinations, and rolls back what was interrupted in, around or inside them.
    ///
    /// `review` sees each change of a destination's own rollback before the first is made, and may refuse it.
    pub(crate) fn begin(
        destinations: &[Destination],
        wait_ms: u32,
        observer: Observer<'a>,
        review: Option<&Review>,
    ) -> Result<Self> {
        let first = destinations.first().ok_or_else(|| Error::invalid("the plan names no folder to write in"))?;
        let wait = Duration::from_millis(wait_ms.into());
        let (folder_locks, interrupted) = lock_with_interrupted(destinations, Instant::now() + wait)?;
        let mut transaction = Self {
            wait,
            observer,
            trash: Trash::new(first),
            folder_locks,
            changed: Vec::new(),
            spared: Vec::new(),
            recovered: false,
            rolled_back: Vec::new(),
        };
        for written in &interrupted {
            let is_own = destinations.iter().any(|own| own.is(written));
            transaction.recover(written, review.filter(|_| is_own))?;
        }
        Ok(transaction)
    }

    fn recover(&mut self, destination: &Destination, review: Option<&Review>) -> Result<()> {
        let Some(journal) = Journal::pending(destination)? else { return Ok(()) };
        let destination = &destination.reaching(journal.reach);
        let (mut locks, deadline) = (SharedFileLocks::default(), Instant::now() + self.wait);
        for place in journal.shared_files(destination) {
            locks.acquire(destination, &place, false, deadline)?;
        }
        self.recovered = true;
        if reversal::is_complete(&journal, destination) {
            let rest = Batch { emptied_folders: journal.old_folders.keys().cloned().collect(), ..Batch::default() };
            journal.tidy(destination, &rest, locks)?;
            journal.unmark(destination, &rest)?;
            return close(&[destination], if journal.undo { Purpose::Undo } else { Purpose::Apply });
        }
        let reversal = Reversal::of_interrupted(&journal, destination)?;
        if let Some(review) = review {
            reversal.batch.changes.iter().try_for_each(|change| review.check_rollback(change, destination))?;
        }
        rollback::carry_out(&reversal, &journal, destination, locks, &mut self.trash, self.observer)?;
        self.changed.extend(reversal.batch.changes.iter().map(|change| destination.path(&change.place)));
        self.spared.extend(reversal.spared.iter().map(|file| destination.path(&file.place)));
        self.rolled_back.extend((!journal.undo).then(|| Outline::of(&journal, destination)));
        Ok(())
    }

    /// Writes each batch to its destination. If one fails, all are rolled back.
    pub(crate) fn commit(mut self, batches: &[(&Destination, &Batch)]) -> Result<InstallOutcome> {
        let batches: Vec<_> = batches.iter().copied().filter(|(_, batch)| !batch.changes.is_empty()).collect();
        self.write_all(&batches, Purpose::Apply)?;
        Ok(InstallOutcome { changed: self.changed, trash: self.trash.into_folder(), recovered: self.recovered })
    }

    /// Takes back the last write in the folder of `here`. If that one was interrupted, its rollback has done so.
    pub(crate) fn undo(mut self, here: &Destination) -> Result<UndoOutcome> {
        let mut undone = self.rolled_back.iter().any(|write| write.belongs_to(here.identity()));
        if !undone && let Some(write) = FinishedWrite::last_in(here) {
            self.take_back(write)?;
            undone = true;
        }
        let Self { mut changed, mut spared, trash, recovered, .. } = self;
        for paths in [&mut changed, &mut spared] {
            paths.sort();
            paths.dedup();
        }
        Ok(UndoOutcome { undone, changed, spared, trash: trash.into_folder(), recovered })
    }

    fn take_back(&mut self, write: FinishedWrite) -> Result<()> {
        let mut reversals = Vec::new();
        for (journal, destination) in write.journals()? {
            if !self.folder_locks.cover(&destination) {
                return Err(conflict(destination.identity(), "was written while the undo was waiting: try again"));
            }
            let reversal = Reversal::of_finished(&journal, &destination)?;
            reversal.keep_displaced(&mut self.trash)?;
            self.spared.extend(reversal.spared.iter().map(|file| destination.path(&file.place)));
            reversals.push((destination, reversal.batch));
        }
        let batches = Vec::from_iter(reversals.iter().map(|(destination, batch)| (destination, batch)));
        self.write_all(&batches, Purpose::Undo)?;
        write.forget()
    }

    fn write_all(&mut self, batches: &[(&Destination, &Batch)], purpose: Purpose) -> Result<()> {
        let mut open = Vec::new();
        let written = batches.iter().try_for_each(|(destination, batch)| {
            let mut opened = self.open(destination, batch, purpose)?;
            let written = self.write_batch(&mut opened);
            open.push(opened);
            written
        });
        if let Err(error) = written {
            return Err(self.roll_back(open, error));
        }
        for OpenBatch { destination, batch, journal, locks, .. } in &mut open {
            journal.tidy(destination, batch, std::mem::take(locks))?;
        }
        // From here on the write counts as made, even if it is killed before its journals are closed.
        for OpenBatch { destination, batch, journal, .. } in &open {
            journal.unmark(destination, batch)?;
            self.changed.extend(batch.changes.iter().map(|change| destination.path(&change.place)));
        }
        close(&Vec::from_iter(open.iter().map(|open| open.destination)), purpose)
    }

    fn open<'b>(&mut self, destination: &'b Destination, batch: &'b Batch, purpose: Purpose) -> Result<OpenBatch<'b>> {
        let lacks_lock_file = |place: &&String| {
            destination.is_shared(place)
                && lock_file(destination, place).is_some_and(|path| path.symlink_metadata().is_err())
        };
        let new_lock_files = batch.changes.iter().map(|change| &change.place).filter(lacks_lock_file);
        let mut journal = Journal::new(batch, destination, new_lock_files.cloned().collect());
        journal.undo = purpose == Purpose::Undo;
        let (temporary, folders) =
            (journal.temporary_name(destination), FolderMaker::new(&batch.folder_modes, destination));
        (self.observer)(&destination.journal_path())?;
        history::prepare(destination)?;
        journal.save(destination)?;
        Ok(OpenBatch { destination, batch, journal, temporary, folders, locks: SharedFileLocks::default(), taken: 0 })
    }

    fn write_batch(&mut self, open: &mut OpenBatch) -> Result<()> {
        let (destination, deadline) = (open.destination, Instant::now() + self.wait);
        open.journal.mark(destination, &open.folders)?;
        for change in open.batch.changes.iter().filter(|change| destination.is_shared(&change.place)) {
            // The CLI's lock file stands beside the shared file, so their folder comes first.
            self.make_room(open, change)?;
            open.locks.acquire(destination, &change.place, true, deadline)?;
        }
        for change in &open.batch.changes {
            self.write(open, change)?;
            open.taken += 1;
        }
        for place in &open.batch.empty_folders {
            let real = destination.real_path(place)?;
            if !real.is_dir() {
                (self.observer)(&real)?;
                open.folders.create(&real)?;
            }
        }
        (self.observer)(&destination.journal_path())
    }

    fn write(&mut self, open: &OpenBatch, change: &FileChange) -> Result<()> {
        if let (Some(old), Some(writing)) = (&change.before, change.to_trash) {
            (self.observer)(&self.trash.path(&change.place))?;
            self.trash.keep(&change.place, old, writing)?;
        }
        if let Some(new) = &change.after {
            self.make_room(open, change)?;
            (self.observer)(&change.real)?;
            let (writing, stamp) = (open.batch.writing_of(change), open.journal.stamp.map(Stamp::time));
            new.stage(&change.confirm_place(open.destination)?, &open.temporary, writing, stamp)?;
        }
        (self.observer)(&change.real)?;
        let real: &Path = &change.confirm_place(open.destination)?;
        if Content::read(real)? != change.before {
            return Err(changed_meanwhile(real));
        }
        if change.after.is_some() { content::commit(real, &open.temporary) } else { content::remove_file(real) }
    }

    fn make_room(&mut self, open: &OpenBatch, change: &FileChange) -> Result<()> {
        if change.before.is_some() {
            return Ok(());
        }
        match change.real.parent().filter(|folder| !folder.is_dir()) {
            Some(folder) => (self.observer)(folder)?,
            None if mode_of_folder(&change.real).is_none() => return Ok(()),
            None => {}
        }
        open.folders.make_room(&change.confirm_place(open.destination)?)
    }

    /// Undoes what was written, and gives back the error that stopped it.
    fn roll_back(&mut self, open: Vec<OpenBatch>, mut error: Error) -> Error {
        for OpenBatch { destination, journal, locks, taken, .. } in open.into_iter().rev() {
            let undone = Reversal::of_failed(&journal, destination, taken).and_then(|reversal| {
                rollback::carry_out(&reversal, &journal, destination, locks, &mut self.trash, &mut |_| Ok(()))
            });
            if let Err(second) = undone {
                error.message += &format!("; the next write will finish the rollback, which stopped at: {second}");
            }
        }
        error
    }
}

/// Locks the destinations, and with them those whose interrupted writes must be rolled back first, which it gives.
fn lock_with_interrupted(destinations: &[Destination], deadline: Instant) -> Result<(FolderLocks, Vec<Destination>)> {
    let mut interrupted = with_open_journal(destinations);
    loop {
        let locks = FolderLocks::acquire(&[destinations, &interrupted].concat(), deadline)?;
        // The writer that we have waited for may have finished, or may have been killed.
        interrupted = with_open_journal(destinations);
        match interrupted.iter().find(|written| !locks.cover(written)) {
            None => return Ok((locks, interrupted)),
            Some(written) if Instant::now() > deadline => return Err(busy(written.identity())),
            Some(_) => {}
        }
    }
}

/// Puts away the journals of a write that is complete.
fn close(destinations: &[&Destination], purpose: Purpose) -> Result<()> {
    match purpose {
        Purpose::Apply => history::record(destinations),
        Purpose::Undo => {
            destinations.iter().try_for_each(|destination| content::remove_file(&destination.journal_path()))
        }
    }
}
