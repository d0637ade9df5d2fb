//! What keeps Copilot from starting: bad flags, flags that name something that is not there, and broken providers.

use std::path::{Path, PathBuf};

use super::facts::{Fact, Site};
use super::flags::{BadFlag, Flags};
use super::reader::Reader;
use super::{Context, ResolvedAgent, Status};
use crate::diagnostic::{nearest, quoted};
use crate::model::providers;
use crate::vocabulary::attachment;
use crate::{CliVersion, Diagnostic, DiagnosticCode, Mode};

/// The folder that `-C` leads to, or else `cwd`.
pub(super) fn working_folder(flags: &Flags, reader: &mut Reader<'_>, cwd: PathBuf) -> PathBuf {
    let Some(folder) = flags.last("-C").map(|folder| cwd.join(folder)) else { return cwd };
    reader.real(&folder).filter(|real| reader.is_folder(real)).unwrap_or_else(|| {
        reader.report_startup_error(missing("-C", "folder", &folder));
        cwd
    })
}

/// Reports what is wrong with the command line itself.
pub(super) fn report_refusals(flags: &Flags, reader: &mut Reader<'_>, version: CliVersion) {
    for refusal in &flags.refusals {
        if refusal.code == DiagnosticCode::UnknownKey && version != CliVersion::default() {
            let message =
                format!("{} in release {}, the only one whose flags are known", refusal.cause, CliVersion::default());
            reader.report(Diagnostic::warning(refusal.code, message).with_fix(&refusal.fix));
        } else {
            reader.report_startup_error(refusal.diagnostic());
        }
    }
    if let Some(flag) = ["--resume", "--continue", "--worktree"].into_iter().find(|flag| flags.has(flag)) {
        let message =
            format!("with `{flag}` the session may work in another folder, and this state is for the given one");
        reader.report(
            Diagnostic::info(DiagnosticCode::Approximated, message).with_fix("Resolve the session's own folder."),
        );
    }
}

/// Notes the variables that are set for Copilot, and that it passes over.
pub(super) fn note_idle_variables(context: &Context<'_>, reader: &mut Reader<'_>) {
    // A shorter name is near too many that the CLI reads.
    const READ: [&str; 2] = ["COPILOT_SKILLS_DIRS", "COPILOT_CUSTOM_INSTRUCTIONS_DIRS"];
    let names = context.options.variable_names();
    for name in names.iter().filter(|name| name.starts_with("COPILOT_") && !READ.contains(name)) {
        if let Some(meant) = nearest(name, READ).filter(|meant| !names.contains(meant)) {
            reader.note(Site::default().of_key(name), Fact::VariableMisspelt { name: (*name).into(), meant });
        }
    }
    let is_decided = context.flags.has("--bash-env") || context.flags.has("--no-bash-env");
    if names.contains("BASH_ENV") && !is_decided && context.settings.effective.get("bashEnv").is_none() {
        reader.note(Site::default().of_key("BASH_ENV"), Fact::BashEnvIgnored);
    }
}

/// tests/live/test_surprises.py, test_to_allow_everything_trusts_no_folder
pub(super) fn note_wait_for_trust(context: &Context<'_>, reader: &mut Reader<'_>) {
    let flag = ["--yolo", "--allow-all", "--allow-all-tools"].into_iter().find(|flag| context.flags.has(flag));
    if let Some(flag) = flag.filter(|_| context.flags.mode == Mode::Interactive && !context.gates.trust.cwd) {
        let message =
            format!("`{flag}` does not trust this folder, so the session first waits for the user to trust it");
        let fix =
            "Start Copilot with `--trust-folder`, or add the folder to `trustedFolders` in the user's `config.json`.";
        reader.report(Diagnostic::info(DiagnosticCode::Untrusted, message).with_fix(fix));
    }
}

