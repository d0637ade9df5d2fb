//! Previews and writes the edits of a plan, which may lie in the project and in the user's own configuration.

use std::collections::HashSet;
use std::path::Path;

use super::outcome::{EditPlan, EditTarget};
use crate::files::locate;
use crate::scope::InstallScope;
use crate::write::preview::Preview;
use crate::write::review::Review;
use crate::write::{
    Batch, Destination, InstallOutcome, Reach, Rollback, Snapshot, Transaction, has_open_journal, staging,
};
use crate::{Diagnostic, DiagnosticCode, Error, ErrorCode, FileEdit, Options, Reason, Result};

/// Writes the plan of a single edit or of fixes, whole or not at all. Each file that it changes is copied to the trash.
///
/// # Errors
///
/// [`ErrorCode::Conflict`] if a file is no longer as the plan saw it, [`ErrorCode::Busy`] if another writer does not
/// finish in time, and [`ErrorCode::InvalidInput`] for a plan that was made for unsaved text.
pub fn apply_edits(plan: &EditPlan) -> Result<InstallOutcome> {
    apply_edits_observed(plan, |_| Ok(()))
}

/// [`apply_edits`], with a call before each step that changes the disk. An error from it cancels and rolls back.
pub fn apply_edits_observed(plan: &EditPlan, mut observer: impl FnMut(&Path) -> Result<()>) -> Result<InstallOutcome> {
    let Some(target) = &plan.target else {
        return Err(Error::invalid("the plan was made for unsaved text: apply its edits to the buffers"));
    };
    let destinations = destinations(target)?;
    if plan.changes.is_empty() && !has_open_journal(&destinations) {
        return Ok(InstallOutcome::default());
    }
    let review = Review::new(&plan.changes);
    let transaction = Transaction::begin(&destinations, target.wait_ms, &mut observer, Some(&review))?;
    let mut batches = Vec::new();
    for (destination, edits) in destinations.iter().zip(share_out(&plan.edits, &destinations)) {
        let batch = stage(edits, &Snapshot::new(destination, &[]))?;
        batch.changes.iter().try_for_each(|change| review.check(change, destination))?;
        batches.push(batch);
    }
    transaction.commit(&Vec::from_iter(destinations.iter().zip(&batches)))
}

/// The plan of these edits, with what an apply would do in `target`. `reason` is what stands in their way.
pub(super) fn plan(
    edits: Vec<FileEdit>,
    reason: Option<Reason>,
    mut diagnostics: Vec<Diagnostic>,
    target: Option<EditTarget>,
) -> Result<EditPlan> {
    let (destinations, mut preview) = (target.as_ref().map_or(Ok(Vec::new()), destinations)?, Preview::new());
    for (destination, edits) in destinations.iter().zip(share_out(&edits, &destinations)) {
        let rollback = Rollback::pending(destination)?;
        preview.add_rollback(&rollback, destination);
        preview.add(&stage(edits, &Snapshot::new(destination, &rollback.changes))?.changes, destination);
    }
    diagnostics.extend(preview.notes);
    let (changes, takes_effect) = (preview.changes, reason.is_none());
    Ok(EditPlan { edits, changes, takes_effect, reason, fixed: Vec::new(), diagnostics, target })
}

/// Whether no edit is of unsaved text. Buffers of other files do not keep a plan from being applied.
pub(super) fn are_for_the_disk(edits: &[FileEdit], dir: &Path, options: &Options) -> bool {
    let files = options.files(dir);
    let unsaved: HashSet<_> = files.texts().map(|(path, _)| path).collect();
    !options.in_memory && !edits.iter().any(|edit| unsaved.contains(&*locate(&files, &edit.path)))
}

/// The user's comes first: a project that is the home folder holds the config folder too.
pub(super) fn destinations(target: &EditTarget) -> Result<Vec<Destination>> {
    let scopes = [(InstallScope::Global, &target.user), (InstallScope::Project, &target.project)];
    let given = scopes.into_iter().filter_map(|(scope, target)| Some(Destination::new(scope, target.as_ref()?)));
    given.map(|destination| Ok(destination?.reaching(Reach::AnyFile))).collect()
}

/// The edits of each destination. One that lies in none goes to the last, which refuses it.
fn share_out<'e>(edits: &'e [FileEdit], destinations: &[Destination]) -> Vec<Vec<&'e FileEdit>> {
    let mut shares = vec![Vec::new(); destinations.len()];
    for edit in edits {
        let holder = destinations.iter().position(|destination| destination.place_of(&edit.path).is_some());
        if let Some(share) = shares.get_mut(holder.unwrap_or(destinations.len().saturating_sub(1))) {
            share.push(edit);
        }
    }
    shares
}

fn stage(edits: Vec<&FileEdit>, snapshot: &Snapshot) -> Result<Batch> {
    staging::stage(edits, snapshot).map_err(|cause| {
        let code = match cause.code {
            DiagnosticCode::LimitExceeded => ErrorCode::LimitExceeded,
            DiagnosticCode::Unreadable | DiagnosticCode::ReadOnly => ErrorCode::Io,
            _ => ErrorCode::Conflict,
        };
        Error { path: cause.path.clone(), ..Error::new(code, format!("nothing was written: {cause}")) }
    })
}
