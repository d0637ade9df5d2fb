//! What an apply is about to change, saved before it starts so that it can be undone.
//! `docs/install-formats.md` specifies the format.
//!
//! Journals live in the data folder, never in a checkout, and are checked like a lock all the same.

use std::path::Path;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde::{Deserialize, Serialize};

use super::change::{Batch, FileChange};
use super::content::{self, Content, Writing};
use super::destination::{Destination, Reach};
use super::stored;
use crate::files::{Disk, FileSystem};
use crate::{Error, Result, limits};

/// Version 2 adds the stamp and the reach, and may name the records of a lock.
const VERSION: u64 = 2;

/// An apply removes one set of files and creates another, each with its records, beside the shared files and the lock.
const MOST_STEPS: usize = 4 * limits::INSTALL_FILES + 3;

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Journal {
    version: u64,
    /// Absent in version 1.
    #[serde(default)]
    pub(super) stamp: Option<Stamp>,
    #[serde(default)]
    pub(super) reach: Reach,
    pub(super) steps: Vec<Step>,
    /// The folders that the apply creates, outermost first.
    #[serde(default)]
    pub(super) folders: Vec<String>,
    /// The shared files beside which the apply creates a `FILE.lock`.
    #[serde(default)]
    pub(super) lock_files: Vec<String>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Step {
    pub(super) path: String,
    /// `None` if there was no file.
    before: Option<Saved>,
    /// The hash of the new bytes, or `None` for a removal.
    pub(super) after: Option<String>,
}

#[derive(Serialize, Deserialize)]
struct Saved {
    base64: String,
    mode: u32,
}

/// The time of modification that one apply gives to every file that it writes, in microseconds since 1970.
///
/// It tells the apply's own file from one with the same bytes that git or a person has put there since.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Stamp(u64);

impl Stamp {
    /// The microseconds to which file systems round a time down: most do not, exFAT has 10 ms, HFS+ 1 s and FAT 2 s.
    const RESOLUTIONS: [u64; 5] = [1, 1_000, 10_000, 1_000_000, 2_000_000];

    fn now() -> Self {
        Self(SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_micros() as u64)
    }

    pub(super) fn time(self) -> SystemTime {
        UNIX_EPOCH + Duration::from_micros(self.0)
    }

    pub(super) fn is_on(self, file: &Path) -> bool {
        let modified = file.metadata().and_then(|found| found.modified()).ok();
        let Some(age) = modified.and_then(|time| time.duration_since(UNIX_EPOCH).ok()) else { return false };
        Self::RESOLUTIONS.iter().any(|unit| age == Duration::from_micros(self.0 - self.0 % unit))
    }
}

impl Journal {
    pub(super) fn new(batch: &Batch, reach: Reach, lock_files: Vec<String>) -> Self {
        let steps = batch.changes.iter().map(Step::new).collect();
        Self {
            version: VERSION,
            stamp: Some(Stamp::now()),
            reach,
            steps,
            folders: batch.new_folders.clone(),
            lock_files,
        }
    }

    /// The journal of an apply that has not finished.
    pub(super) fn pending(destination: &Destination) -> Result<Option<Self>> {
        let path = destination.journal_path();
        let bytes = content::absent_as_none(Disk.read(&path, limits::JOURNAL_BYTES));
        let Some(bytes) = bytes.map_err(|error| Error::io(&path, &error))? else { return Ok(None) };
        let Ok([journal]) = <[Self; 1]>::try_from(stored::decode(&bytes, &path, VERSION)?) else {
            return Err(stored::damaged(&path, "it holds more than one document"));
        };
        match journal.fault(&destination.reaching(journal.reach)) {
            Some(fault) => Err(stored::damaged(&path, &fault)),
            None => Ok(Some(journal)),
        }
    }

    fn fault(&self, destination: &Destination) -> Option<String> {
        if self.steps.len().max(self.folders.len()) > MOST_STEPS {
            return Some("it has more steps than any install".into());
        }
        let stray_file = self.steps.iter().map(|step| &step.path).find(|place| !destination.allows_file(place));
        let stray_folder = self.folders.iter().find(|place| !destination.allows_folder(place));
        let stray_lock_file = self.lock_files.iter().find(|place| !destination.is_shared(place));
        let place = stray_file.or(stray_folder).or(stray_lock_file)?;
        Some(format!("{place:.200?} is not a place that an install writes"))
    }

    pub(super) fn save(&self, destination: &Destination) -> Result<()> {
        let path = destination.journal_path();
        Content { bytes: stored::encode(self)?, mode: content::PRIVATE }.write(&path, Writing::NewDurable)?;
        #[cfg(unix)]
        if let Some(folder) = path.parent() {
            let synced = std::fs::File::open(folder).and_then(|folder| folder.sync_all());
            synced.map_err(|error| Error::io(folder, &error))?;
        }
        Ok(())
    }

    /// The shared files among its steps.
    pub(super) fn shared_files(&self, destination: &Destination) -> Vec<String> {
        self.steps.iter().map(|step| &step.path).filter(|place| destination.is_shared(place)).cloned().collect()
    }
}

impl Step {
    fn new(change: &FileChange) -> Self {
        Self {
            path: change.place.clone(),
            before: change.before.as_ref().map(|old| Saved { base64: STANDARD.encode(&old.bytes), mode: old.mode }),
            after: change.after.as_ref().map(Content::hash),
        }
    }

    pub(super) fn old_content(&self, destination: &Destination) -> Result<Option<Content>> {
        let Some(Saved { base64, mode }) = &self.before else { return Ok(None) };
        let bytes = STANDARD.decode(base64).map_err(|_| stored::damaged(&destination.journal_path(), "bad base64"))?;
        Ok(Some(Content { bytes, mode: mode & 0o777 }))
    }
}
