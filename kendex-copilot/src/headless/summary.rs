//! What a run came to.

use serde::{Deserialize, Serialize};

use super::event::{RunError, RunMcpServer, RunUsage, ToolRunResult};
use crate::{Value, limits, wire};

/// How a run ended.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum RunOutcome {
    /// It ran to its end. Tool calls may still have been denied.
    Success,
    /// The session to resume does not exist. Drop the id and launch again.
    StaleSession,
    /// The model's provider refused for now.
    RateLimited,
    /// The account has used up its allowance.
    QuotaExceeded,
    /// Nobody is signed in, or the credentials were refused.
    Authentication,
    /// The CLI refused its arguments or configuration and started no session.
    Refused,
    /// It failed for another reason, which it gave.
    Failed,
    /// It exited non-zero and gave no reason.
    QuietExit,
    /// The stream stopped before its last line, as when the process is killed.
    #[default]
    Incomplete,
}

crate::diagnostic::display_as_word!(RunOutcome);

/// A tool call joined to its result.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct ToolRun {
    /// The call's id.
    pub tool_call_id: String,
    /// The model's name for the tool.
    pub tool_name: String,
    /// Its arguments.
    pub arguments: Value,
    /// The MCP server, as configured.
    pub mcp_server: Option<String>,
    /// The tool, as that server names it.
    pub mcp_tool: Option<String>,
    /// The subagent that made the call. Absent for the main agent.
    pub agent_id: Option<String>,
    /// How it ended. Absent while it runs.
    pub result: Option<ToolRunResult>,
}

/// A whole run.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct RunSummary {
    /// How it ended.
    pub outcome: RunOutcome,
    /// Why it did not succeed, for people.
    pub failure: Option<String>,
    /// The exit code, from the process or else from the stream.
    pub exit_code: Option<i32>,
    /// The id to resume with. A failed run may have one too. For a run that was stopped, take the launch's.
    pub session_id: Option<String>,
    /// What the user typed, without the context block and the list of files that the launch added.
    pub prompt: Option<String>,
    /// The last thing that the main agent said. In autopilot mode that is the summary of its work.
    pub answer: Option<String>,
    /// Everything that the main agent said, in order.
    pub messages: Vec<String>,
    /// Every tool call, those of subagents too, in the order they started.
    pub tool_runs: Vec<ToolRun>,
    /// The calls that a permission rule or a hook stopped.
    pub denials: Vec<ToolRun>,
    /// The MCP servers. One that fails to start does not fail the run.
    pub mcp_servers: Vec<RunMcpServer>,
    /// The main agent's last `session.error`.
    pub error: Option<RunError>,
    /// The totals of its session so far. They are this run's own only if it started the session.
    pub usage: Option<RunUsage>,
    /// How many lines were no event.
    pub malformed_lines: u64,
    /// Whether messages or tool runs were left out because the transcript reached its limit.
    pub truncated: bool,
}

impl RunSummary {
    /// Sets the outcome once the process has ended. `started` is whether any event came.
    pub(super) fn conclude(&mut self, process_exit: Option<i32>, stderr: &str, started: bool) {
        let stream_exit = self.exit_code;
        self.exit_code = process_exit.filter(|code| *code != 0).or(stream_exit).or(process_exit);
        let stderr = wire::clip(stderr.trim(), limits::REASON_BYTES);
        let says = |phrases: &[&str]| phrases.iter().any(|phrase| stderr.contains(phrase));
        let (outcome, failure) = match (self.exit_code, &self.error) {
            (Some(0), _) if stream_exit.is_some() => (RunOutcome::Success, None),
            (_, Some(error)) => (outcome_of(error), Some(error.message.clone())),
            _ if says(&["No session, task, or name matched", "No session or task matched"]) => {
                (RunOutcome::StaleSession, Some(stderr.into()))
            }
            _ if says(&["No authentication information found", "Authentication failed", "could not be validated"]) => {
                (RunOutcome::Authentication, Some(stderr.into()))
            }
            (None | Some(0), _) => (RunOutcome::Incomplete, Some("The stream ended before its result.".into())),
            (Some(code), _) if stderr.is_empty() => {
                (RunOutcome::QuietExit, Some(format!("Copilot exited with code {code} and gave no reason.")))
            }
            _ if started => (RunOutcome::Failed, Some(stderr.into())),
            _ => (RunOutcome::Refused, Some(stderr.into())),
        };
        (self.outcome, self.failure) = (outcome, failure);
    }
}

fn outcome_of(error: &RunError) -> RunOutcome {
    match (error.error_type.as_str(), error.status_code) {
        ("quota", _) | (_, Some(402)) => RunOutcome::QuotaExceeded,
        ("rate_limit", _) | (_, Some(429)) => RunOutcome::RateLimited,
        ("authentication" | "authorization", _) | (_, Some(401)) => RunOutcome::Authentication,
        _ => RunOutcome::Failed,
    }
}
