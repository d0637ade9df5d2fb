//! The text of a catalog between edits. Only what has to change does.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::fs::DirEntry;
use std::path::{Path, PathBuf};

use super::plugins::Plugin;
use crate::diagnostic::quoted;
use crate::edit::files::left_alone;
use crate::files::{Disk, locate};
use crate::model::{CatalogEntry, PluginCatalog, parse_plugin_catalog, write_plugin_catalog};
use crate::paths::relative_text;
use crate::scope::is_cache;
use crate::syntax::edit::Container;
use crate::syntax::json::{self, Dialect};
use crate::syntax::{Members, nested};
use crate::{Diagnostic, DiagnosticCode, Error, Map, Result, Severity, Value};

const PLUGINS: &str = "plugins";

pub(super) struct CatalogText<'a> {
    path: &'a Path,
    text: String,
    /// As it was opened.
    catalog: PluginCatalog,
    /// The real folder at which each `source` starts.
    plugin_root: PathBuf,
}

impl<'a> CatalogText<'a> {
    /// Without an `old` text, a catalog of this name that lists nothing.
    pub(super) fn open(path: &'a Path, old: Option<&str>, name: &str, marketplace: &Path) -> Result<Self> {
        let text = old.map_or_else(|| write_plugin_catalog(&PluginCatalog::new(name, name)), String::from);
        let catalog = match accepted(&text) {
            Err(cause) if old.is_some() => return Err(left_alone(path, &cause)),
            catalog => catalog.map_err(Error::invalid)?,
        };
        let plugin_root = locate(&Disk, &catalog.plugin_root(marketplace));
        Ok(Self { path, text, catalog, plugin_root })
    }

    pub(super) fn rename(&mut self, name: Option<&str>, owner: Option<&str>) -> Result<()> {
        if let Some(name) = name.filter(|name| *name != self.catalog.name) {
            self.set(&["name"], name)?;
        }
        if let Some(owner) = owner.filter(|owner| self.catalog.owner.get("name").and_then(Value::as_str) != Some(owner))
        {
            self.set(&["owner", "name"], owner)?;
        }
        Ok(())
    }

    /// The text that lists these plugins too.
    pub(super) fn list(mut self, plugins: Vec<Plugin>, diagnostics: &mut Vec<Diagnostic>) -> Result<String> {
        let entries = std::mem::take(&mut self.catalog.plugins);
        let folders: Vec<_> = entries.iter().map(|entry| self.folder_of(entry)).collect();
        let mut gone: HashSet<_> =
            (0..entries.len()).filter(|at| folders[*at].as_ref().is_some_and(|folder| is_gone(folder))).collect();
        let by_folder: HashMap<_, _> =
            folders.iter().zip(0..).filter_map(|(folder, at)| Some((folder.as_ref()?, at))).collect();
        let by_name: HashMap<_, usize> = entries.iter().zip(0..).map(|(entry, at)| (entry.name.as_str(), at)).collect();

        let (mut added, mut updates, mut listed) = (Vec::new(), BTreeMap::new(), HashMap::new());
        for plugin in &plugins {
            // An entry keeps its name, under which people have switched the plugin on. One whose folder is gone has moved.
            let moved = by_name.get(plugin.name.as_str()).filter(|at| gone.contains(*at));
            let known = by_folder.get(&plugin.folder).or(moved).copied();
            let name = known.map_or(&plugin.name, |at| &entries[at].name);
            let is_taken = known.is_none() && by_name.contains_key(name.as_str());
            let source = relative_text(&plugin.folder, &self.plugin_root).map(|below| format!("./{below}"));
            match (listed.insert(name, &plugin.folder), source) {
                (Some(first), _) if *first == plugin.folder => {}
                (first, _) if first.is_some() || is_taken => diagnostics.push(name_is_taken(plugin)),
                (_, None) => diagnostics.push(outside_plugin_root(plugin)),
                (_, Some(source)) => match known {
                    None => added.push(new_entry(plugin, source)),
                    Some(at) => {
                        drop(updates.insert(at, update(&entries[at], plugin, gone.remove(&at).then_some(source))))
                    }
                },
            }
        }
        let removed = (0..entries.len()).filter(|at| gone.contains(at));
        diagnostics.extend(removed.map(|at| taken_out(&entries[at]).in_file(self.path)));
        self.text = self.updated(&updates).ok_or_else(|| left_alone(self.path, "it is malformed"))?;
        self.finish(&added, &gone)
    }

