//! Which file gives a plugin's servers.

use std::path::Path;

use super::{MANIFESTS, Plugin};
use crate::model::plugin::{self, ManifestFile};
use crate::model::{McpConfigPlace, agent_plugins, mcp};
use crate::resolve::Origin;
use crate::resolve::mcp::{ServerSource, workspace_files};
use crate::resolve::reader::Reader;
use crate::{Diagnostic, DiagnosticCode};

impl Plugin {
    /// The first servers that Copilot accepts, after those that it drops. Manifests and the catalog are only fallbacks.
    pub(super) fn servers(&self, reader: &mut Reader<'_>) -> Vec<ServerSource> {
        if let Some(version) = self.manifest.agent_plugins_version() {
            let path = self.row.path.join("mcp.json");
            let Some(Ok(text)) = reader.text(&path) else { return Vec::new() };
            let read = reader
                .parse_text(&text, Some(&path), |text, findings| agent_plugins::read_servers(text, version, findings));
            let servers = read.unwrap_or_else(|reason| mcp::lost_with(&text, &reason));
            return vec![ServerSource::new(Some(&path), Origin::Plugin, servers)];
        }
        let mut sources = Vec::new();
        if workspace_files(&self.row.path).iter().any(|path| add_server_file(reader, path, &mut sources)) {
            return sources;
        }
        let paths = MANIFESTS.iter().map(|name| self.row.path.join(name));
        let later = paths.skip_while(|path| Some(path) != self.manifest_path.as_ref()).skip(1);
        let later: Vec<_> = reader.reporting_if(false, |reader| {
            later.filter_map(|path| Some((reader.parse(&path, plugin::read)?.ok()?, path))).collect()
        });
        let first = self.manifest_path.iter().map(|path| (&self.manifest, path));
        let mut fallbacks = first.chain(later.iter().chain(&self.catalog_entry).map(|(file, path)| (file, path)));
        fallbacks.any(|(file, path)| self.add_servers_of(reader, file, path, &mut sources));
        sources
    }

    /// Whether the search ends with the servers that the manifest at `path` holds or names.
    fn add_servers_of(
        &self,
        reader: &mut Reader<'_>,
        file: &ManifestFile,
        path: &Path,
        sources: &mut Vec<ServerSource>,
    ) -> bool {
        if let Some(relative) = &file.manifest.mcp_servers_path {
            let named = self.named_place(reader, relative);
            return named.is_some_and(|named| add_server_file(reader, &named, sources) || reader.exists(&named));
        }
        sources.push(ServerSource::new(Some(path), Origin::Plugin, file.servers.clone()));
        file.manifest.mcp_servers.is_some()
    }
}

/// Whether the file is there, and Copilot accepts it.
fn add_server_file(reader: &mut Reader<'_>, path: &Path, sources: &mut Vec<ServerSource>) -> bool {
    if reader.is_dangling_link(path) {
        let message = "this link leads to nothing, so Copilot does not start";
        reader.report(
            Diagnostic::error(DiagnosticCode::Unreadable, message).in_file(path).with_fix("Repair or remove it."),
        );
    }
    let source = ServerSource::read(reader, path, McpConfigPlace::Plugin, Origin::Plugin);
    let accepted = source.as_ref().is_some_and(|source| !source.void);
    sources.extend(source);
    accepted
}
