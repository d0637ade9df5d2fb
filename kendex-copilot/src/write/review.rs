//! Holds an apply to the changes that its plan has shown.

use std::collections::HashMap;
use std::path::Path;

use super::change::{FileChange, changed_meanwhile};
use super::content::Content;
use super::destination::{Destination, conflict};
use super::outcome::InstallChange;
use crate::Result;

/// The changes of a plan, by path. A file that a rollback changes first has two.
pub(crate) struct Review<'a>(HashMap<&'a Path, Vec<&'a InstallChange>>);

impl<'a> Review<'a> {
    pub(crate) fn new(changes: &'a [InstallChange]) -> Self {
        let mut by_path = HashMap::<_, Vec<_>>::new();
        for change in changes {
            by_path.entry(change.path.as_path()).or_default().push(change);
        }
        Self(by_path)
    }

    /// Fails unless the plan shows this very change.
    pub(crate) fn check(&self, change: &FileChange, destination: &Destination) -> Result<()> {
        // The lock may differ from the plan's, so that installs of different owners do not get in each other's way.
        if destination.is_lock(&change.place) {
            return Ok(());
        }
        let path = destination.path(&change.place);
        let [before, after] = [&change.before, &change.after].map(|content| content.as_ref().map(Content::hash));
        let mut shown = self.0.get(path.as_path()).into_iter().flatten();
        if shown.any(|shown| shown.before == before && shown.after == after) {
            Ok(())
        } else {
            Err(changed_meanwhile(&path))
        }
    }

    /// Fails unless the plan names the file that a rollback is about to change.
    ///
    /// Any change of that file will do, so that a plan whose own apply was killed can be applied again.
    pub(crate) fn check_rollback(&self, change: &FileChange, destination: &Destination) -> Result<()> {
        let path = destination.path(&change.place);
        if destination.is_lock(&change.place) || self.0.contains_key(path.as_path()) {
            return Ok(());
        }
        Err(conflict(&path, "was left by an apply that was interrupted after the plan was made: plan again"))
    }
}
