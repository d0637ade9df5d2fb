//! What a command runs: the program behind wrappers such as `nice`, and the script or the line that it is given.
//!
//! The guard, the protection of a hook's script, the check that a command can start, shipping and importing all ask here.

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

/// A program that runs the rest of its arguments as a command.
struct Wrapper {
    names: &'static str,
    /// The subcommands that do so, where the program has several.
    subcommands: &'static str,
    /// Its options that take a value.
    valued: &'static str,
    /// Those of them that name the folder in which the command runs.
    entering: &'static str,
    /// Options that take no value, and leave the command's folder and `PATH` alone.
    switches: &'static str,
    /// Operands of its own before the command, such as the seconds of `timeout`.
    own_operands: usize,
    /// Whether it has places of its own in which it looks for the program, as `npx` has.
    finds_programs: bool,
    /// The folder of a project in which it looks first.
    installed_in: Option<&'static str>,
}

const fn wrapper(names: &'static str, valued: &'static str, switches: &'static str) -> Wrapper {
    Wrapper {
        names,
        subcommands: "",
        valued,
        entering: "",
        switches,
        own_operands: 0,
        finds_programs: false,
        installed_in: None,
    }
}

const fn runner(names: &'static str, valued: &'static str, switches: &'static str) -> Wrapper {
    Wrapper { finds_programs: true, ..wrapper(names, valued, switches) }
}

/// Where Python's tools install a project's packages.
const ENVIRONMENT: &str = ".venv";

const WRAPPERS: &[Wrapper] = &[
    Wrapper { entering: "-C --chdir", ..wrapper("env", "-u -C -S --unset --chdir --split-string", "") },
    wrapper("command builtin nohup setsid unbuffer chronic caffeinate noglob cross-env", "", "-w --wait"),
    wrapper("exec", "-a", ""),
    wrapper("time strace ltrace", "-f -o -e --format --output", "-v"),
    wrapper("nice ionice", "-n -c --adjustment", "-0 -1 -2 -3 -4 -5 -6 -7 -8 -9"),
    wrapper("stdbuf", "-i -o -e", ""),
    Wrapper {
        own_operands: 1,
        ..wrapper("timeout gtimeout", "-s -k --signal --kill-after", "-v --foreground --preserve-status")
    },
    Wrapper { own_operands: 1, ..wrapper("flock", "-w -E --timeout", "-n -s -x --nonblock") },
    Wrapper { own_operands: 1, ..wrapper("chrt taskset", "", "-c") },
    Wrapper {
        entering: "-D --chdir",
        ..runner("sudo doas", "-u -g -h -p -C -D -R -T -U --user --group --chdir", "-n -E")
    },
    runner("busybox shx wsl", "", ""),
    runner("parallel", "-j -n -I --jobs", ""),
    Wrapper { installed_in: Some(PACKAGES), ..runner("npx bunx", "-p --package", "-y --yes -q --quiet --no-install") },
    runner("uvx", "-p --from --with", "-q --quiet"),
    Wrapper {
        subcommands: "run",
        installed_in: Some(ENVIRONMENT),
        entering: "--directory",
        ..runner(
            "uv poetry pipenv pdm conda",
            "-n -p --with --python --project --directory --env-file --extra --group",
            "-q --quiet --script --no-project --no-sync --frozen --locked --offline --isolated",
        )
    },
    Wrapper {
        subcommands: "exec dlx",
        installed_in: Some(PACKAGES),
        ..runner("npm pnpm yarn bundle", "", "-y --yes --silent")
    },
];

/// The arguments of one wrapper.
pub(crate) struct Wrapped<'w, A> {
    wrapper: &'static Wrapper,
    pub(crate) options: Arguments<A>,
    /// The folders that it enters, each from the one before.
    pub(crate) folders: Vec<A>,
    /// The `NAME=value` before the command.
    settings: &'w [A],
    pub(crate) command: &'w [A],
    has_unknown_options: bool,
}

