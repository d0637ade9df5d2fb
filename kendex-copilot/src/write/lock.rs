//! The record of what was installed in a scope. `docs/reference/install-formats.md` specifies the format.
//!
//! A checkout can bring any lock with it, so one is checked whole before any of it is believed.

use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::destination::Destination;
use super::stored;
use crate::scope::{DeclarationKind, InstallScope};
use crate::{Result, limits};

/// The one that is written. Version 1 has the same keys, and kept a project's items in one file too.
pub(super) const NEWEST_VERSION: u64 = 2;

/// An item's kind, and the name under which it is installed.
pub(crate) type ItemKey = (DeclarationKind, String);

/// The originals by their `path` and `key`.
pub(crate) type Originals = BTreeMap<(String, Option<String>), Original>;

/// All that the documents of a scope's lock say together.
#[derive(Clone, Default, PartialEq)]
pub(crate) struct Lock {
    pub(crate) items: BTreeMap<ItemKey, LockedItem>,
    /// The folders that installs created, which go again once they are empty.
    pub(crate) folders: BTreeSet<String>,
    pub(crate) containers: Originals,
}

/// One JSON document of a lock: the whole of it, or the record of one item.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct LockDocument {
    pub(super) version: u64,
    pub(super) items: Vec<LockedItem>,
    #[serde(default)]
    pub(super) folders: BTreeSet<String>,
    #[serde(default)]
    pub(super) containers: Vec<Original>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct LockedItem {
    pub(crate) kind: DeclarationKind,
    pub(crate) name: String,
    pub(crate) owner: String,
    /// Whether it was declared in Copilot's own format, and so has files of any name.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) native: bool,
    /// The fingerprint of each file, by place.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub(crate) files: BTreeMap<String, String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) entry: Option<LockedEntry>,
    /// What the other side of a merge installed. A file or an entry with one of these hashes is no hand edit.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub(crate) other_hashes: BTreeSet<String>,
}

/// An item's entry in a shared file.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct LockedEntry {
    pub(crate) hash: String,
    /// How a switch stood before the first install, if it was set.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) previous: Option<bool>,
    /// The file that holds it, unless that is the usual one for its kind.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) file: Option<String>,
}

/// What an object or list of a shared file was before the first install, where taking entries out cannot tell.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Original {
    pub(crate) path: String,
    /// `None` is the whole document.
    pub(crate) key: Option<String>,
    /// `None` if it did not exist.
    pub(crate) text: Option<String>,
    /// Whether the file had both kinds of line end. Otherwise `text` goes back with those that the file has by then.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) mixed_line_ends: bool,
}

impl Lock {
    /// Adds what one of the lock's files says. Where git has left a conflict in it, both sides count.
    pub(super) fn absorb(&mut self, bytes: &[u8], path: &Path, destination: &Destination) -> Result<()> {
        let sides = conflict_sides(bytes);
        let texts = sides.as_ref().map_or(vec![bytes], |[ours, theirs]| vec![ours, theirs]);
        for text in texts {
            for document in stored::decode::<LockDocument>(text, path, NEWEST_VERSION)? {
                if let Some(damage) = document.damage(destination) {
                    return Err(stored::damaged(path, &damage));
                }
                self.add(document);
            }
        }
        Ok(())
    }

    fn add(&mut self, document: LockDocument) {
        for item in document.items {
            match self.items.entry((item.kind, item.name.clone())) {
                Entry::Vacant(free) => drop(free.insert(item)),
                Entry::Occupied(known) => known.into_mut().merge(item),
            }
        }
        self.folders.extend(document.folders);
        for original in document.containers {
            self.containers.entry((original.path.clone(), original.key.clone())).or_insert(original);
        }
    }

    /// Whether it lists more files, entries or folders than one scope may hold.
    pub(crate) fn is_too_large(&self) -> bool {
        let files: BTreeSet<_> = self.items.values().flat_map(|item| item.files.keys()).collect();
        let lone_entries = self.items.values().filter(|item| item.files.is_empty()).count();
        (files.len() + lone_entries).max(self.folders.len()) > limits::INSTALL_FILES
    }
}

