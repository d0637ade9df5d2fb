//! The files of MCP and language servers. Each entry is an item.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::path::Path;

use super::Source;
use crate::diagnostic::quoted;
use crate::import::Importer;
use crate::import::importer::{foreign, placed};
use crate::import::table::Read;
use crate::locations as at;
use crate::render::{DeclarationKind, NativeDeclaration};
use crate::syntax::Node;
use crate::syntax::json::{self, Dialect};
use crate::{Diagnostic, DiagnosticCode, Value, limits};

/// The names that a project, a user and a plugin have for each kind of file. The first server of a name counts.
const FILES: [(DeclarationKind, [&str; 4]); 2] = [
    (
        DeclarationKind::McpServer,
        [
            at::AGENT_PLUGINS_MCP_SERVERS.path,
            at::USER_MCP_SERVERS.path,
            at::DOT_MCP_SERVERS.path,
            at::PROJECT_MCP_SERVERS.path,
        ],
    ),
    (
        DeclarationKind::LspServer,
        [
            at::USER_LSP_SERVERS.path,
            at::PLUGIN_DOT_LSP_SERVERS.path,
            at::PLUGIN_LSP_SERVERS.path,
            at::PROJECT_LSP_SERVERS.path,
        ],
    ),
];

/// A file that cannot be read is an error: nobody can tell which of the installed servers are its.
pub(super) fn read(importer: &mut Importer, source: &Source) -> Read<()> {
    for (kind, files) in FILES {
        let mut known = HashMap::<String, Value>::new();
        for path in files.into_iter().filter_map(|file| source.existing(file)) {
            if importer.passes_over(&source.bound, &path, false) {
                continue;
            }
            for (name, entry) in entries(importer, source, kind, &path)? {
                match known.entry(name.clone()) {
                    Entry::Occupied(first) if *first.get() == entry => {}
                    Entry::Occupied(_) => {
                        let message =
                            format!("another file has a server {} too, so this one is passed over", quoted(&name));
                        importer.warn([Diagnostic::warning(DiagnosticCode::Shadowed, message).in_file(&path)]);
                    }
                    Entry::Vacant(free) => {
                        let entry = Some(free.insert(entry).clone());
                        importer
                            .declarations
                            .native
                            .push(NativeDeclaration { entry, ..NativeDeclaration::new(kind, &name, []) });
                        importer.note_source(kind, &name, &path);
                        importer.settle(kind, &name, Ok(()))?;
                    }
                }
            }
        }
    }
    Ok(())
}

fn entries(importer: &mut Importer, source: &Source, kind: DeclarationKind, path: &Path) -> Read<Vec<(String, Value)>> {
    let text = importer.text(path, Some(&source.bound), limits::FILE_BYTES)?;
    importer.spend_on_structure(text.len())?;
    // Only the user's own files may have comments (cases/mcp/jsonc-user-yes-workspace-no, cases/lsp/dialects).
    let is_users = [at::USER_MCP_SERVERS, at::USER_LSP_SERVERS].iter().any(|file| path.ends_with(file.path));
    let dialect = if is_users { Dialect::Commented } else { Dialect::Strict };
    let document = json::parse_object(&text, dialect).map_err(|fault| placed(fault, &text, path))?;

    let key = kind.shared_key().unwrap_or_default();
    let is_server = |node: &Node| node.get("command").or(node.get("url")).and_then(Node::as_str).is_some();
    // cases/mcp/workspace-shapes
    let is_bare =
        kind == DeclarationKind::McpServer && document.members().iter().any(|member| is_server(&member.value));
    let servers = document.get(key).or(is_bare.then_some(&document)).filter(|servers| servers.is_map());
    let servers = match servers {
        None if document.members().is_empty() => &document,
        None => return Err(foreign(path, &format!("servers under `{key}`"), &format!(r#"{{"{key}": {{}}}}"#))),
        Some(servers) => servers,
    };
    Ok(servers.members().iter().filter(|member| member.key != "$schema").map(|member| member.to_pair()).collect())
}
