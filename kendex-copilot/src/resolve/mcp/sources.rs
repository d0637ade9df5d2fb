//! Which files give servers, and in what rank.

use std::path::{Path, PathBuf};

use crate::locations::{DOT_MCP_SERVERS, PROJECT_MCP_SERVERS, USER_MCP_SERVERS};
use crate::model::McpConfigPlace;
use crate::model::mcp::{self, PlacedServer};
use crate::resolve::policy::Surface;
use crate::resolve::reader::Reader;
use crate::resolve::{Context, Origin};
use crate::rules::Rules;
use crate::text::Text;
use crate::{Diagnostic, DiagnosticCode, Reason};

/// The servers of one file.
#[derive(Debug, Clone)]
pub(in crate::resolve) struct ServerSource {
    pub(in crate::resolve) path: Option<PathBuf>,
    pub(in crate::resolve) origin: Origin,
    /// Those of a broken file too, each with the reason.
    pub(in crate::resolve) servers: Vec<PlacedServer>,
    pub(in crate::resolve) is_broken: bool,
    /// Whether it is a workspace file above the working folder.
    pub(in crate::resolve) above_cwd: bool,
    /// Whether a flag, a variable or a reload of the plugins adds it to what loads at the start.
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
            is_broken: false,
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
            Ok(text) => match Self::check_encoding(reader, path, &text, place) {
                Ok(()) => Self::from_text(reader, &text, Some(path), place, origin),
                Err(reason) => {
                    Self { is_broken: true, ..Self::new(Some(path), origin, mcp::lost_with(&text, &reason)) }
                }
            },
            Err(_) => Self { is_broken: true, ..Self::new(Some(path), origin, Vec::new()) },
        })
    }

    /// Only the user's own file may be in another encoding (cases/mcp/not-utf8, cases/plugins/server-file-not-utf8).
    fn check_encoding(reader: &mut Reader<'_>, path: &Path, text: &Text, place: McpConfigPlace) -> Result<(), Reason> {
        match place {
            McpConfigPlace::Project => reader.require_utf8(path, text, "Copilot drops this file and all its servers"),
            McpConfigPlace::Plugin => reader
                .require_utf8(path, text, "Copilot does not start")
                .inspect_err(|reason| reader.refuse_start(reason)),
            _ => Ok(()),
        }
    }

    /// Whether `enabledMcpServers` overrides the `disabled` of its entries (cases/mcp/enabled-list-in-a-prompt-run,
    /// cases/mcp/enabled-list-interactively).
    pub(super) fn can_be_enabled(&self, rules: Rules) -> bool {
        self.added || (rules.enabled_list_reaches_files && self.plugin.is_none() && !self.above_cwd)
    }

    fn holds_all_of(&self, other: &Self) -> bool {
        let holds = |wanted: &PlacedServer| {
            self.servers.iter().any(|own| own.name == wanted.name && own.server == wanted.server)
        };
        other.servers.iter().all(holds)
    }

    fn from_text(
        reader: &mut Reader<'_>,
        text: &Text,
        path: Option<&Path>,
        place: McpConfigPlace,
        origin: Origin,
    ) -> Self {
        match reader.parse_text(text, path, |text, parsing| mcp::read(text, place, parsing)) {
            Ok((_, servers)) => Self::new(path, origin, servers),
            Err(reason) => Self { is_broken: true, ..Self::new(path, origin, mcp::lost_with(text, &reason)) },
        }
    }
}

