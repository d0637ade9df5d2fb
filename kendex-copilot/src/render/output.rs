//! What every render function takes and gives.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::{InstallFile, InstallScope};
use crate::scope::DISABLED;
use crate::{CliVersion, Diagnostic, DiagnosticCode, Map, Severity, Value, limits};

/// What the files are rendered for.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
#[non_exhaustive]
pub struct RenderOptions {
    /// Whom the files are for.
    pub scope: InstallScope,
    /// Copilot's config folder, which a global hook's command names. Without it, the command looks it up as it runs.
    pub config_folder: Option<PathBuf>,
    /// Copilot's model selector for each class: `top`, `standard`, `light` and `fast`.
    pub model_bindings: Map<String>,
    /// The CLI that will read the files.
    pub cli_version: CliVersion,
}

/// The files for one declaration.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Rendered {
    /// The files, the main one first, with paths as [`InstallScope`] spells them. None after an error.
    pub files: Vec<InstallFile>,
    /// What Copilot cannot do as declared. An error means that the declaration cannot be rendered.
    pub diagnostics: Vec<Diagnostic>,
}

/// Collects a renderer's warnings. Its `Err` is the one error that refuses the declaration.
pub(super) type Warnings = Vec<Diagnostic>;

impl Rendered {
    pub(super) fn by(render: impl FnOnce(&mut Warnings) -> Result<Vec<InstallFile>, Diagnostic>) -> Self {
        let Parts { files, diagnostics, .. } = Parts::by(|warnings| Ok(Parts::of(render(warnings)?, None)));
        Self { files, diagnostics }
    }
}

/// What an install writes for one declaration.
#[derive(Default)]
pub(crate) struct Parts {
    /// The main one first.
    pub(crate) files: Vec<InstallFile>,
    /// Its entry in a shared file.
    pub(crate) entry: Option<Value>,
    pub(crate) diagnostics: Vec<Diagnostic>,
}

impl Parts {
    pub(super) fn of(files: Vec<InstallFile>, entry: Option<Value>) -> Self {
        Self { files, entry, diagnostics: Vec::new() }
    }

    pub(super) fn by(render: impl FnOnce(&mut Warnings) -> Result<Self, Diagnostic>) -> Self {
        let mut warnings = Vec::new();
        match render(&mut warnings) {
            Ok(parts) => Self { diagnostics: capped(warnings), ..parts },
            Err(error) => Self { diagnostics: vec![error], ..Self::default() },
        }
    }
}

impl From<Rendered> for Parts {
    fn from(Rendered { files, diagnostics }: Rendered) -> Self {
        Self { files, entry: None, diagnostics }
    }
}

fn capped(mut warnings: Warnings) -> Warnings {
    if warnings.len() > limits::DIAGNOSTICS_PER_FILE {
        let left_out = warnings.split_off(limits::DIAGNOSTICS_PER_FILE).len();
        let message = format!("{left_out} more findings about this declaration are left out");
        warnings.push(Diagnostic::warning(DiagnosticCode::LimitExceeded, message));
    }
    warnings
}

/// Passes on what Copilot would make of a rendered text, without places in a file that the author never saw.
pub(super) fn heed(verdict: Vec<Diagnostic>, warnings: &mut Warnings) -> Result<(), Diagnostic> {
    for found in verdict {
        match found.severity {
            Severity::Error => return Err(found.at(None)),
            Severity::Warning => warnings.push(found.at(None)),
            Severity::Info => {}
        }
    }
    Ok(())
}

pub(super) fn switched(path: String, enabled: bool) -> String {
    if enabled { path } else { path + DISABLED }
}
