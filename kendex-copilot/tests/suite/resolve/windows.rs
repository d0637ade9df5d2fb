//! What an author on any system is told about a teammate on Windows. tests/windows asks the CLI's Windows build.

use kendex_copilot::check::{CheckOptions, check};
use kendex_copilot::render::skip_under_copilot;
use kendex_copilot::{Diagnostic, DiagnosticCode, Platform, Severity, resolve};
use serde_json::json;

use super::{options_with, problems};

const GUARD: &str = "/repo/.github/hooks/a.json";
const SKILL: &str = "---\nname: a\ndescription: d\n---\n";

fn problems_on(platform: Platform, files: &[(&str, &str)]) -> Vec<String> {
    let mut options = options_with(files);
    options.platform = platform;
    problems(&resolve("/repo", &options).unwrap())
}

fn checked_on(platform: Platform, files: &[(&str, &str)]) -> Vec<Diagnostic> {
    let mut options = CheckOptions::default();
    (options.in_memory, options.platform) = (true, platform);
    options.overlay = files.iter().map(|(path, text)| (path.into(), Some(text.to_string()))).collect();
    check("/repo", &options).unwrap().diagnostics
}

fn guard(entry: serde_json::Value) -> String {
    json!({"version": 1, "hooks": {"preToolUse": [entry]}}).to_string()
}

/// The files are clean for Linux, warned of for Windows, and `check` on Linux gives one note.
fn assert_fails_only_on_windows(files: &[(&str, &str)], warning: &str) {
    assert_eq!(problems_on(Platform::Linux, files), [""; 0], "{files:?}");
    assert_eq!(problems_on(Platform::Windows, files), [warning], "{files:?}");
    let notes = checked_on(Platform::Linux, files);
    let notes: Vec<_> = notes.iter().filter(|note| note.code == DiagnosticCode::FailsOnWindows).collect();
    assert!(matches!(notes[..], [note] if note.severity == Severity::Info && note.fix.is_some()), "{notes:?}");
}

#[test]
fn a_guard_that_needs_bash_denies_every_call() {
    for entry in [
        json!({"bash": "exit 0"}),
        json!({"linux": "exit 0"}),
        json!({"command": "if [ -f x ]; then exit 0; fi"}),
        json!({"command": "STRICT=1 node --version"}),
        json!({"command": "node --version 2>/dev/null"}),
    ] {
        assert_fails_only_on_windows(&[(GUARD, &guard(entry))], &format!("hook-denies-all {GUARD}"));
    }
}

#[test]
fn a_guard_for_both_shells_is_clean() {
    for entry in [
        json!({"bash": "[ -f x ] || exit 0", "powershell": "exit 0"}),
        json!({"command": "node --version && node --version", "matcher": "bash|powershell"}),
        json!({"command": skip_under_copilot("[ -f x ] || exit 2")}),
        json!({"command": skip_under_copilot("if true; then\n  exit 2\nfi")}),
    ] {
        let files = [(GUARD, &*guard(entry))];
        assert_eq!(problems_on(Platform::Windows, &files), [""; 0], "{files:?}");
        assert_eq!(checked_on(Platform::Linux, &files), [], "{files:?}");
    }
}

#[test]
fn the_shell_has_another_name() {
    let blind = guard(json!({"command": "exit 0", "matcher": "bash"}));
    assert_fails_only_on_windows(&[(GUARD, &blind)], &format!("fails-on-windows {GUARD}"));
    let agent = "/repo/.github/agents/a.agent.md";
    let text = "---\ndescription: d\ntools: [read, bash]\n---\nBody\n";
    assert_fails_only_on_windows(&[(agent, text)], &format!("fails-on-windows {agent}"));
}

#[test]
fn names_that_windows_cannot_hold() {
    let upper = ("/repo/.github/instructions/Style.instructions.md", "One.");
    let lower = ("/repo/.github/instructions/style.instructions.md", "Two.");
    assert_fails_only_on_windows(&[upper, lower], &format!("fails-on-windows {}", lower.0));
    let skill = ("/repo/.github/skills/what?/SKILL.md", SKILL);
    assert_fails_only_on_windows(&[skill], "fails-on-windows /repo/.github/skills/what?");
}
