//! The paths that a state depends on.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use crate::WatchPath;

/// Linux gives up after so many, which ends a loop of links.
const LINKS_IN_A_ROW: usize = 40;

#[derive(Debug, Default)]
pub(super) struct WatchList {
    paths: Vec<WatchPath>,
    searched: HashSet<PathBuf>,
}

impl WatchList {
    /// The path itself, and its direct entries if it is a folder.
    pub(super) fn add(&mut self, path: &Path) {
        self.paths.push(WatchPath { path: path.to_owned(), recursive: false });
    }

    /// The same for a folder that is searched again and again, as those of the `PATH` are.
    pub(super) fn add_searched(&mut self, folder: &Path) {
        if self.searched.insert(folder.into()) {
            self.add(folder);
        }
    }

    /// The path and everything below it.
    pub(super) fn add_tree(&mut self, path: &Path) {
        self.paths.push(WatchPath { path: path.to_owned(), recursive: true });
    }

    /// Whether `path` lies in one of the trees, or holds one.
    pub(super) fn overlaps_a_tree(&self, path: &Path) -> bool {
        let mut trees = self.paths.iter().filter(|watched| watched.recursive).map(|watched| &watched.path);
        trees.any(|tree| tree.starts_with(path) || path.starts_with(tree))
    }

    /// Sorted, and with each place that a link leads through. `detour` follows the first link of a path.
    pub(super) fn finish(mut self, mut detour: impl FnMut(&Path) -> Option<PathBuf>) -> Vec<WatchPath> {
        WatchPath::keep_each_once(&mut self.paths);
        self.leave_out_git_folders();
        let mut behind_links = Vec::new();
        for WatchPath { path, recursive } in &self.paths {
            let places = std::iter::successors(detour(path), |place| detour(place)).take(LINKS_IN_A_ROW);
            behind_links.extend(places.map(|path| WatchPath { path, recursive: *recursive }));
        }
        if !behind_links.is_empty() {
            self.paths.append(&mut behind_links);
            WatchPath::keep_each_once(&mut self.paths);
        }
        self.paths
    }

    /// A checkout's `.git` was only looked at to find the root, and git changes its entries with every command.
    fn leave_out_git_folders(&mut self) {
        let probed = self.paths.iter().filter(|watched| watched.path.ends_with(".git/objects"));
        let folders: Vec<_> = probed.filter_map(|watched| watched.path.parent().map(Path::to_owned)).collect();
        self.paths.retain(|watched| !folders.iter().any(|folder| watched.path.starts_with(folder)));
    }
}

impl WatchPath {
    /// Sorts them, and keeps a path as a tree if it is there as one.
    pub(crate) fn keep_each_once(paths: &mut Vec<Self>) {
        paths.sort_by(|left, right| {
            (left.path.as_os_str(), right.recursive).cmp(&(right.path.as_os_str(), left.recursive))
        });
        paths.dedup_by(|later, earlier| later.path.as_os_str() == earlier.path.as_os_str());
    }
}
