//! The one table of places where Copilot looks for its files.
//!
//! Resolving, rendering, installing and the guard all take their paths from here. Within one kind and scope, the
//! order of the table is the order in which Copilot looks.

mod config_folder;
mod layout;

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

pub(crate) use config_folder::{COPILOTS_OWN, looks_like_config_folder};
pub(crate) use layout::{EXTENSION_FILES, Layout, SKILL_FILE, is_notes};

/// The configuration folder's name in the home folder, unless `COPILOT_HOME` moves it.
pub(crate) const CONFIG_FOLDER: &str = ".copilot";
/// The folder of a project that holds most of Copilot's files.
pub(crate) const PROJECT_FOLDER: &str = ".github";
/// Claude Code's folder, of which Copilot reads a part.
pub(crate) const CLAUDE_FOLDER: &str = ".claude";

/// A kind of file that Copilot reads.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum ConfigKind {
    /// A skill's `SKILL.md`, or the folder that holds it.
    Skill,
    /// A Markdown file that Copilot offers as a slash command.
    Command,
    /// A custom agent. It may carry hooks and servers of its own.
    Agent,
    /// Instructions for the model.
    Instructions,
    /// A hook file.
    Hooks,
    /// A settings file. It may carry hooks and switch plugins on.
    Settings,
    /// The CLI's own `config.json`, which holds trust and the records of installed plugins.
    CliConfig,
    /// The approvals that the user has saved.
    Permissions,
    /// A file of MCP servers.
    McpServers,
    /// A file of language servers.
    LspServers,
    /// An extension, which is a JavaScript program.
    Extension,
    /// A plugin's manifest, or a file of an installed plugin.
    Plugin,
    /// A marketplace's catalog.
    Marketplace,
    /// The list of models that a repository allows.
    AllowedModels,
    /// Enterprise policy's `managed-settings.json`.
    Policy,
}

crate::diagnostic::display_as_word!(ConfigKind);

/// The folder that a location's path starts at.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Scope {
    /// A project. Each kind decides which of its folders count: the root, the working folder or those between.
    Project,
    /// The configuration folder.
    Config,
    /// The home folder.
    Home,
    /// A plugin's folder.
    Plugin,
    /// A marketplace's folder.
    Marketplace,
    /// The system's policy folder.
    Policy,
}

/// The most that a file in a location can do.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Power {
    /// It only adds to what the model reads.
    Informs,
    /// It changes what Copilot permits.
    Permits,
    /// It can make Copilot start a program.
    Starts,
}

/// A file or folder that Copilot reads without being told to.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Location {
    pub(crate) kind: ConfigKind,
    pub(crate) scope: Scope,
    /// From the scope's folder, with `/`.
    pub(crate) path: &'static str,
    pub(crate) layout: Layout,
    pub(crate) power: Power,
}

impl Location {
    /// Its path, where `base` is the folder of its scope.
    pub(crate) fn under(&self, base: &Path) -> PathBuf {
        crate::paths::below(base, self.path)
    }
}

/// The locations of one kind in one scope, in the order in which Copilot looks.
pub(crate) fn of(kind: ConfigKind, scope: Scope) -> impl Iterator<Item = &'static Location> + Clone {
    ALL.iter().filter(move |location| location.kind == kind && location.scope == scope)
}

/// Each part of a plugin, with the other paths in a plugin at which people put it.
pub(crate) const STRAYS_IN_A_PLUGIN: [(&Location, &[&str]); 5] = [
    (&PLUGIN_SKILLS, &["skill", ".github/skills", ".agents/skills", ".claude/skills"]),
    (&PLUGIN_COMMANDS, &["command", "prompts", ".claude/commands"]),
    (&PLUGIN_AGENTS, &["agent", ".github/agents", ".claude/agents"]),
    (
        &PLUGIN_NESTED_HOOKS,
        &["hooks.json", "hook.json", "hooks/hook.json", ".github/hooks/hooks.json", ".github/hooks.json"],
    ),
    (&PLUGIN_DOT_MCP_SERVERS, &["mcp.json", "mcp-config.json", ".github/mcp.json", ".vscode/mcp.json"]),
];
/// Where other programs than Claude Code keep a plugin's manifest. Copilot reads neither.
pub(crate) const FOREIGN_MANIFEST_FOLDERS: [&str; 2] = [".codex-plugin", ".cursor-plugin"];

