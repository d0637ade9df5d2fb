//! The script that a parser is filling, and the bounds on its size.

use std::ops::Range;

use super::{Command, ParseError, Script, Separator};
use crate::limits;

pub(super) struct Builder {
    pub(super) script: Script,
    /// The shell that runs the commands being read.
    shell: usize,
    /// The branches, loops, functions and blocks that are open.
    pub(super) blocks: usize,
    depth: usize,
    pieces: usize,
}

impl Builder {
    pub(super) fn new() -> Self {
        let script = Script { parent_shells: vec![0], ..Script::default() };
        Self { script, shell: 0, blocks: 0, depth: 0, pieces: 0 }
    }

    /// Keeps the first error of syntax. A limit replaces it, since a limit ends the reading.
    pub(super) fn fail(&mut self, error: ParseError) {
        let is_limit = matches!(error, ParseError::TooDeep | ParseError::TooLong);
        if self.script.error.is_none() || is_limit {
            self.script.error = Some(error);
        }
    }

    /// Counts one word or part of a word, and says whether reading may go on.
    pub(super) fn has_room(&mut self) -> bool {
        self.pieces += 1;
        if self.pieces > limits::DOCUMENT_NODES {
            self.fail(ParseError::TooLong);
        }
        !matches!(self.script.error, Some(ParseError::TooDeep | ParseError::TooLong))
    }

    /// Goes one level deeper, unless that is too deep. Every recursion passes here, which bounds the stack.
    pub(super) fn descend(&mut self) -> bool {
        if self.depth == limits::SHELL_NESTING {
            self.fail(ParseError::TooDeep);
            return false;
        }
        self.depth += 1;
        true
    }

    pub(super) fn ascend(&mut self) {
        self.depth -= 1;
    }

    pub(super) fn start_shell(&mut self) {
        self.script.parent_shells.push(self.shell);
        self.shell = self.script.parent_shells.len() - 1;
    }

    pub(super) fn end_shell(&mut self) {
        self.shell = self.script.parent_shells[self.shell];
    }

    pub(super) fn substituted(&mut self, range: Range<usize>) {
        self.script.substitutions.extend((!range.is_empty()).then_some(range));
    }

    /// Adds a command. An empty one is kept only for its operator, as after `(…)` in `(a) || b`.
    pub(super) fn add(&mut self, command: Command, separator: Separator) {
        let is_empty = command.words.is_empty() && command.assignments.is_empty() && command.redirections.is_empty();
        if !is_empty || separator != Separator::Sequence {
            self.script.commands.push(Command { separator, shell: self.shell, in_block: self.blocks > 0, ..command });
        }
    }
}
