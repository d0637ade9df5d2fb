use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::render::{Declarations, InstallScope};

/// What one owner wants installed in one scope. With no declarations, it asks for that owner's items to be removed.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct InstallRequest {
    /// The project's folder. For the global scope, the folder in which to judge whether the items are live.
    pub dir: PathBuf,
    /// The name of the tool that installs. A plan leaves the items of every other owner alone.
    pub owner: String,
    /// All that this owner wants in the scope. Its other installed items are removed.
    #[serde(default)]
    pub declarations: Declarations,
    /// Whom the install is for.
    #[serde(default)]
    pub scope: InstallScope,
    /// Replaces hand edits and the files of others, which go to the trash, and takes over other owners' items.
    #[serde(default)]
    pub overwrite: bool,
    /// Applies the items that are not blocked, where otherwise one blocked item stops all.
    #[serde(default)]
    pub partial: bool,
    /// Where journals and the trash are kept. The default is `kendex-copilot` in `$XDG_DATA_HOME` or `~/.local/share`.
    #[serde(default)]
    pub data_folder: Option<PathBuf>,
    /// How long an apply waits for another writer, in milliseconds.
    #[serde(default = "default_wait_ms")]
    pub wait_ms: u32,
}

impl InstallRequest {
    /// A request for the project in `dir`, which overwrites nothing.
    pub fn new(dir: impl Into<PathBuf>, owner: impl Into<String>, declarations: Declarations) -> Self {
        Self {
            dir: dir.into(),
            owner: owner.into(),
            declarations,
            scope: InstallScope::Project,
            overwrite: false,
            partial: false,
            data_folder: None,
            wait_ms: default_wait_ms(),
        }
    }
}

pub(super) fn default_wait_ms() -> u32 {
    3000
}
