//! A bash line as Copilot sees it: its commands by name, and the paths and URLs in it.

use super::answer::{Settled, cannot_tell};
use super::command_paths::{Paths, Reach, runs_a_command};
use super::judge::FilePath;
use super::{Judge, Permission, PermissionDecision, read_only};
use crate::limits;
use crate::shell::{self, Dialect, Part, RedirectionKind, Word};
use crate::vocabulary::permission::has_subcommands;

pub(super) struct CommandLine {
    pub(super) text: String,
    pub(super) commands: Vec<Command>,
    pub(super) redirects_to_file: bool,
    pub(super) urls: Vec<String>,
    /// Every word that Copilot takes for a path.
    pub(super) reaches: Vec<Reach>,
    /// The files that a policy's `Read` and `Edit` rules see.
    pub(super) read_files: Vec<FilePath>,
    pub(super) written_files: Vec<FilePath>,
    pub(super) has_unclear_files: bool,
}

pub(super) struct Command {
    /// The program, with its sub-command if it has such: `git push`.
    pub(super) name: String,
    /// The name that an allowance must cover. It is `git -C` for `git -C sub push`.
    pub(super) approved_as: String,
    /// Its assignments and words, without redirections.
    pub(super) text: String,
    /// Whether `text` has the line's own quotes and spaces.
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
        if let Some(fault) = script.fault {
            return Err(cannot_tell(format!("the command cannot be read: {fault}")));
        }
        let words = || script.commands.iter().flat_map(all_words);
        if words().count() > limits::PERMISSION_PARTS {
            return Err(cannot_tell(format!("the command has more than {} words", limits::PERMISSION_PARTS)));
        }
        words().try_for_each(|word| check_expansions(word, text))?;
        script.commands.iter().try_for_each(check_kill)?;

        let Paths { reaches, read_files, written_files, has_unclear_files, .. } = Paths::of(judge, &script, text);
        Ok(Self {
            text: text.to_owned(),
            commands: script.commands.iter().filter_map(|command| Command::of(command, text)).collect(),
            redirects_to_file: script.commands.iter().any(writes_to_file) || has_bare_descriptor_copy(&script, text),
            urls: script.commands.iter().flat_map(urls).collect(),
            reaches,
            read_files,
            written_files,
            has_unclear_files,
        })
    }
}

impl Command {
    fn of(command: &shell::Command, line: &str) -> Option<Self> {
        let mut words: Vec<_> = command.words.iter().map(|word| spelling(word, line)).collect();
        // The parser drops the keyword `time`, which Copilot takes for a program.
        if is_timed(&words.join(" "), line) {
            words.insert(0, "time".to_owned());
        }
        let program = words.first().filter(|program| !NO_COMMANDS.contains(&program.as_str()))?;
        let arguments: Vec<_> = words[1..].iter().map(String::as_str).collect();
        let (name, approved_as) = names(program, &arguments);
        let assignments = command.assignments.iter().map(|assignment| {
            format!(
                "{}={}",
                assignment.name,
                assignment.values.first().map(|value| spelling(value, line)).unwrap_or_default()
            )
        });
        let pieces: Vec<_> = assignments.chain(words.iter().cloned()).collect();
        let text = pieces.join(" ");
        let mut starts = (1..=pieces.len().min(4)).rev().map(|count| pieces[..count].join(" ") + " ");
        let mut own_words = command.words.iter().chain(command.assignments.iter().flat_map(|each| &each.values));
        Some(Self {
            is_read_only: name == approved_as
                && !own_words.any(runs_a_command)
                && read_only::is_read_only(&name, &arguments),
            is_text_exact: line.contains(&text),
            exact_start: starts.find(|start| line.contains(start)).unwrap_or_default(),
            name,
            approved_as,
            text,
        })
    }
}

fn is_timed(command: &str, line: &str) -> bool {
    let starts_a_command =
        |at: usize| line[..at].trim_end_matches(' ').chars().next_back().is_none_or(|before| ";&|(\n".contains(before));
    !command.is_empty() && line.match_indices(&format!("time {command}")).any(|(at, _)| starts_a_command(at))
}

/// The command's name, and the name under which it is approved (cases/permissions/command-names).
fn names(program: &str, arguments: &[&str]) -> (String, String) {
    let with = |word: Option<&str>| match word.filter(|word| !word.contains(['"', '\'', '$'])) {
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

/// The word as the line has it. The parser drops quotes, so each kind is tried.
fn spelling(word: &Word, line: &str) -> String {
    let text = word.to_string();
    let is_quoted = |part: &Part| matches!(part, Part::Quoted(_) | Part::Variable { quoted: true, .. });
    if !word.parts.iter().any(is_quoted) {
        return text;
    }
    let single = format!("'{text}'");
    if line.contains(&single) { single } else { format!("\"{text}\"") }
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
    redirections.any(|redirection| redirection.kind == RedirectionKind::Descriptor)
        && line.match_indices(">&").any(|(at, _)| !line[..at].ends_with(|letter: char| letter.is_ascii_digit()))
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
fn check_expansions(word: &Word, line: &str) -> Result<(), Settled> {
    word.parts.iter().try_for_each(|part| match part {
        Part::Output(command) if line.contains(&format!("`{command}`")) => Err(blocked("backticks")),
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
