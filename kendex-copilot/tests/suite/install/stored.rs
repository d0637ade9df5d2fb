//! The lock and the journal: every later release must open the files in `tests/stored`.

use std::fs;
use std::path::PathBuf;

use kendex_copilot::ErrorCode;
use kendex_copilot::install::{plan_install, undo};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use serde_json::{Value, json};

use super::machine::*;
use crate::random::seeded;

const LOCK: &str = "repo/.github/kendex-copilot.lock";
const LOCK_V1: &str = include_str!("../../stored/lock-v1.json");
const RECORD_V2: &str = include_str!("../../stored/lock-v2-record.json");
const JOURNAL_V1: &str = include_str!("../../stored/journal-v1.json");
const JOURNAL_V2: &str = include_str!("../../stored/journal-v2.json");
#[cfg(unix)]
const JOURNAL_V3: &str = include_str!("../../stored/journal-v3.json");
/// The SHA-256 of `x`.
const X: &str = "2d711642b726b04401627ca9fbac32f5c8530fb1903cc4db02258717921a4881";

/// The files that the version-1 lock describes.
fn installed_by_version_1() -> Machine {
    let machine = Machine::project();
    for file in [
        ".github/agents/reviewer.agent.md",
        ".agents/skills/lint/SKILL.md",
        ".github/hooks/guard.json",
        ".github/hooks/guard.sh",
    ] {
        machine.write(&format!("repo/{file}"), "x");
    }
    machine.write("repo/.github/mcp.json", r#"{"mcpServers": {"db": {"type": "local", "command": "serve"}}}"#);
    let settings = r#"{"disabledMcpServers": ["githubiq"], "enabledPlugins": {"tools@market": true}}"#;
    machine.write("repo/.github/copilot/settings.json", settings);
    machine.write(LOCK, LOCK_V1);
    machine
}

/// Where this machine's project keeps its journal.
fn journal_path(machine: &Machine) -> PathBuf {
    machine.install(&declare(|all| all.agents.push(agent("any"))));
    machine.remove();
    let scope = fs::read_dir(machine.path("data/kendex-copilot/scopes")).unwrap().next().unwrap().unwrap();
    scope.path().join("journal.json")
}

fn error(machine: &Machine) -> ErrorCode {
    plan_install(&machine.request(&declare(|_| {})), &machine.options).unwrap_err().code
}

#[test]
fn a_version_1_lock_removes_what_it_lists() {
    let machine = installed_by_version_1();
    machine.remove();
    let left: Vec<_> = machine
        .tree()
        .into_keys()
        .filter(|path| path.starts_with("repo/.github") || path.starts_with("repo/.agents"))
        .collect();
    assert_eq!(left, ["repo/.github", "repo/.github/copilot", "repo/.github/copilot/settings.json"].map(PathBuf::from));
    let settings = r#"{"disabledMcpServers": [ ], "enabledPlugins": {"tools@market": false}}"#;
    assert_eq!(machine.read("repo/.github/copilot/settings.json"), settings);
}

#[test]
fn a_version_1_lock_stays_as_it_is_until_an_install_changes_it_and_then_loses_nothing() {
    let (machine, unmigrated) = (installed_by_version_1(), installed_by_version_1());
    let mut other = machine.request(&declare(|_| {}));
    other.owner = "other".into();
    assert!(machine.apply(&other).unwrap().changed.is_empty());

    other.declarations.agents.push(agent("another"));
    machine.apply(&other).unwrap();
    assert_eq!(machine.read(LOCK), "{\"version\":2,\"items\":[],\"folders\":[],\"containers\":[]}\n");
    assert_eq!(machine.read(&format!("{LOCK}s/agent.reviewer.lock")), RECORD_V2);
    other.declarations.agents.clear();
    machine.apply(&other).unwrap();

    machine.remove();
    unmigrated.remove();
    let checkout = |machine: &Machine| machine.tree().split_off(std::path::Path::new("repo"));
    assert_eq!(checkout(&machine), checkout(&unmigrated));
}

#[test]
fn the_users_own_lock_is_one_file() {
    let machine = Machine::new(kendex_copilot::render::InstallScope::Global);
    machine.install(&every_kind());
    let lock: Value = serde_json::from_str(&machine.read("home/.copilot/kendex-copilot.lock")).unwrap();
    assert_eq!((&lock["version"], lock["items"].as_array().unwrap().len()), (&json!(2), 6));
}

#[test]
fn a_version_1_journal_leaves_what_a_newer_lock_lists() {
    let machine = Machine::project();
    fs::write(journal_path(&machine), JOURNAL_V1).unwrap();
    machine.write("repo/.github/agents/created.agent.md", "x");
    let item =
        json!({"kind": "agent", "name": "created", "owner": "other", "files": {".github/agents/created.agent.md": X}});
    machine.write(LOCK, json!({"version": 1, "items": [item]}).to_string());
    assert!(machine.remove().recovered);
    assert_eq!(machine.read("repo/.github/agents/created.agent.md"), "x");
}

#[test]
fn a_version_1_journal_is_rolled_back() {
    let machine = Machine::project();
    fs::write(journal_path(&machine), JOURNAL_V1).unwrap();
    for file in ["agents/created.agent.md", "agents/.kendex-copilot.tmp", "mcp.json"] {
        machine.write(&format!("repo/.github/{file}"), "x");
    }
    machine.write("repo/.github/mcp.json.lock", "");
    assert!(machine.remove().recovered);
    let left: Vec<_> = machine.tree().into_iter().filter(|(path, _)| path.starts_with("repo/.github")).collect();
    let names: Vec<_> =
        left.iter().map(|(path, (_, content))| (path.file_name().unwrap().to_str().unwrap(), &content[..])).collect();
    assert_eq!(names, [(".github", ""), ("hooks", ""), ("removed.sh", "exit 0\\n"), ("mcp.json", "{}\\n")]);
    assert!(!machine.remove().recovered);
}

/// The project as the journals of versions 2 and 3 leave it: `old/notes.txt` has moved to `new/notes.txt`.
fn after_the_stored_move() -> Machine {
    let machine = Machine::project();
    machine.write("repo/new/notes.txt", "x");
    let stamp = std::time::UNIX_EPOCH + std::time::Duration::from_secs(1_700_000_000);
    fs::File::options().write(true).open(machine.path("repo/new/notes.txt")).unwrap().set_modified(stamp).unwrap();
    machine
}

#[test]
fn a_version_2_journal_is_rolled_back() {
    let machine = after_the_stored_move();
    fs::write(journal_path(&machine), JOURNAL_V2).unwrap();
    machine.write("repo/new/.kendex-copilot.tmp", "x");
    assert!(undo(machine.path("repo"), &machine.options).unwrap().recovered);
    assert_eq!((machine.read("repo/old/notes.txt").as_str(), machine.path("repo/new").exists()), ("x", false));
}

#[cfg(unix)]
#[test]
fn a_version_3_journal_is_rolled_back_while_it_is_open_and_undone_from_the_history() {
    use std::os::unix::fs::PermissionsExt;
    for is_open in [true, false] {
        let machine = after_the_stored_move();
        fs::set_permissions(machine.path("repo/new/notes.txt"), fs::Permissions::from_mode(0o640)).unwrap();
        fs::create_dir(machine.path("repo/new/empty")).unwrap();
        let journal = JOURNAL_V3.replace("/repo", machine.path("repo").to_str().unwrap());
        if is_open {
            fs::write(journal_path(&machine), journal).unwrap();
            machine.write("repo/.kendex-copilot.unfinished", "");
        } else {
            machine.write("data/kendex-copilot/history/1700000000000000-0123456789abcdef.0.json", journal);
        }
        assert_eq!(undo(machine.path("repo"), &machine.options).unwrap().recovered, is_open);
        let left =
            machine.tree().into_iter().filter(|(path, _)| path.starts_with("repo") && !path.starts_with("repo/.git"));
        let modes: Vec<_> =
            left.skip(1).map(|(path, (mode, _))| format!("{} {:o}", path.display(), mode.mode() & 0o777)).collect();
        assert_eq!(modes, ["repo/old 700", "repo/old/empty 750", "repo/old/notes.txt 640"]);
    }
}

#[test]
fn newer_versions_are_refused_whatever_their_shape() {
    let machine = Machine::project();
    let (journal, newer) = (journal_path(&machine), r#"{"items": 7, "steps": 7, "version": 4}"#);
    fs::write(&journal, newer).unwrap();
    assert_eq!(error(&machine), ErrorCode::UnsupportedVersion);
    fs::remove_file(journal).unwrap();
    machine.write(LOCK, newer);
    assert_eq!(error(&machine), ErrorCode::UnsupportedVersion);
}

const STRAY: [&str; 9] = [
    "../outside/file",
    ".github/agents/../../../outside/file",
    ".agents/skills/lint/../../../../outside/file",
    ".agents/skills/lint/..\\..\\..\\..\\outside\\file",
    ".agents/skills/lint/.git/file",
    ".git/HEAD",
    ".github/workflows/ci.yml",
    "README.md",
    "",
];

#[test]
fn a_lock_that_names_any_other_place_is_refused_whole() {
    let machine = Machine::project();
    machine.write("outside/file", "x");
    let absolute = machine.path("outside/file");
    let item = |kind: &str, name: &str, path: &str| json!({"items": [{"kind": kind, "name": name, "owner": "tests", "files": {path: X}}]});
    let mut locks = vec![
        item("agent", "reviewer", ".github/agents/other.agent.md"),
        item("skill", "..", ".agents/skills/../file"),
        item("mcp-server", "db", ".github/mcp.json"),
        json!({"items": [{"kind": "mcp-server", "name": "db", "owner": "tests", "entry": {"hash": X, "previous": true}}]}),
    ];
    for path in STRAY.into_iter().chain(absolute.to_str()) {
        locks.extend([item("skill", "lint", path), item("agent", "lint", path), item("hook", "lint", path)]);
        locks.extend([json!({"items": [], "folders": [path]}), json!({"items": [], "containers": [{"path": path}]})]);
    }
    for mut lock in locks {
        lock["version"] = 1.into();
        machine.write(LOCK, lock.to_string());
        assert_eq!(error(&machine), ErrorCode::InvalidInput, "{lock}");
    }
}

#[test]
fn a_journal_that_names_any_other_place_is_refused_whole() {
    let machine = Machine::project();
    let path = journal_path(&machine);
    for stray in STRAY {
        let step = json!([{"path": stray, "before": null, "after": X}]);
        for (key, value) in [("steps", step), ("folders", json!([stray])), ("lockFiles", json!([stray]))] {
            let mut journal = json!({"version": 1, "steps": []});
            journal[key] = value;
            fs::write(&path, journal.to_string()).unwrap();
            assert_eq!(error(&machine), ErrorCode::InvalidInput, "{journal}");
        }
    }
}

#[test]
fn a_lock_cannot_put_text_of_its_own_into_a_shared_file() {
    for text in [r#"["other"]"#, r#"[], "disableAllHooks": true"#, "[/* c */]", "{}", "[]} //"] {
        let machine = installed_by_version_1();
        let mut lock: Value = serde_json::from_str(LOCK_V1).unwrap();
        lock["containers"][2]["text"] = text.into();
        machine.write(LOCK, lock.to_string());
        machine.remove();
        let settings = r#"{"disabledMcpServers": [], "enabledPlugins": {"tools@market": false}}"#;
        assert_eq!(machine.read("repo/.github/copilot/settings.json"), settings);
    }
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn a_mutated_lock_touches_nothing_but_what_was_installed(
        index: Index,
        cut in 0..12usize,
        inserted in select(vec!["", "../", "/", "\\\\", "\"", "null", "[[[[", "é", "\\u0000", "9"]),
    ) {
        let machine = installed_by_version_1();
        machine.write("repo/.github/agents/own.md", "x");
        let at = index.index(LOCK_V1.len());
        machine.write(LOCK, [&LOCK_V1[..at], inserted, &LOCK_V1[LOCK_V1.len().min(at + cut)..]].concat());
        let is_installed = |path: &PathBuf| {
            (path.starts_with("repo/.github") || path.starts_with("repo/.agents")) && !path.ends_with("own.md")
        };
        let others = || machine.tree().into_iter().filter(|(path, _)| !is_installed(path)).collect::<Tree>();
        let (before, whole) = (others(), machine.tree());
        if machine.overwrite(&declare(|_| {})).is_err() {
            prop_assert_eq!(machine.tree(), whole);
        }
        prop_assert_eq!(others(), before);
    }
}
