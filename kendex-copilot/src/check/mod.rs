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
mod config;
mod copies;
mod difference;
mod explanation;
mod fingerprint;
mod fix;
mod intent;
mod items;
mod judge;
mod links;
mod platforms;
mod report;
mod selection;
mod unfinished;
mod verdict;
mod workspace;

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::path::{MAIN_SEPARATOR, Path, PathBuf};

use serde::{Deserialize, Serialize};

pub use crate::checkout::{CheckedKind, CheckedPart};
pub use difference::{ItemChange, StateDifference, diff_states};
pub use explanation::{Explanation, explain, explain_code};
pub use fix::{FixOutcome, check_and_fix};
pub use items::CheckedItems;
pub use report::{ReportFormat, SourceLine, TextStyle, format_findings, format_report};
pub use verdict::{FailOn, StaleEntry};
pub use workspace::{ProjectPosition, RepositoryWorkspace};

use crate::checkout::{Checkout, Search};
use crate::edit::withdraw_barred_fixes;
use crate::files::{FileSystem, locate};
use crate::resolve::{Resolver, working_folder};
use crate::secret::Gate;
use crate::{CliVersion, Diagnostic, Mode, Options, Platform, Result, WatchPath};
use judge::Judged;
use selection::{Selection, in_each_checkout};
use verdict::Verdicts;

/// How a repository is checked.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
#[non_exhaustive]
pub struct CheckOptions {
    /// An interactive session, which is the default, or a prompt run.
    pub mode: Mode,
    /// The CLI's release. The default is the newest one measured.
    pub cli_version: CliVersion,
    /// The operating system that Copilot runs on.
    pub platform: Platform,
    /// The files and folders to check in place of the whole folder, each in its own project. A relative one starts at that folder.
    pub paths: Vec<PathBuf>,
    /// Further operating systems to judge for in the same run.
    pub other_platforms: Vec<Platform>,
    /// The least severity that fails the check. By default the configuration file decides, and otherwise a warning fails.
    pub fail_on: Option<FailOn>,
    /// A saved JSON report, whose findings are left out.
    pub baseline: Option<PathBuf>,
    /// The file with severities and ignored paths, in place of `.github/kendex-copilot.json`.
    pub config: Option<PathBuf>,
    /// An organization's configuration file. The repository's file, `baseline` and `fail_on` cannot weaken it.
    pub org_config: Option<PathBuf>,
    /// How `format_report` writes the report for people.
    pub style: TextStyle,
    /// The machine on which fixes would be made. With it, `check` tries the safe fixes in memory to count `repairable`.
    pub fix_machine: Option<Options>,
    /// Unsaved text by path, read in place of the file. A path with no text counts as deleted.
    pub overlay: BTreeMap<PathBuf, Option<String>>,
    /// Whether `overlay` is the whole tree, so that the disk is never touched.
    pub in_memory: bool,
    /// The most threads that a call works on. With 1 it starts none. No result depends on it.
    pub max_threads: Option<u32>,
    /// Whether `check_and_fix` makes the unsafe fixes too.
    pub unsafe_fixes: bool,
    /// Whether `check_and_fix` writes nothing, and only says what it would do.
    pub dry_run: bool,
}

/// What is wrong in a repository.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct CheckReport {
    /// Whether no finding is left that is as severe as `fail_on`.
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
    /// The least severity that fails this check.
    #[serde(default)]
    pub fail_on: FailOn,
    /// How many warnings and errors the organization's configuration kept the repository from weakening.
    #[serde(default)]
    pub enforced: usize,
    /// The entries of the baseline that match no finding.
    #[serde(default)]
    pub stale_baseline: Vec<StaleEntry>,
    /// The repository's suppressions that match no finding.
    #[serde(default)]
    pub stale_suppressions: Vec<StaleEntry>,
    /// How many of the findings the safe fixes repair. Absent if they were not tried, as without `fix_machine`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub repairable: Option<usize>,
    /// The lines that the warnings and errors point at. A saved report leaves them out.
    #[serde(default)]
    pub source_lines: Vec<SourceLine>,
    /// How `format_report` writes this report for people.
    #[serde(default)]
    pub style: TextStyle,
}

/// Judges every project, plugin, marketplace and collection in `dir`, as a teammate who clones and trusts it would get them.
///
/// It skips what git ignores, and reads nothing of the user's home, trust, policy or `PATH`. It fails if `dir` is no
/// folder, or if the baseline or the configuration file cannot be used.
pub fn check(dir: impl AsRef<Path>, options: &CheckOptions) -> Result<CheckReport> {
    in_each_checkout(dir.as_ref(), options, check_folder, CheckReport::add)
}

