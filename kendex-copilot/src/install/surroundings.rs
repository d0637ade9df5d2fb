//! What the folder around an installed item does to its scripts.

use std::path::{Path, PathBuf};

use super::outcome::InstallItem;
use crate::diagnostic::quoted;
use crate::files::FileSystem;
use crate::git::Repository;
use crate::{Diagnostic, DiagnosticCode, Value, limits};

/// Node reads a `.js` file as the nearest `package.json` says, and that may now be the project's.
pub(super) fn wrong_module_type(item: &InstallItem, tree: &dyn FileSystem) -> Option<Diagnostic> {
    let read = |path: &Path| String::from_utf8(tree.read(path, limits::DEFINITION_BYTES).ok()?).ok();
    let is_for_node = |path: &&PathBuf| item.kind.starts_programs() && path.extension().is_some_and(|end| end == "js");
    item.paths.iter().filter(is_for_node).find_map(|script| {
        let mut packages = script.ancestors().skip(1).map(|folder| folder.join("package.json"));
        let (text, package) = packages.find_map(|path| Some((read(&path)?, path)))?;
        let says_module = serde_json::from_str::<Value>(&text).ok()?.get("type")?.as_str() == Some("module");
        let code = read(script).filter(|_| says_module && !item.paths.contains(&package))?;
        let is_common_js = ["require(", "module.exports"].iter().any(|mark| code.contains(mark));
        (is_common_js && !code.contains("createRequire")).then(|| {
            let message =
                format!("{} is CommonJS, but {} makes Node read it as a module", name(script), package.display());
            finding(item, message).in_file(script).with_fix("Give it the ending `.cjs`.")
        })
    })
}

/// A clone would get the item's command without this file.
pub(super) fn lost_in_clones(item: &InstallItem, repository: &Repository) -> Option<Diagnostic> {
    let (main, others) = item.paths.split_first()?;
    let lost = others.iter().find(|path| repository.ignores(path, false) && !repository.ignores(main, false))?;
    let message = format!("git ignores {}, so a clone would get the item without it", lost.display());
    Some(finding(item, message).with_fix("Make an exception in `.gitignore`, or rename it in the source."))
}

fn name(path: &Path) -> String {
    quoted(&path.file_name().unwrap_or_default().to_string_lossy())
}

fn finding(item: &InstallItem, message: String) -> Diagnostic {
    let code = if item.kind.is_server() { DiagnosticCode::ServerCannotStart } else { DiagnosticCode::HookCannotRun };
    Diagnostic::error(code, message)
}
