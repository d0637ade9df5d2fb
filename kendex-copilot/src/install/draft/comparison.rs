//! Compares the items of one request with the disk and the lock, one by one.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::PathBuf;

use super::assessment::Assessment;
use super::shared::SharedDocuments;
use super::wanted::{self, Wanted};
use super::{inventory, owned};
use crate::install::outcome::{InstallItem, InstallState};
use crate::install::request::InstallRequest;
use crate::render::DeclarationKind;
use crate::write::{FileChange, ItemKey, Lock, LockedItem, Snapshot, refusal_of, refuse_read_only};
use crate::{Diagnostic, Result};

pub(super) struct Comparison<'a> {
    request: &'a InstallRequest,
    snapshot: &'a Snapshot<'a>,
    /// Brought up to date item by item.
    lock: Lock,
    shared: SharedDocuments<'a>,
    /// The fingerprint of each file that the owner has installed, by place.
    owners_files: HashMap<String, String>,
    /// The owner of every other installed file, by place.
    other_owners: HashMap<String, String>,
    writes: Vec<FileChange>,
    /// The fingerprint that each of those files gets, by place.
    rewritten: HashMap<String, String>,
    /// Of the files that an item no longer has. Another item may still have one.
    removals: Vec<FileChange>,
    /// Why the lock cannot be written, which blocks every item that would change it.
    lock_obstacle: Option<Diagnostic>,
    pub(super) withheld: HashMap<ItemKey, Vec<FileChange>>,
}

impl<'a> Comparison<'a> {
    pub(super) fn new(
        request: &'a InstallRequest,
        snapshot: &'a Snapshot,
        lock: Lock,
        shared: SharedDocuments<'a>,
    ) -> Self {
        let destination = snapshot.destination;
        let lock_obstacle = [destination.lock_file(), destination.records_folder()].iter().find_map(|place| {
            destination.real_path(place).map_err(refusal_of).and_then(|real| refuse_read_only(&real)).err()
        });
        let owners_items = lock.items.values().filter(|item| item.owner == request.owner);
        let owners_files = owners_items.flat_map(|item| item.files.clone()).collect();
        let others = lock.items.values().filter(|item| item.owner != request.owner);
        let other_owners =
            others.flat_map(|item| item.files.keys().map(|place| (place.clone(), item.owner.clone()))).collect();
        Self {
            request,
            snapshot,
            lock,
            shared,
            owners_files,
            other_owners,
            writes: Vec::new(),
            rewritten: HashMap::new(),
            removals: Vec::new(),
            lock_obstacle,
            withheld: HashMap::new(),
        }
    }

    /// Compares one item, which is an orphan if nothing is wanted, and takes its changes unless it is blocked.
    pub(super) fn item(&mut self, key: ItemKey, declared: Option<Wanted>) -> InstallItem {
        let state = match &declared {
            None => InstallState::Orphaned,
            Some(wanted) if wanted.is_refused() => InstallState::Refused,
            Some(wanted) if wanted.read_at.is_some() => InstallState::AlreadyRead,
            Some(wanted) if wanted.is_unsupported() && !self.lock.items.contains_key(&key) => InstallState::Unsupported,
            Some(_) => InstallState::Current,
        };
        let paths = self.paths(&key, declared.as_ref());
        let owner = self.lock.items.get(&key).map(|item| item.owner.clone());
        let diagnostics = declared.as_ref().map(|wanted| wanted.diagnostics.clone()).unwrap_or_default();
        let mut assessment = Assessment::new(self.request.overwrite, state, diagnostics);
        if !matches!(state, InstallState::Refused | InstallState::Unsupported | InstallState::AlreadyRead)
            && let Err(cause) = self.compare(&key, declared.as_ref(), &mut assessment)
        {
            assessment.refuse(cause);
        }
        if assessment.is_blocked() {
            self.withheld.insert(key.clone(), std::mem::take(&mut assessment.withheld));
        }
        assessment.into_item(key, declared.is_some_and(|wanted| wanted.enabled), paths, owner)
    }

    /// The changes of all items that are not blocked, and the lock that records them.
    pub(super) fn finish(mut self) -> Result<(Vec<FileChange>, Lock)> {
        let mut changes = self.settle_common_files();
        changes.extend(self.shared.finish(&mut self.lock)?);
        Ok((changes, self.lock))
    }

    /// A file that several items have is written once, for all of them, and goes with the last.
    fn settle_common_files(&mut self) -> Vec<FileChange> {
        let mut listed = HashSet::new();
        for item in self.lock.items.values_mut() {
            let is_owners = item.owner == self.request.owner;
            for (place, fingerprint) in &mut item.files {
                if let Some(newest) = self.rewritten.get(place).filter(|_| is_owners) {
                    fingerprint.clone_from(newest);
                }
                listed.insert(place.as_str());
            }
        }
        let mut changed = HashSet::new();
        let unlisted = self.removals.drain(..).filter(|removal| !listed.contains(removal.place.as_str()));
        self.writes.drain(..).chain(unlisted).filter(|change| changed.insert(change.place.clone())).collect()
    }

    fn paths(&self, key: &ItemKey, declared: Option<&Wanted>) -> Vec<PathBuf> {
        let destination = self.snapshot.destination;
        match declared {
            Some(Wanted { read_at: Some(source), .. }) => vec![source.clone()],
            Some(wanted) => {
                let own_files = wanted.files.iter().map(|file| file.path.as_str());
                self.shared.place_for(key.0).into_iter().chain(own_files).map(|place| destination.path(place)).collect()
            }
            None => inventory::paths(&self.lock.items[key], destination),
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
        let owned =
            owned::compare(declared, recorded, &self.owners_files, &self.other_owners, self.snapshot, assessment)?;
        let entry = self.shared.compare(key, declared, recorded, assessment)?;
        if assessment.is_blocked() {
            return Ok(());
        }

        let next_record = (!owned.files.is_empty() || entry.record.is_some()).then(|| LockedItem {
            kind: key.0,
            name: key.1.clone(),
            owner: self.request.owner.clone(),
            native: declared.is_some_and(|wanted| wanted.is_native),
            files: owned.files,
            entry: entry.record,
            other_hashes: BTreeSet::new(),
        });
        if let Some(cause) = self.lock_obstacle.as_ref().filter(|_| next_record.as_ref() != recorded) {
            return Err(cause.clone());
        }
        for change in owned.changes {
            match next_record.as_ref().and_then(|record| record.files.get(&change.place)) {
                Some(fingerprint) => {
                    self.rewritten.insert(change.place.clone(), fingerprint.clone());
                    self.writes.push(change);
                }
                None => self.removals.push(change),
            }
        }
        self.shared.accept(entry.changes);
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
