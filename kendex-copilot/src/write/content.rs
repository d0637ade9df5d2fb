//! The bytes of a file, as they are read, compared and replaced.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;
use std::time::{Duration, SystemTime};

use crate::diagnostic::sha256;
use crate::files::{Disk, FileSystem};
use crate::scope::TEMPORARY;
use crate::{Error, Result, limits};

pub(crate) const PLAIN: u32 = 0o666;
pub(crate) const EXECUTABLE: u32 = 0o777;
pub(crate) const PRIVATE: u32 = 0o600;

#[derive(Clone, PartialEq)]
pub(crate) struct Content {
    pub(crate) bytes: Vec<u8>,
    /// Unix permissions. For a file that is yet to be created, before the umask.
    pub(crate) mode: u32,
}

/// How much care a write takes.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Writing {
    /// A new file that can be rendered again. Its mode goes through the umask.
    New,
    /// A new file that must survive a power cut.
    NewDurable,
    /// A file that was there, or elsewhere before a move. It gets exactly its mode, and must survive a power cut.
    Replacement,
}

impl Content {
    /// The regular file at `path`, or `None` if nothing is there.
    pub(crate) fn read(path: &Path) -> Result<Option<Self>> {
        let mode = || fs::metadata(path).map(|found| unix_mode(&found).map_or(PLAIN, |mode| mode & 0o777));
        let read = || Ok(Self { mode: mode()?, bytes: Disk.read(path, limits::FILE_BYTES)? });
        let found = match absent_as_none(patiently(read)) {
            // There the system says only that the path is not found.
            Ok(None) if cfg!(windows) && leads_through_file(path) => Err(io::ErrorKind::NotADirectory.into()),
            found => found,
        };
        found.map_err(|error| Error::io(path, &error))
    }

    /// Like [`read`](Self::read), but also `None` for a folder, and for a path that leads through a file.
    pub(crate) fn read_if_file(path: &Path) -> Result<Option<Self>> {
        if path.is_dir() || (!path.exists() && leads_through_file(path)) { Ok(None) } else { Self::read(path) }
    }

    pub(crate) fn is_executable(&self) -> bool {
        self.mode & 0o100 != 0
    }

    pub(crate) fn hash(&self) -> String {
        sha256(&self.bytes)
    }

    /// A hash that is the same after git has converted the line ends of a text.
    pub(crate) fn fingerprint(&self) -> String {
        match std::str::from_utf8(&self.bytes) {
            Ok(text) if text.contains('\r') => sha256(text.replace("\r\n", "\n").as_bytes()),
            _ => self.hash(),
        }
    }

    /// Writes the content beside `path`, under the name `temporary`, ready for [`commit`]. `stamp` becomes its time of
    /// modification.
    pub(crate) fn stage(
        &self,
        path: &Path,
        temporary: &str,
        writing: Writing,
        stamp: Option<SystemTime>,
    ) -> Result<()> {
        let create = || self.create(&path.with_file_name(temporary), path, writing, stamp);
        let mut created = create();
        // A write that was killed has left it.
        if created.as_ref().is_err_and(|error| error.kind() == io::ErrorKind::AlreadyExists) {
            discard_staged(path, temporary)?;
            created = create();
        }
        created.map_err(|error| Error::io(path, &error))
    }

    #[cfg_attr(not(unix), expect(unused_variables, reason = "only Unix copies the owner of the file at `path`"))]
    fn create(&self, staged: &Path, path: &Path, writing: Writing, stamp: Option<SystemTime>) -> io::Result<()> {
        let mut options = File::options();
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, self.mode);
        let mut file = options.write(true).create_new(true).open(staged)?;
        file.write_all(&self.bytes)?;
        if let Some(stamp) = stamp {
            // Where a file system refuses this, a later rollback takes the file for someone else's and keeps it.
            let _ = file.set_modified(stamp);
        }
        #[cfg(unix)]
        if writing == Writing::Replacement {
            use std::os::unix::fs::{MetadataExt, PermissionsExt, fchown};
            // Only root may give a file away, and only root needs to.
            let _ = fs::metadata(path).and_then(|old| fchown(&file, Some(old.uid()), Some(old.gid())));
            file.set_permissions(fs::Permissions::from_mode(self.mode))?;
        }
        if writing == Writing::New { Ok(()) } else { file.sync_all() }
    }

    /// Writes a file in a folder that no other writer uses, as those of a journal and of the trash are.
    pub(crate) fn write(&self, path: &Path, writing: Writing) -> Result<()> {
        self.stage(path, TEMPORARY, writing, None)?;
        commit(path, TEMPORARY)
    }
}

fn leads_through_file(path: &Path) -> bool {
    path.ancestors().skip(1).find_map(|above| fs::metadata(above).ok()).is_some_and(|nearest| !nearest.is_dir())
}

/// Puts the staged content in place, atomically.
pub(crate) fn commit(path: &Path, temporary: &str) -> Result<()> {
    rename(&path.with_file_name(temporary), path).map_err(|error| Error::io(path, &error))
}

pub(crate) fn discard_staged(path: &Path, temporary: &str) -> Result<()> {
    remove_file(&path.with_file_name(temporary))
}

pub(crate) fn rename(from: &Path, to: &Path) -> io::Result<()> {
    patiently(|| fs::rename(from, to))
}

pub(crate) fn remove_file(path: &Path) -> Result<()> {
    absent_as_none(patiently(|| fs::remove_file(path))).map(drop).map_err(|error| Error::io(path, &error))
}

/// Windows refuses to replace or remove a file while another program has it open, as a plan, Copilot or a virus scanner
/// may for a moment. It refuses to open one that is being replaced, too.
fn patiently<T>(mut action: impl FnMut() -> io::Result<T>) -> io::Result<T> {
    const ACCESS_DENIED: i32 = 5;
    const SHARING_VIOLATION: i32 = 32;
    let is_in_use = |error: &io::Error| matches!(error.raw_os_error(), Some(ACCESS_DENIED | SHARING_VIOLATION));
    let mut pauses = (0..10).map(|attempt| Duration::from_millis(2 << attempt));
    loop {
        match (action(), pauses.next()) {
            (Err(error), Some(pause)) if cfg!(windows) && is_in_use(&error) => std::thread::sleep(pause),
            (result, _) => return result,
        }
    }
}

/// Creates a folder of the data folder, for this user alone: journals and trash hold copies of settings.
pub(crate) fn create_private_folder(path: &Path) -> Result<()> {
    let mut builder = fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(path).map_err(|error| Error::io(path, &error))
}

pub(crate) fn absent_as_none<T>(result: io::Result<T>) -> io::Result<Option<T>> {
    result.map(Some).or_else(|error| if error.kind() == io::ErrorKind::NotFound { Ok(None) } else { Err(error) })
}

#[cfg(unix)]
pub(crate) fn unix_mode(metadata: &fs::Metadata) -> Option<u32> {
    Some(std::os::unix::fs::MetadataExt::mode(metadata) & 0o7777)
}

#[cfg(not(unix))]
pub(crate) fn unix_mode(_: &fs::Metadata) -> Option<u32> {
    None
}
