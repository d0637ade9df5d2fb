//! What an agent's `tools` list grants.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::{ResolvedAgent, State, Status};
use crate::diagnostic::quoted;
use crate::vocabulary::tool;
use crate::{Error, ErrorCode, Platform, Result};

/// How an agent is started.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct AgentRun {
    /// Whether the `task` tool starts it, rather than the user with `--agent`.
    pub subagent: bool,
    /// The model that it runs on. GPT-5 models get `rg` and `apply_patch` in place of `grep`, `create` and `edit`.
    pub model: Option<String>,
}

/// The tools that an agent gets.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct AgentTools {
    /// Whether it gets every tool of the session, including any that this library does not know.
    pub unrestricted: bool,
    /// The runtime names, sorted. An MCP tool is `SERVER-TOOL`.
    pub tools: Vec<String>,
    /// The MCP servers all of whose tools it gets.
    pub mcp_servers: Vec<String>,
    /// The entries of its list that grant nothing here.
    pub unmatched: Vec<String>,
    /// Built-in tools that it gets beyond those, where Copilot falls back on them. If the server `db` fails to start
    /// or lacks the tool, `db/execute` grants the shell. A subagent with a blank body gets all of them.
    pub fallback_tools: Vec<String>,
}

impl State {
    /// The runtime tools of the active agent with this id or name.
    pub fn agent_tools(&self, agent: &str, run: &AgentRun) -> Result<AgentTools> {
        let found = self.active_agent(agent);
        let found = found
            .ok_or_else(|| Error::new(ErrorCode::NotFound, format!("no active agent is called {}", quoted(agent))))?;
        let servers = self.servers_of(found);
        let mut grants = Grants::new(self, &servers, run.model.as_deref());
        let unrestricted = found.tools.iter().any(|entry| entry == "*");
        let mut unmatched = Vec::new();
        if unrestricted {
            grants.add_everything();
        } else {
            unmatched.extend(found.tools.iter().filter(|entry| !grants.add(entry)).cloned());
        }
        if !run.subagent {
            grants.add_built_in(tool::ALWAYS_KEPT.to_vec());
        }
        // cases/agents/tools-blank-body
        let ignores_its_list = run.subagent && found.has_blank_body;
        if ignores_its_list {
            grants.fallback_tools.extend(grants.in_this_session(every_built_in()));
        }
        Ok(AgentTools {
            unrestricted: unrestricted || ignores_its_list,
            fallback_tools: grants.fallback_tools.difference(&grants.tools).cloned().collect(),
            tools: grants.tools.into_iter().collect(),
            mcp_servers: grants.whole_servers.into_iter().map(str::to_owned).collect(),
            unmatched,
        })
    }

    fn active_agent(&self, id_or_name: &str) -> Option<&ResolvedAgent> {
        let mut active = self.agents.iter().filter(|agent| agent.status == Status::Active);
        active.find(|agent| agent.display_name == id_or_name || agent.id == id_or_name)
    }

    pub(in crate::resolve) fn has_language_server(&self) -> bool {
        crate::resolve::lsp::gives_the_tool(&self.lsp_servers, &self.roots.cwd)
    }

    fn servers_of<'a>(&'a self, agent: &'a ResolvedAgent) -> Vec<Server<'a>> {
        let own = agent.mcp_servers.iter().map(|name| Server::new(name, Offer::Unknown));
        let configured = self.mcp_servers.iter().filter(|server| server.status == Status::Active).map(|server| {
            let offers_all = server.tools.iter().any(|tool| tool == "*");
            Server::new(&server.name, if offers_all { Offer::Unknown } else { Offer::AtMost(&server.tools) })
        });
        let built_in = self.built_in.mcp_servers.iter().filter(|server| server.status == Status::Active);
        own.chain(configured).chain(built_in.map(|server| Server::new(&server.name, Offer::BuiltIn))).collect()
    }
}

struct Server<'a> {
    name: &'a str,
    offer: Offer<'a>,
}

/// What is known of a server's tools without starting it.
enum Offer<'a> {
    Unknown,
    /// Its `tools` key lets only these through.
    AtMost(&'a [String]),
    /// One of Copilot's own, whose tools never hide a built-in one.
    BuiltIn,
}

