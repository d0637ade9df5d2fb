//! Hooks that were written for Claude Code. They run through `adapter.cjs`, which is installed beside them.
//!
//! All the hooks of an event share one entry, because Copilot merges answers in another way than Claude Code: on
//! `permissionRequest` a later approval beats a denial. The adapter is held to the real CLI in tests/live/test_imports.py.

use std::collections::BTreeMap;

use super::command::{adapter_command, is_for_bash};
use super::hook::{HookFiles, refusal};
use super::output::Warnings;
use super::{ClaudeHook, HookDeclaration, HookRegistration, RenderOptions, matcher, powershell};
use crate::diagnostic::quoted;
use crate::model::CommandHook;
use crate::model::adapter::{Handler, Spec};
use crate::vocabulary::permission::is_claude_rule;
use crate::vocabulary::tool;
use crate::{Diagnostic, DiagnosticCode, EventSpelling, HookEvent, limits};

/// What Claude Code gives a hook that names no timeout. Copilot gives 30 seconds, and then lets the call run.
const DEFAULT_TIMEOUT_SEC: u32 = 600;
/// Time for the adapter to pass on the other answers after one hook has used up its own.
const MARGIN_SEC: u32 = 5;

/// The name under which both programs tell a hook of a command.
const SHELL: &str = "Bash";

/// The adapter's text, with what it must know of the tools filled in.
pub(super) fn adapter() -> String {
    let counterparts = || tool::known().filter_map(|tool| Some((tool.claude?, tool)));
    let with_arguments = counterparts().filter(|(_, tool)| !tool.claude_arguments.is_empty());
    let is_for_files = |name: &&str| {
        matches!(tool::pattern_kind(name), Some("read" | "write")) || tool::OTHER_CLAUDE_FILE_TOOLS.contains(name)
    };
    let others = counterparts().map(|(name, _)| name).filter(|name| *name != SHELL && !is_for_files(name));
    let tables = serde_json::json!({
        "CLAUDE_NAMES": BTreeMap::<_, _>::from_iter(counterparts().map(|(name, tool)| (tool.name, name))),
        "CLAUDE_ARGUMENTS": BTreeMap::<_, _>::from_iter(with_arguments.map(|(name, tool)| (name, tool.claude_arguments))),
        "FORMER_NAMES": tool::FORMER_CLAUDE_NAMES,
        "FILE_TOOLS": Vec::from_iter(tool::claude_tools().filter(is_for_files).map(str::to_lowercase)),
        "OTHER_TOOLS": Vec::from_iter(others.map(str::to_lowercase)),
        "MCP_NAME_LENGTH": tool::MCP_NAME_BYTES,
    });
    include_str!("adapter.cjs").replacen("{ /* tables */ }", &tables.to_string(), 1)
}

/// Registrations with one event and one environment, which the adapter runs together.
pub(super) struct AdaptedHooks<'a> {
    pub(super) event: HookEvent,
    pub(super) members: Vec<(&'a HookRegistration, &'a ClaudeHook)>,
}

