//! When two findings are the same.

use std::path::Path;

use foldhash::{HashSet, HashSetExt};

use super::Diagnostic;

impl Diagnostic {
    /// What it is about, in words that outlive moved lines and a reworded message. `file` is its path, as the caller
    /// compares paths. Baselines store a hash of this, so it must not change.
    pub(crate) fn identity(&self, file: &str) -> String {
        let [item, key] = [&self.item, &self.key].map(|name| name.as_deref().unwrap_or_default());
        format!("{}\0{file}\0{item}\0{key}", self.code)
    }
}

/// Keeps the first of the findings that say the same of the same place, as those of a file that is reached twice do.
pub(crate) fn drop_repeats(findings: &mut Vec<Diagnostic>) {
    let mut seen = HashSet::with_capacity(findings.len());
    let is_first = findings.iter().map(|found| {
        let place = (found.path.as_deref().map(Path::as_os_str), found.line, found.column);
        seen.insert((place, found.severity, found.code, &found.message))
    });
    let mut is_first = is_first.collect::<Vec<_>>().into_iter();
    findings.retain(|_| is_first.next() == Some(true));
}
