//! The words of a command with the place of each letter, so that a path in one can be replaced where it stands.

use std::collections::BTreeMap;
use std::ops::Range;

use super::paths::PRINT_THE_ROOT;
use crate::shell::{self, Command, Dialect, RedirectionKind, Run, Task, program_name, task_of};

/// Stands in a word's text for what a `$(…)` prints.
pub(super) const OUTPUT: &str = "$?";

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
    pub(super) usage: Usage,
    /// Whether it is the first word of its command.
    pub(super) opens_a_command: bool,
    /// Whether PowerShell's `&` or `.` stands before it.
    is_called: bool,
}

/// What a command does with a word.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Usage {
    #[default]
    Argument,
    Program,
    /// A shell or an interpreter runs the file.
    Script,
    /// Bash runs it as a command line.
    Line,
    /// It follows a `>`.
    Output,
    /// A here-document that is not for a shell. No path in it can be replaced.
    Input,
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

pub(super) fn spliced(text: &str, mut splices: Vec<Splice>) -> String {
    splices.sort_by_key(|(range, _)| range.start);
    let (mut new, mut done) = (String::new(), 0);
    for (range, replacement) in splices {
        // The words of a `$(…)` go with the word around it, if that is replaced.
        let Some(kept) = text.get(done..range.start) else { continue };
        new += kept;
        new += &replacement;
        done = range.end;
    }
    new + &text[done..]
}

/// The words of a line, command by command.
pub(super) fn split(line: &str, syntax: Syntax) -> Vec<Word> {
    let mut words = split_from(line, 0, syntax);
    words.retain(|word| !word.range.is_empty());
    words
}

/// A program and its arguments, which no shell sees. Each word has the places of its own text.
pub(super) fn of_arguments<'t>(texts: impl Iterator<Item = &'t str>) -> Vec<Word> {
    let mut words =
        Vec::from_iter(texts.map(|text| Word::read(text, 0..text.len(), Syntax::Literal, &BTreeMap::new())));
    mark_usages(&mut words);
    words
}

fn split_from(line: &str, start: usize, syntax: Syntax) -> Vec<Word> {
    let dialect = match syntax {
        Syntax::Bash => Dialect::Bash,
        Syntax::PowerShell => Dialect::PowerShell,
        Syntax::Literal => return of_arguments([line].into_iter()),
    };
    let script = shell::parse(&line[start..], dialect);
    let in_line = |range: &Range<usize>| start + range.start..start + range.end;
    let substitutions =
        BTreeMap::from_iter(script.substitutions.iter().map(in_line).map(|range| (range.start, range.end)));
    let read = |range: &Range<usize>| Word::read(line, in_line(range), syntax, &substitutions);
    let mut all = Vec::new();
    for command in &script.commands {
        all.extend(assigned(command).map(|range| Word { opens_a_command: true, ..read(range) }));
        let written = command.words.iter().filter(|word| !word.range.is_empty());
        let mut words = Vec::from_iter(written.map(|word| read(&word.range)));
        mark_usages(&mut words);
        words.iter_mut().take(1).for_each(|first| first.is_called = command.keyword.is_some());
        let is_shell = words.iter().any(|word| ["sh", "bash", "zsh", "dash"].contains(&&*program_name(&word.text)));
        all.extend(words);
        for redirection in &command.redirections {
            let target = &redirection.target.range;
            match redirection.kind {
                RedirectionKind::Write => all.push(Word { usage: Usage::Output, ..read(target) }),
                RedirectionKind::Text if !is_shell => {
                    let text = Word::read(line, in_line(target), Syntax::Literal, &substitutions);
                    all.push(Word { usage: Usage::Input, ..text });
                }
                RedirectionKind::Text if start == 0 && target.start > 0 => {
                    all.extend(split_from(&line[..target.end], target.start, syntax));
                }
                _ => all.push(read(target)),
            }
        }
    }
    all
}

/// Each `NAME=value`, and the values of a list.
fn assigned(command: &Command) -> impl Iterator<Item = &Range<usize>> {
    command.assignments.iter().flat_map(|assignment| match assignment.is_list {
        true => Vec::from_iter(assignment.values.iter().map(|value| &value.range)),
        false => vec![&assignment.range],
    })
}

