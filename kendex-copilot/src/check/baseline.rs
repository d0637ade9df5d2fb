//! The findings that a repository has accepted for now: a saved JSON report.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use serde::Deserialize;

use super::{StaleEntry, fingerprint};
use crate::files::FileSystem;
use crate::limits::BASELINE_BYTES;
use crate::text::as_saved;
use crate::{Diagnostic, Error, ErrorCode, Result, Severity};

#[derive(Deserialize)]
struct Header {
    version: u32,
}

#[derive(Default, Deserialize)]
pub(super) struct Baseline {
    diagnostics: Vec<Accepted>,
}

/// Only the fingerprint is needed.
#[derive(Deserialize)]
pub(super) struct Accepted {
    pub(super) fingerprint: String,
    severity: Option<String>,
    message: Option<String>,
    code: Option<String>,
    rule: Option<String>,
    path: Option<String>,
}

impl Accepted {
    /// A note covers a graver finding only if it said the same, as one does that stood back for another finding.
    pub(super) fn covers(&self, finding: &Diagnostic) -> bool {
        self.severity.as_deref() != Some("info")
            || finding.severity == Severity::Info
            || self.message.as_ref().is_none_or(|message| message.starts_with(&finding.message))
    }
}

impl Baseline {
    pub(super) fn read(files: &dyn FileSystem, path: &Path) -> Result<Self> {
        let refusal = |code, problem: String| {
            let advice = "Write one with `kendex-copilot check --format json`";
            Error::new(code, format!("the baseline {} {problem}. {advice}", path.display())).at(path)
        };
        let malformed =
            |error: serde_json::Error| refusal(ErrorCode::InvalidInput, format!("is no saved report: {error}"));

        let bytes = files.read(path, BASELINE_BYTES);
        let bytes = bytes.map_err(|error| refusal(Error::io(path, &error).code, format!("cannot be read: {error}")))?;
        let json = as_saved(&bytes);
        let Header { version } = serde_json::from_str(&json).map_err(malformed)?;
        if version != fingerprint::VERSION {
            return Err(refusal(
                ErrorCode::UnsupportedVersion,
                format!("has version {version}, which this release does not know"),
            ));
        }
        serde_json::from_str(&json).map_err(malformed)
    }

    pub(super) fn by_fingerprint(&self) -> HashMap<&str, &Accepted> {
        self.diagnostics.iter().map(|entry| (entry.fingerprint.as_str(), entry)).collect()
    }

    /// The entries that are left when those with the `matched` fingerprints are taken away.
    pub(super) fn without(self, matched: impl Iterator<Item = String>) -> impl Iterator<Item = StaleEntry> {
        let matched: HashSet<_> = matched.collect();
        self.diagnostics.into_iter().filter(move |entry| !matched.contains(&entry.fingerprint)).map(|entry| {
            StaleEntry {
                rule: entry.rule.or(entry.code).unwrap_or_default(),
                path: entry.path.unwrap_or_default(),
                fingerprint: Some(entry.fingerprint),
            }
        })
    }
}
