//! One plugin, with its manifest.

use std::path::{Path, PathBuf};

use super::manifest;
use crate::diagnostic::quoted;
use crate::model::plugin::ManifestFile;
use crate::resolve::facts::{Fact, Site};
use crate::resolve::reader::Reader;
use crate::{DiagnosticCode, Reason, ResolvedPlugin, Status, Value};

/// How a plugin's skills, commands and servers fare against others of their name.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::resolve) enum Rank {
    /// Its skills beat the user's own, and its commands and servers those of other plugins
    /// (cases/plugins/dir-beats-installed-twin, cases/plugins/commands-flag-first).
    High,
    Low,
}

pub(in crate::resolve) struct Plugin {
    pub(in crate::resolve) row: ResolvedPlugin,
    /// Whether it loads in place, from a directory marketplace.
    pub(in crate::resolve) in_place: bool,
    /// The `source` of its record.
    pub(in crate::resolve) installed_from: Option<Value>,
    /// Why its hooks do not run. The row's reason is about its other parts.
    pub(super) hooks_off: Option<Reason>,
    pub(super) rank: Rank,
    /// Whether it comes from `--plugin-dir`, so that its agents beat those of a plugin of its name.
    pub(super) of_flag: bool,
    /// Whether its skills and commands load: not for a record that names no folder.
    pub(super) gives_skills: bool,
    /// Its folder without links, unless it is missing.
    pub(super) real: Option<PathBuf>,
    pub(super) manifest: ManifestFile,
    pub(super) manifest_path: Option<PathBuf>,
    /// Its entry in a directory marketplace, and that catalog's path. Only the servers count.
    pub(super) catalog_entry: Option<(ManifestFile, PathBuf)>,
}

impl Plugin {
    /// A plugin of which nothing has been read. `marketplace` is empty if it has none.
    pub(super) fn without_folder(name: &str, marketplace: &str, path: &Path, off: Option<Reason>) -> Self {
        let row = ResolvedPlugin {
            id: if marketplace.is_empty() { name.to_owned() } else { format!("{name}@{marketplace}") },
            name: name.to_owned(),
            marketplace: (!marketplace.is_empty()).then(|| marketplace.to_owned()),
            version: None,
            path: path.to_owned(),
            status: Status::of(&off),
            reason: off.clone(),
            digests: Default::default(),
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
    pub(super) fn open(
        reader: &mut Reader<'_>,
        name: &str,
        marketplace: &str,
        folder: &Path,
        off: Option<Reason>,
    ) -> Self {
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

    pub(super) fn switch_off(&mut self, reason: Reason) {
        self.row.reason = Some(reason);
        self.row.status = Status::of(&self.row.reason);
        self.hooks_off.clone_from(&self.row.reason);
    }
}

fn note_missing_folder(reader: &mut Reader<'_>, name: &str, folder: &Path) -> Reason {
    let message = format!("the folder of the plugin {} is missing", quoted(name));
    let reason = Reason::new(DiagnosticCode::MissingPath, &message).in_file(folder);
    let advice = "Install the plugin again.".into();
    reader.note(Site::file(folder), Fact::PluginFolderMissing { message, advice, edit: None });
    reason
}
