//! Files that Copilot shares with Claude Code, in which a key that it ignores may be just right.

use std::path::Path;

use crate::locations::{CLAUDE_FOLDER, CONFIG_FOLDER};

/// The advice of a note about such a key.
pub(crate) const RIGHT_FOR_CLAUDE: &str =
    "It is right for Claude Code. If Copilot needs it too, keep a copy for Copilot, in Copilot's form.";

/// Whether Claude Code reads this file too: it is in `.claude`, or where a plugin for both keeps such a file.
pub(crate) fn is_claudes(path: Option<&Path>) -> bool {
    let Some(path) = path else { return false };
    let mut names = path.iter().rev().filter_map(|name| name.to_str());
    let file = names.next().unwrap_or_default();
    let owners = [CLAUDE_FOLDER, ".claude-plugin", ".github", ".agents", CONFIG_FOLDER, "com.github.copilot"];
    let (parent, grandparent) = (names.clone().next().unwrap_or_default(), names.clone().nth(1).unwrap_or_default());
    let is_plugins_part = match parent {
        _ if owners.contains(&grandparent) => false,
        "agents" => !file.ends_with(".agent.md"),
        "hooks" => file == "hooks.json",
        "commands" => true,
        // A collection sorts its agents into categories.
        _ => {
            let above = names.clone().nth(2).unwrap_or_default();
            grandparent == "agents" && !owners.contains(&above) && file.ends_with(".md") && !file.ends_with(".agent.md")
        }
    };
    // A checkout may itself lie below `.claude`, as Claude Code's worktrees do.
    is_plugins_part || names.find(|name| owners.contains(name)).is_some_and(|owner| owner.starts_with(CLAUDE_FOLDER))
}
