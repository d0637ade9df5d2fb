//! The start of Copilot by which an install's items are judged.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use crate::files::{Disk, Overlay, Still};
use crate::render::InstallScope;
use crate::resolve::exact_state_in;
use crate::write::{FileChange, InstallTarget};
use crate::{Options, Result, State};

const EMPTY_PROJECT: &str = "empty-project";

pub(super) struct Session<'a> {
    pub(super) scope: InstallScope,
    dir: PathBuf,
    options: Cow<'a, Options>,
    /// Whether `dir` is an empty project that exists in memory alone.
    is_imagined: bool,
}

/// The files at one moment, and what Copilot makes of them.
pub(super) struct Resolved {
    pub(super) tree: Overlay<'static>,
    pub(super) state: State,
}

impl<'a> Session<'a> {
    pub(super) fn new(dir: &Path, scope: InstallScope, target: &InstallTarget, options: &'a Options) -> Self {
        if scope != InstallScope::Plugin {
            return Self { scope, dir: dir.into(), options: Cow::Borrowed(options), is_imagined: false };
        }
        // A plugin is for other people, so it is loaded by `--plugin-dir` into an empty project, for a user with no files.
        // Its commands are tried with this machine's programs, which may lie in the home folder.
        let search_path = options.variable("PATH").map(|path| ("PATH", path.to_owned()));
        let home = options.home.as_deref().and_then(Path::to_str).map(|home| ("HOME", home.to_owned()));
        let for_plugin = Options {
            mode: options.flags().mode,
            cli_version: options.cli_version,
            platform: options.platform,
            env: search_path.into_iter().chain(home).collect(),
            plugin_dirs: vec![target.root.clone()],
            ..Options::default()
        };
        Self { scope, dir: target.data_folder.join(EMPTY_PROJECT), options: Cow::Owned(for_plugin), is_imagined: true }
    }

    /// The session in which every installed command must be able to start, unless it is this one, whose state is `own`.
    /// A project's hooks are examined only once it is trusted, and a user's commands run in every project.
    pub(super) fn strictest(&self, own: &State, data_folder: &Path) -> Option<Self> {
        let is_imagined = self.scope == InstallScope::Global;
        let lacks_trust = self.scope == InstallScope::Project && !(own.trust.root && own.trust.cwd);
        (is_imagined || lacks_trust).then(|| Self {
            scope: self.scope,
            dir: if is_imagined { data_folder.join(EMPTY_PROJECT) } else { self.dir.clone() },
            options: Cow::Owned(Options { trust_folder: true, ..self.options.as_ref().clone() }),
            is_imagined,
        })
    }

    /// Resolves the disk as it is once these changes are made.
    pub(super) fn after<'c>(&self, changes: impl IntoIterator<Item = &'c FileChange>) -> Result<Resolved> {
        let mut tree = Overlay::new(Still::new(Disk));
        changes.into_iter().for_each(|change| change.make_in(&mut tree));
        if self.is_imagined {
            // As a checkout, it ends Copilot's search of the folders above it.
            tree.write(self.dir.join(".git").join("HEAD"), "ref: refs/heads/main\n");
            tree.write(self.dir.join(".git").join("objects").join("none"), "");
        }
        Ok(Resolved { state: exact_state_in(&tree, &self.dir, &self.options)?, tree })
    }
}
