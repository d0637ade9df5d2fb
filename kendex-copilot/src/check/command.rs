//! The `kendex-copilot` program as a function, so that each package's launcher only has to print.

use std::path::PathBuf;

use lexopt::prelude::*;
use serde::de::DeserializeOwned;
use serde::de::value::StrDeserializer;
use serde::{Deserialize, Serialize};

use super::explanation::{self, Topic};
use super::report::text;
use super::selection::{check_all, fix_all};
use super::{CheckOptions, ReportFormat, format_report};
use crate::write::undo;
use crate::{Options, library_version, printable};

const USAGE: &str = "\
Usage: kendex-copilot check [PATH...] [OPTIONS]
       kendex-copilot undo [DIR]
       kendex-copilot explain [RULE | CODE | --all]

`check` says what the GitHub Copilot CLI would drop or misread in a repository: its projects, plugins and marketplaces.
It exits 1 if there is a warning or an error, and 2 if it cannot run. A PATH is a folder or a file, by default `.`.

  --fix                  make the safe fixes; `undo` takes them back
  --diff                 show what --fix would change, and write nothing; exit 1 if there is something
  --unsafe-fixes         with those two, also move files, grant tools and reword other programs' files
  --format FORMAT        text (default), json, github, sarif or summary
  --notes                list the notes, which are otherwise only counted
  --all                  list every repeat of a finding, however many there are
  --fail-on SEVERITY     warning (default) or error
  --baseline FILE        leave out the findings of this saved JSON report
  --config FILE          severities and ignored paths (default: .github/kendex-copilot.json)
  --org-config FILE      an organization's configuration, which the repository cannot weaken
  --mode MODE            interactive (default) or prompt
  --cli-version VERSION  the CLI's release (default: the newest measured)
  --platform PLATFORMS   linux, macos or windows, or several with commas (default: this machine's)

`undo` takes back the last fix, edit or install in DIR, and the one before that when it is run again. It leaves and names
a file that has changed since. It exits 1 if there is such a file, or nothing to take back.

`explain` says what a rule or a diagnostic code means, or lists them. With --all it prints every rule with its example.
";

/// What the `kendex-copilot` program prints, and how it ends.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct CommandOutput {
    /// The report.
    pub stdout: String,
    /// Why it could not run, or what it repaired.
    pub stderr: String,
    /// 0 if all is well, 1 if there is a warning or an error, and 2 if it could not run.
    pub exit_code: u8,
}

/// Runs the `kendex-copilot` program with these arguments, such as `check --format sarif`, and gives what it prints.
///
/// Of `options`, only `home` and `env` count: they say where the journals and the trash are.
pub fn run_command(arguments: &[String], options: &Options) -> CommandOutput {
    run(&mut lexopt::Parser::from_args(arguments), options).unwrap_or_else(|failure| {
        let (problem, advice) = match failure.downcast_ref::<crate::Error>() {
            Some(error) => (error.message.clone(), ""),
            None => (failure.to_string(), "Try `kendex-copilot --help`.\n"),
        };
        let stderr = format!("kendex-copilot: {}\n{advice}", printable(&problem));
        CommandOutput { stdout: String::new(), stderr, exit_code: 2 }
    })
}

/// An error of this library's, or else a mistake in the arguments.
type Failure = Box<dyn std::error::Error>;

fn run(parser: &mut lexopt::Parser, machine: &Options) -> Result<CommandOutput, Failure> {
    match parser.next()? {
        Some(Long("help") | Short('h')) => Ok(printing(USAGE)),
        Some(Long("version") | Short('V')) => Ok(printing(format!("kendex-copilot {}\n", library_version()))),
        Some(Value(command)) if command == "check" => run_check(parser, machine),
        Some(Value(command)) if command == "undo" => run_undo(parser, machine),
        Some(Value(command)) if command == "explain" => run_explain(parser),
        Some(Value(command)) => Err(format!("there is no command {command:?}").into()),
        Some(flag) => Err(flag.unexpected().into()),
        None => Err("a command is missing, such as `check`".into()),
    }
}

fn printing(stdout: impl Into<String>) -> CommandOutput {
    CommandOutput { stdout: stdout.into(), ..CommandOutput::default() }
}

