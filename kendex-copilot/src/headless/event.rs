//! The events of `--output-format json`, and those of a session's log.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::tokens::TokenUsage;
use crate::Value;

/// One line of a run's stream, or of a session's log.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct StreamEvent {
    /// Copilot's name for it, such as `assistant.message`. Empty for a malformed line.
    pub event_type: String,
    /// The event's id.
    pub id: Option<String>,
    /// When it happened, as RFC 3339 text.
    pub timestamp: Option<String>,
    /// The subagent that it belongs to. Absent for the main agent.
    pub agent_id: Option<String>,
    /// What it says.
    pub data: StreamData,
    /// The line as it was printed, with the fields that have no type here.
    pub raw: String,
}

/// What an event says.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "kebab-case", rename_all_fields = "camelCase")]
#[non_exhaustive]
pub enum StreamData {
    /// `user.message`: a prompt, the user's or a subagent's.
    #[non_exhaustive]
    UserMessage {
        /// Its text. `user_text` takes away what a launch added.
        content: String,
        /// False for one that Copilot has added itself, such as the text of a skill.
        is_typed: bool,
    },
    /// `assistant.turn_start`: the model is called.
    #[non_exhaustive]
    TurnStart,
    /// `assistant.turn_retry`: a failed model call is tried again.
    #[non_exhaustive]
    TurnRetry {
        /// Such as `rate_limit`.
        reason: Option<String>,
    },
    /// `assistant.turn_end`: the reply and its tool calls are done.
    #[non_exhaustive]
    TurnEnd,
    /// `assistant.idle`: nothing is left to do.
    #[non_exhaustive]
    Idle,
    /// `assistant.message_start`: text begins to stream.
    #[non_exhaustive]
    MessageStart {
        /// The message.
        message_id: String,
    },
    /// `assistant.message_delta`: more of that text.
    #[non_exhaustive]
    MessageDelta {
        /// The message.
        message_id: String,
        /// The new text.
        text: String,
    },
    /// `assistant.message`: a whole reply.
    #[non_exhaustive]
    Message {
        /// The message.
        message_id: String,
        /// Its text, which is empty when the model only calls tools.
        content: String,
        /// Its place from 0, if the reply was split into several messages.
        chunk_index: Option<u32>,
        /// The model that gave it.
        model: Option<String>,
        /// Its tokens, which only old releases give here.
        output_tokens: Option<u64>,
    },
    /// `assistant.reasoning_delta`: more of the model's reasoning.
    #[non_exhaustive]
    ReasoningDelta {
        /// The new text.
        text: String,
    },
    /// `assistant.reasoning`: the whole of that reasoning.
    #[non_exhaustive]
    Reasoning {
        /// Its text.
        content: String,
    },
    /// `tool.execution_start`: a tool is called. It may yet be denied.
    #[non_exhaustive]
    ToolStart {
        /// The call.
        tool_call_id: String,
        /// The model's name for the tool.
        tool_name: String,
        /// Its arguments.
        arguments: Value,
        /// The MCP server, as configured.
        mcp_server: Option<String>,
        /// The tool, as that server names it.
        mcp_tool: Option<String>,
    },
    /// `tool.shell_output`: a running command has printed.
    #[non_exhaustive]
    ShellOutput {
        /// The call.
        tool_call_id: String,
        /// `stdout` or `stderr`.
        stream: Option<String>,
        /// The new text.
        text: String,
    },
    /// `tool.execution_complete`: a call has ended.
    #[non_exhaustive]
    ToolComplete {
        /// The call.
        tool_call_id: String,
        /// How.
        result: ToolRunResult,
    },
    /// `subagent.started`. Its own events follow, with its `agent_id`.
    #[non_exhaustive]
    SubagentStarted {
        /// The `task` call that started it.
        tool_call_id: String,
        /// The agent.
        agent_name: String,
    },
    /// `subagent.completed` or `subagent.failed`.
    #[non_exhaustive]
    SubagentEnded {
        /// The `task` call that started it.
        tool_call_id: String,
        /// The agent.
        agent_name: String,
        /// Why it failed, if it did.
        error: Option<String>,
    },
    /// `session.mcp_servers_loaded`.
    #[non_exhaustive]
    McpServersLoaded {
        /// Each server, started or not.
        servers: Vec<RunMcpServer>,
    },
    /// `model.call_failure`: one attempt has failed. Another may follow.
    #[non_exhaustive]
    ModelCallFailure {
        /// The HTTP status.
        status_code: Option<u16>,
        /// The provider's words.
        message: Option<String>,
    },
    /// `session.error`: a failure that no retry mended.
    #[non_exhaustive]
    Error {
        /// The failure.
        error: RunError,
    },
    /// `result`: the last line of a run.
    #[non_exhaustive]
    Result {
        /// The id to resume with.
        session_id: String,
        /// What the process exits with.
        exit_code: i32,
        /// What the run cost.
        usage: Option<RunUsage>,
    },
    /// `session.task_complete`: in autopilot mode, the model has declared its work done.
    #[non_exhaustive]
    TaskComplete {
        /// Its closing words, which no message repeats.
        summary: String,
        /// Whether the work ends here. If Copilot does not accept the claim, the run goes on.
        is_final: bool,
    },
    /// `subagent.selected`. Without an `agent_id`, the user has picked the agent for the session.
    #[non_exhaustive]
    AgentSelected {
        /// The agent.
        agent_name: String,
    },
    /// A `system.notification` which says that scoped or nested instructions were sent.
    #[non_exhaustive]
    InstructionsSent {
        /// Their file, which may be given from the root of the checkout.
        path: PathBuf,
    },
    /// `session.start`. This and the variants below it are only in logs.
    #[non_exhaustive]
    SessionStart {
        /// The CLI's release.
        cli_version: Option<String>,
        /// The working folder.
        cwd: Option<PathBuf>,
        /// Its checkout.
        git_root: Option<PathBuf>,
    },
    /// `session.resume`.
    #[non_exhaustive]
    SessionResume,
    /// A `session.info` which says that all events before it are copies of another session's.
    #[non_exhaustive]
    Forked,
    /// `session.shutdown`: a run has ended.
    #[non_exhaustive]
    SessionShutdown {
        /// By model. Whether they are the run's or the session's depends on the release.
        totals: Vec<TokenUsage>,
    },
    /// `session.usage_record`: a model has answered one call.
    #[non_exhaustive]
    Usage {
        /// Its tokens, under the model's name.
        usage: TokenUsage,
    },
    /// `session.compaction_complete`.
    #[non_exhaustive]
    Compaction {
        /// Of the call that wrote the summary, which has no record of its own. Absent if there was none.
        usage: Option<TokenUsage>,
    },
    /// `skill.invoked`, or `skill.invoked_ref` for a skill whose text the log has already.
    #[non_exhaustive]
    SkillInvoked {
        /// The skill.
        name: String,
        /// Its file.
        path: Option<PathBuf>,
    },
    /// `hook.start`: the hooks of one event begin.
    #[non_exhaustive]
    HookStart {
        /// What its end has too.
        invocation_id: String,
        /// Such as `preToolUse`.
        event: String,
    },
    /// `hook.end`: all of them are done.
    #[non_exhaustive]
    HookEnd {
        /// What its start has too.
        invocation_id: String,
        /// Such as `preToolUse`.
        event: String,
        /// The reason for each call that they denied.
        denials: Vec<String>,
        /// Of the first that failed.
        failure: Option<HookFailure>,
    },
    /// An event of another type, or whose data has another shape. `raw` holds it.
    Unknown,
    /// A line that is no event, or is too long. `raw` holds it, or its first KiB if it is too long.
    #[non_exhaustive]
    Malformed {
        /// What is wrong with it.
        reason: String,
    },
}

