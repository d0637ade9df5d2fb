//! What the sessions of a check have read.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::State;
use crate::checkout::{CheckedKind, CheckedPart, in_scope};
use crate::files::{FileSystem, locate};
use crate::locations::{ConfigKind, Layout, Scope};

/// How many items of each kind were checked, the broken ones included. Each counts once, whatever leads to it.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct CheckedItems {
    /// Skills and commands.
    pub skills: usize,
    /// Custom agents.
    pub agents: usize,
    /// Instruction files.
    pub instructions: usize,
    /// Single hooks, of which a file may have several.
    pub hooks: usize,
    /// MCP servers.
    pub mcp_servers: usize,
    /// Language servers.
    pub lsp_servers: usize,
    /// Extensions.
    pub extensions: usize,
    /// Settings files.
    pub settings: usize,
}

impl CheckedItems {
    /// Each count with the word for one such item.
    pub(super) fn with_nouns(&self) -> [(usize, &'static str); 8] {
        [
            (self.skills, "skill"),
            (self.agents, "agent"),
            (self.instructions, "instruction file"),
            (self.hooks, "hook"),
            (self.mcp_servers, "MCP server"),
            (self.lsp_servers, "language server"),
            (self.extensions, "extension"),
            (self.settings, "settings file"),
        ]
    }

    pub(super) fn add(&mut self, more: Self) {
        self.skills += more.skills;
        self.agents += more.agents;
        self.instructions += more.instructions;
        self.hooks += more.hooks;
        self.mcp_servers += more.mcp_servers;
        self.lsp_servers += more.lsp_servers;
        self.extensions += more.extensions;
        self.settings += more.settings;
    }

    pub(super) fn count(items: &[Item]) -> Self {
        let mut counts = Self::default();
        for (kind, _, entry) in items.iter().map(|item| (item.kind, &item.file, &item.entry)).collect::<HashSet<_>>() {
            *match kind {
                ConfigKind::Skill => &mut counts.skills,
                ConfigKind::Agent => &mut counts.agents,
                ConfigKind::Instructions => &mut counts.instructions,
                ConfigKind::Hooks if entry.is_some() => &mut counts.hooks,
                ConfigKind::McpServers if entry.is_some() => &mut counts.mcp_servers,
                ConfigKind::LspServers if entry.is_some() => &mut counts.lsp_servers,
                ConfigKind::Extension => &mut counts.extensions,
                ConfigKind::Settings => &mut counts.settings,
                _ => continue,
            } += 1;
        }
        counts
    }
}

/// A file that was read, or one entry of it.
pub(super) struct Item {
    kind: ConfigKind,
    /// As Copilot reaches it.
    pub(super) path: PathBuf,
    /// Its real path.
    pub(super) file: PathBuf,
    entry: Option<String>,
}

/// What the session of a part has read in the part's own folder.
pub(super) fn of_session(files: &dyn FileSystem, part: &CheckedPart, state: &State) -> Vec<Item> {
    let mut items = Vec::new();
    let mut add = |kind, path: &Path, entry| {
        items.extend(path.starts_with(&part.path).then(|| Item {
            kind,
            path: path.into(),
            file: locate(files, path),
            entry,
        }));
    };
    state.skills.iter().for_each(|row| add(ConfigKind::Skill, &row.path, None));
    state.agents.iter().for_each(|row| add(ConfigKind::Agent, &row.path, None));
    state.instructions.iter().for_each(|row| add(ConfigKind::Instructions, &row.path, None));
    state.extensions.iter().for_each(|row| add(ConfigKind::Extension, &row.path, None));
    state.lsp_servers.iter().for_each(|row| add(ConfigKind::LspServers, &row.path, Some(row.name.clone())));
    for row in state.hooks.iter().chain(&state.agent_hooks) {
        let entry = format!("{} {} {:?} {:?}", row.line, row.event, row.matcher, row.command);
        add(ConfigKind::Hooks, &row.path, Some(entry));
    }
    for row in state.mcp_servers.iter().chain(&state.agent_mcp_servers) {
        row.path.iter().for_each(|path| add(ConfigKind::McpServers, path, Some(row.name.clone())));
    }
    // These files are read even if they give no row.
    let scope = match part.kind {
        CheckedKind::Project => Scope::Project,
        CheckedKind::Plugin => Scope::Plugin,
        CheckedKind::Marketplace => Scope::Marketplace,
        CheckedKind::ConfigFolder => Scope::Config,
        CheckedKind::Collection => return items,
    };
    for place in in_scope(scope).filter(|place| place.layout == Layout::File) {
        let path = place.under(&part.path);
        if files.kind(&path).is_ok() {
            add(place.kind, &path, None);
        }
    }
    items
}
