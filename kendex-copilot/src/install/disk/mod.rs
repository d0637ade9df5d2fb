//! The files of one scope: where they are, how a plan reads them, and how a set of changes is written whole or not at
//! all. Nothing here knows a declaration, so installs and single edits share it.

mod change;
mod content;
mod destination;
mod exclusion;
mod journal;
mod lock;
mod lock_files;
mod rollback;
mod snapshot;
mod still;
mod stored;
mod transaction;
mod trash;

pub(super) use change::{Batch, FileChange, changed_meanwhile};
pub(super) use content::{Content, EXECUTABLE, PLAIN, PRIVATE, Writing};
pub(super) use destination::{Destination, Reach, below, conflict, folders_above};
pub(super) use lock::{ItemKey, Lock, LockedEntry, LockedItem, Original, Originals};
pub(super) use lock_files::LockFiles;
pub(super) use rollback::Rollback;
pub(super) use snapshot::{Snapshot, obstacle, refuse_read_only};
pub(super) use still::StillDisk;
pub(super) use transaction::Transaction;
