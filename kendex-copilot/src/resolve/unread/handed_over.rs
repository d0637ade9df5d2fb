//! Files that a project gives to Copilot by a way of its own: a flag, a variable, or a copy into the home folder.

use std::path::Path;

use crate::files::FileKind;
use crate::limits::UNREAD_FILES;
use crate::locations::{CONFIG_FOLDER, PROJECT_MCP_SERVERS};
use crate::resolve::reader::Reader;

/// Where a project says how it is set up and started.
const FOLDERS: [&str; 5] = ["", ".devcontainer", "scripts", ".github/scripts", ".github/workflows"];
/// In so many other folders of the project, a script counts if its name says that it installs.
const OTHER_FOLDERS: usize = 50;
const ENDINGS: [&str; 12] = [
    "plugin.json",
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
pub(in crate::resolve) fn telling_lines(reader: &mut Reader<'_>, project: &Path) -> Vec<String> {
    let mut lines = Vec::new();
    let entries = reader.list(project);
    let visible = entries.iter().filter(|(name, kind)| *kind == FileKind::Directory && !name.starts_with('.'));
    let others = visible.map(|(name, _)| name.as_str()).filter(|name| !FOLDERS.contains(name)).take(OTHER_FOLDERS);
    for relative in FOLDERS.into_iter().chain(others) {
        let folder = crate::paths::below(project, relative);
        let listing = reader.list(&folder);
        let tells = |name: &str| {
            let name = name.to_ascii_lowercase();
            let is_for_set_up = FOLDERS.contains(&relative) || name.starts_with("install") || name.starts_with("setup");
            is_for_set_up && ENDINGS.iter().any(|ending| name.ends_with(ending))
        };
        for (name, _) in listing.iter().filter(|(name, kind)| *kind == FileKind::File && tells(name)).take(UNREAD_FILES)
        {
            let Some(text) = reader.peek(&folder.join(name)) else { continue };
            let text = text.replace('\\', "/");
            // A script may keep the two ends of a copy in variables, and a manifest hands over all that it names.
            let tells_throughout =
                name == "plugin.json" || (crate::shell::script_ending(name).is_some() && text.lines().any(copies_home));
            let is_telling = |line: &&str| {
                (tells_throughout && line.contains(CONFIG_FOLDER))
                    || copies_home(line)
                    || (!name.ends_with(".md") && (takes_a_file(line) || line.contains(PROJECT_MCP_SERVERS.path)))
                    || SWITCHES.iter().any(|switch| line.contains(switch))
            };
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

/// Whether a line reads or copies something below `.github/copilot`, where Copilot reads only settings.
fn takes_a_file(line: &str) -> bool {
    line.contains(".github/copilot/")
        && ["cat ", "cp ", "rsync ", "Copy-Item "].iter().any(|program| line.contains(program))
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
