//! Where the values of a YAML text stand.
//!
//! The parser gives no places. It lends most strings from the input, and their addresses are places; every other value
//! is the next token after the last one that was placed.

use std::cell::Cell;
use std::ops::Range;

/// An alias is looked at again for every value that it stands for, so only this much of its name counts.
const ALIAS_NAME_BYTES: usize = 64;

/// Follows the parser through a text. Its ranges are in that text.
pub(super) struct Cursor<'a> {
    yaml: &'a str,
    at: Cell<usize>,
    /// Brackets and braces that are open.
    flow_depth: Cell<usize>,
}

impl<'a> Cursor<'a> {
    pub(super) fn new(yaml: &'a str) -> Self {
        Self { yaml, at: Cell::new(0), flow_depth: Cell::new(0) }
    }

    /// The place of a string that the parser lends, without its quotes.
    pub(super) fn lent(&self, text: &str) -> Option<Range<usize>> {
        let start = text.as_ptr().addr().wrapping_sub(self.yaml.as_ptr().addr());
        let range = (start < self.yaml.len()).then(|| start..start + text.len())?;
        // An alias leads back to text that has been passed.
        if range.start >= self.at.get() {
            self.at.set(range.end + usize::from(self.yaml[range.end..].starts_with(['"', '\''])));
        }
        Some(range)
    }

    /// The place of the next scalar, without its quotes.
    pub(super) fn scalar(&self) -> Range<usize> {
        let start = self.next_token();
        let rest = &self.yaml[start..];
        let (range, end) = match rest.as_bytes().first() {
            Some(b'*') => return start..start + alias_length(rest),
            Some(quote @ (b'"' | b'\'')) => {
                let inside = quoted_length(&rest[1..], *quote);
                (start + 1..start + 1 + inside, self.yaml.len().min(start + inside + 2))
            }
            _ => {
                let end = start + self.unquoted_length(start);
                (start..end, end)
            }
        };
        self.at.set(end);
        range
    }

    /// The place of the next scalar if it spells null. A key with nothing after it is null too, and has none.
    pub(super) fn null(&self) -> Option<Range<usize>> {
        let rest = &self.yaml[self.next_token()..];
        ["~", "null", "Null", "NULL", ".inf", ".nan"].iter().any(|word| rest.starts_with(word)).then(|| self.scalar())
    }

    /// Passes the bracket that opens a list or a map, and gives its place. One in block style has none.
    pub(super) fn open(&self, bracket: char) -> Option<usize> {
        let start = self.next_token();
        self.yaml[start..].starts_with(bracket).then(|| {
            self.at.set(start + 1);
            self.flow_depth.set(self.flow_depth.get() + 1);
            start
        })
    }

    /// Passes the bracket that closes what `open` has opened, and gives the place after it.
    pub(super) fn close(&self) -> usize {
        let start = self.next_token();
        self.flow_depth.set(self.flow_depth.get().saturating_sub(1));
        self.at.set(start + usize::from(self.yaml[start..].starts_with([']', '}'])));
        self.at.get()
    }

    /// Passes white space, comments, separators, anchors and tags.
    fn next_token(&self) -> usize {
        let bytes = self.yaml.as_bytes();
        let mut at = self.at.get();
        let until =
            |at: usize, ends: fn(&u8) -> bool| bytes[at..].iter().position(ends).map_or(bytes.len(), |n| at + n);
        loop {
            at = match bytes.get(at) {
                Some(b' ' | b'\t' | b'\r' | b'\n' | b',' | b':') => at + 1,
                Some(b'-' | b'?') if bytes.get(at + 1).is_none_or(u8::is_ascii_whitespace) => at + 1,
                Some(b'#') => until(at, |byte| *byte == b'\n'),
                Some(b'&' | b'!') => until(at, u8::is_ascii_whitespace),
                _ => break,
            };
        }
        self.at.set(at);
        at
    }

    /// Of a plain scalar or a block of text. In block style it goes on over the lines that are indented further.
    fn unquoted_length(&self, start: usize) -> usize {
        let rest = &self.yaml[start..];
        let in_flow = self.flow_depth.get() > 0;
        let mut bytes = rest.bytes().enumerate();
        let ends = |(at, byte): &(usize, u8)| match byte {
            b'\r' | b'\n' => true,
            b',' | b']' | b'}' => in_flow,
            b'#' => rest[..*at].ends_with([' ', '\t']),
            b':' => rest.as_bytes().get(at + 1).is_none_or(u8::is_ascii_whitespace),
            _ => false,
        };
        let (first_end, ended_by) = bytes.find(ends).unwrap_or((rest.len(), 0));
        let first_line = rest[..first_end].trim_end().len();
        if in_flow || !matches!(ended_by, b'\r' | b'\n') {
            return first_line;
        }
        let before = &self.yaml[..start];
        let line = &before[before.rfind('\n').map_or(0, |at| at + 1)..];
        let owner = if line.contains(':') { line.trim_start_matches([' ', '-']) } else { line.trim_start() };
        first_line.max(continued_length(rest, line.len() - owner.len()))
    }
}

/// Of the first line of `text` and those after it that are indented by more than `indent`, less white space at the end.
/// It is 0 if there are none.
pub(super) fn continued_length(text: &str, indent: usize) -> usize {
    let mut lines = text.split_inclusive('\n');
    let (mut passed, mut length) = (lines.next().map_or(0, str::len), 0);
    for line in lines {
        if !line.trim().is_empty() {
            if line.len() - line.trim_start().len() <= indent {
                break;
            }
            length = passed + line.trim_end().len();
        }
        passed += line.len();
    }
    length
}

/// Of the text before the closing quote.
fn quoted_length(text: &str, quote: u8) -> usize {
    let bytes = text.as_bytes();
    let mut at = 0;
    while let Some(&byte) = bytes.get(at) {
        let is_escape = if quote == b'"' { byte == b'\\' } else { bytes[at..].starts_with(b"''") };
        if byte == quote && !is_escape {
            return at;
        }
        at += 1 + usize::from(is_escape);
    }
    text.len()
}

fn alias_length(text: &str) -> usize {
    let is_in_name = |byte: &u8| byte.is_ascii_alphanumeric() || b"_-".contains(byte);
    1 + text.bytes().skip(1).take(ALIAS_NAME_BYTES).take_while(is_in_name).count()
}
