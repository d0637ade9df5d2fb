//! What git says of the files of a checkout: which it ignores, which it tracks, and their attributes.
//!
//! The formats and the matching are gitoxide's. Every file is read through [`FileSystem`], when it is first needed, so
//! that a planned tree gets the answers of a real one.

mod config;
mod history;
mod index;
mod patterns;
mod programs;

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use gix_attributes::StateRef;
use gix_attributes::search::{MetadataCollection, Outcome};
use gix_ignore::glob::pattern::Case;
use gix_index::entry::Mode;

use crate::files::{FileKind, FileSystem};
use crate::limits::{FILE_BYTES, GIT_INDEX_BYTES};
use crate::paths::{below, normalize, relative_text};
use config::Config;
pub(crate) use history::{History, Revision, Snapshot};
use index::Index;
use patterns::Budget;
pub(crate) use patterns::{PatternTable, Patterns};
pub(crate) use programs::named_programs;

/// Whether a checkout, a worktree or a submodule starts at this folder.
pub(crate) fn is_root(files: &dyn FileSystem, folder: &Path) -> bool {
    let marker = folder.join(".git");
    files.kind(&marker).is_ok_and(|kind| kind == FileKind::File || files.kind(&marker.join("HEAD")).is_ok())
}

/// The root of the nearest checkout that holds `path`.
pub(crate) fn root_of<'p>(files: &dyn FileSystem, path: &'p Path) -> Option<&'p Path> {
    path.ancestors().find(|folder| is_root(files, folder))
}

/// One checkout. Paths are real and absolute, and one outside the root is neither ignored nor tracked.
pub(crate) struct Repository<'a> {
    files: &'a dyn FileSystem,
    pub(crate) root: PathBuf,
    /// False for a plain folder, which is judged as if `git init` had run in it.
    pub(crate) is_in_git: bool,
    /// The folder with this worktree's index.
    git_folder: PathBuf,
    /// The folder with what all worktrees share.
    common_folder: PathBuf,
    config: Config,
    /// The lists that count where no `.gitignore` decides, the strongest first.
    excludes: Vec<Patterns>,
    budget: Budget,
    index: OnceLock<Index>,
    /// By path from the root.
    folders: Mutex<HashMap<String, Arc<Folder>>>,
}

/// What the `.gitignore` files say in one folder.
struct Folder {
    /// Nothing inside such a folder can be taken back.
    is_excluded: bool,
    /// The lists of this folder and of those above it, the nearest last, each with the length of its folder's path.
    lists: Vec<(usize, Arc<Patterns>)>,
}

impl<'a> Repository<'a> {
    /// The checkout that the real folder `dir` lies in. A folder that its checkout ignores stands for itself.
    pub(crate) fn around(files: &'a dyn FileSystem, dir: &Path) -> Self {
        let enclosing = root_of(files, dir).map(|root| Self::at(files, root));
        enclosing.filter(|repository| !repository.ignores(dir, true)).unwrap_or_else(|| Self::at(files, dir))
    }

    pub(crate) fn at(files: &'a dyn FileSystem, root: &Path) -> Self {
        let marker = root.join(".git");
        let git_folder = pointer(files, &marker, "gitdir:").unwrap_or(marker);
        let common_folder = pointer(files, &git_folder.join("commondir"), "").unwrap_or_else(|| git_folder.clone());
        let config = Config::read(files, &common_folder.join("config"));
        let budget = Budget::default();
        Self {
            files,
            root: root.into(),
            is_in_git: is_root(files, root),
            excludes: Vec::from_iter(read_list(files, &below(&common_folder, "info/exclude"), config.case, &budget)),
            budget,
            git_folder,
            common_folder,
            config,
            index: OnceLock::new(),
            folders: Mutex::default(),
        }
    }

