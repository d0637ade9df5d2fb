//! What a tool call asks leave for.

use super::answer::{Settled, cannot_tell};
use super::command::CommandLine;
use super::judge::FilePath;
use super::{Judge, Permission, PermissionDecision, PermissionSubject};
use crate::diagnostic::quoted;
use crate::vocabulary::{ToolKind, patch, tool};
use crate::{Status, Value, limits};

pub(super) enum Request {
    Shell(CommandLine),
    Read(Vec<FilePath>),
    Write(Vec<FilePath>),
    Fetch(String),
    Mcp { server: String, tool: String },
}

impl Request {
    pub(super) fn of(judge: &Judge<'_>, tool: &str, arguments: &Value) -> Result<Self, Settled> {
        let text = |key: &str| {
            let found = arguments.get(key).and_then(Value::as_str);
            found.ok_or_else(|| cannot_tell(format!("the call has no text under `{key}`")))
        };
        let files = |written: Vec<&str>| file_paths(judge, &written);
        let free = |why: String| Err(Permission::new(PermissionDecision::Allow, why).into());
        let row = tool::named(tool);
        let is_free = row.is_some_and(|row| row.is_free);
        // The rules are measured for the tools that every session has.
        Ok(match row.filter(|row| row.is_default()).map(|row| row.kind) {
            Some(ToolKind::Shell) => Self::Shell(CommandLine::read(judge, text("command")?)?),
            Some(ToolKind::Read) => Self::Read(files(vec![text("path")?])?),
            Some(ToolKind::Search) if is_free => Self::Read(files(searched_paths(arguments))?),
            Some(ToolKind::Write | ToolKind::Edit) => Self::Write(files(vec![text("path")?])?),
            Some(ToolKind::Patch) => {
                let patch = arguments.as_str().map_or_else(|| text("input").or_else(|_| text("patch")), Ok)?;
                Self::Write(files(patch::patched_paths(patch).collect())?)
            }
            Some(ToolKind::Fetch) => Self::Fetch(text("url")?.to_owned()),
            // cases/permissions/odd-words
            _ if tool == tool::LANGUAGE_TOOL && text("operation")? != "rename" && judge.state.has_language_server() => {
                return free("a language server's answers need no permission".into());
            }
            _ if is_free => return free(format!("`{tool}` needs no permission")),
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
            Self::Shell(line) => line.commands.len() + line.paths.reaches.len() + line.urls.len(),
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
    let servers = tool::Servers::new(configured.chain(built_in).map(|row| (row.0.as_str(), row)));
    // In a call, the CLI knows a tool by no other spelling.
    let exact = servers.splits(name).filter(|(row, tool)| name == format!("{}-{tool}", tool::mcp_safe_name(row.0)));
    let best = exact.min_by_key(|((_, status, ..), _)| *status != Status::Active);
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
