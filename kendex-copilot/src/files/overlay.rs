use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::ops::Bound;
use std::path::{Path, PathBuf};
use std::{fmt, io};

use foldhash::{HashMap, HashSet};

use super::{Access, FileKind, FileSystem, check_size, confine, locate, locate_for_writing};

/// Unsaved or planned files, laid over another file system or over nothing.
///
/// Folders exist where files need them. The overlay itself holds no links or permissions.
///
/// ```
/// use kendex_copilot::files::{FileKind, FileSystem, Overlay};
///
/// let mut tree = Overlay::in_memory();
/// tree.write("/repo/AGENTS.md", "Be brief.");
/// assert_eq!(tree.kind("/repo".as_ref())?, FileKind::Directory);
/// # Ok::<(), std::io::Error>(())
/// ```
pub struct Overlay<'a> {
    base: Option<Box<dyn FileSystem + 'a>>,
    /// By real path, so that a file is the same through every link to it. `None` hides a file or a folder.
    changes: BTreeMap<Box<Key>, Option<Vec<u8>>>,
    /// Whether a planned file will be executable, by real path. Of unsaved text that is not known.
    run_bits: HashMap<Box<Key>, bool>,
    /// Every name in the path of a change, in lower case.
    names: HashSet<OsString>,
    has_hidden: bool,
}

/// A real path. Bytes compare far quicker than parts do, but on Windows a drive has more than one spelling.
#[cfg(not(windows))]
type Key = OsStr;
#[cfg(windows)]
type Key = Path;

fn key(real: &Path) -> &Key {
    Key::new(real)
}

/// Who answers for a path.
enum Answer<'a> {
    File(&'a [u8]),
    Directory,
    Base(&'a dyn FileSystem),
}

impl<'a> Overlay<'a> {
    /// An overlay with no changes yet.
    pub fn new(base: impl FileSystem + 'a) -> Self {
        Self { base: Some(Box::new(base)), ..Self::in_memory() }
    }

    /// An empty tree that never touches the disk.
    pub fn in_memory() -> Self {
        let (changes, run_bits, names, has_hidden) = Default::default();
        Self { base: None, changes, run_bits, names, has_hidden }
    }

    /// Gives the file at the absolute `path` this content.
    pub fn write(&mut self, path: impl AsRef<Path>, content: impl Into<Vec<u8>>) {
        self.change(self.real(path.as_ref()), Some(content.into()));
    }

    /// [`write`](Self::write) for a file whose permission to be run is known.
    pub(crate) fn write_planned(&mut self, path: &Path, content: &[u8], is_executable: Option<bool>) {
        // No write goes through a link that leads to nothing.
        let real = self.base.as_deref().map_or_else(|| path.into(), |base| locate(base, path));
        self.run_bits.remove(key(&real));
        self.run_bits.extend(is_executable.map(|is_executable| (key(&real).into(), is_executable)));
        self.change(real, Some(content.into()));
    }

    /// Hides the file or folder at `path`.
    pub fn remove(&mut self, path: impl AsRef<Path>) {
        let real = self.real(path.as_ref());
        let below: Vec<_> = self.changes_below(&real).map(|(path, _)| Box::<Key>::from(key(path))).collect();
        for path in below {
            self.changes.remove(&path);
        }
        self.change(real, None);
    }

    fn change(&mut self, real: PathBuf, content: Option<Vec<u8>>) {
        self.names.extend(real.iter().map(OsStr::to_ascii_lowercase));
        let is_a_folder = |base: &dyn FileSystem| base.kind(&real).is_ok_and(|kind| kind == FileKind::Directory);
        self.has_hidden |= content.is_none() || self.base.as_deref().is_some_and(is_a_folder);
        self.changes.insert(key(&real).into(), content);
    }

    /// Forgets the change at `path`, so that the base shows again.
    pub fn revert(&mut self, path: impl AsRef<Path>) {
        self.changes.remove(key(&self.real(path.as_ref())));
    }

    /// Each changed path with its text, or with nothing if it is hidden or holds no text.
    pub(crate) fn texts(&self) -> impl Iterator<Item = (&Path, Option<&str>)> {
        self.changes
            .iter()
            .map(|(path, bytes)| (Path::new(&**path), bytes.as_deref().and_then(|bytes| str::from_utf8(bytes).ok())))
    }

    fn real(&self, path: &Path) -> PathBuf {
        match (self.changes.get_key_value(key(path)), self.base.as_deref()) {
            (Some((real, _)), _) => Path::new(&**real).into(),
            (None, Some(base)) => locate_for_writing(base, path),
            (None, None) => crate::paths::normalize(path),
        }
    }

    fn changes_below<'s>(&'s self, real: &Path) -> impl Iterator<Item = (&'s Path, &'s Option<Vec<u8>>)> {
        let after = self.changes.range::<Key, _>((Bound::Excluded(key(&real.join(""))), Bound::Unbounded));
        after.map(|(path, content)| (Path::new(&**path), content)).take_while(move |(path, _)| path.starts_with(real))
    }

    fn visible_base(&self, real: &Path) -> Option<&dyn FileSystem> {
        self.base.as_deref().filter(|_| !real.ancestors().any(|path| self.changes.contains_key(key(path))))
    }

    /// The base, if no change can lie at or below this path. To find a real path takes a call for each of its parts.
    fn untouched(&self, path: &Path) -> Option<&dyn FileSystem> {
        let base = self.base.as_deref()?;
        let is_strange = |name: &OsStr| name.is_ascii() && !self.names.contains(&name.to_ascii_lowercase());
        let name = crate::paths::entry_name(path);
        let is_no_link = || {
            let fault = base.read_link(path).err();
            fault.is_some_and(|error| matches!(error.kind(), io::ErrorKind::InvalidInput | io::ErrorKind::NotFound))
        };
        (self.changes.is_empty() || (!self.has_hidden && name.is_some_and(is_strange) && is_no_link())).then_some(base)
    }

    fn answer(&self, path: &Path) -> io::Result<Answer<'_>> {
        if let Some(base) = self.untouched(path) {
            return Ok(Answer::Base(base));
        }
        let real = self.real(path);
        if let Some(Some(bytes)) = self.changes.get(key(&real)) {
            Ok(Answer::File(bytes))
        } else if self.changes_below(&real).any(|(_, content)| content.is_some()) {
            Ok(Answer::Directory)
        } else {
            self.visible_base(&real).map(Answer::Base).ok_or_else(|| io::ErrorKind::NotFound.into())
        }
    }
}

