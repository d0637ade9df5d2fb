//! Which entry of each server's name wins, and whether it starts.

mod of_agents;
mod sources;

pub(super) use of_agents::AgentServers;
pub(super) use sources::ServerSource;

use std::collections::BTreeSet;

use super::claims::Claims;
use super::reader::Reader;
use super::settings::Names;
use super::startable::{ServerCommand, ServerKind};
use super::trust::report_if_untrusted;
use super::{BuiltInItem, Context, Origin, ResolvedMcpServer, Status};
use crate::diagnostic::quoted;
use crate::model::McpServer;
use crate::model::literals::variables_in;
use crate::model::mcp::{self, PlacedServer};
use crate::resolve::facts::{Fact, Site};
use crate::{Diagnostic, DiagnosticCode, Reason, Severity, mask};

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
            if let Some(command) = entry.command(context).filter(|_| reason.is_none()) {
                command.check(context, reader);
            }
            if let (None, Ok(server)) = (&reason, entry.usable()) {
                entry.note_unset_variables(context, reader, server);
            }
            rows.push(entry.row(context, reason));
        }
    }
    let of_agents = of_agents::resolve(context, reader, &switches, agents, &rows);
    Servers {
        rows,
        of_agents,
        built_in: BUILT_IN_SERVERS.map(|name| BuiltInItem::new(name, switches.stop_built_in(name))).into(),
    }
}

/// A server's entry, with the file that it stands in.
#[derive(Clone, Copy)]
struct ServerEntry<'a> {
    source: &'a ServerSource,
    placed: &'a PlacedServer,
}

impl<'a> ServerEntry<'a> {
    fn usable(self) -> Result<&'a McpServer, &'a Reason> {
        let server = self.placed.server.as_ref()?;
        self.source.off.as_ref().map_or(Ok(server), Err)
    }

    fn command(self, context: &'a Context<'_>) -> Option<ServerCommand<'a>> {
        let server = self.placed.server.as_ref().ok()?;
        Some(ServerCommand {
            kind: ServerKind::Mcp,
            name: &self.placed.name,
            command: server.command.as_deref()?,
            args: server.args.as_deref().unwrap_or_default(),
            cwd: server.cwd.as_deref(),
            env: server.env.as_ref(),
            plugin_folder: self.source.plugin.map(|index| context.plugins[index].row.path.as_path()),
            path: self.source.path.as_deref(),
            span: self.placed.span,
        })
    }

    fn is_like(self, other: Self) -> bool {
        matches!((&self.placed.server, &other.placed.server), (Ok(one), Ok(other)) if mcp::are_alike(one, other))
    }

    fn note_unset_variables(self, context: &Context<'_>, reader: &mut Reader<'_>, server: &McpServer) {
        let maps =
            [&server.env, &server.headers].into_iter().flatten().flat_map(|map| map.iter().map(|(_, value)| value));
        // A shell, or a container, may have variables of its own.
        let is_script = |argument: &&String| argument.contains(' ');
        let values =
            maps.chain(server.args.iter().flatten().filter(|argument| !is_script(argument))).chain(&server.url);
        let is_given = |name: &str| {
            !context.options.lacks_variable(name)
                || name.contains("PLUGIN_")
                || name.ends_with("_PROJECT_DIR")
                || server.env.as_ref().and_then(|env| env.get(name)).is_some_and(|value| !value.contains('$'))
        };
        let unset: BTreeSet<_> = values.flat_map(|value| variables_in(value)).filter(|name| !is_given(name)).collect();
        if unset.is_empty() {
            return;
        }
        let (name, variables) = (self.placed.name.clone(), unset.into_iter().map(String::from).collect());
        reader.note(self.site(), Fact::ServerVariablesUnset { name, variables });
    }

    fn site(self) -> Site {
        Site::new(self.source.path.as_deref()).at(self.placed.span).of_item(&self.placed.name)
    }

    /// A reason that points at this entry.
    fn cited_in(self, reason: Reason) -> Reason {
        Reason { path: self.source.path.clone(), ..reason.at(self.placed.span) }
    }

    fn row(self, context: &Context<'_>, reason: Option<Reason>) -> ResolvedMcpServer {
        let Self { source, placed } = self;
        let server = placed.server.as_ref().ok();
        ResolvedMcpServer {
            name: placed.name.clone(),
            transport: server.map(|server| server.transport).unwrap_or_default(),
            command: server.and_then(|server| server.command.clone()),
            args: mask::in_arguments(server.and_then(|server| server.args.as_deref()).unwrap_or_default()),
            url: server.and_then(|server| server.url.as_deref()).map(mask::in_command),
            tools: server.and_then(|server| server.tools.clone()).unwrap_or_else(|| vec!["*".to_owned()]),
            path: source.path.clone(),
            line: source.path.as_ref().map(|_| placed.span.start.line),
            origin: source.origin,
            plugin: context.plugin_id(source.plugin),
            status: Status::of(&reason),
            reason,
            agent: None,
        }
    }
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
    reader.report_verdict(Diagnostic { path: loser.source.path.clone(), ..diagnostic });
    winner.cited_in(Reason::new(DiagnosticCode::Shadowed, message).by_key(&winner.placed.name))
}

