//! The piece of a file that a finding points at, in a form that may be shown.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::diagnostic::debug_showing;
use crate::files::FileSystem;
use crate::limits::FILE_BYTES;
use crate::text::without_bom;
use crate::{Diagnostic, Severity, Span, mask_secrets, printable};

/// Characters of a line that are shown.
const WIDTH: usize = 110;
/// Of a longer line, the characters that are shown before the place of the finding.
const LEAD: usize = 40;

/// The line at which a finding starts, with its secrets masked. A long line is cut, and `…` says where.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct SourceLine {
    /// The finding's file.
    pub path: PathBuf,
    /// The finding's span.
    pub span: Span,
    /// The text before the span.
    pub before: String,
    /// The text of the span, as far as it is on this line.
    pub marked: String,
    /// The text after the span.
    pub after: String,
}

debug_showing!(SourceLine: path, span);

/// The lines of the warnings and errors. A file whose secrets cannot be told from the rest gives none.
pub(in crate::check) fn source_lines(files: &dyn FileSystem, findings: &[Diagnostic]) -> Vec<SourceLine> {
    let faults = findings.iter().filter(|finding| finding.severity != Severity::Info);
    let mut places: Vec<_> = faults.filter_map(|finding| Some((finding.path.as_deref()?, finding.span?))).collect();
    places.sort_by_key(|(path, span)| (*path, span.start.line));
    let mut shown = Vec::new();
    for of_file in places.chunk_by(|left, right| left.0 == right.0) {
        let Some(text) = masked_text(files, of_file[0].0) else { continue };
        let lines: Vec<_> = without_bom(&text).split('\n').collect();
        for of_line in of_file.chunk_by(|left, right| left.1.start.line == right.1.start.line) {
            let Some(line) = lines.get((of_line[0].1.start.line as usize).wrapping_sub(1)) else { continue };
            // A line that is masked as a whole tells nothing.
            if line.contains('*') && line.chars().all(|letter| letter == '*' || letter.is_whitespace()) {
                continue;
            }
            let letters: Vec<_> = printable(line.trim_end()).replace('\t', " ").chars().collect();
            shown.extend(of_line.iter().map(|(path, span)| SourceLine::cut(path, *span, &letters)));
        }
    }
    shown
}

fn masked_text(files: &dyn FileSystem, path: &Path) -> Option<String> {
    mask_secrets(path, &String::from_utf8_lossy(&files.read(path, FILE_BYTES).ok()?))
}

impl SourceLine {
    fn cut(path: &Path, span: Span, line: &[char]) -> Self {
        let index = |column: u32| (column as usize).saturating_sub(1).min(line.len());
        let start = index(span.start.column);
        let first = start.saturating_sub(LEAD).min(line.len().saturating_sub(WIDTH));
        let last = line.len().min(first + WIDTH);
        let end = if span.end.line == span.start.line { index(span.end.column).clamp(start, last) } else { last };
        let dots = |is_cut: bool| is_cut.then_some(&'…');
        Self {
            path: path.into(),
            span,
            before: dots(first > 0).into_iter().chain(&line[first..start]).collect(),
            marked: line[start..end].iter().collect(),
            after: line[end..last].iter().chain(dots(last < line.len())).collect(),
        }
    }
}
