//! Compares the entries of items in the files that others write too: servers, and the switches in settings.

use std::collections::{BTreeMap, BTreeSet};

use super::InstallState;
use super::content::{Writing, sha256};
use super::document::Document;
use super::draft::{Edit, Finding};
use super::lock::{Lock, LockedEntry};
use super::snapshot::Snapshot;
use super::wanted::ItemKey;
use crate::render::{DeclarationKind, InstallScope};
use crate::{Diagnostic, DiagnosticCode, Result, Value};

pub(super) struct SharedFiles<'a> {
    snapshot: &'a Snapshot<'a>,
    /// By place. A file that no item needs is never opened.
    opened: BTreeMap<&'static str, Result<SharedFile, Diagnostic>>,
}

struct SharedFile {
    document: Document,
    /// The new value of each entry that changes. `None` takes it out.
    changes: BTreeMap<DeclarationKind, Vec<(String, Option<Value>)>>,
    overwrites: bool,
}

impl<'a> SharedFiles<'a> {
    pub(super) fn new(snapshot: &'a Snapshot<'a>) -> Self {
        Self { snapshot, opened: BTreeMap::new() }
    }

    /// Takes note of the change that an item's entry needs, unless it is blocked, and returns what to record.
    ///
    /// `declared` is `None` for an orphan, and `Some(None)` for an item that should have no entry.
    pub(super) fn compare(
        &mut self,
        (kind, name): &ItemKey,
        declared: Option<Option<&Value>>,
        recorded: Option<&LockedEntry>,
        finding: &mut Finding,
    ) -> Result<Option<LockedEntry>, Diagnostic> {
        let layout = self.snapshot.layout;
        let Some(place) = kind.shared_file(layout.scope) else { return Ok(None) };
        let open = || {
            Ok(SharedFile {
                document: Document::open(place, self.snapshot)?,
                changes: BTreeMap::new(),
                overwrites: false,
            })
        };
        let file = self.opened.entry(place).or_insert_with(open).as_mut().map_err(|cause| cause.clone())?;

        let is_switch = *kind != DeclarationKind::McpServer;
        let now = file.document.entry(*kind, name);
        let previous = recorded.map_or(now.and_then(Value::as_bool).filter(|_| is_switch), |entry| entry.previous);
        let target = declared.map_or(previous.map(Value::Bool), Option::<&Value>::cloned);
        let (now_hash, target_hash) = (hash(now), hash(target.as_ref()));
        if now_hash != target_hash {
            let legacy = layout.copilot.join("config.json");
            if is_switch && layout.scope == InstallScope::Global && !file.document.exists() && legacy.exists() {
                let message = "only the legacy config.json exists, and an older CLI still keeps its settings there";
                let fix = "Change any setting with the CLI, or create settings.json with {} in it.";
                return Err(Diagnostic::error(DiagnosticCode::LegacyConfig, message).in_file(legacy).with_fix(fix));
            }
            let (path, what) = (layout.path(place), format!("the entry of the {kind} `{name}`"));
            match recorded {
                Some(entry) if entry.hash == now_hash => finding.note(InstallState::Stale),
                None if is_switch || now.is_none() => finding.note(InstallState::Missing),
                // A built-in server has no entry when it is on, so that is a choice of the user's.
                Some(_) if now.is_none() && *kind != DeclarationKind::BuiltInMcpServer => {
                    finding.note(InstallState::Missing)
                }
                Some(_) => finding.conflict(InstallState::Edited, &format!("{what} was edited by hand"), path),
                None => {
                    finding.conflict(InstallState::Unmanaged, &format!("no install wrote {what} that is here"), path)
                }
            }
            if !finding.is_blocked() {
                file.overwrites |= !is_switch && now.is_some() && recorded.is_none_or(|entry| entry.hash != now_hash);
                file.changes.entry(*kind).or_default().push((name.clone(), target.clone()));
            }
        }
        // A server that was there already, just as it is wanted, stays its author's unless it is taken over.
        let is_claimed = is_switch || recorded.is_some() || now_hash != target_hash || finding.overwrite;
        Ok((declared.is_some() && is_claimed).then_some(LockedEntry { hash: target_hash, previous }))
    }

    /// One edit for each file that changes. `lock` must hold the new items; its containers are brought up to date.
    pub(super) fn finish(self, lock: &mut Lock) -> Result<Vec<Edit>> {
        let mut edits = Vec::new();
        for file in self.opened.into_values().flatten().filter(|file| !file.changes.is_empty()) {
            let mut edit = file.document.edit(&file.changes, &mut lock.containers)?;
            let takes_out =
                file.changes.get(&DeclarationKind::McpServer).into_iter().flatten().any(|(_, new)| new.is_none());
            edit.to_trash = (file.overwrites || takes_out || edit.after.is_none()).then_some(Writing::NewDurable);
            edits.push(edit);
        }
        let scope = self.snapshot.layout.scope;
        let in_use: BTreeSet<_> = lock.items.iter().filter_map(|item| item.kind.shared_file(scope)).collect();
        lock.containers.retain(|original| in_use.contains(original.path.as_str()));
        Ok(edits)
    }
}

/// A hash of the value alone, which neither layout nor the order of keys changes.
fn hash(value: Option<&Value>) -> String {
    fn sorted(value: &Value) -> Value {
        match value {
            Value::Map(map) => {
                let members = BTreeMap::from_iter(map.iter());
                Value::Map(members.into_iter().map(|(key, member)| (key, sorted(member))).collect())
            }
            Value::List(items) => Value::List(items.iter().map(sorted).collect()),
            other => other.clone(),
        }
    }
    sha256(value.map_or(Value::Null, sorted).to_string().as_bytes())
}
