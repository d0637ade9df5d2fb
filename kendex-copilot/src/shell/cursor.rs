//! A place in a command line. It only moves forward, so reading takes linear time.

use crate::{limits, wire};

pub(super) struct Cursor<'a> {
    pub(super) rest: &'a str,
}

impl<'a> Cursor<'a> {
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
