//! The TypeScript declarations of one area.
//!
//! A type that goes both ways, and whose input may leave fields out, has a second declaration named `…Init`.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};

use heck::ToLowerCamelCase;

use super::{Form, carried_methods, forms, identifier, indent};
use crate::api::{Api, Role, public_name};
use crate::definition::{Body, Definition, Field, Variant};
use crate::doc::Doc;
use crate::shape::Shape;

#[derive(Clone, Copy, PartialEq)]
enum Side {
    Input,
    Result,
}

struct Module<'a> {
    api: &'a Api,
    area: &'a str,
    imports: RefCell<BTreeMap<String, BTreeSet<String>>>,
}

pub(super) fn module(api: &Api, area: &str) -> String {
    let module = Module { api, area, imports: RefCell::default() };
    let mut parts: Vec<_> = api.types_in(area).into_iter().flat_map(|each| module.definition(each)).collect();
    let functions = forms(api.functions_in(area)).into_iter();
    parts.extend(functions.map(|form| module.signature(form, &format!("export function {}", form.name()), false)));
    let import = |(from, names): (String, BTreeSet<String>)| {
        format!("import type {{ {} }} from \"{from}\";\n", Vec::from_iter(names).join(", "))
    };
    let imports: String = module.imports.take().into_iter().map(import).collect();
    format!("{imports}\n{}", parts.join("\n"))
}

/// The JSON shape in TypeScript's words.
pub(crate) fn wire_type(api: &Api, shape: &Shape) -> String {
    Module { api, area: "", imports: RefCell::default() }.annotation(shape, Side::Result).replace("void", "null")
}

