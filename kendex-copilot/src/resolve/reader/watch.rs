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
        self.0
    }
}
