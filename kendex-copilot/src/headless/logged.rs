//! The data of the events that tell what a session has used.

use std::path::PathBuf;

use indexmap::IndexMap;
use serde::Deserialize;

use super::event::{HookFailure, StreamData};
use super::tokens::TokenUsage;
use crate::Value;

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Start {
    copilot_version: Option<String>,
    context: Folders,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Folders {
    cwd: Option<PathBuf>,
    git_root: Option<PathBuf>,
}

/// Numbers are JavaScript's, and so may be written as `0.0`. A compaction of an old release has the shorter names.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Tokens {
    model: Option<String>,
    #[serde(alias = "input")]
    input_tokens: Option<f64>,
    #[serde(alias = "output")]
    output_tokens: Option<f64>,
    #[serde(alias = "cachedInput")]
    cache_read_tokens: Option<f64>,
    cache_write_tokens: Option<f64>,
    request_count: Option<f64>,
}

#[derive(Deserialize)]
pub(super) struct Record {
    usage: Tokens,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Compaction {
    success: bool,
    compaction_tokens_used: Option<Tokens>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Shutdown {
    model_metrics: IndexMap<String, Metrics>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Metrics {
    requests: Requests,
    usage: Tokens,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Requests {
    count: f64,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Info {
    info_type: String,
}

#[derive(Deserialize)]
pub(super) struct Skill {
    name: String,
    path: Option<PathBuf>,
}

#[derive(Deserialize)]
pub(super) struct Notification {
    kind: NotificationKind,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct NotificationKind {
    r#type: String,
    source_path: Option<PathBuf>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Hooks {
    hook_invocation_id: String,
    hook_type: String,
    output: Option<Value>,
    success: Option<bool>,
    error: Option<HookError>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct HookError {
    message: String,
    source: Option<PathBuf>,
}

impl Tokens {
    fn of(self, model: Option<String>, calls: f64) -> TokenUsage {
        let whole = |number: Option<f64>| number.unwrap_or_default() as u64;
        TokenUsage {
            name: model.or(self.model).unwrap_or_default(),
            model_calls: whole(self.request_count.or(Some(calls))),
            input_tokens: whole(self.input_tokens),
            cached_tokens: whole(self.cache_read_tokens),
            cache_write_tokens: whole(self.cache_write_tokens),
            output_tokens: whole(self.output_tokens),
            // No call has no input: the provider has not said.
            is_lower_bound: calls > 0.0 && whole(self.input_tokens) == 0,
        }
    }
}

pub(super) fn start(Start { copilot_version, context }: Start) -> Option<StreamData> {
    Some(StreamData::SessionStart { cli_version: copilot_version, cwd: context.cwd, git_root: context.git_root })
}

pub(super) fn record(Record { usage }: Record) -> Option<StreamData> {
    Some(StreamData::Usage { usage: usage.of(None, 1.0) })
}

pub(super) fn compaction(Compaction { success, compaction_tokens_used }: Compaction) -> Option<StreamData> {
    let tokens = compaction_tokens_used.or_else(|| success.then(Tokens::default));
    Some(StreamData::Compaction { usage: tokens.map(|tokens| tokens.of(None, 1.0)) })
}

pub(super) fn shutdown(Shutdown { model_metrics }: Shutdown) -> Option<StreamData> {
    let totals =
        model_metrics.into_iter().map(|(model, metrics)| metrics.usage.of(Some(model), metrics.requests.count));
    Some(StreamData::SessionShutdown { totals: totals.collect() })
}

pub(super) fn info(Info { info_type }: Info) -> Option<StreamData> {
    (info_type == "fork").then_some(StreamData::Forked)
}

pub(super) fn skill(Skill { name, path }: Skill) -> Option<StreamData> {
    Some(StreamData::SkillInvoked { name, path })
}

pub(super) fn notification(Notification { kind }: Notification) -> Option<StreamData> {
    Some(StreamData::InstructionsSent { path: kind.source_path.filter(|_| kind.r#type == "instruction_discovered")? })
}

pub(super) fn hook_start(hooks: Hooks) -> Option<StreamData> {
    Some(StreamData::HookStart { invocation_id: hooks.hook_invocation_id, event: hooks.hook_type })
}

pub(super) fn hook_end(Hooks { hook_invocation_id, hook_type, output, success, error }: Hooks) -> Option<StreamData> {
    // Under this event alone, the output is a map from each denied call to the reason.
    let reasons = output
        .as_ref()
        .and_then(Value::as_map)
        .filter(|_| hook_type == "preToolUse")
        .into_iter()
        .flat_map(|calls| calls.iter());
    let denials = reasons.filter_map(|(_, reason)| reason.as_str().map(Into::into)).collect();
    let failure = (success == Some(false)).then(|| error.unwrap_or_default()).map(|HookError { message, source }| {
        // Below the first line stands what the hook itself has written.
        let timed_out = message
            .lines()
            .next()
            .is_some_and(|first| first.contains("Hook command timed out") || first.starts_with("HookTimeoutError"));
        HookFailure { message, source, timed_out }
    });
    Some(StreamData::HookEnd { invocation_id: hook_invocation_id, event: hook_type, denials, failure })
}
