//! Judges a repository by itself, for a gate in CI.
//!
//! ```
//! use kendex_copilot::check::{CheckOptions, ReportFormat, check, format_report};
//!
//! let mut options = CheckOptions::default();
//! options.in_memory = true;
//! options.overlay.insert("plugin.json".into(), Some(r#"{"name": "tools"}"#.into()));
//! options.overlay.insert("agents/review.agent.md".into(), Some("---\ndescription: [\n---\n".into()));
//!
//! let report = check("/repo", &options)?;
//! assert!(!report.passed);
//! assert!(format_report(&report, ReportFormat::Github).starts_with("::error file=agents/review.agent.md,"));
//! # Ok::<(), kendex_copilot::Error>(())
//! ```

mod baseline;
mod command;
mod config;
mod difference;
mod explanation;
mod fingerprint;
mod fix;
mod items;
mod judge;
mod links;
mod report;
mod selection;
mod unfinished;

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::path::{MAIN_SEPARATOR, Path, PathBuf};

use serde::{Deserialize, Serialize};

pub use crate::checkout::{CheckedKind, CheckedPart};
pub use command::{CommandOutput, run_command};
pub use difference::{ChangedKind, ItemChange, StateDifference, diff_states};
pub use explanation::explain_code;
pub use fix::{FixOutcome, check_and_fix};
pub use items::CheckedItems;
pub use report::{ReportFormat, format_report};

use crate::checkout::Checkout;
use crate::edit::withdraw_barred_fixes;
use crate::files::{FileKind, FileSystem, locate};
use crate::resolve::working_folder;
use crate::secret::Gate;
use crate::{CliVersion, Diagnostic, Mode, Options, Platform, Result, Severity};
use config::Config;
use judge::Judged;
use selection::Selection;

/// How a repository is checked.
#[derive(Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
#[non_exhaustive]
pub struct CheckOptions {
    /// An interactive session, which is the default, or a prompt run.
    pub mode: Mode,
    /// The CLI's release. The default is the newest one measured.
    pub cli_version: CliVersion,
    /// The operating system that Copilot runs on.
    pub platform: Platform,
    /// Only these files and folders in the checked folder, each judged in its own project. By default, all of it.
    pub paths: Vec<PathBuf>,
    /// A saved JSON report, whose findings are left out.
    pub baseline: Option<PathBuf>,
    /// The file with severities and ignored paths, in place of `.github/kendex-copilot.json`.
    pub config: Option<PathBuf>,
    /// Unsaved text by path, read in place of the file. A path with no text counts as deleted.
    pub overlay: BTreeMap<PathBuf, Option<String>>,
    /// Whether `overlay` is the whole tree, so that the disk is never touched.
    pub in_memory: bool,
    /// Whether `check_and_fix` makes the unsafe fixes too.
    pub unsafe_fixes: bool,
    /// Whether `check_and_fix` writes nothing, and only says what it would do.
    pub dry_run: bool,
}

/// What is wrong in a repository.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct CheckReport {
    /// Whether no warning and no error is left.
    pub passed: bool,
    /// The root of the checkout. Formatted reports give their paths from here.
    pub root: PathBuf,
    /// The projects, plugins, marketplaces, collections and configuration folders that were found and judged.
    pub parts: Vec<CheckedPart>,
    /// How many items of each kind were checked.
    #[serde(default)]
    pub items: CheckedItems,
    /// Of the paths that were asked for, those that hold nothing of Copilot's, so that nothing was checked there.
    #[serde(default)]
    pub unchecked: Vec<PathBuf>,
    /// The findings, by file and line, each with a `fingerprint`.
    pub diagnostics: Vec<Diagnostic>,
    /// How many findings the configuration file switched off.
    pub suppressed: usize,
    /// How many findings the baseline already had.
    pub baselined: usize,
}

/// Judges every project, plugin, marketplace and collection in `dir`, as a teammate who clones and trusts it would get them.
///
/// It skips what git ignores, and reads nothing of the user's home, trust, policy or `PATH`. It fails if `dir` is no
/// folder, or if the baseline or the configuration file cannot be used.
pub fn check(dir: impl AsRef<Path>, options: &CheckOptions) -> Result<CheckReport> {
    let files = options.files(dir.as_ref());
    let dir = working_folder(&files, dir.as_ref())?;
    findings_of(&files, &dir, options)?.offering_fixes(&files, &dir)
}

