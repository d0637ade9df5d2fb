//! The report as data, which is also the format of a baseline.

use std::path::{Path, PathBuf};

use serde::Serialize;

use super::{pretty, shown_path};
use crate::Diagnostic;
use crate::check::{CheckReport, CheckedItems, CheckedPart, StaleEntry, fingerprint};

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Saved {
    version: u32,
    passed: bool,
    parts: Vec<CheckedPart>,
    items: CheckedItems,
    unchecked: Vec<PathBuf>,
    diagnostics: Vec<Diagnostic>,
    suppressed: usize,
    baselined: usize,
    enforced: usize,
    stale_baseline: Vec<StaleEntry>,
    stale_suppressions: Vec<StaleEntry>,
}

pub(super) fn write(report: &CheckReport) -> String {
    let CheckReport {
        passed,
        root,
        mut parts,
        items,
        unchecked,
        mut diagnostics,
        suppressed,
        baselined,
        enforced,
        stale_baseline,
        stale_suppressions,
        ..
    } = report.clone();
    let relative = |path: &Path| PathBuf::from(shown_path(path, &root));
    let unchecked = unchecked.iter().map(|path| relative(path)).collect();
    for part in &mut parts {
        part.path = relative(&part.path);
    }
    for finding in &mut diagnostics {
        finding.path = finding.path.as_deref().map(relative);
        for edit in &mut finding.edits {
            edit.path = relative(&edit.path);
            edit.move_to = edit.move_to.as_deref().map(relative);
        }
    }
    pretty(&Saved {
        version: fingerprint::VERSION,
        passed,
        parts,
        items,
        unchecked,
        diagnostics,
        suppressed,
        baselined,
        enforced,
        stale_baseline,
        stale_suppressions,
    })
}
