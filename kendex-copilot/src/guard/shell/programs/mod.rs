//! What each known program does with its arguments. Any other program is reported as not judged.

mod archives;
mod builtins;
mod code;
mod copies;
mod editors;
mod find;
mod git;
mod plain;
mod powershell;
mod searches;
mod wrappers;

use super::argument::{Argument, Stream};
use super::call::Call;
use super::scene::Aftermath;
use super::survey::Survey;
use crate::diagnostic::quoted;
use crate::guard::command::ShellCommand;
use crate::guard::unjudged::UnjudgedKind;
use crate::shell::{IMPLIED_PRINTING, Interpreter, is_shell, lists};

/// Runs a call that stands directly in a shell, whose folder and variables it may change.
pub(super) fn run_in_shell(survey: &mut Survey<'_>, call: &Call<'_>, aftermath: &mut Aftermath) -> Stream {
    if let Some(inner) = Call::new(call.arguments, call.scene, call.folder.clone(), call.input)
        && call.is("builtin command")
        && builtins::changes_shell(survey, &inner, aftermath)
    {
        return None;
    }
    if !builtins::changes_shell(survey, call, aftermath) {
        return run(survey, call);
    }
    note_command(survey, call);
    None
}

/// Keeps the call for policies.
fn note_command(survey: &mut Survey<'_>, call: &Call<'_>) {
    if call.program.text == IMPLIED_PRINTING {
        return;
    }
    let (program, options) =
        powershell::spelt_out(call).unwrap_or_else(|| (call.name.clone(), call.line("").option_names()));
    let is_known = call.program.is_known() && call.arguments.iter().all(Argument::is_known);
    let arguments = call.arguments.iter().map(|argument| argument.text.clone()).collect();
    survey.spend(options.len());
    survey.commands.insert(ShellCommand { program, arguments, options, is_known });
}

/// The build tool that a variable such as `$PYTHON` names by custom.
fn tool_in_variable(program: &Argument) -> Option<Argument> {
    const VARIABLES: &str = "PYTHON PYTHON3 NODE RUBY JAVA CC CXX MAKE CARGO GO PIP NPM";
    let name = program.text.strip_prefix('$').filter(|name| !program.is_known() && lists(VARIABLES, name))?;
    Some(Argument::known(name.to_ascii_lowercase()))
}

pub(super) fn run(survey: &mut Survey<'_>, call: &Call<'_>) -> Stream {
    let words = call.arguments.iter().chain(call.input.unwrap_or_default());
    if !survey.spend(words.map(|word| 1 + word.text.len() / 64).sum()) {
        return None;
    }
    note_command(survey, call);
    if let Some(tool) = tool_in_variable(call.program) {
        survey.runs_unseen_code(call);
        return survey.run_words(call, &[&[tool], call.arguments].concat());
    }
    if !call.program.is_known() && call.name.contains(['$', ')', '}']) {
        let message = format!("the program {} is known only when the command runs", quoted(&call.program.text));
        survey.cannot_judge(UnjudgedKind::UnknownCommand, message);
        return None;
    }
    if let Some(printed) = powershell::run(survey, call) {
        return printed;
    }
    match call.name.as_str() {
        "find" => return find::run(survey, call),
        "git" => return git::run(survey, call),
        _ if call.is(builtins::PRINTERS) => return builtins::printed(survey, call),
        _ if is_shell(&call.name) => return wrappers::shell(survey, call),
        "eval" | "trap" | "watch" | "su" | "script" => wrappers::line_in_arguments(survey, call),
        "xargs" => wrappers::xargs(survey, call),
        "cp" | "mv" | "install" | "ln" | "link" | "rsync" | "scp" => copies::run(survey, call),
        "sed" | "gsed" => editors::sed(survey, call),
        "awk" | "gawk" | "mawk" => editors::awk(survey, call),
        "patch" => editors::patch(survey, call),
        "curl" | "wget" => archives::download(survey, call),
        "tar" | "bsdtar" | "gtar" => archives::tar(survey, call),
        "unzip" | "7z" | "7za" => archives::unzip(survey, call),
        name => match Interpreter::named(name).filter(|interpreter| !interpreter.code.is_empty()) {
            Some(interpreter) => code::run(survey, call, interpreter),
            None => match wrappers::wrapped(survey, call) {
                Some(printed) => return printed,
                None => plain::run(survey, call),
            },
        },
    }
    None
}
