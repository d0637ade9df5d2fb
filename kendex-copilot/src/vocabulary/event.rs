use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::{Error, Result};

/// A moment at which Copilot runs hooks.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum HookEvent {
    /// A session starts or is resumed.
    SessionStart,
    /// A session ends.
    SessionEnd,
    /// The user submits a prompt.
    UserPromptSubmitted,
    /// The prompt has its final form for the model.
    UserPromptTransformed,
    /// A tool is about to run.
    PreToolUse,
    /// A tool has run.
    PostToolUse,
    /// A tool has failed.
    PostToolUseFailure,
    /// Copilot is about to ask for permission.
    PermissionRequest,
    /// A call is about to go to an MCP server.
    PreMcpToolCall,
    /// An agent ends its turn.
    AgentStop,
    /// A subagent starts.
    SubagentStart,
    /// A subagent ends.
    SubagentStop,
    /// The history is about to be compacted.
    PreCompact,
    /// Copilot notifies the user.
    Notification,
    /// A model call or the runtime has failed.
    ErrorOccurred,
}

/// How an event's name is written. It selects the payload's field names and the matcher's dialect.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum EventSpelling {
    /// Copilot's own: `preToolUse`.
    #[default]
    Camel,
    /// Claude's and VS Code's: `PreToolUse`.
    Pascal,
}

/// In the order of the enum.
const NAMES: [(HookEvent, &str, Option<&str>); 15] = [
    (HookEvent::SessionStart, "sessionStart", Some("SessionStart")),
    (HookEvent::SessionEnd, "sessionEnd", Some("SessionEnd")),
    (HookEvent::UserPromptSubmitted, "userPromptSubmitted", Some("UserPromptSubmit")),
    (HookEvent::UserPromptTransformed, "userPromptTransformed", None),
    (HookEvent::PreToolUse, "preToolUse", Some("PreToolUse")),
    (HookEvent::PostToolUse, "postToolUse", Some("PostToolUse")),
    (HookEvent::PostToolUseFailure, "postToolUseFailure", Some("PostToolUseFailure")),
    (HookEvent::PermissionRequest, "permissionRequest", Some("PermissionRequest")),
    (HookEvent::PreMcpToolCall, "preMcpToolCall", Some("PreMcpToolCall")),
    (HookEvent::AgentStop, "agentStop", Some("Stop")),
    (HookEvent::SubagentStart, "subagentStart", Some("SubagentStart")),
    (HookEvent::SubagentStop, "subagentStop", Some("SubagentStop")),
    (HookEvent::PreCompact, "preCompact", Some("PreCompact")),
    (HookEvent::Notification, "notification", Some("Notification")),
    (HookEvent::ErrorOccurred, "errorOccurred", Some("ErrorOccurred")),
];

impl HookEvent {
    /// The event that a key of a hook file names, and how it is spelt.
    pub(crate) fn from_key(key: &str) -> Option<(Self, EventSpelling)> {
        NAMES.iter().find_map(|&(event, camel, pascal)| match key {
            _ if key == camel => Some((event, EventSpelling::Camel)),
            _ if Some(key) == pascal => Some((event, EventSpelling::Pascal)),
            _ => None,
        })
    }

    /// Its key in a hook file. An event with one spelling has that one under both.
    pub(crate) fn key(self, spelling: EventSpelling) -> &'static str {
        let (_, camel, pascal) = NAMES[self as usize];
        pascal.filter(|_| spelling == EventSpelling::Pascal).unwrap_or(camel)
    }

    pub(crate) fn all_keys() -> impl Iterator<Item = &'static str> {
        NAMES.iter().flat_map(|&(_, camel, pascal)| std::iter::once(camel).chain(pascal))
    }

    pub(crate) fn takes_matcher(self) -> bool {
        self.is_about_a_tool()
            || matches!(self, Self::PreMcpToolCall | Self::SubagentStart | Self::PreCompact | Self::Notification)
    }

    /// Whether its matcher is tested against tool names, built-in ones among them.
    pub(crate) fn is_about_a_tool(self) -> bool {
        matches!(self, Self::PreToolUse | Self::PostToolUse | Self::PermissionRequest)
    }

    /// Whether a hook that fails denies the call.
    pub(crate) fn fails_closed(self) -> bool {
        matches!(self, Self::PreToolUse | Self::PermissionRequest)
    }
}

/// Reads either spelling, as a hook that serves several events gets it in an argument.
impl FromStr for HookEvent {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let (event, _) = Self::from_key(name).ok_or_else(|| Error::invalid(format!("`{name}` is no hook event")))?;
        Ok(event)
    }
}

crate::diagnostic::display_as_word!(HookEvent, EventSpelling);
