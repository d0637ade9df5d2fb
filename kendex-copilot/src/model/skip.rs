//! What makes a hook of `.claude/settings.json` stand aside under Copilot. `render` writes it, and others know it again.
//!
//! On Windows, Copilot hands the command to PowerShell, which refuses the whole text if any of it is bash's syntax. So
//! the command begins with something that is harmless in bash, and that makes the rest a comment in PowerShell
//! (tests/windows/test_written.py, `test_a_hook_for_claude_code_stands_aside`).

/// Only Copilot sets this variable.
const IN_BASH: &str = r#"[ -z "${COPILOT_PROJECT_DIR-}" ] || exit 0; "#;
/// In bash the `#` is part of a word. In PowerShell it starts a comment, to the end of the line.
const HIDES_THE_LINE: &str = r##"echo ""# >/dev/null; "##;
/// In bash `\"` stays inside the quotes. In PowerShell it ends them, and `<#` starts a comment that lasts until `#>`.
const HIDES_ALL_LINES: &str = r##"echo "\"<#" >/dev/null; "##;
const END_OF_HIDING: &str = "\n#>";

pub(crate) fn with_skip(command: &str) -> String {
    let command = without_skip(command);
    if command.contains(['\n', '\r']) {
        // Within a word and within double quotes, bash drops a backslash and the line break after it.
        format!("{HIDES_ALL_LINES}{IN_BASH}{}{END_OF_HIDING}", command.replace("#>", "#\\\n>"))
    } else {
        format!("{HIDES_THE_LINE}{IN_BASH}{command}")
    }
}

/// The command itself. Version 0.1.0 wrote only the part for bash.
pub(crate) fn without_skip(command: &str) -> &str {
    let for_bash = behind_comment(command).unwrap_or(command);
    for_bash.strip_prefix(IN_BASH).unwrap_or(command)
}

/// What only bash sees of a command, if PowerShell takes it for a comment.
pub(crate) fn behind_comment(command: &str) -> Option<&str> {
    command.strip_prefix(HIDES_THE_LINE).or_else(|| command.strip_prefix(HIDES_ALL_LINES)?.strip_suffix(END_OF_HIDING))
}
