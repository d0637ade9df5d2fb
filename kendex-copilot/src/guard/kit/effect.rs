//! What Copilot does with a hook's output. The rules are held to its own answers in tests/samples/hook-outputs/.

use serde::{Deserialize, Serialize};

use super::members::Members;
use super::{events, stdout};
use crate::{EventSpelling, HookEvent, Map, Value};

/// The rest of what is known about a hook's run.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
#[non_exhaustive]
pub struct HookOutputOptions {
    /// How the hook's file spells the event. Only under `PreToolUse` does Copilot read `hookSpecificOutput`.
    pub spelling: EventSpelling,
    /// What the hook wrote to standard error. The model reads it only on `postToolUseFailure`, after exit 2.
    pub stderr: String,
    /// Whether the hook ran past its timeout.
    pub timed_out: bool,
}

/// What one hook's output makes Copilot do.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct HookEffect {
    /// What becomes of the call, the prompt, the result or the turn.
    pub decision: HookDecision,
    /// The reason that goes with `ask`, `deny`, `block` or `continue`. It is Copilot's own where the hook gives none.
    pub reason: Option<String>,
    /// The text that is added to what the model reads.
    pub context: Option<String>,
    /// The text that takes the place of the prompt, the tool's result, or an agent's answer.
    pub replacement: Option<String>,
    /// The arguments that take the place of the call's own. Most tools fail unless they are an object.
    pub arguments: Option<Value>,
    /// The `_meta` that the request carries to an MCP server.
    pub meta: Option<Map>,
    /// Whether a denial also ends the turn.
    pub ends_turn: bool,
    /// What Copilot took the output for.
    pub reading: OutputReading,
    /// The keys of the answer that have no effect.
    pub ignored_keys: Vec<String>,
    /// What happens and why, for a person.
    pub explanation: String,
}

/// What a hook decides. Before a tool call it is `pass`, `allow`, `ask` or `deny`.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum HookDecision {
    /// Nothing: Copilot goes on, and makes its own permission check.
    #[default]
    Pass,
    /// The call runs with no permission check.
    Allow,
    /// The user is asked. Where there is none, the call is denied.
    Ask,
    /// The call does not run.
    Deny,
    /// The prompt or the tool's result does not reach the model.
    Block,
    /// The `replacement` answers the prompt, and no model is called.
    Respond,
    /// The agent goes on, with the `reason` as its next prompt.
    Continue,
}

/// What Copilot takes a hook's output for.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum OutputReading {
    /// One JSON object.
    Answer,
    /// Nothing but white space and progress lines.
    #[default]
    Silence,
    /// Text that is not one JSON value. On `permissionRequest` that denies the call; elsewhere Copilot ignores it.
    NotJson,
    /// A list or a single value, which Copilot ignores.
    NotAnObject,
    /// The exit code is neither 0 nor 2, so Copilot does not read the output.
    Failure,
    /// The hook ran past its timeout, so Copilot does not read the output.
    Timeout,
}

crate::diagnostic::display_as_word!(HookDecision, OutputReading);

/// Says what Copilot does when a hook on `event` prints `stdout` and exits with `exit_code`, and why.
///
/// For a process that a signal ended, pass any negative code.
///
/// ```
/// use kendex_copilot::HookEvent;
/// use kendex_copilot::guard::{HookDecision, HookOutputOptions, interpret_hook_output};
///
/// let stdout = b"Checking...\n{\"permissionDecision\": \"deny\"}";
/// let effect = interpret_hook_output(HookEvent::PreToolUse, stdout, 0, &HookOutputOptions::default());
/// assert_eq!(effect.decision, HookDecision::Pass); // the first line has cost the denial
/// ```
pub fn interpret_hook_output(
    event: HookEvent,
    stdout: &[u8],
    exit_code: i64,
    options: &HookOutputOptions,
) -> HookEffect {
    // tests/live/test_hook_kit.py, `test_a_timeout_is_no_answer`
    if options.timed_out {
        let cause = "The hook timed out, so Copilot ignores its output and its exit code.".to_owned();
        return HookEffect { reading: OutputReading::Timeout, ..HookEffect::default() }.explained(event, [cause]);
    }
    if !matches!(exit_code, 0 | 2) {
        let cause =
            format!("The exit code is {exit_code}, so Copilot takes the hook as failed and ignores its output.");
        return HookEffect { reading: OutputReading::Failure, ..events::failure(event) }.explained(event, [cause]);
    }

    let printed = stdout::read(stdout);
    let mut members = Members::new(printed.members);
    let effect = match (event, printed.reading, exit_code) {
        // Text that `preToolUse` would pass over fails this one event.
        (HookEvent::PermissionRequest, OutputReading::NotJson, 0) => events::failure(event),
        _ => events::effect(event, &mut members, exit_code == 2, options),
    };
    let on_exit_2 = (exit_code == 2).then(|| events::meaning_of_exit_2(event).to_owned());
    let (ignored_keys, remarks): (Vec<_>, Vec<_>) = members.into_ignored().into_iter().unzip();
    let causes = printed.remarks.into_iter().chain(on_exit_2).chain(remarks.into_iter().take(REMARKS));
    HookEffect { reading: printed.reading, ignored_keys, ..effect }.explained(event, causes)
}

/// How many ignored keys an explanation speaks of. `ignored_keys` has them all.
const REMARKS: usize = 10;

impl HookEffect {
    fn explained(self, event: HookEvent, causes: impl IntoIterator<Item = String>) -> Self {
        let sentences: Vec<_> = self.outcomes(event).into_iter().map(String::from).chain(causes).collect();
        Self { explanation: sentences.join(" "), ..self }
    }

    fn outcomes(&self, event: HookEvent) -> Vec<&'static str> {
        let decision = match self.decision {
            HookDecision::Pass if event.fails_closed() => Some("Copilot's own permission check decides."),
            HookDecision::Pass => None,
            HookDecision::Allow => Some("The call runs with no permission check."),
            HookDecision::Ask => Some("Copilot asks the user, and denies the call where there is none."),
            HookDecision::Deny if self.ends_turn => Some("The call is denied, and the turn ends."),
            HookDecision::Deny => Some("The call is denied."),
            HookDecision::Block if event == HookEvent::PostToolUse => Some("The model does not get the tool's result."),
            HookDecision::Block => Some("The model does not get the prompt."),
            HookDecision::Respond => Some("The hook answers the prompt, and no model is called."),
            HookDecision::Continue => Some("The agent goes on, with the reason as its next prompt."),
        };
        let replacement =
            self.replacement.as_ref().filter(|_| self.decision == HookDecision::Pass).map(|_| match event {
                HookEvent::PostToolUse => "The tool's result is replaced.",
                HookEvent::SubagentStop => "The subagent's answer is replaced.",
                _ => "The prompt is replaced.",
            });
        let arguments = self.arguments.as_ref().map(|arguments| match arguments {
            Value::Map(_) => "The call's arguments are replaced.",
            _ => "The call's arguments are replaced by something that is no object, on which most tools fail.",
        });
        let context = self.context.as_ref().map(|_| "The model gets the context.");
        let meta = self.meta.as_ref().map(|_| "The request carries the hook's `_meta`.");
        let outcomes: Vec<_> = [decision, replacement, arguments, context, meta].into_iter().flatten().collect();
        if outcomes.is_empty() { vec!["Nothing changes."] } else { outcomes }
    }
}
