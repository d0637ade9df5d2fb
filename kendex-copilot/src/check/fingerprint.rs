//! Gives each finding an identity that outlives moved lines, another checkout path and a reworded message.

use std::collections::HashMap;

use super::baseline::Accepted;
use crate::checkout::{CheckedPart, Checkout};
use crate::diagnostic::{Concern, sha256};
use crate::files::FileSystem;
use crate::limits::FILE_BYTES;
use crate::mask::mask_up_to;
use crate::text::Text;
use crate::{Diagnostic, threads};

/// Baselines store fingerprints, so a change to what is hashed needs a new version and a way to read the old one.
pub(super) const VERSION: u32 = 1;
pub(super) const DIGITS: usize = 32;

/// `findings` are sorted by file and place. The result has for each the fingerprint by which the baseline knows it.
pub(super) fn assign(
    checkout: &Checkout<'_>,
    parts: &[CheckedPart],
    findings: &mut [Diagnostic],
    baseline: &HashMap<&str, &Accepted>,
    max_threads: Option<u32>,
) -> Vec<Option<String>> {
    let by_file = Vec::from_iter(findings.chunk_by(|left, right| left.path == right.path));
    let texts = threads::map(&by_file, max_threads, |of_one_file| underlined_texts(checkout, of_one_file));
    let (mut public, mut exact) = (Numbering::default(), Numbering::default());
    let assign_one = |(finding, Underlined { written, shown }): (&mut Diagnostic, _)| {
        let path = finding.path.as_ref()?;
        let identity = finding.identity(&checkout.relative(path).unwrap_or_default());
        // Where a total runs over moves with each change, so such a finding belongs to its part.
        let around = parts.iter().map(|part| &part.path).filter(|part| path.starts_with(part));
        let part = (finding.concern == Concern::Total).then(|| checkout.relative(around.max()?)).flatten();
        let own = public.next(format!("{}\0{shown}", part.map_or(identity.clone(), |part| finding.identity(&part))));
        // Earlier releases hashed the exact text, and their baselines still count.
        let former = (!baseline.is_empty()).then(|| exact.next(format!("{identity}\0{written}")));
        let accepted = former.and_then(|former| baseline.get(&*own).or(baseline.get(&*former)));
        finding.fingerprint = Some(own);
        accepted.filter(|entry| entry.covers(finding)).map(|entry| entry.fingerprint.clone())
    };
    findings.iter_mut().zip(texts.into_iter().flatten()).map(assign_one).collect()
}

/// The text that a finding points at.
struct Underlined {
    written: String,
    /// Without its secrets, since whoever has a report could guess a short one from its hash.
    shown: String,
}

fn underlined_texts(checkout: &Checkout<'_>, of_one_file: &[Diagnostic]) -> Vec<Underlined> {
    let end = of_one_file.iter().filter_map(|finding| Some(finding.span?.end.offset as usize)).max();
    let path = of_one_file[0].path.as_deref().filter(|_| end.is_some());
    let bytes = path.and_then(|path| checkout.read(path, FILE_BYTES).ok()).unwrap_or_default();
    let text = Text::decode(bytes);
    let masked = path.zip(end).and_then(|(path, end)| mask_up_to(path, &text, end)).map(|all| in_place(&text, all));
    let of_finding = |finding| {
        let (written, shown) =
            (underlined(finding, &text), masked.as_deref().map_or("", |all| underlined(finding, all)));
        let shown = if shown == written || written.len() == 1 { written.into() } else { shown.replace('*', "") };
        Underlined { written: written.into(), shown }
    };
    of_one_file.iter().map(of_finding).collect()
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
fn in_place(text: &str, masked: String) -> String {
    if masked.len() == text.len() {
        return masked;
    }
    let letters = text.chars().zip(masked.chars());
    letters.flat_map(|(exact, shown)| std::iter::repeat_n(shown, exact.len_utf8() / shown.len_utf8())).collect()
}

/// The start of the text that a finding points at. The rest of a whole entry may change for other reasons.
fn underlined<'a>(finding: &Diagnostic, text: &'a str) -> &'a str {
    // Saved baselines have this finding from when it pointed at no text.
    if finding.concern == Concern::OlderRelease {
        return "";
    }
    let span = finding.span.and_then(|span| text.get(span.start.offset as usize..span.end.offset as usize));
    match span.and_then(|span| span.lines().next()).unwrap_or_default().trim() {
        collection if collection.starts_with(['{', '[']) => &collection[..1],
        scalar => scalar,
    }
}
