use serde::{Deserialize, Serialize};

use super::keys::servers as keys;
use super::subject::{Owner, Parts, Server, read_json};
use super::{Parsed, Parsing, arguments, tools};
use crate::diagnostic::{Fault, Findings, Lines, debug_showing, nearest, quoted};
use crate::limits::ENTRIES_PER_FILE;
use crate::rules::Rules;
use crate::syntax::Shape::{self, Joined, Object};
use crate::syntax::json::{self, Dialect};
use crate::syntax::{Checked, Data, Fields, Meant, Member, Members, Node, gather, misspelt, repair};
use crate::{DiagnosticCode, Map, Reason, Span};

/// Other programs' names for a key.
#[rustfmt::skip]
pub(super) const OTHER_NAMES: &[(&str, &str)] = &[
    ("environment", "env"), ("environmentVariables", "env"), ("envVars", "env"), ("envs", "env"),
    ("arguments", "args"), ("argv", "args"), ("arg", "args"), ("params", "args"),
    ("cmd", "command"), ("executable", "command"), ("program", "command"),
    ("serverUrl", "url"), ("httpUrl", "url"), ("baseUrl", "url"), ("uri", "url"), ("endpoint", "url"),
    ("httpHeaders", "headers"), ("http_headers", "headers"), ("requestHeaders", "headers"),
    ("workingDirectory", "cwd"),
    ("includeTools", "tools"), ("allowedTools", "tools"), ("allowed_tools", "tools"),
    ("enabledTools", "tools"), ("enabled_tools", "tools"),
];

/// Other programs' words for a `type`.
#[rustfmt::skip]
const OTHER_TYPES: [(&str, &str); 7] = [
    ("command", "stdio"), ("process", "stdio"), ("subprocess", "stdio"), ("stdin", "stdio"), ("remote", "http"),
    ("url", "http"), ("streamable", "http"),
];

/// Other programs' names for `mcpServers`.
const OTHER_WRAPPERS: [&str; 3] = ["servers", "mcp", "context_servers"];

pub(super) const SERVER_MAP: &str = r#"with each server by its name, as in {"db": {"command": …}}"#;

/// The transport that one of [`keys::TYPES`] stands for.
fn transport_of(name: &str) -> Option<McpTransport> {
    match name {
        "local" | "stdio" => Some(McpTransport::Stdio),
        "http" | "streamable-http" => Some(McpTransport::Http),
        "sse" => Some(McpTransport::Sse),
        _ => None,
    }
}

/// A file of MCP servers.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct McpConfig {
    /// The servers, by name.
    pub servers: Map<McpServer>,
    /// The entries that Copilot drops, kept so that writing loses nothing.
    pub skipped: Map,
    /// The keys beside `mcpServers`.
    pub extra: Map,
}

debug_showing!(McpConfig: servers);

/// Where a file of servers stands. It decides the dialect, and what a bad entry costs.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum McpConfigPlace {
    /// `.mcp.json` or `.github/mcp.json`: strict JSON, with or without the `mcpServers` wrapper.
    #[default]
    Project,
    /// `mcp-config.json` in the configuration folder: comments are allowed, and the wrapper is required.
    User,
    /// A plugin's file: as in a project, but one bad entry voids all.
    Plugin,
    /// The value of `--additional-mcp-config`: the wrapper is required, and one bad entry stops the run.
    Flag,
}

/// How Copilot talks to a server.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum McpTransport {
    /// A child process.
    #[default]
    Stdio,
    /// Streamable HTTP.
    Http,
    /// Server-sent events.
    Sse,
}

crate::diagnostic::display_as_word!(McpTransport, McpConfigPlace);

