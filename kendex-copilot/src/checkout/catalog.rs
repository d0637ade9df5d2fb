//! A marketplace as its author sees it: every plugin that it holds is meant to load.

use std::path::{Path, PathBuf};

use serde_json::json;

use super::Checkout;
use crate::Map;
use crate::files::FileSystem;
use crate::limits::FILE_BYTES;
use crate::locations::{self, ConfigKind, Scope};
use crate::syntax::Node;
use crate::syntax::json::{self, Dialect};

/// The name under which the made-up user knows a marketplace.
const MARKETPLACE: &str = "marketplace";

pub(crate) struct Catalog {
    pub(crate) folder: PathBuf,
    /// The names of its plugins. Those that live in another repository are left out.
    local_plugins: Vec<String>,
}

impl Catalog {
    /// A catalog that cannot be read lists nothing here. The session that loads it says why.
    pub(crate) fn read(checkout: &Checkout<'_>, folder: &Path) -> Self {
        let mut paths = locations::of(ConfigKind::Marketplace, Scope::Marketplace).map(|place| place.under(folder));
        let path = paths.find(|path| checkout.kind(path).is_ok()).unwrap_or_default();
        let bytes = checkout.read(&path, FILE_BYTES).unwrap_or_default();
        let text = String::from_utf8_lossy(&bytes);
        let document = json::parse_object(&text, Dialect::Strict).ok();
        let entries = document.as_ref().and_then(|document| document.get("plugins")).map_or(&[][..], Node::items);
        let local_name =
            |entry: &Node| entry.get("source")?.as_str().and(entry.get("name")?.as_str()).map(String::from);
        Self { folder: folder.into(), local_plugins: entries.iter().filter_map(local_name).collect() }
    }

    /// The settings of a user who has added this marketplace and switched its plugins on.
    pub(crate) fn users_settings(&self) -> String {
        let enabled: Map<bool> =
            self.local_plugins.iter().map(|name| (format!("{name}@{MARKETPLACE}"), true)).collect();
        let source = json!({"source": "directory", "path": self.folder.to_str()});
        json!({"extraKnownMarketplaces": {MARKETPLACE: {"source": source}}, "enabledPlugins": enabled}).to_string()
    }
}
