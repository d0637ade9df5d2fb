//! The part of a method's receiver that a binding sends, where the whole would cost more to send than the call does to run.

use anyhow::{Context, Result, bail, ensure};
use syn::punctuated::Punctuated;
use syn::{Attribute, Ident, Meta, Token};

use crate::api::{Api, Operation};
use crate::shape::Shape;

pub(crate) const ATTRIBUTES: [&str; 3] = ["unread", "row_fields", "rows_named"];

/// What is sent of one list of the receiver.
#[derive(Debug)]
pub(crate) struct Excerpt {
    pub(crate) list: String,
    pub(crate) part: Part,
}

#[derive(Debug)]
pub(crate) enum Part {
    /// `#[unread(list)]`
    Nothing,
    /// `#[row_fields(list(field, ..))]`: every row, with these fields alone.
    Fields(Vec<String>),
    /// `#[rows_named(list(field, ..), names)]`: the rows in which one of these fields holds one of the names.
    Rows { fields: Vec<String>, names: Names },
}

#[derive(Debug)]
pub(crate) enum Names {
    /// `parameter`
    Parameter(String),
    /// `list(field)`: that field of each row of another list.
    Column { list: String, field: String },
}

impl Excerpt {
    pub(crate) fn all_of(attributes: &[Attribute]) -> Result<Vec<Self>> {
        let mut excerpts = Vec::new();
        for attribute in attributes {
            let Some(kind) = ATTRIBUTES.into_iter().find(|kind| attribute.path().is_ident(kind)) else { continue };
            let arguments = attribute.parse_args_with(Punctuated::<Meta, Token![,]>::parse_terminated)?;
            let arguments = arguments.iter().map(name_and_fields).collect::<Result<Vec<_>>>()?;
            let of = |list: &String, part| Self { list: list.clone(), part };
            match (kind, &arguments[..]) {
                ("unread", lists) => excerpts.extend(lists.iter().map(|(list, _)| of(list, Part::Nothing))),
                ("row_fields", [(list, fields)]) => excerpts.push(of(list, Part::Fields(fields.clone()))),
                ("rows_named", [(list, fields), (source, column)]) if column.len() < 2 => {
                    let names = match column.first() {
                        Some(field) => Names::Column { list: source.clone(), field: field.clone() },
                        None => Names::Parameter(source.clone()),
                    };
                    excerpts.push(of(list, Part::Rows { fields: fields.clone(), names }));
                }
                _ => bail!("`#[{kind}(..)]` has other arguments than docs/reference/bindings.md shows"),
            }
        }
        Ok(excerpts)
    }

    /// A misspelt name would send too little, and the answer would be wrong in silence.
    pub(crate) fn check(&self, api: &Api, owner: &str, operation: &Operation) -> Result<()> {
        let check_list = |list: &str, fields: &[String]| {
            let shape = api.types[owner].fields().iter().find(|field| field.name == list).map(|field| &field.shape);
            let Some(Shape::List(row)) = shape else { bail!("`{owner}` has no list `{list}`") };
            let known: Vec<_> = row.names().iter().flat_map(|name| api.types[*name].fields()).collect();
            let unknown = fields.iter().find(|name| known.iter().all(|field| field.name != **name));
            unknown.map_or(Ok(()), |name| bail!("the rows of `{list}` have no field `{name}`"))
        };
        match &self.part {
            Part::Nothing => check_list(&self.list, &[]),
            Part::Fields(fields) => check_list(&self.list, fields),
            Part::Rows { fields, names: Names::Column { list, field } } => {
                check_list(&self.list, fields).and(check_list(list, std::slice::from_ref(field)))
            }
            Part::Rows { fields, names: Names::Parameter(name) } => {
                ensure!(operation.parameters.iter().any(|given| given.name == *name), "it has no parameter `{name}`");
                check_list(&self.list, fields)
            }
        }
    }
}

/// `name`, or `name(field, ..)`.
fn name_and_fields(argument: &Meta) -> Result<(String, Vec<String>)> {
    let name = argument.path().get_ident().context("a list or a parameter is named by one word")?.to_string();
    let fields = match argument {
        Meta::List(list) => list.parse_args_with(Punctuated::<Ident, Token![,]>::parse_terminated)?,
        _ => Punctuated::new(),
    };
    Ok((name, fields.iter().map(Ident::to_string).collect()))
}
