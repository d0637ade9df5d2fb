//! Whether one tool call runs, asks or is denied.
//!
//! `request` says what the call wants. `offered` checks that the model has the tool, `policy` applies enterprise
//! rules, and `session` the rest.

mod answer;
mod command;
mod command_paths;
mod judge;
mod matching;
mod offered;
mod policy;
mod read_only;
mod request;
mod session;

use super::{PermissionEffect, PermissionRule, PermissionSource, PermissionSubject};
use crate::files::{Disk, Overlay};
use crate::{State, Value, limits};
pub use answer::{Permission, PermissionDecision};
use judge::Judge;
use request::Request;

impl State {
    /// Whether a tool call would run, ask or be denied, and the rule that decides. Hooks are left aside.
    ///
    /// `tool` and `arguments` are as the model sends them. Flags come from the `cli_args` that the state was resolved
    /// with. The disk is read only to follow links in the call's paths.
    ///
    /// ```
    /// use kendex_copilot::{Options, PermissionDecision, Value, resolve};
    ///
    /// let mut options = Options::default();
    /// options.in_memory = true;
    /// options.overlay.insert("/repo/README.md".into(), Some("Hello".into()));
    /// options.cli_args = vec!["--allow-tool=shell(git:*)".into(), "--deny-tool=shell(git push)".into()];
    /// let arguments: Value = serde_json::from_str(r#"{"command": "git add . && git push"}"#)?;
    ///
    /// let permission = resolve("/repo", &options)?.permission_for("bash", &arguments);
    /// assert_eq!(permission.decision, PermissionDecision::Deny);
    /// assert_eq!(permission.rule.and_then(|rule| rule.key).as_deref(), Some("--deny-tool"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn permission_for(&self, tool: &str, arguments: &Value) -> Permission {
        if let Some(reason) = &self.startup_error {
            return Permission::new(PermissionDecision::Deny, format!("no call runs: {}", reason.message));
        }
        let files = if self.carried_options.in_memory { Overlay::in_memory() } else { Overlay::new(Disk) };
        let judge = Judge { state: self, files: &files };
        let request = match Request::of(&judge, tool, arguments) {
            Ok(request) => request,
            Err(settled) => return offered::refusal(&judge, tool, None).unwrap_or(*settled),
        };
        offered::refusal(&judge, tool, request.server()).unwrap_or_else(|| judge.decide(&request))
    }
}

impl Judge<'_> {
    fn decide(&self, request: &Request) -> Permission {
        if request.size() * self.state.permission_rules.len() > limits::PERMISSION_STEPS {
            return Permission::unknown("there are too many rules to hold against a call of this size");
        }
        let decided = policy::decide(self, request).unwrap_or_else(|| session::decide(self, request));
        let is_reviewed = |rule: &&PermissionRule| {
            rule.effect == PermissionEffect::Unknown
                && [PermissionSubject::Everything, request.subject()].contains(&rule.subject)
        };
        let needs_no_rule = decided.decision == PermissionDecision::Allow && request.only_reads();
        match self.state.permission_rules.iter().find(is_reviewed) {
            Some(rule) if decided.decision != PermissionDecision::Deny && !needs_no_rule => {
                Permission::by(rule, "this call")
            }
            _ => decided,
        }
    }
}
