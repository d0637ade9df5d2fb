//! The start of Copilot by which an install's items are judged.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use super::disk::{FileChange, StillDisk};
use super::outcome::InstallTarget;
use crate::files::Overlay;
use crate::render::InstallScope;
use crate::{Map, Options, Result, State, resolve_in};

pub(super) struct Session<'a> {
    pub(super) scope: InstallScope,
    dir: PathBuf,
    options: Cow<'a, Options>,
}

/// The files at one moment, and what Copilot makes of them.
pub(super) struct Resolved {
    pub(super) tree: Overlay<'static>,
    pub(super) state: State,
}

impl<'a> Session<'a> {
    pub(super) fn new(dir: &Path, scope: InstallScope, target: &InstallTarget, options: &'a Options) -> Self {
        if scope != InstallScope::Plugin {
            return Self { scope, dir: dir.into(), options: Cow::Borrowed(options) };
        }
        // A plugin is for other people, so it is loaded by `--plugin-dir` into an empty project, for a user with no files.
        let for_plugin = Options {
            mode: options.with_flags_applied().mode,
            cli_version: options.cli_version,
            platform: options.platform,
            env: Map::from_iter(options.variable("PATH").map(|path| ("PATH", path.to_owned()))),
            plugin_dirs: vec![target.root.clone()],
            ..Options::default()
        };
        Self { scope, dir: target.data_folder.join("empty-project"), options: Cow::Owned(for_plugin) }
    }

    /// Resolves the disk as it is once these changes are made.
    pub(super) fn after<'c>(&self, changes: impl IntoIterator<Item = &'c FileChange>) -> Result<Resolved> {
        let mut tree = Overlay::new(StillDisk::default());
        changes.into_iter().for_each(|change| change.make_in(&mut tree));
        if self.scope == InstallScope::Plugin {
            // The project exists in memory alone. As a checkout, it ends Copilot's search of the folders above it.
            tree.write(self.dir.join(".git").join("HEAD"), "ref: refs/heads/main\n");
        }
        Ok(Resolved { state: resolve_in(&tree, &self.dir, &self.options)?, tree })
    }
}
