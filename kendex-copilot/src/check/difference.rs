//! What changed between two states, such as those before and after a pull request.
//!
//! Rows are compared in their JSON form, so that a field which a row gains later is compared too.

use std::collections::{HashMap, VecDeque};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

use super::report::shown_path;
use crate::{Diagnostic, Error, Result, State, Status};

/// What changed in what Copilot loads and may run.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct StateDifference {
    /// Each item that came, went or changed, by kind.
    pub changes: Vec<ItemChange>,
    /// The findings that only the later state has.
    pub new_diagnostics: Vec<Diagnostic>,
    /// The findings that only the earlier state has.
    pub fixed_diagnostics: Vec<Diagnostic>,
}

/// One item that differs between two states.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ItemChange {
    /// What it is.
    pub kind: ChangedKind,
    /// Its name or id. For a hook it is the event, for a setting the key, and for a command its text.
    pub name: String,
    /// Its file, from the root of the checkout if it lies there.
    pub path: Option<PathBuf>,
    /// Its status in the earlier state. Absent if it was added.
    pub before: Option<Status>,
    /// Its status in the later state. Absent if it was removed.
    pub after: Option<Status>,
    /// If both states have it, the fields of its row that differ, as JSON spells them.
    pub fields: Vec<String>,
}

/// What an item of a [`StateDifference`] is.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum ChangedKind {
    /// A command that the checkout can make Copilot run.
    Command,
    /// A hook of the session or of an agent.
    Hook,
    /// An MCP server of the session or of an agent.
    McpServer,
    /// A language server.
    LspServer,
    /// An extension.
    Extension,
    /// A plugin.
    Plugin,
    /// A custom agent.
    Agent,
    /// A skill.
    Skill,
    /// A file of instructions.
    Instructions,
    /// A key of the merged settings.
    Setting,
}

crate::diagnostic::display_as_word!(ChangedKind);

/// Each list of a state, with the kind of its rows and the field that names one.
const LISTS: &[(&str, ChangedKind, &str)] = &[
    ("commands", ChangedKind::Command, "command"),
    ("hooks", ChangedKind::Hook, "event"),
    ("agentHooks", ChangedKind::Hook, "event"),
    ("mcpServers", ChangedKind::McpServer, "name"),
    ("agentMcpServers", ChangedKind::McpServer, "name"),
    ("lspServers", ChangedKind::LspServer, "name"),
    ("extensions", ChangedKind::Extension, "id"),
    ("plugins", ChangedKind::Plugin, "id"),
    ("agents", ChangedKind::Agent, "id"),
    ("skills", ChangedKind::Skill, "name"),
    ("instructions", ChangedKind::Instructions, "path"),
];

/// What changed from one state to another. The two may be of checkouts in different folders.
///
/// Moved lines are no change. A state holds neither the text of a skill, an agent or a script nor the values of a
/// server's `env`, so an edit of those alone does not show.
pub fn diff_states(before: &State, after: &State) -> Result<StateDifference> {
    let (before, after) = (&before.clone().masked()?, &after.clone().masked()?);
    let (old_rows, new_rows) = (rows(before)?, rows(after)?);
    let mut changes = Vec::new();
    for (old, new) in pair_off(&marks_of_rows(&old_rows), &marks_of_rows(&new_rows)) {
        changes.extend(change(old.map(|index| &old_rows[index]), new.map(|index| &new_rows[index])));
    }
    changes.sort_by_key(|change| change.kind as u8);

    let (mut new_diagnostics, mut fixed_diagnostics) = (Vec::new(), Vec::new());
    for pair in pair_off(&marks_of_findings(before), &marks_of_findings(after)) {
        match pair {
            (None, Some(index)) => new_diagnostics.push(after.diagnostics[index].clone()),
            (Some(index), None) => fixed_diagnostics.push(before.diagnostics[index].clone()),
            _ => {}
        }
    }
    Ok(StateDifference { changes, new_diagnostics, fixed_diagnostics })
}

struct Row {
    kind: ChangedKind,
    name: String,
    path: Option<String>,
    /// Without what moves when lines or the checkout do.
    fields: serde_json::Map<String, Json>,
}

