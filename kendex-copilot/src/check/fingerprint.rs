//! Gives each finding an identity that outlives moved lines, another checkout path and a reworded message.

use std::collections::{HashMap, HashSet};

use crate::checkout::{CheckedPart, Checkout};
use crate::diagnostic::{Concern, sha256};
use crate::files::FileSystem;
use crate::limits::FILE_BYTES;
use crate::{Diagnostic, mask_secrets};

/// Baselines store fingerprints, so a change to what is hashed needs a new version and a way to read the old one.
pub(super) const VERSION: u32 = 1;
pub(super) const DIGITS: usize = 32;

/// `findings` are sorted by file and place. The result has for each the fingerprint by which the baseline knows it.
pub(super) fn assign(
    checkout: &Checkout<'_>,
    parts: &[CheckedPart],
    findings: &mut [Diagnostic],
    baseline: &HashSet<String>,
) -> Vec<Option<String>> {
    let mut are_accepted = Vec::with_capacity(findings.len());
    let (mut public, mut exact) = (Numbering::default(), Numbering::default());
    for of_one_file in findings.chunk_by_mut(|left, right| left.path == right.path) {
        let Some(path) = of_one_file[0].path.clone() else {
            are_accepted.extend(of_one_file.iter().map(|_| None));
            continue;
        };
        let relative = checkout.relative(&path).unwrap_or_default();
        let bytes = checkout.read(&path, FILE_BYTES).unwrap_or_default();
        let text = String::from_utf8_lossy(&bytes);
        let masked = mask_secrets(&path, &text).map(|masked| in_place(&text, &masked));
        for finding in of_one_file {
            let (identity, written) = (finding.identity(&relative), underlined(finding, &text));
            // Whoever has a report could guess a short secret from its hash.
            let shown = masked.as_deref().map_or("", |masked| underlined(finding, masked));
            let shown = if shown == written || written.len() == 1 { written.into() } else { shown.replace('*', "") };
            // Where a total runs over moves with each change, so such a finding belongs to its part.
            let around = parts
                .iter()
                .map(|part| &part.path)
                .filter(|part| finding.concern == Concern::Total && path.starts_with(part));
            let of_part = around.max().and_then(|part| checkout.relative(part)).map(|part| finding.identity(&part));
            let own = public.next(format!("{}\0{shown}", of_part.as_ref().unwrap_or(&identity)));
            // Earlier releases hashed the exact text, and their baselines still count.
            let former = exact.next(format!("{identity}\0{written}"));
            are_accepted.push(baseline.get(&own).or(baseline.get(&former)).cloned());
            finding.fingerprint = Some(own);
        }
    }
    are_accepted
}

/// Findings that are alike in all else are numbered, so that one more of them is new.
#[derive(Default)]
struct Numbering(HashMap<String, usize>);

impl Numbering {
    fn next(&mut self, identity: String) -> String {
        let earlier = self.0.entry(identity.clone()).or_default();
        let hash = sha256(format!("{identity}\0{earlier}").as_bytes());
        *earlier += 1;
        hash[..DIGITS].to_owned()
    }
}

/// The masked text with a `*` for each hidden byte, so that offsets into `text` fit it too.
fn in_place(text: &str, masked: &str) -> String {
    let letters = text.chars().zip(masked.chars());
    letters.flat_map(|(exact, shown)| std::iter::repeat_n(shown, exact.len_utf8() / shown.len_utf8())).collect()
}

/// The start of the text that a finding points at. The rest of a whole entry may change for other reasons.
fn underlined<'a>(finding: &Diagnostic, text: &'a str) -> &'a str {
    // Saved baselines have this finding from when it pointed at no text.
    if finding.code == crate::DiagnosticCode::InvalidName && finding.message.contains("accepts no `:`") {
        return "";
    }
    let span = finding.span.and_then(|span| text.get(span.start.offset as usize..span.end.offset as usize));
    match span.and_then(|span| span.lines().next()).unwrap_or_default().trim() {
        collection if collection.starts_with(['{', '[']) => &collection[..1],
        scalar => scalar,
    }
}
