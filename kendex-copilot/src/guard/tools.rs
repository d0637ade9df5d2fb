//! What a call does to which targets, for the CLI's tools and those of VS Code's Local agent, which runs the same hooks.
//!
//! The CLI's are held to the schemas that it sends (tests/live/test_guards.py,
//! `test_every_argument_that_names_a_file_or_a_command_is_a_target`).

use super::call::{ToolTargetKind, texts};
use crate::Value;
use crate::locations::{CONFIG_FOLDER, PROJECT_EXTENSIONS, USER_EXTENSIONS};
use crate::vocabulary::tool::{self, ToolKind, runtime_names};

pub(super) const SHELLS: &[&str] = &["bash", "sh", "zsh", "dash", "ksh", "fish", "powershell", "pwsh", "cmd"];

// `paths` is the real argument of grep and glob. No tool of the CLI reads `file_paths`.
const SEARCH_KEYS: &[&str] = &["paths", "path", "file_path", "filePath", "filePaths", "repositoryPath"];

/// The runtime's name for a tool, in lower case.
fn runtime_name(name: &str) -> String {
    runtime_names(name).first().copied().unwrap_or(name).to_ascii_lowercase()
}

impl ToolKind {
    pub(super) fn of(name: &str, arguments: &Value) -> Self {
        let operation = arguments.get("operation").and_then(Value::as_str);
        match runtime_name(name).as_str() {
            shell if SHELLS.contains(&shell) => Self::Shell,
            // Arguments that could not be read count as the operation that does most.
            "lsp" if operation.is_none_or(|operation| operation == "rename") => Self::Edit,
            "extensions_manage" if operation.is_none_or(|operation| operation == "scaffold") => Self::Write,
            other => {
                tool::named(other).map(|tool| tool.kind).or_else(|| tool::foreign_kind(other)).unwrap_or(Self::Mcp)
            }
        }
    }
}

/// The targets of the tools whose arguments do not have the usual names of their kind.
pub(super) fn special_targets(name: &str, kind: ToolKind, arguments: &Value) -> Vec<(ToolTargetKind, String)> {
    let named = |keys| if arguments.as_map().is_some() { texts(arguments, keys) } else { Vec::new() };
    let all = |kind, values: Vec<&str>| values.into_iter().map(|value| (kind, value.to_owned())).collect();
    match (runtime_name(name).as_str(), kind) {
        // A rename may change other files too. Only the language server knows which.
        ("lsp", ToolKind::Edit) => all(ToolTargetKind::Write, named(&["file"])),
        ("lsp", _) => all(ToolTargetKind::Read, named(&["file"])),
        ("vscode_renamesymbol", _) => all(ToolTargetKind::Write, named(&["uri"])),
        ("extensions_manage", ToolKind::Write) => vec![(ToolTargetKind::Write, scaffolded_file(arguments))],
        ("fetch_webpage", _) => all(ToolTargetKind::Url, named(&["urls"])),
        ("create_and_run_task", _) => Vec::from_iter(task_line(arguments).map(|line| (ToolTargetKind::Command, line))),
        ("glob", _) => searched(named(SEARCH_KEYS), named(&["pattern"])),
        ("file_search", _) => searched(Vec::new(), named(&["query"])),
        (_, ToolKind::Search) => searched(named(SEARCH_KEYS), named(&["glob", "includePattern"])),
        _ => Vec::new(),
    }
}

/// The folders of a search, then its glob in each of them.
fn searched(folders: Vec<&str>, globs: Vec<&str>) -> Vec<(ToolTargetKind, String)> {
    let mut targets: Vec<_> = folders.iter().map(|folder| (*folder).to_owned()).collect();
    // One more than the limit is enough for the call to be refused.
    let most = crate::limits::GUARD_TARGETS + 1;
    for glob in globs.into_iter().take(most) {
        if folders.is_empty() || glob.starts_with('/') {
            targets.push(glob.into());
        } else {
            targets.extend(folders.iter().take(most).map(|folder| {
                format!("{}/{}", folder.trim_end_matches('/'), crate::wire::clip(glob, crate::limits::PATTERN_BYTES))
            }));
        }
    }
    targets.into_iter().map(|target| (ToolTargetKind::Read, target)).collect()
}

/// The file that `extensions_manage` creates.
fn scaffolded_file(arguments: &Value) -> String {
    let text = |key| arguments.get(key).and_then(Value::as_str);
    let folder = match text("location") {
        Some("user") => format!("~/{CONFIG_FOLDER}/{}", USER_EXTENSIONS.path),
        Some("session") => format!("~/{CONFIG_FOLDER}/session-state/SESSION/extensions"),
        _ => PROJECT_EXTENSIONS.path.into(),
    };
    format!("{folder}/{}/extension.mjs", text("name").unwrap_or("NAME"))
}

/// The command line of a task of VS Code's, whose `command` is shell text and whose `args` are words.
fn task_line(arguments: &Value) -> Option<String> {
    let task = arguments.get("task")?;
    let words =
        shlex::Quoter::new().allow_nul(true).join(task.get("args").map(|list| texts(list, &[])).unwrap_or_default());
    Some(format!("{} {}", task.get("command")?.as_str()?, words.ok()?).trim_end().into())
}
