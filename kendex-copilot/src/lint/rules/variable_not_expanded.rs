use crate::diagnostic::Repair;
use crate::lint::prelude::*;
use crate::model::arguments::{is_shell, name_of};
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

const ELSEWHERE: [&str; 5] = ["devcontainer", "docker", "kubectl", "podman", "ssh"];

/// The values may be secret, so a finding names the form and never the text (tests/live/test_findings.py,
/// test_what_a_server_is_given_as_it_stands and test_what_a_hook_is_given_as_it_stands).
fn check(&StringValue { text, node, member, map, owner }: &StringValue<'_>, file: File<'_>) -> Option<Fault> {
    if !text.contains(['$', '%', '~', '{']) {
        return None;
    }
    let program = map.get(if owner == Owner::Hook { "exec" } else { "command" }).and_then(Node::as_str);
    let program = program.map(name_of).filter(|_| member.key == "args").unwrap_or_default();
    let is_for_a_shell = || !program.is_empty() && reads_as_a_line(program, &member.value);
    let is_powershells = ["pwsh", "powershell"].contains(&program) && text.contains("${env:");
    // The reference server for files expands it by itself.
    let serves_files = || first_words(&member.value).any(|word| word.contains("server-filesystem"));
    if is_powershells || (text.starts_with("~/") && serves_files()) {
        return None;
    }
    let form = match owner {
        Owner::Server { is_plugins, .. } => of_an_editor(text)
            .or_else(|| of_a_folder(text, is_plugins, map.member("cwd").is_some()))
            .or_else(|| of_a_shell(text).filter(|_| !is_for_a_shell())),
        // tests/live/test_lookalikes.py, test_which_language_servers_start
        Owner::LanguageServer if text.contains(FOLDER_VARIABLES[0]) => {
            let [mark, ..] = FOLDER_VARIABLES;
            Some(Form { mark, shown: mark, fix: "Give the folder from the root, which is `.`.", instead: Some(".") })
        }
        Owner::Hook => any_variable(text).filter(|_| !is_for_a_shell()),
        _ => None,
    }?;
    // `${HOME}` would be this machine's, which in a container's or a remote line is right only for a mount.
    let leads_elsewhere = |word: &str| ELSEWHERE.contains(&word) || word.starts_with("--remote");
    let form = match form.mark {
        "~/" if !text.contains(':') && first_words(&member.value).chain([program]).any(leads_elsewhere) => {
            Form { fix: "Give the path in full.", instead: None, ..form }
        }
        _ => form,
    };
    Some(form.fault(file.text, node, &member.key))
}

/// The arguments that tell what a program starts. Each argument asks for them, so they are few and short.
fn first_words(args: &Node) -> impl Iterator<Item = &str> {
    args.items().iter().take(64).filter_map(Node::as_str).filter(|word| word.len() <= 256)
}

/// A shell that is given a script passes the other arguments on as they are.
fn reads_as_a_line(program: &str, args: &Node) -> bool {
    let script = args.items().first().and_then(Node::as_str).filter(|first| !first.contains(' '));
    // As in `docker run IMAGE sh -c LINE`.
    let mut pairs = first_words(args).zip(first_words(args).skip(1));
    let starts_one = pairs.any(|(word, next)| is_shell(word) && next.starts_with(['-', '/']));
    starts_one
        || (is_shell(program) && !(program.ends_with("sh") && script.is_some_and(|script| script.ends_with(".sh"))))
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
            "%" | "$env:" => braced(node, mark),
            _ => Repair::new(move |_| {
                Some(starts.iter().map(|start| (*start..start + mark.len(), instead.to_owned())).collect())
            }),
        });
        // A program may need a full path where it gets `.`, and a `%` may be a URL's escape.
        let repair = repair.map(|repair| repair.into_unsafe_if(instead == Some(".") || mark == "%"));
        // A brace in a YAML list without quotes would end the value.
        let is_quoted =
            source.starts_with('"') || text.get(..node.range.start).is_some_and(|before| before.ends_with(['"', '\'']));
        let fault =
            RULE.at(&range, cause, fix).of_key(key).repaired_by(repair).repaired_if(is_quoted || mark.contains('{'));
        if is_githubs { fault.into_note(Code::OtherProgram) } else { fault }
    }
}

