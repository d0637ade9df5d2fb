//! What the comparison of one item with the disk has found so far.

use std::path::PathBuf;

use crate::install::outcome::{InstallItem, InstallState};
use crate::write::{FileChange, ItemKey};
use crate::{Diagnostic, DiagnosticCode, Severity};

pub(super) struct Assessment {
    /// Whether the request may replace what is not the owner's own.
    pub(super) overwrite: bool,
    pub(super) state: InstallState,
    pub(super) diagnostics: Vec<Diagnostic>,
    /// What `overwrite` would do where there is a conflict.
    pub(super) withheld: Vec<FileChange>,
}

impl Assessment {
    pub(super) fn new(overwrite: bool, state: InstallState, diagnostics: Vec<Diagnostic>) -> Self {
        Self { overwrite, state, diagnostics, withheld: Vec::new() }
    }

    /// Of several states, the item keeps the gravest, which is declared last.
    pub(super) fn note(&mut self, state: InstallState) {
        self.state = std::cmp::max_by_key(self.state, state, |state| *state as u8);
    }

    /// Something that only `overwrite` may replace.
    pub(super) fn conflict(&mut self, state: InstallState, message: &str, path: PathBuf) {
        let code = if state == InstallState::Edited { DiagnosticCode::HandEdited } else { DiagnosticCode::Unmanaged };
        let found = if self.overwrite {
            Diagnostic::warning(code, format!("{message}; it is overwritten, and a copy goes to the trash"))
        } else {
            Diagnostic::error(code, message)
                .with_fix("Keep your version elsewhere if you need it, and then ask to overwrite it.")
        };
        self.diagnostics.push(found.in_file(path));
        self.note(state);
    }

    pub(super) fn refuse(&mut self, cause: Diagnostic) {
        self.diagnostics.push(cause);
        self.note(InstallState::Refused);
    }

    /// The item, which is not yet judged as live.
    pub(super) fn into_item(
        self,
        key: ItemKey,
        enabled: bool,
        paths: Vec<PathBuf>,
        owner: Option<String>,
    ) -> InstallItem {
        InstallItem {
            kind: key.0,
            name: key.1,
            state: self.state,
            blocked: self.is_blocked(),
            enabled,
            paths,
            live: false,
            reason: None,
            hides: Vec::new(),
            conflicts: Vec::new(),
            diagnostics: self.diagnostics,
            owner,
        }
    }

    pub(super) fn is_blocked(&self) -> bool {
        self.state == InstallState::Refused || self.diagnostics.iter().any(|found| found.severity == Severity::Error)
    }
}
