//! The servers in an agent's frontmatter. They start with that agent, and need no trust (cases/agents/own-servers).

use super::{ServerEntry, ServerSource, Switches};
use crate::diagnostic::quoted;
use crate::model::McpServer;
use crate::resolve::policy::Surface;
use crate::resolve::reader::Reader;
use crate::resolve::startable::{ServerCommand, ServerKind};
use crate::resolve::{Context, ResolvedMcpServer, Status};
use crate::{Diagnostic, DiagnosticCode, Severity};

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
                report_namesake(reader, entry, server, of_session);
                if let Some(command) = entry.command(context) {
                    ServerCommand { kind: ServerKind::OfAgent, ..command }.check(context, reader);
                }
            }
            rows.push(ResolvedMcpServer { agent: Some(agent.clone()), ..entry.row(context, reason) });
        }
    }
    rows
}

/// An agent's server does not replace the session's of that name. Both start, and the agent gets the tools of both.
fn report_namesake(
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
    let is_defeated = own_tools != ["*"] && other.tools.iter().any(|tool| !own_tools.contains(tool));
    let (severity, effect) = match is_defeated {
        true => (Severity::Warning, ", and the agent gets that one's tools in spite of this `tools` list"),
        false => (Severity::Info, ""),
    };
    let place = other.path.as_ref().map_or("a flag".to_owned(), |path| path.display().to_string());
    let message = format!("the server {} of {place} starts beside this one{effect}", quoted(name));
    let diagnostic = Diagnostic::new(severity, DiagnosticCode::Duplicate, message).at(entry.placed.span).of_item(name);
    let diagnostic = diagnostic.with_fix("Give the agent's server another name.");
    reader.report(Diagnostic { path: entry.source.path.clone(), ..diagnostic });
}
