//! What is skipped is what git itself ignores.

use std::path::Path;
use std::process::Command;

use kendex_copilot::check::{CheckOptions, check};

use super::{BAD_AGENT, faults, on_disk};

pub(super) fn git(folder: &Path, arguments: &str) -> String {
    let mut git = Command::new("git");
    git.current_dir(folder).env("GIT_CONFIG_GLOBAL", "").env("XDG_CONFIG_HOME", folder).args(arguments.split(' '));
    let output = git.output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

fn faulty_files(folder: &Path) -> Vec<String> {
    let found = faults(&check(folder, &CheckOptions::default()).unwrap());
    found.iter().map(|fault| fault.split(' ').next().unwrap().to_owned()).collect()
}

const FOLDERS: [&str; 8] = ["", "build/", "src/build/", "src/keep/", "site/a/b/", "{a,b}/", "a/", "forced/"];

#[test]
fn check_and_git_agree_on_what_is_ignored() {
    let agents = FOLDERS.map(|folder| format!("{folder}.github/agents/bad.agent.md"));
    for (top, nested, format) in [
        ("build\n", "", "--index-version=2"),
        ("/build/\r\nforced/\r\n", "keep\n", "--index-version=4"),
        ("\u{feff}src/*\n!src/keep\n", "", "--index-version=3"),
        ("src/\n!src/keep/\n", "!*\n", "--index-version=2"),
        ("build/  \n# a\n", "!build\n", "--index-version=2"),
        ("site/**/b\n{a,b}\n", "/.github\n", "--index-version=4"),
        ("*.md\n!/a/**\n", "", "--index-version=4"),
        ("*\n", "", "--index-version=2"),
        ("forced\n[[:alpha:]]\n", "", "--split-index"),
        (".github/agents/\n[a-c]uild\n[\n", "**/agents/*\n", "--index-version=2"),
    ] {
        let mut files = Vec::from_iter(agents.iter().map(|path| (path.as_str(), BAD_AGENT)));
        files.extend([(".gitignore", top), ("src/.gitignore", nested), ("forced/.github/agents-too", "")]);
        let folder = on_disk(&files);
        git(folder.path(), if format.ends_with('3') { "init -q --object-format=sha256" } else { "init -q" });
        git(folder.path(), "add --force forced");
        git(folder.path(), &format!("update-index {format}"));

        let listed = git(folder.path(), "ls-files --cached --others --exclude-standard");
        let mut expected: Vec<_> = listed.lines().filter(|path| path.ends_with(".agent.md")).collect();
        expected.sort_by_key(|path| Path::new(*path));
        assert_eq!(faulty_files(folder.path()), expected, "{top:?} and {nested:?}");
    }
}

#[test]
fn a_persons_own_files_and_other_repositories_are_skipped() {
    let folder = on_disk(&[
        (".gitignore", "settings.local.json\n"),
        (".github/copilot/settings.local.json", "{"),
        (".mcp.json", "{"),
        ("vendor/lib/.git", "gitdir: ../../.git/modules/lib\n"),
        ("vendor/lib/.github/agents/bad.agent.md", BAD_AGENT),
    ]);
    git(folder.path(), "init -q");
    assert_eq!(faulty_files(folder.path()), [".mcp.json"]);
    std::fs::create_dir_all(folder.path().join(".git/info")).unwrap();
    std::fs::write(folder.path().join(".git/info/exclude"), ".mcp.json\n").unwrap();
    assert_eq!(faulty_files(folder.path()), [""; 0]);
}

#[test]
fn a_subfolder_is_judged_alone_with_paths_from_the_root() {
    let folder =
        on_disk(&[(".gitignore", "out\n"), (".mcp.json", "{"), ("api/.mcp.json", "{"), ("out/.mcp.json", "{")]);
    git(folder.path(), "init -q");
    assert_eq!(faulty_files(&folder.path().join("api")), ["api/.mcp.json"]);
    // Whoever names an ignored folder wants it checked, not called clean.
    assert_eq!(faulty_files(&folder.path().join("out")), [".mcp.json"]);
}

#[test]
fn a_worktree_shares_the_excludes_and_the_letter_case_of_its_checkout() {
    let folder = on_disk(&[("main/README.md", "")]);
    let (main, tree) = (folder.path().join("main"), folder.path().join("tree"));
    for line in ["init -q", "add .", "-c user.name=a -c user.email=a@a.test commit -qm a", "worktree add -q ../tree"] {
        git(&main, line);
    }
    std::fs::write(tree.join(".mcp.json"), "{").unwrap();
    std::fs::create_dir_all(main.join(".git/info")).unwrap();
    std::fs::write(main.join(".git/info/exclude"), ".MCP.json\n").unwrap();
    for (ignores_case, expected) in [(false, &[".mcp.json"][..]), (true, &[])] {
        git(&main, &format!("config core.ignoreCase {ignores_case}"));
        assert_eq!(faulty_files(&tree), expected);
    }
}

#[cfg(unix)]
#[test]
fn where_git_does_not_trust_the_disk_its_index_says_what_is_executable() {
    let servers = r#"{"mcpServers": {"notes": {"command": "./serve.sh"}}}"#;
    let folder = on_disk(&[(".mcp.json", servers), ("serve.sh", "#!/bin/sh\n")]);
    for line in ["init -q", "config core.fileMode false", "add ."] {
        git(folder.path(), line);
    }
    assert_eq!(faulty_files(folder.path()), [".mcp.json"]);
    git(folder.path(), "update-index --chmod=+x serve.sh");
    assert_eq!(faulty_files(folder.path()), [""; 0]);
}

#[cfg(unix)]
#[test]
fn a_run_bit_that_is_not_committed_does_not_count() {
    use std::os::unix::fs::PermissionsExt;
    let servers = r#"{"mcpServers": {"notes": {"command": "./serve.sh"}}}"#;
    let folder = on_disk(&[(".mcp.json", servers), ("serve.sh", "#!/bin/sh\n")]);
    git(folder.path(), "init -q");
    git(folder.path(), "add .");
    std::fs::set_permissions(folder.path().join("serve.sh"), PermissionsExt::from_mode(0o755)).unwrap();
    assert_eq!(faulty_files(folder.path()), [".mcp.json"]);
    git(folder.path(), "add .");
    assert_eq!(faulty_files(folder.path()), [""; 0]);
}

#[test]
fn an_ignored_script_is_missing_unless_a_build_plainly_makes_it() {
    for (command, script, beside, is_missing) in [
        ("bash bin/gate.sh", "bin/gate.sh", ("README.md", ""), true),
        ("bash build/gate.sh", "build/gate.sh", ("package.json", "{}"), true),
        ("node bin/gate.js", "bin/gate.js", ("package.json", "{}"), true),
        ("python3 -m bin.gate", "bin/gate.py", ("README.md", ""), true),
        ("bash bin/gate.sh", "bin/gate.sh", ("Makefile", "bin/gate.sh: gate.in\n"), false),
        ("node bin/gate.js", "bin/gate.js", ("tsconfig.json", "{}"), false),
        ("node build/gate.js", "build/gate.js", ("README.md", ""), false),
    ] {
        let hooks = format!(r#"{{"hooks": {{"agentStop": [{{"command": "{command}"}}]}}}}"#);
        let files = [(".github/hooks/h.json", hooks.as_str()), (".gitignore", "bin/\nbuild/\n"), beside, (script, "")];
        let folder = on_disk(&files);
        git(folder.path(), "init -q");
        assert_eq!(faulty_files(folder.path()).len(), usize::from(is_missing), "{command} {beside:?}");
        git(folder.path(), &format!("add --force {script}"));
        assert_eq!(faulty_files(folder.path()), [""; 0], "{command} {beside:?}");
    }
}
