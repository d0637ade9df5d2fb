//! The few settings of git's that change which files it sees.

use std::path::{Path, PathBuf};

use gix_ignore::glob::pattern::Case;

use crate::files::FileSystem;
use crate::limits::FILE_BYTES;

pub(super) struct Config {
    /// `core.ignoreCase`.
    pub(super) case: Case,
    /// `core.fileMode`. Where it is off, only the index knows which files are executable.
    pub(super) trusts_run_bits: bool,
    pub(super) hash: gix_hash::Kind,
    /// `core.excludesFile`, as it is written.
    pub(super) excludes_file: Option<PathBuf>,
}

impl Config {
    /// A file that is absent or damaged sets nothing.
    pub(super) fn read(files: &dyn FileSystem, path: &Path) -> Self {
        let file = parse(&files.read(path, FILE_BYTES).unwrap_or_default());
        let flag = |key: &str| file.boolean(key).ok().flatten();
        let text = |key: &str| file.string(key).map(|value| value.to_string());
        Self {
            case: if flag("core.ignoreCase") == Some(true) { Case::Fold } else { Case::Sensitive },
            trusts_run_bits: flag("core.fileMode") != Some(false),
            hash: text("extensions.objectFormat").and_then(|name| name.parse().ok()).unwrap_or(gix_hash::Kind::Sha1),
            excludes_file: text("core.excludesFile").map(PathBuf::from),
        }
    }
}

pub(super) fn parse(bytes: &[u8]) -> gix_config::File {
    let source = gix_config::file::Metadata::api();
    gix_config::File::from_bytes_no_includes(bytes, source, Default::default()).unwrap_or_default()
}
