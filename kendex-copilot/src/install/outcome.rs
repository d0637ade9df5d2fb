//! What planning, verifying and applying give back.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::request::InstallRequest;
use crate::diagnostic::debug_showing;
use crate::render::DeclarationKind;
use crate::{CliVersion, Diagnostic, Reason};

/// Everything that an apply would do, and what would come of it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct InstallPlan {
    /// The declared items, then the owner's orphans.
    pub items: Vec<InstallItem>,
    /// Every create, edit and removal, in order: a rollback's first, and the lock's last. A blocked item has none.
    pub changes: Vec<InstallChange>,
    /// Whether any item is blocked, so that only a `partial` request can be applied.
    pub blocked: bool,
    /// Notes on the plan as a whole. Those on one item are with that item.
    pub diagnostics: Vec<Diagnostic>,
    /// What was asked for.
    pub request: InstallRequest,
    /// Where it goes on this machine.
    pub target: InstallTarget,
}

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

/// One declared or installed item.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct InstallItem {
    /// What it is.
    pub kind: DeclarationKind,
    /// The name under which it is installed.
    pub name: String,
    /// How the disk compares with its declaration, before the plan is applied.
    pub state: InstallState,
    /// Whether the plan leaves it as it is, for the error among its diagnostics.
    pub blocked: bool,
    /// Whether it is declared as enabled.
    pub enabled: bool,
    /// The shared file that holds its entry, then its own files, the main one first. If it is already read, its source.
    pub paths: Vec<PathBuf>,
    /// Whether Copilot will load it and can start its commands: once the plan is applied, or for a verification now.
    pub live: bool,
    /// What holds it off, unless it is live.
    pub reason: Option<Reason>,
    /// The files of others whose items Copilot no longer loads because of this one.
    pub hides: Vec<PathBuf>,
    /// Its conflicts, and what Copilot cannot do as declared.
    pub diagnostics: Vec<Diagnostic>,
    /// Who has installed it, before the plan is applied.
    pub owner: Option<String>,
    /// If a hand edit or someone else's file blocks it: what `overwrite` would do there, from what is on disk to what is
    /// declared. An entry of a shared file is shown as if it were the only one.
    pub conflicts: Vec<InstallChange>,
}

/// How the disk compares with a declaration. An item with several findings has the one that is listed last.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum InstallState {
    /// It is as declared.
    Current,
    /// Copilot has no counterpart, and nothing is written.
    Unsupported,
    /// It is as installed, but its declaration has changed.
    Stale,
    /// It was never installed, or a part of it is gone.
    Missing,
    /// It is installed and no longer declared.
    Orphaned,
    /// It was changed by hand after the install.
    Edited,
    /// Something that this owner did not install is in its place.
    Unmanaged,
    /// Its declaration is invalid, its command could not start, or its place cannot be written.
    Refused,
    /// Copilot reads the file that it was imported from, and nothing is written.
    AlreadyRead,
}

impl InstallState {
    pub(super) fn gravity(self) -> u8 {
        self as u8
    }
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

crate::diagnostic::display_as_word!(InstallState, InstallAction);

/// How the disk compares with the declarations.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct InstallVerification {
    /// Whether every item is current, unsupported or already read, every one of them that is meant to load is live,
    /// and no apply was interrupted.
    pub clean: bool,
    /// The declared items, then the owner's orphans.
    pub items: Vec<InstallItem>,
    /// Notes on the scope as a whole.
    pub diagnostics: Vec<Diagnostic>,
}

/// What an apply did.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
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
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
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
