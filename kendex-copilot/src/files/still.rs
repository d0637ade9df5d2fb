//! Files as one call reads them, during which nothing is taken to appear, move or go.

use std::cmp::Ordering;
use std::ffi::{OsStr, OsString};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use foldhash::HashMap;

use super::{Access, FileKind, FileSystem};

/// How many folders above a path are looked up among those that are known to be absent.
const FOLDERS_ABOVE: usize = 3;

/// Remembers the shape of a tree, but no file's bytes. A folder's listing answers for its entries too, which spares most
/// calls to the system: a real path alone takes one for each of its parts.
pub(crate) struct Still<F> {
    files: F,
    known: Mutex<Known>,
}

#[derive(Default)]
struct Known {
    /// Each sorted [`in_any_case`].
    listings: HashMap<OsString, Vec<(OsString, FileKind)>>,
    /// After links are followed. `None` for a path at which nothing is.
    kinds: HashMap<OsString, Option<FileKind>>,
    real_paths: HashMap<OsString, PathBuf>,
    links: HashMap<OsString, Result<PathBuf, ErrorKind>>,
}

impl<F> Still<F> {
    pub(crate) fn new(files: F) -> Self {
        Self { files, known: Mutex::default() }
    }

    fn known(&self) -> MutexGuard<'_, Known> {
        self.known.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Fails if nothing is there. Gives the kind if that is known.
    fn look_up(&self, path: &Path) -> io::Result<Option<FileKind>> {
        let known = self.known();
        let places = path.ancestors().take(FOLDERS_ABOVE + 1).take_while(|place| place.file_name().is_some());
        match places.enumerate().find_map(|(height, place)| Some((height, known.kind(place)?))) {
            Some((_, None)) => Err(ErrorKind::NotFound.into()),
            Some((0, kind)) => Ok(kind),
            _ => Ok(None),
        }
    }
}

impl Known {
    fn kind(&self, path: &Path) -> Option<Option<FileKind>> {
        let listed = self.listed(path).filter(|kind| *kind != Some(FileKind::Link));
        listed.or_else(|| self.kinds.get(path.as_os_str()).copied())
    }

    /// What its folder's listing says of a path. A system may also find an entry under a name that is only like it.
    fn listed(&self, path: &Path) -> Option<Option<FileKind>> {
        let name = crate::paths::entry_name(path)?;
        let listing = self.listings.get(path.parent()?.as_os_str())?;
        let is_plain = |byte: &u8| byte.is_ascii_alphanumeric() || b"._-".contains(byte);
        match listing.binary_search_by(|(listed, _)| in_any_case(listed, name)) {
            Ok(at) => (listing[at].0 == name).then_some(Some(listing[at].1)),
            Err(_) => (name.as_encoded_bytes().iter().all(is_plain) && !name.as_encoded_bytes().ends_with(b"."))
                .then_some(None),
        }
    }

    fn is_no_link(&self, path: &Path) -> bool {
        self.listed(path).is_some_and(|kind| kind.is_some_and(|kind| kind != FileKind::Link))
    }
}

fn in_any_case(one: &OsStr, other: &OsStr) -> Ordering {
    let [one, other] = [one, other].map(|name| name.as_encoded_bytes().iter().map(u8::to_ascii_lowercase));
    one.cmp(other)
}

impl<F: FileSystem> FileSystem for Still<F> {
    fn kind(&self, path: &Path) -> io::Result<FileKind> {
        if let Some(kind) = self.look_up(path)? {
            return Ok(kind);
        }
        let kind = self.files.kind(path);
        if kind.as_ref().err().is_none_or(|error| error.kind() == ErrorKind::NotFound) {
            self.known().kinds.insert(path.into(), kind.as_ref().ok().copied());
        }
        kind
    }

