//! The file that shows, in the written folder itself, that a write has not finished. `check` knows no data folder.
//!
//! It is made after the journal and goes before it. A checkout can bring one with it, so it is never read, and only
//! the write whose journal claims it removes it.

use std::fs::File;
use std::io::{ErrorKind, Write};
use std::path::PathBuf;

use super::content;
use super::destination::Destination;
use crate::{Error, Result};

pub(crate) const WRITE_MARKER: &str = ".kendex-copilot.unfinished";

const TEXT: &str = "A write by kendex-copilot has not finished here. `kendex-copilot undo` takes it back.\n";

pub(super) fn path(destination: &Destination) -> PathBuf {
    destination.identity().join(WRITE_MARKER)
}

pub(super) fn is_set(destination: &Destination) -> bool {
    path(destination).symlink_metadata().is_ok()
}

pub(super) fn set(destination: &Destination) -> Result<()> {
    let path = path(destination);
    match File::create_new(&path).and_then(|mut file| file.write_all(TEXT.as_bytes())) {
        // A closed project may still have an open `.github`.
        Err(error) if !matches!(error.kind(), ErrorKind::PermissionDenied | ErrorKind::ReadOnlyFilesystem) => {
            Err(Error::io(&path, &error))
        }
        _ => Ok(()),
    }
}

pub(super) fn clear(destination: &Destination) -> Result<()> {
    if is_set(destination) { content::remove_file(&path(destination)) } else { Ok(()) }
}
