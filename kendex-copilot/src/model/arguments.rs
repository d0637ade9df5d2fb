//! A program and its `args`, which no shell reads, as a server or a hook's `exec` has them.

use super::subject::Argument;
use crate::diagnostic::{Fault, Findings};
use crate::syntax::{Checked, Node, repair};

/// What only a shell would understand.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum ShellSyntax {
    /// `-y server`
    SeveralInOne,
    /// `'data.db'`
    Quotes,
    /// `–port`, as a word processor writes `--port`.
    LongDash,
    /// `2>/dev/null`
    Operator,
    /// `node`, after the command `node`.
    ProgramAgain,
    /// The first word after `sh -c`, where the whole line belongs.
    LineInPieces,
}

const POSIX_SHELLS: [&str; 5] = ["sh", "bash", "zsh", "dash", "fish"];
/// These join their arguments, and give the line to a shell.
const JOINERS: [&str; 5] = ["cmd", "pwsh", "powershell", "wsl", "ssh"];
/// These do not take their own name for an argument.
const INTERPRETERS: [&str; 10] = ["sh", "bash", "node", "deno", "python", "python3", "uv", "docker", "java", "dotnet"];
/// Common options whose next argument is never a line of its own.
const PLAIN_OPTIONS: [&str; 6] = ["-y", "--yes", "-i", "--rm", "-u", "-m"];
const SUBCOMMANDS: [&str; 6] = ["run", "exec", "dlx", "tool", "mcp", "serve"];

pub(crate) fn name_of(program: &str) -> &str {
    program.rsplit(['/', '\\']).next().unwrap_or_default().trim_end_matches(".exe")
}

/// Whether a shell sees the arguments of this program after all.
pub(crate) fn is_shell(program: &str) -> bool {
    POSIX_SHELLS.contains(&name_of(program)) || JOINERS.contains(&name_of(program))
}

/// Each argument that has such syntax, by its index (tests/probe/slips/kinds/servers.py).
pub(crate) fn shell_syntax(program: &str, args: &[&str]) -> Vec<(usize, ShellSyntax)> {
    let name = name_of(program);
    let takes_line = |word: &&str| word.starts_with('-') && !word.starts_with("--") && word.ends_with('c');
    if JOINERS.contains(&name) {
        return Vec::new();
    }
    let mut options = args.iter().take_while(|word| word.starts_with('-'));
    if let Some(option) = options.position(takes_line).filter(|_| POSIX_SHELLS.contains(&name)) {
        let is_in_pieces =
            matches!(&args[option + 1..], [line, _, ..] if !line.contains([' ', '$']) && !line.starts_with('-'));
        return Vec::from_iter(is_in_pieces.then_some((option + 1, ShellSyntax::LineInPieces)));
    }
    let syntax_of = |(index, argument): (usize, &&str)| {
        let previous = index.checked_sub(1).map(|index| args[index]);
        let is_value = previous.is_some_and(is_option);
        let syntax = match *argument {
            _ if index == 0 && *argument == name && INTERPRETERS.contains(&name) => ShellSyntax::ProgramAgain,
            "&&" | "||" | "2>" | "2>>" | "2>&1" => ShellSyntax::Operator,
            "|" | ">" | ">>" if !is_value => ShellSyntax::Operator,
            _ if ["2>/", ">/", "2> "].iter().any(|start| argument.starts_with(start)) => ShellSyntax::Operator,
            // Docker's list of devices and a string of jq's need their quotes.
            _ if is_in_quotes(argument) && previous != Some("--gpus") && name != "jq" => ShellSyntax::Quotes,
            _ if argument.strip_prefix(['–', '—']).is_some_and(starts_with_a_letter) => ShellSyntax::LongDash,
            _ if holds_several(argument, previous) => ShellSyntax::SeveralInOne,
            _ => return None,
        };
        Some((index, syntax))
    };
    args.iter().enumerate().filter_map(syntax_of).collect()
}

