//! Which built-in tool a misspelt name, or that of another program, is meant as.

use super::tool;
use crate::diagnostic::nearest;

/// What VS Code's Local agent, Gemini CLI and an agent's `tools` call a tool, and its runtime name.
const OTHER_NAMES: &[(&str, &str)] = &[
    ("shell", "bash"),
    ("execute", "bash"),
    ("terminal", "bash"),
    ("run_in_terminal", "bash"),
    ("runInTerminal", "bash"),
    ("run_shell_command", "bash"),
    ("read_file", "view"),
    ("write_file", "create"),
    ("read", "view"),
    ("write", "create"),
    ("create_file", "create"),
    ("createFile", "create"),
    ("editFiles", "edit"),
    ("replace_string_in_file", "edit"),
];

/// The name of built-in tools that a word is, or is a slip for. With a `-` it may be a server's tool.
pub(crate) fn meant_in_agent(word: &str) -> Option<&str> {
    let common =
        ["read", "view", "edit", "write", "create", "bash", "shell", "execute", "grep", "glob", "search", "agent"];
    if tool::granted_by(word).is_empty() { nearest(word, common).filter(|_| !word.contains('-')) } else { Some(word) }
}

/// The runtime tools that a word stands for, in anybody's vocabulary.
pub(crate) fn meant_in_matcher(word: &str) -> Vec<&'static str> {
    let of_claude = tool::runtime_names(word);
    if !of_claude.is_empty() {
        return of_claude;
    }
    let in_any_case = tool::runtime_tools().find(|tool| tool.eq_ignore_ascii_case(word));
    in_any_case
        .or_else(|| OTHER_NAMES.iter().find(|(name, _)| name.eq_ignore_ascii_case(word)).map(|(_, tool)| *tool))
        .into_iter()
        .collect()
}