/// Writes the first `%NAME%` or `$env:NAME` of a value as `${NAME}`.
fn braced(node: &Node, mark: &'static str) -> Repair {
    let range = node.range.clone();
    Repair::new(move |text| {
        let (before, rest) = text.get(range.clone())?.split_once(mark)?;
        let after = rest.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || c == '_');
        let (start, end) = (range.start + before.len(), range.end - after.len());
        let closing = if mark == "%" { after.starts_with('%').then_some(1)? } else { 0 };
        // These two are set only on Windows, and the repair should not tie the file to it.
        let is_portable = !rest.starts_with("USERPROFILE") && !rest.contains("APPDATA");
        (is_portable && is_variable(&rest[..rest.len() - after.len()]))
            .then(|| vec![(start..start + mark.len(), "${".into()), (end..end + closing, "}".into())])
    })
}

/// A plugin's server starts in the plugin, and a `cwd` is taken from the folder where Copilot was started.
fn of_a_folder(value: &str, is_plugins: bool, has_cwd: bool) -> Option<Form> {
    let mark = FOLDER_VARIABLES.into_iter().find(|mark| value.contains(mark))?;
    let fix = match is_plugins {
        true => "Set `cwd` to `.`, so that the server starts where Copilot was started, and give a relative path.",
        false => "Give a relative path: the server starts in the folder where Copilot was started, or in its `cwd`.",
    };
    let is_the_start = !is_plugins && !has_cwd && value.rfind(mark) == Some(0) && !mark.contains("Basename");
    Some(Form { mark, shown: mark, fix, instead: is_the_start.then_some(".") })
}

fn of_an_editor(value: &str) -> Option<Form> {
    let from_environment = "Set a variable in the environment, and write `${NAME}`.";
    let forms = [
        Form { mark: "${env:", shown: "${env:NAME}", fix: "Write `${NAME}`.", instead: Some("${") },
        Form { mark: "${env.", shown: "${env.NAME}", fix: "Write `${NAME}`.", instead: Some("${") },
        Form { mark: "${localEnv:", shown: "${localEnv:NAME}", fix: "Write `${NAME}`.", instead: Some("${") },
        Form { mark: "{env:", shown: "{env:NAME}", fix: "Write `${NAME}`.", instead: Some("${") },
        Form { mark: "${user_config.", shown: "${user_config.NAME}", fix: from_environment, instead: None },
        Form { mark: "${userHome}", shown: "${userHome}", fix: "Write `${HOME}`.", instead: Some("${HOME}") },
        Form { mark: "${input:", shown: "${input:NAME}", fix: from_environment, instead: None },
        Form { mark: "${config:", shown: "${config:NAME}", fix: from_environment, instead: None },
        Form { mark: "${command:", shown: "${command:NAME}", fix: from_environment, instead: None },
        Form { mark: "${{", shown: "${{ … }}", fix: from_environment, instead: None },
    ];
    let in_braces = value.split_once("{{").and_then(|(_, rest)| rest.split_once("}}"));
    let template = Form { mark: "{{", shown: "{{NAME}}", fix: from_environment, instead: None };
    let template = in_braces.filter(|(name, _)| is_variable(name.trim())).map(|_| template);
    forms.into_iter().find(|form| value.contains(form.mark)).or(template)
}

fn of_a_shell(value: &str) -> Option<Form> {
    let has_percent_variable =
        value.split('%').skip(1).zip(value.split('%').skip(2)).any(|(name, _)| name.len() > 3 && is_variable(name));
    Some(match value {
        _ if value.starts_with("~/") => {
            Form { mark: "~/", shown: "~", fix: "Write `${HOME}`.", instead: Some("${HOME}/") }
        }
        _ if value.contains("$env:") => {
            Form { mark: "$env:", shown: "$env:NAME", fix: "Write `${NAME}`.", instead: Some("${") }
        }
        _ if value.contains("$(") && value.contains(')') => {
            let fix = "Set a variable in the environment and write `${NAME}`, or start the server from a script.";
            Form { mark: "$(", shown: "$(COMMAND)", fix, instead: None }
        }
        _ if has_percent_variable => Form { mark: "%", shown: "%NAME%", fix: "Write `${NAME}`.", instead: Some("${") },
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
