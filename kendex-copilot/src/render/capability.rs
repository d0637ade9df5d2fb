//! What can be installed, and where it goes.

use serde::{Deserialize, Serialize};

use crate::scope::{DeclarationKind, InstallScope};

/// How far an install goes for one kind.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum InstallSupport {
    /// It is written, updated, disabled and removed.
    Managed,
    /// It is only switched on and off.
    Toggle,
    /// Copilot has no counterpart, and nothing is written.
    Unsupported,
}

crate::diagnostic::display_as_word!(InstallSupport);

/// One row of the capability table.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct InstallCapability {
    /// What is declared.
    pub kind: DeclarationKind,
    /// For whom.
    pub scope: InstallScope,
    /// How far an install goes.
    pub support: InstallSupport,
    /// The folders or the file that it writes, as [`InstallScope`] spells paths.
    pub paths: Vec<String>,
    /// The key that it edits, in a file that others write too.
    pub key: Option<String>,
}

/// What can be installed, for every kind and scope.
pub fn install_capabilities() -> Vec<InstallCapability> {
    let row = |kind: DeclarationKind, scope: InstallScope| {
        let paths = kind.usual_places(scope);
        let support = match kind {
            _ if paths.is_empty() => InstallSupport::Unsupported,
            _ if kind.is_switch() => InstallSupport::Toggle,
            _ => InstallSupport::Managed,
        };
        let key = scope.shared_files(kind).and(kind.shared_key()).map(Into::into);
        InstallCapability { kind, scope, support, paths, key }
    };
    let scopes = [InstallScope::Project, InstallScope::Global, InstallScope::Plugin];
    DeclarationKind::ALL.into_iter().flat_map(|kind| scopes.map(|scope| row(kind, scope))).collect()
}
