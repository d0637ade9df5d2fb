//! Chooses the shared file for each kind of entry.

use std::collections::BTreeMap;

use crate::install::request::{InstallRequest, ServersFile};
use crate::locations::{DOT_MCP_SERVERS, LOCAL_SETTINGS};
use crate::render::{DeclarationKind, InstallScope};
use crate::write::Snapshot;

/// The place to which a request writes the entries of each kind.
pub(super) struct EntryFiles(BTreeMap<DeclarationKind, &'static str>);

impl EntryFiles {
    pub(super) fn choose(request: &InstallRequest, snapshot: &Snapshot) -> Self {
        let choose = |kind: DeclarationKind| {
            let files = request.scope.shared_files(kind)?;
            let is_project = request.scope == InstallScope::Project;
            let place = match (kind, request.servers_file) {
                _ if kind.is_switch() && is_project && request.local_settings => LOCAL_SETTINGS.path,
                _ if kind.is_switch() => &files.usual,
                (DeclarationKind::McpServer, ServersFile::Github) if is_project => &files.usual,
                (DeclarationKind::McpServer, ServersFile::Root) if is_project => DOT_MCP_SERVERS.path,
                // Copilot reads only the first of them that exists, so any other would be hidden or would hide it
                // (cases/mcp/dot-file-hides-github-file, cases/plugins/mcp-file-order, cases/plugins/hook-file-order).
                _ => files.all.iter().find(|place| snapshot.exists(place)).unwrap_or(&files.usual),
            };
            Some((kind, place))
        };
        Self(DeclarationKind::ALL.into_iter().filter_map(choose).collect())
    }

    pub(super) fn of(&self, kind: DeclarationKind) -> Option<&'static str> {
        self.0.get(&kind).copied()
    }
}
