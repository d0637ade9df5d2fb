//! Repairs what can be repaired, and checks again.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::selection::in_each_checkout;
use super::{CheckOptions, CheckReport, CheckedItems, findings_of};
use crate::edit::{FixRequest, PlannedFixes, apply_edits, plan_in_rounds};
use crate::files::{Disk, FileSystem, Still};
use crate::resolve::working_folder;
use crate::secret::Gate;
use crate::write::{InstallChange, recover};
use crate::{Diagnostic, Error, FixSafety, Options, Result, Severity};

/// To rehearse the fixes takes several times as long as the check, which people feel in a larger repository.
const MOST_ITEMS_REHEARSED: usize = 100;

/// What [`check_and_fix`] repaired, and what is left.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct FixOutcome {
    /// The repository as the fixes leave it.
    pub report: CheckReport,
    /// The findings that were repaired, each with the place that it had then.
    pub fixed: Vec<Diagnostic>,
    /// Why a finding's fix could not be made, as when it would replace a file.
    pub obstacles: Vec<Diagnostic>,
    /// The folder that holds the files as they were, if any has changed.
    pub trash: Vec<PathBuf>,
    /// Every file that is created, edited or removed, with a diff.
    pub changes: Vec<InstallChange>,
}

/// Makes the safe fix of every warning and error that has one, and of those that they uncover.
///
/// All fixes are made in memory and proved first, and then written as one, which `undo` takes back. Findings that the
/// baseline or the configuration file leaves out are not touched. `machine` says where the trash is, and whose own
/// files must keep loading.
pub fn check_and_fix(dir: impl AsRef<Path>, machine: &Options, options: &CheckOptions) -> Result<FixOutcome> {
    if options.in_memory || !options.overlay.is_empty() {
        return Err(Error::invalid("unsaved text cannot be fixed on the disk: apply each finding's `edits` to it"));
    }
    in_each_checkout(dir.as_ref(), options, |dir, options| fix_folder(dir, machine, options), FixOutcome::add)
}

impl FixOutcome {
    /// Each checkout has a write of its own.
    fn add(&mut self, more: Self) {
        self.report.add(more.report);
        self.fixed.extend(more.fixed);
        self.obstacles.extend(more.obstacles);
        self.trash.extend(more.trash);
        self.changes.extend(more.changes);
    }
}

fn fix_folder(dir: &Path, machine: &Options, options: &CheckOptions) -> Result<FixOutcome> {
    let dir = working_folder(&Disk, dir)?;
    if !options.dry_run {
        recover(&dir, machine)?;
    }
    let files = &Still::new(Disk);
    let mut report = findings_of(files, &dir, options)?;
    let Some(PlannedFixes { plan, tree }) = plan(&dir, &report, machine, options)? else {
        let (fixed, obstacles, trash, changes) = Default::default();
        return Ok(FixOutcome { report: report.offering_fixes(files, &dir)?, fixed, obstacles, trash, changes });
    };
    let tree = &Still::new(tree);
    report = findings_of(tree, &dir, options)?.offering_fixes(tree, &dir)?;
    report.repairable = Some(0);
    let trash = if options.dry_run { None } else { apply_edits(&plan)?.trash };

    let obstacles: Vec<_> = plan.diagnostics.into_iter().filter(|note| note.severity != Severity::Info).collect();
    let refused: HashSet<_> = obstacles.iter().filter_map(|obstacle| obstacle.fingerprint.as_ref()).collect();
    for finding in &mut report.diagnostics {
        if finding.fingerprint.as_ref().is_some_and(|own| refused.contains(own)) {
            finding.withdraw_fix();
        }
    }
    let mut findings = [plan.fixed, obstacles];
    findings.iter_mut().flatten().for_each(Diagnostic::withdraw_fix_with_secret);
    let [fixed, obstacles] = Gate::of([dir.as_path()]).pass(findings)?;
    Ok(FixOutcome { report, fixed, obstacles, trash: Vec::from_iter(trash), changes: plan.changes })
}

/// Nothing if no finding has a fix.
fn plan(dir: &Path, report: &CheckReport, machine: &Options, options: &CheckOptions) -> Result<Option<PlannedFixes>> {
    let mut request = FixRequest::new(dir, to_fix(report));
    request.unsafe_fixes = options.unsafe_fixes;
    if request.diagnostics.is_empty() {
        return Ok(None);
    }
    let CheckOptions { mode, cli_version, platform, max_threads, .. } = *options;
    let machine =
        Options { mode, cli_version, platform, max_threads: max_threads.or(machine.max_threads), ..machine.clone() };
    let look_again = &mut |tree: &dyn FileSystem| Ok(to_fix(&findings_of(tree, dir, options)?));
    plan_in_rounds(&request, &machine, look_again).map(Some)
}

/// How many of the report's findings `--fix` would repair. Only its own plan can tell, since the proof may drop any fix.
pub(super) fn rehearse(dir: &Path, report: &CheckReport, options: &CheckOptions) -> Option<usize> {
    let machine = options.fix_machine.as_ref().filter(|_| !options.in_memory && options.overlay.is_empty())?;
    let is_safe = |finding: &&Diagnostic| fix_of(finding) == Some(FixSafety::Safe);
    let offered: HashSet<_> = report.diagnostics.iter().filter(is_safe).map(|finding| &finding.fingerprint).collect();
    if offered.is_empty() {
        return Some(0);
    }
    let CheckedItems { skills, agents, instructions, hooks, .. } = report.items;
    if skills + agents + instructions + hooks > MOST_ITEMS_REHEARSED {
        return None;
    }
    // What keeps `--fix` from running, such as a missing home folder, is no reason for a check to fail.
    let planned = plan(dir, report, machine, &CheckOptions { unsafe_fixes: false, ..options.clone() }).ok()??;
    let repaired = planned.plan.fixed.iter().filter(|finding| offered.contains(&finding.fingerprint));
    Some(repaired.count().min(offered.len()))
}

pub(super) fn to_fix(report: &CheckReport) -> Vec<Diagnostic> {
    report.diagnostics.iter().filter(|found| fix_of(found).is_some()).cloned().collect()
}

/// The safety of the fix that `--fix` would make. A note is about something that may be just as its author wants it.
pub(super) fn fix_of(finding: &Diagnostic) -> Option<FixSafety> {
    finding.fix_safety.filter(|_| finding.severity != Severity::Info)
}
