//! What goes wrong when PowerShell gets a command that was written for bash.
//!
//! Only what is wrong in any PowerShell counts, since `command` may as well be written for it.
//! tests/windows/test_findings.py gives each kind to the CLI's Windows build.

use super::{HookObstacle, Obstacle, PLUGIN_VARIABLES, PROJECT_VARIABLES};
use crate::diagnostic::quoted;
use crate::model::skip;
use crate::resolve::hooks::site::HOOK_FOLDER_VARIABLE;
use crate::shell::{self, Command, Dialect, Part, RedirectionKind, Script, Word};

const KEYWORDS: &[&str] = &["[", "[[", "then", "elif", "fi", "done", "esac"];
const BUILTINS: &[&str] = &["export", "source", "exec", "eval", "command", "unset"];
const FIX: &str = "Give the hook a `powershell` command too. For a hook of Claude Code's, start a program that both \
    shells find, as in `node .claude/hooks/guard.js`.";

pub(super) fn obstacle(line: &str) -> Option<HookObstacle> {
    if skip::behind_comment(line).is_some() {
        return None;
    }
    let Script { commands, comments, .. } = shell::parse(line, Dialect::PowerShell);
    // Bash would take the `<#` of a comment for a redirection.
    let has_block_comment = comments.into_iter().any(|comment| line[comment].starts_with('<'));
    let found = |effect: String, fails_the_hook| HookObstacle {
        obstacle: Obstacle::new(format!("on Windows this command goes to PowerShell, which {effect}"), FIX),
        fails_the_hook,
    };
    if let Some(what) =
        commands.iter().find_map(bash_syntax).or_else(|| bash_redirection(line).filter(|_| !has_block_comment))
    {
        return Some(found(format!("cannot parse {what}"), true));
    }
    // PowerShell goes on after a command that fails, and only the last one decides its exit code.
    let is_last = |index| index + 1 == commands.len();
    let failing = commands.iter().enumerate().rev().find_map(|(index, command)| Some((index, failure(command, line)?)));
    if let Some((index, effect)) = failing {
        return Some(found(effect, is_last(index)));
    }
    commands.iter().find_map(unrun_script).map(|effect| found(effect, false))
}

/// The two habits from bash that people keep in a line that is for PowerShell alone.
pub(super) fn slip_in_own_line(line: &str) -> Option<HookObstacle> {
    let Script { commands, .. } = shell::parse(line, Dialect::PowerShell);
    let found = |cause, fix| HookObstacle { obstacle: Obstacle::new(cause, fix), fails_the_hook: true };
    if line.starts_with(['"', '\'']) && bash_syntax(commands.first()?).is_some() {
        let cause = "PowerShell cannot parse a program's path that starts with a quote".to_owned();
        return Some(found(cause, "Put `&` and a space before it.".to_owned()));
    }
    // A longer line may set the variable itself.
    let [command] = commands.as_slice() else { return None };
    let words = Some(&command.words).filter(|words| words.first().is_some_and(|first| !is_implied_printing(first)))?;
    let is_in_path = |word: &&Word| word.to_string().contains(['/', '\\']);
    let name = words.iter().filter(is_in_path).find_map(|word| variable_without_env(word, line))?;
    Some(found(
        format!("PowerShell takes `${name}` for a variable of its own, which is empty"),
        format!("Write `$env:{name}`."),
    ))
}

fn bash_syntax(command: &Command) -> Option<String> {
    match command.words.as_slice() {
        [first, ..] if KEYWORDS.contains(&first.bare()?) => Some(quoted(first.bare()?)),
        [printed, value, rest @ ..] if is_implied_printing(printed) && is_meant_as_program(value, rest) => {
            Some("a program's path that starts with a quote or a variable".into())
        }
        _ => None,
    }
}

/// The parser puts this word before a command that starts with a value.
fn is_implied_printing(word: &Word) -> bool {
    word.bare() == Some(shell::IMPLIED_PRINTING)
}

/// `"$DIR"/guard.sh`, `$DIR/guard.sh`, or `"./guard.sh" argument`.
fn is_meant_as_program(value: &Word, rest: &[Word]) -> bool {
    let goes_on_as_path = |part: &Part| matches!(part, Part::Bare(text) if text.starts_with('/') && !text[1..].starts_with(|next: char| next.is_ascii_digit()));
    let is_argument =
        |word: &Word| word.bare().is_some_and(|text| text.starts_with(char::is_alphabetic) || text.starts_with("--"));
    value.parts.iter().any(goes_on_as_path)
        || (value.to_string().contains(['/', '\\']) && rest.first().is_some_and(is_argument))
}

fn bash_redirection(line: &str) -> Option<String> {
    let script = Some(shell::parse(line, Dialect::Bash)).filter(|script| script.error.is_none())?;
    script.commands.iter().flat_map(|command| &command.redirections).find_map(|redirection| match redirection.kind {
        RedirectionKind::Read | RedirectionKind::Text => Some("`<`".into()),
        RedirectionKind::Descriptor if redirection.target.bare() == Some("2") => Some("`>&2`".into()),
        _ => None,
    })
}

fn failure(command: &Command, line: &str) -> Option<String> {
    let program = command.words.first()?.bare().unwrap_or_default();
    let is_name =
        |name: &str| !name.is_empty() && name.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '_');
    // Only the name is shown, since the value may be secret.
    let assigned = command.words[0].to_string().split_once('=').map(|(name, _)| name.to_owned());
    if let Some(name) = assigned.filter(|name| is_name(name) && !command.in_block) {
        return Some(format!("takes `{name}=` for the name of a program"));
    }
    if BUILTINS.contains(&program) {
        return Some(format!("has no {}", quoted(program)));
    }
    if command.redirections.iter().any(|redirection| redirection.target.bare() == Some("/dev/null")) {
        return Some("has no `/dev/null`".into());
    }
    let name = command.words.iter().find_map(|word| variable_without_env(word, line))?;
    let only_prints = ["echo", shell::IMPLIED_PRINTING].contains(&program);
    (!only_prints).then(|| format!("takes `${name}` for a variable of its own, and not for `$env:{name}`"))
}

/// One of the variables that Copilot sets. The parser gives `$env:NAME` the same name, so the text must tell.
fn variable_without_env<'a>(word: &'a Word, line: &str) -> Option<&'a str> {
    let is_copilots = |name: &str| {
        PROJECT_VARIABLES.contains(&name) || PLUGIN_VARIABLES.contains(&name) || name == HOOK_FOLDER_VARIABLE
    };
    word.parts.iter().find_map(|part| match part {
        Part::Variable { name, .. } if is_copilots(name) && !word.spelling(line).contains(&format!(":{name}")) => {
            Some(name.as_str())
        }
        _ => None,
    })
}

/// Whether such a script opens in a window of its own or not at all depends on the machine. It never answers.
fn unrun_script(command: &Command) -> Option<String> {
    let is_script = |word: &Word| word.to_string().ends_with(".sh");
    match command.words.as_slice() {
        [printed, value] if is_implied_printing(printed) && is_script(value) => {
            Some("only prints a quoted path".into())
        }
        [program, ..] if is_script(program) => Some("does not run a `.sh` file".into()),
        _ => None,
    }
}
