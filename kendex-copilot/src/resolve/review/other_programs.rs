//! What is right for another program is a note, where the tree shows that a file is written for that program.

use std::path::Path;

use crate::diagnostic::Concern;
use crate::limits::NESTING;
use crate::locations::{self as at, ConfigKind, PROJECT_FOLDER, Scope};
use crate::resolve::reader::Reader;
use crate::{Diagnostic, Severity};

pub(super) fn lower(reader: &mut Reader<'_>, findings: &mut [Diagnostic]) {
    for finding in findings.iter_mut().filter(|finding| finding.severity != Severity::Info) {
        let Some(path) = &finding.path else { continue };
        let advice = match finding.concern {
            Concern::RightForClaude if is_in_claudes_plugin(reader, path) => crate::model::RIGHT_FOR_CLAUDE,
            Concern::RightForVisualStudio if is_beside_a_solution(reader, path) => {
                "It is right for Visual Studio. If the CLI needs these servers too, list them under `mcpServers` as well."
            }
            _ => continue,
        };
        (finding.severity, finding.fix) = (Severity::Info, Some(advice.into()));
        // The repair would break it there.
        finding.withdraw_fix();
    }
}

/// Whether the nearest plugin has Claude Code's manifest and none of Copilot's own.
fn is_in_claudes_plugin(reader: &mut Reader<'_>, path: &Path) -> bool {
    if path.to_string_lossy().ends_with(".agent.md") {
        return false;
    }
    for folder in path.ancestors().skip(1).take(NESTING).take_while(|folder| !folder.ends_with(PROJECT_FOLDER)) {
        let mut manifests = at::of(ConfigKind::Plugin, Scope::Plugin).filter(|place| place.layout == at::Layout::File);
        if let Some(first) = manifests.find(|manifest| reader.exists(&manifest.under(folder))) {
            return *first == at::CLAUDE_MANIFEST;
        }
        if reader.exists(&folder.join(".git")) {
            break;
        }
    }
    false
}

/// Visual Studio reads the `.mcp.json` in the folder of a solution, and in a folder that is opened with one in it.
fn is_beside_a_solution(reader: &mut Reader<'_>, path: &Path) -> bool {
    let Some(folder) = path.parent().filter(|_| path.ends_with(at::DOT_MCP_SERVERS.path)) else { return false };
    let is_a_solution = |name: &str| name.ends_with(".sln") || name.ends_with(".slnx");
    [folder, &folder.join("src")].iter().any(|folder| reader.list(folder).iter().any(|(name, _)| is_a_solution(name)))
}
