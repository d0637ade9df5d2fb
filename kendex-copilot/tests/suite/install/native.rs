//! Copilot's own files: read from a folder, and installed as they are.

use std::fs;

use kendex_copilot::install::{DeclarationFormat, InstallState, read_declarations, verify_install};
use kendex_copilot::render::{DeclarationKind, Declarations, InstallFile, InstallScope, NativeDeclaration};
use kendex_copilot::{DiagnosticCode, ErrorCode, Severity};
use serde_json::{Value, json};

use super::machine::*;

const HIDDEN_AGENT: &str = "\u{feff}---\r\nname: C# Expert # mine\r\ndescription: Hides\r\ndisable-model-invocation: true\r\n\
    mcp-servers:\r\n  own: {command: bash, args: [], tools: ['*']}\r\n---\r\nBody";
const HOOK_FILE: &str =
    r#"{"version":1, "hooks":{"sessionStart":[{"bash":"bash \"$COPILOT_HOOK_DIR\"/note.sh", "powershell":"exit"}]}}"#;

const FILES: [(&str, &[u8]); 10] = [
    ("agents/C# Expert.agent.md", HIDDEN_AGENT.as_bytes()),
    ("agents/team/Plain_One.md", b"---\ndescription: Nested\n---\n"),
    ("skills/Lint_It/SKILL.md", b"---\nname: lint\ndescription: Lints\n---\n"),
    ("skills/Lint_It/assets/logo.png", b"\xff\0\r\n"),
    ("instructions/web/a11y.instructions.md", b"---\napplyTo: '**'\n---\nBe clear.\n"),
    ("copilot-instructions.md", b"Be brief.\n"),
    ("hooks/Note.json", HOOK_FILE.as_bytes()),
    ("hooks/note.sh", b". words.sh\n"),
    ("hooks/lib/words.sh", b"cat words.json\n"),
    ("hooks/lib/words.json", b"[{\"command\": \"rm\"}]\n"),
];
const ITEMS: usize = 8;

fn with_team_folder(scope: InstallScope) -> Machine {
    let machine = Machine::new(scope);
    for (path, content) in FILES {
        machine.write(&format!("team/{path}"), content);
    }
    machine.write("team/mcp.json", json!({"mcpServers": {"My DB": {"command": "bash", "oauth": 1}}}).to_string());
    let language = json!({"command": "bash", "fileExtensions": {".x": "x"}});
    machine.write("team/lsp.json", json!({"lspServers": {"x": language}}).to_string());
    machine
}

fn copilots_folder(scope: InstallScope) -> &'static str {
    if scope == InstallScope::Global { "home/.copilot" } else { "repo/.github" }
}

#[test]
fn every_kind_is_installed_byte_for_byte_under_its_own_name_and_removed_without_a_trace() {
    for scope in SCOPES {
        let machine = with_team_folder(scope);
        let (before, declared) = (machine.tree(), machine.read_folder("team"));
        let plan = machine.plan(&declared);
        assert_eq!(plan.items.iter().filter(|item| item.live).count(), ITEMS, "{:#?}", plan.items);
        machine.install(&declared);
        for (path, content) in FILES {
            assert_eq!(fs::read(machine.path(copilots_folder(scope)).join(path)).unwrap(), content, "{path}");
        }
        let servers =
            if scope == InstallScope::Global { "home/.copilot/mcp-config.json" } else { "repo/.github/mcp.json" };
        let servers: Value = serde_json::from_str(&machine.read(servers)).unwrap();
        assert_eq!(servers["mcpServers"]["My DB"], json!({"command": "bash", "oauth": 1}));
        assert!(verify_install(&machine.request(&declared), &machine.options).unwrap().clean);
        machine.remove();
        assert_eq!(machine.tree(), before);
    }
}

