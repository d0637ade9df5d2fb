//! A bound on all the files of one state together, since each may stay just inside its own limits.

use std::ops::{Add, AddAssign, Sub};
use std::path::Path;

use crate::limits::{COSTLY_FILE_STEPS, COSTLY_STEPS, ORDINARY_STEPS, SCAN_STEPS};
use crate::{Diagnostic, DiagnosticCode};

/// Opening a file, and its row in the state.
const STEPS_PER_FILE: usize = 25;
const BYTES_READ_PER_STEP: usize = 512;
const LINES_PER_STEP: usize = 16;

/// Work is counted in steps, each about what one YAML value takes to parse.
///
/// Costly files are counted apart, so that they never crowd out the others.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Work {
    pub(super) ordinary: usize,
    costly: usize,
}

impl Work {
    pub(super) fn ordinary(steps: usize) -> Self {
        Self { ordinary: steps, costly: 0 }
    }

    pub(super) fn of_reading(bytes: usize) -> Self {
        Self::ordinary(STEPS_PER_FILE + bytes / BYTES_READ_PER_STEP)
    }

    /// A search for a closing fence or for prose may pass every line.
    pub(super) fn of_searching(text: &str) -> Self {
        Self::of_parsing(memchr::memchr_iter(b'\n', text.as_bytes()).count() / LINES_PER_STEP)
    }

    pub(super) fn of_parsing(steps: usize) -> Self {
        if steps > COSTLY_FILE_STEPS { Self { ordinary: 0, costly: steps } } else { Self::ordinary(steps) }
    }

    /// More work on the same file, such as compiling its patterns. It counts as costly if the file does.
    pub(super) fn of_same_kind(self, steps: usize) -> Self {
        if self.costly > 0 { Self { ordinary: 0, costly: steps } } else { Self::ordinary(steps) }
    }

    pub(super) fn is_spent(self) -> bool {
        self.ordinary > ORDINARY_STEPS
    }

    /// Whether anything may have been refused.
    pub(super) fn is_strained(self) -> bool {
        self.is_spent() || self.costly > COSTLY_STEPS
    }

    /// Whether a bound on the whole state, or on one folder, may have been reached.
    pub(super) fn is_near_a_bound(self) -> bool {
        self.is_strained() || self.ordinary > SCAN_STEPS
    }

    /// Adds `more`, unless work of its kind is used up.
    pub(super) fn admit(&mut self, more: Self) -> bool {
        let admitted = !if more.costly > 0 { self.is_strained() } else { self.is_spent() };
        if admitted {
            *self += more;
        }
        admitted
    }
}

impl Add for Work {
    type Output = Self;

    fn add(self, more: Self) -> Self {
        Self { ordinary: self.ordinary + more.ordinary, costly: self.costly + more.costly }
    }
}

impl AddAssign for Work {
    fn add_assign(&mut self, more: Self) {
        *self = *self + more;
    }
}

impl Sub for Work {
    type Output = Self;

    fn sub(self, earlier: Self) -> Self {
        Self { ordinary: self.ordinary - earlier.ordinary, costly: self.costly - earlier.costly }
    }
}

pub(super) fn refusal(path: &Path) -> Diagnostic {
    let message = "this is not examined: the files before it are too many or too large";
    Diagnostic::error(DiagnosticCode::LimitExceeded, message)
        .in_file(path)
        .with_fix("Remove or shorten the largest of them.")
}
