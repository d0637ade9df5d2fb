//! What has been seen of the tree, kept so that an editor's next state reads nothing twice.

use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use foldhash::HashMap;

use super::documents::{AgentDocument, Document, HookDocument, InstructionDocument, SkillDocument};
use super::shelf::{AnyShelf, Shelf};
use crate::files::{FileKind, FileSystem, locate};
use crate::limits::NESTING;
use crate::paths::normalize;
use crate::secret::digest::Piece;

/// The names in a folder, sorted.
pub(in crate::resolve) type Listing = Arc<[(String, FileKind)]>;

/// It stays true as long as files change only their text.
#[derive(Debug, Default)]
pub(in crate::resolve) struct Memo {
    /// Whether states get digests. Only one that a caller gets needs them, and they take more reading.
    pub(in crate::resolve) keeps_pieces: bool,
    kinds: HashMap<OsString, Option<FileKind>>,
    real_paths: HashMap<OsString, Option<PathBuf>>,
    listings: HashMap<OsString, Listing>,
    /// For each path, the one that it becomes when the first link in it is followed.
    detours: HashMap<OsString, Option<PathBuf>>,
    skills: Shelf<SkillDocument>,
    agents: Shelf<AgentDocument>,
    instructions: Shelf<InstructionDocument>,
    hooks: Shelf<HookDocument>,
}

/// A kind of document whose scans the memo keeps.
pub(in crate::resolve) trait Remembered: Document {
    fn shelf(memo: &mut Memo) -> &mut Shelf<Self>;
}

macro_rules! remembered {
    ($($document:ty => $shelf:ident),*) => {$(
        impl Remembered for $document {
            fn shelf(memo: &mut Memo) -> &mut Shelf<Self> {
                &mut memo.$shelf
            }
        }
    )*};
}
remembered!(SkillDocument => skills, AgentDocument => agents, InstructionDocument => instructions, HookDocument => hooks);

impl Memo {
    pub(in crate::resolve) fn new(keeps_pieces: bool) -> Self {
        Self { keeps_pieces, ..Self::default() }
    }

    fn shelves(&self) -> [&dyn AnyShelf; 4] {
        [&self.skills, &self.agents, &self.instructions, &self.hooks]
    }

    fn shelves_mut(&mut self) -> [&mut dyn AnyShelf; 4] {
        [&mut self.skills, &mut self.agents, &mut self.instructions, &mut self.hooks]
    }

    pub(in crate::resolve) fn is_empty(&self) -> bool {
        self.kinds.is_empty() && self.shelves().iter().all(|shelf| shelf.is_empty())
    }

    /// Whether a scan has read the file at this real path.
    pub(in crate::resolve) fn has_scanned(&self, real: &Path) -> bool {
        self.shelves().iter().any(|shelf| shelf.holds(real))
    }

    /// What the scans saw of each file.
    pub(super) fn pieces(&self) -> impl Iterator<Item = (&Path, Piece)> {
        self.shelves().into_iter().flat_map(AnyShelf::pieces)
    }

    /// Reads again whatever was read from the file at this real path.
    pub(in crate::resolve) fn reread(&mut self, files: &dyn FileSystem, real: &Path) {
        self.shelves_mut().into_iter().for_each(|shelf| shelf.reread(files, real));
    }

    /// Whether the path was in its folder when that was listed. None if it was not listed.
    pub(in crate::resolve) fn was_listed(&self, path: &Path) -> Option<bool> {
        let (listing, name) = (self.listings.get(path.parent()?.as_os_str())?, path.file_name()?.to_str()?);
        Some(listing.binary_search_by(|(listed, _)| listed.as_str().cmp(name)).is_ok())
    }

    /// Forgets each path that is no longer watched, since nobody will tell of a change there.
    pub(in crate::resolve) fn keep_only(&mut self, is_watched: impl Fn(&Path) -> bool) {
        self.kinds.retain(|path, _| is_watched(path.as_ref()));
        self.real_paths.retain(|path, _| is_watched(path.as_ref()));
        self.listings.retain(|path, _| is_watched(path.as_ref()));
        self.detours.retain(|path, _| is_watched(path.as_ref()));
    }

    /// Forgets the scans that the last state did not use.
    pub(in crate::resolve) fn keep_scans_of(&mut self, is_scanned: impl Fn(&Path) -> bool) {
        self.shelves_mut().into_iter().for_each(|shelf| shelf.retain(&|folder, _| is_scanned(folder)));
    }

    /// After these files, by their real paths, were written or made. Only the scans that cannot reach one stay.
    pub(in crate::resolve) fn forget_around(&mut self, files: &dyn FileSystem, written: &[PathBuf]) {
        let is_apart = |folder: &Path| !written.iter().any(|file| file.starts_with(locate(files, folder)));
        self.keep_only(|_| false);
        self.shelves_mut().into_iter().for_each(|shelf| shelf.retain(&|folder, is_plain| is_plain && is_apart(folder)));
    }

    /// The path with the first link in it followed, even if that leads to nothing. None if it has no link.
    pub(super) fn detour(&mut self, files: &dyn FileSystem, path: &Path) -> Option<PathBuf> {
        if let Some(known) = self.detours.get(path.as_os_str()) {
            return known.clone();
        }
        let (folder, name) = path.parent().zip(path.file_name()).filter(|_| path.iter().count() <= NESTING)?;
        let detour = match self.detour(files, folder) {
            Some(other_folder) => Some(other_folder.join(name)),
            None => files.read_link(path).ok().map(|target| normalize(folder.join(target))),
        };
        self.detours.insert(path.into(), detour.clone());
        detour
    }

    pub(super) fn kind(&mut self, files: &dyn FileSystem, path: &Path) -> Option<FileKind> {
        remember(&mut self.kinds, path, || match files.kind(path) {
            Ok(kind) => Some(kind),
            // What cannot be looked at may well be there, and reading it will say what is wrong.
            Err(error) => (error.kind() == io::ErrorKind::PermissionDenied).then_some(FileKind::Other),
        })
    }

    pub(super) fn real(&mut self, files: &dyn FileSystem, path: &Path) -> Option<PathBuf> {
        remember(&mut self.real_paths, path, || files.canonicalize(path).ok().filter(|real| real.to_str().is_some()))
    }

    pub(super) fn list(&mut self, files: &dyn FileSystem, folder: &Path) -> Listing {
        remember(&mut self.listings, folder, || {
            let entries = files.list(folder).unwrap_or_default().into_iter();
            let mut names: Vec<_> = entries.filter_map(|(name, kind)| Some((name.into_string().ok()?, kind))).collect();
            names.sort_unstable_by(|left, right| left.0.cmp(&right.0));
            names.into()
        })
    }
}

fn remember<T: Clone>(known: &mut HashMap<OsString, T>, path: &Path, find: impl FnOnce() -> T) -> T {
    match known.get(path.as_os_str()) {
        Some(value) => value.clone(),
        None => known.entry(path.into()).or_insert(find()).clone(),
    }
}
