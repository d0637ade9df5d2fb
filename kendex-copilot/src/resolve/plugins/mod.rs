//! Which plugins there are, and which of them are on.
//!
//! A plugin comes from a record in `config.json` (`installed`), from the catalog of a directory marketplace
//! (`marketplace`, `listed`) or from `--plugin-dir` (`flags`). `switch` and `phase` decide whether it is on, and `parts`
//! says where its skills, agents, hooks and servers are.

mod flags;
mod installed;
mod listed;
mod manifest;
mod marketplace;
mod missing;
mod parts;
mod phase;
mod programs;
mod servers;
mod switch;
mod unread;

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::claims::{Claims, duplicate};
use super::reader::Reader;
use super::{Context, ResolvedPlugin, Status};
use crate::diagnostic::quoted;
use crate::model::config::PluginRecord;
use crate::model::plugin::ManifestFile;
use crate::resolve::facts::{Fact, Site};
use crate::{DiagnosticCode, Reason, Value};

const ONLY_FLAGS: &str = "COPILOT_PLUGIN_DIR_ONLY";

/// In the order in which their hooks run (cases/flags/hook-order).
pub(super) fn resolve(context: &Context<'_>, reader: &mut Reader<'_>, records: &[PluginRecord]) -> Vec<Plugin> {
    let marketplaces = marketplace::find(context, reader);
    let mut installed = installed::find(context, reader, records);
    let mut unusable = HashMap::new();
    let listed = listed::plugins(context, reader, &marketplaces, &mut installed, &mut unusable);
    let mut plugins: Vec<_> = installed.into_iter().map(|record| record.open(context, reader)).chain(listed).collect();
    plugins.extend(missing::plugins(context, reader, &plugins, &unusable));
    // cases/flags/plugin-dir-only
    if context.options.variable(ONLY_FLAGS) == Some("true") {
        let reason =
            Reason::new(DiagnosticCode::Disabled, "only the plugins of `--plugin-dir` load").by_key(ONLY_FLAGS);
        plugins
            .iter_mut()
            .filter(|plugin| plugin.row.reason.is_none())
            .for_each(|plugin| plugin.switch_off(reason.clone()));
    }
    plugins.extend(flags::plugins(context, reader));
    switch_off_repeated_folders(&mut plugins);
    plugins
}

/// The folders of the directory marketplaces, whether they load or not.
pub(super) fn marketplace_folders(context: &Context<'_>, reader: &mut Reader<'_>) -> Vec<PathBuf> {
    marketplace::find(context, reader).into_iter().map(|marketplace| marketplace.folder).collect()
}

/// A folder loads once: as the plugin of a flag, or else as the first that names it
/// (cases/plugins/dir-of-installed-folder, cases/plugins/two-entries-one-folder).
fn switch_off_repeated_folders(plugins: &mut [Plugin]) {
    let on = plugins.iter_mut().filter(|plugin| plugin.row.reason.is_none());
    let (of_flags, others): (Vec<_>, Vec<_>) = on.partition(|plugin| plugin.of_flag);
    let mut folders = Claims::new();
    for plugin in of_flags.into_iter().chain(others) {
        if let Err(first) = folders.claim(plugin.real.clone(), plugin.row.path.clone()) {
            plugin.switch_off(duplicate(first));
        }
    }
}

/// How a plugin's skills, commands and servers fare against others of their name.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Rank {
    /// Its skills beat the user's own, and its commands and servers those of other plugins
    /// (cases/plugins/dir-beats-installed-twin, cases/plugins/commands-flag-first).
    High,
    Low,
}

pub(super) struct Plugin {
    pub(super) row: ResolvedPlugin,
    /// Whether it loads in place, from a directory marketplace.
    pub(super) in_place: bool,
    /// The `source` of its record.
    pub(super) installed_from: Option<Value>,
    /// Why its hooks do not run. The row's reason is about its other parts.
    hooks_off: Option<Reason>,
    rank: Rank,
    /// Whether it comes from `--plugin-dir`, so that its agents beat those of a plugin of its name.
    of_flag: bool,
    /// Whether its skills and commands load: not for a record that names no folder.
    gives_skills: bool,
    /// Its folder without links, unless it is missing.
    real: Option<PathBuf>,
    manifest: ManifestFile,
    manifest_path: Option<PathBuf>,
    /// Its entry in a directory marketplace, and that catalog's path. Only the servers count.
    catalog_entry: Option<(ManifestFile, PathBuf)>,
}

impl Plugin {
    /// A plugin of which nothing has been read. `marketplace` is empty if it has none.
    fn without_folder(name: &str, marketplace: &str, path: &Path, off: Option<Reason>) -> Self {
        let row = ResolvedPlugin {
            id: if marketplace.is_empty() { name.to_owned() } else { format!("{name}@{marketplace}") },
            name: name.to_owned(),
            marketplace: (!marketplace.is_empty()).then(|| marketplace.to_owned()),
            version: None,
            path: path.to_owned(),
            status: Status::of(&off),
            reason: off.clone(),
        };
        Self {
            row,
            in_place: false,
            installed_from: None,
            hooks_off: off,
            rank: Rank::Low,
            of_flag: false,
            gives_skills: true,
            real: None,
            manifest: ManifestFile::default(),
            manifest_path: None,
            catalog_entry: None,
        }
    }

    /// Reads the plugin's manifest. It needs none: its parts are then at their default places
    /// (cases/plugins/manifest-missing-or-broken).
    fn open(reader: &mut Reader<'_>, name: &str, marketplace: &str, folder: &Path, off: Option<Reason>) -> Self {
        if !reader.is_folder(folder) {
            let reason = off.unwrap_or_else(|| note_missing_folder(reader, name, folder));
            return Self::without_folder(name, marketplace, folder, Some(reason));
        }
        let (manifest, manifest_path) =
            reader.reporting_if(off.is_none(), |reader| manifest::find(reader, folder)).unzip();
        let manifest = manifest.unwrap_or_default();
        let mut plugin = Self::without_folder(name, marketplace, folder, off.or_else(|| manifest.rejection.clone()));
        plugin.row.version = manifest.manifest.version.clone();
        Self { real: reader.real(folder), manifest, manifest_path, ..plugin }
    }

    fn switch_off(&mut self, reason: Reason) {
        self.row.reason = Some(reason);
        self.row.status = Status::of(&self.row.reason);
        self.hooks_off.clone_from(&self.row.reason);
    }
}

fn note_missing_folder(reader: &mut Reader<'_>, name: &str, folder: &Path) -> Reason {
    let message = format!("the folder of the plugin {} is missing", quoted(name));
    let reason = Reason::new(DiagnosticCode::MissingPath, &message).in_file(folder);
    reader.note(Site::file(folder), Fact::PluginFolderMissing { message });
    reason
}
