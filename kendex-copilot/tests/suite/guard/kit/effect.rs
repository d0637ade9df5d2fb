use kendex_copilot::guard::{
    HookDecision, HookEffect, HookOutputOptions, OutputReading, PreToolUseAnswer, answer_pre_tool_use,
    interpret_hook_output,
};
use kendex_copilot::{EventSpelling, HookEvent};
use proptest::prelude::*;
use serde_json::{Value, json};

use crate::samples::{damaged, samples};

const OBSERVABLE: [&str; 7] = ["decision", "reason", "context", "replacement", "arguments", "meta", "endsTurn"];

/// In a recording, `«x*12000»` is a run of one character.
fn with_runs(line: &str) -> String {
    let mut parts = line.split('«');
    let mut text = parts.next().unwrap().to_owned();
    for part in parts {
        let (mark, rest) = part.split_once('»').unwrap();
        match mark.split_once('*') {
            Some((character, count)) => text += &(character.repeat(count.parse().unwrap()) + rest),
            None => text += &format!("«{part}"),
        }
    }
    text
}

/// And `«ff»` is that byte.
fn with_bad_bytes(text: &str) -> Vec<u8> {
    Vec::from_iter(text.split("«ff»").map(str::as_bytes)).join(&0xff)
}

fn before_a_call(stdout: &str, exit_code: i64) -> HookEffect {
    interpret_hook_output(HookEvent::PreToolUse, stdout.as_bytes(), exit_code, &HookOutputOptions::default())
}

#[test]
fn every_recorded_output_has_the_effect_that_it_had_on_the_cli() {
    let recordings = samples("hook-outputs");
    assert_eq!(recordings.len(), 12);
    for (event, lines) in recordings {
        let mut with_an_effect = 0;
        for line in std::str::from_utf8(&lines).unwrap().lines() {
            let row: Value = serde_json::from_str(&with_runs(line)).unwrap();
            let options = serde_json::from_value(row.clone()).unwrap();
            let (stdout, code) = (with_bad_bytes(row["stdout"].as_str().unwrap()), row["exitCode"].as_i64().unwrap());
            let mut told = json!(interpret_hook_output(event.parse().unwrap(), &stdout, code, &options));
            // Where the new arguments are invalid, the CLI fails the call before it shows which of the two it was.
            if row["effect"]["decision"] == "pass or allow"
                && (told["decision"] == "pass" || told["decision"] == "allow")
            {
                told["decision"] = "pass or allow".into();
            }
            let nothing = json!(HookEffect::default());
            told.as_object_mut().unwrap().retain(|key, value| OBSERVABLE.contains(&&**key) && *value != nothing[key]);
            assert_eq!(told, row["effect"], "{event}: {line}");
            with_an_effect += usize::from(told != json!({}));
        }
        assert!(with_an_effect > 10, "{event}");
    }
}

#[test]
fn the_explanation_names_the_slip() {
    for (stdout, exit_code, reading, cause) in [
        ("Checking\n{}", 0, OutputReading::NotJson, "not one JSON object: expected value at line 1"),
        (r#"{"permissionDecision": "Deny"}"#, 0, OutputReading::Answer, "not exactly `allow`, `ask` or `deny`"),
        (r#"{"permissiondecision": "deny"}"#, 0, OutputReading::Answer, "Copilot reads `permissionDecision`"),
        (r#"{"hookSpecificOutput": {}}"#, 0, OutputReading::Answer, "only under the event name `PreToolUse`"),
        (r#"{"permissionDecision": "allow"}"#, 1, OutputReading::Failure, "The call is denied. The exit code is 1"),
        ("", 2, OutputReading::Silence, "stderr is not taken as the reason"),
    ] {
        let effect = before_a_call(stdout, exit_code);
        assert_eq!(effect.reading, reading, "{stdout}");
        assert!(effect.explanation.contains(cause), "{}", effect.explanation);
    }
}

#[test]
fn keys_without_an_effect_are_listed_at_any_depth() {
    let mut options = HookOutputOptions::default();
    options.spelling = EventSpelling::Pascal;
    let stdout = br#"{"continue": false, "hookSpecificOutput": {"permissionDecision": "ask", "why": 1}}"#;
    let effect = interpret_hook_output(HookEvent::PreToolUse, stdout, 0, &options);
    assert_eq!(effect.decision, HookDecision::Ask);
    assert_eq!(effect.ignored_keys, ["hookSpecificOutput.why", "continue"]);
}

#[test]
fn a_denial_is_lost_to_a_timeout_and_to_its_own_size() {
    let mut options = HookOutputOptions::default();
    options.timed_out = true;
    let late = interpret_hook_output(HookEvent::PreToolUse, br#"{"permissionDecision": "deny"}"#, 2, &options);
    assert_eq!((late.decision, late.reading), (HookDecision::Pass, OutputReading::Timeout));

    let huge = format!(r#"{{"permissionDecision": "deny", "permissionDecisionReason": "{}"}}"#, "x".repeat(10 << 20));
    let effect = before_a_call(&(huge + "\n"), 0);
    assert!(effect.decision == HookDecision::Pass && effect.explanation.contains("10 MiB"), "{}", effect.explanation);
}

#[test]
fn our_own_denial_is_read_as_one() {
    let answer: PreToolUseAnswer = serde_json::from_value(json!({"kind": "deny", "reason": "No"})).unwrap();
    let output = answer_pre_tool_use(&answer).unwrap();
    let effect = before_a_call(&output.stdout, output.exit_code.into());
    assert_eq!((effect.decision, effect.reason.as_deref()), (HookDecision::Deny, Some("No")));
}

proptest! {
    #![proptest_config(crate::random::seeded(200))]

    #[test]
    fn exit_2_denies_whatever_is_printed(stdout in damaged("hook-payloads")) {
        for event in [HookEvent::PreToolUse, HookEvent::PermissionRequest] {
            let effect = interpret_hook_output(event, &stdout, 2, &HookOutputOptions::default());
            prop_assert_eq!(effect.decision, HookDecision::Deny);
        }
    }
}
