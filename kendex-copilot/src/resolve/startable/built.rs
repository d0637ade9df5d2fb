//! Whether a build or an install plainly makes a path that git ignores. Any other such path is missing in a clone.

use std::path::Path;

use crate::limits::BUILD_FILE_BYTES;
use crate::paths::relative_text;
use crate::resolve::reader::Reader;
use crate::shell::script_ending;

/// Package managers fill these, with files of every kind.
const INSTALLED: [&str; 8] = ["node_modules", ".venv", "venv", "env", ".tox", "vendor", ".yarn", ".pixi"];
/// Compilers and bundlers fill these.
const OUTPUT: [&str; 8] = ["dist", "build", "_build", ".build", "out", ".output", "target", "obj"];
/// Files that say what a build makes.
const RECIPES: [&str; 7] =
    ["Makefile", "justfile", "Taskfile.yml", "package.json", "pyproject.toml", "CMakeLists.txt", "composer.json"];
/// A project with one of these compiles programs, which have no script's ending.
const OF_COMPILED_PROJECT: [&str; 4] = ["go.mod", "Cargo.toml", "CMakeLists.txt", "Package.swift"];

/// `top` is the folder of the project or the plugin that `path` lies in.
pub(super) fn is_plainly_built(reader: &mut Reader<'_>, top: &Path, path: &Path) -> bool {
    let Some(relative) = relative_text(path, top) else { return false };
    let lies_in = |folders: &[&str]| relative.split('/').any(|name| folders.contains(&name));
    let ending = script_ending(&relative);
    let compilers: &[&str] = match ending {
        Some("jar" | "dll") => return true,
        Some("js" | "mjs" | "cjs") => &["tsconfig.json"],
        None => &OF_COMPILED_PROJECT,
        Some(_) => &[],
    };
    // People keep shell scripts of their own in a folder called `build`.
    if lies_in(&INSTALLED) || (lies_in(&OUTPUT) && !matches!(ending, Some("sh" | "bash" | "ps1"))) {
        return true;
    }
    path.ancestors().skip(1).take_while(|folder| folder.starts_with(top)).any(|folder| {
        compilers.iter().any(|name| reader.exists(&folder.join(name))) || has_recipe_for(reader, folder, path)
    })
}

fn has_recipe_for(reader: &mut Reader<'_>, folder: &Path, path: &Path) -> bool {
    let Some(relative) = relative_text(path, folder) else { return false };
    let mut recipes = RECIPES.iter().filter_map(|name| reader.first_bytes(&folder.join(name), BUILD_FILE_BYTES));
    recipes.any(|recipe| String::from_utf8_lossy(&recipe).contains(&relative))
}
