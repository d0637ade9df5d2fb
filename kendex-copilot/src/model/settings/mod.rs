//! Settings files, and their merge.

mod checks;
mod keys;
mod merge;
mod read;
mod sandbox;
mod user_keys;

use serde::{Deserialize, Serialize};

pub(crate) use keys::{described_keys, key_name};
pub(crate) use merge::merge_layers;
pub use merge::{MergeOptions, MergedSetting, MergedSettings, SettingPart, SettingsFile, merge_settings};
pub(crate) use read::{LayerFile, is_read_in, members_of, read_layer, read_layer_under, right_file};
pub(crate) use sandbox::{PathEntry, SandboxSettings};

use super::{Hooks, Parsed};
use crate::syntax::{Members, Node, json};
use crate::{Map, locations};

/// The settings files, weakest first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum SettingsLayer {
    /// `settings.json` in the configuration folder.
    User,
    /// `config.json` in the configuration folder. CLI 1.0.92 and older copy its keys over the user's.
    LegacyConfig,
    /// `.claude/settings.json`.
    ClaudeShared,
    /// `.claude/settings.local.json`.
    ClaudeLocal,
    /// `.github/copilot/settings.json`.
    Shared,
    /// `.github/copilot/settings.local.json`.
    Local,
}

crate::diagnostic::display_as_word!(SettingsLayer);

impl SettingsLayer {
    pub(crate) fn is_users(self) -> bool {
        self <= Self::LegacyConfig
    }

    pub(crate) fn is_claudes(self) -> bool {
        matches!(self, Self::ClaudeShared | Self::ClaudeLocal)
    }

    /// Its path below the configuration folder, or below the root.
    pub(crate) fn relative_path(self) -> &'static str {
        let location = match self {
            Self::User => locations::USER_SETTINGS,
            Self::LegacyConfig => locations::CLI_CONFIG,
            Self::ClaudeShared => locations::CLAUDE_SETTINGS,
            Self::ClaudeLocal => locations::CLAUDE_LOCAL_SETTINGS,
            Self::Shared => locations::PROJECT_SETTINGS,
            Self::Local => locations::LOCAL_SETTINGS,
        };
        location.path
    }
}

/// One settings file: the keys that decide what loads, and the rest in `extra`.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
#[non_exhaustive]
pub struct Settings {
    /// The default model.
    pub model: Option<String>,
    /// The provider of that model.
    pub model_provider_id: Option<String>,
    /// The tier for the `auto` model.
    pub auto_tier: Option<String>,
    /// The default reasoning effort.
    pub effort_level: Option<String>,
    /// `default` or `long_context`.
    pub context_tier: Option<String>,
    /// `rebase` or `merge`.
    pub merge_strategy: Option<String>,
    /// Whether commits name Copilot as a co-author.
    pub include_co_authored_by: Option<bool>,
    /// Whether ignored files are left out of the file picker.
    pub respect_gitignore: Option<bool>,
    /// Messages shown at the start.
    pub company_announcements: Option<Vec<String>>,
    /// URLs that Copilot may not fetch.
    pub denied_urls: Option<Vec<String>>,
    /// Skills to switch off, by name.
    pub disabled_skills: Option<Vec<String>>,
    /// Servers to switch off, by name.
    pub disabled_mcp_servers: Option<Vec<String>>,
    /// Servers to start although their entry says `disabled`. The user's file only.
    pub enabled_mcp_servers: Option<Vec<String>>,
    /// Plugins to switch on or off, by `NAME@MARKETPLACE`.
    pub enabled_plugins: Option<Map<bool>>,
    /// Marketplaces, by name.
    pub extra_known_marketplaces: Option<Map>,
    /// More folders of skills.
    pub skill_directories: Option<Vec<String>>,
    /// More folders of agents. Repository files only.
    pub agent_directories: Option<Vec<String>>,
    /// More folders of instructions. Repository files only.
    pub instruction_directories: Option<Vec<String>>,
    /// More folders of hook files. Repository files only.
    pub hook_directories: Option<Vec<String>>,
    /// Folders of skills not to scan. The user's file only.
    pub ignored_skills_locations: Option<Vec<String>>,
    /// Hooks to switch off, by key. The user's file only.
    pub disabled_hooks: Option<Vec<String>>,
    /// In a repository file, stops every hook. In the user's, stops only that file's inline hooks.
    pub disable_all_hooks: Option<bool>,
    /// Inline hooks.
    pub hooks: Option<Hooks>,
    /// Every other key, and keys that this layer may not set.
    pub extra: Map,
}

/// Ties each field to its key once, for reading and for writing.
macro_rules! typed_keys {
    ($($field:ident = $key:literal by $convert:ident;)*) => {
        impl Settings {
            /// Whether the key has a field that takes this value.
            fn set(&mut self, key: &str, node: &Node) -> bool {
                match key {
                    $($key => node.$convert().map(|value| self.$field = Some(value)).is_ok(),)*
                    _ => key == "hooks",
                }
            }

            fn to_members(&self) -> Members {
                Members::default()$(.maybe($key, &self.$field))*.maybe("hooks", &self.hooks.as_ref().map(Hooks::to_map))
            }
        }
    };
}

typed_keys! {
    model = "model" by string;
    model_provider_id = "modelProviderId" by string;
    auto_tier = "autoTier" by string;
    effort_level = "effortLevel" by string;
    context_tier = "contextTier" by string;
    merge_strategy = "mergeStrategy" by string;
    include_co_authored_by = "includeCoAuthoredBy" by boolean;
    respect_gitignore = "respectGitignore" by boolean;
    company_announcements = "companyAnnouncements" by strings;
    denied_urls = "deniedUrls" by strings;
    disabled_skills = "disabledSkills" by strings;
    disabled_mcp_servers = "disabledMcpServers" by strings;
    enabled_mcp_servers = "enabledMcpServers" by strings;
    enabled_plugins = "enabledPlugins" by boolean_map;
    extra_known_marketplaces = "extraKnownMarketplaces" by free_map;
    skill_directories = "skillDirectories" by strings;
    agent_directories = "agentDirectories" by strings;
    instruction_directories = "instructionDirectories" by strings;
    hook_directories = "hookDirectories" by strings;
    ignored_skills_locations = "ignoredSkillsLocations" by strings;
    disabled_hooks = "disabledHooks" by strings;
    disable_all_hooks = "disableAllHooks" by boolean;
}

/// Reads a settings file as Copilot does in that layer.
pub fn parse_settings(text: &str, layer: SettingsLayer) -> Parsed<Settings> {
    Parsed::read(text, |text, parsing| read_layer(text, layer, parsing).map(|file| file.settings))
}

/// Writes a settings file as strict JSON, with known keys in camelCase.
pub fn write_settings(settings: &Settings) -> String {
    json::write(settings.to_members().finish(&settings.extra))
}

/// Checks a value by the rule for that key of the user's settings. Managed settings share some of those rules.
pub(crate) fn check_as_users(key: &str, node: &Node) -> crate::syntax::Checked<()> {
    let known = user_keys::USER_KEYS.iter().find(|known| known.name == key);
    known.map_or(Ok(()), |known| known.shape.check(node))
}
