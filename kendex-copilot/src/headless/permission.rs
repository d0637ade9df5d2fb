//! The patterns of `--allow-tool` and `--deny-tool`.

use serde::{Deserialize, Serialize};

use crate::vocabulary::tool::mcp_safe_name;
use crate::{Error, Result};

/// A kind of call to allow or deny. A denial beats every allowance.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "kebab-case", rename_all_fields = "camelCase")]
#[non_exhaustive]
pub enum PermissionPattern {
    /// Shell commands.
    Shell {
        /// A program (`touch`), or one with its sub-command (`git add`). Absent for all.
        #[serde(default)]
        command: Option<String>,
    },
    /// A program with any sub-command: `git` covers `git add`.
    ShellPrefix {
        /// The program.
        command: String,
    },
    /// File writes, by a tool or by a redirection.
    Write {
        /// A path or a glob such as `*.txt`. Absent for all.
        #[serde(default)]
        path: Option<String>,
    },
    /// Requests to the web.
    Url {
        /// A domain or a URL. Absent for all.
        #[serde(default)]
        url: Option<String>,
    },
    /// The tools of an MCP server.
    Mcp {
        /// The server as configured, in the same letter case.
        server: String,
        /// One tool, as the server names it. Absent for all.
        #[serde(default)]
        tool: Option<String>,
    },
}

/// Reads patterns as people type them for the CLI: `url, write, shell(git:*), notes(read)`.
///
/// ```
/// use kendex_copilot::headless::{PermissionPattern, parse_permission_patterns};
///
/// let patterns = parse_permission_patterns("write, shell(git:*)")?;
/// assert_eq!(patterns[1], PermissionPattern::ShellPrefix { command: "git".into() });
/// # Ok::<(), kendex_copilot::Error>(())
/// ```
pub fn parse_permission_patterns(text: &str) -> Result<Vec<PermissionPattern>> {
    let mut inside = false;
    let pieces = text.split(|character| {
        inside = character == '(' || (inside && character != ')');
        character == ',' && !inside
    });
    let pieces = pieces.map(str::trim).filter(|piece| !piece.is_empty());
    pieces
        .enumerate()
        .map(|(index, piece)| if index < MOST_PATTERNS { parse(piece) } else { Err(too_many()) })
        .collect()
}

const MOST_PATTERNS: usize = 10_000;

fn too_many() -> Error {
    Error::new(crate::ErrorCode::LimitExceeded, format!("there are more than {MOST_PATTERNS} permission patterns"))
}

fn parse(text: &str) -> Result<PermissionPattern> {
    let (kind, argument) = match text.strip_suffix(')').and_then(|open| open.split_once('(')) {
        Some((kind, argument)) => (kind, Some(argument.to_owned())),
        None => (text, None),
    };
    let pattern = match (kind, argument.as_deref().and_then(|argument| argument.strip_suffix(":*"))) {
        ("shell", Some(command)) => PermissionPattern::ShellPrefix { command: command.into() },
        ("shell", None) => PermissionPattern::Shell { command: argument },
        ("write", _) => PermissionPattern::Write { path: argument },
        ("url", _) => PermissionPattern::Url { url: argument },
        _ => PermissionPattern::Mcp { server: kind.into(), tool: argument },
    };
    pattern.spelling().map(|_| pattern)
}

impl PermissionPattern {
    /// The value of the flag, unless the CLI would refuse it or take it for something else.
    pub(super) fn spelling(&self) -> Result<String> {
        let (kind, argument) = match self {
            Self::Shell { command: argument } => ("shell", argument),
            Self::ShellPrefix { command } => return Ok(format!("shell({}:*)", checked(command)?)),
            Self::Write { path: argument } => ("write", argument),
            Self::Url { url: argument } => ("url", argument),
            Self::Mcp { server, tool } => (server_kind(server)?, &tool.as_deref().map(tool_argument).transpose()?),
        };
        argument.as_deref().map_or(Ok(kind.into()), |argument| Ok(format!("{kind}({})", checked(argument)?)))
    }
}

fn refusal(text: &str, why: &str) -> Error {
    Error::invalid(format!("`{}` cannot stand in a permission pattern: {why}", crate::wire::clip(text, 200)))
}

fn checked(argument: &str) -> Result<&str> {
    if argument.trim().is_empty() || argument.contains(['(', ')']) || argument.contains(char::is_control) {
        return Err(refusal(argument, "an argument is not blank, and has no parenthesis or control character"));
    }
    Ok(argument)
}

fn server_kind(server: &str) -> Result<&str> {
    if ["shell", "write", "url"].contains(&server) {
        return Err(refusal(server, "the CLI would take the server for its own kind of that name"));
    }
    if server.is_empty() || !server.chars().all(|letter| letter.is_ascii_alphanumeric() || "_-./@".contains(letter)) {
        return Err(refusal(
            server,
            "a kind is `shell`, `write`, `url`, or a server named with letters, digits and _-./@",
        ));
    }
    Ok(server)
}

/// The CLI matches the name as it is offered to the model.
fn tool_argument(tool: &str) -> Result<String> {
    if tool == "*" {
        return Err(refusal(tool, "leave the tool out to cover the whole server"));
    }
    Ok(mcp_safe_name(checked(tool)?))
}
