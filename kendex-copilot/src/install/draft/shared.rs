//! Compares the entries of items in the files that others write too: servers, switches, and a plugin's hooks.

use std::collections::{BTreeMap, BTreeSet};

use super::assessment::Assessment;
use super::document::{Document, EntryChanges};
use super::wanted::Wanted;
use crate::diagnostic::sha256;
use crate::install::outcome::InstallState;
use crate::install::request::{InstallRequest, ServersFile};
use crate::render::{DeclarationKind, InstallScope};
use crate::rules::Rules;
use crate::syntax::json;
use crate::write::{Content, FileChange, ItemKey, Lock, LockedEntry, LockedItem, PLAIN, Snapshot, Writing};
use crate::{CliVersion, Diagnostic, DiagnosticCode, Map, Mode, Result, Value, locations};

pub(super) struct SharedDocuments<'a> {
    snapshot: &'a Snapshot<'a>,
    rules: Rules,
    /// The place to which the request writes the entries of each kind.
    entry_files: BTreeMap<DeclarationKind, &'static str>,
    /// By place. A file that no item needs is never opened.
    opened: BTreeMap<&'static str, Result<Document, Diagnostic>>,
    accepted: Vec<EntryChange>,
}

/// What the comparison of one item's entry comes to.
#[derive(Default)]
pub(super) struct ComparedEntry {
    /// What the lock should record once the changes are made.
    pub(super) record: Option<LockedEntry>,
    /// An entry that moves to another file has two.
    pub(super) changes: Vec<EntryChange>,
}

pub(super) struct EntryChange {
    place: &'static str,
    key: ItemKey,
    /// `None` takes the entry out.
    value: Option<Value>,
    /// Whether a server or a hook is removed, or replaced although it is not as it was installed.
    loses_entry: bool,
}

impl<'a> SharedDocuments<'a> {
    pub(super) fn new(request: &InstallRequest, snapshot: &'a Snapshot<'a>, cli_version: CliVersion) -> Self {
        let with_file = |kind| Some((kind, entry_file(kind, request, snapshot)?));
        let entry_files = DeclarationKind::ALL.into_iter().filter_map(with_file).collect();
        let rules = Rules::new(Mode::default(), cli_version);
        Self { snapshot, rules, entry_files, opened: BTreeMap::new(), accepted: Vec::new() }
    }

