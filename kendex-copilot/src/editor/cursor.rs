//! Finds the key or value at an offset. The text is being typed, so it need not parse.

use std::ops::Range;

use crate::limits::NESTING;
use crate::text::without_bom;

/// One step from a map or a list to what it holds.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) enum Step {
    Key(String),
    Index(usize),
}

/// Where the cursor stands.
#[derive(Debug)]
pub(super) struct Cursor {
    /// To the map, if it stands on a key. Else to the value.
    pub(super) path: Vec<Step>,
    pub(super) role: Role,
    /// The word, without its quotes. It is empty where nothing is typed yet.
    pub(super) word: Range<usize>,
    pub(super) is_quoted: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    Key,
    Value,
    /// A word alone on a line of YAML, which becomes a key if a colon follows.
    Undecided,
}

/// How a scan of brackets ended.
enum Scanned {
    /// At the offset. There is no cursor in a comment or past the limit of nesting.
    Reached(Option<Cursor>),
    /// The brackets closed here, before the offset.
    Closed(usize),
}

pub(super) fn in_json(text: &str, offset: usize) -> Option<Cursor> {
    let start = text.len() - without_bom(text).len();
    match in_brackets(text, start, offset, Vec::new(), false) {
        Scanned::Reached(cursor) => cursor.filter(|cursor| cursor.role == Role::Key || !cursor.path.is_empty()),
        Scanned::Closed(_) => None,
    }
}

/// An open bracket, and how far its current member has come.
enum Open {
    List(usize),
    Map { key: String, has_colon: bool },
}

/// Scans JSON, or YAML in brackets, from `at`. `path` leads to the outermost bracket.
fn in_brackets(text: &str, mut at: usize, offset: usize, path: Vec<Step>, is_yaml: bool) -> Scanned {
    let mut open = Vec::new();
    let cursor = |open: &[Open], word, is_quoted| {
        let mut cursor = Cursor { path: path.clone(), role: Role::Value, word, is_quoted };
        for (depth, bracket) in open.iter().enumerate() {
            match bracket {
                Open::List(index) => cursor.path.push(Step::Index(*index)),
                Open::Map { has_colon: false, .. } if depth + 1 == open.len() => cursor.role = Role::Key,
                Open::Map { key, .. } => cursor.path.push(Step::Key(key.clone())),
            }
        }
        Scanned::Reached(Some(cursor))
    };
    while let Some(letter) = text[at..].chars().next() {
        let rest = &text[at..];
        let comment = comment_length(rest, is_yaml);
        let is_word = comment.is_none() && !letter.is_whitespace() && !"{}[],:".contains(letter);
        if at > offset || (at == offset && !is_word) {
            break;
        }
        if let Some(length) = comment {
            at += length;
            if offset < at || (offset == at && !rest.starts_with("/*")) {
                return Scanned::Reached(None);
            }
            continue;
        }
        if is_word {
            let (word, end) = word_at(text, at, is_yaml);
            if offset <= word.end {
                return cursor(&open, word.clone(), word.start > at);
            }
            if let Some(Open::Map { key, has_colon: false }) = open.last_mut() {
                *key = text[word].into();
            }
            at = end;
            continue;
        }
        at += letter.len_utf8();
        let is_outermost = open.len() <= 1;
        match (letter, open.last_mut()) {
            ('{', _) => open.push(Open::Map { key: String::new(), has_colon: false }),
            ('[', _) => open.push(Open::List(0)),
            ('}' | ']', _) if is_outermost => return Scanned::Closed(at),
            ('}' | ']', _) => drop(open.pop()),
            (',', Some(Open::List(index))) => *index += 1,
            (',' | ':', Some(Open::Map { has_colon, .. })) => *has_colon = letter == ':',
            _ => {}
        }
        if open.len() > NESTING {
            return Scanned::Reached(None);
        }
    }
    cursor(&open, offset..offset, false)
}

fn comment_length(rest: &str, is_yaml: bool) -> Option<usize> {
    if rest.starts_with(if is_yaml { "#" } else { "//" }) {
        Some(rest.find(['\r', '\n']).unwrap_or(rest.len()))
    } else if !is_yaml && rest.starts_with("/*") {
        Some(rest.find("*/").map_or(rest.len(), |close| close + 2))
    } else {
        None
    }
}

/// The word that starts at `at`, without its quotes, and where it ends with them. An open quote ends with its line.
fn word_at(text: &str, at: usize, is_yaml: bool) -> (Range<usize>, usize) {
    let rest = &text[at..];
    let Some(quote) = rest.chars().next().filter(|first| matches!(first, '"' | '\'')) else {
        let ends_word = |letter: char| "{}[],:\r\n".contains(letter) || (!is_yaml && letter.is_whitespace());
        let length = rest.split(ends_word).next().unwrap_or_default().trim_end().len();
        return (at..at + length, at + length);
    };
    let mut is_escaped = false;
    for (index, letter) in rest.char_indices().skip(1) {
        if letter == '\r' || letter == '\n' {
            return (at + 1..at + index, at + index);
        }
        if letter == quote && !is_escaped {
            return (at + 1..at + index, at + index + 1);
        }
        is_escaped = letter == '\\' && quote == '"' && !is_escaped;
    }
    (at + 1..text.len(), text.len())
}

