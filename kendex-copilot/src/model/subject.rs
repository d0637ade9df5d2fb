//! What the parsers hand to the rules of `lint` as they read, with the facts that they have worked out.

use crate::syntax::{Member, Node};

/// One thing in a document.
pub(crate) enum Subject<'a> {
    UnreadKey(UnreadKey<'a>),
}

impl Subject<'_> {
    /// Whether it is a single name, of which one finding says enough. The rule that is first in the table gives it.
    pub(crate) fn takes_one_finding(&self) -> bool {
        matches!(self, Self::UnreadKey(_))
    }
}

/// A key that Copilot does not read where it stands.
pub(crate) struct UnreadKey<'a> {
    pub(crate) member: &'a Member,
    /// The map that it stands in.
    pub(crate) map: &'a Node,
    pub(crate) owner: Owner,
}

/// What a map of keys describes.
#[derive(Clone, Copy, PartialEq, Eq)]
#[allow(dead_code)]
pub(crate) enum Owner {
    Agent,
    Server { is_agents: bool },
}