fn mark_usages(words: &mut [Word]) {
    /// How many words after an interpreter are searched for its script.
    const LOOKAHEAD: usize = 32;
    let Some(first) = words.first_mut() else { return };
    (first.opens_a_command, first.usage) = (true, Usage::Program);
    let texts = Vec::from_iter(words.iter().map(|word| word.text.clone()));
    let run = Run::of(&texts);
    if run.program_file().is_some() {
        words[texts.len() - run.words.len()].usage = Usage::Program;
    }
    let mut mark = |task: Option<Task<'_, String>>, end: usize| match task {
        Some(Task::Script { words: rest, .. }) => words[end - rest.len()].usage = Usage::Script,
        Some(Task::Line { words: rest, dialect: Dialect::Bash, .. }) => words[end - rest.len()].usage = Usage::Line,
        _ => {}
    };
    mark(run.task, texts.len());
    // A program that is no known wrapper may start an interpreter too, as `xargs` does. A `.` there is a folder.
    for (at, text) in texts.iter().enumerate().skip(1).filter(|(_, text)| *text != ".") {
        let end = texts.len().min(at + LOOKAHEAD);
        mark(task_of(&program_name(text), &texts[at + 1..end]), end);
    }
}

impl Word {
    /// Takes the quotes off a stretch of the line. `substitutions` has the start and the end of each `$(…)`.
    fn read(line: &str, range: Range<usize>, syntax: Syntax, substitutions: &BTreeMap<usize, usize>) -> Self {
        let escape = if syntax == Syntax::PowerShell { '`' } else { '\\' };
        let (mut at, mut quote, mut word) = (range.start, None, Self { range, ..Self::default() });
        while let Some(rest) = line.get(at..word.range.end).filter(|rest| !rest.is_empty()) {
            let mut letters = rest.chars();
            let (letter, next) = (letters.next().unwrap_or_default(), letters.next());
            let is_escaped = |next: &char| quote.is_none() || syntax != Syntax::Bash || "$\"\\`\n".contains(*next);
            let mut length = letter.len_utf8();
            match (substitutions.get(&at), next.filter(is_escaped)) {
                _ if syntax == Syntax::Literal => word.push_each(&rest[..length], at, None),
                (Some(end), _) => {
                    length = rest.len().min(end - at);
                    // One that prints the project's root is part of a path.
                    match PRINT_THE_ROOT.iter().any(|start| rest.starts_with(start)) {
                        true => word.push_each(&rest[..length], at, quote),
                        false => word.push(OUTPUT, at..at + length, quote),
                    }
                }
                _ if quote == Some(letter) => quote = None,
                _ if quote.is_none() && "\"'".contains(letter) => quote = Some(letter),
                (_, Some(next)) if letter == escape && quote != Some('\'') => {
                    length += next.len_utf8();
                    word.push(rest[1..length].trim_end_matches('\n'), at..at + length, quote);
                }
                _ => word.push_each(&rest[..length], at, quote),
            }
            at += length;
        }
        word
    }

    fn push_each(&mut self, text: &str, at: usize, quote: Option<char>) {
        for (offset, letter) in text.char_indices() {
            let end = offset + letter.len_utf8();
            self.push(&text[offset..end], at + offset..at + end, quote);
        }
    }

    fn push(&mut self, text: &str, range: Range<usize>, quote: Option<char>) {
        self.text += text;
        self.letters.extend(text.bytes().map(|_| Letter { range: range.clone(), quote }));
    }

    /// The name and the value of `NAME=value`.
    pub(super) fn assignment(&self) -> Option<(&str, &str)> {
        let is_name = |name: &str| !name.is_empty() && name.bytes().all(super::paths::is_in_a_name);
        self.text.split_once('=').filter(|(name, _)| is_name(name))
    }

    /// Whether the text from `at` on starts in double quotes, where bash does not split a variable's value.
    pub(super) fn is_in_double_quotes(&self, at: usize) -> bool {
        self.letters.get(at).is_some_and(|letter| letter.quote == Some('"'))
    }

    /// What puts `new` in place of a `part` of this word's text, in the line that it was read from.
    pub(super) fn splice(&self, part: Range<usize>, new: &NewText, syntax: Syntax) -> Option<Splice> {
        let (first, last) = (self.letters.get(part.start)?, self.letters.get(part.end.checked_sub(1)?)?);
        if syntax == Syntax::PowerShell && part.len() == self.text.len() {
            // Without the operator, PowerShell would print a quoted path rather than run it.
            let operator =
                if self.usage == Usage::Program && self.opens_a_command && !self.is_called { "& " } else { "" };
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
