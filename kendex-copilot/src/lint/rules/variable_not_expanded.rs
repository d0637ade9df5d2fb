use crate::lint::prelude::*;
use crate::model::literals::{is_variable, variables_in};
use crate::syntax::Node;
use crate::text::without_bom;

pub(super) const RULE: Rule = Rule {
    name: "variable-not-expanded",
    code: Code::TakenLiterally,
    severity: Warning,
    explanation: "For a server, Copilot expands `$NAME` and `${NAME}`, but not the forms of VS Code or of a shell. In \
        a hook's `env` and `args` it expands nothing.",
    example: &[(".mcp.json", r#"{"mcpServers": {"db": {"command": "db-server", "env": {"TOKEN": "${env:TOKEN}"}}}}"#)],
    check: Check::StringValue(check),
};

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

/// The values may be secret, so a finding names the form and never the text (tests/live/test_findings.py,
/// test_what_a_server_is_given_as_it_stands and test_what_a_hook_is_given_as_it_stands).
fn check(&StringValue { text, node, member, map, owner }: &StringValue<'_>, file: File<'_>) -> Option<Fault> {
    if !text.contains(['$', '%', '~']) {
        return None;
    }
    let program = map.get(if owner == Owner::Hook { "exec" } else { "command" }).and_then(Node::as_str);
    let name = program.and_then(|path| path.rsplit(['/', '\\']).next()).unwrap_or_default();
    let is_for_a_shell = member.key == "args" && SHELLS.contains(&name.trim_end_matches(".exe"));
    let form = match owner {
        Owner::Server { .. } => of_an_editor(text).or_else(|| of_a_shell(text).filter(|_| !is_for_a_shell)),
        Owner::Hook => any_variable(text).filter(|_| !is_for_a_shell),
        _ => None,
    }?;
    Some(form.fault(file.text, node, &member.key))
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
        let is_githubs = mark == "${{" && without_bom(text).starts_with("---");
        let repair = instead.map(|instead| match mark {
            "~/" => repair::replace_within(&range, mark, instead),
            _ => crate::diagnostic::Repair::new(move |_| {
                Some(starts.iter().map(|start| (*start..start + mark.len(), instead.to_owned())).collect())
            }),
        });
        // A brace in a YAML list without quotes would end the value.
        let is_quoted =
            source.starts_with('"') || text.get(..node.range.start).is_some_and(|before| before.ends_with(['"', '\'']));
        let fault = RULE.at(&range, cause, fix).of_key(key).repaired_by(repair).repaired_if(is_quoted || mark != "~/");
        if is_githubs { fault.into_note(Code::OtherProgram) } else { fault }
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
