//! Copilot's files as typed values, each parsed alone and written back.
//!
//! Parsing gives Copilot's own verdict: the value is absent when Copilot would drop the file. Writing keeps every
//! key, known or not, but not comments or layout.
//!
//! # Change one field of an agent
//!
//! ```
//! use kendex_copilot::model::{parse_agent, write_agent};
//!
//! let parsed = parse_agent("---\ndescription: Reviews code\ncolor: red\n---\nBe kind.\n");
//! let mut agent = parsed.value.ok_or("Copilot would drop it")?;
//! agent.tools = Some(vec!["read".into()]);
//! assert_eq!(write_agent(&agent), "---\ndescription: Reviews code\ntools:\n- read\ncolor: red\n---\nBe kind.\n");
//! # Ok::<(), &str>(())
//! ```

pub(crate) mod adapter;
pub(crate) mod agent;
pub(crate) mod agent_plugins;
pub(crate) mod allowed_models;
pub(crate) mod arguments;
pub(crate) mod catalog;
pub(crate) mod config;
pub(crate) mod hooks;
pub(crate) mod installed_line;
pub(crate) mod instruction;
pub(crate) mod keys;
pub(crate) mod launcher;
pub(crate) mod literals;
pub(crate) mod lsp;
pub(crate) mod mcp;
pub(crate) mod mentions;
mod other_programs;
mod parsing;
pub(crate) mod plugin;
pub(crate) mod providers;
pub(crate) mod saved_permissions;
pub(crate) mod settings;
pub(crate) mod skill;
pub(crate) mod skip;
pub(crate) mod subject;
pub(crate) mod tools;

use serde::{Deserialize, Serialize};

pub use agent::{Agent, ModelPolicy, parse_agent, write_agent};
pub use allowed_models::{AllowedModels, parse_allowed_models, write_allowed_models};
pub use catalog::{CatalogEntry, PluginCatalog, parse_plugin_catalog, write_plugin_catalog};
pub(crate) use hooks::is_only_a_shell;
pub use hooks::{
    CommandHook, EventHooks, HookEntry, HookFile, HookGroup, Hooks, HttpHook, PromptHook, SkippedHook, parse_hook_file,
    write_hook_file,
};
pub use instruction::{Instruction, parse_instruction, write_instruction};
pub use lsp::{LspConfig, LspConfigPlace, LspServer, parse_lsp_config, write_lsp_config};
pub use mcp::{McpConfig, McpConfigPlace, McpServer, McpTransport, parse_mcp_config, write_mcp_config};
pub(crate) use other_programs::{RIGHT_FOR_CLAUDE, is_claudes};
pub(crate) use parsing::Parsing;
pub use plugin::{PluginManifest, parse_plugin_manifest, write_plugin_manifest};
pub use saved_permissions::{
    SavedApproval, SavedLocation, SavedPermissions, parse_saved_permissions, write_saved_permissions,
};
pub use settings::{
    MergeOptions, MergedSetting, MergedSettings, SettingPart, Settings, SettingsFile, SettingsLayer, merge_settings,
    parse_settings, write_settings,
};
pub use skill::{Skill, parse_command, parse_skill, write_skill};

use crate::diagnostic::Fault;
use crate::limits::DEFINITION_BYTES;
use crate::rules::Rules;
use crate::{Diagnostic, DiagnosticCode, Reason};

/// What Copilot makes of one text.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Parsed<T> {
    /// The document, unless Copilot drops it as a whole.
    pub value: Option<T>,
    /// Every finding, in the order of the text.
    pub diagnostics: Vec<Diagnostic>,
}

impl<T> Parsed<T> {
    pub(crate) fn read<'a>(text: &'a str, read: impl FnOnce(&'a str, &mut Parsing<'_>) -> Result<T, Reason>) -> Self {
        let mut parsing = Parsing::new(text, None, Rules::default());
        let value = read(text, &mut parsing).ok();
        Self { value, diagnostics: parsing.findings.into_diagnostics() }
    }
}

fn check_definition_size(text: &str) -> Result<(), Fault> {
    if text.len() as u64 <= DEFINITION_BYTES {
        return Ok(());
    }
    let cause = format!("the file is larger than {DEFINITION_BYTES} bytes");
    Err(Fault::new(DiagnosticCode::LimitExceeded, &(0..0), cause, "Move some of its text into other files."))
}

/// Where one entry stands in a list, or in a string with commas. The whole value, if escapes hide it.
pub(crate) fn place_of_entry(text: &str, value: &crate::syntax::Node, entry: &str) -> std::ops::Range<usize> {
    if let Some(item) = value.items().iter().find(|item| item.as_str() == Some(entry)) {
        return item.range.clone();
    }
    let source = text.get(value.range.clone()).unwrap_or_default();
    let is_whole = |at: &usize| {
        let (before, after) = (source[..*at].trim_end(), source[at + entry.len()..].trim_start());
        (before.is_empty() || before.ends_with(',')) && (after.is_empty() || after.starts_with(','))
    };
    let start = source.match_indices(entry).map(|(at, _)| at).find(is_whole).map(|at| value.range.start + at);
    start.map_or(value.range.clone(), |start| start..start + entry.len())
}