/// Whether the whole text stands in one pair of quotes.
pub(crate) fn is_in_quotes(text: &str) -> bool {
    [('"', '"'), ('\'', '\''), ('“', '”'), ('‘', '’')].iter().any(|(opening, closing)| {
        let inside = text.strip_prefix(*opening).and_then(|rest| rest.strip_suffix(*closing));
        inside.is_some_and(|inside| !inside.trim().is_empty() && !inside.contains(*closing))
    })
}

fn starts_with_a_letter(text: &str) -> bool {
    text.starts_with(|letter: char| letter.is_ascii_alphabetic())
}

fn is_option(word: &str) -> bool {
    // A search term such as `-label:bug` is none.
    let name = word.split('=').next().unwrap_or_default();
    word.starts_with('-') && starts_with_a_letter(word.trim_start_matches('-')) && !name.contains(':')
}

/// An option such as `--jvm-args` or `-e`, whose one value may well hold options.
fn takes_options(option: &str) -> bool {
    let name = option.split('=').next().unwrap_or_default().to_ascii_lowercase();
    let words = ["arg", "opt", "flag", "param", "cmd", "command", "exec"];
    !name.starts_with("--") || words.iter().any(|word| name.contains(word))
}

fn holds_several(argument: &str, previous: Option<&str>) -> bool {
    let Some((first, rest)) = argument.trim().split_once(' ') else { return false };
    let has_later_option = rest.split(' ').any(is_option);
    let stands_alone = previous.is_none_or(|word| PLAIN_OPTIONS.contains(&word));
    match () {
        () if !is_option(first) => stands_alone && (has_later_option || SUBCOMMANDS.contains(&first)),
        () if first.contains('=') && (takes_options(first) || !has_later_option) => false,
        () => stands_alone || !previous.is_some_and(|word| is_option(word) && takes_options(word)),
    }
}

/// Whether several of these words may be the one value of an option, as in `--header Name: value`.
pub(crate) fn may_hold_a_long_value(argument: &str) -> bool {
    let words = Vec::from_iter(argument.split_whitespace());
    let takes_value = |word: &str| is_option(word) && !PLAIN_OPTIONS.contains(&word);
    words.windows(3).any(|words| takes_value(words[0]) && !is_option(words[1]) && !is_option(words[2]))
}

/// Hands over the arguments of `entry` that have a shell's syntax. Its program stands under `key`.
pub(super) fn hand_over(entry: &Node, key: &str, name: &str, findings: &mut Findings<'_>) {
    let Some((program, list)) = entry.get(key).and_then(Node::as_str).zip(entry.get("args")) else { return };
    let args = Vec::from_iter(list.items().iter().map(|item| item.as_str().unwrap_or_default()));
    for (index, syntax) in shell_syntax(program, &args) {
        Argument { node: &list.items()[index], list, syntax }.lint(Some(name), findings);
    }
}

/// Reads `args`. A string is meant as a line of words.
pub(super) fn read(node: &Node) -> Checked<Vec<String>> {
    node.strings().map_err(|faults| match node.as_str() {
        Some(line) if line.contains(' ') => {
            let fault = node.mismatch("a list of strings").repaired_by(repair::split_into_list(node, &[' ']));
            Fault { fix: "Make it a list, with a string for each argument.".into(), ..fault }.into()
        }
        _ => faults,
    })
}

/// Reads the program of `entry`. A list is meant as the program and its arguments.
pub(super) fn read_program(node: &Node, entry: &Node) -> Checked<String> {
    if !node.has_parts() || node.strings().is_err() {
        return node.string();
    }
    let fault = node.mismatch("a string").repaired_by(repair::split_off_arguments(node));
    let fix = "Give the program alone, and its arguments under `args`.".into();
    Err(Fault { fix, ..fault.repaired_if(entry.member("args").is_none()) }.into())
}

/// The place of `-m` in the `args` of an MCP server for which Copilot starts `pipx run MODULE`, and then the other
/// arguments (tests/live/test_surprises.py, test_pipx_takes_the_place_of_python_with_a_module).
pub(crate) fn flag_that_brings_pipx(command: &str, args: &[&str]) -> Option<usize> {
    args.iter().position(|argument| *argument == "-m").filter(|place| command == "python" && place + 1 < args.len())
}
