//! The places in a document that name one of the project's items.

use super::DocumentKind;
use crate::{ItemKind, State, StateItem, Status};

/// An item, with the name by which other files know it.
pub(crate) struct Nameable {
    pub(crate) item: StateItem,
    name: String,
    pub(super) help: String,
}

impl Nameable {
    /// An item that loses to another has no name of its own.
    pub(crate) fn all_of(state: &State) -> Vec<Self> {
        let shown: std::collections::HashMap<_, _> =
            state.agents.iter().map(|row| (&row.path, &row.display_name)).collect();
        let nameable = |item: StateItem| {
            let display_name =
                item.path.as_ref().and_then(|path| shown.get(path)).filter(|_| item.kind == ItemKind::Agent);
            let name = display_name.map_or(&item.name, |name| name).clone();
            // The detail of a server is its command, which is no help here.
            let help = if item.kind == ItemKind::McpServer { "An MCP server.".into() } else { item.detail.clone() };
            Self { item, name, help }
        };
        state.items().into_iter().filter(|item| item.status != Status::Shadowed).map(nameable).collect()
    }

    /// What to write for it at this path of keys, if it can stand there.
    pub(super) fn as_written_at(&self, document: DocumentKind, path: &[String], is_key: bool) -> Option<String> {
        let is_tool = document == DocumentKind::Agent && path.first().is_some_and(|key| key == "tools");
        (kind_named_at(document, path, is_key)? == self.item.kind)
            .then(|| if is_tool { format!("{}/*", self.name) } else { self.name.clone() })
    }

    /// Whether the word at this path of keys names it.
    pub(crate) fn is_named_by(&self, word: &str, document: DocumentKind, path: &[String], is_key: bool) -> bool {
        kind_named_at(document, path, is_key) == Some(self.item.kind)
            && match self.item.kind {
                ItemKind::McpServer => {
                    word.split('/').next().is_some_and(|server| server.eq_ignore_ascii_case(&self.name))
                }
                _ => word == self.name || word == self.item.name,
            }
    }
}

fn kind_named_at(document: DocumentKind, path: &[String], is_key: bool) -> Option<ItemKind> {
    use DocumentKind::{Agent, ClaudeSettings, RepositorySettings, UserSettings};
    let mut keys: Vec<_> = path.iter().map(String::as_str).filter(|step| step.parse::<usize>().is_err()).collect();
    keys.truncate(keys.len() - usize::from(is_key && !keys.is_empty()));
    let is_settings = matches!(document, UserSettings | RepositorySettings | ClaudeSettings);
    Some(match (&keys[..], is_key) {
        (["tools"], false) if document == Agent => ItemKind::McpServer,
        (["skills"], false) if document == Agent => ItemKind::Skill,
        (["agents"] | ["handoffs", "agent"], false) if document == Agent => ItemKind::Agent,
        (["disabledSkills"], false) if is_settings => ItemKind::Skill,
        (["disabledMcpServers" | "enabledMcpServers"], false) if is_settings => ItemKind::McpServer,
        (["subagents", "disabledSubagents"], false) | (["subagents", "agents"], true) if is_settings => ItemKind::Agent,
        (["enabledPlugins"], true) if is_settings => ItemKind::Plugin,
        ([.., "subagentStart", "matcher"], false) => ItemKind::Agent,
        _ => return None,
    })
}
