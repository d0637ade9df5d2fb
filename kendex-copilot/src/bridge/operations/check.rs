use std::path::PathBuf;

use super::{Held, Hold};
use crate::check::*;
use crate::{Diagnostic, DiagnosticCode, FileEdit, Options, Roots, State, WatchPath};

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

    #[disk]
    fn RepositoryWorkspace::new(dir: PathBuf; options: Options) -> Hold<RepositoryWorkspace> =
        Hold(RepositoryWorkspace::new(dir, &options)?);
    #[disk]
    fn RepositoryWorkspace::set_text(this: Held<RepositoryWorkspace>, path: PathBuf, text: String) =
        this.set_text(path, &text);
    #[disk]
    fn RepositoryWorkspace::close(this: Held<RepositoryWorkspace>, path: PathBuf) = this.close(path);
    #[disk]
    fn RepositoryWorkspace::refresh(this: Held<RepositoryWorkspace>, paths: Option<Vec<PathBuf>>) -> bool =
        this.refresh(paths.as_deref());
    #[disk]
    fn RepositoryWorkspace::diagnostics(this: Held<RepositoryWorkspace>) -> Vec<Diagnostic> = this.diagnostics()?;
    fn RepositoryWorkspace::watch(this: Held<RepositoryWorkspace>) -> Vec<WatchPath> = this.watch();
    #[disk]
    fn RepositoryWorkspace::fix_all(this: Held<RepositoryWorkspace>, path: PathBuf) -> Option<FileEdit> =
        this.fix_all(path)?;
    #[disk]
    fn RepositoryWorkspace::describe_position(
        this: Held<RepositoryWorkspace>, path: PathBuf, line: u32, utf16_column: u32
    ) -> Option<ProjectPosition> = this.describe_position(path, line, utf16_column)?;

    fn explain(name: Option<String>) -> Vec<Explanation> = explain(name.as_deref())?;
}
