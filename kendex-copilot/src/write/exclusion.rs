//! Keeps other writers out: those whose folders nest with ours, and the CLI's own edits of shared files.
//!
//! All of these are locks of the operating system, so a killed process holds none.

use std::collections::BTreeSet;
use std::fs::{File, TryLockError};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};
use std::{io, thread};

use super::content::{absent_as_none, create_private_folder, remove_file};
use super::destination::Destination;
use crate::diagnostic::sha256;
use crate::{Error, ErrorCode, Result};

/// A locked file.
struct Held(File);

impl Drop for Held {
    /// Closing the file is not enough: a process that was forked meanwhile shares it, and would keep the lock alive.
    fn drop(&mut self) {
        let _ = self.0.unlock();
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Hold {
    /// On a folder above the written one. Writers in neighbouring folders hold it together.
    Shared,
    Exclusive,
}

/// Held by the one writer of some folders, of all that lies in them, and against a writer of any folder around them.
pub(super) struct FolderLocks {
    folders: BTreeSet<PathBuf>,
    _held: Vec<Held>,
}

impl FolderLocks {
    pub(super) fn acquire(destinations: &[Destination], deadline: Instant) -> Result<Self> {
        let folders: BTreeSet<_> = destinations.iter().flat_map(Destination::folders).collect();
        // Every writer takes each of its locks once, and in the order of their paths, so no two wait for each other.
        let needed: BTreeSet<_> = folders.iter().flat_map(|folder| folder.ancestors()).collect();
        let data_folders: BTreeSet<_> = destinations.iter().map(|destination| &destination.data).collect();
        let mut held = Vec::new();
        for folder in needed {
            let how = if folders.contains(folder) { Hold::Exclusive } else { Hold::Shared };
            for data in &data_folders {
                held.push(hold_stand_in(folder, data, how, deadline)?);
            }
            held.extend(hold_folder(folder, how, deadline)?);
        }
        Ok(Self { folders, _held: held })
    }

    pub(super) fn cover(&self, destination: &Destination) -> bool {
        destination.folders().iter().all(|folder| folder.ancestors().any(|above| self.folders.contains(above)))
    }
}

/// A file in the data folder stands in for a folder, which may not exist yet, and cannot be locked on Windows or NFS.
fn hold_stand_in(folder: &Path, data: &Path, how: Hold, deadline: Instant) -> Result<Held> {
    let locks = data.join("locks");
    create_private_folder(&locks)?;
    let path = locks.join(&sha256(folder.as_os_str().as_encoded_bytes())[..32]);
    let file = File::options().append(true).read(true).create(true).open(&path);
    hold(file.map_err(|error| Error::io(&path, &error))?, folder, how, deadline)
}

/// A writer with another data folder meets this one at the folder itself. `None` where that cannot be locked.
fn hold_folder(folder: &Path, how: Hold, deadline: Instant) -> Result<Option<Held>> {
    // To open a named pipe would wait for its other end.
    let Some(Ok(file)) = folder.is_dir().then(|| File::open(folder)) else { return Ok(None) };
    match hold(file, folder, how, deadline) {
        Err(error) if error.code == ErrorCode::Busy => Err(error),
        held => Ok(held.ok()),
    }
}

pub(super) fn busy(path: &Path) -> Error {
    Error::new(ErrorCode::Busy, format!("another writer holds {}", path.display())).at(path)
}

/// The locks that the CLI takes before it edits a shared file.
#[derive(Default)]
pub(crate) struct SharedFileLocks {
    held: Vec<Held>,
}

impl SharedFileLocks {
    /// Takes `FILE.lock` beside the real file, and for servers `.mcp-writer.lock`.
    ///
    /// The second is never created: the CLI pins its identity, so it could not be removed again.
    pub(crate) fn acquire(
        &mut self,
        destination: &Destination,
        place: &str,
        create: bool,
        deadline: Instant,
    ) -> Result<()> {
        let Some(own) = lock_file(destination, place) else { return Ok(()) };
        if create {
            // `create_new` follows no link. If the CLI was quicker, its file is locked below.
            let _ = File::create_new(&own);
        }
        self.hold_if_present(&own, deadline)?;
        if place == destination.scope.servers_file() {
            self.hold_if_present(&destination.path(place).with_file_name(".mcp-writer.lock"), deadline)?;
        }
        Ok(())
    }

    fn hold_if_present(&mut self, path: &Path, deadline: Instant) -> Result<()> {
        if path.is_file()
            && let Some(file) = absent_as_none(open_for_locking(path)).map_err(|error| Error::io(path, &error))?
        {
            self.held.push(hold(file, path, Hold::Exclusive, deadline)?);
        }
        Ok(())
    }

    /// Lets go, and removes the lock files of the shared files in `created`.
    pub(crate) fn release(self, destination: &Destination, created: &[String]) -> Result<()> {
        let is_empty = |path: &PathBuf| path.symlink_metadata().is_ok_and(|found| found.is_file() && found.len() == 0);
        let mut ours = created.iter().filter_map(|place| lock_file(destination, place)).filter(is_empty);
        ours.try_for_each(|path| remove_file(&path))
    }
}

pub(crate) fn lock_file(destination: &Destination, place: &str) -> Option<PathBuf> {
    let mut path = destination.real_path(place).ok()?.into_os_string();
    path.push(".lock");
    Some(path.into())
}

/// NFS grants an exclusive lock only on a file that is open for writing. Nothing is written to it.
fn open_for_locking(path: &Path) -> io::Result<File> {
    // Another user's lock file may be closed to us for writing, and a local disk locks it all the same.
    File::options().read(true).write(true).open(path).or_else(|_| File::open(path))
}

fn hold(file: File, path: &Path, how: Hold, deadline: Instant) -> Result<Held> {
    loop {
        match if how == Hold::Shared { file.try_lock_shared() } else { file.try_lock() } {
            Ok(()) => return Ok(Held(file)),
            Err(TryLockError::WouldBlock) if Instant::now() < deadline => thread::sleep(Duration::from_millis(5)),
            Err(TryLockError::WouldBlock) => return Err(busy(path)),
            Err(TryLockError::Error(error)) if error.kind() == io::ErrorKind::Interrupted => {}
            Err(TryLockError::Error(error)) => return Err(Error::io(path, &error)),
        }
    }
}

/// How long a write waits for another, unless its request says otherwise.
pub(crate) fn default_wait_ms() -> u32 {
    3000
}

#[cfg(all(test, unix))]
mod tests {
    use std::io::Write;

    use super::*;

    #[test]
    fn a_lock_ends_with_its_holder_although_a_copy_of_the_handle_lives_on() {
        let file = tempfile::NamedTempFile::new().unwrap();
        let take = || hold(open_for_locking(file.path()).unwrap(), file.path(), Hold::Exclusive, Instant::now());
        let held = take().unwrap();
        // A fork copies the handle in just this way.
        let _inherited = held.0.try_clone().unwrap();
        assert_eq!(take().err().map(|error| error.code), Some(ErrorCode::Busy));
        drop(held);
        assert!(take().is_ok());
    }

    #[test]
    fn a_lock_file_is_open_for_writing_as_nfs_demands() {
        let file = tempfile::NamedTempFile::new().unwrap();
        open_for_locking(file.path()).unwrap().write_all(b"x").unwrap();
    }
}
