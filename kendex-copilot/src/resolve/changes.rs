//! What a change on disk means for the state that a workspace gave last.

use std::path::{Path, PathBuf};

use foldhash::{HashMap, HashSet};

use super::Resolver;
use crate::files::{FileKind, FileSystem, in_any_case_if, locate};
use crate::limits::NESTING;
use crate::locations::{CLAUDE_RULES, REPOSITORY_INSTRUCTIONS, SCOPED_INSTRUCTIONS};
use crate::paths::normalize;
use crate::resolve::instructions::below::leads_to_instructions;
use crate::resolve::reader::Memo;
use crate::{Options, WatchPath};

/// What the last state depended on.
#[derive(Debug)]
pub(super) struct Dependencies {
    watch: Vec<WatchPath>,
    /// Each watched path, and whether all below it is watched too.
    watched: HashMap<PathBuf, bool>,
    /// The watched paths, and the folders that lead to them.
    on_the_way: HashSet<PathBuf>,
    git_root: Option<PathBuf>,
}

pub(crate) enum Change {
    /// Nothing that the state depends on.
    Unrelated,
    /// Only the text of the file at this real path.
    Text(PathBuf),
    /// Something may have come or gone, which can change any search.
    Tree,
}

impl Resolver {
    /// Takes note of what the last answer depended on.
    pub(crate) fn depend_on(&mut self, watch: Vec<WatchPath>, git_root: Option<PathBuf>) {
        let dependencies = Dependencies::new(watch, git_root, self.dependencies.take());
        dependencies.prune(&mut self.memo);
        self.dependencies = Some(dependencies);
    }

    pub(crate) fn watch(&self) -> &[WatchPath] {
        self.dependencies.as_ref().map_or(&[], |dependencies| &dependencies.watch)
    }

    /// `path` is absolute, and has changed on disk.
    pub(crate) fn judge(&self, files: &dyn FileSystem, path: &Path) -> Change {
        self.dependencies.as_ref().map_or(Change::Tree, |dependencies| dependencies.judge(files, &self.memo, path))
    }

    /// Forgets no more than it must. `options` are those that it resolves with.
    pub(crate) fn follow(&mut self, change: &Change, files: &dyn FileSystem, options: &Options) {
        match change {
            Change::Unrelated => {}
            Change::Text(real) => {
                in_any_case_if(options.imitates_windows(), files, |files| self.memo.reread(files, real))
            }
            Change::Tree => self.memo = Memo::new(self.memo.keeps_pieces),
        }
    }

    /// For the next resolve, in which these files are written or new.
    pub(crate) fn follow_writes(&mut self, files: &dyn FileSystem, written: &[&Path]) {
        self.memo.forget_around(files, &Vec::from_iter(written.iter().map(|path| locate(files, path))));
    }

    pub(crate) fn has_scanned(&self, real: &Path) -> bool {
        self.memo.has_scanned(real)
    }
}

impl Dependencies {
    /// `last` is that of the state before, which a keystroke seldom changes.
    fn new(watch: Vec<WatchPath>, git_root: Option<PathBuf>, last: Option<Self>) -> Self {
        if let Some(last) = last.filter(|last| last.watch == watch) {
            return Self { git_root, ..last };
        }
        let mut on_the_way = HashSet::default();
        for watched in &watch {
            for place in watched.path.ancestors().take(NESTING) {
                if !on_the_way.insert(place.to_owned()) {
                    break;
                }
            }
        }
        let watched = watch.iter().map(|watched| (watched.path.clone(), watched.recursive)).collect();
        Self { watch, watched, on_the_way, git_root }
    }

    /// What a half-typed file no longer names may change unseen, so the memo must not keep it.
    fn prune(&self, memo: &mut Memo) {
        memo.keep_only(|path| self.watched.contains_key(path));
        memo.keep_scans_of(|folder| self.watched.get(folder) == Some(&true));
    }

    fn judge(&self, files: &dyn FileSystem, memo: &Memo, path: &Path) -> Change {
        let written = normalize(path);
        // An editor may know the folder by a link. The file's own name stays, as that may be a link that has changed.
        let entry = match (written.parent(), written.file_name()) {
            (Some(folder), Some(name)) => locate(files, folder).join(name),
            _ => written.clone(),
        };
        // A watcher may tell of a file, and not of the folder that was made for it.
        let has_come_or_gone =
            |place: &Path| memo.was_listed(place).is_some_and(|was| was != files.kind(place).is_ok());
        let is_related = match entry.ancestors().find(|place| place.ends_with(".git")) {
            Some(marker) => self.git_change_counts(files, marker, &entry),
            None if self.may_be_instructions(&entry) => true,
            None => self.watches(&written) || self.watches(&entry) || entry.ancestors().any(has_come_or_gone),
        };
        let is_plain_file = || is_file(files, &entry) && locate(files, &entry) == entry;
        match is_related {
            false => Change::Unrelated,
            true if memo.has_scanned(&entry) && is_plain_file() => Change::Text(entry),
            true => Change::Tree,
        }
    }

    /// Instructions count at any depth, where no folder is watched.
    fn may_be_instructions(&self, path: &Path) -> bool {
        let is_in_checkout = self.git_root.as_ref().is_none_or(|root| path.starts_with(root));
        let is_scoped =
            |folder: &Path| [SCOPED_INSTRUCTIONS, CLAUDE_RULES].iter().any(|one| folder.ends_with(one.path));
        let is_single =
            path.file_name().is_some_and(leads_to_instructions) || path.ends_with(REPOSITORY_INSTRUCTIONS.path);
        is_in_checkout && (is_single || path.ancestors().any(is_scoped))
    }

    /// Whether the path is watched, or is a folder that leads to a watched path.
    fn watches(&self, path: &Path) -> bool {
        let holds = |(height, folder): (usize, &Path)| self.watched.get(folder).is_some_and(|all| *all || height <= 1);
        self.on_the_way.contains(path) || path.ancestors().enumerate().any(holds)
    }

    /// Git rewrites its folder all the time. That counts only if a checkout or a worktree's pointer comes or goes.
    fn git_change_counts(&self, files: &dyn FileSystem, marker: &Path, path: &Path) -> bool {
        let is_listed = |place: &Path| self.watched.contains_key(place);
        if self.git_root.is_some() && marker.parent() == self.git_root.as_deref() {
            return files.kind(marker).is_err() || is_listed(path);
        }
        is_listed(marker) || is_listed(path)
    }
}

pub(super) fn is_file(files: &dyn FileSystem, path: &Path) -> bool {
    files.kind(path).is_ok_and(|kind| kind == FileKind::File)
}
