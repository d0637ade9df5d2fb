//! Each event's reading of an answer. They differ in small ways, such as what becomes of a number where text belongs.

use super::HookDecision::{Allow, Ask, Block, Continue, Deny, Pass, Respond};
use super::members::{Members, NESTED};
use super::stdout::{is_space, trimmed};
use super::{HookDecision, HookEffect, HookOutputOptions};
use crate::{EventSpelling, HookEvent, Value};

const CONTEXT: &str = "additionalContext";
const DECISION: &str = "permissionDecision";
const REASON: &str = "permissionDecisionReason";
/// How much context Copilot adds after a tool call, in UTF-16 units.
const GUIDANCE_UNITS: usize = 10 * 1024;

pub(super) fn effect(event: HookEvent, answer: &mut Members, exit_2: bool, options: &HookOutputOptions) -> HookEffect {
    match event {
        HookEvent::SessionStart => with_context(answer.any(CONTEXT).map(as_json_unless_text)),
        HookEvent::UserPromptSubmitted => user_prompt_submitted(answer),
        HookEvent::UserPromptTransformed => with_replacement(answer.text("modifiedTransformedPrompt")),
        HookEvent::PreToolUse => pre_tool_use(answer, exit_2, options.spelling),
        HookEvent::PermissionRequest => permission_request(answer, exit_2),
        HookEvent::PreMcpToolCall => {
            HookEffect { meta: answer.map("metaToUse").filter(|meta| !meta.is_empty()), ..HookEffect::default() }
        }
        HookEvent::PostToolUse => post_tool_use(answer),
        HookEvent::PostToolUseFailure if exit_2 => with_context(Some(guidance(&options.stderr))),
        HookEvent::PostToolUseFailure => with_context(answer.text(CONTEXT).as_deref().map(guidance)),
        HookEvent::AgentStop => continuation(answer).unwrap_or_default(),
        HookEvent::SubagentStart => with_context(answer.text(CONTEXT)),
        HookEvent::SubagentStop => {
            continuation(answer).unwrap_or_else(|| with_replacement(answer.text("modifiedResponse")))
        }
        HookEvent::Notification => {
            HookEffect { context: answer.text(CONTEXT).and_then(as_prompt), ..HookEffect::default() }
        }
        HookEvent::SessionEnd | HookEvent::PreCompact | HookEvent::ErrorOccurred => HookEffect::default(),
    }
}

/// The effect of a hook that fails.
pub(super) fn failure(event: HookEvent) -> HookEffect {
    match event {
        HookEvent::PreToolUse => decided(Deny, "hook errored"),
        HookEvent::PermissionRequest => decided(Deny, "Permission request hook failed"),
        _ => HookEffect::default(),
    }
}

pub(super) fn meaning_of_exit_2(event: HookEvent) -> &'static str {
    match event {
        _ if event.fails_closed() => "Exit 2 denies whatever the hook prints, and stderr is not taken as the reason.",
        HookEvent::PostToolUseFailure => "After exit 2, Copilot takes stderr as the context, in place of the answer.",
        _ => "Exit 2 blocks nothing on this event, and the model does not get stderr.",
    }
}

/// The members of a `preToolUse` answer, each in whatever type it came.
#[derive(Default)]
struct ToolAnswer {
    decision: Option<Value>,
    reason: Option<Value>,
    arguments: Option<Value>,
    context: Option<Value>,
}

fn pre_tool_use(answer: &mut Members, exit_2: bool, spelling: EventSpelling) -> HookEffect {
    let nested = (spelling == EventSpelling::Pascal).then(|| answer.within(NESTED, nested_tool_answer)).flatten();
    let has_nested = nested.is_some();
    // Each nested member takes the place of its twin at the top level, even if it has a value that means nothing.
    let nested = nested.unwrap_or_default();
    let word = nested.decision.or(answer.any(DECISION)).filter(|word| *word != Value::Null);
    let reason = nested.reason.or(answer.any(REASON)).filter(|reason| *reason != Value::Null);
    let arguments = nested.arguments.or(answer.any("modifiedArgs"));
    let context = nested.context.or(answer.any(CONTEXT));

    let decision = match word.as_ref().map(Value::as_str) {
        _ if exit_2 => Deny,
        None => Pass,
        Some(Some("allow")) => Allow,
        Some(Some("ask")) => Ask,
        Some(Some("deny")) => Deny,
        Some(_) => {
            answer.ignore(DECISION, ", since it is not exactly `allow`, `ask` or `deny`");
            Pass
        }
    };
    let effect = with_context(context.map(as_json_unless_text));
    if matches!(decision, Pass | Allow) {
        return HookEffect { decision, arguments: arguments.map(new_arguments), ..effect };
    }

    if arguments.is_some() {
        answer.ignore("modifiedArgs", " on a call that the hook denies or asks about");
    }
    let reason = match reason {
        Some(_) if exit_2 && has_nested => {
            answer.ignore(REASON, " after exit 2, in an answer that has `hookSpecificOutput`");
            None
        }
        Some(reason) if exit_2 && reason.as_str().is_some_and(|reason| trimmed(reason).is_empty()) => None,
        reason => reason.as_ref().map(as_javascript_text),
    };
    let of_copilot = if exit_2 { "hook exited with code 2" } else { "No reason provided" };
    HookEffect { decision, reason: Some(reason.unwrap_or_else(|| of_copilot.into())), ..effect }
}

