//! A public type as serde writes it. Whatever this file does not know is refused, never guessed.

use std::collections::BTreeMap;

use anyhow::{Context, Result, bail, ensure};
use heck::{ToKebabCase, ToLowerCamelCase, ToSnakeCase};
use syn::ext::IdentExt;
use syn::{Attribute, Fields, Item, ItemEnum, ItemStruct};

use crate::doc::Doc;
use crate::fallback::Fallback;
use crate::shape::Shape;
use crate::source::{Source, attributes, options};

#[derive(Debug)]
pub(crate) struct Definition {
    pub(crate) name: String,
    pub(crate) area: String,
    pub(crate) doc: Doc,
    pub(crate) generic: bool,
    pub(crate) body: Body,
}

#[derive(Debug)]
pub(crate) enum Body {
    Record(Vec<Field>),
    Words(Vec<Variant>),
    /// An enum whose variants name themselves under this key.
    Tagged(String, Vec<Variant>),
    Alias(Shape),
    /// A stateful value, which stays in the core.
    Handle,
}

#[derive(Debug)]
pub(crate) struct Field {
    pub(crate) name: String,
    pub(crate) key: String,
    pub(crate) doc: Doc,
    pub(crate) shape: Shape,
    /// What it is when an input leaves it out. A required field has none.
    pub(crate) fallback: Option<Fallback>,
    /// Results leave it out while it has that value.
    pub(crate) sparse: bool,
}

#[derive(Debug)]
pub(crate) struct Variant {
    pub(crate) name: String,
    pub(crate) word: String,
    pub(crate) doc: Doc,
    pub(crate) fields: Vec<Field>,
    /// The struct whose fields stand beside the tag.
    pub(crate) wraps: Option<String>,
}

/// The options of `#[serde(..)]` on one item.
pub(crate) struct Serde(BTreeMap<String, Option<String>>);

impl Serde {
    pub(crate) fn of(attributes: &[Attribute]) -> Self {
        Self(options(attributes, "serde").into_iter().collect())
    }

    fn only(self, known: &str) -> Result<Self> {
        match self.0.keys().find(|name| !known.split(' ').any(|known| known == *name)) {
            Some(name) => bail!("`#[serde({name})]` is not supported here"),
            None => Ok(self),
        }
    }

    pub(crate) fn has(&self, name: &str) -> bool {
        self.0.contains_key(name)
    }

    pub(crate) fn text(&self, name: &str) -> Option<&str> {
        self.0.get(name)?.as_deref()
    }

    fn key(&self, name: &str, case: Option<&str>) -> Result<String> {
        // serde starts a word at every capital, where heck would keep a run of them together.
        let spaced: String =
            name.chars().flat_map(|c| c.is_uppercase().then_some(' ').into_iter().chain([c])).collect();
        Ok(match (self.text("rename"), case) {
            (Some(key), _) => key.to_owned(),
            (None, None) => name.to_owned(),
            (None, Some("camelCase")) => spaced.to_lower_camel_case(),
            (None, Some("kebab-case")) => spaced.to_kebab_case(),
            (None, Some("snake_case")) => spaced.to_snake_case(),
            (None, Some("lowercase")) => name.to_lowercase(),
            (None, Some(case)) => bail!("the case `{case}` is not supported"),
        })
    }
}

impl Definition {
    pub(crate) fn handle(name: &str, source: &Source) -> Result<Self> {
        let declared = source.types.get(name).with_context(|| format!("`{name}` is not a public type"))?;
        let (area, doc) = (declared.area.clone(), Doc::of(attributes(&declared.item)));
        Ok(Self { name: name.to_owned(), area, doc, generic: false, body: Body::Handle })
    }

    pub(crate) fn data(name: &str, source: &Source) -> Result<Self> {
        let definition = Self::handle(name, source)?;
        let item = &source.types[name].item;
        ensure!(source.derives(name, "Serialize") || source.derives(name, "Deserialize"), "it derives no serde trait");
        let known = "rename_all rename_all_fields tag default transparent from try_from into deny_unknown_fields bound";
        let serde = Serde::of(attributes(item)).only(known)?;
        let body = match (item, serde.text("into")) {
            (_, Some(into)) => Body::Alias(Shape::of(&syn::parse_str(into)?, source)?),
            (Item::Struct(item), _) => record(item, &serde, source)?,
            (Item::Enum(item), _) => choice(item, &serde, source)?,
            _ => bail!("it is neither a struct nor an enum"),
        };
        let generic = matches!(item, Item::Struct(item) if item.generics.type_params().next().is_some());
        Ok(Self { generic, body, ..definition })
    }

