//! Whether a guard is live, and if not, why.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::registration::{PHASES, for_bash, for_powershell};
use crate::diagnostic::quoted;
use crate::files::FileSystem;
use crate::locations::{PROJECT_HOOKS, USER_HOOKS};
use crate::resolve::exact_state_in;
use crate::scope::kebab_name;
use crate::{DiagnosticCode, Error, HookEvent, Options, Platform, Reason, ResolvedHook, Result, Severity, State};

/// Starting an interpreter on a busy machine can take about this long.
const SHORTEST_TIMEOUT_SEC: f64 = 1.0;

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
    let state = exact_state_in(&options.files(dir.as_ref()), dir, options)?;
    let disk = options.files(&state.roots.cwd);

    // A project below the git root has a file that Copilot does not read, which is worth saying.
    let projects = state.roots.cwd.ancestors().take_while(|folder| folder.starts_with(&state.roots.root));
    let folders = projects
        .map(|folder| PROJECT_HOOKS.under(folder))
        .chain(state.roots.config_folder.iter().map(|config| USER_HOOKS.under(config)));
    let files: Vec<_> = folders.map(|folder| folder.join(&file_name)).filter(|file| disk.kind(file).is_ok()).collect();

    let mut problems = Vec::new();
    for (phase, event) in PHASES {
        let expected = line(&command, phase)?;
        let found: Option<Vec<_>> = files.iter().map(|file| file_problem(&state, file, event, &expected)).collect();
        for problem in found.unwrap_or_default() {
            if !problems.contains(&problem) {
                problems.push(problem);
            }
        }
    }
    if files.is_empty() {
        let message =
            format!("the guard is not installed: no hooks folder of the project or the user holds {file_name}");
        problems.push(Reason::new(DiagnosticCode::MissingPath, message));
    } else if problems.is_empty() {
        problems.extend(cannot_start(&state, &files));
    }
    problems.extend(state.startup_error);
    Ok(GuardHealth { live: problems.is_empty(), files, problems })
}

/// Every file runs the same command, so the first finding says it for all.
fn cannot_start(state: &State, files: &[PathBuf]) -> Option<Reason> {
    let findings =
        state.diagnostics.iter().filter(|finding| finding.path.as_ref().is_some_and(|path| files.contains(path)));
    let codes = [DiagnosticCode::HookDeniesAll, DiagnosticCode::HookCannotRun];
    codes.iter().find_map(|code| findings.clone().find(|finding| finding.code == *code)).map(Reason::of)
}

/// Why `file` does not run the guard at `event`.
fn file_problem(state: &State, file: &Path, event: HookEvent, expected: &str) -> Option<Reason> {
    let entries = state.hooks.iter().filter(|hook| hook.path == file && hook.event == event);
    let found: Option<Vec<_>> = entries.map(|hook| entry_problem(hook, expected)).collect();
    found?.into_iter().next().or_else(|| {
        let findings = state.diagnostics.iter().filter(|finding| finding.path.as_deref() == Some(file));
        let mut fatal = findings
            .filter(|finding| finding.severity == Severity::Error || finding.code == DiagnosticCode::UnreadFile);
        let config_folder = state.roots.config_folder.clone().unwrap_or_default();
        let read = [PROJECT_HOOKS.under(&state.roots.root), USER_HOOKS.under(&config_folder)];
        let reason = match fatal.next() {
            Some(finding) => Reason::new(finding.code, &finding.message).at(finding.span),
            None if !read.iter().any(|folder| file.parent() == Some(folder)) => {
                Reason::new(DiagnosticCode::UnreadFile, "Copilot reads a project's hooks at the git root only")
            }
            None => Reason::new(DiagnosticCode::MissingKey, format!("the file has no {event} hook")),
        };
        Some(reason.in_file(file))
    })
}

fn entry_problem(hook: &ResolvedHook, expected: &str) -> Option<Reason> {
    let message = match (&hook.reason, &hook.matcher) {
        (Some(reason), _) => return Some(reason.clone()),
        _ if hook.command.as_deref() != Some(expected) => format!("the {} hook runs another command", hook.event),
        (_, Some(matcher)) => format!("the {} hook runs only for tools that match {}", hook.event, quoted(matcher)),
        _ if hook.timeout_sec.is_some_and(|seconds| seconds < SHORTEST_TIMEOUT_SEC) => {
            format!(
                "the {} hook has under {SHORTEST_TIMEOUT_SEC} second to answer, and a late answer lets the call through",
                hook.event
            )
        }
        _ => return None,
    };
    Some(Reason { line: Some(hook.line), ..Reason::new(DiagnosticCode::InvalidValue, message).in_file(&hook.path) })
}