/// One MCP server. The fields of the other transport are kept in `extra`.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
#[non_exhaustive]
pub struct McpServer {
    /// How Copilot talks to it.
    pub transport: McpTransport,
    /// The `type` as written, such as `local` or `stdio`. It is written back only while it agrees with `transport`.
    pub declared_type: Option<String>,
    /// The program of a stdio server.
    pub command: Option<String>,
    /// Its arguments.
    pub args: Option<Vec<String>>,
    /// Its environment.
    pub env: Option<Map<String>>,
    /// Its working folder.
    pub cwd: Option<String>,
    /// The address of a remote server.
    pub url: Option<String>,
    /// Its request headers.
    pub headers: Option<Map<String>>,
    /// The tools to offer. Absent means all.
    pub tools: Option<Vec<String>>,
    /// Milliseconds allowed for a call.
    pub timeout: Option<u64>,
    /// Whether it is switched off.
    pub disabled: Option<bool>,
    /// The keys that this library does not model.
    pub extra: Map,
}

debug_showing!(McpServer: transport, declared_type, command, args, cwd, url, tools, timeout, disabled);

impl McpServer {
    /// A server that runs as a child process.
    pub fn stdio(command: impl Into<String>, args: Vec<String>) -> Self {
        Self { command: Some(command.into()), args: Some(args), ..Self::typed(McpTransport::Stdio) }
    }

    /// A server over streamable HTTP.
    pub fn http(url: impl Into<String>) -> Self {
        Self { url: Some(url.into()), ..Self::typed(McpTransport::Http) }
    }

    /// A server over server-sent events.
    pub fn sse(url: impl Into<String>) -> Self {
        Self { url: Some(url.into()), ..Self::typed(McpTransport::Sse) }
    }

    fn typed(transport: McpTransport) -> Self {
        Self { transport, declared_type: type_name(transport).map(str::to_owned), ..Self::default() }
    }

    pub(crate) fn to_map(&self) -> Map {
        let inferred = if self.command.is_some() { McpTransport::Stdio } else { McpTransport::Http };
        let declared = match self.declared_type.as_deref() {
            Some(name) if transport_of(name) == Some(self.transport) => Some(name),
            None if inferred == self.transport => None,
            _ => type_name(self.transport),
        };
        Members::default()
            .maybe("type", &declared)
            .maybe("command", &self.command)
            .maybe("args", &self.args)
            .maybe("env", &self.env)
            .maybe("cwd", &self.cwd)
            .maybe("url", &self.url)
            .maybe("headers", &self.headers)
            .maybe("tools", &self.tools)
            .maybe("timeout", &self.timeout)
            .maybe("disabled", &self.disabled)
            .finish(&self.extra)
    }
}

/// Whether two entries are the same server once defaults are filled in, and labels and unknown keys left out
/// (cases/mcp/equal-entries-credit-the-workspace).
pub(crate) fn are_alike(one: &McpServer, other: &McpServer) -> bool {
    let is_read = |key: &str| Joined(keys::UNMODELLED).key(key).is_some();
    let normal = |server: &McpServer| McpServer {
        declared_type: None,
        args: server.args.clone().filter(|args| !args.is_empty()),
        tools: server.tools.clone().filter(|tools| tools != &["*"]),
        extra: server
            .extra
            .iter()
            .filter(|(key, _)| is_read(key) && *key != "displayName")
            .map(|(key, value)| (key, value.clone()))
            .collect(),
        ..server.clone()
    };
    normal(one) == normal(other)
}

fn type_name(transport: McpTransport) -> Option<&'static str> {
    keys::TYPES.into_iter().find(|name| transport_of(name) == Some(transport))
}

/// Reads a file of servers as Copilot does in that place.
pub fn parse_mcp_config(text: &str, place: McpConfigPlace) -> Parsed<McpConfig> {
    Parsed::read(text, |text, parsing| read(text, place, parsing).map(|(config, _)| config))
}

/// Writes a file of servers, with the `mcpServers` wrapper that every place accepts.
pub fn write_mcp_config(config: &McpConfig) -> String {
    let servers =
        config.servers.iter().fold(Members::default(), |members, (name, server)| members.with(name, server.to_map()));
    json::write(Members::default().with("mcpServers", servers.finish(&config.skipped)).finish(&config.extra))
}

pub(crate) fn servers_to_map(servers: &Map<McpServer>) -> Map {
    servers.iter().map(|(name, server)| (name, server.to_map().into())).collect()
}