/// Gives each row a constant, and lists all rows in `ALL`.
macro_rules! locations {
    ($($name:ident: $kind:ident, $scope:ident, $path:literal, $layout:ident, $power:ident;)*) => {
        $(pub(crate) const $name: Location = Location {
            kind: ConfigKind::$kind,
            scope: Scope::$scope,
            path: $path,
            layout: Layout::$layout,
            power: Power::$power,
        };)*
        pub(crate) const ALL: &[Location] = &[$($name),*];
    };
}

// Each row is a name, then the kind, the scope, the path, the layout and the power.
locations! {
    // cases/skills/roots, cases/skills/clash-project-roots, cases/skills/commands
    // Their `allowed-tools` grants tools in an interactive session
    // (tests/live/test_guards.py, `test_a_skill_can_grant_tools_in_an_interactive_session`).
    PROJECT_SKILLS: Skill, Project, ".github/skills", Bundles, Permits;
    SHARED_SKILLS: Skill, Project, ".agents/skills", Bundles, Permits;
    CLAUDE_SKILLS: Skill, Project, ".claude/skills", Bundles, Permits;
    USER_SKILLS: Skill, Config, "skills", Bundles, Permits;
    USER_SHARED_SKILLS: Skill, Home, ".agents/skills", Bundles, Permits;
    PLUGIN_SKILLS: Skill, Plugin, "skills", Bundles, Permits;
    CLAUDE_COMMANDS: Command, Project, ".claude/commands", Commands, Permits;
    PLUGIN_COMMANDS: Command, Plugin, "commands", Commands, Permits;

    // cases/agents/roots
    PROJECT_AGENTS: Agent, Project, ".github/agents", Agents, Starts;
    CLAUDE_AGENTS: Agent, Project, ".claude/agents", Agents, Starts;
    USER_AGENTS: Agent, Config, "agents", Agents, Starts;
    PLUGIN_AGENTS: Agent, Plugin, "agents", PluginAgents, Starts;

    // cases/instructions/roots, cases/instructions/claude-rules
    REPOSITORY_INSTRUCTIONS: Instructions, Project, ".github/copilot-instructions.md", File, Informs;
    AGENTS_FILE: Instructions, Project, "AGENTS.md", File, Informs;
    CLAUDE_FILE: Instructions, Project, "CLAUDE.md", File, Informs;
    NESTED_CLAUDE_FILE: Instructions, Project, ".claude/CLAUDE.md", File, Informs;
    GEMINI_FILE: Instructions, Project, "GEMINI.md", File, Informs;
    SCOPED_INSTRUCTIONS: Instructions, Project, ".github/instructions", Instructions, Informs;
    CLAUDE_RULES: Instructions, Project, ".claude/rules", Rules, Informs;
    USER_INSTRUCTIONS: Instructions, Config, "copilot-instructions.md", File, Informs;
    USER_SCOPED_INSTRUCTIONS: Instructions, Config, "instructions", PersonalInstructions, Informs;

    // cases/hooks/order-of-sources, cases/plugins/hook-file-order
    PROJECT_HOOKS: Hooks, Project, ".github/hooks", HookFiles, Starts;
    USER_HOOKS: Hooks, Config, "hooks", HookFiles, Starts;
    PLUGIN_HOOKS: Hooks, Plugin, "hooks.json", File, Starts;
    PLUGIN_NESTED_HOOKS: Hooks, Plugin, "hooks/hooks.json", File, Starts;
    POLICY_HOOKS: Hooks, Policy, "policy.d", HookFiles, Starts;

    // Weakest first: cases/plugins/enabled-layers-order
    USER_SETTINGS: Settings, Config, "settings.json", File, Starts;
    CLAUDE_SETTINGS: Settings, Project, ".claude/settings.json", File, Starts;
    CLAUDE_LOCAL_SETTINGS: Settings, Project, ".claude/settings.local.json", File, Starts;
    PROJECT_SETTINGS: Settings, Project, ".github/copilot/settings.json", File, Starts;
    LOCAL_SETTINGS: Settings, Project, ".github/copilot/settings.local.json", File, Starts;
    CLI_CONFIG: CliConfig, Config, "config.json", File, Starts;
    SAVED_PERMISSIONS: Permissions, Config, "permissions-config.json", File, Permits;
    ALLOWED_MODELS: AllowedModels, Project, ".github/allowed_models.txt", File, Permits;
    MANAGED_SETTINGS: Policy, Policy, "managed-settings.json", File, Starts;

    // cases/mcp/dot-file-hides-github-file, cases/plugins/mcp-file-order
    DOT_MCP_SERVERS: McpServers, Project, ".mcp.json", File, Starts;
    PROJECT_MCP_SERVERS: McpServers, Project, ".github/mcp.json", File, Starts;
    USER_MCP_SERVERS: McpServers, Config, "mcp-config.json", File, Starts;
    PLUGIN_DOT_MCP_SERVERS: McpServers, Plugin, ".mcp.json", File, Starts;
    PLUGIN_MCP_SERVERS: McpServers, Plugin, ".github/mcp.json", File, Starts;
    AGENT_PLUGINS_MCP_SERVERS: McpServers, Plugin, "mcp.json", File, Starts;

    // cases/lsp/precedence, cases/lsp/plugin-file-order
    PROJECT_LSP_SERVERS: LspServers, Project, ".github/lsp.json", File, Starts;
    USER_LSP_SERVERS: LspServers, Config, "lsp-config.json", File, Starts;
    PLUGIN_DOT_LSP_SERVERS: LspServers, Plugin, ".lsp.json", File, Starts;
    PLUGIN_LSP_SERVERS: LspServers, Plugin, "lsp.json", File, Starts;
    PLUGIN_GITHUB_LSP_SERVERS: LspServers, Plugin, ".github/lsp.json", File, Starts;

    // cases/extensions/places, cases/extensions/of-plugins
    PROJECT_EXTENSIONS: Extension, Project, ".github/extensions", WholeFolder, Starts;
    USER_EXTENSIONS: Extension, Config, "extensions", WholeFolder, Starts;
    PLUGIN_EXTENSIONS: Extension, Plugin, "extensions", WholeFolder, Starts;

    // cases/plugins/manifest-order, cases/plugins/record-without-folder
    INSTALLED_PLUGINS: Plugin, Config, "installed-plugins", WholeFolder, Starts;
    HIDDEN_MANIFEST: Plugin, Plugin, ".plugin/plugin.json", File, Starts;
    ROOT_MANIFEST: Plugin, Plugin, "plugin.json", File, Starts;
    GITHUB_MANIFEST: Plugin, Plugin, ".github/plugin/plugin.json", File, Starts;
    CLAUDE_MANIFEST: Plugin, Plugin, ".claude-plugin/plugin.json", File, Starts;

    // cases/plugins/local-marketplace-live
    ROOT_CATALOG: Marketplace, Marketplace, "marketplace.json", File, Starts;
    HIDDEN_CATALOG: Marketplace, Marketplace, ".plugin/marketplace.json", File, Starts;
    GITHUB_CATALOG: Marketplace, Marketplace, ".github/plugin/marketplace.json", File, Starts;
    CLAUDE_CATALOG: Marketplace, Marketplace, ".claude-plugin/marketplace.json", File, Starts;
}
