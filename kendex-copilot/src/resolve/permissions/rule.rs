//! The rules that decide whether a tool call runs, as the state lists them.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::resolve::reader::Reader;

/// One flag, saved approval, setting or line of policy.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct PermissionRule {
    /// What it does to the calls that it covers.
    pub effect: PermissionEffect,
    /// The kind of call that it covers.
    pub subject: PermissionSubject,
    /// Which of those, such as `git:*`, `*.pem` or a folder. Absent for all.
    pub pattern: Option<String>,
    /// Where it comes from.
    pub source: PermissionSource,
    /// The flag, the variable or the key that sets it. Absent for one of Copilot's defaults.
    pub key: Option<String>,
    /// Its file.
    pub path: Option<PathBuf>,
    /// Its line in that file, from 1.
    pub line: Option<u32>,
}

/// What a rule does.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum PermissionEffect {
    /// The call runs without a question.
    Allow,
    /// The user is asked.
    Ask,
    /// The call is refused.
    Deny,
    /// Every call of this kind that no such rule covers is refused.
    Only,
    /// Copilot decides as the session goes, by rules that the library does not know.
    Unknown,
}

/// The kinds of call that rules tell apart.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum PermissionSubject {
    /// Shell commands.
    Shell,
    /// File reads.
    Read,
    /// File writes.
    Write,
    /// Requests to the web.
    Url,
    /// MCP tools. The pattern is `SERVER` or `SERVER(TOOL)`.
    Mcp,
    /// Reaching into a folder, which is checked apart from the tool that does it.
    Folder,
    /// The tools that the model sees, by its names for them.
    Tool,
    /// The tools of an agent. The pattern is the agent's id or name.
    Agent,
    /// Every command, read, write, URL and MCP tool.
    Everything,
}

/// Where a rule comes from.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum PermissionSource {
    /// Copilot's own defaults.
    BuiltIn,
    /// A flag of the run.
    Flag,
    /// An environment variable.
    Variable,
    /// `permissions-config.json`.
    Saved,
    /// A settings file.
    Setting,
    /// Enterprise policy.
    Policy,
}

crate::diagnostic::display_as_word!(PermissionEffect, PermissionSubject, PermissionSource);

/// The flag, variable or key that sets rules.
#[derive(Debug, Clone, Copy)]
pub(super) struct RuleOrigin<'a> {
    source: PermissionSource,
    key: Option<&'a str>,
    path: Option<&'a Path>,
    line: Option<u32>,
}

impl<'a> RuleOrigin<'a> {
    pub(super) const BUILT_IN: Self = Self { source: PermissionSource::BuiltIn, key: None, path: None, line: None };

    pub(super) fn flag(name: &'a str) -> Self {
        Self { source: PermissionSource::Flag, key: Some(name), ..Self::BUILT_IN }
    }

    pub(super) fn variable(name: &'a str) -> Self {
        Self { source: PermissionSource::Variable, key: Some(name), ..Self::BUILT_IN }
    }

    pub(super) fn file(source: PermissionSource, path: &'a Path, key: &'a str, line: u32) -> Self {
        Self { source, key: Some(key), path: Some(path), line: Some(line) }
    }

    pub(super) fn rule(
        self,
        effect: PermissionEffect,
        subject: PermissionSubject,
        pattern: Option<&str>,
    ) -> PermissionRule {
        let Self { source, key, path, line } = self;
        let (pattern, key, path) = (pattern.map(str::to_owned), key.map(str::to_owned), path.map(Path::to_owned));
        PermissionRule { effect, subject, pattern, source, key, path, line }
    }

    /// Copilot compares real paths, so a link leads nowhere that is not open anyway (cases/permissions/folders).
    pub(super) fn allow_folder(self, reader: &mut Reader<'_>, folder: &Path) -> PermissionRule {
        let real = reader.real(folder).unwrap_or_else(|| folder.to_owned());
        self.rule(PermissionEffect::Allow, PermissionSubject::Folder, Some(&real.to_string_lossy()))
    }

    /// What a session starts with in this permission mode.
    pub(super) fn rules_of_mode(self, mode: &str) -> Vec<PermissionRule> {
        match mode {
            "allow-all" => self.allow_all().into(),
            "assisted" => vec![self.rule(PermissionEffect::Unknown, PermissionSubject::Everything, None)],
            _ => Vec::new(),
        }
    }

    /// What `--allow-all` stands for: every tool, every folder and every URL.
    pub(super) fn allow_all(self) -> [PermissionRule; 3] {
        let subjects = [PermissionSubject::Everything, PermissionSubject::Folder, PermissionSubject::Url];
        subjects.map(|subject| self.rule(PermissionEffect::Allow, subject, None))
    }
}
