use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::reader::Reader;
use super::settings::parts;
use super::trust::report_if_untrusted;
use super::{BuiltInItem, Context, Origin, ResolvedMcpServer, Status};
use crate::diagnostic::quoted;
use crate::model::McpConfigPlace;
use crate::model::mcp::{self, PlacedServer};
use crate::rules::Rules;
use crate::{Diagnostic, DiagnosticCode, Reason, Severity};

pub(crate) const BUILT_IN_SERVERS: [&str; 5] =
    ["github-mcp-server", "githubiq", "WorkIQ", "browser-use", "github-copilot-browser"];

/// The servers of one file.
#[derive(Debug, Clone)]
pub(super) struct ServerSource {
    pub(super) path: Option<PathBuf>,
    pub(super) origin: Origin,
    /// Those of a void file too, each with the reason.
    pub(super) servers: Vec<PlacedServer>,
    pub(super) void: bool,
    /// Whether it is a workspace file above the working folder.
    pub(super) above_cwd: bool,
    /// Whether a flag, a variable or a second look at the plugins adds it to what loads at the start.
    pub(super) added: bool,
    pub(super) plugin: Option<usize>,
    /// Why none of them starts.
    pub(super) off: Option<Reason>,
}

impl ServerSource {
    pub(super) fn new(path: Option<&Path>, origin: Origin, servers: Vec<PlacedServer>) -> Self {
        let added = origin == Origin::Flag;
        Self {
            path: path.map(Path::to_owned),
            origin,
            servers,
            void: false,
            above_cwd: false,
            added,
            plugin: None,
            off: None,
        }
    }

    pub(super) fn read(reader: &mut Reader<'_>, path: &Path, place: McpConfigPlace, origin: Origin) -> Option<Self> {
        let text = reader.text(path)?;
        // Copilot names a linked file by its target.
        let path = &reader.real(path).filter(|_| origin != Origin::Plugin).unwrap_or_else(|| path.to_owned());
        Some(match text {
            Ok(text) => Self::from_text(reader, &text, Some(path), place, origin),
            Err(_) => Self { void: true, ..Self::new(Some(path), origin, Vec::new()) },
        })
    }

    /// Whether `enabledMcpServers` lifts the `disabled` of its entries.
    fn can_be_enabled(&self, rules: Rules) -> bool {
        self.added || (rules.enabled_list_reaches_files && self.plugin.is_none() && !self.above_cwd)
    }

    fn from_text(
        reader: &mut Reader<'_>,
        text: &str,
        path: Option<&Path>,
        place: McpConfigPlace,
        origin: Origin,
    ) -> Self {
        match reader.parse_text(text, path, |text, findings| mcp::read(text, place, findings)) {
            Ok((_, servers)) => Self::new(path, origin, servers),
            Err(reason) => Self { void: true, ..Self::new(path, origin, mcp::lost_with(text, &reason)) },
        }
    }
}

