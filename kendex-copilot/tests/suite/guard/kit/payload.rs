use kendex_copilot::guard::{HookPayloadOptions, build_hook_payload, parse_hook_payload};
use kendex_copilot::{ErrorCode, HookEvent, Map};
use serde_json::{Value, json};

use crate::samples::samples;

/// What differs from run to run, or has no option of its own.
const FIELDS: [&str; 15] = [
    "sessionId",
    "timestamp",
    "transcriptPath",
    "agentId",
    "parentAgentId",
    "agentDescription",
    "toolCallId",
    "source",
    "reason",
    "transformedPrompt",
    "customInstructions",
    "message",
    "title",
    "error",
    "errorContext",
];

fn built(event: &str, options: Value) -> kendex_copilot::Result<String> {
    build_hook_payload(event.parse().unwrap(), "/repo", &serde_json::from_value(options).unwrap())
}

/// The options with which an author would ask for this camelCase payload.
fn options_for(name: &str, sent: &Map) -> HookPayloadOptions {
    let first = |keys: &[&str]| keys.iter().find_map(|key| sent.get(key)).cloned();
    let text = |keys: &[&str]| first(keys).and_then(|value| value.as_str().map(String::from));
    let mut options = HookPayloadOptions::default();
    options.tool = text(&["toolName"]);
    options.arguments = first(&["toolArgs", "toolInput", "arguments"]);
    if name.to_lowercase().contains("mcp") {
        (options.server, options.tool) = (Some("demo".into()), Some("echo_text".into()));
    }
    if name == "permissionRequest-create" {
        options.tool = Some("create".into());
        options.arguments = Some(Map::<&str>::from_iter([("path", "b.txt"), ("file_text", "new\n")]).into());
    }
    options.prompt = text(&["prompt", "initialPrompt"]);
    let of_tool = first(&["toolResult"]).and_then(|result| result.get("textResultForLlm")?.as_str().map(String::from));
    options.result = text(&["response"]).or(of_tool);
    options.agent = text(&["agentType"]);
    options.fields = FIELDS.into_iter().filter_map(|key| Some((key, sent.get(key)?.clone()))).collect();
    options
}

#[test]
fn every_recorded_payload_is_built_byte_for_byte() {
    let text = |bytes| String::from_utf8(bytes).unwrap().replace("$ROOT", "");
    let samples: Map<String> = samples("hook-payloads").into_iter().map(|(name, bytes)| (name, text(bytes))).collect();
    assert!(samples.len() > 90);
    for (name, sent) in samples.iter() {
        let camel = name.trim_end_matches("-pascal");
        let mut options = options_for(camel, &serde_json::from_str(samples.get(camel).unwrap()).unwrap());
        if name != camel {
            options.spelling = kendex_copilot::EventSpelling::Pascal;
        }
        let event = name.split('-').next().unwrap().parse().unwrap();
        let built = build_hook_payload(event, "/repo", &options).unwrap_or_else(|error| panic!("{name}: {error}"));
        // Here the folder is part of a path, so on Windows it has that system's separators.
        if !(cfg!(windows) && camel == "permissionRequest-create") {
            assert_eq!(built, sent.trim_end(), "{name}");
        }
    }
}

#[test]
fn an_event_needs_only_the_name_of_its_tool() {
    for (name, _) in samples("hook-payloads") {
        let event = name.split('-').next().unwrap();
        let mut options = json!({"spelling": if name.ends_with("-pascal") { "pascal" } else { "camel" }});
        if event.contains("Tool") || event == "permissionRequest" {
            options["tool"] = "bash".into();
            options["server"] = json!((event == "preMcpToolCall").then_some("demo"));
        }
        let payload = parse_hook_payload(event.parse().unwrap(), built(event, options).unwrap().as_bytes()).unwrap();
        assert!(payload.extra.is_empty() && payload.timestamp.is_some(), "{name}");
    }
}

#[test]
fn a_payload_that_copilot_never_sends_is_refused() {
    for (event, options, fault) in [
        ("preToolUse", json!({}), "needs the option `tool`"),
        ("preToolUse", json!({"tool": "Bash"}), "Give Copilot's, `bash`"),
        ("permissionRequest", json!({"tool": "view"}), "asks no permission"),
        ("permissionRequest", json!({"tool": "edit", "arguments": {"path": "a"}}), "Give `file_path` and `diff`"),
        ("sessionEnd", json!({"prompt": "p"}), "no place for `prompt`"),
        ("sessionEnd", json!({"fields": {"session_id": "s"}}), "only sessionId, timestamp, cwd, reason"),
        ("sessionEnd", json!({"spelling": "pascal", "fields": {"timestamp": -1}}), "milliseconds"),
        ("userPromptTransformed", json!({"spelling": "pascal"}), "no PascalCase name"),
    ] {
        let error = built(event, options).unwrap_err();
        assert!(error.code == ErrorCode::InvalidInput && error.message.contains(fault), "{error}");
    }
}

#[test]
fn a_relative_folder_is_made_absolute() {
    let payload = build_hook_payload(HookEvent::SessionEnd, ".", &HookPayloadOptions::default()).unwrap();
    assert_eq!(serde_json::from_str::<Value>(&payload).unwrap()["cwd"], json!(std::env::current_dir().unwrap()));
}
