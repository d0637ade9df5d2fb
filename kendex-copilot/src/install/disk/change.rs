//! What a transaction is asked to write.

use std::path::{Path, PathBuf};

use super::content::{Content, Writing};
use super::destination::conflict;
use crate::Error;
use crate::files::Overlay;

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
}

pub(crate) fn changed_meanwhile(path: &Path) -> Error {
    conflict(path, "changed after the plan was made: plan again")
}
