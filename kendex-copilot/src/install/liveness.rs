//! Says for each item whether Copilot loads it, by resolving the tree as it is or as it would be.

use std::collections::{BTreeSet, HashSet};
use std::path::Path;

use super::draft::Draft;
use super::loaded::{HookLines, Loaded, Verdict};
use super::outcome::{InstallItem, InstallState};
use super::session::{Resolved, Session};
use super::surroundings::wrong_module_type;
use crate::files::FileSystem;
use crate::locations::HIDDEN_MANIFEST;
use crate::render::{DeclarationKind, InstallScope};
use crate::write::{Destination, FileChange};
use crate::{Diagnostic, DiagnosticCode, Reason, Result, State};

/// The moment for which items are judged.
#[derive(Clone, Copy, PartialEq)]
enum Moment {
    Now,
    AfterThePlan,
}

/// Judges the items as they are `after` a rollback's changes and the draft's own are made.
pub(super) fn judge_planned(
    draft: &mut Draft,
    after: Resolved,
    undone: &[FileChange],
    session: &Session,
    destination: &Destination,
) -> Result<State> {
    judge(&mut draft.items, draft.declared, &after, destination, Moment::AfterThePlan);
    let before = || session.after(undone).map(|resolved| resolved.state);
    warn_of_lost_plugins(&mut draft.items, &after.state, before)?;
    warn_of_lost_servers(draft, &after.state, before, destination)?;
    Ok(after.state)
}

/// Judges the items as they are on disk. The first `declared` of them are declared, and the rest are orphans.
pub(super) fn judge_installed(items: &mut [InstallItem], declared: usize, now: &Resolved, destination: &Destination) {
    judge(items, declared, now, destination, Moment::Now);
}

fn judge(items: &mut [InstallItem], declared: usize, resolved: &Resolved, destination: &Destination, moment: Moment) {
    let hook_lines = HookLines::read(&resolved.tree, destination);
    let loaded = &Loaded::new(&resolved.state, &resolved.tree, &hook_lines, destination.scope);
    for (index, item) in items.iter_mut().enumerate() {
        item.reason = why_not_live(item, loaded, moment, index >= declared);
        item.live = item.reason.is_none();
        if matches!(item.state, InstallState::Orphaned | InstallState::Refused) {
            continue;
        }
        // What someone else's file in the item's place hides is not the item's doing.
        if item.state != InstallState::AlreadyRead && (item.state != InstallState::Unmanaged || item.live) {
            for loser in loaded.losers_to(item) {
                hide(item, &loser, "Rename one of the two, or remove the one that is hidden.");
            }
        }
        // The item's own diagnostics and its reason may have said the same in other words.
        let said: HashSet<_> =
            item.diagnostics.iter().map(|own| own.code).chain(item.reason.as_ref().map(|reason| reason.code)).collect();
        let unsaid = loaded.warnings_on(item).iter().filter(|found| !said.contains(&found.code));
        item.diagnostics.extend(Vec::from_iter(unsaid.cloned()));
    }
}

fn why_not_live(item: &InstallItem, loaded: &Loaded, moment: Moment, is_orphan: bool) -> Option<Reason> {
    let is_in_place = match item.state {
        InstallState::Refused | InstallState::Unsupported => false,
        InstallState::Unmanaged => moment == Moment::AfterThePlan && !item.blocked,
        _ => true,
    };
    if !is_in_place && let Some(cause) = item.diagnostics.iter().max_by_key(|found| found.severity) {
        return Some(Reason::of(cause));
    }
    match loaded.verdict(item) {
        Verdict::Loads if item.kind == DeclarationKind::Manifest => hidden_manifest(item, loaded.tree),
        Verdict::Loads => loaded.state.startup_error.clone().or_else(|| {
            let cause = loaded.why_it_cannot_run(item).cloned().or_else(|| wrong_module_type(item, loaded.tree));
            cause.as_ref().map(Reason::of)
        }),
        Verdict::HeldOff(reason) => Some(reason.clone()),
        Verdict::Unseen => Some(why_unseen(item, loaded, moment, is_orphan)),
    }
}

/// cases/plugins/manifest-order
fn hidden_manifest(item: &InstallItem, tree: &dyn FileSystem) -> Option<Reason> {
    let preferred = HIDDEN_MANIFEST.under(item.paths.first()?.parent()?);
    let reason = || Reason::new(DiagnosticCode::Shadowed, "Copilot prefers this manifest").in_file(&preferred);
    tree.kind(&preferred).is_ok().then(reason)
}

