//! Typed fields out of a map and back into one, with the other keys kept.

use super::{Checked, Member, Node, Shape};
use crate::diagnostic::{Fault, Findings, nearest};
use crate::{DiagnosticCode, Map, Value};

/// Reads the known keys of a map, gathering every fault rather than stopping at the first.
pub(crate) struct Fields<'a> {
    node: &'a Node,
    /// What editors are told of this map, if they are told of it.
    table: Option<Shape>,
    known: Vec<&'static str>,
    faults: Vec<Fault>,
}

impl<'a> Fields<'a> {
    pub(crate) fn new(node: &'a Node) -> Self {
        Self { node, table: None, known: Vec::with_capacity(16), faults: Vec::new() }
    }

    /// For a map that people edit. Only the keys of its table can be read, so editors know every one.
    pub(crate) fn of(node: &'a Node, table: Shape) -> Self {
        Self { table: Some(table), ..Self::new(node) }
    }

    pub(crate) fn optional<T>(&mut self, key: &'static str, convert: impl FnOnce(&'a Node) -> Checked<T>) -> Option<T> {
        self.known.push(key);
        debug_assert!(self.table.is_none_or(|table| table.key(key).is_some()), "`{key}` is not in its table");
        self.node.member(key)?.read(convert).map_err(|faults| self.faults.extend(faults)).ok()
    }

    pub(crate) fn required<T: Default>(
        &mut self,
        key: &'static str,
        convert: impl FnOnce(&'a Node) -> Checked<T>,
    ) -> T {
        if self.node.member(key).is_none() {
            let slip = nearest(key, self.node.members().iter().map(|member| member.key.as_str()));
            let fix = slip.map_or_else(|| format!("Add `{key}`."), |slip| format!("Rename `{slip}` to `{key}`."));
            self.fail(
                Fault::new(DiagnosticCode::MissingKey, &self.node.range, format!("`{key}` is missing"), fix)
                    .of_key(key),
            );
        }
        self.optional(key, convert).unwrap_or_default()
    }

    pub(crate) fn fail(&mut self, fault: Fault) {
        self.faults.push(fault);
    }

    pub(crate) fn unknown(&self) -> impl Iterator<Item = &'a Member> {
        self.node.members().iter().filter(|member| !self.known.contains(&member.key.as_str()))
    }

    /// The fault of an unknown key that looks like a slip for a known one.
    pub(crate) fn slip(&self, member: &Member) -> Option<Fault> {
        let meant = nearest(&member.key, self.known.iter().copied())?;
        Some(misspelt(member, meant))
    }

    pub(crate) fn warn_of_slips(&self, findings: &mut Findings<'_>) {
        for member in self.unknown() {
            if !findings.is_full()
                && let Some(fault) = self.slip(member)
            {
                findings.warn(fault);
            }
        }
    }

    /// The unknown keys, unless anything was wrong.
    pub(crate) fn finish(self) -> Checked<Map> {
        if self.faults.is_empty() { Ok(self.unknown().map(Member::to_pair).collect()) } else { Err(self.faults) }
    }
}

pub(crate) fn misspelt(member: &Member, meant: &str) -> Fault {
    let cause = format!("is ignored; the key that Copilot reads is `{meant}`");
    member
        .fault(DiagnosticCode::MisspeltKey, &cause, format!("Rename it to `{meant}`."))
        .repaired_by(super::repair::rename_key(member, meant))
}

/// Builds a map in the order of the calls.
#[derive(Default)]
pub(crate) struct Members(Map);

impl Members {
    pub(crate) fn with(mut self, key: &str, value: impl Into<Value>) -> Self {
        self.0.insert(key, value);
        self
    }

    pub(crate) fn maybe<T: Into<Value> + Clone>(self, key: &str, value: &Option<T>) -> Self {
        match value {
            Some(value) => self.with(key, value.clone()),
            None => self,
        }
    }

    pub(crate) fn into_map(self) -> Map {
        self.0
    }

    /// Adds the unknown keys. A typed field beats one of the same name.
    pub(crate) fn finish(mut self, extra: &Map) -> Map {
        for (key, value) in extra.iter() {
            if self.0.get(key).is_none() {
                self.0.insert(key, value.clone());
            }
        }
        self.0
    }
}
