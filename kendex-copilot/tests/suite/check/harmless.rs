//! A fix leaves things no worse: which fixes are safe, and which are never made.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use kendex_copilot::check::{CheckOptions, FixOutcome, check_and_fix};
use kendex_copilot::{DiagnosticCode, FixSafety, Severity};
use sha2::Digest;
use tempfile::TempDir;

use super::fix::machine;
use super::git::git;
use super::{BAD_AGENT, Files, GOOD_AGENT, checked, on_disk};

const SERVERS: &str = r#"{"mcpServers": {"db": {"command": "db"}}}"#;
const SKILL: &str = "---\nname: a\ndescription: Lints\n---\n";
const STRAY_SKILL: (&str, &str) = (".copilot/skills/a/SKILL.md", SKILL);
const AGENT: &str = ".github/agents/a.agent.md";

/// That of the one fix that the files get, or nothing if they have faults and no fix.
#[track_caller]
fn safety(files: &Files<'_>) -> Option<FixSafety> {
    let faults: Vec<_> =
        checked(files).diagnostics.into_iter().filter(|found| found.severity > Severity::Info).collect();
    assert!(!faults.is_empty(), "{files:?}");
    faults.iter().filter_map(|found| found.fix_safety).max()
}

fn fenced(yaml: &str) -> String {
    format!("---\n{yaml}\n---\nBody\n")
}

fn contents(folder: &Path) -> BTreeMap<String, Vec<u8>> {
    let mut found = BTreeMap::new();
    for entry in fs::read_dir(folder).unwrap().map(Result::unwrap).filter(|entry| entry.file_name() != ".local") {
        match entry.file_type().unwrap().is_dir() {
            true => found.extend(contents(&entry.path())),
            false => drop(found.insert(entry.path().display().to_string(), fs::read(entry.path()).unwrap_or_default())),
        }
    }
    found
}

fn fix_boldly(dir: &Path, home: &Path) -> FixOutcome {
    let mut options = CheckOptions::default();
    options.unsafe_fixes = true;
    check_and_fix(dir, &machine(home), &options).unwrap()
}

/// The boldest fix of `dir` in this tree changes nothing, and says why in these words.
#[track_caller]
fn is_left(tree: &TempDir, dir: &str, home: &Path, why: &str) {
    let before = contents(tree.path());
    let outcome = fix_boldly(&tree.path().join(dir), home);
    assert!(outcome.obstacles.iter().any(|found| found.message.contains(why)), "{outcome:#?}");
    assert!(outcome.report.diagnostics.iter().all(|found| found.severity == Severity::Info || found.edits.is_empty()));
    assert_eq!(contents(tree.path()), before);
}

#[track_caller]
fn all_is_left(files: &Files<'_>, why: &str) {
    is_left(&on_disk(files), "", on_disk(&[]).path(), why);
}

