//! Where a file's bytes become text.

use std::borrow::Cow;
use std::ops::Deref;

/// The byte order mark, which some editors on Windows put at the start of a file.
pub(crate) const BOM: char = '\u{feff}';

/// Copilot accepts the mark in some files and not in others, so a text keeps it until its parser decides.
pub(crate) fn without_bom(text: &str) -> &str {
    text.strip_prefix(BOM).unwrap_or(text)
}

/// The text of a file of this library's own. It is UTF-8 unless a byte order mark says otherwise, as after PowerShell's `>`.
pub(crate) fn as_saved(bytes: &[u8]) -> Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}

/// A file's text as Copilot reads it, with U+FFFD for each run of bytes that is not UTF-8.
#[derive(Debug, Clone, Default)]
pub(crate) struct Text {
    string: String,
    first_invalid: Option<usize>,
}

impl Text {
    pub(crate) fn decode(bytes: Vec<u8>) -> Self {
        match String::from_utf8(bytes) {
            Ok(string) => string.into(),
            Err(error) => Self {
                string: String::from_utf8_lossy(error.as_bytes()).into_owned(),
                first_invalid: Some(error.utf8_error().valid_up_to()),
            },
        }
    }

    /// Where the first bytes were replaced. A file that holds U+FFFD itself has no such place.
    pub(crate) fn first_invalid(&self) -> Option<usize> {
        self.first_invalid
    }
}

impl From<String> for Text {
    fn from(string: String) -> Self {
        Self { string, first_invalid: None }
    }
}

impl Deref for Text {
    type Target = str;

    fn deref(&self) -> &str {
        &self.string
    }
}
