//! The inputs that select rules, and the one table of rules that depend on them.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::{Error, Result};

/// How the CLI is started.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Mode {
    /// A session on a terminal.
    #[default]
    Interactive,
    /// A non-interactive run: `copilot -p`, or a prompt on standard input.
    Prompt,
}

/// The operating system that the CLI runs on. It picks a hook's command.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Platform {
    /// Linux, and other systems like it.
    Linux,
    /// macOS.
    Macos,
    /// Windows.
    Windows,
}

/// The platform that this library was built for.
impl Default for Platform {
    fn default() -> Self {
        match std::env::consts::OS {
            "windows" => Self::Windows,
            "macos" => Self::Macos,
            _ => Self::Linux,
        }
    }
}

/// A release of the Copilot CLI, such as `1.0.102`. The default is the newest one measured.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct CliVersion([u32; 3]);

impl CliVersion {
    /// The releases that the recorded cases were asked of, oldest first.
    pub(crate) const MEASURED: [Self; 3] = [Self::new(1, 0, 85), Self::new(1, 0, 92), Self::new(1, 0, 102)];

    /// The version with these numbers.
    pub const fn new(major: u32, minor: u32, patch: u32) -> Self {
        Self([major, minor, patch])
    }
}

impl Default for CliVersion {
    fn default() -> Self {
        Self::MEASURED[Self::MEASURED.len() - 1]
    }
}

impl FromStr for CliVersion {
    type Err = Error;

    /// Reads `1.0.102`. A prerelease such as `1.0.102-1` counts as its release.
    fn from_str(text: &str) -> Result<Self> {
        let release = text.split_once('-').map_or(text, |(release, _)| release);
        let numbers: Option<Vec<u32>> = release.split('.').map(|number| number.parse().ok()).collect();
        let numbers = numbers.and_then(|numbers| numbers.try_into().ok());
        numbers.map(Self).ok_or_else(|| Error::invalid(format!("`{text}` is not a CLI version such as 1.0.102")))
    }
}

impl TryFrom<String> for CliVersion {
    type Error = Error;

    fn try_from(text: String) -> Result<Self> {
        text.parse()
    }
}

impl From<CliVersion> for String {
    fn from(version: CliVersion) -> Self {
        version.to_string()
    }
}

impl fmt::Display for CliVersion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [major, minor, patch] = self.0;
        write!(f, "{major}.{minor}.{patch}")
    }
}

