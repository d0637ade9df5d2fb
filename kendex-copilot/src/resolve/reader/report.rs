//! The findings of a whole state.

use std::cmp::Reverse;

use crate::diagnostic::Findings;
use crate::limits::DIAGNOSTICS_PER_STATE;
use crate::resolve::facts::{Fact, Site};
use crate::{Diagnostic, DiagnosticCode, Reason};

#[derive(Debug, Default)]
pub(in crate::resolve) struct Report {
    pub(in crate::resolve) diagnostics: Vec<Diagnostic>,
    /// Why an entry loses to another. Unlike findings about its inside, these stay although it does not load.
    pub(in crate::resolve) verdicts: Vec<Diagnostic>,
    pub(in crate::resolve) facts: Vec<(Site, Fact)>,
    /// The first fault that keeps Copilot from starting.
    pub(in crate::resolve) startup_error: Option<Reason>,
}

impl Report {
    pub(super) fn add_findings(&mut self, findings: Findings<'_>) {
        self.startup_error = self.startup_error.take().or_else(|| findings.startup_error().cloned());
        self.diagnostics.extend(findings.into_diagnostics());
    }

    pub(super) fn finish(mut self) -> Self {
        self.diagnostics.append(&mut self.verdicts);
        crate::diagnostic::drop_repeats(&mut self.diagnostics);
        self.keep_the_most_severe();
        self
    }

    fn keep_the_most_severe(&mut self) {
        if self.diagnostics.len() <= DIAGNOSTICS_PER_STATE {
            return;
        }
        self.diagnostics.sort_by_key(|diagnostic| Reverse(diagnostic.severity));
        let left_out = self.diagnostics.split_off(DIAGNOSTICS_PER_STATE);
        let message = format!("{} more findings are left out", left_out.len());
        let summary = Diagnostic::info(DiagnosticCode::LimitExceeded, message);
        self.diagnostics.push(Diagnostic { path: left_out[0].path.clone(), ..summary });
    }
}
