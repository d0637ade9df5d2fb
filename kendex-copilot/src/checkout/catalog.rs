//! A marketplace as its author sees it: every plugin that it holds is meant to load.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use serde_json::json;

use super::Checkout;
use crate::diagnostic::{Lines, quoted};
use crate::files::FileSystem;
use crate::limits::FILE_BYTES;
use crate::locations::{self, ConfigKind, Scope};
use crate::syntax::Node;
use crate::syntax::json::{self, Dialect};
use crate::{Diagnostic, Map, ResolvedPlugin, Span};

/// The name under which the made-up user knows a marketplace.
const MARKETPLACE: &str = "marketplace";

pub(crate) struct Catalog {
    pub(crate) folder: PathBuf,
    path: PathBuf,
    /// Where each plugin has its `source`. Those that live in another repository are left out.
    local_sources: HashMap<String, Span>,
}

impl Catalog {
    /// A catalog that cannot be read lists nothing here. The session that loads it says why.
    pub(crate) fn read(checkout: &Checkout<'_>, folder: &Path) -> Self {
        let mut paths = locations::of(ConfigKind::Marketplace, Scope::Marketplace).map(|place| place.under(folder));
        let path = paths.find(|path| checkout.kind(path).is_ok()).unwrap_or_default();
        let bytes = checkout.read(&path, FILE_BYTES).unwrap_or_default();
        let text = String::from_utf8_lossy(&bytes);
        let (document, lines) = (json::parse_object(&text, Dialect::Strict).ok(), Lines::new(&text));
        let entries = document.as_ref().and_then(|document| document.get("plugins")).map_or(&[][..], Node::items);
        let local_source = |entry: &Node| {
            let source = entry.get("source").filter(|source| source.as_str().is_some())?;
            Some((entry.get("name")?.as_str()?.to_owned(), lines.span(&source.range)))
        };
        Self { folder: folder.into(), path, local_sources: entries.iter().filter_map(local_source).collect() }
    }

    /// The settings of a user who has added this marketplace and switched its plugins on.
    pub(crate) fn users_settings(&self) -> String {
        let enabled: Map<bool> =
            self.local_sources.keys().map(|name| (format!("{name}@{MARKETPLACE}"), true)).collect();
        let source = json!({"source": "directory", "path": self.folder.to_str()});
        json!({"extraKnownMarketplaces": {MARKETPLACE: {"source": source}}, "enabledPlugins": enabled}).to_string()
    }

    /// Where a plugin's folder is missing, its user is told to install it again. Its author must mend the catalog.
    pub(crate) fn for_the_author(&self, finding: Diagnostic, plugins: &[ResolvedPlugin]) -> Diagnostic {
        let mut missing = plugins.iter().filter(|plugin| plugin.status == crate::Status::Missing);
        let plugin = missing.find(|plugin| finding.path.as_ref() == Some(&plugin.path));
        let Some(ResolvedPlugin { name, .. }) = plugin else { return finding };
        let message = format!("the `source` of the plugin {} names no folder, so nobody can install it", quoted(name));
        Diagnostic { message: crate::printable(&message), ..finding }
            .in_file(&self.path)
            .at(self.local_sources.get(name).copied())
            .of_item(name)
            .of_key("source")
            .with_fix("Correct the path, which starts at the marketplace's folder, or remove the entry.")
    }
}
