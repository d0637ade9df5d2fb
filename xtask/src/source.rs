//! The core's items by name. The `unreachable_pub` lint keeps every `pub` item part of the public API.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result, bail};
use quote::ToTokens;
use syn::punctuated::Punctuated;
use syn::{Attribute, Block, Ident, ImplItem, Item, Meta, Token, Type, Visibility};

use crate::Files;

#[derive(Debug, Default)]
pub(crate) struct Source {
    pub(crate) modules: Vec<Module>,
    /// Public structs, enums, aliases and traits.
    pub(crate) types: BTreeMap<String, Declared<Item>>,
    /// The attributes of public functions, by `name` or `Type::name`.
    pub(crate) functions: BTreeMap<String, Declared<Vec<Attribute>>>,
}

#[derive(Debug)]
pub(crate) struct Module {
    /// The top-level module that this one is, or lies in.
    pub(crate) area: String,
    pub(crate) items: Vec<Item>,
}

#[derive(Debug)]
pub(crate) struct Declared<T> {
    pub(crate) area: String,
    module: usize,
    pub(crate) item: T,
}

impl Source {
    pub(crate) fn parse(files: &Files) -> Result<Self> {
        let mut source = Self::default();
        for (path, text) in files {
            let top = path.iter().next().and_then(|top| Path::new(top).file_stem()).unwrap_or_default();
            if top != "bridge" && top != "capi" && !path.ends_with("tests.rs") {
                let file = syn::parse_file(text).with_context(|| format!("in {}", path.display()))?;
                source.add(&top.to_string_lossy(), file.items)?;
            }
        }
        Ok(source)
    }

    fn add(&mut self, area: &str, items: Vec<Item>) -> Result<()> {
        let module = self.modules.len();
        self.modules.push(Module { area: area.to_owned(), items: items.clone() });
        let function = |attributes: &[Attribute]| Declared { area: area.to_owned(), module, item: attributes.to_vec() };
        for item in items {
            let clash = match &item {
                Item::Mod(syn::ItemMod { content: Some((_, items)), ident, .. }) if ident != "tests" => {
                    self.add(area, items.clone())?;
                    None
                }
                // It declares the enum inside it as it stands.
                Item::Macro(call) if call.mac.path.is_ident("explained") => {
                    self.add(area, vec![call.mac.parse_body()?])?;
                    None
                }
                Item::Fn(item) if is_public(&item.vis) => {
                    let name = item.sig.ident.to_string();
                    self.functions.insert(name.clone(), function(&item.attrs)).map(|_| name)
                }
                Item::Impl(block) if block.trait_.is_none() => {
                    for member in &block.items {
                        if let ImplItem::Fn(method) = member
                            && is_public(&method.vis)
                        {
                            let name = format!("{}::{}", type_name(&block.self_ty), method.sig.ident);
                            self.functions.insert(name, function(&method.attrs));
                        }
                    }
                    None
                }
                _ => declared_type(&item).filter(|(visibility, _)| is_public(visibility)).and_then(|(_, name)| {
                    let declared = Declared { area: area.to_owned(), module, item: item.clone() };
                    self.types.insert(name.to_string(), declared).map(|_| name.to_string())
                }),
            };
            if let Some(name) = clash {
                bail!("two public items are named `{name}`, but Python and Node have one namespace");
            }
        }
        Ok(())
    }

    pub(crate) fn derives(&self, name: &str, derived: &str) -> bool {
        let attributes = self.types.get(name).map_or(&[][..], |declared| attributes(&declared.item));
        options(attributes, "derive").iter().any(|(name, _)| name == derived)
    }

    /// Whether any public method of the type `name` takes `&mut self`.
    pub(crate) fn has_changing_method(&self, name: &str) -> bool {
        let blocks = self.modules.iter().flat_map(|module| &module.items).filter_map(|item| match item {
            Item::Impl(block) if type_name(&block.self_ty) == name => Some(block),
            _ => None,
        });
        blocks.flat_map(|block| &block.items).any(|member| match member {
            ImplItem::Fn(method) if is_public(&method.vis) => {
                method.sig.receiver().is_some_and(|receiver| receiver.mutability.is_some())
            }
            _ => false,
        })
    }

    /// The body of `impl Default` for the public type `name`.
    pub(crate) fn default_impl(&self, name: &str) -> Option<&Block> {
        self.neighbours(name).iter().find_map(|item| {
            let Item::Impl(block) = item else { return None };
            let is_default = block.trait_.as_ref()?.1.is_ident("Default") && type_name(&block.self_ty) == name;
            let ImplItem::Fn(method) = block.items.first().filter(|_| is_default)? else { return None };
            Some(&method.block)
        })
    }

    /// The body of a function that stands beside the public type `owner`.
    pub(crate) fn helper(&self, owner: &str, name: &str) -> Option<&Block> {
        self.neighbours(owner).iter().find_map(|item| match item {
            Item::Fn(function) if function.sig.ident == name => Some(&*function.block),
            _ => None,
        })
    }

    fn neighbours(&self, name: &str) -> &[Item] {
        self.types.get(name).map_or(&[], |declared| &self.modules[declared.module].items)
    }
}

pub(crate) fn is_public(visibility: &Visibility) -> bool {
    matches!(visibility, Visibility::Public(_))
}

pub(crate) fn declared_type(item: &Item) -> Option<(&Visibility, &Ident)> {
    match item {
        Item::Struct(item) => Some((&item.vis, &item.ident)),
        Item::Enum(item) => Some((&item.vis, &item.ident)),
        Item::Type(item) => Some((&item.vis, &item.ident)),
        Item::Trait(item) => Some((&item.vis, &item.ident)),
        _ => None,
    }
}

pub(crate) fn attributes(item: &Item) -> &[Attribute] {
    match item {
        Item::Struct(item) => &item.attrs,
        Item::Enum(item) => &item.attrs,
        Item::Type(item) => &item.attrs,
        _ => &[],
    }
}

/// The last name of a type's path, without its arguments.
pub(crate) fn type_name(rust: &Type) -> String {
    match rust {
        Type::Path(path) => path.path.segments.last().map(|last| last.ident.to_string()).unwrap_or_default(),
        Type::Reference(reference) => type_name(&reference.elem),
        other => other.to_token_stream().to_string(),
    }
}

/// The options in attributes such as `#[serde(default, rename = "x")]`, each with its text if it has one.
pub(crate) fn options(attributes: &[Attribute], name: &str) -> Vec<(String, Option<String>)> {
    let lists = attributes.iter().filter(|attribute| attribute.path().is_ident(name));
    let parsed = lists.filter_map(|list| list.parse_args_with(Punctuated::<Meta, Token![,]>::parse_terminated).ok());
    let describe = |meta: Meta| {
        let name = meta.path().segments.last().map(|last| last.ident.to_string()).unwrap_or_default();
        match meta {
            Meta::Path(_) => (name, None),
            Meta::NameValue(pair) => (name, Some(pair.value.to_token_stream().to_string().replace('"', ""))),
            Meta::List(_) => (format!("{name}(..)"), None),
        }
    };
    parsed.flatten().map(describe).collect()
}
