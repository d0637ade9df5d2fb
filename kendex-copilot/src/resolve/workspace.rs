use std::path::{Path, PathBuf};

use super::{Options, ResolvedInstruction, Resolver, State, working_folder};
use crate::files::{FileKind, FileSystem, Overlay, locate};
use crate::{Diagnostic, Result};

/// One folder's state for an editor, kept current as buffers change.
///
/// After a buffer changes, only that file is parsed again. Call [`refresh`](Self::refresh) when something in the
/// state's `watch` list changes on disk.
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
        Ok(Self { cwd, options: options.clone(), files, resolver: Resolver::default() })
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
        self.resolver = Resolver::default();
    }

    /// The state, equal to what [`resolve`](crate::resolve) gives with the same unsaved text.
    pub fn state(&mut self) -> Result<State> {
        Ok(self.resolver.resolve(&self.files, &self.cwd, &self.options)?.carrying(&self.options, &self.files))
    }

    /// The state's findings alone. Through a binding this costs a fraction of the whole state, so use it on each keystroke.
    pub fn diagnostics(&mut self) -> Result<Vec<Diagnostic>> {
        Ok(self.state()?.diagnostics)
    }

    /// [`State::instructions_for`], with the unsaved text.
    pub fn instructions_for(&mut self, path: impl AsRef<Path>) -> Result<Vec<ResolvedInstruction>> {
        Ok(self.state()?.instructions_on_view(&self.files, path.as_ref(), &self.options))
    }

    fn change(&mut self, path: &Path, apply: impl FnOnce(&mut Overlay<'static>, &Path)) {
        let real = locate(&self.files, &self.cwd.join(path));
        let is_file = |files: &Overlay<'_>| files.kind(&real).is_ok_and(|kind| kind == FileKind::File);
        let was_file = is_file(&self.files);
        apply(&mut self.files, &real);
        // A file that comes or goes can change any walk.
        if was_file && is_file(&self.files) { self.resolver.memo.reread(&self.files, &real) } else { self.refresh() }
    }
}
