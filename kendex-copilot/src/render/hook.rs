use super::claude::{self, AdaptedHooks};
use super::command::{is_for_bash, script_command};
use super::output::{Parts, Warnings, heed, switched};
use super::{
    HookDeclaration, HookRegistration, InstallFile, InstallScope, RenderOptions, Rendered, matcher, plugin, powershell,
};
use crate::diagnostic::{nearest, quoted};
use crate::locations::PLUGIN_NESTED_HOOKS;
use crate::model::{CommandHook, EventHooks, HookEntry, HookFile, Hooks, parse_hook_file, write_hook_file};
use crate::scope::kebab_name;
use crate::secret::{MASK_ADVICE, holds_mask};
use crate::text::without_bom;
use crate::{Diagnostic, DiagnosticCode, EventSpelling, HookEvent, limits};

/// Renders `NAME.json`, with `NAME.sh` if the hook has a script and `NAME.cjs` if it was written for Claude Code.
/// A disabled hook has no `NAME.json`, and its other files end in `.disabled`. For a plugin, the first file is a
/// `hooks/hooks.json` that holds this hook alone, and an install merges its entries into the file that is there.
///
/// ```
/// use kendex_copilot::render::{HookDeclaration, HookRegistration, RenderOptions, render_hook};
///
/// let mut before_shell = HookRegistration::new("PreToolUse");
/// before_shell.matcher = Some("Bash".into());
/// let mut hook = HookDeclaration::new("no-shell", [before_shell]);
/// hook.script = Some("echo 'Use the other tools.' >&2\nexit 2\n".into());
/// let rendered = render_hook(&hook, &RenderOptions::default());
/// assert!(rendered.files[0].content.contains(r#""matcher": "bash|powershell""#));
/// assert_eq!(rendered.files[1].path, ".github/hooks/no-shell.sh");
/// ```
pub fn render_hook(hook: &HookDeclaration, options: &RenderOptions) -> Rendered {
    let Parts { mut files, entry, diagnostics } = hook_parts(hook, options);
    if let Some(events) = entry {
        files.insert(0, InstallFile::new(PLUGIN_NESTED_HOOKS.path, plugin::hook_file_with(events)));
    }
    Rendered { files, diagnostics }
}

/// In a plugin the hook has no file of its own, but entries in the plugin's.
pub(crate) fn hook_parts(hook: &HookDeclaration, options: &RenderOptions) -> Parts {
    Parts::by(|warnings| {
        let names = HookFiles { stem: kebab_name(&hook.name)?, of_agent: false };
        let mut document = HookFile::default();
        let programs = register(hook, &names, options, &mut document.hooks, warnings)?;
        let text = write_hook_file(&document);
        heed(parse_hook_file(&text).diagnostics, warnings)?;

        let programs = programs.into_iter().map(|file| InstallFile { path: switched(file.path, hook.enabled), ..file });
        let mut parts = Parts::of(programs.collect(), None);
        if !hook.enabled || document.hooks.events.is_empty() {
            return Ok(parts);
        }
        if options.scope == InstallScope::Plugin {
            parts.entry = plugin::hook_entries(&names.stem, document.hooks)?;
        } else {
            let place = format!("{}/{}.json", options.scope.hooks_folder(), names.stem);
            parts.files.insert(0, InstallFile::new(place, text));
        }
        Ok(parts)
    })
}

/// The names of a hook's files in the hooks folder.
pub(super) struct HookFiles {
    /// `NAME`, or `AGENT.NAME` for an agent's own hook.
    pub(super) stem: String,
    pub(super) of_agent: bool,
}

impl HookFiles {
    pub(super) fn script(&self) -> String {
        format!("{}.sh", self.stem)
    }

    pub(super) fn adapter(&self) -> String {
        format!("{}.cjs", self.stem)
    }
}

/// Adds the hook's entries to `hooks`, and gives the files that they run.
pub(super) fn register(
    hook: &HookDeclaration,
    names: &HookFiles,
    options: &RenderOptions,
    hooks: &mut Hooks,
    warnings: &mut Warnings,
) -> Result<Vec<InstallFile>, Diagnostic> {
    check_size(hook, hooks.events.len())?;
    let mut add = |event, spelling, mut entry: CommandHook| {
        if options.scope == InstallScope::Plugin {
            plugin::start_in_project(&mut entry);
        }
        hooks.events.push(EventHooks { event, spelling, entries: vec![HookEntry::Command(entry)] });
    };
    let mut batches: Vec<AdaptedHooks> = Vec::new();
    let mut runs_script = false;
    for registration in &hook.registrations {
        let Some(event) = event(registration, warnings)? else { continue };
        check_registration(hook, registration)?;
        match &registration.claude {
            None => {
                add(event, registration.spelling, direct_entry(hook, registration, event, names, options, warnings))
            }
            Some(claude) if claude.condition.is_some() && !concerns_a_call(event) => {
                let message = format!("a hook with `if` never runs on {event}, in Claude Code either, and is left out");
                warnings.push(Diagnostic::warning(DiagnosticCode::IgnoredKey, message).with_fix("Remove the `if`."));
                continue;
            }
            Some(claude) => match batches.iter_mut().find(|batch| batch.takes(event, registration)) {
                Some(batch) => batch.members.push((registration, claude)),
                None => batches.push(AdaptedHooks { event, members: vec![(registration, claude)] }),
            },
        }
        runs_script |= registration.command.is_none();
    }
    for batch in &batches {
        for (event, entry) in batch.entries(hook, names, options, warnings)? {
            add(event, EventSpelling::Pascal, entry);
        }
    }

    let in_hooks_folder = |name: String| format!("{}/{name}", options.scope.hooks_folder());
    let mut files = Vec::new();
    if let Some(script) = hook.script.as_ref().filter(|_| runs_script) {
        // A shell takes a byte order mark or a carriage return for part of a command.
        let text = without_bom(script).replace("\r\n", "\n");
        files.push(InstallFile { executable: true, ..InstallFile::new(in_hooks_folder(names.script()), text) });
    }
    if !batches.is_empty() {
        files.push(InstallFile::new(in_hooks_folder(names.adapter()), claude::adapter()));
    }
    Ok(files)
}

