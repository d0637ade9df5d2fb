//! The bash line with which an installed script is registered. It uses bash's built-ins alone.
//!
//! Users' hook files hold these lines, so a line that a release wrote must stay readable here.

use crate::shell::{self, Dialect};
use crate::{HookEvent, limits};

pub(crate) struct InstalledLine {
    pub(crate) script: ScriptPath,
    pub(crate) runner: Runner,
}

#[derive(Clone)]
pub(crate) enum ScriptPath {
    /// A path that needs no quoting, from the nearest folder above the hook file that has it.
    InProject(String),
    /// A word for bash to expand.
    Word(String),
}

pub(crate) enum Runner {
    Bash,
    /// The script is started by its own name.
    Itself,
    /// The script is the adapter, which Node.js runs with this argument.
    Adapter(String),
}

impl InstalledLine {
    pub(crate) fn write(&self, event: HookEvent) -> String {
        let (find, path) = match &self.script {
            ScriptPath::InProject(path) => (find_in_project(path), path),
            ScriptPath::Word(word) => (format!("s={word}"), word),
        };
        let run = match &self.runner {
            Runner::Bash => r#""$BASH" "$s""#,
            Runner::Itself => r#""$s""#,
            Runner::Adapter(argument) => return format!("{find}; {}", run_adapter(path, argument, event)),
        };
        if event.fails_closed() {
            format!("{find}; {}", deny_with_stderr(run, event))
        } else {
            format!("{find}; exec {run}")
        }
    }

    /// None unless [`write`](Self::write) gives exactly this line. One that somebody changed is a line like any other.
    pub(crate) fn read(line: &str) -> Option<Self> {
        let commands = shell::parse(line, Dialect::Bash).commands;
        let assignment =
            commands.iter().take(2).flat_map(|command| &command.assignments).find(|each| each.name == "s")?;
        let word = assignment.values.first()?.spelling(line);
        let script = match word.strip_prefix("$d/") {
            Some(path) => ScriptPath::InProject(path.into()),
            None => ScriptPath::Word(word.into()),
        };
        let last_word = commands.last()?.words.last()?.literal();
        let runners = [Runner::Bash, Runner::Itself].into_iter().chain(last_word.map(Runner::Adapter));
        // Every other event has the line of the last of these.
        let events = [HookEvent::PreToolUse, HookEvent::PermissionRequest, HookEvent::SessionStart];
        runners
            .map(|runner| Self { script: script.clone(), runner })
            .find(|candidate| events.iter().any(|event| candidate.write(*event) == line))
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

/// Without Node.js a guard denies the call, and says why.
fn run_adapter(path: &str, argument: &str, event: HookEvent) -> String {
    let missing = format!("{} needs Node.js, and node is not on PATH", path.rsplit('/').next().unwrap_or(path));
    let complain = match event.fails_closed() {
        true => format!("printf '{}' '{missing}'", denial_format(event)),
        false => format!("echo '{missing}' >&2"),
    };
    let argument = argument.replace('\'', r"'\''");
    format!(r#"command -v node >/dev/null || {{ {complain}; exit 2; }}; exec node "$s" '{argument}'"#)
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