impl<'a> Server<'a> {
    fn new(name: &'a str, offer: Offer<'a>) -> Self {
        Self { name, offer }
    }

    /// The runtime name of a tool, if this server may have it.
    fn tool_named(&self, name: &str) -> Option<String> {
        let runtime_name = tool::mcp_runtime_name(self.name, name);
        let is_meant = |listed: &String| tool::mcp_runtime_name(self.name, listed).eq_ignore_ascii_case(&runtime_name);
        let may_have_it = match self.offer {
            Offer::Unknown => true,
            Offer::AtMost(listed) => listed.iter().any(is_meant),
            Offer::BuiltIn => tool::granted_by_name(name).is_empty(),
        };
        (may_have_it && !name.is_empty() && !name.contains('*')).then_some(runtime_name)
    }
}

fn every_built_in() -> Vec<&'static str> {
    tool::default_tools().chain([tool::LANGUAGE_TOOL]).collect()
}

/// What the entries of one list add up to.
struct Grants<'a> {
    servers: &'a [Server<'a>],
    by_name: tool::Servers<&'a Server<'a>>,
    model: Option<&'a str>,
    has_language_server: bool,
    platform: Platform,
    tools: BTreeSet<String>,
    fallback_tools: BTreeSet<String>,
    whole_servers: BTreeSet<&'a str>,
}

impl<'a> Grants<'a> {
    fn new(state: &State, servers: &'a [Server<'a>], model: Option<&'a str>) -> Self {
        let (tools, fallback_tools, whole_servers) = Default::default();
        let (has_language_server, platform) = (state.has_language_server(), state.carried_options.platform);
        let by_name = tool::Servers::new(servers.iter().map(|server| (server.name, server)));
        Self { servers, by_name, model, has_language_server, platform, tools, fallback_tools, whole_servers }
    }

    fn add_everything(&mut self) {
        self.add_built_in(every_built_in());
        self.whole_servers.extend(self.servers.iter().map(|server| server.name));
    }

    /// Whether the entry grants anything.
    fn add(&mut self, entry: &str) -> bool {
        let is_built_in = self.add_built_in(tool::granted_by_name(&self.on_platform(entry)));
        let is_of_server = self.add_whole_server(entry) || self.add_server_tool(entry);
        is_built_in || is_of_server || self.add_by_last_part(entry)
    }

    fn add_built_in(&mut self, tools: Vec<&'static str>) -> bool {
        let tools = self.in_this_session(tools);
        let grants_something = !tools.is_empty();
        self.tools.extend(tools);
        grants_something
    }

    fn add_whole_server(&mut self, entry: &str) -> bool {
        let wholes = self.by_name.splits(entry).filter(|(_, tool)| *tool == "*" && entry.ends_with("/*"));
        let meant: Vec<_> = wholes.map(|(server, _)| server.name).collect();
        self.whole_servers.extend(&meant);
        !meant.is_empty()
    }

    fn add_server_tool(&mut self, entry: &str) -> bool {
        let found = self.by_name.splits(entry).find_map(|(server, tool)| server.tool_named(tool));
        let Some(runtime_name) = found else { return false };
        self.tools.insert(runtime_name);
        self.fallback_tools.extend(self.in_this_session(tool::granted_after_slash(&self.on_platform(entry))));
        true
    }

    /// What stands after the last slash may be a built-in tool or a server's (cases/agents/tools-after-slash).
    fn add_by_last_part(&mut self, entry: &str) -> bool {
        self.add_built_in(tool::granted_after_slash(&self.on_platform(entry)))
            || entry.rsplit_once('/').is_some_and(|(head, name)| !head.is_empty() && self.add_server_tool(name))
    }

    fn in_this_session(&self, mut tools: Vec<&'static str>) -> Vec<String> {
        tools.retain(|name| *name != tool::LANGUAGE_TOOL || self.has_language_server);
        tool::on_model(tools, self.model).into_iter().map(|name| self.on_platform(name)).collect()
    }

    fn on_platform(&self, name: &str) -> String {
        if self.platform == Platform::Windows { tool::with_other_shell(name) } else { name.to_owned() }
    }
}
