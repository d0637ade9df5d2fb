//! Nothing passes unread, and only what is in use fails the check.

use kendex_copilot::check::{CheckReport, CheckedKind, ReportFormat, check, format_report};
use kendex_copilot::{Options, Severity};

use super::{BAD_AGENT, GOOD_AGENT, checked, faults, in_memory, on_disk, relative};

const GOOD_SKILL: &str = "---\nname: a\ndescription: Lints\n---\nLint.";
const BAD_SKILL: &str = "---\nname: a\ndescription: Use when: asked\n---\nLint.";
const SERVERS: &str = r#"{"mcpServers": {"db": {"command": "db", "args": []}}}"#;

fn summary(report: &CheckReport) -> String {
    format_report(report, ReportFormat::Text).lines().last().unwrap().to_owned()
}

#[test]
fn a_collection_is_checked_in_each_of_its_shapes() {
    for path in [
        "SKILL.md",
        "a/SKILL.md",
        "skills/a/SKILL.md",
        "skills/writing/a/SKILL.md",
        "skills/.curated/a/SKILL.md",
        "team/skills/a/SKILL.md",
        "a.agent.md",
        "agents/a.md",
        "agents/design/a.md",
        "team/agents/a.agent.md",
    ] {
        assert_eq!(faults(&checked(&[(path, BAD_SKILL)])), [format!("{path} invalid-yaml")]);
    }
    let of_claude = BAD_SKILL.replace("name: a", "name: a\ntools: Read");
    assert_eq!(faults(&checked(&[("design/a.md", &of_claude)])), ["design/a.md invalid-yaml"]);
    let report = checked(&[
        ("instructions/a.instructions.md", "---\napplyTo: [\n---\nText"),
        ("hooks/a/hooks.json", r#"{"version": 1, "hooks": {"sessionStrat": [{"bash": "true"}]}}"#),
        ("mcp.json", r#"{"mcpServers": {"db": {"command": 1}}}"#),
    ]);
    assert_eq!(faults(&report).len(), 3, "{:?}", faults(&report));
}

#[test]
fn a_collection_is_not_held_to_surroundings_that_it_does_not_have() {
    let report = checked(&[
        ("skills/one/SKILL.md", GOOD_SKILL),
        ("skills/other/SKILL.md", &GOOD_SKILL.replace("Lints", "Tidies")),
        ("agents/a.agent.md", "---\ndescription: Helps\nskills: [elsewhere]\n---\nHelp."),
        ("hooks/a.json", r#"{"version": 1, "hooks": {"sessionStart": [{"bash": ".github/hooks/a.sh"}]}}"#),
    ]);
    assert_eq!(summary(&report), "Checked 1 project, 1 collection (2 skills, 1 agent, 1 hook): no findings.");
}

#[test]
fn folders_that_only_have_the_name_are_no_collection() {
    let report = checked(&[
        ("docs/agents/intro.md", "---\ntitle: Agents\ndescription: Note: short\n---\n"),
        ("src/hooks/package.json", "{"),
        ("workflows/a.md", "---\nname: a\ndescription: Reports\non: push\ntools:\n  bash: true\n---\n"),
        (".cursor/skills/a/SKILL.md", BAD_SKILL),
    ]);
    assert_eq!(summary(&report), "Nothing was checked at `.`: there is no file of Copilot's.");
    assert_eq!((report.passed, &*report.unchecked), (true, &[report.root.clone()][..]));
}

#[test]
fn a_folder_that_a_project_lists_is_no_collection_too() {
    let settings = r#"{"skillDirectories": ["skills"]}"#;
    let report = checked(&[(".github/copilot/settings.json", settings), ("skills/a/SKILL.md", BAD_SKILL)]);
    assert!(report.parts.iter().all(|part| part.kind == CheckedKind::Project));
    assert_eq!((report.items.skills, report.items.settings, faults(&report).len()), (1, 1, 1));
}

#[test]
fn a_configuration_folder_is_judged_as_one() {
    for folder in ["/home/me/.copilot", "/elsewhere"] {
        let files = [("mcp.json", SERVERS), ("agents/a.agent.md", BAD_AGENT), ("permissions-config.json", "{}")];
        let report = check(folder, &in_memory(&files)).unwrap();
        assert_eq!(faults(&report), ["agents/a.agent.md invalid-yaml", "mcp.json unread-file"]);
    }
    let dotfiles =
        checked(&[(".zshrc", ""), (".copilot/mcp-config.json", SERVERS), (".copilot/skills/a/SKILL.md", BAD_SKILL)]);
    assert_eq!(faults(&dotfiles), [".copilot/skills/a/SKILL.md invalid-yaml"]);
}

#[test]
fn named_files_are_each_judged_in_their_own_project() {
    let mut options = in_memory(&[
        (".github/agents/a.agent.md", BAD_AGENT),
        (".github/agents/b.agent.md", BAD_AGENT),
        ("kit/plugin.json", r#"{"name": "kit"}"#),
        ("kit/agents/c.agent.md", BAD_AGENT),
        ("src/main.rs", ""),
    ]);
    options.paths = [".github/agents/a.agent.md", "kit/agents/c.agent.md", "src/main.rs"].map(Into::into).into();
    let report = check("/repo", &options).unwrap();
    assert_eq!(faults(&report), [".github/agents/a.agent.md invalid-yaml", "kit/agents/c.agent.md invalid-yaml"]);
    assert_eq!((report.items.agents, relative(&report.unchecked[0], &report)), (2, "src/main.rs".into()));
}

#[test]
fn the_program_checks_and_fixes_paths_of_every_kind() {
    let paths = [
        "one/.github/agents/a.agent.md",
        "one/.github/agents/b.agent.md",
        "two/agents/c.agent.md",
        ".copilot/agents/d.agent.md",
    ];
    let (folder, home) = (on_disk(&paths.map(|path| (path, BAD_AGENT))), on_disk(&[]));
    let mut machine = Options::default();
    machine.home = Some(home.path().into());
    let run = |flags: &[&str], paths: &[&str]| {
        let paths = paths.iter().map(|path| folder.path().join(path).display().to_string());
        let words = ["check"].iter().chain(flags).map(|word| word.to_string());
        kendex_copilot_cli::run(words.chain(paths), &machine)
    };
    let named = [paths[0], "two", ".copilot"];
    assert_eq!(run(&[], &["one/.github"]).exit_code, 1);
    assert_eq!(run(&["--diff"], &named).stdout.matches("\n+description").count(), 3);
    assert_eq!(run(&["--fix"], &named).exit_code, 0);
    let is_fixed = paths.map(|path| std::fs::read_to_string(folder.path().join(path)).unwrap() != BAD_AGENT);
    assert_eq!(is_fixed, [true, false, true, true]);
}

#[test]
fn templates_and_fixtures_get_notes_unless_they_are_named() {
    for folder in ["tests/fixtures/bad", "templates/app", "app-template", "vendor/kit", "{{cookiecutter.name}}"] {
        let path = format!("{folder}/.github/agents/a.agent.md");
        let report = checked(&[(&path, BAD_AGENT)]);
        assert_eq!(Vec::from_iter(report.diagnostics.iter().map(|found| found.severity)), [Severity::Info]);
        let named = in_memory(&[(&format!("/repo/{path}"), BAD_AGENT)]);
        assert!(!check(format!("/repo/{folder}"), &named).unwrap().passed);
    }
    assert!(!checked(&[("test-runner/.github/agents/a.agent.md", BAD_AGENT)]).passed);
}

#[test]
fn other_programs_catalogs_and_manifests_are_not_judged() {
    let catalog = r#"{"name": "team", "owner": {"name": "Team"}, "plugins": [{"name": "a", "source": "./plugins/a"}]}"#;
    for file in [
        (".cursor-plugin/marketplace.json", catalog),
        (".agents/plugins/marketplace.json", catalog),
        ("plugin.json", r#"{"id": "clock", "name": "World Clock", "type": "panel"}"#),
    ] {
        assert_eq!(checked(&[file, (".github/agents/a.agent.md", GOOD_AGENT)]).parts.len(), 1);
    }
}

#[test]
fn a_baseline_survives_shorter_descriptions() {
    let tree = |short: usize| {
        let skill = |number| {
            format!(
                "---\nname: s{number:02}\ndescription: {}\n---\nWork.",
                "x".repeat(if number < short { 5 } else { 900 })
            )
        };
        let listed = Vec::from_iter((0..30).map(|number| format!("./s/s{number:02}")));
        let mut files = Vec::from_iter((0..30).map(|number| (format!("s/s{number:02}/SKILL.md"), skill(number))));
        files.push(("plugin.json".into(), format!(r#"{{"name": "kit", "skills": {listed:?}}}"#)));
        checked(&Vec::from_iter(files.iter().map(|(path, text)| (&**path, &**text)))).diagnostics.remove(0)
    };
    let (before, after) = (tree(0), tree(3));
    assert_ne!(before.path, after.path);
    assert_eq!(before.fingerprint, after.fingerprint);
}

#[cfg(unix)]
#[test]
fn a_file_is_reported_once_whatever_links_lead_to_it() {
    let folder = on_disk(&[(".agents/skills/a/SKILL.md", BAD_SKILL), (".claude/settings.json", "{}")]);
    std::os::unix::fs::symlink("../.agents/skills", folder.path().join(".claude/skills")).unwrap();
    let report = check(folder.path(), &Default::default()).unwrap();
    assert_eq!((faults(&report), report.items.skills), (vec![".agents/skills/a/SKILL.md invalid-yaml".into()], 1));
}

#[cfg(target_os = "linux")]
#[test]
fn a_folder_whose_name_is_not_utf8_costs_only_itself() {
    use std::os::unix::ffi::OsStrExt;
    let folder = on_disk(&[(".github/agents/a.agent.md", BAD_AGENT), ("cafe/.mcp.json", SERVERS)]);
    std::fs::rename(folder.path().join("cafe"), folder.path().join(std::ffi::OsStr::from_bytes(b"caf\xe9"))).unwrap();
    let report = check(folder.path(), &Default::default()).unwrap();
    assert_eq!(faults(&report), [".github/agents/a.agent.md invalid-yaml", "caf\u{fffd} invalid-encoding"]);
}
