//! What the bindings offer: the table's operations, and every type that they reach.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context, Result, bail, ensure};
use syn::ReturnType;

use crate::definition::{Body, Definition, Field};
use crate::doc::Doc;
use crate::shape::{Shape, type_arguments};
use crate::source::{Source, type_name};
use crate::table::{Entry, Table};

#[derive(Debug, Default)]
pub(crate) struct Api {
    pub(crate) types: BTreeMap<String, Definition>,
    pub(crate) operations: Vec<Operation>,
    /// Types that results hold.
    pub(crate) results: BTreeSet<String>,
    /// Types that callers build.
    pub(crate) inputs: BTreeSet<String>,
}

#[derive(Debug)]
pub(crate) struct Operation {
    pub(crate) area: String,
    pub(crate) owner: Option<String>,
    pub(crate) name: String,
    pub(crate) doc: Doc,
    pub(crate) role: Role,
    pub(crate) touches_disk: bool,
    /// It constructs a value that never changes from its arguments alone, so it may be run again for the same value.
    pub(crate) replayable: bool,
    /// What the core keeps behind a hidden handle: `result`, or the name of a parameter.
    pub(crate) kept: Option<String>,
    /// Without the receiver.
    pub(crate) parameters: Vec<Parameter>,
    /// The name of the trailing parameter, and of its struct.
    pub(crate) options: Option<(String, String)>,
    pub(crate) result: Shape,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Role {
    /// Takes no receiver, and gives data.
    Function,
    /// Takes no receiver, and gives a handle.
    Constructor,
    DataMethod,
    HandleMethod,
}

#[derive(Debug)]
pub(crate) struct Parameter {
    pub(crate) name: String,
    /// None for the bytes, which cross beside the JSON.
    pub(crate) shape: Option<Shape>,
    /// It and all after it are optional.
    pub(crate) omissible: bool,
}

impl Operation {
    fn new(entry: &Entry, source: &Source) -> Result<Self> {
        let function = source.functions.get(&entry.rust_name());
        let doc = Some(Doc::of(&entry.attributes)).filter(|doc| !doc.0.is_empty());
        let doc = doc.or(function.map(|function| Doc::of(&function.item)));
        let markers = entry.attributes.iter().map(syn::Attribute::path).filter(|path| !path.is_ident("doc"));
        ensure!(markers.clone().all(|marker| marker.is_ident("disk")), "the only attribute is `disk`");

        let (mut role, listed) = match entry.parameters.split_first() {
            Some(((name, rust), rest)) if name == "this" && entry.owner.is_some() => {
                (if type_name(rust) == "Held" { Role::HandleMethod } else { Role::DataMethod }, rest)
            }
            _ => (Role::Function, &entry.parameters[..]),
        };
        let result = match &entry.result {
            ReturnType::Default => Shape::Unit,
            ReturnType::Type(_, rust) if type_name(rust) == "Hold" => {
                ensure!(role == Role::Function, "a method cannot give a handle");
                role = Role::Constructor;
                Shape::Named(type_name(type_arguments(rust).first().context("`Hold` needs a type")?), None)
            }
            ReturnType::Type(_, rust) => Shape::of(rust, source)?,
        };
        let (mut parameters, mut omissible) = (Vec::new(), true);
        for (name, rust) in listed.iter().rev() {
            let shape = (type_name(rust) != "Bytes").then(|| Shape::of(rust, source)).transpose()?;
            omissible &= matches!(shape, Some(Shape::Optional(_)));
            parameters.insert(0, Parameter { name: name.clone(), shape, omissible });
        }
        ensure!(parameters.iter().filter(|parameter| parameter.shape.is_none()).count() < 2, "it has two `Bytes`");

        let keeps_result = matches!(&entry.result, ReturnType::Type(_, rust) if type_name(rust) == "Kept");
        let kept_parameters = entry.parameters.iter().filter(|(_, rust)| type_name(rust) == "Kept");
        let kept = match (keeps_result, &kept_parameters.map(|(name, _)| name.as_str()).collect::<Vec<_>>()[..]) {
            (_, []) => keeps_result.then(|| "result".into()),
            (false, [name]) => Some((*name).into()),
            _ => bail!("either the result or one parameter may be `Kept`, and nothing else"),
        };

        let owner_area = entry.owner.as_ref().and_then(|owner| source.types.get(owner)).map(|owner| &owner.area);
        let touches_disk = markers.clone().any(|marker| marker.is_ident("disk"));
        Ok(Self {
            area: owner_area.or(function.map(|function| &function.area)).unwrap_or(&entry.area).clone(),
            owner: entry.owner.clone(),
            name: entry.name.clone(),
            doc: doc.context("no public function has this name, so the entry needs a doc comment")?,
            role,
            touches_disk,
            replayable: role == Role::Constructor && !touches_disk && !source.has_changing_method(result.names()[0]),
            kept,
            parameters,
            options: entry.options.as_ref().map(|(name, rust)| (name.clone(), type_name(rust))),
            result,
        })
    }

    /// The name by which the bridge finds it.
    pub(crate) fn key(&self) -> String {
        self.owner.as_ref().map_or_else(|| self.name.clone(), |owner| format!("{owner}.{}", self.name))
    }

    /// Whether it is the one constructor that each language spells its own way.
    pub(crate) fn is_new(&self) -> bool {
        self.role == Role::Constructor && self.name == "new"
    }

