//! Compares the files that belong to one item with what is wanted and with what the lock recorded.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

use super::assessment::Assessment;
use super::wanted::Wanted;
use crate::diagnostic::quoted;
use crate::files::{Disk, FileKind, FileSystem};
use crate::install::outcome::InstallState;
use crate::render::{InstallFile, InstallScope};
use crate::scope::{DISABLED, is_cache};
use crate::write::{
    Content, EXECUTABLE, FileChange, LockedItem, PLAIN, Snapshot, Writing, folders_above, refusal_of, refuse_read_only,
};
use crate::{Diagnostic, DiagnosticCode};

/// What stays of a rendered global hook file that has lost its hooks.
const EMPTY_HOOK_FILE: &str = "{\n  \"version\": 1,\n  \"hooks\": {}\n}\n";

/// One real file of an item, as it is wanted, as it was installed, and as it is.
#[derive(Default)]
struct Slot {
    place: String,
    real: PathBuf,
    wanted: Option<Content>,
    /// The fingerprint that it was installed with.
    recorded: Option<String>,
    now: Option<Content>,
    /// The fingerprint to record in place of the wanted content's.
    carried: Option<String>,
    /// Whether a removal leaves [`EMPTY_HOOK_FILE`] here.
    is_global_hook_file: bool,
}

#[derive(Default)]
pub(super) struct Owned {
    pub(super) changes: Vec<FileChange>,
    /// What the lock should record once the changes are made.
    pub(super) files: BTreeMap<String, String>,
}

/// `owners_files` has the fingerprint of each file of the owner's, which one item may share with another or take over.
/// `other_owners` has the owner of every other installed file.
pub(super) fn compare(
    wanted: Option<&Wanted>,
    recorded: Option<&LockedItem>,
    owners_files: &HashMap<String, String>,
    other_owners: &HashMap<String, String>,
    snapshot: &Snapshot,
    assessment: &mut Assessment,
) -> Result<Owned, Diagnostic> {
    let mut slots = slots(wanted.map_or(&[], |wanted| &wanted.files), recorded, snapshot)?;
    for slot in slots.iter_mut().filter(|slot| slot.recorded.is_none()) {
        slot.recorded = owners_files.get(&slot.place).cloned();
    }
    carry_edits_through_renames(&mut slots);
    let mut owned = Owned::default();
    for mut slot in slots {
        let now = slot.now.as_ref().map(Content::fingerprint);
        let target = slot.wanted.as_ref().map(Content::fingerprint);

        // A file that was there already, just as it is wanted, stays its author's unless it is taken over.
        if slot.recorded.is_none() && now == target && !assessment.overwrite {
            continue;
        }
        if let Some(fingerprint) = slot.carried.take().or(target.clone()) {
            owned.files.insert(slot.place.clone(), fingerprint);
        }
        let is_as_wanted = now == target && !slot.cannot_run();
        let is_gone_already = target.is_none() && slot.is_vacant();
        if is_as_wanted || is_gone_already {
            continue;
        }

        refuse_read_only(&slot.real)?;
        // An earlier release shipped caches, and a tool that rewrites one has made no hand edit.
        let is_old_cache = target.is_none() && is_cache(&slot.place);
        let is_ours = slot.is_vacant() || now == slot.recorded || now == target || is_old_cache;
        let path = snapshot.destination.path(&slot.place);
        match (is_ours, slot.recorded.is_some()) {
            (true, true) if slot.is_vacant() => assessment.note(InstallState::Missing),
            (true, _) if recorded.is_none() => assessment.note(InstallState::Missing),
            (true, _) => assessment.note(InstallState::Stale),
            (false, true) => assessment.conflict(InstallState::Edited, "the file was edited by hand", path),
            (false, false) => {
                let message = match other_owners.get(&slot.place) {
                    Some(owner) => format!("the owner {} has installed a different file here", quoted(owner)),
                    None => "no install wrote the file that is here".into(),
                };
                assessment.conflict(InstallState::Unmanaged, &message, path)
            }
        }
        let changes = if is_ours || assessment.overwrite { &mut owned.changes } else { &mut assessment.withheld };
        changes.push(slot.into_change(is_ours));
    }
    Ok(owned)
}

impl Slot {
    /// Whether nothing is there that anyone would miss.
    fn is_vacant(&self) -> bool {
        self.now.as_ref().is_none_or(|now| self.is_global_hook_file && now.bytes == EMPTY_HOOK_FILE.as_bytes())
    }

    /// Whether a script has lost its executable bit, or has got line ends that a shell chokes on.
    fn cannot_run(&self) -> bool {
        let (Some(wanted), Some(now)) = (&self.wanted, &self.now) else { return false };
        wanted.is_executable() && ((cfg!(unix) && !now.is_executable()) || now.bytes != wanted.bytes)
    }

