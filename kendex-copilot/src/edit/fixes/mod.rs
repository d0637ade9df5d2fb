//! Plans the fixes of findings, and proves the plan before anything is written.
//!
//! `bounds` says which fixes may be made at all, `tree` makes them in memory, and `proof` resolves the result.

mod bounds;
mod foreign;
mod proof;
mod references;
mod tree;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::outcome::{EditPlan, EditTarget};
use super::request::FixRequest;
use super::writing;
use crate::files::{FileSystem, Overlay, Still};
use crate::limits::{FIX_ROUNDS, FIX_TRIALS};
use crate::scope::InstallScope;
use crate::write::{Destination, Reach, Rollback, target};
use crate::{Diagnostic, DiagnosticCode, FixSafety, Options, Reason, Result, Severity};
use bounds::{Bounds, User};
use proof::Proof;
use tree::FixedTree;

/// Plans the `edits` of the request's findings, for [`apply_edits`](super::apply_edits) to write. It only reads.
///
/// Each fix is made whole or left out, and the plan's diagnostics say why: it is unsafe, it would touch a file that is
/// not the project's own, something that works would stop working, or it does not fit the file as it is now. One fix
/// can uncover the next fault, so look for findings again after an apply.
///
/// # Errors
///
/// If the folder does not exist, or there is no data folder outside it.
pub fn plan_fixes(request: &FixRequest, options: &Options) -> Result<EditPlan> {
    Ok(plan_in_rounds(request, options, &mut |_| Ok(Vec::new()))?.plan)
}

/// Gives the findings to fix in the tree that the fixes so far leave.
pub(crate) type LookAgain<'a> = &'a mut dyn FnMut(&dyn FileSystem) -> Result<Vec<Diagnostic>>;

/// A plan, and the tree that it would leave.
pub(crate) struct PlannedFixes {
    pub(crate) plan: EditPlan,
    pub(crate) tree: Overlay<'static>,
}

/// Plans the request's fixes and then those that they uncover, as a syntax error hides the keys behind it.
pub(crate) fn plan_in_rounds(request: &FixRequest, options: &Options, look_again: LookAgain) -> Result<PlannedFixes> {
    let project = target::find(&request.dir, InstallScope::Project, request.data_folder.as_deref(), options)?;
    let rollback = Rollback::pending(&Destination::new(InstallScope::Project, &project)?.reaching(Reach::AnyFile))?;
    // The tree has the unsaved text, and the fixes must lie on top of that.
    let (unsaved, options) = (options, &Options { overlay: BTreeMap::new(), in_memory: false, ..options.clone() });
    let as_it_is = || {
        let mut tree = unsaved.still_files(&request.dir);
        rollback.changes.iter().for_each(|change| change.make_in(&mut tree));
        tree
    };
    let (before, user) = (as_it_is(), User::new(options, &project));
    let mut proof = Proof::new(&before, &project.root, options);
    let mut rounds = Rounds { request, dir: &project.root, user: &user, look_again, harmful: BTreeMap::new() };
    let mut trials = 0;
    let (fixed_tree, diagnostics) = loop {
        let (fixed_tree, left_out) = rounds.run(FixedTree::new(as_it_is()))?;
        trials += 1;
        let harmful = proof.harmful_files(&fixed_tree, trials >= FIX_TRIALS)?;
        if harmful.is_empty() {
            break (fixed_tree, left_out);
        }
        rounds.harmful.extend(harmful);
    };

    let reason = diagnostics.iter().rev().max_by_key(|found| found.severity).map(Reason::of);
    let target = EditTarget { project: Some(project), user: None, wait_ms: request.wait_ms };
    let edits = fixed_tree.edits();
    let target = writing::are_for_the_disk(&edits, &request.dir, unsaved).then_some(target);
    let plan = writing::plan(edits, reason, diagnostics, target)?;
    Ok(PlannedFixes { plan: EditPlan { fixed: fixed_tree.fixed, ..plan }, tree: fixed_tree.tree })
}

/// Takes the edits off the findings whose fix nobody may make in the real folder `dir`, on whatever machine.
pub(crate) fn withdraw_barred_fixes(files: &dyn FileSystem, dir: &Path, findings: &mut [Diagnostic]) {
    let barred = Bounds::new(files, dir, &User::default()).refusals(findings);
    for (finding, _) in findings.iter_mut().zip(barred).filter(|(_, refusal)| refusal.is_some()) {
        finding.withdraw_fix();
    }
}

struct Rounds<'a> {
    request: &'a FixRequest,
    dir: &'a Path,
    user: &'a User,
    look_again: LookAgain<'a>,
    /// The files and folders whose fixes an earlier attempt has shown to do harm, each with that harm.
    harmful: BTreeMap<PathBuf, Diagnostic>,
}

impl Rounds<'_> {
    /// The tree once no more fixes can be made, and why the others are left out.
    fn run(&mut self, mut fixed_tree: FixedTree) -> Result<(FixedTree, Vec<Diagnostic>)> {
        let (mut findings, mut left_out) = (self.request.diagnostics.clone(), Vec::new());
        for _ in 0..FIX_ROUNDS {
            findings.retain(|finding| !finding.edits.is_empty());
            let fixed_before = fixed_tree.fixed.len();
            left_out = self.round(&mut fixed_tree, findings)?;
            if fixed_tree.fixed.len() == fixed_before {
                break;
            }
            findings = (self.look_again)(&Still::new(&fixed_tree.tree))?;
            if findings.is_empty() {
                break;
            }
        }
        Ok((fixed_tree, left_out))
    }

    fn round(&self, fixed_tree: &mut FixedTree, findings: Vec<Diagnostic>) -> Result<Vec<Diagnostic>> {
        let is_wanted = |found: &Diagnostic| self.request.unsafe_fixes || found.fix_safety == Some(FixSafety::Safe);
        let (wanted, unwanted): (Vec<_>, Vec<_>) = findings.into_iter().partition(is_wanted);
        let barred = Bounds::new(&fixed_tree.tree, self.dir, self.user).refusals(&wanted);
        let mut left_out: Vec<_> = unwanted.iter().map(is_unsafe).collect();
        for (finding, barred) in wanted.into_iter().zip(barred) {
            let harm =
                || finding.edits.iter().find_map(|edit| self.harmful.get(&fixed_tree.origin_of(&edit.path)).cloned());
            let refusal = barred.or_else(harm).or_else(|| fixed_tree.add(&finding).err());
            left_out.extend(refusal.map(|cause| is_left_out(&finding, cause)));
        }
        fixed_tree.end_round()?;
        Ok(left_out)
    }
}

fn is_unsafe(finding: &Diagnostic) -> Diagnostic {
    let cause = Diagnostic::info(DiagnosticCode::UnsafeFix, "it is unsafe");
    is_left_out(finding, cause.with_fix("Ask for unsafe fixes, and read their diffs before you apply them."))
}

/// It has the place and the fingerprint of the finding, unless the cause names another file.
fn is_left_out(finding: &Diagnostic, cause: Diagnostic) -> Diagnostic {
    let message = format!("the fix of this `{}` finding is left out: {}", finding.code, cause.message);
    let severity = cause.severity.min(Severity::Warning);
    let note = Diagnostic { severity, message, fingerprint: finding.fingerprint.clone(), ..cause };
    if note.path.is_some() { note } else { Diagnostic { path: finding.path.clone(), ..note.at(finding.span) } }
}
