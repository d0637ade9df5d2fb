//! Works out what takes a journal's write back, and nothing that anyone else has done since. It writes nothing.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::change::{Batch, FileChange};
use super::content::{Content, Writing};
use super::destination::{Destination, folders_above};
use super::folders::{Contents, mode_of_folder};
use super::journal::{Journal, Step};
use super::lock_files::LockFiles;
use super::marker;
use super::order::put_in_order;
use super::snapshot::{Snapshot, refuse_read_only};
use super::trash::Trash;
use crate::Result;
use crate::files::{Disk, FileSystem};

/// What it takes to undo a journal, as the disk is now.
pub(super) struct Reversal {
    pub(super) batch: Batch,
    /// The files that someone else has changed since, and that stay as they are.
    pub(super) spared: Vec<Spared>,
}

pub(super) struct Spared {
    pub(super) place: String,
    /// What it was before the write.
    old: Option<Content>,
}

impl Reversal {
    /// Anything may have happened since, such as a `git pull` that brought the very files which were being written.
    pub(super) fn of_interrupted(journal: &Journal, destination: &Destination) -> Result<Self> {
        let newer_lock = files_of_newer_lock(journal, destination)?;
        let is_own_work = |_: usize, step: &Step, real: &Path, now: Option<&Content>| {
            let has_stamp = now.is_some() && journal.stamp.is_some_and(|stamp| stamp.is_on(real));
            match &newer_lock {
                // Nothing but its absence shows a removal, and version 1 has no stamp.
                None => has_stamp || now.is_none() || journal.stamp.is_none(),
                // What the newer lock vouches for stays: a file that it lists, and the absence of one that it does not.
                Some(files) => match now {
                    Some(now) => has_stamp && files.get(&step.path) != Some(&now.fingerprint()),
                    None => files.contains_key(&step.path),
                },
            }
        };
        Self::new(journal, destination, Some(Writing::New), is_own_work)
    }

    /// Of a write that has just failed, after it had taken its first `taken` steps.
    pub(super) fn of_failed(journal: &Journal, destination: &Destination, taken: usize) -> Result<Self> {
        Self::new(journal, destination, None, |number, _, _, _| number < taken)
    }

    /// Of a write that has finished. A file counts as unchanged by its bytes and mode, since git may have written it anew.
    pub(super) fn of_finished(journal: &Journal, destination: &Destination) -> Result<Self> {
        let is_as_left = |_: usize, step: &Step, real: &Path, now: Option<&Content>| {
            step.mode.is_none_or(|mode| now.is_some_and(|now| now.mode == mode)) && refuse_read_only(real).is_ok()
        };
        let mut reversal = Self::new(journal, destination, Some(Writing::New), is_as_left)?;
        reversal.spare_what_cannot_move_back(journal);
        put_in_order(&mut reversal.batch.changes, destination);
        Ok(reversal)
    }

    /// A moved file whose old place is taken would otherwise be in neither.
    fn spare_what_cannot_move_back(&mut self, journal: &Journal) {
        let taken: HashSet<_> = self.spared.iter().map(|file| file.place.clone()).collect();
        let is_stuck = |step: &&Step| step.from.as_ref().is_some_and(|from| taken.contains(from));
        let stuck: HashSet<_> = journal.steps.iter().filter(is_stuck).map(|step| &step.path).collect();
        let kept = self.batch.changes.extract_if(.., |change| stuck.contains(&change.place));
        self.spared.extend(kept.map(|change| Spared { place: change.place, old: None }));
    }