impl LockedItem {
    /// The shared file that holds its entry, if it has one.
    pub(crate) fn shared_file(&self, scope: InstallScope) -> Option<&'static str> {
        let (entry, files) = (self.entry.as_ref()?, scope.shared_files(self.kind)?);
        let named = entry.file.as_ref().unwrap_or(&files.usual);
        files.all.iter().find(|file| *file == named).map(String::as_str)
    }

    /// Whether an install wrote a file with this fingerprint at `place`.
    pub(crate) fn wrote_file(&self, place: &str, fingerprint: &str) -> bool {
        self.files.get(place).is_some_and(|own| own == fingerprint || self.other_hashes.contains(fingerprint))
    }

    /// Whether an install wrote an entry with this hash.
    pub(crate) fn wrote_entry(&self, hash: &str) -> bool {
        self.entry.as_ref().is_some_and(|own| own.hash == hash || self.other_hashes.contains(hash))
    }

    /// Joins another branch's record of the same item. If the two name different owners, the first keeps the item.
    fn merge(&mut self, other: Self) {
        self.other_hashes.extend(other.other_hashes);
        self.native |= other.native;
        for (place, fingerprint) in other.files {
            if *self.files.entry(place).or_insert_with(|| fingerprint.clone()) != fingerprint {
                self.other_hashes.insert(fingerprint);
            }
        }
        if let Some(entry) = other.entry
            && self.entry.get_or_insert_with(|| entry.clone()).hash != entry.hash
        {
            self.other_hashes.insert(entry.hash);
        }
    }

    fn damage(&self, destination: &Destination) -> Option<String> {
        let Self { kind, name, .. } = self;
        let is_its_own = |place: &str| {
            (self.native && destination.allows_native_file(*kind, name, place))
                || destination.allows_item_file(*kind, name, place)
        };
        if let Some(place) = self.files.keys().find(|place| !is_its_own(place)) {
            return Some(format!("{place:.200?} is not a file of the {kind} {name:.100?}"));
        }
        let entry_fits = self.entry.as_ref().is_none_or(|entry| match kind {
            _ if self.shared_file(destination.scope).is_none() => false,
            // A built-in server that is on has no entry.
            DeclarationKind::BuiltInMcpServer => entry.previous != Some(true),
            DeclarationKind::Plugin => true,
            _ => entry.previous.is_none(),
        });
        (!entry_fits).then(|| format!("the {kind} {name:.100?} cannot have such an entry"))
    }
}

impl LockDocument {
    fn damage(&self, destination: &Destination) -> Option<String> {
        if let Some(damage) = self.items.iter().find_map(|item| item.damage(destination)) {
            return Some(damage);
        }
        let stray_folder = self.folders.iter().find(|place| !destination.allows_folder(place));
        let mut files = self.containers.iter().map(|original| &original.path);
        let stray = stray_folder.or_else(|| files.find(|place| !destination.is_shared(place)));
        stray.map(|place| format!("{place:.200?} is not a place that an install writes"))
    }
}

/// Our and their version of a file in which git has left conflict markers. `None` if it has none.
pub(super) fn conflict_sides(bytes: &[u8]) -> Option<[Vec<u8>; 2]> {
    memchr::memmem::find(bytes, b"<<<<<<<")?;
    let (mut ours, mut theirs, mut is_ours, mut is_theirs) = (Vec::new(), Vec::new(), true, true);
    for line in bytes.split_inclusive(|byte| *byte == b'\n') {
        match line.get(..7) {
            Some(b"<<<<<<<") => (is_ours, is_theirs) = (true, false),
            Some(b"|||||||") => (is_ours, is_theirs) = (false, false),
            Some(b"=======") => (is_ours, is_theirs) = (false, true),
            Some(b">>>>>>>") => (is_ours, is_theirs) = (true, true),
            _ => {
                ours.extend(line.iter().filter(|_| is_ours));
                theirs.extend(line.iter().filter(|_| is_theirs));
            }
        }
    }
    (ours != bytes).then_some([ours, theirs])
}
