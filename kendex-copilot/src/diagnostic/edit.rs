//! Changes to files as data: what an editor applies to a buffer, and `install` to the disk.

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::{FixSafety, Lines, Span, debug_showing};
use crate::{Error, Result};

/// New text in place of a stretch of the old. An empty span inserts, and an empty text deletes.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct TextEdit {
    /// What to replace, in the text as it is before any of the edits.
    pub span: Span,
    /// What to put there.
    pub new_text: String,
}

// The new text may hold a secret.
debug_showing!(TextEdit: span);

/// What to do to one file: edit its text, move it, or both.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct FileEdit {
    /// The file, or for a move also a folder. A file that does not exist counts as empty, and is created. The path
    /// is empty for text that was given without one.
    pub path: PathBuf,
    /// The edits of its text, in the order of the text. None overlaps another.
    #[serde(default)]
    pub text_edits: Vec<TextEdit>,
    /// The SHA-256 of the text that those edits are for. They must not be applied to any other.
    #[serde(default)]
    pub based_on: Option<String>,
    /// Where it goes once its text is edited, if it is renamed or moved.
    #[serde(default)]
    pub move_to: Option<PathBuf>,
    /// Whether the file is removed, since its edits leave nothing in it. Only a switch that takes back another does that.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub removes: bool,
}

impl FileEdit {
    /// Replaces byte ranges of `text`, which is what the file at `path` holds.
    pub(crate) fn replacing(
        path: impl AsRef<Path>,
        text: &str,
        replacements: impl IntoIterator<Item = (Range<usize>, String)>,
    ) -> Self {
        Self::placed(path.as_ref(), &Lines::new(text), sha256(text.as_bytes()), replacements)
    }

    /// The same, for a text whose lines and hash are known already.
    pub(super) fn placed(
        path: &Path,
        lines: &Lines<'_>,
        hash: String,
        replacements: impl IntoIterator<Item = Splice>,
    ) -> Self {
        let edit = |(range, new_text)| TextEdit { span: lines.span(&range), new_text };
        let mut text_edits: Vec<_> = replacements.into_iter().map(edit).collect();
        text_edits.sort_by_key(|edit| (edit.span.start.offset, edit.span.end.offset));
        Self { path: path.to_owned(), text_edits, based_on: Some(hash), move_to: None, removes: false }
    }

    /// Renames or moves a file or a folder.
    pub(crate) fn moving(from: impl AsRef<Path>, to: impl AsRef<Path>) -> Self {
        let (path, move_to) = (from.as_ref().to_owned(), Some(to.as_ref().to_owned()));
        Self { path, text_edits: Vec::new(), based_on: None, move_to, removes: false }
    }

    /// The text of the file once the edits are made.
    ///
    /// # Errors
    ///
    /// [`ErrorCode::Conflict`](crate::ErrorCode::Conflict) if `text` is not the one that they are for.
    pub fn apply_to(&self, text: &str) -> Result<String> {
        if self.based_on.as_ref().is_some_and(|hash| *hash != sha256(text.as_bytes())) {
            let message = format!("{}: it has changed since the edit was worked out", self.path.display());
            return Err(Error::new(crate::ErrorCode::Conflict, message).at(&self.path));
        }
        Ok(self.pieces(text)?.concat())
    }

    /// Of the edited text.
    pub(crate) fn pieces<'a>(&'a self, text: &'a str) -> Result<Vec<&'a str>> {
        let misfit = || Error::invalid("the edits overlap, are out of order or lie outside the text").at(&self.path);
        let (mut pieces, mut done) = (Vec::new(), 0);
        for TextEdit { span, new_text } in &self.text_edits {
            let (start, end) = (span.start.offset as usize, span.end.offset as usize);
            text.get(start..end).ok_or_else(misfit)?;
            pieces.extend([text.get(done..start).ok_or_else(misfit)?, new_text]);
            done = end;
        }
        pieces.push(&text[done..]);
        Ok(pieces)
    }
}

/// A range of bytes and its new text.
pub(crate) type Splice = (Range<usize>, String);

/// How to mend a fault, worked out from the whole text only once the fault is reported.
///
/// The new text must never repeat a value of `env` or `headers`: put quotes or brackets around it instead.
#[derive(Clone)]
pub(crate) struct Repair {
    // Behind a thin pointer, since every reader returns a fault in its `Result`.
    find: Arc<Box<FindSplices>>,
    is_unsafe: fn(&str, &[Splice]) -> bool,
}

type FindSplices = dyn Fn(&str) -> Option<Vec<Splice>> + Send + Sync;

impl Repair {
    /// `find` gives nothing if this text has no one sensible repair.
    pub(crate) fn new(find: impl Fn(&str) -> Option<Vec<Splice>> + Send + Sync + 'static) -> Self {
        Self { find: Arc::new(Box::new(find)), is_unsafe: |_, _| false }
    }

    /// Both repairs, or neither.
    pub(crate) fn and(self, other: Self) -> Self {
        Self::new(move |text| Some([self.splices(text)?, other.splices(text)?].concat()))
    }

    /// `is_unsafe` is given the text and its splices.
    pub(crate) fn unsafe_when(self, is_unsafe: fn(&str, &[Splice]) -> bool) -> Self {
        Self { is_unsafe, ..self }
    }

    pub(crate) fn into_unsafe(self) -> Self {
        self.unsafe_when(|_, _| true)
    }

    pub(crate) fn into_unsafe_if(self, is_unsafe: bool) -> Self {
        if is_unsafe { self.into_unsafe() } else { self }
    }

    pub(crate) fn splices(&self, text: &str) -> Option<Vec<Splice>> {
        (self.find)(text).filter(|splices| !splices.is_empty())
    }

    pub(super) fn safety(&self, text: &str, splices: &[Splice]) -> FixSafety {
        FixSafety::safe_if(!(self.is_unsafe)(text, splices))
    }
}

debug_showing!(Repair:);

/// In lower-case hex.
pub(crate) fn sha256(bytes: &[u8]) -> String {
    crate::secret::digest::hex(&Sha256::digest(bytes))
}
