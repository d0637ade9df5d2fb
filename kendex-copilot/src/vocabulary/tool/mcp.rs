//! The names of an MCP server's tools.

use std::collections::{BTreeSet, HashMap};

use crate::limits::PATTERN_BYTES;

pub(crate) const MCP_NAME_BYTES: usize = 64;

/// The name under which the model calls a server's tool. Where two come out alike, Copilot numbers the later.
pub(crate) fn mcp_runtime_name(server: &str, tool: &str) -> String {
    let mut name = format!("{}-{}", mcp_safe_name(server), mcp_safe_name(tool));
    name.truncate(MCP_NAME_BYTES);
    name
}

/// A server's or a tool's part of that name: encoded as a host name is, then with `-` for all punctuation but `_`.
pub(crate) fn mcp_safe_name(name: &str) -> String {
    // Punycode takes quadratic time, and so long a name is cut anyway.
    let encoded = |label: &str| match label.is_ascii() || label.len() > PATTERN_BYTES {
        true => label.to_owned(),
        false => format!("xn--{}", idna::punycode::encode_str(label).unwrap_or_default()),
    };
    let labels: Vec<_> = name.split(['.', '\u{3002}', '\u{ff0e}', '\u{ff61}']).map(encoded).collect();
    labels.join("-").replace(|letter: char| !letter.is_ascii_alphanumeric() && letter != '_', "-")
}

/// The server and tool in Claude's `mcp__server__tool`. No tool means all of the server's.
pub(crate) fn claude_mcp_name(name: &str) -> Option<(&str, Option<&str>)> {
    let rest = name.strip_prefix("mcp__")?;
    let (server, tool) = rest.split_once("__").map_or((rest, None), |(server, tool)| (server, Some(tool)));
    Some((server, tool.filter(|tool| *tool != "*")))
}

/// Finds the server in a name such as `SERVER/TOOL` or `SERVER-TOOL`. Each server comes with the caller's value for it.
pub(crate) struct Servers<T> {
    /// By `SERVER/` and by the `SERVER-` of a runtime name, in lower case.
    by_start: HashMap<String, Vec<T>>,
    lengths: BTreeSet<usize>,
}

impl<T: Copy> Servers<T> {
    pub(crate) fn new<'a>(servers: impl IntoIterator<Item = (&'a str, T)>) -> Self {
        let mut by_start = HashMap::<_, Vec<_>>::new();
        for (name, server) in servers {
            for start in [format!("{name}/"), mcp_safe_name(name) + "-"] {
                by_start.entry(start.to_ascii_lowercase()).or_default().push(server);
            }
        }
        Self { lengths: by_start.keys().map(String::len).collect(), by_start }
    }

    /// Each server that the name may start with, the longest first, and the tool's name that is then left.
    /// Letter case does not count, as in an agent's `tools` (cases/agents/tools-server-letter-case).
    pub(crate) fn splits<'n>(&self, name: &'n str) -> impl Iterator<Item = (T, &'n str)> {
        let cuts = self.lengths.range(..=name.len()).rev().filter_map(|length| name.split_at_checked(*length));
        cuts.filter(|(start, _)| start.ends_with(['/', '-'])).flat_map(|(start, tool)| {
            self.by_start.get(&start.to_ascii_lowercase()).into_iter().flatten().map(move |server| (*server, tool))
        })
    }
}
