//! The shape of the installer's own source.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

fn source() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("src")
}

/// For each module in `folder`, the sibling modules that it names. `prefix` is the folder's path from the crate's root.
fn uses(folder: &Path, prefix: &str) -> BTreeMap<String, BTreeSet<String>> {
    let name_of = |path: &Path| path.file_stem().unwrap().to_str().unwrap().to_owned();
    let paths: Vec<_> = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    let modules: BTreeSet<_> = paths.iter().map(|path| name_of(path)).collect();
    let mut uses = BTreeMap::new();
    for path in paths.iter().filter(|path| name_of(path) != "mod") {
        let mut named = names_after(&code_below(path), prefix);
        // In a file `super` is this folder. In a subfolder it is so only in `mod.rs`.
        let own_file = if path.is_dir() { path.join("mod.rs") } else { path.clone() };
        named.extend(names_after(&code_below(&own_file), "super::"));
        for name in &named {
            assert!(modules.contains(name), "{} takes {name} from its parent: name its module", path.display());
        }
        named.remove(&name_of(path));
        uses.insert(name_of(path), named);
    }
    uses
}

/// The code of a file or a folder, without comments and tests.
fn code_below(path: &Path) -> String {
    if path.is_dir() {
        return fs::read_dir(path).unwrap().map(|entry| code_below(&entry.unwrap().path())).collect();
    }
    let text = fs::read_to_string(path).unwrap();
    let lines = text.lines().take_while(|line| *line != "mod tests {");
    lines.filter(|line| !line.trim_start().starts_with("//")).collect()
}

/// The first name of each path that follows `prefix`, also in a `{list}`.
fn names_after(code: &str, prefix: &str) -> BTreeSet<String> {
    let first_word = |text: &str| text.trim().chars().take_while(|c| c.is_alphanumeric() || *c == '_').collect();
    let paths = code.split(prefix).skip(1).flat_map(|rest| match rest.strip_prefix('{') {
        Some(list) => list.split('}').next().unwrap().split(',').collect(),
        None => vec![rest],
    });
    paths.map(first_word).filter(|name: &String| !name.is_empty()).collect()
}

#[test]
fn no_modules_of_the_installer_use_one_another_in_a_circle() {
    for folder in ["write", "edit", "install", "install/draft"] {
        let mut left = uses(&source().join(folder), &format!("crate::{}::", folder.replace('/', "::")));
        assert!(left.values().any(|used| !used.is_empty()));
        // A module that uses none of those that are left is in no circle.
        while let Some(free) = left.keys().find(|name| !left[*name].iter().any(|used| left.contains_key(used))).cloned()
        {
            left.remove(&free);
        }
        assert!(left.is_empty(), "a circle runs through {left:#?}");
    }
}

#[test]
fn a_check_needs_no_rendering_importing_or_installing() {
    let used = names_after(&code_below(&source().join("check")), "crate::");
    assert!(used.contains("edit") && !["render", "import", "install"].iter().any(|room| used.contains(*room)));
}
