//! The moments in one log at which an item was used or failed.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::calls::fingerprint;
use super::listing::SessionInfo;
use super::log::{Listener, Log};
use crate::headless::{StreamData, StreamEvent};
use crate::limits::REASON_BYTES;
use crate::{HookEvent, ItemKind, ResolvedMcpServer, wire};

/// An item, as far as a log names it.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Subject {
    pub(super) kind: ItemKind,
    pub(super) name: String,
    pub(super) path: Option<PathBuf>,
}

pub(super) struct Moment {
    /// Of its event, which a fork copies.
    pub(super) id: Option<u64>,
    pub(super) time: String,
    pub(super) subject: Subject,
    /// Absent for a use.
    pub(super) failure: Option<Failure>,
}

pub(super) struct Failure {
    pub(super) message: String,
    pub(super) timed_out: bool,
    /// Copilot runs a call whose guard gives no answer in time.
    pub(super) let_a_call_through: bool,
}

pub(super) struct Uses<'a> {
    /// Where a relative path in the log starts.
    root: &'a Path,
    /// Those of today. An old log names only the tool, which starts with its server's name.
    servers: &'a [ResolvedMcpServer],
    /// The calls of servers and skills that have not ended, by agent and id.
    running: HashMap<(Option<String>, String), Subject>,
    pub(super) moments: Vec<Moment>,
    /// Whether no part of the log was lost.
    pub(super) is_whole: bool,
}

impl<'a> Uses<'a> {
    pub(super) fn read((log, info): &'a (Log, SessionInfo), servers: &'a [ResolvedMcpServer]) -> Self {
        let root = info.git_root.as_deref().or(info.cwd.as_deref()).unwrap_or(Path::new(""));
        let mut uses = Self { root, servers, running: HashMap::new(), moments: Vec::new(), is_whole: true };
        let is_read = log.read(&mut uses).is_ok();
        Self { is_whole: is_read && uses.is_whole, ..uses }
    }

    fn in_file(&self, kind: ItemKind, name: &str, path: Option<&Path>) -> Subject {
        Subject { kind, name: name.into(), path: path.map(|path| self.root.join(path)) }
    }

    fn moment_of(&mut self, agent_id: Option<String>, data: StreamData) -> Option<(Subject, Option<Failure>)> {
        let named = |kind, name: &str| Subject { kind, name: name.into(), path: None };
        Some(match data {
            StreamData::SkillInvoked { name, path } => (self.in_file(ItemKind::Skill, &name, path.as_deref()), None),
            StreamData::InstructionsSent { path } => {
                (self.in_file(ItemKind::Instructions, &path.to_string_lossy(), Some(&path)), None)
            }
            StreamData::SubagentStarted { agent_name, .. } => (named(ItemKind::Agent, &agent_name), None),
            StreamData::AgentSelected { agent_name } if agent_id.is_none() => {
                (named(ItemKind::Agent, &agent_name), None)
            }
            StreamData::SubagentEnded { agent_name, error, .. } => {
                (named(ItemKind::Agent, &agent_name), Some(Failure::new(&error?)))
            }
            StreamData::ToolStart { tool_call_id, tool_name, arguments, .. } if tool_name == "skill" => {
                self.running
                    .insert((agent_id, tool_call_id), named(ItemKind::Skill, arguments.get("skill")?.as_str()?));
                return None;
            }
            StreamData::ToolStart { tool_call_id, tool_name, mcp_server, .. } => {
                let owns = |server: &&str| tool_name.strip_prefix(server).is_some_and(|tool| tool.starts_with('-'));
                let by_tool = self.servers.iter().map(|server| server.name.as_str()).filter(owns).max();
                let server = named(ItemKind::McpServer, mcp_server.as_deref().or(by_tool)?);
                self.running.insert((agent_id, tool_call_id), server.clone());
                (server, None)
            }
            StreamData::ToolComplete { tool_call_id, result } => {
                let subject = self.running.remove(&(agent_id, tool_call_id))?;
                // A denial is the work of a rule or a guard, and no fault of the item's.
                let has_failed = !result.success && result.error_code.as_deref() != Some("denied");
                (subject, Some(has_failed.then(|| Failure::new(&result.error_message.unwrap_or_default()))?))
            }
            StreamData::HookEnd { event, denials, failure, .. } => {
                let failure = failure?;
                let is_guard = HookEvent::from_key(&event).is_some_and(|(event, _)| event == HookEvent::PreToolUse);
                let let_a_call_through = failure.timed_out && is_guard && denials.is_empty();
                let name = failure.source.as_ref().map_or(event, |source| source.to_string_lossy().into());
                let subject = self.in_file(ItemKind::Hook, &name, failure.source.as_deref());
                (
                    subject,
                    Some(Failure {
                        timed_out: failure.timed_out,
                        let_a_call_through,
                        // A hook may echo its payload, which holds the prompt.
                        ..Failure::new(failure.message.split("{\"").next().unwrap_or_default())
                    }),
                )
            }
            StreamData::Malformed { .. } => {
                self.is_whole = false;
                return None;
            }
            _ => return None,
        })
    }
}

impl Listener for Uses<'_> {
    fn wants(&mut self, event_type: &str) -> bool {
        match event_type {
            "tool.execution_complete" => !self.running.is_empty(),
            "tool.execution_start" | "skill.invoked" | "skill.invoked_ref" | "system.notification" | "hook.end" => true,
            _ => event_type.starts_with("subagent."),
        }
    }

    fn hear(&mut self, StreamEvent { id, timestamp, agent_id, data, .. }: StreamEvent) {
        let Some((subject, failure)) = self.moment_of(agent_id, data) else { return };
        self.moments.push(Moment { id: id.map(fingerprint), time: timestamp.unwrap_or_default(), subject, failure });
    }
}

impl Failure {
    fn new(message: &str) -> Self {
        let message = crate::secret::in_command(wire::clip(message, 2 * REASON_BYTES));
        Self {
            timed_out: message.contains("timed out"),
            message: wire::clip(message.trim(), REASON_BYTES).into(),
            let_a_call_through: false,
        }
    }
}
