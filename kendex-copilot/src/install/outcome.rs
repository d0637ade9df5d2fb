//! What planning, verifying and applying give back.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::request::InstallRequest;
use crate::render::DeclarationKind;
use crate::write::{InstallChange, InstallTarget};
use crate::{Diagnostic, Reason};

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

crate::diagnostic::display_as_word!(InstallState);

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
