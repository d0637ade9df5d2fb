//! A whole repository for an editor.

mod position;

use std::fmt;
use std::path::{Path, PathBuf};

pub use position::ProjectPosition;

use super::fix::to_fix;
use super::verdict::Verdicts;
use super::{CheckOptions, Reading, findings_of};
use crate::checkout::Checkout;
use crate::edit::{FixRequest, plan_in_rounds};
use crate::files::{FileSystem, Overlay, Still, locate};
use crate::git::Repository;
use crate::locations::{self, INSTALLED_PLUGINS};
use crate::resolve::Change;
use crate::{Diagnostic, DiagnosticCode, FileEdit, Options, Result, WatchPath, Workspace};

/// The findings of every part of a repository and of the user's own files, kept current as buffers change.
///
/// Those in the folder are what [`check`](super::check) gives with the same unsaved text. A [`Workspace`] knows only
/// what one session loads.
///
/// ```
/// use kendex_copilot::Options;
/// use kendex_copilot::check::RepositoryWorkspace;
///
/// let mut options = Options::default();
/// options.in_memory = true;
/// options.overlay.insert("kit/plugin.json".into(), Some(r#"{"name": "kit"}"#.into()));
/// let mut workspace = RepositoryWorkspace::new("/repo", &options)?;
///
/// workspace.set_text("kit/agents/review.agent.md", "---\ndescription: Note: be kind\n---\n");
/// assert_eq!(workspace.diagnostics()?[0].line, Some(2));
/// # Ok::<(), kendex_copilot::Error>(())
/// ```
pub struct RepositoryWorkspace {
    /// The session of this machine in the folder. It holds the unsaved text.
    own: Workspace,
    options: CheckOptions,
    reading: Reading,
}

impl RepositoryWorkspace {
    /// A workspace for the folder `dir` on the machine of `options`. Nothing is read yet.
    pub fn new(dir: impl AsRef<Path>, options: &Options) -> Result<Self> {
        let Options { mode, cli_version, platform, max_threads, .. } = *options;
        let judged_for = CheckOptions { mode, cli_version, platform, max_threads, ..CheckOptions::default() };
        Ok(Self { own: Workspace::new(dir, options)?, options: judged_for, reading: Reading::default() })
    }

    /// Gives a file unsaved text. A relative path starts at the folder.
    pub fn set_text(&mut self, path: impl AsRef<Path>, text: &str) {
        let change = self.own.change(path.as_ref(), Some(text));
        self.follow(change);
    }

    /// Drops a file's unsaved text, so that it is read from the disk again.
    pub fn close(&mut self, path: impl AsRef<Path>) {
        let change = self.own.change(path.as_ref(), None);
        self.follow(change);
    }

    /// Takes note that these files or folders have changed on disk, or without `paths` that anything may have.
    ///
    /// It says whether the findings can have changed, so you can give it every event of a watcher.
    pub fn refresh(&mut self, paths: Option<&[PathBuf]>) -> bool {
        let Some(paths) = paths else {
            self.own.refresh();
            self.follow(Change::Tree);
            return true;
        };
        let mut matters = self.own.follow_paths(paths);
        for path in paths {
            let (files, dir, _) = self.own.view();
            let change = match self.reading.resolver.judge(files, &dir.join(path)) {
                // A watcher may tell of a file, and not of the folders that were made for it.
                Change::Unrelated if may_make_a_part(files, dir, &locate(files, &dir.join(path))) => Change::Tree,
                change => change,
            };
            matters |= !matches!(change, Change::Unrelated);
            self.follow(change);
        }
        matters
    }

