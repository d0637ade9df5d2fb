//! Repairs that give a JSON value another shape. They change only what stands between its words, which may be secret.

use std::ops::Range;

use super::{around, is_frontmatter};
use crate::diagnostic::{Repair, Splice};
use crate::syntax::Node;

const BETWEEN_STRINGS: &str = "\", \"";

fn in_json(find: impl Fn(&str) -> Option<Vec<Splice>> + Send + Sync + 'static) -> Repair {
    Repair::new(move |text| (!is_frontmatter(text)).then(|| find(text))?)
}

/// Ends the string at `range` at each run of separators, and starts another. Nothing if it has quotes or escapes.
fn splits(text: &str, range: &Range<usize>, separators: &[char]) -> Option<Vec<Splice>> {
    let inside = text.get(range.clone())?.strip_prefix('"')?.strip_suffix('"')?;
    if inside.contains(['\\', '\'']) || inside.trim_matches(separators) != inside {
        return None;
    }
    let mut splices: Vec<Splice> = Vec::new();
    for at in inside.match_indices(separators).map(|(at, _)| range.start + 1 + at) {
        match splices.last_mut().filter(|(last, _)| last.end == at) {
            Some((last, _)) => last.end += 1,
            None => splices.push((at..at + 1, BETWEEN_STRINGS.into())),
        }
    }
    Some(splices)
}

/// The space may be part of a path, as in `/home/My Documents`.
fn may_split_a_path(text: &str, splices: &[Splice]) -> bool {
    splices.iter().filter(|(range, _)| !range.is_empty()).any(|(range, _)| {
        let word_before = text[..range.start].rsplit([' ', '"']).next().unwrap_or_default();
        word_before.contains('/') && !text[range.end..].starts_with('-')
    })
}

/// Makes several items of one string in a list. The separators must be ASCII.
pub(crate) fn split_item(item: &Node, separators: &'static [char]) -> Repair {
    let range = item.range.clone();
    in_json(move |text| splits(text, &range, separators)).unsafe_when(may_split_a_path)
}

/// Makes a list of the parts of a string.
pub(crate) fn split_into_list(node: &Node, separators: &'static [char]) -> Repair {
    let range = node.range.clone();
    in_json(move |text| Some([splits(text, &range, separators)?, around(&range, "[", "]")].concat()))
        .unsafe_when(may_split_a_path)
}

/// Leaves the first word of a command, which is a string or a list, and puts the others under a new key `args`.
pub(crate) fn split_off_arguments(command: &Node) -> Repair {
    const ARGS: &str = ", \"args\": [";
    let (range, items) = (command.range.clone(), Vec::from_iter(command.items().iter().map(|item| item.range.clone())));
    let is_list = command.is_list();
    in_json(move |text| match items.as_slice() {
        [] => {
            let mut splices = splits(text, &range, &[' '])?;
            splices.first_mut()?.1 = format!("\"{ARGS}\"");
            Some([splices, vec![(range.end..range.end, "]".into())]].concat())
        }
        [only] => Some(vec![(range.start..only.start, String::new()), (only.end..range.end, String::new())]),
        [first, second, ..] => {
            Some(vec![(range.start..first.start, String::new()), (first.end..second.start, ARGS.into())])
        }
    })
    .unsafe_when(if is_list { |_, _| false } else { may_split_a_path })
}

/// Puts a value in the place of the one that holds it, and takes the extra indentation off its lines.
pub(crate) fn unwrap(outer: &Node, inner: &Node) -> Repair {
    let (outer, inner) = (outer.range.clone(), inner.range.clone());
    in_json(move |text| {
        let indentation = |at: usize| text[..at].rsplit('\n').next().map_or(0, leading_blanks);
        let extra = indentation(inner.start).saturating_sub(indentation(outer.start));
        let line_starts = text.get(inner.clone())?.match_indices('\n').map(|(at, _)| inner.start + at + 1);
        let dedents =
            line_starts.filter(|at| extra > 0 && leading_blanks(&text[*at..]) >= extra).map(|at| at..at + extra);
        let cuts = [outer.start..inner.start, inner.end..outer.end].into_iter().chain(dedents);
        Some(cuts.map(|cut| (cut, String::new())).collect())
    })
}

fn leading_blanks(line: &str) -> usize {
    line.len() - line.trim_start_matches([' ', '\t']).len()
}

/// Makes a map of a list of `NAME=value`.
pub(crate) fn assignments_to_map(list: &Node) -> Option<Repair> {
    let is_assignment = |item: &Node| item.as_str().is_some_and(|text| text.find('=').is_some_and(|at| at > 0));
    let (range, items) = (list.range.clone(), Vec::from_iter(list.items().iter().map(|item| item.range.clone())));
    (list.is_list() && list.items().iter().all(is_assignment)).then(|| {
        in_json(move |text| {
            let sign = |item: &Range<usize>| Some(item.start + text.get(item.clone())?.find('=')?);
            let signs = items.iter().map(|item| sign(item).map(|at| (at..at + 1, "\": \"".into())));
            let braces = [(range.start..range.start + 1, "{".into()), (range.end - 1..range.end, "}".into())];
            signs.chain(braces.map(Some)).collect()
        })
    })
}

/// Takes the first and the last letter off a string, where those are quotes of any kind.
pub(crate) fn unquote(node: &Node) -> Repair {
    let range = node.range.clone();
    in_json(move |text| {
        let inside = text.get(range.clone())?.strip_prefix('"')?.strip_suffix('"')?;
        let width = |quote: char| if quote == '"' || quote == '\\' { 2 } else { quote.len_utf8() };
        let (start, end) = (range.start + 1, range.end - 1);
        let cuts = [start..start + width(inside.chars().next()?), end - width(inside.chars().next_back()?)..end];
        (!inside.contains("\\u")).then(|| cuts.map(|cut| (cut, String::new())).into())
    })
}

/// Puts text before and after a value.
pub(crate) fn surround(node: &Node, opening: &'static str, closing: &'static str) -> Repair {
    let range = node.range.clone();
    in_json(move |_| Some(around(&range, opening, closing)))
}

/// Removes the first of several items of a list.
pub(crate) fn remove_first_item(list: &Node) -> Option<Repair> {
    let [first, second, ..] = list.items() else { return None };
    let cut = first.range.start..second.range.start;
    Some(in_json(move |_| Some(vec![(cut.clone(), String::new())])))
}

/// Makes one string of two that follow each other in a list. Both must need no escapes.
pub(crate) fn join_items(first: &Node, second: &Node) -> Repair {
    let whole = first.range.start..second.range.end;
    let joined = [first, second].map(|item| item.as_str().unwrap_or_default()).concat();
    let is_plain = joined.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_.".contains(&byte));
    Repair::new(move |text| {
        // In frontmatter, the range of a string leaves out its quotes.
        let is_quote =
            |at: Option<usize>| at.and_then(|at| text.as_bytes().get(at)).is_some_and(|byte| b"'\"".contains(byte));
        let whole = whole.start - usize::from(is_quote(whole.start.checked_sub(1)))
            ..whole.end + usize::from(is_quote(Some(whole.end)));
        // A comment between the two would be lost.
        let has_comment = text.get(whole.clone())?.contains(['#', '/']);
        (is_plain && !has_comment).then(|| vec![(whole.clone(), format!("\"{joined}\""))])
    })
}
