//! The folders of Copilot's own files, and which item a file in them belongs to.
//!
//! A path here starts at `.github`, at Copilot's config folder or at a plugin's folder, which all share this layout.

use super::{DeclarationKind, InstallScope};
use crate::locations::{self as at, EXTENSION_FILES, Layout, SKILL_FILE};

pub(crate) const AGENTS: &str = at::USER_AGENTS.path;
pub(crate) const SKILLS: &str = at::USER_SKILLS.path;
pub(crate) const INSTRUCTIONS: &str = at::USER_SCOPED_INSTRUCTIONS.path;
pub(crate) const HOOKS: &str = at::USER_HOOKS.path;
pub(crate) const EXTENSIONS: &str = at::USER_EXTENSIONS.path;
pub(crate) const COMMANDS: &str = at::PLUGIN_COMMANDS.path;
/// Copilot does not read this folder, but hooks often keep their scripts in it.
pub(crate) const SCRIPTS: &str = "scripts";
/// Nor does it read this one, which holds for each owner the files that have no other place.
pub(crate) const SHIPPED: &str = "shipped";
pub(crate) const FOLDERS: [&str; 8] = [AGENTS, SKILLS, INSTRUCTIONS, HOOKS, EXTENSIONS, COMMANDS, SCRIPTS, SHIPPED];

/// The one file of instructions that lies beside the folders.
pub(crate) const MAIN_INSTRUCTIONS: &str = at::USER_INSTRUCTIONS.path;

/// The name of the agent, command or instructions that are this one file, if Copilot takes it for such.
pub(crate) fn name_of(kind: DeclarationKind, path: &str) -> Option<String> {
    let without = |name: &str, suffix: &str| name[..name.len() - suffix.len()].to_owned();
    let name = match (kind, path.split_once('/')) {
        (DeclarationKind::Instructions, None) if path == MAIN_INSTRUCTIONS => without(path, ".md"),
        (DeclarationKind::Instructions, Some((INSTRUCTIONS, below))) if Layout::Instructions.accepts(below) => {
            without(below, ".instructions.md")
        }
        // cases/agents/nested-every-root
        (DeclarationKind::Agent, Some((AGENTS, below))) => {
            below.strip_suffix(".agent.md").or(below.strip_suffix(".md"))?.replace('/', "--")
        }
        (DeclarationKind::Command, Some((COMMANDS, below))) if Layout::Commands.accepts(below) => {
            Some(without(below, ".md")).filter(|name| !name.contains('/'))?
        }
        _ => return None,
    };
    Some(name).filter(|name| !name.is_empty())
}

/// Whether the item of this kind and name may have this file.
pub(crate) fn holds(kind: DeclarationKind, name: &str, path: &str) -> bool {
    let is_in_own_folder = |below: &str| below.strip_prefix(name).is_some_and(|rest| rest.starts_with('/'));
    match (kind, path.split_once('/')) {
        (DeclarationKind::Skill, Some((SKILLS, below))) | (DeclarationKind::Extension, Some((EXTENSIONS, below))) => {
            is_in_own_folder(below)
        }
        // A script may have any name, and several hooks may share it.
        (DeclarationKind::Hook, Some((HOOKS | SCRIPTS, _))) => !name.is_empty(),
        _ => name_of(kind, path).is_some_and(|own| own == name),
    }
}

/// Whether a file that a command needs may lie at this path. A plugin is a product of the install, and its scripts
/// count on its layout, so there that is any path to which Copilot or git gives no meaning.
pub(crate) fn keeps_support(scope: InstallScope, path: &str) -> bool {
    let (top, is_in_folder) = path.split_once('/').map_or((path, false), |(top, _)| (top, true));
    let has_meaning = top.starts_with('.')
        || FOLDERS.contains(&top)
        || [at::ROOT_MANIFEST.path, SKILL_FILE].contains(&path)
        || scope.kinds_in(path).next().is_some();
    (is_in_folder && [HOOKS, SCRIPTS, SHIPPED].contains(&top)) || (scope == InstallScope::Plugin && !has_meaning)
}

/// Whether Copilot would load this file of an item by its name, rather than leave it to the item's other files.
pub(crate) fn is_loaded(kind: DeclarationKind, path: &str) -> bool {
    let file_name = path.rsplit('/').next().unwrap_or_default();
    match kind {
        DeclarationKind::Skill => file_name == SKILL_FILE,
        DeclarationKind::Extension => EXTENSION_FILES.contains(&file_name),
        DeclarationKind::Hook => Layout::HookFiles.accepts(file_name),
        DeclarationKind::Manifest => true,
        _ => file_name.to_ascii_lowercase().ends_with(".md"),
    }
}
