//! A plan and what is installed, for people.

use std::path::Path;

use kendex_copilot::files::{Disk, FileSystem};
use kendex_copilot::install::{InstallItem, InstallOutcome, InstallPlan, InstallState};
use kendex_copilot::render::Declarations;
use kendex_copilot::{Diagnostic, Severity, printable};

use crate::text::{BOLD, Pen, counted, width_of};

pub(super) fn is_well(item: &InstallItem) -> bool {
    item.state == InstallState::Current && (item.live || !item.enabled)
}

pub(super) fn of_status(items: &[InstallItem], pen: &Pen) -> String {
    let mut by_owner = Vec::from_iter(items);
    by_owner.sort_by_key(|item| &item.owner);
    let width = width_of(items.iter().map(title));
    let of_owner = |items: &[&InstallItem]| {
        let state = |item: &InstallItem| match item.state {
            InstallState::Current => "as installed".into(),
            InstallState::Edited => "edited by hand".into(),
            other => other.to_string(),
        };
        let rows = items.iter().map(|item| row(item, is_well(item), &state(item), width, pen));
        format!("{}\n{}\n", pen.paint(items[0].owner.as_deref().unwrap_or_default(), BOLD), rows.collect::<String>())
    };
    let list: String = by_owner.chunk_by(|one, next| one.owner == next.owner).map(of_owner).collect();
    let well = items.iter().filter(|item| is_well(item)).count();
    format!("{list}As installed and working: {well} of {}.\n", counted(items.len(), "item"))
}

/// `outcome` is absent if nothing was written.
pub(super) fn of_plan(plan: &InstallPlan, is_preview: bool, outcome: Option<&InstallOutcome>, pen: &Pen) -> String {
    let width = width_of(plan.items.iter().map(title));
    let removes_all = plan.request.declarations == Declarations::default();
    let of_item = |item: &InstallItem| {
        // One that was edited by hand goes too, if it is not blocked.
        let item = &mut item.clone();
        if removes_all && !item.blocked {
            item.state = InstallState::Orphaned;
        }
        let is_good = !item.blocked && (item.live || item.state == InstallState::Orphaned);
        let conflicts = if is_preview { pen.diffs(&item.conflicts) } else { String::new() };
        row(item, is_good, action(item), width, pen) + &conflicts
    };
    let mut text: String = plan.items.iter().map(of_item).collect();
    text += &findings(&plan.diagnostics, "", pen);
    let files = counted(outcome.map_or(plan.changes.len(), |outcome| outcome.changed.len()), "file");
    let (owner, place) = (printable(&plan.request.owner), printable(&plan.target.root.to_string_lossy()));
    text += &match outcome {
        None if is_preview => {
            format!("{}\nNothing was written. This would change {files} in {place}.\n", pen.diffs(&plan.changes))
        }
        None => "\nNothing was written. `--partial` installs the items that are not blocked.\n".into(),
        Some(outcome) if outcome.changed.is_empty() => "\nNo file had to change.\n".into(),
        Some(_) => format!("\nChanged {files} in {place} for the owner `{owner}`. {}\n", way_back(plan)),
    };
    if plan.items.iter().any(|item| !item.conflicts.is_empty()) {
        text += "`--overwrite` replaces what is in the way, and `--dry-run` shows how. `status` shows who has installed what.\n";
    }
    text.extend(
        outcome
            .iter()
            .flat_map(|outcome| &outcome.trash)
            .map(|trash| format!("The old files are in {}\n", pen.path(trash))),
    );
    text
}

/// An undo takes back the last write of the folder that it is run in.
fn way_back(plan: &InstallPlan) -> String {
    let dir = plan.target.dir.as_ref().unwrap_or(&plan.target.root);
    match Disk.canonicalize(Path::new(".")).is_ok_and(|here| here == *dir) {
        true => "`kendex-copilot undo` takes this back.".into(),
        false => format!("To take this back, run `kendex-copilot undo` in {}", printable(&dir.to_string_lossy())),
    }
}

fn action(item: &InstallItem) -> &'static str {
    match item.state {
        InstallState::Orphaned => "remove",
        InstallState::Current => "unchanged",
        InstallState::Missing => "add",
        InstallState::Stale => "update",
        InstallState::Edited if item.blocked => "blocked: it was edited by hand",
        InstallState::Unmanaged if item.blocked => "blocked: someone else's is in its place",
        InstallState::Edited | InstallState::Unmanaged => "overwrite",
        InstallState::AlreadyRead => "left out: Copilot reads it where it is",
        InstallState::Unsupported => "left out",
        _ => "refused",
    }
}

fn title(item: &InstallItem) -> String {
    printable(&format!("{} {}", item.kind, item.name))
}

fn row(item: &InstallItem, is_good: bool, state: &str, width: usize, pen: &Pen) -> String {
    let is_told = |message: &str| item.diagnostics.iter().any(|found| found.message == message);
    let reason = item
        .reason
        .iter()
        .filter(|reason| item.state != InstallState::Orphaned && !item.blocked && !is_told(&reason.message));
    let reason: String = reason.map(|reason| format!("      not loaded: {}\n", pen.reason(reason))).collect();
    format!(
        "  {} {:width$}  {state}\n{reason}{}",
        pen.mark(is_good),
        title(item),
        findings(&item.diagnostics, "      ", pen)
    )
}

fn findings(findings: &[Diagnostic], indent: &str, pen: &Pen) -> String {
    let one = |found: &Diagnostic| {
        let kind = if found.severity == Severity::Info { "note".into() } else { found.severity.to_string() };
        let place = found.path.as_ref().map(|path| format!(" ({})", pen.place(path, found.line))).unwrap_or_default();
        let fix = found.fix.as_ref().map(|fix| format!("{indent}  fix: {}\n", printable(fix))).unwrap_or_default();
        format!("{indent}{kind}: {}{place}\n{fix}", printable(&found.message))
    };
    findings.iter().map(one).collect()
}
