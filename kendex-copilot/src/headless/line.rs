//! One line to one event. Only the typed fields are built; the rest is skipped over and stays in `raw`.

use std::path::PathBuf;
use std::sync::LazyLock;

use memchr::memmem::Finder;
use serde::Deserialize;
use serde::de::{DeserializeOwned, IgnoredAny};
use serde_json::value::RawValue;

use super::event::{RunError, RunMcpServer, RunUsage, StreamData, StreamEvent, ToolRunResult};
use super::logged;
use crate::text::BOM;
use crate::{Value, wire};

/// The CLI prints the type first, which saves a pass over the line to find it.
const EVENT_START: &str = r#"{"type":""#;
static NEXT_EVENT: LazyLock<Finder<'static>> = LazyLock::new(|| Finder::new(EVENT_START));
/// How many places of a damaged line are tried as the start of an event.
const STARTS_TRIED: usize = 16;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Envelope<D> {
    r#type: String,
    data: Option<D>,
    id: Option<String>,
    timestamp: Option<String>,
    agent_id: Option<String>,
}

impl<D> Envelope<D> {
    fn into_event(self, raw: &str, build: impl FnOnce(Option<D>) -> Option<StreamData>) -> StreamEvent {
        let Self { r#type, data, id, timestamp, agent_id } = self;
        let data = build(data).unwrap_or(StreamData::Unknown);
        StreamEvent { event_type: r#type, id, timestamp, agent_id, data, raw: raw.into() }
    }
}

/// Every field of `data` that some typed event has.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Data {
    message_id: Option<String>,
    content: Option<String>,
    delta_content: Option<String>,
    chunk_index: Option<u32>,
    model: Option<String>,
    output_tokens: Option<u64>,
    source: Option<IgnoredAny>,
    reason: Option<String>,
    tool_call_id: Option<String>,
    tool_name: Option<String>,
    arguments: Option<Box<RawValue>>,
    mcp_server_name: Option<String>,
    mcp_tool_name: Option<String>,
    stream: Option<String>,
    text: Option<String>,
    agent_name: Option<String>,
    error: Option<String>,
    servers: Option<Vec<RunMcpServer>>,
    error_type: Option<String>,
    error_message: Option<String>,
    message: Option<String>,
    status_code: Option<u16>,
}

#[derive(Deserialize)]
struct TaskCompletion {
    summary: Option<String>,
    success: Option<bool>,
    outcome: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Completion {
    tool_call_id: String,
    success: bool,
    result: Option<Outcome>,
    error: Option<Outcome>,
    shell_execution: Option<Outcome>,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Outcome {
    content: Option<String>,
    code: Option<String>,
    message: Option<String>,
    exit_code: Option<i64>,
}

/// The `result` line has no `data`: its fields stand at the top.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct LastLine {
    session_id: String,
    exit_code: i32,
    usage: Option<Box<RawValue>>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Usage {
    premium_requests: f64,
    total_api_duration_ms: f64,
    session_duration_ms: f64,
    code_changes: CodeChanges,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct CodeChanges {
    lines_added: u64,
    lines_removed: u64,
    files_modified: Vec<PathBuf>,
}

/// `None` for a blank line.
pub(super) fn decode(line: &[u8]) -> Option<StreamEvent> {
    let line = line.strip_suffix(b"\r").unwrap_or(line);
    let Ok(raw) = str::from_utf8(line) else { return Some(malformed(line, "the line is not UTF-8".into())) };
    let text = raw.trim_start_matches(BOM).trim_ascii();
    if text.is_empty() {
        return None;
    }
    // serde would also read a list as a struct.
    if !text.starts_with('{') {
        return Some(malformed(line, "the line is not a JSON object".into()));
    }
    let leading_type = text.strip_prefix(EVENT_START).and_then(|rest| rest.split_once('"'));
    if let Some(event) = leading_type.and_then(|(event_type, _)| typed(event_type, text, raw)) {
        return Some(event);
    }
    Some(match serde_json::from_str::<Envelope<IgnoredAny>>(text) {
        Ok(envelope) => typed(&envelope.r#type, text, raw).unwrap_or_else(|| envelope.into_event(raw, |_| None)),
        Err(error) if error.is_data() => malformed(line, "the object is not an event with a `type`".into()),
        Err(error) => malformed(line, format!("the line is not JSON: {error}")),
    })
}

/// The type of a line that has one event and no start of another.
pub(crate) fn lone_type(line: &[u8]) -> Option<&str> {
    let rest = line.strip_prefix(EVENT_START.as_bytes()).filter(|rest| NEXT_EVENT.find(rest).is_none())?;
    str::from_utf8(&rest[..memchr::memchr(b'"', rest)?]).ok()
}

/// For a line of a log, which a crash may have filled with NUL bytes, or cut so that the next event stands on it too.
pub(crate) fn decode_damaged(line: &[u8], take: &mut dyn FnMut(StreamEvent)) {
    fn without_nuls(line: &[u8]) -> &[u8] {
        let start = line.iter().take_while(|byte| **byte == 0).count();
        &line[start..line.len() - line[start..].iter().rev().take_while(|byte| **byte == 0).count()]
    }
    let is_event = |event: &StreamEvent| !matches!(event.data, StreamData::Malformed { .. });
    let (mut rest, mut later, mut tries) = (without_nuls(line), Vec::new(), 0..STARTS_TRIED);
    if rest.len() < line.len() {
        take(malformed(b"", "a run of NUL bytes stands where events may have been".into()));
    }
    while let Some(event) = decode(rest) {
        let starts = (!is_event(&event)).then(|| memchr::memmem::rfind_iter(rest, EVENT_START)).into_iter().flatten();
        let mut whole_ones = starts.zip(&mut tries).filter_map(|(start, _)| Some((start, decode(&rest[start..])?)));
        let Some((start, last)) = whole_ones.find(|(start, last)| *start > 0 && is_event(last) && last.id.is_some())
        else {
            take(event);
            break;
        };
        later.push(last);
        rest = without_nuls(&rest[..start]);
    }
    later.into_iter().rev().for_each(take);
}

pub(super) fn malformed(line: &[u8], reason: String) -> StreamEvent {
    let (data, raw) = (StreamData::Malformed { reason }, String::from_utf8_lossy(line).into_owned());
    StreamEvent { event_type: String::new(), id: None, timestamp: None, agent_id: None, data, raw }
}

fn read<T: DeserializeOwned>(text: &str) -> Option<T> {
    wire::parse(text).ok()
}

/// `None` if the type has no variant, or the line has another shape than that type's.
fn typed(event_type: &str, text: &str, raw: &str) -> Option<StreamEvent> {
    let plain = |data| Some(read::<Envelope<IgnoredAny>>(text)?.into_event(raw, |_| Some(data)));
    let build: fn(Data) -> Option<StreamData> = match event_type {
        "assistant.turn_start" => return plain(StreamData::TurnStart),
        "assistant.turn_end" => return plain(StreamData::TurnEnd),
        "assistant.idle" => return plain(StreamData::Idle),
        "result" => return plain(last_line(read(text)?)),
        "session.resume" => return plain(StreamData::SessionResume),
        "tool.execution_complete" => return with(text, raw, |data| Some(completion(data))),
        "session.task_complete" => return with(text, raw, |data| Some(task_completion(data))),
        "session.start" => return with(text, raw, logged::start),
        "session.info" => return with(text, raw, logged::info),
        "session.shutdown" => return with(text, raw, logged::shutdown),
        "session.usage_record" => return with(text, raw, logged::record),
        "session.compaction_complete" => return with(text, raw, logged::compaction),
        "skill.invoked" | "skill.invoked_ref" => return with(text, raw, logged::skill),
        "system.notification" => return with(text, raw, logged::notification),
        "hook.start" => return with(text, raw, logged::hook_start),
        "hook.end" => return with(text, raw, logged::hook_end),
        "subagent.selected" => |data| Some(StreamData::AgentSelected { agent_name: data.agent_name? }),
        "user.message" => {
            |data| Some(StreamData::UserMessage { is_typed: data.source.is_none(), content: data.content? })
        }
        "assistant.turn_retry" => |data| Some(StreamData::TurnRetry { reason: data.reason }),
        "assistant.message_start" => |data| Some(StreamData::MessageStart { message_id: data.message_id? }),
        "assistant.message_delta" => {
            |data| Some(StreamData::MessageDelta { message_id: data.message_id?, text: data.delta_content? })
        }
        "assistant.message" => |Data { message_id, content, chunk_index, model, output_tokens, .. }| {
            Some(StreamData::Message { message_id: message_id?, content: content?, chunk_index, model, output_tokens })
        },
        "assistant.reasoning_delta" => |data| Some(StreamData::ReasoningDelta { text: data.delta_content? }),
        "assistant.reasoning" => |data| Some(StreamData::Reasoning { content: data.content? }),
        "tool.execution_start" => |data| {
            Some(StreamData::ToolStart {
                tool_call_id: data.tool_call_id?,
                tool_name: data.tool_name?,
                arguments: data.arguments.map_or(Some(Value::Null), |arguments| read(arguments.get()))?,
                mcp_server: data.mcp_server_name,
                mcp_tool: data.mcp_tool_name,
            })
        },
        "tool.shell_output" => |Data { tool_call_id, stream, text, .. }| {
            Some(StreamData::ShellOutput { tool_call_id: tool_call_id?, stream, text: text? })
        },
        "subagent.started" => {
            |data| Some(StreamData::SubagentStarted { tool_call_id: data.tool_call_id?, agent_name: data.agent_name? })
        }
        "subagent.completed" | "subagent.failed" => |Data { tool_call_id, agent_name, error, .. }| {
            Some(StreamData::SubagentEnded { tool_call_id: tool_call_id?, agent_name: agent_name?, error })
        },
        "session.mcp_servers_loaded" => |data| Some(StreamData::McpServersLoaded { servers: data.servers? }),
        "model.call_failure" => {
            |data| Some(StreamData::ModelCallFailure { status_code: data.status_code, message: data.error_message })
        }
        "session.error" => |Data { error_type, message, status_code, .. }| {
            Some(StreamData::Error { error: RunError { error_type: error_type?, message: message?, status_code } })
        },
        _ => return None,
    };
    with(text, raw, build)
}

fn with<D: DeserializeOwned>(text: &str, raw: &str, build: fn(D) -> Option<StreamData>) -> Option<StreamEvent> {
    Some(read::<Envelope<D>>(text)?.into_event(raw, |data| build(data?)))
}

fn completion(completion: Completion) -> StreamData {
    let error = completion.error.unwrap_or_default();
    let result = ToolRunResult {
        success: completion.success,
        content: completion.result.and_then(|result| result.content),
        error_code: error.code,
        error_message: error.message,
        exit_code: completion.shell_execution.and_then(|shell| shell.exit_code),
    };
    StreamData::ToolComplete { tool_call_id: completion.tool_call_id, result }
}

fn task_completion(TaskCompletion { summary, success, outcome }: TaskCompletion) -> StreamData {
    // By Copilot's event schema, a blocked task is no success and still ends the work.
    let is_final = success != Some(false) || outcome.as_deref() == Some("blocked");
    StreamData::TaskComplete { summary: summary.unwrap_or_default(), is_final }
}

fn last_line(LastLine { session_id, exit_code, usage }: LastLine) -> StreamData {
    // Read apart, so that a change in its shape cannot cost the session id.
    let usage = usage.and_then(|usage| read(usage.get())).map(|usage: Usage| RunUsage {
        premium_requests: usage.premium_requests,
        api_duration_ms: usage.total_api_duration_ms,
        session_duration_ms: usage.session_duration_ms,
        lines_added: usage.code_changes.lines_added,
        lines_removed: usage.code_changes.lines_removed,
        files_modified: usage.code_changes.files_modified,
    });
    StreamData::Result { session_id, exit_code, usage }
}
