//! Where each plugin keeps its skills, commands, agents, hooks and servers.

use std::path::PathBuf;

use super::meant_path::{MeantPath, entry_named};
use super::{Plugin, Rank};
use crate::diagnostic::quoted;
use crate::limits::LISTED_FOLDERS;
use crate::locations::{self, ConfigKind, Layout, Location, Scope};
use crate::model::hooks::HookPlace;
use crate::model::plugin::NamedPaths;
use crate::paths::normalize;
use crate::resolve::hooks::HookSource;
use crate::resolve::mcp::ServerSource;
use crate::resolve::reader::Reader;
use crate::resolve::reader::documents::HookDocument;
use crate::resolve::source::Source;
use crate::resolve::{Context, Origin};
use crate::syntax::Node;
use crate::{Diagnostic, DiagnosticCode};

/// The Agent Plugins format keeps the parts that only Copilot reads in this folder.
pub(super) const COPILOTS_OWN_PARTS: &str = "com.github.copilot";

impl Context<'_> {
    pub(in crate::resolve) fn plugin_skills(&self, reader: &mut Reader<'_>, rank: Rank) -> Vec<Source> {
        let plugins = self.present_plugins().filter(|(_, plugin)| plugin.gives_skills && plugin.rank == rank);
        gather(reader, plugins, Plugin::skills)
    }

    /// Highest rank first (cases/plugins/commands-flag-first).
    pub(in crate::resolve) fn plugin_commands(&self, reader: &mut Reader<'_>) -> Vec<Source> {
        let mut plugins: Vec<_> = self.present_plugins().filter(|(_, plugin)| plugin.gives_skills).collect();
        plugins.sort_by_key(|(_, plugin)| plugin.rank);
        gather(reader, plugins, |plugin, reader, index| {
            plugin.folders(reader, index, &plugin.manifest.commands, &locations::PLUGIN_COMMANDS)
        })
    }

    /// Those of `--plugin-dir` first (cases/plugins/dir-beats-installed-twin).
    pub(in crate::resolve) fn plugin_agents(&self, reader: &mut Reader<'_>) -> Vec<Source> {
        let mut plugins: Vec<_> = self.present_plugins().collect();
        plugins.sort_by_key(|(_, plugin)| !plugin.of_flag);
        gather(reader, plugins, |plugin, reader, index| {
            plugin.folders(reader, index, &plugin.manifest.agents, &locations::PLUGIN_AGENTS)
        })
    }

    pub(in crate::resolve) fn plugin_hooks(&self, reader: &mut Reader<'_>) -> Vec<HookSource> {
        gather(reader, self.present_plugins(), |plugin, reader, index| {
            let off = plugin.hooks_off.as_ref().or(plugin.manifest.rejection.as_ref()).cloned();
            let owned =
                |source: HookSource| HookSource { plugin: Some(index), off: off.clone().or(source.off), ..source };
            plugin.hooks(reader).into_iter().map(owned).collect()
        })
    }

    /// Highest rank first. Within a rank the later plugin wins (cases/plugins/later-record-wins-server).
    pub(in crate::resolve) fn plugin_servers(&self, reader: &mut Reader<'_>) -> Vec<ServerSource> {
        let mut sources = gather(reader, self.present_plugins(), |plugin, reader, index| {
            let owned =
                |source: ServerSource| ServerSource { plugin: Some(index), off: plugin.row.reason.clone(), ..source };
            plugin.servers(reader).into_iter().map(owned).collect()
        });
        sources.reverse();
        sources.sort_by_key(|source| source.plugin.map(|index| self.plugins[index].rank));
        sources
    }

    /// The plugins that have a folder, on or off, each with its index.
    pub(super) fn present_plugins(&self) -> impl Iterator<Item = (usize, &Plugin)> {
        self.plugins.iter().enumerate().filter(|(_, plugin)| plugin.real.is_some())
    }
}

/// One kind of part from each plugin. What is wrong in a plugin that is off goes unreported.
pub(super) fn gather<'a, T>(
    reader: &mut Reader<'_>,
    plugins: impl IntoIterator<Item = (usize, &'a Plugin)>,
    part: impl Fn(&Plugin, &mut Reader<'_>, usize) -> Vec<T>,
) -> Vec<T> {
    let mut parts = Vec::new();
    for (index, plugin) in plugins {
        parts.extend(reader.reporting_if(plugin.row.reason.is_none(), |reader| part(plugin, reader, index)));
    }
    parts
}

/// The string in a manifest that names this path.
fn place_of_path<'a>(manifest: &'a Node, written: &str) -> Option<&'a Node> {
    let of_parts =
        manifest.members().iter().filter(|member| !["name", "description", "source"].contains(&member.key.as_str()));
    let values = of_parts.map(|member| member.value.get("paths").unwrap_or(&member.value));
    values.flat_map(|value| value.items().iter().chain([value])).find(|node| node.as_str() == Some(written))
}

