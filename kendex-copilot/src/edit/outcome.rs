//! What planning an edit or fixes gives back.

use serde::{Deserialize, Serialize};

use crate::write::{InstallChange, InstallTarget};
use crate::{Diagnostic, FileEdit, Reason};

/// What a single edit or a set of fixes would change, and what would come of it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct EditPlan {
    /// The edits as data, for an editor's buffers. There are none if all is as asked already.
    pub edits: Vec<FileEdit>,
    /// Every file that an apply would create, edit or remove, with a diff.
    pub changes: Vec<InstallChange>,
    /// Whether Copilot will do as a single edit asks. For fixes, whether none is left out.
    pub takes_effect: bool,
    /// What stands in the way, unless it takes effect.
    pub reason: Option<Reason>,
    /// The findings whose fixes the plan makes.
    pub fixed: Vec<Diagnostic>,
    /// What else comes of it, and why a fix is left out.
    pub diagnostics: Vec<Diagnostic>,
    /// Where it is written. A plan for unsaved text has no target and no `changes`, and cannot be applied to the disk.
    pub target: Option<EditTarget>,
}

/// The folders that the files of an edit lie in.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct EditTarget {
    /// The project, if the plan concerns it.
    pub project: Option<InstallTarget>,
    /// The user's own configuration, if the plan concerns it.
    pub user: Option<InstallTarget>,
    /// How long an apply waits for another writer, in milliseconds.
    pub wait_ms: u32,
}
