//! The rows of language servers and extensions.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::{Origin, Status};
use crate::{Map, Reason};

/// A language server.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct ResolvedLspServer {
    /// Its name.
    pub name: String,
    /// The program or shell command that starts it on this platform.
    pub command: Option<String>,
    /// That program's arguments.
    pub args: Vec<String>,
    /// The names of the variables that its entry sets. They can change what it does, as `NODE_OPTIONS` does.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub variables: Vec<String>,
    /// The folder in which it starts, as its entry writes it. Absent for the usual one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cwd: Option<String>,
    /// The extensions of the files that it is for, as written.
    pub file_extensions: Vec<String>,
    /// Its file.
    pub path: PathBuf,
    /// Its line, from 1.
    pub line: u32,
    /// What brought it in.
    pub origin: Origin,
    /// The id of the plugin that contributes it.
    pub plugin: Option<String>,
    /// Whether Copilot starts it when a file of its kind calls for it.
    pub status: Status,
    /// Why it is not active.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reason: Option<Reason>,
    /// For `diff_states`: a digest of each key of its entry, and of the `scripts` that it runs.
    #[serde(default, skip_serializing_if = "Map::is_empty")]
    pub digests: Map<String>,
}

/// An extension.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct ResolvedExtension {
    /// The CLI's id for it: `project:NAME`, `user:NAME` or `plugin:PLUGIN:NAME`.
    pub id: String,
    /// The name of its folder.
    pub name: String,
    /// Its program.
    pub path: PathBuf,
    /// What brought it in.
    pub origin: Origin,
    /// The id of the plugin that contributes it.
    pub plugin: Option<String>,
    /// Whether Copilot starts it.
    pub status: Status,
    /// Why it is not active.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reason: Option<Reason>,
    /// For `diff_states`: digests of its `text`, and of the other `files` in its folder.
    #[serde(default, skip_serializing_if = "Map::is_empty")]
    pub digests: Map<String>,
}
