//! Types: frozen dataclasses, literals, unions and handles.

use heck::ToLowerCamelCase;

use super::{Module, bracketed, docstring, identifier, indent, with_list};
use crate::api::{Operation, Role, public_name};
use crate::definition::{Body, Definition, Field, Variant};
use crate::doc::Doc;
use crate::fallback::Fallback;
use crate::shape::Shape;

/// Fields whose text or free-form value can have an `env` or `headers` inside.
const HOLD_RAW_CONFIG: [(&str, &str); 11] = [
    ("CheckOptions", "overlay"),
    ("Options", "overlay"),
    ("TextEdit", "new_text"),
    ("InstallChange", "diff"),
    ("SourceLine", "before"),
    ("SourceLine", "marked"),
    ("SourceLine", "after"),
    ("Launch", "args"),
    ("McpConfig", "skipped"),
    ("SettingsFile", "text"),
    ("SkippedHook", "value"),
];

impl Module<'_> {
    /// Every type of the area, each after those that it inherits from.
    pub(super) fn definitions(&self) -> Vec<String> {
        let mut types = self.api.types_in(self.area);
        types.retain(|definition| !self.is_own_variant(&definition.name));
        types.sort_by_key(|definition| match definition.body {
            Body::Words(_) => 0,
            Body::Record(_) => 1,
            Body::Tagged(..) => 2,
            Body::Alias(_) | Body::Handle => 3,
        });
        let generic = types.iter().any(|definition| definition.generic);
        let parameter = generic.then(|| format!("T = {}(\"T\")\n", self.import("typing", "TypeVar")));
        parameter.into_iter().chain(types.into_iter().flat_map(|definition| self.definition(definition))).collect()
    }

    fn definition(&self, definition: &Definition) -> Vec<String> {
        let name = self.export(public_name(&definition.name));
        let operations = self.api.operations_of(&definition.name);
        let alias = || format!("{name}: {} = ", self.import("typing", "TypeAlias"));
        // An alias has no attributes, so its functions stand alone.
        let alone = |operation: &&Operation| self.function(operation, None);
        match &definition.body {
            Body::Handle => {
                let parts = [vec![docstring(&definition.doc)], self.methods(definition)].concat();
                vec![format!(
                    "class {name}({}):\n{}",
                    self.import(".._runtime", "Handle as _Handle"),
                    indent(&parts.join("\n"))
                )]
            }
            Body::Record(fields) => {
                let generic = definition.generic.then(|| self.import("typing", "Generic") + "[T]");
                let bases: Vec<_> = std::iter::once(self.record()).chain(generic).collect();
                let parts = [vec![self.fields(definition, fields)], self.methods(definition)].concat();
                vec![self.dataclass(&name, &bases, &definition.doc, &parts)]
            }
            Body::Alias(shape) => {
                let text = format!("{}{}\n{}", alias(), self.hint(shape, false), docstring(&definition.doc));
                std::iter::once(text).chain(operations.iter().map(alone)).collect()
            }
            Body::Words(words) => {
                let quoted: Vec<_> = words.iter().map(|variant| format!("{:?}", variant.word)).collect();
                let literal = bracketed(&format!("{}{}[", alias(), self.import("typing", "Literal")), &quoted, "]", 0);
                let doc = with_list(&definition.doc, words.iter().map(|variant| (variant.word.clone(), &variant.doc)));
                std::iter::once(format!("{literal}\n{}", docstring(&doc))).chain(operations.iter().map(alone)).collect()
            }
            Body::Tagged(tag, variants) => {
                let (methods, others): (Vec<_>, Vec<_>) = operations.iter().partition(|o| o.role == Role::DataMethod);
                let methods: Vec<_> = methods.into_iter().map(|method| self.function(method, Some(&name))).collect();
                let base = (!methods.is_empty()).then(|| format!("_{name}Methods"));
                let mut parts =
                    Vec::from_iter(base.iter().map(|base| format!("class {base}:\n{}", indent(&methods.join("\n")))));
                let (names, classes): (Vec<_>, Vec<_>) =
                    variants.iter().map(|variant| self.variant(definition, tag, variant, base.clone())).unzip();
                parts.extend(classes);
                parts.push(format!("{}(\n    {}\n)\n{}", alias(), names.join("\n    | "), docstring(&definition.doc)));
                parts.into_iter().chain(others.iter().map(alone)).collect()
            }
        }
    }

    /// Whether a struct is used only as one variant of an enum beside it, and so can be that variant's class.
    fn is_own_variant(&self, name: &str) -> bool {
        let users = self.api.types.values().flat_map(|user| user.names().into_iter().map(move |used| (user, used)));
        let [(user, _)] = users.filter(|(_, used)| *used == name).collect::<Vec<_>>()[..] else { return false };
        let in_signature = |operation: &Operation| {
            let shapes = operation.parameters.iter().filter_map(|parameter| parameter.shape.as_ref());
            shapes.chain([&operation.result]).any(|shape| shape.names().contains(&name))
                || operation.options.as_ref().is_some_and(|(_, options)| options == name)
        };
        user.area == self.api.types[name].area
            && user.variants().iter().any(|variant| variant.wraps.as_deref() == Some(name))
            && !self.api.operations.iter().any(in_signature)
    }

    /// The name of a variant's class, and the class.
    fn variant(&self, owner: &Definition, tag: &str, variant: &Variant, base: Option<String>) -> (String, String) {
        let (constant, literal) = (self.import("typing", "ClassVar"), self.import("typing", "Literal"));
        let word = &variant.word;
        let mut parts =
            vec![format!("_tag: {constant}[str] = {tag:?}\n{tag}: {constant}[{literal}[{word:?}]] = {word:?}\n")];
        let (mut name, mut doc) = (format!("{}{}", owner.name, variant.name), &variant.doc);
        if self.api.types.contains_key(&name) {
            name += "Variant";
        }
        let mut bases: Vec<_> = std::iter::once(self.record()).chain(base).collect();
        match variant.wraps.as_ref().map(|wrapped| &self.api.types[wrapped]) {
            Some(wrapped @ Definition { body: Body::Record(fields), .. }) if self.is_own_variant(&wrapped.name) => {
                (name, doc) = (wrapped.name.clone(), &wrapped.doc);
                parts.push(self.fields(wrapped, fields));
                parts.extend(self.methods(wrapped));
            }
            Some(wrapped) => bases[0] = self.named(&wrapped.name),
            None => parts.push(self.fields(owner, &variant.fields)),
        }
        let class = self.dataclass(&self.export(&name), &bases, doc, &parts);
        (name, class)
    }

    fn methods(&self, owner: &Definition) -> Vec<String> {
        self.api.operations_of(&owner.name).iter().map(|method| self.function(method, Some(&owner.name))).collect()
    }

    fn record(&self) -> String {
        self.import(".._runtime", "Record as _Record")
    }

    fn dataclass(&self, name: &str, bases: &[String], doc: &Doc, parts: &[String]) -> String {
        let (decorator, bases) = (self.import(".._records", "dataclass"), bases.join(", "));
        let parts: Vec<_> = [docstring(doc)].iter().chain(parts).filter(|part| !part.is_empty()).cloned().collect();
        let body = indent(&parts.join("\n"));
        format!("@{decorator}(frozen=True, kw_only=True, repr=False)\nclass {name}({bases}):\n{body}")
    }

    fn fields(&self, owner: &Definition, fields: &[Field]) -> String {
        let wide = !self.api.results.contains(&owner.name);
        let declare = |field: &Field| {
            let (name, hint) = (identifier(&field.name), self.hint(&field.shape, wide));
            format!("{name}: {hint}{}\n{}", self.initializer(owner, field), docstring(&field.doc))
        };
        fields.iter().map(declare).collect::<String>() + &self.wide_constructor(owner, fields)
    }

    /// For a type that is both given and returned, tells type checkers that it can be built from whatever converts.
    fn wide_constructor(&self, owner: &Definition, fields: &[Field]) -> String {
        let goes_both_ways = self.api.inputs.contains(&owner.name) && self.api.results.contains(&owner.name);
        if !goes_both_ways || fields.iter().all(|field| self.hint(&field.shape, true) == self.hint(&field.shape, false))
        {
            return String::new();
        }
        let keywords = fields.iter().map(|field| {
            let default = if field.fallback.is_some() { " = ..." } else { "" };
            format!("{}: {}{default}", identifier(&field.name), self.hint(&field.shape, true))
        });
        let parameters: Vec<_> = ["self".to_owned(), "*".to_owned()].into_iter().chain(keywords).collect();
        let signature = bracketed("def __init__(", &parameters, ") -> None: ...", 8);
        format!("\nif {}:\n{}\n", self.import("typing", "TYPE_CHECKING"), indent(&signature))
    }

    fn initializer(&self, owner: &Definition, field: &Field) -> String {
        let mut settings = Vec::from_iter(field.fallback.as_ref().map(|fallback| match fallback {
            Fallback::Empty if matches!(field.shape, Shape::List(_)) => "default_factory=list".to_owned(),
            Fallback::Empty => "default_factory=dict".to_owned(),
            Fallback::Record(name) => format!("default_factory=lambda: {}()", self.named(name)),
            constant => format!("default={}", self.constant(constant)),
        }));
        // Their values are often secrets.
        let name = field.name.as_str();
        if ["env", "headers"].contains(&name) || HOLD_RAW_CONFIG.contains(&(&owner.name, name)) {
            settings.push("repr=False".to_owned());
        }
        if field.key != field.name.to_lower_camel_case() {
            let sparse = if field.sparse { ", \"sparse\": True" } else { "" };
            settings.push(format!("metadata={{\"key\": {:?}{sparse}}}", field.key));
        } else if field.sparse {
            settings.push(format!("metadata={}", self.import(".._codec", "SPARSE")));
        }
        match &settings[..] {
            [] => String::new(),
            [only] if only.starts_with("default=") => only.replacen("default=", " = ", 1),
            _ => format!(" = {}({})", self.import("dataclasses", "field as _field"), settings.join(", ")),
        }
    }

    /// The value as a literal, or else the mark that leaves it to the core.
    pub(super) fn constant(&self, fallback: &Fallback) -> String {
        match fallback {
            Fallback::Null => "None".to_owned(),
            Fallback::Bool(flag) => if *flag { "True" } else { "False" }.to_owned(),
            Fallback::Number(digits) => digits.clone(),
            Fallback::Text(text) => format!("{text:?}"),
            Fallback::Empty | Fallback::Record(_) | Fallback::Core => self.import(".._codec", "DEFAULT"),
        }
    }
}
