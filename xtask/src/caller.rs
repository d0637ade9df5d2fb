//! A Rust program that uses every public item as it stands today.
//!
//! It is recorded once for each release. While it compiles, so does a program written against that release: the
//! compiler judges what is a break, so a parameter may become more general and an item may move between files.

use proc_macro2::TokenStream;
use quote::{ToTokens, format_ident, quote};
use syn::punctuated::Punctuated;
use syn::{Attribute, Fields, FnArg, Ident, ImplItem, Item, Signature, Token, TraitItem, Type, parse_quote};

use crate::snapshot::{leaves, public_items};
use crate::source::{Source, declared_type, is_public, options};

/// What the public signatures take from outside the crate.
const PRELUDE: &str = "#![allow(warnings, clippy::all, clippy::pedantic)]

use std::{borrow::*, collections::*, ffi::*, fmt, fmt::Debug, hash::Hash, io, io::Read, ops::*, path::*};
use std::str::FromStr;
";

pub(crate) fn generate(source: &Source) -> syn::Result<String> {
    let mut uses = exports(source);
    for module in &source.modules {
        for item in &module.items {
            uses.extend(use_of_type(item));
        }
        for item in public_items(source, module) {
            uses.extend(use_of_code(&item)?);
        }
    }
    let program = prettyplease::unparse(&syn::parse2(uses)?).replace("crate::", "kendex_copilot::");
    Ok(format!("{PRELUDE}\n{program}"))
}