fn nested_tool_answer(nested: &mut Members) -> ToolAnswer {
    // Claude Code and VS Code want the event's name here. Copilot does not check it.
    nested.any("hookEventName");
    let mut given = |key| nested.any(key).filter(|value| *value != Value::Null);
    ToolAnswer {
        decision: given(DECISION),
        reason: given(REASON),
        arguments: given("updatedInput"),
        context: given(CONTEXT),
    }
}

/// Text is read as JSON. What is left of `null` stays text, so that it differs from no arguments in every language.
fn new_arguments(given: Value) -> Value {
    let text = as_json_unless_text(given);
    serde_json::from_str(&text).ok().filter(|parsed| *parsed != Value::Null).unwrap_or(Value::String(text))
}

fn permission_request(answer: &mut Members, exit_2: bool) -> HookEffect {
    let behavior = answer.word("behavior", &[("allow", Allow), ("deny", Deny)]);
    if !exit_2 && behavior != Some(Deny) {
        return HookEffect { decision: behavior.unwrap_or(Pass), ..HookEffect::default() };
    }
    let message = answer.text("message").filter(|message| !message.is_empty());
    let denial = decided(Deny, message.as_deref().unwrap_or("Permission denied by hook."));
    HookEffect { ends_turn: answer.flag("interrupt"), ..denial }
}

fn user_prompt_submitted(answer: &mut Members) -> HookEffect {
    if let Some(reason) = reason_to_block(answer) {
        return decided(Block, &reason);
    }
    if answer.any("handled").as_ref().is_some_and(is_truthy) {
        match answer.text("responseContent").filter(|response| !response.is_empty()) {
            Some(response) => return HookEffect { decision: Respond, ..with_replacement(Some(response)) },
            None => answer.ignore("handled", " without text in `responseContent`"),
        }
    }
    let context = answer.any(CONTEXT).filter(|context| *context != Value::Null).map(as_json_unless_text);
    let context = with_context(context.map(|context| trimmed(&context).into()));
    // The model's message loses the white space at its end, and context comes after the prompt.
    let is_last = context.context.is_none();
    let prompt = answer.text("modifiedPrompt");
    let replacement = prompt.map(|prompt| if is_last { prompt.trim_end_matches(is_space).into() } else { prompt });
    HookEffect { replacement, ..context }
}

fn post_tool_use(answer: &mut Members) -> HookEffect {
    if let Some(reason) = reason_to_block(answer) {
        return decided(Block, &reason);
    }
    let replacement = answer.within("modifiedResult", |result| {
        // The result stays a success, whatever this says.
        result.any("resultType");
        result.any("textResultForLlm").map(|text| text.as_str().unwrap_or_default().to_owned())
    });
    HookEffect { replacement: replacement.flatten(), ..with_context(answer.text(CONTEXT).as_deref().map(guidance)) }
}

fn continuation(answer: &mut Members) -> Option<HookEffect> {
    let prompt = as_prompt(reason_to_block(answer)?);
    if prompt.is_none() {
        answer.ignore("decision", " with an empty `reason`");
    }
    Some(decided(Continue, &prompt?))
}

fn reason_to_block(answer: &mut Members) -> Option<String> {
    answer.word("decision", &[("block", ())])?;
    answer.text("reason").or_else(|| {
        answer.ignore("decision", " without text in `reason`");
        None
    })
}

fn decided(decision: HookDecision, reason: &str) -> HookEffect {
    HookEffect { decision, reason: Some(reason.into()), ..HookEffect::default() }
}

fn with_context(context: Option<String>) -> HookEffect {
    HookEffect { context: context.filter(|context| !context.is_empty()), ..HookEffect::default() }
}

fn with_replacement(replacement: Option<String>) -> HookEffect {
    HookEffect { replacement, ..HookEffect::default() }
}

/// Empty text starts no turn. Blank text does.
fn as_prompt(text: String) -> Option<String> {
    (!text.is_empty()).then(|| text.trim_end_matches(is_space).into())
}

/// Context as it follows a tool's result.
fn guidance(context: &str) -> String {
    String::from_utf16_lossy(&Vec::from_iter(trimmed(context).encode_utf16().take(GUIDANCE_UNITS)))
}

fn as_json_unless_text(value: Value) -> String {
    match value {
        Value::String(text) => text,
        other => other.to_string(),
    }
}

/// As JavaScript turns a value into text.
fn as_javascript_text(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        Value::List(items) => Vec::from_iter(items.iter().map(as_javascript_text)).join(","),
        Value::Map(_) => "[object Object]".into(),
        scalar => scalar.to_string(),
    }
}

fn is_truthy(value: &Value) -> bool {
    !matches!(value, Value::Null | Value::Bool(false)) && value.as_f64() != Some(0.0) && value.as_str() != Some("")
}
