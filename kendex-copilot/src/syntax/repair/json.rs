//! Makes JSON of what people write in its place. One repair mends every slip of the file.

use std::ops::Range;

use super::{around, spliced};
use crate::diagnostic::{Repair, Splice};
use crate::limits::EDITS_PER_FIX;
use crate::syntax::json::{self, Dialect};
use crate::text::without_bom;

/// There is no repair unless the whole text then parses.
pub(in crate::syntax) fn syntax(dialect: Dialect) -> Repair {
    Repair::new(move |text| {
        let mut splices = Mender::new(text, dialect).run()?;
        let mended = spliced(text, &mut splices)?;
        // A file that is mostly comments is a sample, and they are what it is kept for.
        let keeps_enough = 4 * mended.len() > text.len();
        (keeps_enough && json::parse_object(&mended, dialect).is_ok()).then_some(splices)
    })
    .unsafe_when(drops_a_comment)
}

fn drops_a_comment(text: &str, splices: &[Splice]) -> bool {
    splices.iter().any(|(range, _)| text[range.clone()].trim_start().starts_with(['/', '#']))
}

#[derive(Clone, Copy, PartialEq)]
enum Last {
    Nothing,
    /// A bracket that opens, or a colon.
    Opening,
    /// With its place.
    Comma(usize),
    /// With its end.
    Value(usize),
}

struct Mender<'a> {
    text: &'a str,
    is_strict: bool,
    at: usize,
    last: Last,
    open_brackets: usize,
    splices: Vec<Splice>,
}

impl<'a> Mender<'a> {
    fn new(text: &'a str, dialect: Dialect) -> Self {
        let is_strict = dialect == Dialect::Strict;
        Self { text, is_strict, at: 0, last: Last::Nothing, open_brackets: 0, splices: Vec::new() }
    }

    fn run(mut self) -> Option<Vec<Splice>> {
        let mut lacks_outer_braces = false;
        while let Some(first) = self.text[self.at..].chars().next() {
            if self.splices.len() > EDITS_PER_FIX {
                return None;
            }
            let start = self.at;
            self.at += first.len_utf8();
            match first {
                ' ' | '\t' | '\r' | '\n' => {}
                '\u{feff}' if start == 0 && !self.is_strict => {}
                '\u{feff}' | '\u{200b}' => self.replace(start..self.at, ""),
                _ if first.is_whitespace() => self.replace(start..self.at, " "),
                '/' | '#' => self.comment(start)?,
                '`' => self.fence(start)?,
                '}' if self.open_brackets == 0 && self.is_second_end(start) => self.replace(start..self.text.len(), ""),
                ',' => self.last = Last::Comma(start),
                ':' => self.last = Last::Opening,
                '}' | ']' => self.close()?,
                _ => {
                    if self.last == Last::Nothing && first == '"' {
                        self.replace(start..start, "{");
                        (lacks_outer_braces, self.open_brackets) = (true, 1);
                    }
                    self.value(start, first)?;
                }
            }
        }
        if let (true, 1, Last::Value(end)) = (lacks_outer_braces, self.open_brackets, self.last) {
            self.replace(end..end, "}");
        }
        // With a brace missing further up, the last one would stand at the start of its line.
        let last_line = self.text.trim_end().rsplit('\n').next().unwrap_or_default();
        if !lacks_outer_braces && self.open_brackets == 1 && last_line.starts_with([' ', '\t']) {
            let end = self.text.len();
            self.replace(end..end, if self.text.ends_with('\n') { "}\n" } else { "\n}" });
        }
        Some(self.splices)
    }

    /// Whether the brace at `start` is the last thing in the text, and follows one that starts its line.
    fn is_second_end(&self, start: usize) -> bool {
        self.text[self.at..].trim().is_empty() && self.text[..start].trim_end().ends_with("\n}")
    }

    /// A line of Markdown's that was pasted with the document.
    fn fence(&mut self, start: usize) -> Option<()> {
        let line = self.text[start..].split_inclusive('\n').next().filter(|line| line.starts_with("```"))?;
        self.at = start + line.len();
        (self.open_brackets == 0).then(|| self.replace(start..self.at, ""))
    }

    fn replace(&mut self, range: Range<usize>, new_text: &str) {
        self.splices.push((range, new_text.to_owned()));
    }

