//! Builds a marketplace's catalog from the folders of its plugins, or brings one up to date.

mod catalog;
mod plugins;

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use catalog::CatalogText;
use serde::{Deserialize, Serialize};

use super::files::{differences, left_alone};
use super::outcome::{EditPlan, EditTarget};
use super::writing;
use crate::files::{Disk, FileSystem};
use crate::locations::{self, ConfigKind, GITHUB_CATALOG, Scope};
use crate::paths::normalize;
use crate::scope::{InstallScope, name_after_folder};
use crate::write::{default_wait_ms, target};
use crate::{Error, FileEdit, Options, Reason, Result, Severity, limits};

/// A marketplace whose catalog is to list its plugins.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct MarketplaceRequest {
    /// The marketplace's folder.
    pub dir: PathBuf,
    /// The folders of the plugins to add or update, from `dir`. With none, all the plugins below `dir` are.
    #[serde(default)]
    pub plugins: Vec<PathBuf>,
    /// Its name. The default is the one that the catalog has, or else that of the folder.
    pub name: Option<String>,
    /// The name of whoever keeps it. The default is the one that the catalog has, or else the marketplace's name.
    pub owner: Option<String>,
    /// Where journals and the trash are kept, as for an install.
    pub data_folder: Option<PathBuf>,
    /// How long an apply waits for another writer, in milliseconds.
    #[serde(default = "default_wait_ms")]
    pub wait_ms: u32,
}

impl MarketplaceRequest {
    /// A request to list all the plugins below `dir`.
    pub fn new(dir: impl Into<PathBuf>) -> Self {
        let (plugins, wait_ms) = (Vec::new(), default_wait_ms());
        Self { dir: dir.into(), plugins, name: None, owner: None, data_folder: None, wait_ms }
    }
}

/// Plans a catalog that lists the request's plugins, for [`apply_edits`](super::apply_edits) to write. It only reads.
///
/// Each entry gets its name, version and description from the plugin's manifest. Everything else in an existing catalog
/// stays as it is, except an entry whose folder is gone. A plugin that cannot be listed is left out with a warning,
/// and the plan then does not take effect in full.
///
/// # Errors
///
/// If a folder does not exist or lies outside the marketplace, or if Copilot would not accept the catalog.
pub fn plan_marketplace(request: &MarketplaceRequest, options: &Options) -> Result<EditPlan> {
    let marketplace = target::find(&request.dir, InstallScope::Project, request.data_folder.as_deref(), options)?;
    let folder = &marketplace.root;
    let (path, old) = existing_catalog(folder)?;
    let folder_name = folder.file_name().unwrap_or_default().to_string_lossy();
    let name = request.name.clone().unwrap_or_else(|| name_after_folder(&folder_name));

    let mut catalog = CatalogText::open(&path, old.as_deref(), &name, folder)?;
    catalog.rename(request.name.as_deref(), request.owner.as_deref())?;
    let mut diagnostics = Vec::new();
    let plugins = plugins::find(folder, &request.plugins, catalog.folders(), &mut diagnostics)?;
    let new = catalog.list(plugins, &mut diagnostics)?;

    let old = old.unwrap_or_default();
    let edits = Vec::from_iter((old != new).then(|| FileEdit::replacing(&path, &old, differences(&old, &new))));
    let reason = diagnostics.iter().find(|found| found.severity != Severity::Info).map(Reason::of);
    let target = EditTarget { project: Some(marketplace), user: None, wait_ms: request.wait_ms };
    writing::plan(edits, reason, diagnostics, Some(target))
}

/// The catalog that Copilot reads, with its text. If there is none, the path for a new one.
fn existing_catalog(folder: &Path) -> Result<(PathBuf, Option<String>)> {
    for path in locations::of(ConfigKind::Marketplace, Scope::Marketplace).map(|file| normalize(file.under(folder))) {
        match Disk.read_within(&path, folder, limits::FILE_BYTES).map(String::from_utf8) {
            Ok(Ok(text)) => return Ok((path, Some(text))),
            Ok(Err(_)) => return Err(left_alone(&path, "it is not UTF-8")),
            Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {}
            Err(error) => return Err(Error::io(&path, &error)),
        }
    }
    Ok((normalize(GITHUB_CATALOG.under(folder)), None))
}