impl AdaptedHooks<'_> {
    pub(super) fn takes(&self, event: HookEvent, registration: &HookRegistration) -> bool {
        self.event == event && self.members.iter().take(1).all(|(first, _)| first.env == registration.env)
    }

    /// The entries that start the adapter, by Copilot's event.
    pub(super) fn entries(
        &self,
        hook: &HookDeclaration,
        files: &HookFiles,
        options: &RenderOptions,
        warnings: &mut Warnings,
    ) -> Result<Vec<(HookEvent, CommandHook)>, Diagnostic> {
        let entry = self.entry(hook, files, options, warnings)?;
        let mut matchers = self.members.iter().map(|(registration, _)| registration.matcher.as_deref());
        let is_for_commands = |text: Option<&str>| {
            text.is_none_or(|text| matcher::is_catch_all(text) || matcher::claude_accepts(text, SHELL))
        };
        // To Copilot, a command that exits with 1 is a success. The adapter reads the exit code from its output.
        let after_commands = (self.event == HookEvent::PostToolUseFailure && matchers.any(is_for_commands))
            .then(|| (HookEvent::PostToolUse, CommandHook { matcher: Some(SHELL.into()), ..entry.clone() }));
        Ok([(self.event, entry)].into_iter().chain(after_commands).collect())
    }

    fn entry(
        &self,
        hook: &HookDeclaration,
        files: &HookFiles,
        options: &RenderOptions,
        warnings: &mut Warnings,
    ) -> Result<CommandHook, Diagnostic> {
        let handlers = self.members.iter().map(|(registration, claude)| handler(hook, registration, claude, files));
        let spec = Spec {
            event: self.event.key(EventSpelling::Pascal).into(),
            hooks: handlers.collect::<Result<_, _>>()?,
            never_approve: self.members.iter().flat_map(|(_, claude)| claude.never_approve.clone()).collect(),
            of_agent: files.of_agent,
        };
        let matchers: Vec<_> = spec.hooks.iter().map(|handler| handler.matcher.as_deref()).collect();
        warnings.extend(matchers.iter().flatten().filter_map(|matcher| unreachable_matcher(matcher, self.event)));
        if self.event == HookEvent::PreCompact {
            warnings.push(Diagnostic::info(DiagnosticCode::Approximated, "no hook can block Copilot's compaction"));
        }

        let argument = serde_json::to_string(&spec).unwrap_or_default();
        let command = adapter_command(&files.adapter(), &argument, self.event, options);
        if command.len() > limits::HOOK_COMMAND_BYTES {
            let what = format!("has over {} bytes of commands for one event", limits::HOOK_COMMAND_BYTES);
            return Err(refusal(hook, DiagnosticCode::LimitExceeded, &what));
        }
        let in_powershell = powershell::adapter_command(&files.adapter(), &argument, self.event, options);
        if in_powershell.len() > limits::WINDOWS_COMMAND_BYTES {
            let message = format!("the hooks of {} are too long for one command line on Windows", self.event);
            let too_long = Diagnostic::warning(DiagnosticCode::FailsOnWindows, message);
            warnings.push(too_long.with_fix("Move long commands into scripts."));
        }
        let longest = spec.hooks.iter().map(|handler| handler.timeout).max().unwrap_or(DEFAULT_TIMEOUT_SEC);
        let margin = if spec.hooks.len() > 1 { MARGIN_SEC } else { 0 };
        Ok(CommandHook {
            bash: Some(command),
            powershell: Some(in_powershell),
            env: self.members.first().map(|(first, _)| first.env.clone()).filter(|env| !env.is_empty()),
            matcher: matcher::covering(&matchers, self.event),
            timeout_sec: Some(f64::from(longest) + f64::from(margin)),
            ..CommandHook::default()
        })
    }
}

fn handler(
    hook: &HookDeclaration,
    registration: &HookRegistration,
    claude: &ClaudeHook,
    files: &HookFiles,
) -> Result<Handler, Diagnostic> {
    if registration.powershell.is_some() {
        return Err(refusal(hook, DiagnosticCode::Unsupported, "is for Claude Code and has a PowerShell command"));
    }
    let matcher = registration.matcher.as_deref().filter(|text| !matcher::is_catch_all(text));
    if let Some(broken) = matcher.filter(|text| !matcher::is_valid_for_claude(text)) {
        let what = format!("has the matcher {}, which is no valid pattern", quoted(broken));
        return Err(refusal(hook, DiagnosticCode::InvalidMatcher, &what));
    }
    if let Some(broken) = claude.condition.as_deref().filter(|rule| !is_claude_rule(rule)) {
        let what = format!("has the condition {}, which is no permission rule", quoted(broken));
        return Err(refusal(hook, DiagnosticCode::InvalidValue, &what).with_fix("Write one such as `Bash(git *)`."));
    }
    let script = hook.script.as_deref().filter(|_| registration.command.is_none());
    Ok(Handler {
        matcher: matcher.map(Into::into),
        condition: claude.condition.clone(),
        command: registration.command.clone(),
        args: claude.args.clone(),
        script: script.map(|_| files.script()),
        bash: script.is_some_and(is_for_bash),
        timeout: registration.timeout_sec.unwrap_or(DEFAULT_TIMEOUT_SEC),
        background: claude.background,
    })
}

/// A warning for a matcher that asks only for moments that Copilot does not report.
fn unreachable_matcher(text: &str, event: HookEvent) -> Option<Diagnostic> {
    let reported: &[&str] = match event {
        HookEvent::SessionStart => &["startup", "resume"],
        HookEvent::SessionEnd => &["other"],
        HookEvent::Notification => &["permission_prompt", "elicitation_dialog", "agent_completed"],
        _ => return None,
    };
    let message = format!(
        "the matcher {} fits nothing that Copilot shares with Claude Code on {event} ({})",
        quoted(text),
        reported.join(", ")
    );
    let is_reached = reported.iter().any(|subject| matcher::claude_accepts(text, subject));
    (!is_reached).then(|| Diagnostic::warning(DiagnosticCode::MatcherNeverMatches, message))
}
