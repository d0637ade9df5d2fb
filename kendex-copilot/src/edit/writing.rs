//! Previews and writes the edits of a plan, which may lie in the project and in the user's own configuration.

use std::path::Path;

use super::outcome::{EditPlan, EditTarget};
use crate::scope::InstallScope;
use crate::write::preview::Preview;
use crate::write::review::Review;
use crate::write::{
    Batch, Destination, InstallOutcome, Reach, Rollback, Snapshot, Transaction, has_open_journal, staging,
};
use crate::{DiagnosticCode, Error, ErrorCode, FileEdit, Result};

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
        return Ok(InstallOutcome { changed: Vec::new(), trash: None, recovered: false });
    }
    let review = Review::new(&plan.changes);
    let check_rollback = |change: &_, destination: &_| review.check_rollback(change, destination);
    let transaction = Transaction::begin(&destinations, target.wait_ms, &mut observer, check_rollback)?;
    let mut batches = Vec::new();
    for (destination, edits) in destinations.iter().zip(share_out(&plan.edits, &destinations)) {
        let batch = stage(edits, &Snapshot::new(destination, &[]))?;
        batch.changes.iter().try_for_each(|change| review.check(change, destination))?;
        batches.push(batch);
    }
    transaction.commit(&Vec::from_iter(destinations.iter().zip(&batches)))
}

/// What an apply of these edits would do.
pub(super) fn preview(edits: &[FileEdit], target: &EditTarget) -> Result<Preview> {
    let (destinations, mut preview) = (destinations(target)?, Preview::new());
    for (destination, edits) in destinations.iter().zip(share_out(edits, &destinations)) {
        let rollback = Rollback::pending(destination)?;
        if let Some(rollback) = &rollback {
            preview.add_rollback(rollback, destination);
        }
        let undone = rollback.as_ref().map_or(&[][..], |rollback| &rollback.changes);
        preview.add(&stage(edits, &Snapshot::new(destination, undone))?.changes, destination);
    }
    Ok(preview)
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
