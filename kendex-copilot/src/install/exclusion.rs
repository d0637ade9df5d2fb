//! Keeps other writers out: other installs, and the CLI's own edits of shared files.
//!
//! All of these are locks of the operating system, so a killed process holds none.

use std::fs::{File, TryLockError};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};
use std::{io, thread};

use super::content::{absent_as_none, create_private_folder, remove_file};
use super::layout::Layout;
use crate::{Error, ErrorCode, Result};

/// Held by the one apply that may write a scope.
pub(super) struct ScopeLock {
    _held: Vec<File>,
}

impl ScopeLock {
    pub(super) fn acquire(layout: &Layout, deadline: Instant) -> Result<Self> {
        let folder = layout.state_folder();
        create_private_folder(&folder)?;
        let path = folder.join("writer.lock");
        let file = File::options().append(true).read(true).create(true).open(&path);
        let mut held = vec![hold(file.map_err(|error| Error::io(&path, &error))?, &path, deadline)?];
        // A writer with another data folder meets this one at the scope's folder, where folders can be locked.
        match File::open(layout.identity()).map(|folder| hold(folder, layout.identity(), deadline)) {
            Ok(Err(error)) if error.code == ErrorCode::Busy => return Err(error),
            other => held.extend(other.into_iter().flatten()),
        }
        Ok(Self { _held: held })
    }
}

/// The locks that the CLI takes before it edits a shared file.
#[derive(Default)]
pub(super) struct SharedFileLocks {
    held: Vec<File>,
}

impl SharedFileLocks {
    /// Takes `FILE.lock` beside the real file, and for servers `.mcp-writer.lock`.
    ///
    /// The second is never created: the CLI pins its identity, so it could not be removed again.
    pub(super) fn acquire(&mut self, layout: &Layout, place: &str, create: bool, deadline: Instant) -> Result<()> {
        let Some(own) = lock_file(layout, place) else { return Ok(()) };
        if create {
            // `create_new` follows no link. If the CLI was quicker, its file is locked below.
            let _ = File::create_new(&own);
        }
        let writer = layout.path(place).with_file_name(".mcp-writer.lock");
        for path in [own].into_iter().chain((place == layout.scope.servers_file()).then_some(writer)) {
            if path.is_file() {
                let file = absent_as_none(File::open(&path)).map_err(|error| Error::io(&path, &error))?;
                self.held.extend(file.map(|file| hold(file, &path, deadline)).transpose()?);
            }
        }
        Ok(())
    }

    /// Lets go, and removes the lock files of the shared files in `created`.
    pub(super) fn release(self, layout: &Layout, created: &[String]) -> Result<()> {
        let is_empty = |path: &PathBuf| path.symlink_metadata().is_ok_and(|found| found.is_file() && found.len() == 0);
        let mut ours = created.iter().filter_map(|place| lock_file(layout, place)).filter(is_empty);
        ours.try_for_each(|path| remove_file(&path))
    }
}

pub(super) fn lock_file(layout: &Layout, place: &str) -> Option<PathBuf> {
    let mut path = layout.real_path(place).ok()?.into_os_string();
    path.push(".lock");
    Some(path.into())
}

fn hold(file: File, path: &Path, deadline: Instant) -> Result<File> {
    loop {
        match file.try_lock() {
            Ok(()) => return Ok(file),
            Err(TryLockError::WouldBlock) if Instant::now() < deadline => thread::sleep(Duration::from_millis(5)),
            Err(TryLockError::WouldBlock) => {
                return Err(Error::new(ErrorCode::Busy, format!("another writer holds {}", path.display())).at(path));
            }
            Err(TryLockError::Error(error)) if error.kind() == io::ErrorKind::Interrupted => {}
            Err(TryLockError::Error(error)) => return Err(Error::io(path, &error)),
        }
    }
}
