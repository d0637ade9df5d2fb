//! A repository that builds a plugin or a collection from its own items has each slip twice, and mends it once.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use crate::locations::PROJECT_FOLDER;
use crate::{Diagnostic, Severity};

/// Makes a note of each warning that the project's own item of that name has too.
///
/// `findings` are what the exceptions leave, so that the check still fails for that item.
pub(super) fn once_for_each_item(root: &Path, findings: &mut [Diagnostic]) {
    let own = root.join(PROJECT_FOLDER);
    let is_own = |found: &&Diagnostic| found.path.as_ref().is_some_and(|path| path.starts_with(&own));
    let of_project: HashSet<_> = findings.iter().filter(is_own).filter_map(slip_of).collect();
    let is_of_a_project = |path: &Path| {
        path.strip_prefix(root).is_ok_and(|inside| inside.iter().any(|name| name.as_encoded_bytes().starts_with(b".")))
    };
    for found in findings.iter_mut().filter(|found| !found.path.as_deref().is_some_and(is_of_a_project)) {
        if slip_of(found).is_some_and(|slip| of_project.contains(&slip)) {
            found.message += &format!(" (a note, since the item of this name in `{PROJECT_FOLDER}` has the warning)");
            found.severity = Severity::Info;
        }
    }
}

/// A skill is known by its folder, so that counts with the file's name.
fn slip_of(found: &Diagnostic) -> Option<(PathBuf, Option<u32>, String)> {
    let path = found.path.as_deref().filter(|path| path.extension().is_some_and(|ending| ending == "md"))?;
    let item = path.strip_prefix(path.parent()?.parent()?).ok()?;
    (found.severity == Severity::Warning).then(|| (item.into(), found.line, found.message.clone()))
}
