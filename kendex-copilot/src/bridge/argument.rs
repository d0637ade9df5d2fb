//! Reads a call's arguments as the types that its table entry names.

use std::collections::BTreeMap;
use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};

use serde::de::DeserializeOwned;
use serde_json::value::RawValue;

use super::Content;
use crate::{Error, ErrorCode, Result, limits};

pub(super) struct Arguments<'a> {
    json: BTreeMap<String, &'a RawValue>,
    slot: Option<&'a mut Option<Content>>,
    bytes: &'a [u8],
}

impl<'a> Arguments<'a> {
    pub(super) fn parse(text: &'a str, slot: Option<&'a mut Option<Content>>, bytes: &'a [u8]) -> Result<Self> {
        let too_large = |what: String| Err(Error::new(ErrorCode::LimitExceeded, format!("the arguments {what}")));
        if text.len() > limits::ARGUMENT_BYTES {
            return too_large(format!("are larger than {} bytes", limits::ARGUMENT_BYTES));
        }
        if nests_deeper(text, limits::ARGUMENT_NESTING) {
            return too_large(format!("nest deeper than {} levels", limits::ARGUMENT_NESTING));
        }
        let json = serde_json::from_str(text)
            .map_err(|error| Error::invalid(format!("the arguments are not a JSON object: {error}")))?;
        Ok(Self { json, slot, bytes })
    }

    /// The trailing options, which may be left out as a whole.
    pub(super) fn options<T: DeserializeOwned>(&mut self, name: &str) -> Result<T> {
        decode(name, self.json.remove(name).map_or("{}", RawValue::get))
    }

    pub(super) fn finish(self) -> Result<()> {
        self.json.keys().next().map_or(Ok(()), |name| Err(Error::invalid(format!("no parameter `{name}`"))))
    }
}

/// Stands in for serde_json's own bound, which a result that wraps a document of the greatest depth would pass.
fn nests_deeper(json: &str, limit: usize) -> bool {
    let (mut depth, mut in_string, mut escaped) = (0_usize, false, false);
    json.bytes().any(|byte| {
        match byte {
            _ if escaped => escaped = false,
            b'\\' => escaped = true,
            b'"' => in_string = !in_string,
            b'[' | b'{' if !in_string => depth += 1,
            b']' | b'}' if !in_string => depth = depth.saturating_sub(1),
            _ => {}
        }
        depth > limit
    })
}

fn decode<T: DeserializeOwned>(name: &str, json: &str) -> Result<T> {
    let mut reader = serde_json::Deserializer::from_str(json);
    reader.disable_recursion_limit();
    let mut unknown = None;
    let mut note = |path: serde_ignored::Path<'_>| match &path {
        // A variant may stand where the struct that it wraps is wanted.
        serde_ignored::Path::Map { key, .. } if key == "kind" => {}
        _ => unknown = Some(path.to_string().replace("?.", "")),
    };
    let value = serde_ignored::deserialize(&mut reader, &mut note as &mut dyn FnMut(serde_ignored::Path<'_>));
    let value = value.map_err(|error| {
        // The place would point into JSON text that most callers never see.
        let place = format!(" at line {} column {}", error.line(), error.column());
        Error::invalid(format!("`{name}`: {}", error.to_string().trim_end_matches(&place)))
    })?;
    unknown.map_or(Ok(value), |key| Err(Error::invalid(format!("`{name}`: unknown field `{key}`"))))
}

pub(super) trait Argument<'a>: Sized {
    fn take(arguments: &mut Arguments<'a>, name: &str) -> Result<Self>;
}

impl<T: DeserializeOwned> Argument<'_> for T {
    fn take(arguments: &mut Arguments<'_>, name: &str) -> Result<Self> {
        match arguments.json.remove(name) {
            Some(json) => decode(name, json.get()),
            None => decode(name, "null").map_err(|_| Error::invalid(format!("`{name}` is required"))),
        }
    }
}

/// A parameter that crosses beside the JSON, so that it may hold any bytes.
pub(super) struct Bytes<'a>(&'a [u8]);

impl<'a> Argument<'a> for Bytes<'a> {
    fn take(arguments: &mut Arguments<'a>, _: &str) -> Result<Self> {
        Ok(Self(arguments.bytes))
    }
}

impl Deref for Bytes<'_> {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        self.0
    }
}

/// The receiver of a method on a value that the binding holds by handle.
pub(super) struct Held<'a, T>(&'a mut Option<Content>, PhantomData<T>);

const CHECKED: &str = "the type was checked when the argument was taken";

impl<'a, T: 'static> Argument<'a> for Held<'a, T> {
    fn take(arguments: &mut Arguments<'a>, _: &str) -> Result<Self> {
        let slot = arguments.slot.take().filter(|slot| slot.as_ref().is_some_and(|content| content.is::<T>()));
        let refusal = || Error::invalid("the object is missing, empty, or of another type");
        Ok(Self(slot.ok_or_else(refusal)?, PhantomData))
    }
}

impl<T: 'static> Deref for Held<'_, T> {
    type Target = T;

    fn deref(&self) -> &T {
        self.0.as_ref().and_then(|content| content.downcast_ref()).expect(CHECKED)
    }
}

impl<T: 'static> DerefMut for Held<'_, T> {
    fn deref_mut(&mut self) -> &mut T {
        self.0.as_mut().and_then(|content| content.downcast_mut()).expect(CHECKED)
    }
}
