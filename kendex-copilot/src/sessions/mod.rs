//! Past sessions, from the logs that the CLI keeps in its configuration folder. Nothing here writes.
//!
//! | To | Call |
//! | --- | --- |
//! | List them, without reading whole logs | [`list_sessions`] |
//! | Read one as turns | [`read_session`] |
//! | Count model calls and tokens | [`session_usage`] |
//! | See what became of each skill, agent, server and hook file | [`activity()`] |
//!
//! The options `sessions_in`, `since` and `until` limit each of them.

mod activity;
mod calls;
mod listing;
mod log;
mod period;
mod record;
mod usage;
mod uses;

pub use activity::{Activity, ItemActivity, activity};
pub use listing::{SessionInfo, SessionStatus, list_sessions};
pub use record::{HookRun, SessionRecord, SessionTurn, SubagentRun, read_session};
pub use usage::{SessionUsage, session_usage};
