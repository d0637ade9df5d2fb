//! The entries of `allowedMcpServers` and `deniedMcpServers`.

use crate::model::{McpServer, McpTransport};
use crate::pattern::wildcard_matches;
use crate::syntax::{Checked, Node};

#[derive(Debug)]
pub(super) enum ServerRule {
    Name(String),
    Url(String),
    Command(Vec<String>),
}

pub(super) fn read_rules(node: &Node) -> Checked<Vec<ServerRule>> {
    let read = |entry: &Node| match entry.map()? {
        [only] if only.key == "serverName" => only.read(Node::string).map(ServerRule::Name),
        [only] if only.key == "serverUrl" => only.read(Node::string).map(ServerRule::Url),
        [only] if only.key == "serverCommand" => only.read(Node::strings).map(ServerRule::Command),
        _ => Err(entry
            .breach("needs one of `serverName`, `serverUrl` and `serverCommand` in each entry", "Keep exactly one.")
            .into()),
    };
    node.list()?.iter().map(read).collect()
}

impl ServerRule {
    pub(super) fn matches(&self, name: &str, server: &McpServer) -> bool {
        match self {
            Self::Name(expected) => expected == name,
            Self::Url(pattern) => server.url.as_ref().is_some_and(|url| url_matches(pattern, url)),
            Self::Command(words) => {
                server.command.is_some() && server.command.iter().chain(server.args.iter().flatten()).eq(words)
            }
        }
    }
}

/// A name counts only where the list has no rule of the server's own sort, since anyone can pick a name.
pub(super) fn admits(rules: &[ServerRule], name: &str, server: &McpServer) -> bool {
    let of_its_sort = |rule: &ServerRule| match rule {
        ServerRule::Name(_) => false,
        ServerRule::Url(_) => server.transport != McpTransport::Stdio,
        ServerRule::Command(_) => server.transport == McpTransport::Stdio,
    };
    let names_count = !rules.iter().any(of_its_sort);
    rules.iter().any(|rule| (names_count || of_its_sort(rule)) && rule.matches(name, server))
}

/// Scheme and host match in any case, and a pattern with no path matches every path.
fn url_matches(pattern: &str, url: &str) -> bool {
    let split = |text: &str| {
        let host_start = text.find("://").map_or(0, |at| at + 3);
        let path_start = text[host_start..].find(['/', '?', '#']).map_or(text.len(), |at| host_start + at);
        (text[..path_start].to_ascii_lowercase(), text[path_start..].to_owned())
    };
    let ((origin_pattern, path_pattern), (origin, path)) = (split(pattern), split(url));
    let path = if path.is_empty() { "/" } else { &path };
    wildcard_matches(&origin_pattern, &origin) && (path_pattern.is_empty() || wildcard_matches(&path_pattern, path))
}