fn rows(state: &State) -> Result<Vec<Row>> {
    let no_json = |error: serde_json::Error| Error::invalid(format!("the state has no JSON form: {error}"));
    let mut state_json = serde_json::to_value(state).map_err(no_json)?;
    make_portable(&mut state_json, &state.roots.root);

    let mut rows = Vec::new();
    for (list, kind, naming_field) in LISTS {
        for mut fields in state_json[list].as_array().into_iter().flatten().filter_map(Json::as_object).cloned() {
            fields.remove("line");
            if let Some(reason) = fields.get_mut("reason") {
                *reason = reason["code"].clone();
            }
            let text = |field: &str| fields.get(field).and_then(Json::as_str).map(str::to_owned);
            rows.push(Row { kind: *kind, name: text(naming_field).unwrap_or_default(), path: text("path"), fields });
        }
    }
    for (key, setting) in state_json["settings"].as_object().into_iter().flatten() {
        let fields = serde_json::Map::from_iter([("value".to_owned(), setting["value"].clone())]);
        let path = setting["path"].as_str().map(str::to_owned);
        rows.push(Row { kind: ChangedKind::Setting, name: key.clone(), path, fields });
    }
    Ok(rows)
}

fn make_portable(json: &mut Json, root: &Path) {
    match json {
        Json::String(text) if Path::new(text).starts_with(root) => *text = shown_path(Path::new(text), root),
        Json::String(text) => *text = super::without_root(text, root),
        Json::Array(items) => items.iter_mut().for_each(|item| make_portable(item, root)),
        Json::Object(members) => members.values_mut().for_each(|member| make_portable(member, root)),
        _ => {}
    }
}

/// Nothing if the two rows are equal.
fn change(before: Option<&Row>, after: Option<&Row>) -> Option<ItemChange> {
    let mut fields = Vec::new();
    if let (Some(Row { fields: old, .. }), Some(Row { fields: new, .. })) = (before, after) {
        let names = new.keys().chain(old.keys().filter(|name| !new.contains_key(*name)));
        fields.extend(names.filter(|name| old.get(*name) != new.get(*name)).cloned());
        if fields.is_empty() {
            return None;
        }
    }
    let status = |row: &Row| row.fields.get("status").and_then(|word| Status::deserialize(word).ok());
    let [before_status, after_status] = [before, after].map(|row| row.map(|row| status(row).unwrap_or(Status::Active)));
    let Row { kind, name, path, .. } = after.or(before)?;
    let path = path.as_ref().map(PathBuf::from);
    Some(ItemChange { kind: *kind, name: name.clone(), path, before: before_status, after: after_status, fields })
}

/// Two ways to know a thing again in the other state.
struct Marks {
    /// It is the same thing, and unchanged.
    exact: String,
    /// It is probably the same thing. Several hooks of one event in one file share this.
    loose: String,
}

fn marks_of_rows(rows: &[Row]) -> Vec<Marks> {
    let marks = |row: &Row| {
        let loose = format!("{}\0{}\0{:?}", row.kind, row.name, row.path);
        Marks { exact: format!("{loose}\0{}", Json::Object(row.fields.clone())), loose }
    };
    rows.iter().map(marks).collect()
}

fn marks_of_findings(state: &State) -> Vec<Marks> {
    let root = &state.roots.root;
    let marks = |finding: &Diagnostic| {
        let place = finding.identity(&finding.path.as_ref().map(|path| shown_path(path, root)).unwrap_or_default());
        let message = super::without_root(&finding.message, root);
        // A message may name a line, which moves.
        let loose = format!("{place}\0{}", message.replace(|character: char| character.is_ascii_digit(), ""));
        Marks { exact: format!("{place}\0{message}"), loose }
    };
    state.diagnostics.iter().map(marks).collect()
}

/// Indices into the lists before and after. A thing with no partner has only one.
type Pair = (Option<usize>, Option<usize>);

/// Pairs things that are unchanged, and then those that are probably the same.
fn pair_off(before: &[Marks], after: &[Marks]) -> Vec<Pair> {
    let mut partners = vec![None; after.len()];
    let mut is_taken = vec![false; before.len()];
    let passes: [fn(&Marks) -> &str; 2] = [|marks| &marks.exact, |marks| &marks.loose];
    for mark_of in passes {
        let mut waiting = HashMap::<&str, VecDeque<usize>>::new();
        for index in (0..before.len()).filter(|index| !is_taken[*index]) {
            waiting.entry(mark_of(&before[index])).or_default().push_back(index);
        }
        for (marks, partner) in after.iter().zip(&mut partners).filter(|(_, partner)| partner.is_none()) {
            *partner = waiting.get_mut(mark_of(marks)).and_then(VecDeque::pop_front);
            if let Some(index) = *partner {
                is_taken[index] = true;
            }
        }
    }
    let present = partners.into_iter().enumerate().map(|(index, before)| (before, Some(index)));
    let gone = (0..before.len()).filter(|index| !is_taken[*index]).map(|index| (Some(index), None));
    present.chain(gone).collect()
}
