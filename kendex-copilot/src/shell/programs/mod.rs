//! What a command runs: the program behind wrappers such as `nice`, and the script or the line that it is given.
//!
//! The guard, the protection of a hook's script, the check that a command can start, shipping and importing all ask here.

mod interpreters;
mod wrappers;

use crate::paths::ENVIRONMENT;
pub(crate) use interpreters::{Interpreter, Task, is_shell, task_of};
use interpreters::{JAVASCRIPT_CODE, LOADS_FIRST};
pub(crate) use wrappers::Wrapped;

use super::Dialect;
use super::arguments::{Arguments, AsArgument, lists};
use crate::limits;
use crate::paths::PACKAGES;

/// The name by which a program is known: without its folder and `.exe`, in lower case.
pub(crate) fn program_name(path: &str) -> String {
    let name = path.rsplit(['/', '\\']).next().unwrap_or(path).to_ascii_lowercase();
    name.strip_suffix(".exe").map(String::from).unwrap_or(name)
}

/// The ending of a file that some interpreter runs.
pub(crate) fn script_ending(path: &str) -> Option<&str> {
    const ENDINGS: &[&str] =
        &["sh", "bash", "py", "js", "mjs", "cjs", "ts", "mts", "rb", "pl", "php", "lua", "ps1", "jar", "dll"];
    path.rsplit_once('.').map(|(_, ending)| ending).filter(|ending| ENDINGS.contains(ending))
}

/// What `python -m a.b` runs from this folder: each package on the way, and then the module or the package's main file.
fn files_of_module(folder: &str, module: &str) -> Vec<String> {
    let (mut path, mut files) = (folder.to_owned(), Vec::new());
    for name in module.split('.').filter(|name| !name.is_empty()).take(limits::COMMAND_WORDS_OPENED) {
        path = format!("{path}/{name}");
        files.push(format!("{path}/__init__.py"));
    }
    if !files.is_empty() {
        files.extend([format!("{path}.py"), format!("{path}/__main__.py")]);
    }
    files
}

/// Where the package of a name such as `@scope/name@2` or `name/file` is installed. None for a path.
pub(crate) fn package_of(name: &str) -> Option<String> {
    let scope = if name.starts_with('@') { name.find('/')? + 1 } else { 0 };
    let end = name[scope..].find(['/', '@']).map_or(name.len(), |at| scope + at);
    name[scope..].starts_with(char::is_alphanumeric).then(|| format!("{PACKAGES}/{}", &name[..end]))
}

/// What one command runs, behind all of its wrappers.
pub(crate) struct Run<'w, A> {
    /// From the real program on. Empty if a wrapper is given no command.
    pub(crate) words: &'w [A],
    pub(crate) task: Option<Task<'w, A>>,
    /// The folders that the wrappers enter, each from the one before.
    pub(crate) folders: Vec<A>,
    /// The variables that the wrappers set.
    pub(crate) variables: Vec<&'w str>,
    /// Whether a wrapper looks for the program in places of its own, so that the word may name a package.
    pub(crate) is_found_by_wrapper: bool,
    /// The folder of the project in which it does so first.
    installed_in: Option<&'static str>,
    /// False if a wrapper has an option that is not known here, so that all of this is only likely.
    pub(crate) is_sure: bool,
}

impl<'w, A: AsArgument> Run<'w, A> {
    pub(crate) fn of(words: &'w [A]) -> Self {
        let (folders, variables) = Default::default();
        let mut run = Self {
            words,
            task: None,
            folders,
            variables,
            is_found_by_wrapper: false,
            installed_in: None,
            is_sure: true,
        };
        let mut wrapper_name = String::new();
        for _ in 0..limits::SHELL_NESTING {
            let Some((program, arguments)) = run.words.split_first() else { return run };
            let name = program_name(program.text());
            let Some(wrapped) = Wrapped::of(&name, arguments) else {
                run.task = task_of(&name, arguments).or_else(|| run.task_of_wrapper(&wrapper_name));
                return run;
            };
            run.enter(&name, wrapped);
            wrapper_name = name;
        }
        Self { is_sure: false, ..run }
    }

    fn enter(&mut self, name: &str, wrapped: Wrapped<'w, A>) {
        // These run the command on another system, on other words, or without a variable that it may need.
        let is_elsewhere = lists("wsl parallel", name)
            || (name == "env" && wrapped.options.has("-u -S --unset --split-string"))
            || wrapped.settings.iter().any(|word| word.text() == "-");
        self.is_sure &= !wrapped.has_unknown_options && !is_elsewhere;
        self.is_found_by_wrapper |= wrapped.wrapper.finds_programs;
        self.installed_in = wrapped.wrapper.installed_in.or(self.installed_in);
        self.variables.extend(wrapped.settings.iter().filter_map(|word| Some(word.text().split_once('=')?.0)));
        self.folders.extend(wrapped.folders);
        self.words = wrapped.command;
    }

