//! What a caller wants of one headless run.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::permission::PermissionPattern;
use crate::Map;
use crate::diagnostic::debug_showing;
use crate::model::McpConfig;

/// The session that a run goes on with. A resumed session works in its original folder.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "kebab-case", rename_all_fields = "camelCase")]
#[non_exhaustive]
pub enum LaunchSession {
    /// An earlier session. If there is none, the run's outcome is `stale-session`.
    Resume {
        /// Its id, the first seven or more characters of that, or its name.
        id: String,
    },
    /// The session with this id, which is created if need be.
    ResumeOrCreate {
        /// A UUID.
        id: String,
    },
    /// The most recent session, or a new one if there is none.
    Latest,
    /// A new session under a random id. The launch has that id, so a run that is stopped can still be resumed.
    New,
}

/// Whether the working folder's hooks, MCP servers and settings load. No choice is saved.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum LaunchTrust {
    /// Only if the user has trusted the folder.
    #[default]
    Saved,
    /// Its hooks load in any case.
    Hooks,
    /// All of it loads. The CLI allows this for a new session only.
    Folder,
    /// All of it loads, in a resumed session too, and every tool is allowed.
    FolderAndTools,
}

/// Everything about a headless run but its prompt.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
#[non_exhaustive]
pub struct LaunchOptions {
    /// The CLI's executable. The default is `copilot`, found on `PATH`.
    pub program: Option<PathBuf>,
    /// The working folder. Relative attachments need it to be absolute.
    pub cwd: Option<PathBuf>,
    /// Standing instructions. The CLI has no flag for them, so they go ahead of the prompt in a `<context>` element.
    pub system_prompt: Option<String>,
    /// Files for this prompt. Images and documents are attached; others are listed, and their folders opened.
    pub attachments: Vec<PathBuf>,
    /// The model.
    pub model: Option<String>,
    /// The custom agent.
    pub agent: Option<String>,
    /// The session to go on with. The default is a new one.
    pub session: Option<LaunchSession>,
    /// A name for a new session.
    pub session_name: Option<String>,
    /// Whether the folder's own configuration loads.
    pub trust: LaunchTrust,
    /// Calls that may run. Nobody is asked about the rest: they are denied, unless they only read.
    pub allow: Vec<PermissionPattern>,
    /// Calls that may not run.
    pub deny: Vec<PermissionPattern>,
    /// Allows every tool. Paths and URLs are separate gates.
    pub allow_all_tools: bool,
    /// Allows every path.
    pub allow_all_paths: bool,
    /// Allows every URL.
    pub allow_all_urls: bool,
    /// More folders that tools may reach. Their `.github` skills and agents load too, and with trust their hooks.
    pub add_dirs: Vec<PathBuf>,
    /// If not empty, the only tools that the model sees, by its names for them.
    pub available_tools: Vec<String>,
    /// Tools or whole servers that the model does not see.
    pub excluded_tools: Vec<String>,
    /// The model sees no tool at all, and can only answer with text.
    pub no_tools: bool,
    /// More MCP servers, passed as an argument, which other users of the machine can see.
    pub mcp_config: Option<McpConfig>,
    /// Files of more MCP servers.
    pub mcp_config_files: Vec<PathBuf>,
    /// Starts none of Copilot's own MCP servers.
    pub disable_builtin_mcps: bool,
    /// Prints each message whole, with no deltas before it.
    pub disable_streaming: bool,
    /// More variables for the process.
    pub env: Map<String>,
    /// More arguments, passed last and unchecked.
    pub extra_args: Vec<String>,
}

// Leaves out whatever may hold a secret.
debug_showing!(LaunchOptions: cwd, model, session, trust, allow, deny);
