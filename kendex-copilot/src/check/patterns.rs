//! Lists of paths in the syntax of `.gitignore`.

use globset::{Glob, GlobBuilder, GlobSet};

use crate::limits::{GLOB_BRACES, PATTERN_BYTES};

pub(super) struct Patterns {
    globs: GlobSet,
    /// One for each glob.
    rules: Vec<Rule>,
}

struct Rule {
    /// It starts with `!`, and so takes back what an earlier line named.
    is_exception: bool,
    /// It ends with `/`.
    is_for_folders: bool,
}

impl Patterns {
    /// As in git, a malformed line matches nothing.
    pub(super) fn new<'a>(lines: impl IntoIterator<Item = &'a str>) -> Self {
        let (globs, rules): (Vec<_>, Vec<_>) = lines.into_iter().filter_map(parse).unzip();
        Self { globs: GlobSet::new(globs).unwrap_or_default(), rules }
    }

    pub(super) fn is_valid(line: &str) -> bool {
        parse(line).is_some()
    }

    /// Whether the last line that matches this path names it or takes it back. Nothing if no line matches.
    pub(super) fn verdict(&self, relative: &str, is_folder: bool) -> Option<bool> {
        let mut matching = self.globs.matches(relative).into_iter().rev().map(|index| &self.rules[index]);
        matching.find(|rule| is_folder || !rule.is_for_folders).map(|rule| !rule.is_exception)
    }

    /// Whether the list names this path or a folder above it.
    pub(super) fn cover(&self, relative: &str, is_folder: bool) -> bool {
        let mut folders_above = relative.match_indices('/').map(|(end, _)| &relative[..end]);
        folders_above.any(|folder| self.verdict(folder, true) == Some(true))
            || self.verdict(relative, is_folder) == Some(true)
    }
}

fn parse(line: &str) -> Option<(Glob, Rule)> {
    let line = if line.ends_with("\\ ") { line } else { line.trim_end_matches([' ', '\r']) };
    if line.is_empty() || line.starts_with('#') || line.len() > PATTERN_BYTES || line.matches('*').count() > GLOB_BRACES
    {
        return None;
    }
    let rule = Rule { is_exception: line.starts_with('!'), is_for_folders: line.ends_with('/') };
    let pattern = line.strip_prefix('!').unwrap_or(line).trim_end_matches('/');
    // A slash anywhere but at the end ties the pattern to the folder of its list.
    let mut glob =
        if pattern.contains('/') { pattern.trim_start_matches('/').to_owned() } else { format!("**/{pattern}") };
    // `folder/**` names what is inside, but not the folder.
    if glob.ends_with("/**") {
        glob += "/*";
    }
    // Git knows no `{a,b}`.
    let glob = glob.replace('{', "[{]").replace('}', "[}]");
    Some((GlobBuilder::new(&glob).literal_separator(true).backslash_escape(true).build().ok()?, rule))
}
