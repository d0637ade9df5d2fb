//! Whom an install is for, and where each kind goes there.

mod kind;
pub(crate) mod layout;
mod name;

use std::sync::LazyLock;

pub use kind::DeclarationKind;
pub(crate) use name::{DISABLED, MANIFEST, TEMPORARY, is_cache, is_plain_path, kebab_name, name_after_folder};
use serde::{Deserialize, Serialize};

use crate::locations::{self as at, CONFIG_FOLDER, ConfigKind, Location, PROJECT_FOLDER, Scope};

/// The skills folder that Copilot shares with other tools, below the project or the home folder.
pub(crate) const SHARED_SKILLS: &str = at::SHARED_SKILLS.path;
/// Holds a plugin's lock. It is not `.github`, since one folder may be both a plugin and a project.
const PLUGINS_LOCK_FOLDER: &str = ".kendex-copilot";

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
    /// Everyone who loads one plugin. Paths start at the plugin's folder.
    Plugin,
}

crate::diagnostic::display_as_word!(InstallScope);

/// The files that others write too, in which the items of one kind are entries.
pub(crate) struct SharedFiles {
    /// The one to create.
    pub(crate) usual: String,
    /// All that an install may write, the one that Copilot prefers first.
    pub(crate) all: Vec<String>,
}

/// The places that an install writes to, as [`InstallScope`] spells paths.
struct ScopePaths {
    copilot: &'static str,
    /// What stands before `agents/` and its siblings.
    prefix: String,
    agents: String,
    hooks: String,
    skills: String,
    servers: SharedFiles,
    language_servers: SharedFiles,
    settings: Option<SharedFiles>,
    hook_files: Option<SharedFiles>,
}

impl SharedFiles {
    fn among(kind: ConfigKind, usual: Location) -> Self {
        Self { usual: usual.path.into(), all: at::of(kind, usual.scope).map(|file| file.path.into()).collect() }
    }

    fn of(usual: Location, preferred_first: &[Location]) -> Self {
        let place = |file: &Location| match file.scope {
            Scope::Config => format!("{CONFIG_FOLDER}/{}", file.path),
            _ => file.path.to_owned(),
        };
        Self { usual: place(&usual), all: preferred_first.iter().map(place).collect() }
    }

    fn only(file: Location) -> Self {
        Self::of(file, &[file])
    }
}

static IN_PROJECT: LazyLock<ScopePaths> = LazyLock::new(|| ScopePaths {
    copilot: PROJECT_FOLDER,
    prefix: format!("{PROJECT_FOLDER}/"),
    agents: at::PROJECT_AGENTS.path.into(),
    hooks: at::PROJECT_HOOKS.path.into(),
    skills: at::PROJECT_SKILLS.path.into(),
    servers: SharedFiles::among(ConfigKind::McpServers, at::PROJECT_MCP_SERVERS),
    language_servers: SharedFiles::only(at::PROJECT_LSP_SERVERS),
    settings: Some(SharedFiles::of(at::PROJECT_SETTINGS, &[at::LOCAL_SETTINGS, at::PROJECT_SETTINGS])),
    hook_files: None,
});

static AT_HOME: LazyLock<ScopePaths> = LazyLock::new(|| {
    let in_config = |location: Location| format!("{CONFIG_FOLDER}/{}", location.path);
    ScopePaths {
        copilot: CONFIG_FOLDER,
        prefix: format!("{CONFIG_FOLDER}/"),
        agents: in_config(at::USER_AGENTS),
        hooks: in_config(at::USER_HOOKS),
        skills: in_config(at::USER_SKILLS),
        servers: SharedFiles::only(at::USER_MCP_SERVERS),
        language_servers: SharedFiles::only(at::USER_LSP_SERVERS),
        settings: Some(SharedFiles::only(at::USER_SETTINGS)),
        hook_files: None,
    }
});

static IN_PLUGIN: LazyLock<ScopePaths> = LazyLock::new(|| ScopePaths {
    copilot: PLUGINS_LOCK_FOLDER,
    prefix: String::new(),
    agents: at::PLUGIN_AGENTS.path.into(),
    hooks: layout::HOOKS.into(),
    skills: at::PLUGIN_SKILLS.path.into(),
    servers: SharedFiles::of(at::PLUGIN_DOT_MCP_SERVERS, &[at::PLUGIN_DOT_MCP_SERVERS, at::PLUGIN_MCP_SERVERS]),
    language_servers: SharedFiles::among(ConfigKind::LspServers, at::PLUGIN_LSP_SERVERS),
    settings: None,
    hook_files: Some(SharedFiles::among(ConfigKind::Hooks, at::PLUGIN_NESTED_HOOKS)),
});

impl InstallScope {
    /// The folder that holds the lock. Except in a plugin, Copilot's own folders are in it too.
    pub(crate) fn copilot_folder(self) -> &'static str {
        self.paths().copilot
    }

    /// The place of a path such as `agents/a.agent.md`.
    pub(crate) fn place(self, relative: &str) -> String {
        format!("{}{relative}", self.paths().prefix)
    }

    /// The reverse of [`place`](Self::place).
    pub(crate) fn relative(self, place: &str) -> Option<&str> {
        place.strip_prefix(&self.paths().prefix)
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

    /// A plugin has only the one folder of skills.
    pub(crate) fn shared_skills_folder(self) -> &'static str {
        if self == Self::Plugin { self.own_skills_folder() } else { SHARED_SKILLS }
    }

    pub(crate) fn servers_file(self) -> &'static str {
        &self.paths().servers.usual
    }

    /// Where the items of this kind are entries, if they are. A plugin has one file for all its hooks.
    pub(crate) fn shared_files(self, kind: DeclarationKind) -> Option<&'static SharedFiles> {
        let paths = self.paths();
        match kind {
            DeclarationKind::McpServer => Some(&paths.servers),
            DeclarationKind::LspServer => Some(&paths.language_servers),
            DeclarationKind::BuiltInMcpServer | DeclarationKind::Plugin => paths.settings.as_ref(),
            DeclarationKind::Hook => paths.hook_files.as_ref(),
            _ => None,
        }
    }

    /// The kinds that have their entries in this file. There are none unless it is a shared file.
    pub(crate) fn kinds_in(self, place: &str) -> impl Iterator<Item = DeclarationKind> {
        let is_there = move |files: &SharedFiles| files.all.iter().any(|file| file == place);
        DeclarationKind::ALL.into_iter().filter(move |kind| self.shared_files(*kind).is_some_and(is_there))
    }

    fn paths(self) -> &'static ScopePaths {
        match self {
            Self::Project => &IN_PROJECT,
            Self::Global => &AT_HOME,
            Self::Plugin => &IN_PLUGIN,
        }
    }
}
