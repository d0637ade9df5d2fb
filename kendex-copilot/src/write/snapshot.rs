//! The scope as a plan sees it: the disk, once an interrupted apply is rolled back.

use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, BTreeSet};
use std::fs::Metadata;
use std::ops::Bound;
use std::path::Path;

use super::change::FileChange;
use super::content::{Content, absent_as_none};
use super::destination::{Destination, below};
use crate::files::{Disk, FileSystem};
use crate::{Diagnostic, DiagnosticCode, Error, ErrorCode, Result, limits};

pub(crate) struct Snapshot<'a> {
    pub(crate) destination: &'a Destination,
    /// What a rollback will put back, by place.
    restored: BTreeMap<&'a str, Option<&'a Content>>,
    bytes_read: Cell<u64>,
    /// The places among those bytes. A file that several items share counts once.
    counted: RefCell<BTreeSet<String>>,
}

impl<'a> Snapshot<'a> {
    /// The disk as it will be once the changes of a rollback are made.
    pub(crate) fn new(destination: &'a Destination, rollback: &'a [FileChange]) -> Self {
        let restored = rollback.iter().map(|change| (change.place.as_str(), change.after.as_ref())).collect();
        Self { destination, restored, bytes_read: Cell::new(0), counted: RefCell::default() }
    }

    /// The file at `place`, whose real path is `real`.
    pub(crate) fn read(&self, place: &str, real: &Path) -> Result<Option<Content>> {
        self.check_budget()?;
        let content = match self.restored.get(place) {
            Some(old) => old.cloned(),
            None => Content::read(real)?,
        };
        if let Some(content) = content.as_ref().filter(|_| self.counted.borrow_mut().insert(place.into())) {
            self.bytes_read.set(self.bytes_read.get() + content.bytes.len() as u64);
        }
        Ok(content)
    }

    /// The places directly in a folder. [`read`](Self::read) may find nothing at some of them.
    pub(crate) fn list(&self, folder: &str) -> Result<BTreeSet<String>> {
        let real = self.destination.real_path(folder)?;
        let entries = absent_as_none(Disk.list(&real)).map_err(|error| Error::io(&real, &error))?;
        let on_disk = entries.iter().flatten().map(|(name, _)| format!("{folder}/{}", name.to_string_lossy()));
        let start = format!("{folder}/");
        let from_start = self.restored.range::<str, _>((Bound::Included(start.as_str()), Bound::Unbounded));
        let inside = from_start.map_while(|(place, _)| Some((place, below(place, folder)?)));
        let restored = inside.filter(|(_, name)| !name.contains('/')).map(|(place, _)| place);
        Ok(on_disk.chain(restored.map(|place| place.to_string())).collect())
    }

    /// Whether anything is at `place`, be it a link to nothing.
    pub(crate) fn exists(&self, place: &str) -> bool {
        self.restored
            .get(place)
            .map_or_else(|| self.destination.path(place).symlink_metadata().is_ok(), Option::is_some)
    }

    /// Whether a rollback will remove the file at `place`.
    pub(crate) fn is_rolled_back(&self, place: &str) -> bool {
        self.restored.get(place).is_some_and(Option::is_none)
    }

    pub(crate) fn check_budget(&self) -> Result<()> {
        if self.bytes_read.get() <= limits::INSTALLED_BYTES {
            return Ok(());
        }
        let message = format!("the files that the install would replace exceed {} bytes", limits::INSTALLED_BYTES);
        Err(Error::new(ErrorCode::LimitExceeded, message))
    }
}

/// A failure to read one file, as the cause that blocks the item concerned.
pub(crate) fn refusal_of(error: Error) -> Diagnostic {
    let code = match error.code {
        ErrorCode::Conflict => DiagnosticCode::RejectedPath,
        ErrorCode::LimitExceeded => DiagnosticCode::LimitExceeded,
        ErrorCode::NotFound => DiagnosticCode::MissingPath,
        _ => DiagnosticCode::Unreadable,
    };
    let Some(path) = error.path else { return Diagnostic::error(code, error.message) };
    // A diagnostic is printed after its path.
    let cause = error.message.strip_prefix(&format!("{}: ", path.display())).unwrap_or(&error.message);
    Diagnostic::error(code, cause).in_file(path)
}

/// Fails if the file at `real` could not be written or removed, or if its owner has marked it or its folder read-only.
pub(crate) fn refuse_read_only(real: &Path) -> Result<(), Diagnostic> {
    let is_marked = |found: &Metadata| found.permissions().readonly();
    // A file is replaced by a rename, so it is the folder that must let us in.
    let folder = real.ancestors().skip(1).find_map(|path| Some((path, path.metadata().ok().filter(Metadata::is_dir)?)));
    let may_exist = folder.as_ref().is_some_and(|(folder, _)| real.parent() == Some(folder));
    // On Windows the read-only mark of a folder protects nothing.
    let closed_folder = folder.filter(|(folder, found)| cfg!(unix) && (is_marked(found) || !may_write_in(folder)));
    let closed_file = || (may_exist && real.metadata().is_ok_and(|found| is_marked(&found))).then_some(real);
    match closed_folder.map(|(folder, _)| folder).or_else(closed_file) {
        None => Ok(()),
        Some(path) => Err(Diagnostic::error(DiagnosticCode::ReadOnly, "it is read-only, so it is left as it is")
            .in_file(path)
            .with_fix("Make it writable, or make the change where it is managed.")),
    }
}

/// The system also knows of other owners, access lists and read-only mounts.
#[cfg(unix)]
fn may_write_in(folder: &Path) -> bool {
    rustix::fs::access(folder, rustix::fs::Access::WRITE_OK).is_ok()
}

#[cfg(not(unix))]
fn may_write_in(_: &Path) -> bool {
    true
}