/// Where a plugin's hooks come from.
enum HookOrigin {
    /// The manifest itself, which is at this path.
    Inline(PathBuf),
    /// The first of these files that Copilot accepts.
    Files(Vec<PathBuf>),
}

impl Plugin {
    /// That format has fixed places, whatever the manifest names (cases/plugins/agent-plugins-manifests).
    pub(in crate::resolve) fn follows_agent_plugins(&self) -> bool {
        self.manifest.agent_plugins_version().is_some()
    }

    pub(super) fn default_place(&self, location: &Location) -> PathBuf {
        if self.follows_agent_plugins() && location.kind != ConfigKind::Skill {
            location.under(&self.row.path.join(COPILOTS_OWN_PARTS))
        } else {
            location.under(&self.row.path)
        }
    }

    /// A path of the manifest's, unless it leaves the plugin (cases/plugins/manifest-odd-paths).
    pub(super) fn named_place(&self, reader: &mut Reader<'_>, relative: &str) -> Option<PathBuf> {
        let path = normalize(self.row.path.join(relative));
        if !path.starts_with(&self.row.path) {
            self.report_named_place(reader, relative, DiagnosticCode::RejectedPath, "is outside the plugin");
            return None;
        }
        if !reader.exists(&path) {
            self.report_named_place(reader, relative, DiagnosticCode::MissingPath, "does not exist");
        }
        Some(path)
    }

    fn report_named_place(&self, reader: &mut Reader<'_>, relative: &str, code: DiagnosticCode, problem: &str) {
        let catalog = self.catalog_entry.as_ref().map(|(_, path)| path);
        let Some(named_in) = self.manifest_path.as_ref().or(catalog) else { return };
        let message = format!("{} {problem}, so nothing loads from it", quoted(relative));
        let diagnostic = Diagnostic::warning(code, message).in_file(named_in);
        let usual = [locations::PLUGIN_SKILLS, locations::PLUGIN_AGENTS, locations::PLUGIN_COMMANDS];
        let starts = named_in.parent().map(PathBuf::from).into_iter().chain(usual.map(|one| one.under(&self.row.path)));
        let diagnostic = match MeantPath::find(reader, relative, &self.row.path, &starts.collect::<Vec<_>>()) {
            Some(meant) => {
                // People may give Copilot the manifest's own folder as the plugin, and there the path is right.
                let beside = normalize(named_in.with_file_name(relative));
                let is_right_there =
                    named_in.parent().is_some_and(|own| beside.starts_with(own)) && reader.exists(&beside);
                let meant = meant.into_guess_if(is_right_there);
                let (written, entry) =
                    (relative.to_owned(), self.manifest_path.is_none().then(|| self.row.name.clone()));
                let edit = meant.fix(reader, named_in, move |file| {
                    place_of_path(entry.as_ref().map_or(Some(file), |name| entry_named(file, name))?, &written)
                });
                let advice =
                    format!("{} A path starts at the plugin's own folder, and is taken literally.", meant.advice());
                diagnostic.with_fix(advice).fixed_by(edit)
            }
            // Templates of manifests name these two, whether or not the plugin gets any.
            None if ["hooks.json", ".mcp.json"].contains(&relative) && code == DiagnosticCode::MissingPath => {
                diagnostic.with_fix("Remove the key, unless the file is yet to come.").note_if(true)
            }
            None if code == DiagnosticCode::MissingPath && self.is_filled_by_a_build(reader, relative) => diagnostic
                .with_fix("It lies beside the folder of all plugins. If no build copies it in, do that.")
                .note_if(true),
            None if relative.contains(',') => diagnostic.with_fix("Write a list, with one path in each item."),
            None => {
                diagnostic.with_fix("Give a path from the plugin's own folder, or remove it if those files are gone.")
            }
        };
        reader.report(diagnostic);
    }

    /// A collection may keep each item once, and have a workflow copy it into the plugins that list it.
    fn is_filled_by_a_build(&self, reader: &mut Reader<'_>, relative: &str) -> bool {
        let Some(top) = self.row.path.ancestors().nth(2) else { return false };
        let is_in_collection = [relative, &relative.replace(".md", ".agent.md")]
            .iter()
            .any(|path| reader.exists(&normalize(top.join(path))));
        let first = relative.trim_start_matches("./").split('/').next().unwrap_or_default();
        is_in_collection && !reader.exists(&self.row.path.join(first)) && reader.exists(&top.join(".github/workflows"))
    }

    /// The default folder, unless the manifest replaces it, and then the paths that the manifest names
    /// (cases/plugins/agent-file-list).
    pub(super) fn folders(
        &self,
        reader: &mut Reader<'_>,
        index: usize,
        named: &NamedPaths,
        default: &Location,
    ) -> Vec<Source> {
        let mut folders = Vec::new();
        if self.follows_agent_plugins() || !named.replace_default {
            folders.push(self.default_place(default));
        }
        if !self.follows_agent_plugins() {
            folders.extend(self.named_places(reader, named, default));
        }
        folders.into_iter().map(|folder| self.source(index, folder, default.layout)).collect()
    }

