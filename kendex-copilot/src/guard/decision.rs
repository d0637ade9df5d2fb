//! From a hook's input and the caller's verdicts to its output, failing closed.

use std::io::Read;

use serde::{Deserialize, Serialize};

use super::answer::{HookOutput, allowance, block, objection, printed};
use super::call::{ToolCall, ToolKind, ToolTarget, normalize_tool_call};
use super::details::HookDetails;
use super::payload::{Fields, HookPayload};
use crate::{Error, HookEvent, Result, Value, limits, wire};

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
    fn severity(&self) -> u8 {
        match self {
            Self::Allow => 0,
            Self::Pass => 1,
            Self::Ask { .. } => 2,
            Self::Deny { .. } => 3,
        }
    }
}

/// One run of a guard: take its targets, judge each, and hand the verdicts back. No step can fail open.
///
/// ```
/// use kendex_copilot::guard::{Guard, Verdict};
///
/// let input = br#"{"sessionId": "s", "toolName": "bash", "toolArgs": {"command": "git push"}}"#;
/// let output = Guard::new("pre", input).judge(|target| {
///     Ok(if target.value.contains("push") { Verdict::Deny { reason: "No pushing".into() } } else { Verdict::Pass })
/// });
/// assert!(output.stdout.contains("No pushing"));
/// assert_eq!(Guard::new("pre", b"not JSON").decide(&[]).exit_code, 2);
/// ```
#[derive(Debug, Clone)]
pub struct Guard {
    after_the_call: bool,
    low_impact: bool,
    input: Result<(HookPayload, ToolCall)>,
}

impl Guard {
    /// A guard for the phase `pre` or `post`, over the hook's standard input. Bad input shows in the output.
    pub fn new(phase: &str, input: &[u8]) -> Self {
        Self::over(phase, Fields::parse(input))
    }

    /// Like [`new`](Self::new), but reads the input, and no more of it than the limit.
    pub fn from_reader(phase: &str, reader: impl Read) -> Self {
        let mut input = Vec::new();
        match reader.take(limits::PAYLOAD_BYTES as u64 + 1).read_to_end(&mut input) {
            Ok(_) => Self::new(phase, &input),
            Err(error) => Self::over(phase, Err(Error::io("standard input", &error))),
        }
    }

    fn over(phase: &str, fields: Result<Fields>) -> Self {
        let event = match phase {
            "pre" => HookEvent::PreToolUse,
            "post" => HookEvent::PostToolUse,
            _ => {
                let input = Err(Error::invalid("the phase must be `pre` or `post`"));
                return Self { after_the_call: false, low_impact: false, input };
            }
        };
        let named = fields.as_ref().ok().and_then(Fields::tool_name).map(ToolKind::of);
        let input = fields.and_then(|fields| fields.into_payload(event)).and_then(|payload| {
            let (HookDetails::PreToolUse { tool_name, arguments }
            | HookDetails::PostToolUse { tool_name, arguments, .. }) = &payload.details
            else {
                return Err(Error::invalid("the payload is not about a tool call"));
            };
            normalize_tool_call(tool_name, arguments).map(|call| (payload.clone(), call))
        });
        let kind = input.as_ref().map_or(named, |(_, call)| Some(call.kind));
        let low_impact = kind.is_some_and(ToolKind::is_low_impact);
        Self { after_the_call: event == HookEvent::PostToolUse, low_impact, input }
    }

    /// The payload, unless it could not be read.
    pub fn payload(&self) -> Option<&HookPayload> {
        self.input.as_ref().ok().map(|(payload, _)| payload)
    }

    /// The call in normal form, unless the payload could not be read.
    pub fn call(&self) -> Option<&ToolCall> {
        self.input.as_ref().ok().map(|(_, call)| call)
    }

    /// What must be judged. Empty on `post`, and when the call is denied whatever the verdicts.
    pub fn targets(&self) -> &[ToolTarget] {
        self.call().filter(|call| !self.after_the_call && !call.too_many_targets).map_or(&[], |call| &call.targets)
    }

    /// The output for one verdict on each target, and any more on the call as a whole. The worst wins.
    ///
    /// On `post`, an ask or a denial withholds the tool's result from the model.
    pub fn decide(&self, verdicts: &[Verdict]) -> HookOutput {
        let call = match &self.input {
            Ok((_, call)) => call,
            Err(error) => return self.fail(&error.message),
        };
        if let Some(reason) = refusal(call).filter(|_| !self.after_the_call) {
            return printed(objection("deny", &reason));
        }
        // Reversed, so that the first of equal verdicts gives the reason.
        let worst = verdicts.iter().rev().max_by_key(|verdict| verdict.severity()).unwrap_or(&Verdict::Pass);
        printed(match worst {
            Verdict::Ask { reason } | Verdict::Deny { reason } if self.after_the_call => block(reason),
            Verdict::Deny { reason } => objection("deny", reason),
            _ if verdicts.len() < self.targets().len() && !self.low_impact => {
                return self.fail("a target has no verdict");
            }
            Verdict::Ask { reason } => objection("ask", reason),
            Verdict::Allow if !self.after_the_call && verdicts.len() >= self.targets().len() => allowance(),
            Verdict::Allow | Verdict::Pass => Vec::new(),
        })
    }

    /// The output when the policy itself has failed: exit 2 on `pre`, silence on `post` and for low-impact tools.
    pub fn fail(&self, message: &str) -> HookOutput {
        if self.after_the_call || self.low_impact {
            return HookOutput::default();
        }
        let reason = format!("The guard could not judge this call: {}", wire::clip(message, limits::REASON_BYTES));
        // Copilot shows the model the reason on stdout, and never stderr.
        HookOutput { stderr: format!("{reason}\n"), exit_code: 2, ..printed(objection("deny", &reason)) }
    }

    /// Judges each target with `policy`, then decides. An error of the policy goes to [`fail`](Self::fail).
    pub fn judge(&self, policy: impl FnMut(&ToolTarget) -> Result<Verdict>) -> HookOutput {
        let (mut verdicts, mut failure) = (Vec::new(), None);
        for judged in self.targets().iter().map(policy) {
            match judged {
                Ok(verdict) => verdicts.push(verdict),
                Err(error) => failure = failure.or(Some(error)),
            }
        }
        match failure {
            Some(error) if !self.low_impact => self.fail(&error.message),
            // A failure on one file must not silence the denial of another.
            _ => self.decide(&verdicts),
        }
    }
}

/// Why the call cannot be judged. It names keys and never values, which may be secret.
fn refusal(call: &ToolCall) -> Option<String> {
    if call.too_many_targets {
        return Some(format!("The call has more than {} targets. Split it into smaller calls.", limits::GUARD_TARGETS));
    }
    if !call.targets.is_empty() || !call.kind.needs_a_target() {
        return None;
    }
    let mut reason = format!("The guard found no command, path or URL in the arguments of this {} call", call.kind);
    if let Value::Map(arguments) = &call.arguments
        && !arguments.is_empty()
    {
        let keys: Vec<_> = arguments.iter().take(16).map(|(key, _)| wire::clip(key, 64)).collect();
        reason += &format!(" (keys: {})", keys.join(", "));
    }
    Some(reason + ".")
}
