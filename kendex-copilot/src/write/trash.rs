//! Keeps what an apply removes or overwrites, outside the checkout.

use std::path::PathBuf;
use std::time::{SystemTime, UNIX_EPOCH};

use super::content::{Content, Writing, create_private_folder};
use super::destination::Destination;
use crate::Result;

/// One apply's folder in the trash, which exists once something is in it.
pub(crate) struct Trash {
    folder: PathBuf,
    is_used: bool,
}

impl Trash {
    pub(crate) fn new(destination: &Destination) -> Self {
        let now = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default();
        let scope = destination.state_folder().file_name().unwrap_or_default().to_string_lossy().into_owned();
        let name = format!("{}.{:09}-{scope:.8}", now.as_secs(), now.subsec_nanos());
        Self { folder: destination.data.join("trash").join(name), is_used: false }
    }

    /// Where a copy of the file at `place` goes: to the same place in this folder.
    ///
    /// If a rollback has taken that place, it goes to the same place in the subfolder `copy-2`.
    pub(crate) fn path(&self, place: &str) -> PathBuf {
        let (mut folder, mut attempt) = (self.folder.clone(), 1);
        loop {
            let path = place.split('/').fold(folder.clone(), |path, part| path.join(part));
            let nearest = path.ancestors().find(|existing| existing.exists());
            if !self.is_used || nearest.is_none_or(|nearest| nearest != path && nearest.is_dir()) {
                return path;
            }
            attempt += 1;
            folder = self.folder.join(format!("copy-{attempt}"));
        }
    }

    /// Saves a copy, which works across devices as a move would not.
    pub(crate) fn keep(&mut self, place: &str, content: &Content, writing: Writing) -> Result<()> {
        let path = self.path(place);
        create_private_folder(path.parent().unwrap_or(&self.folder))?;
        self.is_used = true;
        content.write(&path, writing)
    }

    pub(crate) fn into_folder(self) -> Option<PathBuf> {
        self.is_used.then_some(self.folder)
    }
}
