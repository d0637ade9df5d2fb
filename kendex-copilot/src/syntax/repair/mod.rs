//! Repairs of JSON and frontmatter that leave every other byte as it was.
//!
//! Those of this file change a document that parses. `json` and `yaml` make one parse.

pub(super) mod joined_keys;
pub(super) mod json;
mod reshape;
pub(crate) mod yaml;

use std::ops::Range;

pub(crate) use reshape::*;

use super::{Member, Node};
use crate::Value;
use crate::diagnostic::{Repair, Splice};
use crate::text::without_bom;

/// Gives a member another key, within the quotes that it has.
pub(crate) fn rename_key(member: &Member, new_key: &str) -> Repair {
    replace_within(&member.key_range, &member.key, new_key)
}

/// Replaces `old` where it first stands in `range`. `new` must need no escapes.
pub(crate) fn replace_within(range: &Range<usize>, old: &str, new: &str) -> Repair {
    let (range, old, new) = (range.clone(), old.to_owned(), new.to_owned());
    Repair::new(move |text| {
        let start = range.start + text.get(range.clone())?.find(&old)?;
        Some(vec![(start..start + old.len(), new.clone())])
    })
}

/// Puts another string in the place of this one.
pub(crate) fn set_string(node: &Node, new: &str) -> Repair {
    let (range, new) = (node.range.clone(), new.to_owned());
    Repair::new(move |text| {
        let old = written(text, &range)?;
        let literal = string_like(text, &text[old.clone()], &new);
        Some(vec![(old, literal)])
    })
}

/// Puts a number or a boolean in the place of this value.
pub(crate) fn set_literal(node: &Node, literal: &str) -> Repair {
    let (range, literal) = (node.range.clone(), literal.to_owned());
    Repair::new(move |text| Some(vec![(written(text, &range)?, literal.clone())]))
}

/// Makes a string of a value that stands on one line.
pub(crate) fn quote(node: &Node) -> Repair {
    let range = node.range.clone();
    Repair::new(move |text| {
        let range = written(text, &range).filter(|range| !text[range.clone()].contains('\n'))?;
        Some(if is_frontmatter(text) { yaml::quote(text, range) } else { around(&range, "\"", "\"") })
    })
}

/// Makes a list of a string or a map. YAML's `a, b` becomes two items.
pub(crate) fn wrap_in_list(node: &Node) -> Option<Repair> {
    let (range, is_map) = (node.range.clone(), node.is_map());
    // `"-y tool"` may be meant as one item or as two.
    let is_word = |part: &str| !part.trim().is_empty() && !part.trim().contains(char::is_whitespace);
    let parts = node.as_str().map_or(1, |text| text.split(',').count());
    (is_map || node.as_str()?.split(',').all(is_word)).then(|| {
        Repair::new(move |text| {
            let range = written(text, &range)?;
            let source = &text[range.clone()];
            let is_safe = match source.as_bytes()[0] {
                b'{' => true,
                b'"' | b'\'' => parts == 1 && !is_map,
                _ => !is_map && !source.contains(['[', ']', '{', '}', '*', '\n']),
            };
            is_safe.then(|| around(&range, "[", "]"))
        })
    })
}

/// Makes a JSON string the one member of an object.
pub(crate) fn wrap_in_map(node: &Node, key: &'static str) -> Option<Repair> {
    let range = node.as_str().map(|_| node.range.clone())?;
    Some(Repair::new(move |text| (!is_frontmatter(text)).then(|| around(&range, &format!("{{\"{key}\": "), "}"))))
}

/// Removes a member, with its comma, and with its line if nothing else stands there.
pub(crate) fn remove_member(member: &Member) -> Repair {
    let (key, value) = (member.key_range.clone(), member.value.range.clone());
    Repair::new(move |text| {
        let key = written(text, &key)?;
        let end = match value.start < key.end {
            // YAML's null may be no text at all.
            true => key.end + text[key.end..].starts_with(':').then_some(1)?,
            false => written(text, &value)?.end,
        };
        Some(cut_out(text, key.start..end))
    })
}

fn cut_out(text: &str, member: Range<usize>) -> Vec<Splice> {
    let cut = |range: Range<usize>| (range, String::new());
    let (before, after) = (&text[..member.start], &text[member.end..]);
    let own_comma = after.trim_start_matches(' ').strip_prefix(',');
    let rest = own_comma.unwrap_or(after).trim_start_matches([' ', '\t']);
    let end = text.len() - rest.len();
    let is_last = own_comma.is_none() && rest.trim_start().starts_with('}');
    let earlier_comma = before.trim_end().strip_suffix(',').filter(|_| is_last).map(str::len);
    let indented_from = before.trim_end_matches([' ', '\t']);
    let next_line = rest.strip_prefix("\r\n").or(rest.strip_prefix('\n')).map(|next| text.len() - next.len());
    match (earlier_comma, next_line) {
        (_, Some(next_line)) if indented_from.ends_with('\n') => {
            earlier_comma.map(|at| cut(at..at + 1)).into_iter().chain([cut(indented_from.len()..next_line)]).collect()
        }
        (Some(comma), _) => vec![cut(comma..member.end)],
        // The first key of an item of a YAML list: the next key moves up to the dash.
        (None, Some(_)) if indented_from.ends_with('-') => {
            vec![cut(member.start..text.len() - rest.trim_start().len())]
        }
        (None, _) => vec![cut(member.start..end)],
    }
}

