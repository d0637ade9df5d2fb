//! Whether one tool call runs, asks or is denied.
//!
//! `request` says what the call wants. `offered` checks that the model has the tool, `policy` applies enterprise
//! rules, and `session` the rest.

mod command;
mod command_paths;
mod matching;
mod offered;
mod policy;
mod read_only;
mod request;
mod session;

use serde::{Deserialize, Serialize};

use super::{PermissionEffect, PermissionRule, PermissionSource, PermissionSubject};
use crate::files::{Disk, FileSystem, Overlay};
use crate::{State, Value, limits};
use request::Request;

/// What Copilot does with a tool call.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum PermissionDecision {
    /// It runs without a question.
    Allow,
    /// The user is asked. A prompt run has nobody to ask, so there the call is refused.
    Ask,
    /// It is refused, and nobody is asked.
    Deny,
    /// The library cannot tell.
    Unknown,
}

crate::diagnostic::display_as_word!(PermissionDecision);

/// The answer of [`State::permission_for`].
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Permission {
    /// What happens.
    pub decision: PermissionDecision,
    /// Why, for people. It names programs, paths and hosts, and no other part of the call.
    pub message: String,
    /// The rule that decides. Absent where no rule covers the call, and Copilot's own habit decides.
    pub rule: Option<PermissionRule>,
}

impl Permission {
    fn new(decision: PermissionDecision, message: impl Into<String>) -> Self {
        Self { decision, message: message.into(), rule: None }
    }

    fn unknown(message: impl Into<String>) -> Self {
        Self::new(PermissionDecision::Unknown, message)
    }

    /// `what` is the part of the call that the rule is about.
    fn by(rule: &PermissionRule, what: &str) -> Self {
        let (decision, verb) = match rule.effect {
            PermissionEffect::Allow => (PermissionDecision::Allow, "allows"),
            PermissionEffect::Ask => (PermissionDecision::Ask, "makes Copilot ask about"),
            PermissionEffect::Deny => (PermissionDecision::Deny, "denies"),
            PermissionEffect::Only => (PermissionDecision::Deny, "leaves out"),
            PermissionEffect::Unknown => (PermissionDecision::Unknown, "leaves it to Copilot to judge"),
        };
        Self { decision, message: format!("{} {verb} {what}", name_of(rule)), rule: Some(rule.clone()) }
    }

    /// For a rule that may or may not cover the call.
    fn perhaps_by(rule: &PermissionRule, what: &str) -> Self {
        let message = format!("the library cannot tell whether {} covers {what}", name_of(rule));
        Self { rule: Some(rule.clone()), ..Self::unknown(message) }
    }

    /// A call needs all of its parts: one question makes it ask, whatever is unknown about the others.
    fn of_all(parts: impl IntoIterator<Item = Self>) -> Option<Self> {
        let weight = |part: &Self| match part.decision {
            PermissionDecision::Deny => 0,
            PermissionDecision::Ask => 1,
            PermissionDecision::Unknown => 2,
            // Of the parts that are allowed, the one that needed a rule says the most.
            PermissionDecision::Allow
                if part.rule.as_ref().is_some_and(|rule| rule.source != PermissionSource::BuiltIn) =>
            {
                3
            }
            PermissionDecision::Allow => 4,
        };
        parts.into_iter().min_by_key(weight)
    }
}

fn name_of(rule: &PermissionRule) -> String {
    match (&rule.key, rule.source) {
        (Some(key), PermissionSource::Policy) => format!("the policy's `{key}`"),
        (Some(key), _) => format!("`{key}`"),
        (None, _) => "Copilot's default".to_owned(),
    }
}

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

/// What a question is answered from.
struct Judge<'a> {
    state: &'a State,
    files: &'a dyn FileSystem,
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

    /// The rules of the policy, or those of everything else.
    fn rules(
        &self,
        of_policy: bool,
        effect: PermissionEffect,
        subject: PermissionSubject,
    ) -> impl Iterator<Item = &PermissionRule> {
        self.state.permission_rules.iter().filter(move |rule| {
            // The policy's starting mode acts as the flag would, and is no rule of its lists.
            let is_listed =
                rule.source == PermissionSource::Policy && rule.key.as_deref() != Some(super::managed::MODE_KEY);
            is_listed == of_policy && rule.effect == effect && rule.subject == subject
        })
    }
}
