use std::sync::Arc;

use crate::locations::ConfigKind;
use crate::model::tools::References;
use crate::resolve::{ResolvedAgent, ResolvedHook, ResolvedInstruction, ResolvedMcpServer, ResolvedSkill};

/// The rows of a state.
pub(crate) struct Rows<'a> {
    pub(crate) skills: &'a [ResolvedSkill],
    pub(crate) agents: &'a [ResolvedAgent],
    /// Of the agents that load, each with the index of its row.
    pub(crate) references: &'a [(usize, Arc<References>)],
    pub(crate) instructions: &'a [ResolvedInstruction],
    pub(crate) hooks: &'a [ResolvedHook],
    pub(crate) servers: &'a [ResolvedMcpServer],
}

impl Rows<'_> {
    /// Whether Copilot found anything of this kind in the plugin with this id.
    pub(super) fn has_of(&self, plugin: &str, kind: ConfigKind) -> bool {
        use ConfigKind::{Agent, Hooks, McpServers};
        let is_its = |of: &Option<String>| of.as_deref() == Some(plugin);
        match kind {
            Agent => self.agents.iter().any(|row| is_its(&row.plugin)),
            Hooks => self.hooks.iter().any(|row| is_its(&row.plugin)),
            McpServers => self.servers.iter().any(|row| is_its(&row.plugin)),
            _ => self.skills.iter().any(|row| is_its(&row.plugin)),
        }
    }
}