impl Module<'_> {
    fn definition(&self, definition: &Definition) -> Vec<String> {
        let (name, doc) = (public_name(&definition.name), self.comment(&definition.doc));
        let operations = forms(self.api.operations_of(&definition.name));
        if self.api.is_handle(name) {
            let member = |form: &Form<'_>| match form.operation.role {
                _ if form.is_constructor() => self.signature(*form, "constructor", false),
                Role::HandleMethod => self.signature(*form, &form.name(), false),
                _ => self.signature(*form, &format!("static {}", form.name()), false),
            };
            let has_constructor = operations.iter().any(|form| form.is_constructor());
            let hidden = (!has_constructor).then(|| "private constructor();\n".to_owned());
            let members: String = hidden.into_iter().chain(operations.iter().map(member)).collect();
            return vec![format!("{doc}export class {name} {{\n{}}}\n", indent(&members))];
        }
        let side = if self.api.results.contains(&definition.name) { Side::Result } else { Side::Input };
        let mut parts = vec![doc + &self.data(definition, side)];
        if self.has_init(&definition.name) {
            parts.push(format!("/** `{name}` as a caller writes it. */\n{}", self.data(definition, Side::Input)));
        }
        if !operations.is_empty() {
            // Unquoted, `new` would declare a constructor.
            let key = |form: &Form<'_>| if form.name() == "new" { "\"new\"".to_owned() } else { form.name() };
            let members: String = operations.iter().map(|form| self.signature(*form, &key(form), true)).collect();
            let doc = format!("/** The functions of `{name}`, which also serve a plain copy of one. */");
            parts.push(format!("{doc}\nexport const {name}: {{\n{}}};\n", indent(&members)));
        }
        parts
    }

    fn data(&self, definition: &Definition, side: Side) -> String {
        let name = self.named(&definition.name, side) + if definition.generic { "<T>" } else { "" };
        let methods = carried_methods(self.api, &definition.name).into_iter().filter(|_| side == Side::Result);
        let methods: String = methods.map(|form| self.signature(form, &form.name(), false)).collect();
        let union = |variants: &[Variant], each: &dyn Fn(&Variant) -> String| {
            let choices = variants.iter().map(|variant| format!("{}| {}", self.comment(&variant.doc), each(variant)));
            indent(&choices.collect::<Vec<_>>().join("\n"))
        };
        match &definition.body {
            Body::Record(fields) => {
                format!("export interface {name} {{\n{}}}\n", indent(&(self.fields(fields, side) + &methods)))
            }
            Body::Alias(shape) => format!("export type {name} = {};\n", self.annotation(shape, side)),
            Body::Words(words) => {
                format!("export type {name} =\n{};\n", union(words, &|each| format!("{:?}", each.word)))
            }
            Body::Tagged(tag, variants) => {
                let union = union(variants, &|variant| self.variant(tag, variant, side));
                if methods.is_empty() {
                    format!("export type {name} =\n{union};\n")
                } else {
                    format!("export type {name} = (\n{union}\n) & {{\n{}}};\n", indent(&methods))
                }
            }
            Body::Handle => unreachable!("a handle is declared as a class"),
        }
    }

    fn variant(&self, tag: &str, variant: &Variant, side: Side) -> String {
        let tag = format!("{tag}: {:?}", variant.word);
        match &variant.wraps {
            Some(wrapped) => format!("({{ {tag} }} & {})", self.named(wrapped, side)),
            None if variant.fields.is_empty() => format!("{{ {tag} }}"),
            None => format!("{{\n    {tag};\n{}  }}", indent(&indent(&self.fields(&variant.fields, side)))),
        }
    }

    fn fields(&self, fields: &[Field], side: Side) -> String {
        let declare = |field: &Field| {
            let is_word = field.key.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
            let key = if is_word { field.key.clone() } else { format!("{:?}", field.key) };
            let rest = match (side, &field.shape) {
                (Side::Input, shape) if field.fallback.is_some() => {
                    format!("?: {} | undefined", self.annotation(shape, side))
                }
                (Side::Result, Shape::Optional(inner)) if field.sparse => {
                    format!("?: {}", self.annotation(inner, side))
                }
                (Side::Result, shape) if field.sparse => format!("?: {}", self.annotation(shape, side)),
                (_, shape) => format!(": {}", self.annotation(shape, side)),
            };
            format!("{}{key}{rest};\n", self.comment(&field.doc))
        };
        fields.iter().map(declare).collect()
    }

    /// `detached` is the form of a method that takes its receiver first.
    fn signature(&self, form: Form<'_>, head: &str, detached: bool) -> String {
        let operation = form.operation;
        let receiver = operation.owner.as_ref().filter(|_| detached && operation.role == Role::DataMethod);
        let mut parameters = Vec::from_iter(receiver.map(|owner| {
            let arguments = if self.api.types[owner].generic { "<unknown>" } else { "" };
            let mut annotation = self.named(owner, Side::Input) + arguments;
            if !self.has_init(owner) && matches!(self.api.types[owner].body, Body::Record(_)) {
                let methods = format!("keyof typeof {}", public_name(owner));
                annotation = format!("Omit<{annotation}, {methods}>");
            }
            format!("{}: {annotation}", identifier(owner))
        }));
        let options_omissible = self.api.keywords(operation).iter().all(|field| field.fallback.is_some());
        let mark = |omissible: bool| if omissible && options_omissible { "?" } else { "" };
        parameters.extend(operation.parameters.iter().map(|parameter| {
            let annotation = parameter.shape.as_ref().map(|shape| self.annotation(shape, Side::Input));
            let annotation = annotation.as_deref().unwrap_or("Uint8Array | string");
            format!("{}{}: {annotation}", identifier(&parameter.name), mark(parameter.omissible))
        }));
        if let Some((name, options)) = &operation.options {
            parameters.push(format!("{}{}: {}", identifier(name), mark(true), self.named(options, Side::Input)));
        }
        let (result, mut doc) = (self.annotation(&operation.result, Side::Result), operation.doc.clone());
        let result = match form.promised {
            true => {
                doc = Doc(format!("Like `{}`, off the event loop.", operation.name.to_lower_camel_case()));
                format!(": Promise<{result}>")
            }
            false if form.is_constructor() => String::new(),
            false => format!(": {result}"),
        };
        format!("{}{head}({}){result};\n", self.comment(&doc), parameters.join(", "))
    }

    fn annotation(&self, shape: &Shape, side: Side) -> String {
        let readonly = if side == Side::Input { "readonly " } else { "" };
        match shape {
            Shape::Unit => "void".to_owned(),
            Shape::Bool => "boolean".to_owned(),
            Shape::Integer | Shape::Float => "number".to_owned(),
            Shape::Text | Shape::Path => "string".to_owned(),
            Shape::ByteList => format!("{readonly}number[]"),
            Shape::Parameter => "T".to_owned(),
            Shape::Value => self.import("../runtime", "Value"),
            Shape::Optional(inner) => format!("{} | null", self.annotation(inner, side)),
            Shape::List(item) => match self.annotation(item, side) {
                item if item.contains(' ') => format!("{readonly}({item})[]"),
                item => format!("{readonly}{item}[]"),
            },
            Shape::Map(key, member) => match &**key {
                Shape::Named(key, _) => {
                    format!("{{ [key in {}]?: {} }}", self.named(key, side), self.annotation(member, side))
                }
                _ => format!("{{ [key: string]: {} }}", self.annotation(member, side)),
            },
            Shape::Named(name, None) => self.named(name, side),
            Shape::Named(name, Some(inner)) => format!("{}<{}>", self.named(name, side), self.annotation(inner, side)),
        }
    }

    fn named(&self, name: &str, side: Side) -> String {
        let spelt = public_name(name).to_owned() + if side == Side::Input && self.has_init(name) { "Init" } else { "" };
        let area = &self.api.types[name].area;
        if area == self.area { spelt } else { self.import(&format!("./{area}"), &spelt) }
    }

    fn import(&self, from: &str, name: &str) -> String {
        self.imports.borrow_mut().entry(from.to_owned()).or_default().insert(name.to_owned());
        name.to_owned()
    }

    fn has_init(&self, name: &str) -> bool {
        if !self.api.inputs.contains(name) || !self.api.results.contains(name) {
            return false;
        }
        let (mut pending, mut seen) = (vec![name], BTreeSet::new());
        while let Some(name) = pending.pop() {
            if seen.insert(name) {
                pending.extend(self.api.types[name].names());
            }
        }
        let has_optional_field =
            |name: &str| self.api.types[name].fields().iter().any(|field| field.fallback.is_some());
        seen.into_iter().any(|name| has_optional_field(name) || !carried_methods(self.api, name).is_empty())
    }

    fn comment(&self, doc: &Doc) -> String {
        let is_ours = |name: &str| {
            self.api.operations.iter().any(|operation| operation.name == name)
                || self.api.types.values().flat_map(Definition::fields).any(|field| field.name == name)
        };
        let doc = doc.rename(|code| match code.rsplit('.').next() {
            Some("None") => "null".to_owned(),
            Some(last) if last.contains('_') && is_ours(last) => code.replace(last, &last.to_lower_camel_case()),
            _ => code.to_owned(),
        });
        match &Doc(doc.0.replace("*/", "*\\/")).lines(108)[..] {
            [line] if line.is_empty() => String::new(),
            [line] => format!("/** {line} */\n"),
            lines => format!(
                "/**\n{} */\n",
                lines.iter().map(|line| format!(" * {line}").trim_end().to_owned() + "\n").collect::<String>()
            ),
        }
    }
}
