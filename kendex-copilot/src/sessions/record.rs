//! One session as its turns.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};

use super::calls::{Calls, Counter};
use super::listing::SessionInfo;
use super::log::{Listener, Log};
use crate::diagnostic::quoted;
use crate::headless::{HookFailure, RunError, StreamData, StreamEvent, TokenUsage, ToolRun, Transcript, user_text};
use crate::secret::Gate;
use crate::{Error, ErrorCode, Options, Result};

/// All that the log of one session says. Secrets are masked.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct SessionRecord {
    /// Its row of the list.
    pub info: SessionInfo,
    /// Each prompt with all that followed it.
    pub turns: Vec<SessionTurn>,
    /// The calls of the whole log, with those that a fork has copied.
    pub usage: TokenUsage,
    /// The calls since it was last started or resumed. After a headless run, these are that run's own.
    pub last_run_usage: TokenUsage,
    /// The events that have no type here, and the lines that are no event.
    pub other_events: Vec<StreamEvent>,
    /// Whether something is left out, since the record has reached its limit.
    pub truncated: bool,
}

/// One prompt, and what came of it.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct SessionTurn {
    /// What the user typed. Absent only if the log has none.
    pub prompt: Option<String>,
    /// When, as RFC 3339 text.
    pub timestamp: Option<String>,
    /// What the main agent said.
    pub messages: Vec<String>,
    /// Every tool call, those of subagents too.
    pub tool_runs: Vec<ToolRun>,
    /// The agents that work was handed to.
    pub subagents: Vec<SubagentRun>,
    /// Each time that the hooks of an event were run.
    pub hooks: Vec<HookRun>,
    /// What ended the turn, if that was a failure.
    pub error: Option<RunError>,
}

/// Work that was handed to an agent.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct SubagentRun {
    /// The agent.
    pub name: String,
    /// What its tool runs have as their `agent_id`.
    pub agent_id: Option<String>,
    /// Whether the log has its end.
    pub has_ended: bool,
    /// Why it failed, if it did.
    pub error: Option<String>,
}

/// All hooks of one event together. Copilot logs this even if no matcher matched.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct HookRun {
    /// Such as `preToolUse`.
    pub event: String,
    /// How long they took together, in milliseconds.
    pub duration_ms: Option<u64>,
    /// The reason for each call that they denied.
    pub denials: Vec<String>,
    /// Of the first hook that failed.
    pub failure: Option<HookFailure>,
}

/// Reads the session with this id, which [`list_sessions`](super::list_sessions) or a headless run gives. Its start will do.
///
/// A damaged line, or one that is still being written, costs only itself. It fails if there is no such session.
pub fn read_session(id: &str, options: &Options) -> Result<SessionRecord> {
    let missing =
        || Error::new(ErrorCode::NotFound, format!("no single session has an id that starts with {}", quoted(id)));
    let mut logs = Log::all(options)?;
    logs.retain(|log| log.id.starts_with(id));
    let log = logs.first().filter(|log| log.id == id || logs.len() == 1).ok_or_else(missing)?;
    let info = SessionInfo::of(log).ok_or_else(missing)?;
    let (mut turns, mut counter) = (Turns::default(), Counter::default());
    let read = log.read(&mut |event: StreamEvent| {
        turns.hear(&event);
        counter.hear(event);
    });
    read.map_err(|error| Error::io(&log.path, &error))?;

    let counted = counter.finish(true);
    let sum = |calls: &[Calls]| {
        let mut sum = TokenUsage { name: log.id.clone(), ..TokenUsage::default() };
        calls.iter().for_each(|calls| sum.add(&calls.usage));
        sum
    };
    let (usage, last_run_usage) = (sum(&counted.calls), sum(&counted.calls[counted.before_last_run..]));
    let gate = Gate::of(options.home.iter().chain(&info.cwd).map(|folder| folder.as_path()));
    let (turns, other_events, truncated) = turns.finish();
    gate.pass(SessionRecord { info, turns, usage, last_run_usage, other_events, truncated })
}

