//! The file that a path which leads nowhere is meant to name.

use std::path::Path;

use super::edit::PlannedEdit;
use super::program::Examiner;
use super::{Obstacle, Token};
use crate::diagnostic::quoted;

const HOME_FORMS: [&str; 4] = ["%USERPROFILE%/", "${userHome}/", "$userHome/", "${env:HOME}/"];
/// A path that starts with one of these is the system's, even if the project has such a folder.
const SYSTEM_FOLDERS: [&str; 6] = ["bin/", "usr/", "opt/", "etc/", "home/", "lib/"];

impl Examiner<'_, '_> {
    /// The obstacle with better advice, if the file is there and only the start of its path is wrong, as a `/`, a `../`
    /// or another program's variable may be.
    pub(super) fn with_right_start(&mut self, token: &Token, cause: &str) -> Option<Obstacle> {
        let is_start = |name: &&str| ["", ".", ".."].contains(name) || name.starts_with(['$', '%']);
        let length = token.written.split('/').take_while(is_start).map(|name| name.len() + 1).sum();
        let (old, rest) = token.written.split_at_checked(length)?;
        let is_systems = old == "/" && SYSTEM_FOLDERS.iter().any(|folder| rest.starts_with(folder));
        if ["", "./"].contains(&old) || rest.is_empty() || is_systems {
            return None;
        }
        let mut has_it = |folder: &Path| self.reader.exists(&folder.join(rest));
        let new = if HOME_FORMS.contains(&old) {
            let expands_variables = self.start.through_shell || self.start.home_variable.is_some();
            (expands_variables && has_it(self.context.places.roots.home.as_deref()?)).then_some("${HOME}/")?
        } else {
            let folder = self.start.mistaken_folders.iter().find(|folder| has_it(&folder.path))?;
            let starts_there = folder.path == self.start.folder && !old.to_lowercase().contains("plugin");
            starts_there.then_some("./").or(folder.prefix)?
        };
        let fix = format!("Write {}.", quoted(&format!("{new}{rest}")));
        Some(Obstacle::new(cause, fix).with_edit(PlannedEdit::before(token.place.clone(), rest, new)))
    }

    /// For a path outside the project, which is judged only if the project itself has the file that it ends with.
    pub(super) fn out_of_project(&mut self, token: &Token) -> Option<Obstacle> {
        let text = token.value.as_deref().filter(|text| *text == token.written)?;
        let is_missing = !self.reader.exists(&crate::paths::normalize(self.start.folder.join(text)));
        is_missing.then(|| self.with_right_start(token, &format!("{} leads out of the project", quoted(text))))?
    }
}
