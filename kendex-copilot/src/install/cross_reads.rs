//! Notes on what Copilot reads of Claude Code's, and other tools of Copilot's.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::outcome::{InstallItem, InstallState};
use crate::locations::{CLAUDE_FOLDER, DOT_MCP_SERVERS};
use crate::model::adapter::Spec;
use crate::model::skip::without_skip;
use crate::render::DeclarationKind;
use crate::scope::SHARED_SKILLS;
use crate::write::Destination;
use crate::{Diagnostic, DiagnosticCode, ResolvedHook, State};

/// One note for each declared kind of which Copilot also loads some of Claude Code's.
pub(super) fn notes(items: &[InstallItem], state: &State, destination: &Destination) -> Vec<Diagnostic> {
    let mut notes = Vec::new();
    let mut note = |kinds: &[DeclarationKind], what: &str, example: Option<&PathBuf>| {
        if let Some(path) = example.filter(|_| items.iter().any(|item| kinds.contains(&item.kind))) {
            let message =
                format!("Copilot also loads Claude Code's {what}, such as this one; an install leaves them alone");
            notes.push(Diagnostic::info(DiagnosticCode::CrossRead, message).in_file(path));
        }
    };
    let of_claude = |path: &&PathBuf| is_claudes(path, state);
    let mut agents = state.agents.iter().filter(|row| row.reason.is_none()).map(|row| &row.path);
    let mut skills = state.skills.iter().filter(|row| row.reason.is_none()).map(|row| &row.path);
    let is_ours =
        |name: &String| items.iter().any(|item| item.kind == DeclarationKind::McpServer && item.name == *name);
    let others_servers = state.mcp_servers.iter().filter(|row| row.reason.is_none() && !is_ours(&row.name));
    let mut servers = others_servers.flat_map(|row| &row.path);
    note(&[DeclarationKind::Agent], "agents", agents.find(of_claude));
    note(&[DeclarationKind::Skill, DeclarationKind::Command], "skills and commands", skills.find(of_claude));
    note(&[DeclarationKind::Hook], "hooks", claude_hooks(state).next().map(|row| &row.path));
    note(&[DeclarationKind::McpServer], "servers", servers.find(of_claude));

    let shared = destination.path(SHARED_SKILLS);
    if items.iter().any(|item| item.enabled && item.paths.first().is_some_and(|path| path.starts_with(&shared))) {
        let message = "other tools read this folder too, and so get its skills; a copy delivery is for Copilot alone";
        notes.push(Diagnostic::info(DiagnosticCode::CrossRead, message).in_file(shared));
    }
    let for_all = DOT_MCP_SERVERS.under(&state.roots.root);
    let is_written_there =
        |item: &InstallItem| item.state != InstallState::AlreadyRead && item.paths.first() == Some(&for_all);
    if items.iter().any(|item| item.enabled && is_written_there(item)) {
        let message = "Claude Code and VS Code read this file too, and so get the servers that are installed in it";
        notes.push(Diagnostic::info(DiagnosticCode::CrossRead, message).in_file(for_all));
    }
    notes
}

/// Warns of each live hook whose command, or a script of whose name, Claude Code's settings also run under Copilot.
pub(super) fn warn_of_twins(items: &mut [InstallItem], state: &State) {
    let mut twins = HashMap::new();
    for row in claude_hooks(state) {
        let command = row.command.as_deref().unwrap_or_default();
        let scripts = command.split(|letter: char| letter.is_whitespace() || "/\"';".contains(letter));
        twins.extend(scripts.filter(|word| word.ends_with(".sh")).chain([command]).map(|text| (text, &row.path)));
    }
    let by_command = |row: &ResolvedHook| {
        let registered = row.command.as_deref()?;
        let adapted = Spec::within(registered).map(|spec| spec.hooks).unwrap_or_default();
        let mut commands = adapted.iter().filter_map(|hook| hook.command.as_deref()).chain([registered]);
        Some((row.path.clone(), *commands.find_map(|command| twins.get(command))?))
    };
    let by_file: HashMap<_, _> = state.hooks.iter().filter_map(by_command).collect();
    for item in items
        .iter_mut()
        .filter(|item| item.kind == DeclarationKind::Hook && item.live && item.state != InstallState::AlreadyRead)
    {
        let by_script = twins.get(format!("{}.sh", item.name).as_str());
        if let Some(settings) = by_script.or_else(|| by_file.get(item.paths.first()?)) {
            let message = format!("Copilot also runs the hook `{}` from Claude Code's settings", item.name);
            let fix = "Pass that command through `skip_under_copilot`.";
            item.diagnostics.retain(|found| found.code != DiagnosticCode::HookRunsTwice);
            item.diagnostics
                .push(Diagnostic::warning(DiagnosticCode::HookRunsTwice, message).in_file(settings).with_fix(fix));
        }
    }
}

/// The hooks of Claude Code's settings that do something under Copilot.
fn claude_hooks(state: &State) -> impl Iterator<Item = &ResolvedHook> {
    let stands_aside = |command: &String| without_skip(command).len() != command.len();
    let runs = move |row: &&ResolvedHook| row.reason.is_none() && !row.command.as_ref().is_some_and(stands_aside);
    state.hooks.iter().filter(runs).filter(|row| is_claudes(&row.path, state))
}

fn is_claudes(path: &Path, state: &State) -> bool {
    path.strip_prefix(&state.roots.root)
        .is_ok_and(|rest| rest.iter().any(|part| part == CLAUDE_FOLDER || part == DOT_MCP_SERVERS.path))
}
