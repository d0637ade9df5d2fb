//! What a value must be. Parsers check documents against these tables, and editors are told of them.

use super::{Checked, Data, Node, gather};
use crate::DiagnosticCode;

/// The known keys of one kind of map.
pub(crate) type Keys = &'static [Key];

#[derive(Debug, Clone, Copy)]
pub(crate) struct Key {
    pub(crate) name: &'static str,
    pub(crate) shape: Shape,
    /// One line for an editor to show.
    pub(crate) help: &'static str,
    /// Only for editors: [`Fields::required`](super::Fields::required) reports a missing key.
    pub(crate) is_required: bool,
}

pub(crate) const fn key(name: &'static str, shape: Shape, help: &'static str) -> Key {
    Key { name, shape, help, is_required: false }
}

/// A key of a table that no editor is shown.
pub(crate) const fn checked(name: &'static str, shape: Shape) -> Key {
    key(name, shape, "")
}

impl Key {
    pub(crate) const fn required(self) -> Self {
        Self { is_required: true, ..self }
    }
}

#[derive(Debug, Clone, Copy)]
pub(crate) enum Shape {
    /// Anything passes.
    Any,
    Null,
    Bool,
    Number,
    /// A whole number from 1 up to this.
    Count(u64),
    Text,
    Texts,
    OneOf(&'static [&'static str]),
    /// A map whose known members have these shapes.
    Object(Keys),
    /// The same, with the keys of several tables.
    Joined(&'static [Keys]),
    /// A map with no other members.
    Closed(Keys),
    /// A map whose members all have this shape.
    MapOf(&'static Shape),
    ListOf(&'static Shape),
    BoolOr(&'static Shape),
    /// One of these. A value of a kind that none takes gets the complaint of the first.
    Either(&'static [Shape]),
    /// A value of this outline, with further rules. The function checks both.
    Refined(&'static Shape, fn(&Node) -> Checked<()>),
    /// Checked by the hook reader.
    Hooks,
}

impl Shape {
    /// The keys that it has rules for, if it is a map.
    pub(crate) fn keys(self) -> impl Iterator<Item = &'static Key> {
        let (own, joined): (Keys, &[Keys]) = match self {
            Self::Object(keys) | Self::Closed(keys) => (keys, &[]),
            Self::Joined(tables) => (&[], tables),
            _ => (&[], &[]),
        };
        own.iter().chain(joined.iter().copied().flatten())
    }

    pub(crate) fn key(self, name: &str) -> Option<&'static Key> {
        self.keys().find(|key| key.name == name)
    }

    pub(crate) fn check(self, node: &Node) -> Checked<()> {
        match self {
            Self::Any | Self::Hooks => Ok(()),
            Self::Null if node.data == Data::Null => Ok(()),
            Self::Null => Err(node.mismatch("null").into()),
            Self::Bool => node.boolean().map(drop),
            Self::Number => node.number().map(drop),
            Self::Count(most) if node.positive_integer()? <= most => Ok(()),
            Self::Count(most) => Err(node.breach(format!("must be at most {most}"), "Lower it.").into()),
            Self::Text => node.string().map(drop),
            Self::Texts => node.strings().map(drop),
            Self::OneOf(words) => node.one_of(words).map(drop),
            Self::Object(_) | Self::Joined(_) | Self::Closed(_) => self.check_members(node),
            Self::MapOf(shape) => gather(node.map()?.iter().map(|member| member.read(|node| shape.check(node)))),
            Self::ListOf(shape) => gather(node.list()?.iter().map(|item| shape.check(item))),
            Self::BoolOr(_) if matches!(node.data, Data::Bool(_)) => Ok(()),
            Self::BoolOr(shape) => shape.check(node),
            Self::Either(shapes) => {
                let chosen = shapes.iter().find(|shape| shape.takes_kind_of(node)).or(shapes.first());
                chosen.map_or(Ok(()), |shape| shape.check(node))
            }
            Self::Refined(_, check) => check(node),
        }
    }

    fn check_members(self, node: &Node) -> Checked<()> {
        node.map()?.iter().try_for_each(|member| match (self.key(&member.key), self) {
            (Some(key), _) => member.read(|node| key.shape.check(node)),
            (None, Self::Closed(_)) => {
                Err(member.fault(DiagnosticCode::UnknownKey, "is not allowed here", "Remove it.").into())
            }
            (None, _) => Ok(()),
        })
    }

    fn takes_kind_of(self, node: &Node) -> bool {
        match self {
            Self::Object(_) | Self::Joined(_) | Self::Closed(_) | Self::MapOf(_) | Self::Hooks => node.is_map(),
            Self::Texts | Self::ListOf(_) => node.is_list(),
            Self::Text | Self::OneOf(_) => node.as_str().is_some(),
            _ => self.check(node).is_ok(),
        }
    }
}
