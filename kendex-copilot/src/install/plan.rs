//! Planning and verifying, which only read.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::draft::Draft;
use super::journal::Journal;
use super::layout::{Layout, below};
use super::{
    InstallPlan, InstallRequest, InstallState, InstallTarget, InstallVerification, cross_reads, diff, liveness,
};
use crate::files::{Disk, FileKind, FileSystem, locate};
use crate::render::InstallScope;
use crate::{Diagnostic, DiagnosticCode, Error, Options, Result, State};

/// The time for finding the shortest diffs of one plan.
const DIFF_TIME: Duration = Duration::from_secs(1);

/// Works out what it takes to make a scope hold the request's declarations, and whether each would then be live.
///
/// A conflict or a bad declaration is no error: it blocks its item, with a diagnostic.
///
/// # Errors
///
/// If the folder does not exist, the request is past a limit, or the lock or journal is damaged or of a newer version.
pub fn plan_install(request: &InstallRequest, options: &Options) -> Result<InstallPlan> {
    let target = target(request, options)?;
    let layout = Layout::new(request.scope, &target)?;
    let mut draft = Draft::new(request, &layout, target.cli_version)?;
    let state = liveness::judge_planned(&mut draft, &layout, &request.dir, options)?;
    let mut diagnostics = notes(request, &mut draft, &state, &layout);
    if draft.edits.iter().any(|edit| below(&edit.place, request.scope.agents_folder()).is_some()) {
        let message = "a CLI that is running reads its agents only once: restart it to see this change";
        diagnostics.push(Diagnostic::info(DiagnosticCode::RestartNeeded, message));
    }
    let deadline = Instant::now() + DIFF_TIME;
    Ok(InstallPlan {
        changes: draft.edits.iter().map(|edit| diff::change(edit, &layout, deadline)).collect(),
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
    let target = target(request, options)?;
    let layout = Layout::new(request.scope, &target)?;
    let mut draft = Draft::new(request, &layout, target.cli_version)?;
    let state = liveness::judge_installed(&mut draft, &layout, &request.dir, options)?;
    let diagnostics = notes(request, &mut draft, &state, &layout);
    let is_settled =
        draft.items.iter().all(|item| matches!(item.state, InstallState::Current | InstallState::Unsupported));
    Ok(InstallVerification { clean: is_settled && draft.restored.is_none(), items: draft.items, diagnostics })
}

fn notes(request: &InstallRequest, draft: &mut Draft, state: &State, layout: &Layout) -> Vec<Diagnostic> {
    cross_reads::warn_of_twins(&mut draft.items, state);
    let interrupted = draft.restored.as_ref().map(|_| {
        let message = "an apply has not finished; the items are judged as they are once it is rolled back";
        let found = Diagnostic::warning(DiagnosticCode::Interrupted, message).in_file(Journal::path(layout));
        found.with_fix("Apply any plan, which rolls it back first.")
    });
    let from_sources = request.declarations.diagnostics.iter().cloned();
    interrupted.into_iter().chain(from_sources).chain(cross_reads::notes(&draft.items, state, layout)).collect()
}

fn target(request: &InstallRequest, options: &Options) -> Result<InstallTarget> {
    if request.owner.trim().is_empty() {
        return Err(Error::invalid("an install needs an owner"));
    }
    if options.in_memory || !options.overlay.is_empty() {
        return Err(Error::invalid("an install is planned against the disk, and takes no overlay"));
    }
    let dir = Disk.canonicalize(&request.dir).map_err(|error| Error::io(&request.dir, &error))?;
    if Disk.kind(&dir).ok() != Some(FileKind::Directory) {
        return Err(Error::invalid(format!("{} is not a folder", dir.display())).at(dir));
    }
    let home = options.home_folder(&dir);
    let no_home = || Error::invalid("an install needs a home folder, or for a project a data folder");
    let data_home = options.variable("XDG_DATA_HOME").map(PathBuf::from).filter(|folder| folder.is_absolute());
    let data_folder = match &request.data_folder {
        Some(folder) => std::path::absolute(folder).map_err(|error| Error::io(folder, &error))?,
        None => data_home
            .or_else(|| Some(home.as_ref()?.join(".local").join("share")))
            .ok_or_else(no_home)?
            .join("kendex-copilot"),
    };
    let (root, copilot_folder) = match request.scope {
        InstallScope::Project => (dir.clone(), dir.join(request.scope.copilot_folder())),
        InstallScope::Global => {
            let home = home.clone().ok_or_else(no_home)?;
            (home.clone(), options.config_folder(&dir).ok_or_else(no_home)?)
        }
    };
    // A checkout must not be able to bring a journal with it. A project that holds the home folder is the user's own.
    let is_in_project = |path: &Path| request.scope == InstallScope::Project && locate(&Disk, path).starts_with(&root);
    if is_in_project(&data_folder) && !home.as_deref().is_some_and(is_in_project) {
        return Err(Error::invalid("the data folder must be outside the project").at(data_folder));
    }
    if let Some(folder) = [&root, &copilot_folder, &data_folder].into_iter().find(|folder| folder.to_str().is_none()) {
        return Err(Error::invalid(format!("the path {} is not UTF-8", folder.display())).at(folder));
    }
    Ok(InstallTarget { root, copilot_folder, data_folder, cli_version: options.cli_version })
}
