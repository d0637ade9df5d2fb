use kendex_copilot::headless::{RunOutcome, RunSummary, Transcript};
use serde_json::{Value, json};

use crate::samples::samples;

/// The text as it streamed, and the summary.
fn follow(bytes: &[u8], exit_code: Option<i32>, stderr: &str) -> (String, RunSummary) {
    let (mut transcript, mut text) = (Transcript::new(), String::new());
    for chunk in bytes.chunks(100) {
        transcript.feed(chunk).unwrap();
        text += &transcript.take_text();
    }
    (text, transcript.finish(exit_code, stderr))
}

fn sample(name: &str) -> (String, RunSummary) {
    follow(&samples("streams").into_iter().find(|(other, _)| other == name).unwrap().1, None, "")
}

fn stream(events: &[Value]) -> Vec<u8> {
    events.iter().flat_map(|event| format!("{event}\n").into_bytes()).collect()
}

fn message(id: &str, content: &str) -> Value {
    json!({"type": "assistant.message", "data": {"messageId": id, "content": content}})
}

#[test]
fn every_sample_has_its_outcome_and_streams_its_messages() {
    for (name, bytes) in samples("streams") {
        let (text, run) = follow(&bytes, None, "");
        let expected = match name.as_str() {
            "model-400" => RunOutcome::Failed,
            "model-429-exhausted" => RunOutcome::RateLimited,
            _ => RunOutcome::Success,
        };
        assert_eq!((run.outcome, run.failure.is_none()), (expected, expected == RunOutcome::Success), "{name}");
        assert_eq!((text, run.answer.as_ref()), (run.messages.join("\n\n"), run.messages.last()), "{name}");
        assert!(run.session_id.is_some() && run.usage.is_some() && run.malformed_lines == 0, "{name}");
    }
}

#[test]
fn a_subagents_text_is_not_the_answer() {
    let (text, run) = sample("subagent");
    assert!(!text.is_empty() && !text.contains("Child answer."), "{text}");
    let calls: Vec<_> = run.tool_runs.iter().map(|run| (run.tool_name.as_str(), run.agent_id.is_some())).collect();
    assert_eq!(calls, [("task", false), ("view", true)]);
    assert_eq!(run.tool_runs[1].result.as_ref().unwrap().content.as_deref(), Some("hello\n"));
}

#[test]
fn calls_are_joined_to_their_results() {
    let calls = json!(sample("mcp-tools").1.tool_runs);
    assert_eq!([&calls[0]["mcpServer"], &calls[0]["mcpTool"]], ["notes", "get_note"]);
    assert_eq!([&calls[0]["result"]["success"], &calls[1]["result"]["success"]], [true, false]);
    assert_eq!(json!(sample("shell-and-edit").1.tool_runs)[0]["result"]["exitCode"], 3);
    let denied = sample("denied").1;
    assert_eq!(denied.denials.iter().map(|run| run.tool_call_id.as_str()).collect::<Vec<_>>(), ["call_1", "call_3"]);
}

#[test]
fn whole_messages_stream_too_and_chunks_of_one_reply_join() {
    let mut chunk = message("c", "two");
    chunk["data"]["chunkIndex"] = 1.into();
    let (text, run) =
        follow(&stream(&[message("a", "Looking."), message("b", "one"), chunk, message("d", "")]), None, "");
    assert_eq!((text.as_str(), run.answer.as_deref()), ("Looking.\n\none\n\ntwo", Some("one\n\ntwo")));
}

#[test]
fn an_autopilot_run_answers_with_its_summary() {
    let complete = |data: Value| json!({"type": "session.task_complete", "data": data});
    let after_a_message = |event: Value| follow(&stream(&[message("a", "Looking."), event]), None, "");
    let (text, run) = after_a_message(complete(json!({"summary": "Found", "success": true})));
    assert_eq!((text.as_str(), run.answer.as_deref()), ("Looking.\n\nFound", Some("Found")));

    let mut of_subagent = complete(json!({"summary": "Child", "success": true}));
    of_subagent["agentId"] = "child".into();
    let rejected = complete(json!({"summary": "Too early", "success": false}));
    for event in [of_subagent, rejected, complete(json!({"summary": "Looking."})), complete(json!({}))] {
        assert_eq!(after_a_message(event).1.messages, ["Looking."]);
    }
}

#[test]
fn the_prompt_is_the_users_first_message_without_its_context() {
    let user = |content: &str| json!({"type": "user.message", "data": {"content": content}});
    let (_, run) = follow(&stream(&[user("<context>\nBe brief\n</context>\n\nWhy?"), user("")]), None, "");
    assert_eq!(run.prompt.as_deref(), Some("Why?"));
}

#[test]
fn failures_are_told_apart() {
    let result = |code: i32| json!({"type": "result", "sessionId": "s", "exitCode": code});
    let error = |kind: &str| json!({"type": "session.error", "data": {"errorType": kind, "message": "no"}});
    let cases = [
        (vec![], Some(1), "Error: No session, task, or name matched 'x'.\n", RunOutcome::StaleSession),
        (vec![], Some(1), "Error: No authentication information found.", RunOutcome::Authentication),
        (vec![], Some(1), "No such agent: x", RunOutcome::Refused),
        (vec![], Some(1), "", RunOutcome::QuietExit),
        (vec![result(1)], Some(0), "", RunOutcome::QuietExit),
        (vec![result(0)], Some(3), "crashed", RunOutcome::Failed),
        (vec![error("authentication"), result(1)], Some(1), "", RunOutcome::Authentication),
        (vec![error("quota"), result(1)], Some(1), "", RunOutcome::QuotaExceeded),
        (vec![message("m", "cut")], None, "", RunOutcome::Incomplete),
        (vec![], Some(0), "", RunOutcome::Incomplete),
    ];
    for (events, exit_code, stderr, outcome) in cases {
        assert_eq!(follow(&stream(&events), exit_code, stderr).1.outcome, outcome, "{events:?} {stderr}");
    }
}

#[test]
fn an_endless_run_is_truncated_and_keeps_its_answer() {
    let call = json!({"type": "tool.execution_start", "data": {"toolCallId": "c", "toolName": "t", "arguments": vec![0; 100_000]}});
    let (mut transcript, call) = (Transcript::new(), stream(&[call]));
    for _ in 0..10 {
        transcript.feed(&call).unwrap();
    }
    transcript.feed(&stream(&[message("m", "done")])).unwrap();
    let run = transcript.finish(None, "");
    assert!(run.truncated && run.tool_runs.len() < 10 && run.answer.as_deref() == Some("done"));
}
