use super::path_of;
use crate::check::fix::is_fixable;
use crate::check::{CheckReport, CheckedKind, FixOutcome};
use crate::{Diagnostic, Severity, printable};

pub(super) fn write(report: &CheckReport) -> String {
    let mut text = String::new();
    for finding in &report.diagnostics {
        text += &lines(finding, &path_of(finding, report));
    }
    if !text.is_empty() {
        text.push('\n');
    }
    text += &summary(report);
    match report.diagnostics.iter().filter(|finding| is_fixable(finding)).count() {
        0 => text,
        count => format!("{text}`--fix` repairs {count} of them.\n"),
    }
}

pub(in crate::check) fn account_of_fixes(outcome: &FixOutcome) -> String {
    let mut account = Vec::new();
    for finding in &outcome.fixed {
        account.push(format!("Fixed {}: {}", path_of(finding, &outcome.report), finding.message));
    }
    for obstacle in &outcome.obstacles {
        account.push(format!("Not fixed {}: {}", path_of(obstacle, &outcome.report), obstacle.message));
    }
    account.extend(outcome.trash.iter().map(|folder| format!("The old files are in {}", folder.display())));
    account.iter().map(|line| printable(line) + "\n").collect()
}

pub(in crate::check) fn lines(finding: &Diagnostic, path: &str) -> String {
    let place = [finding.line, finding.column].into_iter().flatten().map(|number| format!(":{number}"));
    let Diagnostic { severity, code, message, .. } = finding;
    let first = format!("{path}{}: {severity}[{code}]: {message}", place.collect::<String>());
    let fix = finding.fix.as_ref().map(|fix| format!("  fix: {}\n", printable(fix)));
    format!("{}\n{}", printable(&first), fix.unwrap_or_default())
}

/// Says what was looked at, so that a clean report of the wrong folder shows as one.
pub(in crate::check) fn summary(report: &CheckReport) -> String {
    let parts = [CheckedKind::Project, CheckedKind::Plugin, CheckedKind::Marketplace]
        .map(|kind| counted(report.parts.iter().filter(|part| part.kind == kind).count(), &kind.to_string()));
    let with_severity = |severity| report.diagnostics.iter().filter(|finding| finding.severity == severity).count();
    let findings = [(Severity::Error, "error"), (Severity::Warning, "warning"), (Severity::Info, "note")]
        .map(|(severity, noun)| counted(with_severity(severity), noun));
    let left_out = [(report.baselined, "in the baseline"), (report.suppressed, "switched off")]
        .map(|(count, why)| (count > 0).then(|| format!("{count} {why}")));

    let findings = joined(&findings).unwrap_or_else(|| "no findings".to_owned());
    let left_out = joined(&left_out).map(|list| format!(" Not shown: {list}.")).unwrap_or_default();
    format!("Checked {}: {findings}.{left_out}\n", joined(&parts).unwrap_or_else(|| "nothing".to_owned()))
}

fn counted(count: usize, noun: &str) -> Option<String> {
    (count > 0).then(|| format!("{count} {noun}{}", if count == 1 { "" } else { "s" }))
}

fn joined(phrases: &[Option<String>]) -> Option<String> {
    let present: Vec<_> = phrases.iter().flatten().map(String::as_str).collect();
    (!present.is_empty()).then(|| present.join(", "))
}
