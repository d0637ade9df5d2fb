//! Workflow commands of GitHub Actions.

use super::{message_and_fix, path_of};
use crate::check::CheckReport;
use crate::{Diagnostic, Severity};

pub(super) fn write(report: &CheckReport) -> String {
    report.diagnostics.iter().map(|finding| annotation(finding, &path_of(finding, report))).collect()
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
    let (file, message) = (escaped(path, "%:,"), escaped(&message_and_fix(finding), "%"));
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
