//! Finds the plugins of a marketplace, and reads their manifests.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use crate::files::{Disk, FileKind, FileSystem};
use crate::locations::{self, ConfigKind, Scope};
use crate::model::keys::plugins::is_name;
use crate::model::{PluginManifest, parse_plugin_manifest};
use crate::paths::PACKAGES;
use crate::{Diagnostic, DiagnosticCode, Error, ErrorCode, Result, limits};

/// How far below a marketplace a plugin is looked for, as in `plugins/TEAM/NAME`.
const DEPTH: usize = 3;

pub(super) struct Plugin {
    pub(super) name: String,
    /// Its real folder.
    pub(super) folder: PathBuf,
    pub(super) manifest: PluginManifest,
}

/// The plugins in the `named` folders, or with none, all below the marketplace's. `left_out` gets the unusable ones.
pub(super) fn find(
    marketplace: &Path,
    named: &[PathBuf],
    listed: impl Iterator<Item = PathBuf>,
    left_out: &mut Vec<Diagnostic>,
) -> Result<Vec<Plugin>> {
    let folders = match named {
        // The catalog may list one that the search does not reach.
        [] => {
            let listed = listed.filter(|folder| folder.starts_with(marketplace) && manifests(folder).next().is_some());
            Vec::from_iter(BTreeSet::from_iter(search(marketplace)?.into_iter().chain(listed)))
        }
        _ => named.iter().map(|folder| inside(marketplace, folder)).collect::<Result<_>>()?,
    };
    if folders.len() > limits::ENTRIES_PER_FILE {
        let message = format!("a catalog lists at most {} plugins", limits::ENTRIES_PER_FILE);
        return Err(Error::new(ErrorCode::LimitExceeded, message));
    }
    Ok(folders
        .into_iter()
        .filter_map(|folder| read(marketplace, folder).map_err(|cause| left_out.push(cause)).ok())
        .collect())
}

fn inside(marketplace: &Path, named: &Path) -> Result<PathBuf> {
    let path = marketplace.join(named);
    let real = Disk.canonicalize(&path).map_err(|error| Error::io(&path, &error))?;
    if !real.starts_with(marketplace) {
        return Err(Error::invalid(format!(
            "{} is outside the marketplace, so Copilot would not load it",
            real.display()
        ))
        .at(path));
    }
    Ok(real)
}

/// The topmost folders with a manifest. Links and hidden folders are not entered.
fn search(marketplace: &Path) -> Result<Vec<PathBuf>> {
    let (mut found, mut pending) = (Vec::new(), vec![(marketplace.to_owned(), 0)]);
    let mut searched = 0;
    while let Some((folder, depth)) = pending.pop() {
        let is_plugin = manifests(&folder).next().is_some();
        if depth < DEPTH && (depth == 0 || !is_plugin) {
            let entries = Disk.list(&folder).map_err(|error| Error::io(&folder, &error))?.into_iter();
            let names = entries.filter(|(_, kind)| *kind == FileKind::Directory).map(|(name, _)| name);
            let names = names.filter(|name| !name.as_encoded_bytes().starts_with(b".") && name != PACKAGES);
            pending.extend(names.map(|name| (folder.join(name), depth + 1)));
        }
        found.extend(is_plugin.then_some(folder));
        searched += 1;
        if searched > limits::SCAN_ENTRIES {
            let message = format!("the marketplace has over {} folders: name its plugins", limits::SCAN_ENTRIES);
            return Err(Error::new(ErrorCode::LimitExceeded, message));
        }
    }
    Ok(found)
}

fn manifests(folder: &Path) -> impl Iterator<Item = PathBuf> {
    locations::of(ConfigKind::Plugin, Scope::Plugin).map(|manifest| manifest.under(folder)).filter(|path| path.exists())
}

/// The first manifest that parses counts (cases/plugins/manifest-missing-or-broken).
fn read(marketplace: &Path, folder: PathBuf) -> Result<Plugin, Diagnostic> {
    let parse = |path: PathBuf| {
        let text = String::from_utf8(Disk.read_within(&path, marketplace, limits::DEFINITION_BYTES).ok()?).ok()?;
        parse_plugin_manifest(&text).value
    };
    let not_listed =
        |code, why: &str| Diagnostic::warning(code, format!("{why}, so it is not listed")).in_file(&folder);
    let Some(manifest) = manifests(&folder).find_map(parse) else {
        let cause = not_listed(DiagnosticCode::MissingPath, "the folder has no manifest that Copilot can read");
        return Err(cause.with_fix("Add a `plugin.json` in strict JSON."));
    };
    let name = manifest.name.as_deref().or_else(|| folder.file_name()?.to_str()).filter(|name| is_name(name));
    let Some(name) = name.map(String::from) else {
        let cause = not_listed(DiagnosticCode::InvalidName, "a catalog would not accept the plugin's name");
        return Err(cause.with_fix("Give it a `name` of 1 to 64 letters, digits, `-` and `.`."));
    };
    Ok(Plugin { name, folder, manifest })
}
