use std::collections::HashSet;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::Parsed;
use super::keys::plugins::{CATALOG, ENTRY, METADATA, check_person, check_source, read_name};
use super::plugin::{self, ManifestFile, PluginManifest};
use super::subject::{Owner, Parts, unread_keys_below};
use crate::model::Parsing;
use crate::syntax::Shape::Object;
use crate::syntax::json::{self, Dialect};
use crate::syntax::{Checked, Fields, Members, Node, gather};
use crate::{Map, Reason, Value};

/// A marketplace's `marketplace.json`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct PluginCatalog {
    /// The catalog's own name. Plugins go by the name of the marketplace in the settings instead.
    pub name: String,
    /// Who keeps it: at least `name`.
    pub owner: Map,
    /// More about it. `pluginRoot` is put before each relative `source`.
    pub metadata: Option<Map>,
    /// The plugins.
    #[serde(default)]
    pub plugins: Vec<CatalogEntry>,
    /// The keys that this library does not model.
    #[serde(default)]
    pub extra: Map,
}

/// One plugin of a catalog.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct CatalogEntry {
    /// The plugin's name.
    pub name: String,
    /// A path inside the marketplace, or an object that names a repository.
    pub source: Value,
    /// The entry's other keys, which are those of a manifest.
    #[serde(default)]
    pub manifest: PluginManifest,
}

impl PluginCatalog {
    /// A catalog with no plugins yet.
    pub fn new(name: impl Into<String>, owner: impl Into<String>) -> Self {
        let owner = Map::from_iter([("name", Value::String(owner.into()))]);
        Self { name: name.into(), owner, metadata: None, plugins: Vec::new(), extra: Map::new() }
    }

    /// The folder at which each relative `source` starts.
    pub(crate) fn plugin_root(&self, marketplace: &Path) -> PathBuf {
        let below = self.metadata.as_ref().and_then(|metadata| metadata.get("pluginRoot")?.as_str());
        marketplace.join(below.unwrap_or_default())
    }
}

impl CatalogEntry {
    /// An entry with only a name and a source.
    pub fn new(name: impl Into<String>, source: impl Into<Value>) -> Self {
        Self { name: name.into(), source: source.into(), manifest: PluginManifest::default() }
    }
}

/// Reads a marketplace's catalog as Copilot does.
pub fn parse_plugin_catalog(text: &str) -> Parsed<PluginCatalog> {
    Parsed::read(text, |text, parsing| read(text, parsing).map(|(catalog, _)| catalog))
}

/// Writes a marketplace's catalog.
pub fn write_plugin_catalog(catalog: &PluginCatalog) -> String {
    let entry = |entry: &CatalogEntry| {
        Members::default()
            .with("name", entry.name.as_str())
            .with("source", entry.source.clone())
            .finish(&entry.manifest.to_map())
    };
    let members = Members::default()
        .with("name", catalog.name.as_str())
        .with("owner", catalog.owner.clone())
        .maybe("metadata", &catalog.metadata)
        .with("plugins", catalog.plugins.iter().map(entry).collect::<Vec<_>>());
    json::write(members.finish(&catalog.extra))
}

/// The catalog, and beside each entry its inline parts (cases/plugins/catalog-faults, cases/plugins/catalog-values).
pub(crate) fn read(text: &str, parsing: &mut Parsing<'_>) -> Result<(PluginCatalog, Vec<ManifestFile>), Reason> {
    let read = |parsing: &mut Parsing<'_>| -> Checked<_> {
        let document = super::subject::read_json(text, Dialect::Strict, &mut parsing.findings)?;
        let mut fields = Fields::of(&document, Object(CATALOG));
        let name = fields.required("name", read_name);
        let owner = fields.required("owner", |node| check_person(node).and_then(|()| node.free_map()));
        let metadata = fields.optional("metadata", |node| Object(METADATA).check(node).and(node.free_map()));
        let mut names = HashSet::new();
        let entries: Vec<_> = fields.required("plugins", |node| {
            gather(node.list()?.iter().map(|entry| read_entry(entry, &mut names, parsing)))
        });
        Parts::of(&document, Owner::Other).unread_keys(&fields, &mut parsing.findings);
        if let Some(metadata) = document.get("metadata") {
            unread_keys_below(Owner::Other, Object(METADATA), metadata, &mut parsing.findings);
        }
        let (plugins, files) = entries.into_iter().unzip();
        Ok((PluginCatalog { name, owner, metadata, plugins, extra: fields.finish()? }, files))
    };
    read(parsing).map_err(|faults| parsing.findings.reject(faults, "Copilot loads no plugin of this marketplace"))
}

fn read_entry(
    node: &Node,
    names: &mut HashSet<String>,
    parsing: &mut Parsing<'_>,
) -> Checked<(CatalogEntry, ManifestFile)> {
    let mut fields = Fields::of(node, ENTRY).with_other_names(&[("path", "source"), ("src", "source"), ("id", "name")]);
    let name = fields.required("name", |node| {
        let name = Some(read_name(node)?).filter(|name| names.insert(name.clone()));
        name.ok_or_else(|| node.breach("is that of an earlier entry", "Give each plugin its own name.").into())
    });
    let source = fields.required("source", |node| check_source(node, parsing.rules).map(|()| node.to_value()));
    fields.finish().and(ENTRY.check(node))?;
    let source_span = node.get("source").map(|source| parsing.findings.span(&source.range));
    let file = ManifestFile { source_span, ..plugin::read_keys(node, parsing) };
    let mut manifest = PluginManifest { name: None, ..file.manifest.clone() };
    manifest.extra.remove("source");
    Ok((CatalogEntry { name, source, manifest }, file))
}
