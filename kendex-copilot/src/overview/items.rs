//! The rows of every kind in one form.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::edit::ConfigEdit;
use crate::paths::relative_text;
use crate::{
    BuiltInItem, Origin, Reason, ResolvedAgent, ResolvedExtension, ResolvedHook, ResolvedInstruction,
    ResolvedLspServer, ResolvedMcpServer, ResolvedPlugin, ResolvedSkill, State, Status,
};

/// What an item is. The last four are only items of a difference between two states.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum ItemKind {
    /// A hook of the session or of an agent.
    Hook,
    /// An MCP server of the session or of an agent.
    McpServer,
    /// A language server.
    LspServer,
    /// An extension.
    Extension,
    /// A plugin.
    Plugin,
    /// A custom agent.
    Agent,
    /// A skill.
    Skill,
    /// A file of instructions.
    Instructions,
    /// A command that the checkout can make Copilot run.
    Command,
    /// A key of the merged settings.
    Setting,
    /// A rule that lets tool calls run, or stops them.
    Permission,
    /// Anything else about the session, such as its trust. The name is that of the state's field.
    Session,
}

crate::diagnostic::display_as_word!(ItemKind);

/// A skill, agent, instruction file, hook, server, extension or plugin, with what all of them have.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct StateItem {
    /// What it is.
    pub kind: ItemKind,
    /// Its name or id. For a hook it is the event, and for instructions the path from the root or from `~`.
    pub name: String,
    /// A line that tells it from its neighbours: a description, a command, an address or the globs of instructions.
    pub detail: String,
    /// Its file, or a plugin's folder. Absent for what is built in, and for a server that a flag defines.
    pub path: Option<PathBuf>,
    /// Its line, from 1, if it is one entry of that file.
    pub line: Option<u32>,
    /// What brought it in. Absent for what is built in.
    pub origin: Option<Origin>,
    /// The id of the plugin that contributes it.
    pub plugin: Option<String>,
    /// The id of the agent that it belongs to, for a hook or a server that is not the whole session's.
    pub agent: Option<String>,
    /// Whether it loads.
    pub status: Status,
    /// Why it is not active.
    pub reason: Option<Reason>,
    /// The edit for `plan_edit` that switches it off if it is active, or on if it is disabled. Absent if there is none.
    pub switch: Option<ConfigEdit>,
}

impl State {
    /// Every item in one list, for a tree view: skills, agents, instructions, hooks, servers, extensions and plugins.
    ///
    /// Each kind keeps the order of its own list, and ends with those that Copilot ships itself.
    pub fn items(&self) -> Vec<StateItem> {
        let mut items = Vec::from_iter(self.skills.iter().map(skill));
        items.extend(self.built_in.skills.iter().map(|row| built_in(ItemKind::Skill, row)));
        items.extend(self.agents.iter().map(agent));
        items.extend(self.built_in.agents.iter().map(|row| built_in(ItemKind::Agent, row)));
        let listed: HashSet<_> = self.instructions.iter().map(|row| &row.path).collect();
        let deeper = self.deeper_instructions.iter().filter(|row| !listed.contains(&row.path));
        items.extend(self.instructions.iter().chain(deeper).map(|row| instructions(row, self.short_path(&row.path))));
        items.extend(self.hooks.iter().chain(&self.agent_hooks).map(hook));
        items.extend(self.mcp_servers.iter().chain(&self.agent_mcp_servers).map(mcp_server));
        items.extend(self.built_in.mcp_servers.iter().map(|row| built_in(ItemKind::McpServer, row)));
        items.extend(self.lsp_servers.iter().map(lsp_server));
        items.extend(self.extensions.iter().map(extension));
        items.extend(self.plugins.iter().map(plugin));
        items
    }

    pub(crate) fn short_path(&self, path: &Path) -> String {
        let in_home = || Some(format!("~/{}", relative_text(path, self.roots.home.as_ref()?)?));
        relative_text(path, &self.roots.root).or_else(in_home).unwrap_or_else(|| path.display().to_string())
    }
}

impl StateItem {
    fn new(kind: ItemKind, name: impl Into<String>, status: Status, reason: &Option<Reason>) -> Self {
        let (detail, path, line, origin, plugin, agent, switch) = Default::default();
        Self {
            kind,
            name: name.into(),
            detail,
            path,
            line,
            origin,
            plugin,
            agent,
            status,
            reason: reason.clone(),
            switch,
        }
    }

    fn from(self, path: &Path, origin: Origin, plugin: &Option<String>) -> Self {
        Self { path: Some(path.into()), origin: Some(origin), plugin: plugin.clone(), ..self }
    }