    /// `flock FILE -c LINE` is a shell's work, and `uv run g.py` an interpreter's.
    fn task_of_wrapper(&self, name: &str) -> Option<Task<'w, A>> {
        match self.words {
            [flag, words @ ..] if !name.is_empty() && flag.text() == "-c" && !words.is_empty() => {
                Some(Task::Line { words, dialect: Dialect::Bash, reads_profile: false })
            }
            [script, ..] if lists("uv pdm", name) && script_ending(script.text()) == Some("py") => {
                let is_url = script.text().contains("://");
                Some(if is_url { Task::Hidden } else { Task::Script { words: self.words, is_for_shell: false } })
            }
            _ => None,
        }
    }

    /// The program, if the command gives its path.
    pub(crate) fn program_file(&self) -> Option<&'w A> {
        let is_path = |text: &str| match self.is_found_by_wrapper {
            true => ["./", "../", "/", "$", "~"].iter().any(|start| text.starts_with(start)),
            false => text.contains('/'),
        };
        self.words.first().filter(|program| is_path(program.text()))
    }

    /// The real program as an interpreter, with its options.
    fn interpreter(&self) -> Option<(&'static Interpreter, Arguments<A>)> {
        let (program, arguments) = self.words.split_first()?;
        let interpreter = Interpreter::named(&program_name(program.text()))?;
        Some((interpreter, interpreter.read(arguments).0))
    }

    /// The module of `python -m`, unless an option keeps Python from looking in the working folder first.
    pub(crate) fn python_module(&self) -> Option<A> {
        let (interpreter, options) = self.interpreter()?;
        let looks_here = lists(interpreter.names, "python") && !options.has("-c -I -P");
        options.values("-m").next().filter(|_| looks_here).cloned()
    }

    /// The paths that an interpreter surely loads, and to which it may add an ending: `node -r ./setup tools/gate`.
    pub(crate) fn loaded_paths(&self) -> Vec<A> {
        let Some((interpreter, options)) = self.interpreter() else { return Vec::new() };
        if interpreter.has_subcommands || options.has(interpreter.scriptless) {
            return Vec::new();
        }
        let is_node = lists(interpreter.names, "node");
        let is_path = |path: &&A| is_node && (path.text().starts_with("./") || path.text().starts_with("../"));
        // After an unknown option, the word may be that option's value.
        let script = self.script_file().filter(|script| std::ptr::eq(*script, &self.words[1]));
        let script = script.filter(|script| script.text().contains('/') && script_ending(script.text()).is_none());
        options.values(LOADS_FIRST).filter(is_path).chain(script).cloned().collect()
    }

    /// The files that an interpreter may load although no word is their whole path. Most of them will not exist.
    ///
    /// `module_folders` are those in which Python looks beside the working folder.
    pub(crate) fn implied_files(&self, module_folders: &[&str]) -> Vec<String> {
        let Some((interpreter, options)) = self.interpreter() else { return Vec::new() };
        let script = match self.task {
            Some(Task::Script { words: [script, ..], .. }) => Some(script.text()),
            _ => None,
        };
        let script = script.filter(|script| script_ending(script).is_none());
        if interpreter.names.starts_with("python") {
            // An installed project's packages usually lie in `src`.
            let folders = [".", "src"].iter().chain(module_folders).filter(|folder| !folder.is_empty());
            let module = options.values("-m").next().map_or("", A::text);
            let modules = folders.flat_map(|folder| files_of_module(folder, module));
            return modules.chain(script.map(|folder| format!("{folder}/__main__.py"))).collect();
        }
        let first = options.values(LOADS_FIRST).map(A::text);
        let paths = first.filter(|path| path.starts_with(['.', '/'])).chain(script).take(limits::COMMAND_WORDS_OPENED);
        let endings: &[&str] = match interpreter.code {
            JAVASCRIPT_CODE => &["", ".js", ".ts", "/index.js", "/index.ts"],
            _ => &[""],
        };
        let is_folder = |path: &str, ending: &str| !ending.starts_with('/') && path.ends_with(['.', '/']);
        let with_endings = |path| {
            endings.iter().filter(move |ending| !is_folder(path, ending)).map(move |ending| format!("{path}{ending}"))
        };
        paths.flat_map(with_endings).collect()
    }

    /// What it may take from the installed packages of its folder, or of one above that.
    pub(crate) fn installed_paths(&self) -> Vec<String> {
        let program = self.words.first().map_or("", A::text);
        let of_wrapper = match self.installed_in {
            Some(PACKAGES) => {
                Vec::from_iter(package_of(program).into_iter().chain([format!("{PACKAGES}/.bin/{program}")]))
            }
            Some(environment) => vec![format!("{environment}/pyvenv.cfg")],
            None => Vec::new(),
        };
        let options = self.interpreter().filter(|(it, _)| it.code == JAVASCRIPT_CODE).map(|(_, options)| options);
        let first = options.iter().flat_map(|options| options.values(LOADS_FIRST));
        first.filter_map(|module| package_of(module.text())).chain(of_wrapper).collect()
    }

    /// The folder of the Python project that may have installed the program, and the program's name.
    pub(crate) fn python_program(&self) -> Option<(&'w str, String)> {
        let program = self.words.first()?.text();
        let above_environment =
            program.split_once("venv/bin/").map(|(above, _)| above.strip_suffix('.').unwrap_or(above));
        let folder = above_environment.or((self.installed_in == Some(ENVIRONMENT)).then_some(""))?;
        Some((folder, program_name(program)))
    }

    /// The folder whose `main` Node runs, if the script is a folder.
    pub(crate) fn package_folder(&self) -> Option<&'w str> {
        let Some(Task::Script { words: [script, ..], .. }) = self.task else { return None };
        let is_javascript = self.interpreter().is_some_and(|(interpreter, _)| interpreter.code == JAVASCRIPT_CODE);
        Some(script.text()).filter(|script| is_javascript && script_ending(script).is_none())
    }

    /// The script, unless it is plainly a folder, as in `node .`.
    pub(crate) fn script_file(&self) -> Option<&'w A> {
        let Some(Task::Script { words: [script, ..], .. }) = self.task else { return None };
        script.text().rsplit('/').next().is_some_and(|name| !["", ".", ".."].contains(&name)).then_some(script)
    }
}
