//! Parts of a language server's entry that Copilot accepts, and that then do nothing.

use crate::DiagnosticCode;
use crate::diagnostic::{Findings, nearest};
use crate::model::keys::lsp::{MODELLED, TIMEOUTS};
use crate::syntax::{Member, Node, misspelt, repair};

/// Claude Code's name for `fileExtensions`.
const CLAUDES_EXTENSIONS_KEY: &str = "extensionToLanguage";

/// The key that stands where `fileExtensions` should.
pub(super) fn meant_as_extensions(server: &Node) -> Option<&Member> {
    let is_meant = |key: &str| key == CLAUDES_EXTENSIONS_KEY || nearest(key, ["fileExtensions"]).is_some();
    server.members().iter().find(|member| is_meant(&member.key))
}

pub(super) fn idle_parts(entry: &Member, findings: &mut Findings<'_>) {
    let known = || MODELLED.iter().chain(TIMEOUTS).map(|key| key.name);
    for member in entry.value.members() {
        if findings.is_full() {
            return;
        }
        if let Some(meant) = nearest(&member.key, known()).filter(|meant| entry.value.member(meant).is_none()) {
            findings.warn(misspelt(member, meant).of_item(&entry.key));
        }
    }
    for extension in entry.value.get("fileExtensions").map_or(&[][..], Node::members) {
        if !findings.is_full() {
            idle_extension(extension, &entry.key, findings);
        }
    }
}

/// Copilot compares each key with the end of a file's name, from its last dot on (cases/lsp/file-extensions).
fn idle_extension(extension: &Member, server: &str, findings: &mut Findings<'_>) {
    let last_part = extension.key.rsplit('.').next().unwrap_or_default();
    let meant = format!(".{last_part}");
    if extension.key == meant {
        return;
    }
    // `.d.ts` beside `.ts` does no harm, and `.ts` in its place would claim more files than were meant.
    let is_compound = extension.key.trim_start_matches(['*', '.']).contains('.');
    let cause = "matches no file: an extension here is the last dot of a name and what follows it";
    let fault = extension.fault(DiagnosticCode::InvalidValue, cause, format!("Write `{meant}`.")).of_item(server);
    match is_compound {
        true => findings.info(fault),
        false => drop(findings.warn(fault.repaired_by(repair::rename_key(extension, &meant)))),
    }
}
