//! A file that others write too. Only the entries concerned change, and taking them out gives the old bytes back.

use std::collections::{BTreeMap, HashSet};
use std::path::PathBuf;

use super::content::{self, Content};
use super::draft::Edit;
use super::layout::conflict;
use super::lock::Original;
use super::snapshot::{Snapshot, obstacle};
use crate::model::{McpConfigPlace, SettingsLayer, parse_mcp_config, parse_settings};
use crate::render::{DeclarationKind, InstallScope};
use crate::syntax::Node;
use crate::syntax::edit::Container;
use crate::syntax::json::{self, Dialect};
use crate::{Diagnostic, DiagnosticCode, Map, Result, Severity, Value};

const NEW_FILE: &str = "{}\n";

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
    /// Fails with the cause if the file cannot be read, or if Copilot would void it.
    pub(super) fn open(place: &'static str, snapshot: &Snapshot) -> Result<Self, Diagnostic> {
        let (scope, path) = (snapshot.layout.scope, snapshot.layout.path(place));
        let real = snapshot.layout.real_path(place).map_err(obstacle)?;
        let before = snapshot.read(place, &real).map_err(obstacle)?;
        let not_utf8 = |_| Diagnostic::error(DiagnosticCode::InvalidEncoding, "the file is not UTF-8").in_file(&path);
        let text =
            before.as_ref().map_or(Ok(NEW_FILE), |old| std::str::from_utf8(&old.bytes)).map_err(not_utf8)?.to_owned();
        if let Some(cause) = why_void(&text, place, scope).filter(|_| before.is_some()) {
            return Err(
                Diagnostic { message: format!("{}; it is left as it is", cause.message), ..cause }.in_file(path)
            );
        }
        let unparsed = |fault: crate::diagnostic::Fault| Diagnostic::error(fault.code, fault.cause).in_file(&path);
        let root = json::parse_object(&text, Dialect::Commented).map_err(unparsed)?;
        let kinds = [DeclarationKind::McpServer, DeclarationKind::BuiltInMcpServer, DeclarationKind::Plugin];
        let kinds = kinds.into_iter().filter(|kind| kind.shared_file(scope) == Some(place));
        let sections = kinds.map(|kind| (kind, Section::find(&root, kind, scope))).collect();
        Ok(Self { place, scope, real, before, text, sections })
    }

    pub(super) fn exists(&self) -> bool {
        self.before.is_some()
    }

    pub(super) fn entry(&self, kind: DeclarationKind, name: &str) -> Option<&Value> {
        self.sections.get(&kind)?.entries.get(name)
    }

    /// Sets and takes out entries. `originals` gains what a later removal must know, and loses what is restored.
    pub(super) fn edit(
        self,
        changes: &BTreeMap<DeclarationKind, Vec<(String, Option<Value>)>>,
        originals: &mut Vec<Original>,
    ) -> Result<Edit> {
        let failed = |why: &str| conflict(&self.real, &format!("cannot be edited: {why}"));
        let mut editing = Editing { place: self.place, scope: self.scope, text: self.text.clone(), originals };
        if self.before.is_none() {
            editing.originals.retain(|original| original.path != self.place);
            editing.remember(None, None);
        }
        for (kind, entries) in changes {
            let key = self.sections.get(kind).and_then(|section| section.key.as_deref());
            editing
                .change(key, *kind == DeclarationKind::BuiltInMcpServer, entries)
                .ok_or_else(|| failed("it is malformed"))?;
        }
        let is_kept = editing.restore(None).ok_or_else(|| failed("it is malformed"))?;
        if let Some(cause) = why_void(&editing.text, self.place, self.scope).filter(|_| is_kept) {
            return Err(failed(&cause.message));
        }
        let new_mode = if self.scope == InstallScope::Global { content::PRIVATE } else { content::PLAIN };
        let mode = self.before.as_ref().map_or(new_mode, |old| old.mode);
        let after = is_kept.then_some(Content { bytes: editing.text.into(), mode });
        Ok(Edit { place: self.place.into(), real: self.real, before: self.before, after, to_trash: None })
    }
}

fn why_void(text: &str, place: &str, scope: InstallScope) -> Option<Diagnostic> {
    let is_global = scope == InstallScope::Global;
    let (loads, diagnostics) = if place == scope.servers_file() {
        let parsed = parse_mcp_config(text, if is_global { McpConfigPlace::User } else { McpConfigPlace::Project });
        (parsed.value.is_some(), parsed.diagnostics)
    } else {
        let parsed = parse_settings(text, if is_global { SettingsLayer::User } else { SettingsLayer::Shared });
        (parsed.value.is_some(), parsed.diagnostics)
    };
    let cause = diagnostics.into_iter().find(|found| found.severity == Severity::Error);
    (!loads)
        .then(|| cause.unwrap_or_else(|| Diagnostic::error(DiagnosticCode::InvalidValue, "Copilot drops this file")))
}

