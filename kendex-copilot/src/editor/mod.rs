//! What an editor needs beside findings: the kind of a file, its keys and schema, and what stands at a position.
//!
//! All of it comes from the tables that the parsers read with.
//!
//! # Complete a key in an agent
//!
//! ```
//! use kendex_copilot::editor::{DocumentKind, describe_position};
//!
//! let here = describe_position(DocumentKind::Agent, "---\ndescription: Reviews\nto\n---\n", 3, 3).ok_or("no key")?;
//! assert!(here.completions.iter().any(|completion| completion.name == "tools"));
//! # Ok::<(), &str>(())
//! ```

mod cursor;
mod kind;
mod names;
mod outline;
mod position;
mod schema;
mod words;

pub use kind::{DocumentKind, document_kind};
pub(crate) use names::Nameable;
pub use outline::{KnownKey, known_keys};
pub(crate) use position::describe_among;
pub use position::{Completion, PositionInfo, describe_position};
pub use schema::json_schema;
pub use words::{KnownEvent, KnownTool, known_events, known_tools};
