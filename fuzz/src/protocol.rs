//! What the CLI sends, and the short texts around it.

use kendex_copilot::guard::{Guard, HookOutput, Verdict, normalize_tool_call, parse_hook_payload, shell_writes};
use kendex_copilot::headless::{StreamDecoder, StreamEvent, Transcript, parse_permission_patterns};
use kendex_copilot::model::{parse_allowed_models, write_allowed_models};
use kendex_copilot::routing::routing_key;
use kendex_copilot::{HookEvent, Options, Value};

/// A guard that denies every target never lets a call with a target pass in silence.
pub(crate) fn payload(bytes: &[u8]) {
    for event in
        [HookEvent::PermissionRequest, HookEvent::PostToolUse, HookEvent::SubagentStop, HookEvent::ErrorOccurred]
    {
        drop(parse_hook_payload(event, bytes));
    }
    let guard = Guard::new("pre", bytes);
    let output = guard.judge(|_| Ok(Verdict::Deny { reason: "no".into() }));
    assert!(guard.targets().is_empty() || output != HookOutput::default());
}

/// One text as a shell command, a patch, permission patterns, a list of models and a skill's name.
pub(crate) fn words(text: &str) {
    let mut options = Options::default();
    options.in_memory = true;
    if let Ok(writes) = shell_writes("bash", &format!("echo > first\n{text}"), "/repo", &options) {
        assert_eq!(writes.paths[0].path, "first");
    }
    drop(normalize_tool_call("apply_patch", &Value::from(text)));
    drop(parse_permission_patterns(text));
    if let Some(once) = parse_allowed_models(text).value.map(|models| write_allowed_models(&models)) {
        assert_eq!(parse_allowed_models(&once).value.map(|models| write_allowed_models(&models)), Some(once));
    }
    if let Ok(key) = routing_key(text) {
        assert_eq!(routing_key(&key).unwrap(), key);
    }
}

/// The events do not depend on where the stream is cut.
pub(crate) fn stream(bytes: &[u8]) {
    let mut transcript = Transcript::new();
    let events = transcript.feed(bytes).unwrap();
    drop((transcript.take_text(), transcript.finish(Some(0), "")));
    let mut decoder = StreamDecoder::new();
    let in_pieces: Vec<StreamEvent> = bytes.chunks(37).flat_map(|piece| decoder.feed(piece).unwrap()).collect();
    assert_eq!(in_pieces, events);
}
