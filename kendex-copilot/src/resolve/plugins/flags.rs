//! Plugins of `--plugin-dir`.

use std::path::Path;

use super::{MANIFESTS, Plugin};
use crate::resolve::Context;
use crate::resolve::reader::Reader;
use crate::resolve::source::shadowed;
use crate::{Diagnostic, DiagnosticCode, Reason};

/// The first of a name wins.
pub(super) fn plugins(context: &Context<'_>, reader: &mut Reader<'_>) -> Vec<Plugin> {
    let mut plugins: Vec<Plugin> = Vec::new();
    for folder in &context.options.plugin_dirs {
        let mut plugin = open(context, reader, &context.places.of_flag(folder));
        let row = &plugin.row;
        let winner = plugins
            .iter()
            .map(|earlier| &earlier.row)
            .find(|earlier| earlier.reason.is_none() && earlier.name == row.name);
        if let Some(winner) = winner.filter(|_| row.reason.is_none()) {
            plugin.switch_off(shadowed(reader, "plugin", &row.name, &row.path, &winner.path));
        }
        plugins.push(plugin);
    }
    plugins
}

fn open(context: &Context<'_>, reader: &mut Reader<'_>, folder: &Path) -> Plugin {
    let folder_name = folder.file_name().unwrap_or_default().to_string_lossy();
    let bare = reader.is_folder(folder) && !MANIFESTS.iter().any(|name| reader.exists(&folder.join(name)));
    let without_manifest = bare.then(|| {
        let message = "the folder of `--plugin-dir` has no `plugin.json`, so Copilot loads nothing from it";
        reader.report(
            Diagnostic::warning(DiagnosticCode::MissingPath, message).in_file(folder).with_fix("Add a `plugin.json`."),
        );
        Reason::new(DiagnosticCode::MissingPath, message).in_file(folder)
    });
    let mut plugin =
        Plugin::open(reader, &folder_name, "", folder, without_manifest.or_else(|| context.discovery_off()));
    if let Some(name) = plugin.manifest.manifest.name.clone().filter(|name| !name.is_empty()) {
        (plugin.row.id, plugin.row.name) = (name.clone(), name);
    }
    Plugin { ranks_high: true, of_flag: true, ..plugin }
}
