//! The paths that a state depends on.

use std::path::Path;

use crate::WatchPath;

#[derive(Debug, Default)]
pub(super) struct WatchList(Vec<WatchPath>);

impl WatchList {
    /// The path itself, and its direct entries if it is a folder.
    pub(super) fn add(&mut self, path: &Path) {
        self.0.push(WatchPath { path: path.to_owned(), recursive: false });
    }

    /// The path and everything below it.
    pub(super) fn add_tree(&mut self, path: &Path) {
        self.0.push(WatchPath { path: path.to_owned(), recursive: true });
    }

    /// Whether `path` lies in one of the trees, or holds one.
    pub(super) fn overlaps_a_tree(&self, path: &Path) -> bool {
        let mut trees = self.0.iter().filter(|watched| watched.recursive).map(|watched| &watched.path);
        trees.any(|tree| tree.starts_with(path) || path.starts_with(tree))
    }

    /// Sorted, with each path once: as a tree, if it was ever added as one.
    pub(super) fn finish(mut self) -> Vec<WatchPath> {
        self.0.sort_unstable_by(|left, right| {
            (left.path.as_os_str(), right.recursive).cmp(&(right.path.as_os_str(), left.recursive))
        });
        self.0.dedup_by(|later, earlier| later.path.as_os_str() == earlier.path.as_os_str());
        self.leave_out_git_folders();
        self.0
    }

    /// A checkout's `.git` was only looked at to find the root, and git changes its entries with every command.
    fn leave_out_git_folders(&mut self) {
        let probed = self.0.iter().filter(|watched| watched.path.ends_with(".git/objects"));
        let folders: Vec<_> = probed.filter_map(|watched| watched.path.parent().map(Path::to_owned)).collect();
        self.0.retain(|watched| !folders.iter().any(|folder| watched.path.starts_with(folder)));
    }
}
