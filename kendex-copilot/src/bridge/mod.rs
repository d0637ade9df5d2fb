//! The one door through which Python, Node and C call the core: an operation's name and JSON in, JSON out.
//!
//! It is no part of the Rust API. `docs/reference/bindings.md` says how to add an operation.

mod argument;
mod decode;
mod operations;
mod size;
mod splice;

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Mutex, PoisonError};

use serde::Serialize;

use crate::{Error, ErrorCode, Result};
use argument::Arguments;

type Content = Box<dyn Any + Send>;

/// A place for one stateful value. A constructor fills it, and that value's methods use it, one call at a time.
#[derive(Debug, Default)]
pub struct Object(Mutex<Place>);

#[derive(Debug, Default)]
struct Place {
    content: Option<Content>,
    sent: splice::Sent,
}

/// Runs an operation and answers `{"ok": result}` or `{"error": {"code", "message", "path"}}`. It never panics.
///
/// `arguments` is a JSON object by parameter name. `bytes` is the operation's one bytes parameter, if it has one.
pub fn call(operation: &str, arguments: &str, object: Option<&Object>, bytes: &[u8]) -> String {
    let mut guard = object.map(|object| object.0.lock().unwrap_or_else(PoisonError::into_inner));
    let outcome = catch_unwind(AssertUnwindSafe(|| run(operation, arguments, guard.as_deref_mut(), bytes)));
    let outcome = outcome.unwrap_or_else(|panic| {
        // The value may be half updated.
        guard.as_deref_mut().map(|place| place.content.take());
        let cause = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
        Err(Error::new(ErrorCode::Internal, format!("{operation} panicked: {}", cause.unwrap_or("no cause given"))))
    });
    outcome.unwrap_or_else(failure)
}

fn run(operation: &str, arguments: &str, place: Option<&mut Place>, bytes: &[u8]) -> Result<String> {
    let (mut slot, sent) = place.map(|place| (&mut place.content, &mut place.sent)).unzip();
    if let Some(sent) = sent.filter(|_| operation == splice::OPERATION) {
        return splice::run(Arguments::parse(operation, arguments, slot, bytes)?, sent);
    }
    let run = operations::find(operation).ok_or_else(|| Error::invalid(format!("no operation `{operation}`")))?;
    match run(Arguments::parse(operation, arguments, slot.as_deref_mut(), bytes)?)? {
        Reply::Json(text) => Ok(text),
        Reply::Object(content) => {
            *slot.ok_or_else(|| Error::invalid(format!("`{operation}` needs an object to fill")))? = Some(content);
            success(())
        }
    }
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
enum Answer<T> {
    Ok(T),
    Error(Error),
}

fn success(result: impl Serialize) -> Result<String> {
    serde_json::to_string(&Answer::Ok(result))
        .map_err(|error| Error::invalid(format!("the result has no JSON form: {error}")))
}

pub(crate) fn failure(mut error: Error) -> String {
    error.path = error.path.map(|path| path.to_string_lossy().into_owned().into());
    serde_json::to_string(&Answer::<()>::Error(error)).expect("an error holds only text")
}

enum Reply {
    Json(String),
    Object(Content),
}

/// The result of a constructor: a value that stays on this side, and that the binding holds by handle.
struct Hold<T>(T);

trait Output {
    fn reply(self) -> Result<Reply>;
}

impl<T: Serialize> Output for T {
    fn reply(self) -> Result<Reply> {
        success(self).map(Reply::Json)
    }
}

impl<T: Any + Send> Output for Hold<T> {
    fn reply(self) -> Result<Reply> {
        Ok(Reply::Object(Box::new(self.0)))
    }
}
