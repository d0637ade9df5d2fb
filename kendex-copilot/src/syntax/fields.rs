//! Typed fields out of a map and back into one, with the other keys kept.

use super::{Checked, Data, Member, Node, Shape, repair};
use crate::diagnostic::{Fault, Repair, has_rival, nearest};
use crate::{DiagnosticCode, Map, Value};

/// Reads the known keys of a map, gathering every fault rather than stopping at the first.
pub(crate) struct Fields<'a> {
    node: &'a Node,
    /// What editors are told of this map, if they are told of it.
    table: Option<Shape>,
    known: Vec<&'static str>,
    /// What other programs call a key, each with Copilot's name.
    other_names: &'static [(&'static str, &'static str)],
    /// The slips that the fault of a missing key has named already.
    explained: Vec<&'a str>,
    faults: Vec<Fault>,
}

impl<'a> Fields<'a> {
    pub(crate) fn new(node: &'a Node) -> Self {
        Self { node, table: None, known: Vec::new(), other_names: &[], explained: Vec::new(), faults: Vec::new() }
    }

    /// For a map that people edit. Only the keys of its table can be read, so editors know every one.
    pub(crate) fn of(node: &'a Node, table: Shape) -> Self {
        Self { table: Some(table), ..Self::new(node) }
    }

    pub(crate) fn with_other_names(self, other_names: &'static [(&'static str, &'static str)]) -> Self {
        Self { other_names, ..self }
    }

    pub(crate) fn has(&self, key: &str) -> bool {
        self.node.member(key).is_some()
    }

    pub(crate) fn optional<T>(&mut self, key: &'static str, convert: impl FnOnce(&'a Node) -> Checked<T>) -> Option<T> {
        let faults_before = self.faults.len();
        let value = self.read(key, convert);
        // An empty `tools` may mean none, and without the key it means all.
        if let Some(fault) = self.faults.get_mut(faults_before).filter(|_| key != "tools") {
            fault.repair = self.node.member(key).and_then(removal_if_null).or(fault.repair.take());
        }
        value
    }

    fn read<T>(&mut self, key: &'static str, convert: impl FnOnce(&'a Node) -> Checked<T>) -> Option<T> {
        self.known.push(key);
        debug_assert!(self.table.is_none_or(|table| table.key(key).is_some()), "`{key}` is not in its table");
        self.node.member(key)?.read(convert).map_err(|faults| self.faults.extend(faults)).ok()
    }

    pub(crate) fn required<T: Default>(
        &mut self,
        key: &'static str,
        convert: impl FnOnce(&'a Node) -> Checked<T>,
    ) -> T {
        if !self.has(key) && !self.fail_for_slip_of(&[key]) {
            let (cause, fix) = (format!("`{key}` is missing"), format!("Add `{key}`."));
            self.fail(Fault::new(DiagnosticCode::MissingKey, &self.node.range, cause, fix).of_key(key));
        }
        self.read(key, convert).unwrap_or_default()
    }

    /// One of these keys is required and none is there. If another key is a slip for one, that is the one fault.
    pub(crate) fn fail_for_slip_of(&mut self, keys: &[&'static str]) -> bool {
        let is_foreign = |member: &&Member| self.table.is_none_or(|table| table.key(&member.key).is_none());
        let slip = self.unknown().filter(is_foreign).find_map(|member| Some((member, self.meant_among(member, keys)?)));
        let Some((member, meant)) = slip else { return false };
        let (cause, fix) = (format!("stands where `{meant}` is missing"), format!("Rename it to `{meant}`."));
        let fault = member.fault(DiagnosticCode::MissingKey, &cause, fix);
        self.fail(Fault { key: Some(meant.into()), ..fault.repaired_by(repair::rename_key(member, meant)) });
        self.explained.push(&member.key);
        true
    }

    pub(crate) fn fail(&mut self, fault: Fault) {
        self.faults.push(fault);
    }

    pub(crate) fn unknown(&self) -> impl Iterator<Item = &'a Member> {
        let is_known = |key: &str| self.known.contains(&key) || self.explained.contains(&key);
        self.node.members().iter().filter(move |member| !is_known(&member.key))
    }

    fn meant_among(&self, member: &Member, keys: &[&'static str]) -> Option<&'static str> {
        let other_name = self.other_names.iter().find(|(name, meant)| *name == member.key && keys.contains(meant));
        other_name.map(|(_, meant)| *meant).or_else(|| nearest(&member.key, keys.iter().copied()))
    }

    /// The known key that an unknown one looks like a slip for.
    pub(crate) fn meant(&self, member: &Member) -> Option<Meant> {
        let name = self.meant_among(member, &self.known)?;
        let shape = self.table.and_then(|table| table.key(name)).map_or(Shape::Any, |key| key.shape);
        Some(Meant { is_sure: !has_rival(&member.key, name, self.known.iter().copied()), ..Meant::new(name, shape) })
    }

    /// The unknown keys, unless anything was wrong.
    pub(crate) fn finish(self) -> Checked<Map> {
        if self.faults.is_empty() { Ok(self.unknown().map(Member::to_pair).collect()) } else { Err(self.faults) }
    }
}

/// The key that an unknown one is meant as.
#[derive(Clone, Copy)]
pub(crate) struct Meant {
    pub(crate) name: &'static str,
    /// What its value must be under that name.
    pub(crate) shape: Shape,
    /// Whether no other key is as likely, and nothing beyond the shape speaks against the new name.
    pub(crate) is_sure: bool,
    /// What else must change before Copilot accepts the value there.
    pub(crate) caveat: Option<&'static str>,
}

impl Meant {
    pub(crate) fn new(name: &'static str, shape: Shape) -> Self {
        Self { name, shape, is_sure: true, caveat: None }
    }

    /// The one of these keys that the member's looks like a slip for.
    pub(crate) fn among(member: &Member, keys: impl Iterator<Item = (&'static str, Shape)>) -> Option<Self> {
        let keys: Vec<_> = keys.collect();
        let names = || keys.iter().map(|(name, _)| *name);
        let name = nearest(&member.key, names())?;
        let (_, shape) = keys.iter().find(|(known, _)| *known == name)?;
        Some(Self { is_sure: !has_rival(&member.key, name, names()), ..Self::new(name, *shape) })
    }

    pub(crate) fn sure_if(self, holds: bool) -> Self {
        Self { is_sure: self.is_sure && holds, ..self }
    }
}

pub(crate) fn misspelt(member: &Member, meant: &str) -> Fault {
    let cause = format!("is ignored; the key that Copilot reads is `{meant}`");
    member
        .fault(DiagnosticCode::MisspeltKey, &cause, format!("Rename it to `{meant}`."))
        .about(crate::diagnostic::Concern::CauseOfLoss)
        .repaired_by(repair::rename_key(member, meant))
}

/// A key with no value says nothing, so it may go.
pub(crate) fn removal_if_null(member: &Member) -> Option<Repair> {
    (member.value.data == Data::Null).then(|| repair::remove_member(member))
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
