//! Names and paths that are safe as file names on every platform.

use crate::{Diagnostic, DiagnosticCode, limits};

/// Appended to a file's name to switch it off.
pub(crate) const DISABLED: &str = ".disabled";
/// The file that an install writes in a folder before it renames it into place.
pub(crate) const TEMPORARY: &str = ".kendex-copilot.tmp";
/// The name of the item that a plugin's manifest is.
pub(crate) const MANIFEST: &str = "plugin";

/// The name of a plugin or a marketplace that is given none.
pub(crate) fn name_after_folder(folder_name: &str) -> String {
    let words = folder_name.replace(|letter: char| !letter.is_ascii_alphanumeric(), " ");
    kebab_name(words.trim()).unwrap_or_else(|_| "plugin".into())
}

/// The lower-kebab form of a declared name: `Team/Code Review` is `team-code-review`.
pub(crate) fn kebab_name(name: &str) -> Result<String, Diagnostic> {
    let is_part = |part: &str| {
        part.starts_with(|first: char| first.is_ascii_alphanumeric())
            && part.chars().all(|letter| letter.is_ascii_alphanumeric() || " -_.:".contains(letter))
    };
    let words = name.split(|letter: char| !letter.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    let kebab = words.collect::<Vec<_>>().join("-").to_ascii_lowercase();
    if name.split('/').all(is_part) && kebab.len() <= limits::DECLARED_NAME_BYTES && !is_windows_device(&kebab) {
        return Ok(kebab);
    }
    let fix = format!(
        "Use at most {} ASCII letters, digits and hyphens, with `/` after a namespace.",
        limits::DECLARED_NAME_BYTES
    );
    Err(Diagnostic::error(DiagnosticCode::InvalidName, format!("{name:.100?} cannot name a file")).with_fix(fix))
}

fn is_windows_device(name: &str) -> bool {
    matches!(name.as_bytes(), b"con" | b"prn" | b"aux" | b"nul")
        || matches!(name.as_bytes(), [b'c', b'o', b'm', b'1'..=b'9'] | [b'l', b'p', b't', b'1'..=b'9'])
}

/// Whether `path`, with `/` between its parts, stays below the folder that it is joined to, on every platform.
pub(crate) fn is_plain_path(path: &str) -> bool {
    let is_plain = |part: &str| {
        (1..=255 - DISABLED.len()).contains(&part.strip_suffix(DISABLED).unwrap_or(part).len())
            && !part.ends_with(['.', ' '])
            && !part.contains(|letter: char| letter.is_control() || "\\:".contains(letter))
            && !part.eq_ignore_ascii_case(".git")
            && !part.eq_ignore_ascii_case(TEMPORARY)
    };
    path.len() <= limits::INSTALL_PATH_BYTES
        && path.split('/').count() <= limits::INSTALL_PATH_PARTS
        && path.split('/').all(is_plain)
}

/// Whether this path lies in, or is, something that a tool writes on its own and can write again.
pub(crate) fn is_cache(path: &str) -> bool {
    const NAMES: [&str; 7] =
        ["__pycache__", ".pytest_cache", ".mypy_cache", ".ruff_cache", ".eslintcache", ".DS_Store", "Thumbs.db"];
    path.split('/').any(|part| NAMES.contains(&part)) || path.ends_with(".pyc")
}
