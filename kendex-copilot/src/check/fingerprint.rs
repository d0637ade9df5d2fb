//! Gives each finding an identity that outlives moved lines, another checkout path and a reworded message.

use std::collections::HashMap;

use crate::Diagnostic;
use crate::checkout::Checkout;
use crate::diagnostic::sha256;
use crate::files::FileSystem;
use crate::limits::FILE_BYTES;

/// Baselines store fingerprints, so a change to what is hashed needs a new version and a way to read the old one.
pub(super) const VERSION: u32 = 1;
const DIGITS: usize = 32;

/// `findings` are sorted by file and place.
pub(super) fn assign(checkout: &Checkout<'_>, findings: &mut [Diagnostic]) {
    for of_one_file in findings.chunk_by_mut(|left, right| left.path == right.path) {
        let Some(path) = of_one_file[0].path.clone() else { continue };
        let relative = checkout.relative(&path).unwrap_or_default();
        let bytes = checkout.read(&path, FILE_BYTES).unwrap_or_default();
        let text = String::from_utf8_lossy(&bytes);
        // Findings that are alike in all else are numbered, so that one more of them is new.
        let mut seen = HashMap::<String, usize>::new();
        for finding in of_one_file {
            let identity = format!("{}\0{}", finding.identity(&relative), underlined(finding, &text));
            let earlier = seen.entry(identity.clone()).or_default();
            let hash = sha256(format!("{identity}\0{earlier}").as_bytes());
            finding.fingerprint = Some(hash[..DIGITS].to_owned());
            *earlier += 1;
        }
    }
}

/// The start of the text that a finding points at. The rest of a whole entry may change for other reasons.
fn underlined<'a>(finding: &Diagnostic, text: &'a str) -> &'a str {
    let span = finding.span.and_then(|span| text.get(span.start.offset as usize..span.end.offset as usize));
    match span.and_then(|span| span.lines().next()).unwrap_or_default().trim() {
        collection if collection.starts_with(['{', '[']) => &collection[..1],
        scalar => scalar,
    }
}
