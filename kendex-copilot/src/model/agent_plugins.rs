//! The stricter checks on a plugin whose manifest names the Agent Plugins schema.

use super::mcp::{self, McpConfigPlace, PlacedServer};
use crate::diagnostic::{Fault, Findings, quoted};
use crate::limits::ENTRIES_PER_FILE;
use crate::model::Parsing;
use crate::syntax::Shape::{self, Any, Closed, Either, MapOf, Object, OneOf, Text, Texts};
use crate::syntax::json::{self, Dialect};
use crate::syntax::{Checked, Data, Node, checked};
use crate::{DiagnosticCode, Reason};

const SCHEMAS: &str = "https://agent-plugins.org/schemas/";
const VERSIONS: [&str; 2] = ["1.0.0", "1.1.0"];
const NAME_BYTES: usize = 64;

const MANIFEST: Shape = Object(&[
    checked("version", Text),
    checked("description", Text),
    checked("homepage", Text),
    checked("repository", Text),
    checked("license", Text),
    checked("author", Closed(&[checked("name", Text), checked("email", Text), checked("url", Text)])),
    checked("keywords", Texts),
    checked("extensions", Either(&[MapOf(&Object(&[])), Any])),
]);
const SERVER_FILE: Shape = Closed(&[checked("$schema", Any), checked("mcpServers", Any)]);
const LOCAL_SERVER: Shape = Closed(&[
    checked("type", Text),
    checked("command", Text),
    checked("cwd", Text),
    checked("args", Texts),
    checked("env", MapOf(&Text)),
]);
const REMOTE_SERVER: Shape = Closed(&[checked("type", Text), checked("url", Text), checked("headers", MapOf(&Text))]);

/// The version of the format that a manifest's `$schema` names, known or not.
pub(crate) fn version(schema: &str) -> Option<&str> {
    schema.strip_prefix(SCHEMAS)?.strip_suffix("/plugin.schema.json")
}

/// cases/plugins/agent-plugins-manifests
pub(super) fn check_manifest(document: &Node, version: &str) -> Checked<()> {
    check_member(document, "$schema", |node| match VERSIONS.contains(&version) {
        true => Ok(()),
        false => Err(node.breach("names an unknown version", format!("Use {}.", VERSIONS.join(" or "))).into()),
    })?;
    check_member(document, "name", check_name)?;
    MANIFEST.check(document)
}

/// A plugin's `mcp.json`. An entry outside the schema costs only itself; the rest is read as any plugin's file
/// (cases/plugins/agent-plugins-servers).
pub(crate) fn read_servers(text: &str, version: &str, parsing: &mut Parsing<'_>) -> Result<Vec<PlacedServer>, Reason> {
    let read = json::parse_object(text, Dialect::Strict).map_err(Vec::from).and_then(|mut document| {
        check_member(&document, "$schema", |node| {
            node.one_of(&[&format!("{SCHEMAS}{version}/mcp.schema.json")]).map(drop)
        })?;
        check_member(&document, "mcpServers", |node| node.map().map(drop))?;
        SERVER_FILE.check(&document)?;
        let mut servers = take_rejected(&mut document, &mut parsing.findings);
        servers.extend(mcp::read_document(&document, McpConfigPlace::Plugin, parsing)?.1);
        Ok(servers)
    });
    read.map_err(|faults| parsing.findings.reject(faults, "Copilot drops this file and all its servers"))
}

fn take_rejected(document: &mut Node, findings: &mut Findings<'_>) -> Vec<PlacedServer> {
    let mut rejected = Vec::new();
    if let Data::Map(members) = &mut document.data
        && let Some(wrapper) = members.iter_mut().find(|member| member.key == "mcpServers")
        && let Data::Map(entries) = &mut wrapper.value.data
        && entries.len() <= ENTRIES_PER_FILE
    {
        entries.retain(|entry| {
            let Err(faults) = entry.read(check_server) else { return true };
            let server = Err(findings.reject(faults, &format!("Copilot drops the server {}", quoted(&entry.key))));
            rejected.push(PlacedServer { name: entry.key.clone(), span: findings.span(&entry.key_range), server });
            false
        });
    }
    rejected
}

fn check_server(server: &Node) -> Checked<()> {
    server.map()?;
    check_member(server, "type", |node| OneOf(&["stdio", "streamable-http", "sse"]).check(node))?;
    let is_local = server.get("type").and_then(Node::as_str) == Some("stdio");
    let (shape, required) = if is_local { (LOCAL_SERVER, "command") } else { (REMOTE_SERVER, "url") };
    check_member(server, required, |node| Text.check(node))?;
    shape.check(server)
}

fn check_member(object: &Node, key: &str, check: impl FnOnce(&Node) -> Checked<()>) -> Checked<()> {
    let missing = || {
        let cause = format!("`{key}`, which the Agent Plugins format requires, is missing");
        Fault::new(DiagnosticCode::MissingKey, &object.range, cause, "Add it.").of_key(key)
    };
    object.member(key).ok_or_else(missing)?.read(check)
}

fn check_name(node: &Node) -> Checked<()> {
    let name = node.string()?;
    let is_valid = (1..=NAME_BYTES).contains(&name.len())
        && name.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'.' | b'-'))
        && name.trim_matches(['.', '-']) == name
        && !name.contains("--")
        && !name.contains("..");
    let rule = format!("must be 1 to {NAME_BYTES} lower-case letters and digits, with single `-` or `.` between them");
    if is_valid { Ok(()) } else { Err(node.breach(rule, "Rename the plugin.").into()) }
}
