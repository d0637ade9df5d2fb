//! Model calls and their tokens.

use serde::{Deserialize, Serialize};

/// One or more model calls, and their tokens.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct TokenUsage {
    /// What they have in common: a model, a session's id or a day.
    pub name: String,
    /// The calls that a model has answered.
    pub model_calls: u64,
    /// Their input, with the cached tokens.
    pub input_tokens: u64,
    /// The part of the input that was read from a cache.
    pub cached_tokens: u64,
    /// The part of the input that was written to a cache.
    pub cache_write_tokens: u64,
    /// Their output.
    pub output_tokens: u64,
    /// Whether the log cannot tell all that was used, so that the true figures may be higher.
    pub is_lower_bound: bool,
}

impl TokenUsage {
    /// Calls whose tokens are not known.
    pub(crate) fn at_least(name: String, model_calls: u64) -> Self {
        Self { name, model_calls, is_lower_bound: true, ..Self::default() }
    }

    pub(crate) fn add(&mut self, more: &Self) {
        self.combine(more, u64::saturating_add);
    }

    pub(crate) fn without(&self, part: &Self) -> Self {
        let mut rest = self.clone();
        rest.combine(part, u64::saturating_sub);
        rest
    }

    fn combine(&mut self, other: &Self, with: fn(u64, u64) -> u64) {
        self.model_calls = with(self.model_calls, other.model_calls);
        self.input_tokens = with(self.input_tokens, other.input_tokens);
        self.cached_tokens = with(self.cached_tokens, other.cached_tokens);
        self.cache_write_tokens = with(self.cache_write_tokens, other.cache_write_tokens);
        self.output_tokens = with(self.output_tokens, other.output_tokens);
        self.is_lower_bound |= other.is_lower_bound;
    }
}
