//! The bash commands that hooks are registered with.

use std::path::Path;

use super::{InstallScope, RenderOptions};
use crate::HookEvent;
use crate::locations::{CONFIG_FOLDER, USER_HOOKS};
use crate::model::installed_line::{InstalledLine, Runner, ScriptPath};
use crate::model::skip;
use crate::text::without_bom;

/// A command for `.claude/settings.json` that runs under Claude Code and does nothing under Copilot.
///
/// Copilot also runs the hooks of that file, so a hook that is installed for both would run twice. `command` is for
/// bash. On Windows Copilot gives it to PowerShell, which takes it for a comment.
///
/// ```
/// let command = kendex_copilot::render::skip_under_copilot("./guard.sh");
/// assert!(command.ends_with(r#"[ -z "${COPILOT_PROJECT_DIR-}" ] || exit 0; ./guard.sh"#));
/// ```
pub fn skip_under_copilot(command: &str) -> String {
    skip::with_skip(command)
}

/// The command that runs the script installed as `file`.
pub(super) fn script_command(file: &str, script: &str, event: HookEvent, options: &RenderOptions) -> String {
    // Through bash where that is right, since a checkout may have lost the executable bit.
    let runner = if is_for_bash(script) { Runner::Bash } else { Runner::Itself };
    InstalledLine { script: installed_path(file, options), runner }.write(event)
}

/// The command that runs the adapter installed as `file`.
pub(super) fn adapter_command(file: &str, argument: &str, event: HookEvent, options: &RenderOptions) -> String {
    InstalledLine { script: installed_path(file, options), runner: Runner::Adapter(argument.into()) }.write(event)
}

/// `file` is a name that needs no quoting.
fn installed_path(file: &str, options: &RenderOptions) -> ScriptPath {
    let folder = options.scope.hooks_folder();
    match options.scope {
        InstallScope::Project => ScriptPath::InProject(format!("{folder}/{file}")),
        InstallScope::Global => {
            ScriptPath::Word(format!("{}/{}/{file}", config_folder(options.config_folder.as_deref()), USER_HOOKS.path))
        }
        InstallScope::Plugin => ScriptPath::Word(format!(r#""$PLUGIN_ROOT"/{folder}/{file}"#)),
    }
}

fn config_folder(folder: Option<&Path>) -> String {
    let quoted = folder.and_then(|folder| Some(shlex::try_quote(folder.to_str()?).ok()?.into_owned()));
    quoted.unwrap_or_else(|| format!("${{COPILOT_HOME:-$HOME/{CONFIG_FOLDER}}}"))
}

pub(super) fn is_for_bash(script: &str) -> bool {
    let Some(interpreter) = without_bom(script).lines().next().and_then(|line| line.strip_prefix("#!")) else {
        return true;
    };
    let words: Vec<_> = interpreter.split_whitespace().filter_map(|word| word.rsplit('/').next()).collect();
    matches!(words[..], ["bash" | "sh"] | ["env", "bash" | "sh"])
}
