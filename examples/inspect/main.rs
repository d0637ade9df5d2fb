//! Prints what Copilot loads in a folder, and why not the rest.

mod report;
mod snippet;

use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use kendex_copilot::{Mode, Options, Severity, State, printable, resolve};
use lexopt::prelude::*;

const USAGE: &str = "\
Usage: inspect [DIR] [OPTIONS]

Says what the Copilot CLI loads when it starts in DIR (default: the working directory), and why not the rest.
Exits 1 if there is an error diagnostic, and 2 if DIR or an option cannot be used.

  --json                     print the state as JSON
  --mode interactive|prompt  how the CLI is started (default: interactive)
  --cli-version VERSION      the CLI's release (default: the newest measured)
  --policy-dir DIR           the folder of enterprise policy (default: the system's)
  --sdk JSON                 resolve an SDK session with these options, such as {\"enableConfigDiscovery\": true}

These mean what they mean to the CLI:
  --add-dir DIR, --plugin-dir DIR, --additional-mcp-config JSON|@FILE, --disable-mcp-server NAME,
  --trust-folder, --no-custom-instructions, --experimental";

struct Arguments {
    dir: PathBuf,
    json: bool,
    options: Options,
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
    match print(&state, arguments.json) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(u8::from(state.diagnostics.iter().any(|diagnostic| diagnostic.severity == Severity::Error)).into()),
    }
}

fn print(state: &State, json: bool) -> io::Result<()> {
    let mut out = BufWriter::with_capacity(1 << 16, io::stdout().lock());
    if json {
        serde_json::to_writer(&mut out, state)?;
        writeln!(out)?;
    } else {
        let colour = io::stdout().is_terminal() && std::env::var_os("NO_COLOR").is_none();
        report::Report::new(state, colour).write(&mut out)?;
    }
    out.flush()
}

/// Nothing, if help is asked for.
fn parse_arguments() -> Result<Option<Arguments>, lexopt::Error> {
    let (mut dir, mut json, mut options) = (None, false, Options::from_process());
    let mut parser = lexopt::Parser::from_env();
    while let Some(argument) = parser.next()? {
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
            Long("add-dir") => options.add_dirs.push(parser.value()?.into()),
            Long("plugin-dir") => options.plugin_dirs.push(parser.value()?.into()),
            Long("additional-mcp-config") => options.additional_mcp_configs.push(parser.value()?.string()?),
            Long("disable-mcp-server") => options.disabled_mcp_servers.push(parser.value()?.string()?),
            Long("trust-folder") => options.trust_folder = true,
            Long("experimental") => options.experimental = Some(true),
            Long("no-experimental") => options.experimental = Some(false),
            Long("no-custom-instructions") => options.no_custom_instructions = true,
            Long("help") | Short('h') => return Ok(None),
            Value(value) if dir.is_none() => dir = Some(value.into()),
            _ => return Err(argument.unexpected()),
        }
    }
    Ok(Some(Arguments { dir: dir.unwrap_or_else(|| ".".into()), json, options }))
}
