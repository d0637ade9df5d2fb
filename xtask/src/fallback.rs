//! What a field is when an input leaves it out.
//!
//! Only constants are copied into a binding. A default that takes code to work out, such as the home folder or the
//! platform, is left to the core at the time of the call.

use quote::ToTokens;
use syn::{Block, Expr, Item, Lit, Stmt};

use crate::definition::{Body, Definition, Serde};
use crate::shape::Shape;
use crate::source::{Source, attributes};

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Fallback {
    Null,
    Bool(bool),
    Number(String),
    Text(String),
    /// An empty list or map.
    Empty,
    /// The named struct, with none of its fields given.
    Record(String),
    Core,
}

impl Fallback {
    pub(crate) fn of_field(owner: &str, name: &str, shape: &Shape, serde: &Serde, source: &Source) -> Option<Self> {
        let container = Serde::of(attributes(&source.types[owner].item));
        let evaluate = |expression: Option<&Expr>| expression.map_or(Self::Core, |e| Self::constant(e, shape, source));
        Some(if let Some(function) = serde.text("default") {
            evaluate(source.helper(owner, function).and_then(sole_expression))
        } else if serde.has("default") {
            Self::zero(shape, source)
        } else if container.text("default").is_some() {
            Self::Core
        } else if container.has("default") && source.derives(owner, "Default") {
            Self::zero(shape, source)
        } else if container.has("default") {
            evaluate(source.default_impl(owner).and_then(sole_expression).and_then(|literal| member(literal, name)))
        } else if matches!(shape, Shape::Optional(_)) {
            Self::Null
        } else if serde.has("skip_serializing_if") && !source.derives(owner, "Deserialize") {
            Self::zero(shape, source)
        } else {
            return None;
        })
    }

    fn constant(expression: &Expr, shape: &Shape, source: &Source) -> Self {
        let text = expression.to_token_stream().to_string().replace(' ', "");
        match expression {
            Expr::Lit(literal) => match &literal.lit {
                Lit::Bool(flag) => Self::Bool(flag.value),
                Lit::Int(number) => Self::Number(number.base10_digits().to_owned()),
                Lit::Float(number) => Self::Number(number.base10_digits().to_owned()),
                _ => Self::Core,
            },
            _ if ["None", "Vec::new()", "Map::new()", "BTreeMap::new()", "String::new()"].contains(&text.as_str()) => {
                Self::zero(shape, source)
            }
            _ if text.ends_with("::default()") => Self::zero(shape, source),
            _ => Self::Core,
        }
    }

    /// What `Default` gives.
    fn zero(shape: &Shape, source: &Source) -> Self {
        match shape {
            Shape::Optional(_) | Shape::Value | Shape::Unit => Self::Null,
            Shape::Bool => Self::Bool(false),
            Shape::Integer | Shape::Float => Self::Number("0".to_owned()),
            Shape::Text => Self::Text(String::new()),
            Shape::List(_) | Shape::Map(..) => Self::Empty,
            Shape::Named(name, None) => Self::zero_of_named(name, source).unwrap_or(Self::Core),
            _ => Self::Core,
        }
    }

    fn zero_of_named(name: &str, source: &Source) -> Option<Self> {
        match &source.types[name].item {
            Item::Enum(item) => {
                let marked = |variant: &syn::Variant| variant.attrs.iter().any(|a| a.path().is_ident("default"));
                let index = item.variants.iter().position(marked)?;
                let is_plain = item.variants.iter().all(|variant| variant.fields.is_empty());
                let definition = is_plain.then(|| Definition::data(name, source))?.ok()?;
                let Body::Words(words) = definition.body else { return None };
                Some(Self::Text(words[index].word.clone()))
            }
            item => {
                let Body::Record(fields) = Definition::data(name, source).ok()?.body else { return None };
                let is_zero =
                    |field: &crate::definition::Field| field.fallback == Some(Self::zero(&field.shape, source));
                let same = source.derives(name, "Default") && fields.iter().all(is_zero);
                (same || Serde::of(attributes(item)).has("default")).then(|| Self::Record(name.to_owned()))
            }
        }
    }
}

fn sole_expression(block: &Block) -> Option<&Expr> {
    if let [Stmt::Expr(expression, None)] = &block.stmts[..] { Some(expression) } else { None }
}

fn member<'a>(literal: &'a Expr, name: &str) -> Option<&'a Expr> {
    let Expr::Struct(literal) = literal else { return None };
    literal.fields.iter().find(|field| field.member.to_token_stream().to_string() == name).map(|field| &field.expr)
}
