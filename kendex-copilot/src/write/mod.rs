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
mod outcome;
mod pending;
pub(crate) mod preview;
mod reversal;
pub(crate) mod review;
mod rollback;
mod snapshot;
pub(crate) mod staging;
mod stored;
pub(crate) mod target;
mod transaction;
mod trash;
mod undo;
pub(crate) mod unified;

pub(crate) use change::{Batch, FileChange};
pub(crate) use content::{Content, EXECUTABLE, PLAIN, PRIVATE, Writing, unix_mode};
pub(crate) use destination::{Destination, Reach, below, conflict, folders_above};
pub(crate) use exclusion::default_wait_ms;
pub(crate) use folders::mode_of_folder;
pub(crate) use lock::{ItemKey, Lock, LockedEntry, LockedItem, Original, Originals};
pub(crate) use lock_files::LockFiles;
pub(crate) use marker::WRITE_MARKER;
pub(crate) use order::put_in_order;
pub use outcome::{InstallAction, InstallChange, InstallOutcome, InstallTarget, UndoOutcome};
pub(crate) use pending::{Rollback, has_open_journal};
pub(crate) use snapshot::{Snapshot, refusal_of, refuse_read_only};
pub(crate) use transaction::Transaction;
pub(crate) use undo::{recover, reversal_of_last_write};
pub use undo::{undo, undo_from, undo_observed};
