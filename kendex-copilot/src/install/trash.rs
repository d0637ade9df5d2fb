//! Keeps what an apply removes or overwrites, outside the checkout.

use std::path::PathBuf;
use std::time::{SystemTime, UNIX_EPOCH};

use super::content::{Content, Writing, create_private_folder};
use super::layout::Layout;
use crate::Result;

/// One apply's folder in the trash, which exists once something is in it.
pub(super) struct Trash {
    folder: PathBuf,
    is_used: bool,
}

impl Trash {
    pub(super) fn new(layout: &Layout) -> Self {
        let now = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default();
        let scope = layout.state_folder().file_name().unwrap_or_default().to_string_lossy().into_owned();
        let name = format!("{}.{:09}-{scope:.8}", now.as_secs(), now.subsec_nanos());
        Self { folder: layout.data.join("trash").join(name), is_used: false }
    }

    pub(super) fn path(&self, place: &str) -> PathBuf {
        place.split('/').fold(self.folder.clone(), |path, part| path.join(part))
    }

    /// Saves a copy, which works across devices as a move would not.
    pub(super) fn keep(&mut self, place: &str, content: &Content, writing: Writing) -> Result<()> {
        let path = self.path(place);
        create_private_folder(path.parent().unwrap_or(&self.folder))?;
        self.is_used = true;
        content.write(&path, writing)
    }

    pub(super) fn into_folder(self) -> Option<PathBuf> {
        self.is_used.then_some(self.folder)
    }
}
