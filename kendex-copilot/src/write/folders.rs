//! The folders that a write creates and removes, and their modes.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::{fs, io};

use super::content::unix_mode;
use super::destination::Destination;
use crate::{Error, Result};

/// Creates the folders of one batch. One that stands for an old folder gets its mode, and is never more open.
pub(super) struct FolderMaker {
    /// By real path.
    modes: HashMap<PathBuf, u32>,
}

impl FolderMaker {
    /// `modes` is by place.
    pub(super) fn new(modes: &BTreeMap<String, u32>, destination: &Destination) -> Self {
        let located = modes.iter().filter_map(|(place, mode)| Some((destination.real_path(place).ok()?, *mode)));
        Self { modes: located.collect() }
    }

    /// Prepares for a new file: creates the folders above it, and removes empty folders that stand in its place.
    pub(super) fn make_room(&self, file: &Path) -> Result<()> {
        if mode_of_folder(file).is_none() {
            return file.parent().map_or(Ok(()), |folder| self.create(folder));
        }
        // This fails at the first folder that holds a file.
        let remove = |folder: &PathBuf| fs::remove_dir(folder).map_err(|error| Error::io(file, &error));
        Contents::of(file).folders.iter().rev().try_for_each(remove)
    }

    /// Creates a folder, and those above it.
    pub(super) fn create(&self, folder: &Path) -> Result<()> {
        let missing: Vec<_> = folder.ancestors().take_while(|above| !above.is_dir()).collect();
        missing.into_iter().rev().try_for_each(|folder| match create_one(folder, self.modes.get(folder).copied()) {
            // A writer in a neighbouring folder may need the same parent.
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists && folder.is_dir() => Ok(()),
            created => created.map_err(|error| Error::io(folder, &error)),
        })
    }
}

#[cfg(unix)]
fn create_one(folder: &Path, mode: Option<u32>) -> io::Result<()> {
    use std::os::unix::fs::{DirBuilderExt, PermissionsExt};
    let Some(mode) = mode else { return fs::create_dir(folder) };
    fs::DirBuilder::new().mode(mode & 0o777).create(folder)?;
    // The umask may have taken bits away.
    fs::set_permissions(folder, fs::Permissions::from_mode(mode & 0o7777))
}

#[cfg(not(unix))]
fn create_one(folder: &Path, _: Option<u32>) -> io::Result<()> {
    fs::create_dir(folder)
}

/// The Unix permissions of the folder at `path`, or `None` for a link and for anything else that is no folder.
pub(crate) fn mode_of_folder(path: &Path) -> Option<u32> {
    path.symlink_metadata().ok().filter(fs::Metadata::is_dir).map(|found| unix_mode(&found).unwrap_or(0o777))
}

/// All that lies in a folder, at any depth. No link is followed.
#[derive(Default)]
pub(super) struct Contents {
    /// The folder itself, and each of the others after its parent.
    pub(super) folders: Vec<PathBuf>,
    pub(super) files: Vec<PathBuf>,
}

impl Contents {
    pub(super) fn of(folder: &Path) -> Self {
        let (mut contents, mut pending) = (Self::default(), vec![folder.to_owned()]);
        while let Some(folder) = pending.pop() {
            for entry in fs::read_dir(&folder).into_iter().flatten().flatten() {
                let is_folder = entry.file_type().is_ok_and(|kind| kind.is_dir());
                if is_folder { &mut pending } else { &mut contents.files }.push(entry.path());
            }
            contents.folders.push(folder);
        }
        contents
    }
}

/// How many folders, from the scope's own upwards, do not exist. A plugin's folder or the config folder may not.
pub(super) fn missing_roots(destination: &Destination) -> usize {
    destination.identity().ancestors().take_while(|folder| !folder.exists()).count()
}

/// Removes up to `count` folders from the scope's own upwards, as long as they are empty.
pub(super) fn remove_empty_roots(destination: &Destination, count: usize) {
    let _ =
        destination.identity().ancestors().take(count).filter(|folder| folder.exists()).try_for_each(fs::remove_dir);
}
