//! One command of a line, in a form that a policy can judge.

use serde::{Deserialize, Serialize};

/// One start of a program, wherever it stands in the line. `sudo rm a` is two: that of `sudo`, and that of `rm`.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct ShellCommand {
    /// Its name without a folder or `.exe`, in lower case. A PowerShell alias gives its cmdlet, such as `remove-item`.
    pub program: String,
    /// The words after it, without quotes, and with known variables and globs expanded.
    pub arguments: Vec<String>,
    /// The names of its options, up to any `--`. `-fr` gives `-f` and `-r`, and `--color=no` gives `--color`. A cmdlet's
    /// common parameters have their whole names in lower case, such as `-recurse`.
    pub options: Vec<String>,
    /// False if a word is known only when the command runs. That word stays as it was written.
    pub is_known: bool,
}
