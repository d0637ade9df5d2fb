use std::path::{Path, PathBuf};

use crate::model::hooks::PlacedHook;
use crate::resolve::reader::documents::HookDocument;
use crate::resolve::settings::all_hooks_off;
use crate::{Origin, Reason};

/// The hooks of one file.
#[derive(Debug, Clone)]
pub(in crate::resolve) struct HookSource {
    pub(in crate::resolve) path: PathBuf,
    pub(in crate::resolve) origin: Origin,
    pub(in crate::resolve) hooks: Vec<PlacedHook>,
    pub(in crate::resolve) plugin: Option<usize>,
    pub(in crate::resolve) agent: Option<String>,
    /// As opposed to settings, a manifest or an agent's frontmatter.
    pub(in crate::resolve) is_hook_file: bool,
    /// The root of the `--add-dir` that they come from, which is their project.
    pub(in crate::resolve) added_root: Option<PathBuf>,
    /// Why none of them runs.
    pub(in crate::resolve) off: Option<Reason>,
}

impl HookSource {
    pub(in crate::resolve) fn new(path: &Path, origin: Origin, hooks: Vec<PlacedHook>) -> Self {
        let path = path.to_owned();
        Self { path, origin, hooks, plugin: None, agent: None, is_hook_file: false, added_root: None, off: None }
    }

    pub(in crate::resolve) fn of_file(path: &Path, origin: Origin, document: HookDocument) -> Self {
        Self {
            is_hook_file: true,
            off: document.switched_off.map(|span| all_hooks_off(path).at(span)),
            ..Self::new(path, origin, document.hooks)
        }
    }
}
