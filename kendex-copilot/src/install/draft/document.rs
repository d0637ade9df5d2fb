//! A file that others write too. Only the entries concerned change, and taking them out gives the old bytes back.

use std::collections::{BTreeMap, HashSet};
use std::path::PathBuf;

use super::hook_entries;
use crate::locations::LOCAL_SETTINGS;
use crate::model::hooks::{self, HookPlace};
use crate::model::{LspConfigPlace, McpConfigPlace, Parsing, SettingsLayer, lsp, mcp, parse_settings};
use crate::render::{DeclarationKind, InstallScope};
use crate::rules::Rules;
use crate::syntax::Node;
use crate::syntax::edit::{Container, count_comments};
use crate::syntax::json::{self, Dialect};
use crate::write::{
    self, Content, FileChange, Original, Originals, PLAIN, PRIVATE, Snapshot, Writing, conflict, refusal_of,
};
use crate::{Diagnostic, DiagnosticCode, Map, Result, Severity, Value};

const NEW_FILE: &str = "{}\n";
const NEW_HOOK_FILE: &str = "{\n  \"version\": 1\n}\n";

/// For each kind, the new value of each entry that changes. `None` takes it out.
pub(super) type EntryChanges<'a> = BTreeMap<DeclarationKind, Vec<(&'a str, Option<&'a Value>)>>;

pub(super) struct Document {
    place: &'static str,
    scope: InstallScope,
    real: PathBuf,
    before: Option<Content>,
    text: String,
    sections: BTreeMap<DeclarationKind, Section>,
}

/// Where the entries of one kind are.
struct Section {
    /// The key as the file spells it. `None` in a file that is a bare map of servers.
    key: Option<String>,
    /// A name in a list of disabled servers has the value `false`.
    entries: Map,
}

impl Document {
    /// Fails with the cause if the file cannot be read, or if Copilot would ignore all of it.
    pub(super) fn open(place: &'static str, snapshot: &Snapshot) -> Result<Self, Diagnostic> {
        let (scope, path) = (snapshot.destination.scope, snapshot.destination.path(place));
        let real = snapshot.destination.real_path(place).map_err(refusal_of)?;
        let before = snapshot.read(place, &real).map_err(refusal_of)?;
        let text = match &before {
            Some(content) => usable_text(content, place, scope).map_err(|cause| cause.in_file(&path))?,
            None if snapshot.destination.is_hook_file(place) => NEW_HOOK_FILE,
            None => NEW_FILE,
        };
        let root = json::parse_object(text, Dialect::Commented)
            .map_err(|fault| Diagnostic::error(fault.code, fault.cause).in_file(&path))?;
        let sections = scope.kinds_in(place).map(|kind| (kind, Section::find(&root, kind, scope))).collect();
        Ok(Self { place, scope, real, text: text.to_owned(), before, sections })
    }

    pub(super) fn exists(&self) -> bool {
        self.before.is_some()
    }

    pub(super) fn entry(&self, kind: DeclarationKind, name: &str) -> Option<&Value> {
        self.sections.get(&kind)?.entries.get(name)
    }

    pub(super) fn refuse_read_only(&self) -> Result<(), Diagnostic> {
        write::refuse_read_only(&self.real)
    }

    /// Sets and takes out entries. `originals` gains what a later removal must know, and loses what is restored.
    pub(super) fn change(self, changes: &EntryChanges, originals: &mut Originals) -> Result<FileChange> {
        let failed = |why: &str| conflict(&self.real, &format!("cannot be edited: {why}"));
        let malformed = || failed("it is malformed");
        let mut editing = Editing {
            place: self.place,
            scope: self.scope,
            text: self.text.clone(),
            had_mixed_line_ends: uniform_line_end(&self.text).is_none(),
            originals,
        };
        if !self.exists() {
            editing.originals.retain(|_, original| original.path != self.place);
            editing.remember(None, None);
        }
        for (kind, entries) in changes {
            let key = self.sections.get(kind).and_then(|section| section.key.as_deref());
            editing.change_section(*kind, key, entries).ok_or_else(malformed)?;
        }
        let after = match editing.restore(None).ok_or_else(malformed)? {
            Fate::Goes => None,
            Fate::Stays => Some(editing.text),
        };
        if let Some(cause) = after.as_ref().and_then(|text| why_ignored(text, self.place, self.scope)) {
            return Err(failed(&cause.message));
        }

        // A comment inside an entry goes with it when the entry is replaced.
        let loses_text = after.as_ref().is_none_or(|text| count_comments(text) < count_comments(&self.text));
        let new_mode = if self.scope == InstallScope::Global { PRIVATE } else { PLAIN };
        let mode = self.before.as_ref().map_or(new_mode, |old| old.mode);
        Ok(FileChange {
            place: self.place.into(),
            real: self.real,
            before: self.before,
            after: after.map(|text| Content { bytes: text.into(), mode }),
            to_trash: loses_text.then_some(Writing::NewDurable),
        })
    }
}

