//! `tests/live/test_answers.py` shows each answer's effect on the real CLI.

use kendex_copilot::guard::*;
use kendex_copilot::{ErrorCode, Map, Result};
use serde_json::{Value, json};

/// Holds that the output is this one object on one line, and nothing else.
#[track_caller]
fn assert_prints(output: Result<HookOutput>, expected: Value) {
    let output = output.unwrap();
    assert_eq!(serde_json::from_str::<Value>(&output.stdout).unwrap(), expected);
    assert_eq!((output.stdout.lines().count(), output.stderr.as_str(), output.exit_code), (1, "", 0));
}

#[test]
fn an_answer_is_one_object_in_copilots_words() {
    let arguments = Some([("command", "ls".into())].into_iter().collect());
    assert_prints(
        answer_pre_tool_use(&PreToolUseAnswer::Allow { arguments, context: Some("a\n\"b\"".into()) }),
        json!({"permissionDecision": "allow", "modifiedArgs": {"command": "ls"}, "additionalContext": "a\n\"b\""}),
    );
}

#[test]
fn a_permission_request_is_answered_with_a_behavior() {
    assert_prints(answer_permission_request(&PermissionRequestAnswer::Allow), json!({"behavior": "allow"}));
    assert_prints(
        answer_permission_request(&PermissionRequestAnswer::Deny { reason: "why".into() }),
        json!({"behavior": "deny", "message": "why"}),
    );
    assert_prints(
        answer_permission_request(&PermissionRequestAnswer::Interrupt { reason: " ".into() }),
        json!({"behavior": "deny", "message": "No reason provided", "interrupt": true}),
    );
}

#[test]
fn a_tools_result_is_added_to_replaced_or_withheld() {
    assert_prints(
        answer_post_tool_use(&PostToolUseAnswer::Append { context: "note".into() }),
        json!({"additionalContext": "note"}),
    );
    assert_prints(
        answer_post_tool_use(&PostToolUseAnswer::Replace { text: "new".into() }),
        json!({"modifiedResult": {"resultType": "success", "textResultForLlm": "new"}}),
    );
    assert_prints(
        answer_post_tool_use(&PostToolUseAnswer::Block { reason: "why".into() }),
        json!({"decision": "block", "reason": "why"}),
    );
}

#[test]
fn four_events_take_a_text_as_context() {
    for answer in [answer_post_tool_use_failure, answer_session_start, answer_subagent_start, answer_notification] {
        assert_prints(answer("note"), json!({"additionalContext": "note"}));
        assert_eq!(answer("\n").unwrap_err().code, ErrorCode::InvalidInput);
    }
}

#[test]
fn a_servers_request_gets_its_meta() {
    assert_prints(
        answer_pre_mcp_tool_call(&Map::from_iter([("trace", "1".into())])),
        json!({"metaToUse": {"trace": "1"}}),
    );
}

#[test]
fn a_prompt_is_added_to_replaced_blocked_or_answered() {
    use UserPromptSubmittedAnswer::{Append, Block, Replace, Respond};

    for (answer, expected) in [
        (Append { context: "note".into() }, json!({"additionalContext": "note"})),
        (Replace { prompt: "new".into() }, json!({"modifiedPrompt": "new"})),
        (Block { reason: "why".into() }, json!({"decision": "block", "reason": "why"})),
        (Respond { text: "reply".into() }, json!({"handled": true, "responseContent": "reply"})),
    ] {
        assert_prints(answer_user_prompt_submitted(&answer), expected);
    }
    assert_prints(answer_user_prompt_transformed("new"), json!({"modifiedTransformedPrompt": "new"}));
}

#[test]
fn an_agent_is_made_to_go_on_by_blocking_its_stop() {
    let blocked = json!({"decision": "block", "reason": "next"});
    assert_prints(answer_agent_stop("next"), blocked.clone());
    assert_prints(answer_subagent_stop(&SubagentStopAnswer::Continue { prompt: "next".into() }), blocked);
    assert_prints(
        answer_subagent_stop(&SubagentStopAnswer::Replace { response: "new".into() }),
        json!({"modifiedResponse": "new"}),
    );
}

#[test]
fn passing_is_silence() {
    let output = answer_pre_tool_use(&PreToolUseAnswer::Pass { arguments: None, context: None });
    assert_eq!(output.unwrap(), HookOutput::default());
}

#[test]
fn an_answer_that_copilot_would_ignore_is_refused() {
    assert_eq!(answer_agent_stop(" ").unwrap_err().code, ErrorCode::InvalidInput);
    assert_eq!(answer_session_start(&"x".repeat(8 << 20)).unwrap_err().code, ErrorCode::LimitExceeded);
}

#[test]
fn a_denial_stays_short_enough_for_copilot_to_read() {
    let output = answer_pre_tool_use(&PreToolUseAnswer::Deny { reason: "€".repeat(4 << 20), context: None }).unwrap();
    assert!(output.stdout.len() < 33 << 10 && output.stdout.ends_with("€\"}}\n"));
}
