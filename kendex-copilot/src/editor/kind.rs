//! Which kind of document a path is.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::files::{FileSystem, locate};
use crate::locations::{self, ConfigKind, Layout, Location, Scope};
use crate::paths::normalize;
use crate::{Options, Result, State, Workspace};

/// A kind of file that Copilot reads. Files of one kind have the same syntax and the same keys.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum DocumentKind {
    /// A custom agent.
    Agent,
    /// A skill's `SKILL.md`.
    Skill,
    /// A slash command, which has the keys of a skill.
    Command,
    /// Instructions whose frontmatter says where they apply.
    Instructions,
    /// Instructions without keys, such as `AGENTS.md`.
    PlainInstructions,
    /// A hook file.
    Hooks,
    /// The user's `settings.json`.
    UserSettings,
    /// A repository's settings, in `.github/copilot`.
    RepositorySettings,
    /// A repository's settings in `.claude`, of which Copilot reads a few keys.
    ClaudeSettings,
    /// The CLI's own `config.json`.
    CliConfig,
    /// The approvals that the user has saved.
    Permissions,
    /// A file of MCP servers.
    McpServers,
    /// A file of language servers.
    LspServers,
    /// A file of an extension.
    Extension,
    /// A plugin's manifest.
    PluginManifest,
    /// A marketplace's catalog.
    Marketplace,
    /// `allowed_models.txt`.
    AllowedModels,
    /// Enterprise policy's `managed-settings.json`.
    Policy,
}

crate::diagnostic::display_as_word!(DocumentKind);

impl DocumentKind {
    pub(super) fn has_frontmatter(self) -> bool {
        matches!(self, Self::Agent | Self::Skill | Self::Command | Self::Instructions)
    }

    fn at(location: &Location) -> Self {
        match location.kind {
            ConfigKind::Agent => Self::Agent,
            ConfigKind::Skill => Self::Skill,
            ConfigKind::Command => Self::Command,
            ConfigKind::Instructions if location.layout == Layout::File => Self::PlainInstructions,
            ConfigKind::Instructions => Self::Instructions,
            ConfigKind::Hooks => Self::Hooks,
            ConfigKind::Settings if location.scope == Scope::Config => Self::UserSettings,
            ConfigKind::Settings if location.path.starts_with(locations::CLAUDE_FOLDER) => Self::ClaudeSettings,
            ConfigKind::Settings => Self::RepositorySettings,
            ConfigKind::CliConfig => Self::CliConfig,
            ConfigKind::Permissions => Self::Permissions,
            ConfigKind::McpServers => Self::McpServers,
            ConfigKind::LspServers => Self::LspServers,
            ConfigKind::Extension => Self::Extension,
            ConfigKind::Plugin => Self::PluginManifest,
            ConfigKind::Marketplace => Self::Marketplace,
            ConfigKind::AllowedModels => Self::AllowedModels,
            ConfigKind::Policy => Self::Policy,
        }
    }
}

/// The kind of document that a file in this place is, or `None` if Copilot reads no such file there.
///
/// The file need not exist, and it need not load: a shadowed agent is still an agent. For the folders that settings
/// name, ask a [`Workspace`].
pub fn document_kind(path: impl AsRef<Path>, options: &Options) -> Option<DocumentKind> {
    let path = normalize(std::path::absolute(path).ok()?);
    kind_in(&options.files(path.parent()?), &path, options)
}

impl Workspace {
    /// [`document_kind`], which here also knows the folders that settings and plugins name.
    pub fn document_kind(&mut self, path: impl AsRef<Path>) -> Result<Option<DocumentKind>> {
        let (files, cwd, options) = self.view();
        let path = normalize(cwd.join(path));
        let real = locate(files, &path);
        match kind_in(files, &path, options).or_else(|| kind_in(files, &real, options)) {
            Some(kind) => Ok(Some(kind)),
            None => {
                let state = self.exact_state()?;
                Ok(kind_in_listed_folder(&state, &real).or_else(|| kind_of_row(&state, &[path, real])))
            }
        }
    }
}