/// The cursor in a Markdown file, if it stands in the frontmatter. That need not be closed yet.
pub(super) fn in_frontmatter(text: &str, offset: usize) -> Option<Cursor> {
    let first = text.split_inclusive('\n').next()?;
    if without_bom(first).trim_end() != "---" || !first.ends_with('\n') || offset < first.len() {
        return None;
    }
    let mut block = Block { text, offset, parents: Vec::new() };
    let mut start = first.len();
    loop {
        let line = start..text[start..].find(['\r', '\n']).map_or(text.len(), |length| start + length);
        if text[line.clone()].trim_end() == "---" || block.parents.len() > NESTING {
            return None;
        }
        let end = match block.line(line) {
            Scanned::Reached(cursor) => return cursor,
            Scanned::Closed(end) => end,
        };
        start = end + text[end..].find('\n')? + 1;
        if start > offset {
            return None;
        }
    }
}

/// YAML that is laid out by indentation, read line by line.
struct Block<'a> {
    text: &'a str,
    offset: usize,
    /// The keys and dashes that are still open, outermost first.
    parents: Vec<Parent>,
}

struct Parent {
    column: usize,
    step: Step,
    /// Whether its value is a text that has begun, so that deeper lines only continue that.
    holds_text: bool,
}

impl Block<'_> {
    fn line(&mut self, line: Range<usize>) -> Scanned {
        let has_cursor = self.offset <= line.end;
        let mut at = self.after_spaces(line.start..line.end);
        if at == line.end && has_cursor {
            at = self.offset;
        } else if at == line.end || self.text[at..].starts_with('#') {
            return if has_cursor { Scanned::Reached(None) } else { Scanned::Closed(line.end) };
        }
        if self.parents.last().is_some_and(|parent| parent.holds_text && parent.column < at - line.start) {
            return if has_cursor { Scanned::Reached(None) } else { Scanned::Closed(line.end) };
        }
        while &self.text[at..line.end] == "-" || self.text[at..line.end].starts_with("- ") {
            self.open_item(at - line.start);
            at = self.after_spaces(at + 1..line.end);
            if self.parents.len() > NESTING {
                return Scanned::Reached(None);
            }
        }
        let column = at - line.start;
        if at < line.end || self.text[line.start..at].trim().is_empty() {
            self.parents.retain(|parent| parent.column < column);
        }
        let Some((key, after_colon)) = self.key_at(at..line.end) else {
            return self.value(at..line.end, Role::Undecided);
        };
        if self.offset < after_colon {
            return self.reached(key.clone(), key.start > at, Role::Key);
        }
        self.parents.push(Parent { column, step: Step::Key(self.text[key].into()), holds_text: false });
        self.value(self.after_spaces(after_colon..line.end)..line.end, Role::Value)
    }

    fn after_spaces(&self, range: Range<usize>) -> usize {
        range.end - self.text[range].trim_start_matches([' ', '\t']).len()
    }

    /// A dash may stand in the column of the key that holds its list.
    fn open_item(&mut self, column: usize) {
        self.parents.retain(|parent| parent.column <= column);
        let index = match self.parents.last() {
            Some(Parent { column: same, step: Step::Index(earlier), .. }) if *same == column => earlier + 1,
            _ => 0,
        };
        self.parents.truncate(self.parents.len() - usize::from(index > 0));
        self.parents.push(Parent { column, step: Step::Index(index), holds_text: false });
    }

    /// The key that the range starts with, and the place after its colon.
    fn key_at(&self, range: Range<usize>) -> Option<(Range<usize>, usize)> {
        let rest = &self.text[range.clone()];
        if rest.starts_with(['"', '\'']) {
            let (key, end) = word_at(self.text, range.start, true);
            return self.text[end..].starts_with(':').then_some((key, end + 1));
        }
        let colon =
            rest.find(": ").or(rest.strip_suffix(':').map(str::len)).filter(|_| !rest.starts_with(['[', '{']))?;
        Some((range.start..range.start + colon, range.start + colon + 1))
    }

    fn value(&mut self, range: Range<usize>, role: Role) -> Scanned {
        let rest = &self.text[range.clone()];
        if rest.starts_with(['[', '{']) && self.offset > range.start {
            return in_brackets(self.text, range.start, self.offset, self.path(), true);
        }
        let is_quoted = rest.starts_with(['"', '\'']);
        let word = match is_quoted {
            true => word_at(self.text, range.start, true).0,
            false if rest.starts_with('#') => range.start..range.start,
            false => range.start..range.start + rest.split(" #").next().unwrap_or(rest).len(),
        };
        if self.offset <= word.end {
            return self.reached(word, is_quoted, role);
        }
        if let Some(parent) = self.parents.last_mut() {
            parent.holds_text |= !word.is_empty() && role == Role::Value;
        }
        if self.offset <= range.end { Scanned::Reached(None) } else { Scanned::Closed(range.end) }
    }

    fn reached(&self, word: Range<usize>, is_quoted: bool, role: Role) -> Scanned {
        Scanned::Reached(Some(Cursor { path: self.path(), role, word, is_quoted }))
    }

    fn path(&self) -> Vec<Step> {
        self.parents.iter().map(|parent| parent.step.clone()).collect()
    }
}
