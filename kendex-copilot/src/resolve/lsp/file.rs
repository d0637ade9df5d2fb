use std::path::{Path, PathBuf};

use crate::model::LspConfigPlace;
use crate::model::lsp::{self, PlacedLspServer};
use crate::resolve::reader::Reader;
use crate::{Origin, Reason};

/// The language servers of one file.
pub(in crate::resolve) struct LspSource {
    pub(in crate::resolve) path: PathBuf,
    pub(in crate::resolve) origin: Origin,
    /// Those of a broken file too, each with the reason.
    pub(in crate::resolve) servers: Vec<PlacedLspServer>,
    pub(in crate::resolve) is_broken: bool,
    pub(in crate::resolve) plugin: Option<usize>,
    /// Why none of them starts.
    pub(in crate::resolve) off: Option<Reason>,
}

impl LspSource {
    pub(in crate::resolve) fn new(path: &Path, origin: Origin, servers: Vec<PlacedLspServer>) -> Self {
        Self { path: path.to_owned(), origin, servers, is_broken: false, plugin: None, off: None }
    }

    /// Nothing if the file is not there.
    pub(in crate::resolve) fn read(reader: &mut Reader<'_>, path: &Path, origin: Origin) -> Option<Self> {
        let place = if origin == Origin::User { LspConfigPlace::User } else { LspConfigPlace::Project };
        let broken = |servers| Self { is_broken: true, ..Self::new(path, origin, servers) };
        let Ok(text) = reader.text(path)? else { return Some(broken(Vec::new())) };
        Some(
            match reader.parse_text(&text, Some(path), |text, parsing| lsp::read(text, place, &mut parsing.findings)) {
                Ok((_, servers)) => Self::new(path, origin, servers),
                Err(reason) => broken(lsp::lost_with(&text, &reason)),
            },
        )
    }
}
