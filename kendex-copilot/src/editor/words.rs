//! Events and tools, with their spellings and a line of help.

use serde::{Deserialize, Serialize};

use crate::vocabulary::tool;
use crate::{EventSpelling, HookEvent};

/// One way to write an event in a file.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct KnownEvent {
    /// The key, as it is spelt in the file.
    pub name: String,
    /// The event.
    pub event: HookEvent,
    /// Which of its spellings this is.
    pub spelling: EventSpelling,
    /// Whether a `matcher` counts on it.
    pub takes_matcher: bool,
    /// When it fires, in one line.
    pub help: String,
}

/// A built-in tool, and its name in each place that names tools.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct KnownTool {
    /// The name by which the model calls it, and by which a matcher under a camelCase event knows it.
    pub name: String,
    /// Its name in a matcher under a PascalCase event.
    pub pascal_name: String,
    /// Its name in a matcher on `permissionRequest`. Absent if it needs no permission.
    pub permission_name: Option<String>,
    /// The entries of an agent's `tools` that grant it, in lower case. Some grant other tools too.
    pub granted_by: Vec<String>,
    /// What it does, in one line.
    pub help: String,
}

/// Every key under which hooks can stand.
pub fn known_events() -> Vec<KnownEvent> {
    let describe = |name: &str| {
        let (event, spelling) = HookEvent::from_key(name)?;
        let (takes_matcher, help) = (event.takes_matcher(), event_help(event).into());
        Some(KnownEvent { name: name.into(), event, spelling, takes_matcher, help })
    };
    HookEvent::all_keys().filter_map(describe).collect()
}

/// Copilot's built-in tools. Which of them a session has depends on its model and its platform.
pub fn known_tools() -> Vec<KnownTool> {
    let describe = |&tool::Tool { name, pascal_name, help, .. }| KnownTool {
        name: name.into(),
        pascal_name: pascal_name.into(),
        permission_name: tool::permission_name(name).map(Into::into),
        granted_by: agent_entries().filter(|entry| tool::granted_by(entry).contains(&name)).map(Into::into).collect(),
        help: help.into(),
    };
    tool::known().map(describe).collect()
}

/// The names that grant something in an agent's `tools`. VS Code's longer forms of them are left out.
pub(super) fn agent_entries() -> impl Iterator<Item = &'static str> {
    let aliases = tool::aliases().filter(|alias| !alias.contains('-'));
    let all = aliases.chain(tool::runtime_tools()).filter(|entry| !tool::granted_by(entry).is_empty());
    indexmap::IndexSet::<_>::from_iter(all).into_iter()
}

pub(super) fn event_help(event: HookEvent) -> &'static str {
    match event {
        HookEvent::SessionStart => "A session starts or is resumed. The hook can add context.",
        HookEvent::SessionEnd => "A session ends.",
        HookEvent::UserPromptSubmitted => "The user submits a prompt. The hook can add to it, replace it or block it.",
        HookEvent::UserPromptTransformed => "The prompt has its final form for the model. The hook can replace it.",
        HookEvent::PreToolUse => {
            "A tool is about to run. The hook can allow, deny or change the call; a failure denies."
        }
        HookEvent::PostToolUse => "A tool has run. The hook can add to its result or replace it.",
        HookEvent::PostToolUseFailure => "A tool has failed. The hook can add context.",
        HookEvent::PermissionRequest => "Copilot is about to ask for permission. The hook can answer for the user.",
        HookEvent::PreMcpToolCall => "A call is about to go to an MCP server. The matcher is tested on `server/tool`.",
        HookEvent::AgentStop => "An agent or a subagent ends its turn. The hook can make it go on.",
        HookEvent::SubagentStart => {
            "A subagent starts. The matcher is tested on its name, and the hook can add context."
        }
        HookEvent::SubagentStop => "A subagent ends. The hook can make it go on or replace its answer.",
        HookEvent::PreCompact => "The history is about to be compacted.",
        HookEvent::Notification => "Copilot notifies the user. The matcher is tested on the notification's type.",
        HookEvent::ErrorOccurred => "A model call or the runtime has failed. It fires for every retry.",
    }
}
