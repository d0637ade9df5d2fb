//! What a secret is, and the gate that keeps secrets out of results.
//!
//! The core works on exact values. A message passes [`in_message`] when it is made, and a result passes [`Gate`] when it
//! leaves, so a new row or field needs no code of its own.

pub(crate) mod credential;
pub(crate) mod digest;
mod gate;
pub(crate) mod inline;
pub(crate) mod names;
pub(crate) mod text;

use std::borrow::Cow;
use std::fmt;
use std::ops::Range;

pub(crate) use gate::Gate;
pub use gate::mask_value;
use text::Kind;

use crate::inert::into_printable;

/// What stands for a secret in a result. It does not tell the secret's length, and is a syntax error in a shell's word.
pub(crate) const MASK: &str = "***(masked)***";
/// What to do where a masked value is given back to the library.
pub(crate) const MASK_ADVICE: &str = "Take the exact value from `resolve_with_secrets`, or refer to a variable.";

/// The stretches of a text to hide, as byte ranges. They may overlap, and are in no order.
pub(crate) type Secrets = Vec<Range<usize>>;

/// A message for people: without secrets, and safe to print.
pub(crate) fn in_message(message: String) -> String {
    into_printable(match in_prose(&message) {
        Cow::Borrowed(_) => message,
        Cow::Owned(masked) => masked,
    })
}

/// A value from a file, which may be a command line.
pub(crate) fn in_command(line: &str) -> Cow<'_, str> {
    hide(line, Kind::Command)
}

/// A text for people.
pub(crate) fn in_prose(text: &str) -> Cow<'_, str> {
    hide(text, Kind::Prose)
}

/// Whether some text in this input was masked, and so must not be written as if it were the real one.
pub(crate) fn holds_mask(input: &impl serde::Serialize) -> bool {
    serde_json::to_string(input).is_ok_and(|json| json.contains(MASK))
}

fn hide(text: &str, kind: Kind) -> Cow<'_, str> {
    let mut secrets = text::secrets(text, kind);
    if secrets.is_empty() {
        return text.into();
    }
    secrets.sort_by_key(|secret| secret.start);
    let (mut masked, mut done) = (String::new(), 0);
    for secret in secrets {
        if secret.start >= done {
            masked.extend([&text[done..secret.start], MASK]);
        }
        done = done.max(secret.end);
    }
    (masked + &text[done..]).into()
}

/// A field of a type that holds exact values, for that type's `Debug`.
pub(crate) struct Masked<'a>(pub(crate) &'a dyn fmt::Debug);

impl fmt::Debug for Masked<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let exact = if f.alternate() { format!("{:#?}", self.0) } else { format!("{:?}", self.0) };
        f.write_str(&hide(&exact, Kind::Data))
    }
}
