use kendex_copilot::guard::{HookDetails, HookPayload, parse_hook_payload};
use kendex_copilot::{ErrorCode, HookEvent};
use serde_json::{Value, json};

use crate::samples::samples;

fn parsed(name: &str, bytes: &[u8]) -> HookPayload {
    let event = name.split('-').next().unwrap().parse().unwrap();
    parse_hook_payload(event, bytes).unwrap_or_else(|error| panic!("{name}: {error}"))
}

fn leaves(value: &Value) -> Vec<&Value> {
    match value {
        Value::Object(members) => members.values().flat_map(leaves).collect(),
        Value::Array(items) => items.iter().flat_map(leaves).collect(),
        leaf => vec![leaf],
    }
}

#[test]
fn an_event_is_read_from_either_spelling() {
    assert_eq!(["agentStop", "Stop"].map(str::parse), [Ok(HookEvent::AgentStop), Ok(HookEvent::AgentStop)]);
    assert_eq!("stop".parse::<HookEvent>().unwrap_err().code, ErrorCode::InvalidInput);
}

#[test]
fn every_value_of_every_sample_lands_in_a_typed_field() {
    let samples = samples("hook-payloads");
    assert!(samples.len() > 90);
    for (name, bytes) in samples {
        let payload = parsed(&name, &bytes);
        assert!(payload.extra.is_empty(), "{name}: {:?}", payload.extra);
        assert!(payload.timestamp.is_some(), "{name}");
        let typed = serde_json::to_value(&payload).unwrap();
        let mut kept = leaves(&typed);
        let mut sent: serde_json::Map<_, _> = serde_json::from_slice(&bytes).unwrap();
        sent.retain(|key, value| key != "hook_event_name" && !(key == "timestamp" && value.is_string()));
        for leaf in leaves(&sent.into()) {
            let place = kept.iter().position(|kept| *kept == leaf).unwrap_or_else(|| panic!("{name} lost {leaf}"));
            kept.swap_remove(place);
        }
    }
}

#[test]
fn both_spellings_read_the_same_but_for_the_tools_name() {
    let samples = samples("hook-payloads");
    let mut pairs = 0;
    for (name, camel) in &samples {
        let Some((_, pascal)) = samples.iter().find(|(other, _)| *other == format!("{name}-pascal")) else { continue };
        let [camel, pascal] = [camel, pascal].map(|bytes| {
            let mut payload = serde_json::to_value(parsed(name, bytes)).unwrap();
            payload["details"]["toolName"].take();
            payload
        });
        assert_eq!(camel, pascal, "{name}");
        pairs += 1;
    }
    assert!(pairs > 40);
}

#[test]
fn unknown_and_wrongly_typed_fields_are_kept() {
    let input = json!({"sessionId": "s", "cwd": 3, "timestamp": "noon", "new": [1], "toolName": "view",
        "toolResult": {"textResultForLlm": "x", "more": true}});
    let payload = parse_hook_payload(HookEvent::PostToolUse, format!("\u{feff}{input}\r\n").as_bytes()).unwrap();
    assert_eq!(json!(payload.extra), json!({"cwd": 3, "timestamp": "noon", "new": [1]}));
    let HookDetails::PostToolUse { result: Some(result), .. } = payload.details else { panic!("{payload:?}") };
    assert_eq!(json!(result.extra), json!({"more": true}));
}

#[test]
fn half_a_surrogate_pair_costs_only_itself() {
    let input = br#"{"sessionId": "s", "prompt": "\ud83d \ud83d\ude00 \\ud83d \ude00"}"#;
    let payload = parse_hook_payload(HookEvent::UserPromptSubmitted, input).unwrap();
    assert_eq!(json!(payload.details)["prompt"], "\u{fffd} 😀 \\ud83d \u{fffd}");
}

#[test]
fn bad_payloads_are_errors() {
    let wide = format!(r#"{{"sessionId": "s", "toolName": "x", "toolArgs": [{}0]}}"#, "0,".repeat(300_000));
    let cases: [(&[u8], _); 8] = [
        (b"", ErrorCode::InvalidInput),
        (b"[]", ErrorCode::InvalidInput),
        (b"{\"sessionId\": \"\xff\"}", ErrorCode::InvalidInput),
        (br#"{"sessionId": "s"}"#, ErrorCode::InvalidInput),
        (br#"{"hook_event_name": "PostToolUse", "session_id": "s", "tool_name": "Bash"}"#, ErrorCode::InvalidInput),
        (&[b'['; 100_000], ErrorCode::InvalidInput),
        (wide.as_bytes(), ErrorCode::LimitExceeded),
        (&vec![b' '; (16 << 20) + 1], ErrorCode::LimitExceeded),
    ];
    for (index, (input, code)) in cases.into_iter().enumerate() {
        assert_eq!(parse_hook_payload(HookEvent::PreToolUse, input).unwrap_err().code, code, "case {index}");
    }
}
