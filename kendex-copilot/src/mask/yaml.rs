//! The secrets of YAML.
//!
//! The parser places keys, but not every value. So a value counts as all the text from its key to the next key.

use std::ops::Range;

use super::shifted;
use crate::secret::names::{holds_secrets, is_plain_name, is_prose, is_reference};
use crate::secret::{Secrets, inline};
use crate::syntax::frontmatter::Frontmatter;
use crate::syntax::{Data, Member, Node, yaml};

/// Keys at the top of a definition that never hold a secret, and whose lines are worth seeing when the YAML is broken.
const HARMLESS_KEYS: [&str; 11] = [
    "name",
    "description",
    "argument-hint",
    "compatibility",
    "license",
    "applyTo",
    "tools",
    "allowed-tools",
    "model",
    "agents",
    "skills",
];

/// The secrets between the fences of a Markdown file.
pub(super) fn secrets_in_frontmatter(text: &str) -> Secrets {
    if let Ok(found) = Frontmatter::find(text) {
        return secrets(text, found.range());
    }
    // The block is misplaced or never closed. It reaches from the first `---` to the second, or to the end.
    let start = text.find("---").map_or(0, |fence| fence + "---".len());
    let end = text[start..].find("\n---").map_or(text.len(), |fence| start + fence);
    all_but_harmless_lines(text, start..end)
}

/// The secrets of the YAML that stands at `range` in `text`.
pub(super) fn secrets(text: &str, range: Range<usize>) -> Secrets {
    let source = &text[range.clone()];
    // An alias brings a value in from any other place.
    let root = yaml::parse(source, range.start).ok().filter(|_| !yaml::may_have_aliases(source));
    let mut keys = Vec::new();
    if let Some(root) = &root {
        collect_keys(root, false, &mut keys);
    }
    let are_placed = keys.iter().all(|key| text.get(key.member.key_range.clone()) == Some(&key.member.key))
        && keys.is_sorted_by(|one, next| one.member.key_range.end <= next.member.key_range.start);
    let Some(first) = keys.first().filter(|_| are_placed) else { return all_but_harmless_lines(text, range) };

    let mut secrets = comments(text, range.start..first.member.key_range.start, "");
    let ends = keys.iter().skip(1).map(|next| next.member.key_range.start).chain([range.end]);
    for (key, end) in keys.iter().zip(ends) {
        secrets.extend(key.secrets(text, key.member.key_range.end..end));
    }
    secrets
}

/// One key of the document, at any depth.
struct Key<'a> {
    member: &'a Member,
    /// Whether it stands below a key that holds secrets.
    is_inside_secret: bool,
}

/// In the order of the text.
fn collect_keys<'a>(node: &'a Node, is_inside_secret: bool, keys: &mut Vec<Key<'a>>) {
    for member in node.members() {
        keys.push(Key { member, is_inside_secret });
        collect_keys(&member.value, is_inside_secret || holds_secrets(&member.key), keys);
    }
    node.items().iter().for_each(|item| collect_keys(item, is_inside_secret, keys));
}

impl Key<'_> {
    /// The secrets in this key, and in the text at `rest`, which runs from it to the next key.
    fn secrets(&self, text: &str, rest: Range<usize>) -> Secrets {
        let Member { key, key_range, value } = self.member;
        let mut secrets = comments(text, rest.clone(), value.as_str().unwrap_or_default());
        // In `{TOKEN:abc}` and `{A: b, abc}` the value has slipped into a key.
        if self.is_inside_secret && (!is_plain_name(key) || value.data == Data::Null) {
            secrets.push(key_range.clone());
        }
        if self.is_inside_secret || holds_secrets(key) {
            let source = &text[rest.clone()];
            let is_punctuation = |letter: char| letter.is_ascii_whitespace() || ":{}[],\"'".contains(letter);
            let start = rest.end - source.trim_start_matches(is_punctuation).len();
            let written = start..start + source.trim_matches(is_punctuation).len();
            let is_only_a_reference = value
                .as_str()
                .is_some_and(|value| is_reference(value) && source.replacen(value, "", 1).chars().all(is_punctuation));
            if !is_only_a_reference {
                secrets.push(written);
            }
        } else if !is_prose(key) {
            secrets.extend(shifted(inline::secrets(&text[rest.clone()]), rest.start));
        }
        secrets
    }
}

/// The comments at `range`. A `#` that starts a part of `value` is none.
fn comments(text: &str, range: Range<usize>, value: &str) -> Secrets {
    let mut comments = Vec::new();
    let mut unseen = value;
    for (start, line) in lines(text, range) {
        let mut marks = line.match_indices('#').map(|(at, _)| at);
        let Some(at) = marks.find(|at| *at == 0 || line[..*at].ends_with([' ', '\t'])) else { continue };
        match unseen.split_once(line[at..].trim_end().trim_end_matches(['"', '\''])) {
            Some((_, after)) => unseen = after,
            None => {
                unseen = "";
                comments.push(start + at + 1..start + line.len());
            }
        }
    }
    comments
}

/// With no structure to go by, everything is secret but the lines that start with a harmless key.
fn all_but_harmless_lines(text: &str, range: Range<usize>) -> Secrets {
    let mut secrets = Vec::new();
    for (start, line) in lines(text, range) {
        let is_harmless = line.split_once(':').is_some_and(|(key, _)| HARMLESS_KEYS.contains(&key));
        // A map may start on that line, and a comment may end it.
        let is_in_a_word = |at: usize| line[at..].starts_with('#') && line[..at].ends_with(char::is_alphanumeric);
        let mut marks = line.match_indices(['{', '#']).map(|(at, _)| at);
        let shown = if is_harmless { marks.find(|at| !is_in_a_word(*at)).unwrap_or(line.len()) } else { 0 };
        secrets.push(start + shown..start + line.len());
    }
    secrets
}

/// The lines at `range`, each with its offset in `text`. A carriage return ends a line of YAML too.
fn lines(text: &str, range: Range<usize>) -> impl Iterator<Item = (usize, &str)> {
    let mut next = range.start;
    text[range].split_inclusive(['\n', '\r']).map(move |line| {
        next += line.len();
        (next - line.len(), line)
    })
}
