use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::SkillListing;
use crate::model::McpTransport;
use crate::secret::{MASK, digest};
use crate::{DiagnosticCode, EventSpelling, HookEvent, Map, Reason};

/// Whether an item loads, and if not, a word for why.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Status {
    /// Copilot loads it and nothing switches it off.
    Active,
    /// A setting, a key or a flag switches it off.
    Disabled,
    /// Another item or file wins over it.
    Shadowed,
    /// Copilot drops it as broken.
    Invalid,
    /// It needs trust that the folder does not have.
    Untrusted,
    /// Enterprise policy shuts it out.
    Blocked,
    /// It is named, but is not there.
    Missing,
    /// It loads only once Copilot views a file in its folder.
    OnDemand,
    /// It is in a place that Copilot does not read from here.
    Unread,
}

impl Status {
    pub(crate) fn of(reason: &Option<Reason>) -> Self {
        match reason.as_ref().map(|reason| reason.code) {
            None => Self::Active,
            Some(DiagnosticCode::Disabled | DiagnosticCode::Excluded) => Self::Disabled,
            Some(DiagnosticCode::Shadowed | DiagnosticCode::Duplicate) => Self::Shadowed,
            Some(DiagnosticCode::Untrusted) => Self::Untrusted,
            Some(DiagnosticCode::BlockedByPolicy) => Self::Blocked,
            Some(DiagnosticCode::MissingPath | DiagnosticCode::PluginNotFound) => Self::Missing,
            Some(DiagnosticCode::OnDemand) => Self::OnDemand,
            Some(DiagnosticCode::UnreadFile) => Self::Unread,
            Some(_) => Self::Invalid,
        }
    }
}

/// What brought an item in.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Origin {
    /// One of the usual places of the project.
    Project,
    /// A folder that the repository's settings list.
    ProjectList,
    /// One of the usual places of the user.
    User,
    /// A folder that the user's settings list.
    UserList,
    /// An environment variable.
    Environment,
    /// A flag of this run.
    Flag,
    /// An option of the SDK session.
    Sdk,
    /// A plugin.
    Plugin,
    /// Enterprise policy.
    Policy,
}

/// What a hook does.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum HookKind {
    /// It runs a command or a program.
    Command,
    /// It posts to a URL.
    Http,
    /// It submits a prompt.
    Prompt,
}

crate::diagnostic::display_as_word!(Status, Origin, HookKind);

/// A skill or a command.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct ResolvedSkill {
    /// The name that Copilot uses. For an invalid skill, that of its folder or file.
    pub name: String,
    /// The description that the model reads.
    pub description: String,
    /// Its `SKILL.md`, or the command file.
    pub path: PathBuf,
    /// The scanned folder that it was found in.
    pub folder: PathBuf,
    /// Whether users are offered it.
    pub user_invocable: bool,
    /// Whether the model is offered it.
    pub model_invocable: bool,
    /// Its `allowed-tools` as written. Once it is used, an interactive session runs these without asking.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub allowed_tools: Vec<String>,
    /// What brought it in.
    pub origin: Origin,
    /// The id of the plugin that contributes it.
    pub plugin: Option<String>,
    /// Whether it loads.
    pub status: Status,
    /// Why it is not active.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reason: Option<Reason>,
    /// What the model is told of it.
    pub listing: SkillListing,
    /// For `diff_states`: digests of its `text`, and of the other `files` in its folder.
    #[serde(default, skip_serializing_if = "Map::is_empty")]
    pub digests: Map<String>,
}

/// A custom agent.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct ResolvedAgent {
    /// Its path below the scanned folder, without the suffix and with `--` for `/`. Only ids clash.
    pub id: String,
    /// Its `name`, or else its id.
    pub display_name: String,
    /// When to use it.
    pub description: String,
    /// Its allowlist as written, or `*` alone if it has none.
    pub tools: Vec<String>,
    /// The first model that it names.
    pub model: Option<String>,
    /// The names of its own MCP servers.
    pub mcp_servers: Vec<String>,
    /// Whether users are offered it.
    pub user_invocable: bool,
    /// Whether the `task` tool may start it.
    pub model_invocable: bool,
    /// Why the user's settings keep the model from handing work to it. It still loads, and a person can pick it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub switched_off: Option<Reason>,
    /// Whether it has no text after its frontmatter. As a subagent it then gets every tool, whatever its list says.
    pub has_blank_body: bool,
    /// Its file.
    pub path: PathBuf,
    /// What brought it in.
    pub origin: Origin,
    /// The id of the plugin that contributes it.
    pub plugin: Option<String>,
    /// Whether it loads.
    pub status: Status,
    /// Why it is not active.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reason: Option<Reason>,
    /// For `diff_states`: a digest of its `text`, and while it lacks trust, those of its commands.
    #[serde(default, skip_serializing_if = "Map::is_empty")]
    pub digests: Map<String>,
}

impl ResolvedAgent {
    /// What the model and `disabledSubagents` call it. A plugin's agent goes by its id, whatever its `name` is
    /// (tests/live/test_edits.py).
    pub(crate) fn offered_name(&self) -> &str {
        if self.plugin.is_some() { &self.id } else { &self.display_name }
    }
}