/// Every rule that differs between modes, releases or platforms.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Rules {
    /// User settings in `config.json` count, and beat `settings.json`
    /// (cases/settings/legacy-config-is-obeyed-in-1-0-92).
    pub(crate) legacy_config: bool,
    /// A repository's `disabledSkills` and `includeCoAuthoredBy` count (cases/skills/disabled-interactive).
    pub(crate) repository_session_keys: bool,
    /// Server files above the working folder beat the user's file (cases/mcp/precedence-interactive).
    pub(crate) ancestor_servers_beat_user: bool,
    /// Above the working folder, a `.mcp.json` that links to nothing hides `.github/mcp.json`
    /// (cases/mcp/dangling-file-above-cwd).
    pub(crate) dangling_server_file_hides: bool,
    /// `enabledMcpServers` overrides `disabled` in the user's and the working folder's server files
    /// (cases/mcp/enabled-list-in-a-prompt-run).
    pub(crate) enabled_list_reaches_files: bool,
    /// `GITHUB_COPILOT_PROMPT_MODE_*` variables stand in for trust (cases/mcp/variable-lets-in-cwd-only).
    pub(crate) prompt_mode_variables: bool,
    /// Trust in the working folder alone lets the root's settings in (cases/trust/subfolder-only-interactive).
    pub(crate) subfolder_trust_reads_settings: bool,
    /// An agent may list `skills`. From the CLI's changelog.
    pub(crate) agent_skills: bool,
    /// An agent may have `hooks`. From the CLI's changelog.
    pub(crate) agent_hooks: bool,
    /// A hook may give its command under `linux`, `osx` or `windows` (cases/settings/newer-keys-in-1-0-92).
    pub(crate) platform_commands: bool,
    /// A server's `excludeTools` and `disableSecretMasking` are checked (cases/mcp/newer-keys-in-1-0-92).
    pub(crate) newer_server_keys: bool,
    /// A repository may set the four discovery lists (cases/settings/newer-keys-in-1-0-92).
    pub(crate) repository_lists: bool,
    /// A scoped instruction file at the root hides one of its name in the working folder
    /// (cases/instructions/same-name-at-root-and-cwd-in-1-0-92).
    pub(crate) scoped_names_clash: bool,
    /// After the start, plugins are read again if the repository names one, or one of a directory marketplace is on
    /// (cases/plugins/outside-git-late-on).
    pub(crate) reads_plugins_again: bool,
    /// That reload changes which plugins' hooks run (cases/plugins/outside-git-1-0-92).
    pub(crate) reads_plugin_hooks_again: bool,
    /// Outside git, the project's own `enabledPlugins` installs from the project's marketplace
    /// (cases/plugins/outside-git-1-0-92).
    pub(crate) project_installs_plugins: bool,
    /// A plugin's agent may give its `model` as a list (cases/plugins/agent-model-list-interactive).
    pub(crate) plugin_model_lists: bool,
    /// A catalog may list a plugin with a `git-subdir` source (cases/plugins/catalog-values).
    pub(crate) subfolder_sources: bool,
    /// The repository's hooks need trust (cases/sdk/hooks-need-no-trust).
    pub(crate) hooks_need_trust: bool,
    /// The project's extensions need trust, or a prompt run's variable (cases/extensions/in-sdk-session-untrusted).
    pub(crate) project_extensions_are_gated: bool,
    /// `extensions.mode` can stop extensions (cases/extensions/mode-disabled-in-sdk-session).
    pub(crate) extension_mode: bool,
    /// It stops those of plugins too (cases/extensions/mode-disabled).
    pub(crate) extension_mode_reaches_plugins: bool,
    /// `disabledSkills`, and the user's `skillDirectories` and `ignoredSkillsLocations`, count
    /// (cases/sdk/ignores-skill-settings).
    pub(crate) skill_settings: bool,
    /// Hooks of type `prompt` do something (cases/hooks/plain-http-and-prompt-skipped).
    pub(crate) prompt_hooks: bool,
    /// `.claude/rules` gives instructions (cases/instructions/claude-rules-in-1-0-85).
    pub(crate) claude_rules: bool,
    /// `paths` scopes an instruction file (cases/instructions/paths-key-in-1-0-85).
    pub(crate) paths_key: bool,
    /// `ignoredSkillsLocations` exists (cases/skills/ignored-locations-in-1-0-85).
    pub(crate) ignored_skill_locations: bool,
    /// A skill's name may hold a colon (cases/skills/name-with-colon-in-1-0-85).
    pub(crate) colon_in_skill_names: bool,
    /// A direct install can be switched off (cases/plugins/direct-always-on-in-1-0-85).
    pub(crate) direct_plugin_switch: bool,
    /// A plugin's server file that links to nothing stops the start (cases/plugins/dangling-server-file-in-1-0-85).
    pub(crate) dangling_plugin_file_stops: bool,
    /// An `--add-dir` gives hooks (cases/flags/add-dir-hooks-in-1-0-85).
    pub(crate) added_folder_hooks: bool,
    /// `--trust-folder` exists (cases/flags/trust-folder-in-1-0-85).
    pub(crate) trust_folder_flag: bool,
    /// A skill's `allowed-tools` may spare the user a question. A prompt run ignores it (tests/live/test_findings.py).
    pub(crate) skills_grant_tools: bool,
    /// A language server starts before the model asks about a file (cases/lsp/only-above-cwd).
    pub(crate) starts_language_servers_unasked: bool,
    /// The user's `sandbox` counts. An SDK session leaves that to its host.
    pub(crate) sandbox_setting: bool,
    /// The sandbox is the one that was measured, with the defaults that the CLI's changelog dates to 1.0.100.
    pub(crate) measured_sandbox: bool,
    /// The user is asked whether a call that the sandbox refuses may leave it (cases/permissions/sandbox-paths).
    pub(crate) offers_sandbox_bypass: bool,
    /// The CLI runs on Windows (cases/windows/names-in-any-case).
    pub(crate) is_windows: bool,
    /// What would fail on Windows is reported, whether or not the CLI runs there.
    pub(crate) minds_windows: bool,
}