impl<'w, A: AsArgument> Wrapped<'w, A> {
    /// None if the program with this name runs no command, or not with these arguments.
    pub(crate) fn of(name: &str, arguments: &'w [A]) -> Option<Self> {
        let wrapper = WRAPPERS.iter().find(|wrapper| lists(wrapper.names, name))?;
        let (mut folders, mut has_unknown_options) = (Vec::new(), false);
        let mut read = |arguments: &'w [A]| {
            let (options, rest) = split_options(arguments, wrapper.valued);
            folders.extend(options.values(wrapper.entering).cloned());
            has_unknown_options |= !options.has_only(&[wrapper.valued, wrapper.switches]);
            (options, rest)
        };
        let (mut options, mut rest) = read(arguments);
        if !wrapper.subcommands.is_empty() {
            let (_, after) = rest.split_first().filter(|(first, _)| lists(wrapper.subcommands, first.text()))?;
            (options, rest) = read(after);
        }
        // `command -v` only says where a program is.
        let only_asks = name == "command" && options.has("-v -V");
        let rest = rest.get(wrapper.own_operands..).filter(|_| !only_asks).unwrap_or_default();
        let is_setting = |word: &&A| word.text().contains('=') || lists("- --", word.text());
        let (settings, command) = rest.split_at(rest.iter().take_while(is_setting).count());
        Some(Self { wrapper, options, folders, settings, command, has_unknown_options })
    }
}

/// The options at the start, and the words from the first operand on.
fn split_options<'w, A: AsArgument>(arguments: &'w [A], valued: &str) -> (Arguments<A>, &'w [A]) {
    let options = Arguments::parse_leading(arguments, valued);
    let rest = &arguments[arguments.len() - options.operands.len()..];
    (options, rest)
}

/// A program that runs scripts and is no shell.
pub(crate) struct Interpreter {
    names: &'static str,
    /// The options whose value is code.
    pub(crate) code: &'static str,
    /// Its other options that take a value.
    valued: &'static str,
    /// With one of these, an operand is no script, or is looked for in another folder.
    scriptless: &'static str,
    /// Whether a plain word is a subcommand or a class rather than a file, as in `bun test` or `java Main`.
    has_subcommands: bool,
}

const fn interpreter(names: &'static str, code: &'static str, valued: &'static str) -> Interpreter {
    Interpreter { names, code, valued, scriptless: "", has_subcommands: false }
}

const JAVASCRIPT_CODE: &str = "-e -p --eval --print";
const JAVASCRIPT_VALUED: &str = "-r --require --import --loader --preload --env-file --tsconfig --project --cwd";
/// The options that name a module to load before the script.
const LOADS_FIRST: &str = "-r --require --import --loader --preload";
const INTERPRETERS: &[Interpreter] = &[
    Interpreter { scriptless: "-m", ..interpreter("python py pypy", "-c", "-m -W -X") },
    Interpreter { scriptless: "--cwd --run", ..interpreter("node nodejs ts-node", JAVASCRIPT_CODE, JAVASCRIPT_VALUED) },
    Interpreter {
        has_subcommands: true,
        scriptless: "--cwd",
        ..interpreter("bun tsx", JAVASCRIPT_CODE, JAVASCRIPT_VALUED)
    },
    Interpreter { has_subcommands: true, ..interpreter("deno", JAVASCRIPT_CODE, "-c --config --import-map") },
    Interpreter { scriptless: "-S", ..interpreter("perl", "-e -E", "-m -M -I") },
    Interpreter { scriptless: "-S -C", ..interpreter("ruby", "-e", "-r -I -C -E") },
    interpreter("php", "-r", "-d -c"),
    interpreter("lua", "-e", "-l"),
    Interpreter {
        has_subcommands: true,
        ..interpreter("java dotnet", "", "-cp -classpath --class-path --module-path")
    },
];

impl Interpreter {
    pub(crate) fn named(name: &str) -> Option<&'static Self> {
        let unversioned = name.trim_end_matches(|last: char| last.is_ascii_digit() || last == '.');
        INTERPRETERS.iter().find(|interpreter| lists(interpreter.names, unversioned))
    }

    pub(crate) fn read<'w, A: AsArgument>(&self, arguments: &'w [A]) -> (Arguments<A>, &'w [A]) {
        split_options(arguments, &format!("{} {}", self.code, self.valued))
    }

    fn task<'w, A: AsArgument>(&self, arguments: &'w [A]) -> Task<'w, A> {
        let is_scriptless = |options: &Arguments<A>| options.has(self.code) || options.has(self.scriptless);
        let (mut options, mut rest) = self.read(arguments);
        let is_run = self.has_subcommands && rest.first().is_some_and(|first| lists("run watch", first.text()));
        if is_run && !is_scriptless(&options) {
            (options, rest) = self.read(&rest[1..]);
        }
        // As in `deno run npm:a/b.js`. A colon in second place follows a drive.
        let is_package = |text: &str| text.find(':').is_some_and(|at| at > 1 && !text[at..].starts_with(":-"));
        match rest.first().map(A::text) {
            _ if is_scriptless(&options) => Task::Hidden,
            None | Some("-") => Task::Input(None),
            Some(text) if is_package(text) => Task::Hidden,
            Some(text) if self.has_subcommands && !text.contains('/') && script_ending(text).is_none() => Task::Hidden,
            Some(_) => Task::Script { words: rest, is_for_shell: false },
        }
    }
}