#[test]
fn a_disabled_item_does_not_load_and_comes_back_as_it_was() {
    for scope in SCOPES {
        let machine = with_team_folder(scope);
        let mut declared = machine.read_folder("team");
        machine.install(&declared);
        let enabled = machine.tree();
        declared.native.iter_mut().for_each(|item| item.enabled = false);
        machine.install(&declared);

        let state = kendex_copilot::resolve(machine.path("repo"), &machine.options).unwrap();
        let rows = [state.agents.len(), state.skills.len(), state.instructions.len(), state.hooks.len()];
        assert_eq!((rows, state.mcp_servers.len(), state.lsp_servers.len()), ([0; 4], 0, 0));
        assert!(machine.list().iter().all(|item| !item.enabled && !item.live), "{:#?}", machine.list());
        machine.install(&machine.read_folder("team"));
        assert_eq!(machine.tree(), enabled);
    }
}

#[test]
fn drift_is_told_from_a_new_version() {
    let machine = with_team_folder(InstallScope::Project);
    machine.install(&machine.read_folder("team"));
    machine.write("team/copilot-instructions.md", "Be briefer.\n");
    machine.write("repo/.github/hooks/note.sh", "echo mine\n");
    fs::remove_file(machine.path("repo/.github/skills/Lint_It/assets/logo.png")).unwrap();
    fs::remove_dir_all(machine.path("team/agents/team")).unwrap();

    let declared = machine.read_folder("team");
    let plan = machine.plan(&declared);
    let drifted = plan.items.iter().filter(|item| item.state != InstallState::Current);
    let expected = [
        ("Lint_It", InstallState::Missing),
        ("copilot-instructions", InstallState::Stale),
        ("Note", InstallState::Edited),
        ("team--Plain_One", InstallState::Orphaned),
    ];
    assert_eq!(Vec::from_iter(drifted.map(|item| (item.name.as_str(), item.state))), expected);
    assert_eq!(machine.apply(&machine.request(&declared)).unwrap_err().code, ErrorCode::Conflict);
    assert_eq!(machine.read("repo/.github/hooks/note.sh"), "echo mine\n");
}

