//! What JavaScript and Python import and start, as far as their text shows it.

use super::{ANY, FOLDERS_ABOVE, Load, UNKNOWN, of_line};
use crate::resolve::tasks::NamedTask;
use crate::shell::{self, Dialect};

/// The calls that load the code which their argument names.
const LOADERS: [&str; 7] =
    ["require(", "import(", "import_module(", "__import__(", "run_path(", "spec_from_file_location(", "exec(open("];
/// The calls that start a program.
#[rustfmt::skip]
const STARTERS: [&str; 14] = [
    "execSync(", "execFile(", "execFileSync(", "spawn(", "spawnSync(", "fork(", "execa(", "child_process.exec(",
    "subprocess.run(", "subprocess.call(", "Popen(", "check_call(", "check_output(", "os.system(",
];
/// The calls that add a folder for imports.
const SEARCHERS: [&str; 2] = ["path.insert(", "path.append("];
/// How much of a call's arguments is read.
const ARGUMENT_BYTES: usize = 300;
const LONGEST_MODULE: usize = 100;
const QUOTES: [char; 3] = ['"', '\'', '`'];

pub(super) fn of_python(text: &str) -> Vec<Load> {
    let searched = arguments(text, &SEARCHERS).filter_map(|(_, folder)| Load::searched(&quoted(folder).join("/")));
    // Django finds the project's commands by itself.
    let found = text.contains("execute_from_command_line(").then_some(UNKNOWN);
    searched.chain(found).chain(imports_of_python(text)).chain(started(text)).collect()
}

pub(super) fn of_javascript(text: &str) -> Vec<Load> {
    // Under another name, its calls are not found.
    let is_renamed = text.contains("= createRequire(") && !text.contains("require = createRequire(");
    imports_of_javascript(text).into_iter().chain(started(text)).chain(is_renamed.then_some(UNKNOWN)).collect()
}

/// In `from a import b`, that name may be a module too.
pub(super) fn imports_of_python(text: &str) -> Vec<Load> {
    let joined = text.replace("\r\n", "\n").replace("(\n", " ").replace(",\n", " ");
    let mut modules = Vec::new();
    for statement in joined.split(['\n', ';']) {
        let words = statement.split([' ', '\t', ',', '(', ')']).filter(|word| !word.is_empty() && *word != ANY);
        match Vec::from_iter(words.take_while(|word| !word.starts_with('#')))[..] {
            ["import", ref names @ ..] => modules.extend(names.iter().map(|name| path_of_module(name))),
            ["from", package, "import", ref names @ ..] if package.len() <= LONGEST_MODULE => {
                let package = path_of_module(package);
                modules.extend(names.iter().map(|name| format!("{package}/{name}")).chain([package.clone()]));
            }
            ["from", package, "import", ..] => modules.push(path_of_module(package)),
            _ => {}
        }
    }
    modules.into_iter().map(Load::Named).chain(loaded_by_calls(text)).collect()
}

/// `..a.b` is `./../a/b`.
fn path_of_module(module: &str) -> String {
    let name = module.trim_start_matches('.');
    let above = (module.len() - name.len()).saturating_sub(1);
    format!("./{}{}", "../".repeat(above), name.replace('.', "/"))
}

pub(super) fn imports_of_javascript(text: &str) -> Vec<Load> {
    let of_statement = |line: &str| {
        let mut words = line.rsplit([' ', '\t', ';']).filter(|word| !word.is_empty());
        let (path, before) = words.next().zip(words.next())?;
        (["from", "import"].contains(&before) && path.starts_with(QUOTES)).then(|| Load::of(path.trim_matches(QUOTES)))
    };
    text.lines().filter_map(of_statement).chain(loaded_by_calls(text)).flat_map(with_other_meanings).collect()
}

/// A bare name may be a package, installed or of the workspace. `@/a` and `#a` are usual aliases of the project's `a`.
fn with_other_meanings(load: Load) -> Vec<Load> {
    let Load::Named(name) = &load else { return vec![load] };
    if let Some(path) = ["@/", "~/", "#"].iter().find_map(|alias| name.strip_prefix(alias)) {
        return vec![Load::of(path)];
    }
    let package = shell::package_of(name).filter(|_| !name.contains(':'));
    let of_workspace =
        package.as_deref().and_then(|path| path.split_once('/')).map(|(_, name)| NamedTask::of_package(name));
    package.map(Load::Installed).into_iter().chain(of_workspace.map(Load::Task)).chain([load]).collect()
}

/// In the argument of a loader, what stands in quotes is known, and the rest is not.
fn loaded_by_calls(text: &str) -> impl Iterator<Item = Load> {
    arguments(text, &LOADERS).map(|(loader, argument)| {
        let argument = argument.split(')').next().unwrap_or_default();
        let pieces = argument.split(QUOTES).enumerate().map(|(place, piece)| match piece.trim() {
            quoted if place % 2 == 1 => with_gaps(quoted),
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

/// The quoted texts of the call are read as one command, and those before a script's name as the folders on its way.
fn started(text: &str) -> impl Iterator<Item = Load> {
    arguments(text, &STARTERS).flat_map(|(_, arguments)| {
        let pieces = quoted(arguments);
        let script = pieces.iter().position(|piece| shell::script_ending(piece).is_some() && !piece.contains(' '));
        let paths =
            script.into_iter().flat_map(|end| (end.saturating_sub(FOLDERS_ABOVE)..=end).map(move |start| start..=end));
        let mut loads = Vec::from_iter(paths.map(|range| Load::of(&pieces[range].join("/"))));
        let names_its_program = arguments.trim_start_matches(['[', ' ', '\n', '\r', '\t', 'f']).starts_with(QUOTES);
        loads.extend((!names_its_program && script.is_none()).then_some(UNKNOWN));
        loads.extend(of_line(&pieces.join(" "), Dialect::Bash));
        loads
    })
}

/// Each of these calls in the text, with what stands between its brackets.
fn arguments<'t>(text: &'t str, calls: &'static [&str]) -> impl Iterator<Item = (&'static str, &'t str)> {
    let is_a_name = |letter: char| letter.is_alphanumeric() || letter == '_';
    let brackets = memchr::memchr_iter(b'(', text.as_bytes()).map(|at| text.split_at(at + 1));
    brackets.filter_map(move |(before, after)| {
        let call =
            calls.iter().find(|call| before.strip_suffix(**call).is_some_and(|rest| !rest.ends_with(is_a_name)))?;
        let mut depth = 1;
        let end = after.char_indices().find(|(at, letter)| {
            depth += i32::from(*letter == '(') - i32::from(*letter == ')');
            depth == 0 || *at >= ARGUMENT_BYTES
        });
        Some((*call, end.map_or(after, |(at, _)| &after[..at])))
    })
}

fn quoted(code: &str) -> Vec<String> {
    code.split(QUOTES).skip(1).step_by(2).map(with_gaps).collect()
}

/// A template's placeholders may hold anything.
fn with_gaps(template: &str) -> String {
    let mut pieces = template.split('{');
    let start = pieces.next().unwrap_or_default().to_owned();
    pieces.fold(start, |text, piece| {
        [text.trim_end_matches('$'), ANY, piece.split_once('}').map_or("", |(_, rest)| rest)].concat()
    })
}
