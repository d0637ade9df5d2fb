//! What an apply is about to change, saved before it starts so that it can be undone.
//! `docs/install.md` specifies the format.
//!
//! Journals live in the data folder, never in a checkout, and are checked like a lock all the same.

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde::{Deserialize, Serialize};

use super::apply::Observer;
use super::content::{self, Content, Writing};
use super::draft::Edit;
use super::exclusion::SharedFileLocks;
use super::layout::Layout;
use super::stored;
use super::trash::Trash;
use crate::files::{Disk, FileSystem};
use crate::{Error, Result, limits};

const VERSION: u64 = 1;

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Journal {
    version: u64,
    steps: Vec<Step>,
    /// The folders that the apply creates, outermost first.
    #[serde(default)]
    folders: Vec<String>,
    /// The shared files beside which the apply creates a `FILE.lock`.
    #[serde(default)]
    lock_files: Vec<String>,
}

#[derive(Serialize, Deserialize)]
struct Step {
    path: String,
    /// `None` if there was no file.
    before: Option<Saved>,
    /// The hash of the new bytes, or `None` for a removal.
    after: Option<String>,
}

#[derive(Serialize, Deserialize)]
struct Saved {
    base64: String,
    mode: u32,
}

impl Journal {
    pub(super) fn new(edits: &[Edit], folders: Vec<String>, lock_files: Vec<String>) -> Self {
        let step = |edit: &Edit| Step {
            path: edit.place.clone(),
            before: edit.before.as_ref().map(|old| Saved { base64: STANDARD.encode(&old.bytes), mode: old.mode }),
            after: edit.after.as_ref().map(Content::hash),
        };
        Self { version: VERSION, steps: edits.iter().map(step).collect(), folders, lock_files }
    }

    pub(super) fn path(layout: &Layout) -> PathBuf {
        layout.state_folder().join("journal.json")
    }

    /// The journal of an apply that has not finished.
    pub(super) fn pending(layout: &Layout) -> Result<Option<Self>> {
        let path = Self::path(layout);
        let bytes = content::absent_as_none(Disk.read(&path, limits::JOURNAL_BYTES));
        let Some(bytes) = bytes.map_err(|error| Error::io(&path, &error))? else { return Ok(None) };
        let journal: Self = stored::decode(&bytes, &path, VERSION)?;
        let stray = (journal.steps.iter().map(|step| &step.path).find(|place| !layout.allows_file(place)))
            .or(journal.folders.iter().find(|place| !layout.allows_folder(place)))
            .or(journal.lock_files.iter().find(|place| !layout.is_shared(place)));
        match stray {
            Some(place) => Err(stored::damaged(&path, &format!("{place:.200?} is not a place that an install writes"))),
            None if journal.steps.len().max(journal.folders.len()) > 2 * limits::INSTALL_FILES + 3 => {
                Err(stored::damaged(&path, "it has more steps than any install"))
            }
            None => Ok(Some(journal)),
        }
    }

    pub(super) fn save(&self, layout: &Layout) -> Result<()> {
        let path = Self::path(layout);
        Content { bytes: stored::encode(self)?, mode: content::PRIVATE }.write(&path, Writing::NewDurable)?;
        #[cfg(unix)]
        if let Some(folder) = path.parent() {
            fs::File::open(folder).and_then(|folder| folder.sync_all()).map_err(|error| Error::io(folder, &error))?;
        }
        Ok(())
    }

    /// Each file that a rollback would change, with what it would hold then.
    pub(super) fn preview(&self, layout: &Layout) -> Result<BTreeMap<String, Option<Content>>> {
        let mut restored = BTreeMap::new();
        for step in &self.steps {
            if step.find(layout).is_some_and(|(_, now)| step.wrote(now.as_ref())) {
                restored.insert(step.path.clone(), step.old_content(layout)?);
            }
        }
        Ok(restored)
    }

    /// The shared files that a rollback may write.
    pub(super) fn shared_files(&self, layout: &Layout) -> Vec<String> {
        self.steps.iter().map(|step| step.path.clone()).filter(|place| layout.is_shared(place)).collect()
    }

    /// Undoes the steps that were taken, and then deletes the journal. It can itself be interrupted and repeated.
    ///
    /// A file that someone changed since stays as it is, and its old content goes to the trash.
    pub(super) fn roll_back(
        &self,
        layout: &Layout,
        locks: SharedFileLocks,
        trash: &mut Trash,
        observer: Observer,
    ) -> Result<()> {
        for step in self.steps.iter().rev() {
            let (old, found) = (step.old_content(layout)?, step.find(layout));
            if let Some((path, _)) = &found {
                // What stopped the apply may stop this too, and must not stop the rollback.
                let _ = content::discard_staged(path);
            }
            match (found, old) {
                (Some((_, now)), old) if now == old => {}
                (Some((path, now)), old) if step.wrote(now.as_ref()) => {
                    observer(&path)?;
                    match (old, path.parent()) {
                        (Some(old), Some(folder)) => {
                            fs::create_dir_all(folder).map_err(|error| Error::io(folder, &error))?;
                            old.write(&path, Writing::Replacement)?;
                        }
                        _ => content::remove_file(&path)?,
                    }
                }
                (_, Some(old)) => trash.keep(&step.path, &old, Writing::NewDurable)?,
                (_, None) => {}
            }
        }
        locks.release(layout, &self.lock_files)?;
        self.folders.iter().rev().for_each(|place| layout.remove_if_empty(place));
        content::remove_file(&Self::path(layout))
    }
}

impl Step {
    /// The file's real path and what it holds now, unless it has become something that an install does not touch.
    fn find(&self, layout: &Layout) -> Option<(PathBuf, Option<Content>)> {
        let path = layout.real_path(&self.path).ok()?;
        let now = Content::read(&path).ok()?;
        Some((path, now))
    }

    fn wrote(&self, now: Option<&Content>) -> bool {
        now.map(Content::hash) == self.after
    }

    fn old_content(&self, layout: &Layout) -> Result<Option<Content>> {
        let Some(Saved { base64, mode }) = &self.before else { return Ok(None) };
        let bytes = STANDARD.decode(base64).map_err(|_| stored::damaged(&Journal::path(layout), "bad base64"))?;
        Ok(Some(Content { bytes, mode: mode & 0o777 }))
    }
}
