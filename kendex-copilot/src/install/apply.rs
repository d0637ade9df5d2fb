//! Carries out the plan of an install.

use std::path::Path;

use super::draft::Draft;
use super::outcome::{InstallItem, InstallPlan};
use super::second_copy;
use crate::scope::InstallScope;
use crate::write::review::Review;
use crate::write::{Destination, InstallOutcome, Snapshot, Transaction, has_open_journal};
use crate::{Error, ErrorCode, Result, Severity};

/// Carries out a plan, whole or not at all.
///
/// It first rolls back an earlier write that was killed here, above or below. Then it plans the request again, as the scope's only writer,
/// and goes on only if that changes nothing but what `plan` shows.
///
/// # Errors
///
/// [`ErrorCode::Conflict`] if an item is blocked and the request is not `partial`, or if a file is no longer as the
/// plan saw it. [`ErrorCode::Busy`] if another writer does not finish in time. After any error the scope is as it was.
pub fn apply_install(plan: &InstallPlan) -> Result<InstallOutcome> {
    apply_install_observed(plan, |_| Ok(()))
}

/// [`apply_install`], with a call before each step that changes the disk. An error from it cancels and rolls back.
pub fn apply_install_observed(
    plan: &InstallPlan,
    mut observer: impl FnMut(&Path) -> Result<()>,
) -> Result<InstallOutcome> {
    let request = &plan.request;
    let is_a_projects = plan.target.copilot_folder == plan.target.root.join(InstallScope::Project.copilot_folder());
    if is_a_projects != (request.scope == InstallScope::Project) {
        return Err(Error::invalid("the plan was made for another scope: plan again"));
    }
    let destinations = [Destination::new(request.scope, &plan.target)?];
    if plan.changes.is_empty() && !plan.blocked && !has_open_journal(&destinations) {
        return Ok(InstallOutcome::default());
    }
    let review = Review::new(&plan.changes);
    let transaction = Transaction::begin(&destinations, request.wait_ms, &mut observer, Some(&review))?;

    let [destination] = destinations;
    let draft =
        Draft::new(request, &Snapshot::new(&destination, &[]), plan.target.cli_version, &second_copy::found_by(plan))?;
    if !request.partial {
        refuse_blocked(&draft.items)?;
    }
    draft.batch.changes.iter().try_for_each(|change| review.check(change, &destination))?;
    transaction.commit(&[(&destination, &draft.batch)])
}

fn refuse_blocked(items: &[InstallItem]) -> Result<()> {
    let mut blocked = items.iter().filter(|item| item.blocked);
    let Some(first) = blocked.next() else { return Ok(()) };
    let mut message = format!("nothing was written: the {} `{}` is blocked", first.kind, first.name);
    let others = blocked.count();
    if others > 0 {
        message += &format!(", and {others} more");
    }
    let cause = first.diagnostics.iter().find(|found| found.severity == Severity::Error);
    if let Some(cause) = cause {
        message += &format!(": {cause}");
    }
    Err(Error { path: cause.and_then(|cause| cause.path.clone()), ..Error::new(ErrorCode::Conflict, message) })
}
