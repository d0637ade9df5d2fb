//! What a value must be, for keys that are only checked and never used.

use super::{Checked, Data, Node};
use crate::DiagnosticCode;

/// Keys that share a shape.
pub(crate) type Keys = &'static [(Shape, &'static [&'static str])];

#[derive(Debug, Clone, Copy)]
pub(crate) enum Shape {
    /// Anything passes.
    Any,
    Bool,
    Number,
    /// A whole number from 1 up to this.
    Count(u64),
    Text,
    Texts,
    OneOf(&'static [&'static str]),
    /// A map whose known members have these shapes.
    Object(Keys),
    /// The same, with no other members.
    Closed(Keys),
    /// A map whose members all have this shape.
    MapOf(&'static Shape),
    ListOf(&'static Shape),
    BoolOr(&'static Shape),
    Custom(fn(&Node) -> Checked<()>),
    /// Checked by the hook reader.
    Hooks,
}

impl Shape {
    /// Whether it is a map with a rule for this member.
    pub(crate) fn knows(self, key: &str) -> bool {
        matches!(self, Self::Object(known) | Self::Closed(known) if known.iter().any(|(_, names)| names.contains(&key)))
    }

    pub(crate) fn check(self, node: &Node) -> Checked<()> {
        match self {
            Self::Any | Self::Hooks => Ok(()),
            Self::Bool => node.boolean().map(drop),
            Self::Number => node.number().map(drop),
            Self::Count(most) if node.positive_integer()? <= most => Ok(()),
            Self::Count(most) => Err(node.breach(format!("must be at most {most}"), "Lower it.").into()),
            Self::Text => node.string().map(drop),
            Self::Texts => node.strings().map(drop),
            Self::OneOf(words) => node.one_of(words).map(drop),
            Self::Object(known) | Self::Closed(known) => node.map()?.iter().try_for_each(|member| {
                match (known.iter().find(|(_, names)| names.contains(&member.key.as_str())), self) {
                    (Some((shape, _)), _) => member.read(|node| shape.check(node)),
                    (None, Self::Closed(_)) => {
                        Err(member.fault(DiagnosticCode::UnknownKey, "is not allowed here", "Remove it.").into())
                    }
                    (None, _) => Ok(()),
                }
            }),
            Self::MapOf(shape) => node.map()?.iter().try_for_each(|member| member.read(|node| shape.check(node))),
            Self::ListOf(shape) => node.list()?.iter().try_for_each(|item| shape.check(item)),
            Self::BoolOr(_) if matches!(node.data, Data::Bool(_)) => Ok(()),
            Self::BoolOr(shape) => shape.check(node),
            Self::Custom(check) => check(node),
        }
    }
}