impl FileSystem for Overlay<'_> {
    fn kind(&self, path: &Path) -> io::Result<FileKind> {
        match self.answer(path)? {
            Answer::File(_) => Ok(FileKind::File),
            Answer::Directory => Ok(FileKind::Directory),
            Answer::Base(base) => base.kind(path),
        }
    }

    fn list(&self, path: &Path) -> io::Result<Vec<(OsString, FileKind)>> {
        if let Some(base) = self.untouched(path) {
            return base.list(path);
        }
        let (real, saved) = match self.answer(path)? {
            Answer::File(_) => return Err(io::ErrorKind::NotADirectory.into()),
            Answer::Base(base) => (self.real(path), base.list(path)?),
            Answer::Directory => {
                let real = self.real(path);
                let saved = self.visible_base(&real).and_then(|base| base.list(&real).ok());
                (real, saved.unwrap_or_default())
            }
        };
        let mut names: BTreeMap<_, _> = saved.into_iter().collect();
        let depth = real.iter().count();
        for (changed, content) in self.changes_below(&real) {
            let mut parts = changed.iter().skip(depth);
            let name = parts.next().unwrap_or_default().to_owned();
            match (content, parts.next()) {
                (Some(_), None) => names.insert(name, FileKind::File),
                (Some(_), Some(_)) => names.insert(name, FileKind::Directory),
                (None, None) => names.remove(&name),
                (None, Some(_)) => None,
            };
        }
        Ok(names.into_iter().collect())
    }

    fn read(&self, path: &Path, limit: u64) -> io::Result<Vec<u8>> {
        match self.answer(path)? {
            Answer::File(bytes) => check_size(bytes.len() as u64, limit).map(|()| bytes.to_vec()),
            Answer::Directory => Err(io::ErrorKind::IsADirectory.into()),
            Answer::Base(base) => base.read(path, limit),
        }
    }

    fn read_start(&self, path: &Path, length: usize) -> io::Result<Vec<u8>> {
        match self.answer(path)? {
            Answer::File(bytes) => Ok(bytes[..length.min(bytes.len())].to_vec()),
            Answer::Directory => Err(io::ErrorKind::IsADirectory.into()),
            Answer::Base(base) => base.read_start(path, length),
        }
    }

    fn read_link(&self, path: &Path) -> io::Result<PathBuf> {
        self.base.as_deref().ok_or(io::ErrorKind::Unsupported)?.read_link(path)
    }

    fn access(&self, path: &Path) -> Option<Access> {
        match self.answer(path).ok()? {
            Answer::Base(base) => base.access(path),
            _ => None,
        }
    }

    fn is_executable(&self, path: &Path) -> Option<bool> {
        match self.answer(path).ok()? {
            Answer::Base(base) => base.is_executable(path),
            _ => self.run_bits.get(key(&self.real(path))).copied(),
        }
    }

    fn canonicalize(&self, path: &Path) -> io::Result<PathBuf> {
        match self.answer(path)? {
            Answer::Base(base) => base.canonicalize(path),
            _ => Ok(self.real(path)),
        }
    }

    fn read_within(&self, path: &Path, root: &Path, limit: u64) -> io::Result<Vec<u8>> {
        match self.answer(path)? {
            Answer::Base(base) => base.read_within(path, root, limit),
            _ => confine(&self.real(path), root).and_then(|()| self.read(path, limit)),
        }
    }
}

/// Paths only: the content may be secret.
impl fmt::Debug for Overlay<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Overlay").field("changes", &self.changes.keys()).finish_non_exhaustive()
    }
}