/// What can stop a server that has won its name.
struct Switches<'a> {
    context: &'a Context<'a>,
    disabled: Names<'a>,
    /// Absent if the user's server file is broken (cases/mcp/broken-user-file-lifts-nothing).
    enabled: Option<Names<'a>>,
}

impl<'a> Switches<'a> {
    fn new(context: &'a Context<'a>, sources: &[ServerSource]) -> Self {
        // cases/sdk/without-discovery-keeps-servers
        let settings =
            if context.discovery_off().is_some() { &context.settings.user } else { &context.settings.effective };
        let enabled = sources::broken_user_file(sources).is_none().then(|| Names::of(settings, "enabledMcpServers"));
        Self { context, disabled: Names::of(settings, "disabledMcpServers"), enabled }
    }

    fn stop(&self, entry: ServerEntry<'_>, server: &McpServer) -> Option<Reason> {
        let name = &entry.placed.name;
        (self.context.policy.blocks_server(name, server, &self.context.options.env))
            .or_else(|| self.stop_by_name(name))
            .or_else(|| self.stop_by_own_key(entry, server))
    }

    /// These beat `enabledMcpServers` (cases/mcp/disabled-list-exact-and-final, cases/flags/mcp-servers).
    fn stop_by_name(&self, name: &str) -> Option<Reason> {
        let is_flagged = self.context.flags.values("--disable-mcp-server").any(|flagged| flagged == name);
        let by_flag = || {
            Reason::new(DiagnosticCode::Disabled, "a flag of this run switches it off").by_key("--disable-mcp-server")
        };
        let by_setting = self.disabled.disables(name).filter(|_| !self.is_enabled_by_flag(name));
        by_setting.or_else(|| is_flagged.then(by_flag))
    }

    /// cases/flags/enable-mcp-server
    fn is_enabled_by_flag(&self, name: &str) -> bool {
        self.context.flags.values("--enable-mcp-server").any(|enabled| enabled == name)
    }

    fn stop_built_in(&self, name: &str) -> Option<Reason> {
        const FLAG: &str = "--disable-builtin-mcps";
        let by_flag = || Reason::new(DiagnosticCode::Disabled, "a flag of this run switches it off").by_key(FLAG);
        self.stop_by_name(name).or_else(|| self.context.flags.has(FLAG).then(by_flag))
    }

    fn stop_by_own_key(&self, entry: ServerEntry<'_>, server: &McpServer) -> Option<Reason> {
        let is_listed = self.enabled.as_ref().is_some_and(|enabled| enabled.has(&entry.placed.name));
        let is_enabled_again = (is_listed && entry.source.can_be_enabled(self.context.rules))
            || (self.is_enabled_by_flag(&entry.placed.name) && self.context.rules.enabled_list_reaches_files);
        (server.disabled == Some(true) && !is_enabled_again).then(|| {
            entry.cited_in(Reason::new(DiagnosticCode::Disabled, "its entry says `disabled`").by_key("disabled"))
        })
    }
}
