//! The `kendex-copilot` program. The lone binary, the Python package and the npm package all call [`main`].
//!
//! Each command is a few lines over the public functions of the library, and words for people.

mod activity;
mod check;
mod explain;
mod inspect;
mod install;
mod lsp;
mod session;
mod sessions;
mod text;
mod undo;
mod why;

use std::ffi::OsString;
use std::io::{self, IsTerminal, Write};

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{CommandFactory, Parser, Subcommand};
use kendex_copilot::{Options, printable};
use serde::de::DeserializeOwned;

const NAME: &str = "kendex-copilot";

/// Says what the GitHub Copilot CLI loads and why not the rest, and checks, repairs and installs its files.
#[derive(Parser)]
#[command(name = NAME, bin_name = NAME, version, arg_required_else_help = true, args_override_self = true)]
#[command(after_help = "Every command exits 2 if it cannot run. `kendex-copilot help COMMAND` says more about one.")]
struct Arguments {
    #[command(subcommand)]
    command: Command,
    /// Print the answer as JSON
    #[arg(long, global = true)]
    json: bool,
}

#[derive(Subcommand)]
enum Command {
    Inspect(inspect::Inspect),
    Why(why::Why),
    Check(check::Check),
    Explain(explain::Explain),
    Install(install::Install),
    Status(install::Status),
    Remove(install::Remove),
    Undo(undo::Undo),
    Sessions(sessions::Sessions),
    Activity(activity::Activity),
    Lsp(lsp::Lsp),
    /// Print the script with which a shell completes this program's arguments
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
}

/// What the program prints, and how it ends.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Output {
    /// The answer.
    pub stdout: String,
    /// Why it could not run, or what it did on the way.
    pub stderr: String,
    /// 0 if all is well, 1 if the answer is bad news, and 2 if it could not run.
    pub exit_code: u8,
}

/// What every command knows.
struct Context<'a> {
    machine: &'a Options,
    json: bool,
    colour: bool,
}

/// An error ends the program with 2.
type Answer = Result<Output, Box<dyn std::error::Error>>;

/// Runs the program with these arguments, which do not include its name, and gives its exit code.
pub fn main(arguments: impl IntoIterator<Item = impl Into<OsString>>) -> u8 {
    let Output { stdout, stderr, exit_code } = answer(arguments, &Options::from_process(), has_colour());
    let written = io::stdout().write_all(stdout.as_bytes()).and_then(|()| io::stdout().flush());
    // A reader such as `head` may have had enough.
    let failure = written.err().filter(|error| error.kind() != io::ErrorKind::BrokenPipe);
    let last = failure.map(|error| Output::failure(&format!("the answer cannot be written: {error}")));
    let last = last.unwrap_or(Output { exit_code, ..Output::default() });
    // There is nowhere left to report a failure of this.
    let _ = io::stderr().write_all((stderr + &last.stderr).as_bytes());
    last.exit_code
}

/// What [`main`] would print on another machine, without colour.
pub fn run(arguments: impl IntoIterator<Item = impl Into<OsString>>, machine: &Options) -> Output {
    answer(arguments, machine, false)
}

fn answer(arguments: impl IntoIterator<Item = impl Into<OsString>>, machine: &Options, colour: bool) -> Output {
    let words = session::with_copilots_flags_last(arguments.into_iter().map(Into::into).collect());
    let Arguments { command, json } = match Arguments::try_parse_from([NAME.into()].into_iter().chain(words)) {
        Ok(arguments) => arguments,
        Err(error) if error.use_stderr() => {
            let problem = error.to_string().replacen("error:", &format!("{NAME}:"), 1);
            return Output { stderr: text::lines(problem.lines()), exit_code: 2, ..Output::default() };
        }
        Err(help) => return Output::new(help.to_string(), true),
    };
    let context = &Context { machine, json, colour };
    let answer = match command {
        Command::Inspect(command) => command.run(context),
        Command::Why(command) => command.run(context),
        Command::Check(command) => command.run(context),
        Command::Explain(command) => command.run(context),
        Command::Install(command) => command.run(context),
        Command::Status(command) => command.run(context),
        Command::Remove(command) => command.run(context),
        Command::Undo(command) => command.run(context),
        Command::Sessions(command) => command.run(context),
        Command::Activity(command) => command.run(context),
        Command::Lsp(command) => command.run(context),
        Command::Completions { shell } => completions(shell),
    };
    answer.unwrap_or_else(|error| match error.downcast_ref::<kendex_copilot::Error>() {
        Some(error) => Output::failure(&error.message),
        None => Output::failure(&error.to_string()),
    })
}

fn completions(shell: clap_complete::Shell) -> Answer {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Arguments::command(), NAME, &mut script);
    Ok(Output::new(String::from_utf8(script)?, true))
}

fn has_colour() -> bool {
    io::stdout().is_terminal()
        && !anstyle_query::no_color()
        && std::env::var_os("TERM").is_none_or(|terminal| terminal != "dumb")
        && anstyle_query::windows::enable_ansi_colors() != Some(false)
}

impl Output {
    fn new(stdout: String, is_good: bool) -> Self {
        Self { stdout, stderr: String::new(), exit_code: u8::from(!is_good) }
    }

    fn failure(problem: &str) -> Self {
        Self { stdout: String::new(), stderr: format!("{NAME}: {}\n", printable(problem)), exit_code: 2 }
    }
}

impl Context<'_> {
    /// The data, or with no `--json` the words that `for_people` finds for it.
    fn answer(&self, data: &impl serde::Serialize, is_good: bool, for_people: impl FnOnce() -> String) -> Answer {
        Ok(Output::new(if self.json { serde_json::to_string(data)? + "\n" } else { for_people() }, is_good))
    }
}

/// Reads the value of a flag as one of the words that JSON has for an enum.
fn one_of<T: DeserializeOwned + Clone + Send + Sync + 'static>(
    words: &'static [&str],
) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(words).try_map(|word| serde_json::from_value(word.into()))
}
