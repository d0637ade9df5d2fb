//! Findings for a teammate on Windows. They are warnings in a state for Windows, and notes in any other `check`.

use std::collections::HashMap;
use std::path::Path;

use crate::diagnostic::quoted;
use crate::rules::Rules;
use crate::{Diagnostic, DiagnosticCode, Severity};

pub(super) fn finding(rules: Rules, message: impl Into<String>, fix: impl Into<String>) -> Diagnostic {
    let severity = if rules.is_windows { Severity::Warning } else { Severity::Info };
    Diagnostic::new(severity, DiagnosticCode::FailsOnWindows, message).with_fix(fix)
}

/// The names of one folder that git cannot check out on Windows.
pub(super) fn unusable_names<'a>(folder: &Path, names: impl Iterator<Item = &'a str>, rules: Rules) -> Vec<Diagnostic> {
    let mut first_spellings = HashMap::new();
    let mut examine = |name: &'a str| {
        let first = *first_spellings.entry(name.to_lowercase()).or_insert(name);
        let found = if first != name {
            let message = format!(
                "this name differs from {} only in letter case, so a checkout on Windows or macOS keeps one of the two",
                quoted(first)
            );
            finding(rules, message, "Rename or remove one of them.")
        } else if name.contains(['<', '>', ':', '"', '|', '?', '*', '\\']) || name.ends_with(['.', ' ']) {
            let fix = "Rename it without any of `<>:\"|?*\\`, and with no dot or space at its end.";
            finding(rules, "Windows allows no file of this name, so a checkout there fails", fix)
        } else {
            return None;
        };
        Some(found.in_file(folder.join(name)))
    };
    names.filter_map(&mut examine).collect()
}
