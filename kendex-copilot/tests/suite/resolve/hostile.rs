//! Each hostile file costs one diagnostic and its own item. A hang shows as a test that never ends.

use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::{fs, io};

use kendex_copilot::files::{Disk, FileKind, FileSystem};
use kendex_copilot::{HookEvent, Options, State, Status, Workspace, resolve, resolve_in};

use super::case::Case;
use super::{AGENT, HOOK, options_with, problems, state_with};

/// Spoils one path of a healthy tree, and gives the problems that follow.
fn spoil(relative: &str, make: impl FnOnce(&Path)) -> Vec<String> {
    let case = Case::named("directories/all-four");
    let path = case.cwd.join(relative);
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    make(&path);
    let state = case.state();
    assert_eq!(active_skills(&state), ["control", "team"]);
    problems(&state).iter().map(|problem| problem.replace(&format!("{}/", case.cwd.display()), "")).collect()
}

fn active_skills(state: &State) -> Vec<&str> {
    state.skills.iter().filter(|skill| skill.status == Status::Active).map(|skill| skill.name.as_str()).collect()
}

const EVERY_READER: [&str; 9] = [
    ".github/agents/x.md",
    ".github/skills/x/SKILL.md",
    ".github/instructions/x.instructions.md",
    ".github/hooks/x.json",
    ".claude/commands/x.md",
    ".claude/settings.json",
    ".github/allowed_models.txt",
    ".mcp.json",
    "AGENTS.md",
];

#[test]
fn pipes_and_huge_files() {
    for relative in EVERY_READER {
        let pipe = |path: &Path| assert!(std::process::Command::new("mkfifo").arg(path).status().unwrap().success());
        assert_eq!(spoil(relative, pipe), [format!("unreadable {relative}")]);
        let huge = |path: &Path| fs::File::create(path).unwrap().set_len(4 << 30).unwrap();
        assert_eq!(spoil(relative, huge), [format!("limit-exceeded {relative}")]);
    }
    assert_eq!(
        spoil(".github/agents/x.md", |path| symlink("/dev/zero", path).unwrap()),
        ["unreadable .github/agents/x.md"]
    );
}