/// The report on the real folder `dir`, in which a finding may still carry a fix that is barred.
fn findings_of(files: &dyn FileSystem, dir: &Path, options: &CheckOptions) -> Result<CheckReport> {
    let mut checkout = Checkout::around(files, dir);
    let config = Config::read(files, &checkout.root, options.config.as_deref())?;
    let accepted = options.baseline.as_deref().map(|path| baseline::read(files, path)).transpose()?.unwrap_or_default();

    let selection = Selection::new(files, dir, &options.paths)?;
    let is_left_out = |folder: &Path| !selection.touches(folder) || config.ignores(&checkout, folder, true);
    let search = checkout.find_parts(dir, &selection.starting_points(), &is_left_out);
    let Judged { mut findings, mut items, parts } = judge::judge(&mut checkout, &search, options)?;
    findings.extend(search.diagnostics);
    findings.extend(checkout.unfollowed_ignore_files());
    let is_selected = |path: &PathBuf| selection.touches(path) || selection.holds(&locate(files, path));
    findings.retain(|found| found.path.iter().all(is_selected));
    items.retain(|item| selection.holds(&item.file) || selection.holds(&item.path));
    let read =
        items.iter().flat_map(|item| [&item.file, &item.path]).chain(findings.iter().flat_map(|found| &found.path));
    let unchecked = selection.without_any_of(&read.cloned().collect::<BTreeSet<_>>());
    findings.extend(unfinished::find(files, &checkout, dir));
    let mut findings = tidy(links::once_for_each_file(files, findings), &checkout.root);
    let are_accepted = fingerprint::assign(&checkout, &parts, &mut findings, &accepted);

    let mut report = CheckReport {
        passed: true,
        root: checkout.root.clone(),
        parts,
        items: CheckedItems::count(&items),
        unchecked,
        diagnostics: Vec::new(),
        suppressed: 0,
        baselined: 0,
    };
    for (finding, is_accepted) in findings.into_iter().zip(are_accepted) {
        let path = finding.path.as_deref().unwrap_or(dir);
        let is_folder = finding.span.is_none() && files.kind(path).is_ok_and(|kind| kind == FileKind::Directory);
        match config.severity_of(&finding, &checkout.relative(path).unwrap_or_default(), is_folder) {
            None => report.suppressed += 1,
            Some(_) if is_accepted => report.baselined += 1,
            Some(severity) => {
                report.passed &= severity == Severity::Info;
                report.diagnostics.push(Diagnostic { severity, ..finding });
            }
        }
    }
    Ok(report)
}

impl CheckReport {
    /// The report as callers get it: masked, and with only the fixes that may be made in `dir`.
    fn offering_fixes(mut self, files: &dyn FileSystem, dir: &Path) -> Result<Self> {
        withdraw_barred_fixes(files, dir, &mut self.diagnostics);
        self.diagnostics.iter_mut().for_each(Diagnostic::withdraw_fix_with_secret);
        Gate::of([dir]).pass(self)
    }
}

/// Each finding once, by file and place, in words that are the same in every checkout.
fn tidy(mut findings: Vec<Diagnostic>, root: &Path) -> Vec<Diagnostic> {
    for finding in &mut findings {
        finding.message = without_root(&finding.message, root);
        finding.fix = finding.fix.as_ref().map(|fix| without_root(fix, root));
    }
    crate::diagnostic::drop_repeats(&mut findings);
    findings.sort_by(|left, right| (&left.path, left.line, left.column).cmp(&(&right.path, right.line, right.column)));
    findings
}

/// The text with each path in it starting at the root.
fn without_root(text: &str, root: &Path) -> String {
    text.replace(&format!("{}{MAIN_SEPARATOR}", root.display()), "")
}

impl CheckOptions {
    fn files(&self, dir: &Path) -> crate::files::Overlay<'static> {
        Options { overlay: self.overlay.clone(), in_memory: self.in_memory, ..Options::default() }.files(dir)
    }
}

/// Leaves out the unsaved text, which may hold a secret.
impl fmt::Debug for CheckOptions {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("CheckOptions");
        fields.field("mode", &self.mode).field("baseline", &self.baseline).field("config", &self.config);
        fields.field("overlay", &self.overlay.keys()).finish_non_exhaustive()
    }
}
