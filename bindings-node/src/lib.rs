//! The addon behind the npm package: the core's bridge, on the calling thread or on libuv's pool.

use std::cell::RefCell;
use std::sync::Arc;

use kendex_copilot::bridge;
use napi::bindgen_prelude::{AsyncTask, Uint8Array};
use napi::{Env, Result, Task};
use napi_derive::napi;

/// A place for one value of the core.
#[napi]
#[derive(Default)]
pub struct Slot(RefCell<Arc<bridge::Object>>);

#[napi]
impl Slot {
    #[napi(constructor, catch_unwind)]
    pub fn new() -> Self {
        Self::default()
    }

    /// Frees the value, as soon as no promised call uses it.
    #[napi(catch_unwind)]
    pub fn release(&self) {
        self.0.take();
    }

    fn object(&self) -> Arc<bridge::Object> {
        self.0.borrow().clone()
    }
}

/// Runs an operation and gives its answer as JSON text.
#[napi(catch_unwind)]
pub fn call(
    operation: String,
    json: String,
    slot: Option<&Slot>,
    bytes: Option<Uint8Array>,
    kept: Option<&Slot>,
) -> String {
    let [object, kept] = [slot, kept].map(|slot| slot.map(Slot::object));
    bridge::call(&operation, &json, object.as_deref(), bytes.as_deref().unwrap_or_default(), kept.as_deref())
}

/// Like `call`, off the event loop.
#[napi(catch_unwind)]
pub fn call_async(
    operation: String,
    json: String,
    slot: Option<&Slot>,
    bytes: Option<Uint8Array>,
    kept: Option<&Slot>,
) -> AsyncTask<Call> {
    // The bytes are copied, since JavaScript may change them while the call runs.
    let bytes = bytes.as_deref().unwrap_or_default().to_vec();
    let [object, kept] = [slot, kept].map(|slot| slot.map(Slot::object));
    AsyncTask::new(Call { operation, json, object, bytes, kept })
}

/// Runs the `kendex-copilot` program, and gives its exit code.
#[napi(catch_unwind, js_name = "main")]
pub fn program(arguments: Vec<String>) -> u8 {
    kendex_copilot_cli::main(arguments)
}

/// A call that waits for a thread.
pub struct Call {
    operation: String,
    json: String,
    object: Option<Arc<bridge::Object>>,
    bytes: Vec<u8>,
    kept: Option<Arc<bridge::Object>>,
}

impl Task for Call {
    type Output = String;
    type JsValue = String;

    fn compute(&mut self) -> Result<String> {
        Ok(bridge::call(&self.operation, &self.json, self.object.as_deref(), &self.bytes, self.kept.as_deref()))
    }

    fn resolve(&mut self, _: Env, answer: String) -> Result<String> {
        Ok(answer)
    }
}