#[test]
fn documents_that_blow_up() {
    let aliases: String =
        (1..40).map(|level| format!("a{level}: &a{level} [*a{0}, *a{0}, *a{0}]\n", level - 1)).collect();
    let long_aliased = format!("a: &a {}\nb:\n{}", "x".repeat(400_000), "- *a\n".repeat(50_000));
    for yaml in [
        format!("a0: &a0 x\n{aliases}"),
        long_aliased,
        format!("a: {}", "[".repeat(900_000)),
        format!("a:\n{}x", "- ".repeat(5_000)),
    ] {
        let write = |path: &Path| fs::write(path, format!("---\ndescription: x\n{yaml}\n---\n")).unwrap();
        assert_eq!(spoil(".github/agents/x.md", write), ["limit-exceeded .github/agents/x.md"]);
    }
    let many_hooks = format!(r#"{{"hooks": {{"agentStop": [{}{{"bash": "x"}}]}}}}"#, r#"{"bash": "x"},"#.repeat(3_000));
    for json in ["[".repeat(2_000_000), format!(r#"{{"a": {}{}}}"#, "[".repeat(200), "]".repeat(200)), many_hooks] {
        assert_eq!(
            spoil(".github/hooks/x.json", |path| fs::write(path, json).unwrap()),
            ["limit-exceeded .github/hooks/x.json"]
        );
    }
    // Of a broken agent only the error stays, and the note that findings were left out.
    let unknown_keys: String = (0..20_000).map(|key| format!("k{key}: 1\n")).collect();
    let state = state_with(&[("/repo/.github/agents/x.md", &format!("---\n{unknown_keys}description: 1\n---\n"))]);
    assert_eq!(
        (state.diagnostics.len(), problems(&state)),
        (2, vec!["wrong-type /repo/.github/agents/x.md".to_owned()])
    );
}

/// The folder of agents holds copies of one text, and after them an ordinary agent. An ordinary hook is read later still.
fn crowded_with(copies: usize, yaml: &str) -> Options {
    let text = format!("---\ndescription: x\n{yaml}\n---\n");
    let mut options = options_with(&[("/repo/.github/agents/z.md", AGENT), ("/repo/.github/hooks/a.json", HOOK)]);
    options
        .overlay
        .extend((0..copies).map(|copy| (format!("/repo/.github/agents/{copy}.md").into(), Some(text.clone()))));
    options
}

/// Its many commas make it look costly, though it is quick to parse.
fn commas(count: usize) -> String {
    format!("# {}", ",".repeat(count))
}

#[test]
fn many_costly_files_cost_only_their_own_kind() {
    let state = resolve("/repo", &crowded_with(10, &commas(100_000))).unwrap();
    let refused = Vec::from_iter((5..10).map(|copy| format!("limit-exceeded /repo/.github/agents/{copy}.md")));
    assert_eq!(problems(&state), refused);
    assert_eq!([state.agents[4].status, state.agents[10].status, state.hooks[0].status], [Status::Active; 3]);
}

#[test]
fn files_of_endless_lines_count_as_costly() {
    let state = resolve("/repo", &crowded_with(10, &format!("---{}", "\n".repeat(1_000_000)))).unwrap();
    assert_eq!(problems(&state), ["limit-exceeded /repo/.github/agents/9.md"]);
    assert_eq!(state.agents[10].status, Status::Active);
}

#[test]
fn a_crowded_folder_costs_only_its_own_rest() {
    let state = resolve("/repo", &crowded_with(150, &commas(9_000))).unwrap();
    assert!((100..150).contains(&state.agents.len()), "{}", state.agents.len());
    assert!(
        matches!(problems(&state).as_slice(), [problem] if problem.starts_with("limit-exceeded /repo/.github/agents/"))
    );
    assert_eq!(state.hooks[0].status, Status::Active);
}

#[test]
fn one_large_file_shared_by_many_plugins_is_not_parsed_for_each() {
    let entries: Vec<_> = (0..200).map(|index| format!(r#"{{"name": "p{index}", "source": "p"}}"#)).collect();
    let catalog = format!(r#"{{"name": "m", "owner": {{"name": "o"}}, "plugins": [{}]}}"#, entries.join(","));
    let marketplace = r#"{"extraKnownMarketplaces": {"m": {"source": {"source": "directory", "path": "."}}}}"#;
    let hooks = format!(r#"{{"hooks": {{"agentStop": [{}{{"bash": "x"}}]}}}}"#, r#"{"bash": "x"},"#.repeat(999));
    let state = state_with(&[
        ("/repo/.claude/settings.json", marketplace),
        ("/repo/marketplace.json", &catalog),
        ("/repo/p/hooks.json", &hooks),
    ]);
    assert!((1_000..20_000).contains(&state.hooks.len()), "{}", state.hooks.len());
}

#[test]
fn a_workspace_past_the_bound_on_work_still_equals_a_full_resolve() {
    let mut options = crowded_with(6, &commas(100_000));
    let mut workspace = Workspace::new("/repo", &options).unwrap();
    let costly = options.overlay[Path::new("/repo/.github/agents/0.md")].clone().unwrap();
    for (text, refused) in [(costly.as_str(), 1), (AGENT, 0), (&costly, 1)] {
        workspace.set_text(".github/agents/0.md", text);
        options.overlay.insert("/repo/.github/agents/0.md".into(), Some(text.into()));
        let state = workspace.state().unwrap();
        assert_eq!((problems(&state).len(), &state), (refused, &resolve("/repo", &options).unwrap()));
    }
}

#[test]
fn patterns_that_blow_up() {
    let hook =
        |pattern: &str| format!(r#"{{"hooks": {{"preToolUse": [{{"command": "x", "matcher": "{pattern}"}}]}}}}"#);
    let subject = format!("{}!", "a".repeat(60));
    // Past the step limit, as in the second, a hook counts as firing.
    for (pattern, fires) in [("(a+)+", 0), ("(?:(?=a)a|a)*(?=b)", 1), ("((a{1000}){1000}){1000}", 1)] {
        let state = state_with(&[("/repo/.github/hooks/a.json", &hook(pattern))]);
        assert_eq!(
            (state.hooks[0].status, state.hooks_for(HookEvent::PreToolUse, Some(&subject)).len()),
            (Status::Active, fires),
            "{pattern}"
        );
    }
    let nested = |depth| hook(&format!("{}{}", "(".repeat(depth), ")".repeat(depth)));
    for depth in [2_000, 50_000] {
        assert_eq!(
            problems(&state_with(&[("/repo/.github/hooks/a.json", &nested(depth))])),
            ["invalid-matcher /repo/.github/hooks/a.json"]
        );
    }

    for (glob, flagged) in [("{a,b}".repeat(60), 0), ("{a,".repeat(20_000), 1), ("*a".repeat(500) + "b", 0)] {
        let options = options_with(&[(
            "/repo/.claude/rules/a.md",
            &format!("---\npaths: ['{}']\n---\nText", glob.replace('{', "\\x7b")).replace('\'', "\""),
        )]);
        let state = resolve("/repo", &options).unwrap();
        assert_eq!((problems(&state).len(), state.instructions_for(&subject)), (flagged, vec![]));
    }
}

#[test]
fn lists_that_blow_up() {
    let folders = format!(r#"{{"skillDirectories": [{}"."]}}"#, r#"".","#.repeat(5_000));
    let settings = "/repo/.github/copilot/settings.json";
    assert_eq!(problems(&state_with(&[(settings, &folders)])), [format!("limit-exceeded {settings}")]);

    let names = format!(r#"{{"disabledSkills": [{}"a"]}}"#, r#""a","#.repeat(10_000));
    assert_eq!(problems(&state_with(&[(settings, &names)])), [format!("limit-exceeded {settings}")]);

    let entries: Vec<_> = (0..2_001).map(|index| format!(r#"{{"name": "p{index}", "source": "."}}"#)).collect();
    let catalog = format!(r#"{{"name": "m", "owner": {{"name": "o"}}, "plugins": [{}]}}"#, entries.join(","));
    let marketplace = r#"{"extraKnownMarketplaces": {"m": {"source": {"source": "directory", "path": "."}}}}"#;
    let state = state_with(&[(settings, marketplace), ("/repo/marketplace.json", &catalog)]);
    assert_eq!(problems(&state), ["limit-exceeded /repo/marketplace.json"]);
}

#[test]
fn loops_and_fans_of_links() {
    assert_eq!(spoil(".github/skills/loop", |path| symlink("..", path).unwrap()).len(), 0);
    assert_eq!(
        spoil(".github/agents/self.md", |path| symlink("self.md", path).unwrap()),
        ["unreadable .github/agents/self.md"]
    );
    let fan = |path: &Path| {
        for level in 0..30 {
            fs::create_dir_all(path.join(level.to_string())).unwrap();
            ["a", "b", "c"].iter().for_each(|name| {
                symlink(format!("../{}", (level + 1) % 30), path.join(format!("{level}/{name}"))).unwrap()
            });
        }
    };
    assert_eq!(spoil(".github/hooks/fan", fan).len(), 0);
}

#[cfg(target_os = "linux")]
#[test]
fn a_name_that_is_not_utf8() {
    let write = |path: &Path| fs::write(path.with_file_name(OsStr::from_bytes(b"caf\xe9.md")), AGENT).unwrap();
    assert_eq!(spoil(".github/agents/x", write), ["invalid-encoding .github/agents/caf\u{fffd}.md"]);
}

/// The disk, with something done just before each listing or read.
struct Meddling<F>(F);

impl<F: Fn(&Path) -> io::Result<()> + Send + Sync> FileSystem for Meddling<F> {
    fn kind(&self, path: &Path) -> io::Result<FileKind> {
        Disk.kind(path)
    }

    fn list(&self, path: &Path) -> io::Result<Vec<(OsString, FileKind)>> {
        self.0(path).and_then(|()| Disk.list(path))
    }

    fn read(&self, path: &Path, limit: u64) -> io::Result<Vec<u8>> {
        self.0(path).and_then(|()| Disk.read(path, limit))
    }

    fn canonicalize(&self, path: &Path) -> io::Result<PathBuf> {
        Disk.canonicalize(path)
    }

    fn read_within(&self, path: &Path, root: &Path, limit: u64) -> io::Result<Vec<u8>> {
        self.0(path).and_then(|()| Disk.read_within(path, root, limit))
    }
}

#[test]
fn a_folder_that_may_not_be_listed() {
    let case = Case::named("directories/all-four");
    let closed = case.cwd.join(".github/skills/control");
    let files =
        Meddling(|path: &Path| if path == closed { Err(io::ErrorKind::PermissionDenied.into()) } else { Ok(()) });
    let state = resolve_in(&files, &case.cwd, &case.options).unwrap();
    assert_eq!(
        (active_skills(&state), problems(&state)),
        (vec!["team"], vec![format!("unreadable {}", closed.display())])
    );
}

#[test]
fn a_link_retargeted_after_discovery_is_not_read() {
    let case = Case::named("directories/all-four");
    let (skill, outside) = (case.cwd.join("vendor/team/skills/team/SKILL.md"), case.root.join("outside.md"));
    fs::write(&outside, "---\ndescription: From outside\n---\n").unwrap();
    let retarget =
        |path: &Path| if path == skill { fs::remove_file(path).and_then(|()| symlink(&outside, path)) } else { Ok(()) };
    let state = resolve_in(&Meddling(retarget), &case.cwd, &case.options).unwrap();
    assert_eq!(
        (active_skills(&state), problems(&state)),
        (vec!["control"], vec![format!("unreadable {}", skill.display())])
    );
    assert!(!format!("{state:?}").contains("From outside"));
}

#[test]
fn unrelated_folders_are_never_listed() {
    let case = Case::named("directories/all-four");
    fs::create_dir_all(case.cwd.join("node_modules/package")).unwrap();
    let files = Meddling(|path: &Path| {
        assert!(!path.starts_with(case.cwd.join("node_modules")), "{}", path.display());
        Ok(())
    });
    assert_eq!(active_skills(&resolve_in(&files, &case.cwd, &case.options).unwrap()), ["control", "team"]);
}

fn in_memory(files: impl IntoIterator<Item = (String, String)>) -> kendex_copilot::Options {
    let mut options = kendex_copilot::Options::default();
    (options.in_memory, options.trust_folder) = (true, true);
    options.overlay.extend(files.into_iter().map(|(path, text)| (path.into(), Some(text))));
    options
}

#[test]
fn the_edits_of_a_state_are_bounded_however_many_escapes_are_bad() {
    let edits = |files: usize, escapes| {
        let text = format!(r#"{{"hooks": {{}}, "a": "{}"}}"#, r"\x".repeat(escapes));
        let options = in_memory((0..files).map(|number| (format!(".github/hooks/{number}.json"), text.clone())));
        let findings = kendex_copilot::resolve("/repo", &options).unwrap().diagnostics;
        assert!(findings.iter().any(|finding| finding.code == kendex_copilot::DiagnosticCode::InvalidJson));
        findings.iter().flat_map(|finding| &finding.edits).map(|edit| edit.text_edits.len()).sum::<usize>()
    };
    assert_eq!([edits(1, 5_000), edits(1, 1_000_000)], [5_000, 0]);
    assert!(edits(100, 5_000) <= 250_000);
}

#[test]
fn a_huge_ignore_file_is_followed_or_reported() {
    let codes = |lines: usize, line: fn(usize) -> String| {
        let list = (0..lines).map(line).collect::<String>() + "*.agent.md\n!kept.*\n";
        let names = (0..600).map(|number| format!("{number}")).chain(["kept".into()]);
        let agents = names.map(|name| (format!(".github/agents/{name}.agent.md"), "---\n{\n---\n".into()));
        let mut options = kendex_copilot::check::CheckOptions::default();
        (options.in_memory, options.overlay) = (true, in_memory(agents.chain([(".gitignore".into(), list)])).overlay);
        let findings = kendex_copilot::check::check("/repo", &options).unwrap().diagnostics;
        Vec::from_iter(findings.iter().map(|finding| finding.code.to_string()))
    };
    assert_eq!(codes(100_000, |number| format!("**/made-{number}/*.o\n")), ["invalid-yaml"]);
    assert!(codes(1_000, |number| format!("[x]{number}{}\n", "x".repeat(4_000))).contains(&"limit-exceeded".into()));
}
