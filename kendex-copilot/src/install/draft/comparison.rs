//! Compares the items of one request with the disk and the lock, one by one.

use std::collections::BTreeSet;
use std::path::PathBuf;

use super::assessment::Assessment;
use super::owned;
use super::shared::SharedFiles;
use super::wanted::{self, Wanted};
use crate::install::disk::{FileChange, ItemKey, Lock, LockedItem, Snapshot, obstacle, refuse_read_only};
use crate::install::outcome::{InstallItem, InstallState};
use crate::install::request::InstallRequest;
use crate::render::DeclarationKind;
use crate::{CliVersion, Diagnostic, Result};

pub(super) struct Comparison<'a> {
    request: &'a InstallRequest,
    snapshot: &'a Snapshot<'a>,
    /// Brought up to date item by item.
    lock: Lock,
    shared: SharedFiles<'a>,
    changes: Vec<FileChange>,
    /// Why the lock cannot be written, which blocks every item that would change it.
    lock_obstacle: Option<Diagnostic>,
}

impl<'a> Comparison<'a> {
    pub(super) fn new(
        request: &'a InstallRequest,
        snapshot: &'a Snapshot,
        lock: Lock,
        cli_version: CliVersion,
    ) -> Self {
        let destination = snapshot.destination;
        let lock_obstacle = [destination.lock_file(), destination.records_folder()].iter().find_map(|place| {
            destination.real_path(place).map_err(obstacle).and_then(|real| refuse_read_only(&real)).err()
        });
        let shared = SharedFiles::new(snapshot, cli_version);
        Self { request, snapshot, lock, shared, changes: Vec::new(), lock_obstacle }
    }

    /// Compares one item, which is an orphan if nothing is wanted, and takes its changes unless it is blocked.
    pub(super) fn item(&mut self, key: ItemKey, declared: Option<Wanted>) -> InstallItem {
        let state = match &declared {
            None => InstallState::Orphaned,
            Some(wanted) if wanted.is_refused() => InstallState::Refused,
            Some(wanted) if wanted.is_unsupported() && !self.lock.items.contains_key(&key) => InstallState::Unsupported,
            Some(_) => InstallState::Current,
        };
        let paths = self.paths(&key, declared.as_ref());
        let diagnostics = declared.as_ref().map(|wanted| wanted.diagnostics.clone()).unwrap_or_default();
        let mut assessment = Assessment { overwrite: self.request.overwrite, state, diagnostics };
        if !matches!(state, InstallState::Refused | InstallState::Unsupported)
            && let Err(cause) = self.compare(&key, declared.as_ref(), &mut assessment)
        {
            assessment.refuse(cause);
        }
        InstallItem {
            kind: key.0,
            name: key.1,
            state: assessment.state,
            blocked: assessment.is_blocked(),
            enabled: declared.is_some_and(|wanted| wanted.enabled),
            paths,
            live: false,
            reason: None,
            hides: Vec::new(),
            diagnostics: assessment.diagnostics,
        }
    }

    /// The changes of all items that are not blocked, and the lock that records them.
    pub(super) fn finish(mut self) -> Result<(Vec<FileChange>, Lock)> {
        self.changes.extend(self.shared.finish(&mut self.lock)?);
        Ok((self.changes, self.lock))
    }

    fn paths(&self, key: &ItemKey, declared: Option<&Wanted>) -> Vec<PathBuf> {
        let destination = self.snapshot.destination;
        match (key.0.shared_file(destination.scope), declared) {
            (Some(file), _) => vec![destination.path(file)],
            (None, Some(wanted)) => wanted.files.iter().map(|file| destination.path(&file.path)).collect(),
            (None, None) => self.lock.items[key].files.keys().map(|place| destination.path(place)).collect(),
        }
    }

    fn compare(
        &mut self,
        key: &ItemKey,
        declared: Option<&Wanted>,
        assessment: &mut Assessment,
    ) -> Result<(), Diagnostic> {
        self.check_owner(key, declared.is_some(), assessment)?;
        let recorded = self.lock.items.get(key);
        let wanted_files = declared.map_or(&[][..], |wanted| &wanted.files);
        let owned = owned::compare(wanted_files, recorded, self.snapshot, assessment)?;
        let entry = self.shared.compare(key, declared, recorded, assessment)?;
        if assessment.is_blocked() {
            return Ok(());
        }

        let next_record = (!owned.files.is_empty() || entry.record.is_some()).then(|| LockedItem {
            kind: key.0,
            name: key.1.clone(),
            owner: self.request.owner.clone(),
            files: owned.files,
            entry: entry.record,
            other_hashes: BTreeSet::new(),
        });
        if let Some(cause) = self.lock_obstacle.as_ref().filter(|_| next_record.as_ref() != recorded) {
            return Err(cause.clone());
        }
        self.changes.extend(owned.changes);
        if let Some(change) = entry.change {
            self.shared.accept(change);
        }
        match next_record {
            Some(record) => self.lock.items.insert(key.clone(), record),
            None => self.lock.items.remove(key),
        };
        Ok(())
    }

    fn check_owner(&self, key: &ItemKey, is_declared: bool, assessment: &mut Assessment) -> Result<(), Diagnostic> {
        let (destination, (kind, name)) = (self.snapshot.destination, key);
        let of_another = |key: &ItemKey| self.lock.items.get(key).filter(|item| item.owner != self.request.owner);
        if let Some(other) = of_another(key) {
            let message = format!("the {kind} `{name}` belongs to the owner {:.200?}", other.owner);
            assessment.conflict(InstallState::Unmanaged, &message, destination.path(&destination.lock_file()));
        }
        // `disabledMcpServers` goes by name alone, so the switch of a built-in server would hit that server too.
        let is_built_in_switch = *kind == DeclarationKind::BuiltInMcpServer && is_declared;
        if is_built_in_switch && of_another(&(DeclarationKind::McpServer, name.clone())).is_some() {
            return Err(wanted::declared_elsewhere(name));
        }
        Ok(())
    }
}
