use std::path::{Path, PathBuf};

use super::changes::{Change, is_file};
use super::{Options, ResolvedInstruction, Resolver, State, working_folder};
use crate::files::{FileSystem, Overlay, Still, locate};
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
}

impl Workspace {
    /// A workspace for the working folder `dir`. Nothing is scanned yet.
    pub fn new(dir: impl AsRef<Path>, options: &Options) -> Result<Self> {
        let files = options.files(dir.as_ref());
        let cwd = working_folder(&files, dir.as_ref())?;
        Ok(Self { cwd, options: options.clone(), files, resolver: Resolver::with_digests() })
    }

    /// Gives a file unsaved text. A relative path starts at the working folder.
    pub fn set_text(&mut self, path: impl AsRef<Path>, text: &str) {
        self.change(path.as_ref(), Some(text));
    }

    /// Drops a file's unsaved text, so that it is read from the disk again.
    pub fn close(&mut self, path: impl AsRef<Path>) {
        self.change(path.as_ref(), None);
    }

    /// Forgets what was read from the disk. Unsaved text stays.
    pub fn refresh(&mut self) {
        self.resolver.follow(&Change::Tree, &self.files, &self.options);
    }

    /// Takes note that these files or folders were changed, created or deleted on disk, and forgets no more than it must.
    pub fn refresh_paths(&mut self, paths: &[impl AsRef<Path>]) {
        self.follow_paths(paths);
    }

    /// The same, and says whether the state can have changed.
    pub(crate) fn follow_paths(&mut self, paths: &[impl AsRef<Path>]) -> bool {
        let mut matters = false;
        for path in paths {
            let change = self.judge(path.as_ref());
            matters |= !matches!(change, Change::Unrelated);
            self.resolver.follow(&change, &self.files, &self.options);
        }
        matters
    }

    /// Whether a change to any of these paths on disk can change the last state.
    ///
    /// It cannot for a path that Copilot does not read, nor for git's own files.
    pub fn is_affected_by(&self, paths: &[impl AsRef<Path>]) -> bool {
        paths.iter().any(|path| !matches!(self.judge(path.as_ref()), Change::Unrelated))
    }

    fn judge(&self, path: &Path) -> Change {
        self.resolver.judge(&self.files, &self.cwd.join(path))
    }

    /// The state, equal to what [`resolve`](crate::resolve) gives with the same unsaved text.
    pub fn state(&mut self) -> Result<State> {
        self.exact_state()?.masked(self.options.max_threads)
    }

    pub(crate) fn exact_state(&mut self) -> Result<State> {
        let state = self.resolver.resolve(&Still::new(&self.files), &self.cwd, &self.options)?;
        self.resolver.depend_on(state.watch.clone(), state.roots.git_root.clone());
        Ok(state.carrying(&self.files))
    }

    /// For a question that looks only at the rows.
    pub(crate) fn state_without_digests(&mut self) -> Result<State> {
        let state = self.resolver.read(&Still::new(&self.files), &self.cwd, &self.options, false)?;
        self.resolver.depend_on(state.watch.clone(), state.roots.git_root.clone());
        Ok(state)
    }

    /// The state's findings alone. This costs less than the whole state, so use it on each keystroke.
    pub fn diagnostics(&mut self) -> Result<Vec<Diagnostic>> {
        let state = self.state_without_digests()?;
        let (gate, mut findings) = (state.roots.gate(), state.diagnostics);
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

    pub(crate) fn watch(&self) -> &[WatchPath] {
        self.resolver.watch()
    }

    /// Gives a file unsaved text, or drops that.
    pub(crate) fn change(&mut self, path: &Path, text: Option<&str>) -> Change {
        let real = locate(&self.files, &self.cwd.join(path));
        let was_file = is_file(&self.files, &real);
        match text {
            Some(text) => self.files.write(&real, text),
            None => self.files.revert(&real),
        }
        // A file that comes or goes can change any walk.
        let change = if was_file && is_file(&self.files, &real) { Change::Text(real) } else { Change::Tree };
        if !matches!(change, Change::Tree) || self.is_affected_by(&[path]) {
            self.resolver.follow(&change, &self.files, &self.options);
        }
        change
    }

    /// The options, with the unsaved text of now.
    pub(crate) fn options_now(&self) -> Options {
        let overlay = self.files.texts().map(|(path, text)| (path.into(), text.map(Into::into))).collect();
        Options { overlay, ..self.options.clone() }
    }
}
