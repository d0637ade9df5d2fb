//! What the two stored formats, the lock and the journal, have in common.

use std::path::Path;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::{Error, ErrorCode, Result};

#[derive(Deserialize)]
struct Header {
    version: u64,
}

/// Reads a file of any version from 1 to `newest`. The version is checked first, since a newer file may have any shape.
pub(super) fn decode<T: DeserializeOwned>(bytes: &[u8], path: &Path, newest: u64) -> Result<T> {
    let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
    let malformed = |error: serde_json::Error| damaged(path, &format!("{:.200}", error.to_string()));
    match serde_json::from_slice::<Header>(bytes).map_err(malformed)?.version {
        0 => Err(damaged(path, "there is no version 0")),
        version if version <= newest => serde_json::from_slice(bytes).map_err(malformed),
        version => {
            let message = format!(
                "{} has version {version}, and this release reads up to {newest}: upgrade kendex-copilot",
                path.display()
            );
            Err(Error::new(ErrorCode::UnsupportedVersion, message).at(path))
        }
    }
}

pub(super) fn encode(value: &impl Serialize) -> Result<Vec<u8>> {
    let mut bytes =
        serde_json::to_vec_pretty(value).map_err(|error| Error::new(ErrorCode::Internal, error.to_string()))?;
    bytes.push(b'\n');
    Ok(bytes)
}

pub(super) fn damaged(path: &Path, cause: &str) -> Error {
    Error::invalid(format!("{} is damaged ({cause}): restore it or move it away", path.display())).at(path)
}
