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

/// How much text the user's files add to every request. These are the bytes of the parts that `prompt_parts` gives.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct PromptSize {
    /// The instructions that are always on, and the row that each scoped file has in a table.
    pub instructions: u32,
    /// The files that those import.
    pub imports: u32,
    /// The list of skills.
    pub skills: u32,
    /// The names and descriptions of the agents that the model may start.
    pub agents: u32,
}
