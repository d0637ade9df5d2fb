//! What a write is about to change, saved before it starts so that it can be rolled back, and later undone.
//! `docs/reference/install-formats.md` specifies the format.
//!
//! Journals live in the data folder, never in a checkout, and are checked like a lock all the same.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde::{Deserialize, Serialize};

use super::change::{Batch, FileChange};
use super::content::{self, Content, Writing};
use super::destination::{Destination, Reach, StoredDestination};
use super::exclusion::SharedFileLocks;
use super::folders::{self, Contents, FolderMaker, mode_of_folder};
use super::{marker, stored};
use crate::files::{Disk, FileSystem};
use crate::paths::relative_text;
use crate::scope::TEMPORARY;
use crate::{Error, Result, git, limits};

/// Version 2 adds the stamp and the reach, and may name the records of a lock. Version 3 adds the origin, and what
/// an undo needs to know of modes and folders.
const VERSION: u64 = 3;

/// An apply removes one set of files and creates another, each with its records, beside the shared files and the lock.
const MOST_STEPS: usize = 4 * limits::INSTALL_FILES + 3;

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Journal {
    version: u64,
    /// Absent in version 1.
    pub(super) stamp: Option<Stamp>,
    #[serde(default)]
    pub(super) reach: Reach,
    /// Absent before version 3.
    origin: Option<StoredDestination>,
    /// Whether the write is an undo. That leaves nothing in the history, so that a second undo is no redo.
    #[serde(default)]
    pub(super) undo: bool,
    /// Whether the marker is this write's own. One that was there before is another's, and stays.
    #[serde(default)]
    marker: bool,
    pub(super) steps: Vec<Step>,
    /// The folders that the apply creates, outermost first.
    #[serde(default)]
    pub(super) folders: Vec<String>,
    /// How many folders it creates from the scope's own upwards.
    #[serde(default)]
    pub(super) new_roots: usize,
    /// The folders that it may remove, with their modes.
    #[serde(default)]
    pub(super) old_folders: BTreeMap<String, u32>,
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
    /// The new mode, unless the umask decides it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) mode: Option<u32>,
    /// Where a moved file was before.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) from: Option<String>,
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

    pub(super) fn now() -> Self {
        Self(SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_micros() as u64)
    }

    pub(super) fn microseconds(self) -> u64 {
        self.0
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
    pub(super) fn new(batch: &Batch, destination: &Destination, lock_files: Vec<String>) -> Self {
        Self {
            version: VERSION,
            stamp: Some(Stamp::now()),
            reach: destination.reach,
            origin: Some(destination.origin()),
            undo: false,
            marker: !marker::is_set(destination),
            steps: batch.changes.iter().map(|change| Step::new(change, batch)).collect(),
            folders: batch.new_folders.iter().filter(|place| !destination.path(place).is_dir()).cloned().collect(),
            new_roots: folders::missing_roots(destination),
            old_folders: old_folders(batch, destination),
            lock_files,
        }
    }

    /// The journal of a write that has not finished.
    pub(super) fn pending(destination: &Destination) -> Result<Option<Self>> {
        Self::read(&destination.journal_path(), destination)
    }

    pub(super) fn read(path: &Path, destination: &Destination) -> Result<Option<Self>> {
        let bytes = content::absent_as_none(Disk.read(path, limits::JOURNAL_BYTES));
        let Some(bytes) = bytes.map_err(|error| Error::io(path, &error))? else { return Ok(None) };
        let Ok([journal]) = <[Self; 1]>::try_from(stored::decode(&bytes, path, VERSION)?) else {
            return Err(stored::damaged(path, "it holds more than one document"));
        };
        match journal.damage(&destination.reaching(journal.reach)) {
            Some(damage) => Err(stored::damaged(path, &damage)),
            None => Ok(Some(journal)),
        }
    }

    fn damage(&self, destination: &Destination) -> Option<String> {
        if self.steps.len() > MOST_STEPS {
            return Some("it has more steps than any install".into());
        }
        let stray_file = self.steps.iter().map(|step| &step.path).find(|place| !destination.allows_file(place));
        let mut folders = self.folders.iter().chain(self.old_folders.keys());
        let stray_folder = folders.find(|place| !destination.allows_folder(place));
        let stray_lock_file = self.lock_files.iter().find(|place| !destination.is_shared(place));
        let place = stray_file.or(stray_folder).or(stray_lock_file)?;
        Some(format!("{place:.200?} is not a place that an install writes"))
    }

    pub(super) fn save(&self, destination: &Destination) -> Result<()> {
        content::create_private_folder(&destination.state_folder())?;
        let saved = Content { bytes: stored::encode(self)?, mode: content::PRIVATE };
        saved.write(&destination.journal_path(), Writing::NewDurable)
    }

    /// Shows in the written folder that the saved journal is open, and makes sure that it survives a power cut.
    pub(super) fn mark(&self, destination: &Destination, folders: &FolderMaker) -> Result<()> {
        if self.marker {
            folders.create(destination.identity())?;
            marker::set(destination)?;
        }
        #[cfg(unix)]
        {
            let folder = destination.state_folder();
            let synced = std::fs::File::open(&folder).and_then(|folder| folder.sync_all());
            synced.map_err(|error| Error::io(&folder, &error))?;
        }
        Ok(())
    }

    /// Removes the CLI's lock files that the write has made, and the folders that it has emptied.
    pub(super) fn tidy(&self, destination: &Destination, batch: &Batch, locks: SharedFileLocks) -> Result<()> {
        locks.release(destination, &self.lock_files)?;
        batch.emptied_folders.iter().rev().for_each(|place| destination.remove_if_empty(place));
        Ok(())
    }

    /// Removes the marker once `batch` is written, and the folders that only the marker has kept from going.
    pub(super) fn unmark(&self, destination: &Destination, batch: &Batch) -> Result<()> {
        if self.marker {
            marker::clear(destination)?;
        }
        let outermost = batch.emptied_folders.iter().filter(|place| !place.contains('/'));
        outermost.for_each(|place| destination.remove_if_empty(place));
        folders::remove_empty_roots(destination, self.new_roots.max(batch.emptied_roots));
        Ok(())
    }

    /// Whether it says all that an undo needs, as those of versions 1 and 2 do not.
    pub(super) fn can_be_history(&self) -> bool {
        self.origin.is_some()
    }

    /// The name under which its write stages a file.
    pub(super) fn temporary_name(&self, destination: &Destination) -> String {
        if self.version < 3 { TEMPORARY.into() } else { format!("{TEMPORARY}-{}", destination.tag()) }
    }

    /// The shared files among its steps.
    pub(super) fn shared_files(&self, destination: &Destination) -> Vec<String> {
        self.steps.iter().map(|step| &step.path).filter(|place| destination.is_shared(place)).cloned().collect()
    }
}

/// The folders that a batch may empty, and those that stand where it creates a file.
fn old_folders(batch: &Batch, destination: &Destination) -> BTreeMap<String, u32> {
    let mut places = batch.emptied_folders.clone();
    for change in batch.changes.iter().filter(|change| change.before.is_none() && change.real.is_dir()) {
        let inside = Contents::of(&change.real).folders.into_iter().skip(1);
        let inside = inside.filter_map(|folder| relative_text(&folder, &change.real));
        places.extend(inside.map(|rest| format!("{}/{rest}", change.place)).chain([change.place.clone()]));
    }
    places.retain(|place| destination.allows_folder(place));
    places.into_iter().filter_map(|place| mode_of_folder(&destination.path(&place)).map(|mode| (place, mode))).collect()
}

/// Where a journal's write took place, which is all that a search among the journals of every folder needs to read.
pub(super) struct Outline {
    pub(super) destination: Destination,
    files: Vec<PathBuf>,
}

impl Outline {
    /// `None` if the file does not say. Anything else that is wrong with it concerns only the folders that it names.
    pub(super) fn read(path: &Path, data: &Path) -> Option<Self> {
        #[derive(Deserialize)]
        struct Stored {
            origin: StoredDestination,
            steps: Vec<Named>,
        }
        #[derive(Deserialize)]
        struct Named {
            path: String,
        }
        let Stored { origin, steps } = serde_json::from_slice(&Disk.read(path, limits::JOURNAL_BYTES).ok()?).ok()?;
        let destination = Destination::at(origin, data.into()).ok()?;
        Some(Self { files: steps.iter().map(|step| destination.path(&step.path)).collect(), destination })
    }

    pub(super) fn of(journal: &Journal, destination: &Destination) -> Self {
        let files = journal.steps.iter().map(|step| destination.path(&step.path)).collect();
        let origin = journal.origin.clone().and_then(|origin| Destination::at(origin, destination.data.clone()).ok());
        Self { destination: origin.unwrap_or_else(|| destination.clone()), files }
    }

    /// Whether the write was made in `dir` or for it, or changed nothing outside it. A checkout inside `dir` has
    /// writes of its own.
    pub(super) fn belongs_to(&self, dir: &Path) -> bool {
        let written = self.destination.identity();
        let is_part_of_dir = |folder: &Path| {
            let mut between = folder.ancestors().take_while(|above| *above != dir);
            folder.starts_with(dir) && !between.any(|above| git::is_root(&Disk, above))
        };
        is_part_of_dir(written)
            || self.destination.dir.as_deref().is_some_and(is_part_of_dir)
            || (dir.starts_with(written) && self.files.iter().all(|file| file.starts_with(dir)))
    }
}

impl Step {
    fn new(change: &FileChange, batch: &Batch) -> Self {
        let has_exact_mode = batch.writing_of(change) == Writing::Replacement;
        Self {
            path: change.place.clone(),
            before: change.before.as_ref().map(|old| Saved { base64: STANDARD.encode(&old.bytes), mode: old.mode }),
            after: change.after.as_ref().map(Content::hash),
            mode: change.after.as_ref().filter(|_| has_exact_mode).map(|new| new.mode),
            from: batch.moved_files.get(&change.place).filter(|from| **from != change.place).cloned(),
        }
    }

    pub(super) fn had_file(&self) -> bool {
        self.before.is_some()
    }

    pub(super) fn old_content(&self, destination: &Destination) -> Result<Option<Content>> {
        let Some(Saved { base64, mode }) = &self.before else { return Ok(None) };
        let bytes = STANDARD.decode(base64).map_err(|_| stored::damaged(&destination.journal_path(), "bad base64"))?;
        Ok(Some(Content { bytes, mode: mode & 0o777 }))
    }
}