/// Highest rank first.
pub(super) fn ranked(context: &Context<'_>, reader: &mut Reader<'_>) -> Vec<ServerSource> {
    // Of two flags the later wins (cases/flags/mcp-servers).
    let flags = context.flags.values("--additional-mcp-config").rev();
    let mut sources: Vec<_> = flags.filter_map(|value| of_flag(context, reader, value)).collect();
    // cases/plugins/server-beats-user-and-workspace
    sources.extend(context.plugin_servers(reader));
    // cases/mcp/nearer-file-wins, cases/mcp/user-between-cwd-and-ancestors, cases/mcp/precedence-interactive
    let chain = &context.places.server_chain;
    let (before_user, after_user) =
        chain.split_at(if context.rules.ancestor_servers_beat_user { chain.len() } else { 1 });
    let user = context.places.in_config(&USER_MCP_SERVERS);
    let user = user.and_then(|path| ServerSource::read(reader, &path, McpConfigPlace::User, Origin::User));
    let users_is_broken = user.as_ref().is_some_and(|user| user.is_broken);
    sources.extend(before_user.iter().flat_map(|folder| of_workspace(context, reader, folder, users_is_broken)));
    sources.extend(user);
    sources.extend(after_user.iter().flat_map(|folder| of_workspace(context, reader, folder, users_is_broken)));

    // cases/flags/mcp-config-lost-with-the-users-file, cases/mcp/variable-servers-lost-with-the-users-file
    let lost_with_users = broken_user_file(&sources).map(|broken| {
        let message = "Copilot adds these servers to the user's own, and so drops them with that broken file";
        Reason { path: broken.path.clone(), ..Reason::new(DiagnosticCode::UnreadFile, message) }
    });
    for source in &mut sources {
        let off = context.policy.locks(Surface::Servers, source.origin).or(source.off.take());
        source.off = off.or_else(|| lost_with_users.clone().filter(|_| source.added));
    }
    sources
}

pub(super) fn broken_user_file(sources: &[ServerSource]) -> Option<&ServerSource> {
    sources.iter().find(|source| source.origin == Origin::User && source.is_broken)
}

fn of_flag(context: &Context<'_>, reader: &mut Reader<'_>, value: &str) -> Option<ServerSource> {
    let Some(path) = value.strip_prefix('@').map(|path| context.places.of_flag(path)) else {
        return Some(ServerSource::from_text(
            reader,
            &value.to_owned().into(),
            None,
            McpConfigPlace::Flag,
            Origin::Flag,
        ));
    };
    let source = ServerSource::read(reader, &path, McpConfigPlace::Flag, Origin::Flag);
    if source.is_none() {
        let message = "the file of `--additional-mcp-config` is missing, so Copilot does not start";
        reader.report_startup_error(
            Diagnostic::error(DiagnosticCode::MissingPath, message).in_file(path).with_fix("Correct the path."),
        );
    }
    source
}

/// The server files of one folder of the project.
fn of_workspace(
    context: &Context<'_>,
    reader: &mut Reader<'_>,
    folder: &Path,
    users_is_broken: bool,
) -> Vec<ServerSource> {
    let is_above_cwd = folder != context.places.roots.cwd;
    let (dot_path, github_path) = (DOT_MCP_SERVERS.under(folder), PROJECT_MCP_SERVERS.under(folder));
    let mut dot_file = ServerSource::read(reader, &dot_path, McpConfigPlace::Project, Origin::Project);
    let mut github_file = ServerSource::read(reader, &github_path, McpConfigPlace::Project, Origin::Project);
    // cases/mcp/dangling-file-above-cwd, cases/mcp/dangling-file-beside-broken-user-file
    let would_hide = context.rules.dangling_server_file_hides && (is_above_cwd || users_is_broken);
    if would_hide && reader.is_dangling_link(&dot_path) {
        dot_file = Some(ServerSource::new(Some(&dot_path), Origin::Project, Vec::new()));
    }
    // cases/mcp/dot-file-hides-github-file, cases/mcp/broken-dot-file-still-hides
    if let (Some(hiding), Some(hidden)) = (&dot_file, &mut github_file) {
        let message = "the `.mcp.json` of this folder hides its `.github/mcp.json`, even when empty or broken";
        hidden.off = Some(Reason::new(DiagnosticCode::Shadowed, message).in_file(&dot_path));
        if !hiding.holds_all_of(hidden) {
            let diagnostic = Diagnostic::warning(DiagnosticCode::Shadowed, message).in_file(&github_path);
            reader.report(diagnostic.with_fix("Keep the servers in one of the two."));
        }
    }

    // When a session reloads its plugins, it also reads the server files above the working folder again, and then asks
    // only for trust in the working folder (cases/trust/subfolder-with-a-named-plugin,
    // cases/trust/subfolder-with-marketplace-plugin).
    let needs_trust = if context.reloads_plugins { &context.places.roots.cwd } else { folder };
    let gate = context.discovery_off().or_else(|| context.gates.servers_in(needs_trust));
    let place = |source: ServerSource| ServerSource {
        above_cwd: is_above_cwd,
        added: !context.gates.trusts(folder),
        off: source.off.or_else(|| gate.clone()),
        ..source
    };
    dot_file.into_iter().chain(github_file).map(place).collect()
}
