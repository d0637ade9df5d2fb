//! What each known program does with its arguments. Any other program is reported as not judged.

mod archives;
mod builtins;
mod code;
mod copies;
mod editors;
pub(super) mod find;
mod git;
mod plain;
mod powershell;
mod wrappers;

use super::Reach;
use super::arguments::{Argument, CommandLine, lists};
use super::survey::{Aftermath, Scene, Stream, Survey};
use crate::diagnostic::quoted;
use crate::guard::writes::UnjudgedKind;
use crate::shell::{Dialect, program_name};

/// One start of a program.
pub(super) struct Call<'a> {
    program: &'a Argument,
    /// Without its folder and `.exe`, in lower case.
    name: String,
    arguments: &'a [Argument],
    scene: &'a Scene<'a>,
    /// Where it runs. A wrapper or an option may make that another folder than the shell's.
    folder: Argument,
    /// What it reads on standard input, if that is known.
    input: Option<&'a [Argument]>,
}

impl<'a> Call<'a> {
    pub(super) fn new(
        words: &'a [Argument],
        scene: &'a Scene<'a>,
        folder: Argument,
        input: Option<&'a [Argument]>,
    ) -> Option<Self> {
        let (program, arguments) = words.split_first()?;
        Some(Self { program, name: program_name(&program.text), arguments, scene, folder, input })
    }

    fn is(&self, names: &str) -> bool {
        lists(names, &self.name)
    }

    fn line(&self, valued: &str) -> CommandLine {
        CommandLine::parse(self.arguments, valued)
    }

    /// An argument as a path from the folder in which the whole line starts.
    fn path(&self, argument: &Argument) -> Argument {
        self.folder.join(&self.scene.shell.as_path(argument))
    }

    /// The same call in the folder that an option names.
    fn moved_to<'b>(&self, folders: impl IntoIterator<Item = &'b Argument>) -> Self {
        let folder = folders.into_iter().fold(self.folder.clone(), |from, to| from.join(&self.scene.shell.as_path(to)));
        Self { folder, name: self.name.clone(), ..*self }
    }

    fn input_text(&self) -> Option<Argument> {
        self.input.map(|lines| Argument::joined(lines, "\n"))
    }
}

/// Runs a call that stands directly in a shell, whose folder and variables it may change.
pub(super) fn run_in_shell(survey: &mut Survey<'_>, call: &Call<'_>, aftermath: &mut Aftermath) -> Stream {
    if let Some(inner) = Call::new(call.arguments, call.scene, call.folder.clone(), call.input)
        && call.is("builtin command")
        && builtins::changes_shell(survey, &inner, aftermath)
    {
        return None;
    }
    if builtins::changes_shell(survey, call, aftermath) { None } else { run(survey, call) }
}

fn run(survey: &mut Survey<'_>, call: &Call<'_>) -> Stream {
    let words = call.arguments.iter().chain(call.input.unwrap_or_default());
    if !survey.spend(words.map(|word| 1 + word.text.len() / 64).sum()) {
        return None;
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
        _ if call.is(wrappers::SHELLS) => return wrappers::shell(survey, call),
        "eval" | "trap" | "watch" | "su" | "script" => wrappers::line_in_arguments(survey, call),
        "xargs" => wrappers::xargs(survey, call),
        "cp" | "mv" | "install" | "ln" | "link" | "rsync" | "scp" => copies::run(survey, call),
        "sed" | "gsed" => editors::sed(survey, call),
        "awk" | "gawk" | "mawk" => editors::awk(survey, call),
        "patch" => editors::patch(survey, call),
        "curl" | "wget" => archives::download(survey, call),
        "tar" | "bsdtar" | "gtar" => archives::tar(survey, call),
        "unzip" | "7z" | "7za" => archives::unzip(survey, call),
        _ if code::is_interpreter(&call.name) => code::run(survey, call),
        _ => match wrappers::wrapped(survey, call) {
            Some(printed) => return printed,
            None => plain::run(survey, call),
        },
    }
    None
}

impl Survey<'_> {
    /// Notes a write to each of these arguments of a call.
    fn write_all<'b>(&mut self, call: &Call<'_>, paths: impl IntoIterator<Item = &'b Argument>, reach: &Reach) {
        // A dash stands for standard output.
        for path in paths.into_iter().filter(|path| !matches!(path.text.as_str(), "" | "-")) {
            self.write(&call.path(path), reach.clone());
        }
    }

    /// Follows the command that these words make, which `call` starts.
    fn run_words(&mut self, call: &Call<'_>, words: &[Argument]) -> Stream {
        let inner = Call::new(words, call.scene, call.folder.clone(), call.input)?;
        self.nested(|survey| run(survey, &inner))
    }

    /// Follows a command line that `call` hands to a shell, with the values of `$0`, `$1` and so on.
    fn run_line(&mut self, call: &Call<'_>, line: &Argument, dialect: Dialect, parameters: &[Argument]) -> Stream {
        let mut shell = call.scene.child_shell();
        (shell.dialect, shell.folders) = (dialect, vec![call.folder.clone()]);
        for (index, parameter) in parameters.iter().enumerate().take(10) {
            shell.variables.insert(index.to_string(), [parameter.clone()].into());
        }
        if parameters.len() > 1 {
            shell.variables.insert("@".into(), parameters[1..].into());
        }
        if !line.is_known() {
            let message = format!("part of what {} runs is known only when the command runs", quoted(&call.name));
            self.cannot_judge(UnjudgedKind::UnknownCommand, message);
        }
        self.line(&line.text, shell)
    }

    fn runs_unseen_code(&mut self, call: &Call<'_>) {
        let message = format!("what {} writes does not show in the command", quoted(&call.program.text));
        self.cannot_judge(UnjudgedKind::Program, message);
    }

    fn runs_its_input(&mut self, call: &Call<'_>) {
        let message = format!("{} runs its input, which is known only when the command runs", quoted(&call.name));
        self.cannot_judge(UnjudgedKind::UnknownCommand, message);
    }
}
