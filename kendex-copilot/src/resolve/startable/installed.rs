//! The line with which this library registers an installed script. It is too clever to be followed as any other is.
//!
//! `render/command.rs` writes it, and `a_script_that_was_installed_is_examined_too` holds the two together.

use std::path::{Path, PathBuf};

const FINDS_IN_PROJECT: &str = "d=${COPILOT_HOOK_DIR:-$PWD}; until s=$d/";

/// A line that starts the same script in the same way, and the folder that its path starts at, if it is relative.
pub(super) fn plain_line(line: &str, hook_file: &Path) -> Option<(String, Option<PathBuf>)> {
    let (script, rest, folder) = match line.strip_prefix(FINDS_IN_PROJECT) {
        Some(rest) => {
            let (script, rest) = rest.split_once("; ")?;
            let hooks_folder = Path::new(script).parent()?;
            let project = hook_file.ancestors().find(|folder| hook_file.starts_with(folder.join(hooks_folder)))?;
            (script, rest, Some(project.to_owned()))
        }
        None => {
            let (script, rest) = line.strip_prefix("s=")?.split_once("; ")?;
            let is_ours = ["{ e=$({ o=$(", "exec ", "command -v node "].iter().any(|start| rest.starts_with(start));
            (is_ours.then_some(script)?, rest, None)
        }
    };
    let ways =
        [(r#""$BASH" "$s""#, "."), (r#"exec node "$s""#, "node"), (r#"o=$("$s""#, "exec"), (r#"exec "$s""#, "exec")];
    let (_, runner) = ways.iter().find(|(written, _)| rest.contains(written))?;
    Some((format!("{runner} {script}"), folder))
}
