//! The words of a command with their places in its text, so that a path in one can be replaced where it stands.
//!
//! `shell` tells what a line runs, and keeps no places. This knows only quotes and what ends a word.

use std::ops::Range;

use super::paths::PRINT_THE_ROOT;

/// Stands in a word's text for what a `$(…)` prints.
const OUTPUT: &str = "$?";

/// How a text is read.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Syntax {
    Bash,
    PowerShell,
    /// A `cwd`, a program or an argument that no shell sees. It is one word.
    Literal,
}

#[derive(Default)]
pub(super) struct Word {
    /// Without its quotes.
    pub(super) text: String,
    /// One for each byte of `text`.
    letters: Vec<Letter>,
    range: Range<usize>,
    /// Whether it stands where a program does.
    pub(super) opens_a_command: bool,
    /// Whether it follows a `>`.
    pub(super) is_written_to: bool,
}

struct Letter {
    /// With the backslash that escapes it.
    range: Range<usize>,
    quote: Option<char>,
}

/// A path as it is to be written: the value of a variable, if it starts at one, and then plain text.
pub(super) struct NewText {
    pub(super) variable: Option<&'static str>,
    pub(super) text: String,
}

/// A stretch of a text, and what takes its place.
pub(super) type Splice = (Range<usize>, String);

pub(super) fn spliced(text: &str, splices: Vec<Splice>) -> String {
    let (mut new, mut done) = (String::new(), 0);
    for (range, replacement) in splices {
        new += text.get(done..range.start).unwrap_or_default();
        new += &replacement;
        done = range.end;
    }
    new + &text[done..]
}

pub(super) fn split(line: &str, syntax: Syntax) -> Vec<Word> {
    let mut splitter = Splitter { opens_a_command: true, ..Splitter::default() };
    if syntax == Syntax::Literal {
        splitter.push(line, 0);
    } else {
        splitter.read(line, syntax);
    }
    splitter.end_word();
    splitter.words
}

#[derive(Default)]
struct Splitter {
    words: Vec<Word>,
    word: Option<Word>,
    quote: Option<char>,
    /// For each open parenthesis: if it is that of a `$(`, the quote that was open before it.
    parentheses: Vec<Option<Option<char>>>,
    opens_a_command: bool,
    is_written_to: bool,
}

impl Splitter {
    fn read(&mut self, line: &str, syntax: Syntax) {
        let escape = if syntax == Syntax::PowerShell { '`' } else { '\\' };
        let mut at = 0;
        while let Some(letter) = line[at..].chars().next() {
            let (rest, mut length) = (&line[at..], letter.len_utf8());
            match (self.quote, letter) {
                (Some(quote), _) if letter == quote => self.set_quote(None, at),
                (None, '"' | '\'') => self.set_quote(Some(letter), at),
                (Some('\''), _) => self.push(&rest[..length], at),
                _ if letter == escape => length += self.escaped(&rest[1..], at, syntax),
                (_, '$') if rest.starts_with("$(") => length = self.substitution(rest, at),
                (Some(_), _) => self.push(&rest[..length], at),
                (None, '#') if self.word.is_none() => length = rest.find('\n').unwrap_or(rest.len()),
                (None, _) if letter.is_whitespace() || ";&|()<>`".contains(letter) => self.separator(letter, at),
                (None, _) => self.push(&rest[..length], at),
            }
            at += length;
        }
    }

    /// How much of what follows the escape belongs to it.
    fn escaped(&mut self, after: &str, at: usize, syntax: Syntax) -> usize {
        let is_escaped = |next: &char| self.quote.is_none() || syntax != Syntax::Bash || "$\"\\`\n".contains(*next);
        let Some(next) = after.chars().next().filter(is_escaped) else {
            self.push("\\", at);
            return 0;
        };
        if next != '\n' {
            self.push_at(&after[..next.len_utf8()], at..at + 1 + next.len_utf8());
        }
        next.len_utf8()
    }

    /// One that prints the project's root is part of a path. Any other holds commands of its own.
    fn substitution(&mut self, rest: &str, at: usize) -> usize {
        let is_root = PRINT_THE_ROOT.iter().any(|start| rest.starts_with(start));
        let end = rest.bytes().take(200).position(|byte| byte == b')').filter(|_| is_root);
        if let Some(end) = end {
            self.push(&rest[..=end], at);
            return end + 1;
        }
        if self.word.is_some() {
            self.push_at(OUTPUT, at..at + 1);
        }
        self.end_word();
        self.parentheses.push(Some(self.quote.take()));
        self.opens_a_command = true;
        "$(".len()
    }

