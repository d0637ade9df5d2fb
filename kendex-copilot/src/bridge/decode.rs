//! Reads one argument from JSON, and tells a misspelt field from a property that the caller added to a result.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

use crate::{Error, Result};

/// A key that no field takes.
struct Unknown {
    /// The keys and indices that lead to its object.
    steps: Vec<String>,
    key: String,
}

/// Every key must be a field.
pub(super) fn strictly<T: DeserializeOwned>(name: &str, json: &str) -> Result<T> {
    let (value, unknown) = read(name, json)?;
    unknown.first().map_or(Ok(value), |unknown| Err(unknown.error(name)))
}

/// A result that is sent back may carry properties of the caller's own.
pub(super) fn allowing_added_properties<T: DeserializeOwned + Serialize>(name: &str, json: &str) -> Result<T> {
    let (value, unknown) = read(name, json)?;
    if unknown.is_empty() {
        return Ok(value);
    }
    let written = serde_json::to_string(&value).unwrap_or_default();
    first_slip(&unknown, json, &written).map_or(Ok(value), |unknown| Err(unknown.error(name)))
}

/// Keys that no field takes are passed over, which costs less than to look for them.
pub(super) fn leniently<T: DeserializeOwned>(name: &str, json: &str) -> Result<T> {
    T::deserialize(&mut reader(json)).map_err(|error| unreadable(name, &error))
}

fn first_slip<'a>(unknown: &'a [Unknown], given: &str, written: &str) -> Option<&'a Unknown> {
    let tree = |json| Json::deserialize(&mut reader(json)).unwrap_or_default();
    let (given, written) = (tree(given), tree(written));
    unknown.iter().find(|unknown| !unknown.was_added_to_a_result(&given, &written))
}

fn reader(json: &str) -> serde_json::Deserializer<serde_json::de::StrRead<'_>> {
    let mut reader = serde_json::Deserializer::from_str(json);
    reader.disable_recursion_limit();
    reader
}

fn read<T: DeserializeOwned>(name: &str, json: &str) -> Result<(T, Vec<Unknown>)> {
    let mut unknown = Vec::new();
    let mut note = |path: serde_ignored::Path<'_>| unknown.extend(Unknown::at(&path));
    let value = serde_ignored::deserialize(&mut reader(json), &mut note as &mut dyn FnMut(serde_ignored::Path<'_>));
    Ok((value.map_err(|error| unreadable(name, &error))?, unknown))
}

fn unreadable(name: &str, error: &serde_json::Error) -> Error {
    // The place would point into JSON text that most callers never see.
    let place = format!(" at line {} column {}", error.line(), error.column());
    Error::invalid(format!("`{name}`: {}", error.to_string().trim_end_matches(&place)))
}

impl Unknown {
    fn at(mut path: &serde_ignored::Path<'_>) -> Option<Self> {
        use serde_ignored::Path::{Map, NewtypeStruct, NewtypeVariant, Root, Seq};
        let mut steps = Vec::new();
        loop {
            let (parent, step) = match path {
                Root => break,
                Map { parent, key } => (parent, Some(key.clone())),
                Seq { parent, index } => (parent, Some(index.to_string())),
                serde_ignored::Path::Some { parent } | NewtypeStruct { parent } | NewtypeVariant { parent } => {
                    (parent, None)
                }
            };
            steps.extend(step);
            path = parent;
        }
        steps.reverse();
        // A variant may stand where the struct that it wraps is wanted.
        let key = steps.pop().filter(|key| key != "kind")?;
        Some(Self { steps, key })
    }

    /// A result has every field, which an object written by hand hardly ever has. Even there, a key that is nearly
    /// a field's was meant to change that field.
    fn was_added_to_a_result(&self, given: &Json, written: &Json) -> bool {
        let (Some(given), Some(written)) = (self.object_in(given), self.object_in(written)) else { return false };
        let fold = |key: &str| key.replace(['_', '-'], "").to_lowercase();
        let key = fold(&self.key);
        let resembles = |field: &str| field.len().abs_diff(key.len()) <= 1 && strsim::osa_distance(field, &key) <= 1;
        !written.is_empty() && written.keys().all(|field| given.contains_key(field) && !resembles(&fold(field)))
    }

    fn object_in<'a>(&self, tree: &'a Json) -> Option<&'a serde_json::Map<String, Json>> {
        let below = |value: &'a Json, step: &String| match value {
            Json::Array(items) => items.get(step.parse::<usize>().ok()?),
            _ => value.get(step),
        };
        self.steps.iter().try_fold(tree, below)?.as_object()
    }

    fn error(&self, name: &str) -> Error {
        let path: Vec<_> = self.steps.iter().chain([&self.key]).map(String::as_str).collect();
        Error::invalid(format!("`{name}`: unknown field `{}`", path.join(".")))
    }
}
