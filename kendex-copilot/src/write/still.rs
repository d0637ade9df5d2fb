//! The disk as one plan reads it, during which no folder is taken to appear or move.

use std::collections::HashMap;
use std::ffi::OsString;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use crate::files::{Access, Disk, FileKind, FileSystem};

/// How many folders above a path are looked up among those that are known to be absent.
const FOLDERS_ABOVE: usize = 4;

/// Remembers real paths. Each costs a system call for every part, and those of planned files are asked for many times.
#[derive(Default)]
pub(crate) struct StillDisk {
    /// `None` for a path at which nothing is.
    real_paths: Mutex<HashMap<OsString, Option<PathBuf>>>,
}

impl FileSystem for StillDisk {
    fn canonicalize(&self, path: &Path) -> io::Result<PathBuf> {
        let mut known = self.real_paths.lock().unwrap_or_else(PoisonError::into_inner);
        if path.ancestors().take(FOLDERS_ABOVE + 1).any(|above| known.get(above.as_os_str()) == Some(&None)) {
            return Err(ErrorKind::NotFound.into());
        }
        if let Some(Some(real)) = known.get(path.as_os_str()) {
            return Ok(real.clone());
        }
        // One call tells that nothing is there.
        let real = Disk.kind(path).and_then(|_| Disk.canonicalize(path));
        if real.as_ref().err().is_none_or(|error| error.kind() == ErrorKind::NotFound) {
            known.insert(path.into(), real.as_ref().ok().cloned());
        }
        real
    }

    fn kind(&self, path: &Path) -> io::Result<FileKind> {
        Disk.kind(path)
    }

    fn list(&self, path: &Path) -> io::Result<Vec<(OsString, FileKind)>> {
        Disk.list(path)
    }

    fn read(&self, path: &Path, limit: u64) -> io::Result<Vec<u8>> {
        Disk.read(path, limit)
    }

    fn read_within(&self, path: &Path, root: &Path, limit: u64) -> io::Result<Vec<u8>> {
        Disk.read_within(path, root, limit)
    }

    fn read_start(&self, path: &Path, length: usize) -> io::Result<Vec<u8>> {
        Disk.read_start(path, length)
    }

    fn is_executable(&self, path: &Path) -> Option<bool> {
        Disk.is_executable(path)
    }

    fn access(&self, path: &Path) -> Option<Access> {
        Disk.access(path)
    }
}
