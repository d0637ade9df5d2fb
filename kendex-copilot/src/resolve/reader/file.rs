//! From the text of a scanned file to the document that is kept of it.

use std::io;
use std::path::Path;

use super::documents::Document;
use super::work::{Work, refusal};
use crate::diagnostic::{Concern, Fault};
use crate::locations::Layout;
use crate::model::Parsing;
use crate::rules::Rules;
use crate::syntax::{encoding, frontmatter, json};
use crate::text::Text;
use crate::{Diagnostic, DiagnosticCode, Reason};

/// What it costs where Copilot reads a file that is not UTF-8 all the same (cases/instructions/links-and-bytes-by-folder).
pub(super) const GARBLED: &str = "Copilot reads some or all of its characters as garbage";

/// A file's document or why it has none, and its findings.
pub(super) type Read<T> = (Result<T, Reason>, Vec<Diagnostic>);

pub(super) fn failed<T>(finding: Diagnostic) -> Read<T> {
    (Err(Reason::of(&finding)), vec![finding])
}

pub(super) fn parse<T: Document>(text: &Text, path: &Path, layout: Layout, rules: Rules, work: &mut Work) -> Read<T> {
    let steps = if layout == Layout::HookFiles { json::steps } else { frontmatter::steps };
    let cost = work.admit(Work::of_searching(text)).then(|| Work::of_parsing(steps(text)));
    let Some(cost) = cost.filter(|cost| work.admit(*cost)) else {
        return failed(refusal(path));
    };
    let mut parsing = Parsing::of_file(text, Some(path), rules);
    let document = match encoding::fault(text) {
        Some(fault) if layout.needs_utf8() && text.first_invalid().is_some() => {
            Err(parsing.findings.reject(fault, "Copilot drops it"))
        }
        fault => {
            let document = T::parse(text, path, layout, &mut parsing);
            // The parser of JSON reports UTF-16 by itself.
            let is_reported = layout == Layout::HookFiles && encoding::utf16(text).is_some();
            if let Some(fault) = fault.filter(|_| document.is_ok() && !is_reported) {
                parsing.findings.warn(fault.so(GARBLED));
            }
            document
        }
    };
    if is_a_links_target(text.trim_end()) {
        let cause = "this is a link in the form of text, so Copilot reads only this path";
        let fix = "Make it a real link, for which git needs `core.symlinks`, or keep the file itself here.";
        let fault = Fault::new(DiagnosticCode::UnreadFile, &(0..text.len()), cause, fix);
        parsing.findings.warn(fault.about(Concern::CauseOfLoss));
    }
    *work += cost.of_same_kind(parsing.extra_steps + parsing.findings.steps());
    (document, parsing.findings.into_diagnostics())
}

fn is_a_links_target(text: &str) -> bool {
    text.starts_with("../") && text.ends_with(".md") && !text.contains(char::is_whitespace)
}

pub(super) fn failed_read(path: &Path, error: &io::Error) -> Diagnostic {
    let (code, fix) = match error.kind() {
        io::ErrorKind::FileTooLarge => (DiagnosticCode::LimitExceeded, "Make it smaller."),
        _ => (DiagnosticCode::Unreadable, "Make it a regular file or folder that the user may read."),
    };
    Diagnostic::error(code, format!("this cannot be read: {error}")).in_file(path).with_fix(fix)
}
