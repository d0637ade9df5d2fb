//! The entries of `allowedMcpServers` and `deniedMcpServers`, and which servers they match.

use crate::Map;
use crate::limits::POLICY_EXPANSION_BYTES;
use crate::model::literals::variable_after_sign;
use crate::model::{McpServer, McpTransport};
use crate::pattern::wildcard_matches;
use crate::syntax::{Checked, Node};

#[derive(Debug)]
pub(super) enum ServerRule {
    Name(String),
    Url(String),
    Command(Vec<String>),
}

impl ServerRule {
    /// Those in which variables are expanded.
    pub(super) fn texts(&self) -> &[String] {
        match self {
            Self::Name(_) => &[],
            Self::Url(pattern) => std::slice::from_ref(pattern),
            Self::Command(words) => words,
        }
    }
}

pub(super) fn read_denied(node: &Node) -> Checked<Vec<ServerRule>> {
    node.list()?.iter().map(|entry| read_rule(entry, read_word)).collect()
}

pub(super) fn read_allowed(node: &Node) -> Checked<Vec<ServerRule>> {
    node.list()?.iter().map(|entry| read_rule(entry, read_allowed_name)).collect()
}

fn read_rule(entry: &Node, read_name: fn(&Node) -> Checked<String>) -> Checked<ServerRule> {
    match entry.map()? {
        [only] if only.key == "serverName" => only.read(read_name).map(ServerRule::Name),
        [only] if only.key == "serverUrl" => only.read(read_word).map(ServerRule::Url),
        [only] if only.key == "serverCommand" => only.read(read_command).map(ServerRule::Command),
        _ => {
            let rule = "needs exactly one of `serverName`, `serverUrl` and `serverCommand` in each entry";
            Err(entry.breach(rule, "Give the entry one of those keys, and no other.").into())
        }
    }
}

fn read_word(node: &Node) -> Checked<String> {
    node.string_that(|word| !word.is_empty(), "must not be empty", "Fill it in, or remove the entry.")
}

fn read_command(node: &Node) -> Checked<Vec<String>> {
    match node.list()? {
        [] => Err(node.breach("must not be empty", "List the command and then each of its arguments.").into()),
        words => words.iter().map(read_word).collect(),
    }
}

/// cases/policy/bad-value-fails-closed
fn read_allowed_name(node: &Node) -> Checked<String> {
    read_word(node)?;
    let is_plain = |name: &str| name.chars().all(|c| c.is_ascii_alphanumeric() || "-_./".contains(c));
    let fix = "Write the server's exact name, or match it by `serverUrl` or `serverCommand`.";
    node.string_that(is_plain, "may hold only letters, digits and `-_./`", fix)
}

/// A server that is held against the rules.
pub(super) struct Candidate<'a> {
    pub(super) name: &'a str,
    pub(super) server: &'a McpServer,
    pub(super) env: &'a Map<String>,
}

impl Candidate<'_> {
    pub(super) fn matches(&self, rule: &ServerRule) -> bool {
        let expanded = |text: &String| expand_variables(text, self.env);
        match rule {
            // cases/policy/denied-by-name
            ServerRule::Name(name) => name == self.name,
            ServerRule::Url(pattern) => {
                let url = self.server.url.as_ref().filter(|_| !self.is_local());
                url.is_some_and(|url| url_matches(&expanded(pattern), &expanded(url)))
            }
            // cases/policy/denied-command-rules
            ServerRule::Command(words) => {
                let own_words = self.server.command.iter().chain(self.server.args.iter().flatten());
                self.is_local() && own_words.map(expanded).eq(words.iter().map(expanded))
            }
        }
    }

    /// A name counts only where the list has no rule for this sort of server, since anyone can pick a name
    /// (cases/policy/allowed-name-and-command, cases/policy/allowed-name-and-url, cases/policy/allowed-none).
    pub(super) fn is_admitted_by(&self, rules: &[ServerRule]) -> bool {
        let is_for_its_sort = |rule: &ServerRule| match rule {
            ServerRule::Name(_) => false,
            ServerRule::Url(_) => !self.is_local(),
            ServerRule::Command(_) => self.is_local(),
        };
        let names_count = !rules.iter().any(is_for_its_sort);
        rules.iter().any(|rule| (names_count || is_for_its_sort(rule)) && self.matches(rule))
    }

    fn is_local(&self) -> bool {
        self.server.transport == McpTransport::Stdio
    }
}

/// Replaces `$NAME`, `${NAME}` and `${NAME:-default}`. An unset variable with no default stays as it is written.
fn expand_variables(text: &str, env: &Map<String>) -> String {
    if text.len() > POLICY_EXPANSION_BYTES {
        return text.to_owned();
    }
    let mut pieces = text.split('$');
    let mut expanded = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let (name, default, rest) = variable_after_sign(piece);
        match env.get(name).map(String::as_str).or(default) {
            Some(value) => expanded.extend([value, rest]),
            None => expanded.extend(["$", piece]),
        }
    }
    expanded
}

/// cases/policy/denied-url-rules
fn url_matches(pattern: &str, url: &str) -> bool {
    let (Some(pattern), Some(url)) = (Address::of(pattern), Address::of(url)) else {
        return wildcard_matches(pattern, url);
    };
    // The two are matched apart, so that a `*` in the host cannot reach into the path.
    let path = if url.path.is_empty() { "/" } else { url.path };
    wildcard_matches(&pattern.origin, &url.origin) && (pattern.path.is_empty() || wildcard_matches(pattern.path, path))
}

/// A URL or a pattern, with no more evened out than Copilot does: not even a default port.
struct Address<'a> {
    /// Scheme, host and port in lower case, without a user name or the host's final dots.
    origin: String,
    /// With the query and the fragment.
    path: &'a str,
}

impl<'a> Address<'a> {
    fn of(text: &'a str) -> Option<Self> {
        let (scheme, rest) = text.split_once("://")?;
        let (authority, path) = rest.split_at(rest.find(['/', '?', '#']).unwrap_or(rest.len()));
        let host_and_port = authority.rsplit_once('@').map_or(authority, |(_, after_user)| after_user);
        let (host, port) = host_and_port.split_at(host_and_port.rfind(':').unwrap_or(host_and_port.len()));
        Some(Self { origin: format!("{scheme}://{}{port}", host.trim_end_matches('.')).to_ascii_lowercase(), path })
    }
}
