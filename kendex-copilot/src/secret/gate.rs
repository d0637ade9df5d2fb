//! The gate reads a result in its JSON form, so it sees every field without knowing any type.

use std::borrow::Cow;
use std::path::Path;

use foldhash::HashSet;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::credential::is_spelt_out;
use super::text::{Kind, in_argument, is_harmless_word};
use super::{MASK, hide, inline};
use crate::{Error, Result, Value};

/// Every value below one of these keys is secret.
const MAPS_OF_SECRETS: [&str; 3] = ["env", "headers", "credentials"];
/// Fields that hold text for people.
const PROSE: [&str; 6] = ["description", "message", "fix", "reason", "text", "overlay"];

/// Free-form data with `***(masked)***` for each secret, as a state shows it. Use it before you log exact values.
///
/// ```
/// let entry = serde_json::from_str(r#"{"args": ["--token", "abc"], "env": {"DB": "hunter2"}}"#)?;
/// let masked = kendex_copilot::mask_value(&entry)?.to_string();
/// assert_eq!(masked, r#"{"args":["--token","***(masked)***"],"env":{"DB":"***(masked)***"}}"#);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn mask_value(value: &Value) -> Result<Value> {
    Gate { is_free_form: true, ..Gate::of([]) }.pass(value.clone())
}

/// Masks the secrets in every text of a result.
pub(crate) struct Gate {
    /// Their names are no secrets whatever they look like, and the paths below them must stay usable.
    folders: Vec<String>,
    /// Whether the keys are a user's. Of a typed result, that is so only below a `value`.
    is_free_form: bool,
    /// Words that are secret wherever they stand.
    withheld: HashSet<String>,
}

impl Gate {
    /// For a result about these folders.
    pub(crate) fn of<'a>(folders: impl IntoIterator<Item = &'a Path>) -> Self {
        let folders = folders.into_iter().map(|folder| folder.to_string_lossy().into()).collect();
        Self { folders, is_free_form: false, withheld: HashSet::default() }
    }

    pub(crate) fn withholding(self, words: impl Iterator<Item = String>) -> Self {
        Self { withheld: words.collect(), ..self }
    }

    /// A result without secrets, as most are, is not built again.
    pub(crate) fn pass<T: Serialize + DeserializeOwned>(&self, result: T) -> Result<T> {
        Ok(self.masked_copy(&result)?.unwrap_or(result))
    }

    /// The same for a long list, of which only the rows with a secret are built again.
    pub(crate) fn pass_each<T>(&self, rows: Vec<T>, max_threads: Option<u32>) -> Result<Vec<T>>
    where
        T: Serialize + DeserializeOwned + Send + Sync,
    {
        let copies =
            crate::threads::map(&rows, max_threads, |row| self.masked_copy(row).map(|copy| copy.map(Box::new)));
        rows.into_iter().zip(copies).map(|(row, copy)| Ok(copy?.map_or(row, |copy| *copy))).collect()
    }

    fn masked_copy<T: Serialize + DeserializeOwned>(&self, result: &T) -> Result<Option<T>> {
        let no_json = |error: serde_json::Error| Error::invalid(format!("the result has no JSON form: {error}"));
        let Some(masked) = self.in_json(&serde_json::to_string(result).map_err(no_json)?) else { return Ok(None) };
        let mut reader = serde_json::Deserializer::from_str(&masked);
        // What files give is bounded already, and lies a few levels down in a result.
        reader.disable_recursion_limit();
        T::deserialize(&mut reader).map(Some).map_err(no_json)
    }

    /// None if there is nothing to mask. `json` is as `serde_json` writes it, without spaces.
    fn in_json(&self, json: &str) -> Option<String> {
        let mut outer = Vec::new();
        let mut place = Place { is_free_form: self.is_free_form, ..Place::default() };
        let (mut masked, mut done, mut at) = (String::new(), 0, 0);
        while let Some(byte) = json.as_bytes().get(at) {
            if !matches!(byte, b'{' | b'[' | b'}' | b']' | b'"') && !place.is_free_form {
                at += 1;
                continue;
            }
            let token = token_at(&json[at..]);
            let end = at + token.len();
            let shown = match byte {
                b'{' | b'[' => {
                    let inner = place.inner(token == "[");
                    outer.push(std::mem::replace(&mut place, inner));
                    None
                }
                b'}' | b']' => {
                    place = outer.pop().unwrap_or_default();
                    None
                }
                b'"' if json.as_bytes().get(end) == Some(&b':') => {
                    place.key = text_of(token);
                    self.in_text(&place.key, Kind::Command)
                }
                b'"' => self.in_string(text_of(token), &mut place),
                b'-' | b'0'..=b'9' => place.is_secret(token).then(|| MASK.to_owned()),
                _ => None,
            };
            if let Some(shown) = shown {
                masked.extend([&json[done..at], &Value::from(shown).to_string()]);
                done = end;
            }
            at = end;
        }
        (done > 0).then(|| masked + &json[done..])
    }

    fn in_string<'a>(&self, text: Cow<'a, str>, place: &mut Place<'a>) -> Option<String> {
        let shown = if place.is_secret(&text) {
            Some(MASK.to_owned())
        } else if let Some(secret) = in_argument(&place.previous, &text) {
            Some(format!("{}{MASK}", hide(&text[..secret.start], Kind::Prose)))
        } else {
            self.in_text(&text, place.kind(&text))
        };
        if place.is_list {
            place.previous = text;
        } else if place.key == "name" {
            place.name = text;
        }
        shown
    }

    fn in_text(&self, text: &str, kind: Kind) -> Option<String> {
        if !self.withheld.is_empty()
            && let Some(word) = inline::words(text).map(|word| &text[word]).find(|word| self.withheld.contains(*word))
        {
            let rest = text.replace(word, MASK);
            return self.in_text(&rest, kind).or(Some(rest));
        }
        if is_harmless_word(text) {
            return None;
        }
        let known = self.folders.iter().map(|folder| shared_folders(text, folder)).max().unwrap_or_default();
        match hide(&text[known..], kind) {
            Cow::Borrowed(_) => None,
            Cow::Owned(rest) => Some(text[..known].to_owned() + &rest),
        }
    }
}