    fn list(&self, path: &Path) -> io::Result<Vec<(OsString, FileKind)>> {
        if let Some(listing) = self.known().listings.get(path.as_os_str()) {
            return Ok(listing.clone());
        }
        let mut listing = self.look_up(path).and_then(|_| self.files.list(path))?;
        listing.sort_unstable_by(|(one, _), (other, _)| in_any_case(one, other));
        let kept = listing.clone();
        self.known().listings.insert(path.into(), kept);
        Ok(listing)
    }

    fn canonicalize(&self, path: &Path) -> io::Result<PathBuf> {
        if let Some(real) = self.known().real_paths.get(path.as_os_str()) {
            return Ok(real.clone());
        }
        let is_no_link = self.known().is_no_link(path);
        let real = match path.parent().zip(path.file_name()).filter(|_| is_no_link) {
            Some((folder, name)) => self.canonicalize(folder)?.join(name),
            // One call tells that nothing is there.
            None => self.kind(path).and_then(|_| self.files.canonicalize(path))?,
        };
        self.known().real_paths.insert(path.into(), real.clone());
        Ok(real)
    }

    fn read_link(&self, path: &Path) -> io::Result<PathBuf> {
        let is_no_link = self.known().listed(path).is_some_and(|kind| kind != Some(FileKind::Link));
        if is_no_link {
            return Err(ErrorKind::InvalidInput.into());
        }
        // A link to nothing counts as absent itself, so only its folder can rule it out.
        path.parent().map(|folder| self.look_up(folder)).transpose()?;
        if let Some(target) = self.known().links.get(path.as_os_str()) {
            return Ok(target.clone()?);
        }
        let target = self.files.read_link(path).map_err(|error| error.kind());
        self.known().links.insert(path.into(), target.clone());
        Ok(target?)
    }

    fn read(&self, path: &Path, limit: u64) -> io::Result<Vec<u8>> {
        self.look_up(path).and_then(|_| self.files.read(path, limit))
    }

    fn read_within(&self, path: &Path, root: &Path, limit: u64) -> io::Result<Vec<u8>> {
        self.files.read_within(path, root, limit)
    }

    fn read_start(&self, path: &Path, length: usize) -> io::Result<Vec<u8>> {
        self.look_up(path).and_then(|_| self.files.read_start(path, length))
    }

    fn is_executable(&self, path: &Path) -> Option<bool> {
        self.files.is_executable(path)
    }

    fn access(&self, path: &Path) -> Option<Access> {
        self.files.access(path)
    }
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;
    use crate::files::Disk;

    #[test]
    fn it_answers_as_the_disk_does_whatever_it_has_listed() {
        let folder = tempfile::tempdir().unwrap();
        let root = folder.path();
        std::fs::create_dir_all(root.join("d/d")).unwrap();
        for place in [root.to_owned(), root.join("d")] {
            std::fs::write(place.join("f"), "").unwrap();
            for (link, target) in [("to-d", "d"), ("to-f", "f"), ("to-none", "none")] {
                std::os::unix::fs::symlink(target, place.join(link)).unwrap();
            }
        }
        let names = ["d", "D", "f", "to-d", "to-f", "to-none", "none", "..", ".", ""];
        let paths =
            names.iter().flat_map(|one| names.iter().flat_map(move |two| names.map(|three| [*one, two, three])));
        let paths =
            Vec::from_iter(paths.map(|names| PathBuf::from_iter([root].into_iter().chain(names.map(Path::new)))));
        let answers = |files: &dyn FileSystem, path: &Path| {
            let count = files.list(path).ok().filter(|_| !path.iter().any(|name| name == "..")).map(|all| all.len());
            (
                files.kind(path).ok(),
                files.canonicalize(path).ok(),
                files.read_link(path).ok(),
                files.read(path, 9).ok(),
                count,
            )
        };
        let still = Still::new(Disk);
        for listed in [root.to_owned(), root.join("d"), root.join("to-d")] {
            let ancestors =
                paths.iter().flat_map(|path| path.ancestors().take(3).filter(|above| above.starts_with(root)));
            ancestors.for_each(|path| assert_eq!(answers(&still, path), answers(&Disk, path), "{}", path.display()));
            still.list(&listed).unwrap();
        }
    }
}