    /// Adds the user's global ignore file. Without it, every machine gives the same answers.
    pub(crate) fn of_user(mut self, home: &Path, config_home: Option<&Path>) -> Self {
        let own_folder = config_home.map_or_else(|| home.join(".config"), Path::to_owned).join("git");
        let named = self.config.excludes_file.clone().or_else(|| {
            let configs = [home.join(".gitconfig"), own_folder.join("config")];
            configs.iter().find_map(|path| Config::read(self.files, path).excludes_file)
        });
        let path = match named {
            Some(path) => path.strip_prefix("~").map_or_else(|_| self.root.join(&path), |rest| home.join(rest)),
            None => own_folder.join("ignore"),
        };
        self.excludes.extend(read_list(self.files, &path, self.config.case, &self.budget));
        Self { folders: Mutex::default(), ..self }
    }

    /// As in git, a tracked file is never ignored.
    pub(crate) fn ignores(&self, path: &Path, is_folder: bool) -> bool {
        self.excludes(path, is_folder) && !self.tracks(path)
    }

    /// Whether the ignore rules name this path, so that git would not take a new file there.
    pub(crate) fn excludes(&self, path: &Path, is_folder: bool) -> bool {
        relative_text(path, &self.root).filter(|relative| !relative.is_empty()).is_some_and(|relative| {
            let parent = relative.rsplit_once('/').map_or("", |(parent, _)| parent);
            self.is_excluded_in(&self.folder(parent), &relative, is_folder)
        })
    }

    /// Whether the ignore files took too much work, so that a path which they name may have passed as not ignored.
    pub(crate) fn has_given_up(&self) -> bool {
        self.budget.is_spent()
    }

    /// Whether git tracks this file, or anything in this folder.
    pub(crate) fn tracks(&self, path: &Path) -> bool {
        relative_text(path, &self.root).is_some_and(|relative| self.index().holds(&relative))
    }

    /// Whether the index has a file, a link or a submodule at this very path.
    pub(crate) fn has_entry(&self, path: &Path) -> bool {
        self.mode_of(path).is_some()
    }

    /// Whether the index has a submodule here, checked out or not.
    pub(crate) fn is_submodule(&self, folder: &Path) -> bool {
        self.mode_of(folder) == Some(Mode::COMMIT)
    }

    /// Whether a clone gets the file with a run bit. None for a link, and for a file that git does not track.
    pub(crate) fn recorded_run_bit(&self, file: &Path) -> Option<bool> {
        let mode = self.mode_of(file)?;
        (mode != Mode::SYMLINK).then_some(mode == Mode::FILE_EXECUTABLE)
    }

    /// Whether `git add` takes a file's run bit from the disk.
    pub(crate) fn trusts_run_bits(&self) -> bool {
        self.config.trusts_run_bits
    }

    /// The checkout's own configuration files.
    pub(crate) fn config_files(&self) -> Vec<PathBuf> {
        vec![self.common_folder.join("config"), self.git_folder.join("config.worktree")]
    }

    /// Each path of the index. None if it is missing, or larger than `most_bytes`.
    pub(crate) fn tracked(&self, most_bytes: u64) -> Option<Vec<PathBuf>> {
        self.files.read(&self.git_folder.join("index"), most_bytes).ok()?;
        Some(self.index().paths().map(|(path, _)| below(&self.root, &path)).collect())
    }

    /// The folders of the submodules in the index, which `git status` enters whatever `.gitmodules` says.
    pub(crate) fn submodules(&self) -> Vec<PathBuf> {
        // Most have none, which their bytes show at a small part of the cost of parsing them.
        let bytes = self.files.read(&self.git_folder.join("index"), GIT_INDEX_BYTES).unwrap_or_default();
        let is_split = || {
            let names = self.files.list(&self.git_folder).unwrap_or_default();
            names.iter().any(|(name, _)| name.as_encoded_bytes().starts_with(b"sharedindex."))
        };
        if bytes.is_empty() || (memchr::memmem::find(&bytes, &[0, 0, 0xe0]).is_none() && !is_split()) {
            return Vec::new();
        }
        let submodules = self.index().paths().filter(|(_, mode)| mode.bits() & 0o170000 == Mode::COMMIT.bits());
        submodules.map(|(path, _)| normalize(below(&self.root, &path))).collect()
    }

    /// Whether git takes names that differ only in letter case for one.
    pub(crate) fn ignores_case(&self) -> bool {
        self.config.case == Case::Fold
    }

