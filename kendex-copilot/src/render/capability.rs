//! What can be installed, and where it goes.

use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

use crate::locations::{
    self, CONFIG_FOLDER, Location, PROJECT_AGENTS, PROJECT_HOOKS, PROJECT_MCP_SERVERS, PROJECT_SETTINGS,
    PROJECT_SKILLS, USER_AGENTS, USER_HOOKS, USER_MCP_SERVERS, USER_SETTINGS, USER_SKILLS,
};

/// The skills folder that Copilot shares with other tools, below the project or the home folder.
pub(crate) const SHARED_SKILLS: &str = locations::SHARED_SKILLS.path;

/// Whom an install is for.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum InstallScope {
    /// Everyone who works in one project. Paths start at the project's folder.
    #[default]
    Project,
    /// One user, in every project. Paths start at the home folder, with `.copilot` for Copilot's config folder.
    Global,
}

/// The places that an install writes to, as [`InstallScope`] spells paths.
struct ScopePaths {
    copilot: String,
    agents: String,
    hooks: String,
    skills: String,
    servers: String,
    settings: String,
}

static IN_PROJECT: LazyLock<ScopePaths> = LazyLock::new(|| ScopePaths {
    copilot: PROJECT_AGENTS.path.split('/').next().unwrap_or_default().into(),
    agents: PROJECT_AGENTS.path.into(),
    hooks: PROJECT_HOOKS.path.into(),
    skills: PROJECT_SKILLS.path.into(),
    servers: PROJECT_MCP_SERVERS.path.into(),
    settings: PROJECT_SETTINGS.path.into(),
});

static AT_HOME: LazyLock<ScopePaths> = LazyLock::new(|| {
    let in_config = |location: Location| format!("{CONFIG_FOLDER}/{}", location.path);
    ScopePaths {
        copilot: CONFIG_FOLDER.into(),
        agents: in_config(USER_AGENTS),
        hooks: in_config(USER_HOOKS),
        skills: in_config(USER_SKILLS),
        servers: in_config(USER_MCP_SERVERS),
        settings: in_config(USER_SETTINGS),
    }
});

impl InstallScope {
    pub(crate) fn copilot_folder(self) -> &'static str {
        &self.paths().copilot
    }

    pub(crate) fn agents_folder(self) -> &'static str {
        &self.paths().agents
    }

    pub(crate) fn hooks_folder(self) -> &'static str {
        &self.paths().hooks
    }

    pub(crate) fn own_skills_folder(self) -> &'static str {
        &self.paths().skills
    }

    pub(crate) fn servers_file(self) -> &'static str {
        &self.paths().servers
    }

    pub(crate) fn settings_file(self) -> &'static str {
        &self.paths().settings
    }

    fn paths(self) -> &'static ScopePaths {
        match self {
            Self::Project => &IN_PROJECT,
            Self::Global => &AT_HOME,
        }
    }
}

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
    /// A slash command. Unsupported.
    Command,
    /// An extension of the pi agent. Unsupported.
    PiExtension,
    /// An output style. Unsupported.
    OutputStyle,
}

/// How far an install goes for one kind.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum InstallSupport {
    /// It is written, updated, disabled and removed.
    Managed,
    /// It is only switched on and off.
    Toggle,
    /// Copilot has no counterpart, and nothing is written.
    Unsupported,
}

crate::diagnostic::display_as_word!(InstallScope, DeclarationKind, InstallSupport);

/// One row of the capability table.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct InstallCapability {
    /// What is declared.
    pub kind: DeclarationKind,
    /// For whom.
    pub scope: InstallScope,
    /// How far an install goes.
    pub support: InstallSupport,
    /// The folders or the file that it writes, as [`InstallScope`] spells paths.
    pub paths: Vec<String>,
    /// The key that it edits, in a file that others write too.
    pub key: Option<String>,
}

/// What can be installed, for every kind and scope.
pub fn install_capabilities() -> Vec<InstallCapability> {
    use DeclarationKind::*;
    let kinds = [Agent, Skill, Hook, McpServer, BuiltInMcpServer, Plugin, Command, PiExtension, OutputStyle];
    let row = |kind: DeclarationKind, scope: InstallScope| {
        let (support, paths) = match kind {
            Agent => (InstallSupport::Managed, vec![scope.agents_folder()]),
            Skill => (InstallSupport::Managed, vec![SHARED_SKILLS, scope.own_skills_folder()]),
            Hook => (InstallSupport::Managed, vec![scope.hooks_folder()]),
            McpServer => (InstallSupport::Managed, vec![scope.servers_file()]),
            BuiltInMcpServer | Plugin => (InstallSupport::Toggle, vec![scope.settings_file()]),
            Command | PiExtension | OutputStyle => (InstallSupport::Unsupported, vec![]),
        };
        let paths = paths.into_iter().map(Into::into).collect();
        InstallCapability { kind, scope, support, paths, key: kind.shared_key().map(Into::into) }
    };
    kinds.into_iter().flat_map(|kind| [row(kind, InstallScope::Project), row(kind, InstallScope::Global)]).collect()
}

impl DeclarationKind {
    /// The file, which others write too, in which items of this kind are entries.
    pub(crate) fn shared_file(self, scope: InstallScope) -> Option<&'static str> {
        self.shared_key().map(|_| if self == Self::McpServer { scope.servers_file() } else { scope.settings_file() })
    }

    /// The key of a shared file under which items of this kind are entries.
    pub(crate) fn shared_key(self) -> Option<&'static str> {
        match self {
            Self::McpServer => Some("mcpServers"),
            Self::BuiltInMcpServer => Some("disabledMcpServers"),
            Self::Plugin => Some("enabledPlugins"),
            _ => None,
        }
    }
}
