//! Which entry of each server's name wins, and whether it starts.

mod entry;
mod file;
mod of_agents;
mod sources;
mod switches;

use super::claims::Claims;
use super::loads::Code;
use super::reader::Reader;
use super::startable::{ServerCommand, ServerKind};
use super::trust::report_if_untrusted;
use super::{BuiltInItem, Context, Origin, ResolvedMcpServer};
use crate::diagnostic::quoted;
use crate::{Diagnostic, DiagnosticCode, Reason, Severity};
use entry::ServerEntry;
pub(super) use file::ServerSource;
pub(super) use of_agents::AgentServers;
use switches::Switches;

pub(crate) const BUILT_IN_SERVERS: [&str; 5] =
    ["github-mcp-server", "githubiq", "WorkIQ", "browser-use", "github-copilot-browser"];

pub(super) struct Servers {
    pub(super) rows: Vec<ResolvedMcpServer>,
    pub(super) built_in: Vec<BuiltInItem>,
    pub(super) of_agents: Vec<ResolvedMcpServer>,
}

pub(super) fn resolve(context: &Context<'_>, reader: &mut Reader<'_>, agents: &[AgentServers]) -> Servers {
    let sources = sources::ranked(context, reader);
    let switches = Switches::new(context, &sources);
    let mut ranking = Ranking::new(&sources);
    let mut rows = Vec::new();
    for source in &sources {
        if let Some(path) = source.path.as_ref().filter(|_| !source.servers.is_empty()) {
            report_if_untrusted(reader, source.off.as_ref(), path, "these servers");
        }
        for entry in source.servers.iter().map(|placed| ServerEntry { source, placed }) {
            // An invalid entry claims no name, but one that is switched off does
            // (cases/mcp/invalid-entry-does-not-shadow, cases/mcp/cwd-disabled-entry-shadows-user).
            let reason = match entry.usable() {
                Ok(server) => ranking.enter(reader, entry).or_else(|| switches.stop(entry, server)),
                Err(reason) => Some(reason.clone()),
            };
            if let (None, Ok(server), true) =
                (&reason, entry.usable(), context.options.examines(source.path.as_deref()))
            {
                entry.command(context).into_iter().for_each(|command| command.check(context, reader));
                entry.note_unset_variables(context, reader, server);
            }
            rows.push(entry.row(context, reader, reason));
        }
    }
    let of_agents = of_agents::resolve(context, reader, &switches, agents, &rows);
    Servers {
        rows,
        of_agents,
        built_in: BUILT_IN_SERVERS.map(|name| BuiltInItem::new(name, switches.stop_built_in(name))).into(),
    }
}

/// The code that any server may run, whether or not it starts now.
pub(super) fn code(context: &Context<'_>, reader: &mut Reader<'_>, agents: &[AgentServers]) -> Vec<Code> {
    let sources = sources::ranked(context, reader);
    let of_agents = agents.iter().map(|agent| (&agent.source, Some(ServerKind::OfAgent)));
    let mut code = Vec::new();
    for (source, kind) in sources.iter().map(|source| (source, None)).chain(of_agents) {
        for command in source.servers.iter().filter_map(|placed| ServerEntry { source, placed }.command(context)) {
            code.extend(ServerCommand { kind: kind.unwrap_or(command.kind), ..command }.code(context, reader));
        }
    }
    code
}

/// The entries that have claimed a name so far.
struct Ranking<'a> {
    winners: Claims<&'a str, ServerEntry<'a>>,
    /// For each name, the nearest usable entry above the working folder, whatever its rank.
    above_cwd: Claims<&'a str, ServerEntry<'a>>,
}

impl<'a> Ranking<'a> {
    fn new(sources: &'a [ServerSource]) -> Self {
        let mut above_cwd = Claims::new();
        for source in sources.iter().filter(|source| source.above_cwd) {
            for entry in source.servers.iter().map(|placed| ServerEntry { source, placed }) {
                if entry.usable().is_ok() {
                    above_cwd.claim(entry.placed.name.as_str(), entry).ok();
                }
            }
        }
        Self { winners: Claims::new(), above_cwd }
    }

    /// Claims the entry's name, or gives the reason why it loses.
    fn enter(&mut self, reader: &mut Reader<'_>, entry: ServerEntry<'a>) -> Option<Reason> {
        let name = entry.placed.name.as_str();
        let winner = match self.equal_entry_above(entry) {
            Some(equal) => self.winners.holder(name).copied().unwrap_or(equal),
            None => *self.winners.claim(name, entry).err()?,
        };
        Some(overruled(reader, entry, winner))
    }

    /// Where the user's entry would start in place of an equal one above the working folder, Copilot credits that one
    /// (cases/mcp/equal-entries-credit-the-workspace).
    fn equal_entry_above(&self, entry: ServerEntry<'a>) -> Option<ServerEntry<'a>> {
        let would_start = entry.usable().is_ok_and(|server| server.disabled != Some(true));
        let above = *self.above_cwd.holder(entry.placed.name.as_str())?;
        (entry.source.origin == Origin::User && would_start && entry.is_like(above)).then_some(above)
    }
}

fn overruled(reader: &mut Reader<'_>, loser: ServerEntry<'_>, winner: ServerEntry<'_>) -> Reason {
    let place = winner.source.path.as_ref().map_or("--additional-mcp-config".into(), |path| path.display().to_string());
    let message = format!("the server {} of {place} takes its place", quoted(&loser.placed.name));
    // cases/mcp/user-beats-ancestor-file, cases/mcp/precedence-interactive
    let is_user_against_above =
        |user: ServerEntry<'_>, other: ServerEntry<'_>| user.source.origin == Origin::User && other.source.above_cwd;
    let depends_on_mode = is_user_against_above(loser, winner) || is_user_against_above(winner, loser);
    let (severity, code, note) = match (loser.is_like(winner), depends_on_mode) {
        (true, _) => (Severity::Info, DiagnosticCode::Twin, ""),
        (false, false) => (Severity::Warning, DiagnosticCode::Shadowed, ""),
        (false, true) => (
            Severity::Warning,
            DiagnosticCode::ModeDependent,
            " in this mode; interactive sessions take the workspace's, and prompt runs the user's",
        ),
    };
    let diagnostic = Diagnostic::new(severity, code, format!("Copilot does not start this server: {message}{note}"));
    let diagnostic =
        diagnostic.at(loser.placed.span).of_item(&loser.placed.name).with_fix("Rename or remove one of the two.");
    reader.report_verdict(Diagnostic {
        path: loser.source.path.clone(),
        ..diagnostic.about(crate::diagnostic::Concern::Clash)
    });
    winner.cited_in(Reason::new(DiagnosticCode::Shadowed, message).by_key(&winner.placed.name))
}
