//! A bash line as Copilot sees it: its commands by name, and the paths and URLs in it.

use std::ops::Range;

use super::answer::{Settled, cannot_tell};
use super::command_paths::{Paths, runs_a_command};
use super::{Judge, Permission, PermissionDecision, read_only};
use crate::limits;
use crate::shell::{self, Dialect, Part, RedirectionKind, Word};
use crate::vocabulary::permission::has_subcommands;

pub(super) struct CommandLine {
    pub(super) text: String,
    pub(super) commands: Vec<Command>,
    pub(super) redirects_to_file: bool,
    pub(super) urls: Vec<String>,
    pub(super) paths: Paths,
}

pub(super) struct Command {
    /// The program, with its sub-command if it has such: `git push`.
    pub(super) name: String,
    /// The name that an allowance must cover. It is `git -C` for `git -C sub push`.
    pub(super) approved_as: String,
    /// Its assignments and words, without redirections.
    pub(super) text: String,
    /// Whether `text` has the line's own spaces.
    pub(super) is_text_exact: bool,
    /// As many of its first words as are sure to stand so in the line, and a space.
    pub(super) exact_start: String,
    pub(super) is_read_only: bool,
}

/// Bash's own syntax for tests and variables, which Copilot does not count as commands.
const NO_COMMANDS: &[&str] = &["[", "[[", "declare", "export", "local", "readonly", "typeset", "unset"];
/// The only programs in whose arguments Copilot looks for URLs (cases/permissions/urls).
const FETCHERS: &[&str] = &["curl", "wget", "http", "https", "fetch", "nc"];

impl CommandLine {
    pub(super) fn read(judge: &Judge<'_>, text: &str) -> Result<Self, Settled> {
        let script = shell::parse(text, Dialect::Bash);
        if let Some(error) = script.error {
            return Err(cannot_tell(format!("the command cannot be read: {error}")));
        }
        let words = || script.commands.iter().flat_map(all_words);
        if words().count() > limits::PERMISSION_PARTS {
            return Err(cannot_tell(format!("the command has more than {} words", limits::PERMISSION_PARTS)));
        }
        if script.substitutions.iter().any(|range| text[range.clone()].starts_with('`')) {
            return Err(blocked("backticks"));
        }
        words().try_for_each(check_expansions)?;
        script.commands.iter().try_for_each(check_kill)?;

        Ok(Self {
            text: text.to_owned(),
            commands: script.commands.iter().filter_map(|command| Command::of(command, text)).collect(),
            redirects_to_file: script.commands.iter().any(writes_to_file) || has_bare_descriptor_copy(&script, text),
            urls: script.commands.iter().flat_map(urls).collect(),
            paths: Paths::of(judge, &script, text),
        })
    }
}

impl Command {
    fn of(command: &shell::Command, line: &str) -> Option<Self> {
        let spelt = |range: &Range<usize>| line.get(range.clone()).unwrap_or_default();
        // Copilot takes bash's keyword `time` for a program.
        let (keyword, in_words) = (command.keyword.iter(), command.words.iter().map(|word| &word.range));
        let words = Vec::from_iter(keyword.clone().chain(in_words.clone()).map(spelt));
        let (program, arguments) = words.split_first().filter(|(program, _)| !NO_COMMANDS.contains(program))?;
        let (name, approved_as) = names(program, arguments);
        let pieces = Vec::from_iter(keyword.chain(command.assignments.iter().map(|each| &each.range)).chain(in_words));
        let exact = pieces.windows(2).take_while(|pair| line.get(pair[0].end..pair[1].start) == Some(" ")).count();
        let mut own_words = command.words.iter().chain(command.assignments.iter().flat_map(|each| &each.values));
        Some(Self {
            is_read_only: name == approved_as
                && !own_words.any(runs_a_command)
                && read_only::is_read_only(&name, arguments),
            is_text_exact: exact + 1 == pieces.len(),
            exact_start: spelt(&(pieces[0].start..pieces[exact].end)).to_owned() + " ",
            name,
            approved_as,
            text: Vec::from_iter(pieces.into_iter().map(spelt)).join(" "),
        })
    }
}

