//! Which file is a plugin's manifest.

use std::path::{Path, PathBuf};

use crate::locations::{self, ConfigKind, HIDDEN_MANIFEST, ROOT_MANIFEST, Scope};
use crate::model::plugin::{self, ManifestFile};
use crate::resolve::reader::Reader;

/// Where a manifest may be, in the order in which Copilot looks (cases/plugins/manifest-order).
pub(super) fn paths(folder: &Path) -> impl Iterator<Item = PathBuf> {
    locations::of(ConfigKind::Plugin, Scope::Plugin).map(move |manifest| manifest.under(folder))
}

/// The first that parses (cases/plugins/manifest-missing-or-broken).
pub(super) fn find(reader: &mut Reader<'_>, folder: &Path) -> Option<(ManifestFile, PathBuf)> {
    let preferred = root_beats_hidden(reader, folder).then(|| ROOT_MANIFEST.under(folder));
    preferred.into_iter().chain(paths(folder)).find_map(|path| read(reader, path))
}

pub(super) fn read(reader: &mut Reader<'_>, path: PathBuf) -> Option<(ManifestFile, PathBuf)> {
    Some((reader.parse_utf8(&path, "Copilot ignores this manifest", plugin::read)?.ok()?, path))
}

/// A `plugin.json` in the Agent Plugins format beats the one in `.plugin` (cases/plugins/agent-plugins-manifests).
fn root_beats_hidden(reader: &mut Reader<'_>, folder: &Path) -> bool {
    reader.exists(&HIDDEN_MANIFEST.under(folder))
        && reader
            .reporting_if(false, |reader| read(reader, ROOT_MANIFEST.under(folder)))
            .is_some_and(|(file, _)| file.agent_plugins_version().is_some())
}
