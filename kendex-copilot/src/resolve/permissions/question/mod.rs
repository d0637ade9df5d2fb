//! Whether one tool call runs, asks or is denied.
//!
//! `request` says what the call wants. `offered` checks that the model has the tool, `policy` applies enterprise
//! rules, and `session` the rest. Then `sandbox` and `hooks` say what can overrule those.

mod answer;
mod command;
mod command_paths;
mod hooks;
mod judge;
mod matching;
mod offered;
mod policy;
mod read_only;
mod request;
mod sandbox;
mod session;

use super::{PermissionEffect, PermissionRule, PermissionSource, PermissionSubject};
use crate::files::{Disk, Overlay};
use crate::vocabulary::tool;
use crate::{Mode, State, Unseen, Value, limits};
pub use answer::{Permission, PermissionDecision, PermissionFactor, PermissionFactorKind};
use judge::Judge;
use request::Request;

impl State {
    /// Whether a tool call would run, ask or be denied, and the rule that decides.
    ///
    /// Where a hook or the sandbox can overrule the rules, the decision is `unknown` and the answer names them.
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
        let unseen = self.unseen.iter().copied().filter(|unseen| *unseen != Unseen::UntrackedInstructions).collect();
        let mut answer = Permission { unseen, ..self.permission_by_files(tool, arguments) };
        if answer.decision == PermissionDecision::Ask && self.mode == Mode::Prompt {
            answer.message += ", and a prompt run has nobody to ask, so it refuses the call";
        }
        answer
    }

    /// The flag or the agent that keeps a built-in tool from the model, in words.
    pub(crate) fn why_not_offered(&self, tool: &str) -> Option<String> {
        offered::refusal(&Judge { state: self, files: &Overlay::in_memory() }, tool, None)
            .map(|refusal| refusal.message)
    }

    fn permission_by_files(&self, tool: &str, arguments: &Value) -> Permission {
        if let Some(reason) = &self.startup_error {
            return Permission::new(PermissionDecision::Deny, format!("no call runs: {}", reason.message));
        }
        let files = if self.carried_options.in_memory { Overlay::in_memory() } else { Overlay::new(Disk) };
        let judge = Judge { state: self, files: &files };
        let request = Request::of(&judge, tool, arguments);
        if let Some(refusal) = offered::refusal(&judge, tool, request.as_ref().ok().and_then(Request::server)) {
            return refusal;
        }
        let (answer, of_sandbox, is_requested) = match request {
            Ok(request) => {
                let sandbox::Confined { answer, doubt, is_requested } =
                    sandbox::confine(&judge, tool, &request, judge.decide(&request));
                (answer, doubt, is_requested)
            }
            // A server does not offer the tool, so no hook hears of the call.
            Err(settled) if settled.decision == PermissionDecision::Deny && tool::named(tool).is_none() => {
                return *settled;
            }
            Err(settled) => {
                let is_requested = settled.decision == PermissionDecision::Unknown;
                (*settled, None, is_requested)
            }
        };
        let mut factors = hooks::factors(&judge, tool, answer.decision, is_requested);
        factors.extend(of_sandbox);
        answer.subject_to(factors)
    }
}

impl Judge<'_> {
    fn decide(&self, request: &Request) -> Permission {
        if request.size() * self.state.permission_rules.len() > limits::PERMISSION_STEPS {
            return Permission::unknown("there are too many rules to hold against a call of this size");
        }
        let decided = policy::decide(self, request).unwrap_or_else(|| session::decide(self, request));
        // Copilot asks the host even about a read (tests/live/test_sdk_options.py).
        if self.state.carried_options.is_sdk_session && decided.decision != PermissionDecision::Deny {
            return Permission::unknown("an SDK session leaves this call to its host");
        }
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
