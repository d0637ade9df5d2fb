//! Permission patterns that Copilot accepts and that never match what their author means
//! (cases/permissions/patterns-that-match-nothing).

use super::permission::{has_subcommands, joined, kind_and_argument};
use super::tool;

/// Why a pattern does nothing, and what to write.
pub(crate) struct IdlePattern {
    pub(crate) cause: &'static str,
    pub(crate) fix: String,
}

impl IdlePattern {
    fn write(cause: &'static str, pattern: String) -> Self {
        Self { cause, fix: format!("Write `{pattern}`.") }
    }
}

/// For a kind that is a tool's name, Copilot's or Claude's, which the CLI takes for an MCP server.
pub(crate) fn tool_as_kind(kind: &str, argument: Option<&str>) -> Option<IdlePattern> {
    const CAUSE: &str = "the CLI takes this name for an MCP server, not for a tool";
    if let Some((server, name)) = tool::claude_mcp_name(kind) {
        return Some(IdlePattern::write(CAUSE, joined(server, name)));
    }
    if let Some(server) = kind.strip_suffix("/*") {
        return Some(IdlePattern::write("a server's name alone covers all of its tools", server.to_owned()));
    }
    let lower_case = kind.to_ascii_lowercase();
    let (meant, argument) = match tool::pattern_kind(kind).unwrap_or(&lower_case) {
        "shell" => ("shell", argument.and_then(as_prefix)),
        meant @ ("write" | "read") => (meant, argument.map(str::to_owned)),
        "url" | "domain" => ("url", argument.map(|url| url.trim_start_matches("domain:").to_owned())),
        "mcp" => return Some(IdlePattern::write(CAUSE, argument.unwrap_or("SERVER").to_owned())),
        _ => {
            let is_tool = tool::runtime_tools().any(|name| name == kind);
            let name = tool::runtime_names(kind).first().copied().or(is_tool.then_some(kind))?;
            return Some(IdlePattern {
                cause: CAUSE,
                fix: format!("No pattern covers it: exclude the tool `{name}`."),
            });
        }
    };
    Some(IdlePattern::write(CAUSE, joined(meant, argument.as_deref())))
}

/// For the argument of one of Copilot's own kinds.
pub(crate) fn argument(kind: &str, argument: &str) -> Option<IdlePattern> {
    if argument != argument.trim() {
        return Some(IdlePattern::write("the spaces around the argument count", joined(kind, Some(argument.trim()))));
    }
    match kind {
        "shell" => shell_argument(argument),
        "read" | "write" => path_argument(kind, argument),
        "url" => url_argument(argument),
        _ => None,
    }
}

/// For a denial of a whole program that Copilot knows by its sub-commands.
pub(crate) fn denied_program(command: &str) -> Option<IdlePattern> {
    has_subcommands(command).then(|| {
        IdlePattern::write("it stops the program only when that has no arguments", format!("shell({command}:*)"))
    })
}

/// For an allowance with more words than the command's name has (cases/permissions/shell-allowed).
pub(crate) fn allowed_command(pattern: &str) -> Option<IdlePattern> {
    if !pattern.contains(' ') && has_subcommands(pattern) {
        return Some(IdlePattern::write(
            "it allows the program only when that has no arguments",
            format!("shell({pattern}:*)"),
        ));
    }
    name_before_arguments(pattern).map(|name| IdlePattern {
        cause: "an allowance is held against a command's name, never against its arguments",
        fix: format!("Write `shell({name})` if every such command may run."),
    })
}

/// The name of the command in an allowance that goes on with arguments.
pub(crate) fn name_before_arguments(pattern: &str) -> Option<String> {
    let words: Vec<_> = pattern.trim_end_matches(":*").split(' ').collect();
    let name_length = if has_subcommands(words.first()?) { 2 } else { 1 };
    (words.len() > name_length).then(|| words[..name_length].join(" "))
}

