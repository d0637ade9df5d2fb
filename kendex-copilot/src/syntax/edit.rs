//! Minimal edits of JSON with comments: text in, text out, and every other byte as it was.
//!
//! Removing what was appended gives the old text back, unless the container was blank before.

use std::borrow::Cow;
use std::collections::HashMap;
use std::ops::Range;

use jsonc_parser::common::Ranged;
use jsonc_parser::tokens::Token;
use jsonc_parser::{CollectOptions, CommentCollectionStrategy, ast};
use serde::Serialize;

use super::json::Dialect;
use crate::Value;
use crate::text::without_bom;

/// Indentation is repeated on every new line, so it needs a bound.
const WIDEST_INDENT: usize = 64;

/// An object or a list in a text that parses.
pub(crate) struct Container<'t> {
    text: &'t str,
    /// From the opening bracket to just after the closing one.
    range: Range<usize>,
    members: Vec<Member>,
    /// One level of the document's indentation. `None` in a document that is all on one line.
    step: Option<&'t str>,
    newline: &'static str,
}

struct Member {
    /// Its key, or in a list the string that it is.
    name: Option<String>,
    start: usize,
    value: Range<usize>,
}

type Splice = (Range<usize>, String);

impl<'t> Container<'t> {
    /// The top-level object, or the object or list under its `key`.
    pub(crate) fn find(text: &'t str, key: Option<&str>) -> Option<Self> {
        Self::at(text, key.as_slice())
    }

    /// The object or list that these keys lead to. In a list, a key is an index.
    ///
    /// This reads the text again, because an edit must also see the members that a later equal key hides.
    pub(crate) fn at(text: &'t str, path: &[&str]) -> Option<Self> {
        let body = without_bom(text);
        let range = |node: &dyn Ranged| node.start() + text.len() - body.len()..node.end() + text.len() - body.len();
        let root =
            jsonc_parser::parse_to_ast(body, &CollectOptions::default(), &Dialect::Commented.options()).ok()?.value?;
        let top = &root.as_object()?.properties;
        let node = path.iter().try_fold(&root, |node, key| child(node, key))?;
        let member = |name: Option<&str>, start: &dyn Ranged, value: &ast::Value| Member {
            name: name.map(Into::into),
            start: range(start).start,
            value: range(value),
        };
        let members = match node {
            ast::Value::Object(object) => {
                object.properties.iter().map(|one| member(Some(one.name.as_str()), one, &one.value)).collect()
            }
            ast::Value::Array(list) => {
                list.elements.iter().map(|one| member(one.as_string_lit().map(|text| &*text.value), one, one)).collect()
            }
            _ => return None,
        };
        let step = top.first().map_or(Some("  "), |first| indentation(text, range(first).start));
        let newline = if text.split_once('\n').is_some_and(|(line, _)| line.ends_with('\r')) { "\r\n" } else { "\n" };
        Some(Self { text, range: range(node), members, step, newline })
    }

