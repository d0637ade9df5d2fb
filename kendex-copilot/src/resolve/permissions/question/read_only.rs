//! The commands that Copilot runs without asking (cases/permissions/read-only-commands).
//!
//! This is Copilot's judgement, not ours: it takes `git branch -D` for a command that only reads.

#[rustfmt::skip]
const ALWAYS: &[&str] = &[
    "basename", "cal", "cat", "cd", "cut", "df", "diff", "dirname", "du", "echo", "expr", "false", "file", "free",
    "grep", "groups", "head", "hostname", "id", "ls", "nl", "printenv", "ps", "pwd", "readlink", "realpath", "set",
    "stat", "tail", "top", "tr", "true", "type", "uname", "uniq", "uptime", "wc", "whatis", "whereis", "which", "whoami",
    "git blame", "git branch", "git describe", "git diff", "git grep", "git log", "git ls-files", "git ls-remote",
    "git rev-parse", "git shortlog", "git show", "git status", "git tag", "gh help", "gh search", "gh status",
];

/// Each with the options that make it write or start a program.
const UNLESS: &[(&str, &[&str])] = &[
    ("date", &["-s", "--set"]),
    ("find", &["-delete", "-exec", "-execdir", "-ok", "-okdir", "-fls", "-fprint", "-fprint0", "-fprintf"]),
    ("rg", &["--pre"]),
    ("sort", &["-o", "--output", "--compress-program"]),
];

/// Each with the actions that only read. Without an action it only prints help or a list.
const WITH_ACTION: &[(&str, &[&str])] = &[
    ("git remote", &["show", "get-url"]),
    ("gh auth", &["status"]),
    ("gh gist", &["list", "view"]),
    ("gh issue", &["list", "view", "status"]),
    ("gh pr", &["list", "view", "status", "diff", "checks"]),
    ("gh release", &["list", "view"]),
    ("gh repo", &["list", "view"]),
    ("gh run", &["list", "view"]),
    ("gh workflow", &["list", "view"]),
];

/// `name` has the sub-command, and `arguments` are all words after the program.
pub(super) fn is_read_only(name: &str, arguments: &[&str]) -> bool {
    let row = |table: &[(&str, &'static [&'static str])]| {
        table.iter().find(|(known, _)| *known == name).map(|(_, words)| *words)
    };
    if let Some(options) = row(UNLESS) {
        // A short option may have its value right after it, and a long one after `=`.
        let is_use_of = |word: &str, option: &str| {
            word.strip_prefix(option).is_some_and(|rest| option.len() == 2 || rest.is_empty() || rest.starts_with('='))
        };
        return !arguments.iter().any(|word| options.iter().any(|option| is_use_of(word, option)));
    }
    if let Some(actions) = row(WITH_ACTION) {
        let action = arguments.iter().filter(|word| !word.starts_with('-')).nth(1);
        return action.is_none_or(|action| actions.contains(action));
    }
    match (name, arguments) {
        ("git", []) => true,
        ("sed", ["-n", script, file]) => prints_lines(script) && !file.starts_with('-'),
        _ => ALWAYS.contains(&name),
    }
}

/// `5p` or `10,20p`.
fn prints_lines(script: &str) -> bool {
    let range = script.trim_matches(['\'', '"']).strip_suffix('p');
    range.is_some_and(|range| range.splitn(2, ',').all(|number| number.parse::<u64>().is_ok()))
}
