//! Commands that cannot start. `tests/live/test_startable.py` holds the real CLI to the same sample.
#![cfg(unix)]

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;

use kendex_copilot::install::{InstallRequest, apply_install, plan_install};
use kendex_copilot::render::InstallScope;
use kendex_copilot::{Diagnostic, DiagnosticCode, Options, Severity, resolve};
use serde_json::{Value, json};

const HOOK_FILE: &str = "repo/.github/hooks/h.json";

/// The sample's files, in a trusted checkout.
struct Tree {
    root: PathBuf,
    options: Options,
    _folder: tempfile::TempDir,
}

fn sample() -> Value {
    serde_json::from_str(include_str!("../../../../tests/samples/startable.json")).unwrap()
}

impl Tree {
    fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let root = folder.path().canonicalize().unwrap();
        let mut options = Options::default();
        (options.home, options.plugin_dirs) = (Some(root.join("home")), vec![root.join("p")]);
        options.env.insert("PATH", root.join("bin").to_str().unwrap());
        options.env.insert("COPILOT_ALLOW_ALL", "true");
        let tree = Self { root, options, _folder: folder };
        for program in ["bash", "sh", "cat", "chmod", "node", "python3", "nice", "timeout", "env", "uv"] {
            tree.write(&format!("bin/{program}"), &json!({"script": ""}));
        }
        for path in ["repo/.git/HEAD", "repo/.git/objects/none"] {
            tree.write(path, &json!(""));
        }
        sample()["files"].as_object().unwrap().iter().for_each(|(path, content)| tree.write(path, content));
        tree
    }

    fn write(&self, path: &str, content: &Value) {
        let path = self.root.join(path);
        let text =
            content.as_str().or(content["script"].as_str()).map_or_else(|| content["json"].to_string(), Into::into);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, text.replace("$ROOT", self.root.to_str().unwrap())).unwrap();
        if content.get("script").is_some() {
            fs::set_permissions(path, fs::Permissions::from_mode(0o755)).unwrap();
        }
    }

    /// The findings about commands while `path` holds this document.
    fn findings(&self, path: &str, document: &Value) -> Vec<Diagnostic> {
        use DiagnosticCode::{HookCannotRun, HookDeniesAll, ServerCannotStart};

        self.write(path, document);
        let mut found = resolve(self.root.join("repo"), &self.options).unwrap().diagnostics;
        fs::remove_file(self.root.join(path)).unwrap();
        found.retain(|finding| [HookCannotRun, HookDeniesAll, ServerCannotStart].contains(&finding.code));
        assert!(found.iter().all(|finding| finding.path == Some(self.root.join(path)) && finding.span.is_some()));
        found
    }

    fn of_hooks(&self, hooks: Value) -> Vec<(DiagnosticCode, Severity)> {
        let found = self.findings(HOOK_FILE, &json!({"json": {"hooks": hooks}}));
        found.iter().map(|finding| (finding.code, finding.severity)).collect()
    }
}

fn document(path: &str, mut entry: Value) -> Value {
    if path.ends_with("mcp.json") {
        json!({"json": {"mcpServers": {"s": entry}}})
    } else if path.ends_with("lsp.json") {
        entry["fileExtensions"] = json!({".x": "x"});
        json!({"json": {"lspServers": {"s": entry}}})
    } else if path.ends_with(".md") {
        entry["tools"] = json!(["*"]);
        format!("---\n{}\n---\n", json!({"description": "d", "mcp-servers": {"s": entry}})).into()
    } else {
        json!({"json": {"hooks": {"sessionStart": [entry]}}})
    }
}

