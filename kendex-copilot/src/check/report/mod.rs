//! A report as people and CI systems read it. Paths are relative, so the text is the same in every checkout.

mod findings;
mod github;
mod json;
mod reach;
mod sarif;
mod source;
mod text;

use std::cmp::Reverse;
use std::path::Path;

use serde::{Deserialize, Serialize};

pub use findings::TextStyle;
pub use source::SourceLine;
pub(super) use source::source_lines;

use super::CheckReport;
use crate::files::Disk;
use crate::paths::relative_text;
use crate::{Diagnostic, Roots};
use findings::Printer;

/// The forms of a report.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum ReportFormat {
    /// For people: errors and warnings with their source lines, and repeats in groups.
    #[default]
    Text,
    /// The report as data. Saved to a file, it is a baseline.
    Json,
    /// Commands of GitHub Actions, which show as annotations on a pull request.
    Github,
    /// SARIF 2.1.0, for code scanning.
    Sarif,
    /// Only the end of the text: the stale entries, what was checked, and how much was found.
    Summary,
}

/// The report as text in one of the formats, ending with a line break.
pub fn format_report(report: &CheckReport, format: ReportFormat) -> String {
    match format {
        ReportFormat::Text => text::write(report),
        ReportFormat::Json => json::write(report),
        ReportFormat::Github => github::write(report),
        ReportFormat::Sarif => sarif::write(report),
        ReportFormat::Summary => text::summary(report),
    }
}

/// Findings, such as those of a state, written as the text report has them. Their source lines are read from the disk.
///
/// Paths start at the working folder of `roots`, or else at its home folder.
pub fn format_findings(findings: &[Diagnostic], roots: &Roots, style: &TextStyle) -> String {
    let path_of = |finding: &Diagnostic| {
        let Some(path) = &finding.path else { return "(a flag)".to_owned() };
        match roots.home.as_ref().filter(|home| path.starts_with(home) && !path.starts_with(&roots.cwd)) {
            Some(home) => format!("~/{}", shown_path(path, home)),
            None => shown_path(path, &roots.cwd),
        }
    };
    Printer::new(*style, &source_lines(&Disk, findings), &path_of).write(findings)
}

/// Those of one severity keep their order.
fn worst_first(findings: &[Diagnostic]) -> Vec<&Diagnostic> {
    let mut sorted = Vec::from_iter(findings);
    sorted.sort_by_key(|finding| Reverse(finding.severity));
    sorted
}

/// The path from the root with `/`, which for the root itself is `.`.
pub(super) fn shown_path(path: &Path, root: &Path) -> String {
    match relative_text(path, root) {
        Some(relative) if relative.is_empty() => ".".to_owned(),
        Some(relative) => relative,
        None => path.strip_prefix(root).unwrap_or(path).display().to_string(),
    }
}

fn path_of(finding: &Diagnostic, report: &CheckReport) -> String {
    shown_path(finding.path.as_ref().unwrap_or(&report.root), &report.root)
}

fn message_and_fix(finding: &Diagnostic) -> String {
    finding.fix.as_ref().map_or_else(|| finding.message.clone(), |fix| format!("{}\n{fix}", finding.message))
}

fn pretty(json: &impl Serialize) -> String {
    serde_json::to_string_pretty(json).expect("a report's paths have been made text") + "\n"
}
