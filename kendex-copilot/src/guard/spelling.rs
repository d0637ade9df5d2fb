//! The many spellings of one path: with `..`, through links, in another letter case, or from `~`.

use std::path::{Path, PathBuf};

use crate::files::{self, FileSystem};
use crate::paths::normalize;
use crate::{Error, Options, Result, limits};

/// A path's names as the most lenient file system sees them: without case, a stream's name, or trailing dots and spaces.
pub(super) type Names = Vec<String>;

pub(super) fn names_of(path: &Path) -> Names {
    let lenient = |name: &str| match name.split(':').next().unwrap_or(name).trim_end_matches(['.', ' ']) {
        name if name.is_ascii() => name.to_ascii_lowercase(),
        name => caseless::default_case_fold_str(name),
    };
    path.iter().map(|name| lenient(&name.to_string_lossy())).collect()
}

/// Following links costs a call for each folder, and a guard that runs out of time fails open.
pub(super) fn check_length(path: &Path) -> Result<()> {
    if path.as_os_str().len() <= limits::PATH_BYTES && path.iter().count() <= limits::NESTING {
        return Ok(());
    }
    Err(Error::limit(format!("a path is over {} bytes or {} folders long", limits::PATH_BYTES, limits::NESTING)))
}

/// Each place that `path`, taken from `cwd`, may lead to.
pub(super) fn readings(files: &dyn FileSystem, path: &Path, cwd: &Path, options: &Options) -> Result<Vec<Names>> {
    check_length(path)?;
    let mut readings = Vec::new();
    for spelling in spellings(path, cwd, options) {
        // The patch tool drops `..` before it follows links; the system follows links first.
        let joined = cwd.join(spelling);
        let lexical = normalize(&joined);
        readings.extend([names_of(&lexical), names_of(&locate(files, &lexical))]);
        readings.extend((joined != lexical).then(|| names_of(&locate(files, &joined))));
    }
    readings.dedup();
    Ok(readings)
}

/// [`files::locate`], which finds the part that exists by halving, since the model chooses how deep the path is.
pub(super) fn locate(files: &dyn FileSystem, path: &Path) -> PathBuf {
    let ancestors: Vec<_> = path.ancestors().collect();
    let existing = ancestors.get(ancestors.partition_point(|ancestor| files.kind(ancestor).is_err()));
    let located =
        existing.and_then(|existing| Some(files::locate(files, existing).join(path.strip_prefix(existing).ok()?)));
    normalize(located.as_deref().unwrap_or(path))
}

/// The path as it stands, and as a shell, Windows or an editor would take it.
fn spellings(path: &Path, cwd: &Path, options: &Options) -> Vec<PathBuf> {
    let text = path.to_string_lossy();
    let slashed = PathBuf::from(text.replace('\\', "/"));
    let (home, config) = (options.home_folder(cwd), options.config_folder(cwd));
    let variables =
        [("~", &home), ("$HOME", &home), ("${HOME}", &home), ("$COPILOT_HOME", &config), ("${COPILOT_HOME}", &config)];
    let expanded =
        variables.iter().find_map(|(name, folder)| Some(folder.as_ref()?.join(slashed.strip_prefix(name).ok()?)));
    let from_url = text.starts_with("file:").then(|| url::Url::parse(&text).ok()?.to_file_path().ok()).flatten();
    let mut spellings: Vec<_> = [path.to_owned(), slashed].into_iter().chain(expanded).chain(from_url).collect();
    spellings.dedup();
    spellings
}
