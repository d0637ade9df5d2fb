//! The effective state, and the questions that it answers.

mod agent_tools;
mod carried;
mod commands;
mod items;
mod programs;
mod prompt;
mod questions;
mod sandbox;
mod unseen;

use std::mem::take;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

pub use agent_tools::{AgentRun, AgentTools};
pub use carried::CarriedOptions;
pub use commands::{CheckoutCommand, CommandKind};
pub use items::{
    HookKind, Origin, ResolvedAgent, ResolvedHook, ResolvedInstruction, ResolvedMcpServer, ResolvedPlugin,
    ResolvedSkill, Status,
};

pub use programs::{ResolvedExtension, ResolvedLspServer};
pub use prompt::{PromptSize, SkillListing};
pub use sandbox::{Sandbox, SandboxAccess, SandboxEnforcement, SandboxPath};
pub use unseen::Unseen;

use super::PermissionRule;
use crate::model::MergedSetting;
use crate::secret::Gate;
use crate::{CliVersion, Diagnostic, Map, Mode, Reason, Result};

/// What Copilot loads in one folder, and why not the rest. Each secret in it is `***(masked)***`, unless it
/// comes from `resolve_with_secrets`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct State {
    /// The mode that this is for.
    pub mode: Mode,
    /// The CLI release that this is for.
    pub cli_version: CliVersion,
    /// The folders that everything else is found from.
    pub roots: Roots,
    /// Whether the repository's settings, hooks and servers may load.
    pub trust: Trust,
    /// The merged settings, each with the file that set it.
    pub settings: Map<MergedSetting>,
    /// Skills and commands, highest rank first.
    pub skills: Vec<ResolvedSkill>,
    /// Custom agents, highest rank first.
    pub agents: Vec<ResolvedAgent>,
    /// Instruction files, in the order of the prompt.
    pub instructions: Vec<ResolvedInstruction>,
    /// The session's hooks. Those of one event are in run order.
    pub hooks: Vec<ResolvedHook>,
    /// Hooks that fire only inside one agent.
    pub agent_hooks: Vec<ResolvedHook>,
    /// MCP servers, highest rank first.
    pub mcp_servers: Vec<ResolvedMcpServer>,
    /// Plugins. What they contribute is in the other lists.
    pub plugins: Vec<ResolvedPlugin>,
    /// What Copilot ships itself.
    pub built_in: BuiltIn,
    /// What decides whether a tool call runs: flags, saved approvals, settings, policy and Copilot's defaults.
    pub permission_rules: Vec<PermissionRule>,
    /// Whether commands and the file tools are confined, and to what.
    #[serde(default)]
    pub sandbox: Sandbox,
    /// The files and folders whose change, creation or removal can change this state.
    pub watch: Vec<WatchPath>,
    /// Every finding.
    pub diagnostics: Vec<Diagnostic>,
    /// Why Copilot refuses to start here. The rest of the state then shows what loads once that is mended.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub startup_error: Option<Reason>,
    /// MCP servers that start only with one agent.
    pub agent_mcp_servers: Vec<ResolvedMcpServer>,
    /// Language servers, highest rank first.
    pub lsp_servers: Vec<ResolvedLspServer>,
    /// Extensions.
    pub extensions: Vec<ResolvedExtension>,
    /// Every command that the checkout's own files can make Copilot run. Those that need no trust come first.
    pub commands: Vec<CheckoutCommand>,
    /// How much text all this adds to every request.
    pub prompt_size: PromptSize,
    /// The options that later questions still need.
    pub carried_options: CarriedOptions,
    /// For `diff_states`: a digest of each setting that holds a secret or runs a script.
    #[serde(default, skip_serializing_if = "Map::is_empty")]
    pub setting_digests: Map<String>,
    /// For `diff_states`: the other instructions that Copilot sends on demand, at any depth. A row for the root itself
    /// says that the search was cut short.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub deeper_instructions: Vec<ResolvedInstruction>,
    /// What else may count in this session, and is in no file that was read.
    #[serde(default)]
    pub unseen: Vec<Unseen>,
}

impl State {
    /// The state as callers get it.
    pub(crate) fn masked(mut self, max_threads: Option<u32>) -> Result<Self> {
        self.diagnostics.iter_mut().for_each(Diagnostic::withdraw_fix_with_secret);
        let keys = self.hooks.iter().chain(&self.agent_hooks).filter_map(ResolvedHook::key_of_credential);
        let gate = self.roots.gate().withholding(keys);
        let skills = gate.pass_each(take(&mut self.skills), max_threads)?;
        let agents = gate.pass_each(take(&mut self.agents), max_threads)?;
        let diagnostics = gate.pass_each(take(&mut self.diagnostics), max_threads)?;
        Ok(Self { skills, agents, diagnostics, ..gate.pass(self)? })
    }
}

/// The `variables` of a row with this `env`.
pub(super) fn names_in(env: Option<&Map<String>>) -> Vec<String> {
    env.into_iter().flat_map(Map::iter).map(|(name, _)| name.into()).collect()
}

/// The folders that discovery starts from.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Roots {
    /// The working folder, with links resolved.
    pub cwd: PathBuf,
    /// The git root, or the working folder outside git. Repository settings are read here, unless `trust_folder` is set.
    pub root: PathBuf,
    /// The nearest git checkout.
    pub git_root: Option<PathBuf>,
    /// The main checkout, if that one is a linked worktree.
    pub main_checkout: Option<PathBuf>,
    /// The nearest folder whose `.github` holds `copilot-instructions.md`, `agents`, `skills` or `hooks`.
    pub project: Option<PathBuf>,
    /// The user's home folder.
    pub home: Option<PathBuf>,
    /// The configuration folder: `COPILOT_HOME`, or `.copilot` in the home folder.
    pub config_folder: Option<PathBuf>,
}

impl Roots {
    pub(crate) fn gate(&self) -> Gate {
        let others = [&self.main_checkout, &self.home, &self.config_folder].into_iter().flatten();
        Gate::of(others.chain([&self.cwd]).map(PathBuf::as_path))
    }
}

/// What the user has trusted, for good or for this run.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Trust {
    /// Whether the root is trusted.
    pub root: bool,
    /// Whether the working folder is trusted.
    pub cwd: bool,
}

/// What Copilot ships itself.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct BuiltIn {
    /// Its skills.
    pub skills: Vec<BuiltInItem>,
    /// Its agents.
    pub agents: Vec<BuiltInItem>,
    /// Its MCP servers. Whether one starts also depends on the account and the network.
    pub mcp_servers: Vec<BuiltInItem>,
}

/// One skill, agent or server of Copilot's own.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct BuiltInItem {
    /// Its name.
    pub name: String,
    /// Whether anything switches it off.
    pub status: Status,
    /// Why it is not active.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reason: Option<Reason>,
}

impl BuiltInItem {
    pub(super) fn new(name: &str, reason: Option<Reason>) -> Self {
        Self { name: name.to_owned(), status: Status::of(&reason), reason }
    }
}

/// A path to watch. It need not exist.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct WatchPath {
    /// The file or folder.
    pub path: PathBuf,
    /// Whether everything below it counts, rather than only itself and its direct entries.
    pub recursive: bool,
}