    /// Its text, brackets included.
    pub(crate) fn source(&self) -> &'t str {
        &self.text[self.range.clone()]
    }

    pub(crate) fn is_list(&self) -> bool {
        self.source().starts_with('[')
    }

    /// Whether it has a member of this name, or in a list this string.
    pub(crate) fn has(&self, name: &str) -> bool {
        self.members.iter().any(|member| member.name.as_deref() == Some(name))
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.members.is_empty()
    }

    /// Whether there is only white space between its brackets.
    pub(crate) fn is_blank(&self) -> bool {
        self.text[self.range.start + 1..self.range.end - 1].trim().is_empty()
    }

    /// Its brackets, members and comments in no order of their own, to tell a change from a new layout.
    pub(crate) fn substance(&self) -> Vec<&'t str> {
        let members = self.members.iter().map(|member| member.start..member.value.end);
        let starts = std::iter::once(self.range.start + 1).chain(self.members.iter().map(|member| member.value.end));
        let comments = starts.flat_map(|start| self.gap(start).comments);
        let mut parts: Vec<_> = members.chain(comments).map(|range| &self.text[range]).collect();
        parts.push(&self.source()[..1]);
        parts.sort_unstable();
        parts
    }

    /// The whole text, with `source` in place of this container.
    pub(crate) fn replaced_by(&self, source: &str) -> String {
        self.splice(vec![(self.range.clone(), source.into())])
    }

    /// The whole text, without the members of these names. Comments stay.
    pub(crate) fn without(&self, is_removed: impl Fn(&str) -> bool) -> String {
        self.without_members(|_, member| member.name.as_deref().is_some_and(&is_removed))
    }

    /// The whole text, without the items of a list that have these indices.
    pub(crate) fn without_items(&self, is_removed: impl Fn(usize) -> bool) -> String {
        self.without_members(|index, _| is_removed(index))
    }

    fn without_members(&self, goes: impl Fn(usize, &Member) -> bool) -> String {
        let mut cuts = Vec::new();
        let mut before = self.gap(self.range.start + 1);
        let (mut last_kept_comma, mut is_first) = (None, true);
        for (index, member) in self.members.iter().enumerate() {
            let after = self.gap(member.value.end);
            if goes(index, member) {
                cuts.push(self.extent(member, &before, &after, is_first));
                cuts.extend(after.comma.or(last_kept_comma).map(|comma| comma..comma + 1));
            } else {
                (last_kept_comma, is_first) = (after.comma, false);
            }
            before = after;
        }
        self.splice(cuts.into_iter().map(|cut| (cut, String::new())).collect())
    }

    /// A member with the white space that came with it.
    fn extent(&self, member: &Member, before: &Gap, after: &Gap, is_first: bool) -> Range<usize> {
        let space = &self.text[before.end..member.start];
        let Some(line_break) = space.rfind('\n') else {
            let is_followed = after.comma.is_some() && after.comments.is_empty() && after.line_end.is_none();
            return if is_first && is_followed { member.start..after.next } else { before.end..member.value.end };
        };
        let line_start = before.end + space[..line_break].strip_suffix('\r').map_or(line_break, str::len);
        let rest = self.text[member.value.end..].trim_start_matches([' ', '\t', ',']);
        let ends_line = |comment: &Range<usize>| {
            self.text[comment.start..].starts_with("//") && !self.text[comment.end..line_start].contains('\n')
        };
        let after_line_comment = before.comments.last().is_some_and(ends_line);
        // What shares the member's line must not move up, least of all into a comment.
        let takes_line = rest.starts_with(['\r', '\n']) || (rest.starts_with([']', '}']) && !after_line_comment);
        if takes_line { line_start..member.value.end } else { member.start..member.value.end }
    }

    /// The whole text, with each of these members set: in place if it exists, else at the end.
    /// A list gets the names alone.
    pub(crate) fn with(&self, wanted: &[(&str, &Value)]) -> String {
        // Of two equal keys the later one counts.
        let existing: HashMap<_, _> =
            self.members.iter().filter_map(|member| Some((member.name.as_deref()?, member))).collect();
        let (mut splices, mut added) = (Vec::new(), Vec::new());
        for &(name, value) in wanted {
            match existing.get(name) {
                Some(_) if self.is_list() => {}
                Some(member) => {
                    splices.push((member.value.clone(), self.print(value, indentation(self.text, member.start))));
                }
                None if self.is_list() => added.push(("", Cow::Owned(name.into()))),
                None => added.push((name, Cow::Borrowed(value))),
            }
        }
        if !added.is_empty() {
            splices.extend(self.append(&added));
        }
        self.splice(splices)
    }

    /// The whole text, with one or more items at the end of this list.
    pub(crate) fn with_items(&self, items: &[&Value]) -> String {
        self.splice(self.append(&Vec::from_iter(items.iter().map(|item| ("", Cow::Borrowed(*item))))))
    }

    fn append(&self, added: &[(&str, Cow<Value>)]) -> Vec<Splice> {
        let print = |indent: Option<&str>| {
            let member = |(name, value): &(&str, Cow<Value>)| match self.print(value, indent) {
                item if self.is_list() => item,
                value => format!("{}: {value}", Value::from(*name)),
            };
            let lead = indent.map_or(" ".into(), |indent| format!("{}{indent}", self.newline));
            added.iter().map(|added| format!("{lead}{}", member(added))).collect::<Vec<_>>().join(",")
        };
        let Some(last) = self.members.last() else {
            let outer = line_indentation(self.text, self.range.start);
            let gap = self.gap(self.range.start + 1);
            let inside = self.range.start + 1..self.range.end - 1;
            return vec![match (self.step.or(gap.line_end.map(|_| "  ")), self.is_blank()) {
                (None, true) => (inside, print(None).trim_start().into()),
                (Some(step), true) => (inside, print(Some(&[outer, step].concat())) + self.newline + outer),
                (step, false) => {
                    let indent = gap.line_end.and(step).map(|step| [outer, step].concat());
                    let at = gap.line_end.unwrap_or(gap.end);
                    (at..at, print(indent.as_deref()))
                }
            }];
        };
        let gap = self.gap(last.value.end);
        let indent = indentation(self.text, last.start);
        let at = match indent {
            Some(_) => gap.line_end.unwrap_or(gap.end),
            None => gap.comma.map_or(last.value.end, |comma| comma + 1),
        };
        match gap.comma {
            Some(_) => vec![(at..at, print(indent) + ",")],
            None => vec![(last.value.end..last.value.end, ",".into()), (at..at, print(indent))],
        }
    }

    /// A value on one line, or over several for a member that starts its line at `indent`.
    fn print(&self, value: &Value, indent: Option<&str>) -> String {
        let Some(indent) = indent else { return value.to_string() };
        let mut bytes = Vec::new();
        let formatter = serde_json::ser::PrettyFormatter::with_indent(self.step.unwrap_or("  ").as_bytes());
        match value.serialize(&mut serde_json::Serializer::with_formatter(&mut bytes, formatter)) {
            Ok(()) => String::from_utf8_lossy(&bytes).replace('\n', &[self.newline, indent].concat()),
            Err(_) => value.to_string(),
        }
    }

    /// Scans the white space, comments and comma from `start` up to the next member or the closing bracket.
    fn gap(&self, start: usize) -> Gap {
        let mut gap = Gap { comma: None, comments: Vec::new(), end: start, line_end: None, next: start };
        loop {
            let rest = self.text[gap.end..].trim_start();
            gap.next = self.text.len() - rest.len();
            let length = if rest.starts_with(',') {
                gap.comma = Some(gap.next);
                1
            } else if rest.starts_with("//") {
                rest.lines().next().unwrap_or(rest).trim_end().len()
            } else if let Some(inside) = rest.strip_prefix("/*") {
                inside.find("*/").map_or(rest.len(), |end| end + 4)
            } else {
                let space = &self.text[gap.end..gap.next];
                gap.line_end = space.find('\n').map(|at| gap.end + space[..at].trim_end_matches('\r').len());
                return gap;
            };
            gap.end = gap.next + length;
            gap.comments.extend(rest.starts_with('/').then_some(gap.next..gap.end));
        }
    }

    /// Applies replacements that may overlap only where both are cuts.
    fn splice(&self, mut splices: Vec<Splice>) -> String {
        splices.sort_by_key(|(range, _)| range.start);
        let (mut text, mut done) = (String::with_capacity(self.text.len()), 0);
        for (range, replacement) in splices {
            text.push_str(&self.text[done..range.start.max(done)]);
            text.push_str(&replacement);
            done = range.end.max(done);
        }
        text + &self.text[done..]
    }
}

