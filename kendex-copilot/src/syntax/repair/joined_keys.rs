//! Keys of frontmatter that stand on one line, as a formatter leaves them when it takes the block for a paragraph.
//!
//! Quotes around such a line would make it parse, and bury the second key. An agent would then get every tool.

use std::ops::Range;

use super::yaml::{LIST_KEYS, MAP_KEYS, PROSE_KEYS};
use crate::syntax::yaml::is_well_formed;

const OTHER_KEYS: [&str; 6] = ["disable-model-invocation", "infer", "license", "model", "target", "user-invocable"];
/// How many places in a line are tried.
const TRIES: usize = 8;

/// The white space before a second key, with any comma.
pub(in crate::syntax) struct Joint {
    pub(super) range: Range<usize>,
    /// Whether the value before it is a sentence, which might go on there.
    pub(super) is_in_a_sentence: bool,
}

/// Those of a line that does not parse. A key that has a line of its own in `block` is not meant a second time.
pub(in crate::syntax) fn joints(line: &str, block: &str) -> Vec<Joint> {
    let (mut found, mut start) = (Vec::new(), 0);
    while let Some(Joint { range, is_in_a_sentence }) = first_joint(&line[start..], block) {
        found.push(Joint { range: start + range.start..start + range.end, is_in_a_sentence });
        start += range.end;
        if found.len() == TRIES {
            break;
        }
    }
    found
}

fn first_joint(line: &str, block: &str) -> Option<Joint> {
    let (first_key, _) = line.split_once(": ").filter(|(key, _)| !key.contains([' ', '\t']))?;
    let is_in_a_sentence = ["description", "argument-hint"].iter().any(|key| first_key.eq_ignore_ascii_case(key));
    let is_new =
        |key: &str| !block.lines().any(|line| line.strip_prefix(key).is_some_and(|rest| rest.starts_with(':')));
    let key_before = |(colon, _): (usize, &str)| {
        let before = line[..colon].trim_end_matches(|letter: char| letter.is_ascii_alphabetic() || letter == '-');
        let key = known_key(&line[before.len()..colon])?;
        let range = before.trim_end_matches([' ', '\t', ',']).len()..before.len();
        (!range.is_empty() && range.start > first_key.len() + 1).then_some((key, range, &line[colon + 2..]))
    };
    let mut candidates = line.match_indices(": ").filter_map(key_before).take(TRIES);
    let (_, range, _) = candidates.find(|(key, range, rest)| {
        is_new(key) && (!is_in_a_sentence || is_no_prose(rest)) && is_well_formed(&line[..range.start])
    })?;
    (!is_well_formed(line)).then_some(Joint { range, is_in_a_sentence })
}

fn known_key(word: &str) -> Option<&'static str> {
    [&PROSE_KEYS[..], &LIST_KEYS, &MAP_KEYS, &OTHER_KEYS]
        .concat()
        .into_iter()
        .find(|key| key.eq_ignore_ascii_case(word))
}

/// Whether this starts as a list, a map or a quoted string does, or is single words up to the next key.
fn is_no_prose(rest: &str) -> bool {
    let next_key = rest.split_once(": ").and_then(|(before, _)| before.rsplit_once(' '));
    let value = next_key.filter(|(_, key)| known_key(key).is_some()).map_or(rest, |(value, _)| value).trim();
    value.starts_with(['[', '{', '"', '\''])
        || (!value.ends_with('.') && value.split(',').all(|word| !word.trim().contains(' ')))
}
