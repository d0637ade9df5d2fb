//! The exact text that each of the user's files adds to a request (tests/probe/prompt_trial.py).

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::{PromptSize, ResolvedAgent, Status};
use crate::diagnostic::debug_showing;

/// One stretch of the first request that is there because of one file.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct PromptPart {
    /// What it is.
    pub kind: PromptPartKind,
    /// The file. One that imports others has a part before and a part after each of them.
    pub path: PathBuf,
    /// The file of the item that brings it. That is `path`, but for an import.
    pub sent_with: PathBuf,
    /// As it stands in the request, byte for byte, so no secret in it is masked.
    pub text: String,
}

debug_showing!(PromptPart: kind, path);

/// What a part of a request is.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum PromptPartKind {
    /// Instructions that are always sent.
    Instructions,
    /// A file that those pull in with `@path`.
    Import,
    /// The row of scoped instructions in their table. Their text is sent only once it applies.
    ScopedInstructions,
    /// A skill's element in the list of skills, or its bare name once that list is full.
    Skill,
    /// An agent's line in the description of the `task` tool.
    Agent,
}

crate::diagnostic::display_as_word!(PromptPartKind);

impl PromptPart {
    pub(super) fn new(kind: PromptPartKind, path: &Path, text: String) -> Self {
        Self { kind, path: path.into(), sent_with: path.into(), text }
    }
}

impl PromptSize {
    pub(super) fn of(parts: &[PromptPart]) -> Self {
        let mut size = Self::default();
        for part in parts {
            let sum = match part.kind {
                PromptPartKind::Instructions | PromptPartKind::ScopedInstructions => &mut size.instructions,
                PromptPartKind::Import => &mut size.imports,
                PromptPartKind::Skill => &mut size.skills,
                PromptPartKind::Agent => &mut size.agents,
            };
            *sum = sum.saturating_add(part.text.len().try_into().unwrap_or(u32::MAX));
        }
        size
    }
}

pub(super) fn of_agents(rows: &[ResolvedAgent]) -> impl Iterator<Item = PromptPart> {
    let mut offered: Vec<_> = rows.iter().filter(|row| row.status == Status::Active && row.model_invocable).collect();
    offered.sort_by_key(|row| (row.offered_name(), &row.description));
    offered.into_iter().map(|row| {
        PromptPart::new(
            PromptPartKind::Agent,
            &row.path,
            ["- **", row.offered_name(), "**: ", &row.description].concat(),
        )
    })
}

/// Escaped as in XML.
pub(super) struct Escaped<'a>(pub(super) &'a str);

impl std::fmt::Display for Escaped<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let mut done = 0;
        for (at, byte) in self.0.bytes().enumerate() {
            let entity = match byte {
                b'<' => "lt",
                b'>' => "gt",
                b'&' => "amp",
                b'"' => "quot",
                b'\'' => "apos",
                _ => continue,
            };
            write!(f, "{}&{entity};", &self.0[done..at])?;
            done = at + 1;
        }
        f.write_str(&self.0[done..])
    }
}
