use std::ops::Range;

use super::repair;
use crate::diagnostic::{Fault, Repair, has_rival, nearest};
use crate::limits::DIAGNOSTICS_PER_FILE;
use crate::{DiagnosticCode, Map, Value};

/// A value, or everything that is wrong with it.
pub(crate) type Checked<T> = Result<T, Vec<Fault>>;

/// A value with its place in the text.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Node {
    pub(crate) range: Range<usize>,
    pub(crate) data: Data,
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Data {
    Null,
    Bool(bool),
    Integer(i128),
    Float(f64),
    String(String),
    List(Vec<Node>),
    /// No key occurs twice, except that YAML tells `1` from `"1"`.
    Map(Vec<Member>),
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Member {
    pub(crate) key: String,
    pub(crate) key_range: Range<usize>,
    pub(crate) value: Node,
}

impl Node {
    pub(crate) fn member(&self, key: &str) -> Option<&Member> {
        self.members().iter().find(|member| member.key == key)
    }

    pub(crate) fn get(&self, key: &str) -> Option<&Node> {
        self.member(key).map(|member| &member.value)
    }

    /// Empty unless this is a map.
    pub(crate) fn members(&self) -> &[Member] {
        if let Data::Map(members) = &self.data { members } else { &[] }
    }

    /// Empty unless this is a list.
    pub(crate) fn items(&self) -> &[Node] {
        if let Data::List(items) = &self.data { items } else { &[] }
    }

    pub(crate) fn as_str(&self) -> Option<&str> {
        if let Data::String(text) = &self.data { Some(text) } else { None }
    }

    pub(crate) fn is_map(&self) -> bool {
        matches!(self.data, Data::Map(_))
    }

    pub(crate) fn is_list(&self) -> bool {
        matches!(self.data, Data::List(_))
    }

    pub(crate) fn to_value(&self) -> Value {
        match &self.data {
            Data::Null => Value::Null,
            Data::Bool(flag) => Value::Bool(*flag),
            Data::Integer(number) => Value::Integer(*number),
            Data::Float(number) => Value::Float(*number),
            Data::String(text) => Value::String(text.clone()),
            Data::List(items) => Value::List(items.iter().map(Self::to_value).collect()),
            Data::Map(members) => Value::Map(members.iter().map(Member::to_pair).collect()),
        }
    }

    /// Names the kinds only: the value may be secret. [`Fields`](super::Fields) puts the key in front.
    pub(crate) fn mismatch(&self, expected: &str) -> Fault {
        let found = match self.data {
            Data::Null => "null",
            Data::Bool(_) => "a boolean",
            Data::Integer(_) | Data::Float(_) => "a number",
            Data::String(_) => "a string",
            Data::List(_) => "a list",
            Data::Map(_) => "a map",
        };
        let fix = match (expected, &self.data) {
            (_, Data::Null) => "Give it a value, or remove the key.".to_owned(),
            ("a string", Data::List(_) | Data::Map(_)) => "Give one string.".to_owned(),
            ("a string", _) => "Put the value in quotes.".to_owned(),
            ("a boolean", _) => "Write true or false, without quotes.".to_owned(),
            ("a number", Data::String(_)) => "Write the number alone, without quotes.".to_owned(),
            ("a list" | "a list of strings", Data::String(_) | Data::Map(_)) => "Make it a list, in [ ].".to_owned(),
            _ => format!("Make it {expected}."),
        };
        Fault::new(DiagnosticCode::WrongType, &self.range, format!("must be {expected}, not {found}"), fix)
            .repaired_by(self.conversion(expected))
    }

    /// How to make this the `expected` kind of value, where only one meaning is likely.
    fn conversion(&self, expected: &str) -> Option<Repair> {
        match (expected, &self.data) {
            ("a string", Data::Bool(_) | Data::Integer(_) | Data::Float(_)) => Some(repair::quote(self)),
            ("a boolean", Data::Integer(number @ (0 | 1))) => {
                Some(repair::set_literal(self, &(*number == 1).to_string()))
            }
            ("a boolean", Data::String(word)) => match word.trim().to_ascii_lowercase().as_str() {
                "true" | "yes" | "on" => Some(repair::set_literal(self, "true")),
                "false" | "no" | "off" => Some(repair::set_literal(self, "false")),
                _ => None,
            },
            ("a number", Data::String(digits)) => {
                let number = digits.trim().parse().ok().filter(|number: &f64| *number > 0.0 && number.is_finite())?;
                Some(repair::set_literal(self, &number.to_string()))
            }
            ("a string", Data::List(items)) if matches!(items.as_slice(), [only] if only.as_str().is_some()) => {
                Some(repair::unwrap(self, &items[0]))
            }
            ("a list of strings", Data::String(_)) | ("a list", Data::Map(_)) => repair::wrap_in_list(self),
            _ => None,
        }
    }

    /// A string of which `rule` holds.
    pub(crate) fn string_that(&self, holds: impl Fn(&str) -> bool, rule: &str, fix: &str) -> Checked<String> {
        Some(self.string()?).filter(|text| holds(text)).ok_or_else(|| self.breach(rule, fix).into())
    }

    /// A value of the right type that is not allowed. `rule` goes on from the key, as in "must not be empty".
    pub(crate) fn breach(&self, rule: impl Into<String>, fix: impl Into<String>) -> Fault {
        Fault::new(DiagnosticCode::InvalidValue, &self.range, rule, fix)
    }

    pub(crate) fn string(&self) -> Checked<String> {
        self.as_str().map(str::to_owned).ok_or_else(|| self.mismatch("a string").into())
    }

    /// A string for people to read, where YAML's `[file]` or `{name}` is meant as text.
    pub(crate) fn prose(&self) -> Checked<String> {
        if !self.is_list() && !self.is_map() {
            return self.string();
        }
        let range = self.range.clone();
        let in_quotes = repair::quote(self);
        let if_in_brackets = Repair::new(move |text| {
            text.get(range.clone())?.starts_with(['[', '{']).then(|| in_quotes.splices(text))?
        });
        Err(Fault { fix: "Put the value in quotes.".into(), ..self.mismatch("a string").repaired_by(if_in_brackets) }
            .into())
    }

    pub(crate) fn boolean(&self) -> Checked<bool> {
        if let Data::Bool(flag) = self.data { Ok(flag) } else { Err(self.mismatch("a boolean").into()) }
    }

    pub(crate) fn number(&self) -> Checked<f64> {
        match self.data {
            Data::Integer(number) => Ok(number as f64),
            Data::Float(number) => Ok(number),
            _ => Err(self.mismatch("a number").into()),
        }
    }

    pub(crate) fn positive_number(&self) -> Checked<f64> {
        let number = self.number()?;
        if number > 0.0 { Ok(number) } else { Err(self.breach("must be above 0", "Give a positive number.").into()) }
    }

    pub(crate) fn positive_integer(&self) -> Checked<u64> {
        let number = self.positive_number()?;
        let whole = (number.fract() == 0.0 && number < u64::MAX as f64).then_some(number as u64);
        whole.ok_or_else(|| self.breach("must be a whole number", "Round it.").into())
    }

    pub(crate) fn one_of(&self, words: &[&str]) -> Checked<String> {
        let word = self.string()?;
        if words.contains(&word.as_str()) {
            return Ok(word);
        }
        let rule = format!("must be one of `{}`", words.join("`, `"));
        Err(match nearest(&word, words.iter().copied()) {
            Some(meant) => self.breach(rule, format!("Write `{meant}`, in that letter case.")).repaired_by(
                (!has_rival(&word, meant, words.iter().copied())).then(|| repair::set_string(self, meant)),
            ),
            None => self.breach(rule, "Use one of those words."),
        }
        .into())
    }

    /// The same, where `other_names` gives the word that each of other programs' words stands for.
    pub(crate) fn one_of_or(&self, words: &[&str], other_names: &[(&str, &str)]) -> Checked<String> {
        let meant = other_names.iter().find(|(name, _)| self.as_str() == Some(name));
        self.one_of(words).map_err(|faults| match (meant, faults.first()) {
            (Some((_, meant)), Some(fault)) => Fault { fix: format!("Write `{meant}`."), ..fault.clone() }
                .repaired_by(repair::set_string(self, meant))
                .into(),
            _ => faults,
        })
    }

    /// A map, where the advice for anything else shows one.
    pub(crate) fn map_like(&self, sample: &str) -> Checked<&[Member]> {
        self.map().map_err(|_| Fault { fix: format!("Make it a map, {sample}."), ..self.mismatch("a map") }.into())
    }

    /// Whether it is a list or a map with something in it.
    pub(crate) fn has_parts(&self) -> bool {
        !self.items().is_empty() || !self.members().is_empty()
    }

    pub(crate) fn list(&self) -> Checked<&[Node]> {
        if self.is_list() { Ok(self.items()) } else { Err(self.mismatch("a list").into()) }
    }

    pub(crate) fn map(&self) -> Checked<&[Member]> {
        if self.is_map() { Ok(self.members()) } else { Err(self.mismatch("a map").into()) }
    }

    pub(crate) fn free_map(&self) -> Checked<Map> {
        Ok(self.map()?.iter().map(Member::to_pair).collect())
    }

    pub(crate) fn boolean_map(&self) -> Checked<Map<bool>> {
        gather(self.map()?.iter().map(|member| Ok((member.key.clone(), member.read(Self::boolean)?))))
    }

    pub(crate) fn strings(&self) -> Checked<Vec<String>> {
        if !self.is_list() {
            return Err(self.mismatch("a list of strings").into());
        }
        gather(self.items().iter().map(Self::element))
    }

    pub(crate) fn string_or_strings(&self) -> Checked<Vec<String>> {
        match &self.data {
            Data::String(text) => Ok(vec![text.clone()]),
            Data::List(_) => self.strings(),
            _ => Err(self.mismatch("a string or a list of strings").into()),
        }
    }

    pub(crate) fn string_map(&self) -> Checked<Map<String>> {
        if let Some(repair) = repair::assignments_to_map(self) {
            let fix = r#"Make it a map, as in {"NAME": "value"}."#.into();
            return Err(Fault { fix, ..self.mismatch("a map").repaired_by(repair) }.into());
        }
        gather(self.map()?.iter().map(|member| Ok((member.key.clone(), member.value.element()?))))
    }

    fn element(&self) -> Checked<String> {
        self.string().map_err(|mut faults| {
            for fault in &mut faults {
                fault.cause = fault.cause.replacen("must be a string", "must hold only strings", 1);
            }
            faults
        })
    }
}

/// Every value, or the faults of all that have some, so that mending one does not bring the next to light.
pub(crate) fn gather<T, All: FromIterator<T>>(results: impl Iterator<Item = Checked<T>>) -> Checked<All> {
    let mut faults = Vec::new();
    let mut is_full = false;
    let kept = results.map_while(|result| {
        (!is_full).then(|| {
            let value = result.map_err(|more| faults.extend(more)).ok();
            is_full = faults.len() >= DIAGNOSTICS_PER_FILE;
            value
        })
    });
    let all = kept.flatten().collect();
    if faults.is_empty() { Ok(all) } else { Err(faults) }
}

impl Member {
    pub(crate) fn to_pair(&self) -> (String, Value) {
        (self.key.clone(), self.value.to_value())
    }

    /// Reads the value, and puts this key in front of each fault that names none yet.
    pub(crate) fn read<'a, T>(&'a self, convert: impl FnOnce(&'a Node) -> Checked<T>) -> Checked<T> {
        convert(&self.value).map_err(|faults| faults.into_iter().map(|fault| self.name_in(fault)).collect())
    }

    pub(crate) fn name_in(&self, mut fault: Fault) -> Fault {
        if fault.key.is_none() {
            fault.cause = format!("{} {}", crate::diagnostic::quoted(&self.key), fault.cause);
        }
        fault.of_key(&self.key)
    }

    /// A fault of the key itself. `cause` goes on from its name.
    pub(crate) fn fault(&self, code: DiagnosticCode, cause: &str, fix: impl Into<String>) -> Fault {
        self.name_in(Fault::new(code, &self.key_range, cause, fix))
    }
}
