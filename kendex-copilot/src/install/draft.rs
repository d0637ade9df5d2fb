//! Works out every edit that a request needs, and the state of each item. It writes nothing.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use super::content::{self, Content, Writing};
use super::layout::{Layout, below, folders_above};
use super::lock::{Lock, LockedItem};
use super::shared::SharedFiles;
use super::snapshot::Snapshot;
use super::wanted::{self, ItemKey, Wanted};
use super::{InstallItem, InstallRequest, InstallState, owned, stored};
use crate::render::DeclarationKind;
use crate::{CliVersion, Diagnostic, DiagnosticCode, Result, Severity, limits};

/// One file to create, replace or remove.
pub(super) struct Edit {
    pub(super) place: String,
    pub(super) real: PathBuf,
    pub(super) before: Option<Content>,
    pub(super) after: Option<Content>,
    /// How a copy of `before` is written to the trash, if one is.
    pub(super) to_trash: Option<Writing>,
}

pub(super) struct Draft {
    pub(super) items: Vec<InstallItem>,
    /// In the order in which to make them.
    pub(super) edits: Vec<Edit>,
    /// Outermost first.
    pub(super) new_folders: Vec<String>,
    /// Folders that installs created and no longer need, outermost first.
    pub(super) emptied_folders: Vec<String>,
    /// What the rollback of an interrupted apply will put back first, if there is one.
    pub(super) restored: Option<BTreeMap<String, Option<Content>>>,
}

/// What the comparison of one item has found so far.
pub(super) struct Finding {
    pub(super) overwrite: bool,
    state: InstallState,
    diagnostics: Vec<Diagnostic>,
}

impl Finding {
    pub(super) fn note(&mut self, state: InstallState) {
        self.state = std::cmp::max_by_key(self.state, state, |state| state.gravity());
    }

    /// Something that only `overwrite` may replace.
    pub(super) fn conflict(&mut self, state: InstallState, message: &str, path: PathBuf) {
        let code = if state == InstallState::Edited { DiagnosticCode::HandEdited } else { DiagnosticCode::Unmanaged };
        let found = if self.overwrite {
            Diagnostic::warning(code, format!("{message}; it is overwritten, and a copy goes to the trash"))
        } else {
            Diagnostic::error(code, message).with_fix("Undo it, move it away, or ask to overwrite it.")
        };
        self.diagnostics.push(found.in_file(path));
        self.note(state);
    }

    fn refuse(&mut self, cause: Diagnostic) {
        self.diagnostics.push(cause);
        self.note(InstallState::Refused);
    }

    pub(super) fn is_blocked(&self) -> bool {
        self.diagnostics.iter().any(|found| found.severity == Severity::Error)
    }
}

impl Draft {
    pub(super) fn new(request: &InstallRequest, layout: &Layout, cli_version: CliVersion) -> Result<Self> {
        let snapshot = Snapshot::new(layout)?;
        let lock_path = layout.real_path(&layout.lock_file())?;
        let lock_content = snapshot.read(&layout.lock_file(), &lock_path)?;
        let lock = lock_content.as_ref().map_or(Ok(Lock::empty()), |content| Lock::decode(&content.bytes, layout))?;
        let wanted = wanted::render_all(request, layout, cli_version)?;

        let locked = lock.items.iter().map(|item| ((item.kind, item.name.clone()), item.clone())).collect();
        let shared = SharedFiles::new(&snapshot);
        let mut comparison = Comparison { request, snapshot: &snapshot, locked, shared, edits: Vec::new() };
        let is_orphan =
            |(key, item): &(&ItemKey, &LockedItem)| item.owner == request.owner && !wanted.contains_key(*key);
        let orphans: Vec<_> = comparison.locked.iter().filter(is_orphan).map(|(key, _)| (key.clone(), None)).collect();
        let declared = wanted.into_iter().map(|(key, wanted)| (key, Some(wanted)));
        let items = declared.chain(orphans).map(|(key, wanted)| comparison.item(key, wanted)).collect();
        snapshot.check_budget()?;

        let Comparison { locked, shared, mut edits, .. } = comparison;
        let mut next = Lock::empty();
        next.items = locked.into_values().collect();
        next.containers = lock.containers.clone();
        edits.extend(shared.finish(&mut next)?);
        // A running session must never find a hook registered without its script.
        let is_hook_file =
            |place: &str| below(place, layout.scope.hooks_folder()).is_some() && place.ends_with(".json");
        edits.sort_by_key(|edit| if is_hook_file(&edit.place) { 1 } else { 2 * u8::from(edit.after.is_none()) });

        let (new_folders, emptied_folders) = track_folders(&edits, &lock, &mut next, layout);
        if next != lock {
            let mode = lock_content.as_ref().map_or(content::PLAIN, |old| old.mode);
            let after = (!next.items.is_empty()).then_some(Content { bytes: stored::encode(&next)?, mode });
            let is_too_large = after.as_ref().is_some_and(|after| after.bytes.len() as u64 > limits::FILE_BYTES);
            if is_too_large || next.size().max(next.folders.len()) > limits::INSTALL_FILES {
                return Err(wanted::too_much());
            }
            edits.push(Edit {
                place: layout.lock_file(),
                real: lock_path,
                before: lock_content,
                after,
                to_trash: None,
            });
        }
        Ok(Self { items, edits, new_folders, emptied_folders, restored: snapshot.restored })
    }
}

