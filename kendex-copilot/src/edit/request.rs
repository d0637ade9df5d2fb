//! What a caller asks for.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::model::SettingsLayer;
use crate::write::default_wait_ms;
use crate::{Diagnostic, Value};

/// One change to Copilot's configuration, whoever wrote that.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct EditRequest {
    /// The folder that Copilot starts in. Relative paths in the edit start here.
    pub dir: PathBuf,
    /// What to change.
    pub edit: ConfigEdit,
    /// The settings file to change. By default the library picks one in which the edit counts.
    pub layer: Option<SettingsLayer>,
    /// Where journals and the trash are kept. The default is that of an install.
    pub data_folder: Option<PathBuf>,
    /// How long an apply waits for another writer, in milliseconds.
    #[serde(default = "default_wait_ms")]
    pub wait_ms: u32,
}

impl EditRequest {
    /// A request that leaves the choice of the file to the library.
    pub fn new(dir: impl Into<PathBuf>, edit: ConfigEdit) -> Self {
        Self { dir: dir.into(), edit, layer: None, data_folder: None, wait_ms: default_wait_ms() }
    }
}

/// Findings to fix in one folder.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct FixRequest {
    /// The project's folder. Nothing outside it is changed.
    pub dir: PathBuf,
    /// The findings. Those without `edits` are passed over, and of two fixes that overlap the earlier is made.
    pub diagnostics: Vec<Diagnostic>,
    /// Whether to make the unsafe fixes too.
    #[serde(default)]
    pub unsafe_fixes: bool,
    /// Where journals and the trash are kept. The default is that of an install.
    pub data_folder: Option<PathBuf>,
    /// How long an apply waits for another writer, in milliseconds.
    #[serde(default = "default_wait_ms")]
    pub wait_ms: u32,
}

impl FixRequest {
    /// A request to make the safe fixes of these findings.
    pub fn new(dir: impl Into<PathBuf>, diagnostics: impl Into<Vec<Diagnostic>>) -> Self {
        Self {
            dir: dir.into(),
            diagnostics: diagnostics.into(),
            unsafe_fixes: false,
            data_folder: None,
            wait_ms: default_wait_ms(),
        }
    }
}

/// What a single edit does.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "kebab-case", rename_all_fields = "camelCase")]
#[non_exhaustive]
pub enum ConfigEdit {
    /// Gives a setting a value.
    SetSetting {
        /// Its name, such as `model`. Dots lead into an object, as in `ide.autoConnect`.
        key: String,
        /// Its new value.
        value: Value,
    },
    /// Removes a setting from the request's layer, or else from every settings file that has it.
    UnsetSetting {
        /// Its name, such as `model`. Dots lead into an object.
        key: String,
    },
    /// Adds a folder to those that the user trusts.
    TrustFolder {
        /// The folder, which must exist.
        path: PathBuf,
    },
    /// Makes a marketplace of plugins known.
    AddMarketplace {
        /// The name by which its plugins are switched on, as in `PLUGIN@NAME`.
        name: String,
        /// A folder, `OWNER/REPOSITORY` on GitHub, or the URL of a git repository.
        source: String,
    },
    /// Makes Copilot read one more folder.
    AddDirectory {
        /// What the folder holds.
        holds: DirectoryKind,
        /// The folder. Only one of skills may lie outside the checkout.
        path: PathBuf,
    },
    /// Switches a skill or a command on or off.
    SwitchSkill {
        /// Its `name` in the state.
        name: String,
        /// Whether it should be on.
        enabled: bool,
    },
    /// Lets the model hand work to an agent, or keeps it from that. A person can pick the agent either way.
    SwitchAgent {
        /// Its `id` in the state, or the name of one of Copilot's own.
        id: String,
        /// Whether it should be on.
        enabled: bool,
    },
    /// Switches one hook on or off.
    SwitchHook {
        /// Its `key` in the state.
        key: String,
        /// Whether it should be on.
        enabled: bool,
    },
    /// Switches an MCP server on or off, one of Copilot's own included.
    SwitchMcpServer {
        /// Its `name` in the state.
        name: String,
        /// Whether it should be on.
        enabled: bool,
    },
    /// Switches a plugin on or off.
    SwitchPlugin {
        /// Its `id` in the state.
        id: String,
        /// Whether it should be on.
        enabled: bool,
    },
}

/// What a folder that the settings list may hold.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum DirectoryKind {
    /// Skills.
    Skills,
    /// Custom agents.
    Agents,
    /// Instruction files.
    Instructions,
    /// Hook files.
    Hooks,
}

impl DirectoryKind {
    /// The setting that lists such folders.
    pub(super) fn key(self) -> &'static str {
        match self {
            Self::Skills => "skillDirectories",
            Self::Agents => "agentDirectories",
            Self::Instructions => "instructionDirectories",
            Self::Hooks => "hookDirectories",
        }
    }
}

impl ConfigEdit {
    /// Only a switch has one.
    pub(super) fn opposite(&self) -> Option<Self> {
        let mut opposite = self.clone();
        match &mut opposite {
            Self::SwitchSkill { enabled, .. }
            | Self::SwitchAgent { enabled, .. }
            | Self::SwitchHook { enabled, .. }
            | Self::SwitchMcpServer { enabled, .. }
            | Self::SwitchPlugin { enabled, .. } => *enabled = !*enabled,
            _ => return None,
        }
        Some(opposite)
    }
}
