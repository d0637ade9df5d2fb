//! Agents' models against the list that the repository allows.

use std::path::Path;

use crate::locations::ALLOWED_MODELS;
use crate::model::agent::AgentFile;
use crate::model::{AllowedModels, allowed_models};
use crate::resolve::Context;
use crate::resolve::facts::{Fact, Site};
use crate::resolve::reader::Reader;

/// Models of one agent that are held against the list, each at the cost of every pattern.
const MODELS_CHECKED: usize = 16;
/// Words that name no model of their own.
const EXEMPT: [&str; 3] = ["auto", "inherit", ""];

pub(super) fn read_allowed(context: &Context<'_>, reader: &mut Reader<'_>) -> Option<AllowedModels> {
    reader.parse(&ALLOWED_MODELS.under(&context.places.roots.root), allowed_models::read)?.ok()
}

/// An agent with another model still loads (cases/agents/allowed-models-keeps-agent).
pub(super) fn check(reader: &mut Reader<'_>, file: &AgentFile, path: &Path, allowed: Option<&AllowedModels>) {
    let Some(allowed) = allowed else { return };
    let is_exempt = |model: &str| EXEMPT.iter().any(|exempt| exempt.eq_ignore_ascii_case(model));
    let mut models = file.agent.model.iter().take(MODELS_CHECKED);
    if let Some(model) = models.find(|model| !is_exempt(model) && !allowed.allows(model)) {
        reader.note(Site::file(path).at(file.model_span), Fact::ModelNotAllowed { model: model.clone() });
    }
}
