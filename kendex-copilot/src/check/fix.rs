//! Repairs what can be repaired, and checks again.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::{CheckOptions, CheckReport, check};
use crate::install::{FixRequest, apply_edits, plan_fixes};
use crate::limits::FIX_ROUNDS;
use crate::{Diagnostic, Error, Options, Result, Severity};

/// What [`check_and_fix`] repaired, and what is left.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct FixOutcome {
    /// The repository as it is now.
    pub report: CheckReport,
    /// The findings that were repaired, each with the place that it had then.
    pub fixed: Vec<Diagnostic>,
    /// Why a finding's fix could not be made, as when it would replace a file.
    pub obstacles: Vec<Diagnostic>,
    /// The folders that hold the files as they were. The first has the oldest copies.
    pub trash: Vec<PathBuf>,
}

/// Makes the fix of every warning and error that has one, and checks again, until no more can be made.
///
/// Each round is written whole or not at all, and leaves the old files in the trash. Findings that the baseline or
/// the configuration file leaves out are not touched. Of `machine`, only `home` and `env` count: they say where the
/// trash is.
pub fn check_and_fix(dir: impl AsRef<Path>, machine: &Options, options: &CheckOptions) -> Result<FixOutcome> {
    if options.in_memory || !options.overlay.is_empty() {
        return Err(Error::invalid("unsaved text cannot be fixed on the disk: apply each finding's `edits` to it"));
    }
    let report = check(&dir, options)?;
    let mut outcome = FixOutcome { report, fixed: Vec::new(), obstacles: Vec::new(), trash: Vec::new() };
    // One fix can uncover the next fault, as a syntax error hides the keys behind it.
    for _ in 0..FIX_ROUNDS {
        match outcome.fix_once(dir.as_ref(), machine, options) {
            Ok(Round::Changed) => {}
            Ok(Round::NothingLeft) => break,
            Err(error) => return Err(outcome.with_what_was_written(error)),
        }
    }
    Ok(outcome)
}

enum Round {
    Changed,
    NothingLeft,
}

impl FixOutcome {
    fn fix_once(&mut self, dir: &Path, machine: &Options, options: &CheckOptions) -> Result<Round> {
        let fixable: Vec<_> = self.report.diagnostics.iter().filter(|found| is_fixable(found)).cloned().collect();
        self.obstacles.clear();
        if fixable.is_empty() {
            return Ok(Round::NothingLeft);
        }
        let plan = plan_fixes(&FixRequest::new(&self.report.root, fixable), machine)?;
        self.obstacles.extend(plan.diagnostics.iter().filter(|note| note.severity != Severity::Info).cloned());
        if plan.changes.is_empty() {
            return Ok(Round::NothingLeft);
        }
        self.trash.extend(apply_edits(&plan)?.trash);
        self.fixed.extend(plan.fixed);
        self.report = check(dir, options)?;
        Ok(Round::Changed)
    }

    fn with_what_was_written(&self, mut error: Error) -> Error {
        if !self.fixed.is_empty() {
            error.message += &format!(". Before that, {} fixes were written", self.fixed.len());
        }
        if let Some(trash) = self.trash.first().and_then(|oldest| oldest.parent()) {
            error.message += &format!("; the old files are in {}", trash.display());
        }
        error
    }
}

/// A note is about something that may be just as its author wants it.
pub(super) fn is_fixable(finding: &Diagnostic) -> bool {
    finding.severity != Severity::Info && !finding.edits.is_empty()
}
