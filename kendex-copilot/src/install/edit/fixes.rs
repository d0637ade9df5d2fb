//! Plans the fixes of findings.

use super::outcome::{EditPlan, EditTarget};
use super::request::FixRequest;
use super::staging::{Refusal, Staging};
use super::writing;
use crate::install::disk::{Destination, Reach, Rollback, Snapshot};
use crate::install::target;
use crate::render::InstallScope;
use crate::{Diagnostic, DiagnosticCode, Options, Reason, Result, Severity};

/// Plans the `edits` of the request's findings, for [`apply_edits`](super::apply_edits) to write. It only reads.
///
/// Each fix is made whole or left out, and the plan's diagnostics say why: it overlaps an earlier one, its file has
/// changed since the finding was made, it would replace a file, or it reaches outside the folder. One fix can uncover
/// the next fault, so look for findings again after an apply.
///
/// # Errors
///
/// If the folder does not exist, or there is no data folder outside it.
pub fn plan_fixes(request: &FixRequest, options: &Options) -> Result<EditPlan> {
    let project = target::find(&request.dir, InstallScope::Project, request.data_folder.as_deref(), options)?;
    let destination = Destination::new(InstallScope::Project, &project)?.reaching(Reach::AnyFile);
    let rollback = Rollback::pending(&destination)?;
    let snapshot = Snapshot::new(&destination, rollback.as_ref().map_or(&[], |rollback| &rollback.changes));

    let mut staging = Staging::new(&snapshot);
    let (mut fixed, mut diagnostics) = (Vec::new(), Vec::new());
    for finding in request.diagnostics.iter().filter(|finding| !finding.edits.is_empty()) {
        match staging.add(&finding.edits) {
            Ok(()) => fixed.push(finding.clone()),
            Err(refusal) => diagnostics.push(left_out(finding, refusal)),
        }
    }
    let reason = diagnostics.iter().rev().max_by_key(|found| found.severity).map(Reason::of);

    let edits: Vec<_> = fixed.iter().flat_map(|finding| finding.edits.clone()).collect();
    let target = EditTarget { project: Some(project), user: None, wait_ms: request.wait_ms };
    let preview = writing::preview(&edits, &target)?;
    diagnostics.extend(preview.notes);
    Ok(EditPlan {
        edits,
        changes: preview.changes,
        takes_effect: reason.is_none(),
        reason,
        fixed,
        diagnostics,
        target: Some(target),
    })
}

fn left_out(finding: &Diagnostic, refusal: Refusal) -> Diagnostic {
    let fix_of = format!("the fix of a `{}` finding", finding.code);
    match refusal {
        Refusal::Overlap => {
            let note = Diagnostic::info(DiagnosticCode::Shadowed, format!("{fix_of} waits, since it overlaps another"));
            Diagnostic {
                path: finding.path.clone(),
                ..note.at(finding.span).with_fix("Look for findings again afterwards.")
            }
        }
        Refusal::Obstacle(cause) => {
            let message = format!("{fix_of} is left out: {}", cause.message);
            Diagnostic { severity: Severity::Warning, message, ..cause }
        }
    }
}
