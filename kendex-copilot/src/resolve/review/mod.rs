//! What can be said only once every kind is resolved: names that lead nowhere, and findings that need not be read.

mod names;
mod noise;
mod shared_files;
mod vscode;
mod windows;

use std::path::Path;
use std::sync::Arc;

use super::reader::Reader;
use super::{Context, ResolvedAgent, ResolvedHook, ResolvedInstruction, ResolvedMcpServer, ResolvedSkill};
use crate::diagnostic::Findings;
use crate::model::agent_checks::References;

/// The rows of a state.
pub(crate) struct Rows<'a> {
    pub(super) skills: &'a [ResolvedSkill],
    pub(super) agents: &'a [ResolvedAgent],
    /// Of the agents that load, each with the index of its row.
    pub(super) references: &'a [(usize, Arc<References>)],
    pub(crate) instructions: &'a [ResolvedInstruction],
    pub(super) hooks: &'a [ResolvedHook],
    pub(super) servers: &'a [ResolvedMcpServer],
}

/// What the rules of `lint` see of a state, and where they report.
pub(crate) struct Review<'a, 'r> {
    context: &'a Context<'a>,
    reader: &'a mut Reader<'r>,
    pub(crate) rows: &'a Rows<'a>,
}

impl Review<'_, '_> {
    /// Whether a glob is no more than the path of a folder, from the root.
    pub(crate) fn names_a_folder(&mut self, pattern: &str) -> bool {
        let root = &self.context.places.roots.root;
        let is_plain = pattern.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_./".contains(&byte))
            && !pattern.starts_with('/')
            && !pattern.ends_with('/')
            && !pattern.contains("..");
        // The root is listed already, so most patterns cost no look at the disk.
        let first = pattern.trim_start_matches("./").split('/').next().unwrap_or_default();
        is_plain
            && self.reader.list(root).binary_search_by(|(name, _)| name.as_str().cmp(first)).is_ok()
            && self.reader.is_folder(&root.join(pattern))
    }

    /// Reads a file again, for findings that need a place in its text.
    pub(crate) fn in_text(&mut self, path: &Path, find: impl FnOnce(&str, &mut Findings<'_>)) {
        if let Some(text) = self.reader.peek(path) {
            self.reader.parse_text(&text, Some(path), |text, parsing| find(text, &mut parsing.findings));
        }
    }
}

pub(super) fn run(context: &Context<'_>, reader: &mut Reader<'_>, rows: &Rows<'_>) {
    context.report_unread_plugin_parts(reader, |plugin, kind| rows.has_of(plugin, kind), rows.instructions);
    names::check(context, reader, rows);
    crate::lint::state(&mut Review { context, reader, rows });
    vscode::note_locations(context, reader);
    windows::check(context, reader, rows);
    let found = reader.take_diagnostics();
    let mut kept = noise::sift(reader, rows, found);
    shared_files::grade_fixes(reader, &mut kept);
    kept.into_iter().for_each(|diagnostic| reader.report(diagnostic));
}

impl Rows<'_> {
    /// Whether Copilot found anything of this kind in the plugin with this id.
    fn has_of(&self, plugin: &str, kind: crate::locations::ConfigKind) -> bool {
        use crate::locations::ConfigKind::{Agent, Hooks, McpServers};
        let is_its = |of: &Option<String>| of.as_deref() == Some(plugin);
        match kind {
            Agent => self.agents.iter().any(|row| is_its(&row.plugin)),
            Hooks => self.hooks.iter().any(|row| is_its(&row.plugin)),
            McpServers => self.servers.iter().any(|row| is_its(&row.plugin)),
            _ => self.skills.iter().any(|row| is_its(&row.plugin)),
        }
    }
}

fn file_name(path: &Path) -> &str {
    path.file_name().and_then(|name| name.to_str()).unwrap_or_default()
}
