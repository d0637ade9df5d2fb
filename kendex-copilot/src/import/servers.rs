//! MCP servers as kendex, Claude Code and VS Code describe them.

use std::path::Path;

use super::importer::foreign;
use super::table::{Read, Table};
use super::{Importer, variables};
use crate::model::McpTransport;
use crate::render::{DeclarationKind, McpServerDeclaration};
use crate::{DiagnosticCode, Value};

const KEYS: [&str; 13] = [
    "type",
    "transport",
    "command",
    "args",
    "env",
    "cwd",
    "url",
    "headers",
    "tools",
    "timeout",
    "disabled",
    "enabled",
    "name",
];
/// Keys that only describe the server.
const IDLE_KEYS: [&str; 4] = ["description", "tags", "gallery", "version"];
/// Other programs' lists of the only tools to offer. Without one, a server would be wider than declared.
const ALLOWING_KEYS: [&str; 4] = ["includeTools", "enabledTools", "allowedTools", "enabled_tools"];
/// Keys that take something away from a server, unless they are empty or false.
const DENYING_KEYS: [&str; 4] = ["excludeTools", "disabledTools", "disabled_tools", "sandboxEnabled"];

pub(super) fn read_claude(importer: &mut Importer, path: &Path) -> Read<()> {
    let document = importer.json(path)?;
    let root = Table::new(&document, path)?;
    if document.get("mcpServers").and_then(Value::as_map).is_some() {
        importer.warn(root.dropped_keys(&["$schema", "mcpServers"], &[]));
        return read_all(importer, &root.table("mcpServers")?);
    }
    // The wrapper is optional. `repository` in a package.json has a `url` too, but stands among texts.
    let entries = || root.keys().filter(|key| *key != "$schema").filter_map(|key| root.get(key));
    let is_server =
        |entry: &Value| ["command", "url"].iter().any(|key| entry.get(key).and_then(Value::as_str).is_some());
    if !entries().any(is_server) || entries().any(|entry| entry.as_map().is_none()) {
        return Err(foreign(path, "Claude Code's MCP servers", r#"{"mcpServers": {}}"#));
    }
    read_all(importer, &root)
}

pub(super) fn read_vscode(importer: &mut Importer, path: &Path) -> Read<()> {
    let document = importer.json(path)?;
    if document.get("servers").and_then(Value::as_map).is_none() {
        return Err(foreign(path, "VS Code's MCP servers", r#"{"servers": {}}"#));
    }
    let root = Table::new(&document, path)?;
    importer.warn(root.dropped_keys(&["$schema", "servers"], &["inputs"]));
    read_all(importer, &root.table("servers")?)
}

fn read_all(importer: &mut Importer, servers: &Table) -> Read<()> {
    for name in servers.keys().filter(|key| *key != "$schema") {
        let read = servers.table(name).and_then(|table| server(importer, name, &table));
        let outcome = read.map(|read| importer.declarations.mcp_servers.push(read));
        importer.note_source(DeclarationKind::McpServer, name, servers.file);
        importer.settle(DeclarationKind::McpServer, name, outcome)?;
    }
    Ok(())
}

pub(super) fn server(importer: &mut Importer, name: &str, table: &Table) -> Read<McpServerDeclaration> {
    if let Some(key) = narrowing_key(table) {
        let what = "cannot be carried over, and without it the server could do more than is declared";
        let fix = "Remove it, and list the tools that the server may offer under `tools`.";
        return Err(table.refusal(DiagnosticCode::Unsupported, key, what).with_fix(fix));
    }
    importer.warn(table.dropped_keys(&KEYS, &[&IDLE_KEYS[..], &DENYING_KEYS].concat()));
    let mut server = McpServerDeclaration {
        name: name.into(),
        transport: transport(table)?,
        command: table.text("command")?,
        args: table.texts("args")?.unwrap_or_default(),
        env: table.text_map("env")?,
        url: table.text("url")?,
        headers: table.text_map("headers")?,
        enabled: table.flag("disabled")? != Some(true) && table.flag("enabled")? != Some(false),
        tools: table.names("tools")?,
        cwd: table.text("cwd")?,
        timeout_ms: table.whole_number("timeout")?,
    };
    variables::restate(importer, &mut server, table.file)?;
    Ok(server)
}

fn narrowing_key(table: &Table) -> Option<&'static str> {
    let is_idle = |value: &Value| value.as_bool() == Some(false) || value.as_list().is_some_and(<[_]>::is_empty);
    let allowing = ALLOWING_KEYS.into_iter().find(|key| table.get(key).is_some());
    allowing.or_else(|| DENYING_KEYS.into_iter().find(|key| table.get(key).is_some_and(|value| !is_idle(value))))
}

fn transport(table: &Table) -> Read<Option<McpTransport>> {
    let key = if table.get("transport").is_some() { "transport" } else { "type" };
    match table.text(key)?.as_deref() {
        None => Ok(None),
        Some("stdio" | "local") => Ok(Some(McpTransport::Stdio)),
        Some("http" | "streamable-http") => Ok(Some(McpTransport::Http)),
        Some("sse") => Ok(Some(McpTransport::Sse)),
        Some(_) => Err(table.refusal(DiagnosticCode::InvalidValue, key, "must be `stdio`, `http` or `sse`")),
    }
}
