//! Compares the files that belong to one item with what is wanted and with what the lock recorded.

use std::collections::BTreeMap;
use std::path::PathBuf;

use super::InstallState;
use super::content::{self, Content, Writing};
use super::draft::{Edit, Finding};
use super::layout::below;
use super::snapshot::{Snapshot, obstacle};
use crate::render::{DISABLED, InstallFile, InstallScope};
use crate::{Diagnostic, DiagnosticCode};

/// What stays of a global hook file that has lost its hooks.
const EMPTY_HOOK_FILE: &str = "{\n  \"version\": 1,\n  \"hooks\": {}\n}\n";

struct Slot {
    place: String,
    real: PathBuf,
    wanted: Option<Content>,
    recorded: Option<String>,
    now: Option<Content>,
    /// The fingerprint to record in place of the wanted content's.
    carried: Option<String>,
}

#[derive(Default)]
pub(super) struct Owned {
    pub(super) edits: Vec<Edit>,
    /// What the lock should record once the edits are made.
    pub(super) files: BTreeMap<String, String>,
}

pub(super) fn compare(
    wanted: &[InstallFile],
    recorded: Option<&BTreeMap<String, String>>,
    snapshot: &Snapshot,
    finding: &mut Finding,
) -> Result<Owned, Diagnostic> {
    let mut slots = slots(wanted, recorded, snapshot)?;
    carry_edits_through_renames(&mut slots);
    let mut owned = Owned::default();
    for mut slot in slots {
        let now = slot.now.as_ref().map(Content::fingerprint);
        let target = slot.wanted.as_ref().map(Content::fingerprint);
        let is_global_hook_file = snapshot.layout.scope == InstallScope::Global
            && below(&slot.place, InstallScope::Global.hooks_folder()).is_some_and(|name| name.ends_with(".json"));
        let is_vacant =
            slot.now.as_ref().is_none_or(|now| is_global_hook_file && now.bytes == EMPTY_HOOK_FILE.as_bytes());

        // A file that was there already, just as it is wanted, stays its author's unless it is taken over.
        let is_claimed = slot.recorded.is_some() || now != target || finding.overwrite;
        if let Some(fingerprint) = slot.carried.take().or(target.clone()).filter(|_| is_claimed) {
            owned.files.insert(slot.place.clone(), fingerprint);
        }
        if (now == target && !(is_claimed && cannot_run(&slot))) || (is_vacant && target.is_none()) {
            continue;
        }
        let path = snapshot.layout.path(&slot.place);
        let is_ours = is_vacant || now == slot.recorded || now == target;
        match (is_ours, slot.recorded.is_some()) {
            (true, true) if is_vacant => finding.note(InstallState::Missing),
            (true, _) => finding.note(if recorded.is_some() { InstallState::Stale } else { InstallState::Missing }),
            (false, true) => finding.conflict(InstallState::Edited, "the file was edited by hand", path),
            (false, false) => finding.conflict(InstallState::Unmanaged, "no install wrote the file that is here", path),
        }
        let to_trash = if is_ours { target.is_none().then_some(Writing::New) } else { Some(Writing::NewDurable) };
        let emptied = || Content { bytes: EMPTY_HOOK_FILE.into(), mode: content::PLAIN };
        let mut after = slot.wanted.or_else(|| is_global_hook_file.then(emptied));
        if let (Some(after), Some(now)) = (&mut after, &slot.now) {
            after.mode = if after.is_executable() { now.mode | 0o100 | (now.mode & 0o044) >> 2 } else { now.mode };
        }
        owned.edits.push(Edit { place: slot.place, real: slot.real, before: slot.now, after, to_trash });
    }
    Ok(owned)
}

/// One slot for each real file, so that two skills folders that are links to one another count once.
fn slots(
    wanted: &[InstallFile],
    recorded: Option<&BTreeMap<String, String>>,
    snapshot: &Snapshot,
) -> Result<Vec<Slot>, Diagnostic> {
    let old = recorded.into_iter().flatten().map(|(place, fingerprint)| (place, Some(fingerprint), None));
    let mut slots = BTreeMap::<PathBuf, Slot>::new();
    for (place, fingerprint, file) in old.chain(wanted.iter().map(|file| (&file.path, None, Some(file)))) {
        let real = snapshot.layout.real_path(place).map_err(obstacle)?;
        let (recorded, now) = match slots.remove(&real) {
            Some(seen) => (seen.recorded, seen.now),
            None => (fingerprint.cloned(), snapshot.read(place, &real).map_err(obstacle)?),
        };
        let wanted = file.map(content_of).transpose()?;
        slots.insert(real.clone(), Slot { place: place.clone(), real, wanted, recorded, now, carried: None });
    }
    Ok(slots.into_values().collect())
}

fn content_of(file: &InstallFile) -> Result<Content, Diagnostic> {
    let malformed = || Diagnostic::error(DiagnosticCode::InvalidEncoding, format!("{} is not base64", file.path));
    let mode = if file.executable { content::EXECUTABLE } else { content::PLAIN };
    Ok(Content { bytes: file.to_bytes().ok_or_else(malformed)?, mode })
}

/// Whether a script has lost its executable bit, or has got line ends that a shell chokes on.
fn cannot_run(slot: &Slot) -> bool {
    let (Some(wanted), Some(now)) = (&slot.wanted, &slot.now) else { return false };
    wanted.is_executable() && ((cfg!(unix) && !now.is_executable()) || now.bytes != wanted.bytes)
}

/// Disabling and enabling rename the file as it is, so that a hand edit neither stops them nor is lost.
fn carry_edits_through_renames(slots: &mut [Slot]) {
    let by_place: BTreeMap<_, _> = slots.iter().enumerate().map(|(at, slot)| (slot.place.clone(), at)).collect();
    for (place, &from) in &by_place {
        let renamed = place.strip_suffix(DISABLED).map_or_else(|| format!("{place}{DISABLED}"), String::from);
        let Some(Ok([old, new])) = by_place.get(&renamed).map(|&to| slots.get_disjoint_mut([from, to])) else {
            continue;
        };
        let (Some(now), None, None, Some(wanted)) = (&old.now, &old.wanted, &new.now, &new.wanted) else { continue };
        if old.recorded == Some(wanted.fingerprint()) {
            new.carried = old.recorded.replace(now.fingerprint());
            new.wanted = Some(now.clone());
        }
    }
}
