//! What the two stored formats, the lock and the journal, have in common.

use std::path::Path;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::{Error, ErrorCode, Result};

#[derive(Deserialize)]
struct Header {
    version: u64,
}

/// Reads one or more JSON documents that follow one another, each of a version from 1 to `newest`.
pub(super) fn decode<T: DeserializeOwned>(bytes: &[u8], path: &Path, newest: u64) -> Result<Vec<T>> {
    let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
    // The versions are checked first, since a newer document may have any shape.
    let headers: Vec<Header> = documents(bytes, path)?;
    if headers.is_empty() {
        return Err(damaged(path, "it is empty"));
    }
    for Header { version } in headers {
        if version == 0 {
            return Err(damaged(path, "there is no version 0"));
        }
        if version > newest {
            let file = path.display();
            let message =
                format!("{file} has version {version}, and this release reads up to {newest}: upgrade kendex-copilot");
            return Err(Error::new(ErrorCode::UnsupportedVersion, message).at(path));
        }
    }
    documents(bytes, path)
}

fn documents<T: DeserializeOwned>(bytes: &[u8], path: &Path) -> Result<Vec<T>> {
    let documents: Result<_, _> = serde_json::Deserializer::from_slice(bytes).into_iter().collect();
    documents.map_err(|error| damaged(path, &format!("{:.200}", error.to_string())))
}

/// Indented JSON, with a final line break.
pub(super) fn encode(value: &impl Serialize) -> Result<Vec<u8>> {
    with_line_break(serde_json::to_vec_pretty(value))
}

/// JSON on one line, with a final line break.
pub(super) fn encode_line(value: &impl Serialize) -> Result<Vec<u8>> {
    with_line_break(serde_json::to_vec(value))
}

fn with_line_break(encoded: serde_json::Result<Vec<u8>>) -> Result<Vec<u8>> {
    let mut bytes = encoded.map_err(|error| Error::new(ErrorCode::Internal, error.to_string()))?;
    bytes.push(b'\n');
    Ok(bytes)
}

pub(super) fn damaged(path: &Path, cause: &str) -> Error {
    Error::invalid(format!("{} is damaged ({cause}): restore it or move it away", path.display())).at(path)
}
