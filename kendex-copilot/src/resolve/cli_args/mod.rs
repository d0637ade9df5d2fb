//! The CLI's own command line: what its flags do to the options, and whether the CLI starts with them.

mod checks;
mod table;
mod words;

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use super::reader::Reader;
use super::{Context, Options, ResolvedAgent, Status};
use crate::diagnostic::{nearest, quoted};
use crate::vocabulary::attachment;
use crate::vocabulary::permission::split_patterns;
use crate::{CliVersion, Diagnostic, DiagnosticCode, Mode};
use words::Flag;

/// The flags of `Options::cli_args`, in their order.
#[derive(Debug, Default)]
pub(super) struct Flags {
    given: Vec<Flag>,
    refusals: Vec<Refusal>,
}

/// Why the CLI does not start with a command line.
#[derive(Debug)]
struct Refusal {
    code: DiagnosticCode,
    cause: String,
    fix: String,
}

impl Refusal {
    fn of(flag: &str, fault: &str, fix: impl Into<String>) -> Self {
        Self { code: DiagnosticCode::InvalidValue, cause: format!("`{flag}` {fault}"), fix: fix.into() }
    }

    fn diagnostic(&self) -> Diagnostic {
        Diagnostic::error(self.code, format!("{}, so Copilot does not start", self.cause)).with_fix(&self.fix)
    }
}

/// The options with their own `cli_args` laid over the other fields. Flags that have no field stay in `cli_args`.
pub(super) fn applied(options: &Options) -> Cow<'_, Options> {
    match options.cli_args.is_empty() {
        true => Cow::Borrowed(options),
        false => Cow::Owned(Flags::read(&options.cli_args).applied_to(options)),
    }
}

impl Flags {
    pub(super) fn read(words: &[String]) -> Self {
        let (given, refusals) = words::read(words);
        let mut flags = Self { given, refusals };
        flags.refusals.extend(checks::refusals(&flags));
        flags
    }

    pub(super) fn has(&self, name: &str) -> bool {
        self.given.iter().any(|flag| flag.name == name)
    }

    pub(super) fn values(&self, name: &str) -> impl Iterator<Item = &str> {
        self.given.iter().filter(move |flag| flag.name == name).flat_map(|flag| &flag.values).map(String::as_str)
    }

    /// The entries of a flag that takes a list, where commas part them too.
    pub(super) fn items(&self, name: &str) -> impl Iterator<Item = &str> {
        self.values(name).flat_map(split_patterns)
    }

    /// Of two uses of a flag with one value, the last counts.
    pub(super) fn last(&self, name: &str) -> Option<&str> {
        self.values(name).last()
    }

    /// The agent of `--agent`. An empty name chooses none.
    pub(super) fn agent(&self) -> Option<&str> {
        self.last("--agent").filter(|name| !name.is_empty())
    }

    fn applied_to(&self, options: &Options) -> Options {
        let mut options = options.clone();
        let folders = |name| self.values(name).filter(|folder| !folder.is_empty()).map(PathBuf::from);
        options.mode = self.mode().unwrap_or(options.mode);
        options.add_dirs.extend(folders("--add-dir"));
        options.plugin_dirs.extend(folders("--plugin-dir"));
        options.additional_mcp_configs.extend(self.values("--additional-mcp-config").map(str::to_owned));
        options.disabled_mcp_servers.extend(self.values("--disable-mcp-server").map(str::to_owned));
        options.trust_folder |= self.has("--trust-folder");
        options.no_custom_instructions |= self.has("--no-custom-instructions");
        let mut switches =
            self.given.iter().filter(|flag| ["--experimental", "--no-experimental"].contains(&flag.name));
        options.experimental = switches.next_back().map(|flag| flag.name == "--experimental").or(options.experimental);
        // cases/flags/config-dir
        if let Some(folder) = self.last("--config-dir").filter(|folder| !folder.is_empty()) {
            options.env.insert("COPILOT_HOME", folder);
        }
        options
    }

