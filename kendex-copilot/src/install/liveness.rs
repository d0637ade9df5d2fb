//! Says for each item whether Copilot loads it, by resolving the tree as it is or as it would be.

use std::collections::HashSet;
use std::path::Path;

use super::disk::FileChange;
use super::draft::Draft;
use super::loaded::{Loaded, Verdict};
use super::outcome::{InstallItem, InstallState};
use crate::files::{Disk, Overlay};
use crate::render::DeclarationKind;
use crate::{Diagnostic, DiagnosticCode, Options, Reason, Result, State, resolve, resolve_in};

/// The moment for which items are judged.
#[derive(Clone, Copy, PartialEq)]
enum Moment {
    Now,
    AfterThePlan,
}

/// Judges the items as they are once a rollback's changes and the draft's own are made.
pub(super) fn judge_planned(draft: &mut Draft, undone: &[FileChange], dir: &Path, options: &Options) -> Result<State> {
    let tree = disk_after(undone.iter().chain(&draft.batch.changes));
    let state = resolve_in(&tree, dir, options)?;
    judge(&mut draft.items, &Loaded::new(&state, &tree), Moment::AfterThePlan);
    warn_of_lost_plugins(&mut draft.items, &state, dir, options)?;
    Ok(state)
}

/// Judges the items as they are on disk, once a rollback's changes are made.
pub(super) fn judge_installed(
    draft: &mut Draft,
    undone: &[FileChange],
    dir: &Path,
    options: &Options,
) -> Result<State> {
    let tree = disk_after(undone.iter());
    let state = resolve_in(&tree, dir, options)?;
    judge(&mut draft.items, &Loaded::new(&state, &tree), Moment::Now);
    Ok(state)
}

fn disk_after<'a>(changes: impl Iterator<Item = &'a FileChange>) -> Overlay<'static> {
    let mut tree = Overlay::new(Disk);
    changes.for_each(|change| change.make_in(&mut tree));
    tree
}

fn judge(items: &mut [InstallItem], loaded: &Loaded, moment: Moment) {
    for item in items {
        item.reason = why_not_live(item, loaded, moment);
        item.live = item.reason.is_none();
        if matches!(item.state, InstallState::Orphaned | InstallState::Refused) {
            continue;
        }
        // What someone else's file in the item's place hides is not the item's doing.
        if item.state != InstallState::Unmanaged || item.live {
            for loser in loaded.losers_to(item) {
                hide(item, &loser, "Rename one of the two, or remove the one that is hidden.");
            }
        }
        // The item's own diagnostics and its reason may have said the same in other words.
        let said: HashSet<_> =
            item.diagnostics.iter().map(|own| own.code).chain(item.reason.as_ref().map(|reason| reason.code)).collect();
        let unsaid = loaded.warnings_on(item).iter().filter(|found| !said.contains(&found.code));
        item.diagnostics.extend(unsaid.cloned());
    }
}

fn why_not_live(item: &InstallItem, loaded: &Loaded, moment: Moment) -> Option<Reason> {
    let is_in_place = match item.state {
        InstallState::Refused | InstallState::Unsupported => false,
        InstallState::Unmanaged => moment == Moment::AfterThePlan && !item.blocked,
        _ => true,
    };
    if !is_in_place && let Some(cause) = item.diagnostics.iter().max_by_key(|found| found.severity) {
        return Some(Reason::of(cause));
    }
    match loaded.verdict(item) {
        Verdict::Loads => loaded.state.startup_error.clone().or_else(|| loaded.why_it_cannot_run(item).map(Reason::of)),
        Verdict::HeldOff(reason) => Some(reason.clone()),
        Verdict::Unseen => Some(why_unseen(item, loaded.state, moment)),
    }
}

/// Why the state has no row for the item at all.
fn why_unseen(item: &InstallItem, state: &State, moment: Moment) -> Reason {
    let is_behind = moment == Moment::Now && matches!(item.state, InstallState::Missing | InstallState::Stale);
    let reason = if item.state == InstallState::Orphaned {
        Reason::new(DiagnosticCode::Disabled, "it is no longer declared")
    } else if !item.enabled {
        Reason::new(DiagnosticCode::Disabled, "it is declared as disabled")
    } else if is_behind {
        Reason::new(DiagnosticCode::MissingPath, "it is not installed as declared")
    } else if item.kind == DeclarationKind::Plugin {
        Reason::new(
            DiagnosticCode::PluginNotFound,
            "no such plugin is installed, or offered by a marketplace that loads",
        )
    } else {
        let root = state.roots.root.display();
        Reason::new(DiagnosticCode::UnreadFile, format!("Copilot, whose root here is {root}, does not read this place"))
    };
    Reason { path: item.paths.first().cloned(), ..reason }
}

/// An `enabledPlugins` of the user's switches off every installed plugin that it does not name.
fn warn_of_lost_plugins(items: &mut [InstallItem], after: &State, dir: &Path, options: &Options) -> Result<()> {
    let is_switch = |item: &InstallItem| item.kind == DeclarationKind::Plugin;
    let declared: HashSet<_> = items.iter().filter(|item| is_switch(item)).map(|item| item.name.clone()).collect();
    let mut new_switches = items.iter_mut().filter(|item| is_switch(item) && item.state == InstallState::Missing);
    let Some(first_switch) = new_switches.find(|item| !item.blocked) else { return Ok(()) };

    let still_on: HashSet<_> = after.plugins.iter().filter(|row| row.reason.is_none()).map(|row| &row.id).collect();
    for plugin in resolve(dir, options)?.plugins.iter().filter(|row| row.reason.is_none()) {
        if !still_on.contains(&plugin.id) && !declared.contains(&plugin.id) {
            hide(first_switch, &plugin.path, &format!("Declare the plugin {} as enabled too.", plugin.id));
        }
    }
    Ok(())
}

fn hide(item: &mut InstallItem, path: &Path, fix: &str) {
    let message = format!("with the {} `{}` installed, Copilot no longer loads this one", item.kind, item.name);
    item.diagnostics.push(Diagnostic::warning(DiagnosticCode::HidesItem, message).in_file(path).with_fix(fix));
    item.hides.push(path.into());
}
