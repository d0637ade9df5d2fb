//! Lists of paths in the syntax of `.gitignore`.

use gix_ignore::glob::Pattern;
use gix_ignore::glob::pattern::Case;
use gix_ignore::glob::wildmatch;

use crate::limits::{GLOB_BRACES, PATTERN_BYTES};

pub(crate) struct Patterns {
    lines: Vec<Pattern>,
    case: Case,
}

impl Patterns {
    /// As in git, a malformed line matches nothing.
    pub(crate) fn new<'a>(lines: impl IntoIterator<Item = &'a str>) -> Self {
        Self::read(Vec::from_iter(lines).join("\n").as_bytes(), Case::Sensitive)
    }

    pub(super) fn read(list: &[u8], case: Case) -> Self {
        let lines = gix_ignore::parse(list, false).map(|(pattern, ..)| pattern);
        Self { lines: lines.filter(is_within_limits).collect(), case }
    }

    /// Git itself takes an open `[` in silence, and matches nothing with it.
    pub(crate) fn is_valid(line: &str) -> bool {
        let has_open_bracket = line.replace("\\[", "").rsplit_once('[').is_some_and(|(_, rest)| !rest.contains(']'));
        Self::new([line]).lines.len() == 1 && !has_open_bracket
    }

    /// Whether the last line that matches this path names it or takes it back. Nothing if no line matches.
    pub(super) fn verdict(&self, relative: &str, is_folder: bool) -> Option<bool> {
        let (name_start, mode) = (relative.rfind('/').map(|slash| slash + 1), wildmatch::Mode::NO_MATCH_SLASH_LITERAL);
        let matches = |line: &&Pattern| {
            line.matches_repo_relative_path(relative.into(), name_start, Some(is_folder), self.case, mode)
        };
        self.lines.iter().rfind(matches).map(|line| !line.is_negative())
    }

    /// Whether the list names this path or a folder above it.
    pub(crate) fn cover(&self, relative: &str, is_folder: bool) -> bool {
        let mut folders_above = relative.match_indices('/').map(|(end, _)| &relative[..end]);
        folders_above.any(|folder| self.verdict(folder, true) == Some(true))
            || self.verdict(relative, is_folder) == Some(true)
    }
}

fn is_within_limits(pattern: &Pattern) -> bool {
    pattern.text.len() <= PATTERN_BYTES && memchr::memchr_iter(b'*', &pattern.text).count() <= GLOB_BRACES
}
