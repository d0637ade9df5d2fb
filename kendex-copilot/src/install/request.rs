use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::render::{DeclarationKind, Declarations, InstallScope};
use crate::write::default_wait_ms;

/// What one owner wants installed in one scope. With no declarations, it asks for that owner's items to be removed.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct InstallRequest {
    /// The project's or the plugin's folder. For the global scope, the folder in which to judge whether the items are live.
    pub dir: PathBuf,
    /// The name of the tool that installs. A plan leaves the items of every other owner alone.
    pub owner: String,
    /// All that this owner wants in the scope. Its other installed items are removed, unless it asks to keep them.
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
    pub data_folder: Option<PathBuf>,
    /// How long an apply waits for another writer, in milliseconds.
    #[serde(default = "default_wait_ms")]
    pub wait_ms: u32,
    /// Leaves the owner's other items as they are, so that the declarations only add and update.
    #[serde(default)]
    pub keep_others: bool,
    /// Items to remove. If any are named, the owner's other items stay, as with `keep_others`.
    #[serde(default)]
    pub remove: Vec<ItemName>,
    /// The file in which a project gets its MCP servers.
    #[serde(default)]
    pub servers_file: ServersFile,
    /// Writes a project's switches to `settings.local.json`, which is for one person, in place of `settings.json`.
    #[serde(default)]
    pub local_settings: bool,
    /// Installs an item even if Copilot already reads the file that it was imported from.
    #[serde(default)]
    pub allow_second_copy: bool,
    /// Installs an item of Copilot's own format although its command could not start on this machine. It is then not live.
    #[serde(default)]
    pub allow_unstartable: bool,
}

/// One installed item.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ItemName {
    /// What it is.
    pub kind: DeclarationKind,
    /// Its name, as it was declared or as it is installed.
    pub name: String,
}

impl ItemName {
    /// The item of this kind and name.
    pub fn new(kind: DeclarationKind, name: impl Into<String>) -> Self {
        Self { kind, name: name.into() }
    }
}

/// The file in which a project gets its MCP servers. If `.mcp.json` exists, Copilot does not read the other.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum ServersFile {
    /// `.mcp.json` if the project has one, and otherwise `.github/mcp.json`.
    #[default]
    Auto,
    /// `.github/mcp.json`, which no other program reads.
    Github,
    /// `.mcp.json`, which Claude Code and VS Code read too.
    Root,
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
            keep_others: false,
            remove: Vec::new(),
            servers_file: ServersFile::Auto,
            local_settings: false,
            allow_second_copy: false,
            allow_unstartable: false,
        }
    }
}
