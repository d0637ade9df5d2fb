//! Where a write goes, what it would change, and what it did.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::CliVersion;
use crate::diagnostic::debug_showing;

/// The folders and the CLI that a plan was made for.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct InstallTarget {
    /// The project's or the plugin's folder, or for the global scope the home folder.
    pub root: PathBuf,
    /// The folder of the lock: the project's `.github`, Copilot's config folder, or a plugin's `.kendex-copilot`.
    pub copilot_folder: PathBuf,
    /// The folder of the journals and the trash.
    pub data_folder: PathBuf,
    /// The CLI that the files are rendered for.
    pub cli_version: CliVersion,
    /// The folder in which the write is asked for. An undo there takes it back, also if it changes the user's files.
    pub dir: Option<PathBuf>,
}

/// One file that an apply creates, edits or removes.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct InstallChange {
    /// What happens to it.
    pub action: InstallAction,
    /// The file, as Copilot finds it.
    pub path: PathBuf,
    /// The SHA-256 of its bytes now, if it exists.
    pub before: Option<String>,
    /// The SHA-256 of its bytes afterwards, if it stays.
    pub after: Option<String>,
    /// A unified diff for people, with secrets masked as by [`mask_secrets`](crate::mask_secrets). It is empty if only
    /// the mode changes. There is none of a binary file, nor, with a note, of one that is very large or cannot be masked.
    pub diff: Option<String>,
    /// Whether it undoes a step of an earlier apply that was interrupted.
    pub rollback: bool,
}

// Leaves out the diff, in which a script may hold a secret that no mask finds.
debug_showing!(InstallChange: action, path);

/// What happens to a file.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum InstallAction {
    /// It is new.
    Create,
    /// Its content or its mode changes.
    Edit,
    /// It goes to the trash.
    Remove,
}

crate::diagnostic::display_as_word!(InstallAction);

/// What an apply did.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct InstallOutcome {
    /// The files that it created, edited or removed.
    pub changed: Vec<PathBuf>,
    /// The folder with copies of what it removed or overwrote, if it did.
    pub trash: Option<PathBuf>,
    /// Whether it first rolled back an apply that had been interrupted.
    pub recovered: bool,
}

/// What an undo did.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct UndoOutcome {
    /// Whether there was a write to take back.
    pub undone: bool,
    /// The files that it put back or removed.
    pub changed: Vec<PathBuf>,
    /// The files that it left as they are, because they have changed since the write.
    pub spared: Vec<PathBuf>,
    /// The folder with copies of what it removed or overwrote, and of what the spared files were before the write.
    pub trash: Option<PathBuf>,
    /// Whether it found a write that had been interrupted.
    pub recovered: bool,
}
