//! What a change on disk means for the state that a workspace gave last.

use std::path::{Path, PathBuf};

use crate::WatchPath;
use crate::files::{FileKind, FileSystem, locate};
use crate::paths::normalize;
use crate::resolve::reader::Memo;

/// What the last state depended on.
#[derive(Debug)]
pub(super) struct Dependencies {
    pub(super) watch: Vec<WatchPath>,
    pub(super) git_root: Option<PathBuf>,
}

pub(super) enum Change {
    /// Nothing that the state depends on.
    Unrelated,
    /// Only the text of the file at this real path.
    Text(PathBuf),
    /// Something may have come or gone, which can change any search.
    Tree,
}

impl Dependencies {
    pub(super) fn judge(&self, files: &dyn FileSystem, memo: &Memo, path: &Path) -> Change {
        let written = normalize(path);
        // An editor may know the folder by a link. The file's own name stays, as that may be a link that has changed.
        let entry = match (written.parent(), written.file_name()) {
            (Some(folder), Some(name)) => locate(files, folder).join(name),
            _ => written.clone(),
        };
        let is_related = match entry.ancestors().find(|place| place.ends_with(".git")) {
            Some(marker) => self.git_change_counts(files, marker, &entry),
            None => self.watches(&written) || self.watches(&entry),
        };
        let is_plain_file = || is_file(files, &entry) && locate(files, &entry) == entry;
        match is_related {
            false => Change::Unrelated,
            true if memo.has_scanned(&entry) && is_plain_file() => Change::Text(entry),
            true => Change::Tree,
        }
    }

    /// Whether the path is watched, or is a folder that leads to a watched path.
    fn watches(&self, path: &Path) -> bool {
        self.watch.iter().any(|watched| {
            let is_inside =
                if watched.recursive { path.starts_with(&watched.path) } else { path.parent() == Some(&watched.path) };
            is_inside || watched.path.starts_with(path)
        })
    }

    /// Git rewrites its folder all the time. That counts only if a checkout or a worktree's pointer comes or goes.
    fn git_change_counts(&self, files: &dyn FileSystem, marker: &Path, path: &Path) -> bool {
        let is_listed = |place: &Path| self.watch.iter().any(|watched| watched.path == place);
        if self.git_root.is_some() && marker.parent() == self.git_root.as_deref() {
            return files.kind(marker).is_err() || is_listed(path);
        }
        is_listed(marker) || is_listed(path)
    }
}

pub(super) fn is_file(files: &dyn FileSystem, path: &Path) -> bool {
    files.kind(path).is_ok_and(|kind| kind == FileKind::File)
}
