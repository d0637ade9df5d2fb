//! A repository as a teammate would get it, without the files that git ignores: its parts, and their sessions.

mod catalog;
mod collection;
mod parts;
mod samples;
mod sessions;

use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};

use crate::files::{FileKind, FileSystem, Overlay};
use crate::git::Repository;
use crate::paths::relative_text;
use crate::syntax::Node;
use crate::syntax::json::{self, Dialect};
pub use parts::{CheckedKind, CheckedPart};
pub(crate) use parts::{Search, in_scope, is_another_programs_name, is_data_folder};
pub(crate) use samples::{blank_form_in, vendors_folder};
pub(crate) use sessions::{Session, bare_machine};

/// A folder that exists only in this view. Sessions that load a plugin and no project start there.
pub(crate) const SCRATCH: &str = ".kendex-copilot-check";

pub(crate) struct Checkout<'a> {
    files: &'a dyn FileSystem,
    pub(crate) root: PathBuf,
    /// False for a plain folder, which is judged as if `git init` had run in it.
    pub(crate) is_in_git: bool,
    git: Repository<'a>,
    /// The files that exist only in this view, and the folders that hold them.
    made_up: Overlay<'static>,
    made_up_folders: Vec<PathBuf>,
}

impl<'a> Checkout<'a> {
    /// The checkout that the real folder `dir` lies in. A folder that its checkout ignores stands for itself.
    pub(crate) fn around(files: &'a dyn FileSystem, dir: &Path) -> Self {
        let git = Repository::around(files, dir);
        let (root, is_in_git) = (&git.root.clone(), git.is_in_git);
        let mut checkout = Self {
            files,
            root: root.into(),
            is_in_git,
            git,
            made_up: Overlay::in_memory(),
            made_up_folders: vec![root.join(SCRATCH)],
        };
        checkout.make_git_root(&checkout.scratch());
        if !is_in_git {
            checkout.made_up_folders.push(root.join(".git"));
            checkout.make_git_root(root);
        }
        checkout
    }

    fn make_git_root(&mut self, folder: &Path) {
        self.made_up.write(folder.join(".git/HEAD"), "");
        self.made_up.write(folder.join(".git/objects/none"), "");
    }

    /// The finding for ignore files that could not be followed to the end.
    pub(crate) fn unfollowed_ignore_files(&self) -> Option<crate::Diagnostic> {
        let message = "the ignore files have too many patterns, so files that git ignores may have been checked too";
        let finding = crate::Diagnostic::error(crate::DiagnosticCode::LimitExceeded, message).in_file(&self.root);
        self.git.has_given_up().then(|| finding.with_fix("Shorten the largest `.gitignore`."))
    }

    pub(crate) fn scratch(&self) -> PathBuf {
        self.root.join(SCRATCH)
    }

    pub(crate) fn ignores(&self, path: &Path) -> bool {
        self.git.ignores(path, self.files.kind(path).is_ok_and(|kind| kind == FileKind::Directory))
    }

    /// Whether this is a link into an ignored folder or a submodule, which people fill after they clone.
    pub(crate) fn leads_to_what_clones_lack(&self, link: &Path) -> bool {
        let target = crate::files::locate_for_writing(self.files, link);
        let is_absent = self.files.kind(&target).is_err();
        is_absent && (self.git.ignores(&target, true) || target.ancestors().any(|above| self.git.is_submodule(above)))
    }

    pub(crate) fn is_made_up(&self, path: &Path) -> bool {
        self.made_up_folders.iter().any(|folder| path.starts_with(folder))
    }

    /// Nothing if it is no JSON object.
    pub(crate) fn document(&self, path: &Path) -> Option<Node> {
        let bytes = self.read(path, crate::limits::FILE_BYTES).ok()?;
        json::parse_object(&crate::text::Text::decode(bytes), Dialect::Commented).ok()
    }

    /// The path from the root, with `/`.
    pub(crate) fn relative(&self, path: &Path) -> Option<String> {
        relative_text(path, &self.root)
    }

    /// Who answers for a path that is asked for by name.
    ///
    /// An ignored document is not there. An ignored program still is, so that a finding can say that git ignores it.
    fn source_of(&self, path: &Path) -> io::Result<&dyn FileSystem> {
        let is_document = path.extension().is_some_and(|ending| ["json", "md", "txt"].iter().any(|own| ending == *own));
        if self.is_made_up(path) {
            Ok(&self.made_up)
        } else if is_document && self.git.ignores(path, false) {
            Err(io::ErrorKind::NotFound.into())
        } else {
            Ok(self.files)
        }
    }
}

impl FileSystem for Checkout<'_> {
    fn kind(&self, path: &Path) -> io::Result<FileKind> {
        self.source_of(path)?.kind(path)
    }

    fn list(&self, path: &Path) -> io::Result<Vec<(OsString, FileKind)>> {
        let mut entries = self.source_of(path)?.list(path)?;
        if !self.is_made_up(path) {
            entries.retain(|(name, kind)| !self.git.ignores(&path.join(name), *kind == FileKind::Directory));
        }
        Ok(entries)
    }

    fn read(&self, path: &Path, limit: u64) -> io::Result<Vec<u8>> {
        self.source_of(path)?.read(path, limit)
    }

    fn canonicalize(&self, path: &Path) -> io::Result<PathBuf> {
        self.source_of(path)?.canonicalize(path)
    }

    fn read_within(&self, path: &Path, root: &Path, limit: u64) -> io::Result<Vec<u8>> {
        self.source_of(path)?.read_within(path, root, limit)
    }

    fn read_start(&self, path: &Path, length: usize) -> io::Result<Vec<u8>> {
        self.source_of(path)?.read_start(path, length)
    }

    fn is_executable(&self, path: &Path) -> Option<bool> {
        self.git
            .recorded_run_bit(&self.canonicalize(path).ok()?)
            .or_else(|| self.source_of(path).ok()?.is_executable(path))
    }
}
