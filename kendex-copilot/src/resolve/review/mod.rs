//! What can be said only once every kind is resolved: names that lead nowhere, and findings that need not be read.

mod globs;
mod names;
mod noise;
mod shared_files;
mod vscode;
mod windows;

use std::path::Path;
use std::sync::Arc;

use super::reader::Reader;
use super::{Context, ResolvedAgent, ResolvedHook, ResolvedInstruction, ResolvedMcpServer, ResolvedSkill};
use crate::model::agent_checks::References;

/// The rows of a state.
pub(super) struct Rows<'a> {
    pub(super) skills: &'a [ResolvedSkill],
    pub(super) agents: &'a [ResolvedAgent],
    /// Of the agents that load, each with the index of its row.
    pub(super) references: &'a [(usize, Arc<References>)],
    pub(super) instructions: &'a [ResolvedInstruction],
    pub(super) hooks: &'a [ResolvedHook],
    pub(super) servers: &'a [ResolvedMcpServer],
}

pub(super) fn run(context: &Context<'_>, reader: &mut Reader<'_>, rows: &Rows<'_>) {
    context.report_unread_plugin_parts(reader, |plugin, kind| rows.has_of(plugin, kind), rows.instructions);
    names::check(context, reader, rows);
    globs::check(context, reader, rows.instructions);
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
