//! Where each plugin keeps its skills, commands, agents, hooks and servers.

use std::path::PathBuf;

use super::Plugin;
use crate::diagnostic::quoted;
use crate::limits::LISTED_FOLDERS;
use crate::model::hooks::HookPlace;
use crate::model::plugin::Places;
use crate::paths::normalize;
use crate::resolve::hooks::HookSource;
use crate::resolve::mcp::ServerSource;
use crate::resolve::reader::{HookDocument, Layout, Reader};
use crate::resolve::source::Source;
use crate::resolve::{Context, Origin};
use crate::{Diagnostic, DiagnosticCode};

impl Context<'_> {
    pub(in crate::resolve) fn plugin_skills(&self, reader: &mut Reader<'_>, ranks_high: bool) -> Vec<Source> {
        self.of_plugins(reader, |reader, index, plugin| match plugin.gives_skills && plugin.ranks_high == ranks_high {
            true => plugin.skills(reader, index),
            false => Vec::new(),
        })
    }

    pub(in crate::resolve) fn plugin_commands(&self, reader: &mut Reader<'_>) -> Vec<Source> {
        let mut sources = self.of_plugins(reader, |reader, index, plugin| match plugin.gives_skills {
            true => plugin.sources(reader, index, &plugin.manifest.commands, "commands", Layout::Commands),
            false => Vec::new(),
        });
        sources.sort_by_key(|source| self.ranks_low(source.plugin));
        sources
    }

    pub(in crate::resolve) fn plugin_agents(&self, reader: &mut Reader<'_>) -> Vec<Source> {
        let mut sources = self.of_plugins(reader, |reader, index, plugin| {
            plugin.sources(reader, index, &plugin.manifest.agents, "agents", Layout::PluginAgents)
        });
        sources.sort_by_key(|source| source.plugin.is_some_and(|index| !self.plugins[index].of_flag));
        sources
    }

    pub(in crate::resolve) fn plugin_hooks(&self, reader: &mut Reader<'_>) -> Vec<HookSource> {
        self.of_plugins(reader, |reader, index, plugin| {
            let off = plugin.hooks_off.as_ref().or(plugin.manifest.rejection.as_ref()).cloned();
            let owned =
                |source: HookSource| HookSource { plugin: Some(index), off: off.clone().or(source.off), ..source };
            plugin.hooks(reader).into_iter().map(owned).collect()
        })
    }

    /// Highest rank first.
    pub(in crate::resolve) fn plugin_servers(&self, reader: &mut Reader<'_>) -> Vec<ServerSource> {
        let mut sources = self.of_plugins(reader, |reader, index, plugin| {
            let owned =
                |source: ServerSource| ServerSource { plugin: Some(index), off: plugin.row.reason.clone(), ..source };
            plugin.servers(reader).into_iter().map(owned).collect()
        });
        sources.reverse();
        sources.sort_by_key(|source| self.ranks_low(source.plugin));
        sources
    }

    fn ranks_low(&self, plugin: Option<usize>) -> bool {
        plugin.is_some_and(|index| !self.plugins[index].ranks_high)
    }

    fn of_plugins<T>(
        &self,
        reader: &mut Reader<'_>,
        mut part: impl FnMut(&mut Reader<'_>, usize, &Plugin) -> Vec<T>,
    ) -> Vec<T> {
        let present = self.plugins.iter().enumerate().filter(|(_, plugin)| plugin.real.is_some());
        present
            .flat_map(|(index, plugin)| {
                reader.reporting_if(plugin.row.reason.is_none(), |reader| part(reader, index, plugin))
            })
            .collect()
    }
}

impl Plugin {
    fn follows_agent_plugins(&self) -> bool {
        self.manifest.agent_plugins_version().is_some()
    }

    /// The place of a part that is Copilot's own, which the Agent Plugins layout keeps in a folder apart.
    fn default_place(&self, relative: &str) -> PathBuf {
        let is_apart = self.follows_agent_plugins() && relative != "skills";
        self.row.path.join(if is_apart { "com.github.copilot" } else { "" }).join(relative)
    }

    /// A path of the manifest's, unless it leaves the plugin.
    pub(super) fn named_place(&self, reader: &mut Reader<'_>, relative: &str) -> Option<PathBuf> {
        let path = normalize(self.row.path.join(relative));
        let inside = path.starts_with(&self.row.path);
        let catalog = self.catalog_entry.as_ref().map(|(_, path)| path);
        if let Some(manifest) = self.manifest_path.as_ref().or(catalog).filter(|_| !inside || !reader.exists(&path)) {
            let (code, problem) = if inside {
                (DiagnosticCode::MissingPath, "does not exist")
            } else {
                (DiagnosticCode::RejectedPath, "is outside the plugin")
            };
            let diagnostic =
                Diagnostic::warning(code, format!("{} {problem}, so nothing loads from it", quoted(relative)));
            reader.report(diagnostic.in_file(manifest).with_fix("Give a path inside the plugin's folder."));
        }
        inside.then_some(path)
    }

    fn sources(
        &self,
        reader: &mut Reader<'_>,
        index: usize,
        places: &Places,
        default: &str,
        layout: Layout,
    ) -> Vec<Source> {
        let fixed = self.follows_agent_plugins();
        let named = places
            .paths
            .iter()
            .take(LISTED_FOLDERS)
            .filter(|_| !fixed)
            .filter_map(|path| self.named_place(reader, path));
        let folders = (fixed || !places.replace_default).then(|| self.default_place(default)).into_iter().chain(named);
        folders.map(|folder| self.source(index, folder, layout)).collect()
    }

    fn source(&self, index: usize, folder: PathBuf, layout: Layout) -> Source {
        Source { plugin: Some(index), off: self.row.reason.clone(), ..Source::new(folder, layout, Origin::Plugin) }
    }

    fn skills(&self, reader: &mut Reader<'_>, index: usize) -> Vec<Source> {
        let places = &self.manifest.skills;
        let mut sources = self.sources(reader, index, places, "skills", Layout::Bundles);
        if !self.follows_agent_plugins() && !places.is_given && !reader.exists(&self.default_place("skills")) {
            sources.push(self.source(index, self.row.path.clone(), Layout::SingleBundle));
        }
        sources
    }

    /// The first file that Copilot accepts, after those that it drops.
    fn hooks(&self, reader: &mut Reader<'_>) -> Vec<HookSource> {
        let manifest = &self.manifest.manifest;
        let mut candidates = vec![self.default_place("hooks.json"), self.default_place("hooks/hooks.json")];
        match (&manifest.hooks, &manifest.hooks_path, &self.manifest_path) {
            _ if self.follows_agent_plugins() => candidates = vec![self.default_place("hooks/hooks.json")],
            (Some(_), _, Some(path)) => {
                return vec![HookSource::new(path, Origin::Plugin, self.manifest.hooks.clone())];
            }
            (_, Some(relative), _) => match self.named_place(reader, relative).filter(|path| !reader.is_folder(path)) {
                Some(path) if reader.exists(&path) => candidates = vec![path],
                Some(_) => {}
                None => return Vec::new(),
            },
            _ => {}
        }
        let mut sources = Vec::new();
        for path in candidates {
            if let Some(Ok(document)) =
                reader.parse(&path, |text, findings| Ok(HookDocument::from_text(text, HookPlace::Strict, findings)))
            {
                let dropped = document.dropped;
                sources.push(HookSource::of_file(&path, Origin::Plugin, document));
                if !dropped {
                    break;
                }
            }
        }
        sources
    }
}
