//! Flags with which Copilot does not start: bad ones, and those that name something that is not there.

use std::path::{Path, PathBuf};

use super::flags::{BadFlag, Flags};
use super::reader::Reader;
use super::roots::Places;
use super::{ResolvedAgent, Status};
use crate::diagnostic::{nearest, quoted};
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

/// Reports the files and the agent that flags name, where the CLI would not find them.
pub(super) fn check_named_things(flags: &Flags, places: &Places, reader: &mut Reader<'_>, agents: &[ResolvedAgent]) {
    for file in flags.values("--attachment").map(|file| places.at_cwd(file)) {
        if !reader.exists(&file) {
            reader.report_startup_error(missing("--attachment", "file", &file));
        } else if !attachment::is_attachable(&file) {
            let refusal =
                BadFlag::of("--attachment", "takes only images and documents", "Name the file in the prompt.");
            reader.report_startup_error(refusal.diagnostic().in_file(file));
        }
    }
    if let Some(refusal) = flags.agent().and_then(|name| unknown_agent(name, agents)) {
        if flags.mode == Mode::Prompt {
            reader.report_startup_error(refusal.diagnostic());
        } else {
            let message = format!("{}, so the session goes on with the default agent", refusal.cause);
            reader.report(Diagnostic::warning(refusal.code, message).with_fix(refusal.fix));
        }
    }
}

/// cases/flags/agent-unknown
fn unknown_agent(name: &str, agents: &[ResolvedAgent]) -> Option<BadFlag> {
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
    Some(BadFlag::of("--agent", &format!("names {}, which is no active agent", quoted(name)), fix))
}

pub(super) fn missing(flag: &str, what: &str, path: &Path) -> Diagnostic {
    let message = format!("the {what} of `{flag}` is missing, so Copilot does not start");
    Diagnostic::error(DiagnosticCode::MissingPath, message).in_file(path).with_fix("Correct the path.")
}