/// One entry of a file, valid or not.
#[derive(Debug, Clone)]
pub(crate) struct PlacedServer<Server = McpServer> {
    pub(crate) name: String,
    pub(crate) span: Span,
    pub(crate) server: Result<Server, Reason>,
}

pub(crate) fn read(
    text: &str,
    place: McpConfigPlace,
    parsing: &mut Parsing<'_>,
) -> Result<(McpConfig, Vec<PlacedServer>), Reason> {
    // cases/mcp/jsonc-user-yes-workspace-no
    let dialect = if place == McpConfigPlace::User { Dialect::Commented } else { Dialect::Strict };
    let read = read_json(text, dialect, &mut parsing.findings)
        .map_err(Vec::from)
        .and_then(|document| read_document(&document, place, parsing));
    read.map_err(|faults| match place {
        // cases/flags/mcp-config-entry
        McpConfigPlace::Flag => parsing.findings.refuse_start(faults),
        _ => parsing.findings.reject(faults, "Copilot drops this file and all its servers"),
    })
}

/// The servers that are lost with a void file, as far as they can be made out.
pub(crate) fn lost_with(text: &str, reason: &Reason) -> Vec<PlacedServer> {
    lost_under(text, reason, |document| {
        document.member("mcpServers").or(document.members().iter().find(|member| wrong_wrapper(member)))
    })
}

/// The same for any kind of server. `wrapper` finds the key that holds them.
pub(super) fn lost_under<S>(
    text: &str,
    reason: &Reason,
    wrapper: fn(&Node) -> Option<&Member>,
) -> Vec<PlacedServer<S>> {
    let Ok(document) = json::parse_object(text, Dialect::Loose) else { return Vec::new() };
    let lines = Lines::new(text);
    let servers = wrapper(&document).map_or(&document, |wrapper| &wrapper.value);
    let entries = servers.members().iter().filter(|entry| entry.value.is_map());
    let lost = |entry: &Member| PlacedServer {
        name: entry.key.clone(),
        span: lines.span(&entry.key_range),
        server: Err(reason.clone()),
    };
    entries.take(ENTRIES_PER_FILE).map(lost).collect()
}

pub(crate) fn read_document(
    document: &Node,
    place: McpConfigPlace,
    parsing: &mut Parsing<'_>,
) -> Checked<(McpConfig, Vec<PlacedServer>)> {
    let mut config = McpConfig::default();
    let entries = match document.member("mcpServers") {
        Some(wrapper) => {
            config.extra =
                document.members().iter().filter(|member| member.key != wrapper.key).map(Member::to_pair).collect();
            if let Some(unread) = document.member("servers").filter(|member| wrong_wrapper(member)) {
                let meant = || Some(Meant::new("mcpServers", Shape::Any));
                Parts::of(document, Owner::ServerFile).unread_key(unread, meant, &mut parsing.findings);
            }
            for stray in document.members().iter().filter(|member| is_a_whole_server(&member.value)) {
                Parts::of(document, Owner::ServerFile).unread_key(stray, || None, &mut parsing.findings);
            }
            wrapper.read(|node| node.map_like(SERVER_MAP))?
        }
        None => bare_entries(document, place)?,
    };
    if entries.len() > ENTRIES_PER_FILE {
        let cause = format!("there are over {ENTRIES_PER_FILE} servers");
        return Err(Fault::new(DiagnosticCode::LimitExceeded, &document.range, cause, "Use fewer.").into());
    }
    let (mut placed, mut file_faults) = (Vec::new(), Vec::new());
    for entry in entries {
        let server = match check_name(entry)
            .and_then(|()| check_not_wrapped_twice(document, entry))
            .and_then(|()| {
                read_server(entry, Some(parsing.rules), place == McpConfigPlace::Plugin, &mut parsing.findings)
            })
            .map_err(|faults| of_server(entry, faults))
        {
            Ok(server) => {
                config.servers.insert(&entry.key, server.clone());
                Ok(server)
            }
            // cases/plugins/bad-server-voids-file, cases/mcp/bad-entry-dropped-alone
            Err(faults) if matches!(place, McpConfigPlace::Plugin | McpConfigPlace::Flag) => {
                file_faults.extend(faults);
                continue;
            }
            Err(faults) => {
                config.skipped.extend([entry.to_pair()]);
                Err(parsing.findings.reject(faults, &format!("Copilot drops the server {}", quoted(&entry.key))))
            }
        };
        placed.push(PlacedServer { name: entry.key.clone(), span: parsing.findings.span(&entry.key_range), server });
    }
    if file_faults.is_empty() { Ok((config, placed)) } else { Err(file_faults) }
}

