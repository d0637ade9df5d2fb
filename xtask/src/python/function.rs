//! Functions, methods and constructors.

use heck::ToSnakeCase;

use super::{Module, bracketed, docstring, identifier, indent, with_list};
use crate::api::{Operation, Role};

impl Module<'_> {
    /// An operation as a member of `class`, or as a function of the module.
    pub(super) fn function(&self, operation: &Operation, class: Option<&str>) -> String {
        let is_method = matches!(operation.role, Role::DataMethod | Role::HandleMethod);
        let is_init = class.is_some() && operation.is_new();
        let (name, receiver) = match (class, &operation.owner) {
            _ if is_init => ("__init__".to_owned(), Some("self".to_owned())),
            (Some(_), _) if operation.name == "to_string" => ("__str__".to_owned(), Some("self".to_owned())),
            (Some(_), _) => (identifier(&operation.name), is_method.then(|| "self".to_owned())),
            (None, None) => (self.export(&identifier(&operation.name)), None),
            (None, Some(owner)) => (
                self.export(&format!("{}_{}", owner.to_snake_case(), operation.name)),
                is_method.then(|| format!("this: {}", self.named(owner))),
            ),
        };
        let decorator = if class.is_some() && receiver.is_none() { "@staticmethod\n" } else { "" };
        let result = if is_init { "None".to_owned() } else { self.hint(&operation.result, false) };
        let margin = if class.is_some() { 4 } else { 0 };
        let parameters: Vec<_> = receiver.into_iter().chain(self.parameters(operation)).collect();
        let signature = bracketed(&format!("def {name}("), &parameters, &format!(") -> {result}:"), margin);

        let keywords = self.api.keywords(operation);
        let doc = with_list(&operation.doc, keywords.iter().map(|field| (identifier(&field.name), &field.doc)));
        let this = if class.is_some() { "self" } else { "this" };
        let body = docstring(&doc) + &self.call(operation, this, &result, margin + 4);
        format!("{decorator}{signature}\n{}\n", indent(&body))
    }

    fn parameters(&self, operation: &Operation) -> Vec<String> {
        let positional = operation.parameters.iter().map(|parameter| {
            let hint = parameter.shape.as_ref().map(|shape| self.hint(shape, true));
            let hint = hint.as_deref().unwrap_or("bytes | bytearray | memoryview | str");
            format!("{}: {hint}{}", identifier(&parameter.name), if parameter.omissible { " = None" } else { "" })
        });
        let keywords = self.api.keywords(operation);
        let object =
            operation.options.iter().map(|(name, class)| format!("{name}: {} | None = None", self.named(class)));
        let separator = (!keywords.is_empty()).then(|| "*".to_owned());
        // No keyword has a constant default, since one that is left out must not replace a field of the object.
        let keywords = keywords.iter().map(|field| {
            let left_out = self.import(".._codec", "DEFAULT");
            format!("{}: {} = {left_out}", identifier(&field.name), self.hint(&field.shape, true))
        });
        positional.chain(object).chain(separator).chain(keywords).collect()
    }

    fn call(&self, operation: &Operation, this: &str, result: &str, margin: usize) -> String {
        let member = |key: &str, name: &str| format!("{key:?}: {}", identifier(name));
        let mut members = Vec::from_iter((operation.role == Role::DataMethod).then(|| member("this", this)));
        let in_json = operation.parameters.iter().filter(|parameter| parameter.shape.is_some());
        members.extend(in_json.map(|parameter| member(&parameter.name, &parameter.name)));
        if let Some((name, _)) = &operation.options {
            let keywords: Vec<_> = self.api.keywords(operation).iter().map(|f| member(&f.key, &f.name)).collect();
            let merge = self.import(".._codec", "merge as _merge");
            members.push(bracketed(&format!("{name:?}: {merge}({name}, {{"), &keywords, "})", margin + 9));
        }
        let (key, json) = (format!("{:?}", operation.key()), bracketed("{", &members, "}", margin + 5));
        let data = operation.bytes().map(|bytes| format!("data={}", identifier(&bytes.name)));

        if operation.role == Role::Constructor {
            let construct = self.import(".._runtime", "construct as _construct");
            let (open, handle) = match result {
                "None" => (format!("{construct}("), "self".to_owned()),
                _ => (format!("return {construct}("), format!("object.__new__({result})")),
            };
            return bracketed(&open, &Vec::from_iter([key, handle, json].into_iter().chain(data)), ")", margin);
        }
        let call = self.import(".._runtime", "call as _call");
        let handle = (operation.role == Role::HandleMethod).then(|| "self".to_owned());
        let kept = operation.kept.as_ref().map(|kept| format!("kept={kept:?}"));
        let arguments: Vec<_> =
            [key, result.to_owned(), json].into_iter().chain(handle).chain(data).chain(kept).collect();
        match result {
            "None" => bracketed(&format!("{call}("), &arguments, ")", margin),
            _ => bracketed(&format!("_result: {result} = {call}("), &arguments, ")", margin) + "\nreturn _result",
        }
    }
}
