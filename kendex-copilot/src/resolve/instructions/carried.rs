//! The unsaved text that a state carries with it, since a later question reads more folders.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use crate::files::Overlay;
use crate::locations::{self, ConfigKind, Layout, Scope};
use crate::model::mentions;
use crate::paths::normalize;
use crate::{Roots, State};

impl State {
    /// The state, with the unsaved text that its questions need. Of other files nothing is kept, since they may hold secrets.
    pub(in crate::resolve) fn carrying(mut self, files: &Overlay<'_>) -> Self {
        let (roots, overlay) = (&self.roots, &mut self.carried_options.overlay);
        let unsaved: BTreeMap<_, _> = files.texts().collect();
        for (path, text) in &unsaved {
            let is_deleted_in_project = text.is_none() && path.starts_with(&roots.root);
            if is_deleted_in_project || is_read_on_demand(path, roots) {
                overlay.insert(path.to_path_buf(), text.map(str::to_owned));
            }
        }
        add_imported(overlay, &unsaved);
        self
    }
}

/// Whether it is an instruction file of a folder that lies neither at nor above the working folder.
fn is_read_on_demand(path: &Path, roots: &Roots) -> bool {
    let mut folders = path.ancestors().skip(1).take_while(|folder| !roots.cwd.starts_with(folder));
    path.starts_with(&roots.root)
        && folders.any(|folder| {
            locations::of(ConfigKind::Instructions, Scope::Project).any(|location| match location.layout {
                Layout::File => path.as_os_str().eq_ignore_ascii_case(location.under(folder)),
                _ => path.starts_with(location.under(folder)),
            })
        })
}

/// Adds the unsaved files that those import, each cut down to its own mentions.
fn add_imported(overlay: &mut BTreeMap<PathBuf, Option<String>>, unsaved: &BTreeMap<&Path, Option<&str>>) {
    let mut pending: Vec<_> = overlay.keys().cloned().collect();
    while let Some(file) = pending.pop() {
        let Some(Some(text)) = unsaved.get(file.as_path()) else { continue };
        for mention in mentions::find(text) {
            let path = normalize(file.with_file_name(mention.path));
            if let Some(Some(imported)) = unsaved.get(path.as_path()).filter(|_| !overlay.contains_key(&path)) {
                let its_mentions = mentions::find(imported).map(|mention| format!("@{}\n", mention.path)).collect();
                overlay.insert(path.clone(), Some(its_mentions));
                pending.push(path);
            }
        }
    }
}
