use std::path::PathBuf;

use super::{path_of, shown_path};
use crate::check::fix::fix_of;
use crate::check::{CheckReport, FixOutcome};
use crate::write::InstallChange;
use crate::{Diagnostic, FixSafety, Severity, printable};

pub(super) fn write(report: &CheckReport) -> String {
    let mut text = String::new();
    for finding in &report.diagnostics {
        text += &lines(finding, &path_of(finding, report));
    }
    if !text.is_empty() {
        text.push('\n');
    }
    text += &summary(report);
    let count = |safety| report.diagnostics.iter().filter(|finding| fix_of(finding) == Some(safety)).count();
    text + &match (count(FixSafety::Safe), count(FixSafety::Unsafe)) {
        (0, 0) => String::new(),
        (safe, 0) => format!("`--fix` repairs {safe} of them.\n"),
        (0, more) => format!("`--fix --unsafe-fixes` repairs {more} of them. Read `--diff --unsafe-fixes` first.\n"),
        (safe, more) => format!("`--fix` repairs {safe} of them, and {more} more with `--unsafe-fixes`.\n"),
    }
}

pub(in crate::check) fn account_of_fixes(outcome: &FixOutcome) -> String {
    let fixed = |finding| line(format!("Fixed {}: {}", path_of(finding, &outcome.report), finding.message));
    let kept = |folder: &PathBuf| line(format!("`undo` takes this back. The old files are in {}", folder.display()));
    outcome.fixed.iter().map(fixed).chain([obstacles(outcome)]).chain(outcome.trash.iter().map(kept)).collect()
}

pub(in crate::check) fn obstacles(outcome: &FixOutcome) -> String {
    let not_fixed = |obstacle| line(format!("Not fixed {}: {}", path_of(obstacle, &outcome.report), obstacle.message));
    outcome.obstacles.iter().map(not_fixed).collect()
}

/// A change that has no diff, such as that of a binary file, gets a line.
pub(in crate::check) fn diff(outcome: &FixOutcome) -> String {
    let shown = |change: &InstallChange| match change.diff.as_deref().filter(|diff| !diff.is_empty()) {
        // The text of a file must not be able to steer the terminal.
        Some(diff) => diff.split_inclusive(['\n', '\r', '\t']).map(printable_piece).collect(),
        None => line(format!("Would {} {}", change.action, shown_path(&change.path, &outcome.report.root))),
    };
    outcome.changes.iter().map(shown).collect()
}

fn printable_piece(piece: &str) -> String {
    let text = piece.trim_end_matches(['\n', '\r', '\t']);
    printable(text) + &piece[text.len()..]
}

fn line(text: String) -> String {
    printable(&text) + "\n"
}

pub(in crate::check) fn lines(finding: &Diagnostic, path: &str) -> String {
    let place = [finding.line, finding.column].into_iter().flatten().map(|number| format!(":{number}"));
    let Diagnostic { severity, code, message, .. } = finding;
    let first = format!("{path}{}: {severity}[{code}]: {message}", place.collect::<String>());
    let fix = finding.fix.as_ref().map(|fix| format!("  fix: {}\n", printable(fix)));
    let rule = finding.own_rule().map(|rule| format!("  rule: {}\n", printable(rule)));
    format!("{}\n{}{}", printable(&first), fix.unwrap_or_default(), rule.unwrap_or_default())
}

pub(in crate::check) fn summary(report: &CheckReport) -> String {
    let with_severity = |severity| report.diagnostics.iter().filter(|finding| finding.severity == severity).count();
    let findings = [(Severity::Error, "error"), (Severity::Warning, "warning"), (Severity::Info, "note")]
        .map(|(severity, noun)| counted(with_severity(severity), noun));
    let left_out = [(report.baselined, "in the baseline"), (report.suppressed, "switched off")]
        .map(|(count, why)| (count > 0).then(|| format!("{count} {why}")));

    let findings = joined(&findings).unwrap_or_else(|| "no findings".to_owned());
    let left_out = joined(&left_out).map(|list| format!(" Not shown: {list}.")).unwrap_or_default();
    format!("{}{left_out}\n", super::reach::sentences(report, &findings))
}

fn counted(count: usize, noun: &str) -> Option<String> {
    (count > 0).then(|| format!("{count} {noun}{}", if count == 1 { "" } else { "s" }))
}

fn joined(phrases: &[Option<String>]) -> Option<String> {
    let present: Vec<_> = phrases.iter().flatten().map(String::as_str).collect();
    (!present.is_empty()).then(|| present.join(", "))
}
