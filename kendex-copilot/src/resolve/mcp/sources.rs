//! Which files give servers, and in what rank.

use std::path::{Path, PathBuf};

use crate::model::McpConfigPlace;
use crate::model::mcp::{self, PlacedServer};
use crate::resolve::policy::Surface;
use crate::resolve::reader::Reader;
use crate::resolve::settings::parts;
use crate::resolve::{Context, Origin};
use crate::rules::Rules;
use crate::{Diagnostic, DiagnosticCode, Reason};

/// The servers of one file.
#[derive(Debug, Clone)]
pub(in crate::resolve) struct ServerSource {
    pub(in crate::resolve) path: Option<PathBuf>,
    pub(in crate::resolve) origin: Origin,
    /// Those of a void file too, each with the reason.
    pub(in crate::resolve) servers: Vec<PlacedServer>,
    pub(in crate::resolve) void: bool,
    /// Whether it is a workspace file above the working folder.
    pub(in crate::resolve) above_cwd: bool,
    /// Whether a flag, a variable or a second look at the plugins adds it to what loads at the start.
    pub(in crate::resolve) added: bool,
    pub(in crate::resolve) plugin: Option<usize>,
    /// Why none of them starts.
    pub(in crate::resolve) off: Option<Reason>,
}

impl ServerSource {
    pub(in crate::resolve) fn new(path: Option<&Path>, origin: Origin, servers: Vec<PlacedServer>) -> Self {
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

    pub(in crate::resolve) fn read(
        reader: &mut Reader<'_>,
        path: &Path,
        place: McpConfigPlace,
        origin: Origin,
    ) -> Option<Self> {
        let text = reader.text(path)?;
        // Copilot names a linked file by its target.
        let path = &reader.real(path).filter(|_| origin != Origin::Plugin).unwrap_or_else(|| path.to_owned());
        Some(match text {
            Ok(text) => Self::from_text(reader, &text, Some(path), place, origin),
            Err(_) => Self { void: true, ..Self::new(Some(path), origin, Vec::new()) },
        })
    }

    /// Whether `enabledMcpServers` lifts the `disabled` of its entries.
    pub(super) fn can_be_enabled(&self, rules: Rules) -> bool {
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

/// The first hides the second.
pub(in crate::resolve) fn workspace_files(folder: &Path) -> [PathBuf; 2] {
    [folder.join(".mcp.json"), folder.join(".github/mcp.json")]
}

/// Highest rank first.
pub(super) fn ranked(context: &Context<'_>, reader: &mut Reader<'_>) -> Vec<ServerSource> {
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
        let off = context.policy.locks(Surface::Servers, source.origin).or(source.off.take());
        source.off = off.or_else(|| lost.clone().filter(|_| source.added));
    }
    sources
}

fn of_flag(context: &Context<'_>, reader: &mut Reader<'_>, value: &str) -> Option<ServerSource> {
    let Some(path) = value.strip_prefix('@').map(|path| context.places.of_flag(path)) else {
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
    if context.rules.dangling_server_file_hides
        && folder != context.places.roots.cwd
        && reader.is_dangling_link(&paths[0])
    {
        found.insert(0, ServerSource::new(Some(&paths[0]), Origin::Project, Vec::new()));
    }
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
