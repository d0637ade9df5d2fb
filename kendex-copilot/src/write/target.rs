//! Finds the folders that a plan is made for.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use super::outcome::InstallTarget;
use crate::files::{Disk, FileKind, FileSystem, locate};
use crate::scope::InstallScope;
use crate::{Error, Options, Result};

/// The target of a scope, for a CLI that starts in `dir`. `data_folder` is the caller's choice, if it has made one.
pub(crate) fn find(
    dir: &Path,
    scope: InstallScope,
    data_folder: Option<&Path>,
    options: &Options,
) -> Result<InstallTarget> {
    let dir = real_folder(dir, scope)?;
    let home = options.home_folder(&dir);
    let no_home = || Error::invalid("writing needs a home folder, or for a project a data folder");
    let data_folder = match data_folder {
        Some(folder) => std::path::absolute(folder).map_err(|error| Error::io(folder, &error))?,
        None => default_data_folder(home.as_deref(), options).ok_or_else(no_home)?,
    };
    let (root, copilot_folder) = match scope {
        InstallScope::Project | InstallScope::Plugin => (dir.clone(), dir.join(scope.copilot_folder())),
        InstallScope::Global => home.clone().zip(options.config_folder(&dir)).ok_or_else(no_home)?,
    };
    // A checkout must not be able to bring a journal with it. A project that holds the home folder is the user's own.
    let is_in_project = |path: &Path| scope != InstallScope::Global && locate(&Disk, path).starts_with(&root);
    if is_in_project(&data_folder) && !home.as_deref().is_some_and(is_in_project) {
        return Err(Error::invalid("the data folder must be outside the project").at(data_folder));
    }
    if let Some(folder) = [&root, &copilot_folder, &data_folder].into_iter().find(|folder| folder.to_str().is_none()) {
        return Err(Error::invalid(format!("the path {} is not UTF-8", folder.display())).at(folder));
    }
    let dir = Some(dir).filter(|dir| dir.to_str().is_some());
    Ok(InstallTarget { root, copilot_folder, data_folder, cli_version: options.cli_version, dir })
}

fn real_folder(dir: &Path, scope: InstallScope) -> Result<PathBuf> {
    let real = match Disk.canonicalize(dir) {
        // A plugin is a product of the install, so its folder need not exist yet.
        Err(error) if error.kind() == ErrorKind::NotFound && scope == InstallScope::Plugin && !dir.is_symlink() => {
            return Ok(locate(&Disk, &std::path::absolute(dir).map_err(|error| Error::io(dir, &error))?));
        }
        real => real.map_err(|error| Error::io(dir, &error))?,
    };
    if Disk.kind(&real).ok() != Some(FileKind::Directory) {
        return Err(Error::invalid(format!("{} is not a folder", real.display())).at(real));
    }
    Ok(real)
}

fn default_data_folder(home: Option<&Path>, options: &Options) -> Option<PathBuf> {
    let data_home = options.variable("XDG_DATA_HOME").map(PathBuf::from).filter(|folder| folder.is_absolute());
    Some(data_home.or_else(|| Some(home?.join(".local").join("share")))?.join("kendex-copilot"))
}
