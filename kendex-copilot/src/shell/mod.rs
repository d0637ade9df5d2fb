//! A bash or PowerShell command line as simple commands, words and redirections. Nothing is run or expanded here.
//!
//! The result is flat: whatever a line may run is in [`Script::commands`], be it in a loop, a function or `$(…)`.
//! [`Run`] says which program and which script one of those commands starts.

mod arguments;
mod bash;
mod builder;
mod cursor;
mod powershell;
mod programs;
#[cfg(test)]
mod tests;
mod word;

use std::ops::Range;

pub(crate) use arguments::{Arguments, AsArgument, lists};
pub(crate) use programs::{
    Interpreter, Run, Task, Wrapped, is_shell, package_of, program_name, script_ending, task_of,
};
pub(crate) use word::{Part, Word};

/// The program that stands before a PowerShell command that is only a value. It is `Write-Output`, spelt as nobody does.
pub(crate) const IMPLIED_PRINTING: &str = "write-Output";

/// The language of a command line.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Dialect {
    /// Bash, and the POSIX shells whose syntax it includes.
    Bash,
    PowerShell,
}

/// Reads a command line. Bad input gives the commands that could be read, and a [`Script::error`].
pub(crate) fn parse(text: &str, dialect: Dialect) -> Script {
    let mut builder = builder::Builder::new();
    match dialect {
        Dialect::Bash => bash::read(text, &mut builder),
        Dialect::PowerShell => powershell::read(text, &mut builder),
    }
    builder.script
}

/// A parsed command line.
#[derive(Debug, Default)]
pub(crate) struct Script {
    /// In the order in which they start, so a substitution comes before the command that uses its output.
    pub(crate) commands: Vec<Command>,
    /// For each shell, the one that started it. The first entry is the line's own shell, which names itself.
    pub(crate) parent_shells: Vec<usize>,
    /// The stretches within words that hold commands of their own, as `$(…)` does, with their brackets or backticks.
    pub(crate) substitutions: Vec<Range<usize>>,
    /// With their `#` or `<#`.
    pub(crate) comments: Vec<Range<usize>>,
    /// Why `commands` may be incomplete.
    pub(crate) error: Option<ParseError>,
}

/// A program with its arguments. `words` is empty for `a=b`, for a loop's variable and for `done > file`.
#[derive(Debug, Default)]
pub(crate) struct Command {
    /// Where bash's `time`, or PowerShell's `&` or `.`, stands before it.
    pub(crate) keyword: Option<Range<usize>>,
    pub(crate) assignments: Vec<Assignment>,
    pub(crate) words: Vec<Word>,
    pub(crate) redirections: Vec<Redirection>,
    /// What joins it to the next command of the same shell.
    pub(crate) separator: Separator,
    /// An index of [`Script::parent_shells`]. `(…)` and `$(…)` each start a shell.
    pub(crate) shell: usize,
    /// Whether it stands in a branch, a loop, a function or a block, where it may run often or never.
    pub(crate) in_block: bool,
}

/// `name=value`. An array or a loop gives the name several values.
#[derive(Debug)]
pub(crate) struct Assignment {
    pub(crate) name: String,
    /// Where `name=value` stands in bash. Empty for a loop's variable, and in PowerShell.
    pub(crate) range: Range<usize>,
    pub(crate) values: Vec<Word>,
    /// Whether the values are expanded as a program's arguments are, globs included. In `name=value` they are not.
    pub(crate) is_list: bool,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Separator {
    /// `;`, a new line or the end.
    #[default]
    Sequence,
    And,
    Or,
    Pipe,
    Background,
}

#[derive(Debug)]
pub(crate) struct Redirection {
    pub(crate) kind: RedirectionKind,
    /// Where the operator stands, with the number before it.
    pub(crate) operator: Range<usize>,
    pub(crate) target: Word,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum RedirectionKind {
    /// `< file`
    Read,
    /// `> file`, `>> file`, `&> file` or `<> file`
    Write,
    /// `2>&1` or `>&-`, which names no file.
    Descriptor,
    /// A here-document or `<<< text`. The target is the text itself.
    Text,
}

/// Why a line was not read whole.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub(crate) enum ParseError {
    #[error("it has {0} that is never closed")]
    Unclosed(&'static str),
    #[error("it has {0} where none can stand")]
    Unexpected(&'static str),
    #[error("it is nested more than {} levels deep", crate::limits::SHELL_NESTING)]
    TooDeep,
    #[error("it has more than {} words", crate::limits::DOCUMENT_NODES)]
    TooLong,
}
