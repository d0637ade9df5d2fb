use std::collections::{BTreeSet, HashMap};

use serde::{Deserialize, Serialize};

use super::{ResolvedHook, State, Status};
use crate::diagnostic::quoted;
use crate::pattern::matcher::Matcher;
use crate::vocabulary::tool;
use crate::{Error, ErrorCode, HookEvent, Result};

/// How an agent is started.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct AgentRun {
    /// Whether the `task` tool starts it, rather than the user with `--agent`.
    pub subagent: bool,
    /// The model that it runs on. GPT-5 models get `rg` and `apply_patch` in place of `grep`, `create` and `edit`.
    pub model: Option<String>,
}

/// The tools that an agent gets.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct AgentTools {
    /// Whether it gets every tool of the session, including any that this library does not know.
    pub unrestricted: bool,
    /// The runtime names, sorted. An MCP tool is `SERVER-TOOL`.
    pub tools: Vec<String>,
    /// The MCP servers all of whose tools it gets.
    pub mcp_servers: Vec<String>,
    /// The entries of its list that grant nothing here.
    pub unmatched: Vec<String>,
}

impl State {
    /// The active hooks that fire on an event, in run order.
    ///
    /// `subject` is what matchers are tested against: the tool as the model calls it (`bash`, `SERVER-TOOL`), a
    /// subagent's name, a notification's type or a compaction's trigger. Without it, matchers are not applied.
    /// `preMcpToolCall` sees a tool's own name, so give `SERVER/TOOL` for one that the model knows by another.
    pub fn hooks_for(&self, event: HookEvent, subject: Option<&str>) -> Vec<ResolvedHook> {
        let reported = match subject.map(|subject| self.reported_name(event, subject)) {
            Some(None) => return Vec::new(),
            reported => reported.flatten(),
        };
        let mut verdicts = HashMap::new();
        let active = self.hooks.iter().filter(|hook| hook.status == Status::Active && hook.event == event);
        active
            .filter(|hook| {
                hook.matcher.as_deref().zip(reported.as_deref()).is_none_or(|(pattern, subject)| {
                    let matcher = Matcher { pattern, event, spelling: hook.spelling };
                    *verdicts.entry((pattern, hook.spelling)).or_insert_with(|| matcher.matches(subject))
                })
            })
            .cloned()
            .collect()
    }

    /// The runtime tools of the active agent with this id or name.
    pub fn agent_tools(&self, agent: &str, run: &AgentRun) -> Result<AgentTools> {
        let mut active = self.agents.iter().filter(|candidate| candidate.status == Status::Active);
        let found = active.find(|candidate| candidate.display_name == agent || candidate.id == agent);
        let found = found
            .ok_or_else(|| Error::new(ErrorCode::NotFound, format!("no active agent is called {}", quoted(agent))))?;
        let servers: BTreeSet<_> = self.active_servers().chain(found.mcp_servers.iter().map(String::as_str)).collect();
        let named = Servers::new(servers.iter().copied());
        let unrestricted = found.tools.iter().any(|entry| entry == "*");
        let (mut tools, mut whole_servers, mut unmatched) = (BTreeSet::new(), BTreeSet::new(), Vec::new());
        let for_model = |granted| tool::on_model(granted, run.model.as_deref());
        if unrestricted {
            tools.extend(for_model(tool::default_tools().collect()).into_iter().map(str::to_owned));
            whole_servers.extend(servers.iter().copied());
        }
        for entry in found.tools.iter().filter(|_| !unrestricted) {
            let built_in = for_model(tool::granted_by(entry));
            match named.split(entry) {
                _ if !built_in.is_empty() => tools.extend(built_in.into_iter().map(str::to_owned)),
                Some((server, "*")) => drop(whole_servers.insert(server)),
                Some((server, name)) if !name.contains('*') => drop(tools.insert(tool::mcp_runtime_name(server, name))),
                _ => unmatched.push(entry.clone()),
            }
        }
        tools.extend(tool::ALWAYS_KEPT.iter().filter(|_| !run.subagent).map(|&name| name.to_owned()));
        let mcp_servers = whole_servers.into_iter().map(str::to_owned).collect();
        Ok(AgentTools { unrestricted, tools: tools.into_iter().collect(), mcp_servers, unmatched })
    }

    fn active_servers(&self) -> impl Iterator<Item = &str> {
        let configured = self.mcp_servers.iter().map(|server| (server.name.as_str(), server.status));
        let built_in = self.built_in.mcp_servers.iter().map(|server| (server.name.as_str(), server.status));
        configured.chain(built_in).filter(|(_, status)| *status == Status::Active).map(|(name, _)| name)
    }

    /// The name under which an event reports a call, or none if the event does not fire for it.
    fn reported_name(&self, event: HookEvent, subject: &str) -> Option<String> {
        let mcp = Servers::new(self.active_servers()).split(subject).or_else(|| subject.rsplit_once('/'));
        match (event, mcp) {
            (HookEvent::PermissionRequest, Some((server, name))) => {
                Some(format!("{server}/{}", tool::mcp_safe_name(name)))
            }
            (HookEvent::PreMcpToolCall, Some((server, name))) => Some(format!("{server}/{name}")),
            (HookEvent::PermissionRequest, None) => tool::permission_name(subject).map(str::to_owned),
            (HookEvent::PreMcpToolCall, None) => None,
            (HookEvent::PreToolUse | HookEvent::PostToolUse, Some((server, name))) => {
                Some(tool::mcp_runtime_name(server, name))
            }
            _ => Some(subject.to_owned()),
        }
    }
}

/// The names of servers, each with the form that it has in a tool's runtime name.
struct Servers<'a>(Vec<(&'a str, String)>);

impl<'a> Servers<'a> {
    fn new(names: impl Iterator<Item = &'a str>) -> Self {
        Self(names.map(|name| (name, tool::mcp_safe_name(name))).collect())
    }

    /// Splits `SERVER/TOOL` or `SERVER-TOOL` after the longest server name that fits.
    fn split<'b>(&self, name: &'b str) -> Option<(&'a str, &'b str)> {
        let after = |head: &str| {
            let (start, rest) = name.split_at_checked(head.len())?;
            rest.strip_prefix(['/', '-']).filter(|_| start.eq_ignore_ascii_case(head))
        };
        let splits = self.0.iter().filter_map(|(server, safe)| Some((*server, after(server).or_else(|| after(safe))?)));
        splits.max_by_key(|(server, _)| server.len())
    }
}
