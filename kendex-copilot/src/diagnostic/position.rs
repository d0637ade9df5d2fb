use crate::text::without_bom;
use std::cell::{Cell, RefCell};
use std::ops::Range;

use serde::{Deserialize, Serialize};

/// A place in a text. A byte order mark counts in `offset` but in no column, as in editors.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Position {
    /// UTF-8 bytes from the start of the text, from 0.
    pub offset: u32,
    /// The line, from 1.
    pub line: u32,
    /// The column in Unicode characters, from 1.
    pub column: u32,
    /// The column in UTF-16 code units, from 1. LSP's `character` is this less one.
    pub utf16_column: u32,
}

/// A stretch of text.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Span {
    /// Its first character.
    pub start: Position,
    /// The place just after its last character.
    pub end: Position,
}

/// Turns byte offsets into positions.
pub(crate) struct Lines<'a> {
    text: &'a str,
    /// Found on demand, so that a long body after the last span is never scanned.
    starts: RefCell<Vec<usize>>,
    scanned: Cell<usize>,
    /// Counting goes on from here, so that many spans on one huge line stay linear.
    last: Cell<Option<Position>>,
}

impl<'a> Lines<'a> {
    pub(crate) fn new(text: &'a str) -> Self {
        Self { text, starts: RefCell::default(), scanned: Cell::new(0), last: Cell::new(None) }
    }

    pub(crate) fn span(&self, range: &Range<usize>) -> Span {
        Span { start: self.position(range.start), end: self.position(range.end.max(range.start)) }
    }

    fn position(&self, offset: usize) -> Position {
        let offset = (0..=offset.min(self.text.len())).rfind(|&at| self.text.is_char_boundary(at)).unwrap_or(0);
        let mut starts = self.starts.borrow_mut();
        if starts.is_empty() {
            starts.push(self.text.len() - without_bom(self.text).len());
        }
        let scanned = self.scanned.replace(self.scanned.get().max(offset));
        let unseen = self.text.get(scanned..offset).unwrap_or_default();
        starts.extend(unseen.match_indices('\n').map(|(at, _)| scanned + at + 1));
        let line = starts.partition_point(|&start| start <= offset).max(1);
        let line_start = Position { offset: starts[line - 1] as u32, line: line as u32, column: 1, utf16_column: 1 };
        let from = self.last.get().filter(|last| last.line == line_start.line).unwrap_or(line_start);
        let width = |range: Range<usize>| {
            let part = self.text.get(range).unwrap_or_default();
            (part.chars().count() as u32, part.encode_utf16().count() as u32)
        };
        let (asked, offset) = (offset, offset.max(line_start.offset as usize));
        let (ahead, back) = (width(from.offset as usize..offset), width(offset..from.offset as usize));
        let position = Position {
            offset: asked as u32,
            line: from.line,
            column: from.column + ahead.0 - back.0,
            utf16_column: from.utf16_column + ahead.1 - back.1,
        };
        self.last.set(Some(Position { offset: offset as u32, ..position }));
        position
    }
}
