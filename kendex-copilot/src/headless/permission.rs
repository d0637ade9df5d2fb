//! The patterns of `--allow-tool` and `--deny-tool`.

use serde::{Deserialize, Serialize};

use crate::vocabulary::idle_pattern::{self, IdlePattern};
use crate::vocabulary::permission::{is_valid_kind, kind_and_argument, split_patterns};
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
    /// File writes by a tool. Allowed with no path, it also covers a shell's redirections.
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
    /// File reads by `view`, `grep` and `glob`. It does not cover a shell command such as `cat`.
    Read {
        /// A path or a glob such as `*.pem`. Absent for all.
        #[serde(default)]
        path: Option<String>,
    },
}

/// Reads patterns as people type them for the CLI: `url, write, shell(git:*), notes(read)`.
///
/// A pattern that the CLI would accept and never match, such as Claude Code's `Bash(git:*)`, is an error that says
/// what to write.
///
/// ```
/// use kendex_copilot::headless::{PermissionPattern, parse_permission_patterns};
///
/// let patterns = parse_permission_patterns("write, shell(git:*)")?;
/// assert_eq!(patterns[1], PermissionPattern::ShellPrefix { command: "git".into() });
/// # Ok::<(), kendex_copilot::Error>(())
/// ```
pub fn parse_permission_patterns(text: &str) -> Result<Vec<PermissionPattern>> {
    let too_many = || Error::limit(format!("there are more than {MOST_PATTERNS} permission patterns"));
    let pieces = split_patterns(text).enumerate();
    pieces.map(|(index, piece)| if index < MOST_PATTERNS { parse(piece) } else { Err(too_many()) }).collect()
}

const MOST_PATTERNS: usize = 10_000;

fn parse(text: &str) -> Result<PermissionPattern> {
    let (kind, argument) = kind_and_argument(text);
    let owned = argument.map(str::to_owned);
    let pattern = match (kind, argument.and_then(|argument| argument.strip_suffix(":*"))) {
        ("shell", Some(command)) => PermissionPattern::ShellPrefix { command: command.into() },
        ("shell", None) => PermissionPattern::Shell { command: owned },
        ("read", _) => PermissionPattern::Read { path: owned },
        ("write", _) => PermissionPattern::Write { path: owned },
        ("url", _) => PermissionPattern::Url { url: owned },
        _ => match idle_pattern::tool_as_kind(kind, argument) {
            Some(IdlePattern { cause, fix }) => {
                let fix = format!("{fix} For a server that has this name, build an `mcp` pattern as data.");
                return Err(idle(text, IdlePattern { cause, fix }));
            }
            None => PermissionPattern::Mcp { server: kind.into(), tool: owned },
        },
    };
    pattern.spelling().map(|_| pattern)
}

impl PermissionPattern {
    /// The value of the flag, unless the CLI would refuse it or take it for something else.
    pub(super) fn spelling(&self) -> Result<String> {
        match self {
            Self::Shell { command } => own_kind("shell", command.as_deref()),
            Self::ShellPrefix { command } => own_kind("shell", Some(&format!("{}:*", checked(command)?))),
            Self::Read { path } => own_kind("read", path.as_deref()),
            Self::Write { path } => own_kind("write", path.as_deref()),
            Self::Url { url } => own_kind("url", url.as_deref()),
            Self::Mcp { server, tool } => of_server(server, tool.as_deref()),
        }
    }

    /// The same for a denial, which must not fall short: a call that an allowance misses at least shows in `denials`.
    pub(super) fn denial(&self, known_servers: &[&str]) -> Result<String> {
        let spelling = self.spelling()?;
        let fault = match self {
            Self::Shell { command: Some(command) } => idle_pattern::denied_program(command),
            Self::Mcp { server, tool } if !known_servers.contains(&server.as_str()) => {
                known_servers.iter().find_map(|known| idle_pattern::misnamed_server(server, tool.as_deref(), known))
            }
            _ => None,
        };
        fault.map_or(Ok(spelling.clone()), |fault| Err(idle(&spelling, fault)))
    }
}

fn own_kind(kind: &str, argument: Option<&str>) -> Result<String> {
    let Some(argument) = argument else { return Ok(kind.into()) };
    let spelling = format!("{kind}({})", checked(argument)?);
    match idle_pattern::argument(kind, argument) {
        Some(fault) => Err(idle(&spelling, fault)),
        None => Ok(spelling),
    }
}

fn of_server(server: &str, tool: Option<&str>) -> Result<String> {
    if ["shell", "write", "url"].contains(&server) {
        return Err(refusal(server, "the CLI would take the server for its own kind of that name"));
    }
    if !is_valid_kind(server) {
        let why = "a kind is `shell`, `read`, `write`, `url`, or a server named with letters, digits and _-./@";
        return Err(refusal(server, why));
    }
    let Some(tool) = tool else { return Ok(server.into()) };
    if tool.contains('*')
        && let Some(fault) =
            idle_pattern::tool_as_kind(server, Some(tool)).or_else(|| idle_pattern::server_tool(server, tool))
    {
        return Err(idle(&format!("{server}({tool})"), fault));
    }
    // The CLI matches the name as it is offered to the model.
    let offered = mcp_safe_name(checked(tool)?.trim());
    if server == "read" && offered != tool {
        return Err(refusal(tool, "it would be rewritten as a tool's name. For a file, use a `read` pattern"));
    }
    Ok(format!("{server}({offered})"))
}

fn refusal(text: &str, why: &str) -> Error {
    Error::invalid(format!("`{}` cannot stand in a permission pattern: {why}", crate::wire::clip(text, 200)))
}

fn idle(pattern: &str, IdlePattern { cause, fix }: IdlePattern) -> Error {
    let (pattern, fix) = (crate::wire::clip(pattern, 200), crate::wire::clip(&fix, 400));
    Error::invalid(format!("the pattern `{pattern}` would not match what it means: {cause}. {fix}"))
}

fn checked(argument: &str) -> Result<&str> {
    if argument.trim().is_empty() || argument.contains(['(', ')']) || argument.contains(char::is_control) {
        return Err(refusal(argument, "an argument is not blank, and has no parenthesis or control character"));
    }
    Ok(argument)
}
