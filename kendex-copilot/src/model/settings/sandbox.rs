//! The `sandbox` key, as one file writes it. The user's settings and enterprise policy share its form.

use std::net::Ipv6Addr;
use std::path::{Path, PathBuf};

use url::Host;

use crate::Span;
use crate::diagnostic::Findings;
use crate::syntax::Shape::{self, Bool, Closed, ListOf, MapOf, Object, Refined, Text, Texts};
use crate::syntax::{Checked, Fields, Keys, Node, key};

/// What one file says. A switch that it leaves out is absent.
#[derive(Debug, Clone, Default)]
pub(crate) struct SandboxSettings {
    pub(crate) file: PathBuf,
    pub(crate) span: Option<Span>,
    pub(crate) enabled: Option<bool>,
    pub(crate) mcp_servers: Option<bool>,
    pub(crate) lsp_servers: Option<bool>,
    pub(crate) allow_bypass: Option<bool>,
    pub(crate) dev_tools: Option<bool>,
    pub(crate) working_folder: Option<bool>,
    pub(crate) allow_outbound: Option<bool>,
    pub(crate) allow_local_network: Option<bool>,
    pub(crate) denied_paths: Vec<PathEntry>,
    pub(crate) readonly_paths: Vec<PathEntry>,
    pub(crate) readwrite_paths: Vec<PathEntry>,
    pub(crate) allowed_hosts: Vec<String>,
    pub(crate) blocked_hosts: Vec<String>,
    pub(crate) masked_variables: Vec<String>,
}

#[derive(Debug, Clone)]
pub(crate) struct PathEntry {
    /// The key of its list.
    pub(crate) list: &'static str,
    pub(crate) text: String,
    pub(crate) span: Span,
}

impl SandboxSettings {
    /// Reads the key of a document whose values are checked.
    pub(crate) fn of(document: &Node, findings: &Findings<'_>) -> Self {
        let Some(member) = document.member("sandbox") else { return Self::default() };
        let at = |keys: &[&str]| keys.iter().try_fold(&member.value, |node, key| node.get(key));
        let switch = |keys: &[&str]| at(keys)?.boolean().ok();
        let hosts = |list| at(&["userPolicy", "network", list]).and_then(|node| node.strings().ok());
        let paths = |list| {
            let items = at(&["userPolicy", "filesystem", list]).map(Node::items).unwrap_or_default();
            let entry =
                |item: &Node| Some(PathEntry { list, text: item.as_str()?.into(), span: findings.span(&item.range) });
            items.iter().filter_map(entry).collect()
        };
        let variables = at(&["credentials", "envVars"]).map(Node::members).unwrap_or_default();
        Self {
            file: findings.path().map(Path::to_owned).unwrap_or_default(),
            span: Some(findings.span(&member.key_range)),
            enabled: switch(&["enabled"]),
            mcp_servers: switch(&["sandboxMcpServers"]),
            lsp_servers: switch(&["sandboxLspServers"]),
            allow_bypass: switch(&["allowBypass"]),
            dev_tools: switch(&["allowDevToolAccess"]),
            working_folder: switch(&["addCurrentWorkingDirectory"]),
            allow_outbound: switch(&["userPolicy", "network", "allowOutbound"]),
            allow_local_network: switch(&["userPolicy", "network", "allowLocalNetwork"]),
            denied_paths: paths("deniedPaths"),
            readonly_paths: paths("readonlyPaths"),
            readwrite_paths: paths("readwritePaths"),
            allowed_hosts: hosts("allowedHosts").unwrap_or_default(),
            blocked_hosts: hosts("blockedHosts").unwrap_or_default(),
            masked_variables: variables.iter().map(|variable| variable.key.clone()).collect(),
        }
    }

    /// Its file. That of an SDK session has none.
    pub(crate) fn path(&self) -> Option<PathBuf> {
        Some(self.file.clone()).filter(|file| !file.as_os_str().is_empty())
    }

    /// Whether it is written to keep something out of reach.
    pub(crate) fn restricts(&self) -> bool {
        let has_paths = !self.denied_paths.is_empty() || !self.readonly_paths.is_empty();
        let has_names =
            [&self.allowed_hosts, &self.blocked_hosts, &self.masked_variables].iter().any(|list| !list.is_empty());
        has_paths || has_names || [self.allow_outbound, self.allow_local_network].contains(&Some(false))
    }
}

const SEATBELT: Keys = &[key("keychainAccess", Bool, "Whether the keychain can be reached.")];

