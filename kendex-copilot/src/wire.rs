//! JSON as Copilot sends it to hooks and prints it in a stream: strict, but written by JavaScript.

use std::borrow::Cow;

use serde::de::DeserializeOwned;

use crate::{Error, Result, limits};

/// Reads one document, at a cost in memory that its length alone does not bound. Errors quote none of it.
pub(crate) fn parse<T: DeserializeOwned>(text: &str) -> Result<T> {
    // A value and its comma take two bytes or more.
    if text.len() > 2 * limits::DOCUMENT_NODES && count_values(text) > limits::DOCUMENT_NODES {
        return Err(Error::limit(format!("the JSON holds more than {} values", limits::DOCUMENT_NODES)));
    }
    serde_json::from_str(text).or_else(|_| serde_json::from_str(&mend_surrogates(text))).map_err(|error| {
        if error.is_data() {
            return Error::invalid("the JSON does not have the expected shape");
        }
        Error::invalid(format!("the text is not JSON: {error}"))
    })
}

/// An upper bound on the values in a JSON text.
pub(crate) fn count_values(text: &str) -> usize {
    let (mut values, mut in_string, mut escaped) = (1, false, false);
    for byte in text.bytes() {
        match byte {
            _ if escaped => escaped = false,
            b'\\' => escaped = in_string,
            b'"' => in_string = !in_string,
            b',' | b'[' | b'{' if !in_string => values += 1,
            _ => {}
        }
    }
    values
}

/// JavaScript writes half of a surrogate pair where it cut a string. Each becomes U+FFFD.
fn mend_surrogates(text: &str) -> Cow<'_, str> {
    let unit_at = |at: usize| u16::from_str_radix(text.get(at..at + 6)?.strip_prefix("\\u")?, 16).ok();
    let mut mended = Cow::Borrowed(text);
    let mut next = 0;
    for at in memchr::memchr_iter(b'\\', text.as_bytes()) {
        if at < next {
            continue;
        }
        next = at + 2;
        match unit_at(at) {
            Some(0xD800..=0xDBFF) if matches!(unit_at(at + 6), Some(0xDC00..=0xDFFF)) => next = at + 12,
            Some(0xD800..=0xDFFF) => mended.to_mut().replace_range(at + 2..at + 6, "fffd"),
            _ => {}
        }
    }
    mended
}

/// The longest start of `text` that fits in `bytes`.
pub(crate) fn clip(text: &str, bytes: usize) -> &str {
    (0..=bytes).rev().find_map(|end| text.get(..end.min(text.len()))).unwrap_or_default()
}
