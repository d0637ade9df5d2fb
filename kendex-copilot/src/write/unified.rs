//! The difference between two texts, in the unified format that `patch` reads.

use std::ops::Range;
use std::time::Instant;

use imara_diff::{Algorithm, Diff, Hunk, InternedInput};

/// One side of a diff.
pub(crate) struct Side<'a> {
    /// Its name in the header.
    pub(crate) name: &'a str,
    /// What is compared.
    pub(crate) text: &'a str,
    /// What is printed: the same lines, with their secrets masked.
    pub(crate) shown: &'a str,
}

/// Pieces of the old text, such as lines, and the pieces of the new text that take their place.
pub(crate) struct Replacement {
    pub(crate) old: Range<usize>,
    pub(crate) new: Range<usize>,
}

/// The diff with `context` lines around each change. It is empty if the texts are equal.
///
/// Past the deadline a diff is still right, but no longer short: it replaces the whole text.
pub(crate) fn diff(old: &Side, new: &Side, context: usize, deadline: Instant) -> String {
    if old.text == new.text {
        return String::new();
    }
    let (old_lines, new_lines) = (lines(old.text), lines(new.text));
    let replacements = if !old.text.is_empty() && Instant::now() < deadline {
        compare(&old_lines, &new_lines)
    } else {
        vec![Replacement { old: 0..old_lines.len(), new: 0..new_lines.len() }]
    };
    let (old_lines, new_lines) = (lines(old.shown), lines(new.shown));
    let mut out = format!("--- {}\n+++ {}\n", old.name, new.name);
    for hunk in replacements.chunk_by(|one, next| next.old.start - one.old.end <= 2 * context) {
        write_hunk(&mut out, hunk, &old_lines, &new_lines, context);
    }
    out
}

/// Only a line feed ends a line, as in `patch`.
fn lines(text: &str) -> Vec<&str> {
    text.split_inclusive('\n').collect()
}

pub(crate) fn compare(old: &[&str], new: &[&str]) -> Vec<Replacement> {
    let mut input = InternedInput::default();
    input.update_before(old.iter().copied());
    input.update_after(new.iter().copied());
    // This variant of the algorithm caps its own search, so no pair of texts takes quadratic time.
    let diff = Diff::compute(Algorithm::Myers, &input);
    let widen = |lines: Range<u32>| lines.start as usize..lines.end as usize;
    diff.hunks().map(|Hunk { before, after }| Replacement { old: widen(before), new: widen(after) }).collect()
}

/// Writes replacements that lie so close together that their context lines touch.
fn write_hunk(out: &mut String, hunk: &[Replacement], old: &[&str], new: &[&str], context: usize) {
    let (Some(first), Some(last)) = (hunk.first(), hunk.last()) else { return };
    let (leading, trailing) = (context.min(first.old.start), context.min(old.len() - last.old.end));
    let old_range = first.old.start - leading..last.old.end + trailing;
    let new_range = first.new.start - leading..last.new.end + trailing;
    *out += &format!("@@ -{} +{} @@\n", position(&old_range), position(&new_range));

    let mut next_line = old_range.start;
    for replacement in hunk {
        write_lines(out, ' ', &old[next_line..replacement.old.start]);
        write_lines(out, '-', &old[replacement.old.clone()]);
        write_lines(out, '+', &new[replacement.new.clone()]);
        next_line = replacement.old.end;
    }
    write_lines(out, ' ', &old[next_line..old_range.end]);
}

/// Lines count from 1, and an empty range is named after the line before it.
fn position(lines: &Range<usize>) -> String {
    match lines.len() {
        0 => format!("{},0", lines.start),
        1 => format!("{}", lines.start + 1),
        count => format!("{},{count}", lines.start + 1),
    }
}

fn write_lines(out: &mut String, mark: char, lines: &[&str]) {
    for line in lines {
        out.push(mark);
        out.push_str(line);
        if !line.ends_with('\n') {
            out.push_str("\n\\ No newline at end of file\n");
        }
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    fn hunks(old: &str, new: &str, context: usize, time: Duration) -> String {
        let (old, new) = (Side { name: "a", text: old, shown: old }, Side { name: "b", text: new, shown: new });
        diff(&old, &new, context, Instant::now() + time).replace("--- a\n+++ b\n", "")
    }

    const AMPLE: Duration = Duration::from_secs(3600);

    #[test]
    fn changes_share_a_hunk_only_where_their_context_touches() {
        let (old, new) = ("1\n2\n3\n4\n5\n6\n7\n8\n", "x\n2\n3\ny\n5\n6\n7\n");
        assert_eq!(hunks(old, new, 1, AMPLE), "@@ -1,5 +1,5 @@\n-1\n+x\n 2\n 3\n-4\n+y\n 5\n@@ -7,2 +7 @@\n 7\n-8\n");
        assert_eq!(hunks(old, new, 0, AMPLE), "@@ -1 +1 @@\n-1\n+x\n@@ -4 +4 @@\n-4\n+y\n@@ -8 +7,0 @@\n-8\n");
    }

    #[test]
    fn a_bare_carriage_return_ends_no_line() {
        assert_eq!(hunks("", "a\rb", 3, AMPLE), "@@ -0,0 +1 @@\n+a\rb\n\\ No newline at end of file\n");
    }

    #[test]
    fn past_the_deadline_the_whole_text_is_replaced() {
        assert_eq!(hunks("1\n2\n", "1\n3\n", 3, Duration::ZERO), "@@ -1,2 +1,2 @@\n-1\n-2\n+1\n+3\n");
    }
}
