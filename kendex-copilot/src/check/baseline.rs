//! The findings that a repository has accepted for now: a saved JSON report.

use std::collections::HashSet;
use std::path::Path;

use serde::Deserialize;

use super::fingerprint;
use crate::files::FileSystem;
use crate::limits::BASELINE_BYTES;
use crate::{Error, ErrorCode, Result};

#[derive(Deserialize)]
struct Header {
    version: u32,
}

#[derive(Deserialize)]
struct Saved {
    diagnostics: Vec<Accepted>,
}

#[derive(Deserialize)]
struct Accepted {
    fingerprint: String,
}

/// The fingerprints in the file.
pub(super) fn read(files: &dyn FileSystem, path: &Path) -> Result<HashSet<String>> {
    let refusal = |code, problem: String| {
        let advice = "Write one with `kendex-copilot check --format json`, in UTF-8";
        Error::new(code, format!("the baseline {} {problem}. {advice}", path.display())).at(path)
    };
    let malformed = |error: serde_json::Error| refusal(ErrorCode::InvalidInput, format!("is no saved report: {error}"));

    let bytes = files.read(path, BASELINE_BYTES);
    let bytes = bytes.map_err(|error| refusal(Error::io(path, &error).code, format!("cannot be read: {error}")))?;
    let json = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes);
    let Header { version } = serde_json::from_slice(json).map_err(malformed)?;
    if version != fingerprint::VERSION {
        return Err(refusal(
            ErrorCode::UnsupportedVersion,
            format!("has version {version}, which this release does not know"),
        ));
    }
    let saved: Saved = serde_json::from_slice(json).map_err(malformed)?;
    Ok(saved.diagnostics.into_iter().map(|finding| finding.fingerprint).collect())
}