impl Section {
    fn find(root: &Node, kind: DeclarationKind, scope: InstallScope) -> Self {
        let key = kind.shared_key().unwrap_or_default();
        let snake_case = match kind {
            DeclarationKind::BuiltInMcpServer => "disabled_mcp_servers",
            DeclarationKind::Plugin => "enabled_plugins",
            _ => key,
        };
        // The later spelling wins, so adding the other would drop the user's entries.
        let member = root.members().iter().rfind(|member| member.key == key || member.key == snake_case);
        // So would adding the wrapper to a bare map.
        let is_bare = member.is_none()
            && (kind, scope) == (DeclarationKind::McpServer, InstallScope::Project)
            && root.members().iter().any(|member| member.value.is_map());
        let node = if is_bare { Some(root) } else { member.map(|member| &member.value) };
        let listed =
            node.into_iter().flat_map(Node::items).filter_map(|name| Some((name.as_str()?.to_owned(), false.into())));
        let entries = node.into_iter().flat_map(Node::members).map(|member| member.to_pair()).chain(listed).collect();
        Self { key: (!is_bare).then(|| member.map_or(key, |member| &member.key).to_owned()), entries }
    }
}

/// A text between edits. A step gives `None` only if the text has not the shape that Copilot's parser accepted.
struct Editing<'a> {
    place: &'a str,
    scope: InstallScope,
    text: String,
    originals: &'a mut Vec<Original>,
}

impl Editing<'_> {
    fn change(&mut self, key: Option<&str>, is_list: bool, entries: &[(String, Option<Value>)]) -> Option<()> {
        match (key, Container::find(&self.text, key)) {
            (_, Some(section)) if section.is_list() || section.is_empty() => {
                self.remember(key, Some(section.source().to_owned()));
            }
            (_, Some(_)) => {}
            (key, None) => {
                let root = Container::find(&self.text, None)?;
                let was_blank = root.is_blank().then(|| root.source().to_owned());
                self.text =
                    root.with(&[(key?, &if is_list { Value::List(Vec::new()) } else { Value::Map(Map::new()) })]);
                if was_blank.is_some() {
                    self.remember(None, was_blank);
                }
                self.originals.retain(|original| original.path != self.place || original.key.as_deref() != key);
                self.remember(key, None);
            }
        }
        let set: Vec<_> = entries.iter().filter_map(|(name, value)| Some((name.as_str(), value.as_ref()?))).collect();
        let gone: HashSet<_> =
            entries.iter().filter(|(_, value)| value.is_none()).map(|(name, _)| name.as_str()).collect();
        self.text = Container::find(&self.text, key)?.with(&set);
        self.text = Container::find(&self.text, key)?.without(|name| gone.contains(name));
        if key.is_some() && !self.restore(key)? {
            let without = Container::find(&self.text, None)?.without(|name| Some(name) == key);
            // The user's file of servers needs its wrapper once it has any other key.
            if Container::find(&without, None)?.is_empty() || why_void(&without, self.place, self.scope).is_none() {
                self.text = without;
            }
        }
        Some(())
    }

    fn position(&self, key: Option<&str>) -> Option<usize> {
        self.originals.iter().position(|original| original.path == self.place && original.key.as_deref() == key)
    }

    /// Records what a container was, unless an earlier install has.
    fn remember(&mut self, key: Option<&str>, text: Option<String>) {
        if self.position(key).is_none() {
            self.originals.push(Original { path: self.place.into(), key: key.map(Into::into), text });
        }
    }

    /// Gives a container its old layout if it has its old content again. False if it should not exist any more.
    fn restore(&mut self, key: Option<&str>) -> Option<bool> {
        let Some(at) = self.position(key) else { return Some(true) };
        let now = Container::find(&self.text, key)?;
        let Some(old) = &self.originals[at].text else {
            let is_unused = now.is_blank() && (key.is_some() || self.text.trim() == now.source());
            if is_unused {
                self.originals.remove(at);
            }
            return Some(!is_unused);
        };
        // The lock is not believed: its text may change the layout and nothing else.
        let wrapped = format!("{{\"old\":{old}}}");
        let parses = json::parse_object(&wrapped, Dialect::Commented).is_ok();
        let is_same = |then: Container| then.source() == old && then.substance() == now.substance();
        if parses && Container::find(&wrapped, Some("old")).is_some_and(is_same) {
            self.text = now.replaced_by(old);
            self.originals.remove(at);
        }
        Some(true)
    }
}
