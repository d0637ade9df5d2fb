//! Changes as the caller sees them.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use super::change::FileChange;
use super::content::Content;
use super::destination::Destination;
use super::outcome::{InstallAction, InstallChange};
use super::pending::Rollback;
use super::unified::{self, Side};
use crate::{Diagnostic, DiagnosticCode, limits, mask_secrets, printable, threads};

/// The time for finding short diffs in one plan.
const DIFF_TIME: Duration = Duration::from_secs(1);
/// The content that is compared at once, so that little work is done past the limit on diffs.
const BATCH_BYTES: usize = 16 << 20;

/// Collects the changes of one plan, and the notes that explain them.
pub(crate) struct Preview {
    deadline: Instant,
    max_threads: Option<u32>,
    /// The size of the diffs so far.
    bytes: usize,
    pub(crate) changes: Vec<InstallChange>,
    pub(crate) notes: Vec<Diagnostic>,
}

impl Preview {
    pub(crate) fn new() -> Self {
        Self::on_threads(Some(1))
    }

    /// For a plan that may have many changes.
    pub(crate) fn on_threads(max_threads: Option<u32>) -> Self {
        Self { deadline: Instant::now() + DIFF_TIME, max_threads, bytes: 0, changes: Vec::new(), notes: Vec::new() }
    }

    /// Adds the rollback of an interrupted apply, which comes before every other change in its destination.
    pub(crate) fn add_rollback(&mut self, rollback: &Rollback, destination: &Destination) {
        self.notes.extend(rollback.is_needed.then(|| interrupted(destination)));
        self.show(&rollback.changes, destination, true);
    }

    pub(crate) fn add(&mut self, changes: &[FileChange], destination: &Destination) {
        self.show(changes, destination, false);
    }

    fn show(&mut self, changes: &[FileChange], destination: &Destination, rollback: bool) {
        let size = |change: &FileChange| {
            [&change.before, &change.after].into_iter().flatten().map(|content| content.bytes.len()).sum::<usize>()
        };
        let mut bytes = 0;
        let batches = changes.split_inclusive(|change| {
            bytes = bytes % BATCH_BYTES + size(change);
            bytes >= BATCH_BYTES
        });
        batches.for_each(|batch| self.show_batch(batch, destination, rollback));
    }

    fn show_batch(&mut self, changes: &[FileChange], destination: &Destination, rollback: bool) {
        let has_room = self.bytes <= limits::DIFF_BYTES;
        let placed = changes.iter().map(|change| Placed {
            change,
            path: destination.path(&change.place),
            is_lock: destination.is_lock(&change.place),
            is_shared: destination.is_shared(&change.place),
        });
        let (placed, deadline) = (Vec::from_iter(placed), self.deadline);
        let worked_out = threads::map(&placed, self.max_threads, |placed| {
            let Placed { change, .. } = placed;
            let hashes = [&change.before, &change.after].map(|content| content.as_ref().map(Content::hash));
            (hashes, has_room.then(|| placed.diff(deadline)).flatten())
        });
        for (Placed { change, path, .. }, ([before, after], diff)) in placed.into_iter().zip(worked_out) {
            let action = match (&change.before, &change.after) {
                (None, _) => InstallAction::Create,
                (_, None) => InstallAction::Remove,
                _ => InstallAction::Edit,
            };
            let diff = diff.filter(|_| self.bytes <= limits::DIFF_BYTES).map(|diff| self.admit(diff?));
            let note = |(code, message)| self.notes.push(Diagnostic::info(code, message).in_file(&path));
            let diff = diff.and_then(|diff| diff.map_err(note).ok());
            self.changes.push(InstallChange { action, path, before, after, diff, rollback });
        }
    }

    fn admit(&mut self, diff: String) -> Result<String, NoDiff> {
        self.bytes += diff.len();
        let message = || format!("the plan's diffs pass {} bytes here, so the rest have none", limits::DIFF_BYTES);
        if self.bytes > limits::DIFF_BYTES { Err((DiagnosticCode::LimitExceeded, message())) } else { Ok(diff) }
    }
}

/// A change, with what its destination knows of its place.
struct Placed<'a> {
    change: &'a FileChange,
    path: PathBuf,
    is_lock: bool,
    is_shared: bool,
}

/// Why a text has no diff.
type NoDiff = (DiagnosticCode, String);

impl Placed<'_> {
    /// Nothing for a binary file.
    fn diff(&self, deadline: Instant) -> Option<Result<String, NoDiff>> {
        let change = self.change;
        let (old, new) = (text(&change.before)?, text(&change.after)?);
        if [old, new].iter().any(|text| memchr::memchr_iter(b'\n', text.as_bytes()).count() >= limits::DIFF_LINES) {
            let message = format!("the plan has no diff of this file, which has over {} lines", limits::DIFF_LINES);
            return Some(Err((DiagnosticCode::LimitExceeded, message)));
        }
        // A lock holds nothing but names and hashes.
        let masked = |text: &str| if self.is_lock { Some(text.into()) } else { mask_secrets(&self.path, text) };
        let (Some(old_shown), Some(new_shown)) = (masked(old), masked(new)) else {
            let message = "the plan has no diff of this file, in which a secret cannot be told from the rest";
            return Some(Err((DiagnosticCode::Unsupported, message.into())));
        };
        let old_shown = with_lines_in_the_clear(old, &old_shown, &new_shown);
        let name = |content: &Option<Content>, side: &str| match content {
            Some(_) => printable(&format!("{side}/{}", change.place)),
            None => "/dev/null".into(),
        };
        let old = Side { name: &name(&change.before, "a"), text: old, shown: &old_shown };
        let new = Side { name: &name(&change.after, "b"), text: new, shown: &new_shown };
        // The entries around the changed one are other people's business.
        Some(Ok(unified::diff(&old, &new, if self.is_shared { 0 } else { 3 }, deadline)))
    }
}

/// YAML that does not parse is masked nearly whole. A line that the mended text shows, but for its indentation, is no secret.
fn with_lines_in_the_clear(old: &str, old_shown: &str, new_shown: &str) -> String {
    let clear = std::cell::LazyCell::new(|| new_shown.lines().map(str::trim).collect::<std::collections::HashSet<_>>());
    let lines = old.split_inclusive('\n').zip(old_shown.split_inclusive('\n'));
    lines.map(|(line, shown)| if line != shown && clear.contains(line.trim()) { line } else { shown }).collect()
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
    std::str::from_utf8(&content.bytes).ok().filter(|text| memchr::memchr(0, text.as_bytes()).is_none())
}
