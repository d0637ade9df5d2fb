//! Programs that start another command: shells, `xargs`, and prefixes such as `sudo` and `timeout`.

use super::super::Reach;
use super::super::arguments::{Argument, Certainty, CommandLine, lists};
use super::super::expand::split;
use super::super::survey::{Stream, Survey};
use super::Call;
use crate::shell::Dialect;

pub(super) const SHELLS: &str = "bash sh zsh dash ksh ash fish source . pwsh powershell cmd";

/// A program that runs the rest of its arguments as a command.
struct Prefix {
    names: &'static str,
    /// The subcommands that do so, where the program has several.
    subcommands: &'static str,
    valued: &'static str,
    /// Operands of its own before the command, such as the seconds of `timeout`.
    own_operands: usize,
}

const fn prefix(names: &'static str, valued: &'static str) -> Prefix {
    Prefix { names, subcommands: "", valued, own_operands: 0 }
}

const PREFIXES: &[Prefix] = &[
    prefix("sudo doas", "-u -g -h -p -C -D -R -T -U --user --group --chdir"),
    prefix("env", "-u -C -S --unset --chdir --split-string"),
    prefix("command builtin nohup setsid busybox unbuffer chronic caffeinate noglob cross-env shx wsl", ""),
    prefix("exec", "-a"),
    prefix("time strace ltrace", "-f -o -e --format --output"),
    prefix("nice ionice", "-n -c --adjustment"),
    prefix("stdbuf", "-i -o -e"),
    prefix("parallel", "-j -n -I --jobs"),
    prefix("npx bunx uvx", "-p --package --from"),
    Prefix { own_operands: 1, ..prefix("timeout gtimeout", "-s -k --signal --kill-after") },
    Prefix { own_operands: 1, ..prefix("flock", "-w -E --timeout") },
    Prefix { own_operands: 1, ..prefix("chrt taskset", "") },
    Prefix { subcommands: "run", ..prefix("uv poetry pipenv pdm conda", "-n -p --with --python") },
    Prefix { subcommands: "exec dlx", ..prefix("npm pnpm yarn bundle", "") },
];

/// Follows the command behind a prefix. None if the program is no prefix.
pub(super) fn wrapped(survey: &mut Survey<'_>, call: &Call<'_>) -> Option<Stream> {
    let prefix = PREFIXES.iter().find(|prefix| call.is(prefix.names))?;
    let arguments = match call.arguments.split_first() {
        _ if prefix.subcommands.is_empty() => call.arguments,
        Some((subcommand, rest)) if lists(prefix.subcommands, &subcommand.text) => rest,
        _ => return None,
    };
    let line = CommandLine::parse_leading(arguments, prefix.valued);
    if call.is("command") && line.has("-v -V") {
        return Some(None);
    }
    if call.is("time strace ltrace") {
        survey.write_all(call, line.values("-o --output"), &Reach::Itself);
    }
    let call = &call.moved_to(line.values(if call.is("env") { "-C --chdir" } else { "-D --chdir" }));
    let words = line.operands_after(prefix.own_operands);
    let settings = words.iter().take_while(|word| word.text.contains('=') || ["-", "--"].contains(&word.text.as_str()));
    let words = &words[settings.count()..];
    Some(match (words, line.value("-S --split-string")) {
        ([flag, script], _) if flag.text == "-c" => survey.run_line(call, script, Dialect::Bash, &[]),
        (_, Some(start)) => survey.run_words(call, &[&split(start), words].concat()),
        _ if call.is("parallel") && !words.iter().any(|word| word.text == ":::") => {
            with_input(survey, call, words, None)
        }
        _ => survey.run_words(call, words),
    })
}

pub(super) fn shell(survey: &mut Survey<'_>, call: &Call<'_>) -> Stream {
    if call.is("pwsh powershell cmd") {
        return windows_shell(survey, call);
    }
    let line = CommandLine::parse_leading(call.arguments, "-o -O --rcfile --init-file");
    match line.operands.first() {
        Some(script) if line.has("-c") => return survey.run_line(call, script, Dialect::Bash, line.operands_after(1)),
        _ if line.has("-n --version --help") => {}
        Some(file) if !line.has("-s") && file.text != "-" && !file.text.starts_with("/dev/") => {
            survey.runs_unseen_code(call)
        }
        _ => return input_as_script(survey, call, Dialect::Bash),
    }
    None
}

