//! The entries of installed hooks in a plugin's one hook file. Each entry names its hook under a key of ours.

use std::collections::HashSet;

use indexmap::{IndexMap, IndexSet};

use crate::model::hooks::INSTALLED_AS;
use crate::syntax::Node;
use crate::syntax::edit::Container;
use crate::syntax::json::{self, Dialect};
use crate::{Map, Value};

const HOOKS: &str = "hooks";

/// Each entry that belongs to an installed hook, with that hook's name and the key of its event.
pub(crate) fn marked(document: &Node) -> impl Iterator<Item = (&str, &str, &Node)> {
    let events = document.get(HOOKS).map_or(&[][..], Node::members).iter();
    events.flat_map(|event| {
        event.value.items().iter().filter_map(|entry| Some((hook_of(entry)?, event.key.as_str(), entry)))
    })
}

fn hook_of(entry: &Node) -> Option<&str> {
    entry.get(INSTALLED_AS)?.as_str()
}

/// For each installed hook, its entries by event.
pub(super) fn by_hook(document: &Node) -> Map {
    let mut hooks = IndexMap::<_, IndexMap<_, Vec<_>>>::new();
    for (hook, event, entry) in marked(document) {
        hooks.entry(hook).or_default().entry(event).or_default().push(entry.to_value());
    }
    hooks.into_iter().map(|(hook, events)| (hook, Map::from_iter(events).into())).collect()
}

/// The text with the entries of these hooks replaced, or for `None` taken out. It must have a map of events.
pub(super) fn replace(text: &str, changes: &[(&str, Option<&Value>)]) -> Option<String> {
    let changed: HashSet<_> = changes.iter().map(|(hook, _)| *hook).collect();
    let mut added = IndexMap::<_, Vec<_>>::new();
    for (event, entries) in changes.iter().filter_map(|(_, events)| events.and_then(Value::as_map)).flat_map(Map::iter)
    {
        added.entry(event).or_default().extend(entries.as_list()?);
    }
    let document = json::parse_object(text, Dialect::Commented).ok()?;
    let shrinking = marked(&document).filter(|(hook, ..)| changed.contains(hook)).map(|(_, event, _)| event);

    let mut text = text.to_owned();
    for event in IndexSet::<&str>::from_iter(shrinking.chain(added.keys().copied())) {
        let new = added.get(event).map_or(&[][..], Vec::as_slice);
        let Some(old) = document.get(HOOKS)?.get(event).map(Node::items) else {
            let list = Value::List(new.iter().copied().cloned().collect());
            text = Container::find(&text, Some(HOOKS))?.with(&[(event, &list)]);
            continue;
        };
        if !new.is_empty() {
            text = Container::at(&text, &[HOOKS, event])?.with_items(new);
        }
        let goes = |index: usize| old.get(index).and_then(hook_of).is_some_and(|hook| changed.contains(hook));
        text = match new.is_empty() && (0..old.len()).all(goes) {
            true => Container::find(&text, Some(HOOKS))?.without(|key| key == event),
            false => Container::at(&text, &[HOOKS, event])?.without_items(goes),
        };
    }
    Some(text)
}
