//! The bash commands that hooks are registered with. The one for a script uses bash's built-ins alone.

use std::path::Path;

use super::{InstallScope, RenderOptions};
use crate::locations::{CONFIG_FOLDER, USER_HOOKS};
use crate::model::adapter::RUN_ADAPTER;
use crate::model::skip;
use crate::{HookEvent, limits};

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

pub(crate) fn without_copilot_skip(command: &str) -> &str {
    skip::without_skip(command)
}

/// The command that runs the script installed as `file`.
pub(super) fn script_command(file: &str, script: &str, event: HookEvent, options: &RenderOptions) -> String {
    let find = find_installed(file, options);
    // Through bash where that is right, since a checkout may have lost the executable bit.
    let run = if is_for_bash(script) { r#""$BASH" "$s""# } else { r#""$s""# };
    if event.fails_closed() {
        format!("{find}; {}", deny_with_stderr(run, event))
    } else {
        format!("{find}; exec {run}")
    }
}

/// The command that runs the adapter installed as `file`. Without Node.js a guard denies the call, and says why.
pub(super) fn adapter_command(file: &str, argument: &str, event: HookEvent, options: &RenderOptions) -> String {
    let missing = format!("{file} needs Node.js, and node is not on PATH");
    let complain = match event.fails_closed() {
        true => format!("printf '{}' '{missing}'", denial_format(event)),
        false => format!("echo '{missing}' >&2"),
    };
    let argument = argument.replace('\'', r"'\''");
    let find = find_installed(file, options);
    format!("{find}; command -v node >/dev/null || {{ {complain}; exit 2; }}; {RUN_ADAPTER}'{argument}'")
}

/// Sets `s` to the path of `file`, a name that needs no quoting, in the hooks folder.
fn find_installed(file: &str, options: &RenderOptions) -> String {
    match options.scope {
        InstallScope::Project => find_in_project(&format!("{}/{file}", options.scope.hooks_folder())),
        InstallScope::Global => {
            format!("s={}/{}/{file}", config_folder(options.config_folder.as_deref()), USER_HOOKS.path)
        }
        InstallScope::Plugin => format!(r#"s="$PLUGIN_ROOT"/{}/{file}"#, options.scope.hooks_folder()),
    }
}

/// Walks up to the folder that holds the script, so that the command is the same in every clone.
/// It starts at the hook's own file where Copilot names it: the hooks of an `--add-dir` folder run elsewhere
/// (tests/live/test_install.py, `test_a_guard_of_an_added_folder_finds_its_script`).
fn find_in_project(path: &str) -> String {
    let give_up = format!(r#"echo "{path} is in no folder at or above $PWD" >&2; exit 1"#);
    let step = format!("[[ $d == */* ]] || {{ {give_up}; }}; d=${{d%/*}}");
    format!("d=${{COPILOT_HOOK_DIR:-$PWD}}; until s=$d/{path}; [[ -f $s ]]; do {step}; done")
}

fn config_folder(folder: Option<&Path>) -> String {
    let quoted = folder.and_then(|folder| Some(shlex::try_quote(folder.to_str()?).ok()?.into_owned()));
    quoted.unwrap_or_else(|| format!("${{COPILOT_HOME:-$HOME/{CONFIG_FOLDER}}}"))
}

pub(super) fn is_for_bash(script: &str) -> bool {
    let Some(interpreter) =
        script.trim_start_matches('\u{feff}').lines().next().and_then(|line| line.strip_prefix("#!"))
    else {
        return true;
    };
    let words: Vec<_> = interpreter.split_whitespace().filter_map(|word| word.rsplit('/').next()).collect();
    matches!(words[..], ["bash" | "sh"] | ["env", "bash" | "sh"])
}

/// A format for `printf` that denies a call, with `%s` for the reason.
fn denial_format(event: HookEvent) -> &'static str {
    match event {
        HookEvent::PermissionRequest => r#"{"behavior":"deny","message":"%s"}"#,
        _ => r#"{"permissionDecision":"deny","permissionDecisionReason":"%s"}"#,
    }
}

/// Copilot never shows the model a hook's stderr, so exit 2 with a blank stdout answers with it as JSON
/// (tests/live/test_install.py, `test_a_permission_guard_on_write_gives_its_reason`).
fn deny_with_stderr(run: &str, event: HookEvent) -> String {
    let answer = denial_format(event);
    [
        // `o` is stdout, which leaves through descriptor 3. `e` is stderr, then 1 if stdout was not blank, else 0.
        &format!("{{ e=$({{ o=$({run} 3>&-; c=$?; printf .; exit $c); c=$?; LC_ALL=C; "),
        r#"if [[ $o == *[![:space:]]*. ]]; then printf %s "${o%.}" >&3; printf 1; else printf 0; fi; "#,
        "exit $c; } 2>&1); c=$?; } 3>&1; LC_ALL=C; ",
        r#"printf %s "${e%?}" >&2; "#,
        "if [[ $c == 2 && $e == *0 && $e == *[![:space:]]*0 ]]; then ",
        // Cut short, because bash replaces in quadratic time and Copilot takes a timeout for consent.
        &format!(r#"e=${{e%?}}; e=$(printf %s "${{e:0:{}}}"); "#, limits::DENIAL_REASON_BYTES),
        r#"for i in 92 34 {1..31}; do printf -v x %02x "$i"; printf -v k "\\x$x"; "#,
        r#"u='\u00'$x; e=${e//"$k"/"$u"}; done; "#,
        &format!(r#"printf '{answer}\n' "$e"; fi; exit $c"#),
    ]
    .concat()
}
