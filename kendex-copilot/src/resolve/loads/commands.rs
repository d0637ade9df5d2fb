//! What the commands of a shell line load.

use foldhash::HashMap;

use super::{ANY, Load, UNKNOWN, code};
use crate::limits::{COMMAND_WORDS_OPENED, GUARDED_LOADS, PATH_BYTES};
use crate::resolve::tasks::NamedTask;
use crate::shell::{self, AsArgument, Dialect, Part, RedirectionKind, Run, Task, Word, lists};

/// A variable with more values than this may hold anything.
const MOST_VALUES: usize = 16;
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

pub(in crate::resolve) fn of_line(text: &str, dialect: Dialect) -> Vec<Load> {
    of_nested_line(text, dialect, 0)
}

fn of_nested_line(text: &str, dialect: Dialect, depth: usize) -> Vec<Load> {
    let (mut variables, mut loads) = (HashMap::<_, Vec<String>>::default(), Vec::new());
    let mut entered = None;
    for command in shell::parse(text, dialect).commands {
        if loads.len() > GUARDED_LOADS {
            loads.push(UNKNOWN);
            break;
        }
        for assignment in &command.assignments {
            let mut values: Vec<_> = assignment.values.iter().flat_map(|word| readings(word, &variables)).collect();
            if values.len() > MOST_VALUES {
                values = vec![ANY.into()];
            }
            variables.insert(assignment.name.clone(), values);
        }
        let exported = command
            .words
            .iter()
            .filter_map(|word| readings(word, &variables).pop()?.strip_prefix("PATH=").map(Into::into));
        let assigned =
            command.assignments.iter().filter(|one| one.name == "PATH").flat_map(|_| variables["PATH"].clone());
        loads.extend(exported.chain(assigned).flat_map(|list: String| on_search_path(&list)));
        let words: Vec<_> = command.words.iter().map(|word| readings(word, &variables)).collect();
        for turn in 0..words.iter().map(Vec::len).max().unwrap_or(0) {
            let words: Vec<_> = words.iter().filter_map(|all| all.get(turn).or(all.first()).cloned()).collect();
            let known =
                LOADING_VARIABLES.iter().filter_map(|name| Some((*name, variables.get(*name)?.first()?.as_str())));
            let mut own = of_command(&words, known);
            let of_inner =
                |line: &str, dialect| if depth < 2 { of_nested_line(line, dialect, depth + 1) } else { vec![UNKNOWN] };
            let input = || {
                command
                    .redirections
                    .iter()
                    .find(|one| one.kind == RedirectionKind::Text)
                    .map(|one| one.target.to_string())
            };
            own.extend(match Run::of(&words).task {
                Some(Task::Line { words: [line, ..], dialect, .. }) => of_inner(line, dialect),
                Some(Task::Input(Some(dialect))) => input().map_or(vec![UNKNOWN], |lines| of_inner(&lines, dialect)),
                Some(Task::Input(None)) => input()
                    .iter()
                    .flat_map(|text| [code::imports_of_python(text), code::imports_of_javascript(text)])
                    .flatten()
                    .collect(),
                _ => Vec::new(),
            });
            // A `cd` may have been in a subshell, so the command counts in both places.
            loads.extend(entered.iter().flat_map(|folder: &String| own.iter().map(|load| load.clone().below(folder))));
            loads.extend(own);
            if let [program, folder] = &words[..]
                && lists("cd pushd Set-Location", program)
                && folder.len() <= LONGEST_FOLDER
                && let Load::Named(folder) = Load::of(folder)
            {
                entered = Some(folder);
            }
        }
    }
    loads
}

/// Any program in the project's own folders of a `PATH` may run.
fn on_search_path(list: &str) -> Vec<Load> {
    let own = list
        .split(':')
        .filter(|folder| *folder != ANY && !folder.starts_with(['/', '~']) && !folder.starts_with("*/."));
    own.take(COMMAND_WORDS_OPENED)
        .filter_map(|folder| Load::searched(folder).map(|_| Load::of(&format!("{folder}/{ANY}"))))
        .collect()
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
fn readings(word: &Word, variables: &HashMap<String, Vec<String>>) -> Vec<String> {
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
