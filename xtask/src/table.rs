//! Reads the `operations!` and `rust_only!` lists in the core's `bridge/operations/`.

use anyhow::{Context, Result};
use quote::ToTokens;
use syn::parse::{Parse, ParseStream};
use syn::punctuated::Punctuated;
use syn::{Attribute, Expr, Ident, Item, ReturnType, Token, Type};

use crate::Files;

#[derive(Debug, Default)]
pub(crate) struct Table {
    pub(crate) entries: Vec<Entry>,
    pub(crate) rust_only: Vec<String>,
}

#[derive(Debug)]
pub(crate) struct Entry {
    /// The name of its file.
    pub(crate) area: String,
    pub(crate) attributes: Vec<Attribute>,
    pub(crate) owner: Option<String>,
    pub(crate) name: String,
    pub(crate) parameters: Vec<(String, Type)>,
    pub(crate) options: Option<(String, Type)>,
    pub(crate) result: ReturnType,
}

impl Entry {
    pub(crate) fn rust_name(&self) -> String {
        self.owner.as_ref().map_or_else(|| self.name.clone(), |owner| format!("{owner}::{}", self.name))
    }
}

impl Table {
    pub(crate) fn parse(files: &Files) -> Result<Self> {
        let mut table = Self::default();
        for (path, text) in files.iter().filter(|(path, _)| path.starts_with("bridge/operations")) {
            let area = path.file_stem().unwrap_or_default().to_string_lossy();
            table.add(&area, text).with_context(|| format!("in {}", path.display()))?;
        }
        Ok(table)
    }

    fn add(&mut self, area: &str, text: &str) -> syn::Result<()> {
        for item in syn::parse_file(text)?.items {
            let Item::Macro(syn::ItemMacro { mac: list, .. }) = item else { continue };
            if list.path.is_ident("operations") {
                let entries = list.parse_body_with(Punctuated::<Entry, Token![;]>::parse_terminated)?;
                self.entries.extend(entries.into_iter().map(|entry| Entry { area: area.to_owned(), ..entry }));
            } else if list.path.is_ident("rust_only") {
                let paths = list.parse_body_with(Punctuated::<syn::Path, Token![,]>::parse_terminated)?;
                self.rust_only.extend(paths.iter().map(|path| path.to_token_stream().to_string().replace(' ', "")));
            }
        }
        Ok(())
    }
}

impl Parse for Entry {
    fn parse(input: ParseStream<'_>) -> syn::Result<Self> {
        let attributes = input.call(Attribute::parse_outer)?;
        input.parse::<Token![fn]>()?;
        let (mut owner, mut name) = (None, input.parse::<Ident>()?.to_string());
        if input.parse::<Option<Token![::]>>()?.is_some() {
            owner = Some(std::mem::replace(&mut name, input.parse::<Ident>()?.to_string()));
        }
        let list;
        syn::parenthesized!(list in input);
        let mut parameters = Vec::new();
        while !list.is_empty() && !list.peek(Token![;]) {
            parameters.push(parameter(&list)?);
            list.parse::<Option<Token![,]>>()?;
        }
        let options = list.parse::<Option<Token![;]>>()?.map(|_| parameter(&list)).transpose()?;
        let result = input.parse()?;
        input.parse::<Token![=]>()?;
        input.parse::<Expr>()?;
        Ok(Self { area: String::new(), attributes, owner, name, parameters, options, result })
    }
}

fn parameter(input: ParseStream<'_>) -> syn::Result<(String, Type)> {
    let name = input.parse::<Ident>()?.to_string();
    input.parse::<Token![:]>()?;
    Ok((name, input.parse()?))
}
