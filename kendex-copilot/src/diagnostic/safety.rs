//! Whether a fix may be made without a person reading it first.

use std::path::Path;

use memchr::memmem;
use serde::{Deserialize, Serialize};

use super::{Diagnostic, DiagnosticCode, FileEdit, Severity};

/// Whether a fix may be made unasked.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum FixSafety {
    /// It mends a file where it stands, toward the one thing that its author can have meant.
    Safe,
    /// It moves a file, switches something on or off, grants tools, widens a glob, drops text, or changes the file for
    /// another program.
    Unsafe,
}

/// The repair of one finding, as data.
#[derive(Debug, Clone)]
pub(crate) struct Fix {
    pub(crate) edit: FileEdit,
    pub(crate) safety: FixSafety,
}

impl Fix {
    /// A move to a place that Copilot reads, which switches on what lay there unread.
    pub(crate) fn moving(from: impl AsRef<Path>, to: impl AsRef<Path>) -> Self {
        Self { edit: FileEdit::moving(from, to), safety: FixSafety::Unsafe }
    }
}

/// The keys that switch an item on or off.
const SWITCHES: [&str; 8] = [
    "disabled",
    "disableAllHooks",
    "disabledHooks",
    "disabledMcpServers",
    "disabledSkills",
    "enabledMcpServers",
    "enabledPlugins",
    "excludeAgent",
];
/// The keys with which a call runs unasked. A hook of `permissionRequest` answers in the user's place.
const APPROVALS: [&str; 7] = [
    "allowed-tools",
    "allowedUrls",
    "defaultPermissionMode",
    "permissionRequest",
    "PermissionRequest",
    "tool_approvals",
    "trustedFolders",
];

impl FixSafety {
    pub(crate) fn safe_if(is_safe: bool) -> Self {
        if is_safe { Self::Safe } else { Self::Unsafe }
    }
}

impl FileEdit {
    /// Whether it grants tools or throws a switch. `key` is the one that its finding is about.
    pub(super) fn decides_what_runs(&self, key: Option<&str>) -> bool {
        self.mends_a_switch(key) || keys_in(self, key).any(|key| key == "tools" || APPROVALS.contains(&key))
    }

    /// Whether its very purpose is to switch an item on or off. `key` is the one that its finding is about.
    pub(crate) fn mends_a_switch(&self, key: Option<&str>) -> bool {
        keys_in(self, key).any(|key| SWITCHES.contains(&key))
    }
}

fn keys_in<'a>(edit: &'a FileEdit, key: Option<&'a str>) -> impl Iterator<Item = &'a str> {
    edit.text_edits.iter().map(|edit| edit.new_text.as_str()).chain(key)
}

/// Whether a file holds an approval, which any repair may put in force. The file may not parse, so words are enough.
pub(crate) fn approves_calls(text: &str) -> bool {
    let places = |word: &'static str| memmem::find_iter(text.as_bytes(), word).map(|at| at + word.len());
    let has = |word: &'static str| places(word).next().is_some();
    let is_a_key = |end: usize| text[end..].trim_start_matches(['"', '\'', ' ']).starts_with(':');
    let answers_with_allow = has("permissionDecision") && (has("allow\"") || has("allow\\"));
    APPROVALS.into_iter().flat_map(places).any(is_a_key) || answers_with_allow || has("/allow-all") || has("/yolo")
}

impl Diagnostic {
    /// Whether the finding says that its item, once it runs, does more than its author wants: a switch or a limit of it is
    /// ignored, or its script fails on the call.
    pub(crate) fn warns_against_waking(&self) -> bool {
        const RULES: [&str; 5] = [
            "denied-tools-ignored",
            "hook-enabled-false",
            "hook-filter-ignored",
            "hook-reads-other-payload",
            "server-enabled-false",
        ];
        let is_for_tools = self.code == DiagnosticCode::MisspeltKey && self.message.ends_with("`tools`");
        self.severity > Severity::Info && (RULES.contains(&self.rule.as_str()) || is_for_tools)
    }
}
