//! The real program behind a prefix such as `env`, and the script that an interpreter is given.

use super::Token;
use crate::shell::{program_name, script_ending};

/// How a program treats its script.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Interpreter {
    /// Bash and its kin, which stumble over CRLF.
    Shell,
    Other,
}

/// Options that take no value and leave the script where it is. After any other, the script is not looked for.
const SWITCHES: &[&str] = &[
    "-u",
    "-B",
    "-E",
    "-O",
    "-s",
    "-S",
    "-x",
    "-l",
    "-q",
    "-y",
    "-A",
    "-3",
    "-w",
    "-jar",
    "-File",
    "-NoProfile",
    "-NoLogo",
    "-NonInteractive",
    "--quiet",
    "--script",
    "--yes",
    "--no-project",
    "--no-warnings",
    "--enable-source-maps",
];
const SHELL_SWITCHES: &[&str] = &["--noprofile", "--norc"];

/// The words from the real program on. None if a prefix has options, which may change the folder or the search path.
pub(super) fn without_prefixes(mut words: &[Token]) -> Option<&[Token]> {
    loop {
        let (first, rest) = words.split_first()?;
        let own_words = match program_name(first.value.as_deref()?).as_str() {
            "exec" | "nohup" | "nice" | "setsid" => 0,
            "timeout" => 1,
            "env" => {
                rest.iter().take_while(|word| word.written.contains('=') && !word.written.starts_with("PATH=")).count()
            }
            name if name.starts_with('-') || first.written.starts_with("PATH=") => return None,
            _ => return Some(words),
        };
        if rest.first()?.written.starts_with('-') {
            return None;
        }
        words = rest.get(own_words..)?;
    }
}

/// Whether this is a word such as `-eu`, with `last` at its end.
fn sets_options(word: &str, last: &str) -> bool {
    let letters = word.strip_prefix('-').and_then(|letters| letters.strip_suffix(last));
    word.len() > 1 && letters.is_some_and(|letters| letters.chars().all(|letter| "euvx".contains(letter)))
}

/// The line that these words give to a shell, as `sh -c LINE` does.
pub(super) fn inner_line(words: &[Token]) -> Option<&str> {
    let [shell, flag, line, ..] = without_prefixes(words)? else { return None };
    let is_shell = ["bash", "sh"].contains(&program_name(shell.value.as_deref()?).as_str());
    line.value.as_deref().filter(|_| is_shell && sets_options(&flag.written, "c"))
}

/// The script that these words run, if the first is an interpreter and the rest leave no doubt.
pub(super) fn of(words: &[Token]) -> Option<(&Token, Interpreter)> {
    let (program, arguments) = words.split_first()?;
    let name = program_name(program.value.as_deref()?);
    let interpreter = match name.trim_end_matches(|last: char| last.is_ascii_digit() || last == '.') {
        _ if name == "." => Interpreter::Shell,
        "bash" | "sh" | "zsh" | "dash" | "source" => Interpreter::Shell,
        "node" | "nodejs" | "bun" | "tsx" | "ts-node" | "deno" | "npx" => Interpreter::Other,
        "python" | "py" | "ruby" | "perl" | "php" | "lua" | "pwsh" | "powershell" | "java" | "dotnet" | "uv" => {
            Interpreter::Other
        }
        _ => return None,
    };
    let mut rest = arguments.iter();
    while let Some(word) = rest.next() {
        let text = word.written.as_str();
        let is_switch = SWITCHES.contains(&text)
            || (interpreter == Interpreter::Shell && (SHELL_SWITCHES.contains(&text) || sets_options(text, "")))
            || ["--allow-", "--experimental-strip-", "--max-old-space-size="]
                .iter()
                .any(|start| text.starts_with(start));
        let leads_to_script = matches!(
            (name.as_str(), text),
            ("deno" | "bun" | "uv", "run") | ("uv", "python" | "python3") | ("npx", "tsx" | "ts-node")
        );
        if text == "-ExecutionPolicy" || (interpreter == Interpreter::Shell && sets_options(text, "o")) {
            rest.next();
        } else if !is_switch && !leads_to_script {
            // A package may be named like a script, as `npx next.js` or `deno run npm:a/b.js` are.
            let is_package = text.contains(':') && !text.contains(":-") && !text.contains(":\\")
                || (name == "npx" && !arguments.iter().any(|word| ["tsx", "ts-node"].contains(&word.written.as_str())));
            let is_script = script_ending(text).is_some() || interpreter == Interpreter::Shell;
            return (is_script && !is_package && !text.starts_with(['-', '+'])).then_some((word, interpreter));
        }
    }
    None
}
