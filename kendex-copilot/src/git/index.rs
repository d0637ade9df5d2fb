//! The paths in git's index, with their modes.

use std::collections::BTreeMap;
use std::path::Path;

use gix_ignore::glob::pattern::Case;
use gix_index::State;
use gix_index::entry::Mode;

use super::config::Config;
use crate::files::FileSystem;
use crate::limits::GIT_INDEX_BYTES;

pub(super) struct Index {
    /// In lower case where git takes names in any case.
    modes: BTreeMap<Vec<u8>, Mode>,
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
        Self { modes: all.map(|(path, mode)| (key(path, config.case), mode)).collect(), case: config.case }
    }

    pub(super) fn mode_of(&self, relative: &str) -> Option<Mode> {
        self.modes.get(&key(relative.as_bytes(), self.case)).copied()
    }

    /// Whether git tracks this file, or anything in this folder.
    pub(super) fn holds(&self, relative: &str) -> bool {
        let folder = key(format!("{relative}/").as_bytes(), self.case);
        self.mode_of(relative).is_some()
            || self.modes.range(folder.clone()..).next().is_some_and(|(path, _)| path.starts_with(&folder))
    }
}

fn entries(state: &State) -> impl Iterator<Item = (&[u8], Mode)> {
    state.entries().iter().map(|entry| (&**entry.path(state), entry.mode))
}

fn key(path: &[u8], case: Case) -> Vec<u8> {
    if case == Case::Fold { path.to_ascii_lowercase() } else { path.to_vec() }
}
