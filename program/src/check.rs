//! The gate, and its fixes.

use std::collections::HashSet;
use std::path::PathBuf;

use clap::Args;
use kendex_copilot::check::{CheckOptions, FailOn, FixOutcome, ReportFormat, check, check_and_fix, format_report};
use kendex_copilot::{CliVersion, Diagnostic, Mode, Platform, Severity};

use crate::text::{Pen, lines};
use crate::{Answer, Context, Output, one_of};

/// Find what Copilot would drop or misread in a repository, and repair it
///
/// It judges projects, plugins, marketplaces, collections and configuration folders as a teammate would get them, so your
/// own files play no part. It exits 1 if there is a warning or an error.
#[derive(Args)]
pub(crate) struct Check {
    /// Folders or files, each judged in its own project [default: .]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Make the safe fixes; `undo` takes them back
    #[arg(long)]
    fix: bool,
    /// Show what --fix would change, and write nothing; exit 1 if there is something
    #[arg(long)]
    diff: bool,
    /// With those two, also move files, grant tools and reword other programs' files
    #[arg(long)]
    unsafe_fixes: bool,
    /// The form of the report
    #[arg(long, value_parser = one_of::<ReportFormat>(&["text", "json", "github", "sarif", "summary"]), default_value = "text")]
    format: ReportFormat,
    /// List the notes, which are otherwise only counted
    #[arg(long)]
    notes: bool,
    /// List every repeat of a finding, however many there are
    #[arg(long)]
    all: bool,
    /// The least severity that fails the check [default: warning]
    #[arg(long, value_name = "SEVERITY", value_parser = one_of::<FailOn>(&["warning", "error"]))]
    fail_on: Option<FailOn>,
    /// Leave out the findings of this saved JSON report
    #[arg(long, value_name = "FILE")]
    baseline: Option<PathBuf>,
    /// Severities and ignored paths [default: .github/kendex-copilot.json]
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// An organization's configuration, which the repository cannot weaken
    #[arg(long, value_name = "FILE")]
    org_config: Option<PathBuf>,
    /// How Copilot is started
    #[arg(long, value_parser = one_of::<Mode>(&["interactive", "prompt"]), default_value = "interactive")]
    mode: Mode,
    /// The CLI's release [default: the newest measured]
    #[arg(long, value_name = "VERSION")]
    cli_version: Option<CliVersion>,
    /// The systems to judge for, with commas between them [default: this machine's]
    #[arg(long, value_delimiter = ',', value_parser = one_of::<Platform>(&["linux", "macos", "windows"]))]
    platform: Vec<Platform>,
}

impl Check {
    pub(crate) fn run(self, context: &Context<'_>) -> Answer {
        let format = if context.json { ReportFormat::Json } else { self.format };
        let fixes = self.fix || self.diff;
        let options = self.options(context, format);
        let (report, mut stderr) = if fixes {
            let outcome = check_and_fix(".", context.machine, &options)?;
            let pen = Pen::new(context, &outcome.report.root);
            if options.dry_run {
                let diffs =
                    context.answer(&outcome.changes, outcome.changes.is_empty(), || pen.diffs(&outcome.changes))?;
                return Ok(Output { stderr: each("Not fixed", &outcome.obstacles, &pen), ..diffs });
            }
            let account = account_of_fixes(&outcome, &pen);
            (outcome.report, account)
        } else {
            (check(".", &options)?, String::new())
        };
        if format == ReportFormat::Github {
            stderr += &format_report(&report, ReportFormat::Summary);
        }
        Ok(Output { stderr, ..Output::new(format_report(&report, format), report.passed) })
    }

    fn options(self, context: &Context<'_>, format: ReportFormat) -> CheckOptions {
        let mut options = CheckOptions::default();
        (options.paths, options.dry_run, options.unsafe_fixes) = (self.paths, self.diff, self.unsafe_fixes);
        (options.style.notes, options.style.all, options.style.colour) = (self.notes, self.all, context.colour);
        (options.fail_on, options.baseline) = (self.fail_on, self.baseline);
        (options.config, options.org_config) = (self.config, self.org_config);
        (options.mode, options.cli_version) = (self.mode, self.cli_version.unwrap_or_default());
        if let Some(first) = self.platform.first() {
            (options.platform, options.other_platforms) = (*first, self.platform);
        }
        // Only the text promises what `--fix` repairs.
        options.fix_machine = (format == ReportFormat::Text).then(|| context.machine.clone());
        options
    }
}

fn account_of_fixes(outcome: &FixOutcome, pen: &Pen) -> String {
    let kept =
        outcome.trash.iter().map(|folder| format!("`undo` takes this back. The old files are in {}", folder.display()));
    let errors = outcome.report.diagnostics.iter().filter(|found| found.severity == Severity::Error);
    let still_broken: HashSet<_> = errors.map(|found| &found.path).collect();
    let mut fixed = outcome.fixed.clone();
    for finding in fixed.iter_mut().filter(|finding| still_broken.contains(&finding.path)) {
        finding.message += " (the file has another error)";
    }
    each("Fixed", &fixed, pen) + &each("Not fixed", &outcome.obstacles, pen) + &lines(kept)
}

fn each(verb: &str, findings: &[Diagnostic], pen: &Pen) -> String {
    let path_of = |finding: &Diagnostic| finding.path.as_ref().map_or(".".into(), |path| pen.path(path));
    let mut said =
        Vec::from_iter(findings.iter().map(|finding| format!("{verb} {}: {}", path_of(finding), finding.message)));
    said.dedup();
    lines(said)
}
