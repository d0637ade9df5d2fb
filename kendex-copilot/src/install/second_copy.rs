//! Finds the imported items that Copilot already reads where they are. A copy would double a hook, or hide the original.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use super::draft::{HeldBack, portable_key};
use super::outcome::InstallPlan;
use super::workable;
use crate::files::{Disk, locate};
use crate::locations::{self, ConfigKind, Scope};
use crate::model::skip::without_skip;
use crate::render::{DeclarationKind, DeclarationSource, Declarations, HookDeclaration};
use crate::write::Destination;
use crate::{Diagnostic, DiagnosticCode, HookEvent, ResolvedHook, Severity, State, Status};

/// How much of an item Copilot takes from its source.
#[derive(PartialEq)]
enum Reading {
    Nothing,
    /// Some of a hook's commands.
    Part,
    Whole,
}

/// What a plan found, so that its apply holds back the same items.
pub(super) fn found_by(plan: &InstallPlan) -> HeldBack {
    let with_finding = plan.items.iter().filter_map(|item| {
        let cannot_start =
            |found: &Diagnostic| found.severity == Severity::Error && workable::CODES.contains(&found.code);
        let finding =
            item.diagnostics.iter().find(|found| found.code == DiagnosticCode::AlreadyRead || cannot_start(found))?;
        Some(((item.kind, item.name.clone()), finding.clone()))
    });
    with_finding.collect()
}

/// For a project or a user, whose Copilot is in this state before the install.
pub(super) fn in_session(declared: &Declarations, state: &State, destination: &Destination) -> HeldBack {
    let (read_files, hooks_by_file) = (read_files(state), hooks_by_file(state));
    if read_files.is_empty() && hooks_by_file.is_empty() {
        return HeldBack::new();
    }
    let native: HashSet<_> = declared.native.iter().map(|item| (item.kind, &item.name)).collect();
    let portable_hooks: HashMap<_, _> = declared.hooks.iter().map(|hook| (&hook.name, hook)).collect();
    // A merged hook has several sources.
    let mut rows_by_hook = HashMap::<_, Vec<&ResolvedHook>>::new();
    for source in declared.sources.iter().filter(|source| source.kind == DeclarationKind::Hook) {
        let rows = hooks_by_file.get(&locate(&Disk, &source.path)).into_iter().flatten();
        rows_by_hook.entry(&source.name).or_default().extend(rows);
    }
    let mut found = HeldBack::new();
    for DeclarationSource { kind, name, path } in &declared.sources {
        let (real, is_native) = (locate(&Disk, path), native.contains(&(*kind, name)));
        let (read_at, reading) = if *kind == DeclarationKind::Hook {
            let Some(rows) = hooks_by_file.get(&real) else { continue };
            (
                &rows[0].path,
                reading_of_hook(&rows_by_hook[name], portable_hooks.get(name).copied().filter(|_| !is_native)),
            )
        } else {
            let entry = if kind.is_server() { name.as_str() } else { "" };
            let Some(read_at) = read_files.get(&(real, entry)) else { continue };
            (*read_at, Reading::Whole)
        };
        let finding = match reading {
            Reading::Nothing => continue,
            Reading::Part => partly_read(),
            // The file is where the install would put it, so its author has what was asked for.
            Reading::Whole if is_native && read_at.starts_with(&destination.copilot) => in_place(),
            Reading::Whole => wholly_read(*kind, is_native),
        };
        let key = if is_native { (*kind, name.clone()) } else { portable_key(*kind, name) };
        found.insert(key, finding.in_file(read_at));
    }
    found
}

/// For a plugin that is made of its own folder: what Copilot reads of it is there already.
pub(super) fn in_plugin(declared: &Declarations, destination: &Destination) -> HeldBack {
    let folder = destination.identity();
    let own_source = |DeclarationSource { kind, name, path }: &DeclarationSource| {
        let real = (kind.is_server() || matches!(kind, DeclarationKind::Hook | DeclarationKind::Manifest))
            .then(|| locate(&Disk, path))?;
        let place = destination.place_of(&real);
        let is_read = match kind {
            DeclarationKind::Manifest => {
                locations::of(ConfigKind::Plugin, Scope::Plugin).any(|manifest| manifest.under(folder) == real)
            }
            _ => place.is_some_and(|place| destination.scope.kinds_in(&place).any(|there| there == *kind)),
        };
        is_read.then(|| ((*kind, name.clone()), in_place().in_file(real)))
    };
    declared.sources.iter().filter_map(own_source).collect()
}

