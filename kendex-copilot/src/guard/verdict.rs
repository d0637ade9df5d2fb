//! What a policy says of a target, and what a guard makes of it.

use serde::{Deserialize, Serialize};

use super::answer::HookOutput;
use super::call::ToolTarget;

/// What a guard's policy says about one target, from the mildest to the worst.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "kebab-case", rename_all_fields = "camelCase")]
#[non_exhaustive]
pub enum Verdict {
    /// Run it without Copilot's own permission check. It holds only if every verdict says so.
    Allow,
    /// No objection. Copilot's own permission check decides.
    Pass,
    /// Ask the user. Where there is none, Copilot denies.
    Ask {
        /// Why.
        reason: String,
    },
    /// Stop the call.
    Deny {
        /// What the model is told.
        reason: String,
    },
}

impl Verdict {
    pub(super) fn severity(&self) -> u8 {
        match self {
            Self::Allow => 0,
            Self::Pass => 1,
            Self::Ask { .. } => 2,
            Self::Deny { .. } => 3,
        }
    }
}

/// What a guard decided and why, as data for an audit log, with the output that carries it out.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Decision {
    /// What Copilot is told. `pass` is silence, and on `post` a denial withholds the result.
    pub verdict: Verdict,
    /// The rule that decided.
    pub rule: DecisionRule,
    /// The target whose verdict won. Absent for a verdict on the whole call, and for the guard's own rules.
    pub target: Option<ToolTarget>,
    /// What the hook must print and exit with.
    pub output: HookOutput,
}

/// The rule behind a [`Decision`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum DecisionRule {
    /// The worst of the policy's verdicts.
    Policy,
    /// There was no target and no verdict.
    NothingToJudge,
    /// The call has more targets than a guard judges.
    TooManyTargets,
    /// The tool needs a command, a path or a URL, and none was found.
    NoTarget,
    /// The policy gave fewer verdicts than there are targets.
    MissingVerdict,
    /// The phase or the payload could not be read.
    BadInput,
    /// The policy failed.
    PolicyFailed,
}

crate::diagnostic::display_as_word!(DecisionRule);
