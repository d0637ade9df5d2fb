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
        for Calls { time, usage, .. } in
            calls.iter().filter(|calls| calls.id.is_none_or(|id| seen.insert(id)) && period.holds(&calls.time))
        {
            total.add(usage);
            let day = time.split('T').next().unwrap_or_default();
            for (table, name) in tables.iter_mut().zip([session, &usage.name, day]) {
                table.entry(name).or_default().add(usage);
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
