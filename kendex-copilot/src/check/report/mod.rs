//! A report as people and CI systems read it. Paths are relative, so the text is the same in every checkout.

mod github;
mod json;
mod reach;
mod sarif;
pub(super) mod text;

use std::path::Path;

use serde::{Deserialize, Serialize};

use super::CheckReport;
use crate::Diagnostic;
use crate::paths::relative_text;

/// The forms of a report.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum ReportFormat {
    /// One finding a line with its fix below it, for a terminal.
    #[default]
    Text,
    /// The report as data. Saved to a file, it is a baseline.
    Json,
    /// Commands of GitHub Actions, which show as annotations on a pull request.
    Github,
    /// SARIF 2.1.0, for code scanning.
    Sarif,
}

/// The report as text in one of the formats, ending with a line break.
pub fn format_report(report: &CheckReport, format: ReportFormat) -> String {
    match format {
        ReportFormat::Text => text::write(report),
        ReportFormat::Json => json::write(report),
        ReportFormat::Github => github::write(report),
        ReportFormat::Sarif => sarif::write(report),
    }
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
