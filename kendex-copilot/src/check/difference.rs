//! What changed between two states, such as those before and after a pull request.
//!
//! Rows are compared in their JSON form, so that a field which a row gains later is compared too.

use std::collections::{BTreeMap, BTreeSet, HashMap, VecDeque};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

use super::report::shown_path;
use crate::secret::digest::{are_alike, public_half};
use crate::{Diagnostic, Error, ItemKind, Result, State, Status, Unseen};

/// What changed in what Copilot loads and may run.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct StateDifference {
    /// Each item that came, went or changed, by kind.
    pub changes: Vec<ItemChange>,
    /// Items with no visible change, of which the `fields` could not be compared: they hold a secret and the two states have
    /// no key in common, a file was past a limit or unreadable, or a script works out what it loads. Nothing has changed only if this is empty too.
    #[serde(default)]
    pub uncertain: Vec<ItemChange>,
    /// What either state could not see, and so was not compared.
    #[serde(default)]
    pub unseen: Vec<Unseen>,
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
    pub kind: ItemKind,
    /// Its name or id. For a hook it is the event, for a setting the key, and for a command its text.
    pub name: String,
    /// Its file, from the root of the checkout if it lies there.
    pub path: Option<PathBuf>,
    /// Its status in the earlier state. Absent if it was added.
    pub before: Option<Status>,
    /// Its status in the later state. Absent if it was removed.
    pub after: Option<Status>,
    /// If both states have it, what differs: fields of its row as JSON spells them, keys of its `digests`, or a hook's `order`.
    pub fields: Vec<String>,
}

/// Each list of a state, with the kind of its rows and the field that names one.
const LISTS: &[(&str, ItemKind, &str)] = &[
    ("commands", ItemKind::Command, "command"),
    ("hooks", ItemKind::Hook, "event"),
    ("agentHooks", ItemKind::Hook, "event"),
    ("mcpServers", ItemKind::McpServer, "name"),
    ("agentMcpServers", ItemKind::McpServer, "name"),
    ("lspServers", ItemKind::LspServer, "name"),
    ("extensions", ItemKind::Extension, "id"),
    ("plugins", ItemKind::Plugin, "id"),
    ("agents", ItemKind::Agent, "id"),
    ("skills", ItemKind::Skill, "name"),
    ("instructions", ItemKind::Instructions, "path"),
    ("deeperInstructions", ItemKind::Instructions, "path"),
    ("permissionRules", ItemKind::Permission, "pattern"),
];

/// The fields of a state that are compared in another way, or that only follow from the rest. Any other is one item.
const NO_ITEMS: [&str; 8] =
    ["settings", "settingDigests", "diagnostics", "roots", "watch", "promptSize", "carriedOptions", "unseen"];

/// What changed from one state to another. The two may be of checkouts in different folders.
///
/// It shows any edit of what an item says, runs or may do. Moved lines are no change.
pub fn diff_states(before: &State, after: &State) -> Result<StateDifference> {
    let (before, after) = (&before.clone().masked(Some(1))?, &after.clone().masked(Some(1))?);
    let (old_rows, new_rows) = (rows(before)?, rows(after)?);
    let (mut changes, mut uncertain, mut order) = (Vec::new(), Vec::new(), RunOrder::default());
    for (old_place, new_place) in pair_off(&marks_of_rows(&old_rows), &marks_of_rows(&new_rows)) {
        let (old, new) = (old_place.map(|index| &old_rows[index]), new_place.map(|index| &new_rows[index]));
        let (Some(index), Some(old_row), Some(new_row)) = (old_place, old, new) else {
            changes.extend(change(old, new, Vec::new()));
            continue;
        };
        let Comparison { mut changed, unknown } = compare(old_row, new_row);
        changed.extend(order.is_overtaken(new_row, index).then(|| "order".to_owned()));
        if !changed.is_empty() {
            changes.extend(change(old, new, changed));
        } else if !unknown.is_empty() {
            uncertain.extend(change(old, new, unknown));
        }
    }
    changes.sort_by_key(|change| (change.kind != ItemKind::Command, change.kind as u8));

    let (mut new_diagnostics, mut fixed_diagnostics) = (Vec::new(), Vec::new());
    for pair in pair_off(&marks_of_findings(before), &marks_of_findings(after)) {
        match pair {
            (None, Some(index)) => new_diagnostics.push(after.diagnostics[index].clone()),
            (Some(index), None) => fixed_diagnostics.push(before.diagnostics[index].clone()),
            _ => {}
        }
    }
    let unseen = BTreeSet::from_iter(before.unseen.iter().chain(&after.unseen)).into_iter().copied().collect();
    Ok(StateDifference { changes, uncertain, unseen, new_diagnostics, fixed_diagnostics })
}

struct Row {
    kind: ItemKind,
    name: String,
    path: Option<String>,
    /// Without what moves when lines or the checkout do.
    fields: serde_json::Map<String, Json>,
    digests: BTreeMap<String, String>,
}

