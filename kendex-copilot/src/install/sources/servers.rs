//! MCP servers as kendex, Claude Code and VS Code describe them.

use std::path::Path;

use super::Reader;
use super::table::{Read, Table};
use crate::model::McpTransport;
use crate::render::{DeclarationKind, McpServerDeclaration};
use crate::{Diagnostic, DiagnosticCode, Map};

const KEYS: [&str; 11] =
    ["type", "transport", "command", "args", "env", "url", "headers", "disabled", "name", "description", "tags"];

pub(super) fn read_claude(reader: &mut Reader, path: &Path) -> Read<()> {
    let document = reader.json(path)?;
    let root = Table::new(&document, path)?;
    let servers = if root.get("mcpServers").is_some() { root.table("mcpServers")? } else { root };
    read_all(reader, &servers, |_, server| Ok(server))
}

pub(super) fn read_vscode(reader: &mut Reader, path: &Path) -> Read<()> {
    let document = reader.json(path)?;
    read_all(reader, &Table::new(&document, path)?.table("servers")?, |reader, mut server| {
        for text in server.command.iter_mut().chain(&mut server.url).chain(&mut server.args) {
            *text = restate_variables(reader, text, &server.name, path)?;
        }
        for map in [&mut server.env, &mut server.headers] {
            let restated =
                map.iter().map(|(key, text)| Ok((key, restate_variables(reader, text, &server.name, path)?)));
            *map = restated.collect::<Read<Map<String>>>()?;
        }
        Ok(server)
    })
}

fn read_all(
    reader: &mut Reader,
    servers: &Table,
    adapt: impl Fn(&mut Reader, McpServerDeclaration) -> Read<McpServerDeclaration>,
) -> Read<()> {
    for name in servers.keys() {
        let read = servers.table(name).and_then(|table| server(reader, name, &table));
        let outcome = read.and_then(|read| adapt(reader, read)).map(|read| reader.declarations.mcp_servers.push(read));
        reader.settle(DeclarationKind::McpServer, name, outcome)?;
    }
    Ok(())
}

pub(super) fn server(reader: &mut Reader, name: &str, table: &Table) -> Read<McpServerDeclaration> {
    reader.warn(table.unknown_keys(&KEYS));
    let key = if table.get("transport").is_some() { "transport" } else { "type" };
    let transport = match table.text(key)?.as_deref() {
        None => None,
        Some("stdio" | "local") => Some(McpTransport::Stdio),
        Some("http" | "streamable-http") => Some(McpTransport::Http),
        Some("sse") => Some(McpTransport::Sse),
        Some(_) => return Err(table.fault(DiagnosticCode::InvalidValue, key, "must be `stdio`, `http` or `sse`")),
    };
    Ok(McpServerDeclaration {
        name: name.into(),
        transport,
        command: table.text("command")?,
        args: table.texts("args")?.unwrap_or_default(),
        env: table.text_map("env")?,
        url: table.text("url")?,
        headers: table.text_map("headers")?,
        enabled: table.flag("disabled")? != Some(true),
    })
}

/// Copilot leaves VS Code's variables as literal text.
fn restate_variables(reader: &mut Reader, text: &str, server: &str, path: &Path) -> Read<String> {
    if ["${input:", "${command:", "${config:"].iter().any(|start| text.contains(start)) {
        let message = format!("the server `{server}` uses a value that only VS Code can supply");
        let fix = "Refer to a variable instead, as `${env:NAME}`.";
        return Err(Diagnostic::error(DiagnosticCode::Unsupported, message).in_file(path).with_fix(fix));
    }
    if text.contains("${workspaceFolder}") {
        let message = format!("for the server `{server}`, the workspace folder is the folder in which Copilot starts");
        reader.warn([Diagnostic::warning(DiagnosticCode::Approximated, message).in_file(path)]);
    }
    Ok(text.replace("${env:", "${").replace("${userHome}", "${HOME}").replace("${workspaceFolder}", "."))
}
