//! The options of an SDK session that change what it loads. They have the official SDK's names.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::Context;
use crate::{DiagnosticCode, Map, Reason, Value};

/// What an SDK session is told to load.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
#[non_exhaustive]
pub struct SdkOptions {
    /// More folders of skills. Each entry of these lists is trimmed, and may be relative or outside the checkout.
    pub skill_directories: Vec<String>,
    /// More folders of agents.
    pub agent_directories: Vec<String>,
    /// More folders of instructions.
    pub instruction_directories: Vec<String>,
    /// More folders of hook files.
    pub hook_directories: Vec<String>,
    /// Whether skills, agents, plugins and workspace servers load from their usual places. Off by default.
    pub enable_config_discovery: bool,
    /// Whether the repository's hooks load. Absent means that they do.
    pub enable_file_hooks: Option<bool>,
    /// Folders of plugins, which load even without discovery.
    pub plugin_directories: Vec<String>,
    /// More folders to work in, as with `--add-dir`.
    pub additional_directories: Vec<String>,
    /// The configuration folder, in place of the user's.
    pub config_directory: Option<String>,
    /// Trusts the checkout that the working folder lies in.
    pub trust_working_directory: Option<SdkTrust>,
    /// Whether any skill loads. Absent means that they do.
    pub enable_skills: Option<bool>,
    /// The names of skills to switch off.
    pub disabled_skills: Vec<String>,
    /// The only built-in skills that load. Absent means all.
    pub included_builtin_skills: Option<Vec<String>>,
    /// The built-in agents to leave out.
    pub excluded_builtin_agents: Vec<String>,
    /// The host's own agents. They replace all agent files, or with `pluginDirectories` those whose id is their `name`.
    pub custom_agents: Vec<Map>,
    /// The agent that the session starts with.
    pub agent: Option<String>,
    /// The host's own MCP servers, which beat all others of their names.
    pub mcp_servers: Map<Map>,
    /// The names of MCP servers to switch off.
    pub disabled_mcp_servers: Vec<String>,
    /// Whether to send no instructions.
    pub skip_custom_instructions: bool,
    /// Whether extensions start. If absent, they need discovery and the user's `experimental` setting.
    pub request_extensions: Option<bool>,
    /// Whether the instructions of a folder are sent once the model views a file in it. Off by default.
    pub enable_on_demand_instruction_discovery: bool,
    /// The only tools that the model gets. Absent means all.
    pub available_tools: Option<Vec<String>>,
    /// The tools that it does not get, even if they are available.
    pub excluded_tools: Vec<String>,
    /// The session's sandbox, in the form of the user's `sandbox` setting.
    pub sandbox_config: Option<Map>,
    /// The host's own policy, of which Copilot reads `permissions`.
    pub managed_settings: Option<Map>,
    /// Its `excludedTools` are hidden from the model, unless the session starts with an `agent`.
    pub default_agent: Option<Map>,
}

/// For how long an SDK session trusts its working folder.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum SdkTrust {
    /// For this session.
    Session,
    /// For later sessions too.
    User,
}

impl SdkOptions {
    /// The flags that do what some of the options do, each with its values.
    pub(super) fn as_flags(&self) -> impl Iterator<Item = (&'static str, Vec<String>)> {
        let valued = [
            ("--plugin-dir", self.plugin_directories.clone()),
            ("--add-dir", self.additional_directories.clone()),
            ("--config-dir", Vec::from_iter(self.config_directory.clone())),
            ("--disable-mcp-server", self.disabled_mcp_servers.clone()),
            ("--agent", Vec::from_iter(self.agent.clone())),
        ];
        let switch = self.skip_custom_instructions.then(|| ("--no-custom-instructions", Vec::new()));
        valued.into_iter().filter(|(_, values)| !values.is_empty()).chain(switch)
    }

    pub(super) fn hidden_from_default_agent(&self) -> impl Iterator<Item = &str> {
        let list = self.default_agent.as_ref().filter(|_| self.agent.is_none()).and_then(|it| it.get("excludedTools"));
        list.and_then(Value::as_list).unwrap_or_default().iter().filter_map(Value::as_str)
    }

    pub(super) fn has_custom_agent(&self, name: &str) -> bool {
        self.custom_agents.iter().any(|agent| agent.get("name").and_then(Value::as_str) == Some(name))
    }

    /// The host's servers as the text of a server file, which has another name for the working folder.
    pub(super) fn server_file(&self) -> Option<String> {
        let in_file = |server: &Map| {
            let renamed = |key| if key == "workingDirectory" { "cwd" } else { key };
            Value::from(server.iter().map(|(key, value)| (renamed(key), value.clone())).collect::<Map>())
        };
        let servers: Map = self.mcp_servers.iter().map(|(name, server)| (name, in_file(server))).collect();
        (!servers.is_empty()).then(|| crate::syntax::json::write(Map::from_iter([("mcpServers", servers.into())])))
    }
}

impl Context<'_> {
    /// The reason, if this is an SDK session whose option `key` switches the item off.
    pub(super) fn off_by_sdk(&self, key: &str, is_off: impl FnOnce(&SdkOptions) -> bool) -> Option<Reason> {
        self.options.sdk.as_ref().is_some_and(is_off).then(|| {
            Reason::new(DiagnosticCode::Disabled, format!("the SDK session's `{key}` switches it off")).by_key(key)
        })
    }
}

/// Leaves out the host's servers and agents, which may hold secrets.
impl fmt::Debug for SdkOptions {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SdkOptions")
            .field("skill_directories", &self.skill_directories)
            .field("agent_directories", &self.agent_directories)
            .field("instruction_directories", &self.instruction_directories)
            .field("hook_directories", &self.hook_directories)
            .field("enable_config_discovery", &self.enable_config_discovery)
            .field("enable_file_hooks", &self.enable_file_hooks)
            .finish_non_exhaustive()
    }
}
