//! The model calls that one log tells of, under the rules of whichever release wrote each run of it.
//!
//! CLI 1.0.102 logs each call. Older releases log only totals, when they shut down: up to 1.0.65 those of the run, and
//! later those of the whole session. tests/probe/session_trial.py holds all this to the real CLI.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use super::log::{Listener, Log};
use crate::CliVersion;
use crate::headless::{StreamData, StreamEvent, TokenUsage};
use crate::rules::Rules;

/// One call, or all of a run's calls to one model.
pub(super) struct Calls {
    /// Of its event. A fork's log starts with a copy of its parent's events, ids and all.
    pub(super) id: Option<u64>,
    /// Of the last of them.
    pub(super) time: String,
    /// Of the first, if they are several.
    pub(super) first_time: Option<String>,
    pub(super) usage: TokenUsage,
}

#[derive(Default)]
pub(super) struct CallsOfLog {
    pub(super) calls: Vec<Calls>,
    /// How many of them a fork has copied.
    pub(super) inherited: usize,
    /// How many came before the last run.
    pub(super) before_last_run: usize,
}

impl CallsOfLog {
    pub(super) fn read(log: &Log) -> Self {
        let mut counter = Counter::default();
        let is_whole = log.read(&mut counter).is_ok();
        counter.finish(is_whole)
    }
}

#[derive(Default)]
pub(super) struct Counter {
    done: CallsOfLog,
    /// By the release that started the session. A later run names none.
    totals_run_on: bool,
    /// Whether an earlier run has logged each call.
    had_records: bool,
    /// What the last shutdown said.
    last_totals: Vec<TokenUsage>,
    run: Run,
    last_time: String,
}

#[derive(Default)]
struct Run {
    has_records: bool,
    /// Records whose reply has not come yet.
    awaited_replies: usize,
    /// Replies without a record. Each shows a call, but not its input.
    replies: Vec<Calls>,
    compactions: Vec<Calls>,
    /// A line that does not parse may have been a call's.
    is_damaged: bool,
}

impl Listener for Counter {
    fn wants(&mut self, event_type: &str) -> bool {
        match event_type {
            "assistant.message" => !self.run.takes_reply(),
            _ => event_type.starts_with("session."),
        }
    }

    fn hear(&mut self, StreamEvent { id, timestamp, data, .. }: StreamEvent) {
        self.last_time = timestamp.unwrap_or_else(|| std::mem::take(&mut self.last_time));
        let time = &self.last_time;
        let calls = |usage: TokenUsage| Calls {
            id: id.as_ref().map(|id| fingerprint((id, &usage.name))),
            time: time.clone(),
            first_time: None,
            usage,
        };
        match data {
            StreamData::SessionStart { cli_version, .. } => {
                let version = cli_version.and_then(|version| version.parse::<CliVersion>().ok());
                self.totals_run_on = Rules::logs_running_totals(version.unwrap_or_default());
            }
            StreamData::Usage { usage } => {
                (self.run.has_records, self.run.awaited_replies) = (true, self.run.awaited_replies + 1);
                self.done.calls.push(calls(usage));
            }
            StreamData::Message { chunk_index: None | Some(0), model, output_tokens, .. }
                if !self.run.takes_reply() =>
            {
                let name = model.or_else(|| Some(self.last_totals.first()?.name.clone())).unwrap_or_default();
                let usage =
                    TokenUsage { output_tokens: output_tokens.unwrap_or_default(), ..TokenUsage::at_least(name, 1) };
                self.run.replies.push(calls(usage));
            }
            StreamData::Compaction { usage: Some(usage) } => self.run.compactions.push(calls(usage)),
            StreamData::SessionShutdown { totals } => {
                let of_run = self.share_of_run(&totals).into_iter().map(calls).collect();
                self.end_run(of_run);
                self.last_totals = totals;
            }
            StreamData::SessionResume => {
                self.end_run(Vec::new());
                self.done.before_last_run = self.done.calls.len();
            }
            StreamData::Forked => {
                self.end_run(Vec::new());
                (self.done.inherited, self.done.before_last_run) = (self.done.calls.len(), self.done.calls.len());
            }
            StreamData::Malformed { .. } => self.run.is_damaged = true,
            _ => {}
        }
    }
}

impl Counter {
    pub(super) fn finish(mut self, is_whole: bool) -> CallsOfLog {
        self.run.is_damaged |= !is_whole;
        self.end_run(Vec::new());
        self.done
    }

    /// What a shutdown's totals add to those of the one before.
    fn share_of_run(&self, totals: &[TokenUsage]) -> Vec<TokenUsage> {
        let (now, before, seen) = (count(totals), count(&self.last_totals), self.run.replies.len() as u64);
        // Another release may have resumed the session, so the run's own replies decide where they can.
        let runs_on = now >= before && (now - before == seen || (self.totals_run_on && now != seen));
        let earlier = |total: &TokenUsage| self.last_totals.iter().find(|last| runs_on && last.name == total.name);
        let share = |total: &TokenUsage| earlier(total).map_or(total.clone(), |earlier| total.without(earlier));
        totals.iter().map(share).filter(|share| share.model_calls > 0).collect()
    }

    /// `totals` are the run's own by its shutdown, if it had one.
    fn end_run(&mut self, mut totals: Vec<Calls>) {
        let Run { has_records, mut replies, mut compactions, is_damaged, .. } = std::mem::take(&mut self.run);
        self.had_records |= has_records;
        // The totals of a run without a reply may be those of a killed run before it, whose records are counted.
        let is_summed = !(has_records || totals.is_empty() || (self.had_records && replies.is_empty()));
        if is_summed {
            // A terminal may stay open for days after its last call.
            for (calls, (first, last)) in totals.iter_mut().zip(replies.first().zip(replies.last()).into_iter().cycle())
            {
                (calls.first_time, calls.time) = (Some(first.time.clone()), last.time.clone());
            }
            let summed = usize::try_from(count(totals.iter().map(|calls| &calls.usage))).unwrap_or(usize::MAX);
            let beyond_replies = summed.saturating_sub(replies.len());
            replies.drain(..summed.min(replies.len()));
            compactions.drain(..beyond_replies.min(compactions.len()));
            self.done.calls.extend(totals);
        }
        self.done.calls.extend(replies.into_iter().chain(compactions));
        if is_damaged {
            self.done.calls.push(Calls {
                id: None,
                time: self.last_time.clone(),
                first_time: None,
                usage: TokenUsage::at_least(String::new(), 0),
            });
        }
    }
}

impl Run {
    /// Whether a record has counted the call of the next reply.
    fn takes_reply(&mut self) -> bool {
        self.awaited_replies.checked_sub(1).inspect(|fewer| self.awaited_replies = *fewer).is_some()
    }
}

fn count<'a>(totals: impl IntoIterator<Item = &'a TokenUsage>) -> u64 {
    totals.into_iter().fold(0, |sum, total| sum.saturating_add(total.model_calls))
}

/// Among ten million calls, two share one with a chance of three in a million.
pub(super) fn fingerprint(id: impl std::hash::Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::new().hash_one(id)
}
