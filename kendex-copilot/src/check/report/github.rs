//! Workflow commands of GitHub Actions.

use super::findings::numbers;
use super::{message_and_fix, path_of};
use crate::check::CheckReport;
use crate::{Diagnostic, Severity, printable};

pub(super) fn write(report: &CheckReport) -> String {
    report
        .style
        .listed(&report.diagnostics)
        .into_iter()
        .map(|finding| annotation(finding, &path_of(finding, report)))
        .collect()
}

fn annotation(finding: &Diagnostic, path: &str) -> String {
    let command = match finding.severity {
        Severity::Error => "error",
        Severity::Warning => "warning",
        Severity::Info => "notice",
    };
    let place = match (finding.line, finding.column) {
        (Some(line), Some(column)) => format!(",line={line},col={column}"),
        _ => String::new(),
    };
    // A step gets ten annotations of each severity. The rest show only in the log, which has nothing but their messages.
    let message = format!("{}{}: {}", printable(path), numbers(finding), message_and_fix(finding));
    let (file, message) = (escaped(path, "%:,"), escaped(&message, "%"));
    format!("::{command} file={file}{place},title={}::{message}\n", escaped(&finding.rule, "%:,"))
}

/// Keeps a file's own text from ending the annotation or starting another command.
fn escaped(text: &str, special: &str) -> String {
    let mut safe = String::new();
    for character in text.chars() {
        if special.contains(character) || matches!(character, '\r' | '\n') {
            safe += &format!("%{:02X}", u32::from(character));
        } else {
            safe.push(if character.is_control() { '\u{fffd}' } else { character });
        }
    }
    safe
}
