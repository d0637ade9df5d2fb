//! What a tool call asks leave for.

use std::path::{Path, PathBuf};

use super::command::CommandLine;
use super::{Judge, Permission, PermissionDecision, PermissionSubject};
use crate::diagnostic::quoted;
use crate::files::locate;
use crate::vocabulary::{patch, tool};
use crate::{Status, Value, limits, paths};

pub(super) enum Request {
    Shell(CommandLine),
    Read(Vec<FilePath>),
    Write(Vec<FilePath>),
    Fetch(String),
    Mcp { server: String, tool: String },
}

/// A path that a call names.
pub(super) struct FilePath {
    /// Absolute, without `.` and `..`.
    pub(super) named: PathBuf,
    /// The same with its links followed.
    pub(super) real: PathBuf,
}

impl FilePath {
    /// Copilot does not expand `~` here (cases/permissions/folders).
    pub(super) fn new(judge: &Judge<'_>, folder: &Path, written: &str) -> Self {
        let named = paths::normalize(folder.join(written));
        Self { real: locate(judge.files, &named), named }
    }

    pub(super) fn shown(&self) -> String {
        quoted(&self.named.to_string_lossy())
    }
}

/// The tools that never ask (cases/permissions/defaults).
#[rustfmt::skip]
const FREE_TOOLS: &[&str] = &[
    "read_bash", "stop_bash", "list_bash", "task", "read_agent", "list_agents", "write_agent", "skill", "sql",
    "session_store_sql", "update_todo", "ask_user", "task_complete", "fetch_copilot_cli_documentation",
];

/// An answer that needs no rule.
pub(super) type Settled = Box<Permission>;

pub(super) fn cannot_tell(message: impl Into<String>) -> Settled {
    Box::new(Permission::unknown(message))
}

impl Request {
    pub(super) fn of(judge: &Judge<'_>, tool: &str, arguments: &Value) -> Result<Self, Settled> {
        let text = |key: &str| {
            let found = arguments.get(key).and_then(Value::as_str);
            found.ok_or_else(|| cannot_tell(format!("the call has no text under `{key}`")))
        };
        let files = |written: Vec<&str>| file_paths(judge, &written);
        Ok(match tool {
            "bash" => Self::Shell(CommandLine::read(judge, text("command")?)?),
            "view" => Self::Read(files(vec![text("path")?])?),
            "grep" | "rg" | "glob" => Self::Read(files(searched_paths(arguments))?),
            "create" | "edit" => Self::Write(files(vec![text("path")?])?),
            "apply_patch" => {
                let patch = arguments.as_str().map_or_else(|| text("input").or_else(|_| text("patch")), Ok)?;
                Self::Write(files(patch::patched_paths(patch).collect())?)
            }
            "web_fetch" => Self::Fetch(text("url")?.to_owned()),
            // cases/permissions/odd-words
            "lsp" if text("operation")? != "rename" && judge.state.has_language_server() => {
                return Err(Permission::new(
                    PermissionDecision::Allow,
                    "a language server's answers need no permission",
                )
                .into());
            }
            _ if FREE_TOOLS.contains(&tool) => {
                return Err(Permission::new(PermissionDecision::Allow, format!("`{tool}` needs no permission")).into());
            }
            _ => of_server(judge, tool)?,
        })
    }

    pub(super) fn subject(&self) -> PermissionSubject {
        match self {
            Self::Shell(_) => PermissionSubject::Shell,
            Self::Read(_) => PermissionSubject::Read,
            Self::Write(_) => PermissionSubject::Write,
            Self::Fetch(_) => PermissionSubject::Url,
            Self::Mcp { .. } => PermissionSubject::Mcp,
        }
    }

    /// How many parts of it are held against the rules.
    pub(super) fn size(&self) -> usize {
        match self {
            Self::Shell(line) => line.commands.len() + line.reaches.len() + line.urls.len(),
            Self::Read(files) | Self::Write(files) => files.len(),
            Self::Fetch(_) | Self::Mcp { .. } => 1,
        }
    }

    pub(super) fn server(&self) -> Option<&str> {
        match self {
            Self::Mcp { server, .. } => Some(server),
            _ => None,
        }
    }

    pub(super) fn urls(&self) -> &[String] {
        match self {
            Self::Shell(line) => &line.urls,
            Self::Fetch(url) => std::slice::from_ref(url),
            _ => &[],
        }
    }

    pub(super) fn only_reads(&self) -> bool {
        match self {
            Self::Shell(line) => !line.redirects_to_file && line.commands.iter().all(|command| command.is_read_only),
            Self::Read(_) => true,
            _ => false,
        }
    }
}

fn file_paths(judge: &Judge<'_>, written: &[&str]) -> Result<Vec<FilePath>, Settled> {
    if written.is_empty() || written.len() > limits::PERMISSION_PARTS {
        return Err(cannot_tell(format!("the call names no file, or more than {}", limits::PERMISSION_PARTS)));
    }
    Ok(written.iter().map(|path| FilePath::new(judge, &judge.state.roots.cwd, path)).collect())
}

/// A search without `paths` covers the working folder. Its pattern is not looked at.
fn searched_paths(arguments: &Value) -> Vec<&str> {
    let listed = match arguments.get("paths").or(arguments.get("path")) {
        Some(Value::List(paths)) => paths.iter().filter_map(Value::as_str).collect(),
        one => Vec::from_iter(one.and_then(Value::as_str)),
    };
    if listed.is_empty() { vec!["."] } else { listed }
}

/// A server's tool is called `SERVER-TOOL`, and the longest name that fits is the server's.
fn of_server(judge: &Judge<'_>, name: &str) -> Result<Request, Settled> {
    let state = judge.state;
    let configured =
        state.mcp_servers.iter().map(|row| (&row.name, row.status, row.reason.as_ref(), row.tools.as_slice()));
    let built_in =
        state.built_in.mcp_servers.iter().map(|row| (&row.name, row.status, row.reason.as_ref(), [].as_slice()));
    let candidates = configured.chain(built_in).filter_map(|row| {
        let rest = name.strip_prefix(&tool::mcp_safe_name(row.0))?.strip_prefix('-')?;
        Some((row, rest))
    });
    let best = candidates.max_by_key(|((server, status, ..), _)| (*status == Status::Active, server.len()));
    let Some(((server, _, reason, offered), tool)) = best else {
        return Err(cannot_tell(format!("the library knows no rules for a tool called {}", quoted(name))));
    };
    let refusal = |cause: String| Err(Permission::new(PermissionDecision::Deny, cause).into());
    if let Some(reason) = reason {
        return refusal(format!("the server {} does not start: {}", quoted(server), reason.message));
    }
    let is_built_in = state.built_in.mcp_servers.iter().any(|row| row.name == *server);
    if !is_built_in && !offered.iter().any(|listed| listed == "*" || tool::mcp_safe_name(listed) == tool) {
        return refusal(format!("the `tools` of the server {} leave this one out", quoted(server)));
    }
    Ok(Request::Mcp { server: server.clone(), tool: tool.to_owned() })
}