/// An item that waits for trust or is switched off counts too: its copy would be doubled as soon as that changes.
fn is_read(status: Status) -> bool {
    !matches!(status, Status::Invalid | Status::Unread | Status::Missing | Status::Shadowed)
}

/// The path under which Copilot reads each file, by its real path and, for a server, its name.
fn read_files(state: &State) -> HashMap<(PathBuf, &str), &PathBuf> {
    let agents = state.agents.iter().map(|row| (&row.path, "", row.status));
    let skills = state.skills.iter().map(|row| (&row.path, "", row.status));
    let instructions = state.instructions.iter().map(|row| (&row.path, "", row.status));
    let extensions = state.extensions.iter().map(|row| (&row.path, "", row.status));
    let servers = state.mcp_servers.iter().filter_map(|row| Some((row.path.as_ref()?, row.name.as_str(), row.status)));
    let language_servers = state.lsp_servers.iter().map(|row| (&row.path, row.name.as_str(), row.status));
    let rows = agents.chain(skills).chain(instructions).chain(extensions).chain(servers).chain(language_servers);
    rows.filter(|(.., status)| is_read(*status)).map(|(path, name, _)| ((locate(&Disk, path), name), path)).collect()
}

fn hooks_by_file(state: &State) -> HashMap<PathBuf, Vec<&ResolvedHook>> {
    let mut by_path = HashMap::<&Path, Vec<_>>::new();
    for row in &state.hooks {
        by_path.entry(&row.path).or_default().push(row);
    }
    by_path.into_iter().map(|(path, rows)| (locate(&Disk, path), rows)).collect()
}

/// `rows` are those of its sources. An `imported` hook is only one event of those files.
fn reading_of_hook(rows: &[&ResolvedHook], imported: Option<&HookDeclaration>) -> Reading {
    let event = imported.and_then(|hook| HookEvent::from_key(&hook.registrations.first()?.event));
    let rows = rows.iter().filter(|row| imported.is_none() || event.is_some_and(|(event, _)| event == row.event));
    let stands_aside = |command: &String| without_skip(command).len() != command.len();
    let (running, idle): (Vec<&&ResolvedHook>, Vec<_>) = rows
        .filter(|row| imported.is_none() || row.url.is_none())
        .partition(|row| is_read(row.status) && !row.command.as_ref().is_some_and(stands_aside));
    match imported {
        _ if running.is_empty() => Reading::Nothing,
        Some(hook) if !idle.is_empty() || running.len() < hook.registrations.len() => Reading::Part,
        _ => Reading::Whole,
    }
}

fn in_place() -> Diagnostic {
    Diagnostic::info(DiagnosticCode::AlreadyRead, "it is in its place already, and stays its author's")
}

fn wholly_read(kind: DeclarationKind, is_native: bool) -> Diagnostic {
    let harm = if kind == DeclarationKind::Hook { "make it run twice" } else { "compete with it" };
    let mut message = format!("Copilot already reads this {kind} here, and a copy would {harm}, so none is installed");
    if !is_native {
        message += ". Copilot reads it by its own rules, so what only an import carries over is not in force";
    }
    let fix = match kind {
        DeclarationKind::Hook if !is_native => "Pass its commands through `skip_under_copilot`, or move the file away.",
        _ => "Move the file to a folder that Copilot does not read, or ask for `allow_second_copy`.",
    };
    Diagnostic::warning(DiagnosticCode::AlreadyRead, message).with_fix(fix)
}

/// Neither a copy nor none would run each command once.
fn partly_read() -> Diagnostic {
    let message = "Copilot already runs some of this event's commands from here, and a copy would run those twice";
    let fix = "Pass all of them through `skip_under_copilot`, or move the file away.";
    Diagnostic::error(DiagnosticCode::AlreadyRead, message).with_fix(fix)
}
