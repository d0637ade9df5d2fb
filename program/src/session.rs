//! The arguments that say how Copilot is started.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use clap::{Args, CommandFactory};
use kendex_copilot::{CliVersion, DiagnosticCode, Mode, Options, SdkOptions, State, resolve};

use crate::{Arguments, one_of};

const COPILOTS_FLAGS: &str = "copilots_flags";

#[derive(Args)]
#[command(next_help_heading = "The session")]
pub(crate) struct Session {
    /// How Copilot is started
    #[arg(long, value_parser = one_of::<Mode>(&["interactive", "prompt"]), default_value = "interactive")]
    mode: Mode,
    /// The CLI's release [default: the newest measured]
    #[arg(long, value_name = "VERSION")]
    cli_version: Option<CliVersion>,
    /// The folder of enterprise policy [default: the system's]
    #[arg(long, value_name = "DIR")]
    policy_dir: Option<PathBuf>,
    /// An SDK session with these options, such as {"enableConfigDiscovery": true}
    #[arg(long, value_name = "JSON", value_parser = |json: &str| serde_json::from_str::<SdkOptions>(json))]
    sdk: Option<SdkOptions>,
    /// As Copilot's flag
    #[arg(long, value_name = "DIR")]
    add_dir: Vec<PathBuf>,
    /// As Copilot's flag
    #[arg(long, value_name = "DIR")]
    plugin_dir: Vec<PathBuf>,
    /// As Copilot's flag
    #[arg(long, value_name = "JSON")]
    additional_mcp_config: Vec<String>,
    /// As Copilot's flag
    #[arg(long, value_name = "NAME")]
    disable_mcp_server: Vec<String>,
    /// As Copilot's flag
    #[arg(long)]
    trust_folder: bool,
    /// As Copilot's flag
    #[arg(long)]
    no_custom_instructions: bool,
    /// Any other flags of Copilot's, such as --agent or --allow-tool
    #[arg(id = COPILOTS_FLAGS, last = true, value_name = "FLAGS")]
    copilots_flags: Vec<String>,
}

impl Session {
    pub(crate) fn options(self, machine: &Options) -> Options {
        let mut options = machine.clone();
        (options.mode, options.cli_version) = (self.mode, self.cli_version.unwrap_or_default());
        options.policy_dir = self.policy_dir.or(options.policy_dir);
        (options.sdk, options.cli_args) = (self.sdk, self.copilots_flags);
        (options.add_dirs, options.plugin_dirs) = (self.add_dir, self.plugin_dir);
        options.additional_mcp_configs = self.additional_mcp_config;
        options.disabled_mcp_servers = self.disable_mcp_server;
        (options.trust_folder, options.no_custom_instructions) = (self.trust_folder, self.no_custom_instructions);
        options
    }
}

/// A flag that is neither ours nor Copilot's is a mistake in the arguments.
pub(crate) fn state_in(dir: &Path, options: &Options) -> Result<State, Box<dyn std::error::Error>> {
    let state = resolve(dir, options)?;
    match state.startup_error.as_ref().filter(|reason| reason.code == DiagnosticCode::UnknownKey) {
        Some(reason) => Err(reason.message.clone().into()),
        None => Ok(state),
    }
}

/// Moves each flag that is not ours behind a `--` with its values, so that people can paste Copilot's command line.
pub(crate) fn with_copilots_flags_last(words: Vec<OsString>) -> Vec<OsString> {
    let program = Arguments::command();
    let command = words.first().and_then(|name| program.find_subcommand(name));
    let Some(command) = command.filter(|command| command.get_arguments().any(|flag| flag.get_id() == COPILOTS_FLAGS))
    else {
        return words;
    };
    let is_flag = |word: &OsString| word.as_encoded_bytes().starts_with(b"-");
    let is_ours = |word: &OsString| {
        let word = word.to_string_lossy();
        let name = word.strip_prefix("--").and_then(|flag| flag.split('=').next());
        let mut known = command.get_arguments().chain(program.get_arguments()).filter_map(|flag| flag.get_long());
        ["-h", "--help"].contains(&&*word) || known.any(|flag| Some(flag) == name)
    };
    let (mut ours, mut copilots, mut is_copilots) = (Vec::new(), Vec::new(), false);
    let mut words = words.into_iter().peekable();
    while let Some(word) = words.next() {
        match word == "--" {
            true if words.peek().is_some_and(is_flag) => copilots.extend(&mut words),
            // `inspect -- DIR` names a folder, as it does for any program.
            true => is_copilots = false,
            false => {
                is_copilots = if is_flag(&word) { !is_ours(&word) } else { is_copilots };
                if is_copilots { copilots.push(word) } else { ours.push(word) }
            }
        }
    }
    ours.into_iter().chain(["--".into()]).chain(copilots).collect()
}