/// Why the state has no row for the item at all.
fn why_unseen(item: &InstallItem, loaded: &Loaded, moment: Moment, is_orphan: bool) -> Reason {
    let is_behind = moment == Moment::Now && matches!(item.state, InstallState::Missing | InstallState::Stale);
    let root = loaded.state.roots.root.display();
    let (code, message) = if is_orphan {
        (DiagnosticCode::Disabled, "it is no longer declared")
    } else if !item.enabled {
        (DiagnosticCode::Disabled, "it is declared as disabled")
    } else if is_behind {
        (DiagnosticCode::MissingPath, "it is not installed as declared")
    } else if item.kind == DeclarationKind::Plugin {
        (DiagnosticCode::PluginNotFound, "no such plugin is installed, or offered by a marketplace that loads")
    } else if loaded.scope == InstallScope::Plugin {
        (DiagnosticCode::UnreadFile, "with the manifest that this plugin has, Copilot does not read this place")
    } else {
        (DiagnosticCode::UnreadFile, &*format!("Copilot, whose root here is {root}, does not read this place"))
    };
    Reason { path: item.paths.first().cloned(), ..Reason::new(code, message) }
}

/// An `enabledPlugins` of the user's switches off every installed plugin that it does not name.
fn warn_of_lost_plugins(items: &mut [InstallItem], after: &State, before: impl Fn() -> Result<State>) -> Result<()> {
    let is_switch = |item: &InstallItem| item.kind == DeclarationKind::Plugin;
    let declared: HashSet<_> = items.iter().filter(|item| is_switch(item)).map(|item| item.name.clone()).collect();
    let mut new_switches = items.iter_mut().filter(|item| is_switch(item) && item.state == InstallState::Missing);
    let Some(first_switch) = new_switches.find(|item| !item.blocked) else { return Ok(()) };

    let still_on: HashSet<_> = after.plugins.iter().filter(|row| row.reason.is_none()).map(|row| &row.id).collect();
    for plugin in before()?.plugins.iter().filter(|row| row.reason.is_none()) {
        if !still_on.contains(&plugin.id) && !declared.contains(&plugin.id) {
            hide(first_switch, &plugin.path, &format!("Declare the plugin {} as enabled too.", plugin.id));
        }
    }
    Ok(())
}

/// A new file of servers may be one that Copilot reads in place of another (cases/mcp/dot-file-hides-github-file).
fn warn_of_lost_servers(
    draft: &mut Draft,
    after: &State,
    before: impl Fn() -> Result<State>,
    destination: &Destination,
) -> Result<()> {
    let created = draft.batch.changes.iter().filter(|change| change.before.is_none());
    let new_files: HashSet<_> = created
        .filter(|change| destination.is_shared(&change.place))
        .map(|change| destination.path(&change.place))
        .collect();
    for kind in [DeclarationKind::McpServer, DeclarationKind::LspServer] {
        let declared: HashSet<_> =
            draft.items.iter().filter(|item| item.kind == kind).map(|item| item.name.clone()).collect();
        let is_in_a_new_file = |item: &InstallItem| item.paths.first().is_some_and(|path| new_files.contains(path));
        let mut servers = draft.items.iter_mut().filter(|item| item.kind == kind && !item.blocked);
        let Some(first) = servers.find(|item| is_in_a_new_file(item)) else { continue };

        let (before, still_on) = (before()?, active_servers(after, kind));
        let lost = active_servers(&before, kind).into_iter().filter(|server| !still_on.contains(server));
        for path in BTreeSet::from_iter(lost.filter(|(_, name)| !declared.contains(*name)).map(|(path, _)| path)) {
            hide(first, path, "Move its servers into the new file.");
        }
    }
    Ok(())
}

/// The file and the name of each server that loads.
fn active_servers(state: &State, kind: DeclarationKind) -> HashSet<(&Path, &str)> {
    if kind == DeclarationKind::LspServer {
        let active = state.lsp_servers.iter().filter(|row| row.reason.is_none());
        return active.map(|row| (row.path.as_path(), row.name.as_str())).collect();
    }
    let active = state.mcp_servers.iter().filter(|row| row.reason.is_none());
    active.filter_map(|row| Some((row.path.as_deref()?, row.name.as_str()))).collect()
}

fn hide(item: &mut InstallItem, path: &Path, fix: &str) {
    let message = format!("with the {} `{}` installed, Copilot no longer loads this one", item.kind, item.name);
    item.diagnostics.push(Diagnostic::warning(DiagnosticCode::HidesItem, message).in_file(path).with_fix(fix));
    item.hides.push(path.into());
}
