//! Variables that Copilot passes on as they stand (tests/live/test_findings.py,
//! test_what_a_server_is_given_as_it_stands and test_what_a_hook_is_given_as_it_stands).
//!
//! The values may be secret, so a finding names the form and never the text.

use crate::DiagnosticCode;
use crate::diagnostic::Fault;
use crate::limits::DIAGNOSTICS_PER_FILE;
use crate::syntax::{Member, Node, repair};

/// Variables of other programs' that stand for a folder.
const FOLDER_VARIABLES: [&str; 5] = [
    "${workspaceFolder}",
    "${workspaceRoot}",
    "${workspaceFolderBasename}",
    "${CLAUDE_PROJECT_DIR}",
    "${COPILOT_PROJECT_DIR}",
];
/// Programs that expand their arguments themselves.
const SHELLS: [&str; 9] = ["sh", "bash", "zsh", "dash", "fish", "cmd", "pwsh", "powershell", "wsl"];

/// What Copilot expands in a value.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Expansion {
    /// `$NAME`, `${NAME}` and `${NAME:-default}`, as for a server.
    Variables,
    /// As for a hook's `env` and `args`.
    Nothing,
}

/// The faults of a string, or of those in a list or a map. `program` is what is given them.
pub(super) fn in_member(text: &str, member: &Member, expansion: Expansion, program: Option<&str>) -> Vec<Fault> {
    let name = program.and_then(|path| path.rsplit(['/', '\\']).next()).unwrap_or_default();
    let is_for_a_shell = member.key == "args" && SHELLS.contains(&name.trim_end_matches(".exe"));
    let inner = member.value.items().iter().chain(member.value.members().iter().map(|inner| &inner.value));
    let faults = inner.chain([&member.value]).filter_map(|node| {
        let value = node.as_str().filter(|value| value.contains(['$', '%', '~']))?;
        let form = match expansion {
            Expansion::Variables => of_an_editor(value).or_else(|| of_a_shell(value).filter(|_| !is_for_a_shell)),
            Expansion::Nothing => any_variable(value).filter(|_| !is_for_a_shell),
        }?;
        Some(form.fault(text, node, &member.key))
    });
    faults.take(DIAGNOSTICS_PER_FILE).collect()
}

/// One way to write a variable.
struct Form {
    /// The text that it starts with, which is not secret.
    mark: &'static str,
    shown: &'static str,
    fix: &'static str,
    /// What to write in place of the mark.
    instead: Option<&'static str>,
}

impl Form {
    fn fault(self, text: &str, node: &Node, key: &str) -> Fault {
        let Self { mark, shown, fix, instead } = self;
        let source = text.get(node.range.clone()).unwrap_or_default();
        let starts: Vec<_> = source.match_indices(mark).map(|(at, _)| node.range.start + at).collect();
        let range = starts.first().map_or(node.range.clone(), |start| *start..start + mark.len());
        let cause = format!("Copilot does not expand `{shown}` in `{key}`, and passes that text on as it stands");
        // An agent's servers also start in the cloud, where GitHub fills these in.
        let is_githubs = mark == "${{" && text.trim_start_matches('\u{feff}').starts_with("---");
        let code = if is_githubs { DiagnosticCode::OtherProgram } else { DiagnosticCode::TakenLiterally };
        let repair = instead.map(|instead| match mark {
            "~/" => repair::replace_within(&range, mark, instead),
            _ => crate::diagnostic::Repair::new(move |_| {
                Some(starts.iter().map(|start| (*start..start + mark.len(), instead.to_owned())).collect())
            }),
        });
        // A brace in a YAML list without quotes would end the value.
        let is_quoted =
            source.starts_with('"') || text.get(..node.range.start).is_some_and(|before| before.ends_with(['"', '\'']));
        Fault::new(code, &range, cause, fix).of_key(key).repaired_by(repair.filter(|_| is_quoted || mark != "~/"))
    }
}

fn of_an_editor(value: &str) -> Option<Form> {
    let from_environment = "Set a variable in the environment, and write `${NAME}`.";
    let mut forms = [
        Form { mark: "${env:", shown: "${env:NAME}", fix: "Write `${NAME}`.", instead: Some("${") },
        Form { mark: "${userHome}", shown: "${userHome}", fix: "Write `${HOME}`.", instead: Some("${HOME}") },
        Form { mark: "${input:", shown: "${input:NAME}", fix: from_environment, instead: None },
        Form { mark: "${config:", shown: "${config:NAME}", fix: from_environment, instead: None },
        Form { mark: "${command:", shown: "${command:NAME}", fix: from_environment, instead: None },
        Form { mark: "${{", shown: "${{ … }}", fix: from_environment, instead: None },
    ]
    .into_iter()
    .chain(FOLDER_VARIABLES.map(|mark| {
        let fix = "Give a relative path: the server starts in the folder where Copilot was started, or in its `cwd`.";
        Form { mark, shown: mark, fix, instead: None }
    }));
    forms.find(|form| value.contains(form.mark))
}

fn of_a_shell(value: &str) -> Option<Form> {
    let has_percent_variable =
        value.split('%').skip(1).zip(value.split('%').skip(2)).any(|(name, _)| name.len() > 3 && is_variable(name));
    Some(match value {
        _ if value.starts_with("~/") => {
            Form { mark: "~/", shown: "~", fix: "Write `${HOME}`.", instead: Some("${HOME}/") }
        }
        _ if value.contains("$env:") => {
            Form { mark: "$env:", shown: "$env:NAME", fix: "Write `${NAME}`.", instead: None }
        }
        _ if value.contains("$(") && value.contains(')') => {
            let fix = "Set a variable in the environment and write `${NAME}`, or start the server from a script.";
            Form { mark: "$(", shown: "$(COMMAND)", fix, instead: None }
        }
        _ if has_percent_variable => Form { mark: "%", shown: "%NAME%", fix: "Write `${NAME}`.", instead: None },
        _ => return None,
    })
}

/// A plugin's root is left out: Copilot fills that in for a plugin's hooks.
fn any_variable(value: &str) -> Option<Form> {
    let fix = "Use it in the hook's `bash` command instead, where the shell expands it.";
    if value.starts_with("~/") {
        return Some(Form { mark: "~/", shown: "~", fix, instead: None });
    }
    let mut names = variables_in(value);
    (names.any(|name| !name.contains("PLUGIN_")) || value.contains("${env:") || value.contains("${workspace"))
        .then_some(Form { mark: "$", shown: "$NAME", fix, instead: None })
}

/// The upper-case variables that a value surely means: `${NAME}`, or `$NAME` at the start of a word.
pub(crate) fn variables_in(value: &str) -> impl Iterator<Item = &str> {
    value.match_indices('$').filter_map(|(at, _)| {
        let rest = &value[at + 1..];
        let braced = rest.strip_prefix('{');
        let tail = braced.unwrap_or(rest);
        let after = tail.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || c == '_');
        let is_whole = match braced {
            Some(_) => after.starts_with('}'),
            None => {
                (at == 0 || value[..at].ends_with([' ', '=', ':']))
                    && (after.is_empty() || after.starts_with(['/', ':', ' ']))
            }
        };
        Some(&tail[..tail.len() - after.len()]).filter(|name| is_whole && is_variable(name))
    })
}

fn is_variable(name: &str) -> bool {
    name.starts_with(|c: char| c.is_ascii_uppercase())
        && name.bytes().all(|byte| byte.is_ascii_uppercase() || byte.is_ascii_digit() || byte == b'_')
}