    fn named_places(&self, reader: &mut Reader<'_>, named: &NamedPaths, kind: &Location) -> Vec<PathBuf> {
        let mut places = Vec::new();
        for relative in named.paths.iter().take(LISTED_FOLDERS) {
            let Some(path) = self.named_place(reader, relative) else { continue };
            // Only agents and commands may be named one by one.
            if kind.layout == Layout::Bundles && reader.exists(&path) && !reader.is_folder(&path) {
                self.report_named_place(reader, relative, DiagnosticCode::RejectedPath, "is not a folder");
            }
            places.push(path);
        }
        places
    }

    /// An install from a git repository takes the entry for the manifest of a plugin that has none. A directory
    /// marketplace does not (tests/live/test_plugin_entries.py).
    pub(super) fn check_paths_of_entry(&self, reader: &mut Reader<'_>) {
        let Some((entry, catalog)) = self.catalog_entry.as_ref().filter(|_| self.manifest_path.is_none()) else {
            return;
        };
        let kinds = [
            (&entry.skills, locations::PLUGIN_SKILLS),
            (&entry.agents, locations::PLUGIN_AGENTS),
            (&entry.commands, locations::PLUGIN_COMMANDS),
        ];
        for (named, usual) in kinds {
            let (places, read) = (self.named_places(reader, named, &usual), usual.under(&self.row.path));
            if places.iter().any(|path| !path.starts_with(&read) && *path != self.row.path && reader.exists(path)) {
                let message = format!(
                    "where the marketplace is a local folder, Copilot ignores the `{}` of this entry",
                    usual.path
                );
                let note = Diagnostic::info(DiagnosticCode::IgnoredKey, message).in_file(catalog).at(entry.source_span);
                let fix =
                    "Name those paths in a `plugin.json` in the plugin's folder, which counts wherever it comes from.";
                reader.report(note.of_item(&self.row.name).of_key(usual.path).with_fix(fix));
            }
        }
    }

    fn source(&self, index: usize, folder: PathBuf, layout: Layout) -> Source {
        Source { plugin: Some(index), off: self.row.reason.clone(), ..Source::new(folder, layout, Origin::Plugin) }
    }

    /// A plugin with no other skills may itself be one (cases/plugins/commands-and-root-skill).
    fn skills(&self, reader: &mut Reader<'_>, index: usize) -> Vec<Source> {
        let (named, default) = (&self.manifest.skills, &locations::PLUGIN_SKILLS);
        let mut sources = self.folders(reader, index, named, default);
        if !self.follows_agent_plugins() && !named.is_given && !reader.exists(&self.default_place(default)) {
            sources.push(self.source(index, self.row.path.clone(), Layout::SingleBundle));
        }
        sources
    }

    /// The first file that Copilot accepts, after those that it drops (cases/plugins/hook-file-faults).
    fn hooks(&self, reader: &mut Reader<'_>) -> Vec<HookSource> {
        let paths = match self.hook_origin(reader) {
            HookOrigin::Inline(path) => {
                return vec![HookSource::new(&path, Origin::Plugin, self.manifest.hooks.clone())];
            }
            HookOrigin::Files(paths) => paths,
        };
        let mut sources = Vec::new();
        for path in paths {
            // cases/plugins/not-utf8
            let read = reader.parse_utf8(&path, "Copilot drops this file and all its hooks", |text, parsing| {
                Ok(HookDocument::from_text(text, HookPlace::Strict, parsing))
            });
            let Some(Ok(document)) = read else { continue };
            let is_accepted = !document.dropped;
            sources.push(HookSource::of_file(&path, Origin::Plugin, document));
            if is_accepted {
                break;
            }
        }
        sources
    }

    /// cases/plugins/hook-file-order, cases/plugins/hook-inline-faults
    fn hook_origin(&self, reader: &mut Reader<'_>) -> HookOrigin {
        if self.follows_agent_plugins() {
            return HookOrigin::Files(vec![self.default_place(&locations::PLUGIN_NESTED_HOOKS)]);
        }
        let manifest = &self.manifest.manifest;
        if let (Some(_), Some(path)) = (&manifest.hooks, &self.manifest_path) {
            return HookOrigin::Inline(path.clone());
        }
        // Only a named file that does not exist leaves the defaults in force (cases/plugins/named-hook-file-void).
        if let Some(relative) = &manifest.hooks_path {
            let named = self.named_place(reader, relative).filter(|path| !reader.is_folder(path));
            if named.as_ref().is_none_or(|path| reader.exists(path)) {
                return HookOrigin::Files(named.into_iter().collect());
            }
        }
        HookOrigin::Files(
            locations::of(ConfigKind::Hooks, Scope::Plugin).map(|file| self.default_place(file)).collect(),
        )
    }
}
