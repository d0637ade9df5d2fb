//! `make generate` rewrites every generated file. The compatibility gate uses the other two commands.

use std::fs;
use std::path::Path;

use anyhow::{Result, bail};
use xtask::Core;

fn main() -> Result<()> {
    let core = Core::read(&xtask::root())?;
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    match arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        [] => generate(&core, &xtask::root()),
        ["generate-into", folder] => generate(&core, Path::new(folder)),
        ["print-caller"] => core.caller().map(|program| print!("{program}")),
        _ => bail!("usage: xtask [generate-into FOLDER | print-caller]"),
    }
}

fn generate(core: &Core, root: &Path) -> Result<()> {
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
