//! The files that a script says it loads or starts, and the paths that it works out only as it runs.

use std::path::{Path, PathBuf};

use foldhash::HashMap;

use super::tasks::NamedTask;
use crate::limits::{COMMAND_WORDS_OPENED, PATH_BYTES};
use crate::paths::PACKAGES;
use crate::shell::{self, AsArgument, Dialect, Part, Run, Word};

/// Stands for text that only the run decides. A glob has it already.
const ANY: &str = "*";
/// A variable with more values than this may hold anything.
const MOST_VALUES: usize = 16;
/// The calls of JavaScript and Python that load the code which their argument names.
const LOADERS: [&str; 7] =
    ["require(", "import(", "import_module(", "__import__(", "run_path(", "spec_from_file_location(", "exec(open("];

/// Each path is from the script's folder or from one in which it starts.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(super) enum Load {
    /// A file, whose ending may be left out.
    Named(String),
    /// Some file in or below this folder. It has none if the script does not tell even that.
    Computed(Option<String>),
    Task(NamedTask),
    /// A task in each folder that the pattern matches.
    InMembers(String, NamedTask),
    /// A path among the installed packages, which may also lie in a folder above.
    Installed(String),
}

/// Code that a command runs, by its whole path.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Code {
    File(PathBuf),
    /// What a command in this folder loads beside the files that its words name.
    Loaded(PathBuf, Load),
}

/// The variables that make an interpreter load more.
pub(super) const LOADING_VARIABLES: [&str; 3] = ["PYTHONPATH", "NODE_OPTIONS", "BASH_ENV"];

/// What a command loads by its arguments and by the `variables` that it gets, although no word is the file's path.
pub(super) fn unnamed<A: AsArgument>(run: &Run<'_, A>, variables: &[(&str, &str)]) -> Vec<Load> {
    let mut loads = Vec::from_iter(run.installed_paths().into_iter().map(Load::Installed));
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
    loads
}

/// The folders in which Python looks for modules.
pub(super) fn module_folders<'a>(variables: &[(&str, &'a str)]) -> Vec<&'a str> {
    let lists = variables.iter().filter(|(name, _)| *name == "PYTHONPATH");
    lists.flat_map(|(_, list)| list.split([':', ';'])).take(COMMAND_WORDS_OPENED).collect()
}

/// `text` is that of its file.
pub(super) fn of_task(task: &NamedTask, text: &str) -> Vec<Load> {
    let work = task.work(text);
    let programs = work.programs.iter().map(|program| Load::Installed(format!("{PACKAGES}/.bin/{program}")));
    let in_members = work.in_members.into_iter().map(|(pattern, task)| Load::InMembers(pattern, task));
    work.lines.iter().flat_map(|line| of_line(line, Dialect::Bash)).chain(programs).chain(in_members).collect()
}

impl Load {
    /// A variable at the start is taken for one of those folders, as in `$DIR/lib.sh`.
    fn of(path: &str) -> Self {
        let path = path.replace('\\', "/");
        let below = path.split_once('/').filter(|(first, _)| first.contains(ANY)).map(|(_, rest)| rest);
        let known = below.unwrap_or(&path);
        let Some((start, _)) = known.split_once(ANY) else { return Self::Named(known.into()) };
        Self::Computed(start.rsplit_once('/').map(|(folder, _)| folder).or(below.and(Some("."))).map(Into::into))
    }
}

pub(super) fn of_script(file: &Path, text: &str) -> Vec<Load> {
    let first_line = text.lines().next().filter(|line| line.starts_with("#!")).unwrap_or_default();
    match file.extension().and_then(|ending| ending.to_str()) {
        Some("sh" | "bash" | "zsh") => of_line(text, Dialect::Bash),
        Some("ps1" | "psm1") => of_line(text, Dialect::PowerShell),
        None if first_line.split([' ', '/']).any(shell::is_shell) => of_line(text, Dialect::Bash),
        Some("py") => of_code(text).collect(),
        _ => of_code(text).flat_map(|load| package_of(&load).into_iter().chain([load])).collect(),
    }
}

