//! The record of what was installed in a scope. `docs/install.md` specifies the format.
//!
//! A checkout can bring any lock with it, so one is checked whole before any of it is believed.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::layout::Layout;
use super::stored;
use crate::render::DeclarationKind;
use crate::{Result, limits};

const VERSION: u64 = 1;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Lock {
    version: u64,
    pub(super) items: Vec<LockedItem>,
    /// The folders that installs created, which go again once they are empty.
    #[serde(default)]
    pub(super) folders: BTreeSet<String>,
    #[serde(default)]
    pub(super) containers: Vec<Original>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct LockedItem {
    pub(super) kind: DeclarationKind,
    pub(super) name: String,
    pub(super) owner: String,
    /// The fingerprint of each file, by place.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub(super) files: BTreeMap<String, String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) entry: Option<LockedEntry>,
}

/// An item's entry in a shared file.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct LockedEntry {
    pub(super) hash: String,
    /// How a switch stood before the first install, if it was set.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) previous: Option<bool>,
}

/// What an object or list of a shared file was before the first install, where taking entries out cannot tell.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) struct Original {
    pub(super) path: String,
    /// `None` is the whole document.
    pub(super) key: Option<String>,
    /// `None` if it did not exist.
    pub(super) text: Option<String>,
}

impl Lock {
    pub(super) fn empty() -> Self {
        Self { version: VERSION, items: Vec::new(), folders: BTreeSet::new(), containers: Vec::new() }
    }

    pub(super) fn decode(bytes: &[u8], layout: &Layout) -> Result<Self> {
        let path = layout.path(&layout.lock_file());
        let lock: Self = stored::decode(bytes, &path, VERSION)?;
        lock.fault(layout).map_or(Ok(lock), |fault| Err(stored::damaged(&path, &fault)))
    }

    /// The number of files and entries, which is what a limit bounds.
    pub(super) fn size(&self) -> usize {
        self.items.iter().map(|item| item.files.len().max(1)).sum()
    }

    fn fault(&self, layout: &Layout) -> Option<String> {
        if self.size().max(self.folders.len()) > limits::INSTALL_FILES {
            return Some(format!("it lists more than {} files or folders", limits::INSTALL_FILES));
        }
        let mut seen = BTreeSet::new();
        for LockedItem { kind, name, files, entry, .. } in &self.items {
            if !seen.insert((kind, name)) {
                return Some(format!("it lists the {kind} {name:.100?} twice"));
            }
            if let Some(place) = files.keys().find(|place| !layout.allows_item_file(*kind, name, place)) {
                return Some(format!("{place:.200?} is not a file of the {kind} {name:.100?}"));
            }
            let fits = |entry: &LockedEntry| match kind {
                DeclarationKind::McpServer => entry.previous.is_none(),
                DeclarationKind::BuiltInMcpServer => entry.previous != Some(true),
                _ => *kind == DeclarationKind::Plugin,
            };
            if !entry.iter().all(fits) {
                return Some(format!("the {kind} {name:.100?} cannot have such an entry"));
            }
        }
        let folder = self.folders.iter().find(|place| !layout.allows_folder(place));
        let file = self.containers.iter().map(|original| &original.path).find(|place| !layout.is_shared(place));
        folder.or(file).map(|place| format!("{place:.200?} is not a place that an install writes"))
    }
}
