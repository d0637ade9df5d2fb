//! Edits of JSON with comments at any depth. A path is a list of keys, in which a number stands for an item of a list.
//!
//! Each function gives the whole new text, or `None` if the text does not parse or has another shape on the way.

use super::edit::Container;
use crate::{Map, Value};

/// Sets the value at `path`, and creates the objects on the way that are missing.
pub(crate) fn set_at(text: &str, path: &[&str], value: &Value) -> Option<String> {
    let (key, parent) = path.split_last()?;
    match Container::at(text, parent) {
        Some(object) => (!object.is_list()).then(|| object.with(&[(key, value)])),
        None if exists(text, parent) => None,
        None => set_at(text, parent, &Value::Map(Map::from_iter([(*key, value.clone())]))),
    }
}

/// Removes the key at `path`, or the string from a list, as often as it stands there. One that is absent is no fault.
pub(crate) fn remove_at(text: &str, path: &[&str]) -> Option<String> {
    let (name, parent) = path.split_last()?;
    match Container::at(text, parent) {
        Some(container) => Some(container.without(|each| each == *name)),
        None => Container::at(text, &[]).map(|_| text.to_owned()),
    }
}

/// Adds a string to the list at `path` unless it is there, and creates the list if it is missing.
pub(crate) fn add_to_list(text: &str, path: &[&str], item: &str) -> Option<String> {
    match Container::at(text, path) {
        Some(list) => list.is_list().then(|| list.with(&[(item, &Value::Null)])),
        None if exists(text, path) => None,
        None => set_at(text, path, &Value::List(vec![item.into()])),
    }
}

fn exists(text: &str, path: &[&str]) -> bool {
    path.split_last().is_none_or(|(key, parent)| Container::at(text, parent).is_some_and(|object| object.has(key)))
}

/// Like [`remove_at`], and also removes each list or object on the way that is then empty and has no comment.
pub(crate) fn remove_and_tidy(text: &str, path: &[&str]) -> Option<String> {
    let shorter = remove_at(text, path)?;
    let parent = &path[..path.len() - 1];
    let is_left_blank =
        shorter != text && Container::at(&shorter, parent).is_some_and(|container| container.is_blank());
    if is_left_blank && !parent.is_empty() { remove_and_tidy(&shorter, parent) } else { Some(shorter) }
}
