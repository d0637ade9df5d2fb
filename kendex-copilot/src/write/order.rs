//! The order of a write's changes, by which new files are in place before old ones go.

use std::collections::HashSet;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::change::FileChange;
use super::destination::Destination;

/// When a change is made. A running session must never find a hook registered without its script.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Turn {
    Create,
    /// After the new files, which the new text may name.
    Replace,
    /// The one case in which an old file must go first: a new one needs its very name.
    ClearTheWay,
    CreateInItsPlace,
    RegisterHooks,
    UnregisterHooks,
    Remove,
    /// A rollback counts on the lock being last.
    LockRecords,
    LockFile,
}

pub(crate) fn put_in_order(changes: &mut [FileChange], destination: &Destination) {
    let created = Paths::of(changes.iter().filter(|change| change.before.is_none()));
    let removed = Paths::of(changes.iter().filter(|change| change.after.is_none()));
    let lock_file = destination.lock_file();
    changes.sort_by_cached_key(|change| match (&change.before, &change.after) {
        _ if change.place == lock_file => Turn::LockFile,
        _ if destination.is_lock(&change.place) => Turn::LockRecords,
        (_, None) if created.clash_with(&change.real) => Turn::ClearTheWay,
        (_, None) if destination.is_hook_file(&change.place) => Turn::UnregisterHooks,
        (_, None) => Turn::Remove,
        _ if destination.is_hook_file(&change.place) => Turn::RegisterHooks,
        (None, _) if removed.clash_with(&change.real) => Turn::CreateInItsPlace,
        (None, _) => Turn::Create,
        _ => Turn::Replace,
    });
}

/// The files that are created, or those that are removed.
#[derive(Default)]
struct Paths {
    files: HashSet<PathBuf>,
    folders: HashSet<PathBuf>,
    /// In lower case, the files that are on the disk now.
    present: HashSet<OsString>,
}

impl Paths {
    fn of<'a>(changes: impl Iterator<Item = &'a FileChange>) -> Self {
        let mut paths = Self::default();
        for FileChange { real, .. } in changes {
            paths.files.insert(real.clone());
            paths.folders.extend(real.ancestors().skip(1).map(Path::to_owned));
            paths.present.extend(real.is_file().then(|| real.as_os_str().to_ascii_lowercase()));
        }
        paths
    }

    /// Whether one of them and `file` cannot both exist: a file becomes a folder, or the reverse, or only the letter
    /// case changes and this disk finds the one file under both names.
    fn clash_with(&self, file: &Path) -> bool {
        self.folders.contains(file)
            || file.ancestors().any(|above| self.files.contains(above))
            || (self.present.contains(&file.as_os_str().to_ascii_lowercase()) && file.is_file())
    }
}
