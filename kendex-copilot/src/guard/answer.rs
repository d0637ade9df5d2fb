//! What a hook may answer: one function for each event that listens, taking only what Copilot acts on there.

use serde::{Deserialize, Serialize};

use crate::{Error, Map, Result, Value, limits, wire};

/// What a hook's process prints and exits with. The default is silence, which changes nothing on any event.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct HookOutput {
    /// Print exactly this. Any other text beside it voids the answer, a denial too.
    pub stdout: String,
    /// For people. The model never reads it.
    pub stderr: String,
    /// The exit code.
    pub exit_code: u8,
}

/// An answer to `preToolUse`. `context` reaches the model as a message after the call.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "kebab-case", rename_all_fields = "camelCase")]
#[non_exhaustive]
pub enum PreToolUseAnswer {
    /// Leaves the decision to Copilot's own permission check.
    Pass {
        /// Replaces all of the call's arguments.
        #[serde(default)]
        arguments: Option<Map>,
        /// A note for the model.
        #[serde(default)]
        context: Option<String>,
    },
    /// Runs the call with no permission check, even against `--deny-tool`.
    Allow {
        /// Replaces all of the call's arguments.
        #[serde(default)]
        arguments: Option<Map>,
        /// A note for the model.
        #[serde(default)]
        context: Option<String>,
    },
    /// Asks the user. Where there is none, it denies.
    Ask {
        /// Why.
        reason: String,
    },
    /// Stops the call.
    Deny {
        /// What the model is told.
        reason: String,
        /// A further note for the model.
        #[serde(default)]
        context: Option<String>,
    },
}

/// An answer to `permissionRequest`. Of several hooks the last to answer wins.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "kebab-case", rename_all_fields = "camelCase")]
#[non_exhaustive]
pub enum PermissionRequestAnswer {
    /// Runs the call, even against `--deny-tool`.
    Allow,
    /// Stops the call.
    Deny {
        /// What the model is told.
        reason: String,
    },
    /// Stops the call and ends the turn.
    Interrupt {
        /// Why.
        reason: String,
    },
}

/// An answer to `postToolUse`. The tool has already run.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "kebab-case", rename_all_fields = "camelCase")]
#[non_exhaustive]
pub enum PostToolUseAnswer {
    /// Adds to the result.
    Append {
        /// What is added.
        context: String,
    },
    /// Replaces the result.
    Replace {
        /// What the model reads instead.
        text: String,
    },
    /// Withholds the result.
    Block {
        /// What the model is told.
        reason: String,
    },
}

/// An answer to `userPromptSubmitted`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "kebab-case", rename_all_fields = "camelCase")]
#[non_exhaustive]
pub enum UserPromptSubmittedAnswer {
    /// Adds a reminder after the prompt. Of several hooks the last wins.
    Append {
        /// What is added.
        context: String,
    },
    /// Replaces the prompt.
    Replace {
        /// What is submitted instead.
        prompt: String,
    },
    /// Calls no model. A headless run exits 1.
    Block {
        /// Why.
        reason: String,
    },
    /// Answers in the model's place.
    Respond {
        /// The answer.
        text: String,
    },
}

/// An answer to `subagentStop`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "kebab-case", rename_all_fields = "camelCase")]
#[non_exhaustive]
pub enum SubagentStopAnswer {
    /// Makes the subagent go on.
    Continue {
        /// Its next prompt.
        prompt: String,
    },
    /// Replaces the subagent's answer.
    Replace {
        /// What the parent reads instead.
        response: String,
    },
}

/// Answers `preToolUse`, in either spelling.
///
/// ```
/// use kendex_copilot::guard::{PreToolUseAnswer, answer_pre_tool_use};
///
/// let output = answer_pre_tool_use(&PreToolUseAnswer::Ask { reason: "This pushes".into() })?;
/// assert!(output.stdout.starts_with(r#"{"permissionDecision":"ask","permissionDecisionReason":"This pushes""#));
/// # Ok::<(), kendex_copilot::Error>(())
/// ```
pub fn answer_pre_tool_use(answer: &PreToolUseAnswer) -> Result<HookOutput> {
    let (mut members, arguments, context) = match answer {
        PreToolUseAnswer::Pass { arguments, context } => (vec![], arguments, context),
        PreToolUseAnswer::Allow { arguments, context } => (allowance(), arguments, context),
        PreToolUseAnswer::Ask { reason } => (objection("ask", reason), &None, &None),
        PreToolUseAnswer::Deny { reason, context } => (objection("deny", reason), &None, context),
    };
    members.extend(arguments.clone().map(|arguments| ("modifiedArgs", arguments.into())));
    members.extend(context.as_deref().map(|context| text("additionalContext", context)).transpose()?);
    checked(in_both_forms(members))
}

/// Answers `permissionRequest`.
pub fn answer_permission_request(answer: &PermissionRequestAnswer) -> Result<HookOutput> {
    let denial = |reason| vec![("behavior", "deny".into()), ("message", clipped(reason))];
    checked(match answer {
        PermissionRequestAnswer::Allow => vec![("behavior", "allow".into())],
        PermissionRequestAnswer::Deny { reason } => denial(reason),
        PermissionRequestAnswer::Interrupt { reason } => [denial(reason), vec![("interrupt", true.into())]].concat(),
    })
}

