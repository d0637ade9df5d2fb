mod changes;

use std::path::{Path, PathBuf};

use changes::{Change, Dependencies, is_file};

use super::{Options, ResolvedInstruction, Resolver, State, working_folder};
use crate::files::{FileSystem, Overlay, in_any_case_if, locate};
use crate::{Diagnostic, Result, WatchPath};

/// One folder's state for an editor, kept current as buffers change.
///
/// After a buffer changes, only that file is parsed again. When files change on disk, pass their paths to
/// [`refresh_paths`](Self::refresh_paths), which the bindings call `refresh`.
///
/// ```
/// use kendex_copilot::{Options, Status, Workspace};
///
/// let mut options = Options::default();
/// options.in_memory = true;
/// options.overlay.insert("AGENTS.md".into(), Some("Be brief.".into()));
/// let mut workspace = Workspace::new("/repo", &options)?;
///
/// workspace.set_text(".github/agents/review.agent.md", "---\ndescription: Note: be kind\n---\n");
/// assert_eq!(workspace.state()?.agents[0].status, Status::Invalid);
/// workspace.set_text(".github/agents/review.agent.md", "---\ndescription: Be kind\n---\n");
/// assert_eq!(workspace.state()?.agents[0].status, Status::Active);
/// # Ok::<(), kendex_copilot::Error>(())
/// ```
#[derive(Debug)]
pub struct Workspace {
    cwd: PathBuf,
    options: Options,
    files: Overlay<'static>,
    resolver: Resolver,
    /// Absent until a state has been given.
    dependencies: Option<Dependencies>,
}

impl Workspace {
    /// A workspace for the working folder `dir`. Nothing is scanned yet.
    pub fn new(dir: impl AsRef<Path>, options: &Options) -> Result<Self> {
        let files = options.files(dir.as_ref());
        let cwd = working_folder(&files, dir.as_ref())?;
        Ok(Self { cwd, options: options.clone(), files, resolver: Resolver::with_digests(), dependencies: None })
    }

    /// Gives a file unsaved text. A relative path starts at the working folder.
    pub fn set_text(&mut self, path: impl AsRef<Path>, text: &str) {
        self.change(path.as_ref(), |files, path| files.write(path, text));
    }

    /// Drops a file's unsaved text, so that it is read from the disk again.
    pub fn close(&mut self, path: impl AsRef<Path>) {
        self.change(path.as_ref(), |files, path| files.revert(path));
    }

    /// Forgets what was read from the disk. Unsaved text stays.
    pub fn refresh(&mut self) {
        self.resolver = Resolver::with_digests();
    }

    /// Takes note that these files or folders were changed, created or deleted on disk, and forgets no more than it must.
    pub fn refresh_paths(&mut self, paths: &[impl AsRef<Path>]) {
        for path in paths {
            match self.judge(path.as_ref()) {
                Change::Unrelated => {}
                Change::Text(real) => self.reread(&real),
                Change::Tree => return self.refresh(),
            }
        }
    }

    /// Whether a change to any of these paths on disk can change the last state.
    ///
    /// It cannot for a path that Copilot does not read, nor for git's own files.
    pub fn is_affected_by(&self, paths: &[impl AsRef<Path>]) -> bool {
        paths.iter().any(|path| !matches!(self.judge(path.as_ref()), Change::Unrelated))
    }

    fn judge(&self, path: &Path) -> Change {
        let judge =
            |dependencies: &Dependencies| dependencies.judge(&self.files, &self.resolver.memo, &self.cwd.join(path));
        self.dependencies.as_ref().map_or(Change::Tree, judge)
    }

    /// The state, equal to what [`resolve`](crate::resolve) gives with the same unsaved text.
    pub fn state(&mut self) -> Result<State> {
        self.exact_state()?.masked()
    }

    pub(crate) fn exact_state(&mut self) -> Result<State> {
        let state = self.resolver.resolve(&self.files, &self.cwd, &self.options)?;
        self.depend_on(state.watch.clone(), state.roots.git_root.clone());
        Ok(state.carrying(&self.files))
    }

    /// The state's findings alone. This costs less than the whole state, so use it on each keystroke.
    pub fn diagnostics(&mut self) -> Result<Vec<Diagnostic>> {
        let state = self.resolver.read(&self.files, &self.cwd, &self.options, false)?;
        let (gate, mut findings) = (state.roots.gate(), state.diagnostics);
        self.depend_on(state.watch, state.roots.git_root);
        findings.iter_mut().for_each(Diagnostic::withdraw_fix_with_secret);
        gate.pass(findings)
    }

    /// [`State::instructions_for`], with the unsaved text.
    pub fn instructions_for(&mut self, path: impl AsRef<Path>) -> Result<Vec<ResolvedInstruction>> {
        let state = self.exact_state()?;
        state.roots.gate().pass(state.instructions_on_view(&self.files, path.as_ref()))
    }

    /// The files with the unsaved text, the working folder and the options.
    pub(crate) fn view(&self) -> (&dyn FileSystem, &Path, &Options) {
        (&self.files, &self.cwd, &self.options)
    }

    fn depend_on(&mut self, watch: Vec<WatchPath>, git_root: Option<PathBuf>) {
        let dependencies = Dependencies::new(watch, git_root, self.dependencies.take());
        dependencies.prune(&mut self.resolver.memo);
        self.dependencies = Some(dependencies);
    }

    fn change(&mut self, path: &Path, apply: impl FnOnce(&mut Overlay<'static>, &Path)) {
        let real = locate(&self.files, &self.cwd.join(path));
        let was_file = is_file(&self.files, &real);
        apply(&mut self.files, &real);
        // A file that comes or goes can change any walk.
        if was_file && is_file(&self.files, &real) { self.reread(&real) } else { self.refresh() }
    }

    fn reread(&mut self, real: &Path) {
        in_any_case_if(self.options.imitates_windows(), &self.files, |files| self.resolver.memo.reread(files, real));
    }
}