    /// `edit` takes whether the item should be on.
    fn switched_by(self, edit: impl FnOnce(&str, bool) -> Option<ConfigEdit>) -> Self {
        let is_switchable =
            matches!(self.status, Status::Active | Status::Disabled) && self.origin != Some(Origin::Policy);
        let switch = is_switchable.then(|| edit(&self.name, self.status == Status::Disabled)).flatten();
        Self { switch, ..self }
    }

    /// For the kinds that a list of names switches off.
    fn switched_by_name(self) -> Self {
        let kind = self.kind;
        self.switched_by(|name, enabled| match kind {
            ItemKind::Skill => Some(ConfigEdit::SwitchSkill { name: name.into(), enabled }),
            ItemKind::Agent => Some(ConfigEdit::SwitchAgent { id: name.into(), enabled }),
            ItemKind::McpServer => Some(ConfigEdit::SwitchMcpServer { name: name.into(), enabled }),
            _ => None,
        })
    }
}

fn built_in(kind: ItemKind, row: &BuiltInItem) -> StateItem {
    StateItem::new(kind, &row.name, row.status, &row.reason).switched_by_name()
}

fn skill(row: &ResolvedSkill) -> StateItem {
    let item = StateItem::new(ItemKind::Skill, &row.name, row.status, &row.reason);
    StateItem { detail: row.description.clone(), ..item }.from(&row.path, row.origin, &row.plugin).switched_by_name()
}

fn agent(row: &ResolvedAgent) -> StateItem {
    let reason = row.reason.clone().or_else(|| row.switched_off.clone());
    let item = StateItem::new(ItemKind::Agent, &row.id, Status::of(&reason), &reason);
    StateItem { detail: row.description.clone(), ..item }.from(&row.path, row.origin, &row.plugin).switched_by_name()
}

fn instructions(row: &ResolvedInstruction, name: String) -> StateItem {
    let item = StateItem::new(ItemKind::Instructions, name, row.status, &row.reason);
    let detail = row.apply_to.as_ref().map(|globs| globs.join(", ")).unwrap_or_default();
    StateItem { detail, ..item }.from(&row.path, row.origin, &None)
}

fn hook(row: &ResolvedHook) -> StateItem {
    let item = StateItem::new(ItemKind::Hook, row.event.to_string(), row.status, &row.reason);
    let action = command_line(row.command.as_ref().or(row.url.as_ref()).or(row.prompt.as_ref()), &row.args);
    let detail = row.matcher.iter().map(|matcher| format!("[{matcher}] ")).chain([action]).collect();
    StateItem { detail, line: Some(row.line), agent: row.agent.clone(), ..item }
        .from(&row.path, row.origin, &row.plugin)
        .switched_by(|_, enabled| {
            Some(ConfigEdit::SwitchHook { key: row.key.clone().filter(|key| key != crate::secret::MASK)?, enabled })
        })
}

fn mcp_server(row: &ResolvedMcpServer) -> StateItem {
    let item = StateItem {
        detail: command_line(row.command.as_ref().or(row.url.as_ref()), &row.args),
        path: row.path.clone(),
        line: row.line,
        origin: Some(row.origin),
        plugin: row.plugin.clone(),
        agent: row.agent.clone(),
        ..StateItem::new(ItemKind::McpServer, &row.name, row.status, &row.reason)
    };
    item.switched_by_name()
}

fn lsp_server(row: &ResolvedLspServer) -> StateItem {
    let item = StateItem::new(ItemKind::LspServer, &row.name, row.status, &row.reason);
    let detail = command_line(row.command.as_ref(), &row.args);
    StateItem { detail, line: Some(row.line), ..item }.from(&row.path, row.origin, &row.plugin)
}

fn extension(row: &ResolvedExtension) -> StateItem {
    StateItem::new(ItemKind::Extension, &row.id, row.status, &row.reason).from(&row.path, row.origin, &row.plugin)
}

fn plugin(row: &ResolvedPlugin) -> StateItem {
    let item = StateItem::new(ItemKind::Plugin, &row.id, row.status, &row.reason);
    StateItem { detail: row.version.clone().unwrap_or_default(), ..item }
        .from(&row.path, Origin::Plugin, &None)
        .switched_by(|id, enabled| Some(ConfigEdit::SwitchPlugin { id: id.into(), enabled }))
}

/// For reading, not for a shell: nothing is quoted.
fn command_line(command: Option<&String>, args: &[String]) -> String {
    command.into_iter().chain(args).map(String::as_str).collect::<Vec<_>>().join(" ")
}