/// Answers `postToolUse`.
pub fn answer_post_tool_use(answer: &PostToolUseAnswer) -> Result<HookOutput> {
    checked(match answer {
        PostToolUseAnswer::Append { context } => vec![text("additionalContext", context)?],
        PostToolUseAnswer::Replace { text } => {
            let result = Map::from_iter([("resultType", "success"), ("textResultForLlm", text)]);
            vec![("modifiedResult", result.into())]
        }
        PostToolUseAnswer::Block { reason } => block(reason),
    })
}

/// Answers `postToolUseFailure` with a note that the model reads after the failure.
pub fn answer_post_tool_use_failure(context: &str) -> Result<HookOutput> {
    add_context(context)
}

/// Answers `preMcpToolCall` with the `_meta` that the request carries to the server.
pub fn answer_pre_mcp_tool_call(meta: &Map) -> Result<HookOutput> {
    checked(vec![("metaToUse", meta.clone().into())])
}

/// Answers `sessionStart` with a note that the model reads ahead of the first prompt.
pub fn answer_session_start(context: &str) -> Result<HookOutput> {
    add_context(context)
}

/// Answers `userPromptSubmitted`.
pub fn answer_user_prompt_submitted(answer: &UserPromptSubmittedAnswer) -> Result<HookOutput> {
    checked(match answer {
        UserPromptSubmittedAnswer::Append { context } => vec![text("additionalContext", context)?],
        UserPromptSubmittedAnswer::Replace { prompt } => vec![text("modifiedPrompt", prompt)?],
        UserPromptSubmittedAnswer::Block { reason } => block(reason),
        UserPromptSubmittedAnswer::Respond { text: response } => {
            vec![("handled", true.into()), text("responseContent", response)?]
        }
    })
}

/// Answers `userPromptTransformed` with the text that the model gets instead.
pub fn answer_user_prompt_transformed(prompt: &str) -> Result<HookOutput> {
    checked(vec![text("modifiedTransformedPrompt", prompt)?])
}

/// Answers `agentStop` by making the agent go on with this prompt. Copilot does so eight times at most.
pub fn answer_agent_stop(prompt: &str) -> Result<HookOutput> {
    checked(vec![("decision", "block".into()), text("reason", prompt)?])
}

/// Answers `subagentStart` with a note that goes before the subagent's prompt.
pub fn answer_subagent_start(context: &str) -> Result<HookOutput> {
    add_context(context)
}

/// Answers `subagentStop`.
pub fn answer_subagent_stop(answer: &SubagentStopAnswer) -> Result<HookOutput> {
    match answer {
        SubagentStopAnswer::Continue { prompt } => answer_agent_stop(prompt),
        SubagentStopAnswer::Replace { response } => checked(vec![text("modifiedResponse", response)?]),
    }
}

/// Answers `notification` with a new prompt.
pub fn answer_notification(prompt: &str) -> Result<HookOutput> {
    add_context(prompt)
}

type Member = (&'static str, Value);

pub(super) fn allowance() -> Vec<Member> {
    vec![("permissionDecision", "allow".into())]
}

pub(super) fn objection(decision: &str, reason: &str) -> Vec<Member> {
    vec![("permissionDecision", decision.into()), ("permissionDecisionReason", clipped(reason))]
}

/// Repeats an `ask` or a `deny` in the form that VS Code's Local agent reads, which ignores the top level.
///
/// Under `PreToolUse` the CLI prefers this form too, so the context is repeated with it (tests/live/test_answers.py,
/// `test_deny_stops_the_call_with_its_reason_and_context`). An `allow` is not repeated, so VS Code still asks.
pub(super) fn in_both_forms(mut members: Vec<Member>) -> Vec<Member> {
    if members.iter().any(|(key, _)| *key == "permissionDecisionReason") {
        let nested: Map = [("hookEventName", "PreToolUse".into())].into_iter().chain(members.clone()).collect();
        members.push(("hookSpecificOutput", nested.into()));
    }
    members
}

pub(super) fn block(reason: &str) -> Vec<Member> {
    vec![("decision", "block".into()), ("reason", clipped(reason))]
}

pub(super) fn printed(members: Vec<Member>) -> HookOutput {
    if members.is_empty() {
        return HookOutput::default();
    }
    HookOutput { stdout: format!("{}\n", Value::Map(members.into_iter().collect())), ..HookOutput::default() }
}

fn add_context(context: &str) -> Result<HookOutput> {
    checked(vec![text("additionalContext", context)?])
}

fn clipped(reason: &str) -> Value {
    if reason.trim().is_empty() { "No reason provided" } else { wire::clip(reason, limits::REASON_BYTES) }.into()
}

fn text(key: &'static str, text: &str) -> Result<Member> {
    if text.trim().is_empty() {
        return Err(Error::invalid("the answer's text is blank, so it would have no effect"));
    }
    Ok((key, text.into()))
}

fn checked(members: Vec<Member>) -> Result<HookOutput> {
    let output = printed(members);
    if output.stdout.len() > limits::ANSWER_BYTES {
        return Err(Error::limit(format!("the answer is larger than {} bytes", limits::ANSWER_BYTES)));
    }
    Ok(output)
}