    /// A prompt on standard input leaves no flag, so flags that serve only prompt runs count as well.
    fn mode(&self) -> Option<Mode> {
        if self.has("--interactive") {
            return Some(Mode::Interactive);
        }
        let is_prompt_run = ["--prompt", "--trust-folder", "--attachment"].iter().any(|name| self.has(name))
            || self.last("--output-format") == Some("json");
        is_prompt_run.then_some(Mode::Prompt)
    }

    /// The folder that `-C` leads to, or else `cwd`.
    pub(super) fn working_folder(&self, reader: &mut Reader<'_>, cwd: PathBuf) -> PathBuf {
        let Some(folder) = self.last("-C").map(|folder| cwd.join(folder)) else { return cwd };
        reader.real(&folder).filter(|real| reader.is_folder(real)).unwrap_or_else(|| {
            reader.report_startup_error(missing("-C", "folder", &folder));
            cwd
        })
    }

    /// Reports what is wrong with the command line itself.
    pub(super) fn report(&self, reader: &mut Reader<'_>, version: CliVersion) {
        for refusal in &self.refusals {
            if refusal.code == DiagnosticCode::UnknownKey && version != CliVersion::default() {
                let message = format!(
                    "{} in release {}, the only one whose flags are known",
                    refusal.cause,
                    CliVersion::default()
                );
                reader.report(Diagnostic::warning(refusal.code, message).with_fix(&refusal.fix));
            } else {
                reader.report_startup_error(refusal.diagnostic());
            }
        }
        if let Some(flag) = ["--resume", "--continue", "--worktree"].into_iter().find(|flag| self.has(flag)) {
            let message =
                format!("with `{flag}` the session may work in another folder, and this state is for the given one");
            reader.report(
                Diagnostic::info(DiagnosticCode::Approximated, message).with_fix("Resolve the session's own folder."),
            );
        }
    }
}

/// Reports the files and the agent that flags name, where the CLI would not find them.
pub(super) fn check_named_things(context: &Context<'_>, reader: &mut Reader<'_>, agents: &[ResolvedAgent]) {
    for file in context.flags.values("--attachment").map(|file| context.places.at_cwd(file)) {
        if !reader.exists(&file) {
            reader.report_startup_error(missing("--attachment", "file", &file));
        } else if !attachment::is_attachable(&file) {
            let refusal =
                Refusal::of("--attachment", "takes only images and documents", "Name the file in the prompt.");
            reader.report_startup_error(refusal.diagnostic().in_file(file));
        }
    }
    if let Some(refusal) = context.flags.agent().and_then(|name| unknown_agent(name, agents)) {
        if context.options.mode == Mode::Prompt {
            reader.report_startup_error(refusal.diagnostic());
        } else {
            let message = format!("{}, so the session goes on with the default agent", refusal.cause);
            reader.report(Diagnostic::warning(refusal.code, message).with_fix(refusal.fix));
        }
    }
}

/// cases/flags/agent-unknown
fn unknown_agent(name: &str, agents: &[ResolvedAgent]) -> Option<Refusal> {
    let is_named = |agent: &&ResolvedAgent| agent.id == name || agent.display_name == name;
    let active = || agents.iter().filter(|agent| agent.status == Status::Active);
    if active().any(|agent| is_named(&agent)) {
        return None;
    }
    let dropped = agents.iter().find(is_named).and_then(|agent| agent.reason.as_ref());
    let fix = match (dropped, nearest(name, active().map(|agent| agent.id.as_str()))) {
        (Some(reason), _) => format!("Repair that agent: {}.", reason.message),
        (None, Some(meant)) => format!("Write {}.", quoted(meant)),
        (None, None) => "Give the id or the name of an agent that loads.".to_owned(),
    };
    Some(Refusal::of("--agent", &format!("names {}, which is no active agent", quoted(name)), fix))
}

fn missing(flag: &str, what: &str, path: &Path) -> Diagnostic {
    let message = format!("the {what} of `{flag}` is missing, so Copilot does not start");
    Diagnostic::error(DiagnosticCode::MissingPath, message).in_file(path).with_fix("Correct the path.")
}
