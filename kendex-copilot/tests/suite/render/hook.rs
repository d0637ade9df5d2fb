use kendex_copilot::render::{HookDeclaration, HookRegistration, RenderOptions, Rendered, render_hook};
use kendex_copilot::{DiagnosticCode, EventSpelling, Value};

use super::{codes, paths};

fn command(event: &str, matcher: &str) -> HookRegistration {
    let mut registration = HookRegistration::new(event);
    (registration.matcher, registration.command) = (Some(matcher.into()), Some("./check \"$1\"".into()));
    registration
}

fn render(registrations: impl Into<Vec<HookRegistration>>) -> Rendered {
    render_hook(&HookDeclaration::new("guard", registrations), &RenderOptions::default())
}

/// The first event's key, and the matcher of its first entry.
fn registered(rendered: &Rendered) -> (String, Option<String>) {
    let document: Value = serde_json::from_str(&rendered.files[0].content).unwrap();
    let (key, entries) = document.get("hooks").unwrap().as_map().unwrap().iter().next().unwrap();
    (key.into(), entries.as_list().unwrap()[0].get("matcher").map(|matcher| matcher.as_str().unwrap().into()))
}

#[test]
fn commands_are_registered_as_written_in_one_file() {
    let mut before = command("PreToolUse", "");
    before.timeout_sec = Some(5);
    let rendered = render([before, command("postToolUse", "Read")]);
    let expected = r#"{
  "version": 1,
  "hooks": {
    "preToolUse": [
      {
        "type": "command",
        "bash": "./check \"$1\"",
        "timeoutSec": 5
      }
    ],
    "postToolUse": [
      {
        "type": "command",
        "bash": "./check \"$1\"",
        "matcher": "view"
      }
    ]
  }
}
"#;
    assert_eq!((paths(&rendered), rendered.files[0].content.as_str()), (vec![".github/hooks/guard.json"], expected));
}

#[test]
fn events_take_copilots_names() {
    let names = [
        ("PermissionRequest", "permissionRequest"),
        ("UserPromptSubmit", "userPromptSubmitted"),
        ("SessionStart", "sessionStart"),
        ("SessionEnd", "sessionEnd"),
        ("PreCompact", "preCompact"),
        ("Notification", "notification"),
        ("Stop", "agentStop"),
        ("SubagentStop", "subagentStop"),
    ];
    for (portable, own) in names {
        assert_eq!(registered(&render([command(portable, "")])), (own.into(), None));
    }
}

#[test]
fn an_event_without_a_counterpart_writes_nothing_and_a_slip_is_an_error() {
    let unmapped = render([command("StopFailure", "")]);
    assert_eq!((paths(&unmapped), codes(&unmapped)), (vec![], vec![DiagnosticCode::Unsupported]));
    assert_eq!(render([command("PreToolUs", "")]).diagnostics[0].fix.as_deref(), Some("Write `PreToolUse`."));
}

#[test]
fn matchers_are_restated_in_runtime_names() {
    let cases = [
        ("PreToolUse", "Bash", Some("bash|powershell")),
        ("PreToolUse", "Edit|MultiEdit|Write", Some("edit|str_replace_editor|apply_patch|create")),
        ("PreToolUse", "^(Read|Grep)$", Some("view|grep|rg")),
        ("PreToolUse", "Skill, Agent | other", Some("skill|task|other")),
        ("PostToolUse", "mcp__db__query|mcp__docs__.*", Some("db-query|docs-.*")),
        ("PermissionRequest", "Write|mcp__db__query", Some("create|edit|db/query")),
        ("PreToolUse", "*", None),
        ("PreToolUse", " ", None),
        ("Notification", "shell_completed", Some("shell_completed")),
    ];
    for (event, declared, expected) in cases {
        let rendered = render([command(event, declared)]);
        assert_eq!((registered(&rendered).1.as_deref(), codes(&rendered)), (expected, vec![]), "{declared}");
    }
}

#[test]
fn claudes_spelling_keeps_claudes_names() {
    let mut registration = command("PreToolUse", "Bash|MultiEdit|Skill");
    registration.spelling = EventSpelling::Pascal;
    assert_eq!(registered(&render([registration])), ("PreToolUse".into(), Some("Bash|Edit|skill".into())));
}

#[test]
fn a_pattern_stays_with_a_warning_and_a_broken_one_is_refused() {
    let rendered = render([command("PreToolUse", "Bash|web_(fetch|search)")]);
    assert_eq!(registered(&rendered).1.as_deref(), Some("bash|powershell|web_(fetch|search)"));
    assert_eq!(codes(&rendered), [DiagnosticCode::Approximated]);
    assert_eq!(codes(&render([command("PreToolUse", "a(")])), [DiagnosticCode::InvalidMatcher]);
    assert_eq!(codes(&render([command("PreToolUse", &"(".repeat(5000))])), [DiagnosticCode::LimitExceeded]);
}

#[test]
fn a_matcher_that_copilot_would_ignore_is_dropped_with_a_warning() {
    let rendered = render([command("SessionStart", "startup")]);
    assert_eq!((registered(&rendered).1, codes(&rendered)), (None, vec![DiagnosticCode::IgnoredKey]));
}

#[test]
fn a_script_is_made_fit_for_a_shell_and_is_renamed_when_disabled() {
    let mut hook = HookDeclaration::new("guard", [HookRegistration::new("PreToolUse")]);
    assert_eq!(codes(&render_hook(&hook, &RenderOptions::default())), [DiagnosticCode::MissingKey]);
    hook.script = Some("\u{feff}#!/bin/sh\r\nexit 0\r\n".into());
    let script = &render_hook(&hook, &RenderOptions::default()).files[1];
    assert_eq!((script.content.as_str(), script.executable), ("#!/bin/sh\nexit 0\n", true));
    hook.enabled = false;
    assert_eq!(paths(&render_hook(&hook, &RenderOptions::default())), [".github/hooks/guard.sh.disabled"]);
}

#[test]
fn a_long_name_of_a_servers_tool_is_cut_as_copilot_cuts_it() {
    let rendered = render([command("PreToolUse", &format!("mcp__db__{}", "x".repeat(70)))]);
    assert_eq!(registered(&rendered).1, Some(format!("db-{}", "x".repeat(61))));
}

#[test]
fn write_alone_warns_that_it_misses_patches() {
    assert_eq!(codes(&render([command("PreToolUse", "Write")])), [DiagnosticCode::Approximated]);
}
