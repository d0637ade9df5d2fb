use std::path::PathBuf;

use crate::check::{self, CheckOptions, CheckReport, CommandOutput, ReportFormat};
use crate::{DiagnosticCode, Options};

operations! {
    #[disk]
    fn check(dir: PathBuf; options: CheckOptions) -> CheckReport = check::check(dir, &options)?;
    fn format_report(report: CheckReport, format: ReportFormat) -> String = check::format_report(&report, format);
    fn explain_code(code: DiagnosticCode) -> String = check::explain_code(code);
    #[disk]
    fn run_command(arguments: Vec<String>; options: Options) -> CommandOutput = check::run_command(&arguments, &options);
}