fn rows(state: &State) -> Result<Vec<Row>> {
    let no_json = |error: serde_json::Error| Error::invalid(format!("the state has no JSON form: {error}"));
    let mut state_json = serde_json::to_value(state).map_err(no_json)?;
    make_portable(&mut state_json, &state.roots.root);
    state_json
        .as_object_mut()
        .into_iter()
        .flatten()
        .filter(|(name, _)| *name != "settings")
        .for_each(|(_, value)| drop_lines(value));

    let mut rows = Vec::new();
    for (list, kind, naming_field) in LISTS {
        for mut fields in state_json[list].as_array().into_iter().flatten().filter_map(Json::as_object).cloned() {
            // The digests of `cwd` and `env` stand for these, and a server's folder differs between checkouts.
            fields.remove("cwd");
            fields.remove("variables");
            let digests = fields.remove("digests").and_then(|all| serde_json::from_value(all).ok()).unwrap_or_default();
            let text = |field: &str| fields.get(field).and_then(Json::as_str).map(str::to_owned);
            let name = text(naming_field).or_else(|| text("subject")).unwrap_or_default();
            rows.push(Row { kind: *kind, name, path: text("path"), fields, digests });
        }
    }
    for (key, setting) in state_json["settings"].as_object().into_iter().flatten() {
        let fields = serde_json::Map::from_iter([("value".to_owned(), setting["value"].clone())]);
        let path = setting["path"].as_str().map(str::to_owned);
        let digests =
            state.setting_digests.get(key).map(|made| ("value".to_owned(), made.clone())).into_iter().collect();
        rows.push(Row { kind: ItemKind::Setting, name: key.clone(), path, fields, digests });
    }
    let is_item = |name: &str| !NO_ITEMS.contains(&name) && LISTS.iter().all(|(list, ..)| *list != name);
    for (name, value) in state_json.as_object().into_iter().flatten().filter(|(name, _)| is_item(name)) {
        let fields =
            value.as_object().cloned().unwrap_or_else(|| [("value".to_owned(), value.clone())].into_iter().collect());
        rows.push(Row { kind: ItemKind::Session, name: name.clone(), path: None, fields, digests: BTreeMap::new() });
    }
    Ok(rows)
}

/// A reason's message may name a line too.
fn drop_lines(json: &mut Json) {
    match json {
        Json::Array(items) => items.iter_mut().for_each(drop_lines),
        Json::Object(members) => {
            members.retain(|name, _| !["line", "span", "message"].contains(&name.as_str()));
            if let Some(reason) = members.get_mut("reason").filter(|reason| reason.is_object()) {
                *reason = reason["code"].clone();
            }
            members.values_mut().for_each(drop_lines);
        }
        _ => {}
    }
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

/// The names of what differs between two rows, and of what may.
struct Comparison {
    changed: Vec<String>,
    unknown: Vec<String>,
}

fn compare(old: &Row, new: &Row) -> Comparison {
    let names = new.fields.keys().chain(old.fields.keys().filter(|name| !new.fields.contains_key(*name)));
    let mut changed: Vec<_> = names.filter(|name| old.fields.get(*name) != new.fields.get(*name)).cloned().collect();
    let mut unknown = Vec::new();
    for part in old.digests.keys().chain(new.digests.keys()).collect::<BTreeSet<_>>() {
        let both = old.digests.get(part).zip(new.digests.get(part));
        match both.map_or(Some(false), |(one, other)| are_alike(one, other)) {
            Some(false) if old.fields.get(part) == new.fields.get(part) => changed.push(part.clone()),
            None => unknown.push(part.clone()),
            Some(_) => {}
        }
    }
    Comparison { changed, unknown }
}

/// Hooks run in turn, and each may change or stop the call. So their order counts where two can fire for one call.
#[derive(Default)]
struct RunOrder<'a>(HashMap<(&'a str, Option<&'a str>), Latest<'a>>);

/// Of the hooks of one event so far, the last places that they had in the earlier state.
#[derive(Default)]
struct Latest<'a> {
    of_all: usize,
    /// By the one tool that the matcher names. Any other matcher may fit every tool.
    by_tool: HashMap<Option<&'a str>, usize>,
}

impl<'a> RunOrder<'a> {
    /// Whether this hook now runs after one that it ran before. Give it the rows in their new order.
    fn is_overtaken(&mut self, row: &'a Row, earlier_place: usize) -> bool {
        let text = |field: &str| row.fields.get(field).and_then(Json::as_str);
        if row.kind != ItemKind::Hook || text("status") != Some("active") {
            return false;
        }
        let tool =
            text("matcher").filter(|matcher| matcher.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_'));
        let Latest { of_all, by_tool } = self.0.entry((&row.name, text("agent"))).or_default();
        let rival = if tool.is_some() { by_tool.get(&tool).max(by_tool.get(&None)).copied() } else { Some(*of_all) };
        for latest in [of_all, by_tool.entry(tool).or_default()] {
            *latest = earlier_place.max(*latest);
        }
        rival.is_some_and(|rival| rival > earlier_place)
    }
}

fn change(before: Option<&Row>, after: Option<&Row>, fields: Vec<String>) -> Option<ItemChange> {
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
        let digests: Vec<_> = row.digests.values().map(|digest| public_half(digest)).collect();
        Marks { exact: format!("{loose}\0{}\0{digests:?}", Json::Object(row.fields.clone())), loose }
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
