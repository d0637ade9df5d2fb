//! Copilot's names beside Claude's, as tables.

pub(crate) mod attachment;
mod event;
pub(crate) mod idle_pattern;
pub(crate) mod meant_tool;
pub(crate) mod model_class;
pub(crate) mod patch;
pub(crate) mod permission;
pub(crate) mod tool;

pub use event::{EventSpelling, HookEvent};
pub use tool::ToolKind;
