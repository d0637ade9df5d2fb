//! Changes as the caller sees them.

use std::time::{Duration, Instant};

use super::change::FileChange;
use super::content::Content;
use super::destination::Destination;
use super::outcome::{InstallAction, InstallChange};
use super::pending::Rollback;
use super::unified::{self, Side};
use crate::{Diagnostic, DiagnosticCode, limits, mask_secrets, printable};

/// The time for finding short diffs in one plan.
const DIFF_TIME: Duration = Duration::from_secs(1);

/// Collects the changes of one plan, and the notes that explain them.
pub(crate) struct Preview {
    deadline: Instant,
    /// The size of the diffs so far.
    bytes: usize,
    pub(crate) changes: Vec<InstallChange>,
    pub(crate) notes: Vec<Diagnostic>,
}

impl Preview {
    pub(crate) fn new() -> Self {
        Self { deadline: Instant::now() + DIFF_TIME, bytes: 0, changes: Vec::new(), notes: Vec::new() }
    }

    /// Adds the rollback of an interrupted apply, which comes before every other change in its destination.
    pub(crate) fn add_rollback(&mut self, rollback: &Rollback, destination: &Destination) {
        self.notes.extend(rollback.is_needed.then(|| interrupted(destination)));
        rollback.changes.iter().for_each(|change| self.show(change, destination, true));
    }

    pub(crate) fn add(&mut self, changes: &[FileChange], destination: &Destination) {
        changes.iter().for_each(|change| self.show(change, destination, false));
    }

    fn show(&mut self, change: &FileChange, destination: &Destination, rollback: bool) {
        let action = match (&change.before, &change.after) {
            (None, _) => InstallAction::Create,
            (_, None) => InstallAction::Remove,
            _ => InstallAction::Edit,
        };
        let [before, after] = [&change.before, &change.after].map(|content| content.as_ref().map(Content::hash));
        let diff = self.diff(change, destination);
        self.changes.push(InstallChange {
            action,
            path: destination.path(&change.place),
            before,
            after,
            diff,
            rollback,
        });
    }

    fn diff(&mut self, change: &FileChange, destination: &Destination) -> Option<String> {
        let (path, old, new) = (destination.path(&change.place), text(&change.before)?, text(&change.after)?);
        if [old, new].iter().any(|text| memchr::memchr_iter(b'\n', text.as_bytes()).count() >= limits::DIFF_LINES) {
            let message = format!("the plan has no diff of this file, which has over {} lines", limits::DIFF_LINES);
            self.notes.push(Diagnostic::info(DiagnosticCode::LimitExceeded, message).in_file(path));
            return None;
        }
        if self.bytes > limits::DIFF_BYTES {
            return None;
        }
        // A lock holds nothing but names and hashes.
        let masked =
            |text: &str| if destination.is_lock(&change.place) { Some(text.into()) } else { mask_secrets(&path, text) };
        let (Some(old_shown), Some(new_shown)) = (masked(old), masked(new)) else {
            let message = "the plan has no diff of this file, in which a secret cannot be told from the rest";
            self.notes.push(Diagnostic::info(DiagnosticCode::Unsupported, message).in_file(path));
            return None;
        };
        let name = |content: &Option<Content>, side: &str| match content {
            Some(_) => printable(&format!("{side}/{}", change.place)),
            None => "/dev/null".into(),
        };
        let old = Side { name: &name(&change.before, "a"), text: old, shown: &old_shown };
        let new = Side { name: &name(&change.after, "b"), text: new, shown: &new_shown };
        // The entries around the changed one are other people's business.
        let context = if destination.is_shared(&change.place) { 0 } else { 3 };
        let diff = unified::diff(&old, &new, context, self.deadline);
        self.bytes += diff.len();
        if self.bytes > limits::DIFF_BYTES {
            let message = format!("the plan's diffs pass {} bytes here, so the rest have none", limits::DIFF_BYTES);
            self.notes.push(Diagnostic::info(DiagnosticCode::LimitExceeded, message).in_file(path));
            return None;
        }
        Some(diff)
    }
}

/// The warning that a destination has an apply to roll back.
pub(crate) fn interrupted(destination: &Destination) -> Diagnostic {
    let message = "an apply has not finished; the files are judged as they are once it is rolled back";
    Diagnostic::warning(DiagnosticCode::Interrupted, message)
        .in_file(destination.journal_path())
        .with_fix("Apply any plan, which shows the rollback among its changes and makes it first.")
}

/// The empty text for a file that does not exist, and `None` for a binary one.
fn text(content: &Option<Content>) -> Option<&str> {
    let Some(content) = content else { return Some("") };
    std::str::from_utf8(&content.bytes).ok().filter(|text| !text.contains('\0'))
}
