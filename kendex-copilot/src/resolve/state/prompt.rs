//! What the model is told before the first prompt.

use serde::{Deserialize, Serialize};

/// What the model is told of a skill.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum SkillListing {
    /// Its name and its description.
    Described,
    /// Its name alone, as the budget for descriptions is used up.
    Named,
    /// Nothing, as the budget for names is used up too. It still loads if it is asked for by name.
    Omitted,
    /// Nothing, as it is not active or has `disable-model-invocation`.
    #[default]
    Hidden,
}

crate::diagnostic::display_as_word!(SkillListing);

/// How much text the configuration adds to the first request, and so to every later one.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct PromptSize {
    /// The instructions that are always on, and the row that each scoped file has in a table, in bytes.
    pub instructions: u32,
    /// The files that those import, in bytes.
    pub imports: u32,
    /// The list of skills, in characters as Copilot counts them.
    pub skills: u32,
    /// The names and descriptions of the agents that the model may start, in bytes.
    pub agents: u32,
}

/// A length as a field of [`PromptSize`]. The limits on reading keep every sum far below the end of that range.
pub(in crate::resolve) fn size(length: usize) -> u32 {
    u32::try_from(length).unwrap_or(u32::MAX)
}