/// The command's name, and the name under which it is approved (cases/permissions/command-names).
fn names(program: &str, arguments: &[&str]) -> (String, String) {
    let with = |word: Option<&str>| match word.filter(|word| !word.contains(['"', '\'', '$', '\\'])) {
        Some(word) if has_subcommands(program) => format!("{program} {word}"),
        _ => program.to_owned(),
    };
    let first = arguments.first().copied();
    if program != "git" {
        return (with(first), with(first));
    }
    let first = arguments.iter().copied().find(|word| *word != "--no-pager").or(first);
    (with(git_subcommand(arguments).or(first)), with(first))
}

fn git_subcommand<'a>(arguments: &[&'a str]) -> Option<&'a str> {
    let mut words = arguments.iter().copied();
    loop {
        match words.next()? {
            "-C" | "-c" | "--git-dir" | "--work-tree" | "--namespace" => drop(words.next()),
            word if !word.starts_with('-') => return Some(word),
            _ => {}
        }
    }
}

fn all_words(command: &shell::Command) -> impl Iterator<Item = &Word> {
    let values = command.assignments.iter().flat_map(|assignment| &assignment.values);
    values.chain(&command.words).chain(command.redirections.iter().map(|redirection| &redirection.target))
}

fn writes_to_file(command: &shell::Command) -> bool {
    let mut writes = command.redirections.iter().filter(|redirection| redirection.kind == RedirectionKind::Write);
    writes.any(|redirection| redirection.target.to_string() != "/dev/null")
}

/// Copilot takes `>&2` for a write to a file, though not `1>&2` (cases/permissions/redirections).
fn has_bare_descriptor_copy(script: &shell::Script, line: &str) -> bool {
    let mut redirections = script.commands.iter().flat_map(|command| &command.redirections);
    redirections.any(|redirection| &line[redirection.operator.clone()] == ">&")
}

fn urls(command: &shell::Command) -> Vec<String> {
    let is_fetcher = command.words.first().is_some_and(|program| FETCHERS.contains(&program.to_string().as_str()));
    let url_in = |word: &Word| {
        let text = word.to_string();
        let start = ["http://", "https://", "ftp://"].iter().filter_map(|scheme| text.find(scheme)).min()?;
        text[start..].split([' ', '\n', '"', '\'']).next().map(str::to_owned)
    };
    command.words.iter().filter(|_| is_fetcher).filter_map(url_in).collect()
}

fn blocked(what: &str) -> Settled {
    Permission::new(PermissionDecision::Deny, format!("Copilot never runs a command with {what}")).into()
}

/// No flag lets these through (cases/permissions/blocked-commands).
fn check_expansions(word: &Word) -> Result<(), Settled> {
    word.parts.iter().try_for_each(|part| match part {
        Part::Computed(text) if text.starts_with("${!") || text.ends_with("@P}") => {
            Err(blocked("an indirect expansion"))
        }
        Part::Computed(text) if text.contains("$(") && !text.starts_with("$((") || text.contains('@') => {
            Err(cannot_tell("Copilot blocks some expansions, and this may be one"))
        }
        _ => Ok(()),
    })
}

/// cases/permissions/blocked-commands
fn check_kill(command: &shell::Command) -> Result<(), Settled> {
    let mut words = command.words.iter().map(ToString::to_string);
    match words.next().as_deref() {
        Some("pkill" | "killall") => Err(blocked("`pkill` or `killall`")),
        Some("kill") if !words.any(|word| word.parse::<u32>().is_ok()) => {
            Err(blocked("a `kill` that names no process id"))
        }
        _ => Ok(()),
    }
}
