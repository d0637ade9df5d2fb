//! The payload that Copilot sends for an event. It is held, byte for byte, to those in tests/samples/hook-payloads/.

use std::path::Path;
use std::time::{Duration, UNIX_EPOCH};

use serde::{Deserialize, Serialize};

use crate::diagnostic::quoted;
use crate::guard::payload::snake_case;
use crate::paths::normalize;
use crate::vocabulary::tool::{claude_name, mcp_runtime_name, mcp_safe_name, permission_name, runtime_names};
use crate::{Error, EventSpelling, HookEvent, Map, Result, Value};

const SESSION_ID: &str = "00000000-0000-4000-8000-000000000001";
const AGENT_ID: &str = "00000000-0000-4000-8000-000000000002";
/// The start of 2026.
const TIMESTAMP: u64 = 1_767_225_600_000;
/// The last millisecond of the year 9999.
const LAST_TIMESTAMP: u64 = 253_402_300_799_999;
const AGENT_KEYS: [&str; 3] = ["agentId", "agentType", "parentAgentId"];

/// What a payload says. Whatever is left out has a fixed, plausible value.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
#[non_exhaustive]
pub struct HookPayloadOptions {
    /// How the hook's file spells the event.
    pub spelling: EventSpelling,
    /// Copilot's name for the tool, such as `bash` or `create`. An event about a tool needs it.
    pub tool: Option<String>,
    /// The arguments that the model gives the tool.
    pub arguments: Option<Value>,
    /// The MCP server whose tool it is.
    pub server: Option<String>,
    /// The user's prompt.
    pub prompt: Option<String>,
    /// What the tool or the subagent returned.
    pub result: Option<String>,
    /// The message of the failure.
    pub error: Option<String>,
    /// The name of the subagent that the event is in or about.
    pub agent: Option<String>,
    /// Any other field of the event, by its name in the camelCase payload, such as `sessionId` or `source`.
    pub fields: Map,
}

/// The JSON text that Copilot gives a hook on standard input, in a session that works in the folder `cwd`.
///
/// It fails if the options hold something that the event's payload has no place for.
///
/// ```
/// use kendex_copilot::guard::{HookPayloadOptions, build_hook_payload};
/// use kendex_copilot::{EventSpelling, HookEvent};
///
/// let mut options = HookPayloadOptions::default();
/// options.tool = Some("view".into());
/// options.spelling = EventSpelling::Pascal;
/// assert!(build_hook_payload(HookEvent::PreToolUse, "/repo", &options)?.contains(r#""tool_name":"Read""#));
/// # Ok::<(), kendex_copilot::Error>(())
/// ```
pub fn build_hook_payload(event: HookEvent, cwd: impl AsRef<Path>, options: &HookPayloadOptions) -> Result<String> {
    let mut draft = Draft { event, cwd: absolute(cwd.as_ref())?, unused: options.clone() };
    let mut payload = draft.in_camel_case()?;
    draft.refuse_unused()?;
    for (key, value) in options.fields.iter() {
        let Some(field) = payload.get_mut(key) else {
            let known = Vec::from_iter(payload.iter().map(|(key, _)| key)).join(", ");
            return Err(Error::invalid(format!("a `{event}` payload has no field {}, only {known}", quoted(key))));
        };
        *field = value.clone();
    }
    if options.spelling == EventSpelling::Pascal {
        payload = in_pascal_case(event, payload)?;
    }
    Ok(Value::Map(payload).to_string())
}

/// A folder of another platform is absolute too.
fn absolute(cwd: &Path) -> Result<String> {
    let text = cwd.to_string_lossy();
    if text.starts_with(['/', '\\']) || text.get(1..2) == Some(":") {
        return Ok(text.into());
    }
    let absolute = std::path::absolute(cwd).map_err(|error| Error::io(cwd, &error))?;
    Ok(normalize(absolute).to_string_lossy().into())
}

/// A payload in the making. Each option is taken out of `unused` as it finds its place.
struct Draft {
    event: HookEvent,
    cwd: String,
    unused: HookPayloadOptions,
}

