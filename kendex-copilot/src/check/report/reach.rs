//! Says what was looked at, so that a clean report of the wrong folder shows as one.

use std::collections::HashMap;

use super::shown_path;
use crate::check::{CheckReport, CheckedItems, CheckedKind};
use crate::diagnostic::{quoted, some_of};

/// Such as "Checked 1 project (2 skills, 1 agent): no findings.", where `findings` is what follows the colon.
pub(super) fn sentences(report: &CheckReport, findings: &str) -> String {
    // A note on such a path says why it was not checked.
    let (mut shown, mut explained) = (Vec::new(), Vec::new());
    let notes: HashMap<_, _> = report.diagnostics.iter().map(|note| (note.path.as_ref(), &note.message)).collect();
    for path in &report.unchecked {
        let name = shown_path(path, &report.root);
        match notes.get(&Some(path)) {
            Some(why) => explained.push(format!("Nothing was checked at {}: {why}.", quoted(&name))),
            None => shown.push(name),
        }
    }
    let unchecked = some_of(shown.iter().map(String::as_str));
    let has_nothing = report.items == CheckedItems::default() && report.diagnostics.len() == explained.len();
    if !shown.is_empty() {
        explained.push(match has_nothing {
            true => format!("Nothing was checked at {unchecked}: there is no file of Copilot's."),
            false => format!("There is no file of Copilot's at {unchecked}."),
        });
    }
    if has_nothing && !explained.is_empty() {
        return explained.join(" ");
    }
    let nouns = [
        (CheckedKind::Project, "project"),
        (CheckedKind::Plugin, "plugin"),
        (CheckedKind::Marketplace, "marketplace"),
        (CheckedKind::Collection, "collection"),
        (CheckedKind::ConfigFolder, "configuration folder"),
    ];
    let parts = listed(nouns.map(|(kind, noun)| (report.parts.iter().filter(|part| part.kind == kind).count(), noun)));
    let items = Some(listed(report.items.with_nouns())).filter(|items| !items.is_empty());
    let items = items.map(|items| format!(" ({items})")).unwrap_or_default();
    let rest = explained.iter().flat_map(|sentence| [" ", sentence]).collect::<String>();
    format!("Checked {parts}{items}: {findings}.{rest}")
}

fn listed<const N: usize>(counts: [(usize, &str); N]) -> String {
    Vec::from_iter(counts.into_iter().filter_map(|(count, noun)| super::text::counted(count, noun))).join(", ")
}