#[test]
fn a_fix_that_mends_a_file_where_it_stands_is_safe() {
    for file in [
        (AGENT, BAD_AGENT),
        (".claude/agents/a.md", BAD_AGENT),
        (".claude/commands/a.md", &fenced("argument-hint: [file]")),
        (
            ".github/copilot/settings.json",
            r#"{"hooks": {"PreToolUse": [{"matcher": "", "hooks": [{"type": "command", "command": "true"}]}]}}"#,
        ),
        (".github/skills/a/skill.md", SKILL),
        (".github/instructions/a.instructions.md", &fenced("applyTo: '*.cs;*.vb'")),
        (".github/mcp.json", r#"{"servers": {"db": {"command": "db"}}}"#),
        (".mcp.json", r#"{"mcpServers": {"db": {"comand": "db"}}}"#),
    ] {
        assert_eq!(safety(&[file]), Some(FixSafety::Safe), "{file:?}");
    }
}

#[test]
fn a_fix_that_moves_grants_widens_or_drops_text_is_unsafe() {
    for file in [
        STRAY_SKILL,
        (".github/mcp-config.json", SERVERS),
        (".github/instructions/draft.md", &fenced("applyTo: '*.md'")),
        (".github/hooks/a.jsonc", r#"{"hooks": {"sessionStart": [{"bash": "true"}]}}"#),
        (".github/skills/a/SKILL.md", &fenced("description: d\nallowed_tools: Bash")),
        (".github/skills/a/SKILL.md", &fenced("description: a: b\nallowed-tools: Bash")),
        (".github/skills/a/skill.md", &fenced("description: d\nallowed-tools: Bash")),
        (AGENT, &fenced("description: d\ntools: [search]")),
        (AGENT, &fenced("description: Use when: the # of items grows")),
        (AGENT, &fenced("description: d\nmcp-servers:\n  db:\n    command: db\n    args: []")),
        (".github/hooks/a.json", r#"{"hooks": {"permissionRequest": [{"bash": "true"},]}}"#),
        (".github/hooks/a.json", "{\"hooks\": {} // Why\n}"),
        (".github/mcp.json", r#"{"mcpServers": {"db": {"command": "db", "enabled": false}}}"#),
        (".github/instructions/a.instructions.md", &fenced("applyTo: /README.md")),
    ] {
        assert_eq!(safety(&[file]), Some(FixSafety::Unsafe), "{file:?}");
    }
}

#[test]
fn other_words_in_a_file_that_another_program_reads_are_unsafe() {
    let (slip, path) = (fenced("description: d\nuser-invokable: false"), "./.github/agents/a.agent.md");
    let manifest = format!(r#"{{"name": "kit", "agents": "{path}"}}"#);
    let catalog = format!(
        r#"{{"name": "a", "owner": {{"name": "a"}}, "plugins": [{{"name": "kit", "source": "./", "agents": ["{path}"]}}]}}"#
    );
    assert_eq!(safety(&[(AGENT, &slip)]), Some(FixSafety::Safe));
    for files in [
        &[(".claude/agents/a.md", slip.as_str())][..],
        &[(".agents/skills/a/SKILL.md", &slip)],
        &[(AGENT, &slip), (".claude-plugin/plugin.json", &manifest)],
        &[(AGENT, &slip), (".claude-plugin/marketplace.json", &catalog)],
        &[(".mcp.json", r#"{"inputs": [], "servers": {"db": {"command": "db"}}}"#)],
    ] {
        assert_eq!(safety(files), Some(FixSafety::Unsafe), "{files:?}");
    }
}

#[cfg(unix)]
#[test]
fn a_link_in_either_direction_makes_a_file_claudes_too() {
    for (real, link) in [(".github", ".claude"), (".claude", ".github")] {
        let tree = on_disk(&[(&format!("{real}/skills/a/SKILL.md"), &fenced("description: d\nuser-invokable: false"))]);
        fs::create_dir(tree.path().join(link)).unwrap();
        std::os::unix::fs::symlink(format!("../{real}/skills"), tree.path().join(link).join("skills")).unwrap();
        let found = kendex_copilot::check::check(&tree, &CheckOptions::default()).unwrap().diagnostics;
        assert_eq!(found.iter().filter_map(|found| found.fix_safety).min(), Some(FixSafety::Unsafe));
    }
}

#[test]
fn where_two_repairs_are_plausible_there_is_none() {
    for file in [
        (".github/instructions/a.instructions.md", &fenced("applyTo: '**/*.sql;**/*.cs;!**/*.g.cs'")[..]),
        (".github/instructions/a.instructions.md", &fenced("applyTo: 'My Docs *.md'")),
        (".github/hooks/a.json", r#"{"hooks": {"subagentSta": [{"bash": "true"}]}}"#),
        (AGENT, &fenced("description: d\ntools: - read")),
        (AGENT, "```yaml\n---\ndescription: d\n---\n```\nRun:\n```sh\nls\n```\n"),
        (AGENT, "```yaml\n---\ndescription: d\n---\nRun:\n```sh\nls\n```\n"),
        (".mcp.json", r#"{"mcpServers": {"db": {"command": "\\server\share"}}}"#),
        (
            ".mcp.json",
            "{\"mcpServers\": {\n// \"db\": {\"command\": \"serve the database, once you have set up its password\"}\n}}",
        ),
        (AGENT, &fenced("description: \"Say \\\"a\\\" or \"b\"\"")),
        (AGENT, &fenced("description: d\nmcp-servers:\n  db:\n    url: https://a.test\n    tools: []")),
    ] {
        assert_eq!(safety(&[file]), None, "{file:?}");
    }
}

#[test]
fn only_safe_fixes_are_made_unasked_and_a_diff_writes_nothing() {
    let (repo, home) = (on_disk(&[(AGENT, BAD_AGENT), STRAY_SKILL]), on_disk(&[]));
    let run = |flags: &str| {
        let arguments = ["check", repo.path().to_str().unwrap()].into_iter().chain(flags.split_whitespace());
        kendex_copilot_cli::run(arguments, &machine(home.path()))
    };
    let before = contents(repo.path());
    assert!(run("").stdout.contains("`--fix` repairs 1 of them.\n`--fix --unsafe-fixes` may repair 1 more."));
    let (safe, all) = (run("--diff"), run("--diff --unsafe-fixes"));
    assert!(safe.stdout.contains("+description: 'Note: be kind'\n") && !safe.stdout.contains("SKILL"));
    assert!(all.stdout.contains("+++ b/.github/skills/a/SKILL.md\n"), "{all:?}");
    assert_eq!((safe.exit_code, contents(repo.path())), (1, before));

    assert_eq!((run("--fix").exit_code, repo.path().join(STRAY_SKILL.0).exists()), (1, true));
    assert_eq!((run("--diff").exit_code, run("--fix --unsafe-fixes").exit_code), (0, 0));
}

#[test]
#[cfg_attr(windows, ignore = "it needs names that differ only in letter case")]
fn a_folder_is_moved_and_mended_in_one_write() {
    let (repo, home) = (on_disk(&[(".copilot/skills/a/skill.md", "---\ndescription: a: b\n---\n")]), on_disk(&[]));
    let before = contents(repo.path());
    assert_eq!(fix_boldly(repo.path(), home.path()).fixed.len(), 3);
    assert_eq!(
        fs::read_to_string(repo.path().join(".github/skills/a/SKILL.md")).unwrap(),
        "---\ndescription: 'a: b'\n---\n"
    );
    kendex_copilot::install::undo(&repo, &machine(home.path())).unwrap();
    assert_eq!(contents(repo.path()), before);
}

#[test]
#[cfg_attr(windows, ignore = "its hooks are for bash alone")]
fn two_slips_for_one_key_do_not_make_it_stand_twice() {
    let hooks = r#"{"hooks": {"pretooluse": [{"bash": "echo 1"}], "beforeToolUse": [{"bash": "echo 2"}]}}"#;
    let (repo, home) = (on_disk(&[(".github/hooks/a.json", hooks)]), on_disk(&[]));
    fix_boldly(repo.path(), home.path());
    assert_eq!(fs::read_to_string(repo.path().join(".github/hooks/a.json")).unwrap().matches("preToolUse").count(), 1);
}

#[test]
#[cfg_attr(windows, ignore = "it needs git")]
fn what_has_its_source_elsewhere_is_left() {
    let bad_skill = (".agents/skills/a/SKILL.md", BAD_AGENT);
    all_is_left(&[(AGENT, BAD_AGENT), (".gitattributes", ".github/** linguist-generated\n")], "generated");
    all_is_left(&[(AGENT, "---\ndescription: a: b\n---\n<!-- Generated by make. -->\n")], "generated");
    all_is_left(&[(AGENT, BAD_AGENT), (".github/.gitattributes", "*.md linguist-vendored=true\n")], "someone else's");
    let vendored = on_disk(&[("third_party/a/.github/agents/a.agent.md", BAD_AGENT)]);
    git(vendored.path(), "init -q");
    is_left(&vendored, "third_party/a", on_disk(&[]).path(), "someone else's");
    all_is_left(&[("lib/site-packages/a/.github/agents/a.agent.md", BAD_AGENT)], "installed");
    all_is_left(&[bad_skill, ("skills-lock.json", r#"{"skills": {"a": {}}}"#)], "installed");
    all_is_left(&[bad_skill, ("apm.lock.yaml", "dependencies:\n- deployed_files: [.agents/skills/a/]\n")], "installed");
    all_is_left(&[bad_skill, ("apm.lock.yaml", "local_deployed_files: [.agents/skills/a]\n")], "installed");
    let checksum: String = sha2::Sha256::digest(BAD_AGENT).iter().map(|byte| format!("{byte:02x}")).collect();
    all_is_left(&[bad_skill, (".kit.json", &format!(r#"{{"checksum": "{checksum}"}}"#))], "installed");

    let own =
        on_disk(&[("vendor/.github/agents/a.md", BAD_AGENT), (".gitattributes", "vendor/** -linguist-vendored\n")]);
    assert_eq!(fix_boldly(own.path(), on_disk(&[]).path()).fixed.len(), 1);
}

#[test]
fn the_users_configuration_and_our_trash_are_no_project() {
    let home = on_disk(&[STRAY_SKILL, (".copilot/copilot-instructions.md", "Be brief.\n")]);
    is_left(&home, "", home.path(), "configuration folder");
    let dotfiles = on_disk(&[STRAY_SKILL, (".zshrc", "")]);
    for dir in [home.path().join(".copilot"), dotfiles.path().into()] {
        let outcome = fix_boldly(&dir, home.path());
        assert!(outcome.changes.is_empty() && outcome.report.passed, "{outcome:#?}");
    }

    let home = on_disk(&[("code/.github/agents/a.agent.md", BAD_AGENT)]);
    assert_eq!(fix_boldly(home.path(), home.path()).fixed.len(), 1);
    let again = fix_boldly(home.path(), home.path());
    assert!(again.fixed.is_empty() && again.report.passed, "{again:#?}");
}

#[test]
#[cfg_attr(windows, ignore = "it needs git")]
fn a_move_stays_in_its_own_project() {
    let repo = on_disk(&[("pkg/.github/agents/a.md", GOOD_AGENT), ("pkg/.copilot/agents/b.md", GOOD_AGENT)]);
    git(repo.path(), "init -q");
    fix_boldly(&repo.path().join("pkg"), on_disk(&[]).path());
    assert!(repo.path().join("pkg/.github/agents/b.md").exists() && !repo.path().join(".github").exists());
}

#[test]
#[cfg_attr(windows, ignore = "it needs git")]
fn a_move_keeps_whether_git_takes_a_file() {
    all_is_left(&[STRAY_SKILL, (".copilot/skills/a/token.txt", ""), (".gitignore", ".copilot/**/*.txt\n")], "ignores");
    all_is_left(&[STRAY_SKILL, (".gitignore", ".github/skills\n")], "differently");
    is_left(&on_disk(&[STRAY_SKILL]), "", on_disk(&[(".config/git/ignore", ".copilot/\n")]).path(), "ignores");

    let script = ".copilot/skills/a/run.sh";
    for (files, setting) in [
        (&[STRAY_SKILL, (script, "")][..], "fileMode false"),
        (&[(".github/skills/a/skill.md", SKILL)], "ignoreCase true"),
    ] {
        let repo = on_disk(files);
        ["init -q", &format!("config core.{setting}"), "add --chmod=+x ."]
            .iter()
            .for_each(|line| drop(git(repo.path(), line)));
        is_left(&repo, "", on_disk(&[]).path(), "git mv");
    }
}

#[test]
fn a_move_leaves_no_path_that_leads_to_nothing() {
    let servers = (".github/mcp-config.json", SERVERS);
    all_is_left(&[servers, (AGENT, "---\ndescription: d\n---\nSee [them](../mcp-config.json).\n")], "names");
    all_is_left(&[servers, ("run.sh", "jq . \"$ROOT/.github/mcp-config.json\"")], "names");
    all_is_left(&[STRAY_SKILL, ("Makefile", "\tcp -r .copilot/skills/* out\n")], "names");
    all_is_left(&[STRAY_SKILL, ("run.ps1", "& .copilot\\skills\\a\\run.ps1")], "names");
    let style = (".github/instructions/my style.instruction.md", "Be brief.\n");
    all_is_left(&[style, ("README.md", "[Style](.github/instructions/my%20style.instruction.md)")], "names");
    all_is_left(&[style, ("Makefile", "\tcat .github/*/*.instruction.md\n")], "names");
    // Elsewhere this name is the same as `SKILL.md`.
    if cfg!(target_os = "linux") {
        all_is_left(
            &[(".github/skills/a/skill.md", SKILL), ("index.py", "glob('.github/skills/*/skill.md')")],
            "names",
        );
    }
    let script = (".copilot/skills/a/run.sh", "cat $(dirname $0)/../../shared.txt");
    all_is_left(&[STRAY_SKILL, script, (".copilot/shared.txt", "")], "lead elsewhere");
    all_is_left(&[("copilot-instructions.md", "See [this](docs/a.md).\n"), ("docs/a.md", "")], "lead elsewhere");

    let unrelated = on_disk(&[STRAY_SKILL, ("README.md", "Put a skill in ~/.copilot/skills/a. See docs/skills.\n")]);
    assert_eq!(fix_boldly(unrelated.path(), on_disk(&[]).path()).fixed.len(), 1);
}

#[cfg(unix)]
#[test]
fn a_move_leaves_no_link_to_nothing_here_or_in_the_home_folder() {
    use std::os::unix::fs::symlink;
    let repo = on_disk(&[("copilot-instructions.md", "Be brief.\n")]);
    symlink("copilot-instructions.md", repo.path().join("CLAUDE.md")).unwrap();
    is_left(&repo, "", on_disk(&[]).path(), "the link");

    let (repo, home) = (on_disk(&[STRAY_SKILL]), on_disk(&[(".copilot/skills/.keep", "")]));
    symlink(repo.path().join(".copilot/skills/a"), home.path().join(".copilot/skills/a")).unwrap();
    is_left(&repo, "", home.path(), "no longer load");
}

#[test]
fn a_fix_after_which_something_stops_working_is_dropped_and_the_others_are_made() {
    let working_hook = (".github/hooks/b.json", r#"{"hooks": {"sessionStart": [{"bash": "true"}]}}"#);
    for (harmful, code) in [
        (
            (".github/hooks/a.json", r#"{"hooks": {"preToolUse": [{"bash": "./gone.sh"},]}}"#),
            DiagnosticCode::HookDeniesAll,
        ),
        ((".github/mcp.json", r#"{"servers": {"db": {"command": "./gone.sh"}}}"#), DiagnosticCode::ServerCannotStart),
        ((".copilot/settings.json", r#"{"disableAllHooks": true}"#), DiagnosticCode::HidesItem),
        ((".github/skills/a/SKILL.md", "---\nname: a\ndescription: a: b\n---\n"), DiagnosticCode::HidesItem),
    ] {
        let repo = on_disk(&[harmful, working_hook, (AGENT, BAD_AGENT)]);
        let outcome = fix_boldly(repo.path(), on_disk(&[STRAY_SKILL]).path());
        assert_eq!((outcome.fixed.len(), outcome.obstacles[0].code), (1, code), "{outcome:#?}");
        assert_eq!(fs::read_to_string(repo.path().join(harmful.0)).unwrap(), harmful.1);
    }
}

#[test]
fn what_its_author_switches_off_is_not_lost() {
    let repo = on_disk(&[(".github/mcp.json", r#"{"mcpServers": {"db": {"command": "db", "enabled": false}}}"#)]);
    assert_eq!(fix_boldly(repo.path(), on_disk(&[]).path()).fixed.len(), 1);
}

#[test]
fn a_file_is_not_moved_to_where_copilot_would_drop_it() {
    let (tree, home) = (on_disk(&[(".copilot/agents/a.agent.md", "---\nname: a\n---\nHelp.")]), on_disk(&[]));
    is_left(&tree, ".", home.path(), "`description`");
}

#[test]
fn a_switch_is_taken_out_of_its_wrapper() {
    let settings = (".github/copilot/settings.json", r#"{"copilot": {"disabledMcpServers": ["db"]}}"#);
    let (tree, home) = (on_disk(&[settings, (".mcp.json", SERVERS)]), on_disk(&[]));
    let outcome = fix_boldly(tree.path(), home.path());
    assert!(outcome.fixed.len() == 1 && outcome.report.passed, "{outcome:#?}");
}
