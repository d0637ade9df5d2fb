use std::cell::OnceCell;
use std::collections::BTreeSet;
use std::ops::Range;
use std::path::Path;

use super::{
    Concern, Diagnostic, DiagnosticCode, FileEdit, Fix, FixSafety, Lines, Reason, Repair, Severity, Span,
    approves_calls, sha256,
};
use crate::limits::DIAGNOSTICS_PER_FILE;
use crate::secret::in_command;

/// Something wrong at one place. What it costs depends on the file that it is in, so the reader adds that.
#[derive(Debug, Clone)]
pub(crate) struct Fault {
    pub(crate) code: DiagnosticCode,
    pub(crate) cause: String,
    pub(crate) range: Range<usize>,
    pub(crate) fix: String,
    // Boxed, since every reader returns a fault in its `Result`.
    pub(crate) key: Option<Box<str>>,
    pub(crate) item: Option<Box<str>>,
    pub(crate) repair: Option<Repair>,
    /// Whether it is only a note here, whatever the severity of its rule.
    pub(crate) is_note: bool,
    pub(crate) concern: Concern,
}

impl Fault {
    pub(crate) fn new(
        code: DiagnosticCode,
        range: &Range<usize>,
        cause: impl Into<String>,
        fix: impl Into<String>,
    ) -> Self {
        let (cause, range, fix) = (cause.into(), range.clone(), fix.into());
        Self { code, cause, range, fix, key: None, item: None, repair: None, is_note: false, concern: Concern::Item }
    }

    pub(crate) fn of_key(mut self, key: &str) -> Self {
        self.key.get_or_insert_with(|| key.into());
        self
    }

    pub(crate) fn of_item(mut self, name: &str) -> Self {
        self.item.get_or_insert_with(|| name.into());
        self
    }

    pub(crate) fn about(self, concern: Concern) -> Self {
        Self { concern, ..self }
    }

    /// Adds what it costs, such as "Copilot drops this agent".
    pub(crate) fn so(self, cost: &str) -> Self {
        Self { cause: format!("{}, so {cost}", self.cause), ..self }
    }

    pub(crate) fn repaired_by(mut self, repair: impl Into<Option<Repair>>) -> Self {
        self.repair = repair.into();
        self
    }

    /// Takes the repair away unless it is sure to be right.
    pub(crate) fn repaired_if(self, is_sure: bool) -> Self {
        Self { repair: self.repair.filter(|_| is_sure), ..self }
    }

    pub(crate) fn into_note(self, code: DiagnosticCode) -> Self {
        Self { code, is_note: true, ..self }
    }
}

impl From<Fault> for Vec<Fault> {
    fn from(fault: Fault) -> Self {
        vec![fault]
    }
}

/// Collects the diagnostics of one text.
pub(crate) struct Findings<'a> {
    text: &'a str,
    /// Of the text, worked out for the first repair. A text that has lost bytes in decoding has none, and gets no edits.
    hash: OnceCell<Option<String>>,
    approves_calls: OnceCell<bool>,
    lines: Lines<'a>,
    path: Option<&'a Path>,
    list: Vec<Diagnostic>,
    seen: BTreeSet<(usize, String)>,
    startup_error: Option<Reason>,
}

impl<'a> Findings<'a> {
    pub(crate) fn new(text: &'a str, path: Option<&'a Path>) -> Self {
        let (hash, approves_calls, list, seen, startup_error) = Default::default();
        Self { text, hash, approves_calls, lines: Lines::new(text), path, list, seen, startup_error }
    }

    /// For a file that was read. If it is not UTF-8, it gets no edits.
    pub(crate) fn of_file(text: &'a crate::text::Text, path: Option<&'a Path>) -> Self {
        let hash = if text.first_invalid().is_some() { OnceCell::from(None) } else { OnceCell::new() };
        Self { hash, ..Self::new(text, path) }
    }

