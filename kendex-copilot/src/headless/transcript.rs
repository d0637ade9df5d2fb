//! Events folded into what a chat shows and stores.

use std::collections::HashMap;

use super::decoder::StreamDecoder;
use super::event::{StreamData, StreamEvent};
use super::message::user_text;
use super::summary::{RunSummary, ToolRun};
use crate::{Result, Value, limits, wire};

/// Follows one run: feed it standard output, show its text as it comes, and finish it when the process ends.
///
/// ```
/// use kendex_copilot::headless::{RunOutcome, Transcript};
///
/// let mut transcript = Transcript::new();
/// transcript.feed(br#"{"type": "assistant.message", "data": {"messageId": "m", "content": "Hello"}}
/// {"type": "result", "sessionId": "s", "exitCode": 0}"#)?;
/// assert_eq!(transcript.take_text(), "Hello");
/// let run = transcript.finish(Some(0), "");
/// assert_eq!((run.outcome, run.session_id.as_deref()), (RunOutcome::Success, Some("s")));
/// # Ok::<(), kendex_copilot::Error>(())
/// ```
#[derive(Debug, Clone, Default)]
pub struct Transcript {
    decoder: StreamDecoder,
    summary: RunSummary,
    started: bool,
    /// The place in `tool_runs` of each running call, by agent and id: a subagent may reuse its parent's ids.
    running: HashMap<(Option<String>, String), usize>,
    untaken_text: String,
    /// The message that last gave text, and whether it came as deltas.
    speaking: Option<(String, bool)>,
    /// Whether the current turn has given text that a later chunk may continue.
    reply_open: bool,
    retained_bytes: usize,
}

impl Transcript {
    /// A transcript at the start of a run.
    pub fn new() -> Self {
        Self::default()
    }

    /// Takes the next bytes of standard output, and gives their events as [`StreamDecoder::feed`] does.
    pub fn feed(&mut self, chunk: &[u8]) -> Result<Vec<StreamEvent>> {
        let events = self.decoder.feed(chunk)?;
        events.iter().for_each(|event| self.record(event));
        Ok(events)
    }

    /// The main agent's text since the last call, whether or not the run streams. A blank line parts two messages.
    pub fn take_text(&mut self) -> String {
        std::mem::take(&mut self.untaken_text)
    }

    /// The tool calls so far, each with its result once it has one.
    pub fn tool_runs(&self) -> &[ToolRun] {
        &self.summary.tool_runs
    }

    /// Sums up the run, given the process's exit code (none if a signal ended it) and its standard error.
    pub fn finish(&mut self, exit_code: Option<i32>, stderr: &str) -> RunSummary {
        self.decoder.finish().iter().for_each(|event| self.record(event));
        let mut summary = self.summary.clone();
        let denied =
            |run: &&ToolRun| run.result.as_ref().and_then(|result| result.error_code.as_deref()) == Some("denied");
        summary.denials = summary.tool_runs.iter().filter(denied).cloned().collect();
        summary.conclude(exit_code, stderr, self.started);
        summary
    }

    /// How many messages and tool runs it has so far.
    pub(crate) fn counts(&self) -> [usize; 2] {
        [self.summary.messages.len(), self.summary.tool_runs.len()]
    }

    pub(crate) fn record(&mut self, event: &StreamEvent) {
        let by_main_agent = event.agent_id.is_none();
        self.started |= !event.event_type.is_empty();
        match &event.data {
            StreamData::MessageDelta { message_id, text } if by_main_agent => self.show(message_id, text, true),
            StreamData::Message { message_id, content, chunk_index, .. }
                if by_main_agent && !content.trim().is_empty() =>
            {
                let continues = chunk_index.is_some_and(|index| index > 0);
                // A later chunk of a streamed reply has an id of its own, yet its text has been shown.
                if !matches!(&self.speaking, Some((id, true)) if id == message_id || continues) {
                    self.show(message_id, content, false);
                }
                self.keep_message(content, continues);
            }
            StreamData::TaskComplete { summary, is_final: true } if by_main_agent && self.is_news(summary) => {
                self.show(event.id.as_deref().unwrap_or_default(), summary, false);
                self.keep_message(summary, false);
            }
            // Later ones are autopilot's own reminders.
            StreamData::UserMessage { content, .. } if by_main_agent && self.summary.prompt.is_none() => {
                self.summary.prompt = Some(user_text(content).into());
            }
            StreamData::TurnStart if by_main_agent => self.reply_open = false,
            StreamData::ToolStart { tool_call_id, tool_name, arguments, mcp_server, mcp_tool }
                if self.has_room_for(event.raw.len() + wire::count_values(&event.raw) * 2 * size_of::<Value>()) =>
            {
                self.running.insert((event.agent_id.clone(), tool_call_id.clone()), self.summary.tool_runs.len());
                self.summary.tool_runs.push(ToolRun {
                    tool_call_id: tool_call_id.clone(),
                    tool_name: tool_name.clone(),
                    arguments: arguments.clone(),
                    mcp_server: mcp_server.clone(),
                    mcp_tool: mcp_tool.clone(),
                    agent_id: event.agent_id.clone(),
                    result: None,
                });
            }
            StreamData::ToolComplete { tool_call_id, result } => {
                if let Some(index) = self.running.remove(&(event.agent_id.clone(), tool_call_id.clone()))
                    && self.has_room_for(event.raw.len())
                {
                    self.summary.tool_runs[index].result = Some(result.clone());
                }
            }
            StreamData::McpServersLoaded { servers } if by_main_agent => self.summary.mcp_servers = servers.clone(),
            StreamData::Error { error } if by_main_agent => self.summary.error = Some(error.clone()),
            StreamData::Result { session_id, exit_code, usage } => {
                self.summary.session_id = Some(session_id.clone());
                self.summary.exit_code = Some(*exit_code);
                self.summary.usage = usage.clone();
            }
            StreamData::Malformed { .. } => self.summary.malformed_lines += 1,
            _ => {}
        }
    }

    /// Whether the text adds to the answer so far.
    fn is_news(&self, text: &str) -> bool {
        !text.trim().is_empty() && self.summary.answer.as_deref() != Some(text)
    }

    fn show(&mut self, message_id: &str, text: &str, as_delta: bool) {
        if text.is_empty() || self.untaken_text.len() + text.len() > limits::STREAM_LINE_BYTES {
            self.summary.truncated |= !text.is_empty();
            return;
        }
        if self.speaking.as_ref().is_some_and(|(id, _)| id != message_id) {
            self.untaken_text.push_str("\n\n");
        }
        self.untaken_text.push_str(text);
        self.speaking = Some((message_id.into(), as_delta));
    }

    fn keep_message(&mut self, content: &str, continues: bool) {
        let kept = self.has_room_for(content.len() + 2 * size_of::<String>());
        if kept {
            self.summary.messages.push(content.into());
        }
        match &mut self.summary.answer {
            Some(answer) if continues && self.reply_open && kept => answer.extend(["\n\n", content]),
            answer => *answer = Some(content.into()),
        }
        self.reply_open = true;
    }

    pub(crate) fn has_room_for(&mut self, bytes: usize) -> bool {
        let fits = self.retained_bytes + bytes <= limits::TRANSCRIPT_BYTES;
        self.retained_bytes += if fits { bytes } else { 0 };
        self.summary.truncated |= !fits;
        fits
    }
}
