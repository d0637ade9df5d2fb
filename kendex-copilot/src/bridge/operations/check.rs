use std::path::PathBuf;

use crate::check::*;
use crate::{Diagnostic, DiagnosticCode, Options, Roots, State};

operations! {
    #[disk]
    fn check(dir: PathBuf; options: CheckOptions) -> CheckReport = check(dir, &options)?;
    #[disk]
    fn check_and_fix(dir: PathBuf, machine: Option<Options>; options: CheckOptions) -> FixOutcome =
        check_and_fix(dir, &machine.unwrap_or_else(Options::from_process), &options)?;
    fn format_report(report: CheckReport, format: ReportFormat) -> String = format_report(&report, format);
    #[disk]
    fn format_findings(findings: Vec<Diagnostic>, roots: Roots; style: TextStyle) -> String =
        format_findings(&findings, &roots, &style);
    fn diff_states(before: State, after: State) -> StateDifference = diff_states(&before, &after)?;
    fn explain_code(code: DiagnosticCode) -> String = explain_code(code);
    fn explain(name: Option<String>) -> Vec<Explanation> = explain(name.as_deref())?;
}
