//! Hooks that load, and then do not do what their author meant.

use std::collections::HashMap;
use std::path::PathBuf;

use super::reader::Reader;
use super::{Context, ResolvedHook};
use crate::diagnostic::quoted;
use crate::model::{CommandHook, HookEntry, HttpHook};
use crate::pattern::matcher::Matcher;
use crate::vocabulary::tool;
use crate::{Diagnostic, DiagnosticCode, Severity, Span};

pub(super) struct HookChecks<'a> {
    context: &'a Context<'a>,
    /// The first hook that does each thing.
    actions: HashMap<String, ResolvedHook>,
}

impl<'a> HookChecks<'a> {
    pub(super) fn new(context: &'a Context<'a>) -> Self {
        Self { context, actions: HashMap::new() }
    }

    pub(super) fn check(&mut self, reader: &mut Reader<'_>, row: &ResolvedHook, entry: &HookEntry, span: Span) {
        let failure = match entry {
            HookEntry::Command(hook) => self.command_failure(reader, row, hook),
            HookEntry::Http(hook) => self.http_failure(hook),
            _ => None,
        };
        let failure = failure.map(|(cause, fix)| {
            let (code, effect) = match row.event.fails_closed() {
                true => (DiagnosticCode::HookDeniesAll, "denies every call that it matches"),
                false => (DiagnosticCode::HookCannotRun, "never runs"),
            };
            Diagnostic::warning(code, format!("{cause}, so this hook {effect}")).with_fix(fix)
        });
        let by_mode = matches!(entry, HookEntry::Prompt(_)).then(|| {
            let severity = if self.context.rules.prompt_hooks { Severity::Info } else { Severity::Warning };
            let message = "a prompt hook works in interactive sessions, but does nothing in a prompt run";
            Diagnostic::new(severity, DiagnosticCode::ModeDependent, message)
                .with_fix("To cover both, print `additionalContext` from a command hook.")
        });
        for diagnostic in failure.into_iter().chain(by_mode).chain(self.repetition(row, entry)) {
            reader.report(diagnostic.in_file(&row.path).at(span));
        }
    }

    fn command_failure(
        &self,
        reader: &mut Reader<'_>,
        row: &ResolvedHook,
        hook: &CommandHook,
    ) -> Option<(String, &'static str)> {
        let Some(command) = &row.command else {
            let cause = format!("there is no command for {}", self.context.options.platform);
            return Some((cause, "Give both `bash` and `powershell`, or `command`."));
        };
        // A plugin's hooks have variables in their paths, and a folder of their own.
        if row.plugin.is_some() {
            return None;
        }
        let cwd = hook.cwd.as_deref().unwrap_or_default();
        let folder = self.context.places.hook_root.join(cwd);
        if !cwd.is_empty() && !reader.is_folder(&folder) {
            return Some((
                format!("the `cwd` {} is not a folder", quoted(cwd)),
                "Correct it: it is relative to the root.",
            ));
        }
        let program = if hook.exec.is_some() { command } else { leading_program(command)? };
        let missing = program.contains('/') && !reader.exists(&crate::paths::normalize(folder.join(program)));
        missing.then(|| {
            (
                format!("{} does not exist", quoted(program)),
                "Correct the path: it is relative to the root, or to `cwd`.",
            )
        })
    }

    fn http_failure(&self, hook: &HttpHook) -> Option<(String, &'static str)> {
        let url = url::Url::parse(&hook.url).ok()?;
        let is_loopback = matches!(url.host_str()?, "localhost" | "127.0.0.1" | "[::1]");
        let refused = is_loopback && url.scheme() == "http" && !self.context.loopback_hooks();
        refused
            .then(|| ("Copilot sends no plain http to this machine".to_owned(), "Set COPILOT_HOOK_ALLOW_LOCALHOST=1."))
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

/// The first word of a shell command that is nothing more than a program and its arguments.
fn leading_program(command: &str) -> Option<&str> {
    let mut words = command.split_ascii_whitespace();
    let word = words
        .next()
        .filter(|word| !["bash", "sh", "node", "python", "python3"].contains(word))
        .or_else(|| words.next())?;
    let is_plain = word.chars().all(|c| c.is_alphanumeric() || "./_-".contains(c));
    (is_plain && !command.contains(['|', ';', '\n'])).then_some(word)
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
