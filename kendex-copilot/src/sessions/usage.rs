//! The calls of all logs, each counted once.

use std::collections::{BTreeMap, HashSet};

use serde::{Deserialize, Serialize};

use super::calls::{Calls, CallsOfLog};
use super::listing::selected;
use super::log::Log;
use super::period::Period;
use crate::headless::TokenUsage;
use crate::secret::Gate;
use crate::{Options, Result, threads};

/// The model calls of many sessions, and their tokens.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct SessionUsage {
    /// The calls that a model has answered, those of subagents and compactions included.
    pub model_calls: u64,
    /// Their input, with the cached tokens.
    pub input_tokens: u64,
    /// The part of the input that was read from a cache.
    pub cached_tokens: u64,
    /// The part of the input that was written to a cache.
    pub cache_write_tokens: u64,
    /// Their output.
    pub output_tokens: u64,
    /// Whether some log cannot tell all that was used, so that the true figures may be higher.
    pub is_lower_bound: bool,
    /// By the session's id. What a fork has copied counts for its parent, as long as that exists.
    pub by_session: Vec<TokenUsage>,
    /// By the model's name, which is empty where a log does not give it.
    pub by_model: Vec<TokenUsage>,
    /// By the day in UTC, such as `2027-01-31`.
    pub by_day: Vec<TokenUsage>,
}

/// What the sessions of the options' home have used. Each call counts once, across resumes, forks and kills.
///
/// It fails if the options name no home, or a time that is not one.
pub fn session_usage(options: &Options) -> Result<SessionUsage> {
    let period = Period::of(options)?;
    let logs = match (&options.sessions_in, &options.since, &options.until) {
        (None, None, None) => Log::all(options)?,
        _ => selected(options)?.into_iter().map(|(log, _)| log).collect(),
    };
    let of_logs = threads::map(&logs, options.max_threads, CallsOfLog::read);
    let with_ids = || logs.iter().map(|log| log.id.as_str()).zip(&of_logs);
    let own = with_ids().map(|(id, log)| (id, &log.calls[log.inherited..]));
    let inherited = with_ids().map(|(id, log)| (id, &log.calls[..log.inherited]));

    let (mut seen, mut total) = (HashSet::new(), TokenUsage::default());
    let mut tables: [BTreeMap<&str, TokenUsage>; 3] = Default::default();
    for (session, calls) in own.chain(inherited) {
        for Calls { time, first_time, usage, .. } in
            calls.iter().filter(|calls| calls.id.is_none_or(|id| seen.insert(id)))
        {
            let first_time = first_time.as_ref().unwrap_or(time);
            if !period.overlaps(first_time, time) {
                continue;
            }
            // The total of a run cannot be split at a time.
            let unknown = TokenUsage::at_least(String::new(), 0);
            let share = if period.holds(first_time) && period.holds(time) { usage } else { &unknown };
            total.add(share);
            for (table, name) in tables.iter_mut().zip([session, &usage.name, day_of(time)]) {
                table.entry(name).or_default().add(share);
            }
            if day_of(first_time) != day_of(time) {
                tables[2].entry(day_of(first_time)).or_default().add(&unknown);
            }
        }
    }
    let named = |(name, usage): (&str, TokenUsage)| TokenUsage { name: name.into(), ..usage };
    let [by_session, by_model, by_day] = tables.map(|table| table.into_iter().map(named).collect());
    let TokenUsage {
        model_calls, input_tokens, cached_tokens, cache_write_tokens, output_tokens, is_lower_bound, ..
    } = total;
    let by_model = Gate::of([]).pass(by_model)?;
    Ok(SessionUsage {
        model_calls,
        input_tokens,
        cached_tokens,
        cache_write_tokens,
        output_tokens,
        is_lower_bound,
        by_session,
        by_model,
        by_day,
    })
}

fn day_of(time: &str) -> &str {
    time.split('T').next().unwrap_or_default()
}