    fn into_change(self, is_ours: bool) -> FileChange {
        let to_trash = match (is_ours, &self.wanted) {
            (false, _) => Some(Writing::NewDurable),
            (true, None) => Some(Writing::New),
            (true, Some(_)) => None,
        };
        let emptied = self.is_global_hook_file.then(|| Content { bytes: EMPTY_HOOK_FILE.into(), mode: PLAIN });
        let mut after = self.wanted.or(emptied);
        if let (Some(after), Some(now)) = (&mut after, &self.now) {
            after.mode = if after.is_executable() { with_run_bits(now.mode) } else { now.mode };
        }
        FileChange { place: self.place, real: self.real, before: self.now, after, to_trash }
    }
}

/// A mode that lets the owner run the file, and also the group and others if they may read it.
fn with_run_bits(mode: u32) -> u32 {
    mode | 0o100 | (mode & 0o044) >> 2
}

/// One slot for each real file, so that two skills folders that are links to one another count once.
fn slots(wanted: &[InstallFile], recorded: Option<&LockedItem>, snapshot: &Snapshot) -> Result<Vec<Slot>, Diagnostic> {
    let destination = snapshot.destination;
    let mut slots = BTreeMap::<PathBuf, Slot>::new();
    for (place, fingerprint) in recorded.iter().flat_map(|item| &item.files) {
        let slot = slots.entry(destination.real_path(place).map_err(refusal_of)?).or_default();
        (slot.place, slot.recorded) = (place.clone(), Some(fingerprint.clone()));
    }
    for file in wanted {
        let slot = slots.entry(destination.real_path(&file.path).map_err(refusal_of)?).or_default();
        (slot.place, slot.wanted) = (file.path.clone(), Some(content_of(file)?));
    }

    let mut contents = Vec::new();
    for (real, slot) in &slots {
        contents.push(match snapshot.read(&slot.place, real) {
            Ok(content) => content,
            Err(_) if is_blocked_by_own_files(&slot.place, real, &slots, snapshot) => None,
            Err(error) => return Err(refusal_of(error)),
        });
    }
    let complete = |((real, mut slot), now): ((PathBuf, Slot), Option<Content>)| {
        // After a merge, the file may be the one that the other branch installed.
        if let Some(item) = recorded.filter(|item| !item.other_hashes.is_empty()) {
            let found = now.as_ref().map(Content::fingerprint);
            slot.recorded = found.filter(|found| item.wrote_file(&slot.place, found)).or(slot.recorded);
        }
        let is_global_hook_file = destination.scope == InstallScope::Global
            && destination.is_hook_file(&slot.place)
            && !recorded.is_some_and(|item| item.native);
        Slot { real, now, is_global_hook_file, ..slot }
    };
    Ok(slots.into_iter().zip(contents).map(complete).collect())
}

/// Whether a file of the item has become a folder or the reverse, and all that is in the way is going anyway.
fn is_blocked_by_own_files(place: &str, real: &Path, slots: &BTreeMap<PathBuf, Slot>, snapshot: &Snapshot) -> bool {
    let is_going = |place: &str, real: &Path| {
        slots.get(real).is_some_and(|slot| slot.wanted.is_none()) || snapshot.is_rolled_back(place)
    };
    let mut above = folders_above(place).rev().zip(real.ancestors().skip(1));
    if let Some((place, file)) = above.find(|(_, real)| real.is_file()) {
        return is_going(place, file);
    }
    let mut folders = vec![(place.to_owned(), real.to_owned())];
    while let Some((place, folder)) = folders.pop() {
        let Ok(entries) = Disk.list(&folder) else { return false };
        for (name, kind) in entries {
            let (place, real) = (format!("{place}/{}", name.to_string_lossy()), folder.join(name));
            if kind == FileKind::Directory {
                folders.push((place, real));
            } else if !is_going(&place, &real) {
                return false;
            }
        }
    }
    true
}

fn content_of(file: &InstallFile) -> Result<Content, Diagnostic> {
    let malformed = || Diagnostic::error(DiagnosticCode::InvalidEncoding, format!("{} is not base64", file.path));
    let mode = if file.executable { EXECUTABLE } else { PLAIN };
    Ok(Content { bytes: file.to_bytes().ok_or_else(malformed)?, mode })
}

/// Disabling and enabling rename the file as it is, so that a hand edit neither stops them nor is lost.
fn carry_edits_through_renames(slots: &mut [Slot]) {
    let by_place: BTreeMap<_, _> = slots.iter().enumerate().map(|(at, slot)| (slot.place.clone(), at)).collect();
    for (place, &from) in &by_place {
        let renamed = place.strip_suffix(DISABLED).map_or_else(|| format!("{place}{DISABLED}"), String::from);
        if let Some(&to) = by_place.get(&renamed)
            && let Ok([old, new]) = slots.get_disjoint_mut([from, to])
        {
            carry_edit(old, new);
        }
    }
}

fn carry_edit(old: &mut Slot, new: &mut Slot) {
    let (Some(on_disk), Some(wanted)) = (&old.now, &new.wanted) else { return };
    let is_only_renamed = old.wanted.is_none() && new.now.is_none() && old.recorded == Some(wanted.fingerprint());
    if is_only_renamed {
        // The lock keeps the declared fingerprint, so that the edit still shows as one under the new name.
        new.carried = old.recorded.replace(on_disk.fingerprint());
        new.wanted = Some(on_disk.clone());
    }
}