    pub(crate) fn text(&self) -> &'a str {
        self.text
    }

    pub(crate) fn path(&self) -> Option<&'a Path> {
        self.path
    }

    pub(crate) fn span(&self, range: &Range<usize>) -> Span {
        self.lines.span(range)
    }

    /// What the fixes so far count towards the work of a state. Each of their edits stays in memory.
    pub(crate) fn steps(&self) -> usize {
        8 * self.list.iter().flat_map(|finding| &finding.edits).map(|edit| edit.text_edits.len()).sum::<usize>()
    }

    /// Whether more advice would be thrown away, so that looking for it is wasted.
    pub(crate) fn is_full(&self) -> bool {
        self.list.len() >= DIAGNOSTICS_PER_FILE
    }

    pub(crate) fn info(&mut self, fault: Fault) {
        self.push(None, Severity::Info, fault);
    }

    pub(crate) fn warn(&mut self, fault: Fault) -> Reason {
        let reason = self.reason(&fault);
        self.push(None, Severity::Warning, fault);
        reason
    }

    /// Reports each fault as an error with its cost, such as "Copilot drops this agent". The first is the reason.
    pub(crate) fn reject(&mut self, faults: impl Into<Vec<Fault>>, cost: &str) -> Reason {
        let mut first = None;
        for fault in faults.into().into_iter().map(|fault| fault.so(cost)) {
            first.get_or_insert_with(|| self.reason(&fault));
            self.push(None, Severity::Error, fault);
        }
        first.unwrap_or_else(|| Reason::new(DiagnosticCode::InvalidValue, cost))
    }

    /// Reports faults with which Copilot does not start at all.
    pub(crate) fn refuse_start(&mut self, faults: impl Into<Vec<Fault>>) -> Reason {
        let reason = self.reject(faults, "Copilot does not start");
        self.startup_error.get_or_insert_with(|| reason.clone());
        reason
    }

    pub(crate) fn startup_error(&self) -> Option<&Reason> {
        self.startup_error.as_ref()
    }

    pub(crate) fn into_diagnostics(mut self) -> Vec<Diagnostic> {
        self.list.sort_by_key(|diagnostic| diagnostic.span.map(|span| span.start.offset));
        if self.is_full() {
            let message = format!("only the {DIAGNOSTICS_PER_FILE} most severe findings of this file are given");
            let note = Diagnostic::info(DiagnosticCode::LimitExceeded, message).with_fix("Mend these, and look again.");
            self.list.push(Diagnostic { path: self.path.map(Path::to_owned), ..note });
        }
        self.list
    }

    pub(crate) fn reason(&self, fault: &Fault) -> Reason {
        let reason = Reason::new(fault.code, &fault.cause).at(self.span(&fault.range));
        Reason { path: self.path.map(Path::to_owned), key: fault.key.as_deref().map(String::from), ..reason }
    }

    /// The repair as a fix of this text. `key` is the one that the finding is about.
    pub(crate) fn fix(&self, repair: &Repair, key: Option<&str>) -> Option<Fix> {
        let hash = self.hash.get_or_init(|| Some(sha256(self.text.as_bytes()))).as_ref()?;
        let splices = repair.splices(self.text).filter(|splices| splices.len() <= crate::limits::EDITS_PER_FIX)?;
        let of_repair = repair.safety(self.text, &splices);
        let edit = FileEdit::placed(self.path.unwrap_or(Path::new("")), &self.lines, hash.clone(), splices);
        let approves = *self.approves_calls.get_or_init(|| approves_calls(self.text));
        Some(Fix { safety: of_repair.max(FixSafety::safe_if(!approves && !edit.decides_what_runs(key))), edit })
    }

    /// Without a `rule`, the code stands for it.
    pub(crate) fn push(&mut self, rule: Option<&str>, severity: Severity, fault: Fault) {
        // The hooks of a group each meet the fault of its matcher.
        if !self.seen.insert((fault.range.start, fault.cause.clone())) {
            return;
        }
        if self.is_full() {
            // A full list gives up lesser findings, so that an error is never hidden by advice.
            match self.list.iter().rposition(|kept| kept.severity < severity) {
                Some(lesser) => self.list.remove(lesser),
                None => return,
            };
        }
        let fix = fault.repair.and_then(|repair| self.fix(&repair, fault.key.as_deref()));
        let mut diagnostic = Diagnostic::new(severity, fault.code, fault.cause).at(self.span(&fault.range));
        if let Some(rule) = rule {
            rule.clone_into(&mut diagnostic.rule);
        }
        self.list.push(Diagnostic {
            path: self.path.map(Path::to_owned),
            concern: fault.concern,
            item: fault.item.map(|item| in_command(&item).into()),
            key: fault.key.map(|key| in_command(&key).into()),
            ..diagnostic.with_fix(fault.fix).fixed_by(fix)
        });
    }
}