fn concerns_a_call(event: HookEvent) -> bool {
    event.is_about_a_tool() || event == HookEvent::PostToolUseFailure
}

/// The entry of a hook that speaks Copilot's own protocol.
fn direct_entry(
    hook: &HookDeclaration,
    registration: &HookRegistration,
    event: HookEvent,
    names: &HookFiles,
    options: &RenderOptions,
    warnings: &mut Warnings,
) -> CommandHook {
    if registration.event.trim() == "Stop" {
        warnings.push(Diagnostic::info(DiagnosticCode::Approximated, "Copilot also fires Stop when a subagent ends"));
    }
    let script = hook.script.as_deref().filter(|_| registration.command.is_none());
    let in_bash = script.map(|script| script_command(&names.script(), script, event, options));
    let in_powershell =
        script.map(|text| powershell::script_command(&names.script(), is_for_bash(text), event, options));
    let declared_matcher = registration.matcher.as_deref().unwrap_or_default();
    CommandHook {
        bash: registration.command.clone().or(in_bash),
        powershell: registration.powershell.clone().or(in_powershell),
        env: Some(registration.env.clone()).filter(|env| !env.is_empty()),
        matcher: matcher::restate(declared_matcher, event, registration.spelling, warnings),
        timeout_sec: registration.timeout_sec.map(f64::from),
        ..CommandHook::default()
    }
}

pub(super) fn refusal(hook: &HookDeclaration, code: DiagnosticCode, what: &str) -> Diagnostic {
    Diagnostic::error(code, format!("the hook {} {what}", quoted(&hook.name)))
}

fn check_size(hook: &HookDeclaration, earlier_entries: usize) -> Result<(), Diagnostic> {
    let too_large = |what: String| Err(refusal(hook, DiagnosticCode::LimitExceeded, &what));
    if hook.registrations.is_empty() {
        return Err(refusal(hook, DiagnosticCode::MissingKey, "has no registration"));
    }
    if earlier_entries + hook.registrations.len() > limits::ENTRIES_PER_FILE {
        return too_large(format!("makes over {} entries", limits::ENTRIES_PER_FILE));
    }
    if hook.script.as_ref().is_some_and(|script| script.len() as u64 > limits::DEFINITION_BYTES) {
        return too_large(format!("has a script of over {} bytes", limits::DEFINITION_BYTES));
    }
    Ok(())
}

fn check_registration(hook: &HookDeclaration, registration: &HookRegistration) -> Result<(), Diagnostic> {
    if holds_mask(registration) {
        return Err(refusal(hook, DiagnosticCode::InvalidValue, "holds a masked value").with_fix(MASK_ADVICE));
    }
    let HookRegistration { command, powershell, matcher, claude, .. } = registration;
    let mut commands = [command, powershell].into_iter().flatten();
    let mut args = claude.iter().flat_map(|claude| claude.args.iter().flatten());
    if commands.any(|text| text.trim().is_empty() || text.contains('\0')) || args.any(|arg| arg.contains('\0')) {
        return Err(refusal(hook, DiagnosticCode::InvalidValue, "has a command that is blank or holds a NUL"));
    }
    if command.is_none() && powershell.is_none() && hook.script.is_none() {
        return Err(refusal(hook, DiagnosticCode::MissingKey, "has neither a command nor a script"));
    }
    if matcher.as_ref().is_some_and(|matcher| matcher.len() > limits::PATTERN_BYTES) {
        let what = format!("has a matcher of over {} bytes", limits::PATTERN_BYTES);
        return Err(refusal(hook, DiagnosticCode::LimitExceeded, &what));
    }
    Ok(())
}

/// Copilot's event, or `None` with a warning if it has no counterpart.
fn event(registration: &HookRegistration, warnings: &mut Warnings) -> Result<Option<HookEvent>, Diagnostic> {
    let name = registration.event.trim();
    if let Some((event, _)) = HookEvent::from_key(name) {
        return Ok(Some(event));
    }
    if let Some(meant) = nearest(name, HookEvent::all_keys()) {
        let unknown = Diagnostic::error(DiagnosticCode::UnknownEvent, format!("there is no event {}", quoted(name)));
        return Err(unknown.with_fix(format!("Write `{meant}`.")));
    }
    let mut message =
        format!("Copilot has no counterpart of the event {}, so nothing is registered for it", quoted(name));
    if name == "StopFailure" {
        message += " (errorOccurred fires for every retry, not once for a failed turn)";
    }
    warnings.push(Diagnostic::warning(DiagnosticCode::Unsupported, message));
    Ok(None)
}