fn usable_text<'c>(content: &'c Content, place: &str, scope: InstallScope) -> Result<&'c str, Diagnostic> {
    let text = std::str::from_utf8(&content.bytes)
        .map_err(|_| Diagnostic::error(DiagnosticCode::InvalidEncoding, "the file is not UTF-8"))?;
    match why_ignored(text, place, scope) {
        Some(cause) => Err(Diagnostic { message: format!("{}; it is left as it is", cause.message), ..cause }),
        None => Ok(text),
    }
}

/// The fault for which Copilot would ignore the whole file, if it has one.
fn why_ignored(text: &str, place: &str, scope: InstallScope) -> Option<Diagnostic> {
    let mut parsing = Parsing::new(text, None, Rules::default());
    let is_global = scope == InstallScope::Global;
    let loads = match scope.kinds_in(place).next()? {
        DeclarationKind::McpServer => {
            let place = match scope {
                InstallScope::Project => McpConfigPlace::Project,
                InstallScope::Global => McpConfigPlace::User,
                InstallScope::Plugin => McpConfigPlace::Plugin,
            };
            mcp::read(text, place, &mut parsing).is_ok()
        }
        DeclarationKind::LspServer => {
            let place = if is_global { LspConfigPlace::User } else { LspConfigPlace::Project };
            lsp::read(text, place, &mut parsing.findings).is_ok()
        }
        DeclarationKind::Hook => hooks::read_file(text, HookPlace::Strict, &mut parsing).is_ok(),
        _ => {
            let of_project = if place == LOCAL_SETTINGS.path { SettingsLayer::Local } else { SettingsLayer::Shared };
            let parsed = parse_settings(text, if is_global { SettingsLayer::User } else { of_project });
            return parsed.value.is_none().then(|| first_error(parsed.diagnostics));
        }
    };
    (!loads).then(|| first_error(parsing.findings.into_diagnostics()))
}

fn first_error(diagnostics: Vec<Diagnostic>) -> Diagnostic {
    let cause = diagnostics.into_iter().find(|found| found.severity == Severity::Error);
    cause.unwrap_or_else(|| Diagnostic::error(DiagnosticCode::InvalidValue, "Copilot drops this file"))
}

/// The line end that a text uses throughout. `None` if it has both kinds.
fn uniform_line_end(text: &str) -> Option<&'static str> {
    match text.matches("\r\n").count() {
        0 => Some("\n"),
        count if count == text.matches('\n').count() => Some("\r\n"),
        _ => None,
    }
}

impl Section {
    fn find(root: &Node, kind: DeclarationKind, scope: InstallScope) -> Self {
        let key = kind.shared_key().unwrap_or_default();
        let snake_case = match kind {
            DeclarationKind::Hook => return Self { key: Some(key.into()), entries: hook_entries::by_hook(root) },
            DeclarationKind::BuiltInMcpServer => "disabled_mcp_servers",
            DeclarationKind::Plugin => "enabled_plugins",
            _ => key,
        };
        // The later spelling wins, so adding the other would drop the user's entries.
        if let Some(member) = root.members().iter().rfind(|member| member.key == key || member.key == snake_case) {
            return Self { key: Some(member.key.clone()), entries: entries_of(&member.value) };
        }
        // So would adding the wrapper to a bare map, which the user's file of servers may not be.
        let may_be_bare = kind == DeclarationKind::McpServer && scope != InstallScope::Global;
        if may_be_bare && root.members().iter().any(|member| member.value.is_map()) {
            return Self { key: None, entries: entries_of(root) };
        }
        Self { key: Some(key.to_owned()), entries: Map::new() }
    }
}

fn entries_of(section: &Node) -> Map {
    let members = section.members().iter().map(|member| member.to_pair());
    let listed = section.items().iter().filter_map(Node::as_str).map(|name| (name.to_owned(), false.into()));
    members.chain(listed).collect()
}

/// Whether an object or a list should still exist.
#[derive(PartialEq)]
enum Fate {
    Stays,
    /// An install created it, and it is empty again.
    Goes,
}

/// A text between edits. A step gives `None` only if the text has not the shape that Copilot's parser accepted.
///
/// A `key` names an object or a list at the top of the document, and `None` the document itself.
struct Editing<'a> {
    place: &'a str,
    scope: InstallScope,
    text: String,
    had_mixed_line_ends: bool,
    originals: &'a mut Originals,
}

