//! The scans of one kind of document that a memo keeps.

use std::path::Path;
use std::sync::{Arc, OnceLock};

use indexmap::IndexMap;

use super::documents::Document;
use super::walk::{Scan, ScanKey};
use crate::files::FileSystem;
use crate::secret::digest::Piece;

#[derive(Debug)]
pub(in crate::resolve) struct Shelf<T> {
    scans: IndexMap<ScanKey, Arc<Scan<T>>, foldhash::fast::RandomState>,
    /// The number of each file's scan and its place in that, in the order of the real paths.
    by_real_path: OnceLock<Vec<(usize, usize)>>,
}

impl<T> Default for Shelf<T> {
    fn default() -> Self {
        Self { scans: IndexMap::default(), by_real_path: OnceLock::new() }
    }
}

impl<T> Shelf<T> {
    pub(super) fn get(&self, key: &ScanKey) -> Option<&Arc<Scan<T>>> {
        self.scans.get(key)
    }

    pub(super) fn add(&mut self, key: ScanKey, scan: Arc<Scan<T>>) {
        self.by_real_path.take();
        self.scans.insert(key, scan);
    }

    /// Where the file at this real path was found. Links may lead to it more than once.
    fn places_of(&self, real: &Path) -> Vec<(usize, usize)> {
        let real_at = |&(scan, place): &(usize, usize)| self.scans[scan].found[place].real.as_os_str();
        let sorted = self.by_real_path.get_or_init(|| {
            let scans = self.scans.values().enumerate();
            let mut places =
                Vec::from_iter(scans.flat_map(|(number, scan)| (0..scan.found.len()).map(move |at| (number, at))));
            places.sort_by_key(real_at);
            places
        });
        let from_there = &sorted[sorted.partition_point(|place| real_at(place) < real.as_os_str())..];
        from_there.iter().take_while(|place| real_at(place) == real.as_os_str()).copied().collect()
    }
}

/// What a memo asks of all its shelves alike.
pub(super) trait AnyShelf {
    fn is_empty(&self) -> bool;

    fn holds(&self, real: &Path) -> bool;

    fn pieces(&self) -> Vec<(&Path, Piece)>;

    fn reread(&mut self, files: &dyn FileSystem, real: &Path);

    /// `keeps` gets a scan's folder, and whether the scan has found files there and no link.
    fn retain(&mut self, keeps: &dyn Fn(&Path, bool) -> bool);
}

impl<T: Document> AnyShelf for Shelf<T> {
    fn is_empty(&self) -> bool {
        self.scans.is_empty()
    }

    fn holds(&self, real: &Path) -> bool {
        !self.places_of(real).is_empty()
    }

    fn pieces(&self) -> Vec<(&Path, Piece)> {
        let found = self.scans.values().flat_map(|scan| &scan.found);
        found.filter_map(|found| Some((found.path.as_path(), found.piece?))).collect()
    }

    fn reread(&mut self, files: &dyn FileSystem, real: &Path) {
        for (number, place) in self.places_of(real) {
            if let Some((key, scan)) = self.scans.get_index_mut(number)
                && let Some(scan) = Arc::get_mut(scan)
            {
                scan.reread(files, key, place);
            }
        }
    }

    fn retain(&mut self, keeps: &dyn Fn(&Path, bool) -> bool) {
        let before = self.scans.len();
        self.scans.retain(|key, scan| keeps(key.folder.as_ref(), scan.links.is_empty() && !scan.found.is_empty()));
        if self.scans.len() < before {
            self.by_real_path.take();
        }
    }
}
