//! Keeps other writers out: other installs, and the CLI's own edits of shared files.
//!
//! All of these are locks of the operating system, so a killed process holds none.

use std::fs::{File, TryLockError};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};
use std::{io, thread};

use super::content::{absent_as_none, create_private_folder, remove_file};
use super::destination::Destination;
use crate::{Error, ErrorCode, Result};

/// A locked file.
struct Held(File);

impl Drop for Held {
    /// Closing the file is not enough: a process that was forked meanwhile shares it, and would keep the lock alive.
    fn drop(&mut self) {
        let _ = self.0.unlock();
    }
}

/// Held by the one apply that may write a scope.
pub(crate) struct ScopeLock {
    _in_data_folder: Held,
    _on_scope_folder: Option<Held>,
}

impl ScopeLock {
    pub(crate) fn acquire(destination: &Destination, deadline: Instant) -> Result<Self> {
        let folder = destination.state_folder();
        create_private_folder(&folder)?;
        let path = folder.join("writer.lock");
        let file = File::options().append(true).read(true).create(true).open(&path);
        Ok(Self {
            _in_data_folder: hold(file.map_err(|error| Error::io(&path, &error))?, &path, deadline)?,
            _on_scope_folder: hold_folder(destination.identity(), deadline)?,
        })
    }
}

/// A writer with another data folder meets this one at the scope's folder. `None` where folders cannot be locked.
fn hold_folder(folder: &Path, deadline: Instant) -> Result<Option<Held>> {
    let Ok(file) = File::open(folder) else { return Ok(None) };
    match hold(file, folder, deadline) {
        Err(error) if error.code == ErrorCode::Busy => Err(error),
        held => Ok(held.ok()),
    }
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
            self.held.push(hold(file, path, deadline)?);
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

fn hold(file: File, path: &Path, deadline: Instant) -> Result<Held> {
    loop {
        match file.try_lock() {
            Ok(()) => return Ok(Held(file)),
            Err(TryLockError::WouldBlock) if Instant::now() < deadline => thread::sleep(Duration::from_millis(5)),
            Err(TryLockError::WouldBlock) => {
                return Err(Error::new(ErrorCode::Busy, format!("another writer holds {}", path.display())).at(path));
            }
            Err(TryLockError::Error(error)) if error.kind() == io::ErrorKind::Interrupted => {}
            Err(TryLockError::Error(error)) => return Err(Error::io(path, &error)),
        }
    }
}

#[cfg(all(test, unix))]
mod tests {
    use std::io::Write;

    use super::*;

    #[test]
    fn a_lock_ends_with_its_holder_although_a_copy_of_the_handle_lives_on() {
        let file = tempfile::NamedTempFile::new().unwrap();
        let take = || hold(open_for_locking(file.path()).unwrap(), file.path(), Instant::now());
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