/// How a tool call ended.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct ToolRunResult {
    /// Whether the tool ran. A shell command that exits non-zero has run.
    pub success: bool,
    /// What the model reads.
    pub content: Option<String>,
    /// `denied`, or `failure`.
    pub error_code: Option<String>,
    /// Why it was denied or failed.
    pub error_message: Option<String>,
    /// A shell command's exit code.
    pub exit_code: Option<i64>,
}

/// An MCP server of a run.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct RunMcpServer {
    /// Its name, as configured.
    pub name: String,
    /// Such as `connected`, `disabled` or `failed`.
    pub status: String,
    /// Why it failed.
    pub error: Option<String>,
}

/// A failure of the session.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct RunError {
    /// Such as `authentication`, `rate_limit`, `quota` or `query`.
    pub error_type: String,
    /// What went wrong.
    pub message: String,
    /// The HTTP status.
    pub status_code: Option<u16>,
}

/// What the whole session has cost and changed when a run ends. After a resume, that includes its earlier runs.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct RunUsage {
    /// Premium requests charged.
    pub premium_requests: f64,
    /// Time spent in model calls.
    pub api_duration_ms: f64,
    /// Time since the session began, the pauses between its runs included.
    pub session_duration_ms: f64,
    /// Lines added to files.
    pub lines_added: u64,
    /// Lines removed from files.
    pub lines_removed: u64,
    /// The files changed.
    pub files_modified: Vec<PathBuf>,
}

/// Why a hook failed.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct HookFailure {
    /// Copilot's words, with the exit code and what the hook wrote to standard error.
    pub message: String,
    /// Its file, which may be given from the root of the checkout. Old releases name none.
    pub source: Option<PathBuf>,
    /// Whether it gave no answer in time.
    pub timed_out: bool,
}
