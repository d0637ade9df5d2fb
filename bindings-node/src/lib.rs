//! The addon behind the npm package: the core's bridge, on the calling thread or on libuv's pool.

use std::sync::Arc;

use kendex_copilot::bridge;
use napi::bindgen_prelude::{AsyncTask, Uint8Array};
use napi::{Env, Result, Task};
use napi_derive::napi;

/// A place for one stateful value of the core.
#[napi]
#[derive(Default)]
pub struct Slot(Arc<bridge::Object>);

#[napi]
impl Slot {
    #[napi(constructor, catch_unwind)]
    pub fn new() -> Self {
        Self::default()
    }
}

/// Runs an operation and gives its answer as JSON text.
#[napi(catch_unwind)]
pub fn call(operation: String, json: String, slot: Option<&Slot>, bytes: Option<Uint8Array>) -> String {
    bridge::call(&operation, &json, slot.map(|slot| &*slot.0), bytes.as_deref().unwrap_or_default())
}

/// Like `call`, off the event loop.
#[napi(catch_unwind)]
pub fn call_async(operation: String, json: String, slot: Option<&Slot>, bytes: Option<Uint8Array>) -> AsyncTask<Call> {
    // The bytes are copied, since JavaScript may change them while the call runs.
    let bytes = bytes.as_deref().unwrap_or_default().to_vec();
    AsyncTask::new(Call { operation, json, object: slot.map(|slot| Arc::clone(&slot.0)), bytes })
}

/// A call that waits for a thread.
pub struct Call {
    operation: String,
    json: String,
    object: Option<Arc<bridge::Object>>,
    bytes: Vec<u8>,
}

impl Task for Call {
    type Output = String;
    type JsValue = String;

    fn compute(&mut self) -> Result<String> {
        Ok(bridge::call(&self.operation, &self.json, self.object.as_deref(), &self.bytes))
    }

    fn resolve(&mut self, _: Env, answer: String) -> Result<String> {
        Ok(answer)
    }
}
