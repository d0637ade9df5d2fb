//! The members of an answer, and why those that no rule takes have no effect.

use crate::diagnostic::{nearest, quoted};
use crate::{Map, Value};

pub(super) const NESTED: &str = "hookSpecificOutput";

#[derive(Default)]
pub(super) struct Members {
    left: Map,
    /// What stands before each key in a remark, for the members of a nested object.
    prefix: String,
    /// The keys that the event's rule has asked for.
    known: Vec<&'static str>,
    /// Each key without an effect, and a sentence on it.
    ignored: Vec<(String, String)>,
}

impl Members {
    pub(super) fn new(members: Map) -> Self {
        Self { left: members, ..Self::default() }
    }

    pub(super) fn any(&mut self, key: &'static str) -> Option<Value> {
        self.known.push(key);
        self.left.remove(key)
    }

    pub(super) fn text(&mut self, key: &'static str) -> Option<String> {
        self.of_type(key, "text", |value| value.as_str().map(String::from))
    }

    pub(super) fn flag(&mut self, key: &'static str) -> bool {
        self.of_type(key, "`true` or `false`", Value::as_bool).unwrap_or_default()
    }

    pub(super) fn map(&mut self, key: &'static str) -> Option<Map> {
        self.of_type(key, "an object", |value| value.as_map().cloned())
    }

    /// What the member's word stands for. Letter case counts.
    pub(super) fn word<T: Copy>(&mut self, key: &'static str, words: &[(&str, T)]) -> Option<T> {
        let expected = Vec::from_iter(words.iter().map(|(word, _)| format!("`{word}`"))).join(" or ");
        self.of_type(key, &format!("exactly {expected}"), |value| {
            words.iter().find(|(word, _)| value.as_str() == Some(word)).map(|(_, meaning)| *meaning)
        })
    }

    /// Reads a nested object. Its ignored members count among this one's.
    pub(super) fn within<T>(&mut self, key: &'static str, read: impl FnOnce(&mut Self) -> T) -> Option<T> {
        let mut inner = Self { prefix: format!("{key}."), ..Self::new(self.map(key)?) };
        let result = read(&mut inner);
        self.ignored.extend(inner.into_ignored());
        Some(result)
    }

    /// Notes that a member has no effect after all. `why` completes "… has no effect".
    pub(super) fn ignore(&mut self, key: &str, why: &str) {
        let key = format!("{}{key}", self.prefix);
        let remark = format!("{} has no effect{why}.", quoted(&key));
        self.ignored.push((key, remark));
    }

    pub(super) fn into_ignored(mut self) -> Vec<(String, String)> {
        for (key, value) in std::mem::take(&mut self.left).iter() {
            let why = match nearest(key, self.known.iter().copied()) {
                _ if key == NESTED => {
                    let is_nested = |known: &&&str| value.get(known).is_some();
                    let cure =
                        self.known.iter().find(is_nested).map(|key| format!("; put `{key}` at the top of the answer"));
                    format!(
                        ", since Copilot reads it only under the event name `PreToolUse`{}",
                        cure.unwrap_or_default()
                    )
                }
                Some(meant) => format!("; Copilot reads `{meant}`"),
                None => " here".to_owned(),
            };
            self.ignore(key, &why);
        }
        self.ignored
    }

    fn of_type<T>(&mut self, key: &'static str, expected: &str, read: impl FnOnce(&Value) -> Option<T>) -> Option<T> {
        let value = self.any(key).filter(|value| *value != Value::Null)?;
        read(&value).or_else(|| {
            self.ignore(key, &format!(", since it is not {expected}"));
            None
        })
    }
}
