//! Runs the registered commands as Copilot does, with no program on the path.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use kendex_copilot::render::{
    HookDeclaration, HookRegistration, InstallScope, RenderOptions, render_hook, skip_under_copilot,
};
use serde_json::{Value, json};

struct Installed {
    _temporary: tempfile::TempDir,
    root: PathBuf,
    command: String,
}

fn install(event: &str, script: &str, scope: InstallScope) -> Installed {
    let temporary = tempfile::tempdir().unwrap();
    let root = temporary.path().join("it's a \"project\" $HOME *");
    let mut hook = HookDeclaration::new("guard", [HookRegistration::new(event)]);
    hook.script = Some(script.into());
    let mut options = RenderOptions::default();
    (options.scope, options.config_folder) = (scope, Some(root.join(".copilot")));
    let rendered = render_hook(&hook, &options);
    let path = root.join(&rendered.files[1].path);
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::create_dir_all(root.join("sub folder/deep")).unwrap();
    fs::write(&path, script).unwrap();
    let document: Value = serde_json::from_str(&rendered.files[0].content).unwrap();
    let command = document["hooks"].as_object().unwrap().values().next().unwrap()[0]["bash"].as_str().unwrap().into();
    Installed { _temporary: temporary, root, command }
}

/// The exit status, stdout and stderr, with `stdin` from a file.
fn bash(command: &str, cwd: &Path, env: &[(&str, &Path)], stdin: &[u8]) -> (i32, String, String) {
    let input = tempfile::NamedTempFile::new().unwrap();
    fs::write(&input, stdin).unwrap();
    let mut bash = Command::new("/bin/bash");
    bash.args(["-c", command]).current_dir(cwd).env_clear().env("PATH", "/nowhere").env("LANG", "C.UTF-8");
    let output = bash.envs(env.iter().copied()).stdin(input.reopen().unwrap()).output().unwrap();
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
    (output.status.code().unwrap(), text(&output.stdout), text(&output.stderr))
}

fn run(event: &str, script: &str, stdin: &[u8]) -> (i32, String, String) {
    let installed = install(event, script, InstallScope::Project);
    bash(&installed.command, &installed.root.join("sub folder/deep"), &[], stdin)
}

const DENY_WITH_STDIN: &str = "IFS= read -rd '' reason; echo ' '; printf '%s\\n' \"$reason\" >&2; exit 2\n";

#[test]
fn exit_2_and_stderr_become_a_denial_with_the_reason_intact() {
    let controls: String = (1..32u8).map(char::from).collect();
    let reason = format!("No \"rm\" & no 'mv': C:\\new\\u0041 $(id) `id` %s * é😀\n\n{controls} end 0");
    let (status, stdout, stderr) = run("PreToolUse", DENY_WITH_STDIN, reason.as_bytes());
    let answer: Value = serde_json::from_str(&stdout).unwrap();
    assert_eq!(answer, json!({"permissionDecision": "deny", "permissionDecisionReason": reason}));
    assert_eq!((status, stderr), (2, format!("{reason}\n")));

    let (status, stdout, _) = run("PermissionRequest", DENY_WITH_STDIN, reason.as_bytes());
    assert_eq!((status, serde_json::from_str(&stdout).unwrap()), (2, json!({"behavior": "deny", "message": reason})));
}

#[test]
fn a_huge_or_broken_reason_is_cut_and_still_denies() {
    let reason = [b"\xff\xc3", "\"é\n".repeat(100_000).as_bytes()].concat();
    let (status, stdout, _) = run("PreToolUse", &format!("LC_ALL=C; {DENY_WITH_STDIN}"), &reason);
    let answer: Value = serde_json::from_str(&stdout).unwrap();
    assert_eq!((status, &answer["permissionDecision"]), (2, &json!("deny")));
    assert!((8_000..8_200).contains(&answer["permissionDecisionReason"].as_str().unwrap().len()));
}

#[test]
fn everything_else_passes_through() {
    let cases = [
        ("echo '{\"own\": 1}'; echo why >&2; exit 2", (2, "{\"own\": 1}\n", "why\n")),
        ("printf 'a.\\n\\n'; exit 0", (0, "a.\n\n", "")),
        ("printf .; echo why >&2; exit 2", (2, ".", "why\n")),
        ("echo broken >&2; exit 1", (1, "", "broken\n")),
        ("echo ' '; exit 7", (7, "", "")),
        ("echo ' ' >&2; exit 2", (2, "", " \n")),
        ("exit 2", (2, "", "")),
    ];
    for (script, (status, stdout, stderr)) in cases {
        assert_eq!(run("PreToolUse", script, b""), (status, stdout.into(), stderr.into()), "{script}");
    }
    assert_eq!(run("PostToolUse", "echo why >&2; exit 2", b""), (2, String::new(), "why\n".into()));
}

#[test]
fn the_script_is_found_from_its_hook_file_and_a_missing_one_is_named() {
    let installed = install("PreToolUse", "echo ran", InstallScope::Project);
    let hooks = installed.root.join(".github/hooks");
    assert_eq!(bash(&installed.command, Path::new("/"), &[("COPILOT_HOOK_DIR", &hooks)], b"").1, "ran\n");
    let (status, _, stderr) = bash(&installed.command, installed.root.parent().unwrap(), &[], b"");
    assert!(status == 1 && stderr.starts_with(".github/hooks/guard.sh is in no folder"), "{stderr}");
}

#[test]
fn a_global_script_is_found_from_anywhere() {
    let installed = install("SessionStart", "echo ran", InstallScope::Global);
    assert_eq!(bash(&installed.command, Path::new("/"), &[], b"").1, "ran\n");
}

#[test]
fn a_script_for_another_interpreter_runs_by_its_shebang() {
    let installed = install("PreToolUse", "#!/bin/cat\nnot a command\n", InstallScope::Project);
    fs::set_permissions(installed.root.join(".github/hooks/guard.sh"), fs::Permissions::from_mode(0o755)).unwrap();
    assert_eq!(bash(&installed.command, &installed.root, &[], b"").1, "#!/bin/cat\nnot a command\n");
}

#[test]
fn a_claude_registration_can_stand_aside_for_copilot() {
    let (command, root) = (skip_under_copilot(&skip_under_copilot("echo ran")), Path::new("/"));
    assert_eq!(command.matches("COPILOT_PROJECT_DIR").count(), 1);
    assert_eq!(bash(&command, root, &[], b"").1, "ran\n");
    assert_eq!(bash(&command, root, &[("COPILOT_PROJECT_DIR", root)], b""), (0, String::new(), String::new()));
}
