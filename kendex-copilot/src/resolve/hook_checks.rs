//! Hooks that load, and then do not do what their author meant.

use std::collections::HashMap;
use std::path::PathBuf;

use indexmap::IndexMap;

use super::hooks::HookSource;
use super::reader::Reader;
use super::startable::{HookObstacle, HookStart, Obstacle};
use super::{Context, ResolvedHook, windows};
use crate::model::{CommandHook, HookEntry, HttpHook};
use crate::pattern::matcher::Matcher;
use crate::vocabulary::tool;
use crate::{Diagnostic, DiagnosticCode, Severity, Span};

pub(super) struct HookChecks<'a> {
    context: &'a Context<'a>,
    /// The first hook that does each thing.
    actions: HashMap<String, ResolvedHook>,
    /// By file and cause. The hooks that are installed in a plugin share a file, so there the hook's name counts too.
    failures: IndexMap<(PathBuf, Option<String>, String), Diagnostic>,
}

impl<'a> HookChecks<'a> {
    pub(super) fn new(context: &'a Context<'a>) -> Self {
        Self { context, actions: HashMap::new(), failures: IndexMap::new() }
    }

    pub(super) fn check(
        &mut self,
        reader: &mut Reader<'_>,
        source: &HookSource,
        row: &ResolvedHook,
        entry: &HookEntry,
        span: Span,
    ) {
        let obstacle = match entry {
            HookEntry::Command(hook) => HookStart::new(self.context, source, hook).obstacle(reader),
            HookEntry::Http(hook) => self.http_failure(hook),
            _ => None,
        };
        if let Some(obstacle) = obstacle {
            self.note_failure(reader, row, entry, obstacle, span);
        } else if let HookEntry::Command(hook) = entry {
            self.note_failure_on_windows(reader, source, row, hook, span);
        }
        let by_mode = matches!(entry, HookEntry::Prompt(_)).then(|| {
            let severity = if self.context.rules.prompt_hooks { Severity::Info } else { Severity::Warning };
            let message = "a prompt hook works in interactive sessions, but does nothing in a prompt run";
            Diagnostic::new(severity, DiagnosticCode::ModeDependent, message)
                .with_fix("To cover both, print `additionalContext` from a command hook.")
        });
        for diagnostic in timeout_too_short(row).into_iter().chain(by_mode).chain(self.repetition(row, entry)) {
            reader.report(diagnostic.in_file(&row.path).at(span));
        }
    }

    /// Reports the hooks that cannot start.
    pub(super) fn finish(self, reader: &mut Reader<'_>) {
        self.failures.into_values().for_each(|failure| reader.report(failure));
    }

    /// Several hooks of a file that run one broken script get one finding, at the hook that does most harm.
    fn note_failure(
        &mut self,
        reader: &mut Reader<'_>,
        row: &ResolvedHook,
        entry: &HookEntry,
        found: HookObstacle,
        span: Span,
    ) {
        let HookObstacle { obstacle, fails_the_hook } = found;
        let denies = fails_the_hook && row.event.fails_closed();
        let cause = (row.path.clone(), entry.installed_as().map(Into::into), obstacle.cause.clone());
        if self.failures.get(&cause).is_some_and(|earlier| earlier.code == DiagnosticCode::HookDeniesAll || !denies) {
            return;
        }
        let code = if denies { DiagnosticCode::HookDeniesAll } else { DiagnosticCode::HookCannotRun };
        let effect = effect(row, fails_the_hook);
        let severity = if obstacle.awaits_build && !denies { Severity::Info } else { Severity::Warning };
        let failure = Diagnostic::new(severity, code, format!("{}, so this hook {effect}", obstacle.cause));
        let failure = failure.in_file(&row.path).at(span).of_item(row.event.to_string());
        self.failures.insert(cause, obstacle.add_fix(failure, reader));
    }