    /// `is_own_work` is asked of each file that is as its step leaves it, and says whether the step made it so.
    fn new(
        journal: &Journal,
        destination: &Destination,
        to_trash: Option<Writing>,
        is_own_work: impl Fn(usize, &Step, &Path, Option<&Content>) -> bool,
    ) -> Result<Self> {
        let (mut changes, mut spared) = (Vec::new(), Vec::new());
        // A project that someone has deleted does not come back.
        let has_root = destination.has_root();
        let misspelled = found_by_another_spelling(journal, destination);
        for (number, step) in journal.steps.iter().enumerate().rev() {
            let (place, old) = (step.path.clone(), step.old_content(destination)?);
            // The place may have become something that an install does not touch, such as a link.
            let found = destination.real_path(&place).and_then(|real| {
                Ok((Content::read_if_file(&real)?.filter(|_| !misspelled.contains(place.as_str())), real))
            });
            match found {
                Ok((now, _)) if now == old => {}
                Ok((now, real))
                    if has_root
                        && now.as_ref().map(Content::hash) == step.after
                        && is_own_work(number, step, &real, now.as_ref()) =>
                {
                    changes.push(FileChange { place, real, before: now, after: old, to_trash });
                }
                _ => spared.push(Spared { place, old }),
            }
        }
        let changes = spare_obstructed(changes, &journal.temporary_name(destination), &mut spared);
        Ok(Self { batch: with_folders(changes, journal, destination), spared })
    }

    /// Copies the old content of each spared file to the trash, since the journal is about to go.
    pub(super) fn keep_displaced(&self, trash: &mut Trash) -> Result<()> {
        let mut displaced = self.spared.iter().filter_map(|Spared { place, old }| Some((place, old.as_ref()?)));
        displaced.try_for_each(|(place, old)| trash.keep(place, old, Writing::NewDurable))
    }
}

/// Leaves out each old file where someone's files stand in its place or in that of its folder.
fn spare_obstructed(changes: Vec<FileChange>, temporary: &str, spared: &mut Vec<Spared>) -> Vec<FileChange> {
    let going: HashSet<_> = changes.iter().filter(|change| change.after.is_none()).map(|it| it.real.clone()).collect();
    let has_room = |real: &Path| {
        if mode_of_folder(real).is_some() {
            return Contents::of(real).files.iter().all(|file| going.contains(file) || file.ends_with(temporary));
        }
        let nearest = real.ancestors().skip(1).find(|above| above.symlink_metadata().is_ok());
        nearest.is_none_or(|above| above.is_dir() || going.contains(above))
    };
    let (free, obstructed): (Vec<_>, Vec<_>) =
        changes.into_iter().partition(|change| change.before.is_some() || has_room(&change.real));
    spared.extend(obstructed.into_iter().map(|change| Spared { place: change.place, old: change.after }));
    free
}

/// The batch that also brings back the folders which the write removed, and removes those which it created.
fn with_folders(changes: Vec<FileChange>, journal: &Journal, destination: &Destination) -> Batch {
    let restored = changes.iter().filter(|change| change.before.is_none());
    let moved_files: HashMap<_, _> = restored.map(|change| (change.place.clone(), change.place.clone())).collect();
    // A folder that held a file comes back only with that file.
    let held_a_file: HashSet<_> =
        journal.steps.iter().filter(|step| step.had_file()).flat_map(|step| folders_above(&step.path)).collect();
    let is_missing = |place: &str| !destination.path(place).is_dir();
    let was_empty = |place: &&String| !held_a_file.contains(place.as_str()) && is_missing(place);
    let empty_folders: Vec<_> =
        journal.old_folders.keys().filter(|_| destination.has_root()).filter(was_empty).cloned().collect();

    let above = moved_files.keys().chain(&empty_folders).flat_map(|place| folders_above(place));
    let needed: BTreeSet<_> = above.chain(empty_folders.iter().map(String::as_str)).collect();
    let is_new = |place: &&str| is_missing(place) && destination.allows_folder(place);
    Batch {
        new_folders: needed.into_iter().filter(is_new).map(Into::into).collect(),
        emptied_folders: journal.folders.clone(),
        emptied_roots: journal.new_roots,
        folder_modes: journal.old_folders.clone(),
        changes,
        moved_files,
        empty_folders,
    }
}

