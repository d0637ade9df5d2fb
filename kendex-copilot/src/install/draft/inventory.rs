//! What the lock lists, compared with the disk alone.

use std::collections::BTreeMap;
use std::path::PathBuf;

use super::assessment::Assessment;
use super::document::Document;
use super::shared::{hash, was_written_for};
use crate::install::outcome::{InstallItem, InstallState};
use crate::render::{DeclarationKind, native};
use crate::scope::{DISABLED, is_cache};
use crate::write::{Destination, LockFiles, LockedItem, Snapshot, refusal_of};
use crate::{Diagnostic, DiagnosticCode, Result, Value};

/// The items of every owner, by kind and name. None is judged as live yet.
pub(crate) fn installed_items(snapshot: &Snapshot) -> Result<Vec<InstallItem>> {
    let mut documents = BTreeMap::new();
    let mut items = Vec::new();
    for record in LockFiles::read(snapshot)?.lock.items.into_values() {
        let mut assessment = Assessment::new(false, InstallState::Current, Vec::new());
        let compared = compare_files(&record, snapshot, &mut assessment).and_then(|()| {
            let Some(place) = record.shared_file(snapshot.destination.scope) else { return Ok(()) };
            let document = documents.entry(place).or_insert_with(|| Document::open(place, snapshot));
            let now = document.as_ref().map_err(Clone::clone)?.entry(record.kind, &record.name);
            compare_entry(&record, now, snapshot.destination.path(place), &mut assessment);
            Ok(())
        });
        if let Err(cause) = compared {
            assessment.refuse(cause);
        }
        let (enabled, paths) = (is_enabled(&record), paths(&record, snapshot.destination));
        let item = assessment.into_item((record.kind, record.name), enabled, paths, Some(record.owner));
        items.push(InstallItem { blocked: false, ..item });
    }
    snapshot.check_budget()?;
    Ok(items)
}

/// The shared file with the item's entry, then its own files, the main one first.
pub(super) fn paths(record: &LockedItem, destination: &Destination) -> Vec<PathBuf> {
    let mut places: Vec<_> = record.files.keys().map(String::as_str).collect();
    let is_main = |place: &str| is_loaded(record.kind, place.strip_suffix(DISABLED).unwrap_or(place));
    places.sort_by_key(|place| (!is_main(place), place.matches('/').count()));
    record.shared_file(destination.scope).into_iter().chain(places).map(|place| destination.path(place)).collect()
}

/// The files that an item only needs may have any name.
fn is_loaded(kind: DeclarationKind, place: &str) -> bool {
    let is_in = |folder| place.split('/').take(2).any(|part| part == folder);
    let is_support = match kind {
        DeclarationKind::Agent => !is_in(native::AGENTS),
        DeclarationKind::Hook => !is_in(native::HOOKS),
        _ => kind.is_server(),
    };
    !is_support && native::is_loaded(kind, place)
}

fn is_enabled(record: &LockedItem) -> bool {
    let is_switched_off =
        |place: &String| place.strip_suffix(DISABLED).is_some_and(|enabled| is_loaded(record.kind, enabled));
    let Some(entry) = &record.entry else {
        return record.files.keys().any(|place| is_loaded(record.kind, place))
            && !record.files.keys().any(is_switched_off);
    };
    let off = record.kind.is_switch().then_some(Value::Bool(false));
    entry.hash != hash(record.kind, off.as_ref())
}

fn compare_files(record: &LockedItem, snapshot: &Snapshot, assessment: &mut Assessment) -> Result<(), Diagnostic> {
    let destination = snapshot.destination;
    for place in record.files.keys().filter(|place| !is_cache(place)) {
        let now = destination.real_path(place).and_then(|real| snapshot.read(place, &real)).map_err(refusal_of)?;
        match now {
            Some(now) if record.wrote_file(place, &now.fingerprint()) => {}
            now => note_drift(now.is_some(), destination.path(place), assessment),
        }
    }
    Ok(())
}

fn compare_entry(record: &LockedItem, now: Option<&Value>, path: PathBuf, assessment: &mut Assessment) {
    if !was_written_for(record, now) {
        note_drift(now.is_some() || record.kind == DeclarationKind::BuiltInMcpServer, path, assessment);
    }
}

fn note_drift(is_there: bool, path: PathBuf, assessment: &mut Assessment) {
    let (state, code, message) = match is_there {
        true => (InstallState::Edited, DiagnosticCode::HandEdited, "what was installed here was edited by hand"),
        false => (InstallState::Missing, DiagnosticCode::MissingPath, "what was installed here is gone"),
    };
    assessment.diagnostics.push(Diagnostic::warning(code, message).in_file(path));
    assessment.note(state);
}
