use std::io;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::secret::in_message;

/// The result of a call that can fail as a whole.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// The call itself could not be done. Bad configuration is never an error: it is a [`Diagnostic`](crate::Diagnostic).
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[error("{message}")]
#[non_exhaustive]
pub struct Error {
    /// The stable kind of failure.
    pub code: ErrorCode,
    /// What went wrong, for people.
    pub message: String,
    /// The file concerned, if there is one.
    pub path: Option<PathBuf>,
}

/// Why a call failed.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum ErrorCode {
    /// An argument is malformed, or the arguments contradict each other.
    InvalidInput,
    /// A file, folder or item that the call names does not exist.
    NotFound,
    /// The operating system refused a read or a write.
    Io,
    /// The input is past a documented limit.
    LimitExceeded,
    /// Going on would overwrite something that is not ours, or that changed meanwhile.
    Conflict,
    /// Another writer holds the lock.
    Busy,
    /// A stored file was written by a newer release.
    UnsupportedVersion,
    /// A fault in this library.
    Internal,
}

impl Error {
    /// An error with no path, for callbacks that the library calls.
    pub fn new(code: ErrorCode, message: impl Into<String>) -> Self {
        Self { code, message: in_message(message.into()), path: None }
    }

    pub(crate) fn invalid(message: impl Into<String>) -> Self {
        Self::new(ErrorCode::InvalidInput, message)
    }

    pub(crate) fn limit(message: impl Into<String>) -> Self {
        Self::new(ErrorCode::LimitExceeded, message)
    }

    pub(crate) fn io(path: impl AsRef<Path>, error: &io::Error) -> Self {
        let code = match error.kind() {
            io::ErrorKind::NotFound => ErrorCode::NotFound,
            io::ErrorKind::FileTooLarge => ErrorCode::LimitExceeded,
            _ => ErrorCode::Io,
        };
        Self::new(code, format!("{}: {error}", path.as_ref().display())).at(path)
    }

    pub(crate) fn at(mut self, path: impl AsRef<Path>) -> Self {
        // Lossy, so that the error can always be serialized.
        self.path = Some(path.as_ref().to_string_lossy().into_owned().into());
        self
    }
}
