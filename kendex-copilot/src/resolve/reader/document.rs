//! From a file's bytes to the document that is kept of it.

use std::io;
use std::path::Path;

use super::work::{Work, refusal};
use super::{Memo, ScanKey, Shelf};
use crate::locations::Layout;
use crate::model::Parsing;
use crate::syntax::{encoding, frontmatter, json};
use crate::{Diagnostic, DiagnosticCode, Reason};

/// What it costs where Copilot reads a file that is not UTF-8 all the same (cases/instructions/links-and-bytes-by-folder).
pub(super) const GARBLED: &str = "Copilot reads some or all of its characters as garbage";

/// What a scan keeps of one kind of file.
pub(in crate::resolve) trait Document: Sized {
    fn shelf(memo: &mut Memo) -> &mut Shelf<Self>;

    fn parse(text: &str, path: &Path, layout: Layout, parsing: &mut Parsing<'_>) -> Result<Self, Reason>;
}

/// A file's document or why it has none, and its findings.
pub(super) type Read<T> = (Result<T, Reason>, Vec<Diagnostic>);

pub(super) fn from_bytes<T: Document>(bytes: Vec<u8>, path: &Path, key: &ScanKey, work: &mut Work) -> Read<T> {
    let layout = key.layout;
    let (text, invalid_at) = match String::from_utf8(bytes) {
        Ok(text) => (text, None),
        Err(error) => (String::from_utf8_lossy(error.as_bytes()).into_owned(), Some(error.utf8_error().valid_up_to())),
    };
    let steps = if layout == Layout::HookFiles { json::steps } else { frontmatter::steps };
    let cost = work.admit(Work::of_searching(&text)).then(|| Work::of_parsing(steps(&text)));
    let Some(cost) = cost.filter(|cost| work.admit(*cost)) else {
        let (reason, diagnostic) = refusal(path);
        return (Err(reason), vec![diagnostic]);
    };
    let mut parsing = Parsing::new(&text, Some(path), key.rules);
    let document = match invalid_at.map(|at| encoding::not_utf8(&text, at)) {
        Some(fault) if layout.needs_utf8() => Err(parsing.findings.reject(fault, "Copilot drops it")),
        fault => {
            let document = T::parse(&text, path, layout, &mut parsing);
            // A reader that drops a text in UTF-16 says why by itself.
            let is_said = layout == Layout::HookFiles && encoding::utf16(&text).is_some();
            if let Some(fault) = fault.or_else(|| encoding::utf16(&text)).filter(|_| document.is_ok() && !is_said) {
                parsing.findings.warn(fault.so(GARBLED));
            }
            document
        }
    };
    *work += cost.of_same_kind(parsing.extra_steps);
    (document, parsing.findings.into_diagnostics())
}

pub(in crate::resolve) fn decode(bytes: Vec<u8>) -> String {
    String::from_utf8_lossy(&bytes).into_owned()
}

pub(in crate::resolve) fn failed_read(path: &Path, error: &io::Error) -> (Reason, Diagnostic) {
    let (code, fix) = match error.kind() {
        io::ErrorKind::FileTooLarge => (DiagnosticCode::LimitExceeded, "Make it smaller."),
        _ => (DiagnosticCode::Unreadable, "Make it a regular file or folder that the user may read."),
    };
    let message = format!("this cannot be read: {error}");
    (Reason::new(code, &message).in_file(path), Diagnostic::error(code, message).in_file(path).with_fix(fix))
}
