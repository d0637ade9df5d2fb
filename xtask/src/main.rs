//! `make generate` rewrites every generated file.

use std::fs;

use anyhow::Result;
use xtask::Core;

fn main() -> Result<()> {
    let root = &xtask::root();
    let core = Core::read(root)?;
    let files = core.generate(root)?;
    for orphan in xtask::orphans(root, &files) {
        fs::remove_file(orphan)?;
    }
    for (path, text) in &files {
        if fs::read_to_string(path).ok().as_ref() != Some(text) {
            fs::create_dir_all(path.parent().unwrap_or(root))?;
            fs::write(path, text)?;
        }
    }
    for name in core.unbound_operations() {
        eprintln!("warning: `{name}` is public, but neither in the operations table nor in a `rust_only!` list");
    }
    Ok(())
}
