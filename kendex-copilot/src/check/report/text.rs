use super::findings::{LINES, Printer};
use super::path_of;
use crate::check::fix::fix_of;
use crate::check::{CheckReport, FailOn, StaleEntry};
use crate::{Diagnostic, FixSafety, Severity, printable};

pub(super) fn write(report: &CheckReport) -> String {
    let path_of = |finding: &Diagnostic| path_of(finding, report);
    let findings = Printer::new(report.style, &report.source_lines, &path_of).write(&report.diagnostics);
    findings + &summary(report) + &repairs(report)
}

pub(super) fn summary(report: &CheckReport) -> String {
    let stale_baseline = stale(report, &report.stale_baseline, "Stale in the baseline, so save it again");
    let stale_suppressions = stale(report, &report.stale_suppressions, "Stale under `suppress`, so remove them");
    let mut text = stale_baseline + &stale_suppressions + &counts(report);
    let has = |severity| report.diagnostics.iter().any(|finding| finding.severity == severity);
    if report.fail_on == FailOn::Error && has(Severity::Warning) {
        text += "Only errors fail this check.\n";
    }
    if let Some(findings) = counted(report.enforced, "finding") {
        text += &format!("The organization's configuration overrules this repository's exceptions for {findings}.\n");
    }
    if !report.style.notes && has(Severity::Info) {
        text += "`--notes` lists the notes.\n";
    }
    text
}

fn stale(report: &CheckReport, entries: &[StaleEntry], title: &str) -> String {
    let lines: Vec<_> = entries.iter().map(|entry| printable(&format!("{}: {}", entry.path, entry.rule))).collect();
    if lines.is_empty() { String::new() } else { format!("{title}:\n{}\n", report.style.list(&lines, LINES)) }
}

/// Only what has been tried is promised.
fn repairs(report: &CheckReport) -> String {
    let count = |safety| report.diagnostics.iter().filter(|finding| fix_of(finding) == Some(safety)).count();
    let safe = match (report.repairable, count(FixSafety::Safe)) {
        (Some(0), _) | (None, 0) => String::new(),
        (Some(repaired), _) => format!("`--fix` repairs {repaired} of them.\n"),
        (None, offered) => format!("`--fix` may repair {offered} of them. `--diff` shows which.\n"),
    };
    match (count(FixSafety::Unsafe), if safe.is_empty() { "of them" } else { "more" }) {
        (0, _) => safe,
        (offered, which) => {
            format!("{safe}`--fix --unsafe-fixes` may repair {offered} {which}. Read `--diff --unsafe-fixes` first.\n")
        }
    }
}

fn counts(report: &CheckReport) -> String {
    let with_severity = |severity| report.diagnostics.iter().filter(|finding| finding.severity == severity).count();
    let findings = [(Severity::Error, "error"), (Severity::Warning, "warning"), (Severity::Info, "note")]
        .map(|(severity, noun)| counted(with_severity(severity), noun));
    let left_out = [(report.baselined, "in the baseline"), (report.suppressed, "switched off")]
        .map(|(count, why)| (count > 0).then(|| format!("{count} {why}")));

    let findings = joined(&findings).unwrap_or_else(|| "no findings".to_owned());
    let left_out = joined(&left_out).map(|list| format!(" Not shown: {list}.")).unwrap_or_default();
    format!("{}{left_out}\n", super::reach::sentences(report, &findings))
}

pub(super) fn counted(count: usize, noun: &str) -> Option<String> {
    (count > 0).then(|| format!("{count} {noun}{}", if count == 1 { "" } else { "s" }))
}

fn joined(phrases: &[Option<String>]) -> Option<String> {
    let present: Vec<_> = phrases.iter().flatten().map(String::as_str).collect();
    (!present.is_empty()).then(|| present.join(", "))
}
