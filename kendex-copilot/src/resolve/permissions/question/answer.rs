//! The answer about one tool call.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::{PermissionEffect, PermissionRule, PermissionSource};
use crate::Unseen;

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
    /// The library cannot tell, or it depends on what a hook answers or on what the sandbox lets through.
    Unknown,
}

crate::diagnostic::display_as_word!(PermissionDecision);

/// The answer of [`State::permission_for`](crate::State::permission_for).
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Permission {
    /// What happens.
    pub decision: PermissionDecision,
    /// Why, for people. It names programs, paths and hosts, and no other part of the call.
    pub message: String,
    /// The rule that decides. Absent where no rule covers the call, and Copilot's own habit decides.
    pub rule: Option<PermissionRule>,
    /// What can overrule the rules on this call. If there is any, `decision` is `unknown`.
    #[serde(default)]
    pub depends_on: Vec<PermissionFactor>,
    /// What happens if nothing in `depends_on` steps in. Absent if that list is empty.
    #[serde(default)]
    pub otherwise: Option<PermissionDecision>,
    /// What may overrule this answer, and is in no file that was read.
    #[serde(default)]
    pub unseen: Vec<Unseen>,
}

/// Something beside the rules that has a say in a call, and whose answer only the session shows.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct PermissionFactor {
    /// What it is.
    pub kind: PermissionFactorKind,
    /// What it may do, for people.
    pub message: String,
    /// Its file, if it has one.
    pub path: Option<PathBuf>,
    /// Its line in that file, from 1.
    pub line: Option<u32>,
}

/// What can overrule the rules of permission.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum PermissionFactorKind {
    /// A hook.
    Hook,
    /// An extension, whose code can register hooks.
    Extension,
    /// The sandbox.
    Sandbox,
}

crate::diagnostic::display_as_word!(PermissionFactorKind);

impl Permission {
    pub(super) fn new(decision: PermissionDecision, message: impl Into<String>) -> Self {
        Self {
            decision,
            message: message.into(),
            rule: None,
            depends_on: Vec::new(),
            otherwise: None,
            unseen: Vec::new(),
        }
    }

    /// The same answer, if none of these steps in.
    pub(super) fn subject_to(self, factors: Vec<PermissionFactor>) -> Self {
        let Some(first) = factors.first() else { return self };
        let more = if factors.len() > 1 {
            format!(" (and {} more in `depends_on`)", factors.len() - 1)
        } else {
            String::new()
        };
        let message = format!("{}, but {}{more}", self.message, first.message);
        Self { rule: self.rule, depends_on: factors, otherwise: Some(self.decision), ..Self::unknown(message) }
    }

    pub(super) fn unknown(message: impl Into<String>) -> Self {
        Self::new(PermissionDecision::Unknown, message)
    }

    /// `what` is the part of the call that the rule is about.
    pub(super) fn by(rule: &PermissionRule, what: &str) -> Self {
        let (decision, verb) = match rule.effect {
            PermissionEffect::Allow => (PermissionDecision::Allow, "allows"),
            PermissionEffect::Ask => (PermissionDecision::Ask, "makes Copilot ask about"),
            PermissionEffect::Deny => (PermissionDecision::Deny, "denies"),
            PermissionEffect::Only => (PermissionDecision::Deny, "leaves out"),
            PermissionEffect::Unknown => (PermissionDecision::Unknown, "leaves it to Copilot to judge"),
        };
        Self { rule: Some(rule.clone()), ..Self::new(decision, format!("{} {verb} {what}", name_of(rule))) }
    }

    /// For a rule that may or may not cover the call.
    pub(super) fn perhaps_by(rule: &PermissionRule, what: &str) -> Self {
        let message = format!("the library cannot tell whether {} covers {what}", name_of(rule));
        Self { rule: Some(rule.clone()), ..Self::unknown(message) }
    }

    /// A call needs all of its parts: one question makes it ask, whatever is unknown about the others.
    pub(super) fn of_all(parts: impl IntoIterator<Item = Self>) -> Option<Self> {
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

/// An answer that needs no rule.
pub(super) type Settled = Box<Permission>;

pub(super) fn cannot_tell(message: impl Into<String>) -> Settled {
    Box::new(Permission::unknown(message))
}