#[derive(Default)]
struct Turns {
    /// It joins calls to their results, and bounds what is kept.
    transcript: Transcript,
    /// Each with the number of messages and of tool runs before it.
    turns: Vec<(SessionTurn, [usize; 2])>,
    other_events: Vec<StreamEvent>,
    /// By the call that started it: its turn, and its place there.
    running_agents: HashMap<String, [usize; 2]>,
    /// When each began.
    running_hooks: HashMap<String, Option<String>>,
}

impl Turns {
    fn hear(&mut self, event: &StreamEvent) {
        self.transcript.record(event);
        self.transcript.take_text();
        let is_kept_here = !matches!(
            event.data,
            StreamData::Message { .. } | StreamData::ToolStart { .. } | StreamData::ToolComplete { .. }
        );
        if !is_kept_here || !self.transcript.has_room_for(event.raw.len()) {
            return;
        }
        match &event.data {
            StreamData::UserMessage { content, is_typed: true } if event.agent_id.is_none() => {
                // The hooks of a session's start may come before its first prompt.
                if self.turns.last().is_none_or(|(turn, _)| turn.prompt.is_some()) {
                    self.turns.push((SessionTurn::default(), self.transcript.counts()));
                }
                (self.current().prompt, self.current().timestamp) =
                    (Some(user_text(content).into()), event.timestamp.clone());
            }
            StreamData::SubagentStarted { tool_call_id, agent_name } => {
                let run = SubagentRun {
                    name: agent_name.clone(),
                    agent_id: event.agent_id.clone(),
                    has_ended: false,
                    error: None,
                };
                self.current().subagents.push(run);
                let place = self.current().subagents.len() - 1;
                self.running_agents.insert(tool_call_id.clone(), [self.turns.len() - 1, place]);
            }
            StreamData::SubagentEnded { tool_call_id, error, .. } => {
                let Some([turn, place]) = self.running_agents.remove(tool_call_id) else { return };
                let run = &mut self.turns[turn].0.subagents[place];
                (run.has_ended, run.error) = (true, error.clone());
            }
            StreamData::HookStart { invocation_id, .. } => {
                drop(self.running_hooks.insert(invocation_id.clone(), event.timestamp.clone()))
            }
            StreamData::HookEnd { invocation_id, event: name, denials, failure } => {
                let duration_ms = milliseconds_between(
                    self.running_hooks.remove(invocation_id).flatten().as_ref(),
                    event.timestamp.as_ref(),
                );
                self.current().hooks.push(HookRun {
                    event: name.clone(),
                    duration_ms,
                    denials: denials.clone(),
                    failure: failure.clone(),
                });
            }
            StreamData::Error { error } if event.agent_id.is_none() => self.current().error = Some(error.clone()),
            StreamData::Unknown | StreamData::Malformed { .. } => self.other_events.push(event.clone()),
            _ => {}
        }
    }

    fn current(&mut self) -> &mut SessionTurn {
        if self.turns.is_empty() {
            self.turns.push(Default::default());
        }
        let last = self.turns.len() - 1;
        &mut self.turns[last].0
    }

    /// The turns, the other events, and whether something is left out.
    fn finish(mut self) -> (Vec<SessionTurn>, Vec<StreamEvent>, bool) {
        if self.transcript.counts() != [0, 0] {
            self.current();
        }
        let mut all = self.transcript.finish(None, "");
        for (number, (turn, before)) in self.turns.iter_mut().enumerate().rev() {
            let [messages, tool_runs] = if number == 0 { [0, 0] } else { *before };
            (turn.messages, turn.tool_runs) = (all.messages.split_off(messages), all.tool_runs.split_off(tool_runs));
        }
        (self.turns.into_iter().map(|(turn, _)| turn).collect(), self.other_events, all.truncated)
    }
}

fn milliseconds_between(start: Option<&String>, end: Option<&String>) -> Option<u64> {
    let [start, end] = [start, end].map(|time| humantime::parse_rfc3339(time?).ok());
    end?.duration_since(start?).ok()?.as_millis().try_into().ok()
}
