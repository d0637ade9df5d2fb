//! Portable names for a size of model, which each consumer binds to a selector of its own.

/// Each class, and Claude's alias for it.
const CLASSES: [(&str, &str); 4] = [("top", "fable"), ("standard", "opus"), ("light", "sonnet"), ("fast", "haiku")];

/// The class that `name` or its alias stands for, in any letter case.
pub(crate) fn model_class(name: &str) -> Option<&'static str> {
    let is_named = |(class, alias): &(&str, &str)| name.eq_ignore_ascii_case(class) || name.eq_ignore_ascii_case(alias);
    CLASSES.into_iter().find(is_named).map(|(class, _)| class)
}
