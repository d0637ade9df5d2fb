//! The journals of the writes that have finished, which is all that an undo needs.
//!
//! Each is `history/NUMBER-TAG.PART.json` in the data folder. A write to two scopes has two parts.

use std::collections::{BTreeMap, HashMap};
use std::fs;
use std::path::{Path, PathBuf};

use super::content::{self, create_private_folder};
use super::destination::Destination;
use super::journal::{Journal, Outline, Stamp};
use crate::{Error, Result, limits};

/// One write that an undo can take back.
pub(crate) struct FinishedWrite {
    /// The file of each journal, and where that part was written.
    parts: Vec<(PathBuf, Destination)>,
}

impl FinishedWrite {
    /// The last write in the folder of `here`.
    pub(crate) fn last_in(here: &Destination) -> Option<Self> {
        list(&here.data).into_values().rev().find_map(|files| {
            let read = |file: PathBuf| Some((Outline::read(&file, &here.data)?, file));
            let parts: Vec<_> = files.into_iter().filter_map(read).collect();
            let is_here = parts.iter().any(|(outline, _)| outline.belongs_to(here.identity()));
            is_here
                .then(|| Self { parts: parts.into_iter().map(|(outline, file)| (file, outline.destination)).collect() })
        })
    }

    pub(crate) fn destinations(&self) -> impl Iterator<Item = &Destination> {
        self.parts.iter().map(|(_, destination)| destination)
    }

    pub(super) fn journals(&self) -> Result<Vec<(Journal, Destination)>> {
        let mut journals = Vec::new();
        for (file, destination) in &self.parts {
            journals.extend(Journal::read(file, destination)?.map(|journal| {
                let destination = destination.reaching(journal.reach);
                (journal, destination)
            }));
        }
        Ok(journals)
    }

    /// Once it is taken back, the next undo goes on to the write before it.
    pub(super) fn forget(self) -> Result<()> {
        self.parts.iter().try_for_each(|(file, _)| content::remove_file(file))
    }
}

/// The name of a write. Later writes sort after earlier ones.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct WriteName {
    number: u64,
    /// Of its first destination.
    tag: String,
}

fn folder(data: &Path) -> PathBuf {
    data.join("history")
}

/// The files of each write.
fn list(data: &Path) -> BTreeMap<WriteName, Vec<PathBuf>> {
    let name_of = |file: &Path| {
        let (write, _part) = file.file_name()?.to_str()?.strip_suffix(".json")?.split_once('.')?;
        let (number, tag) = write.split_once('-')?;
        Some(WriteName { number: number.parse().ok()?, tag: tag.into() })
    };
    let mut writes = BTreeMap::<_, Vec<_>>::new();
    for file in fs::read_dir(folder(data)).into_iter().flatten().flatten().map(|entry| entry.path()) {
        if let Some(name) = name_of(&file) {
            writes.entry(name).or_default().push(file);
        }
    }
    writes.values_mut().for_each(|files| files.sort());
    writes
}

/// Called before a write starts, so that a history which cannot be kept stops it in time.
pub(super) fn prepare(destination: &Destination) -> Result<()> {
    create_private_folder(&folder(&destination.data))
}

/// Moves the journals of these destinations to the history, as one write.
pub(super) fn record(destinations: &[&Destination]) -> Result<()> {
    let Some(first) = destinations.first() else { return Ok(()) };
    let mut writes = list(&first.data);
    // The clock may have been set back.
    let after_last = writes.keys().next_back().map_or(0, |last| last.number.saturating_add(1));
    let name = WriteName { number: Stamp::now().microseconds().max(after_last), tag: first.tag() };
    let mut files = Vec::new();
    for (part, destination) in destinations.iter().enumerate() {
        let file = folder(&first.data).join(format!("{}-{}.{part}.json", name.number, name.tag));
        content::rename(&destination.journal_path(), &file).map_err(|error| Error::io(&file, &error))?;
        files.push(file);
    }
    writes.insert(name, files);
    drop_oldest(&writes);
    Ok(())
}

/// Holds the history to its limits. The newest write stays, whatever its size.
fn drop_oldest(writes: &BTreeMap<WriteName, Vec<PathBuf>>) {
    let (mut kept, mut bytes, mut by_scope) = (0, 0, HashMap::<&str, usize>::new());
    for (name, files) in writes.iter().rev() {
        let of_scope = by_scope.entry(&name.tag).or_default();
        *of_scope += 1;
        if *of_scope <= limits::UNDO_WRITES_IN_SCOPE {
            kept += 1;
            bytes += files.iter().filter_map(|file| file.metadata().ok()).map(|found| found.len()).sum::<u64>();
        }
        let is_past_limit = kept > limits::UNDO_WRITES || (kept > 1 && bytes > limits::UNDO_BYTES);
        if is_past_limit || *of_scope > limits::UNDO_WRITES_IN_SCOPE {
            // What cannot go now goes after the next write.
            let _ = files.iter().try_for_each(fs::remove_file);
        }
    }
}
