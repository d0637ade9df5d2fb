//! Which file gives a plugin's servers.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::{Plugin, manifest};
use crate::diagnostic::{quoted, some_of};
use crate::locations;
use crate::model::plugin::ManifestFile;
use crate::model::{McpConfigPlace, agent_plugins, mcp};
use crate::paths::relative_text;
use crate::resolve::Origin;
use crate::resolve::mcp::ServerSource;
use crate::resolve::reader::Reader;
use crate::{Diagnostic, DiagnosticCode};

impl Plugin {
    /// The first servers that Copilot accepts, after those that it drops (cases/plugins/mcp-file-order).
    pub(super) fn servers(&self, reader: &mut Reader<'_>) -> Vec<ServerSource> {
        if let Some(version) = self.manifest.agent_plugins_version() {
            return self.agent_plugins_servers(reader, version).into_iter().collect();
        }
        let mut sources = Vec::new();
        for file in [locations::PLUGIN_DOT_MCP_SERVERS, locations::PLUGIN_MCP_SERVERS] {
            if add_server_file(reader, &file.under(&self.row.path), &mut sources) {
                sources.last().inspect(|winner| self.report_displaced_servers(reader, winner));
                return sources;
            }
        }
        for (file, path) in self.fallbacks(reader) {
            if self.add_servers_of(reader, &file, &path, &mut sources) {
                break;
            }
        }
        sources
    }

    /// A repository's `.mcp.json` for its own development hides the servers that its manifest gives.
    fn report_displaced_servers(&self, reader: &mut Reader<'_>, winner: &ServerSource) {
        let Some((manifest, file)) = self.manifest_path.as_ref().zip(winner.path.as_ref()) else { return };
        let mut own = Vec::new();
        reader.reporting_if(false, |reader| self.add_servers_of(reader, &self.manifest, manifest, &mut own));
        let Some(own) = own.pop().filter(|own| !winner.starts_all_of(own)) else { return };
        let kept: HashSet<_> = winner.servers.iter().map(|server| &server.name).collect();
        let names = some_of(own.servers.iter().map(|server| server.name.as_str()));
        let file = quoted(&relative_text(file, &self.row.path).unwrap_or_default());
        let message = format!("Copilot takes the plugin's servers from {file}, and ignores the manifest's: {names}");
        let diagnostic = Diagnostic::warning(DiagnosticCode::Shadowed, message).in_file(manifest).of_key("mcpServers");
        // Each program may have an edition of its own.
        let are_editions = own.servers.iter().all(|server| kept.contains(&server.name));
        let fix = format!("Put them in {file}, or move that file out of the plugin.");
        reader.report(diagnostic.with_fix(fix).note_if(are_editions));
    }

    /// That format has one file, with rules of its own (cases/plugins/agent-plugins-servers).
    fn agent_plugins_servers(&self, reader: &mut Reader<'_>, version: &str) -> Option<ServerSource> {
        let path = locations::AGENT_PLUGINS_MCP_SERVERS.under(&self.row.path);
        let text = reader.text(&path)?.ok()?;
        let read =
            reader.parse_text(&text, Some(&path), |text, parsing| agent_plugins::read_servers(text, version, parsing));
        let servers = read.unwrap_or_else(|reason| mcp::lost_with(&text, &reason));
        Some(ServerSource::new(Some(&path), Origin::Plugin, servers))
    }

    /// The manifest, then the manifests that it beat, then the catalog's entry
    /// (cases/plugins/servers-of-later-manifest, cases/plugins/servers-of-catalog-entry).
    fn fallbacks(&self, reader: &mut Reader<'_>) -> Vec<(ManifestFile, PathBuf)> {
        let mut fallbacks = Vec::new();
        if let Some(own) = &self.manifest_path {
            fallbacks.push((self.manifest.clone(), own.clone()));
            let later = manifest::paths(&self.row.path).skip_while(|path| path != own).skip(1);
            reader
                .reporting_if(false, |reader| fallbacks.extend(later.filter_map(|path| manifest::read(reader, path))));
        }
        fallbacks.extend(self.catalog_entry.clone());
        fallbacks
    }

    /// Whether the search ends with the servers that the manifest at `path` holds or names. Even an empty map ends it
    /// (cases/plugins/empty-servers-end-the-search).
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
    // cases/plugins/dangling-server-file
    if reader.rules().dangling_plugin_file_stops && reader.is_dangling_link(path) {
        let message = "this link leads to nothing, so Copilot does not start";
        reader.report_startup_error(
            Diagnostic::error(DiagnosticCode::Unreadable, message).in_file(path).with_fix("Repair or remove it."),
        );
    }
    let source = ServerSource::read(reader, path, McpConfigPlace::Plugin, Origin::Plugin);
    let accepted = source.as_ref().is_some_and(|source| !source.is_broken);
    sources.extend(source);
    accepted
}
