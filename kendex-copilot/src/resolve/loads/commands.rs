//! What the commands of a shell line load.

use foldhash::HashMap;

use super::{ANY, Load, UNKNOWN, code};
use crate::limits::{COMMAND_WORDS_OPENED, GUARDED_LOADS, PATH_BYTES};
use crate::resolve::tasks::NamedTask;
use crate::shell::{self, AsArgument, Command, Dialect, Part, RedirectionKind, Run, Task, Word, lists};

/// A variable with more values than this may hold anything.
const MOST_VALUES: usize = 16;
const MOST_NESTED_LINES: usize = 2;
/// Each later path is put behind it, so a longer one would cost too much.
const LONGEST_FOLDER: usize = 200;
/// The variables that make an interpreter load more.
pub(in crate::resolve) const LOADING_VARIABLES: [&str; 3] = ["PYTHONPATH", "NODE_OPTIONS", "BASH_ENV"];
/// Programs that find the project's code by rules of their own, and run it.
const FINDING_CODE: &str = "pytest unittest tox nox poe invoke hatch pre-commit lefthook lint-staged jest vitest mocha \
    concurrently nx task mise rake gradle gradlew mvn uvicorn gunicorn flask django-admin";
/// Programs whose configuration is code, each with the names of that file, but for an ending.
const CONFIGURED_BY_CODE: [(&str, &[&str]); 2] =
    [("eslint", &["eslint.config", ".eslintrc"]), ("prettier", &["prettier.config", ".prettierrc"])];

/// The values that each variable of a line may have.
type Variables = HashMap<String, Vec<String>>;

pub(in crate::resolve) fn of_line(text: &str, dialect: Dialect) -> Vec<Load> {
    of_nested_line(text, dialect, 0)
}

fn of_nested_line(text: &str, dialect: Dialect, depth: usize) -> Vec<Load> {
    let (mut variables, mut entered, mut loads) = (Variables::default(), None::<String>, Vec::new());
    let script = shell::parse(text, dialect);
    loads.extend(script.error.map(|_| UNKNOWN));
    for command in script.commands {
        if depth > MOST_NESTED_LINES || loads.len() > GUARDED_LOADS {
            loads.push(UNKNOWN);
            break;
        }
        assign(&command, &mut variables);
        for words in turns(&command, &variables) {
            let known =
                LOADING_VARIABLES.iter().filter_map(|name| Some((*name, variables.get(*name)?.first()?.as_str())));
            let own = [of_command(&words, known), of_given_code(&command, &words, depth)].concat();
            // A `cd` may have been in a subshell, so the command counts in both places.
            loads.extend(entered.iter().flat_map(|folder| own.iter().map(|load| load.clone().below(folder))));
            loads.extend(own);
            loads.extend(words.iter().filter_map(|word| word.strip_prefix("PATH=")).flat_map(on_search_path));
            entered = folder_entered_by(&words).or(entered);
        }
    }
    loads.extend(variables.get("PATH").into_iter().flatten().flat_map(|list| on_search_path(list)));
    loads
}

fn assign(command: &Command, variables: &mut Variables) {
    for assignment in &command.assignments {
        let values: Vec<_> = assignment.values.iter().flat_map(|word| readings(word, variables)).collect();
        variables.insert(assignment.name.clone(), if values.len() > MOST_VALUES { vec![ANY.into()] } else { values });
    }
}

/// Its words, once for each value of a loop's variable.
fn turns(command: &Command, variables: &Variables) -> Vec<Vec<String>> {
    let words: Vec<_> = command.words.iter().map(|word| readings(word, variables)).collect();
    let in_turn = |turn| words.iter().filter_map(|all| all.get(turn).or(all.first()).cloned()).collect();
    (0..words.iter().map(Vec::len).max().unwrap_or(0)).map(in_turn).collect()
}

/// Of the line after `sh -c`, or of a here-document that a shell or an interpreter runs.
fn of_given_code(command: &Command, words: &[String], depth: usize) -> Vec<Load> {
    let input = command.redirections.iter().find(|one| one.kind == RedirectionKind::Text);
    match (Run::of(words).task, input.map(|one| one.target.to_string())) {
        (Some(Task::Line { words: [line, ..], dialect, .. }), _) => of_nested_line(line, dialect, depth + 1),
        (Some(Task::Input(Some(dialect))), Some(lines)) => of_nested_line(&lines, dialect, depth + 1),
        (Some(Task::Input(Some(_))), None) => vec![UNKNOWN],
        (Some(Task::Input(None)), Some(text)) => {
            [code::imports_of_python(&text), code::imports_of_javascript(&text)].concat()
        }
        _ => Vec::new(),
    }
}

fn folder_entered_by(words: &[String]) -> Option<String> {
    let [program, folder] = words else { return None };
    let Load::Named(folder) = Load::of(folder) else { return None };
    (lists("cd pushd Set-Location", program) && folder.len() <= LONGEST_FOLDER).then_some(folder)
}

/// Any program in the project's own folders of a `PATH` may run.
fn on_search_path(list: &str) -> impl Iterator<Item = Load> {
    let is_own = |folder: &&str| {
        Load::searched(folder).is_some() && !["/", "~", "*/."].iter().any(|start| folder.starts_with(start))
    };
    list.split(':').filter(is_own).take(COMMAND_WORDS_OPENED).map(|folder| Load::of(&format!("{folder}/{ANY}")))
}

