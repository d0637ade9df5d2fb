//! Several sessions on one tree, which read each folder only once.

use std::path::Path;

use super::reader::Memo;
use super::{Options, State, run};
use crate::Result;
use crate::files::FileSystem;

/// Every call must pass the same files. Of one that has changed, the memo must be told.
#[derive(Debug, Default)]
pub(crate) struct Resolver {
    pub(super) memo: Memo,
}

impl Resolver {
    /// The state in the real folder `cwd`. The unsaved text of `options` is not laid over `files`.
    pub(crate) fn resolve(&mut self, files: &dyn FileSystem, cwd: &Path, options: &Options) -> Result<State> {
        let is_first = self.memo.is_empty();
        let resolved = run(files, &mut self.memo, cwd.into(), options)?;
        if !resolved.was_strained {
            return Ok(resolved.state);
        }
        self.memo = Memo::default();
        if is_first { Ok(resolved.state) } else { self.resolve(files, cwd, options) }
    }
}
