//! The rows of the list of commands that a checkout can make Copilot run.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::Status;

/// Something that the checkout's own files can make Copilot run, fetch or connect to.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct CheckoutCommand {
    /// What it belongs to.
    pub kind: CommandKind,
    /// The hook's event, the name of the server or skill, the id of the extension or plugin, or git's key.
    pub name: String,
    /// The command line, the extension's file, the address or the allowed tools, before variables are expanded.
    pub command: String,
    /// The names of the variables that its entry sets. They can change what it does, as `NODE_OPTIONS` does.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub variables: Vec<String>,
    /// The folder in which it starts, unless that is the usual one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cwd: Option<String>,
    /// Whether Copilot leaves it out in a folder that is not trusted. If false, trust does not protect against it.
    pub needs_trust: bool,
    /// Whether it would run as things are now. The item's own row has the reason.
    pub status: Status,
    /// The file that gives it.
    pub path: PathBuf,
    /// Its line in that file, from 1.
    pub line: Option<u32>,
    /// The id of the agent with which it starts.
    pub agent: Option<String>,
    /// The id of the plugin that brings it.
    pub plugin: Option<String>,
}

/// What a [`CheckoutCommand`] belongs to.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum CommandKind {
    /// A hook that runs a command at its event.
    Hook,
    /// A hook that posts its payload to an address.
    HttpHook,
    /// An MCP server that is a program.
    McpServer,
    /// An MCP server at an address.
    RemoteMcpServer,
    /// A language server.
    LspServer,
    /// An extension, which is a JavaScript program.
    Extension,
    /// A plugin that Copilot fetches. What it runs cannot be known before that.
    PluginInstall,
    /// A prompt hook that types a shell command after `!`, or a slash command such as `/allow-all`.
    PromptHook,
    /// A skill's `allowed-tools`, which run without a question once the skill is used.
    AllowedTools,
    /// A program in the checkout's own git configuration, which `git status` or `git diff` starts.
    GitConfig,
}

crate::diagnostic::display_as_word!(CommandKind);