    pub(crate) fn bytes(&self) -> Option<&Parameter> {
        self.parameters.iter().find(|parameter| parameter.shape.is_none())
    }
}

impl Api {
    pub(crate) fn new(source: &Source, table: &Table) -> Result<Self> {
        let mut api = Self::default();
        for entry in &table.entries {
            let operation = Operation::new(entry, source).with_context(|| format!("in `{}`", entry.rust_name()))?;
            if operation.role == Role::Constructor {
                let name = operation.result.names()[0];
                api.types.insert(name.to_owned(), Definition::handle(name, source)?);
            }
            api.operations.push(operation);
        }
        let operations = std::mem::take(&mut api.operations);
        api.results = api.reach(["ErrorCode"], source)?;
        for operation in &operations {
            api.add_types(operation, source).with_context(|| format!("in `{}`", operation.key()))?;
        }
        // A receiver is an input only if no operation gives one.
        let owners = operations.iter().filter_map(|operation| operation.owner.as_deref());
        let built: Vec<_> = owners.filter(|owner| !api.results.contains(*owner) && !api.is_handle(owner)).collect();
        let built = api.reach(built, source)?;
        api.inputs.extend(built);
        api.operations = operations;
        api.operations.iter().try_for_each(|each| api.check(each).with_context(|| format!("in `{}`", each.key())))?;
        Ok(api)
    }

    fn add_types(&mut self, operation: &Operation, source: &Source) -> Result<()> {
        let shapes = operation.parameters.iter().filter_map(|parameter| parameter.shape.as_ref());
        let options = operation.options.iter().map(|(_, name)| name.as_str());
        let inputs = self.reach(shapes.flat_map(Shape::names).chain(options), source)?;
        self.inputs.extend(inputs);
        if operation.role != Role::Constructor {
            let results = self.reach(operation.result.names(), source)?;
            self.results.extend(results);
        }
        Ok(())
    }

    /// Defines these data types and all that they hold, and lists them.
    fn reach<'a>(&mut self, roots: impl IntoIterator<Item = &'a str>, source: &Source) -> Result<BTreeSet<String>> {
        let (mut pending, mut seen): (Vec<String>, _) =
            (roots.into_iter().map(String::from).collect(), BTreeSet::new());
        while let Some(name) = pending.pop() {
            ensure!(!self.is_handle(&name), "`{name}` is held by handle, so it cannot also cross as data");
            if seen.insert(name.clone()) {
                let definition = Definition::data(&name, source).with_context(|| format!("in the type `{name}`"))?;
                for wrapped in definition.variants().iter().filter_map(|variant| variant.wraps.as_deref()) {
                    let is_struct = matches!(source.types[wrapped].item, syn::Item::Struct(_));
                    ensure!(is_struct, "a variant of `{name}` wraps `{wrapped}`, which is no struct");
                }
                pending.extend(definition.names().into_iter().map(String::from));
                self.types.insert(name, definition);
            }
        }
        Ok(seen)
    }

    fn check(&self, operation: &Operation) -> Result<()> {
        ensure!(self.operations.iter().filter(|other| other.key() == operation.key()).count() == 1, "it stands twice");
        if let Some((_, name)) = &operation.options {
            ensure!(matches!(self.types[name].body, Body::Record(_)), "its options are no struct");
        }
        let positional = |field: &&Field| operation.parameters.iter().any(|parameter| parameter.name == field.name);
        if let Some(field) = self.keywords(operation).into_iter().find(positional) {
            bail!("`{}` names both a parameter and an option", field.name);
        }
        let Some(owner) = &operation.owner else { return Ok(()) };
        let held = self.is_handle(owner);
        ensure!(held || operation.role != Role::HandleMethod, "no entry gives a `Hold<{owner}>`");
        ensure!(!held || operation.role != Role::DataMethod, "its receiver must be a `Held<{owner}>`");
        let hides_field = self.types[owner].fields().iter().any(|field| field.name == operation.name);
        ensure!(!hides_field, "a field of `{owner}` has the same name");
        Ok(())
    }

    pub(crate) fn is_handle(&self, name: &str) -> bool {
        self.types.get(name).is_some_and(|definition| matches!(definition.body, Body::Handle))
    }

    /// The fields of an operation's options.
    pub(crate) fn keywords(&self, operation: &Operation) -> Vec<&Field> {
        operation.options.iter().flat_map(|(_, name)| self.types[name].fields()).collect()
    }

    pub(crate) fn operations_of(&self, owner: &str) -> Vec<&Operation> {
        self.operations.iter().filter(|operation| operation.owner.as_deref() == Some(owner)).collect()
    }

    pub(crate) fn areas(&self) -> BTreeSet<&str> {
        let of_types = self.types.values().map(|definition| definition.area.as_str());
        of_types.chain(self.operations.iter().map(|operation| operation.area.as_str())).collect()
    }

    pub(crate) fn types_in(&self, area: &str) -> Vec<&Definition> {
        self.types.values().filter(|definition| definition.area == area).collect()
    }

    pub(crate) fn functions_in(&self, area: &str) -> Vec<&Operation> {
        self.operations.iter().filter(|operation| operation.owner.is_none() && operation.area == area).collect()
    }
}

/// A type's name in a binding. Only `Error` differs, since both languages have their own errors.
pub(crate) fn public_name(name: &str) -> &str {
    if name == "Error" { "ErrorDetails" } else { name }
}
