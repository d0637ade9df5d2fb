//! Whether a guard is live, and if not, why.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::registration::{PHASES, for_bash, for_powershell};
use crate::diagnostic::quoted;
use crate::files::{FileKind, FileSystem};
use crate::render::kebab_name;
use crate::{
    DiagnosticCode, Error, HookEvent, Options, Platform, Reason, ResolvedHook, Result, Severity, State, resolve,
};

/// A doctor's answer about one guard in one folder.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct GuardHealth {
    /// Whether Copilot runs both phases of the guard for every tool.
    pub live: bool,
    /// The guard's hook files that exist, the project's and the user's.
    pub files: Vec<PathBuf>,
    /// Why it is not live. Empty if it is.
    pub problems: Vec<Reason>,
}

/// Says whether the guard that [`declare_guard`](super::declare_guard) made of `name` and `command` is live in `dir`.
///
/// A program named without a path is looked for only if `options.env` has a `PATH`.
pub fn diagnose_guard(
    dir: impl AsRef<Path>,
    name: &str,
    command: &[impl AsRef<str>],
    options: &Options,
) -> Result<GuardHealth> {
    let line = if options.platform == Platform::Windows { for_powershell } else { for_bash };
    let file_name = format!("{}.json", kebab_name(name).map_err(|refusal| Error::invalid(refusal.message))?);
    let command: Vec<_> = command.iter().map(AsRef::as_ref).collect();
    let state = resolve(dir, options)?;
    let disk = options.files(&state.roots.cwd);

    // A project below the git root has a file that Copilot does not read, which is worth saying.
    let projects = state.roots.cwd.ancestors().take_while(|folder| folder.starts_with(&state.roots.root));
    let folders = projects
        .map(|folder| folder.join(".github/hooks"))
        .chain(state.roots.config_folder.iter().map(|config| config.join("hooks")));
    let files: Vec<_> = folders.map(|folder| folder.join(&file_name)).filter(|file| disk.kind(file).is_ok()).collect();

    let mut problems = Vec::new();
    for (phase, event) in PHASES {
        let expected = line(&command, phase)?;
        let faults: Option<Vec<_>> = files.iter().map(|file| fault(&state, file, event, &expected)).collect();
        for fault in faults.unwrap_or_default() {
            if !problems.contains(&fault) {
                problems.push(fault);
            }
        }
    }
    if files.is_empty() {
        let message =
            format!("the guard is not installed: no hooks folder of the project or the user holds {file_name}");
        problems.push(Reason::new(DiagnosticCode::MissingPath, message));
    } else if is_missing(command[0], &state.roots.root, &disk, options) {
        let message = format!("the program {} is missing, so the hook fails and denies every call", quoted(command[0]));
        problems.push(Reason::new(DiagnosticCode::HookDeniesAll, message).in_file(&files[0]));
    }
    Ok(GuardHealth { live: problems.is_empty(), files, problems })
}

/// Why `file` does not run the guard at `event`.
fn fault(state: &State, file: &Path, event: HookEvent, expected: &str) -> Option<Reason> {
    let entries = state.hooks.iter().filter(|hook| hook.path == file && hook.event == event);
    let faults: Option<Vec<_>> = entries.map(|hook| entry_fault(hook, expected)).collect();
    faults?.into_iter().next().or_else(|| {
        let findings = state.diagnostics.iter().filter(|finding| finding.path.as_deref() == Some(file));
        let mut fatal = findings
            .filter(|finding| finding.severity == Severity::Error || finding.code == DiagnosticCode::UnreadFile);
        let read = [state.roots.root.join(".github"), state.roots.config_folder.clone().unwrap_or_default()];
        let reason = match fatal.next() {
            Some(finding) => Reason::new(finding.code, &finding.message).at(finding.span),
            None if !read.iter().any(|folder| file.parent() == Some(&folder.join("hooks"))) => {
                Reason::new(DiagnosticCode::UnreadFile, "Copilot reads a project's hooks at the git root only")
            }
            None => Reason::new(DiagnosticCode::MissingKey, format!("the file has no {event} hook")),
        };
        Some(reason.in_file(file))
    })
}

fn entry_fault(hook: &ResolvedHook, expected: &str) -> Option<Reason> {
    let message = match (&hook.reason, &hook.matcher) {
        (Some(reason), _) => return Some(reason.clone()),
        _ if hook.command.as_deref() != Some(expected) => format!("the {} hook runs another command", hook.event),
        (_, Some(matcher)) => format!("the {} hook runs only for tools that match {}", hook.event, quoted(matcher)),
        _ => return None,
    };
    Some(Reason { line: Some(hook.line), ..Reason::new(DiagnosticCode::InvalidValue, message).in_file(&hook.path) })
}

/// Hooks run in the root, so a relative program starts there.
fn is_missing(program: &str, root: &Path, files: &dyn FileSystem, options: &Options) -> bool {
    let extensions: &[&str] =
        if options.platform == Platform::Windows { &["", ".exe", ".cmd", ".bat", ".ps1"] } else { &[""] };
    let holds = |folder: &Path| {
        extensions.iter().any(|extension| {
            files.kind(&folder.join(format!("{program}{extension}"))).is_ok_and(|kind| kind == FileKind::File)
        })
    };
    if program.contains(std::path::is_separator) {
        return !holds(root);
    }
    options
        .variable("PATH")
        .is_some_and(|search| !std::env::split_paths(search).any(|folder| holds(&root.join(folder))))
}