    /// The file to which the request writes entries of this kind.
    pub(super) fn place_for(&self, kind: DeclarationKind) -> Option<&'static str> {
        self.entry_files.get(&kind).copied()
    }

    /// Compares an item's entry, if its kind has one. `declared` is `None` for an orphan.
    pub(super) fn compare(
        &mut self,
        key: &ItemKey,
        declared: Option<&Wanted>,
        recorded: Option<&LockedItem>,
        assessment: &mut Assessment,
    ) -> Result<ComparedEntry, Diagnostic> {
        let old_place = recorded.and_then(|item| item.shared_file(self.snapshot.destination.scope));
        let new_place = declared.and(self.place_for(key.0));
        let mut changes = Vec::new();
        if let Some(place) = old_place.filter(|_| old_place != new_place) {
            changes = self.compare_in(place, key, None, recorded, assessment)?.changes;
        }
        let Some(place) = new_place else { return Ok(ComparedEntry { record: None, changes }) };
        let compared =
            self.compare_in(place, key, declared, recorded.filter(|_| old_place == new_place), assessment)?;
        changes.extend(compared.changes);
        Ok(ComparedEntry { record: compared.record, changes })
    }

    fn compare_in(
        &mut self,
        place: &'static str,
        key: &ItemKey,
        declared: Option<&Wanted>,
        recorded: Option<&LockedItem>,
        assessment: &mut Assessment,
    ) -> Result<ComparedEntry, Diagnostic> {
        let (snapshot, (kind, name)) = (self.snapshot, key);
        let opened = self.opened.entry(place).or_insert_with(|| Document::open(place, snapshot));
        let document = opened.as_ref().map_err(Clone::clone)?;

        let is_switch = kind.is_switch();
        let now = document.entry(*kind, name);
        let installed = recorded.and_then(|item| item.entry.as_ref());
        // A switch remembers how it stood before the first install, and a removal puts that back.
        let previous = match installed {
            Some(entry) => entry.previous,
            None => now.and_then(Value::as_bool).filter(|_| is_switch),
        };
        let target = match declared {
            Some(wanted) => wanted.entry.clone(),
            None => previous.map(Value::Bool),
        };
        let (now_hash, target_hash) = (hash(*kind, now), hash(*kind, target.as_ref()));
        let differs = now_hash != target_hash;

        // An entry that was there already, just as it is wanted, stays its author's unless it is taken over.
        let is_claimed = is_switch || installed.is_some() || differs || assessment.overwrite;
        let usual = snapshot.destination.scope.shared_files(*kind).map(|files| files.usual.as_str());
        let file = (usual != Some(place)).then(|| place.to_owned());
        let record = (declared.is_some() && is_claimed).then_some(LockedEntry { hash: target_hash, previous, file });
        if !differs {
            return Ok(ComparedEntry { record, changes: Vec::new() });
        }

        document.refuse_read_only()?;
        if is_switch && !document.exists() {
            refuse_legacy_settings(snapshot, self.rules)?;
        }
        let is_as_installed = recorded.is_some_and(|item| was_written_for(item, now));
        // A built-in server has no entry when it is on, so the absence of one is a choice of the user's.
        let is_gone = now.is_none() && *kind != DeclarationKind::BuiltInMcpServer;
        let (path, what) = (snapshot.destination.path(place), format!("the entry of the {kind} `{name}`"));
        if is_as_installed {
            assessment.note(InstallState::Stale);
        } else if is_gone || (is_switch && installed.is_none()) {
            assessment.note(InstallState::Missing);
        } else {
            let [before, after] = [now, target.as_ref()].map(|entry| Some(file_of_one_entry(key, entry)));
            let (place, real) = (place.into(), path.clone());
            assessment.withheld.push(FileChange { place, real, before, after, to_trash: None });
            let (state, message) = match installed {
                Some(_) => (InstallState::Edited, format!("{what} was edited by hand")),
                None => (InstallState::Unmanaged, format!("no install wrote {what} that is here")),
            };
            assessment.conflict(state, &message, path);
        }
        let loses_entry = !is_switch && now.is_some() && (target.is_none() || !is_as_installed);
        Ok(ComparedEntry { record, changes: vec![EntryChange { place, key: key.clone(), value: target, loses_entry }] })
    }

    /// Takes the changes of an item that is not blocked.
    pub(super) fn accept(&mut self, changes: Vec<EntryChange>) {
        self.accepted.extend(changes);
    }

    /// One change for each file that has any. `lock` must hold the new items; its containers are brought up to date.
    pub(super) fn finish(self, lock: &mut Lock) -> Result<Vec<FileChange>> {
        let mut changes = Vec::new();
        for (place, document) in self.opened {
            let (mut entries, mut loses_entry) = (EntryChanges::new(), false);
            for change in self.accepted.iter().filter(|change| change.place == place) {
                let (kind, name) = &change.key;
                entries.entry(*kind).or_default().push((name, change.value.as_ref()));
                loses_entry |= change.loses_entry;
            }
            if let Some(document) = document.ok().filter(|_| !entries.is_empty()) {
                let mut change = document.change(&entries, &mut lock.containers)?;
                if loses_entry {
                    change.to_trash = Some(Writing::NewDurable);
                }
                changes.push(change);
            }
        }
        let scope = self.snapshot.destination.scope;
        let in_use: BTreeSet<_> = lock.items.values().filter_map(|item| item.shared_file(scope)).collect();
        lock.containers.retain(|_, original| in_use.contains(original.path.as_str()));
        Ok(changes)
    }
}