    /// The findings in the folder and then those in the user's own files, under the repository's configured severities.
    pub fn diagnostics(&mut self) -> Result<Vec<Diagnostic>> {
        let of_session = self.own.diagnostics()?;
        let (files, dir, machine) = self.own.view();
        let files = &Still::new(files);
        let checkout = Checkout::around(files, dir);
        // While the configuration file is half typed, the other files keep their findings.
        let (verdicts, slip) = match Verdicts::read(files, &checkout.root, &self.options) {
            Ok(verdicts) => (verdicts, None),
            Err(error) => (Verdicts::read(&Overlay::in_memory(), &checkout.root, &self.options)?, Some(error)),
        };
        let slip = slip.map(|error| Diagnostic {
            path: error.path,
            ..Diagnostic::error(DiagnosticCode::InvalidValue, error.message)
        });

        let personal = personal_folders(files, dir, machine);
        let is_personal = |path: &Path| {
            let is_own =
                |folder: &PathBuf| path.starts_with(folder) && !path.starts_with(INSTALLED_PLUGINS.under(folder));
            !path.starts_with(dir) && personal.iter().any(is_own)
        };
        let own = of_session.into_iter().filter(|found| found.path.as_deref().is_some_and(is_personal));
        let own: Vec<_> = own
            .filter_map(|found| Some(Diagnostic { severity: verdicts.severity_outside(&found)?, ..found }))
            .collect();

        let report =
            self.reading.findings(files, checkout, verdicts, dir, &self.options)?.offering_fixes(files, dir)?;
        let searched = self.reading.search.iter().flat_map(|search| &search.folders);
        let mut watch = Vec::from_iter(searched.map(|path| WatchPath { path: path.clone(), recursive: false }));
        watch.append(&mut self.reading.watch);
        WatchPath::keep_each_once(&mut watch);
        self.reading.resolver.depend_on(watch, Some(report.root));
        Ok(slip.into_iter().chain(report.diagnostics).chain(own).collect())
    }

    /// The files and folders whose change can change the last findings. They need not exist.
    pub fn watch(&self) -> Vec<WatchPath> {
        let mut all = [self.own.watch(), self.reading.resolver.watch()].concat();
        WatchPath::keep_each_once(&mut all);
        all
    }

    /// One edit of this file's text with all of its safe fixes, and those that they uncover. Nothing if there is none.
    ///
    /// The fixes are proved as those of `check --fix` are. Nothing is written.
    pub fn fix_all(&mut self, path: impl AsRef<Path>) -> Result<Option<FileEdit>> {
        let (files, dir, machine) = self.own.view();
        let path = locate(files, &dir.join(path));
        let mut folders = [dir.to_owned()].into_iter().chain(personal_folders(files, dir, machine));
        let Some(dir) = folders.find(|folder| path.starts_with(folder)) else { return Ok(None) };
        let of_the_file = &mut |tree: &dyn FileSystem| {
            let mut findings = to_fix(&findings_of(tree, &dir, &self.options)?);
            findings.retain(|found| {
                found.edits.iter().all(|edit| edit.move_to.is_none() && locate(tree, &edit.path) == path)
            });
            Ok(findings)
        };
        let request = FixRequest::new(&dir, of_the_file(&Still::new(files))?);
        if request.diagnostics.is_empty() {
            return Ok(None);
        }
        Ok(plan_in_rounds(&request, &self.own.options_now(), of_the_file)?.plan.edits.pop())
    }

    fn follow(&mut self, change: Change) {
        let change = match change {
            // It decides which files exist for a teammate.
            Change::Text(real) if real.ends_with(".gitignore") => Change::Tree,
            change => change,
        };
        // The text of any file but an item's may decide what its folder is.
        let keeps_the_parts = match &change {
            Change::Unrelated => true,
            Change::Text(real) => self.reading.resolver.has_scanned(real),
            Change::Tree => false,
        };
        self.reading.search.take_if(|_| !keeps_the_parts);
        let (files, _, machine) = self.own.view();
        self.reading.resolver.follow(&change, files, machine);
    }
}

fn may_make_a_part(files: &dyn FileSystem, dir: &Path, path: &Path) -> bool {
    let is_searched = |inside: &Path| !inside.iter().any(crate::paths::is_never_searched);
    path.strip_prefix(dir).is_ok_and(is_searched) && !Repository::around(files, dir).ignores(path, false)
}

/// The configuration folder, and the folder of skills that other programs share.
fn personal_folders(files: &dyn FileSystem, dir: &Path, machine: &Options) -> Vec<PathBuf> {
    let shared = machine.home_folder(dir).map(|home| locations::USER_SHARED_SKILLS.under(&home));
    let folders = machine.config_folder(dir).into_iter().chain(shared);
    folders.flat_map(|folder| [locate(files, &folder), folder]).collect()
}

impl fmt::Debug for RepositoryWorkspace {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("RepositoryWorkspace").field("dir", &self.own.view().1).finish_non_exhaustive()
    }
}