#[test]
fn a_file_that_copilot_would_drop_is_refused_with_the_finding_and_its_installed_copy_stays() {
    use DiagnosticCode::*;
    let faults: [(&str, &[u8], _); 8] = [
        ("agents/team/Plain_One.md", b"---\ndescription: a: b\n---\n", InvalidYaml),
        ("agents/C# Expert.agent.md", b"---\nname: x\n---\n", MissingKey),
        ("agents/C# Expert.agent.md", b"", MissingFrontmatter),
        ("agents/C# Expert.agent.md", b"---\ndescription: caf\xe9\n---\n", InvalidEncoding),
        ("skills/Lint_It/SKILL.md", b"---\nname: a/b\ndescription: d\n---\n", InvalidName),
        ("hooks/Note.json", br#"{"version": 1, "hooks": {},}"#, InvalidJson),
        ("mcp.json", br#"{"mcpServers": {"My DB": {"command": 1}}}"#, WrongType),
        ("lsp.json", br#"{"lspServers": {"x": {"command": "bash"}}}"#, MissingKey),
    ];
    for (path, content, code) in faults {
        let machine = with_team_folder(InstallScope::Project);
        machine.install(&machine.read_folder("team"));
        machine.write(&format!("team/{path}"), content);
        let mut request = machine.request(&machine.read_folder("team"));
        request.partial = true;
        let plan = machine.plan(&request.declarations);
        let refused = Vec::from_iter(plan.items.iter().filter(|item| item.state == InstallState::Refused));
        let [item] = refused[..] else { panic!("{path}: {:#?}", plan.items) };
        assert_eq!((codes(item), item.live), (vec![code], false), "{path}");
        assert_eq!(item.diagnostics[0].path, Some(machine.path(&format!("team/{path}"))));
        assert!(machine.apply(&request).unwrap().changed.is_empty(), "{path}");
    }
}

#[test]
fn a_folder_that_is_empty_foreign_or_has_a_broken_file_of_servers_is_no_request_to_uninstall() {
    let machine = Machine::project();
    machine.write("foreign/src/main.rs", "");
    machine.write("only-notes/agents/README.md", "About\n");
    machine.write("broken/agents/a.agent.md", "---\ndescription: d\n---\n");
    machine.write("broken/mcp.json", "{");
    let read = |folder| read_declarations(machine.path(folder), DeclarationFormat::Copilot).unwrap_err().code;
    for folder in ["foreign", "foreign/src/main.rs", "only-notes", "broken", "repo"] {
        assert_eq!(read(folder), ErrorCode::InvalidInput, "{folder}");
    }
    assert_eq!(read("absent"), ErrorCode::NotFound);
}

#[test]
fn a_checkout_stands_for_its_github_folder_and_what_is_passed_over_is_reported() {
    let machine = Machine::project();
    machine.write("other/.github/agents/a.agent.md", "---\ndescription: d\n---\n");
    machine.write("other/.github/instructions/slip.md", "Be brief.\n");
    machine.write("other/.github/copilot/settings.json", "{}");
    machine.write("other/.mcp.json", r#"{"db": {"command": "bash"}}"#);
    machine.write("other/hooks/useThing.ts", "");
    let declared = machine.read_folder("other");
    assert_eq!(Vec::from_iter(declared.native.iter().map(|item| item.name.as_str())), ["a", "db"]);
    let found = declared.diagnostics.iter().map(|found| (found.severity, found.path.clone().unwrap()));
    let expected = [
        (Severity::Warning, machine.path("other/.github/instructions/slip.md")),
        (Severity::Info, machine.path("other/.github/copilot/settings.json")),
    ];
    assert_eq!(Vec::from_iter(found), expected);
}

#[test]
fn a_script_that_two_hooks_share_goes_with_the_last_of_them() {
    let machine = Machine::project();
    for name in ["one", "two"] {
        machine.write(&format!("team/hooks/{name}.json"), HOOK_FILE.replace("note.sh", &format!("note.sh {name}")));
    }
    machine.write("team/hooks/note.sh", "true\n");
    machine.install(&machine.read_folder("team"));
    machine.write("team/hooks/note.sh", "true # newer\n");
    fs::remove_file(machine.path("team/hooks/one.json")).unwrap();
    machine.install(&machine.read_folder("team"));
    assert_eq!(machine.read("repo/.github/hooks/note.sh"), "true # newer\n");
    machine.remove();
    assert!(!machine.path("repo/.github").exists());
}

#[test]
fn a_declaration_cannot_name_a_file_outside_its_kinds_folder() {
    let machine = Machine::project();
    let text = "---\ndescription: d\n---\n";
    for (kind, name, path) in [
        (DeclarationKind::Agent, "a", "agents/b.agent.md"),
        (DeclarationKind::Agent, "..--a", "agents/../a.md"),
        (DeclarationKind::Skill, "..", "skills/../SKILL.md"),
        (DeclarationKind::Skill, "a", "workflows/ci.yml"),
        (DeclarationKind::Hook, "a", "hooks/../../.git/hooks/pre-commit"),
        (DeclarationKind::Instructions, "a", "/instructions/a.instructions.md"),
    ] {
        let declared =
            declare(|all| all.native.push(NativeDeclaration::new(kind, name, [InstallFile::new(path, text)])));
        let plan = machine.plan(&declared);
        assert_eq!((codes(&plan.items[0]), plan.changes.len()), (vec![DiagnosticCode::RejectedPath], 0), "{path}");
    }
}

#[test]
fn a_secret_is_not_published() {
    let machine = with_team_folder(InstallScope::Project);
    machine.write("team/skills/Lint_It/.env", "TOKEN=hunter2\n");
    machine.write("team/mcp.json", r#"{"db": {"command": "bash", "env": {"API_KEY": "hunter2"}}}"#);
    let mut request = machine.request(&machine.read_folder("team"));
    request.partial = true;
    let plan = machine.plan(&request.declarations);
    assert!(plan.blocked && plan.diagnostics.iter().any(|found| found.message.contains(".env")));
    assert!(!serde_json::to_string(&(&plan.items, &plan.changes, &plan.diagnostics)).unwrap().contains("hunter2"));
}

#[test]
fn a_plugins_item_can_be_installed_elsewhere_if_its_script_is_there() {
    let machine = Machine::project();
    let guard = json!({"hooks": {"preToolUse": [{"bash": "bash \"${CLAUDE_PLUGIN_ROOT}\"/scripts/guard.sh"}]}});
    machine.write("plugin/hooks/hooks.json", guard.to_string());
    machine.write("plugin/scripts/guard.sh", "true\n");
    machine.write("plugin/.mcp.json", r#"{"db": {"command": "bash", "args": ["${PLUGIN_ROOT}/serve.sh"]}}"#);
    let declared: Declarations = machine.read_folder("plugin");
    assert_eq!(machine.states(&declared), [InstallState::Missing, InstallState::Refused]);
}

#[cfg(unix)]
#[test]
fn links_that_lead_out_of_the_source_and_pipes_are_not_read() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let machine = with_team_folder(InstallScope::Project);
    machine.write("private/a.md", "---\ndescription: Private\n---\n");
    symlink(machine.path("private/a.md"), machine.path("team/agents/linked.agent.md")).unwrap();
    symlink(machine.path("private"), machine.path("team/skills/Lint_It/linked")).unwrap();
    assert!(std::process::Command::new("mkfifo").arg(machine.path("team/agents/pipe.md")).status().unwrap().success());
    fs::set_permissions(machine.path("team/hooks/note.sh"), fs::Permissions::from_mode(0o755)).unwrap();

    let mut request = machine.request(&machine.read_folder("team"));
    let unusable = request.declarations.unusable.iter().map(|item| item.name.as_str());
    assert_eq!(Vec::from_iter(unusable), ["linked", "pipe", "Lint_It"]);
    request.partial = true;
    machine.apply(&request).unwrap();
    assert_ne!(machine.path("repo/.github/hooks/note.sh").metadata().unwrap().permissions().mode() & 0o100, 0);
}

#[test]
fn a_plugin_gives_the_items_that_its_manifest_lists() {
    let items_with = |mut manifest: Value| {
        let machine = Machine::new(InstallScope::Project);
        manifest["name"] = json!("kit");
        machine.write("kit/plugin.json", manifest.to_string());
        for path in ["skills/old/SKILL.md", "skills/set/a/SKILL.md", "more/fmt/SKILL.md", "agents/x.md", "crew/y.md"] {
            machine.write(&format!("kit/{path}"), "---\ndescription: Works\n---\nWork.");
        }
        let declared = machine.read_folder("kit");
        let files = declared.native.iter().flat_map(|item| &item.files).map(|file| file.path.replace("/SKILL.md", ""));
        let codes = declared.diagnostics.iter().map(|found| found.code.to_string());
        Vec::from_iter(files.chain(codes)).join(" ")
    };
    let usual = "agents/x.md skills/old skills/set/a";
    assert_eq!(items_with(json!({})), usual);
    assert_eq!(items_with(json!({"skills": "./more", "agents": ["crew/y.md"]})), "agents/y.md skills/fmt");
    assert_eq!(
        items_with(json!({"skills": ["more/fmt/", "skills/set", "skills/set/a"]})),
        "agents/x.md skills/fmt skills/set/a"
    );
    assert_eq!(
        items_with(json!({"agents": {"paths": ["crew"]}, "skills": "gone"})),
        "agents/x.md agents/y.md missing-path"
    );
    assert_eq!(items_with(json!({"skills": "../elsewhere"})), format!("{usual} ignored-key"));
}