/// Reports the files and the agent that flags name, where the CLI would not find them.
pub(super) fn check_named_things(context: &Context<'_>, reader: &mut Reader<'_>, agents: &[ResolvedAgent]) {
    let Context { flags, places, options, .. } = context;
    for file in flags.values("--attachment").map(|file| places.at_cwd(file)) {
        if !reader.exists(&file) {
            reader.report_startup_error(missing("--attachment", "file", &file));
        } else if !attachment::is_attachable(&file) {
            let refusal =
                BadFlag::of("--attachment", "takes only images and documents", "Name the file in the prompt.");
            reader.report_startup_error(refusal.diagnostic().in_file(file));
        }
    }
    if let Some(refusal) = flags.agent().and_then(|name| unknown_agent(context, name, agents)) {
        if flags.mode == Mode::Prompt || options.sdk.is_some() {
            reader.report_startup_error(refusal.diagnostic());
        } else {
            let message = format!("{}, so the session goes on with the default agent", refusal.cause);
            reader.report(Diagnostic::warning(refusal.code, message).with_fix(refusal.fix));
        }
    }
}

/// The file that the variable names, and then the usual one. Only the first is read.
pub(super) fn provider_files(context: &Context<'_>) -> impl Iterator<Item = std::path::PathBuf> {
    let named = context.options.variable("COPILOT_PROVIDERS_CONFIG").map(|path| context.places.at_cwd(path));
    named.into_iter().chain(context.places.roots.config_folder.as_ref().map(|folder| folder.join("providers.json")))
}

/// Reports a broken `providers.json`. One that is missing does no harm, even if the variable names it.
pub(super) fn check_providers(context: &Context<'_>, reader: &mut Reader<'_>) {
    let Some(path) = provider_files(context).next() else { return };
    let Some(text) = reader.text(&path) else { return };
    let checked = text.and_then(|text| {
        reader.parse_text(&text, Some(&path), |text, parsing| providers::check(text, &mut parsing.findings))
    });
    if let Err(reason) = checked {
        reader.refuse_start(&reason);
    }
}

/// A plugin's agent goes by its id alone (cases/flags/agent-unknown, tests/live/test_startup.py).
fn unknown_agent(context: &Context<'_>, name: &str, agents: &[ResolvedAgent]) -> Option<BadFlag> {
    let sdk = context.options.sdk.as_ref();
    let is_named = |agent: &&ResolvedAgent| agent.id == name || agent.display_name == name;
    let active = || agents.iter().filter(|agent| agent.status == Status::Active);
    let is_chosen = |agent: &ResolvedAgent| match agent.plugin {
        Some(_) => agent.id == name && sdk.is_none(),
        None => is_named(&agent),
    };
    if active().any(is_chosen) || sdk.is_some_and(|sdk| sdk.has_custom_agent(name)) {
        return None;
    }
    let bare = name.split_once(':').map_or(name, |(_, bare)| bare);
    let is_meant = |agent: &&ResolvedAgent| agent.display_name == bare || agent.id.ends_with(&format!(":{bare}"));
    if let Some(meant) = active().filter(|agent| agent.plugin.is_some()).find(is_meant) {
        let (cause, fix) = match sdk {
            Some(_) => ("cannot start an SDK session", "Select it once the session exists.".into()),
            None => ("goes only by its whole id", format!("Write {}.", quoted(&meant.id))),
        };
        return Some(BadFlag::of("--agent", &format!("names {}, but a plugin's agent {cause}", quoted(name)), fix));
    }
    let dropped = agents.iter().find(is_named).and_then(|agent| agent.reason.as_ref());
    let fix = match (dropped, nearest(name, active().map(|agent| agent.id.as_str()))) {
        (Some(reason), _) => format!("Repair that agent: {}.", reason.message),
        (None, Some(meant)) => format!("Write {}.", quoted(meant)),
        (None, None) => "Give the id or the name of an agent that loads.".to_owned(),
    };
    Some(BadFlag::of("--agent", &format!("names {}, which is no active agent", quoted(name)), fix))
}

pub(super) fn missing(flag: &str, what: &str, path: &Path) -> Diagnostic {
    let message = format!("the {what} of `{flag}` is missing, so Copilot does not start");
    Diagnostic::error(DiagnosticCode::MissingPath, message).in_file(path).with_fix("Correct the path.")
}