fn check_folder(dir: &Path, options: &CheckOptions) -> Result<CheckReport> {
    let files = options.files(dir);
    let dir = working_folder(&files, dir)?;
    let report = findings_of(&files, &dir, options)?;
    let repairable = fix::rehearse(&dir, &report, options);
    CheckReport { repairable, ..report }.offering_fixes(&files, &dir)
}

/// The report on the real folder `dir`, in which a finding may still carry a fix that is barred.
fn findings_of(files: &dyn FileSystem, dir: &Path, options: &CheckOptions) -> Result<CheckReport> {
    let checkout = Checkout::around(files, dir);
    let verdicts = Verdicts::read(files, &checkout.root, options)?;
    Reading::default().findings(files, checkout, verdicts, dir, options)
}

/// What a check has read. A workspace keeps it for the next one.
#[derive(Default)]
struct Reading {
    search: Option<Search>,
    /// For the first platform.
    resolver: Resolver,
    /// What the sessions have looked at.
    watch: Vec<WatchPath>,
}

impl Reading {
    fn findings(
        &mut self,
        files: &dyn FileSystem,
        mut checkout: Checkout<'_>,
        verdicts: Verdicts,
        dir: &Path,
        options: &CheckOptions,
    ) -> Result<CheckReport> {
        let selection = Selection::new(files, dir, &options.paths)?;
        let is_left_out = |folder: &Path| !selection.touches(folder) || verdicts.skips(&checkout, folder);
        let search = self.search.get_or_insert_with(|| {
            checkout.find_parts(dir, &selection.starting_points(), &is_left_out).asked_for(selection.pieces())
        });
        let mut kept = Some(&mut self.resolver);
        let judge = &mut |options: &CheckOptions| {
            judge::judge(&mut checkout, search, options, kept.take().unwrap_or(&mut Resolver::default()))
        };
        let Judged { mut findings, mut items, parts, watch } =
            platforms::judge_each(verdicts.platforms(options), options, judge)?;
        self.watch = watch;
        findings.extend_from_slice(&search.diagnostics);
        findings.extend(checkout.unfollowed_ignore_files());
        let is_selected = |path: &PathBuf| selection.touches(path) || selection.holds(&locate(files, path));
        findings.retain(|found| found.path.iter().all(is_selected));
        items.retain(|item| selection.holds(&item.file) || selection.holds(&item.path));
        let read =
            items.iter().flat_map(|item| [&item.file, &item.path]).chain(findings.iter().flat_map(|found| &found.path));
        let unchecked = selection.without_any_of(&read.cloned().collect::<BTreeSet<_>>());
        findings.extend(unchecked.iter().filter_map(|path| why_unchecked(&checkout, path)));
        findings.extend(unfinished::find(files, &checkout, dir));
        let findings = tidy(links::once_for_each_file(files, findings), &checkout.root);

        let mut report = CheckReport {
            passed: true,
            root: checkout.root.clone(),
            parts,
            items: CheckedItems::count(&items),
            unchecked,
            style: options.style,
            ..CheckReport::default()
        };
        verdicts.decide(&checkout, findings, &|path| selection.holds(path), options.max_threads, &mut report);
        copies::once_for_each_item(&checkout.root, &mut report.diagnostics);
        Ok(report)
    }
}

/// For a named path that may well be Copilot's.
fn why_unchecked(checkout: &Checkout<'_>, path: &Path) -> Option<Diagnostic> {
    let why = if checkout.ignores(path) {
        "git ignores it, so a teammate does not get it"
    } else {
        path.ends_with(config::USUAL_PLACE).then_some("it configures this check, and has no mistake")?
    };
    Some(Diagnostic::info(crate::DiagnosticCode::UnreadFile, why).in_file(path))
}

impl CheckReport {
    /// The report as callers get it: masked, and with only the fixes that may be made in `dir`.
    fn offering_fixes(mut self, files: &dyn FileSystem, dir: &Path) -> Result<Self> {
        withdraw_barred_fixes(files, dir, &mut self.diagnostics);
        self.diagnostics.iter_mut().for_each(Diagnostic::withdraw_fix_with_secret);
        // These are masked letter by letter, so that columns still fit, which the gate would undo.
        let source_lines = report::source_lines(files, &self.diagnostics);
        Ok(Self { source_lines, ..Gate::of([dir]).pass(self)? })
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
    let text = text.replace(&format!("{}{MAIN_SEPARATOR}", root.display()), "");
    let text = text.replace(crate::checkout::SCRATCH, "<project>");
    text.replace(&format!(" {}.", root.display()), " the repository's root.")
}

impl CheckOptions {
    fn files(&self, dir: &Path) -> crate::files::Overlay<'static> {
        Options { overlay: self.overlay.clone(), in_memory: self.in_memory, ..Options::default() }.still_files(dir)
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