/// `known` are the variables that it gets, beside those that its words set.
pub(in crate::resolve) fn of_command<'a>(
    words: &'a [String],
    known: impl Iterator<Item = (&'a str, &'a str)>,
) -> Vec<Load> {
    let run = Run::of(words);
    let variables = Vec::from_iter(known.chain(words.iter().filter_map(|word| word.split_once('='))));
    let mut loads = unnamed(&run, &variables);
    let implied = run.implied_files(&module_folders(&variables));
    loads.extend(implied.iter().filter(|file| !file.contains(ANY)).map(|file| Load::of(file)));
    match run.words {
        [program, file, ..] if program == "." || program == "source" => loads.push(Load::of(file)),
        [program, .., folder] if program == "run-parts" => loads.push(Load::of(&format!("{folder}/{ANY}"))),
        [program, script, ..] if program == ANY && shell::script_ending(script).is_some() => {
            loads.push(Load::of(script))
        }
        [program, ..] if program == ANY => loads.push(UNKNOWN),
        _ => loads.extend(run.program_file().into_iter().chain(run.script_file()).map(|file| Load::of(file))),
    }
    // uvx builds a project of the checkout, and then runs a program of that.
    let is_built_here = |pair: &[String]| pair[0] == "--from" && pair[1].starts_with(['.', '*']);
    loads.extend(words.windows(2).any(is_built_here).then_some(UNKNOWN));
    let Load::Named(folder) = Load::of(&run.folders.join("/")) else { return vec![UNKNOWN] };
    if folder.is_empty() { loads } else { loads.into_iter().map(|load| load.below(&folder)).collect() }
}

/// What a command loads by its arguments and by the `variables` that it gets, although no word is the file's path.
pub(in crate::resolve) fn unnamed<A: AsArgument>(run: &Run<'_, A>, variables: &[(&str, &str)]) -> Vec<Load> {
    let mut loads = Vec::from_iter(module_folders(variables).into_iter().filter_map(Load::searched));
    loads.extend(run.installed_paths().into_iter().map(Load::Installed));
    for (name, value) in variables {
        match *name {
            "NODE_OPTIONS" => {
                let options = value.split_whitespace().map(|word| word.trim_matches(['"', '\'']));
                let words = Vec::from_iter(["node"].into_iter().chain(options).map(String::from));
                let node = Run::of(&words);
                loads.extend(node.implied_files(&[]).iter().map(|file| Load::of(file)));
                loads.extend(node.installed_paths().into_iter().map(Load::Installed));
            }
            "BASH_ENV" => loads.push(Load::of(value)),
            _ => {}
        }
    }
    loads.extend(NamedTask::of(run).into_iter().map(Load::Task));
    loads.extend(found_by_program(run));
    loads
}

fn found_by_program<A: AsArgument>(run: &Run<'_, A>) -> Vec<Load> {
    let Some((program, arguments)) = run.words.split_first() else { return Vec::new() };
    let name = shell::program_name(run.python_module().as_ref().unwrap_or(program).text());
    let after = |options| arguments.iter().skip_while(move |word| !lists(options, word.text())).nth(1).map(A::text);
    let has = |options| arguments.iter().any(|word| lists(options, word.text()));
    let runs_what_it_finds = |program: &str| {
        let name = shell::program_name(program);
        program == "{}" || shell::is_shell(&name) || shell::Interpreter::named(&name).is_some()
    };
    match name.as_str() {
        name if lists(FINDING_CODE, name) => vec![UNKNOWN],
        "find" => Vec::from_iter(after("-exec -execdir").filter(|next| runs_what_it_finds(next)).map(|_| UNKNOWN)),
        "fastmcp" | "mcp" => Vec::from_iter(after("run dev").and_then(|server| server.split(':').next()).map(Load::of)),
        "awk" | "gawk" | "sed" | "jq" => Vec::from_iter(after("-f").map(Load::of)),
        "node" | "bun" | "deno" if has("--test test") => vec![UNKNOWN],
        "node" | "bun" => after("-e -p --eval").map(code::imports_of_javascript).unwrap_or_default(),
        name if name.starts_with("python") => after("-c").map(code::imports_of_python).unwrap_or_default(),
        name => {
            let files = CONFIGURED_BY_CODE.iter().filter(|(program, _)| *program == name).flat_map(|(_, files)| *files);
            files.map(|file| Load::of(file)).collect()
        }
    }
}

/// The folders in which Python looks for modules.
pub(in crate::resolve) fn module_folders<'a>(variables: &[(&str, &'a str)]) -> Vec<&'a str> {
    let lists = variables.iter().filter(|(name, _)| *name == "PYTHONPATH");
    lists
        .flat_map(|(_, list)| list.split([':', ';']))
        .filter(|folder| !folder.is_empty())
        .take(COMMAND_WORDS_OPENED)
        .collect()
}

/// What a word may become. Of its variables, the first with several values gives one reading for each.
fn readings(word: &Word, variables: &Variables) -> Vec<String> {
    let mut readings = vec![String::new()];
    for part in &word.parts {
        let piece = match part {
            Part::Bare(text) | Part::Quoted(text) => text,
            Part::Variable { name, .. } => match (variables.get(name).map(Vec::as_slice), &readings[..]) {
                (Some([only]), _) => only,
                (Some(values @ [_, ..]), [start]) => {
                    readings = values.iter().map(|value| format!("{start}{value}")).collect();
                    ""
                }
                _ => ANY,
            },
            Part::Output(_) | Part::Computed(_) => ANY,
        };
        readings.iter_mut().for_each(|reading| reading.push_str(piece));
        if readings.iter().any(|reading| reading.len() > PATH_BYTES) {
            return vec![ANY.into()];
        }
    }
    readings
}
