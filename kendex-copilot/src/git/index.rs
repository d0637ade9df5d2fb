//! The paths in git's index, with their modes and contents.

use std::collections::BTreeMap;
use std::path::Path;

use gix_hash::ObjectId;
use gix_ignore::glob::pattern::Case;
use gix_index::State;
use gix_index::entry::Mode;

use super::config::Config;
use crate::files::FileSystem;
use crate::limits::GIT_INDEX_BYTES;

struct Entry {
    /// In its own letter case.
    path: Box<[u8]>,
    mode: Mode,
    content: ObjectId,
}

pub(super) struct Index {
    /// In lower case where git takes names in any case.
    entries: BTreeMap<Vec<u8>, Entry>,
    case: Case,
}

impl Index {
    /// An index that is absent or damaged lists nothing.
    pub(super) fn read(files: &dyn FileSystem, git_folder: &Path, config: &Config) -> Self {
        let read = |name: &str| {
            let bytes = files.read(&git_folder.join(name), GIT_INDEX_BYTES).ok()?;
            let options = gix_index::decode::Options { thread_limit: Some(1), ..Default::default() };
            Some(State::from_bytes(&bytes, filetime::FileTime::zero(), config.hash, options).ok()?.0)
        };
        let own = read("index");
        // A split index holds only what has changed since its shared part was written.
        let link = own.as_ref().and_then(State::link);
        let shared = link.and_then(|link| read(&format!("sharedindex.{}", link.shared_index_checksum)));
        let mut gone = Vec::new();
        if let Some(bitmaps) = link.and_then(|link| link.bitmaps.as_ref()) {
            bitmaps.delete.for_each_set_bit(|position| {
                gone.push(position);
                (gone.len() <= shared.as_ref()?.entries().len()).then_some(())
            });
        }
        let kept = shared.iter().flat_map(entries).enumerate().filter(|(at, _)| gone.binary_search(at).is_err());
        let all = kept.map(|(_, entry)| entry).chain(own.iter().flat_map(entries));
        Self { entries: all.map(|entry| (key(&entry.path, config.case), entry)).collect(), case: config.case }
    }

    pub(super) fn mode_of(&self, relative: &str) -> Option<Mode> {
        self.entries.get(&key(relative.as_bytes(), self.case)).map(|entry| entry.mode)
    }

    pub(super) fn paths(&self) -> impl Iterator<Item = (std::borrow::Cow<'_, str>, Mode)> {
        self.entries.values().map(|entry| (String::from_utf8_lossy(&entry.path), entry.mode))
    }

    /// Each path with the hash of its content. None for a split index with a changed entry, which has no path.
    pub(super) fn contents(&self) -> Option<impl Iterator<Item = (&[u8], ObjectId)>> {
        (!self.entries.contains_key(&[][..])).then(|| self.entries.values().map(|entry| (&*entry.path, entry.content)))
    }

    /// Whether git tracks this file, or anything in this folder.
    pub(super) fn holds(&self, relative: &str) -> bool {
        let folder = key(format!("{relative}/").as_bytes(), self.case);
        self.mode_of(relative).is_some()
            || self.entries.range(folder.clone()..).next().is_some_and(|(path, _)| path.starts_with(&folder))
    }
}

fn entries(state: &State) -> impl Iterator<Item = Entry> {
    state.entries().iter().map(|entry| Entry {
        path: (**entry.path(state)).into(),
        mode: entry.mode,
        content: entry.id,
    })
}

fn key(path: &[u8], case: Case) -> Vec<u8> {
    if case == Case::Fold { path.to_ascii_lowercase() } else { path.to_vec() }
}
