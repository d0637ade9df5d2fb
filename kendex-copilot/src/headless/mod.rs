//! Driving the CLI from a program: what to start, and what its output means. Nothing here starts a process.
//!
//! [`build_launch`] gives the process, a [`Transcript`] follows its output to a [`RunSummary`], and a
//! [`StreamDecoder`] gives the bare events in constant memory.

mod cmd;
mod decoder;
mod event;
mod launch;
pub(crate) mod line;
mod logged;
mod message;
mod permission;
mod request;
mod session_id;
mod summary;
mod tokens;
mod tool_filter;
mod transcript;

pub use cmd::quote_for_cmd;
pub use decoder::StreamDecoder;
pub use event::{HookFailure, RunError, RunMcpServer, RunUsage, StreamData, StreamEvent, ToolRunResult};
pub use launch::{Launch, build_launch};
pub use message::user_text;
pub use permission::{PermissionPattern, parse_permission_patterns};
pub use request::{LaunchOptions, LaunchSession, LaunchTrust};
pub use summary::{RunOutcome, RunSummary, ToolRun};
pub use tokens::TokenUsage;
pub use transcript::Transcript;