/// Imports each name by the path that callers write.
fn exports(source: &Source) -> TokenStream {
    let root = source.modules.iter().filter(|module| module.area == "lib").flat_map(|module| &module.items);
    let public_modules: Vec<_> = root
        .filter_map(|item| if let Item::Mod(module) = item { Some(module) } else { None })
        .filter(|module| is_public(&module.vis))
        .map(|module| &module.ident)
        .collect();
    let mut imports = TokenStream::new();
    for module in source.modules.iter().filter(|module| module.is_top) {
        let names = module.items.iter().flat_map(exported_names).map(|name| format_ident!("{name}"));
        if module.area == "lib" {
            imports.extend(quote!(use kendex_copilot::{#(#names),*};));
        } else if let Some(area) = public_modules.iter().find(|name| **name == &module.area) {
            imports.extend(quote!(use kendex_copilot::#area::{#(#names),*};));
        }
    }
    imports
}

fn exported_names(item: &Item) -> Vec<String> {
    let declared = match item {
        Item::Use(item) if is_public(&item.vis) => {
            return leaves(&item.tree, None).into_iter().map(|(name, _)| name).collect();
        }
        Item::Fn(item) => Some((&item.vis, &item.sig.ident)),
        Item::Const(item) => Some((&item.vis, &item.ident)),
        _ => declared_type(item),
    };
    Vec::from_iter(declared.filter(|(visibility, _)| is_public(visibility)).map(|(_, name)| name.to_string()))
}

/// Reads each field, names each variant, and relies on each derived trait.
fn use_of_type(item: &Item) -> TokenStream {
    let (name, generics, attributes, body) = match item {
        Item::Struct(item) if is_public(&item.vis) => (&item.ident, &item.generics, &item.attrs, use_of_struct(item)),
        Item::Enum(item) if is_public(&item.vis) => (&item.ident, &item.generics, &item.attrs, use_of_enum(item)),
        _ => return TokenStream::new(),
    };
    let (parameters, arguments, bounds) = generics.split_for_impl();
    let lifetimes = generics.lifetimes().map(|_| quote!('static));
    let types = generics.type_params().map(|_| quote!(String));
    let concrete = Vec::from_iter(lifetimes.chain(types));
    let derived = options(attributes, "derive").into_iter().map(|(name, _)| trait_bound(&name));
    quote! {
        const _: () = {
            fn parts #parameters (value: #name #arguments) #bounds { #body }
            fn traits() where #name<#(#concrete),*>: Send + Sync + Debug #(+ #derived)* {}
        };
    }
}

fn trait_bound(derived: &str) -> TokenStream {
    match derived {
        "Serialize" => quote!(serde::Serialize),
        "Deserialize" => quote!(serde::de::DeserializeOwned),
        "Error" => quote!(std::error::Error),
        name => format_ident!("{name}").into_token_stream(),
    }
}

fn use_of_struct(item: &syn::ItemStruct) -> TokenStream {
    let name = &item.ident;
    let is_open = may_grow(&item.attrs) || item.fields.iter().any(|field| !is_public(&field.vis));
    let (pattern, reads) = destructure(&item.fields, is_open, |field| is_public(&field.vis));
    quote!(let #name #pattern = &value; #reads)
}

fn use_of_enum(item: &syn::ItemEnum) -> TokenStream {
    let name = &item.ident;
    let arms = item.variants.iter().map(|variant| {
        let (pattern, reads) = destructure(&variant.fields, may_grow(&variant.attrs), |_| true);
        let variant = &variant.ident;
        quote!(#name::#variant #pattern => { #reads })
    });
    let others = may_grow(&item.attrs).then(|| quote!(_ => {}));
    quote!(match &value { #(#arms)* #others })
}

fn may_grow(attributes: &[Attribute]) -> bool {
    attributes.iter().any(|attribute| attribute.path().is_ident("non_exhaustive"))
}

/// A pattern that binds the visible fields, and statements that hold each to its type.
///
/// Unless it `is_open`, the pattern names every field, as a caller's may, so that one more is a break.
fn destructure(fields: &Fields, is_open: bool, is_visible: fn(&syn::Field) -> bool) -> (TokenStream, TokenStream) {
    let (mut bindings, mut reads) = (Vec::new(), TokenStream::new());
    for (index, field) in fields.iter().enumerate() {
        if !is_visible(field) {
            bindings.extend(field.ident.is_none().then(|| quote!(_)));
            continue;
        }
        let (name, rust) = (field.ident.clone().unwrap_or_else(|| format_ident!("field_{index}")), &field.ty);
        // A raw pointer, since a reference would let `&String` pass for `&str`.
        reads.extend(quote!(let _: *const #rust = #name;));
        bindings.push(name.into_token_stream());
    }
    bindings.extend(is_open.then(|| quote!(..)));
    let pattern = match fields {
        Fields::Unit if !is_open => TokenStream::new(),
        Fields::Unnamed(_) if fields.iter().all(is_visible) && !is_open => quote!((#(#bindings),*)),
        Fields::Unnamed(_) => return (quote!({ .. }), TokenStream::new()),
        _ => quote!({ #(#bindings),* }),
    };
    (pattern, reads)
}

/// Calls each function and method, implements each trait, and relies on each implementation.
fn use_of_code(item: &Item) -> syn::Result<TokenStream> {
    let body = match item {
        Item::Fn(function) => {
            let name = &function.sig.ident;
            let (signature, arguments) = wrapper(&function.sig);
            quote!(#signature { #name(#(#arguments),*) })
        }
        Item::Const(syn::ItemConst { ident, ty, .. }) => quote!(let _: #ty = #ident;),
        Item::Impl(block) if block.trait_.is_some() => use_of_implementation(block),
        Item::Impl(block) => use_of_methods(block),
        Item::Trait(item) => use_of_trait(item),
        Item::Macro(item) => use_of_macro(&item.mac)?,
        _ => TokenStream::new(),
    };
    Ok(if body.is_empty() { body } else { quote!(const _: () = { #body };) })
}

/// The same signature under another name, and the arguments that pass its parameters on.
fn wrapper(released: &Signature) -> (Signature, Vec<TokenStream>) {
    let mut signature = Signature { ident: format_ident!("call_{}", released.ident), ..released.clone() };
    signature.constness = None;
    let pass_on = |input: &mut FnArg| match input {
        FnArg::Receiver(receiver) => {
            receiver.mutability = receiver.mutability.filter(|_| receiver.reference.is_some());
            quote!(self)
        }
        FnArg::Typed(parameter) => {
            if let syn::Pat::Ident(name) = &mut *parameter.pat {
                name.mutability = None;
            }
            parameter.pat.to_token_stream()
        }
    };
    let arguments = signature.inputs.iter_mut().map(pass_on).collect();
    (signature, arguments)
}

fn use_of_methods(block: &syn::ItemImpl) -> TokenStream {
    let (parameters, arguments, bounds) = block.generics.split_for_impl();
    let owner = &block.self_ty;
    let (mut declared, mut defined) = (TokenStream::new(), TokenStream::new());
    for member in &block.items {
        match member {
            ImplItem::Fn(method) => {
                let name = &method.sig.ident;
                let (mut signature, passed) = wrapper(&method.sig);
                if matches!(&signature.output, syn::ReturnType::Type(_, rust) if matches!(**rust, Type::ImplTrait(_))) {
                    // Unlike the method, a trait cannot assume that the owner's parameters outlive the borrow.
                    let lasting = block.generics.type_params().map(|parameter| &parameter.ident);
                    let lasting = lasting.map(|name| -> syn::WherePredicate { parse_quote!(#name: 'static) });
                    signature.generics.make_where_clause().predicates.extend(lasting);
                }
                declared.extend(quote!(#signature;));
                defined.extend(quote!(#signature { Self::#name(#(#passed),*) }));
            }
            ImplItem::Const(syn::ImplItemConst { ident, ty, .. }) => {
                let reader = format_ident!("read_{ident}");
                declared.extend(quote!(fn #reader() -> #ty;));
                defined.extend(quote!(fn #reader() -> #ty { Self::#ident }));
            }
            _ => {}
        }
    }
    quote! {
        trait Calls #parameters: Sized #bounds { #declared }
        impl #parameters Calls #arguments for #owner #bounds { #defined }
    }
}

fn use_of_implementation(block: &syn::ItemImpl) -> TokenStream {
    let (parameters, _, bounds) = block.generics.split_for_impl();
    let (owner, implemented) = (&block.self_ty, block.trait_.as_ref().map(|(_, path, _)| path));
    let text = implemented.to_token_stream().to_string();
    let from_serde = (text.starts_with("Serialize") || text.starts_with("Deserialize")).then(|| quote!(serde::));
    let lifetimes = block.generics.lifetimes().collect::<Vec<_>>();
    let types = block.generics.type_params().collect::<Vec<_>>();
    let names = types.iter().map(|parameter| &parameter.ident);
    // An unnamed lifetime may not stand in a bound.
    let owner: Type = syn::parse_str(&owner.to_token_stream().to_string().replace("'_", "'static")).expect("a type");
    quote! {
        fn needs<#(#lifetimes,)* #(#types,)* Implementor: #from_serde #implemented>() #bounds {}
        fn has #parameters () #bounds { needs::<#(#names,)* #owner>() }
    }
}

/// An implementation with only what is required, one with everything, and a use as a trait object.
fn use_of_trait(item: &syn::ItemTrait) -> TokenStream {
    let name = &item.ident;
    let methods = item.items.iter().filter_map(|item| if let TraitItem::Fn(item) = item { Some(item) } else { None });
    let all = methods.clone().map(|method| &method.sig);
    let required = methods.filter(|method| method.default.is_none()).map(|method| &method.sig);
    quote! {
        struct Least;
        impl #name for Least { #(#required { unimplemented!() })* }
        struct Most;
        impl #name for Most { #(#all { unimplemented!() })* }
        fn object(_: &dyn #name) {}
    }
}

/// The implementations that the core's own macros write.
fn use_of_macro(call: &syn::Macro) -> syn::Result<TokenStream> {
    let is = |name: &str| call.path.segments.last().is_some_and(|last| last.ident == name);
    let mut bounds = Vec::new();
    if is("display_as_word") {
        for path in call.parse_body_with(Punctuated::<syn::Path, Token![,]>::parse_terminated)? {
            let name = path.segments.last().map(|last| &last.ident);
            bounds.push(quote!(#name: fmt::Display));
        }
    } else if is("value_from") {
        let source = |input: syn::parse::ParseStream<'_>| {
            let rust: Type = input.parse()?;
            input.parse::<Token![=>]>()?;
            input.parse::<Ident>().map(|_| rust)
        };
        let list = |input: syn::parse::ParseStream<'_>| input.parse_terminated(source, Token![,]);
        for mut rust in call.parse_body_with(list)? {
            if let Type::Reference(reference) = &mut rust {
                reference.lifetime = Some(parse_quote!('static));
            }
            bounds.push(quote!(Value: From<#rust>));
        }
    }
    Ok(if bounds.is_empty() { TokenStream::new() } else { quote!(fn traits() where #(#bounds),* {}) })
}
