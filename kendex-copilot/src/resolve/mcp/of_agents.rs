//! The servers in an agent's frontmatter. They start with that agent, and need no trust (cases/agents/own-servers).

use super::{ServerEntry, ServerSource, Switches};
use crate::model::McpServer;
use crate::resolve::facts::Fact;
use crate::resolve::policy::Surface;
use crate::resolve::reader::Reader;
use crate::resolve::startable::{ServerCommand, ServerKind};
use crate::resolve::{Context, ResolvedMcpServer, Status};

/// The servers of one agent that loads.
pub(in crate::resolve) struct AgentServers {
    pub(in crate::resolve) agent: String,
    pub(in crate::resolve) source: ServerSource,
}

pub(super) fn resolve(
    context: &Context<'_>,
    reader: &mut Reader<'_>,
    switches: &Switches<'_>,
    agents: &[AgentServers],
    of_session: &[ResolvedMcpServer],
) -> Vec<ResolvedMcpServer> {
    let mut rows = Vec::new();
    for AgentServers { agent, source } in agents {
        for entry in source.servers.iter().map(|placed| ServerEntry { source, placed }) {
            let Ok(server) = entry.usable() else { continue };
            // cases/agents/own-servers-under-locked-mcp, cases/agents/own-servers-and-flag
            let reason = context.policy.locks(Surface::Servers, source.origin).or_else(|| switches.stop(entry, server));
            if reason.is_none() {
                note_namesake(reader, entry, server, of_session);
                if let Some(command) = entry.command(context) {
                    ServerCommand { kind: ServerKind::OfAgent, ..command }.check(context, reader);
                }
            }
            let cwd = entry
                .command(context)
                .and_then(|command| ServerCommand { kind: ServerKind::OfAgent, ..command }.folder(context));
            rows.push(ResolvedMcpServer { agent: Some(agent.clone()), cwd, ..entry.row(context, reader, reason) });
        }
    }
    rows
}

/// An agent's server does not replace the session's of that name. Both start, and the agent gets the tools of both.
fn note_namesake(
    reader: &mut Reader<'_>,
    entry: ServerEntry<'_>,
    server: &McpServer,
    of_session: &[ResolvedMcpServer],
) {
    let name = &entry.placed.name;
    let Some(other) = of_session.iter().find(|other| other.name == *name && other.status == Status::Active) else {
        return;
    };
    let own_tools = server.tools.as_deref().unwrap_or_default();
    let defeats_tools = own_tools != ["*"] && other.tools.iter().any(|tool| !own_tools.contains(tool));
    reader.note(entry.site(), Fact::ServerNamesake { name: name.clone(), other: other.path.clone(), defeats_tools });
}
