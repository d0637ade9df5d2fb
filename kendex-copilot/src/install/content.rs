//! The bytes of a file, as they are read, compared and replaced.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

use sha2::{Digest, Sha256};

use crate::files::{Disk, FileSystem};
use crate::render::TEMPORARY;
use crate::{Error, Result, limits};

pub(super) const PLAIN: u32 = 0o666;
pub(super) const EXECUTABLE: u32 = 0o777;
pub(super) const PRIVATE: u32 = 0o600;

#[derive(Clone, PartialEq)]
pub(super) struct Content {
    pub(super) bytes: Vec<u8>,
    /// Unix permissions. For a file that is yet to be created, before the umask.
    pub(super) mode: u32,
}

/// How much care a write takes.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Writing {
    /// A new file that can be rendered again. Its mode goes through the umask.
    New,
    /// A new file that must survive a power cut.
    NewDurable,
    /// A file that was there. It gets exactly its mode, and must survive a power cut.
    Replacement,
}

impl Content {
    /// The regular file at `path`, or `None` if nothing is there.
    pub(super) fn read(path: &Path) -> Result<Option<Self>> {
        let read = || Ok(Self { mode: mode_of(&fs::metadata(path)?), bytes: Disk.read(path, limits::FILE_BYTES)? });
        absent_as_none(read()).map_err(|error| Error::io(path, &error))
    }

    pub(super) fn is_executable(&self) -> bool {
        self.mode & 0o100 != 0
    }

    pub(super) fn hash(&self) -> String {
        sha256(&self.bytes)
    }

    /// A hash that is the same after git has converted the line ends of a text.
    pub(super) fn fingerprint(&self) -> String {
        match std::str::from_utf8(&self.bytes) {
            Ok(text) if text.contains('\r') => sha256(text.replace("\r\n", "\n").as_bytes()),
            _ => self.hash(),
        }
    }

    /// Writes the content beside `path`, ready for [`commit`].
    pub(super) fn stage(&self, path: &Path, writing: Writing) -> Result<()> {
        discard_staged(path)?;
        let stage = || {
            let mut options = File::options();
            #[cfg(unix)]
            std::os::unix::fs::OpenOptionsExt::mode(&mut options, self.mode);
            let mut file = options.write(true).create_new(true).open(path.with_file_name(TEMPORARY))?;
            file.write_all(&self.bytes)?;
            #[cfg(unix)]
            if writing == Writing::Replacement {
                use std::os::unix::fs::{MetadataExt, PermissionsExt, fchown};
                // Only root may give a file away, and only root needs to.
                let _ = fs::metadata(path).and_then(|old| fchown(&file, Some(old.uid()), Some(old.gid())));
                file.set_permissions(fs::Permissions::from_mode(self.mode))?;
            }
            if writing == Writing::New { Ok(()) } else { file.sync_all() }
        };
        stage().map_err(|error| Error::io(path, &error))
    }

    pub(super) fn write(&self, path: &Path, writing: Writing) -> Result<()> {
        self.stage(path, writing).and_then(|()| commit(path))
    }
}

/// Puts the staged content in place, atomically.
pub(super) fn commit(path: &Path) -> Result<()> {
    fs::rename(path.with_file_name(TEMPORARY), path).map_err(|error| Error::io(path, &error))
}

pub(super) fn discard_staged(path: &Path) -> Result<()> {
    remove_file(&path.with_file_name(TEMPORARY))
}

pub(super) fn remove_file(path: &Path) -> Result<()> {
    absent_as_none(fs::remove_file(path)).map(drop).map_err(|error| Error::io(path, &error))
}

/// Creates a folder of the data folder, for this user alone: journals and trash hold copies of settings.
pub(super) fn create_private_folder(path: &Path) -> Result<()> {
    let mut builder = fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(path).map_err(|error| Error::io(path, &error))
}

pub(super) fn absent_as_none<T>(result: io::Result<T>) -> io::Result<Option<T>> {
    result.map(Some).or_else(|error| if error.kind() == io::ErrorKind::NotFound { Ok(None) } else { Err(error) })
}

pub(super) fn is_executable_file(path: &Path) -> bool {
    fs::metadata(path).is_ok_and(|metadata| mode_of(&metadata) & 0o100 != 0)
}

#[cfg(unix)]
fn mode_of(metadata: &fs::Metadata) -> u32 {
    std::os::unix::fs::MetadataExt::mode(metadata) & 0o777
}

#[cfg(not(unix))]
fn mode_of(_: &fs::Metadata) -> u32 {
    PLAIN
}

pub(super) fn sha256(bytes: &[u8]) -> String {
    let digits = Sha256::digest(bytes).into_iter().flat_map(|byte| [byte >> 4, byte & 15]);
    digits.filter_map(|digit| char::from_digit(digit.into(), 16)).collect()
}