    fn separator(&mut self, letter: char, at: usize) {
        self.end_word();
        match letter {
            '>' => self.is_written_to = true,
            '(' => self.parentheses.push(None),
            ')' => {
                if let Some(quote) = self.parentheses.pop().flatten() {
                    (self.quote, self.opens_a_command) = (quote, false);
                    self.push_at(OUTPUT, at..at + 1);
                }
            }
            _ => {}
        }
        self.opens_a_command |= ";&|(`\n".contains(letter);
    }

    fn set_quote(&mut self, quote: Option<char>, at: usize) {
        self.quote = quote;
        self.push_at("", at..at + 1);
    }

    fn push(&mut self, text: &str, at: usize) {
        for (offset, letter) in text.char_indices() {
            let end = offset + letter.len_utf8();
            self.push_at(&text[offset..end], at + offset..at + end);
        }
    }

    fn push_at(&mut self, text: &str, range: Range<usize>) {
        let word = self.word.get_or_insert_with(|| Word { range: range.clone(), ..Word::default() });
        word.range.end = range.end;
        word.text += text;
        word.letters.extend(text.bytes().map(|_| Letter { range: range.clone(), quote: self.quote }));
    }

    fn end_word(&mut self) {
        let Some(word) = self.word.take() else { return };
        let (opens_a_command, is_written_to) = (self.opens_a_command, std::mem::take(&mut self.is_written_to));
        let leads_to_program = ["exec", "then", "else", "do", "if", "{", "!"].contains(&word.text.as_str());
        self.opens_a_command &= leads_to_program || word.assignment().is_some();
        self.words.push(Word { opens_a_command, is_written_to, ..word });
    }
}

impl Word {
    /// The name and the value of `NAME=value`.
    pub(super) fn assignment(&self) -> Option<(&str, &str)> {
        let is_name = |name: &str| !name.is_empty() && name.bytes().all(super::paths::is_in_a_name);
        self.text.split_once('=').filter(|(name, _)| is_name(name))
    }

    /// Whether the text from `at` on starts in double quotes, where bash does not split a variable's value.
    pub(super) fn is_in_double_quotes(&self, at: usize) -> bool {
        self.letters.get(at).is_some_and(|letter| letter.quote == Some('"'))
    }

    /// What puts `new` in place of a `part` of this word's text, in the `line` that it was read from.
    pub(super) fn splice(&self, line: &str, part: Range<usize>, new: &NewText, syntax: Syntax) -> Option<Splice> {
        let (first, last) = (self.letters.get(part.start)?, self.letters.get(part.end.checked_sub(1)?)?);
        if syntax == Syntax::PowerShell && part.len() == self.text.len() {
            // Without the operator, PowerShell would print a quoted path rather than run it.
            let before = line[..self.range.start].trim_end();
            let has_operator = before.ends_with('&') && !before.ends_with("&&");
            let operator = if self.opens_a_command && !has_operator { "& " } else { "" };
            return Some((self.range.clone(), format!("{operator}{}", new.spelt(syntax, None)?)));
        }
        let mut spelt = new.spelt(syntax, first.quote)?;
        if first.quote != last.quote {
            spelt.extend(first.quote.into_iter().chain(last.quote));
        }
        Some((first.range.start..last.range.end, spelt))
    }
}

impl NewText {
    /// As it must be written where this quote is open. `None` if it cannot be.
    fn spelt(&self, syntax: Syntax, quote: Option<char>) -> Option<String> {
        let Self { variable, text } = self;
        let start = |before: &str, after: &str| variable.map(|name| [before, name, after].concat()).unwrap_or_default();
        let escaped = |escape: char, special: &str| -> String {
            text.chars()
                .flat_map(|letter| special.contains(letter).then_some(escape).into_iter().chain([letter]))
                .collect()
        };
        let is_plain = text.chars().all(|letter| letter.is_alphanumeric() || "/._-+@".contains(letter));
        Some(match (syntax, quote) {
            // Copilot itself replaces the form with braces, in every field.
            (Syntax::Literal, _) => start("${", "}") + text,
            (Syntax::Bash, Some('\'')) => start("'\"$", "\"'") + &text.replace('\'', r"'\''"),
            (Syntax::Bash, Some(_)) => start("$", "") + &escaped('\\', "$\"\\`"),
            (Syntax::Bash, None) if is_plain => start("\"$", "\"") + text,
            (Syntax::Bash, None) => format!("{}'{}'", start("\"$", "\""), text.replace('\'', r"'\''")),
            (Syntax::PowerShell, Some('\'')) => variable.is_none().then(|| text.replace('\'', "''"))?,
            (Syntax::PowerShell, Some(_)) => start("$env:", "") + &escaped('`', "$\"`\u{201c}\u{201d}\u{201e}"),
            (Syntax::PowerShell, None) => format!("\"{}\"", self.spelt(syntax, Some('"'))?),
        })
    }
}