type Field = (&'static str, Value);

fn field(key: &'static str, value: impl Into<Value>) -> Field {
    (key, value.into())
}

impl Draft {
    fn in_camel_case(&mut self) -> Result<Map> {
        use HookEvent::{PermissionRequest, SubagentStart, SubagentStop};
        let agent = self.agent();
        // A subagent has a session of its own, but its parent starts it, stops it and asks for its permissions.
        let is_subagents = agent.is_some() && !matches!(self.event, SubagentStart | SubagentStop | PermissionRequest);
        let common = [
            field("sessionId", if is_subagents { AGENT_ID } else { SESSION_ID }),
            field("timestamp", TIMESTAMP),
            field("cwd", self.cwd.as_str()),
        ];
        let name = (self.event == PermissionRequest).then(|| field("hookName", "permissionRequest"));
        let own = self.own_fields(agent.as_deref().unwrap_or_default())?;
        let of_agent = agent.map(|name| AGENT_KEYS.into_iter().zip([AGENT_ID, &name, SESSION_ID].map(Value::from)));
        Ok(name.into_iter().chain(common).chain(own).chain(of_agent.into_iter().flatten()).collect())
    }

    fn agent(&mut self) -> Option<String> {
        use HookEvent::{Notification, SessionEnd, SessionStart, SubagentStart, SubagentStop};
        match self.event {
            SubagentStart | SubagentStop => Some(self.unused.agent.take().unwrap_or_else(|| "explore".into())),
            SessionStart | SessionEnd | Notification => None,
            _ => self.unused.agent.take(),
        }
    }

    fn own_fields(&mut self, agent: &str) -> Result<Vec<Field>> {
        let transcript = field("transcriptPath", format!("/home/me/.copilot/session-state/{SESSION_ID}/events.jsonl"));
        let stop = [field("stopReason", "end_turn"), field("stop_hook_active", false)];
        let names = [field("agentName", agent), field("agentDisplayName", agent)];
        Ok(match self.event {
            HookEvent::SessionStart => vec![field("source", "new"), field("initialPrompt", self.prompt())],
            HookEvent::SessionEnd => vec![field("reason", "complete")],
            HookEvent::UserPromptSubmitted => vec![field("prompt", self.prompt())],
            HookEvent::UserPromptTransformed => {
                let prompt = self.prompt();
                let transformed =
                    format!("<current_datetime>2026-01-01T00:00:00.000+00:00</current_datetime>\n\n{prompt}");
                vec![field("prompt", prompt), field("transformedPrompt", transformed)]
            }
            HookEvent::PreToolUse => self.call()?,
            HookEvent::PostToolUse => {
                let result =
                    Map::<Value>::from_iter([field("resultType", "success"), field("textResultForLlm", self.result())]);
                [self.call()?, vec![field("toolResult", result)]].concat()
            }
            HookEvent::PostToolUseFailure => [self.call()?, vec![field("error", self.error())]].concat(),
            HookEvent::PermissionRequest => self.permission_request()?,
            HookEvent::PreMcpToolCall => vec![
                field("toolCallId", "call_1"),
                field("serverName", self.unused.server.take().ok_or_else(|| self.lacks("server"))?),
                field("toolName", self.tool()?),
                field("arguments", self.arguments()),
            ],
            HookEvent::AgentStop => [&[transcript][..], &stop].concat(),
            HookEvent::SubagentStart => [&[transcript][..], &names, &[field("agentDescription", "")]].concat(),
            HookEvent::SubagentStop => {
                let first = [transcript, field("agentId", AGENT_ID), field("agentType", agent)];
                [&first[..], &names, &[field("response", self.result())], &stop].concat()
            }
            HookEvent::PreCompact => vec![transcript, field("trigger", "manual"), field("customInstructions", "")],
            HookEvent::Notification => vec![
                field("message", "Shell command \"Build\" (shellId: 0) has completed successfully."),
                field("title", "Build"),
                field("hook_event_name", "Notification"),
                field("notification_type", "shell_completed"),
            ],
            HookEvent::ErrorOccurred => {
                let message = self.error();
                let stack = field("stack", format!("Error: {message}"));
                let error = Map::<Value>::from_iter([field("message", message), field("name", "Error"), stack]);
                vec![field("errorContext", "model_call"), field("recoverable", true), field("error", error)]
            }
        })
    }

    fn call(&mut self) -> Result<Vec<Field>> {
        let name = match self.unused.server.take() {
            Some(server) => mcp_runtime_name(&server, &self.tool()?),
            None => self.built_in_tool()?,
        };
        Ok(vec![field("toolName", name), field("toolArgs", self.arguments())])
    }

    /// This event has names and arguments of its own.
    fn permission_request(&mut self) -> Result<Vec<Field>> {
        let arguments = self.arguments();
        let (name, input) = match self.unused.server.take() {
            Some(server) => (format!("{server}/{}", mcp_safe_name(&self.tool()?)), arguments),
            None => {
                let tool = self.built_in_tool()?;
                let name = permission_name(&tool).ok_or_else(|| {
                    Error::invalid(format!(
                        "Copilot asks no permission for {}, so the hook would not run",
                        quoted(&tool)
                    ))
                })?;
                let input = match (name, arguments.get("command")) {
                    ("bash" | "powershell", Some(command)) => {
                        Map::<Value>::from_iter([field("command", command.clone())]).into()
                    }
                    ("edit", _) => self.write_to_permit(&arguments)?,
                    _ => arguments,
                };
                (name.to_owned(), input)
            }
        };
        Ok(vec![
            field("toolName", name),
            field("toolInput", input),
            field("permissionSuggestions", Value::List(vec![])),
        ])
    }

    fn write_to_permit(&self, arguments: &Value) -> Result<Value> {
        let text = |key| arguments.get(key).and_then(Value::as_str);
        if text("file_path").and(text("diff")).is_some() {
            return Ok(arguments.clone());
        }
        let (path, content) = text("path").zip(text("file_text")).ok_or_else(|| {
            Error::invalid(
                "Copilot sends the diff of a write, which depends on the file. Give `file_path` and `diff` as the \
                 arguments, or `path` and `file_text` for a new file",
            )
        })?;
        let path = normalize(Path::new(&self.cwd).join(path)).to_string_lossy().into_owned();
        let added =
            Vec::from_iter(if content.is_empty() { "\n" } else { content }.lines().map(|line| format!("+{line}\n")));
        let heading = format!("diff --git a{path} b{path}\ncreate file mode 100644\nindex 0000000..0000000");
        let diff =
            format!("\n{heading}\n--- a/dev/null\n+++ b{path}\n@@ -1,0 +1,{} @@\n{}", added.len(), added.concat());
        Ok(Map::<Value>::from_iter([field("file_path", path), field("diff", diff)]).into())
    }

    /// With Claude's name for a tool, a test would pass on a payload that Copilot never sends.
    fn built_in_tool(&mut self) -> Result<String> {
        let tool = self.tool()?;
        match runtime_names(&tool).first() {
            Some(own) if *own != tool => Err(Error::invalid(format!(
                "`{tool}` is Claude Code's name. Give Copilot's, `{own}`; the spelling `pascal` translates it"
            ))),
            _ => Ok(tool),
        }
    }

    fn tool(&mut self) -> Result<String> {
        self.unused.tool.take().ok_or_else(|| self.lacks("tool"))
    }

    fn arguments(&mut self) -> Value {
        self.unused.arguments.take().unwrap_or_else(|| Value::Map(Map::new()))
    }

    fn prompt(&mut self) -> String {
        self.unused.prompt.take().unwrap_or_else(|| "Hello".into())
    }

    fn result(&mut self) -> String {
        self.unused.result.take().unwrap_or_else(|| "Done".into())
    }

    fn error(&mut self) -> String {
        self.unused.error.take().unwrap_or_else(|| "It failed".into())
    }

    fn lacks(&self, option: &str) -> Error {
        Error::invalid(format!("a `{}` payload needs the option `{option}`", self.event))
    }

    fn refuse_unused(&self) -> Result<()> {
        let HookPayloadOptions { tool, arguments, server, prompt, result, error, agent, spelling: _, fields: _ } =
            &self.unused;
        let texts = [
            ("tool", tool),
            ("server", server),
            ("prompt", prompt),
            ("result", result),
            ("error", error),
            ("agent", agent),
        ];
        let mut given = texts.into_iter().filter(|(_, text)| text.is_some()).map(|(option, _)| option);
        match given.next().or(arguments.as_ref().map(|_| "arguments")) {
            Some(option) => Err(Error::invalid(format!("a `{}` payload has no place for `{option}`", self.event))),
            None => Ok(()),
        }
    }
}

fn in_pascal_case(event: HookEvent, mut camel: Map) -> Result<Map> {
    use HookEvent::{Notification, PermissionRequest, PreMcpToolCall, SubagentStart};
    let mut take =
        |keys: &[&str]| Vec::from_iter(keys.iter().filter_map(|key| Some((snake_case(key), camel.remove(key)?))));
    let name = event.key(EventSpelling::Pascal);
    if name == event.key(EventSpelling::Camel) {
        return Err(Error::invalid(format!("`{event}` has no PascalCase name")));
    }
    // These keep the camelCase payload, but for the fields about a subagent.
    if matches!(event, PermissionRequest | PreMcpToolCall | SubagentStart | Notification) {
        let of_agent = take(&AGENT_KEYS);
        camel.extend(of_agent);
        return Ok(camel);
    }
    let error = if event == HookEvent::ErrorOccurred { take(&["error"]) } else { Vec::new() };
    let first = [take(&["sessionId", "timestamp", "cwd"]), take(&AGENT_KEYS), error];
    let rest = camel.iter().map(|(key, value)| (snake_case(key), value.clone()));
    let fields = first.into_iter().flatten().chain(rest).map(|(key, value)| in_claudes_words(key, value));
    std::iter::once(Ok(("hook_event_name".into(), name.into()))).chain(fields).collect()
}

fn in_claudes_words(key: String, value: Value) -> Result<(String, Value)> {
    Ok(match (key.as_str(), value) {
        ("timestamp", time) => (key, as_iso_text(&time)?.into()),
        ("tool_name", Value::String(tool)) => (key, claude_name(&tool).into()),
        ("tool_args", arguments) => ("tool_input".into(), arguments),
        ("tool_result", Value::Map(result)) => {
            (key, Value::Map(result.iter().map(|(key, value)| (snake_case(key), value.clone())).collect()))
        }
        ("response", response) => ("last_assistant_message".into(), response),
        (_, value) => (key, value),
    })
}

fn as_iso_text(timestamp: &Value) -> Result<String> {
    let milliseconds =
        timestamp.as_i64().and_then(|time| u64::try_from(time).ok()).filter(|time| *time <= LAST_TIMESTAMP);
    let milliseconds =
        milliseconds.ok_or_else(|| Error::invalid("`timestamp` is a number of milliseconds since 1970"))?;
    Ok(humantime::format_rfc3339_millis(UNIX_EPOCH + Duration::from_millis(milliseconds)).to_string())
}