fn entry_file(kind: DeclarationKind, request: &InstallRequest, snapshot: &Snapshot) -> Option<&'static str> {
    let files = request.scope.shared_files(kind)?;
    let is_project = request.scope == InstallScope::Project;
    Some(match (kind, request.servers_file) {
        _ if kind.is_switch() && is_project && request.local_settings => locations::LOCAL_SETTINGS.path,
        _ if kind.is_switch() => &files.usual,
        (DeclarationKind::McpServer, ServersFile::Github) if is_project => &files.usual,
        (DeclarationKind::McpServer, ServersFile::Root) if is_project => locations::DOT_MCP_SERVERS.path,
        // Copilot reads only the first of them that exists, so any other would be hidden or would hide it
        // (cases/mcp/dot-file-hides-github-file, cases/plugins/mcp-file-order, cases/plugins/hook-file-order).
        _ => files.all.iter().find(|place| snapshot.exists(place)).unwrap_or(&files.usual),
    })
}

/// A shared file as it would be with no other entries, which are other people's business.
fn file_of_one_entry((kind, name): &ItemKey, entry: Option<&Value>) -> Content {
    let entries = Map::from_iter(entry.map(|entry| (name.as_str(), with_sorted_keys(entry))));
    let document = Map::from_iter([(kind.shared_key().unwrap_or_default(), entries.into())]);
    Content { bytes: json::write(document).into(), mode: PLAIN }
}

/// An old CLI keeps the user's settings in `config.json`, and would copy them over those of a new `settings.json`.
/// For a current CLI `config.json` is only its own state, which every user has after the first start.
fn refuse_legacy_settings(snapshot: &Snapshot, rules: Rules) -> Result<(), Diagnostic> {
    let legacy = locations::CLI_CONFIG.under(&snapshot.destination.copilot);
    if !(rules.legacy_config && snapshot.destination.scope == InstallScope::Global && legacy.exists()) {
        return Ok(());
    }
    let message = "only the legacy config.json exists, and this release of the CLI still keeps its settings there";
    let fix = "Change any setting with the CLI, or create settings.json with {} in it.";
    Err(Diagnostic::error(DiagnosticCode::LegacyConfig, message).in_file(legacy).with_fix(fix))
}

/// Whether an install wrote this value as the item's entry.
pub(super) fn was_written_for(item: &LockedItem, value: Option<&Value>) -> bool {
    // Release 0.1.0 hashed a server's entry without its defaults.
    item.wrote_entry(&hash(item.kind, value)) || item.wrote_entry(&literal_hash(value))
}

/// A hash of the value alone, which neither layout nor the order of keys changes.
pub(super) fn hash(kind: DeclarationKind, value: Option<&Value>) -> String {
    match value {
        Some(Value::Map(server)) if kind == DeclarationKind::McpServer => literal_hash(Some(&with_defaults(server))),
        value => literal_hash(value),
    }
}

fn literal_hash(value: Option<&Value>) -> String {
    sha256(value.map_or(Value::Null, with_sorted_keys).to_string().as_bytes())
}

/// `copilot mcp add` spells out the defaults of every server of the file, which is no hand edit
/// (tests/live/test_install_native.py, `test_the_cli_filling_in_a_servers_defaults_is_no_drift`).
fn with_defaults(server: &Map) -> Value {
    let is_local = server.get("command").is_some();
    let mut filled = Map::new();
    filled.insert("type", if is_local { "local" } else { "http" });
    filled.insert("tools", vec!["*"]);
    if is_local {
        filled.insert("args", Value::List(Vec::new()));
    }
    let is_other_name_of_local =
        |key: &str, value: &Value| is_local && key == "type" && value.as_str() == Some("stdio");
    let given = server.iter().filter(|(key, value)| !is_other_name_of_local(key, value));
    filled.extend(given.map(|(key, value)| (key, value.clone())));
    Value::Map(filled)
}

fn with_sorted_keys(value: &Value) -> Value {
    match value {
        Value::Map(map) => {
            let members = BTreeMap::from_iter(map.iter());
            Value::Map(members.into_iter().map(|(key, member)| (key, with_sorted_keys(member))).collect())
        }
        Value::List(items) => Value::List(items.iter().map(with_sorted_keys).collect()),
        other => other.clone(),
    }
}
