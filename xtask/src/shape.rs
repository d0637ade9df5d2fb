//! The JSON shape of a Rust type.

use anyhow::{Result, bail};
use quote::ToTokens;
use syn::{GenericArgument, Item, PathArguments, Type};

use crate::source::{Source, type_name};

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Shape {
    Unit,
    Bool,
    Integer,
    Float,
    Text,
    Path,
    /// Bytes inside data, which JSON holds as a list of numbers.
    ByteList,
    /// Free-form JSON.
    Value,
    Optional(Box<Shape>),
    List(Box<Shape>),
    Map(Box<Shape>, Box<Shape>),
    /// A type of the core, with its type argument if it takes one.
    Named(String, Option<Box<Shape>>),
    /// The type parameter `T` of the enclosing definition.
    Parameter,
}

impl Shape {
    pub(crate) fn of(rust: &Type, source: &Source) -> Result<Self> {
        let boxed = |rust: &Type| Self::of(rust, source).map(Box::new);
        let list = |item: &Type| if type_name(item) == "u8" { Ok(Self::ByteList) } else { boxed(item).map(Self::List) };
        match rust {
            Type::Reference(reference) => return Self::of(&reference.elem, source),
            Type::Slice(slice) => return list(&slice.elem),
            Type::Tuple(tuple) if tuple.elems.is_empty() => return Ok(Self::Unit),
            _ => {}
        }
        Ok(match (type_name(rust).as_str(), type_arguments(rust).as_slice()) {
            ("bool", []) => Self::Bool,
            ("u8" | "u16" | "u32" | "u64" | "usize" | "i8" | "i16" | "i32" | "i64" | "isize", []) => Self::Integer,
            ("f32" | "f64", []) => Self::Float,
            ("String" | "str" | "char", []) => Self::Text,
            ("PathBuf" | "Path", []) => Self::Path,
            ("Value", []) => Self::Value,
            ("T", []) => Self::Parameter,
            ("Box" | "Arc" | "Cow" | "Kept", [inner]) => Self::of(inner, source)?,
            ("Option", [inner]) if type_name(inner) != "Option" => Self::Optional(boxed(inner)?),
            ("Vec" | "VecDeque" | "BTreeSet", [item]) => list(item)?,
            ("Map", []) => Self::Map(Box::new(Self::Text), Box::new(Self::Value)),
            ("Map", [member]) => Self::Map(Box::new(Self::Text), boxed(member)?),
            ("BTreeMap" | "HashMap", [key, member]) => Self::Map(boxed(key)?, boxed(member)?),
            (name, arguments) => match (source.types.get(name).map(|declared| &declared.item), arguments) {
                (Some(Item::Type(alias)), []) => Self::of(&alias.ty, source)?,
                (Some(Item::Struct(_) | Item::Enum(_)), []) => Self::Named(name.to_owned(), None),
                (Some(Item::Struct(_)), [argument]) => Self::Named(name.to_owned(), Some(boxed(argument)?)),
                _ => bail!("`{}` is neither a known shape nor a public type written out", rust.to_token_stream()),
            },
        })
    }

    /// The core's types that it names.
    pub(crate) fn names(&self) -> Vec<&str> {
        match self {
            Self::Optional(inner) | Self::List(inner) => inner.names(),
            Self::Map(key, member) => [key.names(), member.names()].concat(),
            Self::Named(name, argument) => {
                [vec![name.as_str()], argument.iter().flat_map(|a| a.names()).collect()].concat()
            }
            _ => Vec::new(),
        }
    }
}

pub(crate) fn type_arguments(rust: &Type) -> Vec<&Type> {
    let Type::Path(path) = rust else { return Vec::new() };
    let Some(PathArguments::AngleBracketed(list)) = path.path.segments.last().map(|last| &last.arguments) else {
        return Vec::new();
    };
    list.args
        .iter()
        .filter_map(|argument| if let GenericArgument::Type(rust) = argument { Some(rust) } else { None })
        .collect()
}