/// Adds a member to a map in frontmatter, before its first.
pub(crate) fn add_yaml_member(map: &Node, member: &'static str) -> Option<Repair> {
    let first_key = map.members().first()?.key_range.clone();
    let is_in_braces = map.range.start < first_key.start;
    Some(Repair::new(move |text| {
        let at = written(text, &first_key)?.start;
        let separator = if is_in_braces { ", ".to_owned() } else { line_break_before(text, at)? };
        Some(vec![(at..at, format!("{member}{separator}"))])
    }))
}

/// Adds a word to the front of a list in frontmatter, or of a string with commas, in the style of the first item.
pub(crate) fn add_yaml_item(list: &Node, word: &'static str) -> Repair {
    let (start, first) = (list.range.start, list.items().first().map(|item| item.range.clone()));
    Repair::new(move |text| {
        let Some(first) = &first else {
            return (!text.get(start..)?.starts_with(['|', '>', '*']))
                .then(|| vec![(start..start, format!("{word}, "))]);
        };
        let first = written(text, first)?;
        let separator = match line_break_before(text, first.start) {
            Some(line_break) if line_break.contains('-') => line_break,
            Some(line_break) => format!(",{line_break}"),
            None => ", ".to_owned(),
        };
        Some(vec![(first.start..first.start, string_like(text, &text[first], word) + &separator)])
    })
}

/// Puts members of a JSON object, which follow one another, under a new key.
pub(crate) fn wrap_members(members: &[Member], key: &'static str) -> Option<Repair> {
    let range = members.first()?.key_range.start..members.last()?.value.range.end;
    Some(Repair::new(move |text| {
        let Some(line_break) = line_break_before(text, range.start) else {
            return Some(around(&range, &format!("\"{key}\": {{"), "}"));
        };
        let step = line_break.trim_start_matches(['\r', '\n']);
        let line_starts = text[range.clone()].match_indices('\n').map(|(at, _)| range.start + at + 1);
        let mut splices = around(&range, &format!("\"{key}\": {{{line_break}{step}"), &format!("{line_break}}}"));
        splices.extend(line_starts.filter(|at| text[*at..].starts_with(step)).map(|at| (at..at, step.to_owned())));
        Some(splices)
    }))
}

fn is_frontmatter(text: &str) -> bool {
    without_bom(text).starts_with("---")
}

/// A value as it is written: the range of a YAML string leaves out its quotes. Nothing for an alias.
fn written(text: &str, range: &Range<usize>) -> Option<Range<usize>> {
    let (before, source, after) = (text.get(..range.start)?, text.get(range.clone())?, text.get(range.end..)?);
    if is_frontmatter(text) && ['"', '\''].iter().any(|quote| before.ends_with(*quote) && after.starts_with(*quote)) {
        return Some(range.start - 1..range.end + 1);
    }
    (!source.is_empty() && !source.starts_with('*') && !before.ends_with('\\')).then(|| range.clone())
}

/// A literal for `new`, with the quotes of `old` where they will do.
fn string_like(text: &str, old: &str, new: &str) -> String {
    let is_plain = new.starts_with(|c: char| c.is_ascii_alphabetic())
        && new.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_./*|".contains(&byte))
        && !["true", "false", "null"].iter().any(|word| word.eq_ignore_ascii_case(new));
    match old.as_bytes().first() {
        _ if !is_frontmatter(text) || new.contains(char::is_control) => Value::from(new).to_string(),
        Some(b'"') => Value::from(new).to_string(),
        Some(first) if *first != b'\'' && is_plain => new.to_owned(),
        _ => format!("'{}'", new.replace('\'', "''")),
    }
}

/// The line break, the indentation and any dash before `at`, if nothing else precedes it on its line.
fn line_break_before(text: &str, at: usize) -> Option<String> {
    let line_break = text[..at].trim_end_matches([' ', '\t', '-']).strip_suffix('\n')?;
    Some(text[line_break.strip_suffix('\r').unwrap_or(line_break).len()..at].to_owned())
}

/// Only adds text, so that what it surrounds, which may be secret, stays out of the edit.
fn around(range: &Range<usize>, opening: &str, closing: &str) -> Vec<Splice> {
    vec![(range.start..range.start, opening.to_owned()), (range.end..range.end, closing.to_owned())]
}

/// The text with the splices made, to try whether a repair works. Nothing if two overlap.
fn spliced(text: &str, splices: &mut [Splice]) -> Option<String> {
    splices.sort_by_key(|(range, _)| (range.start, range.end));
    let (mut edited, mut done) = (String::with_capacity(text.len()), 0);
    for (range, new_text) in splices {
        edited.extend([text.get(done..range.start)?, new_text]);
        done = range.end;
    }
    Some(edited + text.get(done..)?)
}