pub(super) fn resolve(context: &Context<'_>, reader: &mut Reader<'_>) -> (Vec<ResolvedMcpServer>, Vec<BuiltInItem>) {
    let (listed_off, listed_on) =
        (context.settings.names("disabledMcpServers"), context.settings.names("enabledMcpServers"));
    let switched_off = |name: &str| {
        let by_flag = || {
            Reason::new(DiagnosticCode::Disabled, "a flag of this run switches it off").by_key("--disable-mcp-server")
        };
        listed_off
            .disables(name)
            .or_else(|| context.options.disabled_mcp_servers.iter().any(|flagged| flagged == name).then(by_flag))
    };
    let sources = sources(context, reader);
    let loading_above = sources.iter().filter(|source| source.above_cwd && source.off.is_none());
    // Backwards, so that the nearest file's entry stays.
    let above: HashMap<_, _> = loading_above
        .rev()
        .flat_map(|source| {
            source
                .servers
                .iter()
                .filter(|placed| placed.server.is_ok())
                .map(move |placed| (placed.name.as_str(), (source, placed)))
        })
        .collect();
    let mut rows = Vec::new();
    let mut winners: HashMap<&str, (&ServerSource, &PlacedServer)> = HashMap::new();
    for source in &sources {
        if let Some(path) = source.path.as_ref().filter(|_| !source.servers.is_empty()) {
            report_if_untrusted(reader, source.off.as_ref(), path, "these servers");
        }
        let forced = source.plugin.is_some_and(|plugin| context.plugins[plugin].forced);
        for placed in &source.servers {
            let name = placed.name.as_str();
            // Where the user's entry beats its own likeness, Copilot credits the workspace.
            let twin =
                || above.get(name).filter(|(_, other)| source.origin == Origin::User && are_alike(placed, other));
            let reason = match (&placed.server, &source.off, winners.get(name).or_else(twin)) {
                (Err(reason), ..) | (_, Some(reason), _) => Some(reason.clone()),
                (_, _, Some(winner)) => Some(overruled(reader, (source, placed), *winner)),
                (Ok(server), ..) => {
                    winners.insert(name, (source, placed));
                    let is_lifted = listed_on.has(name) && source.can_be_enabled(context.rules);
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

fn are_alike(one: &PlacedServer, other: &PlacedServer) -> bool {
    matches!((&one.server, &other.server), (Ok(one), Ok(other)) if mcp::are_alike(one, other))
}

fn overruled(
    reader: &mut Reader<'_>,
    loser: (&ServerSource, &PlacedServer),
    winner: (&ServerSource, &PlacedServer),
) -> Reason {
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

/// The first hides the second.
pub(super) fn workspace_files(folder: &Path) -> [PathBuf; 2] {
    [folder.join(".mcp.json"), folder.join(".github/mcp.json")]
}

/// Highest rank first.
fn sources(context: &Context<'_>, reader: &mut Reader<'_>) -> Vec<ServerSource> {
    let mut sources: Vec<_> = context
        .options
        .additional_mcp_configs
        .iter()
        .rev()
        .filter_map(|value| of_flag(context, reader, value))
        .collect();
    sources.extend(context.plugin_servers(reader));
    let chain = &context.places.server_chain;
    let (before_user, after_user) =
        chain.split_at(if context.rules.ancestor_servers_beat_user { chain.len() } else { 1 });
    sources.extend(before_user.iter().flat_map(|folder| of_workspace(context, reader, folder)));
    let user = context.places.in_config("mcp-config.json");
    sources.extend(user.and_then(|path| ServerSource::read(reader, &path, McpConfigPlace::User, Origin::User)));
    sources.extend(after_user.iter().flat_map(|folder| of_workspace(context, reader, folder)));
    let void = sources.iter().find(|source| source.origin == Origin::User && source.void);
    let lost = void.map(|void| {
        let message = "Copilot adds these servers to the user's own, and so drops them with that broken file";
        Reason { path: void.path.clone(), ..Reason::new(DiagnosticCode::UnreadFile, message) }
    });
    for source in &mut sources {
        let off = context.policy.locks(super::policy::Surface::Servers, source.origin).or(source.off.take());
        source.off = off.or_else(|| lost.clone().filter(|_| source.added));
    }
    sources
}

fn of_flag(context: &Context<'_>, reader: &mut Reader<'_>, value: &str) -> Option<ServerSource> {
    let Some(path) = value.strip_prefix('@').map(|path| context.places.at_cwd(path)) else {
        return Some(ServerSource::from_text(reader, value, None, McpConfigPlace::Flag, Origin::Flag));
    };
    let source = ServerSource::read(reader, &path, McpConfigPlace::Flag, Origin::Flag);
    if source.is_none() {
        let message = "the file of `--additional-mcp-config` is missing, so Copilot does not start";
        reader.report(
            Diagnostic::error(DiagnosticCode::MissingPath, message).in_file(path).with_fix("Correct the path."),
        );
    }
    source
}

fn of_workspace(context: &Context<'_>, reader: &mut Reader<'_>, folder: &Path) -> Vec<ServerSource> {
    let paths = workspace_files(folder);
    let mut found: Vec<_> = paths
        .iter()
        .filter_map(|path| ServerSource::read(reader, path, McpConfigPlace::Project, Origin::Project))
        .collect();
    if let [hiding, hidden] = found.as_mut_slice() {
        let message = "the `.mcp.json` of this folder hides its `.github/mcp.json`, even when empty or broken";
        hidden.off = Some(Reason::new(DiagnosticCode::Shadowed, message).in_file(&paths[0]));
        let is_kept = |lost: &PlacedServer| {
            hiding.servers.iter().any(|kept| kept.name == lost.name && kept.server == lost.server)
        };
        if !hidden.servers.iter().all(is_kept) {
            reader.report(
                Diagnostic::warning(DiagnosticCode::Shadowed, message)
                    .in_file(&paths[1])
                    .with_fix("Keep the servers in one of the two."),
            );
        }
    }
    let needs_trust = if reads_plugins_again(context) { &context.places.roots.cwd } else { folder };
    for source in &mut found {
        (source.above_cwd, source.added) = (folder != context.places.roots.cwd, !context.gates.trusts(folder));
        source.off =
            source.off.take().or_else(|| context.discovery_off()).or_else(|| context.gates.servers_in(needs_trust));
    }
    found
}

/// On that second look, trust in the working folder is enough for the server files above it.
fn reads_plugins_again(context: &Context<'_>) -> bool {
    context.rules.reads_plugins_again
        && (parts(&context.settings.effective, "enabledPlugins").iter().any(|part| !part.layer.is_users())
            || context.plugins.iter().any(|plugin| plugin.in_place && plugin.row.reason.is_none()))
}
