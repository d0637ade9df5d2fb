//! Plugins of `--plugin-dir`.

use std::path::Path;

use super::{Plugin, Rank, manifest};
use crate::resolve::Context;
use crate::resolve::claims::{Claims, shadowed};
use crate::resolve::reader::Reader;
use crate::{Diagnostic, DiagnosticCode, Reason};

/// The first of a name wins (cases/flags/plugin-dirs-of-one-name).
pub(super) fn plugins(context: &Context<'_>, reader: &mut Reader<'_>) -> Vec<Plugin> {
    let mut names = Claims::new();
    let mut plugins = Vec::new();
    for folder in context.flags.folders("--plugin-dir") {
        let mut plugin = open(context, reader, &context.places.of_flag(folder));
        let row = &plugin.row;
        if row.reason.is_none()
            && let Err(winner) = names.claim(row.name.clone(), row.path.clone())
        {
            plugin.switch_off(shadowed(reader, "plugin", &row.name, &row.path, winner));
        }
        plugins.push(plugin);
    }
    plugins
}

/// It goes by the name in its manifest, or else by that of its folder (cases/flags/plugin-dir-manifests).
fn open(context: &Context<'_>, reader: &mut Reader<'_>, folder: &Path) -> Plugin {
    let folder_name = folder.file_name().unwrap_or_default().to_string_lossy();
    // cases/sdk/plugins-without-discovery
    let mut of_sdk = context.options.sdk.iter().flat_map(|sdk| &sdk.plugin_directories);
    let is_of_sdk = of_sdk.any(|listed| context.places.of_flag(listed) == folder);
    let off = lacks_manifest(reader, folder).or_else(|| context.discovery_off().filter(|_| !is_of_sdk));
    let mut plugin = Plugin::open(reader, &folder_name, "", folder, off);
    if let Some(name) = plugin.manifest.manifest.name.clone().filter(|name| !name.is_empty()) {
        (plugin.row.id, plugin.row.name) = (name.clone(), name);
    }
    Plugin { rank: Rank::High, of_flag: true, ..plugin }
}

/// Unlike an installed plugin, this one needs a manifest, even if a broken one.
fn lacks_manifest(reader: &mut Reader<'_>, folder: &Path) -> Option<Reason> {
    if !reader.is_folder(folder) || manifest::paths(folder).any(|path| reader.exists(&path)) {
        return None;
    }
    let (cause, fix) = match manifest::paths(folder).any(|path| reader.is_dangling_link(&path)) {
        true => ("the `plugin.json` of this folder is a link to nothing", "Correct the link, or put the file there."),
        false => ("the folder of `--plugin-dir` has no `plugin.json`", "Add a `plugin.json`."),
    };
    let message = format!("{cause}, so Copilot loads nothing from it");
    let diagnostic = Diagnostic::warning(DiagnosticCode::MissingPath, message).in_file(folder);
    Some(reader.report_reason(diagnostic.with_fix(fix)))
}
