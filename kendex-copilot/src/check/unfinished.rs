//! Finds the writes that have not finished, by the marker that each keeps in its folder.

use std::path::{Path, PathBuf};

use crate::checkout::Checkout;
use crate::files::{FileKind, FileSystem};
use crate::limits::CHECKED_FOLDERS;
use crate::locations::SKILL_FILE;
use crate::write::WRITE_MARKER;
use crate::{Diagnostic, DiagnosticCode};

/// One finding for each such write in `dir`, around it or inside it. A marker counts even if git ignores it.
pub(super) fn find(files: &dyn FileSystem, checkout: &Checkout<'_>, dir: &Path) -> Vec<Diagnostic> {
    let folders = dir.ancestors().skip(1).map(Path::to_owned).chain(folders_in(checkout, dir));
    folders.map(|folder| folder.join(WRITE_MARKER)).filter(|marker| files.kind(marker).is_ok()).map(finding).collect()
}

/// A write may have been asked for in any folder, also in one that is no part of the repository yet.
fn folders_in(checkout: &Checkout<'_>, dir: &Path) -> Vec<PathBuf> {
    let (mut folders, mut pending) = (Vec::new(), vec![dir.to_owned()]);
    while let Some(folder) = pending.pop().filter(|_| folders.len() < CHECKED_FOLDERS) {
        let entries = checkout.list(&folder).unwrap_or_default();
        let has = |wanted: &str| entries.iter().any(|(name, _)| name == wanted);
        // Neither a skill nor another repository holds a part of this one.
        if folder == dir || !(has(SKILL_FILE) || (checkout.is_in_git && has(".git"))) {
            let subfolders = entries.iter().filter(|(_, kind)| *kind == FileKind::Directory).map(|(name, _)| name);
            pending
                .extend(subfolders.filter(|name| !crate::paths::is_never_searched(name)).map(|name| folder.join(name)));
        }
        folders.push(folder);
    }
    folders
}

fn finding(marker: PathBuf) -> Diagnostic {
    let message = "a fix, edit or install in this folder has not finished, so its files may be only half written";
    let fix = "Run `kendex-copilot undo` or `check --fix` to roll it back. If it was made by another user or in \
               another copy of the folder, look over the files and delete this one.";
    Diagnostic::error(DiagnosticCode::Interrupted, message).in_file(marker).with_fix(fix)
}
