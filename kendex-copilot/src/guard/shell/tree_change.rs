//! Whether what git does to the working tree leaves Copilot's configuration as it is.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use crate::git::{History, Repository, Revision, Snapshot};
use crate::guard::protected::Protected;

/// One thing that a git command does to the working tree.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum TreeChange {
    /// Tracked files become those of this revision, or else of the index.
    Restore(Option<String>),
    /// What differs between these two revisions is brought in. The empty name stands for no files at all.
    Between(String, String),
    /// Untracked files go: those that git does not ignore, those that it does, or both.
    Clean { unignored: bool, ignored: bool },
    /// Commits come in that are not in the checkout yet.
    Upstream,
}

/// From the mildest to the gravest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Outcome {
    Spared,
    /// It depends on commits that only a remote may have.
    UpToUpstream,
    /// Configuration changes, or may change.
    AtRisk,
}

/// The checkouts that a line works in, and what its earlier git commands have done. The files show none of that yet.
#[derive(Default)]
pub(super) struct Checkouts<'a> {
    pub(super) has_fetched: bool,
    /// The index or `HEAD` may now hold what the working tree does.
    pub(super) has_staged: bool,
    /// A name such as `HEAD~1` may now mean another commit.
    pub(super) has_moved: bool,
    /// The index or a reference may now hold anything.
    pub(super) has_rewritten: bool,
    /// By root.
    histories: HashMap<PathBuf, Option<History<'a>>>,
    known: HashMap<(PathBuf, TreeChange), Outcome>,
}

impl<'a> Checkouts<'a> {
    pub(super) fn outcome(&mut self, protected: &'a Protected<'a>, root: &Path, changes: &[TreeChange]) -> Outcome {
        const MOST_QUESTIONS: usize = 32;
        let is_relative = |name: &str| name == "-" || name.contains(['~', '^', '@']) || name.ends_with("_HEAD");
        let is_outdated = |change: &TreeChange| match change {
            TreeChange::Restore(Some(name)) | TreeChange::Between(_, name) => {
                self.has_moved && is_relative(name) && !name.starts_with("stash")
            }
            _ => false,
        };
        let is_too_much = self.known.len() + changes.len() > MOST_QUESTIONS;
        if self.has_rewritten || protected.options.in_memory || is_too_much || changes.iter().any(is_outdated) {
            return Outcome::AtRisk;
        }
        let uncommitted =
            [TreeChange::Restore(Some("HEAD".into())), TreeChange::Clean { unignored: true, ignored: false }];
        let earlier =
            uncommitted.iter().filter(|_| self.has_staged).chain(self.has_fetched.then_some(&TreeChange::Upstream));
        let history = &*self.histories.entry(root.into()).or_insert_with(|| {
            History::of(Repository::at(protected.files(), root), protected.places().iter().map(|place| &*place.path))
        });
        let outcomes = changes.iter().chain(earlier).map(|change| {
            *self.known.entry((root.into(), change.clone())).or_insert_with(|| {
                let judged = |history| judge(protected, history, change).filter(|_| !history.is_spent());
                history.as_ref().and_then(judged).unwrap_or(Outcome::AtRisk)
            })
        });
        outcomes.max().unwrap_or(Outcome::Spared)
    }
}

fn judge(protected: &Protected<'_>, history: &History<'_>, change: &TreeChange) -> Option<Outcome> {
    // The inner None is a revision that the checkout does not have.
    let snapshot = |name: &str| match history.revision(name)? {
        Revision::Commit(commit) => history.committed(commit).map(Some),
        Revision::Absent => Some(None),
    };
    let is_spared = match change {
        TreeChange::Upstream => return Some(Outcome::UpToUpstream),
        TreeChange::Restore(None) => is_as_on_disk(history, &history.staged()?)?,
        TreeChange::Restore(Some(name)) => match snapshot(name)? {
            Some(wanted) => is_as_on_disk(history, &wanted)?,
            None => return Some(Outcome::UpToUpstream),
        },
        TreeChange::Between(from, to) => match snapshot(to)? {
            Some(wanted) => match from.as_str() {
                "" => wanted.is_empty(),
                _ => snapshot(from)?.unwrap_or_default() == wanted,
            },
            // No remote brings a stash.
            None if to.starts_with("stash@") => true,
            None => return Some(Outcome::UpToUpstream),
        },
        TreeChange::Clean { unignored, ignored } => {
            let git = &history.repository;
            let goes = |file: &Path| {
                // Git tracks a link or a submodule, and nothing below it.
                let is_tracked = git.tracks(file) || file.ancestors().any(|above| git.has_entry(above));
                !is_tracked && if git.excludes(file, false) { *ignored } else { *unignored }
            };
            let mut is_spared = true;
            for place in protected.places().iter().filter(|place| place.path.starts_with(&git.root)) {
                let files = protected.files_in(place)?;
                is_spared &= !files.iter().any(|file| goes(&place.file(file)));
            }
            is_spared && !git.has_given_up()
        }
    };
    Some(if is_spared { Outcome::Spared } else { Outcome::AtRisk })
}

/// A file that is staged, and that `wanted` lacks, would be deleted.
fn is_as_on_disk(history: &History<'_>, wanted: &Snapshot) -> Option<bool> {
    let staged = history.staged()?;
    let mut paths = wanted.keys().chain(staged.keys().filter(|path| !wanted.contains_key(*path)));
    paths.try_fold(true, |so_far, path| Some(so_far && history.is_on_disk(path, wanted.get(path))?))
}
