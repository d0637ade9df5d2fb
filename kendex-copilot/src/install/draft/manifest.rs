//! Gives a plugin that declares no manifest one of its own, from its first item to its last.

use indexmap::{IndexMap, IndexSet};

use super::wanted::Wanted;
use crate::locations::{self, ConfigKind, ROOT_MANIFEST, Scope};
use crate::model::PluginManifest;
use crate::render::{self, DeclarationKind, InstallFile, Parts};
use crate::scope::{MANIFEST, name_after_folder};
use crate::write::{ItemKey, Lock, Snapshot};

/// Adds the manifest to the wanted items or to the orphans, as the plugin's other items demand.
///
/// A manifest that someone has written or edited by hand is theirs, and is neither replaced nor removed.
pub(super) fn imply(
    wanted: &mut IndexMap<ItemKey, Wanted>,
    orphans: &mut IndexSet<ItemKey>,
    lock: &mut Lock,
    owner: &str,
    snapshot: &Snapshot,
) {
    let key = (DeclarationKind::Manifest, MANIFEST.to_owned());
    if wanted.contains_key(&key) {
        return;
    }
    let is_removal = !orphans.is_empty();
    orphans.shift_remove(&key);
    let has_content = wanted.values().any(|item| !item.is_unsupported())
        || lock.items.keys().any(|other| *other != key && !orphans.contains(other));
    let exists = locations::of(ConfigKind::Plugin, Scope::Plugin).any(|manifest| snapshot.exists(manifest.path));
    let unedited = as_installed(&key, lock, snapshot);

    if has_content && !exists {
        let folder_name = snapshot.destination.identity().file_name().unwrap_or_default().to_string_lossy();
        lock.items.remove(&key);
        wanted.insert(
            key,
            Wanted::new(true, render::manifest_parts(&PluginManifest::new(name_after_folder(&folder_name)))),
        );
    } else if has_content {
        if let Some(file) = unedited.filter(|_| lock.items[&key].owner == owner) {
            wanted.insert(key, Wanted::new(true, Parts { files: vec![file], ..Parts::default() }));
        }
    } else if is_removal {
        // It goes with the last item, whoever brought the first.
        if let Some(mut record) = lock.items.remove(&key).filter(|_| unedited.is_some()) {
            record.owner = owner.into();
            lock.items.insert(key.clone(), record);
            orphans.insert(key);
        }
    }
}

/// The manifest, if it is as an install wrote it.
fn as_installed(key: &ItemKey, lock: &Lock, snapshot: &Snapshot) -> Option<InstallFile> {
    let (record, place) = (lock.items.get(key)?, ROOT_MANIFEST.path);
    let content = snapshot.read(place, &snapshot.destination.real_path(place).ok()?).ok()??;
    record.wrote_file(place, &content.fingerprint()).then(|| InstallFile::new(place, content.bytes))
}
