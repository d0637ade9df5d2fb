use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf, Prefix};

use filepath::FilePath;

use super::{FileKind, FileSystem, check_size, confine};

/// The real file system.
#[derive(Debug, Clone, Copy, Default)]
#[expect(clippy::exhaustive_structs, reason = "the disk has no state")]
pub struct Disk;

impl Disk {
    /// For a regular file that is too long to hold in memory.
    pub(crate) fn open(self, path: &Path) -> io::Result<File> {
        let file = open(path)?;
        regular_metadata(&file).map(|_| file)
    }
}

impl FileSystem for Disk {
    fn kind(&self, path: &Path) -> io::Result<FileKind> {
        fs::metadata(path).map(|metadata| kind_of(metadata.file_type()))
    }

    fn list(&self, path: &Path) -> io::Result<Vec<(OsString, FileKind)>> {
        let named = |entry: fs::DirEntry| Ok((entry.file_name(), kind_of(entry.file_type()?)));
        fs::read_dir(path)?.map(|entry| entry.and_then(named)).collect()
    }

    fn read(&self, path: &Path, limit: u64) -> io::Result<Vec<u8>> {
        read_regular(open(path)?, limit)
    }

    fn canonicalize(&self, path: &Path) -> io::Result<PathBuf> {
        fs::canonicalize(path).map(without_verbatim_prefix)
    }

    fn read_link(&self, path: &Path) -> io::Result<PathBuf> {
        fs::read_link(path).map(without_verbatim_prefix)
    }

    /// Asks the open handle where it is, so that a link retargeted at any moment cannot lead outside.
    fn read_within(&self, path: &Path, root: &Path, limit: u64) -> io::Result<Vec<u8>> {
        let file = open(path)?;
        confine(&without_verbatim_prefix(file.path()?), root)?;
        read_regular(file, limit)
    }

    fn read_start(&self, path: &Path, length: usize) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::with_capacity(length);
        self.open(path)?.take(length as u64).read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    #[cfg(unix)]
    fn is_executable(&self, path: &Path) -> Option<bool> {
        Some(std::os::unix::fs::MetadataExt::mode(&fs::metadata(path).ok()?) & 0o111 != 0)
    }

    #[cfg(unix)]
    fn access(&self, path: &Path) -> Option<super::Access> {
        use std::os::unix::fs::MetadataExt;
        fs::metadata(path).ok().map(|metadata| super::Access::of_unix(metadata.uid(), metadata.mode()))
    }
}

/// Windows gives real paths as `\\?\C:\a` and `\\?\UNC\server\share\a`, which equal no path that anyone writes.
///
/// The crate `dunce` keeps that form for shares and for long paths, and so a file would seem to lie outside its own folder.
fn without_verbatim_prefix(path: PathBuf) -> PathBuf {
    let mut components = path.components();
    let Some(Component::Prefix(prefix)) = components.next() else { return path };
    let mut plain = PathBuf::from(match prefix.kind() {
        Prefix::VerbatimDisk(letter) => format!("{}:", char::from(letter)),
        Prefix::VerbatimUNC(server, share) => format!(r"\\{}\{}", server.display(), share.display()),
        _ => return path,
    });
    plain.extend(components);
    plain
}

fn kind_of(file_type: fs::FileType) -> FileKind {
    match file_type {
        kind if kind.is_symlink() => FileKind::Link,
        kind if kind.is_dir() => FileKind::Directory,
        kind if kind.is_file() => FileKind::File,
        _ => FileKind::Other,
    }
}

fn open(path: &Path) -> io::Result<File> {
    let mut options = File::options();
    // Opening a pipe would wait for a writer.
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::custom_flags(&mut options, libc::O_NONBLOCK | libc::O_NOCTTY);
    options.read(true).open(path)
}

fn regular_metadata(file: &File) -> io::Result<fs::Metadata> {
    let metadata = file.metadata()?;
    if metadata.is_file() { Ok(metadata) } else { Err(io::Error::other("it is not a regular file")) }
}

fn read_regular(file: File, limit: u64) -> io::Result<Vec<u8>> {
    let metadata = regular_metadata(&file)?;
    check_size(metadata.len(), limit)?;
    // One call reads a file that is as long as it says. Any other is read to its end.
    let mut bytes = vec![0; metadata.len() as usize + 1];
    let length = (&file).read(&mut bytes)?;
    bytes.truncate(length);
    if length as u64 != metadata.len() {
        file.take(limit.saturating_add(1)).read_to_end(&mut bytes)?;
    }
    check_size(bytes.len() as u64, limit)?;
    Ok(bytes)
}

// Wine maps a share back to a drive, so only a test of the paths themselves reaches this.
#[cfg(all(test, windows))]
mod tests {
    use super::*;

    #[test]
    fn a_file_on_a_share_lies_in_its_own_folder_and_in_no_other() {
        let folder = without_verbatim_prefix(r"\\?\UNC\server\share\repo".into());
        assert_eq!(folder.to_str(), Some(r"\\server\share\repo"));
        let is_inside = |file: &str| confine(&without_verbatim_prefix(file.into()), &folder).is_ok();
        assert!(is_inside(r"\\server\share\repo\a.md") && is_inside(r"\\?\UNC\server\share\repo\a.md"));
        assert!(!is_inside(r"\\server\other\repo\a.md") && !is_inside(r"\\?\C:\repo\a.md"));
    }
}