/// An instruction file.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct ResolvedInstruction {
    /// The file.
    pub path: PathBuf,
    /// The globs that scope it. Absent when it is always on.
    pub apply_to: Option<Vec<String>>,
    /// What brought it in.
    pub origin: Origin,
    /// Whether it loads.
    pub status: Status,
    /// Why it is not active.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reason: Option<Reason>,
    /// The files that its `@path` mentions pull in, at any depth, in the order of the prompt.
    pub imports: Vec<PathBuf>,
    /// For `diff_states`: digests of its `text` and its `imports`.
    #[serde(default, skip_serializing_if = "Map::is_empty")]
    pub digests: Map<String>,
}

/// One hook entry.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct ResolvedHook {
    /// Its event.
    pub event: HookEvent,
    /// How the event is written, which selects the payload and the matcher's dialect.
    pub spelling: EventSpelling,
    /// What it does. Absent for an invalid entry.
    pub kind: Option<HookKind>,
    /// The command or program that runs on this platform.
    pub command: Option<String>,
    /// That program's arguments.
    pub args: Vec<String>,
    /// The names of the variables that its entry sets. They can change what it does, as `NODE_OPTIONS` does.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub variables: Vec<String>,
    /// The folder in which it starts, as its entry writes it. Absent for the usual one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cwd: Option<String>,
    /// The URL that it posts to.
    pub url: Option<String>,
    /// The prompt that it submits.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub prompt: Option<String>,
    /// The matcher that counts for it.
    pub matcher: Option<String>,
    /// Seconds until Copilot gives up on it, if it says.
    pub timeout_sec: Option<f64>,
    /// What to put in the user's `disabledHooks` to switch it off. It is masked if the entry holds a credential.
    pub key: Option<String>,
    /// Its file.
    pub path: PathBuf,
    /// Its line, from 1.
    pub line: u32,
    /// What brought it in.
    pub origin: Origin,
    /// The id of the plugin that contributes it.
    pub plugin: Option<String>,
    /// The id of the agent that it is scoped to.
    pub agent: Option<String>,
    /// Whether it loads.
    pub status: Status,
    /// Why it is not active.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reason: Option<Reason>,
    /// For `diff_states`: a digest of each key of its entry, and of the `scripts` that it runs.
    #[serde(default, skip_serializing_if = "Map::is_empty")]
    pub digests: Map<String>,
}

impl ResolvedHook {
    /// Whether its prompt is submitted as if the user had typed it. A plugin's never is (tests/live/test_commands.py).
    pub(crate) fn submits_prompt(&self, rules: crate::rules::Rules) -> bool {
        self.kind == Some(HookKind::Prompt) && rules.prompt_hooks && self.plugin.is_none()
    }

    /// Its matcher, with the event that gives it its meaning.
    pub(crate) fn own_matcher(&self) -> Option<crate::pattern::matcher::Matcher<'_>> {
        Some(crate::pattern::matcher::Matcher {
            pattern: self.matcher.as_deref()?,
            event: self.event,
            spelling: self.spelling,
        })
    }

    /// The key is a plain hash of the entry, against which a short password could be guessed.
    pub(super) fn key_of_credential(&self) -> Option<String> {
        let holds_credential = |(part, made): (&str, &String)| part != "scripts" && digest::public_half(made) != made;
        self.key.clone().filter(|key| key != MASK && self.digests.iter().any(holds_credential))
    }
}

/// An MCP server.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct ResolvedMcpServer {
    /// Its name.
    pub name: String,
    /// How Copilot talks to it. `stdio` for an invalid entry.
    pub transport: McpTransport,
    /// Its program, before variables are expanded.
    pub command: Option<String>,
    /// That program's arguments.
    pub args: Vec<String>,
    /// The names of the variables that its entry sets. They can change what it does, as `NODE_OPTIONS` does.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub variables: Vec<String>,
    /// The folder in which that program starts. For a plugin's server it is the plugin's, unless the entry has a `cwd`.
    /// Absent if it depends on a variable that the options do not give.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cwd: Option<PathBuf>,
    /// The address of a remote server.
    pub url: Option<String>,
    /// The tools that it offers, or `*` alone for all.
    pub tools: Vec<String>,
    /// Its file. Absent for JSON given in a flag.
    pub path: Option<PathBuf>,
    /// Its line in that file, from 1.
    pub line: Option<u32>,
    /// What brought it in.
    pub origin: Origin,
    /// The id of the plugin that contributes it.
    pub plugin: Option<String>,
    /// Whether it starts.
    pub status: Status,
    /// Why it is not active.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reason: Option<Reason>,
    /// The id of the agent that it starts with. Absent for a server of the whole session.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub agent: Option<String>,
    /// For `diff_states`: a digest of each key of its entry, and of the `scripts` that it runs.
    #[serde(default, skip_serializing_if = "Map::is_empty")]
    pub digests: Map<String>,
}

/// A plugin.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct ResolvedPlugin {
    /// `NAME@MARKETPLACE`, or the name alone for a plugin that has no marketplace.
    pub id: String,
    /// Its name.
    pub name: String,
    /// Its marketplace.
    pub marketplace: Option<String>,
    /// The version in its manifest.
    pub version: Option<String>,
    /// Its folder. For one that cannot be found, the file that names it.
    pub path: PathBuf,
    /// Whether it loads.
    pub status: Status,
    /// Why it is not active.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reason: Option<Reason>,
    /// For `diff_states`: while it lacks trust, the digests of its commands.
    #[serde(default, skip_serializing_if = "Map::is_empty")]
    pub digests: Map<String>,
}
