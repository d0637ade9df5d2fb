//! What a transaction is asked to write.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

use super::content::{Content, Writing};
use super::destination::{Destination, conflict};
use crate::files::Overlay;
use crate::{Error, Result};

/// One file to create, replace or remove.
pub(crate) struct FileChange {
    pub(crate) place: String,
    pub(crate) real: PathBuf,
    pub(crate) before: Option<Content>,
    pub(crate) after: Option<Content>,
    /// How a copy of `before` is written to the trash, if one is.
    pub(crate) to_trash: Option<Writing>,
}

impl FileChange {
    /// Makes the change in memory, so that a state can be resolved as it would be.
    pub(crate) fn make_in(&self, tree: &mut Overlay) {
        match &self.after {
            Some(content) => {
                tree.write_planned(&self.real, &content.bytes, cfg!(unix).then(|| content.is_executable()))
            }
            None => tree.remove(&self.real),
        }
    }

    /// The file's real path now. Fails if a link on the way to it has appeared or was retargeted.
    pub(super) fn confirm_place(&self, destination: &Destination) -> Result<PathBuf> {
        let real = destination.real_path(&self.place)?;
        // Where letter case does not count, the real path was spelled like the old file as long as that existed.
        if real.as_os_str().eq_ignore_ascii_case(&self.real) { Ok(real) } else { Err(changed_meanwhile(&self.real)) }
    }
}

/// All that changes in one destination.
#[derive(Default)]
pub(crate) struct Batch {
    /// In the order in which to make them.
    pub(crate) changes: Vec<FileChange>,
    /// The folders that the changes create, outermost first.
    pub(crate) new_folders: Vec<String>,
    /// The folders to remove afterwards if they are empty, outermost first.
    pub(crate) emptied_folders: Vec<String>,
    /// How many folders, from the scope's own upwards, to remove afterwards if they are empty.
    pub(crate) emptied_roots: usize,
    /// The new files that stand for old ones, and so get their modes whatever the umask is. Each has the old one's place.
    pub(crate) moved_files: HashMap<String, String>,
    /// The modes of the new folders that stand for old ones.
    pub(crate) folder_modes: BTreeMap<String, u32>,
    /// The new folders to create although no file may need them.
    pub(crate) empty_folders: Vec<String>,
}

impl Batch {
    pub(super) fn writing_of(&self, change: &FileChange) -> Writing {
        let was_there = change.before.is_some() || self.moved_files.contains_key(&change.place);
        if was_there { Writing::Replacement } else { Writing::New }
    }
}

pub(crate) fn changed_meanwhile(path: &Path) -> Error {
    conflict(path, "changed after the plan was made: plan again")
}
