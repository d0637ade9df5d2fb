//! Planning and verifying, which only read.

use std::path::Path;

use super::draft::{self, Draft, HeldBack};
use super::outcome::{InstallItem, InstallPlan, InstallState, InstallVerification};
use super::request::InstallRequest;
use super::session::Session;
use super::{cross_reads, liveness, second_copy, workable};
use crate::render::InstallScope;
use crate::write::preview::{self, Preview};
use crate::write::{Destination, FileChange, InstallTarget, Rollback, Snapshot, below, target};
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
    let undone = &rollback.changes;
    let session = Session::new(&request.dir, request.scope, &target, options);
    let draft_without = |held_back: &HeldBack| -> Result<_> {
        let draft = Draft::new(request, &Snapshot::new(&destination, undone), target.cli_version, held_back)?;
        Ok((session.after(undone.iter().chain(&draft.batch.changes))?, draft))
    };
    let mut held_back = read_sources(request, &session, undone, &destination)?;
    let (mut after, mut draft) = draft_without(&held_back)?;
    let refusals = workable::refusals(request, &draft, undone, &after, &session, &destination)?;
    if !refusals.is_empty() {
        held_back.extend(refusals);
        (after, draft) = draft_without(&held_back)?;
    }
    let state = liveness::judge_planned(&mut draft, after, undone, &session, &destination)?;
    show_conflicts(&mut draft, &destination);

    let mut preview = Preview::on_threads(options.max_threads);
    preview.add_rollback(&rollback, &destination);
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
    let undone = &rollback.changes;
    let session = Session::new(&request.dir, request.scope, &target, options);
    let read_sources = read_sources(request, &session, undone, &destination)?;
    let mut draft = Draft::new(request, &Snapshot::new(&destination, undone), target.cli_version, &read_sources)?;
    let now = session.after(undone)?;
    liveness::judge_installed(&mut draft.items, draft.declared, &now, &destination);
    show_conflicts(&mut draft, &destination);

    let mut diagnostics = Vec::from_iter(rollback.is_needed.then(|| preview::interrupted(&destination)));
    diagnostics.extend(notes(request, &mut draft, &now.state, &destination));
    let is_settled = draft.items.iter().all(|item| match item.state {
        InstallState::Current | InstallState::AlreadyRead => item.live || !item.enabled,
        state => state == InstallState::Unsupported,
    });
    Ok(InstallVerification { clean: is_settled && !rollback.is_needed, items: draft.items, diagnostics })
}

/// Lists what every owner has installed in a scope, and says whether each item is as it was installed, and live.
///
/// It needs no declarations, so a state is `current`, `edited`, `missing`, or `refused` for a place that cannot be read.
///
/// # Errors
///
/// As [`plan_install`].
pub fn list_installed(dir: impl AsRef<Path>, scope: InstallScope, options: &Options) -> Result<Vec<InstallItem>> {
    refuse_overlay(options)?;
    let target = target::find(dir.as_ref(), scope, None, options)?;
    let destination = Destination::new(scope, &target)?;
    let undone = Rollback::pending(&destination)?.changes;
    let mut items = draft::installed_items(&Snapshot::new(&destination, &undone))?;
    let now = Session::new(dir.as_ref(), scope, &target, options).after(&undone)?;
    let declared = items.len();
    liveness::judge_installed(&mut items, declared, &now, &destination);
    Ok(items)
}

fn show_conflicts(draft: &mut Draft, destination: &Destination) {
    let mut preview = Preview::new();
    for item in draft.items.iter_mut().filter(|item| item.blocked) {
        preview.add(&draft.withheld.remove(&(item.kind, item.name.clone())).unwrap_or_default(), destination);
        item.conflicts = std::mem::take(&mut preview.changes);
        item.diagnostics.append(&mut preview.notes);
    }
}

/// The items of which a copy would be the second one.
fn read_sources(
    request: &InstallRequest,
    session: &Session,
    undone: &[FileChange],
    destination: &Destination,
) -> Result<HeldBack> {
    let declared = &request.declarations;
    Ok(match request.scope {
        InstallScope::Plugin => second_copy::in_plugin(declared, destination),
        _ if request.allow_second_copy || declared.sources.is_empty() => HeldBack::new(),
        _ => second_copy::in_session(declared, &session.after(undone)?.state, destination),
    })
}

/// What the readers of the declarations have said, and what Copilot shares with other tools.
fn notes(request: &InstallRequest, draft: &mut Draft, state: &State, destination: &Destination) -> Vec<Diagnostic> {
    cross_reads::warn_of_twins(&mut draft.items, state);
    let from_sources = request.declarations.diagnostics.iter().cloned();
    from_sources.chain(draft.notes.drain(..)).chain(cross_reads::notes(&draft.items, state, destination)).collect()
}

fn target_of(request: &InstallRequest, options: &Options) -> Result<InstallTarget> {
    if request.owner.trim().is_empty() {
        return Err(Error::invalid("an install needs an owner"));
    }
    refuse_overlay(options)?;
    target::find(&request.dir, request.scope, request.data_folder.as_deref(), options)
}

fn refuse_overlay(options: &Options) -> Result<()> {
    if options.in_memory || !options.overlay.is_empty() {
        return Err(Error::invalid("an install is planned against the disk, and takes no overlay"));
    }
    Ok(())
}
