//! Says what was looked at, so that a clean report of the wrong folder shows as one.

use super::shown_path;
use crate::check::{CheckReport, CheckedItems, CheckedKind};
use crate::diagnostic::some_of;

/// Such as "Checked 1 project (2 skills, 1 agent): no findings.", where `findings` is what follows the colon.
pub(super) fn sentences(report: &CheckReport, findings: &str) -> String {
    let shown: Vec<_> = report.unchecked.iter().map(|path| shown_path(path, &report.root)).collect();
    let unchecked = some_of(shown.iter().map(String::as_str));
    let has_nothing = report.items == CheckedItems::default() && report.diagnostics.is_empty();
    if has_nothing && !shown.is_empty() {
        return format!("Nothing was checked at {unchecked}: there is no file of Copilot's.");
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
    let rest = if shown.is_empty() { String::new() } else { format!(" There is no file of Copilot's at {unchecked}.") };
    format!("Checked {parts}{items}: {findings}.{rest}")
}

fn listed<const N: usize>(counts: [(usize, &str); N]) -> String {
    let counted = |(count, noun)| format!("{count} {noun}{}", if count == 1 { "" } else { "s" });
    counts.into_iter().filter(|(count, _)| *count > 0).map(counted).collect::<Vec<_>>().join(", ")
}
