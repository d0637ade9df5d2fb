//! Tells somebody's configuration folder, as in a repository of dotfiles, from a project's stray `.copilot`.

use std::path::Path;

use super::{CONFIG_FOLDER, INSTALLED_PLUGINS, SAVED_PERMISSIONS};

/// Copilot itself writes these in a configuration folder.
pub(crate) const COPILOTS_OWN: [&str; 5] =
    [INSTALLED_PLUGINS.path, SAVED_PERMISSIONS.path, "logs", "pkg", "session-state"];
/// A folder with one of these stands for a home folder.
const IN_A_HOME: [&str; 9] =
    [".bashrc", ".bash_profile", ".gitconfig", ".profile", ".tmux.conf", ".vimrc", ".zprofile", ".zshenv", ".zshrc"];

pub(crate) fn looks_like_config_folder(folder: &Path, mut exists: impl FnMut(&Path) -> bool) -> bool {
    let Some(home) = folder.parent() else { return false };
    let name = home.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    // GNU Stow keeps it in `copilot/.copilot`, and chezmoi calls it `dot_copilot`.
    let is_named_a_home =
        name.contains("dotfiles") || name == "home" || (name == "copilot" && !exists(&home.join(".git")));
    let mut has_one_of = |folder: &Path, names: &[&str]| names.iter().any(|name| exists(&folder.join(name)));
    ["dot_copilot", "private_dot_copilot", "dot-copilot", ".config/copilot"].iter().any(|name| folder.ends_with(name))
        || (folder.ends_with(CONFIG_FOLDER)
            && (is_named_a_home || has_one_of(folder, &COPILOTS_OWN) || has_one_of(home, &IN_A_HOME)))
}
