//! The one door through which Python, Node and C call the core: an operation's name and JSON in, JSON out.
//!
//! It is no part of the Rust API. `docs/contributing/add-an-operation.md` says how to add an operation.

mod argument;
mod decode;
mod operations;
mod size;

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use serde::Serialize;

use crate::{Error, ErrorCode, Result};
use argument::Arguments;

type Content = Box<dyn Any + Send>;
type Shared = Arc<dyn Any + Send + Sync>;

/// A place for one value that a binding holds by handle.
#[derive(Debug, Default)]
pub struct Object {
    /// A constructor fills it, and that value's methods use it, one call at a time.
    stateful: Mutex<Option<Content>>,
    /// See [`Kept`]. It never changes, so calls need not take turns.
    kept: OnceLock<Shared>,
}

/// Runs an operation and answers `{"ok": result}` or `{"error": {"code", "message", "path"}}`. It never panics.
///
/// `arguments` is a JSON object by parameter name. `bytes` is the operation's one bytes parameter, if it has one.
/// `kept` is the handle of its `Kept` result or parameter, which a caller may do without.
pub fn call(operation: &str, arguments: &str, object: Option<&Object>, bytes: &[u8], kept: Option<&Object>) -> String {
    let mut guard = object.map(|object| object.stateful.lock().unwrap_or_else(PoisonError::into_inner));
    let kept = kept.map(|object| &object.kept);
    let outcome = catch_unwind(AssertUnwindSafe(|| run(operation, arguments, guard.as_deref_mut(), bytes, kept)));
    let outcome = outcome.unwrap_or_else(|panic| {
        // The value may be half updated.
        guard.as_deref_mut().map(Option::take);
        let cause = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
        Err(Error::new(ErrorCode::Internal, format!("{operation} panicked: {}", cause.unwrap_or("no cause given"))))
    });
    outcome.unwrap_or_else(failure)
}

fn run(
    operation: &str,
    arguments: &str,
    mut slot: Option<&mut Option<Content>>,
    bytes: &[u8],
    kept: Option<&OnceLock<Shared>>,
) -> Result<String> {
    let run = operations::find(operation).ok_or_else(|| Error::invalid(format!("no operation `{operation}`")))?;
    match run(Arguments::parse(operation, arguments, slot.as_deref_mut(), bytes, kept)?)? {
        Reply::Json(text) => Ok(text),
        Reply::Kept(text, value) => {
            kept.map(|kept| kept.set(value));
            Ok(text)
        }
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
    Kept(String, Shared),
    Object(Content),
}

/// The result of a constructor: a value that stays on this side, and that the binding holds by handle.
struct Hold<T>(T);

/// Data that crosses as JSON and also stays behind a handle, because it is costly to send back.
///
/// As a result, it fills the handle. As a parameter, it comes from the handle, or else from the JSON, and then fills it.
struct Kept<T>(Arc<T>);

trait Output {
    fn reply(self) -> Result<Reply>;
}

impl<T: Serialize> Output for T {
    fn reply(self) -> Result<Reply> {
        success(self).map(Reply::Json)
    }
}

impl<T: Serialize + Any + Send + Sync> Output for Kept<T> {
    fn reply(self) -> Result<Reply> {
        Ok(Reply::Kept(success(&*self.0)?, self.0))
    }
}

impl<T: Any + Send> Output for Hold<T> {
    fn reply(self) -> Result<Reply> {
        Ok(Reply::Object(Box::new(self.0)))
    }
}
