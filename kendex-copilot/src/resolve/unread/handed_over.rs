//! Files that a project gives to Copilot by a way of its own: a flag, a variable, or a copy into the home folder.

use std::path::Path;

use crate::files::FileKind;
use crate::limits::UNREAD_FILES;
use crate::locations::CONFIG_FOLDER;
use crate::resolve::reader::Reader;

/// Where a project says how it is set up and started.
const FOLDERS: [&str; 4] = ["", ".devcontainer", "scripts", ".github/workflows"];
const ENDINGS: [&str; 11] = [
    "readme.md",
    ".sh",
    ".ps1",
    ".yml",
    ".yaml",
    "package.json",
    "devcontainer.json",
    "makefile",
    "justfile",
    "dockerfile",
    "install",
];
const SWITCHES: [&str; 5] = [
    "--additional-mcp-config",
    "--config-dir",
    "COPILOT_HOME",
    "COPILOT_SKILLS_DIRS",
    "COPILOT_CUSTOM_INSTRUCTIONS_DIRS",
];

/// The lines of the project's instructions and scripts that may hand something over.
pub(super) fn telling_lines(reader: &mut Reader<'_>, project: &Path) -> Vec<String> {
    let mut lines = Vec::new();
    for folder in FOLDERS.map(|folder| crate::paths::below(project, folder)) {
        let listing = reader.list(&folder);
        let tells = |name: &str| ENDINGS.iter().any(|ending| name.to_ascii_lowercase().ends_with(ending));
        for (name, _) in listing.iter().filter(|(name, kind)| *kind == FileKind::File && tells(name)).take(UNREAD_FILES)
        {
            let Some(text) = reader.peek(&folder.join(name)) else { continue };
            let is_telling = |line: &&str| copies_home(line) || SWITCHES.iter().any(|switch| line.contains(switch));
            lines.extend(text.lines().filter(is_telling).take(UNREAD_FILES).map(str::to_owned));
        }
    }
    lines
}

/// Whether a line names this place, or the whole `.copilot` that holds it, other than in the home folder.
pub(super) fn names(line: &str, relative: &str) -> bool {
    let is_whole_folder = |word: &str| relative.starts_with(CONFIG_FOLDER) && word.ends_with(CONFIG_FOLDER);
    paths_in(line).filter(|word| !is_in_a_home(word)).any(|word| word.contains(relative) || is_whole_folder(word))
}

fn copies_home(line: &str) -> bool {
    paths_in(line).any(|word| is_in_a_home(word) && word.contains(CONFIG_FOLDER))
}

fn paths_in(line: &str) -> impl Iterator<Item = &str> {
    line.split([' ', '\t', '"', '\'', '`', ',', '=', '|']).map(|word| word.trim_end_matches(['/', '*', '.']))
}

fn is_in_a_home(word: &str) -> bool {
    word.starts_with('~') || ["HOME", "USERPROFILE", "/home/", "/root/"].iter().any(|home| word.contains(home))
}