/// Where letter case does not count, a file that went from `skill.md` to `SKILL.md` is found under both names. These
/// are the places of such a pair that the disk does not spell so.
fn found_by_another_spelling<'j>(journal: &'j Journal, destination: &Destination) -> HashSet<&'j str> {
    let mut spellings = HashMap::<_, Vec<_>>::new();
    for step in &journal.steps {
        spellings.entry(step.path.to_ascii_lowercase()).or_default().push(step.path.as_str());
    }
    let mut listings = HashMap::<PathBuf, HashSet<OsString>>::new();
    let mut is_listed = |place: &str| {
        let path = destination.path(place);
        let (Some(folder), Some(name)) = (path.parent(), path.file_name()) else { return true };
        let names = || Disk.list(folder).unwrap_or_default().into_iter().map(|(name, _)| name).collect();
        listings.entry(folder.into()).or_insert_with(names).contains(name)
    };
    spellings.into_values().filter(|places| places.len() > 1).flatten().filter(|place| !is_listed(place)).collect()
}

/// Whether an open journal's write got to its end, so that only the journal is left to close.
pub(super) fn is_complete(journal: &Journal, destination: &Destination) -> bool {
    let has_ended = !marker::is_set(destination) || is_removal_of_all(journal, destination);
    journal.can_be_history() && has_ended && journal.steps.iter().all(|step| seems_taken(step, journal, destination))
}

/// An install that only removes leaves no stamp. Whoever has removed its files, they are meant to be gone.
fn is_removal_of_all(journal: &Journal, destination: &Destination) -> bool {
    journal.steps.iter().all(|step| step.after.is_none())
        && journal.steps.iter().any(|step| destination.is_lock(&step.path))
}

fn seems_taken(step: &Step, journal: &Journal, destination: &Destination) -> bool {
    let path = destination.path(&step.path);
    if step.after.is_some() { journal.stamp.is_some_and(|stamp| stamp.is_on(&path)) } else { !path.is_file() }
}

/// The fingerprint of each installed file by place, if someone else has written the lock since the journal was saved.
fn files_of_newer_lock(journal: &Journal, destination: &Destination) -> Result<Option<HashMap<String, String>>> {
    if !has_newer_lock_file(journal, destination)? && !has_lost_lock_file(journal, destination) {
        return Ok(None);
    }
    let lock = LockFiles::read(&Snapshot::new(destination, &[]))?.lock;
    Ok(Some(lock.items.into_values().flat_map(|item| item.files).collect()))
}

/// Whether a file of the lock is neither the old one nor the one that the apply wrote.
fn has_newer_lock_file(journal: &Journal, destination: &Destination) -> Result<bool> {
    for step in journal.steps.iter().filter(|step| destination.is_lock(&step.path)) {
        let real = destination.real_path(&step.path)?;
        let Some(now) = Content::read(&real)? else { continue };
        let is_old = step.old_content(destination)?.is_some_and(|old| old.fingerprint() == now.fingerprint());
        if !is_old && !journal.stamp.is_some_and(|stamp| stamp.is_on(&real)) {
            return Ok(true);
        }
    }
    Ok(false)
}

/// Whether a file of the lock is gone as planned, with nothing to show that the apply removed it.
fn has_lost_lock_file(journal: &Journal, destination: &Destination) -> bool {
    let seems_taken = |step: &Step| seems_taken(step, journal, destination);
    let (of_lock, others): (Vec<_>, Vec<_>) = journal.steps.iter().partition(|step| destination.is_lock(&step.path));
    let has_lost_one = of_lock.iter().any(|step| step.after.is_none() && seems_taken(step));
    // The lock is written last, so the apply cannot have got there while an earlier step is still open.
    let is_out_of_turn = !others.into_iter().all(seems_taken);
    let is_complete_removal = is_removal_of_all(journal, destination) && journal.steps.iter().all(seems_taken);
    has_lost_one && (is_out_of_turn || is_complete_removal)
}
