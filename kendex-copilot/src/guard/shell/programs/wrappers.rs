//! Programs that start another command: shells, `xargs`, and wrappers such as `sudo` and `timeout`.

use super::super::argument::{Argument, Certainty, Stream, items, split};
use super::super::call::Call;
use super::super::survey::{Reach, Survey};
use crate::shell::{Arguments, Dialect, Task, Wrapped, task_of};

/// Follows the command behind a wrapper. None if the program is no wrapper.
pub(super) fn wrapped(survey: &mut Survey<'_>, call: &Call<'_>) -> Option<Stream> {
    let Wrapped { options, folders, command, .. } = Wrapped::of(&call.name, call.arguments)?;
    if call.is("time strace ltrace") {
        survey.write_all(call, options.values("-o --output"), &Reach::Itself);
    }
    let call = &call.moved_to(&folders);
    Some(match (command, options.value("-S --split-string")) {
        ([flag, script], _) if flag.text == "-c" => survey.run_line(call, script, Dialect::Bash, &[]),
        (_, Some(start)) => survey.run_words(call, &[&split(start), command].concat()),
        _ if call.is("parallel") && !command.iter().any(|word| word.text == ":::") => {
            with_input(survey, call, command, None)
        }
        _ => survey.run_words(call, command),
    })
}

pub(super) fn shell(survey: &mut Survey<'_>, call: &Call<'_>) -> Stream {
    match task_of(&call.name, call.arguments)? {
        Task::Line { words, dialect: Dialect::Bash, .. } => {
            return survey.run_line(call, words.first()?, Dialect::Bash, &words[1..]);
        }
        Task::Line { words, dialect, .. } => return survey.run_line(call, &windows_line(call, words), dialect, &[]),
        Task::Input(dialect) => return input_as_script(survey, call, dialect?),
        Task::Script { .. } => survey.runs_unseen_code(call),
        Task::Hidden => survey.runs_its_input(call),
        Task::Nothing => {}
    }
    None
}

fn windows_line(call: &Call<'_>, words: &[Argument]) -> Argument {
    let mut line = Argument::joined(words, " ");
    if call.is("cmd") {
        let is_switch = |word: &&str| word.len() == 2 && word.starts_with('/');
        line.text = line.text.split(' ').filter(|word| !is_switch(word)).collect::<Vec<_>>().join(" ");
        if line.text.contains(['%', '^']) {
            line = Argument::unknown(line.text);
        }
    }
    line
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
        "eval" if matches!(call.arguments, [only] if sets_up_the_shell(only)) => return survey.runs_unseen_code(call),
        "eval" => Some(Argument::joined(call.arguments, " ")),
        "trap" => call.line("").operands.first().filter(|first| first.text != "-").cloned(),
        "watch" => Some(Argument::joined(&Arguments::parse_leading(call.arguments, "-n --interval").operands, " ")),
        _ => call.line("-c --command").value("-c --command").cloned(),
    };
    if let Some(script) = script {
        survey.run_line(call, &script, Dialect::Bash, &[]);
    }
    if call.is("script") {
        survey.write_all(call, &call.line("-c --command").operands, &Reach::Itself);
    }
}

/// Whether the word is all that a program prints whose job is to set variables, as in `eval "$(pyenv init -)"`.
fn sets_up_the_shell(word: &Argument) -> bool {
    const SETUPS: &[&str] = &[
        "pyenv init",
        "pyenv virtualenv-init",
        "rbenv init",
        "nodenv init",
        "goenv init",
        "jenv init",
        "fnm env",
        "mise activate",
        "mise env",
        "conda shell.bash",
        "micromamba shell hook",
        "direnv export",
        "direnv hook",
        "brew shellenv",
        "opam env",
        "ssh-agent",
        "minikube docker-env",
        "poetry env activate",
    ];
    let line = word.text.strip_prefix("$(").and_then(|rest| rest.strip_suffix(')')).filter(|_| !word.is_known());
    let is_plain = |rest: &str| rest.chars().all(|letter| letter.is_ascii_alphanumeric() || " -=".contains(letter));
    line.is_some_and(|line| SETUPS.iter().any(|setup| line.strip_prefix(setup).is_some_and(is_plain)))
}

pub(super) fn xargs(survey: &mut Survey<'_>, call: &Call<'_>) {
    let line = Arguments::parse_leading(call.arguments, "-I -n -P -L -d -a -s -E --max-args --max-procs --delimiter");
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
