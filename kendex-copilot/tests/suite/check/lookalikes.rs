//! Files that differ by a detail from harmless ones, and the reverse.

use kendex_copilot::check::check;

use super::{BAD_AGENT, checked, faults, in_memory};

const GUARD: &str = r#"{"hooks": {"preToolUse": [{"command": "exit 0"}]}}"#;

fn server(command: &str, args: &[&str]) -> String {
    serde_json::json!({"mcpServers": {"db": {"command": command, "args": args}}}).to_string()
}

#[test]
fn the_data_of_a_hooks_script_passes_and_keeps_its_version() {
    let data = [
        (".github/hooks/policy.json", r#"{"version": "2.0", "deny": ["rm"]}"#),
        (".github/hooks/blocked.json", r#"["rm -rf"]"#),
        (".github/hooks/tests/fixtures/calls.json", r#"[{"toolName": "bash"}]"#),
    ];
    assert_eq!(faults(&checked(&data)), [""; 0]);
    let report = checked(&[(".github/hooks/policy.json", r#"{"version": "2.0", "commands": ["rm"]}"#)]);
    assert!(!report.passed && report.diagnostics.iter().all(|found| found.edits.is_empty()));
}

#[test]
fn each_hook_that_denies_every_call_has_a_warning_of_its_own() {
    let hooks = r#"{"hooks": {"preToolUse": [{"command": "./a.sh", "matcher": "view"}, {"command": "./a.sh all"}],
        "agentStop": [{"command": "./a.sh"}]}}"#;
    assert_eq!(faults(&checked(&[(".github/hooks/a.json", hooks)])), [".github/hooks/a.json hook-denies-all"; 2]);
}

#[test]
fn a_name_marks_no_blank_form_in_the_plural_or_under_an_organization() {
    assert!(!checked(&[(".github/skills/examples/SKILL.md", BAD_AGENT)]).passed);
    let mut options = in_memory(&[(".github/skills/example/SKILL.md", BAD_AGENT), ("org.json", "{}")]);
    assert!(check("/repo", &options).unwrap().passed);
    options.org_config = Some("/repo/org.json".into());
    assert!(!check("/repo", &options).unwrap().passed);
}

#[test]
fn the_value_of_an_option_is_not_split() {
    assert!(checked(&[(".github/mcp.json", &server("serve", &["--query", "-label:bug is:open"]))]).passed);
    for (argument, has_fix) in [("--header Name: value", false), ("--port 80", true), ("-y serve now", true)] {
        let report = checked(&[(".github/mcp.json", &server("npx", &[argument]))]);
        assert_eq!((report.passed, report.diagnostics.iter().any(|found| !found.edits.is_empty())), (false, has_fix));
    }
}

#[test]
fn a_shell_behind_another_program_expands_its_line() {
    let passes = |args| checked(&[(".github/mcp.json", &server("docker", args))]).passed;
    assert!(passes(&["run", "image", "sh", "-c", "serve $(cat id)"]) && !passes(&["run", "image", "$(cat id)"]));
}

#[test]
fn a_key_is_no_slip_for_its_opposite() {
    let report = checked(&[(".github/instructions/a.instructions.md", "---\nincludeAgent: code-review\n---\nText")]);
    assert!(report.diagnostics.iter().all(|found| found.edits.is_empty()), "{:#?}", report.diagnostics);
}

#[test]
fn a_matcher_for_writes_is_mended_to_take_edits_too() {
    let hooks = r#"{"hooks": {"preToolUse": [{"command": "exit 1", "matcher": "shell|write"}]}}"#;
    let report = checked(&[(".github/hooks/a.json", hooks)]);
    let mended = report.diagnostics.iter().flat_map(|found| &found.edits).next().unwrap().apply_to(hooks).unwrap();
    assert!(mended.contains("bash|powershell|create|edit|"), "{mended}");
}

#[test]
fn a_glob_that_just_misses_files_fails() {
    for (pattern, file) in [("app/[locale]/**", "app/[locale]/page.tsx"), ("**/*.ts,tsx", "b.tsx")] {
        let scoped = format!("---\napplyTo: '{pattern}'\n---\nText");
        let passes =
            |file| checked(&[(".github/instructions/a.instructions.md", &scoped), ("a.ts", ""), (file, "")]).passed;
        assert!(passes("other.md") && !passes(file), "{pattern}");
    }
}

#[test]
fn a_plugins_second_hook_file_fails_unless_it_is_a_variant() {
    let passes =
        |second| checked(&[("plugin.json", r#"{"name": "kit"}"#), ("hooks/hooks.json", GUARD), (second, GUARD)]).passed;
    assert!(passes("hooks/copilot-hooks.json") && !passes("hooks/guard.json"));
}

#[test]
fn instructions_below_the_root_are_checked_if_they_are_named() {
    let mut options = in_memory(&[(".git/HEAD", ""), (".git/objects/a", ""), ("api/AGENTS.md", "Follow @missing.md")]);
    assert!(check("/repo", &options).unwrap().passed);
    options.paths.push("api/AGENTS.md".into());
    assert_eq!(faults(&check("/repo", &options).unwrap()), ["api/AGENTS.md import-skipped"]);
}
