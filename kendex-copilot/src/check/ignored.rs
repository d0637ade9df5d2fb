//! What git ignores in a checkout. The user's global list is no part of it, so every machine gives one answer.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::patterns::Patterns;
use super::tracked::Tracked;
use crate::files::FileSystem;
use crate::limits::{FILE_BYTES, GIT_INDEX_BYTES};
use crate::paths::normalize;

/// Paths are relative to the root and written with `/`. Each list is read when it is first needed.
pub(super) struct Ignored<'a> {
    files: &'a dyn FileSystem,
    root: PathBuf,
    /// The `.gitignore` of each folder that has been asked about.
    lists: HashMap<String, Option<Patterns>>,
    /// `.git/info/exclude`.
    excluded: Option<Patterns>,
    folder_verdicts: HashMap<String, bool>,
    tracked: Option<Tracked>,
}

impl<'a> Ignored<'a> {
    pub(super) fn new(files: &'a dyn FileSystem, root: &Path) -> Self {
        let excluded = read_list(files, &root.join(".git/info/exclude"));
        Self {
            files,
            root: root.into(),
            lists: HashMap::new(),
            excluded,
            folder_verdicts: HashMap::new(),
            tracked: None,
        }
    }

    pub(super) fn covers(&mut self, relative: &str, is_folder: bool) -> bool {
        self.is_listed(relative, is_folder) && !self.tracked().holds(relative)
    }

    /// Saves a look for the list of a folder whose names are known.
    pub(super) fn note_no_list_in(&mut self, folder: &str) {
        self.lists.entry(folder.to_owned()).or_default();
    }

    /// Nothing inside a listed folder can be taken back.
    fn is_listed(&mut self, relative: &str, is_folder: bool) -> bool {
        !relative.is_empty() && (self.is_listed_folder(parent(relative)) || self.nearest_verdict(relative, is_folder))
    }

    fn is_listed_folder(&mut self, folder: &str) -> bool {
        if let Some(verdict) = self.folder_verdicts.get(folder) {
            return *verdict;
        }
        let verdict = self.is_listed(folder, true);
        self.folder_verdicts.insert(folder.to_owned(), verdict);
        verdict
    }

    fn nearest_verdict(&mut self, relative: &str, is_folder: bool) -> bool {
        let mut folder = relative;
        while !folder.is_empty() {
            folder = parent(folder);
            let below = relative[folder.len()..].trim_start_matches('/');
            if let Some(verdict) = self.list_in(folder).and_then(|list| list.verdict(below, is_folder)) {
                return verdict;
            }
        }
        self.excluded.as_ref().and_then(|list| list.verdict(relative, is_folder)).unwrap_or(false)
    }

    fn list_in(&mut self, folder: &str) -> Option<&Patterns> {
        if !self.lists.contains_key(folder) {
            self.lists.insert(folder.to_owned(), read_list(self.files, &self.root.join(folder).join(".gitignore")));
        }
        self.lists[folder].as_ref()
    }

    fn tracked(&mut self) -> &Tracked {
        self.tracked.get_or_insert_with(|| {
            let index = self.files.read(&git_folder(self.files, &self.root).join("index"), GIT_INDEX_BYTES);
            index.ok().and_then(|index| Tracked::parse(&index)).unwrap_or_default()
        })
    }
}

fn parent(relative: &str) -> &str {
    relative.rsplit_once('/').map_or("", |(parent, _)| parent)
}

fn read_list(files: &dyn FileSystem, path: &Path) -> Option<Patterns> {
    let bytes = files.read(path, FILE_BYTES).ok()?;
    Some(Patterns::new(String::from_utf8_lossy(&bytes).trim_start_matches('\u{feff}').lines()))
}

/// In a worktree or a submodule, `.git` is a file that names the real folder.
fn git_folder(files: &dyn FileSystem, root: &Path) -> PathBuf {
    let marker = root.join(".git");
    let pointer = files.read(&marker, FILE_BYTES).ok().and_then(|bytes| String::from_utf8(bytes).ok());
    let named = pointer.as_deref().and_then(|text| text.strip_prefix("gitdir:"));
    named.map_or(marker, |folder| normalize(root.join(folder.trim())))
}
