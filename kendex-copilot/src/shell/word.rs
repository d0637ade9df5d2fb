//! One word of a command, before the shell expands it.

use std::fmt;
use std::ops::Range;

/// Its parts stand side by side, as in `"$HOME"/a*`.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(crate) struct Word {
    pub(crate) parts: Vec<Part>,
    /// Its bytes in the line, with its quotes. Empty for a word that the line only implies, and between backticks that
    /// hold an escape, where bash reads another text than the line's.
    pub(crate) range: Range<usize>,
    /// In PowerShell, whether a comma makes one list of this word and the one before it.
    pub(crate) continues_list: bool,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Part {
    /// Text outside quotes, where `~`, `*` and `{a,b}` have their meaning.
    Bare(String),
    /// Quoted or escaped text, without its quotes.
    Quoted(String),
    /// `$name`, `${name}` or `${name:-fallback}`. PowerShell's `$env:NAME` has the name `NAME`.
    Variable { name: String, fallback: Option<Word>, quoted: bool },
    /// What the command line in `$(…)` prints. Its commands are in the script too.
    Output(String),
    /// Any other expansion, such as `$((1 + 2))` or `${name%.txt}`, as it was written.
    Computed(String),
}

impl Word {
    /// A word that stands for exactly this text.
    pub(crate) fn quoted(text: impl Into<String>) -> Self {
        Self { parts: vec![Part::Quoted(text.into())], ..Self::default() }
    }

    /// The word as it stands in the line that it was read from.
    pub(crate) fn spelling<'l>(&self, line: &'l str) -> &'l str {
        line.get(self.range.clone()).unwrap_or_default()
    }

    /// The text without quotes, unless part of it is known only when the command runs. Globs and `~` stay as they are.
    pub(crate) fn literal(&self) -> Option<String> {
        let texts = self.parts.iter().map(|part| match part {
            Part::Bare(text) | Part::Quoted(text) => Some(text.as_str()),
            _ => None,
        });
        texts.collect()
    }

    /// The text of a word with no quote or expansion in it, as a keyword must be.
    pub(crate) fn bare(&self) -> Option<&str> {
        match self.parts.as_slice() {
            [Part::Bare(text)] => Some(text),
            _ => None,
        }
    }

    pub(super) fn push_bare(&mut self, letter: char) {
        match self.parts.last_mut() {
            Some(Part::Bare(text)) => text.push(letter),
            _ => self.parts.push(Part::Bare(letter.into())),
        }
    }

    pub(super) fn push_quoted(&mut self, more: &str) {
        match self.parts.last_mut() {
            Some(Part::Quoted(text)) => text.push_str(more),
            _ => self.parts.push(Part::Quoted(more.into())),
        }
    }

    pub(super) fn push_escaped(&mut self, letter: char) {
        self.push_quoted(letter.encode_utf8(&mut [0; 4]));
    }
}

/// The word without its quotes, for people.
impl fmt::Display for Word {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.parts.iter().try_for_each(|part| match part {
            Part::Bare(text) | Part::Quoted(text) | Part::Computed(text) => formatter.write_str(text),
            Part::Variable { name, fallback: None, .. } => write!(formatter, "${name}"),
            Part::Variable { name, fallback: Some(fallback), .. } => write!(formatter, "${{{name}:-{fallback}}}"),
            Part::Output(command) => write!(formatter, "$({command})"),
        })
    }
}
