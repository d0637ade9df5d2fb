//! The files that a call of `apply_patch` changes.

const PATCH_HEADERS: [&str; 4] = ["*** Add File:", "*** Update File:", "*** Delete File:", "*** Move to:"];

/// CLI 1.0.102 also ends a line at a lone CR, and trims it before it looks for a header.
pub(crate) fn patched_paths(patch: &str) -> impl Iterator<Item = &str> {
    patch.split(['\n', '\r']).filter_map(|line| {
        let line = line.trim_start_matches(is_space);
        Some(PATCH_HEADERS.iter().find_map(|header| line.strip_prefix(header))?.trim_matches(is_space))
    })
}

/// What JavaScript's `trim` removes.
pub(crate) fn is_space(character: char) -> bool {
    character.is_whitespace() || character == '\u{feff}'
}
