use serde::{Deserialize, Serialize};

use super::{Parsed, Parsing};
use crate::diagnostic::Fault;
use crate::pattern::wildcard_matches;
use crate::syntax::Checked;
use crate::text::without_bom;
use crate::{DiagnosticCode, Reason};

/// `.github/allowed_models.txt`. While it is malformed, Copilot does not start in that checkout.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct AllowedModels {
    /// Model ids, in which `*` stands for any text.
    pub patterns: Vec<String>,
    /// The model to use in place of one that is not allowed. It must match a pattern.
    pub fallback: String,
}

impl AllowedModels {
    /// A list with its fallback.
    pub fn new(patterns: Vec<String>, fallback: impl Into<String>) -> Self {
        Self { patterns, fallback: fallback.into() }
    }

    pub(crate) fn allows(&self, model: &str) -> bool {
        let model = model.to_lowercase();
        self.patterns.iter().any(|pattern| wildcard_matches(&pattern.to_lowercase(), &model))
    }
}

/// Reads `allowed_models.txt` as Copilot does.
pub fn parse_allowed_models(text: &str) -> Parsed<AllowedModels> {
    Parsed::read(text, read)
}

/// Writes `allowed_models.txt`. The format has no quoting, so white space inside an id becomes one space.
pub fn write_allowed_models(models: &AllowedModels) -> String {
    let one_line = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
    let patterns: String = models.patterns.iter().map(|pattern| one_line(pattern) + "\n").collect();
    format!("{patterns}fallback: {}\n", one_line(&models.fallback))
}

pub(crate) fn read(text: &str, parsing: &mut Parsing<'_>) -> Result<AllowedModels, Reason> {
    read_lines(text).map_err(|faults| parsing.findings.refuse_start(faults))
}

/// cases/agents/allowed-models-without-fallback
fn read_lines(text: &str) -> Checked<AllowedModels> {
    let invalid = |range, cause, fix| Err(Fault::new(DiagnosticCode::InvalidValue, &range, cause, fix).into());
    let (mut patterns, mut fallback, mut start) = (Vec::new(), None, 0);
    for raw in text.split_inclusive('\n') {
        let range = start..start + raw.trim_end().len();
        start += raw.len();
        let line = without_bom(raw).trim();
        match line.split_at_checked("fallback:".len()).filter(|(key, _)| key.eq_ignore_ascii_case("fallback:")) {
            Some(_) if fallback.is_some() => return invalid(range, "there is a second `fallback:` line", "Keep one."),
            Some((_, model)) => fallback = Some((model.trim(), range)),
            None if line.starts_with('!') => {
                return invalid(range, "a pattern starts with `!`", "List only the models to allow.");
            }
            None if line.is_empty() || line.starts_with('#') => {}
            None => patterns.push(line.to_owned()),
        }
    }
    let Some((fallback, range)) = fallback else {
        return invalid(0..0, "there is no `fallback:` line", "Add `fallback: MODEL`, naming an allowed model.");
    };
    let models = AllowedModels::new(patterns, fallback);
    if fallback.is_empty() || fallback.contains(['*', '?']) || !models.allows(fallback) {
        return invalid(
            range,
            "the fallback is not one model that the list allows",
            "Name one model, and list it above.",
        );
    }
    Ok(models)
}
