//! What a hook's entry tells the adapter that runs Claude Code's hooks. `render` writes it, and `resolve` looks inside.

use indexmap::IndexSet;
use serde::{Deserialize, Serialize};

use super::installed_line::{InstalledLine, Runner};

/// Where the command for PowerShell puts the adapter's argument.
pub(crate) const SPEC_VARIABLE: &str = "KENDEX_CLAUDE_HOOKS";
/// What starts a command for PowerShell that does the same as its entry's command for bash.
pub(crate) const POWERSHELL_MARK: &str = "<# as the bash command #> ";

/// The adapter's argument.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Spec {
    pub(crate) event: String,
    pub(crate) hooks: Vec<Handler>,
    #[serde(default, skip_serializing_if = "IndexSet::is_empty")]
    pub(crate) never_approve: IndexSet<String>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) of_agent: bool,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Handler {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) matcher: Option<String>,
    #[serde(rename = "if", skip_serializing_if = "Option::is_none")]
    pub(crate) condition: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) command: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) args: Option<Vec<String>>,
    /// A file beside the adapter, which runs in place of a command.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) script: Option<String>,
    /// Whether bash runs that file.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) bash: bool,
    pub(crate) timeout: u32,
    #[serde(default, rename = "async", skip_serializing_if = "std::ops::Not::not")]
    pub(crate) background: bool,
}

impl Spec {
    /// The argument in a registered command, if that starts the adapter.
    pub(crate) fn within(registered: &str) -> Option<Self> {
        let Runner::Adapter(argument) = InstalledLine::read(registered)?.runner else { return None };
        serde_json::from_str(&argument).ok()
    }
}

impl Handler {
    /// What the hook runs, as a line for bash. `None` for a script that is installed beside the adapter.
    pub(crate) fn line(&self) -> Option<String> {
        let command = self.command.as_ref()?;
        let Some(args) = &self.args else { return Some(command.clone()) };
        let quote = |word: &String| {
            let pieces = word.split("${CLAUDE_PROJECT_DIR}").map(|piece| format!("'{}'", piece.replace('\'', r"'\''")));
            Vec::from_iter(pieces).join(r#""$CLAUDE_PROJECT_DIR""#)
        };
        Some(Vec::from_iter([command].into_iter().chain(args).map(quote)).join(" "))
    }
}