pub(super) fn of_server(entry: &Member, faults: Vec<Fault>) -> Vec<Fault> {
    faults.into_iter().map(|fault| fault.of_item(&entry.key)).collect()
}

/// Whether this says how to start or reach a server, and has only a server's keys.
pub(crate) fn is_a_whole_server(node: &Node) -> bool {
    let has_text = |key| node.get(key).and_then(Node::as_str).is_some();
    let is_remote = has_text("url") && node.get("type").and_then(Node::as_str).and_then(transport_of).is_some();
    (has_text("command") || is_remote) && node.members().iter().all(|member| keys::SERVER.key(&member.key).is_some())
}

/// Whether this key holds servers under another program's name for the wrapper.
fn wrong_wrapper(member: &Member) -> bool {
    let is_a_server = ["command", "url"].iter().any(|key| member.value.get(key).is_some_and(|value| !value.is_map()));
    let has_its_name = OTHER_WRAPPERS.contains(&member.key.as_str()) || nearest(&member.key, ["mcpServers"]).is_some();
    let holds_maps = member.key != "mcp" || member.value.members().iter().any(|inner| inner.value.is_map());
    has_its_name && member.value.is_map() && holds_maps && !is_a_server
}

/// Only a project's or a plugin's file may do without the wrapper (cases/mcp/workspace-shapes,
/// cases/mcp/user-servers-key).
fn bare_entries(document: &Node, place: McpConfigPlace) -> Checked<&[Member]> {
    let wrapper = document.members().iter().find(|member| wrong_wrapper(member));
    let holds_servers = |member: &Member| member.value.get("command").or(member.value.get("url")).is_some();
    let bare = matches!(place, McpConfigPlace::Project | McpConfigPlace::Plugin);
    match wrapper {
        Some(wrapper) if !(bare && document.members().iter().any(holds_servers)) => {
            use crate::diagnostic::Concern::{CauseOfLoss, RightForVisualStudio};
            let concern = if wrapper.key == "servers" { RightForVisualStudio } else { CauseOfLoss };
            // Only VS Code asks for such a value, so in Copilot the server would start with the placeholder.
            let has_inputs = wrapper.value.to_value().to_string().contains("${input:");
            let mut fault = misspelt(wrapper, "mcpServers").about(concern);
            fault.repair = fault.repair.map(|repair| repair.into_unsafe_if(has_inputs));
            Err(fault.into())
        }
        _ if bare || (document.members().is_empty() && place == McpConfigPlace::User) => Ok(document.members()),
        _ => {
            let fix = "Put the servers under a top-level `mcpServers` key.";
            let wrapping = repair::wrap_members(document.members(), "mcpServers");
            Err(Fault::new(DiagnosticCode::MissingKey, &document.range, "`mcpServers` is missing", fix)
                .repaired_by(wrapping.filter(|_| document.members().iter().all(holds_servers)))
                .of_key("mcpServers")
                .into())
        }
    }
}

fn check_not_wrapped_twice(document: &Node, entry: &Member) -> Checked<()> {
    let Some(servers) = document.get("mcpServers").filter(|_| wrong_wrapper(entry)) else { return Ok(()) };
    let cause = "stands inside `mcpServers`, where it is taken for a server without a `command`";
    let fault = entry.fault(DiagnosticCode::MissingKey, cause, "Move its servers up one level.");
    Err(fault.repaired_by(repair::unwrap(servers, &entry.value)).repaired_if(servers.members().len() == 1).into())
}

