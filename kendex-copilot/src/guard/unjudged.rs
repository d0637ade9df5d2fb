//! What a guard could not work out about a command.

use serde::{Deserialize, Serialize};

/// A part of a command whose writes could not be worked out.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Unjudged {
    /// What is unknown.
    pub kind: UnjudgedKind,
    /// The same for people, as a clause in lower case.
    pub message: String,
}

/// What is unknown about a command.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum UnjudgedKind {
    /// Its syntax is broken, or it is past a limit.
    Unreadable,
    /// What it runs is decided at run time, as in `eval "$line"` or `curl … | sh`.
    UnknownCommand,
    /// A path that it writes is decided at run time, as in `rm "$file"`.
    UnknownPath,
    /// Copilot's configuration may change: an archive, a patch or a git revision decides what is written in a folder
    /// that holds it, or a program that is not known is given one of its files.
    UnknownFiles,
    /// It runs a program, a script or code that may write anything, such as `make`. Most commands do.
    Program,
    /// Git may bring in commits that the checkout does not have yet, as with `git pull`. Those that it has leave
    /// Copilot's configuration as it is.
    Upstream,
}

crate::diagnostic::display_as_word!(UnjudgedKind);

impl Unjudged {
    pub(super) fn new(kind: UnjudgedKind, message: impl Into<String>) -> Self {
        Self { kind, message: message.into() }
    }
}
