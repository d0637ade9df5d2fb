//! How a lock is spread over files.
//!
//! A project's lock is committed, so it keeps each item in a record of its own: two branches that install different
//! items then touch no common file. The user's own lock is one file.

use std::collections::BTreeMap;

use super::change::FileChange;
use super::content::{Content, PLAIN};
use super::destination::{Destination, folders_above};
use super::lock::{Lock, LockDocument, LockedItem, NEWEST_VERSION, conflict_sides};
use super::snapshot::Snapshot;
use super::stored;
use crate::diagnostic::sha256;
use crate::locations::LOCAL_SETTINGS;
use crate::scope::{InstallScope, kebab_name};
use crate::{Error, ErrorCode, Result, limits};

/// The lock as it is on disk.
pub(crate) struct LockFiles {
    pub(crate) lock: Lock,
    /// By place.
    contents: BTreeMap<String, Content>,
}

impl LockFiles {
    pub(crate) fn read(snapshot: &Snapshot) -> Result<Self> {
        let destination = snapshot.destination;
        let too_large = || {
            let cause = format!("it lists more than {} files or folders", limits::INSTALL_FILES);
            stored::damaged(&destination.path(&destination.lock_file()), &cause)
        };
        let mut places = snapshot.list(&destination.records_folder())?;
        places.retain(|place| destination.is_lock(place));
        if places.len() > limits::INSTALL_FILES {
            return Err(too_large());
        }
        places.insert(destination.lock_file());

        let (mut lock, mut contents) = (Lock::default(), BTreeMap::new());
        for place in places {
            if let Some(content) = snapshot.read(&place, &destination.real_path(&place)?)? {
                lock.absorb(&content.bytes, &destination.path(&place), destination)?;
                contents.insert(place, content);
            }
        }
        if lock.is_too_large() { Err(too_large()) } else { Ok(Self { lock, contents }) }
    }

    /// The changes that make the files say `next`, the lock file's last.
    ///
    /// There are none if they say so already, so a lock of version 1 is rewritten only when something is installed.
    pub(crate) fn changes_to(mut self, next: &Lock, destination: &Destination) -> Result<Vec<FileChange>> {
        let has_conflict = self.contents.values().any(|content| conflict_sides(&content.bytes).is_some());
        let is_left_over = next.items.is_empty() && !self.contents.is_empty();
        if *next == self.lock && !has_conflict && !is_left_over {
            return Ok(Vec::new());
        }
        let mut pairs = Vec::new();
        for (place, bytes) in encode(next, destination)? {
            let before = self.contents.remove(&place);
            let after = Content { bytes, mode: before.as_ref().map_or(PLAIN, |old| old.mode) };
            if before.as_ref().is_none_or(|old| old.fingerprint() != after.fingerprint()) {
                pairs.push((place, before, Some(after)));
            }
        }
        pairs.extend(self.contents.into_iter().map(|(place, old)| (place, Some(old), None)));
        let lock_file = destination.lock_file();
        pairs.sort_by_key(|(place, ..)| *place == lock_file);

        let change = |(place, before, after): (String, _, _)| {
            Ok(FileChange { real: destination.real_path(&place)?, place, before, after, to_trash: None })
        };
        pairs.into_iter().map(change).collect()
    }
}

/// The bytes of each file of the lock, by place. The lock goes with its last item.
fn encode(lock: &Lock, destination: &Destination) -> Result<BTreeMap<String, Vec<u8>>> {
    let (mut files, mut size) = (BTreeMap::new(), 0);
    let mut add = |place: String, bytes: Vec<u8>| {
        size += bytes.len() as u64;
        if size > limits::FILE_BYTES {
            let message = format!("the lock would grow past {} bytes", limits::FILE_BYTES);
            return Err(Error::new(ErrorCode::LimitExceeded, message));
        }
        files.insert(place, bytes);
        Ok(())
    };
    if lock.items.is_empty() {
        return Ok(files);
    }
    if destination.scope == InstallScope::Global {
        let items = lock.items.values().cloned().collect();
        let containers = lock.containers.values().cloned().collect();
        let whole = LockDocument { version: NEWEST_VERSION, items, folders: lock.folders.clone(), containers };
        add(destination.lock_file(), stored::encode(&whole)?)?;
        return Ok(files);
    }
    // This file never changes. It makes a release that knows no records ask for an upgrade.
    let header = LockDocument { version: NEWEST_VERSION, ..LockDocument::default() };
    add(destination.lock_file(), stored::encode_line(&header)?)?;
    for item in lock.items.values() {
        // A record is one line, so that any way of settling a conflict in it leaves whole records.
        add(record_place(item, destination), stored::encode_line(&record(item, lock, destination))?)?;
    }
    Ok(files)
}

/// All that a removal of this item must know, even if it is the last one left.
fn record(item: &LockedItem, lock: &Lock, destination: &Destination) -> LockDocument {
    let (shared_file, lock_file) = (item.shared_file(destination.scope), destination.lock_file());
    let files = item.files.keys().map(String::as_str).chain(shared_file).chain([lock_file.as_str()]);
    let places: Vec<String> =
        files.flat_map(|place| destination.twin(place).into_iter().chain([place.into()])).collect();
    let above = places.iter().flat_map(|place| folders_above(place));
    let folders = above.filter(|folder| lock.folders.contains(*folder)).map(Into::into).collect();
    let containers = lock.containers.values().filter(|original| Some(original.path.as_str()) == shared_file);
    LockDocument {
        version: NEWEST_VERSION,
        items: vec![item.clone()],
        folders,
        containers: containers.cloned().collect(),
    }
}

/// `KIND.NAME.lock`. A hash stands in for a name that is not safe as the name of a file on every platform.
fn record_place(item: &LockedItem, destination: &Destination) -> String {
    let name = match kebab_name(&item.name) {
        Ok(kebab) if kebab == item.name => kebab,
        _ => format!("_{:.16}", sha256(item.name.as_bytes())),
    };
    // A `.gitignore` can then keep the record out of git, like the file that it is about.
    let local = if item.shared_file(destination.scope) == Some(LOCAL_SETTINGS.path) { ".local" } else { "" };
    format!("{}/{}.{name}{local}.lock", destination.records_folder(), item.kind)
}
