//! The flags of a run. Callers give them as fields of the options, as the CLI's own words, or both; here they are one list.

mod checks;
mod table;
mod words;

use std::ops::Deref;
use std::path::{Path, PathBuf};

use super::options::Options;
use crate::Mode;
use crate::locations::CONFIG_FOLDER;
use crate::paths::normalize;
use crate::rules::Rules;
pub(super) use words::BadFlag;
use words::{Flag, FlagList};

pub(crate) struct Flags {
    /// Those of the fields come first, so that the words have the last say.
    given: FlagList,
    pub(super) refusals: Vec<BadFlag>,
    pub(crate) mode: Mode,
    pub(crate) trust_folder: bool,
}

impl Deref for Flags {
    type Target = FlagList;

    fn deref(&self) -> &FlagList {
        &self.given
    }
}

impl Flags {
    /// The agent of `--agent`. An empty name chooses none.
    pub(super) fn agent(&self) -> Option<&str> {
        self.last("--agent").filter(|name| !name.is_empty())
    }

    /// The folders of a flag such as `--add-dir`. An empty value names none.
    pub(super) fn folders(&self, name: &str) -> impl Iterator<Item = &str> {
        self.values(name).filter(|folder| !folder.is_empty())
    }

    pub(super) fn experimental(&self) -> Option<bool> {
        self.switch("--experimental", "--no-experimental")
    }

    /// Of a flag and its opposite, the last counts.
    pub(super) fn switch(&self, on: &str, off: &str) -> Option<bool> {
        self.given.0.iter().rfind(|flag| [on, off].contains(&flag.name)).map(|flag| flag.name == on)
    }

    /// The folder of `--config-dir`, or else of `COPILOT_HOME` (cases/flags/config-dir).
    pub(crate) fn copilot_home<'a>(&'a self, options: &'a Options) -> Option<&'a str> {
        self.last("--config-dir").filter(|folder| !folder.is_empty()).or_else(|| options.variable("COPILOT_HOME"))
    }

    /// The configuration folder, for a CLI that starts in `cwd`.
    pub(super) fn config_folder(&self, options: &Options, cwd: &Path) -> Option<PathBuf> {
        let moved = self.copilot_home(options).map(|folder| normalize(cwd.join(folder)));
        moved.or_else(|| Some(options.home_folder(cwd)?.join(CONFIG_FOLDER)))
    }

    pub(super) fn rules(&self, options: &Options) -> Rules {
        let version = options.cli_version;
        let of_session = if options.sdk.is_some() { Rules::of_sdk(version) } else { Rules::new(self.mode, version) };
        let rules = of_session.on(options.platform);
        Rules { minds_windows: rules.is_windows || options.is_for_a_team, ..rules }
    }
}

impl Options {
    /// The run's flags, whether they are given as fields or in `cli_args`.
    pub(crate) fn flags(&self) -> Flags {
        let (words, mut refusals) = words::read(&self.cli_args);
        refusals.extend(checks::refusals(&words));
        let mode = mode_of(&words).unwrap_or(self.mode);
        let given = FlagList(flags_of_fields(self).chain(words.0).collect());
        Flags { mode, trust_folder: given.has("--trust-folder"), given, refusals }
    }

    /// The configuration folder, for a CLI that starts in `cwd`.
    pub(crate) fn config_folder(&self, cwd: &Path) -> Option<PathBuf> {
        self.flags().config_folder(self, cwd)
    }
}

fn flags_of_fields(options: &Options) -> impl Iterator<Item = Flag> {
    let texts = |paths: &[PathBuf]| paths.iter().map(|path| path.to_string_lossy().into_owned()).collect();
    let lists = [
        Flag { name: "--add-dir", values: texts(&options.add_dirs) },
        Flag { name: "--plugin-dir", values: texts(&options.plugin_dirs) },
        Flag { name: "--additional-mcp-config", values: options.additional_mcp_configs.clone() },
        Flag { name: "--disable-mcp-server", values: options.disabled_mcp_servers.clone() },
    ];
    let switches = [
        options.trust_folder.then_some("--trust-folder"),
        options.no_custom_instructions.then_some("--no-custom-instructions"),
        options.experimental.map(|is_on| if is_on { "--experimental" } else { "--no-experimental" }),
    ];
    let switches = switches.into_iter().flatten().map(|name| Flag { name, values: Vec::new() });
    let of_sdk = options.sdk.iter().flat_map(|sdk| sdk.as_flags()).map(|(name, values)| Flag { name, values });
    lists.into_iter().filter(|flag| !flag.values.is_empty()).chain(switches).chain(of_sdk)
}

/// A prompt on standard input leaves no flag, so flags that serve only prompt runs count as well.
fn mode_of(words: &FlagList) -> Option<Mode> {
    if words.has("--interactive") {
        return Some(Mode::Interactive);
    }
    let is_prompt_run = ["--prompt", "--trust-folder", "--attachment"].iter().any(|name| words.has(name))
        || words.last("--output-format") == Some("json");
    is_prompt_run.then_some(Mode::Prompt)
}
