//! Holds this checkout's generated files and public API against its source.

use std::fs;

use xtask::{Core, orphans, root};

fn core() -> Core {
    Core::read(&root()).unwrap()
}

#[test]
fn generated_files_are_fresh() {
    let files = core().generate(&root()).unwrap();
    let is_stale = |path: &&std::path::PathBuf| {
        fs::read_to_string(path).ok().map(|text| text.replace("\r\n", "\n")).as_ref() != files.get(*path)
    };
    let stale: Vec<_> = files.keys().filter(is_stale).cloned().chain(orphans(&root(), &files)).collect();
    assert!(stale.is_empty(), "run `make generate`: {stale:#?}");
}

#[test]
fn every_public_operation_is_in_the_bindings() {
    let unbound = core().unbound_operations();
    assert!(unbound.is_empty(), "add these to kendex-copilot/src/bridge/operations/: {unbound:#?}");
}

#[test]
fn no_type_of_a_dependency_is_public() {
    let lock = fs::read_to_string(root().join("Cargo.lock")).unwrap().replace('-', "_");
    let packages = lock.lines().filter_map(|line| line.strip_prefix("name = \"")?.strip_suffix('"'));
    // serde's traits are the one exception.
    let dependencies: Vec<_> = packages.filter(|name| *name != "serde").collect();
    assert!(dependencies.contains(&"serde_json"));
    assert_eq!(core().exposed_types(&dependencies), [""; 0]);
}

#[test]
fn the_npm_package_has_the_version_of_the_crates() {
    let package = fs::read_to_string(root().join("package.json")).unwrap();
    assert!(package.contains(concat!("\"version\": \"", env!("CARGO_PKG_VERSION"), "\"")));
}
