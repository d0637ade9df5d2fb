use super::command::script_command;
use super::output::{Warnings, heed, switched};
use super::{HookDeclaration, HookRegistration, InstallFile, RenderOptions, Rendered, kebab_name, matcher};
use crate::diagnostic::{nearest, quoted};
use crate::model::{CommandHook, EventHooks, HookEntry, HookFile, Hooks, parse_hook_file, write_hook_file};
use crate::{Diagnostic, DiagnosticCode, HookEvent, limits};

/// Renders `NAME.json`, and `NAME.sh` if the hook has a script. A disabled hook has only `NAME.sh.disabled`.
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
    Rendered::by(|warnings| {
        let name = kebab_name(&hook.name)?;
        let (script_name, mut document) = (format!("{name}.sh"), HookFile::default());
        let runs_script = register(hook, &script_name, options, &mut document.hooks, warnings)?;
        let text = write_hook_file(&document);
        heed(parse_hook_file(&text).diagnostics, warnings)?;

        let is_registered = hook.enabled && !document.hooks.events.is_empty();
        let file =
            is_registered.then(|| InstallFile::new(format!("{}/{name}.json", options.scope.hooks_folder()), text));
        let script = script_file(hook, &script_name, options).filter(|_| runs_script);
        let script = script.map(|script| InstallFile { path: switched(script.path, hook.enabled), ..script });
        Ok(file.into_iter().chain(script).collect())
    })
}

/// Adds the hook's entries to `hooks`, and says whether any of them runs the script that is installed as `script_name`.
pub(super) fn register(
    hook: &HookDeclaration,
    script_name: &str,
    options: &RenderOptions,
    hooks: &mut Hooks,
    warnings: &mut Warnings,
) -> Result<bool, Diagnostic> {
    let refuse = |code, what: &str| Err(Diagnostic::error(code, format!("the hook {} {what}", quoted(&hook.name))));
    if hook.registrations.is_empty() {
        return refuse(DiagnosticCode::MissingKey, "has no registration");
    }
    if hooks.events.len() + hook.registrations.len() > limits::ENTRIES_PER_FILE {
        return refuse(DiagnosticCode::LimitExceeded, &format!("makes over {} entries", limits::ENTRIES_PER_FILE));
    }
    if hook.script.as_ref().is_some_and(|script| script.len() as u64 > limits::DEFINITION_BYTES) {
        return refuse(
            DiagnosticCode::LimitExceeded,
            &format!("has a script of over {} bytes", limits::DEFINITION_BYTES),
        );
    }
    let mut runs_script = false;
    for registration in &hook.registrations {
        let Some(event) = event(registration, warnings)? else { continue };
        let HookRegistration { command, powershell, env, spelling, .. } = registration;
        if [command, powershell].into_iter().flatten().any(|text| text.trim().is_empty() || text.contains('\0')) {
            return refuse(DiagnosticCode::InvalidValue, "has a command that is blank or holds a NUL");
        }
        let bash = match (command, powershell, &hook.script) {
            (None, None, None) => return refuse(DiagnosticCode::MissingKey, "has neither a command nor a script"),
            (None, _, Some(script)) => {
                runs_script = true;
                Some(script_command(script_name, script, event, options))
            }
            _ => command.clone(),
        };
        let declared_matcher = registration.matcher.as_deref().unwrap_or_default();
        if declared_matcher.len() > limits::PATTERN_BYTES {
            return refuse(
                DiagnosticCode::LimitExceeded,
                &format!("has a matcher of over {} bytes", limits::PATTERN_BYTES),
            );
        }
        let entry = HookEntry::Command(CommandHook {
            bash,
            powershell: powershell.clone(),
            env: Some(env.clone()).filter(|env| !env.is_empty()),
            matcher: matcher::restate(declared_matcher, event, *spelling, warnings),
            timeout_sec: registration.timeout_sec.map(f64::from),
            ..CommandHook::default()
        });
        hooks.events.push(EventHooks { event, spelling: *spelling, entries: vec![entry] });
    }
    Ok(runs_script)
}

/// Copilot's event, or `None` with a warning if it has no counterpart.
fn event(registration: &HookRegistration, warnings: &mut Warnings) -> Result<Option<HookEvent>, Diagnostic> {
    let name = registration.event.trim();
    if let Some((event, _)) = HookEvent::from_key(name) {
        if name == "Stop" {
            warnings
                .push(Diagnostic::info(DiagnosticCode::Approximated, "Copilot also fires Stop when a subagent ends"));
        }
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

pub(super) fn script_file(hook: &HookDeclaration, name: &str, options: &RenderOptions) -> Option<InstallFile> {
    // A shell takes a byte order mark or a carriage return for part of a command.
    let text = hook.script.as_ref()?.trim_start_matches('\u{feff}').replace("\r\n", "\n");
    Some(InstallFile { executable: true, ..InstallFile::new(format!("{}/{name}", options.scope.hooks_folder()), text) })
}
