//! The parsers' tables as JSON Schema.

use super::DocumentKind;
use super::outline::Outline;
use super::words::known_events;
use crate::Value;
use crate::model::keys::hooks;
use crate::syntax::{Key, Members, Shape};

/// The dialect that editors support best.
const DRAFT: &str = "http://json-schema.org/draft-07/schema#";
const HOOK_LIST: &str = "hookList";

/// A JSON Schema for a kind of file, or for its frontmatter. `None` for a kind without keys.
///
/// It gives keys, types and help. Findings know more, such as whether a matcher can ever match.
pub fn json_schema(kind: DocumentKind) -> Option<Value> {
    let keys = Some(Outline::of(kind).keys).filter(|keys| !keys.is_empty())?;
    let mut writer = Writer::default();
    let head = Members::default().with("$schema", DRAFT).with("title", format!("GitHub Copilot CLI: {kind}"));
    let mut schema = head.finish(&writer.object(keys.iter()).into_map());
    if writer.has_hooks {
        let definitions = Members::default().with(HOOK_LIST, writer.shape(hooks::LIST).into_map());
        schema.insert("definitions", definitions.into_map());
    }
    Some(Value::Map(schema))
}

#[derive(Default)]
struct Writer {
    /// Whether the schema refers to the list of hooks, which is written once and not for each event.
    has_hooks: bool,
}

impl Writer {
    fn shape(&mut self, shape: Shape) -> Members {
        match shape {
            Shape::Any => Members::default(),
            Shape::Null => of_type("null"),
            Shape::Bool => of_type("boolean"),
            Shape::Number => of_type("number"),
            Shape::Count(most) => of_type("integer").with("minimum", 1).maybe("maximum", &i32::try_from(most).ok()),
            Shape::Text => of_type("string"),
            Shape::Texts => self.shape(Shape::ListOf(&Shape::Text)),
            Shape::OneOf(words) => of_type("string").with("enum", words.to_vec()),
            Shape::Object(_) | Shape::Joined(_) => self.object(shape.keys()),
            Shape::Closed(_) => self.object(shape.keys()).with("additionalProperties", false),
            Shape::MapOf(member) => of_type("object").with("additionalProperties", self.shape(*member).into_map()),
            Shape::ListOf(item) => of_type("array").with("items", self.shape(*item).into_map()),
            Shape::BoolOr(other) => self.any_of(&[Shape::Bool, *other]),
            Shape::Either(forms) => self.any_of(forms),
            Shape::Refined(outline, _) => self.shape(*outline),
            Shape::Hooks => self.events(),
        }
    }

    fn any_of(&mut self, forms: &[Shape]) -> Members {
        Members::default().with("anyOf", Vec::from_iter(forms.iter().map(|form| self.shape(*form).into_map())))
    }

    fn object<'a>(&mut self, keys: impl Iterator<Item = &'a Key>) -> Members {
        let (mut properties, mut required) = (Members::default(), Vec::new());
        for key in keys {
            properties = properties.with(key.name, self.shape(key.shape).with("description", key.help).into_map());
            required.extend(key.is_required.then_some(key.name));
        }
        let required = Some(required).filter(|names| !names.is_empty());
        of_type("object").with("properties", properties.into_map()).maybe("required", &required)
    }

    fn events(&mut self) -> Members {
        self.has_hooks = true;
        let list = Members::default().with("$ref", format!("#/definitions/{HOOK_LIST}")).into_map();
        let mut properties = Members::default();
        for event in known_events() {
            // Draft 7 ignores whatever stands beside a `$ref`.
            let described = Members::default().with("allOf", vec![list.clone()]).with("description", event.help);
            properties = properties.with(&event.name, described.into_map());
        }
        of_type("object").with("properties", properties.into_map())
    }
}

fn of_type(name: &str) -> Members {
    Members::default().with("type", name)
}
