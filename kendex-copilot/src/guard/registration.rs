//! A guard's own hook file, as a declaration for the install plan.

use crate::render::{HookDeclaration, HookRegistration, powershell};
use crate::{Error, HookEvent, Result};

pub(super) const PHASES: [(&str, HookEvent); 2] = [("pre", HookEvent::PreToolUse), ("post", HookEvent::PostToolUse)];
/// Copilot's own default. A timeout fails open, so a shorter one would only make that likelier.
const TIMEOUT_SEC: u32 = 30;

/// The hook `NAME.json`, which runs `command pre` before every tool and `command post` after it.
///
/// `command` is a program and its arguments. A relative path in it starts at the project's root.
///
/// ```
/// use kendex_copilot::guard::declare_guard;
/// use kendex_copilot::install::InstallRequest;
/// use kendex_copilot::render::Declarations;
///
/// let mut declarations = Declarations::default();
/// declarations.hooks.push(declare_guard("my-guard", &["/opt/my guard", "hook"])?);
/// assert_eq!(declarations.hooks[0].registrations[0].command.as_deref(), Some("'/opt/my guard' hook pre"));
/// let request = InstallRequest::new("/repo", "my-guard", declarations); // for `plan_install`
/// # Ok::<(), kendex_copilot::Error>(())
/// ```
pub fn declare_guard(name: &str, command: &[impl AsRef<str>]) -> Result<HookDeclaration> {
    let command: Vec<_> = command.iter().map(AsRef::as_ref).collect();
    let registration = |(phase, event): (&str, HookEvent)| {
        Ok(HookRegistration {
            command: Some(for_bash(&command, phase)?),
            powershell: Some(for_powershell(&command, phase)?),
            timeout_sec: Some(TIMEOUT_SEC),
            ..HookRegistration::new(event.to_string())
        })
    };
    Ok(HookDeclaration::new(name, PHASES.into_iter().map(registration).collect::<Result<Vec<_>>>()?))
}

pub(super) fn for_bash(command: &[&str], phase: &str) -> Result<String> {
    shlex::try_join(words(command, phase)?).map_err(|error| Error::invalid(error.to_string()))
}

pub(super) fn for_powershell(command: &[&str], phase: &str) -> Result<String> {
    let line: Vec<_> = words(command, phase)?.map(powershell::literal).collect();
    // Without the preference a missing program would exit 0, which is consent.
    Ok(format!("$ErrorActionPreference = 'Stop'; & {}; exit $LASTEXITCODE", line.join(" ")))
}

fn words<'a>(command: &'a [&'a str], phase: &'a str) -> Result<impl Iterator<Item = &'a str>> {
    if command.first().is_none_or(|program| program.trim().is_empty()) || command.iter().any(|word| word.contains('\0'))
    {
        return Err(Error::invalid("a guard's command starts with a program, and holds no NUL character"));
    }
    Ok(command.iter().copied().chain([phase]))
}
