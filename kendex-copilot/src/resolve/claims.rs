//! The first claim on a name wins. Skills, agents, instructions, servers and plugins all follow this rule.

use std::borrow::Borrow;
use std::collections::hash_map::Entry;
use std::hash::Hash;
use std::path::Path;

use foldhash::{HashMap, HashMapExt};

use super::reader::Reader;
use crate::diagnostic::{Concern, quoted};
use crate::locations::SKILL_FILE;
use crate::{Diagnostic, DiagnosticCode, Reason};

/// Who holds each name. Claims are made in the order of rank, highest first.
///
/// A name is whatever only one item may have: a skill's name, an agent's id, a real path, a file's text.
pub(super) struct Claims<Name, Holder>(HashMap<Name, Holder>);

impl<Name: Eq + Hash, Holder> Claims<Name, Holder> {
    pub(super) fn new() -> Self {
        Self::with_capacity(0)
    }

    pub(super) fn with_capacity(count: usize) -> Self {
        Self(HashMap::with_capacity(count))
    }

    /// Gives the name to `claimant`, or fails with whoever holds it already.
    pub(super) fn claim(&mut self, name: Name, claimant: Holder) -> Result<(), &Holder> {
        match self.0.entry(name) {
            Entry::Occupied(taken) => Err(taken.into_mut()),
            Entry::Vacant(free) => {
                free.insert(claimant);
                Ok(())
            }
        }
    }

    pub(super) fn holder<Key: Eq + Hash + ?Sized>(&self, name: &Key) -> Option<&Holder>
    where
        Name: Borrow<Key>,
    {
        self.0.get(name)
    }
}

/// The reason for the loser of a clash, which is also reported at the loser's file.
pub(super) fn shadowed(reader: &mut Reader<'_>, what: &str, name: &str, loser: &Path, winner: &Path) -> Reason {
    let message = format!("the {what} {} of {} takes its place", quoted(name), winner.display());
    // Plugins often keep a command that only starts the skill of its name.
    let is_command_for_skill = winner.ends_with(SKILL_FILE) && !loser.ends_with(SKILL_FILE);
    let diagnostic = if is_command_for_skill || are_for_two_programs(loser, winner) || reader.are_equal(loser, winner) {
        Diagnostic::info(DiagnosticCode::Twin, format!("Copilot does not load this copy: {message}"))
    } else {
        Diagnostic::warning(DiagnosticCode::Shadowed, format!("Copilot does not load this {what}: {message}"))
            .with_fix("Rename or remove one of the two.")
    };
    reader.report(diagnostic.about(Concern::Clash).in_file(loser).of_item(name));
    Reason::new(DiagnosticCode::Shadowed, message).in_file(winner)
}

/// Whether two paths part where one folder has a place for each program, such as `.github` and `.claude`.
pub(super) fn are_for_two_programs(one: &Path, other: &Path) -> bool {
    let is_programs =
        |name: &std::ffi::OsStr| [".github", ".agents", ".claude", ".copilot"].iter().any(|own| name == *own);
    one.iter()
        .zip(other)
        .find(|(one, other)| one != other)
        .is_some_and(|(one, other)| is_programs(one) && is_programs(other))
}

/// The reason for a file that is already loaded by another way.
pub(super) fn duplicate(first: &Path) -> Reason {
    Reason::new(DiagnosticCode::Duplicate, format!("it is already loaded as {}", first.display())).in_file(first)
}
