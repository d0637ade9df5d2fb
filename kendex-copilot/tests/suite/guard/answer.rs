//! `tests/live/test_answers.py` shows each answer's effect on the real CLI.

use kendex_copilot::ErrorCode;
use kendex_copilot::guard::*;
use serde_json::{Value, json};

#[test]
fn an_answer_is_one_object_in_copilots_words() {
    let arguments = Some([("command", "ls".into())].into_iter().collect());
    let output = answer_pre_tool_use(&PreToolUseAnswer::Allow { arguments, context: Some("a\n\"b\"".into()) }).unwrap();
    let expected =
        json!({"permissionDecision": "allow", "modifiedArgs": {"command": "ls"}, "additionalContext": "a\n\"b\""});
    assert_eq!(serde_json::from_str::<Value>(&output.stdout).unwrap(), expected);
    assert_eq!((output.stdout.lines().count(), output.stderr.as_str(), output.exit_code), (1, "", 0));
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
    assert!(output.stdout.len() < 17 << 10 && output.stdout.ends_with("€\"}\n"));
}
