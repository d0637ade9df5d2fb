//! The words of a command line as flags with their values, read as the CLI reads them.

use std::iter::Peekable;

use super::Refusal;
use super::table::{self, Takes};
use crate::DiagnosticCode;
use crate::diagnostic::{nearest, quoted};

/// One use of a flag, under its full name.
#[derive(Debug)]
pub(super) struct Flag {
    pub(super) name: &'static str,
    pub(super) values: Vec<String>,
}

/// It reads on after a fault, so that the rest of the state still shows what the other flags do.
pub(super) fn read(words: &[String]) -> (Vec<Flag>, Vec<Refusal>) {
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
    (line.flags, refusals)
}

struct Line<'a, Words: Iterator<Item = &'a str>> {
    words: Peekable<Words>,
    flags: Vec<Flag>,
}

impl<'a, Words: Iterator<Item = &'a str>> Line<'a, Words> {
    fn long_flag(&mut self, word: &str) -> Result<(), Refusal> {
        let (written, joined) = word.split_once('=').map_or((word, None), |(name, value)| (name, Some(value)));
        let (name, takes) = table::find(written).ok_or_else(|| unknown(written))?;
        self.add(name, takes, joined)
    }

    /// `-sp text` is `-s` and `-p text`, and `-ptext` is `-p text`.
    fn short_flags(&mut self, word: &str) -> Result<(), Refusal> {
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
    fn add(&mut self, name: &'static str, takes: Takes, joined: Option<&str>) -> Result<(), Refusal> {
        let values = match (takes, joined) {
            (Takes::Nothing, Some(_)) => {
                return Err(Refusal::of(name, "takes no value", "Remove the `=` and what follows."));
            }
            (Takes::Nothing, None) => Vec::new(),
            (_, Some(value)) => vec![value.to_owned()],
            (Takes::Value, None) => {
                let fix = format!("Give one. A value that starts with `-` must be written `{name}=VALUE`.");
                vec![self.next_value().ok_or_else(|| Refusal::of(name, "needs a value", fix))?]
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

fn unknown(written: &str) -> Refusal {
    let fix = nearest(written, table::names()).map_or("Remove it.".to_owned(), |meant| format!("Write `{meant}`."));
    Refusal { code: DiagnosticCode::UnknownKey, cause: format!("the CLI has no flag {}", quoted(written)), fix }
}

/// The word is not quoted, since it may be a prompt or a secret.
fn stray_word() -> Refusal {
    Refusal {
        code: DiagnosticCode::InvalidValue,
        cause: "an argument belongs to no flag, and the CLI takes it for a sub-command".to_owned(),
        fix: "Leave out the program's name, give a prompt with `-p`, and quote a value that has spaces.".to_owned(),
    }
}