    /// The real folders of its entries.
    pub(super) fn folders(&self) -> impl Iterator<Item = PathBuf> {
        self.catalog.plugins.iter().filter_map(|entry| self.folder_of(entry))
    }

    /// `None` for a plugin that lives in another repository.
    fn folder_of(&self, entry: &CatalogEntry) -> Option<PathBuf> {
        Some(locate(&Disk, &self.plugin_root.join(entry.source.as_str()?)))
    }

    /// Each entry is edited by itself, so that the whole text is read only once.
    fn updated(&self, updates: &BTreeMap<usize, Update>) -> Option<String> {
        let document = json::parse_object(&self.text, Dialect::Commented).ok()?;
        let (entries, mut text, mut done) = (document.get(PLUGINS)?.items(), String::new(), 0);
        for (at, update) in updates {
            let range = entries.get(*at)?.range.clone();
            let set =
                |entry: String, (key, value): &(&str, String)| nested::set_at(&entry, &[key], &value.as_str().into());
            text.extend([
                &self.text[done..range.start],
                &update.iter().try_fold(self.text[range.clone()].into(), set)?,
            ]);
            done = range.end;
        }
        Some(text + &self.text[done..])
    }

    fn finish(mut self, added: &[Value], gone: &HashSet<usize>) -> Result<String> {
        if !added.is_empty() {
            self.text = self.entries()?.with_items(&Vec::from_iter(added));
        }
        let text = self.entries()?.without_items(|at| gone.contains(&at));
        accepted(&text).map_err(|cause| Error::invalid(cause).at(self.path))?;
        Ok(text)
    }

    fn entries(&self) -> Result<Container<'_>> {
        Container::find(&self.text, Some(PLUGINS)).ok_or_else(|| left_alone(self.path, "it is malformed"))
    }

    fn set(&mut self, keys: &[&str], value: &str) -> Result<()> {
        self.text =
            nested::set_at(&self.text, keys, &value.into()).ok_or_else(|| left_alone(self.path, "it is malformed"))?;
        Ok(())
    }
}

/// The keys of an entry that get a new value.
type Update = Vec<(&'static str, String)>;

fn update(entry: &CatalogEntry, plugin: &Plugin, new_source: Option<String>) -> Update {
    let (old, new) = (&entry.manifest, &plugin.manifest);
    let version = new.version.clone().filter(|_| new.version != old.version);
    let description = new.description.clone().filter(|_| new.description != old.description);
    let values = [("source", new_source), ("version", version), ("description", description)];
    values.into_iter().filter_map(|(key, value)| Some((key, value?))).collect()
}

/// The removal of a plugin's last item leaves its folder, with nothing in it but perhaps a cache.
fn is_gone(folder: &Path) -> bool {
    let mut entries = folder.read_dir().into_iter().flatten().flatten();
    let is_litter = |entry: DirEntry| is_cache(&entry.file_name().to_string_lossy());
    !folder.exists() || (folder.read_dir().is_ok() && entries.all(is_litter))
}

/// The catalog, or why Copilot would load nothing from it.
fn accepted(text: &str) -> Result<PluginCatalog, String> {
    let parsed = parse_plugin_catalog(text);
    let cause = parsed.diagnostics.into_iter().find(|found| found.severity == Severity::Error);
    parsed.value.ok_or_else(|| cause.map(|cause| cause.message).unwrap_or_default())
}

fn new_entry(plugin: &Plugin, source: String) -> Value {
    let keys = Members::default().with("name", plugin.name.as_str()).with("source", source);
    keys.maybe("version", &plugin.manifest.version)
        .maybe("description", &plugin.manifest.description)
        .finish(&Map::new())
        .into()
}

fn name_is_taken(plugin: &Plugin) -> Diagnostic {
    let message = format!("another plugin is called {} too, so this one is not listed", quoted(&plugin.name));
    Diagnostic::warning(DiagnosticCode::Duplicate, message).in_file(&plugin.folder).with_fix("Rename one of the two.")
}

fn outside_plugin_root(plugin: &Plugin) -> Diagnostic {
    let message = "the plugin lies outside the catalog's `pluginRoot`, so it is not listed";
    Diagnostic::warning(DiagnosticCode::RejectedPath, message).in_file(&plugin.folder)
}

fn taken_out(entry: &CatalogEntry) -> Diagnostic {
    let message =
        format!("the folder of the plugin {} is gone or empty, so its entry is taken out", quoted(&entry.name));
    Diagnostic::info(DiagnosticCode::MissingPath, message)
}
