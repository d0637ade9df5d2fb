//! The names that other programs have for their tools.

use indexmap::IndexSet;

use super::ToolKind::{self, Edit, Fetch, Other, Read, Search, Shell, Write};
use super::{granted_by, known};

/// Names that Claude Code once had, each with today's.
pub(crate) const FORMER_CLAUDE_NAMES: [(&str, &str); 2] = [("MultiEdit", "Edit"), ("Task", "Agent")];

/// Claude Code's tools for files that have no counterpart of their own.
pub(crate) const OTHER_CLAUDE_FILE_TOOLS: [&str; 3] = ["NotebookRead", "NotebookEdit", "LS"];

#[rustfmt::skip]
const OTHER_CLAUDE_TOOLS: &[&str] = &[
    "BashOutput", "KillBash", "KillShell", "SlashCommand", "ExitPlanMode", "EnterPlanMode", "TodoRead", "TaskCreate",
    "TaskUpdate", "TaskList", "TaskGet", "TaskOutput", "TaskStop", "SendMessage", "ToolSearch",
];

type ByKind = &'static [(ToolKind, &'static [&'static str])];

/// The tools that VS Code's Local agent reports to hooks, in lower case. Those that the CLI has too are in its table.
#[rustfmt::skip]
const VS_CODE_TOOLS: ByKind = &[
    (Shell, &["run_in_terminal", "send_to_terminal", "create_and_run_task"]),
    (Read, &["list_dir", "view_image", "read_notebook_cell_output", "copilot_getnotebooksummary"]),
    (Write, &["create_file", "create_directory"]),
    (Edit, &["replace_string_in_file", "multi_replace_string_in_file", "insert_edit_into_file", "edit_notebook_file"]),
    (Edit, &["vscode_renamesymbol"]),
    (Fetch, &["fetch_webpage", "open_simple_browser"]),
    (Search, &["test_search", "search_workspace_symbols", "get_errors", "get_changed_files"]),
    (Other, &["manage_todo_list", "get_terminal_output", "get_task_output", "runsubagent"]),
];

/// What other hosts of the same hooks call the common tools.
const COMMON_NAMES: ByKind = &[
    (Shell, &["shell", "exec_command", "local_shell", "run_command"]),
    (Read, &["read"]),
    (Write, &["write"]),
    (Edit, &["str_replace", "insert", "notebookedit"]),
];

/// The entries of an agent's `tools` that only VS Code knows, in lower case.
#[rustfmt::skip]
const VS_CODE_ENTRIES: &[&str] = &[
    "vscode", "browser", "changes", "problems", "usages", "extensions", "fetch", "githubrepo", "githubtextsearch", "new",
    "findtestfiles", "opensimplebrowser", "runtasks", "runtests", "runnotebooks", "searchresults", "terminallastcommand",
    "terminalselection", "terminalcommand", "testfailure", "vscodeapi", "think", "listdirectory", "askquestions",
    "getterminaloutput", "runtask", "createandruntask", "gettaskoutput", "editnotebook", "runcell", "newworkspace",
    "getnotebooksummary", "readcelloutput", "installextension", "runvscodecommand", "getprojectsetupinfo", "selection",
    "activepullrequest", "openpullrequest", "copilotcodingagent",
];
/// VS Code's entries from the time of chat modes, which the CLI also takes.
pub(crate) const FORMER_VS_CODE_ENTRIES: [&str; 3] = ["codebase", "editFiles", "runCommands"];
/// The sets of VS Code's of which the CLI knows some members.
const SHARED_SETS: &[&str] =
    &["read", "search", "edit", "execute", "web", "agent", "todo", "runcommands", "runtasks", "runnotebooks", "new"];

fn kind_in(table: ByKind, name: &str) -> Option<ToolKind> {
    table.iter().find(|(_, names)| names.contains(&name)).map(|(kind, _)| *kind)
}

/// What another program's tool does, by its name in lower case.
pub(crate) fn foreign_kind(name: &str) -> Option<ToolKind> {
    kind_in(COMMON_NAMES, name).or_else(|| kind_in(VS_CODE_TOOLS, name))
}

/// Whether an entry of an agent's `tools` is written for VS Code. An extension of its goes by `PUBLISHER.NAME`.
pub(crate) fn is_vs_codes(entry: &str) -> bool {
    let name = entry.to_ascii_lowercase();
    match name.split_once('/') {
        Some((set, _)) => set.contains('.') || SHARED_SETS.contains(&set) || ["vscode", "browser"].contains(&set),
        None => {
            VS_CODE_ENTRIES.contains(&name.as_str()) || kind_in(VS_CODE_TOOLS, &name).is_some() || name.contains('.')
        }
    }
}

/// The entry of an agent's `tools` that gives the CLI what this one of VS Code's stands for.
pub(crate) fn entry_in_place_of(editors: &str) -> Option<&'static str> {
    let name = editors.to_ascii_lowercase();
    match kind_in(VS_CODE_TOOLS, &name) {
        Some(Shell) => Some("execute"),
        Some(Edit | Write) => Some("edit"),
        Some(Fetch) => Some("web"),
        _ if name == "terminalcommand" => Some("execute"),
        _ => (name == "fetch").then_some("web"),
    }
}

/// Every tool of Claude Code's.
pub(crate) fn claude_tools() -> impl Iterator<Item = &'static str> {
    let counterparts = IndexSet::<_>::from_iter(known().filter_map(|tool| tool.claude));
    let former = FORMER_CLAUDE_NAMES.map(|(former, _)| former);
    counterparts.into_iter().chain(former).chain(OTHER_CLAUDE_FILE_TOOLS).chain(OTHER_CLAUDE_TOOLS.iter().copied())
}

/// Those that grant something in an agent's `tools`, where Copilot takes them in any letter case.
pub(crate) fn shared_claude_tools() -> impl Iterator<Item = &'static str> {
    claude_tools().filter(|name| !granted_by(name).is_empty())
}

/// The one of them that has these letters, as Claude Code spells it.
pub(crate) fn shared_claude_tool(name: &str) -> Option<&'static str> {
    claude_tools().find(|known| known.eq_ignore_ascii_case(name) && !granted_by(name).is_empty())
}
