//! The `permissions` of enterprise policy.

use std::path::Path;

use super::PermissionEffect::{self, Allow, Ask, Deny, Only};
use super::PermissionSubject::{Everything, Mcp, Read, Shell, Url, Write};
use super::rule::RuleOrigin;
use super::{PermissionRule, PermissionSource};
use crate::diagnostic::Findings;
use crate::syntax::Node;
use crate::vocabulary::permission::kind_and_argument;

#[derive(Debug, Default)]
pub(in crate::resolve) struct ManagedPermissions {
    pub(super) rules: Vec<PermissionRule>,
    pub(super) disables_bypass: bool,
    /// What `defaultMode` allows. It takes the place of the user's own choice.
    pub(super) starting_mode: Option<Vec<PermissionRule>>,
}

pub(super) const MODE_KEY: &str = "permissions.defaultMode";

const LISTS: [(&str, &str, PermissionEffect); 4] = [
    ("deny", "permissions.deny", Deny),
    ("limitTo", "permissions.limitTo", Only),
    ("ask", "permissions.ask", Ask),
    ("allow", "permissions.allow", Allow),
];

impl ManagedPermissions {
    /// From a `managed-settings.json` that Copilot accepts.
    pub(in crate::resolve) fn read(document: &Node, path: &Path, findings: &Findings<'_>) -> Self {
        let Some(permissions) = document.get("permissions") else { return Self::default() };
        let origin = |key, node: &Node| {
            RuleOrigin::file(PermissionSource::Policy, path, key, findings.span(&node.range).start.line)
        };
        let list = |name| permissions.get(name).map(Node::items).unwrap_or_default();
        let mut rules = Vec::new();
        for (name, key, effect) in LISTS {
            rules.extend(list(name).iter().filter_map(|item| rule(origin(key, item), effect, item.as_str()?)));
        }
        let has_own_rule = rules.iter().any(|rule| rule.subject != Mcp && rule.effect != Only);
        if let Some(empty) = permissions.get("limitTo").filter(|_| !rules.iter().any(|rule| rule.effect == Only)) {
            rules.push(origin("permissions.limitTo", empty).rule(Deny, Url, None));
        }
        // Even one denial makes Copilot ask about all that `allow` does not name (cases/permissions/policy-denies).
        let has_list = ["deny", "ask", "allow"].iter().any(|name| permissions.get(name).is_some());
        let allows_nothing = permissions.get("allow").is_some_and(|allow| allow.items().is_empty());
        // Beside a rule for MCP tools, `limitTo` does not do that (cases/permissions/policy-limit-beside-servers).
        let limits_alone = permissions.get("limitTo").is_some() && rules.iter().all(|rule| rule.subject != Mcp);
        if allows_nothing || has_own_rule || (has_list && limits_alone) {
            rules.push(origin("permissions", permissions).rule(Ask, Everything, None));
        }
        let starting_mode = permissions
            .get("defaultMode")
            .map(|mode| origin(MODE_KEY, mode).rules_of_mode(mode.as_str().unwrap_or_default()));
        Self { rules, disables_bypass: permissions.get("disableBypassPermissionsMode").is_some(), starting_mode }
    }
}

/// Policy spells a rule as Claude Code does: `Shell(git push *)`, `Read(/secrets/**)`, `Domain(example.com)`.
fn rule(origin: RuleOrigin<'_>, effect: PermissionEffect, text: &str) -> Option<PermissionRule> {
    let (family, pattern) = kind_and_argument(text.trim());
    let subject = match family.to_ascii_lowercase().as_str() {
        "shell" | "bash" => Shell,
        "read" => Read,
        "edit" | "write" => Write,
        "domain" => Url,
        "mcp" => Mcp,
        _ => return None,
    };
    if let Some((server, tool)) = pattern.and_then(|pattern| pattern.split_once('/')).filter(|_| subject == Mcp) {
        let pattern = if tool == "*" { server.to_owned() } else { format!("{server}({tool})") };
        return Some(origin.rule(effect, Mcp, Some(&pattern)));
    }
    (effect != Only || subject == Url).then(|| origin.rule(effect, subject, pattern))
}
