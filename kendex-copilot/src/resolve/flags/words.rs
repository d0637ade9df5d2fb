//! The words of a command line as flags with their values, read as the CLI reads them.

use std::iter::Peekable;

use super::table::{self, Takes};
use crate::diagnostic::{nearest, quoted};
use crate::vocabulary::permission::split_patterns;
use crate::{Diagnostic, DiagnosticCode};

/// One use of a flag, under its full name.
#[derive(Debug)]
pub(super) struct Flag {
    pub(super) name: &'static str,
    pub(super) values: Vec<String>,
}

/// Flags in the order in which they are given.
pub(crate) struct FlagList(pub(super) Vec<Flag>);

impl FlagList {
    pub(crate) fn has(&self, name: &str) -> bool {
        self.0.iter().any(|flag| flag.name == name)
    }

    pub(crate) fn values(&self, name: &str) -> impl DoubleEndedIterator<Item = &str> {
        self.0.iter().filter(move |flag| flag.name == name).flat_map(|flag| &flag.values).map(String::as_str)
    }

    /// The entries of a flag that takes a list, where commas part them too.
    pub(crate) fn items(&self, name: &str) -> impl Iterator<Item = &str> {
        self.values(name).flat_map(split_patterns)
    }

    /// Of two uses of a flag with one value, the last counts.
    pub(crate) fn last(&self, name: &str) -> Option<&str> {
        self.values(name).next_back()
    }
}

/// Why the CLI does not start with a command line.
#[derive(Debug)]
pub(in crate::resolve) struct BadFlag {
    pub(in crate::resolve) code: DiagnosticCode,
    pub(in crate::resolve) cause: String,
    pub(in crate::resolve) fix: String,
}

impl BadFlag {
    pub(in crate::resolve) fn of(flag: &str, fault: &str, fix: impl Into<String>) -> Self {
        Self { code: DiagnosticCode::InvalidValue, cause: format!("`{flag}` {fault}"), fix: fix.into() }
    }

    pub(in crate::resolve) fn diagnostic(&self) -> Diagnostic {
        Diagnostic::error(self.code, format!("{}, so Copilot does not start", self.cause)).with_fix(&self.fix)
    }
}

/// It reads on after a fault, so that the rest of the state still shows what the other flags do.
pub(super) fn read(words: &[String]) -> (FlagList, Vec<BadFlag>) {
    let mut line = Line { words: words.iter().map(String::as_str).peekable(), flags: Vec::new() };
    let mut refusals = Vec::new();
    while let Some(word) = line.words.next() {
        let read = match word {
            "--" => line.words.next().map_or(Ok(()), |_| Err(stray_word())),
            _ if word.starts_with("--") => line.long_flag(word),
            _ if is_flag(word) => line.short_flags(word),
            _ => Err(stray_word()),
        };
        if let Err(refusal) = read {
            refusals.push(refusal);
            // The words after a bad flag were meant for it, and are no faults of their own.
            while line.next_value().is_some() {}
        }
    }
    (FlagList(line.flags), refusals)
}

struct Line<'a, Words: Iterator<Item = &'a str>> {
    words: Peekable<Words>,
    flags: Vec<Flag>,
}

impl<'a, Words: Iterator<Item = &'a str>> Line<'a, Words> {
    fn long_flag(&mut self, word: &str) -> Result<(), BadFlag> {
        let (written, joined) = word.split_once('=').map_or((word, None), |(name, value)| (name, Some(value)));
        let (name, takes) = table::find(written).ok_or_else(|| unknown(written))?;
        self.add(name, takes, joined)
    }

    /// `-sp text` is `-s` and `-p text`, and `-ptext` is `-p text`.
    fn short_flags(&mut self, word: &str) -> Result<(), BadFlag> {
        for (at, letter) in word.char_indices().skip(1) {
            let written = format!("-{letter}");
            let (name, takes) = table::find(&written).ok_or_else(|| unknown(&written))?;
            if takes != Takes::Nothing {
                let rest = &word[at + letter.len_utf8()..];
                return self.add(name, takes, (!rest.is_empty()).then(|| rest.strip_prefix('=').unwrap_or(rest)));
            }
            self.add(name, takes, None)?;
        }
        Ok(())
    }

    /// `joined` is a value in the flag's own word. A list ends with it: `--allow-tool=a b` is refused.
    fn add(&mut self, name: &'static str, takes: Takes, joined: Option<&str>) -> Result<(), BadFlag> {
        let values = match (takes, joined) {
            (Takes::Nothing, Some(_)) => {
                return Err(BadFlag::of(name, "takes no value", "Remove the `=` and what follows."));
            }
            (Takes::Nothing, None) => Vec::new(),
            (_, Some(value)) => vec![value.to_owned()],
            (Takes::Value, None) => {
                let fix = format!("Give one. A value that starts with `-` must be written `{name}=VALUE`.");
                vec![self.next_value().ok_or_else(|| BadFlag::of(name, "needs a value", fix))?]
            }
            (Takes::OptionalValue, None) => Vec::from_iter(self.next_value()),
            (Takes::List, None) => std::iter::from_fn(|| self.next_value()).collect(),
        };
        self.flags.push(Flag { name, values });
        Ok(())
    }

    fn next_value(&mut self) -> Option<String> {
        self.words.next_if(|word| !is_flag(word)).map(str::to_owned)
    }
}

fn is_flag(word: &str) -> bool {
    word.starts_with('-') && word != "-"
}

fn unknown(written: &str) -> BadFlag {
    let fix = nearest(written, table::names()).map_or("Remove it.".to_owned(), |meant| format!("Write `{meant}`."));
    BadFlag { code: DiagnosticCode::UnknownKey, cause: format!("the CLI has no flag {}", quoted(written)), fix }
}

/// The word is not quoted, since it may be a prompt or a secret.
fn stray_word() -> BadFlag {
    BadFlag {
        code: DiagnosticCode::InvalidValue,
        cause: "an argument belongs to no flag, and the CLI takes it for a sub-command".to_owned(),
        fix: "Leave out the program's name, give a prompt with `-p`, and quote a value that has spaces.".to_owned(),
    }
}
