use std::collections::HashMap;

use super::{ResolvedHook, State, Status};
use crate::HookEvent;
use crate::pattern::matcher::Matcher;
use crate::vocabulary::tool;

impl State {
    /// The active hooks that fire on an event, in run order.
    ///
    /// `subject` is what matchers are tested against: the tool as the model calls it (`bash`, `SERVER-TOOL`), a
    /// subagent's name, a notification's type or a compaction's trigger. Without it, matchers are not applied.
    /// `preMcpToolCall` sees a tool's own name, so give `SERVER/TOOL` for one that the model knows by another.
    pub fn hooks_for(&self, event: HookEvent, subject: Option<&str>) -> Vec<ResolvedHook> {
        self.firing(&self.hooks, event, subject).into_iter().cloned().collect()
    }

    /// The same among any hooks, such as those of an agent.
    pub(in crate::resolve) fn firing<'a>(
        &self,
        hooks: &'a [ResolvedHook],
        event: HookEvent,
        subject: Option<&str>,
    ) -> Vec<&'a ResolvedHook> {
        let reported = match subject.map(|subject| self.reported_name(event, subject)) {
            Some(None) => return Vec::new(),
            reported => reported.flatten(),
        };
        let mut verdicts = HashMap::new();
        let active = hooks.iter().filter(|hook| hook.status == Status::Active && hook.event == event);
        active
            .filter(|hook| {
                hook.matcher.as_deref().zip(reported.as_deref()).is_none_or(|(pattern, subject)| {
                    let matcher = Matcher { pattern, event, spelling: hook.spelling };
                    *verdicts.entry((pattern, hook.spelling)).or_insert_with(|| matcher.matches(subject))
                })
            })
            .collect()
    }

    pub(super) fn active_servers(&self) -> impl Iterator<Item = &str> {
        let configured = self.mcp_servers.iter().map(|server| (server.name.as_str(), server.status));
        let built_in = self.built_in.mcp_servers.iter().map(|server| (server.name.as_str(), server.status));
        configured.chain(built_in).filter(|(_, status)| *status == Status::Active).map(|(name, _)| name)
    }

    /// The name under which an event reports a call, or none if the event does not fire for it.
    fn reported_name(&self, event: HookEvent, subject: &str) -> Option<String> {
        let servers = tool::Servers::new(self.active_servers().map(|name| (name, name)));
        let mcp = servers.splits(subject).next().or_else(|| subject.rsplit_once('/'));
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
