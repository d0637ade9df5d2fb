//! The scope as a plan sees it: the disk, once an interrupted apply is rolled back.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::path::Path;

use super::content::Content;
use super::journal::Journal;
use super::layout::Layout;
use crate::{Diagnostic, DiagnosticCode, Error, ErrorCode, Result, limits};

pub(super) struct Snapshot<'a> {
    pub(super) layout: &'a Layout,
    /// What a rollback will put back, by place. `None` if no apply was interrupted.
    pub(super) restored: Option<BTreeMap<String, Option<Content>>>,
    bytes_read: Cell<u64>,
}

impl<'a> Snapshot<'a> {
    pub(super) fn new(layout: &'a Layout) -> Result<Self> {
        let restored = Journal::pending(layout)?.map(|journal| journal.preview(layout)).transpose()?;
        Ok(Self { layout, restored, bytes_read: Cell::new(0) })
    }

    /// The file at `place`, whose real path is `real`.
    pub(super) fn read(&self, place: &str, real: &Path) -> Result<Option<Content>> {
        self.check_budget()?;
        let content = match self.restored.as_ref().and_then(|restored| restored.get(place)) {
            Some(old) => old.clone(),
            None => Content::read(real)?,
        };
        self.bytes_read.set(self.bytes_read.get() + content.as_ref().map_or(0, |content| content.bytes.len() as u64));
        Ok(content)
    }

    pub(super) fn check_budget(&self) -> Result<()> {
        if self.bytes_read.get() <= limits::INSTALLED_BYTES {
            return Ok(());
        }
        let message = format!("the files that the install would replace exceed {} bytes", limits::INSTALLED_BYTES);
        Err(Error::new(ErrorCode::LimitExceeded, message))
    }
}

/// A failure to read one file, as the cause that blocks the item concerned.
pub(super) fn obstacle(error: Error) -> Diagnostic {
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
