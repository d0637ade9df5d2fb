//! What a hook reads on standard input.

use std::path::PathBuf;
use std::time::UNIX_EPOCH;

use serde::{Deserialize, Serialize};

use super::details::{HookDetails, HookError, HookToolResult};
use crate::text::BOM;
use crate::{Error, HookEvent, Map, Result, Value, limits, wire};

/// The input of a hook, the same whichever spelling the hook was registered under.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct HookPayload {
    /// The event that ran the hook.
    pub event: HookEvent,
    /// The session. A subagent has its own.
    pub session_id: String,
    /// When it happened, in milliseconds since 1970.
    pub timestamp: Option<u64>,
    /// The session's working folder, against which a tool's relative paths resolve.
    pub cwd: Option<PathBuf>,
    /// The session's event log, on the events that name it.
    pub transcript_path: Option<PathBuf>,
    /// The subagent, if the event is in one or about one.
    pub agent_id: Option<String>,
    /// The agent definition that the subagent runs.
    pub agent_type: Option<String>,
    /// Who started the subagent.
    pub parent_agent_id: Option<String>,
    /// The event's own fields.
    pub details: HookDetails,
    /// Every field that is unknown or has an unexpected type, as it was sent.
    pub extra: Map,
}

/// Reads a hook's standard input. A camelCase payload does not name its event, so the caller does.
///
/// ```
/// use kendex_copilot::HookEvent;
/// use kendex_copilot::guard::{HookDetails, parse_hook_payload};
///
/// let input = br#"{"hook_event_name": "UserPromptSubmit", "session_id": "s", "prompt": "Hello"}"#;
/// let payload = parse_hook_payload(HookEvent::UserPromptSubmitted, input)?;
/// assert!(matches!(payload.details, HookDetails::UserPromptSubmitted { prompt, .. } if prompt == "Hello"));
/// # Ok::<(), kendex_copilot::Error>(())
/// ```
pub fn parse_hook_payload(event: HookEvent, input: &[u8]) -> Result<HookPayload> {
    Fields::parse(input)?.into_payload(event)
}

/// The members of an object that no typed field has taken yet.
pub(super) struct Fields(Map);

impl Fields {
    pub(super) fn parse(input: &[u8]) -> Result<Self> {
        if input.len() > limits::PAYLOAD_BYTES {
            return Err(Error::limit(format!("the hook payload is larger than {} bytes", limits::PAYLOAD_BYTES)));
        }
        let text = str::from_utf8(input).map_err(|_| Error::invalid("the hook payload is not UTF-8"))?;
        match wire::parse(text.trim_start_matches(BOM))? {
            Value::Map(members) => Ok(Self(members)),
            _ => Err(Error::invalid("the hook payload is not a JSON object")),
        }
    }

    pub(super) fn tool_name(&self) -> Option<&str> {
        ["toolName", "tool_name"].iter().find_map(|key| self.0.get(key)?.as_str())
    }

    pub(super) fn into_payload(mut self, event: HookEvent) -> Result<HookPayload> {
        for key in ["hookName", "hookEventName"] {
            let named = self.take(key, |value| HookEvent::from_key(value.as_str()?));
            if let Some((named, _)) = named.filter(|(named, _)| *named != event) {
                return Err(Error::invalid(format!("the payload is for {named}, not for {event}")));
            }
        }
        Ok(HookPayload {
            event,
            // VS Code leaves the session out where it has none.
            session_id: if self.0.get("tool_use_id").is_some() {
                self.text("sessionId").unwrap_or_default()
            } else {
                self.required("sessionId")?
            },
            timestamp: self.take("timestamp", milliseconds),
            cwd: self.text("cwd").map(Into::into),
            transcript_path: self.text("transcriptPath").map(Into::into),
            agent_id: self.text("agentId"),
            agent_type: self.text("agentType"),
            parent_agent_id: self.text("parentAgentId"),
            details: self.details(event)?,
            extra: self.0,
        })
    }

