//! Shells and interpreters, and what their arguments tell them to run.

use super::script_ending;
use super::wrappers::split_options;
use crate::shell::{Arguments, AsArgument, Dialect, lists};

/// A program that runs scripts and is no shell.
pub(crate) struct Interpreter {
    pub(super) names: &'static str,
    /// The options whose value is code.
    pub(crate) code: &'static str,
    /// Its other options that take a value.
    valued: &'static str,
    /// With one of these, an operand is no script, or is looked for in another folder.
    pub(super) scriptless: &'static str,
    /// Whether a plain word is a subcommand or a class rather than a file, as in `bun test` or `java Main`.
    pub(super) has_subcommands: bool,
}

const fn interpreter(names: &'static str, code: &'static str, valued: &'static str) -> Interpreter {
    Interpreter { names, code, valued, scriptless: "", has_subcommands: false }
}

pub(super) const JAVASCRIPT_CODE: &str = "-e -p --eval --print";
const JAVASCRIPT_VALUED: &str = "-r --require --import --loader --preload --env-file --tsconfig --project --cwd";
/// The options that name a module to load before the script.
pub(super) const LOADS_FIRST: &str = "-r --require --import --loader --preload";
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
