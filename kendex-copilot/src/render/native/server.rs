//! The entries of MCP and language servers.

use super::read_alone;
use crate::diagnostic::quoted;
use crate::model::{LspConfigPlace, McpConfigPlace, lsp, mcp};
use crate::render::output::{Parts, Warnings, heed};
use crate::render::server::check_harmless;
use crate::render::{DeclarationKind, InstallScope, McpServerDeclaration, NativeDeclaration};
use crate::rules::Rules;
use crate::syntax::json;
use crate::{Diagnostic, DiagnosticCode, Map, Value};

pub(super) fn parts(
    item: &NativeDeclaration,
    scope: InstallScope,
    rules: Rules,
    warnings: &mut Warnings,
) -> Result<Parts, Diagnostic> {
    let Some(entry) = item.entry.as_ref().filter(|_| item.files.is_empty()) else {
        let message = format!("the server {} needs an `entry`, and no `files`", quoted(&item.name));
        return Err(Diagnostic::error(DiagnosticCode::MissingKey, message));
    };
    check_harmless(&where_secrets_stand(&item.name, entry))?;

    let servers = Map::from_iter([(item.name.as_str(), entry.clone())]);
    let document = Map::from_iter([(item.kind.shared_key().unwrap_or_default(), servers.into())]);
    let place = if scope == InstallScope::Global { McpConfigPlace::User } else { McpConfigPlace::Project };
    let judged = read_alone(&json::write(document), rules, |text, parsing| match item.kind {
        DeclarationKind::McpServer => {
            let (_, placed) = mcp::read(text, place, parsing)?;
            placed.into_iter().try_for_each(|placed| placed.server.map(drop))
        }
        _ => lsp::read(text, LspConfigPlace::Project, &mut parsing.findings).map(drop),
    });
    // The author never saw the text that was judged.
    let ((), findings) = judged.map_err(|cause| cause.at(None))?;
    heed(findings, warnings)?;
    Ok(Parts::of(Vec::new(), item.enabled.then(|| entry.clone())))
}

/// The fields of an entry in which a credential may be spelt out.
fn where_secrets_stand(name: &str, entry: &Value) -> McpServerDeclaration {
    let text = |value: &Value| value.as_str().map(String::from);
    let texts = |key: &str| -> Map<String> {
        let members = entry.get(key).and_then(Value::as_map).into_iter().flat_map(Map::iter);
        members.filter_map(|(name, value)| Some((name, text(value)?))).collect()
    };
    let args = entry.get("args").and_then(Value::as_list).unwrap_or_default().iter();
    let shell_commands = ["bash", "powershell"].into_iter().filter_map(|key| entry.get(key));
    McpServerDeclaration {
        command: entry.get("command").and_then(text),
        args: args.chain(shell_commands).filter_map(text).collect(),
        env: texts("env"),
        url: entry.get("url").and_then(text),
        headers: texts("headers"),
        ..McpServerDeclaration::new(name)
    }
}
