//! Planning and verifying, which only read.

use super::diff::{self, Preview};
use super::disk::{Destination, Rollback, Snapshot, below};
use super::draft::Draft;
use super::outcome::{InstallPlan, InstallState, InstallTarget, InstallVerification};
use super::request::InstallRequest;
use super::{cross_reads, liveness, target};
use crate::{Diagnostic, DiagnosticCode, Error, Options, Result, State};

/// Works out what it takes to make a scope hold the request's declarations, and whether each would then be live.
///
/// A conflict or a bad declaration is no error: it blocks its item, with a diagnostic.
///
/// # Errors
///
/// If the folder does not exist, the request is past a limit, or the lock or journal is damaged or of a newer version.
pub fn plan_install(request: &InstallRequest, options: &Options) -> Result<InstallPlan> {
    let target = target_of(request, options)?;
    let destination = Destination::new(request.scope, &target)?;
    let rollback = Rollback::pending(&destination)?;
    let undone = rollback.as_ref().map_or(&[][..], |rollback| &rollback.changes);
    let mut draft = Draft::new(request, &Snapshot::new(&destination, undone), target.cli_version)?;
    let state = liveness::judge_planned(&mut draft, undone, &request.dir, options)?;

    let mut preview = Preview::new();
    if let Some(rollback) = &rollback {
        preview.add_rollback(rollback, &destination);
    }
    preview.add(&draft.batch.changes, &destination);
    let mut diagnostics = preview.notes;
    diagnostics.extend(notes(request, &mut draft, &state, &destination));
    if draft.batch.changes.iter().any(|change| below(&change.place, request.scope.agents_folder()).is_some()) {
        let message = "a CLI that is running reads its agents only once: restart it to see this change";
        diagnostics.push(Diagnostic::info(DiagnosticCode::RestartNeeded, message));
    }
    Ok(InstallPlan {
        changes: preview.changes,
        blocked: draft.items.iter().any(|item| item.blocked),
        items: draft.items,
        diagnostics,
        request: request.clone(),
        target,
    })
}

/// Compares the disk with the request's declarations and the lock, and says whether each item is live now.
///
/// # Errors
///
/// As [`plan_install`].
pub fn verify_install(request: &InstallRequest, options: &Options) -> Result<InstallVerification> {
    let target = target_of(request, options)?;
    let destination = Destination::new(request.scope, &target)?;
    let rollback = Rollback::pending(&destination)?;
    let undone = rollback.as_ref().map_or(&[][..], |rollback| &rollback.changes);
    let mut draft = Draft::new(request, &Snapshot::new(&destination, undone), target.cli_version)?;
    let state = liveness::judge_installed(&mut draft, undone, &request.dir, options)?;

    let mut diagnostics = Vec::from_iter(rollback.is_some().then(|| diff::interrupted(&destination)));
    diagnostics.extend(notes(request, &mut draft, &state, &destination));
    let is_settled =
        draft.items.iter().all(|item| matches!(item.state, InstallState::Current | InstallState::Unsupported));
    Ok(InstallVerification { clean: is_settled && rollback.is_none(), items: draft.items, diagnostics })
}

/// What the readers of the declarations have said, and what Copilot shares with other tools.
fn notes(request: &InstallRequest, draft: &mut Draft, state: &State, destination: &Destination) -> Vec<Diagnostic> {
    cross_reads::warn_of_twins(&mut draft.items, state);
    let from_sources = request.declarations.diagnostics.iter().cloned();
    from_sources.chain(cross_reads::notes(&draft.items, state, destination)).collect()
}

fn target_of(request: &InstallRequest, options: &Options) -> Result<InstallTarget> {
    if request.owner.trim().is_empty() {
        return Err(Error::invalid("an install needs an owner"));
    }
    if options.in_memory || !options.overlay.is_empty() {
        return Err(Error::invalid("an install is planned against the disk, and takes no overlay"));
    }
    target::find(&request.dir, request.scope, request.data_folder.as_deref(), options)
}
