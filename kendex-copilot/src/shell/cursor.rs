//! A place in a command line. It only moves forward, so reading takes linear time.

use std::ops::Range;

use crate::{limits, wire};

#[derive(Clone, Copy)]
pub(super) struct Cursor<'a> {
    pub(super) rest: &'a str,
    /// Where the text ends in the whole line. None for a text that is no stretch of the line.
    end: Option<usize>,
}

impl<'a> Cursor<'a> {
    pub(super) fn new(text: &'a str, start: Option<usize>) -> Self {
        Self { rest: text, end: start.map(|start| start + text.len()) }
    }

    pub(super) fn offset(&self) -> Option<usize> {
        self.end.map(|end| end - self.rest.len())
    }

    /// The bytes of the line that were read since `rest` was `earlier`.
    pub(super) fn range_since(&self, earlier: &str) -> Range<usize> {
        self.end.map_or(0..0, |end| end - earlier.len()..end - self.rest.len())
    }

    pub(super) fn peek(&self) -> Option<char> {
        self.rest.chars().next()
    }

    pub(super) fn next(&mut self) -> Option<char> {
        let letter = self.peek()?;
        self.rest = &self.rest[letter.len_utf8()..];
        Some(letter)
    }

    /// Moves past `text`, if it comes next.
    pub(super) fn eat(&mut self, text: &str) -> bool {
        self.rest.strip_prefix(text).map(|rest| self.rest = rest).is_some()
    }

    /// Moves past the first of `texts` that comes next.
    pub(super) fn eat_any(&mut self, texts: &[&'static str]) -> Option<&'static str> {
        texts.iter().copied().find(|text| self.eat(text))
    }

    pub(super) fn take_while(&mut self, wanted: impl Fn(char) -> bool) -> &'a str {
        let end = self.rest.find(|letter| !wanted(letter)).unwrap_or(self.rest.len());
        let (taken, rest) = self.rest.split_at(end);
        self.rest = rest;
        taken
    }

    /// Moves past `end` and gives the text before it. With no `end` in sight, it moves to the end of the line's text.
    pub(super) fn take_through(&mut self, end: &str) -> Option<&'a str> {
        let found = self.rest.split_once(end);
        self.rest = found.map_or("", |(_, rest)| rest);
        found.map(|(taken, _)| taken)
    }

    /// The text that was read since `rest` was `earlier`. It is for messages, so a long one is cut.
    pub(super) fn since(&self, earlier: &'a str) -> &'a str {
        wire::clip(&earlier[..earlier.len() - self.rest.len()], limits::PATH_BYTES)
    }
}

/// With the one-byte letter before it, such as the `$` of `$(…)`.
pub(super) fn with_opener(range: Range<usize>) -> Range<usize> {
    range.start.saturating_sub(1)..range.end
}