    /// Strict JSON has no place for a comment, so it goes, with its line if nothing else stands there.
    fn comment(&mut self, start: usize) -> Option<()> {
        let rest = &self.text[start..];
        self.at = start
            + match rest.get(..2)? {
                "//" | "# " => rest.find(['\r', '\n']).unwrap_or(rest.len()),
                "/*" => rest[2..].find("*/")? + 4,
                _ => return None,
            };
        if !self.is_strict && rest.starts_with('#') {
            self.replace(start..start + 1, "//");
        } else if self.is_strict {
            let mended_up_to = self.splices.last().map_or(0, |(range, _)| range.end);
            let before = &self.text[..self.text[..start].trim_end_matches([' ', '\t']).len().max(mended_up_to)];
            let after = &self.text[self.at..];
            let starts_line = before.ends_with('\n') || without_bom(before).is_empty();
            if let Some(next_line) = after.strip_prefix("\r\n").or(after.strip_prefix('\n')).filter(|_| starts_line) {
                self.at = self.text.len() - next_line.len();
            }
            self.replace(before.len()..self.at, "");
        }
        Some(())
    }

    fn close(&mut self) -> Option<()> {
        if let (Last::Comma(comma), true) = (self.last, self.is_strict) {
            self.replace(comma..comma + 1, "");
        }
        self.open_brackets = self.open_brackets.checked_sub(1)?;
        self.last = Last::Value(self.at);
        Some(())
    }

    fn value(&mut self, start: usize, first: char) -> Option<()> {
        if let Last::Value(end) = self.last {
            // Two values on one line are as likely a quote that should have been escaped.
            self.text[end..start].contains(char::is_whitespace).then(|| self.replace(end..end, ","))?;
        }
        match first {
            '{' | '[' => {
                self.open_brackets += 1;
                self.last = Last::Opening;
                return Some(());
            }
            '"' => self.string()?,
            '\'' => self.string_in_other_quotes(start, '\'')?,
            '“' | '”' => self.string_in_other_quotes(start, '”')?,
            '‘' | '’' => self.string_in_other_quotes(start, '’')?,
            _ => self.word(start),
        }
        self.last = Last::Value(self.at);
        Some(())
    }

    /// Doubles the backslashes that escape nothing. In a Windows path, `\n` and `\t` escape nothing either.
    fn string(&mut self) -> Option<()> {
        let (start, bytes) = (self.at, self.text.as_bytes());
        let (mut invalid, mut letters, mut has_doubled) = (Vec::new(), Vec::new(), false);
        while *bytes.get(self.at)? != b'"' {
            let is_hex = |digits: &[u8]| digits.iter().all(u8::is_ascii_hexdigit);
            match (bytes[self.at], *bytes.get(self.at + 1)?) {
                (b'\\', b'"' | b'/') => self.at += 1,
                (b'\\', b'\\') => (self.at, has_doubled) = (self.at + 1, true),
                (b'\\', b'u') if bytes.get(self.at + 2..self.at + 6).is_some_and(is_hex) => {}
                (b'\\', b'b' | b'f' | b'n' | b'r' | b't') => letters.push(self.at),
                (b'\\', _) => invalid.push(self.at),
                (b'\t', _) if self.is_strict => self.replace(self.at..self.at + 1, "\\t"),
                (b'\n', _) => return None,
                _ => {}
            }
            if self.splices.len() + invalid.len() > EDITS_PER_FIX {
                return None;
            }
            self.at += 1;
        }
        let inside = &self.text[start..self.at];
        let starts_at_a_drive = inside.get(1..3) == Some(":\\") && !has_doubled;
        if starts_at_a_drive || (!invalid.is_empty() && (inside.contains(":\\") || inside.contains(".\\"))) {
            invalid.extend(letters.drain(..).take(EDITS_PER_FIX + 1));
        }
        // With both kinds in what is no path, nobody can tell what `\b`, `\n` or `\\` is meant to be.
        if !invalid.is_empty() && (has_doubled || !letters.is_empty()) {
            return None;
        }
        self.splices.extend(invalid.into_iter().map(|at| (at..at, "\\".to_owned())));
        self.at += 1;
        Some(())
    }

    fn string_in_other_quotes(&mut self, start: usize, closing: char) -> Option<()> {
        let end = self.at + self.text[self.at..].find([closing, '"', '\\', '\n'])?;
        self.replace(start..self.at, "\"");
        self.at = end + self.text[end..].starts_with(closing).then_some(closing.len_utf8())?;
        self.replace(end..self.at, "\"");
        Some(())
    }

    /// A number, a keyword, or a key without quotes.
    fn word(&mut self, start: usize) {
        let rest = self.text[self.at..].trim_start_matches(|c: char| c.is_alphanumeric() || "_-+.$".contains(c));
        self.at = self.text.len() - rest.len();
        match &self.text[start..self.at] {
            _ if rest.trim_start_matches(' ').starts_with(':') => {
                self.splices.extend(around(&(start..self.at), "\"", "\""))
            }
            "True" => self.replace(start..start + 1, "t"),
            "False" => self.replace(start..start + 1, "f"),
            _ => {}
        }
    }
}