    /// The values of a file's attributes. One that is only set gives `true`, and one that is unset `false`.
    pub(crate) fn attributes<const N: usize>(&self, file: &Path, names: [&str; N]) -> [Option<String>; N] {
        let (mut search, mut known) = (gix_attributes::Search::default(), MetadataCollection::default());
        let mut add = |path: PathBuf, root: Option<&Path>| {
            let bytes = self.files.read(&path, FILE_BYTES).ok()?;
            let is_at_the_top = root.is_none_or(|root| path.parent() == Some(root));
            search.add_patterns_buffer(&bytes, path, root, &mut known, is_at_the_top).ok()
        };
        let folders = file.ancestors().skip(1).take_while(|folder| folder.starts_with(&self.root));
        for folder in Vec::from_iter(folders).into_iter().rev() {
            add(folder.join(".gitattributes"), Some(&self.root));
        }
        add(below(&self.common_folder, "info/attributes"), None);

        let mut outcome = Outcome::default();
        outcome.initialize_with_selection(&known, names);
        let relative = relative_text(file, &self.root).unwrap_or_default();
        search.pattern_matching_relative_path(relative.as_str().into(), self.config.case, Some(false), &mut outcome);
        let mut found = outcome.iter_selected();
        names.map(|_| match found.next()?.assignment.state {
            StateRef::Set => Some("true".to_owned()),
            StateRef::Unset => Some("false".to_owned()),
            StateRef::Value(value) => Some(value.as_bstr().to_string()),
            StateRef::Unspecified => None,
        })
    }

    fn index(&self) -> &Index {
        self.index.get_or_init(|| Index::read(self.files, &self.git_folder, &self.config))
    }

    fn mode_of(&self, path: &Path) -> Option<Mode> {
        self.index().mode_of(&relative_text(path, &self.root)?)
    }

    fn known_folders(&self) -> MutexGuard<'_, HashMap<String, Arc<Folder>>> {
        self.folders.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn folder(&self, relative: &str) -> Arc<Folder> {
        let mut known = self.known_folders();
        if let Some(folder) = known.get(relative) {
            return Arc::clone(folder);
        }
        let mut nearest = Arc::new(Folder { is_excluded: false, lists: Vec::new() });
        let ends = relative.match_indices('/').map(|(end, _)| end).chain([relative.len()]);
        for path in [0].into_iter().chain(ends).map(|end| &relative[..end]) {
            nearest = Arc::clone(known.entry(path.to_owned()).or_insert_with(|| self.enter(&nearest, path).into()));
        }
        nearest
    }

    fn enter(&self, parent: &Folder, relative: &str) -> Folder {
        let is_excluded = !relative.is_empty() && self.is_excluded_in(parent, relative, true);
        let path = below(&self.root, relative).join(".gitignore");
        let own = (!is_excluded).then(|| read_list(self.files, &path, self.config.case, &self.budget)).flatten();
        let lists = parent.lists.iter().cloned().chain(own.map(|list| (relative.len(), Arc::new(list))));
        Folder { is_excluded, lists: lists.collect() }
    }

    fn is_excluded_in(&self, parent: &Folder, relative: &str, is_folder: bool) -> bool {
        let nearest_first = parent.lists.iter().rev();
        let of_folders = nearest_first.map(|(start, list)| (relative[*start..].trim_start_matches('/'), &**list));
        let mut lists = of_folders.chain(self.excludes.iter().map(|list| (relative, list)));
        parent.is_excluded
            || lists.find_map(|(path, list)| list.verdict(path, is_folder, &self.budget)).unwrap_or(false)
    }
}

fn read_list(files: &dyn FileSystem, path: &Path, case: Case, budget: &Budget) -> Option<Patterns> {
    let list = files.read(path, FILE_BYTES).ok()?;
    Some(Patterns::read(&list, case, budget))
}

/// The folder that one of git's one-line files names.
fn pointer(files: &dyn FileSystem, file: &Path, prefix: &str) -> Option<PathBuf> {
    let text = String::from_utf8(files.read(file, FILE_BYTES).ok()?).ok()?;
    Some(normalize(file.parent()?.join(text.strip_prefix(prefix)?.trim())))
}