    /// For a hook that works on this platform. One note for each file and cause is enough, and a guard's comes first.
    fn note_failure_on_windows(
        &mut self,
        reader: &mut Reader<'_>,
        source: &HookSource,
        row: &ResolvedHook,
        hook: &CommandHook,
        span: Span,
    ) {
        let rules = self.context.rules;
        let start =
            Some(HookStart::new(self.context, source, hook)).filter(|_| rules.minds_windows && !rules.is_windows);
        let Some(found) = start.and_then(|start| start.obstacle_on_windows(reader)) else { return };
        let cause = (row.path.clone(), None, found.obstacle.cause.clone());
        if !self.failures.contains_key(&cause) || row.event.fails_closed() {
            let message = format!("{}, so there this hook {}", cause.2, effect(row, found.fails_the_hook));
            let note = windows::finding(rules, message, "").in_file(&row.path).at(span).of_item(row.event.to_string());
            self.failures.insert(cause, found.obstacle.add_fix(note, reader));
        }
    }

    fn http_failure(&self, hook: &HttpHook) -> Option<HookObstacle> {
        let url = url::Url::parse(&hook.url).ok()?;
        let is_loopback = matches!(url.host_str()?, "localhost" | "127.0.0.1" | "[::1]");
        let refused = is_loopback && url.scheme() == "http" && !self.context.loopback_hooks();
        let obstacle =
            Obstacle::new("Copilot sends no plain http to this machine", "Set COPILOT_HOOK_ALLOW_LOCALHOST=1.");
        refused.then_some(HookObstacle { obstacle, fails_the_hook: true })
    }

    fn repetition(&mut self, row: &ResolvedHook, entry: &HookEntry) -> Option<Diagnostic> {
        let (HookEntry::Command(CommandHook { cwd, env, .. }), Some(command)) = (entry, &row.command) else {
            return None;
        };
        // One text means different programs where it depends on the place of its file.
        let is_local = ["COPILOT_HOOK_DIR", "PLUGIN_ROOT"].iter().any(|variable| command.contains(variable));
        let place: Option<PathBuf> = row.path.parent().filter(|_| is_local).map(Into::into);
        let action = format!("{:?}", (row.event, command, &row.args, cwd, env, place, &row.agent, &row.plugin));
        let Some(first) = self.actions.get(&action) else {
            self.actions.insert(action, row.clone());
            return None;
        };
        let message = format!(
            "the same command is also registered for `{}` at {}:{}, and both run",
            row.event,
            first.path.display(),
            first.line
        );
        overlap(first, row)
            .then(|| Diagnostic::warning(DiagnosticCode::HookRunsTwice, message).with_fix("Remove one of the two."))
    }
}

fn effect(row: &ResolvedHook, fails_the_hook: bool) -> &'static str {
    match fails_the_hook {
        true if row.event.fails_closed() => "denies every call that it matches",
        true => "never runs",
        false => "does not do its work",
    }
}

/// A timeout counts as no answer (tests/live/test_startable.py, `test_a_hook_with_no_time_to_answer_is_passed_over`).
fn timeout_too_short(row: &ResolvedHook) -> Option<Diagnostic> {
    const SHORTEST_USEFUL_SECONDS: f64 = 0.1;
    let seconds = row.timeout_sec.filter(|seconds| *seconds < SHORTEST_USEFUL_SECONDS)?;
    let message =
        format!("a timeout of {seconds} seconds leaves no time to answer, and Copilot then goes on without the hook");
    Some(
        Diagnostic::warning(DiagnosticCode::HookCannotRun, message)
            .with_fix("Give it several seconds. The default is 30."),
    )
}

fn overlap(first: &ResolvedHook, second: &ResolvedHook) -> bool {
    let (Some(one), Some(other)) = (&first.matcher, &second.matcher) else { return true };
    let matchers = [(one, first), (other, second)].map(|(pattern, hook)| Matcher {
        pattern,
        event: hook.event,
        spelling: hook.spelling,
    });
    let are_names = matchers.iter().all(|matcher| matcher.names().is_some());
    one == other
        || (are_names && tool::runtime_tools().any(|tool| matchers.iter().all(|matcher| matcher.matches(tool))))
}
