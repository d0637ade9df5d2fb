//! The patterns in Copilot's files and in shell commands, each matched at a bounded cost.

pub(crate) mod glob;
pub(crate) mod matcher;
pub(crate) mod tree;
pub(crate) mod url;
pub(crate) mod wildcard;

/// Whether `text` matches a pattern in which only `*` is special, standing for any text.
pub(crate) fn wildcard_matches(pattern: &str, text: &str) -> bool {
    let Some((head, tail)) = pattern.split_once('*') else { return pattern == text };
    let (middle, end) = tail.rsplit_once('*').unwrap_or(("", tail));
    let between = text.strip_prefix(head).and_then(|rest| rest.strip_suffix(end));
    between.and_then(|rest| middle.split('*').try_fold(rest, |rest, part| Some(rest.split_once(part)?.1))).is_some()
}
