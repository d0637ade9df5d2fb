//! A tree as Windows would find its files, where the file system itself tells letter cases apart.

use std::collections::HashMap;
use std::ffi::{OsStr, OsString};
use std::io;
use std::path::{Component, Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use super::{Access, FileKind, FileSystem};

/// Finds a file under any letter case of its name, and with `\` between folders (cases/windows/names-in-any-case).
pub(crate) struct AnyCase<'a> {
    files: &'a dyn FileSystem,
    /// The names in each folder that was searched, by their lower case.
    folders: Mutex<HashMap<PathBuf, HashMap<String, OsString>>>,
}

impl<'a> AnyCase<'a> {
    pub(crate) fn new(files: &'a dyn FileSystem) -> Self {
        Self { files, folders: Mutex::default() }
    }

    /// The path as the file system spells it, as far as it exists.
    fn spelt(&self, path: &Path) -> PathBuf {
        let Some(text) = path.to_str().filter(|_| self.files.kind(path).is_err()) else { return path.into() };
        let separated = PathBuf::from(text.replace('\\', std::path::MAIN_SEPARATOR_STR));
        let mut spelt = PathBuf::new();
        let mut components = separated.components();
        for component in components.by_ref() {
            let Component::Normal(name) = component else {
                spelt.push(component);
                continue;
            };
            let found = self.name_in(&spelt, name);
            spelt.push(found.as_deref().unwrap_or(name));
            if found.is_none() {
                break;
            }
        }
        spelt.extend(components);
        spelt
    }

    fn name_in(&self, folder: &Path, name: &OsStr) -> Option<OsString> {
        if self.files.kind(&folder.join(name)).is_ok() {
            return Some(name.into());
        }
        let lower_case = |name: &OsStr| name.to_string_lossy().to_lowercase();
        let mut folders = self.folders.lock().unwrap_or_else(PoisonError::into_inner);
        let names = folders.entry(folder.into()).or_insert_with(|| {
            let mut listed = self.files.list(folder).unwrap_or_default();
            listed.sort_by(|left, right| left.0.cmp(&right.0));
            listed.into_iter().map(|(name, _)| (lower_case(&name), name)).collect()
        });
        names.get(&lower_case(name)).cloned()
    }
}

impl FileSystem for AnyCase<'_> {
    fn kind(&self, path: &Path) -> io::Result<FileKind> {
        self.files.kind(&self.spelt(path))
    }

    fn list(&self, path: &Path) -> io::Result<Vec<(OsString, FileKind)>> {
        self.files.list(&self.spelt(path))
    }

    fn read(&self, path: &Path, limit: u64) -> io::Result<Vec<u8>> {
        self.files.read(&self.spelt(path), limit)
    }

    fn canonicalize(&self, path: &Path) -> io::Result<PathBuf> {
        self.files.canonicalize(&self.spelt(path))
    }

    fn read_within(&self, path: &Path, root: &Path, limit: u64) -> io::Result<Vec<u8>> {
        self.files.read_within(&self.spelt(path), root, limit)
    }

    fn read_start(&self, path: &Path, length: usize) -> io::Result<Vec<u8>> {
        self.files.read_start(&self.spelt(path), length)
    }

    fn read_link(&self, path: &Path) -> io::Result<PathBuf> {
        self.files.read_link(&self.spelt(path))
    }

    fn access(&self, path: &Path) -> Option<Access> {
        self.files.access(&self.spelt(path))
    }
}

/// Calls `read` with the files, seen in any letter case if `is_needed`.
pub(crate) fn in_any_case_if<T>(is_needed: bool, files: &dyn FileSystem, read: impl FnOnce(&dyn FileSystem) -> T) -> T {
    if is_needed { read(&AnyCase::new(files)) } else { read(files) }
}