    fn details(&mut self, event: HookEvent) -> Result<HookDetails> {
        Ok(match event {
            HookEvent::SessionStart => {
                HookDetails::SessionStart { source: self.text("source"), initial_prompt: self.text("initialPrompt") }
            }
            HookEvent::SessionEnd => HookDetails::SessionEnd { reason: self.text("reason") },
            HookEvent::UserPromptSubmitted => HookDetails::UserPromptSubmitted { prompt: self.required("prompt")? },
            HookEvent::UserPromptTransformed => HookDetails::UserPromptTransformed {
                prompt: self.required("prompt")?,
                transformed_prompt: self.required("transformedPrompt")?,
            },
            HookEvent::PreToolUse => {
                HookDetails::PreToolUse { tool_name: self.required("toolName")?, arguments: self.arguments() }
            }
            HookEvent::PostToolUse => HookDetails::PostToolUse {
                tool_name: self.required("toolName")?,
                arguments: self.arguments(),
                result: self.object("toolResult").map(|mut result| HookToolResult {
                    result_type: result.text("resultType"),
                    text: result.text("textResultForLlm"),
                    extra: result.0,
                }),
            },
            HookEvent::PostToolUseFailure => HookDetails::PostToolUseFailure {
                tool_name: self.required("toolName")?,
                arguments: self.arguments(),
                error: self.text("error"),
            },
            HookEvent::PermissionRequest => HookDetails::PermissionRequest {
                tool_name: self.required("toolName")?,
                arguments: self.arguments(),
                suggestions: self
                    .take("permissionSuggestions", |list| list.as_list().map(Vec::from))
                    .unwrap_or_default(),
            },
            HookEvent::PreMcpToolCall => HookDetails::PreMcpToolCall {
                tool_call_id: self.text("toolCallId"),
                server_name: self.required("serverName")?,
                tool_name: self.required("toolName")?,
                arguments: self.arguments(),
            },
            HookEvent::AgentStop => HookDetails::AgentStop {
                stop_reason: self.text("stopReason"),
                stop_hook_active: self.flag("stopHookActive"),
            },
            HookEvent::SubagentStart => HookDetails::SubagentStart {
                agent_name: self.text("agentName"),
                agent_display_name: self.text("agentDisplayName"),
                agent_description: self.text("agentDescription"),
            },
            HookEvent::SubagentStop => HookDetails::SubagentStop {
                agent_name: self.text("agentName"),
                agent_display_name: self.text("agentDisplayName"),
                response: self.text("response").or_else(|| self.text("lastAssistantMessage")),
                stop_reason: self.text("stopReason"),
                stop_hook_active: self.flag("stopHookActive"),
            },
            HookEvent::PreCompact => HookDetails::PreCompact {
                trigger: self.text("trigger"),
                custom_instructions: self.text("customInstructions"),
            },
            HookEvent::Notification => HookDetails::Notification {
                notification_type: self.text("notificationType"),
                title: self.text("title"),
                message: self.text("message"),
            },
            HookEvent::ErrorOccurred => HookDetails::ErrorOccurred {
                error: self.object("error").map(|mut error| HookError {
                    message: error.text("message"),
                    name: error.text("name"),
                    stack: error.text("stack"),
                    extra: error.0,
                }),
                error_context: self.text("errorContext"),
                recoverable: self.flag("recoverable"),
            },
        })
    }

    /// Takes the member out, under either spelling of `key`, if `read` accepts it. Payloads mix the two spellings.
    fn take<T>(&mut self, key: &str, read: impl Fn(&Value) -> Option<T>) -> Option<T> {
        [key, &snake_case(key)].into_iter().find_map(|key| {
            let value = read(self.0.get(key)?)?;
            self.0.remove(key);
            Some(value)
        })
    }

    fn text(&mut self, key: &str) -> Option<String> {
        self.take(key, |value| value.as_str().map(String::from))
    }

    fn required(&mut self, key: &str) -> Result<String> {
        self.text(key).ok_or_else(|| Error::invalid(format!("the hook payload has no text under `{key}`")))
    }

    fn flag(&mut self, key: &str) -> bool {
        self.take(key, Value::as_bool).unwrap_or_default()
    }

    fn object(&mut self, key: &str) -> Option<Self> {
        self.take(key, |value| value.as_map().cloned().map(Self))
    }

    fn arguments(&mut self) -> Value {
        let keys = ["toolArgs", "tool_input", "toolInput", "tool_args", "arguments"];
        keys.iter().find_map(|key| self.0.remove(key)).unwrap_or_default()
    }
}

pub(super) fn snake_case(key: &str) -> String {
    let lower = |letter: char| letter.is_ascii_uppercase().then_some('_').into_iter().chain(letter.to_lowercase());
    key.chars().flat_map(lower).collect()
}

fn milliseconds(timestamp: &Value) -> Option<u64> {
    match timestamp {
        Value::String(text) => {
            humantime::parse_rfc3339(text).ok()?.duration_since(UNIX_EPOCH).ok()?.as_millis().try_into().ok()
        }
        number => number.as_i64()?.try_into().ok(),
    }
}
