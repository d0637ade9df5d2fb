//! The JavaScript of one area. Results are the core's JSON, with methods attached where a type has some.

use anyhow::{Result, ensure};

use super::{Form, carried_methods, forms, identifier, indent};
use crate::api::{Api, Role, public_name};
use crate::definition::{Body, Definition, Field};
use crate::shape::Shape;

/// Its definitions, and their names.
pub(super) fn area(api: &Api, area: &str) -> Result<(Vec<String>, Vec<String>)> {
    let (mut parts, mut exports) = (Vec::new(), Vec::new());
    for definition in api.types_in(area) {
        let members = forms(api.operations_of(&definition.name));
        let members = members.into_iter().map(|form| member(api, definition, form)).collect::<Result<Vec<_>>>()?;
        let name = public_name(&definition.name);
        if api.is_handle(name) {
            parts.push(format!("class {name} {{\n{}\n}}\n", indent(&members.join("\n\n"))));
        } else if members.is_empty() {
            continue;
        } else {
            let carried: Vec<_> = carried_methods(api, &definition.name).into_iter().map(Form::name).collect();
            let declare =
                (!carried.is_empty()).then(|| format!("runtime.declareMethods({name:?}, {name}, {carried:?});\n"));
            parts.push(format!(
                "const {name} = {{\n{},\n}};\n{}",
                indent(&members.join(",\n")),
                declare.unwrap_or_default()
            ));
        }
        exports.push(name.to_owned());
    }
    for form in forms(api.functions_in(area)) {
        parts.push(format!("{}function {}{}\n", prefix(form), form.name(), function(api, form)?));
        exports.push(form.name());
    }
    Ok((parts, exports))
}

fn prefix(form: Form<'_>) -> &'static str {
    if form.promised { "async " } else { "" }
}

fn member(api: &Api, owner: &Definition, form: Form<'_>) -> Result<String> {
    let head = match form.operation.role {
        _ if form.is_constructor() => "constructor".to_owned(),
        Role::Function | Role::Constructor if api.is_handle(&owner.name) => {
            format!("static {}{}", prefix(form), form.name())
        }
        _ => format!("{}{}", prefix(form), form.name()),
    };
    Ok(head + &function(api, form)?)
}

/// The parameters and the body.
fn function(api: &Api, form: Form<'_>) -> Result<String> {
    let operation = form.operation;
    let receiver = (operation.role == Role::DataMethod).then_some(("this", true));
    let listed = operation.parameters.iter().map(|parameter| (parameter.name.as_str(), parameter.shape.is_some()));
    let options = operation.options.iter().map(|(name, _)| (name.as_str(), true));
    let parameters: Vec<_> = receiver.into_iter().chain(listed).chain(options).collect();
    let names: Vec<_> = parameters.iter().map(|(name, _)| identifier(name)).collect();
    let member = |(key, _): &(&str, bool)| {
        let name = identifier(key);
        if name == *key { name } else { format!("{key}: {name}") }
    };
    let members: Vec<_> = parameters.iter().filter(|(_, in_json)| *in_json).map(member).collect();

    let mut extras = Vec::from_iter(match operation.role {
        Role::Constructor if !form.is_constructor() => Some("object".to_owned()),
        Role::Constructor | Role::HandleMethod => Some("object: this".to_owned()),
        Role::Function | Role::DataMethod => None,
    });
    extras.extend(operation.bytes().map(|bytes| format!("bytes: {} ?? null", identifier(&bytes.name))));
    extras.extend(operation.kept.as_ref().map(|kept| format!("kept: {kept:?}")));
    let places = places(api, &operation.result, None, &mut Vec::new())?;
    let places: Vec<_> = places.iter().map(|place| format!("[{}]", place.join(", "))).collect();
    match &places[..] {
        [] => {}
        [only] => extras.push(format!("methods: [{only}]")),
        _ => extras.push(format!("methods: [\n{},\n]", indent(&places.join(",\n")))),
    }

    let object =
        |members: &[String]| if members.is_empty() { "{}".to_owned() } else { format!("{{ {} }}", members.join(", ")) };
    let extras = if extras.is_empty() { String::new() } else { format!(", {}", object(&extras)) };
    let call = match operation.role {
        Role::Constructor if operation.replayable => "runtime.constructReplayable",
        Role::Constructor if form.promised => "await runtime.constructAsync",
        Role::Constructor => "runtime.construct",
        _ if form.promised => "await runtime.callAsync",
        _ => "runtime.call",
    };
    let call = format!("{call}({:?}, {}{extras});", operation.key(), object(&members));
    let body = match (operation.role, &operation.result) {
        (Role::Constructor, Shape::Named(class, _)) if !form.is_constructor() => {
            format!("const object = Object.create({class}.prototype);\n{call}\nreturn object;")
        }
        (Role::Constructor, _) | (_, Shape::Unit) => call,
        _ => format!("return {call}"),
    };
    Ok(format!("({}) {{\n{}\n}}", names.join(", "), indent(&body)))
}

/// Where values with methods lie in a result: each a type's name and the steps to it, as the runtime reads them.
fn places<'a>(
    api: &'a Api,
    shape: &'a Shape,
    argument: Option<&'a Shape>,
    open: &mut Vec<&'a str>,
) -> Result<Vec<Vec<String>>> {
    Ok(match shape {
        Shape::Optional(inner) => places(api, inner, argument, open)?,
        Shape::List(item) | Shape::Map(_, item) => below("\"*\"", places(api, item, argument, open)?),
        Shape::Parameter => argument.map_or(Ok(Vec::new()), |argument| places(api, argument, None, open))?,
        Shape::Named(name, inner) => {
            let inner =
                inner.as_deref().and_then(|inner| if *inner == Shape::Parameter { argument } else { Some(inner) });
            places_in(api, name, inner, open)?
        }
        _ => Vec::new(),
    })
}

fn places_in<'a>(
    api: &'a Api,
    name: &'a str,
    argument: Option<&'a Shape>,
    open: &mut Vec<&'a str>,
) -> Result<Vec<Vec<String>>> {
    let has_methods = !carried_methods(api, name).is_empty();
    if open.contains(&name) {
        ensure!(!has_methods, "`{name}` holds itself, so it cannot have methods");
        return Ok(Vec::new());
    }
    open.push(name);
    let in_fields = |fields: &'a [Field], open: &mut Vec<&'a str>| -> Result<Vec<_>> {
        let each = fields
            .iter()
            .map(|field| Ok(below(&format!("{:?}", field.key), places(api, &field.shape, argument, open)?)));
        Ok(each.collect::<Result<Vec<_>>>()?.concat())
    };
    let mut found = Vec::from_iter(has_methods.then(|| vec![format!("{:?}", public_name(name))]));
    match &api.types[name].body {
        Body::Record(fields) => found.extend(in_fields(fields, open)?),
        Body::Alias(shape) => found.extend(places(api, shape, None, open)?),
        Body::Tagged(tag, variants) => {
            for variant in variants {
                let inside = match &variant.wraps {
                    Some(wrapped) => places_in(api, wrapped, None, open)?,
                    None => in_fields(&variant.fields, open)?,
                };
                found.extend(below(&format!("{:?}", [tag, &variant.word]), inside));
            }
        }
        Body::Words(_) | Body::Handle => {}
    }
    open.pop();
    Ok(found)
}

fn below(step: &str, mut places: Vec<Vec<String>>) -> Vec<Vec<String>> {
    places.iter_mut().for_each(|place| place.insert(1, step.to_owned()));
    places
}
