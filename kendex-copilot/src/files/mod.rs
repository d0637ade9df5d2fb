//! The read-only file system that discovery sees: the disk, a tree in memory, or one laid over the other.

mod any_case;
mod disk;
mod overlay;
mod still;

use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};

pub(crate) use any_case::in_any_case_if;
pub use disk::Disk;
pub use overlay::Overlay;
pub(crate) use still::Still;

/// What a path is.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum FileKind {
    /// A regular file.
    File,
    /// A folder.
    Directory,
    /// A symbolic link or a junction. Only [`FileSystem::list`] reports it.
    Link,
    /// A pipe, socket or device.
    Other,
}

/// Who can change a file. Copilot takes enterprise policy only from files that root alone can change.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Access {
    /// Whether it belongs to root.
    pub is_owned_by_root: bool,
    /// Whether its group, or everybody, may write it.
    pub is_writable_by_others: bool,
}

impl Access {
    /// From the user id of a file's owner and its mode bits, as `stat` gives them.
    pub fn of_unix(owner: u32, mode: u32) -> Self {
        Self { is_owned_by_root: owner == 0, is_writable_by_others: mode & 0o022 != 0 }
    }
}

/// Read access to a tree of files.
pub trait FileSystem: Send + Sync {
    /// What `path` is, after links are followed.
    fn kind(&self, path: &Path) -> io::Result<FileKind>;

    /// The names in a folder, in any order, each with its kind before links are followed.
    fn list(&self, path: &Path) -> io::Result<Vec<(OsString, FileKind)>>;

    /// The bytes of a regular file. Past `limit` bytes it fails with [`io::ErrorKind::FileTooLarge`]. It never blocks.
    fn read(&self, path: &Path, limit: u64) -> io::Result<Vec<u8>>;

    /// The absolute form of an existing path, with no link in it.
    fn canonicalize(&self, path: &Path) -> io::Result<PathBuf>;

    /// Like [`read`](Self::read), but fails unless the file really lies below the canonical folder `root`.
    fn read_within(&self, path: &Path, root: &Path, limit: u64) -> io::Result<Vec<u8>> {
        let real = self.canonicalize(path)?;
        confine(&real, root)?;
        self.read(&real, limit)
    }

    /// The first `length` bytes of a regular file, or all of a shorter one.
    fn read_start(&self, path: &Path, length: usize) -> io::Result<Vec<u8>> {
        let mut bytes = self.read(path, crate::limits::FILE_BYTES)?;
        bytes.truncate(length);
        Ok(bytes)
    }

    /// What the link at `path` names, as it is written, even if nothing is there. The default knows no links.
    fn read_link(&self, _path: &Path) -> io::Result<PathBuf> {
        Err(io::ErrorKind::Unsupported.into())
    }

    /// Whether the file has a permission to be run. None, the default, if that is not known.
    fn is_executable(&self, _path: &Path) -> Option<bool> {
        None
    }

    /// Who can change the file or folder. None, the default, if that is not known.
    fn access(&self, _path: &Path) -> Option<Access> {
        None
    }
}

impl<T: FileSystem + ?Sized> FileSystem for &T {
    fn kind(&self, path: &Path) -> io::Result<FileKind> {
        (**self).kind(path)
    }

    fn list(&self, path: &Path) -> io::Result<Vec<(OsString, FileKind)>> {
        (**self).list(path)
    }

    fn read(&self, path: &Path, limit: u64) -> io::Result<Vec<u8>> {
        (**self).read(path, limit)
    }

    fn canonicalize(&self, path: &Path) -> io::Result<PathBuf> {
        (**self).canonicalize(path)
    }

    fn read_within(&self, path: &Path, root: &Path, limit: u64) -> io::Result<Vec<u8>> {
        (**self).read_within(path, root, limit)
    }

    fn read_start(&self, path: &Path, length: usize) -> io::Result<Vec<u8>> {
        (**self).read_start(path, length)
    }

    fn read_link(&self, path: &Path) -> io::Result<PathBuf> {
        (**self).read_link(path)
    }

    fn is_executable(&self, path: &Path) -> Option<bool> {
        (**self).is_executable(path)
    }

    fn access(&self, path: &Path) -> Option<Access> {
        (**self).access(path)
    }
}

/// The canonical form of as much of `path` as exists, followed by the rest.
pub(crate) fn locate(files: &dyn FileSystem, path: &Path) -> PathBuf {
    if let Ok(real) = files.canonicalize(path) {
        return real;
    }
    let real = |existing: &Path| Some(files.canonicalize(existing).ok()?.join(path.strip_prefix(existing).ok()?));
    let mut folders = path.ancestors().skip(1);
    // Each try costs the whole length, so in a path of very many parts the place is found by halving.
    let located = folders.by_ref().take(crate::limits::NESTING).find_map(real).or_else(|| {
        let above = Vec::from_iter(folders);
        real(above.get(above.partition_point(|folder| files.canonicalize(folder).is_err()))?)
    });
    crate::paths::normalize(located.as_deref().unwrap_or(path))
}

/// The same, and a link that leads to nothing yet is followed too, as a write would.
pub(crate) fn locate_for_writing(files: &dyn FileSystem, path: &Path) -> PathBuf {
    const MOST_LINKS: usize = 8;
    let behind_a_link = |real: &PathBuf| {
        let absent =
            real.ancestors().take(crate::limits::NESTING).take_while(|above| files.kind(above).is_err()).last()?;
        let target = absent.parent()?.join(files.read_link(absent).ok()?);
        Some(locate(files, &target.join(real.strip_prefix(absent).ok()?)))
    };
    let places = std::iter::successors(Some(locate(files, path)), behind_a_link);
    places.take(MOST_LINKS).last().unwrap_or_else(|| path.into())
}

/// The file at `path`, or all that is no folder below it. No link is followed. It fails past `limit` entries.
pub(crate) fn files_below(files: &dyn FileSystem, path: &Path, limit: usize) -> io::Result<Vec<(PathBuf, FileKind)>> {
    let (mut found, mut pending) = (Vec::new(), vec![(path.to_owned(), files.kind(path).unwrap_or(FileKind::File))]);
    while let Some((path, kind)) = pending.pop() {
        match kind {
            FileKind::Directory => {
                pending.extend(files.list(&path)?.into_iter().map(|(name, kind)| (path.join(name), kind)))
            }
            _ => found.push((path, kind)),
        }
        if found.len() + pending.len() > limit {
            return Err(io::Error::new(io::ErrorKind::FileTooLarge, format!("it holds more than {limit} files")));
        }
    }
    Ok(found)
}

fn confine(real: &Path, root: &Path) -> io::Result<()> {
    if real.starts_with(root) {
        return Ok(());
    }
    Err(io::Error::new(io::ErrorKind::PermissionDenied, format!("it leads outside {}", root.display())))
}

fn check_size(size: u64, limit: u64) -> io::Result<()> {
    if size <= limit {
        return Ok(());
    }
    Err(io::Error::new(io::ErrorKind::FileTooLarge, format!("it is larger than {limit} bytes")))
}
