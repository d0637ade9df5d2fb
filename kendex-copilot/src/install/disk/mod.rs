//! The files of one scope: where they are, how a plan reads them, how a set of changes is written whole or not at all,
//! and how it is taken back. Nothing here knows a declaration, so installs and single edits share it.

mod change;
mod content;
mod destination;
mod exclusion;
mod folders;
mod history;
mod journal;
mod lock;
mod lock_files;
mod marker;
mod order;
mod pending;
mod reversal;
mod rollback;
mod snapshot;
mod still;
mod stored;
mod transaction;
mod trash;

pub(super) use change::{Batch, FileChange, changed_meanwhile};
pub(super) use content::{Content, EXECUTABLE, PLAIN, PRIVATE, Writing};
pub(super) use destination::{Destination, Reach, below, conflict, folders_above};
pub(super) use folders::mode_of_folder;
pub(super) use history::FinishedWrite;
pub(super) use lock::{ItemKey, Lock, LockedEntry, LockedItem, Original, Originals};
pub(super) use lock_files::LockFiles;
pub(crate) use marker::WRITE_MARKER;
pub(super) use order::put_in_order;
pub(super) use pending::{Rollback, has_open_journal};
pub(super) use snapshot::{Snapshot, obstacle, refuse_read_only};
pub(super) use still::StillDisk;
pub(super) use transaction::Transaction;
