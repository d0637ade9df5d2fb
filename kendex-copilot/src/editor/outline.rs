//! The keys of each kind of document, as the parsers' tables have them.

use serde::{Deserialize, Serialize};

use super::DocumentKind;
use super::words::event_help;
use crate::HookEvent;
use crate::model::SettingsLayer;
use crate::model::keys::{hooks, lsp, markdown, plugins, servers};
use crate::model::settings::described_keys;
use crate::syntax::{Key, Shape, key};

/// A key that Copilot reads.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct KnownKey {
    /// The keys that lead to it and its own, as they are spelt in the file. `*` stands for any name, event or index.
    pub path: Vec<String>,
    /// What it does, in one line.
    pub help: String,
    /// Whether the map that holds it must have it.
    pub required: bool,
    /// The words that its value must be one of. Empty if it is not limited so.
    pub values: Vec<String>,
}

/// Every key that Copilot reads in this kind of document, each before the keys below it.
pub fn known_keys(kind: DocumentKind) -> Vec<KnownKey> {
    let mut found = Vec::new();
    collect(&Outline::of(kind), &mut Vec::new(), &mut found);
    found
}

fn collect(outline: &Outline, path: &mut Vec<String>, found: &mut Vec<KnownKey>) {
    for key in &outline.keys {
        path.push(key.name.into());
        let below = Outline::from_shapes([key.shape]);
        let values = below.words.iter().map(|word| (*word).into()).collect();
        found.push(KnownKey { path: path.clone(), help: key.help.into(), required: key.is_required, values });
        collect(&below, path, found);
        path.pop();
    }
    let of_events = outline.has_events.then_some(hooks::LIST);
    let unnamed: Vec<_> = outline.any_member.iter().chain(&outline.item).copied().chain(of_events).collect();
    if !unnamed.is_empty() {
        path.push("*".into());
        collect(&Outline::from_shapes(unnamed), path, found);
        path.pop();
    }
}

/// All that may stand at one place of a document, over every form that the value may take.
#[derive(Default)]
pub(super) struct Outline {
    pub(super) keys: Vec<Key>,
    /// Whether hook events are keys here.
    pub(super) has_events: bool,
    pub(super) words: Vec<&'static str>,
    pub(super) takes_flag: bool,
    /// The shapes of a member whose name the author chooses.
    any_member: Vec<Shape>,
    item: Vec<Shape>,
}

impl Outline {
    /// The top of a document. It has no keys if the kind has none that the library reads.
    pub(super) fn of(kind: DocumentKind) -> Self {
        let keys = match kind {
            DocumentKind::Agent => markdown::AGENT.into(),
            DocumentKind::Skill | DocumentKind::Command => markdown::SKILL.into(),
            DocumentKind::Instructions => markdown::INSTRUCTIONS.into(),
            DocumentKind::Hooks => hooks::FILE.into(),
            DocumentKind::McpServers => servers::FILE.into(),
            DocumentKind::LspServers => lsp::FILE.into(),
            DocumentKind::PluginManifest => plugins::MANIFEST.into(),
            DocumentKind::Marketplace => plugins::CATALOG.into(),
            _ => settings_layer(kind).map(described_keys).unwrap_or_default(),
        };
        Self { keys, ..Self::default() }
    }

    pub(super) fn from_shapes(shapes: impl IntoIterator<Item = Shape>) -> Self {
        let mut outline = Self::default();
        shapes.into_iter().for_each(|shape| outline.add(shape));
        outline
    }

    fn add(&mut self, shape: Shape) {
        match shape {
            Shape::Bool => self.takes_flag = true,
            Shape::OneOf(words) => self.words.extend(words),
            Shape::MapOf(member) => self.any_member.push(*member),
            Shape::ListOf(item) => self.item.push(*item),
            Shape::Hooks => self.has_events = true,
            Shape::Refined(outline, _) => self.add(*outline),
            Shape::Either(forms) => forms.iter().for_each(|form| self.add(*form)),
            Shape::BoolOr(other) => [Shape::Bool, *other].into_iter().for_each(|form| self.add(form)),
            _ => {
                // A key that only one of several forms requires is not required.
                let is_alternative = !self.keys.is_empty();
                for key in shape.keys() {
                    if self.keys.iter().all(|known| known.name != key.name) {
                        self.keys.push(Key { is_required: key.is_required && !is_alternative, ..*key });
                    }
                }
            }
        }
    }

    /// The known key of this name, which may be an event.
    pub(super) fn key(&self, name: &str) -> Option<Key> {
        let event = HookEvent::from_key(name).filter(|_| self.has_events);
        let of_event = event.map(|(event, spelling)| key(event.key(spelling), hooks::LIST, event_help(event)));
        self.keys.iter().find(|key| key.name == name).copied().or(of_event)
    }

    pub(super) fn member(&self, name: &str) -> Self {
        match self.key(name) {
            Some(key) => Self::from_shapes([key.shape]),
            None => Self::from_shapes(self.any_member.iter().copied()),
        }
    }

    pub(super) fn item(&self) -> Self {
        Self::from_shapes(self.item.iter().copied())
    }
}

pub(super) fn settings_layer(kind: DocumentKind) -> Option<SettingsLayer> {
    match kind {
        DocumentKind::UserSettings => Some(SettingsLayer::User),
        DocumentKind::RepositorySettings => Some(SettingsLayer::Shared),
        DocumentKind::ClaudeSettings => Some(SettingsLayer::ClaudeShared),
        _ => None,
    }
}
