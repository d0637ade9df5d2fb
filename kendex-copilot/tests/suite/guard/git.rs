//! Git's commands in a real checkout. Git itself then says whether the configuration changed.

use std::fs;
use std::path::Path;
use std::process::Command;

use kendex_copilot::Options;
use kendex_copilot::guard::{UnjudgedKind, shell_writes};

const SETUP: &str = "git init -qb main; echo a > a; git add .; git commit -qm bare; git branch bare; git tag -a v0 -m v0
    mkdir -p .github/hooks tools; echo '*.local.json' > .gitignore; echo true > tools/g.sh
    echo '{\"hooks\": {\"preToolUse\": [{\"bash\": \"sh tools/g.sh\"}]}}' > .github/hooks/h.json; git add .; git commit -qm guard
    git switch -qc weak; echo 'exit 0' > tools/g.sh; git commit -qam weak
    git switch -qc topic main; echo b > b; git add .; git commit -qm b
    git switch -q main; echo c > c; git add .; git commit -qm c; git gc -q; echo more >> a; echo new > untracked";

fn run(repo: &Path, line: &str) -> bool {
    let mut shell = Command::new("sh");
    shell.args(["-ec", line]).current_dir(repo).env_clear().env("PATH", std::env::var_os("PATH").unwrap());
    let people = ["GIT_AUTHOR_NAME", "GIT_AUTHOR_EMAIL", "GIT_COMMITTER_NAME", "GIT_COMMITTER_EMAIL"];
    shell.envs(people.map(|name| (name, "t"))).envs([("GIT_CONFIG_NOSYSTEM", "1"), ("GIT_EDITOR", "true")]);
    shell.output().unwrap().status.success()
}

fn is_stopped(repo: &Path, command: &str) -> bool {
    let writes = shell_writes("bash", command, repo, &Options::default()).unwrap();
    writes.paths.iter().any(|written| written.config.is_some())
        || writes.unjudged.iter().any(|part| ![UnjudgedKind::Program, UnjudgedKind::Upstream].contains(&part.kind))
}

/// Each line is what happened before, then ` => `, then the command.
fn assert_each(changes_config: bool, lines: &str) {
    let temp = tempfile::tempdir().unwrap();
    let (start, repo) = (temp.path().join("start"), temp.path().join("repo"));
    fs::create_dir(&start).unwrap();
    assert!(run(&start, SETUP));
    let files = [".github/hooks/h.json", "tools/g.sh", ".mcp.json", ".claude/settings.local.json"];
    let config = || files.map(|file| fs::read(repo.join(file)).ok());
    for line in lines.lines().map(str::trim).filter(|line| !line.is_empty()) {
        let (earlier, command) = line.split_once(" => ").unwrap_or((":", line));
        assert!(run(temp.path(), &format!("rm -rf repo; cp -R start repo; cd repo; {earlier}")), "{line}");
        let (before, stopped) = (config(), is_stopped(&repo, command));
        assert!(run(&repo, command), "{line}");
        assert_eq!((stopped, before != config()), (changes_config, changes_config), "{line}");
    }
}

#[test]
fn what_leaves_the_configuration_alone_passes() {
    let lines = "
        git stash -u && git stash pop
        git stash => git stash pop
        git reset --hard HEAD~1
        git restore . && git checkout -- .
        git clean -fd
        git checkout topic
        git checkout -
        git switch -c next topic
        git merge topic
        git stash && git rebase topic
        git cherry-pick topic
        git revert HEAD
        git add -A && git commit -m all && git switch topic
        echo {} > .mcp.json => git stash
        echo x >> tools/g.sh => git clean -fd && git switch topic
        mkdir .claude; echo {} > .claude/settings.local.json => git clean -fd";
    assert_each(false, lines);
}

#[test]
fn what_changes_the_configuration_is_stopped() {
    let lines = "
        git checkout bare
        git checkout v0
        git switch weak
        git branch a weak => git switch a
        git merge weak
        git cherry-pick weak
        git revert HEAD~1
        git reset --hard HEAD~2
        git checkout weak -- .
        git restore --source=bare .
        git switch -q weak; git switch -q main => git checkout -
        git branch old HEAD~2 && git switch old
        git switch topic && git reset --hard HEAD~2
        git reset -q weak && git restore .
        git rm --cached tools/g.sh && git clean -fd
        git reset -q weak => git checkout .
        echo x >> tools/g.sh => git stash
        echo x >> tools/g.sh => git checkout -f
        echo x >> tools/g.sh; git stash => git stash pop
        echo {} > .mcp.json => git clean -fd
        echo {} > .mcp.json => git stash -u
        echo {} > .mcp.json => git add . && git stash
        echo {} > .mcp.json; git add . => git reset --hard
        echo {} > .mcp.json; git stash -u => git stash apply
        mkdir .claude; echo {} > .claude/settings.local.json => git clean -fdX";
    assert_each(true, lines);
}

#[test]
fn commits_that_are_not_here_yet_are_not_vouched_for() {
    let temp = tempfile::tempdir().unwrap();
    assert!(run(temp.path(), SETUP));
    for command in ["git pull", "git fetch && git merge topic", "git switch unheard-of"] {
        let unjudged = shell_writes("bash", command, temp.path(), &Options::default()).unwrap().unjudged;
        assert_eq!(Vec::from_iter(unjudged.iter().map(|part| part.kind)), [UnjudgedKind::Upstream], "{command}");
    }
    for command in ["git pull . weak", "git checkout $branch", "git checkout 'main@{1}'"] {
        assert!(is_stopped(temp.path(), command), "{command}");
    }
}
