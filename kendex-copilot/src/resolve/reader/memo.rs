//! What has been seen of the tree, kept so that an editor's next state reads nothing twice.

use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use foldhash::HashMap;

use super::walk::{self, Scan};
use crate::files::{FileKind, FileSystem};
use crate::locations::Layout;
use crate::resolve::documents::{AgentDocument, HookDocument, InstructionDocument, SkillDocument};
use crate::rules::Rules;

/// The scans of one kind of document.
pub(in crate::resolve) type Shelf<T> = HashMap<ScanKey, Arc<Scan<T>>>;
/// The names in a folder, sorted.
pub(in crate::resolve) type Listing = Arc<[(String, FileKind)]>;

/// Everything that the result of a scan depends on, beside the files.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(in crate::resolve) struct ScanKey {
    pub(super) folder: OsString,
    pub(super) layout: Layout,
    pub(super) rules: Rules,
    /// The real folder that nothing read may lie outside of.
    pub(super) within: Option<PathBuf>,
}

/// It stays true as long as files change only their text.
#[derive(Debug, Default)]
pub(in crate::resolve) struct Memo {
    kinds: HashMap<OsString, Option<FileKind>>,
    real_paths: HashMap<OsString, Option<PathBuf>>,
    listings: HashMap<OsString, Listing>,
    pub(in crate::resolve) skills: Shelf<SkillDocument>,
    pub(in crate::resolve) agents: Shelf<AgentDocument>,
    pub(in crate::resolve) instructions: Shelf<InstructionDocument>,
    pub(in crate::resolve) hooks: Shelf<HookDocument>,
}

impl Memo {
    pub(in crate::resolve) fn is_empty(&self) -> bool {
        self.kinds.is_empty()
    }

    /// Reads again whatever was read from the file at this real path.
    pub(in crate::resolve) fn reread(&mut self, files: &dyn FileSystem, real: &Path) {
        walk::reread(&mut self.skills, files, real);
        walk::reread(&mut self.agents, files, real);
        walk::reread(&mut self.instructions, files, real);
        walk::reread(&mut self.hooks, files, real);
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
