//! Finds the items of a plan that could not work, so that they are refused before anything is written.

use std::collections::HashSet;

use super::draft::{Draft, HeldBack};
use super::loaded::{HookLines, Loaded};
use super::outcome::{InstallItem, InstallState};
use super::request::InstallRequest;
use super::session::{Resolved, Session};
use super::surroundings::{lost_in_clones, wrong_module_type};
use crate::git::Repository;
use crate::render::{DeclarationKind, InstallScope, shipping};
use crate::write::{Destination, FileChange};
use crate::{Diagnostic, DiagnosticCode, Result, Severity};

/// The codes of a command that cannot start.
pub(super) const CODES: [DiagnosticCode; 3] =
    [DiagnosticCode::HookDeniesAll, DiagnosticCode::HookCannotRun, DiagnosticCode::ServerCannotStart];

/// A shipped item brings all that it needs, so it must start. A declared one may wait for a program that its user has
/// yet to add, and is only not live, unless it would deny every call until then.
/// `after` is the draft's result in the user's own session.
pub(super) fn refusals(
    request: &InstallRequest,
    draft: &Draft,
    undone: &[FileChange],
    after: &Resolved,
    session: &Session,
    destination: &Destination,
) -> Result<HeldBack> {
    let shipped: HashSet<_> = request
        .declarations
        .native
        .iter()
        .filter(|item| shipping::has_commands(item))
        .map(|item| (item.kind, &item.name))
        .collect();
    let is_shipped = |item: &InstallItem| shipped.contains(&(item.kind, &item.name));
    let is_written = |item: &&InstallItem| {
        use InstallState::{Edited, Missing, Stale, Unmanaged};
        item.enabled && !item.blocked && matches!(item.state, Missing | Stale | Edited | Unmanaged)
    };
    let items = Vec::from_iter(
        draft.items.iter().filter(is_written).filter(|item| is_shipped(item) || item.kind == DeclarationKind::Hook),
    );
    if items.is_empty() || request.allow_unstartable {
        return Ok(HeldBack::new());
    }
    let strict = session.strictest(&after.state, &destination.data);
    let trial = strict.map(|session| session.after(undone.iter().chain(&draft.batch.changes))).transpose()?;
    let Resolved { tree, state } = trial.as_ref().unwrap_or(after);
    let hook_lines = HookLines::read(tree, destination);
    let loaded = Loaded::new(state, tree, &hook_lines, destination.scope);

    let repository =
        (destination.scope != InstallScope::Global).then(|| Repository::around(tree, &destination.path("")));

    let refusal = |item: &InstallItem| {
        let cause = loaded.why_it_cannot_run(item).cloned();
        let cause = match is_shipped(item) {
            true => cause
                .or_else(|| wrong_module_type(item, tree))
                .or_else(|| lost_in_clones(item, repository.as_ref()?))?,
            false => cause.filter(|cause| cause.code == DiagnosticCode::HookDeniesAll)?,
        };
        let fix = format!(
            "{} To install it all the same, ask for `allow_unstartable`.",
            cause.fix.as_deref().unwrap_or_default()
        );
        // The finding has its place in a file that is never written.
        let source =
            request.declarations.sources.iter().find(|source| source.kind == item.kind && source.name == item.name);
        let path = source.map(|source| source.path.clone());
        let cause = Diagnostic { severity: Severity::Error, edits: Vec::new(), path, ..cause.at(None) };
        Some(((item.kind, item.name.clone()), cause.with_fix(fix.trim_start())))
    };
    Ok(items.into_iter().filter_map(refusal).collect())
}
