//! The variables of VS Code and Claude Code in a server's entry, which Copilot would pass on as literal text.

use std::path::Path;

use super::Importer;
use super::table::Read;
use crate::diagnostic::quoted;
use crate::render::McpServerDeclaration;
use crate::{Diagnostic, DiagnosticCode};

/// Names of the project's folder.
const WORKSPACE: [&str; 4] = ["${workspaceFolder}", "${workspaceRoot}", "${cwd}", "${CLAUDE_PROJECT_DIR}"];
const EQUIVALENTS: [(&str, &str); 4] =
    [("${env:", "${"), ("${userHome}", "${HOME}"), ("${pathSeparator}", "/"), ("${/}", "/")];
/// How the variables start that only the other program can fill in.
const UNAVAILABLE: [&str; 17] = [
    "${input:",
    "${command:",
    "${config:",
    "${workspaceFolder:",
    "${workspaceFolderBasename",
    "${workspaceRootFolderName",
    "${file",
    "${relativeFile",
    "${lineNumber",
    "${columnNumber",
    "${selectedText",
    "${execPath",
    "${defaultBuildTask",
    "${extensionInstallFolder:",
    "${CLAUDE_PLUGIN_ROOT}",
    "${CLAUDE_PLUGIN_DATA}",
    "${user_config.",
];

pub(super) fn restate(importer: &mut Importer, server: &mut McpServerDeclaration, file: &Path) -> Read<()> {
    let name = quoted(&server.name);
    let refuse = |what: &str, fix: &str| {
        Diagnostic::error(DiagnosticCode::Unsupported, format!("the server {name} {what}")).in_file(file).with_fix(fix)
    };
    let mut uses_workspace = false;
    let mut restate_text = |text: &mut String, workspace: Option<&str>| {
        if let Some(start) = UNAVAILABLE.iter().find(|start| text.contains(*start)) {
            let what = format!("uses a value that Copilot cannot supply (`{start}`)");
            return Err(refuse(&what, "Refer to a variable of the environment instead, as `${env:NAME}`."));
        }
        for variable in WORKSPACE {
            if text.contains(variable) {
                let lost = || refuse("names the project's folder, but runs outside it", "Write that path in full.");
                *text = text.replace(variable, workspace.ok_or_else(lost)?);
                uses_workspace = true;
            }
        }
        for (theirs, copilots) in EQUIVALENTS {
            *text = text.replace(theirs, copilots);
        }
        Ok(())
    };

    if let Some(cwd) = &mut server.cwd {
        restate_text(cwd, Some("."))?;
    }
    let workspace = way_back(server.cwd.as_deref().unwrap_or("."));
    let values = server.env.iter_mut().chain(server.headers.iter_mut()).map(|(_, value)| value);
    for text in server.command.iter_mut().chain(&mut server.url).chain(&mut server.args).chain(values) {
        restate_text(text, workspace.as_deref())?;
    }
    if uses_workspace {
        let message = format!("for the server {name}, the project's folder is the folder in which Copilot starts");
        importer.warn([Diagnostic::warning(DiagnosticCode::Approximated, message).in_file(file)]);
    }
    Ok(())
}

/// The path from a server's working folder back to the project's, if the first lies plainly inside the second.
fn way_back(cwd: &str) -> Option<String> {
    let parts: Vec<_> = cwd.split('/').filter(|part| !matches!(*part, "" | ".")).collect();
    if cwd.starts_with(['/', '~']) || cwd.contains(['$', '\\', ':']) || parts.contains(&"..") {
        return None;
    }
    Some(if parts.is_empty() { ".".into() } else { vec![".."; parts.len()].join("/") })
}