/// For a tool of a server that exists. The CLI compares it with the name that the model sees.
pub(crate) fn server_tool(server: &str, name: &str) -> Option<IdlePattern> {
    if name.contains('*') {
        let fix = "Name each tool, or leave the tool out to cover the whole server.".to_owned();
        return Some(IdlePattern { cause: "a tool's name has no wildcards", fix });
    }
    let offered = tool::mcp_safe_name(name);
    (offered != name)
        .then(|| IdlePattern::write("a tool goes by the name that the model sees", joined(server, Some(&offered))))
}

/// For a kind that is no server's name, but the server `known` in another letter case or one of its tools.
pub(crate) fn misnamed_server(kind: &str, argument: Option<&str>, known: &str) -> Option<IdlePattern> {
    if kind.eq_ignore_ascii_case(known) || kind == tool::mcp_safe_name(known) {
        return Some(IdlePattern::write("a server is named exactly as it is configured", joined(known, argument)));
    }
    let (known, name) = tool::Servers::new([(known, known)]).splits(kind).next()?;
    argument
        .is_none()
        .then(|| IdlePattern::write("the CLI takes a tool's full name for a server", joined(known, Some(name))))
}

/// What a saved approval's command is meant as, if it is written as a flag's pattern or with another wildcard.
pub(crate) fn saved_command(identifier: &str) -> Option<String> {
    match kind_and_argument(identifier) {
        ("shell" | "bash" | "Bash", Some(argument)) => as_prefix(argument),
        _ if identifier.ends_with(" *") => as_prefix(identifier),
        _ => None,
    }
}

fn shell_argument(argument: &str) -> Option<IdlePattern> {
    let command = argument.strip_suffix(":*").unwrap_or(argument);
    // tests/live/test_surprises.py, test_no_colon_joins_the_words_of_a_command
    if let Some((program, rest)) = command.split_once(':').filter(|(program, _)| has_subcommands(program)) {
        let meant = format!("shell({program} {}:*)", rest.trim_end_matches(['*', ':', ' ']));
        return Some(IdlePattern::write("a space stands between the words of a command", meant));
    }
    let mut words = command.split(' ');
    let has_wildcard = command.ends_with('*')
        || words.next().is_some_and(|program| program.contains('*'))
        || words.any(|word| word == "*");
    (has_wildcard || command.ends_with(' ')).then(|| {
        IdlePattern::write(
            "the only wildcard in a command is a final `:*`",
            joined("shell", as_prefix(argument).as_deref()),
        )
    })
}

/// `git push *` as `git push:*`, and none for a pattern that means every command.
fn as_prefix(argument: &str) -> Option<String> {
    let Some((start, _)) = argument.split_once('*') else { return Some(argument.to_owned()) };
    let start = start.trim_end_matches([' ', ':']);
    (!start.is_empty()).then(|| format!("{start}:*"))
}

fn path_argument(kind: &str, path: &str) -> Option<IdlePattern> {
    if path.starts_with("~/") || path.starts_with("$HOME/") || path.starts_with("../") {
        let fix = "Write the absolute path.".to_owned();
        return Some(IdlePattern { cause: "`~`, variables and `..` are not expanded", fix });
    }
    path.ends_with('/')
        .then(|| IdlePattern::write("a folder does not cover the files in it", format!("{kind}({path}**)")))
}

fn url_argument(url: &str) -> Option<IdlePattern> {
    if let Some(domain) = url.strip_prefix("domain:") {
        return Some(IdlePattern::write("`domain:` is Claude Code's spelling", format!("url({domain})")));
    }
    let address = url.split_once("://").map_or(url, |(_, address)| address);
    let literal = address.strip_prefix("*.").unwrap_or(address);
    literal.strip_suffix("/*").unwrap_or(literal).contains('*').then(|| IdlePattern {
        cause: "the only wildcards in a URL are a leading `*.` and a final `/*`",
        fix: "Use one of those, or `url` alone for every URL.".to_owned(),
    })
}