impl Rules {
    pub(crate) fn new(mode: Mode, version: CliVersion) -> Self {
        let interactive = mode == Mode::Interactive;
        // Where the CLI's changelog does not say when a rule came, it counts from just after the last measured release
        // that lacks it.
        let since = |patch| version >= CliVersion::new(1, 0, patch);
        let legacy = !since(93);
        Self {
            legacy_config: legacy,
            repository_session_keys: interactive,
            ancestor_servers_beat_user: interactive,
            dangling_server_file_hides: !legacy && !interactive,
            enabled_list_reaches_files: !interactive,
            prompt_mode_variables: !interactive,
            subfolder_trust_reads_settings: interactive,
            agent_skills: since(22),
            agent_hooks: since(97),
            platform_commands: !legacy,
            newer_server_keys: !legacy,
            repository_lists: !legacy,
            scoped_names_clash: legacy,
            reads_plugins_again: interactive,
            reads_plugin_hooks_again: interactive && legacy,
            project_installs_plugins: legacy,
            plugin_model_lists: interactive,
            subfolder_sources: !legacy,
            hooks_need_trust: true,
            project_extensions_are_gated: true,
            extension_mode: true,
            extension_mode_reaches_plugins: !interactive,
            skill_settings: true,
            prompt_hooks: interactive,
            claude_rules: since(89),
            paths_key: since(86),
            ignored_skill_locations: since(88),
            colon_in_skill_names: since(88),
            direct_plugin_switch: since(89),
            dangling_plugin_file_stops: since(86),
            added_folder_hooks: since(86),
            trust_folder_flag: since(100),
            skills_grant_tools: interactive,
            starts_language_servers_unasked: interactive,
            sandbox_setting: true,
            measured_sandbox: since(100),
            offers_sandbox_bypass: interactive,
            is_windows: false,
            minds_windows: false,
        }
    }

    /// Whether a shutdown in a session's log has the totals of all its runs, and not those of the last alone.
    pub(crate) fn logs_running_totals(version: CliVersion) -> bool {
        version >= CliVersion::new(1, 0, 66)
    }

    /// Whether a session's log says when scoped instructions were sent. 1.0.85 does not, and none between was tried.
    pub(crate) fn logs_instructions(version: CliVersion) -> bool {
        version >= CliVersion::new(1, 0, 102)
    }

    pub(crate) fn on(self, platform: Platform) -> Self {
        let is_windows = platform == Platform::Windows;
        Self { is_windows, minds_windows: is_windows, ..self }
    }

    /// An SDK session leaves to its host much of what the CLI's own front ends do.
    pub(crate) fn of_sdk(version: CliVersion) -> Self {
        Self {
            hooks_need_trust: false,
            project_extensions_are_gated: false,
            extension_mode: false,
            skill_settings: false,
            sandbox_setting: false,
            enabled_list_reaches_files: false,
            prompt_mode_variables: false,
            ..Self::new(Mode::Prompt, version)
        }
    }
}

impl Default for Rules {
    fn default() -> Self {
        Self::new(Mode::default(), CliVersion::default())
    }
}
