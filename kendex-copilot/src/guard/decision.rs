//! From a hook's input and the caller's verdicts to its output, failing closed.

use std::io::Read;

use super::answer::{HookOutput, allowance, block, in_both_forms, objection, printed};
use super::call::{ToolCall, ToolTarget, ToolTargetKind, normalize_tool_call};
use super::details::HookDetails;
use super::payload::{Fields, HookPayload};
use super::shell::Reach;
use super::verdict::{Decision, DecisionRule, Verdict};
use super::writes::{self, Writes, shell_writes};
use crate::vocabulary::ToolKind;
use crate::{Error, HookEvent, Options, Result, Value, limits, wire};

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
        let named = fields.as_ref().ok().and_then(Fields::tool_name).map(|name| ToolKind::of(name, &Value::default()));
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

    /// What one of the targets writes, and whether that is Copilot's own configuration. See [`shell_writes`].
    ///
    /// A path that is given to an MCP tool is not taken for a write, since only the server knows what it does.
    pub fn writes(&self, target: &ToolTarget, options: &Options) -> Result<Writes> {
        let (payload, call) = self.input.as_ref().map_err(Clone::clone)?;
        let cwd = payload.cwd.as_deref().unwrap_or(".".as_ref());
        match target.kind {
            ToolTargetKind::Command => shell_writes(&call.name, &target.value, cwd, options),
            ToolTargetKind::Write => {
                let reach = if call.name == "create_directory" { Reach::NewFolder } else { Reach::Itself };
                writes::of_path(&target.value, reach, cwd, options)
            }
            _ => Ok(Writes::default()),
        }
    }

    /// The output for one verdict on each target, and any more on the call as a whole. The worst wins.
    ///
    /// On `post`, an ask or a denial withholds the tool's result from the model.
    pub fn decide(&self, verdicts: &[Verdict]) -> HookOutput {
        self.decision(verdicts).output
    }

    /// The output when the policy itself has failed: exit 2 on `pre`, silence on `post` and for low-impact tools.
    pub fn fail(&self, message: &str) -> HookOutput {
        self.decision_on_failure(message).output
    }

    /// Judges each target with `policy`, then decides. An error of the policy goes to [`fail`](Self::fail).
    pub fn judge(&self, policy: impl FnMut(&ToolTarget) -> Result<Verdict>) -> HookOutput {
        self.decision_by(policy).output
    }

    /// Like [`decide`](Self::decide), with the verdict and the rule beside the output.
    pub fn decision(&self, verdicts: &[Verdict]) -> Decision {
        let call = match &self.input {
            Ok((_, call)) => call,
            Err(error) => return self.failure(DecisionRule::BadInput, &error.message),
        };
        if let Some((rule, reason)) = refusal(call).filter(|_| !self.after_the_call) {
            return self.decided(Verdict::Deny { reason }, rule);
        }
        let lacks_a_verdict = verdicts.len() < self.targets().len();
        // Reversed, so that the first of equal verdicts gives the reason.
        match verdicts.iter().enumerate().rev().max_by_key(|(_, verdict)| verdict.severity()) {
            Some((index, verdict)) if !lacks_a_verdict || self.stands_alone(verdict) => Decision {
                target: self.targets().get(index).cloned(),
                ..self.decided(self.as_carried_out(verdict), DecisionRule::Policy)
            },
            _ if lacks_a_verdict => self.failure(DecisionRule::MissingVerdict, "a target has no verdict"),
            _ => self.decided(Verdict::Pass, DecisionRule::NothingToJudge),
        }
    }

    /// Like [`fail`](Self::fail), with the verdict and the rule beside the output.
    pub fn decision_on_failure(&self, message: &str) -> Decision {
        self.failure(DecisionRule::PolicyFailed, message)
    }

    /// Like [`judge`](Self::judge), with the verdict and the rule beside the output.
    pub fn decision_by(&self, policy: impl FnMut(&ToolTarget) -> Result<Verdict>) -> Decision {
        let judged: Vec<_> = self.targets().iter().map(policy).collect();
        // A failure on one file that is read must not silence the denial of another.
        let objects = self.low_impact && judged.iter().flatten().any(|verdict| self.stands_alone(verdict));
        match judged.iter().find_map(|verdict| verdict.as_ref().err()) {
            Some(error) if !objects => self.decision_on_failure(&error.message),
            _ => self.decision(&judged.into_iter().map(|verdict| verdict.unwrap_or(Verdict::Pass)).collect::<Vec<_>>()),
        }
    }

    /// Whether a verdict holds although another target has none: it is no milder than a failure would be.
    fn stands_alone(&self, verdict: &Verdict) -> bool {
        matches!(verdict, Verdict::Deny { .. }) || (self.low_impact && matches!(verdict, Verdict::Ask { .. }))
    }

    /// After the call there is nothing left to allow, and nobody to ask.
    fn as_carried_out(&self, verdict: &Verdict) -> Verdict {
        match verdict {
            Verdict::Allow if self.after_the_call => Verdict::Pass,
            Verdict::Ask { reason } if self.after_the_call => Verdict::Deny { reason: reason.clone() },
            verdict => verdict.clone(),
        }
    }

    fn failure(&self, rule: DecisionRule, message: &str) -> Decision {
        if self.after_the_call || self.low_impact {
            return self.decided(Verdict::Pass, rule);
        }
        let reason = format!("The guard could not judge this call: {}", wire::clip(message, limits::REASON_BYTES));
        // The CLI shows the model the reason on stdout, and VS Code the one on stderr.
        let stderr = format!("{reason}\n");
        let denial = self.decided(Verdict::Deny { reason }, rule);
        Decision { output: HookOutput { stderr, exit_code: 2, ..denial.output }, ..denial }
    }

    fn decided(&self, verdict: Verdict, rule: DecisionRule) -> Decision {
        let members = match &verdict {
            Verdict::Pass => Vec::new(),
            Verdict::Allow => allowance(),
            Verdict::Deny { reason } if self.after_the_call => block(reason),
            Verdict::Deny { reason } => in_both_forms(objection("deny", reason)),
            Verdict::Ask { reason } => in_both_forms(objection("ask", reason)),
        };
        Decision { verdict, rule, target: None, output: printed(members) }
    }
}

/// Why the call cannot be judged. It names keys and never values, which may be secret.
fn refusal(call: &ToolCall) -> Option<(DecisionRule, String)> {
    if call.too_many_targets {
        let reason = format!("The call has more than {} targets. Split it into smaller calls.", limits::GUARD_TARGETS);
        return Some((DecisionRule::TooManyTargets, reason));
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
    Some((DecisionRule::NoTarget, reason + "."))
}
