//! What a hook expects of Claude Code and does not get under Copilot, as far as its command and scripts show it.

use std::path::Path;

use super::Importer;
use crate::files::{Disk, FileSystem};
use crate::locations::CLAUDE_FOLDER;
use crate::shell::{self, Dialect, RedirectionKind, Run, Task, Word};
use crate::{Diagnostic, DiagnosticCode, git, limits};

/// A variable or a field of Claude's that the adapter cannot supply.
struct Lack {
    name: &'static str,
    /// The one event on which it is lacking, or `None` for all.
    event: Option<&'static str>,
    why: &'static str,
}

const NOT_SENT: &str = "Copilot does not send it";
const LACKS: [Lack; 7] = [
    Lack {
        name: "CLAUDE_ENV_FILE",
        event: None,
        why: "Copilot takes no variables from a hook, so its commands run without them",
    },
    Lack {
        name: "transcript_path",
        event: None,
        why: "Copilot's transcript has another format, and few events name it",
    },
    Lack { name: "permission_mode", event: None, why: NOT_SENT },
    Lack { name: "tool_use_id", event: None, why: NOT_SENT },
    Lack { name: "duration_ms", event: None, why: NOT_SENT },
    Lack { name: "last_assistant_message", event: Some("Stop"), why: NOT_SENT },
    Lack { name: "permission_suggestions", event: Some("PermissionRequest"), why: NOT_SENT },
];

const RESPONSE: &str = "tool_response";
/// The fields of that object which the adapter fills in.
const RESPONSE_FIELDS: [&str; 4] = ["stdout", "success", "interrupted", "filePath"];

/// Warns of each thing that the hook in `source` asks for in vain.
pub(super) fn report(importer: &mut Importer, event: &str, command: &str, args: Option<&[String]>, source: &Path) {
    let line = match args {
        None => command.to_owned(),
        Some(args) => shlex::try_join([command].into_iter().chain(args.iter().map(String::as_str))).unwrap_or_default(),
    };
    let code = with_its_scripts(importer, &line, project_of(source));
    let is_lacking = |lack: &&Lack| lack.event.is_none_or(|own| own == event) && code.contains(lack.name);
    let mut messages: Vec<_> =
        LACKS.iter().filter(is_lacking).map(|lack| format!("uses `{}`, but {}", lack.name, lack.why)).collect();
    if code.split(RESPONSE).skip(1).any(|rest| !first_field(rest).is_some_and(|name| RESPONSE_FIELDS.contains(&name))) {
        let fields = RESPONSE_FIELDS.join("`, `");
        messages.push(format!(
            "reads `{RESPONSE}`, which under Copilot holds only `{fields}`, with all output in the first"
        ));
    }
    importer.warn(messages.into_iter().map(|what| {
        Diagnostic::warning(DiagnosticCode::Approximated, format!("a {event:.100} hook {what}")).in_file(source)
    }));

    let likely_need = match event {
        "SessionStart" => "`CLAUDE_ENV_FILE`",
        "PostToolUse" => "most fields of `tool_response`",
        _ => return,
    };
    if code == line && names_a_script(&line) {
        let message =
            format!("a {event} hook's script was not found, so it may need {likely_need}, which it will not get");
        importer.warn([Diagnostic::info(DiagnosticCode::Approximated, message).in_file(source)]);
    }
}

/// The name that follows in `.stdout`, `"]["stdout"]` or `", {}).get("stdout")`.
fn first_field(rest: &str) -> Option<&str> {
    let statement = rest.split(['\n', ';', '|']).next()?;
    statement.split(|letter: char| !letter.is_alphanumeric() && letter != '_').find(|word| !["", "get"].contains(word))
}

fn names_a_script(line: &str) -> bool {
    commands(line, 0).iter().map(|words| Run::of(words)).any(|run| run.program_file().or(run.script_file()).is_some())
}

/// The words of each command of a bash line, and of the lines that those give to a shell.
fn commands(line: &str, depth: usize) -> Vec<Vec<String>> {
    let mut all = Vec::new();
    for command in shell::parse(line, Dialect::Bash).commands {
        let inputs = command.redirections.iter().filter(|redirection| redirection.kind == RedirectionKind::Read);
        let words = Vec::from_iter(command.words.iter().chain(inputs.map(|input| &input.target)).map(Word::to_string));
        if let Some(Task::Line { words: [inner, ..], .. }) = Run::of(&words).task
            && depth < limits::NESTED_LINES
        {
            all.extend(commands(inner, depth + 1));
        }
        all.push(words);
    }
    all
}

/// The folder in which Claude Code would run the hooks of this file.
fn project_of(source: &Path) -> &Path {
    let above_claudes_folder = source.ancestors().find(|folder| folder.ends_with(CLAUDE_FOLDER)).and_then(Path::parent);
    above_claudes_folder.or_else(|| git::root_of(&Disk, source)).or(source.parent()).unwrap_or(source)
}

/// The command, and the text of each file of the project that one of its words names.
pub(super) fn with_its_scripts(importer: &mut Importer, command: &str, project: &Path) -> String {
    let mut code = command.to_owned();
    let Ok(project) = Disk.canonicalize(project) else { return code };
    for word in commands(command, 0).iter().flatten().take(limits::COMMAND_WORDS_OPENED) {
        // `$CLAUDE_PROJECT_DIR/check.sh` and its like.
        let from_variable = word.split_once('/').filter(|_| word.starts_with(['$', '~']));
        let relative = from_variable.map_or(word.as_str(), |(_, rest)| rest);
        code.extend(importer.text(&project.join(relative), Some(&project), limits::DEFINITION_BYTES));
    }
    code
}