    pub(crate) fn variants(&self) -> &[Variant] {
        if let Body::Tagged(_, variants) = &self.body { variants } else { &[] }
    }

    /// Its own fields, or those of all its variants.
    pub(crate) fn fields(&self) -> Vec<&Field> {
        let own = if let Body::Record(fields) = &self.body { fields.as_slice() } else { &[] };
        own.iter().chain(self.variants().iter().flat_map(|variant| &variant.fields)).collect()
    }

    /// The types that it holds directly.
    pub(crate) fn names(&self) -> Vec<&str> {
        let aliased = if let Body::Alias(shape) = &self.body { shape.names() } else { Vec::new() };
        let wrapped = self.variants().iter().filter_map(|variant| variant.wraps.as_deref());
        self.fields().into_iter().flat_map(|field| field.shape.names()).chain(wrapped).chain(aliased).collect()
    }
}

fn record(item: &ItemStruct, serde: &Serde, source: &Source) -> Result<Body> {
    ensure!(!serde.has("tag"), "a struct with a tag is not supported");
    if serde.has("transparent") || matches!(item.fields, Fields::Unnamed(_)) {
        let [only] = item.fields.iter().collect::<Vec<_>>()[..] else { bail!("a tuple is not supported") };
        return Ok(Body::Alias(Shape::of(&only.ty, source)?));
    }
    Ok(Body::Record(fields(&item.ident.to_string(), &item.fields, serde.text("rename_all"), source)?))
}

fn choice(item: &ItemEnum, serde: &Serde, source: &Source) -> Result<Body> {
    let variant = |variant: &syn::Variant| {
        let own = Serde::of(&variant.attrs).only("rename rename_all alias other")?;
        let name = variant.ident.to_string();
        let word = own.key(&name, serde.text("rename_all"))?;
        let mut described = Variant { name, word, doc: Doc::of(&variant.attrs), fields: Vec::new(), wraps: None };
        ensure!(variant.fields.is_empty() || serde.has("tag"), "an enum with data needs `#[serde(tag = \"kind\")]`");
        if let Fields::Unnamed(tuple) = &variant.fields {
            let shapes = tuple.unnamed.iter().map(|field| Shape::of(&field.ty, source)).collect::<Result<Vec<_>>>()?;
            let [Shape::Named(wrapped, None)] = &shapes[..] else { bail!("a tuple variant must wrap one struct") };
            described.wraps = Some(wrapped.clone());
        } else {
            let case = own.text("rename_all").or(serde.text("rename_all_fields"));
            described.fields = fields(&item.ident.to_string(), &variant.fields, case, source)?;
        }
        Ok(described)
    };
    let variants = item.variants.iter().map(|each| variant(each).with_context(|| format!("in `{}`", each.ident)));
    let variants = variants.collect::<Result<_>>()?;
    Ok(match serde.text("tag") {
        Some(tag) => Body::Tagged(tag.to_owned(), variants),
        None => Body::Words(variants),
    })
}

fn fields(owner: &str, fields: &Fields, case: Option<&str>, source: &Source) -> Result<Vec<Field>> {
    let describe = |field: &syn::Field, name: &str| {
        let known = "rename alias default skip_serializing_if serialize_with deserialize_with";
        let serde = Serde::of(&field.attrs).only(known)?;
        let shape = Shape::of(&field.ty, source)?;
        ensure!(shape.names().is_empty() || !serde.has("serialize_with"), "`serialize_with` hides its shape");
        Ok(Field {
            name: name.to_owned(),
            key: serde.key(name, case)?,
            doc: Doc::of(&field.attrs),
            fallback: Fallback::of_field(owner, name, &shape, &serde, source),
            sparse: serde.has("skip_serializing_if"),
            shape,
        })
    };
    let written = fields.iter().filter(|field| !Serde::of(&field.attrs).has("skip"));
    let named = written.filter_map(|field| Some((field, field.ident.as_ref()?.unraw().to_string())));
    named.map(|(field, name)| describe(field, &name).with_context(|| format!("in the field `{name}`"))).collect()
}
