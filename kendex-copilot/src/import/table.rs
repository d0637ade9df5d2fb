//! Typed access to a table of TOML, JSON or YAML. A complaint names the key and never the value, which may be secret.

use std::collections::HashSet;
use std::path::Path;

use crate::diagnostic::nearest;
use crate::{Diagnostic, DiagnosticCode, Map, Value};

pub(super) type Read<T> = Result<T, Diagnostic>;

#[derive(Clone)]
pub(super) struct Table<'a> {
    /// `None` for a table that is absent, which reads as an empty one.
    map: Option<&'a Map>,
    /// The keys that lead here, each followed by a dot.
    trail: String,
    pub(super) file: &'a Path,
}

impl<'a> Table<'a> {
    pub(super) fn new(value: &'a Value, file: &'a Path) -> Read<Self> {
        let not_a_table =
            || Diagnostic::error(DiagnosticCode::WrongType, "the file is not a table of keys").in_file(file);
        Ok(Self { map: Some(value.as_map().ok_or_else(not_a_table)?), trail: String::new(), file })
    }

    pub(super) fn get(&self, key: &str) -> Option<&'a Value> {
        self.map?.get(key)
    }

    pub(super) fn keys(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        self.map.into_iter().flat_map(|map| map.iter().map(|(key, _)| key))
    }

    pub(super) fn refusal(&self, code: DiagnosticCode, key: &str, what: &str) -> Diagnostic {
        Diagnostic::error(code, format!("`{}{key:.100}` {what}", self.trail)).in_file(self.file)
    }

    fn typed<T>(&self, key: &str, expected: &str, convert: impl Fn(&'a Value) -> Option<T>) -> Read<Option<T>> {
        let wrong = || self.refusal(DiagnosticCode::WrongType, key, &format!("must be {expected}"));
        self.get(key).filter(|value| **value != Value::Null).map(|value| convert(value).ok_or_else(wrong)).transpose()
    }

    fn inner(&self, map: Option<&'a Map>, key: &str) -> Self {
        Self { map, trail: format!("{}{key:.100}.", self.trail), file: self.file }
    }

    pub(super) fn table(&self, key: &str) -> Read<Self> {
        Ok(self.inner(self.typed(key, "a table", Value::as_map)?, key))
    }

    pub(super) fn tables(&self, key: &str) -> Read<Vec<Self>> {
        let maps = |value: &'a Value| value.as_list()?.iter().map(Value::as_map).collect::<Option<Vec<_>>>();
        let maps = self.typed(key, "a list of tables", maps)?.unwrap_or_default();
        Ok(maps.into_iter().map(|map| self.inner(Some(map), key)).collect())
    }

    pub(super) fn text(&self, key: &str) -> Read<Option<String>> {
        self.typed(key, "text", |value| value.as_str().map(Into::into))
    }

    pub(super) fn required_text(&self, key: &str) -> Read<String> {
        self.text(key)?.ok_or_else(|| self.refusal(DiagnosticCode::MissingKey, key, "is missing"))
    }

    pub(super) fn flag(&self, key: &str) -> Read<Option<bool>> {
        self.typed(key, "true or false", Value::as_bool)
    }

    /// A positive number, rounded up.
    pub(super) fn whole_number(&self, key: &str) -> Read<Option<u32>> {
        let number = |value: &Value| value.as_f64().or_else(|| value.as_str()?.parse().ok());
        self.typed(key, "a positive number", |value| {
            number(value).filter(|time| *time > 0.0).map(|time| time.ceil() as u32)
        })
    }

    pub(super) fn texts(&self, key: &str) -> Read<Option<Vec<String>>> {
        self.typed(key, "a list of texts", texts)
    }

    /// A list, or one text with commas between the names. A key with no value is an empty list.
    pub(super) fn names(&self, key: &str) -> Read<Option<Vec<String>>> {
        match self.get(key) {
            Some(Value::Null) => Ok(Some(Vec::new())),
            Some(Value::String(joined)) => Ok(Some(split_names(joined, |letter| letter == ','))),
            _ => self.texts(key),
        }
    }

    /// The same, where spaces part names too: a denial of `Write Edit` must not be taken for one unknown tool.
    pub(super) fn tool_names(&self, key: &str) -> Read<Option<Vec<String>>> {
        let split = |joined: &String| split_names(joined, |letter| letter == ',' || letter.is_whitespace());
        Ok(self.names(key)?.map(|names| names.iter().flat_map(split).collect()))
    }

    pub(super) fn text_map(&self, key: &str) -> Read<Map<String>> {
        let table = self.table(key)?;
        table.keys().map(|name| Ok((name, table.required_text(name)?))).collect()
    }

    /// A finding for each key that is not `installed`: a note if it is `harmless` to lose, and else a warning.
    pub(super) fn dropped_keys(&self, installed: &[&str], harmless: &[&str]) -> Vec<Diagnostic> {
        let harmless: HashSet<_> = harmless.iter().collect();
        let report = |key: &str| {
            let message = format!("`{}{key:.100}` is not installed for Copilot", self.trail);
            if harmless.contains(&key) {
                return Diagnostic::info(DiagnosticCode::IgnoredKey, message).in_file(self.file);
            }
            let mut found = Diagnostic::warning(DiagnosticCode::UnknownKey, message).in_file(self.file);
            found.fix = nearest(key, installed.iter().copied()).map(|meant| format!("Write `{meant}`."));
            found
        };
        self.keys().filter(|key| !installed.contains(key)).map(report).collect()
    }
}

fn texts(value: &Value) -> Option<Vec<String>> {
    value.as_list()?.iter().map(|item| item.as_str().map(Into::into)).collect()
}

/// Splits `[a, "b"]` or `a, b` at the separators that are outside parentheses, so that `Bash(x, Write)` stays one name.
fn split_names(joined: &str, is_separator: fn(char) -> bool) -> Vec<String> {
    let joined = joined.trim();
    let joined = joined.strip_prefix('[').and_then(|inside| inside.strip_suffix(']')).unwrap_or(joined);
    let mut depth = 0;
    let names = joined.split(|letter| {
        depth += i32::from(letter == '(') - i32::from(letter == ')');
        is_separator(letter) && depth == 0
    });
    names.map(|name| name.trim().trim_matches(['"', '\''])).filter(|name| !name.is_empty()).map(Into::into).collect()
}
