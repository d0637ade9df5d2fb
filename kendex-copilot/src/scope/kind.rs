//! The kinds of items that a scope holds.

use serde::{Deserialize, Serialize};

use super::InstallScope;
use super::layout::{COMMANDS, EXTENSIONS, INSTRUCTIONS, MAIN_INSTRUCTIONS};
use crate::locations::ROOT_MANIFEST;

/// A kind of thing that can be declared.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum DeclarationKind {
    /// A custom agent.
    Agent,
    /// A skill.
    Skill,
    /// A hook.
    Hook,
    /// An MCP server.
    McpServer,
    /// The switch of one of Copilot's own MCP servers.
    BuiltInMcpServer,
    /// The switch of a plugin.
    Plugin,
    /// A slash command. Only a plugin has a place for one.
    Command,
    /// An extension of the pi agent. Unsupported.
    PiExtension,
    /// An output style. Unsupported.
    OutputStyle,
    /// An instruction file.
    Instructions,
    /// A language server.
    LspServer,
    /// One of Copilot's extensions.
    Extension,
    /// A plugin's `plugin.json`.
    Manifest,
}

crate::diagnostic::display_as_word!(DeclarationKind);

impl DeclarationKind {
    pub(crate) const ALL: [Self; 13] = [
        Self::Agent,
        Self::Skill,
        Self::Hook,
        Self::McpServer,
        Self::BuiltInMcpServer,
        Self::Plugin,
        Self::Command,
        Self::PiExtension,
        Self::OutputStyle,
        Self::Instructions,
        Self::LspServer,
        Self::Extension,
        Self::Manifest,
    ];

    pub(crate) fn is_supported_in(self, scope: InstallScope) -> bool {
        !self.usual_places(scope).is_empty()
    }

    /// Whether an install only turns items of this kind on and off.
    pub(crate) fn is_switch(self) -> bool {
        matches!(self, Self::BuiltInMcpServer | Self::Plugin)
    }

    pub(crate) fn is_server(self) -> bool {
        matches!(self, Self::McpServer | Self::LspServer)
    }

    /// Whether items of this kind can have commands.
    pub(crate) fn starts_programs(self) -> bool {
        self.is_server() || matches!(self, Self::Hook | Self::Agent)
    }

    /// The key of a shared file under which items of this kind are entries.
    pub(crate) fn shared_key(self) -> Option<&'static str> {
        match self {
            Self::McpServer => Some("mcpServers"),
            Self::LspServer => Some("lspServers"),
            Self::BuiltInMcpServer => Some("disabledMcpServers"),
            Self::Plugin => Some("enabledPlugins"),
            Self::Hook => Some("hooks"),
            _ => None,
        }
    }

    /// The folders and files that items of this kind go to. There are none if the scope cannot hold them.
    pub(crate) fn usual_places(self, scope: InstallScope) -> Vec<String> {
        let is_plugin = scope == InstallScope::Plugin;
        let mut places = match self {
            Self::Agent => vec![scope.agents_folder().into()],
            Self::Skill => vec![scope.shared_skills_folder().into(), scope.own_skills_folder().into()],
            Self::Hook => vec![scope.hooks_folder().into()],
            Self::Instructions if !is_plugin => vec![scope.place(INSTRUCTIONS), scope.place(MAIN_INSTRUCTIONS)],
            Self::Extension => vec![scope.place(EXTENSIONS)],
            Self::Command if is_plugin => vec![scope.place(COMMANDS)],
            Self::Manifest if is_plugin => vec![ROOT_MANIFEST.path.into()],
            _ => Vec::new(),
        };
        places.dedup();
        places.extend(scope.shared_files(self).map(|files| files.usual.clone()));
        places
    }
}
