//! Which entry of each server's name wins, and whether it starts.

mod sources;

use std::collections::HashMap;

pub(super) use sources::{ServerSource, workspace_files};

use super::reader::Reader;
use super::settings::Names;
use super::trust::report_if_untrusted;
use super::{BuiltInItem, Context, Origin, ResolvedMcpServer, Status};
use crate::diagnostic::quoted;
use crate::model::mcp::{self, PlacedServer};
use crate::{Diagnostic, DiagnosticCode, Reason, Severity};

/// An entry, with the file that it stands in.
type Entry<'a> = (&'a ServerSource, &'a PlacedServer);

pub(crate) const BUILT_IN_SERVERS: [&str; 5] =
    ["github-mcp-server", "githubiq", "WorkIQ", "browser-use", "github-copilot-browser"];

pub(super) fn resolve(context: &Context<'_>, reader: &mut Reader<'_>) -> (Vec<ResolvedMcpServer>, Vec<BuiltInItem>) {
    let settings = if context.discovery_off().is_some() { &context.settings.user } else { &context.settings.effective };
    let (listed_off, listed_on) = (Names::of(settings, "disabledMcpServers"), Names::of(settings, "enabledMcpServers"));
    let switched_off = |name: &str| {
        let by_flag = || {
            Reason::new(DiagnosticCode::Disabled, "a flag of this run switches it off").by_key("--disable-mcp-server")
        };
        listed_off
            .disables(name)
            .or_else(|| context.options.disabled_mcp_servers.iter().any(|flagged| flagged == name).then(by_flag))
    };
    let sources = sources::ranked(context, reader);
    let above = nearest_above_cwd(&sources);
    let can_lift = !sources.iter().any(|source| source.origin == Origin::User && source.void);
    let mut rows = Vec::new();
    let mut winners: HashMap<&str, Entry<'_>> = HashMap::new();
    for source in &sources {
        if let Some(path) = source.path.as_ref().filter(|_| !source.servers.is_empty()) {
            report_if_untrusted(reader, source.off.as_ref(), path, "these servers");
        }
        let forced = source.plugin.is_some_and(|plugin| context.plugins[plugin].forced);
        for placed in &source.servers {
            let name = placed.name.as_str();
            // Where the user's entry starts in place of an equal one above, Copilot credits the workspace.
            let starts = source.origin == Origin::User
                && placed.server.as_ref().is_ok_and(|server| server.disabled != Some(true));
            let twin = || above.get(name).filter(|(_, other)| starts && are_alike(placed, other));
            let reason = match (&placed.server, &source.off, winners.get(name).or_else(twin)) {
                (Err(reason), ..) | (_, Some(reason), _) => Some(reason.clone()),
                (_, _, Some(winner)) => Some(overruled(reader, (source, placed), *winner)),
                (Ok(server), ..) => {
                    winners.insert(name, (source, placed));
                    let is_lifted = can_lift && listed_on.has(name) && source.can_be_enabled(context.rules);
                    let by_entry = (server.disabled == Some(true) && !is_lifted).then(|| {
                        let reason = Reason::new(DiagnosticCode::Disabled, "its entry says `disabled`")
                            .by_key("disabled")
                            .at(placed.span);
                        Reason { path: source.path.clone(), ..reason }
                    });
                    context.policy.blocks_server(name, server, forced).or_else(|| switched_off(name)).or(by_entry)
                }
            };
            let server = placed.server.as_ref().ok();
            rows.push(ResolvedMcpServer {
                name: name.to_owned(),
                transport: server.map(|server| server.transport).unwrap_or_default(),
                command: server.and_then(|server| server.command.clone()),
                tools: server.and_then(|server| server.tools.clone()).unwrap_or_else(|| vec!["*".to_owned()]),
                path: source.path.clone(),
                line: source.path.as_ref().map(|_| placed.span.start.line),
                origin: source.origin,
                plugin: context.plugin_id(source.plugin),
                status: Status::of(&reason),
                reason,
            });
        }
    }
    (rows, BUILT_IN_SERVERS.map(|name| BuiltInItem::new(name, switched_off(name))).into())
}

/// For each name, the first entry above the working folder that can load.
fn nearest_above_cwd(sources: &[ServerSource]) -> HashMap<&str, Entry<'_>> {
    let mut nearest = HashMap::new();
    for source in sources.iter().filter(|source| source.above_cwd && source.off.is_none()) {
        for placed in source.servers.iter().filter(|placed| placed.server.is_ok()) {
            nearest.entry(placed.name.as_str()).or_insert((source, placed));
        }
    }
    nearest
}

fn are_alike(one: &PlacedServer, other: &PlacedServer) -> bool {
    matches!((&one.server, &other.server), (Ok(one), Ok(other)) if mcp::are_alike(one, other))
}

fn overruled(reader: &mut Reader<'_>, loser: Entry<'_>, winner: Entry<'_>) -> Reason {
    let place = winner.0.path.as_ref().map_or("--additional-mcp-config".into(), |path| path.display().to_string());
    let message = format!("the server {} of {place} takes its place", quoted(&loser.1.name));
    let by_mode = [(loser.0, winner.0), (winner.0, loser.0)]
        .iter()
        .any(|(user, other)| user.origin == Origin::User && other.above_cwd);
    let alike = are_alike(loser.1, winner.1);
    let (code, note) = match by_mode && !alike {
        true => (
            DiagnosticCode::ModeDependent,
            " in this mode; interactive sessions take the workspace's, and prompt runs the user's",
        ),
        false => (DiagnosticCode::Shadowed, ""),
    };
    let severity = if alike { Severity::Info } else { Severity::Warning };
    let diagnostic = Diagnostic::new(severity, code, format!("Copilot does not start this server: {message}{note}"));
    reader.report(Diagnostic {
        path: loser.0.path.clone(),
        ..diagnostic.at(loser.1.span).with_fix("Rename or remove one of the two.")
    });
    Reason {
        path: winner.0.path.clone(),
        ..Reason::new(DiagnosticCode::Shadowed, message).by_key(&winner.1.name).at(winner.1.span)
    }
}
