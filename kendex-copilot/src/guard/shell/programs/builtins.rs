//! Commands that change the shell itself, and those whose output another command may take for paths.

use super::super::argument::{Argument, Certainty, Stream, items};
use super::super::call::Call;
use super::super::scene::Aftermath;
use super::super::survey::Survey;
use crate::shell::Dialect;

pub(super) const PRINTERS: &str =
    "echo printf cat ls pwd mktemp date realpath dirname basename head tail grep rg tr cut";

/// Notes a change of folder or of variables, and says whether the call is one.
pub(super) fn changes_shell(survey: &mut Survey<'_>, call: &Call<'_>, aftermath: &mut Aftermath) -> bool {
    let shell = call.scene.shell;
    let is_powershell = shell.dialect == Dialect::PowerShell;
    if call.is("cd pushd popd set-location push-location pop-location") || (is_powershell && call.is("sl chdir")) {
        let named = call.arguments.iter().find(|argument| argument.text == "-" || !argument.text.starts_with('-'));
        if call.is("popd pop-location") || named.is_some_and(|folder| folder.text == "-") {
            let unknown = shell.earlier_folders.is_empty().then(|| Argument::unknown("$OLDPWD"));
            aftermath.folders.extend(shell.earlier_folders.iter().cloned().chain(unknown));
        } else {
            let folder = named.cloned().unwrap_or_else(|| survey.variable("HOME", None, call.scene));
            aftermath.folders.push(call.path(&folder));
        }
    } else if call.is("export declare local readonly typeset") {
        for argument in call.arguments {
            let assignment = argument.text.split_once('=').filter(|(_, value)| !value.is_empty());
            aftermath.variables.extend(assignment.map(|(name, value)| (name.into(), argument.with_text(value))));
        }
    } else if call.is("read mapfile readarray unset") {
        let names = call.line("-d -n -p -t -u").operands;
        for name in &names {
            let lines = call.input.filter(|_| names.len() == 1).map(items);
            let values = lines.unwrap_or_else(|| vec![Argument::unknown(format!("${}", name.text))]);
            aftermath.variables.extend(values.into_iter().map(|value| (name.text.clone(), value)));
        }
    } else {
        return false;
    }
    true
}

/// What one of [`PRINTERS`] prints. None of them writes a file that matters.
pub(super) fn printed(survey: &mut Survey<'_>, call: &Call<'_>) -> Stream {
    let line = call.line("");
    let first = line.operands.first();
    let one = |value: Argument| Some(vec![value]);
    match call.name.as_str() {
        "echo" => {
            let options = call.arguments.iter().take_while(|word| ["-n", "-e", "-ne"].contains(&word.text.as_str()));
            one(Argument::joined(&call.arguments[options.count()..], " "))
        }
        "printf" => match first?.text.as_str() {
            "%s" | "%s\\n" | "%s\\0" => Some(line.operands_after(1).to_vec()),
            format if !format.contains('%') => one(first?.with_text(format.replace("\\n", "\n"))),
            _ => None,
        },
        "cat" if first.is_none() => call.input.map(Vec::from),
        "ls" => first.map(|_| line.operands.iter().map(|path| listed(survey, call, path)).collect()),
        "pwd" => one(survey.working_folder(&call.folder)),
        // A fresh name or a date cannot be that of a file which matters.
        "mktemp" if first.is_none() && !line.has("-p --tmpdir") => one(Argument::known("$(mktemp)")),
        "mktemp" if !line.has("-p -t --tmpdir") && first?.file_name().contains("XXX") => one(first?.clone()),
        "date" => one(Argument::known("$(date)")),
        "realpath" => one(survey.working_folder(&call.path(first?))),
        "dirname" if first?.is_known() => {
            one(Argument::known(first?.text.rsplit_once('/').map_or(".", |(folder, _)| folder)))
        }
        "basename" if line.operands.iter().all(Argument::is_known) && call.arguments.len() == line.operands.len() => {
            let (name, ending) = (first?.file_name(), line.operands.get(1).map_or("", |ending| &ending.text));
            one(Argument::known(name.strip_suffix(ending).unwrap_or(name)))
        }
        "grep" | "rg" if line.has("-l --files-with-matches") || (call.is("grep") && line.has("-L")) => {
            super::searches::files_with_matches(call)
        }
        "head" | "tail" | "grep" => call.input.map(some_of),
        _ => None,
    }
}

/// Of a folder, `ls` prints the names in it, which lead somewhere else.
fn listed(survey: &mut Survey<'_>, call: &Call<'_>, path: &Argument) -> Argument {
    if survey.is_folder(&call.path(path)) { Argument::unknown(format!("$(ls {})", path.text)) } else { path.clone() }
}

/// What a filter leaves of these paths.
pub(super) fn some_of(paths: &[Argument]) -> Vec<Argument> {
    let filtered = |path: &Argument| match path.certainty {
        Certainty::Found(_) => Argument { certainty: Certainty::SomewhereBelow, ..path.clone() },
        _ => path.clone(),
    };
    paths.iter().map(filtered).collect()
}
