//! Path arithmetic that never touches the disk.

use std::ffi::OsStr;
use std::path::{Component, Path, PathBuf};

/// The folder in which npm and its kin put packages.
pub(crate) const PACKAGES: &str = "node_modules";

/// Where Python's tools install a project's packages.
pub(crate) const ENVIRONMENT: &str = ".venv";

/// The folders that a package manager fills, and that people delete and fill again as ordinary work.
pub(crate) const INSTALLED: [&str; 3] = [PACKAGES, ENVIRONMENT, "venv"];

/// The outermost such folder at or above this path, unless the session works in that.
pub(crate) fn in_packages<'p>(path: &'p Path, cwd: &Path) -> Option<&'p Path> {
    path.ancestors()
        .take_while(|folder| !cwd.starts_with(folder))
        .filter(|folder| INSTALLED.iter().any(|name| folder.ends_with(name)))
        .last()
}

/// Whether a search of a checkout passes over a folder with this name, since it holds nothing of the authors'.
pub(crate) fn is_never_searched(name: impl AsRef<OsStr>) -> bool {
    name.as_ref() == ".git" || name.as_ref() == PACKAGES
}

/// Whether this starts as `C:` does, on any platform.
pub(crate) fn has_drive(text: &str) -> bool {
    text.get(1..2) == Some(":")
}

/// The last name, unless a slash follows it. The system would then follow a link of that name.
pub(crate) fn entry_name(path: &Path) -> Option<&OsStr> {
    path.file_name().filter(|name| path.as_os_str().as_encoded_bytes().ends_with(name.as_encoded_bytes()))
}

/// Removes `.`, `..` and doubled or trailing separators, without following links.
pub(crate) fn normalize(path: impl AsRef<Path>) -> PathBuf {
    let mut normal = PathBuf::with_capacity(path.as_ref().as_os_str().len());
    for component in path.as_ref().components() {
        let last = || normal.components().next_back();
        match component {
            Component::CurDir => {}
            Component::ParentDir if last() == Some(Component::RootDir) => {}
            Component::ParentDir if matches!(last(), Some(Component::Normal(_))) => drop(normal.pop()),
            _ => normal.push(component),
        }
    }
    normal
}

/// `relative` joined to `base`, with the system's separator in place of each `/`.
pub(crate) fn below(base: &Path, relative: &str) -> PathBuf {
    // Joining nothing would leave a slash at the end.
    if relative.is_empty() { base.into() } else { base.join(relative.replace('/', std::path::MAIN_SEPARATOR_STR)) }
}

/// `path` as seen from the folder `base`, with `..` where it lies outside. Both are absolute and normal.
pub(crate) fn way_from(base: &Path, path: &Path) -> PathBuf {
    let way =
        |(steps, above): (usize, &Path)| Some(Path::new(&"../".repeat(steps)).join(path.strip_prefix(above).ok()?));
    base.ancestors().enumerate().find_map(way).unwrap_or_else(|| path.into())
}

/// `path` below `base`, with `/` between its parts on every platform.
pub(crate) fn relative_text(path: &Path, base: &Path) -> Option<String> {
    // Most are written as `base` and then plain names, and need not be taken apart.
    let written = path
        .to_str()
        .zip(base.to_str())
        .and_then(|(path, base)| path.strip_prefix(base)?.strip_prefix('/').filter(|_| !base.is_empty()));
    if let Some(rest) = written.filter(|rest| cfg!(unix) && rest.split('/').all(|name| !matches!(name, "" | "."))) {
        return Some(rest.into());
    }
    let parts: Option<Vec<_>> = path.strip_prefix(base).ok()?.iter().map(|part| part.to_str()).collect();
    Some(parts?.join("/"))
}