#[test]
fn each_command_that_cannot_start_has_one_finding_with_its_cause() {
    let (tree, mut wrong) = (Tree::new(), Vec::new());
    for (path, entries) in sample()["entries"].as_object().unwrap() {
        for pair in entries.as_array().unwrap() {
            let found = tree.findings(path, &document(path, pair[0].clone()));
            let said: Vec<_> =
                found.iter().map(|each| format!("{} {}", each.message, each.fix.as_deref().unwrap())).collect();
            let is_right = match (said.as_slice(), pair[1].as_str()) {
                ([], None) => true,
                ([only], Some(words)) => only.contains(words) && !only.contains("SECRET"),
                _ => false,
            };
            wrong.extend((!is_right).then(|| format!("{path}: {pair}\n    {said:?}\n")));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.concat());
}

#[test]
fn an_edit_removes_its_finding() {
    let mut edited = 0;
    let tree = Tree::new();
    for (path, entries) in sample()["entries"].as_object().unwrap() {
        for pair in entries.as_array().unwrap().iter().filter(|pair| !pair[1].is_null()) {
            let mut document = document(path, pair[0].clone());
            let Some(edit) = tree.findings(path, &document).remove(0).edits.pop() else { continue };
            let script = fs::read_to_string(&edit.path).ok();
            match &script {
                Some(text) => fs::write(&edit.path, edit.apply_to(text).unwrap()).unwrap(),
                None => document = edit.apply_to(&document["json"].to_string()).unwrap().into(),
            }
            assert_eq!(tree.findings(path, &document), [], "{path}: {pair}");
            script.inspect(|text| fs::write(&edit.path, text).unwrap());
            edited += 1;
        }
    }
    assert!(edited >= 12, "{edited}");
}

#[test]
fn a_hook_denies_only_if_the_broken_command_decides_its_exit() {
    let tree = Tree::new();
    let (denies, idles) = (DiagnosticCode::HookDeniesAll, DiagnosticCode::HookCannotRun);
    for (line, code) in [("./gone.sh", denies), ("./gone.sh && echo", denies), ("./gone.sh; exit 0", idles)] {
        assert_eq!(tree.of_hooks(json!({"preToolUse": [{"bash": line}]})), [(code, Severity::Warning)], "{line}");
    }
    let twice = json!({"preToolUse": [{"bash": "./gone.sh pre"}], "postToolUse": [{"bash": "./gone.sh post"}]});
    assert_eq!(tree.of_hooks(twice), [(denies, Severity::Warning), (idles, Severity::Info)]);
    let hurried = json!({"preToolUse": [{"bash": "./ok.sh", "timeoutSec": 0.001}]});
    assert_eq!(tree.of_hooks(hurried), [(idles, Severity::Warning)]);
}

#[test]
fn a_script_that_was_installed_is_examined_too() {
    let cases = [
        ("#!/bin/bash\n", "preToolUse", true),
        ("#!/no/such/shell\n", "preToolUse", false),
        ("#!/no/such/shell\n", "agentStop", false),
    ];
    for (scope, folder) in
        [(InstallScope::Project, "repo/.github/hooks"), (InstallScope::Global, "home/.copilot/hooks")]
    {
        for (script, event, starts) in cases {
            let tree = Tree::new();
            let declared = json!({"hooks": [{"name": "g", "script": script, "registrations": [{"event": event}]}]});
            let mut request =
                InstallRequest::new(tree.root.join("repo"), "o", serde_json::from_value(declared).unwrap());
            (request.scope, request.allow_unstartable) = (scope, true);
            let plan = plan_install(&request, &tree.options).unwrap();
            assert_eq!(plan.items[0].live, starts, "{script} {event}");
            apply_install(&plan).unwrap();

            fs::remove_file(tree.root.join(folder).join("g.sh")).unwrap();
            let findings = resolve(tree.root.join("repo"), &tree.options).unwrap().diagnostics;
            assert!(findings.iter().any(|finding| finding.message.contains("g.sh` does not exist")), "{findings:?}");
        }
    }
}

#[test]
fn a_script_is_missed_however_it_is_started() {
    let tree = Tree::new();
    tree.write("repo/here.py", &json!(""));
    let count = |line: &str| tree.of_hooks(json!({"preToolUse": [{"bash": line}]})).len();
    for line in [
        "bash -euo pipefail gone.sh",
        "nice -n 5 ./gone.sh",
        "exec ./gone.sh",
        "command ./gone.sh",
        "timeout 5 uv run gone.py",
        "uv run --with a python3 -W ignore gone.py",
        "bash -c ./gone.sh",
        "sh -c \"nice bash -lc ./gone.sh\"",
        "env -C tools ../gone.sh",
    ] {
        assert_eq!(
            [line, &line.replace("gone.sh", "ok.sh").replace("gone.py", "here.py")].map(count),
            [1, 0],
            "{line}"
        );
    }
    let names_itself = json!({"bash": "sh -c \"$A\"", "env": {"A": "sh -c \"$A\"; sh -c \"$A\""}});
    assert_eq!(tree.of_hooks(json!({"preToolUse": [names_itself]})), []);
}

#[test]
fn a_hooks_own_env_does_not_move_its_project() {
    let entry = json!({"bash": "$COPILOT_PROJECT_DIR/ok.sh", "env": {"COPILOT_PROJECT_DIR": "/elsewhere"}});
    assert_eq!(Tree::new().of_hooks(json!({"preToolUse": [entry]})), []);
}

#[test]
fn the_line_that_earlier_releases_installed_is_examined_but_not_a_changed_one() {
    let line = concat!(
        "d=${COPILOT_HOOK_DIR:-$PWD}; until s=$d/.github/hooks/g.sh; [[ -f $s ]]; do [[ $d == */* ]] || ",
        r#"{ echo ".github/hooks/g.sh is in no folder at or above $PWD" >&2; exit 1; }; d=${d%/*}; done; exec "$BASH" "$s""#
    );
    let tree = Tree::new();
    let count = |line: &str| tree.of_hooks(json!({"sessionStart": [{"bash": line}]})).len();
    assert_eq!([line, &line.replace("exit 1", "exit 0")].map(count), [1, 0]);
}

#[test]
fn a_file_that_a_build_brings_is_a_note_unless_every_call_is_denied() {
    let (tree, entry) = (Tree::new(), json!([{"bash": "node dist/hook.js"}]));
    assert_eq!(tree.of_hooks(json!({"sessionStart": entry})), [(DiagnosticCode::HookCannotRun, Severity::Info)]);
    assert_eq!(tree.of_hooks(json!({"preToolUse": entry})), [(DiagnosticCode::HookDeniesAll, Severity::Warning)]);
}

#[test]
fn nothing_is_said_of_a_machine_that_the_options_do_not_describe() {
    let mut tree = Tree::new();
    let count = |tree: &Tree, line: &str| tree.of_hooks(json!({"sessionStart": [{"bash": line}]})).len();
    let lines = ["no-such-program", "./bad-env.sh", "/no/such/program", "./gone.sh", "$UNKNOWN/gone.sh"];
    assert_eq!(lines.map(|line| count(&tree, line)), [1, 1, 1, 1, 0]);
    tree.options.env.remove("PATH");
    assert_eq!(lines.map(|line| count(&tree, line)), [0, 0, 1, 1, 0]);
    tree.options.home = None;
    assert_eq!(lines.map(|line| count(&tree, line)), [0, 0, 0, 1, 0]);
}
