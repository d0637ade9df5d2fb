//! Reads a call's arguments as the types that its table entry names.

use std::collections::BTreeMap;
use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};
use std::sync::{Arc, OnceLock};

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::value::RawValue;

use super::{Content, Kept, Shared, decode, size};
use crate::{Error, Result};

pub(super) struct Arguments<'a> {
    json: BTreeMap<String, &'a RawValue>,
    slot: Option<&'a mut Option<Content>>,
    bytes: &'a [u8],
    kept: Option<&'a OnceLock<Shared>>,
}

impl<'a> Arguments<'a> {
    pub(super) fn parse(
        operation: &str,
        text: &'a str,
        slot: Option<&'a mut Option<Content>>,
        bytes: &'a [u8],
        kept: Option<&'a OnceLock<Shared>>,
    ) -> Result<Self> {
        size::check(operation, text)?;
        let json = serde_json::from_str(text)
            .map_err(|error| Error::invalid(format!("the arguments are not a JSON object: {error}")))?;
        Ok(Self { json, slot, bytes, kept })
    }

    /// The trailing options, which may be left out as a whole.
    pub(super) fn options<T: DeserializeOwned>(&mut self, name: &str) -> Result<T> {
        decode::strictly(name, self.json.remove(name).map_or("{}", RawValue::get))
    }

    pub(super) fn finish(self) -> Result<()> {
        self.json.keys().next().map_or(Ok(()), |name| Err(Error::invalid(format!("no parameter `{name}`"))))
    }
}

pub(super) trait Argument<'a>: Sized {
    fn take(arguments: &mut Arguments<'a>, name: &str) -> Result<Self>;

    /// The parameter `this` of a method.
    fn take_receiver(arguments: &mut Arguments<'a>) -> Result<Self> {
        Self::take(arguments, "this")
    }
}

impl<T: DeserializeOwned + Serialize> Argument<'_> for T {
    fn take(arguments: &mut Arguments<'_>, name: &str) -> Result<Self> {
        match arguments.json.remove(name) {
            Some(json) => decode::allowing_added_properties(name, json.get()),
            None => decode::strictly(name, "null").map_err(|_| Error::invalid(format!("`{name}` is required"))),
        }
    }

    /// A method only asks about its receiver, so nothing that the caller wants written can be lost there.
    fn take_receiver(arguments: &mut Arguments<'_>) -> Result<Self> {
        let json = arguments.json.remove("this").ok_or_else(|| Error::invalid("`this` is required"))?;
        decode::leniently("this", json.get())
    }
}

impl<T: DeserializeOwned + Serialize + Send + Sync + 'static> Argument<'_> for Kept<T> {
    fn take(arguments: &mut Arguments<'_>, name: &str) -> Result<Self> {
        if let Some(value) = arguments.kept.and_then(|kept| Arc::clone(kept.get()?).downcast().ok()) {
            return Ok(Self(value));
        }
        let value = Arc::new(if name == "this" { T::take_receiver(arguments) } else { T::take(arguments, name) }?);
        arguments.kept.map(|kept| kept.set(value.clone()));
        Ok(Self(value))
    }
}

impl<T> Deref for Kept<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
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