/// cases/mcp/name-rules
fn check_name(entry: &Member) -> Checked<()> {
    let name = &entry.key;
    if name.trim().is_empty()
        || name.contains(|c: char| c == '}' || c.is_control())
        || name.split('/').any(str::is_empty)
    {
        let cause = "is no valid server name: it is blank, or has a `}`, a control character or a stray `/`";
        return Err(entry.fault(DiagnosticCode::InvalidName, cause, "Rename the server.").into());
    }
    Ok(())
}

/// `rules` are absent for an agent's server, of which Copilot checks less.
fn read_server(
    entry: &Member,
    rules: Option<Rules>,
    is_plugins: bool,
    findings: &mut Findings<'_>,
) -> Checked<McpServer> {
    entry.read(Node::map)?;
    let node = &entry.value;
    let mut fields = Fields::of(node, keys::SERVER).with_other_names(OTHER_NAMES);
    // A program that reaches a remote server, as `mcp-remote` does, is itself a local one.
    let is_a_program = node.member("command").is_some() && node.member("url").is_none();
    let meant = OTHER_TYPES.map(|(word, meant)| (word, if is_a_program { "stdio" } else { meant }));
    let declared_type = fields.optional("type", |node| node.one_of_or(&keys::TYPES, &meant));
    let declared = declared_type.as_deref().and_then(transport_of);
    // cases/mcp/type-inferred
    let remote = node.member("command").is_none() && node.member("url").is_some();
    let transport = declared.unwrap_or(if remote { McpTransport::Http } else { McpTransport::Stdio });
    let mut server = McpServer { transport, declared_type, ..McpServer::default() };
    if transport == McpTransport::Stdio {
        // With a slip for `url`, a remote server looks like a local one that has no command.
        let is_remote_by_slip = declared.is_none() && !fields.has("command") && fields.fail_for_slip_of(&["url"]);
        match node.get("type").filter(|_| remote && declared.is_some()) {
            Some(local) => fields.fail(local_type_beside_url(local)),
            None if is_remote_by_slip => {}
            None => server.command = Some(fields.required("command", |program| arguments::read_program(program, node))),
        }
        server.args = fields.optional("args", arguments::read);
        server.env = fields.optional("env", Node::string_map);
        server.cwd = fields.optional("cwd", Node::string);
    } else {
        server.url = Some(fields.required("url", if rules.is_some() { read_url } else { Node::string }));
        server.headers = fields.optional("headers", Node::string_map);
    }
    server.tools = fields.optional("tools", read_tools);
    server.timeout = fields.optional("timeout", Node::positive_integer);
    if let Some(rules) = rules {
        server.disabled = fields.optional("disabled", Node::boolean);
        let checks = [
            Some(Object(keys::CHECKED).check(node)),
            (transport != McpTransport::Stdio).then(|| check_remote(node)),
            rules.newer_server_keys.then(|| Object(keys::CHECKED_BY_NEWER_RELEASES).check(node)),
        ];
        checks.into_iter().flatten().filter_map(Result::err).flatten().for_each(|fault| fields.fail(fault));
    }
    if server.command.is_some() || server.url.is_some() {
        let (is_remote, is_agents) = (transport != McpTransport::Stdio, rules.is_none());
        let owner = Owner::Server { is_agents, is_plugins };
        Server { entry, is_remote }.lint(Some(&entry.key), findings);
        let parts = Parts::of(node, owner).in_item(&entry.key);
        // In an agent, a slip for a key that must be there is reported with the missing key.
        let is_missing = |key| is_agents && ["tools", "args"].contains(&key) && !fields.has(key);
        for member in fields.unknown() {
            parts.unread_key(member, || fields.meant(member).filter(|meant| !is_missing(meant.name)), findings);
        }
        tools::of_server(entry, owner, findings);
        arguments::hand_over(node, "command", &entry.key, findings);
        for key in if is_remote { ["url", "headers"] } else { ["args", "env"] } {
            parts.strings(key, findings);
        }
    }
    server.extra = fields.finish()?;
    Ok(server)
}