fn run_check(parser: &mut lexopt::Parser, machine: &Options) -> Result<CommandOutput, Failure> {
    let (mut paths, mut format, mut options) = (Vec::new(), ReportFormat::Text, CheckOptions::default());
    let (mut fix, mut platforms) = (false, Vec::new());
    while let Some(argument) = parser.next()? {
        match argument {
            Long("fix") => fix = true,
            Long("diff") => options.dry_run = true,
            Long("unsafe-fixes") => options.unsafe_fixes = true,
            Long("format") => format = word(parser, "--format")?,
            Long("notes") => options.style.notes = true,
            Long("all") => options.style.all = true,
            Long("fail-on") => options.fail_on = Some(word(parser, "--fail-on")?),
            Long("org-config") => options.org_config = Some(parser.value()?.into()),
            Long("baseline") => options.baseline = Some(parser.value()?.into()),
            Long("config") => options.config = Some(parser.value()?.into()),
            Long("mode") => options.mode = word(parser, "--mode")?,
            Long("cli-version") => options.cli_version = parser.value()?.parse()?,
            Long("platform") => {
                for name in parser.value()?.string()?.split(',') {
                    platforms.push(variant(name.trim(), "--platform")?);
                }
            }
            Long("help") | Short('h') => return Ok(printing(USAGE)),
            Value(value) => paths.push(PathBuf::from(value)),
            _ => return Err(argument.unexpected().into()),
        }
    }
    if let [first, others @ ..] = &platforms[..] {
        (options.platform, options.other_platforms) = (*first, others.to_vec());
    }
    options.fix_machine = (format == ReportFormat::Text).then(|| machine.clone());
    if options.dry_run {
        let outcome = fix_all(&paths, machine, &options)?;
        let (stdout, stderr) = (text::diff(&outcome), text::obstacles(&outcome));
        return Ok(CommandOutput { stdout, stderr, exit_code: u8::from(!outcome.changes.is_empty()) });
    }
    let (report, mut stderr) = if fix {
        let outcome = fix_all(&paths, machine, &options)?;
        let account = text::account_of_fixes(&outcome);
        (outcome.report, account)
    } else {
        (check_all(&paths, &options)?, String::new())
    };
    if format == ReportFormat::Github {
        stderr += &format_report(&report, ReportFormat::Summary);
    }
    Ok(CommandOutput { stdout: format_report(&report, format), stderr, exit_code: u8::from(!report.passed) })
}

fn run_undo(parser: &mut lexopt::Parser, machine: &Options) -> Result<CommandOutput, Failure> {
    let mut dir = None;
    while let Some(argument) = parser.next()? {
        match argument {
            Long("help") | Short('h') => return Ok(printing(USAGE)),
            Value(value) if dir.is_none() => dir = Some(PathBuf::from(value)),
            _ => return Err(argument.unexpected().into()),
        }
    }
    let outcome = undo(dir.unwrap_or_else(|| ".".into()), machine)?;
    let mut lines = Vec::new();
    for path in &outcome.changed {
        lines.push(format!("{} {}", if path.is_file() { "Restored" } else { "Removed" }, path.display()));
    }
    lines.extend(outcome.spared.iter().map(|path| format!("Left {}: it has changed since", path.display())));
    if !outcome.undone {
        lines.push("There is no write to take back here.".into());
    } else if lines.is_empty() {
        lines.push("The files are already as they were before the last write.".into());
    }
    lines
        .extend(outcome.trash.iter().map(|folder| format!("Copies of the other versions are in {}", folder.display())));
    let stdout = lines.iter().map(|line| printable(line) + "\n").collect();
    Ok(CommandOutput {
        stdout,
        stderr: String::new(),
        exit_code: u8::from(!outcome.undone || !outcome.spared.is_empty()),
    })
}

fn run_explain(parser: &mut lexopt::Parser) -> Result<CommandOutput, Failure> {
    let mut text = String::new();
    while let Some(argument) = parser.next()? {
        match argument {
            Value(word) => text += &Topic::named(&word.string()?).map_err(crate::Error::invalid)?.in_full(),
            Long("all") => text += &explanation::reference(),
            Long("help") | Short('h') => return Ok(printing(USAGE)),
            _ => return Err(argument.unexpected().into()),
        }
    }
    Ok(printing(if text.is_empty() { explanation::list() } else { text }))
}

/// The value of a flag, as one of the words that JSON has for an enum.
fn word<T: DeserializeOwned>(parser: &mut lexopt::Parser, flag: &str) -> Result<T, lexopt::Error> {
    variant(&parser.value()?.string()?, flag)
}

fn variant<T: DeserializeOwned>(value: &str, flag: &str) -> Result<T, lexopt::Error> {
    let parsed = T::deserialize(StrDeserializer::<serde::de::value::Error>::new(value));
    parsed.map_err(|error| format!("{flag}: {}", error.to_string().replace("unknown variant", "unknown value")).into())
}
