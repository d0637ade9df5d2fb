//! One file is reported once, whatever links lead to it.

use std::collections::HashMap;

use crate::Diagnostic;
use crate::files::{FileSystem, locate};

/// Of the paths under which a file has the same finding, keeps the one where it is gravest, and then the file's own.
pub(super) fn once_for_each_file(files: &dyn FileSystem, findings: Vec<Diagnostic>) -> Vec<Diagnostic> {
    let mut reals = HashMap::new();
    for path in findings.iter().flat_map(|found| &found.path) {
        reals.entry(path.clone()).or_insert_with(|| locate(files, path));
    }
    let real = |found: &Diagnostic| reals.get(found.path.as_ref()?);
    let fault = |found: &Diagnostic| (real(found), found.line, found.column, found.rule.clone());
    let rank = |found: &Diagnostic| (found.severity, found.path.as_ref() == real(found));
    let mut best: HashMap<_, &Diagnostic> = HashMap::new();
    for found in &findings {
        let kept = best.entry(fault(found)).or_insert(found);
        if rank(found) > rank(kept) {
            *kept = found;
        }
    }
    let are_kept: Vec<_> = findings.iter().map(|found| best[&fault(found)].path == found.path).collect();
    findings.into_iter().zip(are_kept).filter_map(|(found, is_kept)| is_kept.then_some(found)).collect()
}
