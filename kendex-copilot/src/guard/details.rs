//! The fields that each event adds to a payload.

use serde::{Deserialize, Serialize};

use crate::{Map, Value};

/// One event's own fields.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "kebab-case", rename_all_fields = "camelCase")]
#[non_exhaustive]
pub enum HookDetails {
    /// A session starts.
    #[non_exhaustive]
    SessionStart {
        /// `new` or `resume`.
        source: Option<String>,
        /// The first prompt.
        initial_prompt: Option<String>,
    },
    /// A session ends.
    #[non_exhaustive]
    SessionEnd {
        /// Such as `complete` or `error`.
        reason: Option<String>,
    },
    /// The user submits a prompt.
    #[non_exhaustive]
    UserPromptSubmitted {
        /// What the user wrote.
        prompt: String,
    },
    /// The prompt has its final form.
    #[non_exhaustive]
    UserPromptTransformed {
        /// What the user wrote.
        prompt: String,
        /// What the model gets.
        transformed_prompt: String,
    },
    /// A tool is about to run.
    #[non_exhaustive]
    PreToolUse {
        /// The runtime's name for the tool, or Claude's under a PascalCase event.
        tool_name: String,
        /// The arguments as sent: an object, or text for a patch.
        arguments: Value,
    },
    /// A tool has run. A shell command that exits non-zero counts as run.
    #[non_exhaustive]
    PostToolUse {
        /// The runtime's name for the tool, or Claude's under a PascalCase event.
        tool_name: String,
        /// The arguments as sent: an object, or text for a patch.
        arguments: Value,
        /// What it returned.
        result: Option<HookToolResult>,
    },
    /// A tool has failed.
    #[non_exhaustive]
    PostToolUseFailure {
        /// The runtime's name for the tool, or Claude's under a PascalCase event.
        tool_name: String,
        /// The arguments as sent: an object, or text for a patch.
        arguments: Value,
        /// What the model is told.
        error: Option<String>,
    },
    /// Copilot is about to ask for permission.
    #[non_exhaustive]
    PermissionRequest {
        /// `edit` for every write, `server/tool` for an MCP tool.
        tool_name: String,
        /// `command`, or `file_path` and `diff`, or the MCP arguments.
        arguments: Value,
        /// Rules that Copilot proposes.
        suggestions: Vec<Value>,
    },
    /// A call is about to go to an MCP server.
    #[non_exhaustive]
    PreMcpToolCall {
        /// The call's id.
        tool_call_id: Option<String>,
        /// The server, as configured.
        server_name: String,
        /// The tool, as the server names it.
        tool_name: String,
        /// Its arguments.
        arguments: Value,
    },
    /// An agent ends its turn.
    #[non_exhaustive]
    AgentStop {
        /// Why it stopped, such as `end_turn`.
        stop_reason: Option<String>,
        /// Whether a hook has already made it continue.
        stop_hook_active: bool,
    },
    /// A subagent starts.
    #[non_exhaustive]
    SubagentStart {
        /// The agent's name.
        agent_name: Option<String>,
        /// Its name for people.
        agent_display_name: Option<String>,
        /// Its description.
        agent_description: Option<String>,
    },
    /// A subagent ends.
    #[non_exhaustive]
    SubagentStop {
        /// The agent's name.
        agent_name: Option<String>,
        /// Its name for people.
        agent_display_name: Option<String>,
        /// Its answer.
        response: Option<String>,
        /// Why it stopped, such as `end_turn`.
        stop_reason: Option<String>,
        /// Whether a hook has already made it continue.
        stop_hook_active: bool,
    },
    /// The history is about to be compacted.
    #[non_exhaustive]
    PreCompact {
        /// Such as `manual`.
        trigger: Option<String>,
        /// What the user asked to keep.
        custom_instructions: Option<String>,
    },
    /// Copilot notifies the user.
    #[non_exhaustive]
    Notification {
        /// Such as `shell_completed`.
        notification_type: Option<String>,
        /// The heading.
        title: Option<String>,
        /// The text.
        message: Option<String>,
    },
    /// A model call or the runtime has failed.
    #[non_exhaustive]
    ErrorOccurred {
        /// The failure.
        error: Option<HookError>,
        /// Where it arose, such as `model_call`.
        error_context: Option<String>,
        /// Copilot's guess. It may be true of a run that then fails.
        recoverable: bool,
    },
}

/// What a tool returned.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct HookToolResult {
    /// Such as `success`.
    pub result_type: Option<String>,
    /// What the model reads.
    pub text: Option<String>,
    /// Every other field, as it was sent.
    pub extra: Map,
}

/// A failure that Copilot reports to a hook.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct HookError {
    /// What went wrong.
    pub message: Option<String>,
    /// Its class.
    pub name: Option<String>,
    /// Its stack trace.
    pub stack: Option<String>,
    /// Every other field, as it was sent.
    pub extra: Map,
}
