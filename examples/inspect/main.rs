//! Prints what Copilot loads in a folder, and why not the rest.

mod report;

use std::ffi::OsStr;
use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use kendex_copilot::{DiagnosticCode, Mode, Options, Severity, State, Value, printable, resolve};
use lexopt::Arg::{Long, Short};
use lexopt::ValueExt;

const USAGE: &str = "\
Usage: inspect [DIR] [OPTIONS]

Says what the Copilot CLI loads when it starts in DIR (default: the working directory), and why not the rest.
Exits 1 if there is an error diagnostic, and 2 if DIR or an option cannot be used.

  --json                     print the state as JSON
  --mode interactive|prompt  how the CLI is started (default: interactive)
  --cli-version VERSION      the CLI's release (default: the newest measured)
  --policy-dir DIR           the folder of enterprise policy (default: the system's)
  --sdk JSON                 resolve an SDK session with these options, such as {\"enableConfigDiscovery\": true}

  --call TOOL JSON           only say whether this tool call would run, ask or be denied; may be repeated

Any other flag is the CLI's own, such as --add-dir, --agent or --allow-tool, and so is everything after `--`.
Give DIR before those.";

struct Arguments {
    dir: PathBuf,
    json: bool,
    options: Options,
    calls: Vec<(String, Value)>,
}

fn main() -> ExitCode {
    run().unwrap_or_else(|error| {
        eprintln!("inspect: {}", printable(&error.to_string()));
        ExitCode::from(2)
    })
}

fn run() -> Result<ExitCode, Box<dyn std::error::Error>> {
    let Some(arguments) = parse_arguments()? else {
        println!("{USAGE}");
        return Ok(ExitCode::SUCCESS);
    };
    let state = resolve(&arguments.dir, &arguments.options)?;
    if let Some(reason) = state.startup_error.as_ref().filter(|reason| reason.code == DiagnosticCode::UnknownKey) {
        return Err(reason.message.clone().into());
    }
    match print(&state, &arguments) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(u8::from(state.diagnostics.iter().any(|diagnostic| diagnostic.severity == Severity::Error)).into()),
    }
}

fn print(state: &State, Arguments { json, calls, .. }: &Arguments) -> io::Result<()> {
    let mut out = BufWriter::with_capacity(1 << 16, io::stdout().lock());
    if !calls.is_empty() {
        print_permissions(&mut out, state, calls, *json)?;
    } else if *json {
        serde_json::to_writer(&mut out, state)?;
        writeln!(out)?;
    } else {
        let colour = io::stdout().is_terminal() && std::env::var_os("NO_COLOR").is_none();
        report::Report::new(state, colour).write(&mut out)?;
    }
    out.flush()
}

fn print_permissions(out: &mut impl Write, state: &State, calls: &[(String, Value)], json: bool) -> io::Result<()> {
    let answers: Vec<_> = calls.iter().map(|(tool, arguments)| state.permission_for(tool, arguments)).collect();
    if json {
        serde_json::to_writer(&mut *out, &answers)?;
        return writeln!(out);
    }
    for answer in answers {
        let place = answer.rule.and_then(|rule| Some(format!(" ({}:{})", rule.path?.display(), rule.line?)));
        writeln!(out, "{}: {}", answer.decision, printable(&(answer.message + &place.unwrap_or_default())))?;
    }
    Ok(())
}

/// Nothing, if help is asked for.
fn parse_arguments() -> Result<Option<Arguments>, lexopt::Error> {
    let (mut dir, mut json, mut options) = (None, false, Options::from_process());
    let mut parser = lexopt::Parser::from_env();
    let mut calls = Vec::new();
    loop {
        take_cli_args(&mut parser, &mut options.cli_args)?;
        let Some(argument) = parser.next()? else { break };
        match argument {
            Long("json") => json = true,
            Long("mode") => {
                options.mode = parser.value()?.parse_with(|mode| match mode {
                    "interactive" => Ok(Mode::Interactive),
                    "prompt" => Ok(Mode::Prompt),
                    _ => Err("the modes are `interactive` and `prompt`"),
                })?;
            }
            Long("cli-version") => options.cli_version = parser.value()?.parse()?,
            Long("policy-dir") => options.policy_dir = Some(parser.value()?.into()),
            Long("sdk") => options.sdk = Some(parser.value()?.parse_with(|json| serde_json::from_str(json))?),
            Long("call") => {
                calls.push((parser.value()?.string()?, parser.value()?.parse_with(|json| serde_json::from_str(json))?));
            }
            Long("add-dir") => options.add_dirs.push(parser.value()?.into()),
            Long("plugin-dir") => options.plugin_dirs.push(parser.value()?.into()),
            Long("additional-mcp-config") => options.additional_mcp_configs.push(parser.value()?.string()?),
            Long("disable-mcp-server") => options.disabled_mcp_servers.push(parser.value()?.string()?),
            Long("trust-folder") => options.trust_folder = true,
            Long("no-custom-instructions") => options.no_custom_instructions = true,
            Long("help") | Short('h') => return Ok(None),
            lexopt::Arg::Value(value) if dir.is_none() => dir = Some(value.into()),
            _ => return Err(argument.unexpected()),
        }
    }
    Ok(Some(Arguments { dir: dir.unwrap_or_else(|| ".".into()), json, options, calls }))
}

/// Takes the next words if they are the CLI's: a flag that is not ours with its values, or all that follows `--`.
fn take_cli_args(parser: &mut lexopt::Parser, cli_args: &mut Vec<String>) -> Result<(), lexopt::Error> {
    #[rustfmt::skip]
    const OURS: &[&str] = &[
        "--json", "--mode", "--cli-version", "--policy-dir", "--sdk", "--call", "--help", "-h", "--add-dir",
        "--plugin-dir", "--additional-mcp-config", "--disable-mcp-server", "--trust-folder", "--no-custom-instructions",
    ];
    let is_ours = |word: &OsStr| OURS.contains(&word.to_string_lossy().split('=').next().unwrap_or_default());
    let mut words = parser.raw_args()?;
    if !words.peek().is_some_and(|word| word.as_encoded_bytes().starts_with(b"-") && !is_ours(word)) {
        return Ok(());
    }
    let takes_all = words.peek().is_some_and(|word| word == "--");
    // `inspect -- DIR` names a folder, as it does for any program.
    if takes_all && !words.as_slice().get(1).is_some_and(|word| word.as_encoded_bytes().starts_with(b"-")) {
        return Ok(());
    }
    words.next_if(|_| takes_all);
    while let Some(word) = words.next_if(|word| takes_all || !is_ours(word)) {
        cli_args.push(word.string()?);
    }
    Ok(())
}