fn of_code(text: &str) -> impl Iterator<Item = Load> {
    text.lines().flat_map(|line| of_calls(line).chain(of_import(line)))
}

fn package_of(load: &Load) -> Option<Load> {
    let Load::Named(name) = load else { return None };
    shell::package_of(name).map(Load::Installed)
}

pub(super) fn of_line(text: &str, dialect: Dialect) -> Vec<Load> {
    let (mut variables, mut loads) = (HashMap::<_, Vec<String>>::default(), Vec::new());
    for command in shell::parse(text, dialect).commands {
        for assignment in &command.assignments {
            let mut values: Vec<_> = assignment.values.iter().flat_map(|word| readings(word, &variables)).collect();
            if values.len() > MOST_VALUES {
                values = vec![ANY.into()];
            }
            variables.insert(assignment.name.clone(), values);
        }
        let words: Vec<_> = command.words.iter().map(|word| readings(word, &variables)).collect();
        for turn in 0..words.iter().map(Vec::len).max().unwrap_or(0) {
            let words: Vec<_> = words.iter().filter_map(|all| all.get(turn).or(all.first()).cloned()).collect();
            let known =
                LOADING_VARIABLES.iter().filter_map(|name| Some((*name, variables.get(*name)?.first()?.as_str())));
            loads.extend(of_command(&words, known));
        }
    }
    loads
}

/// `known` are the variables that it gets, beside those that its words set.
pub(super) fn of_command<'a>(words: &'a [String], known: impl Iterator<Item = (&'a str, &'a str)>) -> Vec<Load> {
    let run = Run::of(words);
    let variables = Vec::from_iter(known.chain(words.iter().filter_map(|word| word.split_once('='))));
    let mut loads = unnamed(&run, &variables);
    loads.extend(
        run.implied_files(&module_folders(&variables))
            .iter()
            .filter(|file| !file.contains(ANY))
            .map(|file| Load::of(file)),
    );
    match run.words {
        [program, file, ..] if program == "." || program == "source" => loads.push(Load::of(file)),
        [program, .., folder] if program == "run-parts" => loads.push(Load::of(&format!("{folder}/{ANY}"))),
        _ => loads.extend(run.program_file().into_iter().chain(run.script_file()).map(|file| Load::of(file))),
    }
    loads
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

/// In the argument of a loader, what stands in quotes is known, and the rest is not.
fn of_calls(line: &str) -> impl Iterator<Item = Load> {
    let starts = LOADERS.iter().flat_map(|loader| line.match_indices(loader));
    let is_a_name = |letter: char| letter.is_alphanumeric() || letter == '_';
    starts.filter(move |(at, _)| !line[..*at].ends_with(is_a_name)).map(|(at, loader)| {
        let argument: String =
            line[at + loader.len()..].chars().take_while(|letter| *letter != ')').take(200).collect();
        let pieces = argument.split(['"', '\'', '`']).enumerate().map(|(place, piece)| match piece.trim() {
            quoted if place % 2 == 1 => quoted.replace("${", ANY).replace('{', ANY),
            "" | "+" | "f" | "r" => String::new(),
            "," | "/" => "/".into(),
            code if code.ends_with([',', '/']) => format!("{ANY}/"),
            code if code.starts_with([',', '/']) => format!("/{ANY}"),
            _ => ANY.into(),
        });
        let path: String = pieces.collect();
        let is_module = loader.starts_with("import_module") || loader.starts_with("__");
        Load::of(&if is_module { path.replace('.', "/") } else { path })
    })
}

/// JavaScript's `from "./a"`, and Python's `import a` and `from a import b`.
fn of_import(line: &str) -> Option<Load> {
    let words: Vec<_> = line.split([' ', '\t', ',', ';']).filter(|word| !word.is_empty()).collect();
    match words[..] {
        [.., "from" | "import", path] if path.starts_with(['"', '\'']) => {
            Some(Load::of(path.trim_matches(['"', '\''])))
        }
        ["from", ".", "import", module, ..] | ["import" | "from", module, ..] if !module.contains(ANY) => {
            Some(Load::Named(module.trim_start_matches('.').replace('.', "/")))
        }
        _ => None,
    }
}