impl Editing<'_> {
    fn change_section(
        &mut self,
        kind: DeclarationKind,
        key: Option<&str>,
        entries: &[(&str, Option<&Value>)],
    ) -> Option<()> {
        match Container::find(&self.text, key) {
            // Taking entries out again cannot tell the order of a list, or the space inside an empty object.
            Some(section) if section.is_list() || section.is_empty() => {
                self.remember(key, Some(section.source().to_owned()));
            }
            Some(_) => {}
            None => self.add_section(key?, kind == DeclarationKind::BuiltInMcpServer)?,
        }
        self.text = match kind {
            DeclarationKind::Hook => hook_entries::replace(&self.text, entries)?,
            _ => replace_members(&self.text, key, entries)?,
        };
        match key {
            Some(key) if self.restore(Some(key))? == Fate::Goes => self.remove_section(key),
            _ => Some(()),
        }
    }

    fn add_section(&mut self, key: &str, is_list: bool) -> Option<()> {
        let root = Container::find(&self.text, None)?;
        let blank_root = root.is_blank().then(|| root.source().to_owned());
        let empty = if is_list { Value::List(Vec::new()) } else { Value::Map(Map::new()) };
        self.text = root.with(&[(key, &empty)]);
        if blank_root.is_some() {
            self.remember(None, blank_root);
        }
        self.originals.remove(&self.id(Some(key)));
        self.remember(Some(key), None);
        Some(())
    }

    fn remove_section(&mut self, key: &str) -> Option<()> {
        let without = Container::find(&self.text, None)?.without(|name| name == key);
        // The user's file of servers needs its wrapper once it has any other key.
        if is_as_created(&Container::find(&without, None)?) || why_ignored(&without, self.place, self.scope).is_none() {
            self.text = without;
        }
        Some(())
    }

    fn id(&self, key: Option<&str>) -> (String, Option<String>) {
        (self.place.into(), key.map(Into::into))
    }

    /// Records what a container was, unless an earlier install has.
    fn remember(&mut self, key: Option<&str>, text: Option<String>) {
        let (path, key) = self.id(key);
        let mixed_line_ends = self.had_mixed_line_ends && text.is_some();
        self.originals.entry((path.clone(), key.clone())).or_insert(Original { path, key, text, mixed_line_ends });
    }

    /// Gives a container its old layout if it has its old content again.
    fn restore(&mut self, key: Option<&str>) -> Option<Fate> {
        let id = self.id(key);
        let Some(original) = self.originals.get(&id) else { return Some(Fate::Stays) };
        let now = Container::find(&self.text, key)?;
        let Some(old) = &original.text else {
            // A comment around the document keeps the file alive.
            let is_unused = match key {
                Some(_) => now.is_blank(),
                None => is_as_created(&now) && count_comments(&self.text) == 0,
            };
            if !is_unused {
                return Some(Fate::Stays);
            }
            self.originals.remove(&id);
            return Some(Fate::Goes);
        };
        // Git may have converted the file's line ends since, as it does in a clone on Windows.
        let old = match uniform_line_end(&self.text) {
            Some(line_end) if !original.mixed_line_ends => old.replace("\r\n", "\n").replace('\n', line_end),
            _ => old.clone(),
        };
        if differs_in_layout_alone(&old, &now) {
            self.text = now.replaced_by(&old);
            self.originals.remove(&id);
        }
        Some(Fate::Stays)
    }
}

fn replace_members(text: &str, key: Option<&str>, entries: &[(&str, Option<&Value>)]) -> Option<String> {
    let set: Vec<_> = entries.iter().filter_map(|&(name, value)| Some((name, value?))).collect();
    let gone: HashSet<_> = entries.iter().filter(|(_, value)| value.is_none()).map(|&(name, _)| name).collect();
    let text = Container::find(text, key)?.with(&set);
    Some(Container::find(&text, key)?.without(|name| gone.contains(name)))
}

/// Whether a document holds no more than a new file starts with.
fn is_as_created(document: &Container) -> bool {
    document.is_empty() || document.source().split_whitespace().eq(NEW_HOOK_FILE.split_whitespace())
}

/// The lock is not believed: the text that it holds may change the layout of a container, and nothing else.
fn differs_in_layout_alone(old: &str, now: &Container) -> bool {
    let wrapped = format!("{{\"old\":{old}}}");
    json::parse_object(&wrapped, Dialect::Commented).is_ok()
        && Container::find(&wrapped, Some("old"))
            .is_some_and(|then| then.source() == old && then.substance() == now.substance())
}
