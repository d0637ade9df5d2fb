//! A switch that follows its opposite puts the files back as they were, byte for byte.
//!
//! The files alone cannot tell whether an empty list, or the file itself, was there before. The history of writes can.

use std::collections::BTreeMap;

use super::choice::Chooser;
use super::effect::{After, Goal};
use super::files::{ConfigFiles, EMPTY_OBJECT, differences};
use super::request::EditRequest;
use crate::files::{FileSystem, Overlay, locate};
use crate::limits::FILE_BYTES;
use crate::resolve::exact_state_in;
use crate::write::{FileChange, InstallTarget, reversal_of_last_write};
use crate::{FileEdit, Options};

/// The edits that take back the last write in the project, if that was the opposite of this switch.
pub(super) fn find(
    request: &EditRequest,
    goal: &Goal,
    options: &Options,
    tree: &dyn FileSystem,
    project: &InstallTarget,
) -> Option<Vec<FileEdit>> {
    let opposite = request.edit.opposite()?;
    let changes = reversal_of_last_write(project, |place| place.ends_with(".json"))?;
    let mut earlier = Overlay::new(tree);
    changes.iter().for_each(|change| change.make_in(&mut earlier));

    let state = exact_state_in(&earlier, &request.dir, options).ok()?;
    goal.why_unmet(&After { state: &state, tree: &earlier, edited: &[] }).is_none().then_some(())?;

    // It was the opposite if making that again gives exactly the files of today.
    let files = ConfigFiles::new(&earlier, project.root.clone(), state.roots.config_folder.clone());
    let mut again = Chooser { state: &state, tree: &earlier, layer: request.layer, files };
    again.make(&opposite).ok()?;
    let made: BTreeMap<_, _> = again.files.new_texts().map(|(path, text)| (locate(tree, path), (path, text))).collect();
    (made.len() == changes.len() && !made.is_empty()).then_some(())?;

    let take_back = |change: &FileChange| {
        let (path, today) = made
            .get(&change.real)
            .filter(|(path, text)| tree.read(path, FILE_BYTES).is_ok_and(|bytes| bytes == text.as_bytes()))?;
        let then = change.after.as_ref().map_or(Ok(EMPTY_OBJECT), |content| str::from_utf8(&content.bytes)).ok()?;
        Some(FileEdit { removes: change.after.is_none(), ..FileEdit::replacing(path, today, differences(today, then)) })
    };
    changes.iter().map(take_back).collect()
}