#[rustfmt::skip]
pub(super) const SANDBOX: Keys = &[
    key("enabled", Bool, "Whether commands run in the sandbox."),
    key("sandboxMcpServers", Bool, "Whether MCP servers do too."),
    key("sandboxLspServers", Bool, "Whether language servers do too."),
    key("allowBypass", Bool, "Whether a command may ask to run outside it."),
    key("allowDevToolAccess", Bool, "Whether the files of development tools can be reached."),
    key("addCurrentWorkingDirectory", Bool, "Whether the working folder can be reached."),
    key("auth", Object(&[
        key("git", Bool, "Whether git's is."),
        key("gh", Bool, "Whether that of `gh` is."),
    ]), "Which sign-ins are passed in."),
    key("credentials", Refined(&CREDENTIALS, check_credentials), "Credentials for sandboxed commands."),
    key("userPolicy", Object(&[
        key("filesystem", Object(&[
            key("readwritePaths", Texts, "Paths that they may write."),
            key("readonlyPaths", Texts, "Paths that they may only read."),
            key("deniedPaths", Texts, "Paths that they may not reach."),
        ]), "The paths that they may reach."),
        key("network", Object(&[
            key("allowOutbound", Bool, "Whether they may reach the internet."),
            key("allowLocalNetwork", Bool, "Whether they may reach the local network."),
            key("allowedHosts", ListOf(&Refined(&Text, check_host)), "Hosts that they may reach."),
            key("blockedHosts", ListOf(&Refined(&Text, check_host)), "Hosts that they may not reach."),
            key("proxy", Object(&[
                key("url", Refined(&Text, check_proxy), "Its address."),
                key("username", Text, "The name to sign in with."),
                key("password", Text, "The password to sign in with."),
            ]), "The proxy that they use."),
        ]), "The hosts that they may reach."),
        key("seatbelt", Object(SEATBELT), "Settings for the sandbox of macOS."),
        key("experimental", Object(&[
            key("seatbelt", Object(SEATBELT), "Settings for the sandbox of macOS."),
        ]), "Settings that may still change."),
    ]), "What sandboxed commands may reach."),
];

const CREDENTIALS: Shape = Closed(&[key(
    "envVars",
    MapOf(&Refined(&VARIABLE, check_variable)),
    "Variables whose values commands do not see, by name.",
)
.required()]);
const VARIABLE: Shape = Closed(&[key(
    "injectHosts",
    ListOf(&Refined(&Text, check_receiving_host)),
    "The hosts that get the real value in a request's headers.",
)
.required()]);

// tests/live/test_settings.py holds the checks below to the CLI.

fn check_with_key(node: &Node, shape: Shape, required: &'static str) -> Checked<()> {
    shape.check(node)?;
    let mut fields = Fields::of(node, shape);
    fields.required(required, |_| Ok(()));
    fields.finish().map(drop)
}

fn check_credentials(node: &Node) -> Checked<()> {
    check_with_key(node, CREDENTIALS, "envVars")?;
    let variables = node.get("envVars").map(Node::members).unwrap_or_default();
    match variables.iter().find(|variable| variable.key.is_empty() || variable.key.contains(['=', '\0'])) {
        // The name is left out of the message, since `NAME=value` may hold a secret.
        Some(variable) => Err(variable
            .value
            .breach("holds a name that no variable can have", "Write only the variable's name.")
            .into()),
        None => Ok(()),
    }
}

fn check_variable(node: &Node) -> Checked<()> {
    check_with_key(node, VARIABLE, "injectHosts")?;
    match node.get("injectHosts").filter(|hosts| hosts.items().is_empty()) {
        Some(hosts) => Err(hosts.breach("has an empty `injectHosts`", "Name the hosts that may get the value.").into()),
        None => Ok(()),
    }
}

fn check_receiving_host(node: &Node) -> Checked<()> {
    if node.as_str() == Some("*") {
        return Err(node.breach("may not hold a bare `*`", "Name the hosts that may get the value.").into());
    }
    check_host(node)
}

fn check_host(node: &Node) -> Checked<()> {
    let fix = "Write a host's name, one IP address or `*.example.com`, with no scheme, port, path or range.";
    if is_host_rule(&node.string()?) { Ok(()) } else { Err(node.breach("holds an entry that is no host", fix).into()) }
}

fn is_host_rule(rule: &str) -> bool {
    let below = rule.strip_prefix("*.");
    let host = below.unwrap_or(rule).trim_end_matches('.');
    let is_label = |label: &str| {
        !label.is_empty() && label.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte))
    };
    match Host::parse(host) {
        _ if rule == "*" => true,
        Ok(Host::Domain(name)) => !host.contains('%') && name.split('.').all(is_label),
        Ok(_) => below.is_none(),
        Err(_) => below.is_none() && host.parse::<Ipv6Addr>().is_ok(),
    }
}

/// Copilot lets much pass here that is no URL.
fn check_proxy(node: &Node) -> Checked<()> {
    let text = node.string()?;
    let (scheme, rest) = text.trim().split_once("://").unwrap_or(("http", text.trim()));
    let authority = rest.split(['/', '?', '#']).next().unwrap_or_default();
    let after_host = authority.rsplit_once(']').map_or(authority, |(_, rest)| rest);
    let port = after_host.rsplit_once(':').map(|(_, port)| port).filter(|port| !port.is_empty());
    let (rule, fix) = if authority.contains('@') {
        ("may not hold a name or a password", "Move them to `username` and `password`.")
    } else if port.is_some_and(|port| !port.bytes().all(|byte| byte.is_ascii_digit())) {
        return Ok(());
    } else if !["http", "https"].contains(&scheme.to_ascii_lowercase().as_str()) {
        ("must use `http` or `https`", "Give the address of an HTTP proxy.")
    } else if port.is_some_and(|port| port.parse::<std::num::NonZeroU16>().is_err()) {
        ("must have a port from 1 to 65535", "Correct the port.")
    } else if authority.starts_with('[') && !authority.starts_with("[::]") {
        ("may not be an IPv6 address on Linux", "Give the proxy's name or its IPv4 address.")
    } else {
        return Ok(());
    };
    Err(node.breach(rule, fix).into())
}