fn kind_in(files: &dyn FileSystem, path: &Path, options: &Options) -> Option<DocumentKind> {
    let cwd = path.parent()?;
    let (home, config) = (options.home_folder(cwd), options.config_folder(cwd));
    let is_base = |location: &Location, base: &Path| match location.scope {
        // cases/settings/claude-home-is-no-project
        Scope::Project => !(home.as_deref() == Some(base) && location.path.starts_with(locations::CLAUDE_FOLDER)),
        Scope::Config => config.as_deref() == Some(base),
        Scope::Home => home.as_deref() == Some(base),
        Scope::Policy => options.policy_dir.as_deref() == Some(base),
        Scope::Marketplace => true,
        Scope::Plugin if location.kind == ConfigKind::Plugin => true,
        Scope::Plugin => locations::of(ConfigKind::Plugin, Scope::Plugin).any(|at| files.kind(&at.under(base)).is_ok()),
    };
    // The files of an installed plugin are told apart by the rows for a plugin's own folder.
    let candidates = locations::ALL.iter().filter(|location| **location != locations::INSTALLED_PLUGINS);
    let holding = candidates.filter(|location| bases(location, path).any(|base| is_base(location, base)));
    // The longest path wins: `.github/agents/AGENTS.md` is an agent, and `.github/hooks/plugin.json` a hook file.
    holding.max_by_key(|location| (location.layout != Layout::File, location.path.len())).map(DocumentKind::at)
}

/// The folders for which this location would take in the file.
fn bases<'a>(location: &'a Location, path: &'a Path) -> impl Iterator<Item = &'a Path> {
    let name = path.file_name().and_then(|name| name.to_str()).unwrap_or_default();
    let depths = match location.layout {
        _ if !location.layout.accepts(name) => 0..0,
        Layout::File => 0..1,
        layout if layout.is_recursive() => 1..usize::MAX,
        _ => 1..2,
    };
    let places = path.ancestors().take(depths.end).skip(depths.start).filter(|place| place.ends_with(location.path));
    places.filter_map(|place| place.ancestors().nth(location.path.split('/').count()))
}

/// The settings that list more folders, and what those hold.
const LISTED_FOLDERS: [(&str, Layout, DocumentKind); 4] = [
    ("skillDirectories", Layout::Bundles, DocumentKind::Skill),
    ("agentDirectories", Layout::Agents, DocumentKind::Agent),
    ("instructionDirectories", Layout::ListedInstructions, DocumentKind::Instructions),
    ("hookDirectories", Layout::HookFiles, DocumentKind::Hooks),
];

/// A file that is still empty may have no row yet.
fn kind_in_listed_folder(state: &State, path: &Path) -> Option<DocumentKind> {
    let name = path.file_name()?.to_str()?;
    let lists = |key: &str| {
        let entries = state.settings.get(key).into_iter().flat_map(|setting| &setting.parts);
        entries
            .filter_map(|part| part.value.as_str())
            .any(|entry| path.starts_with(normalize(state.roots.root.join(entry))))
    };
    LISTED_FOLDERS.iter().find(|(key, layout, _)| layout.accepts(name) && lists(key)).map(|(.., kind)| *kind)
}

fn kind_of_row(state: &State, spellings: &[PathBuf]) -> Option<DocumentKind> {
    let agents = state.agents.iter().map(|row| (&row.path, DocumentKind::Agent));
    let skills = state.skills.iter().map(|row| match row.path.ends_with(locations::SKILL_FILE) {
        true => (&row.path, DocumentKind::Skill),
        false => (&row.path, DocumentKind::Command),
    });
    let instructions = state.instructions.iter().map(|row| (&row.path, DocumentKind::Instructions));
    let hooks = state.hooks.iter().map(|row| (&row.path, DocumentKind::Hooks));
    let servers = state.mcp_servers.iter().flat_map(|row| &row.path).map(|path| (path, DocumentKind::McpServers));
    let mut rows = agents.chain(skills).chain(instructions).chain(hooks).chain(servers);
    rows.find(|(path, _)| spellings.contains(path)).map(|(_, kind)| kind)
}
