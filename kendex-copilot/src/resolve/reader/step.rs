//! One step of a resolve, kept with all that it saw, so that an editor's next keystroke need not take it again.

use std::path::PathBuf;
use std::sync::Weak;

use super::walk::Edition;
use super::{Reader, Report, WatchList, Work};
use crate::diagnostic::sha256;
use crate::files::{Access, FileSystem};
use crate::limits::FILE_BYTES;

/// A step may depend on the files, and on nothing else that an earlier step has left in the reader.
pub(in crate::resolve) struct Step<T> {
    pub(in crate::resolve) result: T,
    /// Absent unless the reader keeps steps.
    trace: Option<Trace>,
}

/// What a step saw, and what it added to the reader.
struct Trace {
    looks: Vec<Look>,
    report: Report,
    watch: WatchList,
    work: Work,
}

/// One look at something that can change while the memo stays true.
pub(super) enum Look {
    Scan(Weak<Edition>),
    Bytes { path: PathBuf, seen: Option<Digest> },
    Start { path: PathBuf, length: usize, seen: Option<Digest> },
    RunBit { path: PathBuf, seen: Option<bool> },
    Access { path: PathBuf, seen: Option<Access> },
}

/// Stands for the bytes of a read that did not fail.
#[derive(PartialEq)]
pub(super) struct Digest(String);

impl Digest {
    pub(super) fn of<E>(read: &Result<Vec<u8>, E>) -> Option<Self> {
        read.as_ref().ok().map(|bytes| Self(sha256(bytes)))
    }
}

impl Look {
    fn still_holds(&self, files: &dyn FileSystem) -> bool {
        match self {
            Self::Scan(edition) => edition.strong_count() > 0,
            // The cause of a failure is part of a finding, and may have changed.
            Self::Bytes { path, seen } => seen.is_some() && Digest::of(&files.read(path, FILE_BYTES)) == *seen,
            Self::Start { path, length, seen } => Digest::of(&files.read_start(path, *length)) == *seen,
            Self::RunBit { path, seen } => files.is_executable(path) == *seen,
            Self::Access { path, seen } => files.access(path) == *seen,
        }
    }
}

impl<T, E> Step<Result<T, E>> {
    pub(in crate::resolve) fn transpose(self) -> Result<Step<T>, E> {
        Ok(Step { result: self.result?, trace: self.trace })
    }
}

impl Reader<'_> {
    /// A reader whose steps can be replayed. That costs a digest of each file that they read outside a scan.
    pub(in crate::resolve) fn keeping_steps(self) -> Self {
        Self { keeps_steps: true, ..self }
    }

    pub(in crate::resolve) fn step<T>(&mut self, take: impl FnOnce(&mut Reader<'_>) -> T) -> Step<T> {
        if !self.keeps_steps {
            return Step { result: take(self), trace: None };
        }
        let mut apart =
            Reader { work: self.work, looks: Some(Vec::new()), ..Reader::new(self.files, self.memo, self.rules) };
        let result = take(&mut apart);
        let Reader { looks, report, watch, work, .. } = apart;
        let trace = Trace { looks: looks.unwrap_or_default(), report, watch, work: work - self.work };
        self.add(&trace);
        Step { result, trace: Some(trace) }
    }

    /// Adds what the step added when it was taken. False, with nothing added, if it would see something else now.
    pub(in crate::resolve) fn replay<T>(&mut self, step: &Step<T>) -> bool {
        let trace = step.trace.as_ref().filter(|trace| trace.looks.iter().all(|look| look.still_holds(self.files)));
        trace.inspect(|trace| self.add(trace)).is_some()
    }

    /// Replays the step, or else takes it again.
    pub(in crate::resolve) fn renew<T>(&mut self, step: &mut Step<T>, take: impl FnOnce(&mut Reader<'_>) -> T) {
        if !self.replay(step) {
            *step = self.step(take);
        }
    }

    pub(super) fn note(&mut self, look: impl FnOnce() -> Look) {
        if let Some(looks) = &mut self.looks {
            looks.push(look());
        }
    }

    fn add(&mut self, trace: &Trace) {
        self.report.add_report(&trace.report);
        self.watch.add_list(&trace.watch);
        self.work += trace.work;
    }
}
