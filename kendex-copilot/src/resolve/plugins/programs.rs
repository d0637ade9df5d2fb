//! Where each plugin keeps its language servers and extensions.

use super::Plugin;
use super::parts::gather;
use crate::locations::{self, ConfigKind, Scope};
use crate::resolve::lsp::LspSource;
use crate::resolve::reader::Reader;
use crate::resolve::source::Source;
use crate::resolve::{Context, Origin};

impl Context<'_> {
    /// Highest rank first: the later plugin wins, and those of `--plugin-dir` come last (cases/lsp/precedence).
    pub(in crate::resolve) fn plugin_lsp_servers(&self, reader: &mut Reader<'_>) -> Vec<LspSource> {
        let mut sources = gather(reader, self.present_plugins(), |plugin, reader, index| {
            let owned = |source| LspSource { plugin: Some(index), off: plugin.row.reason.clone(), ..source };
            plugin.lsp_servers(reader).into_iter().map(owned).collect()
        });
        sources.reverse();
        sources
    }

    /// The folders whose subfolders are extensions (cases/extensions/of-plugins).
    pub(in crate::resolve) fn plugin_extensions(&self, reader: &mut Reader<'_>) -> Vec<Source> {
        gather(reader, self.present_plugins(), |plugin, reader, index| {
            plugin.folders(reader, index, &plugin.manifest.extensions, &locations::PLUGIN_EXTENSIONS)
        })
    }
}

impl Plugin {
    /// The first file that Copilot accepts, after those that it drops. The manifest is only a fallback
    /// (cases/lsp/plugin-file-order).
    fn lsp_servers(&self, reader: &mut Reader<'_>) -> Vec<LspSource> {
        if self.follows_agent_plugins() {
            let path = self.default_place(&locations::PLUGIN_LSP_SERVERS);
            return LspSource::read(reader, &path, Origin::Plugin).into_iter().collect();
        }
        let mut sources = Vec::new();
        for file in locations::of(ConfigKind::LspServers, Scope::Plugin) {
            sources.extend(LspSource::read(reader, &self.default_place(file), Origin::Plugin));
            if sources.last().is_some_and(|source| !source.is_broken) {
                return sources;
            }
        }
        sources.extend(self.lsp_servers_of_manifest(reader));
        sources
    }

    fn lsp_servers_of_manifest(&self, reader: &mut Reader<'_>) -> Option<LspSource> {
        let Some(relative) = &self.manifest.lsp_servers_path else {
            return Some(LspSource::new(
                self.manifest_path.as_ref()?,
                Origin::Plugin,
                self.manifest.lsp_servers.clone(),
            ));
        };
        let path = self.named_place(reader, relative)?;
        LspSource::read(reader, &path, Origin::Plugin)
    }
}