/// An object or a list, as far as it has been read.
#[derive(Default)]
struct Place<'a> {
    is_list: bool,
    is_free_form: bool,
    is_prose: bool,
    holds_secrets: bool,
    /// The key of the current member. A list has the key that it stands under.
    key: Cow<'a, str>,
    /// The object's member `name`, which stands for the key of its `value`.
    name: Cow<'a, str>,
    /// The last item of a list, which may be a flag.
    previous: Cow<'a, str>,
}

impl<'a> Place<'a> {
    fn meant_key(&self) -> &str {
        if self.key == "value" { &self.name } else { &self.key }
    }

    fn has_free_value(&self) -> bool {
        self.is_free_form || self.key == "value"
    }

    fn inner(&self, is_list: bool) -> Self {
        // A typed field of another name may hold words that must stay what they are.
        let is_of_secrets = MAPS_OF_SECRETS.contains(&self.meant_key())
            && (self.has_free_value() || (!is_list && self.key != "credentials"));
        Self {
            is_list,
            is_free_form: self.has_free_value(),
            is_prose: self.is_prose || self.key == "overlay",
            holds_secrets: self.holds_secrets || is_of_secrets,
            key: if is_list { self.key.clone() } else { Cow::default() },
            ..Self::default()
        }
    }

    /// Whether the current value is secret as a whole. In the library's own types, `key` is the name of a setting.
    fn is_secret(&self, value: &str) -> bool {
        let key = self.meant_key();
        self.holds_secrets || (self.has_free_value() && key != "key" && !value.is_empty() && is_spelt_out(key, value))
    }

    fn kind(&self, text: &str) -> Kind {
        let may_be_script = self.previous.starts_with(['-', '/']) && !self.previous.starts_with("--");
        match &*self.key {
            key if self.is_prose || PROSE.contains(&key) => Kind::Prose,
            "url" => Kind::Data,
            "args" if !may_be_script && !text.contains(char::is_whitespace) => Kind::Data,
            _ => Kind::Command,
        }
    }
}

/// The string, the number or the single character at the start of `json`.
fn token_at(json: &str) -> &str {
    let bytes = json.as_bytes();
    let mut end = 1;
    match bytes[0] {
        b'"' => {
            while let Some(next) = memchr::memchr2(b'"', b'\\', &bytes[end..]) {
                end += next + 1;
                if bytes[end - 1] == b'"' {
                    break;
                }
                end += 1;
            }
        }
        b'-' | b'0'..=b'9' => end = json.find([',', ']', '}']).unwrap_or(json.len()),
        _ => {}
    }
    &json[..end]
}

fn text_of(string: &str) -> Cow<'_, str> {
    let unescaped = memchr::memchr(b'\\', string.as_bytes()).and_then(|_| serde_json::from_str::<String>(string).ok());
    unescaped.map_or(string[1..string.len() - 1].into(), Cow::Owned)
}

/// The length of the whole names with which both paths start.
fn shared_folders(path: &str, folder: &str) -> usize {
    let is_separator = |byte: &u8| b"/\\".contains(byte);
    let shared = path.bytes().zip(folder.bytes()).take_while(|(one, other)| one == other).count();
    if [path, folder].iter().all(|text| text.as_bytes().get(shared).is_none_or(is_separator)) {
        return shared;
    }
    path.as_bytes()[..shared].iter().rposition(is_separator).unwrap_or_default()
}