fn local_type_beside_url(declared: &Node) -> Fault {
    let cause = "`command` is missing, which this `type` needs in place of a `url`";
    Fault::new(DiagnosticCode::MissingKey, &declared.range, cause, "Write `http` for a server with a `url`.")
        .of_key("command")
        .repaired_by(repair::set_string(declared, "http"))
}

fn read_tools(node: &Node) -> Checked<Vec<String>> {
    node.strings().map_err(|faults| match node.as_str() {
        Some(names) if names.contains(',') && node.range.len() == names.len() + 2 => {
            node.mismatch("a list of strings").repaired_by(repair::split_into_list(node, &[',', ' '])).into()
        }
        _ => faults,
    })
}

fn check_remote(server: &Node) -> Checked<()> {
    Object(keys::CHECKED_IF_REMOTE).check(server)?;
    let has_client = server.get("oauthClientId").and_then(Node::as_str).is_some_and(|id| !id.is_empty());
    match server.member("oauthScopes").filter(|_| !has_client) {
        Some(scopes) => Err(scopes
            .fault(DiagnosticCode::InvalidValue, "needs an `oauthClientId`", "Add one, or remove the scopes.")
            .into()),
        None => Ok(()),
    }
}

/// cases/mcp/url-checked-before-expansion
fn read_url(node: &Node) -> Checked<String> {
    let fix = "Give a whole URL. A variable may stand for its host or path, but not for all of it or for its port.";
    let lacks_scheme = node.as_str().is_some_and(|text| !text.contains("://") && !text.contains('$'));
    let fix = if lacks_scheme { "Start it with `http://` or `https://`." } else { fix };
    node.string_that(|text| url::Url::parse(text).is_ok(), "is not a URL", fix)
}

/// An agent's servers must spell out what a file may leave to defaults (cases/agents/mcp-local-fields,
/// cases/agents/mcp-remote-fields).
pub(crate) fn read_agent_servers(node: &Node, findings: &mut Findings<'_>) -> Checked<Option<Map<McpServer>>> {
    if node.data == Data::Null {
        return Ok(None);
    }
    if node.items().first().is_some_and(|item| item.as_str().is_some()) {
        let fix = "It defines servers. To use one that is defined elsewhere, remove it and add `NAME/*` to `tools`.";
        return Err(Fault { fix: fix.into(), ..node.mismatch("a map") }.into());
    }
    let read = |entry: &Member| {
        let server = read_server(entry, None, false, findings).map_err(|faults| of_server(entry, faults))?;
        let mut fields = Fields::new(&entry.value).with_other_names(OTHER_NAMES);
        fields.required("tools", |_| Ok(()));
        fields.optional("deferTools", |node| keys::DEFER_TOOLS.shape.check(node));
        match server.transport {
            McpTransport::Stdio => fields.required("args", |_| Ok(())),
            _ => drop(fields.required("type", |node| node.one_of(&["http", "sse"]))),
        }
        fields.finish().map(|_| (entry.key.clone(), server)).map_err(|faults| {
            let in_server = |fault: Fault| Fault {
                cause: format!("{} in the server {}", fault.cause, quoted(&entry.key)),
                ..with_default(fault, &entry.value).of_item(&entry.key)
            };
            faults.into_iter().map(in_server).collect::<Vec<_>>()
        })
    };
    gather(node.map()?.iter().map(read)).map(Some)
}

/// Repairs a key that an agent's server lacks with the value that a server file would give it.
fn with_default(fault: Fault, server: &Node) -> Fault {
    let (member, fix) =
        match fault.key.as_deref().filter(|_| fault.code == DiagnosticCode::MissingKey && fault.repair.is_none()) {
            Some("tools") => {
                ("tools: ['*']", "Add `tools: ['*']`, or list the server's tools that this agent may use.")
            }
            Some("args") => ("args: []", "Add `args: []`."),
            Some("type") => return Fault { fix: "Add `type: http`, or `type: sse`.".into(), ..fault },
            _ => return fault,
        };
    Fault { fix: fix.into(), ..fault.repaired_by(repair::add_yaml_member(server, member)) }
}
