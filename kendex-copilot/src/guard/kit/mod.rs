//! Testing a hook without Copilot: what it would send, how it would start the hook, and what it makes of the output.

mod effect;
mod events;
mod invocation;
mod members;
mod payload;
mod stdout;

pub use effect::{HookDecision, HookEffect, HookOutputOptions, OutputReading, interpret_hook_output};
pub use invocation::{HookInvocation, hook_invocation};
pub use payload::{HookPayloadOptions, build_hook_payload};