/// What a shell or an interpreter is told to run.
pub(crate) enum Task<'w, A> {
    /// The first word is the script, and the rest are its arguments. Bash and its kin stumble over CRLF.
    Script { words: &'w [A], is_for_shell: bool },
    /// For bash the first word is the line, and the rest are `$0`, `$1` and so on. PowerShell joins them all.
    Line {
        words: &'w [A],
        dialect: Dialect,
        /// Whether the shell first reads files of the user's, which may set the `PATH`.
        reads_profile: bool,
    },
    /// What comes on standard input: lines of this dialect, or code in another language.
    Input(Option<Dialect>),
    /// Code that is neither a line nor a file among the words: inline code, a module, or an encoded command.
    Hidden,
    /// As with `bash --version`.
    Nothing,
}

const POSIX_SHELLS: &str = "bash sh zsh dash ksh ash fish source .";
const WINDOWS_SHELLS: &str = "pwsh powershell cmd";

pub(crate) fn is_shell(name: &str) -> bool {
    lists(POSIX_SHELLS, name) || lists(WINDOWS_SHELLS, name)
}

/// None if the program with this name is neither a shell nor an interpreter.
pub(crate) fn task_of<'w, A: AsArgument>(name: &str, arguments: &'w [A]) -> Option<Task<'w, A>> {
    match name {
        _ if lists(POSIX_SHELLS, name) => Some(posix_task(name, arguments)),
        _ if lists(WINDOWS_SHELLS, name) => Some(windows_task(arguments)),
        _ => Interpreter::named(name).map(|interpreter| interpreter.task(arguments)),
    }
}

fn posix_task<'w, A: AsArgument>(name: &str, arguments: &'w [A]) -> Task<'w, A> {
    // `+e` takes back `-e`, and stands where that does.
    let with_dash =
        |word: &A| word.text().strip_prefix('+').map_or_else(|| word.text().into(), |rest| format!("-{rest}"));
    let options =
        Arguments::parse_leading(&Vec::from_iter(arguments.iter().map(with_dash)), "-o -O --rcfile --init-file");
    let words = &arguments[arguments.len() - options.operands.len()..];
    match words.first().map(A::text) {
        Some(_) if options.has("-c") => {
            let reads_profile = options.has("-l -i --login") || lists("zsh fish", name);
            Task::Line { words, dialect: Dialect::Bash, reads_profile }
        }
        _ if options.has("-n --version --help") => Task::Nothing,
        Some(file) if !options.has("-s") && file != "-" && !is_stream(file) => {
            Task::Script { words, is_for_shell: true }
        }
        _ => Task::Input(Some(Dialect::Bash)),
    }
}

fn is_stream(file: &str) -> bool {
    file == "/dev/stdin" || file.starts_with("/dev/fd/")
}

/// cmd.exe's `del`, `copy` and `move` are PowerShell's aliases too, so its line is read as PowerShell.
fn windows_task<A: AsArgument>(mut words: &[A]) -> Task<'_, A> {
    while let Some((first, after)) = words.split_first() {
        let option = first.text().to_ascii_lowercase();
        let abbreviates = |name: &str| option.len() > 1 && name.starts_with(&option);
        if abbreviates("-command") || lists("/c /k //c", &option) {
            words = after;
            break;
        } else if abbreviates("-file") {
            let is_named = after.first().is_some_and(|file| file.text() != "-");
            return if is_named { Task::Script { words: after, is_for_shell: false } } else { Task::Hidden };
        } else if option.ends_with(".ps1") {
            return Task::Script { words, is_for_shell: false };
        } else if abbreviates("-encodedcommand") || option == "-ec" {
            return Task::Hidden;
        } else if !option.starts_with(['-', '/']) {
            break;
        }
        let takes_a_value = ["-executionpolicy", "-windowstyle", "-outputformat", "-ep"].into_iter().any(abbreviates);
        words = after.get(usize::from(takes_a_value)..).unwrap_or_default();
    }
    match words.iter().all(|word| word.text() == "-") {
        true => Task::Input(Some(Dialect::PowerShell)),
        false => Task::Line { words, dialect: Dialect::PowerShell, reads_profile: true },
    }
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
        let program = self.words.first().filter(|_| self.task.is_none())?.text();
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
