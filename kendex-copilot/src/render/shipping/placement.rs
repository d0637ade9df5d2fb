//! Where the files that an item needs go in a scope, and how a command gets there.
//!
//! They keep their places in relation to each other, so that a script still finds what it imports.

use super::command::{Here, Mention};
use super::entry::EntryKind;
use super::paths::{self, BASE, Lead, below};
use super::words::{NewText, Syntax};
use crate::diagnostic::sha256;
use crate::locations::CONFIG_FOLDER;
use crate::render::native::{self, HOOKS, SHIPPED};
use crate::render::{DeclarationKind, InstallScope, RenderOptions};
use crate::scope::kebab_name;

pub(super) struct Placement<'a> {
    pub(super) options: &'a RenderOptions,
    /// Where Copilot's folder of the source goes, from that of the scope. It is empty if the files keep their paths.
    base: String,
}

impl<'a> Placement<'a> {
    pub(super) fn new(files: &[&str], owner: &str, options: &'a RenderOptions) -> Self {
        let owner = kebab_name(owner)
            .ok()
            .filter(|kebab| kebab == owner)
            .unwrap_or_else(|| format!("_{:.16}", sha256(owner.as_bytes())));
        let keeps_its_path =
            |path: &&str| below(path, BASE).is_some_and(|inner| native::keeps_support(options.scope, inner));
        let base = match () {
            () if files.iter().all(keeps_its_path) => String::new(),
            () if files.iter().all(|path| below(path, BASE).is_some()) => format!("{SHIPPED}/{owner}"),
            () => format!("{SHIPPED}/{owner}/{BASE}"),
        };
        Self { options, base }
    }

    /// A path of the source as one from the scope's folder of Copilot's files.
    pub(super) fn inner(&self, path: &str) -> String {
        let moved = match below(path, BASE) {
            Some(inner) => paths::joined(&self.base, inner),
            None => paths::joined(paths::parent(&self.base), path),
        };
        moved.unwrap_or_default()
    }

    /// Whether a path that starts at `lead`, which stood for `origin`, is still right after the install.
    pub(super) fn holds(&self, lead: Lead, origin: &str, kind: DeclarationKind) -> bool {
        let config_folder = self.options.config_folder.as_deref();
        self.base.is_empty()
            && match (self.options.scope, lead) {
                (InstallScope::Project, Lead::WorkingFolder | Lead::Project) => origin.is_empty(),
                (InstallScope::Global, Lead::Config) => {
                    config_folder.is_none_or(|folder| folder.ends_with(CONFIG_FOLDER))
                }
                (InstallScope::Plugin, Lead::Plugin) => origin == BASE,
                // A plugin has one file for all its hooks.
                (InstallScope::Plugin, Lead::HookFolder) => {
                    kind == DeclarationKind::Hook && below(origin, BASE) == Some(HOOKS)
                }
                (_, Lead::HookFolder) => kind == DeclarationKind::Hook,
                _ => false,
            }
    }

    /// The text that leads to the copy of a mentioned file. `None` if an entry of this kind has none from `here`.
    pub(super) fn way_to(&self, mention: &Mention, here: &Here, kind: EntryKind, syntax: Syntax) -> Option<NewText> {
        let inner = self.inner(&mention.path);
        let from_variable =
            |name, path: &str| NewText { variable: Some(name), text: format!("/{path}").trim_end_matches('/').into() };
        let in_project = self.options.scope.place(&inner);
        let text = match (self.options.scope, here) {
            // An agent's server gets no such variable, but Copilot replaces the form with braces in its arguments.
            (InstallScope::Plugin, _) if kind == EntryKind::McpServer && syntax == Syntax::Bash => {
                return Some(from_variable("{PLUGIN_ROOT}", &inner));
            }
            (InstallScope::Plugin, _) => return Some(from_variable("PLUGIN_ROOT", &inner)),
            (InstallScope::Global, _) => {
                let path = crate::paths::below(self.options.config_folder.as_deref()?, &inner);
                let path = path.to_str()?.replace(std::path::MAIN_SEPARATOR, "/");
                path.trim_end_matches('/').into()
            }
            _ if kind == EntryKind::Hook && syntax != Syntax::Literal => {
                return Some(from_variable("COPILOT_PROJECT_DIR", &in_project));
            }
            (_, Here::InProject(folder)) => paths::way(folder, &in_project),
            (_, Here::InCopy(folder)) => paths::way(&self.options.scope.place(&self.inner(folder)), &in_project),
            (_, Here::Unknown) => return None,
        };
        Some(NewText { variable: None, text })
    }
}