/// cmd.exe's `del`, `copy` and `move` are PowerShell's aliases too, so its line is read as PowerShell.
fn windows_shell(survey: &mut Survey<'_>, call: &Call<'_>) -> Stream {
    let mut rest = call.arguments;
    while let Some((first, after)) = rest.split_first() {
        let option = first.text.to_ascii_lowercase();
        let abbreviates = |name: &str| option.len() > 1 && name.starts_with(&option);
        if abbreviates("-command") || lists("/c /k //c", &option) {
            rest = after;
            break;
        } else if abbreviates("-file") || option.ends_with(".ps1") {
            survey.runs_unseen_code(call);
            return None;
        } else if abbreviates("-encodedcommand") || option == "-ec" {
            survey.runs_its_input(call);
            return None;
        } else if !option.starts_with(['-', '/']) {
            break;
        }
        let takes_a_value = ["-executionpolicy", "-windowstyle", "-outputformat", "-ep"].into_iter().any(abbreviates);
        rest = after.get(usize::from(takes_a_value)..).unwrap_or_default();
    }
    if rest.iter().all(|word| word.text == "-") {
        return input_as_script(survey, call, Dialect::PowerShell);
    }
    let mut line = Argument::joined(rest, " ");
    if call.is("cmd") {
        let is_switch = |word: &&str| word.len() == 2 && word.starts_with('/');
        line.text = line.text.split(' ').filter(|word| !is_switch(word)).collect::<Vec<_>>().join(" ");
        if line.text.contains(['%', '^']) {
            line = Argument::unknown(line.text);
        }
    }
    survey.run_line(call, &line, Dialect::PowerShell, &[])
}

pub(super) fn input_as_script(survey: &mut Survey<'_>, call: &Call<'_>, dialect: Dialect) -> Stream {
    let Some(script) = call.input_text() else {
        survey.runs_its_input(call);
        return None;
    };
    survey.run_line(call, &script, dialect, &[])
}

/// `eval`, `trap`, `watch`, `su -c` and `script -c`.
pub(super) fn line_in_arguments(survey: &mut Survey<'_>, call: &Call<'_>) {
    let script = match call.name.as_str() {
        "eval" => Some(Argument::joined(call.arguments, " ")),
        "trap" => call.line("").operands.first().filter(|first| first.text != "-").cloned(),
        "watch" => Some(Argument::joined(&CommandLine::parse_leading(call.arguments, "-n --interval").operands, " ")),
        _ => call.line("-c --command").value("-c --command").cloned(),
    };
    if let Some(script) = script {
        survey.run_line(call, &script, Dialect::Bash, &[]);
    }
    if call.is("script") {
        survey.write_all(call, &call.line("-c --command").operands, &Reach::Itself);
    }
}

pub(super) fn xargs(survey: &mut Survey<'_>, call: &Call<'_>) {
    let line = CommandLine::parse_leading(call.arguments, "-I -n -P -L -d -a -s -E --max-args --max-procs --delimiter");
    let default = line.has("-i --replace").then_some("{}");
    let placeholder = line.value("-I --replace").map(|placeholder| placeholder.text.as_str()).or(default);
    let call = Call { input: call.input.filter(|_| !line.has("-a --arg-file")), ..call.moved_to([]) };
    with_input(survey, &call, &line.operands, placeholder);
}

/// Runs the words on the items of the call's input, which go at the end or replace a placeholder.
fn with_input(survey: &mut Survey<'_>, call: &Call<'_>, words: &[Argument], placeholder: Option<&str>) -> Stream {
    let items = call.input.map_or_else(|| vec![Argument::unknown("$(cat)")], items);
    match placeholder {
        _ if words.is_empty() => {}
        Some(placeholder) => items.iter().for_each(|item| run_on(survey, call, words, placeholder, item)),
        None => drop(survey.run_words(call, &[words, &items].concat())),
    }
    None
}

/// Runs the words with `item` in place of each placeholder.
pub(super) fn run_on(survey: &mut Survey<'_>, call: &Call<'_>, words: &[Argument], placeholder: &str, item: &Argument) {
    let mut filled = Vec::new();
    for word in words {
        let places = if placeholder.is_empty() { 0 } else { word.text.matches(placeholder).count() };
        if !survey.spend(1 + (word.text.len() + places.saturating_mul(item.text.len())) / 64) {
            return;
        }
        filled.push(match places {
            0 => word.clone(),
            _ if word.text == placeholder => item.clone(),
            _ if item.is_known() => word.with_text(word.text.replace(placeholder, &item.text)),
            _ if matches!(item.certainty, Certainty::Unknown) => {
                Argument::unknown(word.text.replace(placeholder, "$ITEM"))
            }
            _ => Argument::unknown(word.text.replace(placeholder, &format!("{}/$ITEM", item.text))),
        });
    }
    survey.run_words(call, &filled);
}

/// The items of a stream, which spaces and line ends separate.
pub(super) fn items(lines: &[Argument]) -> Vec<Argument> {
    lines.iter().flat_map(split).collect()
}
