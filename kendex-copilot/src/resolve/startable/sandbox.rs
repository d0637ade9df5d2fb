//! A program that exists, but not for a process inside the sandbox (tests/live/test_sandbox.py).

use std::path::Path;

use super::Obstacle;
use super::program::Examiner;
use crate::{SandboxAccess, SandboxEnforcement};

/// A command sees these, or parts of them, although the file tools do not.
const SYSTEM_FOLDERS: &[&str] = &["/bin", "/etc", "/lib", "/lib64", "/nix", "/run", "/sbin", "/snap", "/usr", "/var"];

impl Examiner<'_, '_> {
    pub(super) fn hidden_by_sandbox(&mut self, name: &str, file: &Path) -> Option<Obstacle> {
        let sandbox = &self.context.sandbox;
        let opened =
            self.start.opened_by_sandbox.as_ref().filter(|_| sandbox.enforcement == SandboxEnforcement::Enforced)?;
        let real = self.reader.real(file)?;
        match sandbox.entry_for(&real) {
            Some(entry) if entry.access == SandboxAccess::Denied => Some(Obstacle::new(
                format!("{name} lies in a path that the sandbox denies"),
                "Move it, or narrow the sandbox's `deniedPaths`.",
            )),
            Some(_) => None,
            None if opened.iter().chain([&self.start.folder]).any(|folder| file.starts_with(folder)) => None,
            None if self.may_be_a_tool(&real) => None,
            None => Some(Obstacle::new(
                format!("{name} lies outside the folders that the sandbox opens"),
                "Add its folder to `sandbox.userPolicy.filesystem.readonlyPaths` in the user's settings.",
            )),
        }
    }

    /// A folder exists in the sandbox if an entry covers it, or lies below it.
    pub(super) fn folder_hidden_by_sandbox(&mut self) -> Option<Obstacle> {
        let folder = self.start.opened_by_sandbox.as_ref().and(self.reader.real(&self.start.folder))?;
        let mut entries = self.context.sandbox.paths.iter();
        let exists = entries.any(|entry| folder.starts_with(&entry.path) || entry.path.starts_with(&folder));
        (!exists && !self.may_be_a_tool(&folder)).then(|| {
            Obstacle::new(
                "the folder in which it starts lies outside those that the sandbox opens",
                "Add that folder to `sandbox.userPolicy.filesystem.readonlyPaths` in the user's settings.",
            )
        })
    }

    /// Copilot opens the caches of development tools to the commands that use them.
    fn may_be_a_tool(&self, file: &Path) -> bool {
        let in_home = self.context.places.roots.home.as_ref().and_then(|home| file.strip_prefix(home).ok());
        match in_home.and_then(|below| below.iter().next()?.to_str()) {
            Some(".copilot" | ".claude") => false,
            Some(folder) => self.context.sandbox.allow_dev_tools && (folder.starts_with('.') || folder == "go"),
            None => SYSTEM_FOLDERS.iter().any(|folder| file.starts_with(folder)),
        }
    }
}