/// Records in `next` the folders that installs created and still use. Returns the new ones, and those now unused.
fn track_folders(edits: &[Edit], lock: &Lock, next: &mut Lock, layout: &Layout) -> (Vec<String>, Vec<String>) {
    let lock_file = (!next.items.is_empty()).then(|| layout.lock_file());
    let created = edits.iter().filter(|edit| edit.after.is_some()).map(|edit| &edit.place).chain(&lock_file);
    let needed: BTreeSet<_> = created.flat_map(|place| folders_above(place)).collect();
    let new: Vec<String> = needed.into_iter().filter(|place| !layout.path(place).exists()).map(Into::into).collect();

    let files = next.items.iter().flat_map(|item| item.files.keys());
    let kept = files.chain(next.containers.iter().map(|original| &original.path)).chain(&lock_file);
    let used: BTreeSet<_> = kept.flat_map(|place| folders_above(place)).collect();
    let is_used =
        |place: &String| used.contains(&place[..]) || layout.twin(place).is_some_and(|twin| used.contains(&twin[..]));
    let (folders, unused): (BTreeSet<_>, _) = lock.folders.iter().chain(&new).cloned().partition(is_used);
    next.folders = folders;
    (new, Vec::from_iter(unused))
}

struct Comparison<'a> {
    request: &'a InstallRequest,
    snapshot: &'a Snapshot<'a>,
    /// The lock's items, brought up to date one by one.
    locked: BTreeMap<ItemKey, LockedItem>,
    shared: SharedFiles<'a>,
    edits: Vec<Edit>,
}

impl Comparison<'_> {
    /// Compares one item, which is an orphan if nothing is wanted, and takes its edits unless it is blocked.
    fn item(&mut self, key: ItemKey, declared: Option<Wanted>) -> InstallItem {
        let layout = self.snapshot.layout;
        let state = match &declared {
            None => InstallState::Orphaned,
            Some(wanted) if wanted.is_refused() => InstallState::Refused,
            Some(wanted) if wanted.is_unsupported() && !self.locked.contains_key(&key) => InstallState::Unsupported,
            Some(_) => InstallState::Current,
        };
        let places: Vec<_> = match (key.0.shared_file(layout.scope), &declared) {
            (Some(file), _) => vec![file],
            (None, Some(wanted)) => wanted.files.iter().map(|file| file.path.as_str()).collect(),
            (None, None) => self.locked[&key].files.keys().map(String::as_str).collect(),
        };
        let paths = places.into_iter().map(|place| layout.path(place)).collect();
        let mut diagnostics = declared.as_ref().map(|wanted| wanted.diagnostics.clone()).unwrap_or_default();
        diagnostics.truncate(limits::DIAGNOSTICS_PER_FILE);
        let mut finding = Finding { overwrite: self.request.overwrite, state, diagnostics };
        if !matches!(state, InstallState::Refused | InstallState::Unsupported)
            && let Err(cause) = self.compare(&key, declared.as_ref(), &mut finding)
        {
            finding.refuse(cause);
        }
        InstallItem {
            kind: key.0,
            name: key.1,
            state: finding.state,
            blocked: finding.is_blocked() || finding.state == InstallState::Refused,
            enabled: declared.is_some_and(|wanted| wanted.enabled),
            paths,
            live: false,
            reason: None,
            hides: Vec::new(),
            diagnostics: finding.diagnostics,
        }
    }

    fn compare(&mut self, key: &ItemKey, declared: Option<&Wanted>, finding: &mut Finding) -> Result<(), Diagnostic> {
        let (layout, owner) = (self.snapshot.layout, &self.request.owner);
        let recorded = self.locked.get(key);
        if let Some(other) = recorded.filter(|item| item.owner != *owner) {
            let message = format!("the {} `{}` belongs to the owner {:.200?}", key.0, key.1, other.owner);
            finding.conflict(InstallState::Unmanaged, &message, layout.path(&layout.lock_file()));
        }
        if key.0 == DeclarationKind::BuiltInMcpServer && declared.is_some() {
            let server = self.locked.get(&(DeclarationKind::McpServer, key.1.clone()));
            if server.is_some_and(|server| server.owner != *owner) {
                return Err(wanted::declared_elsewhere(&key.1));
            }
        }
        let files = declared.map_or(&[][..], |wanted| &wanted.files);
        let owned = owned::compare(files, recorded.map(|item| &item.files), self.snapshot, finding)?;
        let wanted_entry = declared.map(|wanted| wanted.entry.as_ref());
        let entry = self.shared.compare(key, wanted_entry, recorded.and_then(|item| item.entry.as_ref()), finding)?;
        if finding.is_blocked() {
            return Ok(());
        }
        self.edits.extend(owned.edits);
        self.locked.remove(key);
        if !owned.files.is_empty() || entry.is_some() {
            let item = LockedItem { kind: key.0, name: key.1.clone(), owner: owner.clone(), files: owned.files, entry };
            self.locked.insert(key.clone(), item);
        }
        Ok(())
    }
}