/// Of two equal keys the later one counts.
fn child<'n, 't>(node: &'n ast::Value<'t>, key: &str) -> Option<&'n ast::Value<'t>> {
    match node {
        ast::Value::Object(object) => {
            Some(&object.properties.iter().rfind(|member| member.name.as_str() == key)?.value)
        }
        ast::Value::Array(list) => list.elements.get(key.parse::<usize>().ok()?),
        _ => None,
    }
}

/// The number of comments in a text that parses.
pub(crate) fn count_comments(text: &str) -> usize {
    let collect = CollectOptions { comments: CommentCollectionStrategy::AsTokens, tokens: true };
    let parsed = jsonc_parser::parse_to_ast(without_bom(text), &collect, &Dialect::Commented.options());
    let tokens = parsed.ok().and_then(|parsed| parsed.tokens).unwrap_or_default();
    tokens.iter().filter(|found| matches!(found.token, Token::CommentLine(_) | Token::CommentBlock(_))).count()
}

/// What stands between two members.
struct Gap {
    comma: Option<usize>,
    comments: Vec<Range<usize>>,
    /// Just after its last comment or comma.
    end: usize,
    /// The first line break from there on.
    line_end: Option<usize>,
    /// The next member, or the closing bracket.
    next: usize,
}

/// The white space before `at`, if nothing else precedes it on its line. An absurd amount counts as none.
fn indentation(text: &str, at: usize) -> Option<&str> {
    let before = text[..at].trim_end_matches([' ', '\t']);
    (before.ends_with('\n') && at - before.len() <= WIDEST_INDENT).then(|| &text[before.len()..at])
}

/// The white space that the line of `at` starts with.
fn line_indentation(text: &str, at: usize) -> &str {
    let line = &text[text[..at].rfind('\n').map_or(0, |line_break| line_break + 1)..at];
    &line[..(line.len() - line.trim_start_matches([' ', '\t']).len()).min(WIDEST_INDENT)]
}
