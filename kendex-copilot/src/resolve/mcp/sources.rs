//! Which files give servers, and in what rank.

use std::path::Path;

use super::ServerSource;
use crate::locations::{DOT_MCP_SERVERS, PROJECT_MCP_SERVERS, USER_MCP_SERVERS};
use crate::model::McpConfigPlace;
use crate::resolve::flags::BadFlag;
use crate::resolve::policy::Surface;
use crate::resolve::reader::Reader;
use crate::resolve::{Context, Origin, start};
use crate::{Diagnostic, DiagnosticCode, Reason};

/// Highest rank first.
pub(super) fn ranked(context: &Context<'_>, reader: &mut Reader<'_>) -> Vec<ServerSource> {
    // cases/sdk/host-options
    let of_host = context.options.sdk.as_ref().and_then(|sdk| sdk.server_file());
    let of_host =
        of_host.map(|text| ServerSource::from_text(reader, &text.into(), None, McpConfigPlace::Flag, Origin::Sdk));
    // Of two flags the later wins (cases/flags/mcp-servers).
    let flags = context.flags.values("--additional-mcp-config").rev();
    let mut sources: Vec<_> =
        of_host.into_iter().chain(flags.filter_map(|value| of_flag(context, reader, value))).collect();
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
    for file in context.collected(&[crate::locations::Layout::File]) {
        sources.extend(ServerSource::read(reader, &file.folder, McpConfigPlace::Project, Origin::User));
    }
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
    if !value.contains('{') && !value.starts_with('@') && value.contains(['/', '\\', '.']) {
        let refusal = BadFlag::of("--additional-mcp-config", "takes this path for JSON", "Put `@` before the path.");
        reader.report_startup_error(refusal.diagnostic().with_code(DiagnosticCode::InvalidJson));
        return None;
    }
    let Some(path) = value.strip_prefix('@').map(|path| context.places.of_flag(path)) else {
        let text = value.to_owned().into();
        return Some(ServerSource::from_text(reader, &text, None, McpConfigPlace::Flag, Origin::Flag));
    };
    let source = ServerSource::read(reader, &path, McpConfigPlace::Flag, Origin::Flag);
    if source.is_none() {
        reader.report_startup_error(start::missing("--additional-mcp-config", "file", &path));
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
    let read_github_file =
        |reader: &mut Reader<'_>| ServerSource::read(reader, &github_path, McpConfigPlace::Project, Origin::Project);
    // To mend a hidden file changes nothing. Only if its servers cannot be told is that the one finding about it.
    let mut github_file = reader.reporting_if(dot_file.is_none(), read_github_file);
    if dot_file.is_some() && github_file.as_ref().is_some_and(|file| file.is_broken && file.servers.is_empty()) {
        read_github_file(reader);
    }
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
            // Teams keep a second edition there for the cloud agent.
            reader.report(
                diagnostic.with_fix("Keep the servers in one of the two.").note_if(hiding.starts_all_of(hidden)),
            );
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
