//! The state as a person asks for it: one list of all items, and the whole story of one.

mod advice;
mod items;
mod unread;
mod why;

pub use items::{ItemKind, StateItem};
pub use why::{ItemStory, Why};
