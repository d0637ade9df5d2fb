//! Several resolves on one tree, which read each folder only once.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use super::reader::{Finished, Memo, Reader};
use super::{Options, Resolved, State, Steps, WatchPath, cli_args, read_rest, run};
use crate::files::{FileSystem, in_any_case_if};
use crate::{Diagnostic, Result};

/// Every call must pass the same files. Of one that has changed, the memo must be told.
#[derive(Debug, Default)]
pub(crate) struct Resolver {
    pub(super) memo: Memo,
    /// Those that led to the last findings.
    steps: Option<Steps<'static>>,
}

/// A state's findings, and what tells whether a change on disk can affect them.
pub(super) struct StateFindings {
    pub(super) diagnostics: Vec<Diagnostic>,
    pub(super) watch: Vec<WatchPath>,
    pub(super) git_root: Option<PathBuf>,
}

impl Resolver {
    /// The state in the real folder `cwd`. The unsaved text of `options` is not laid over `files`.
    pub(crate) fn resolve(&mut self, files: &dyn FileSystem, cwd: &Path, options: &Options) -> Result<State> {
        self.afresh_if_strained(&|resolver| run(files, &mut resolver.memo, cwd.into(), options))
    }

    /// The findings of that state. Every call of this must pass the same folder and options too.
    pub(super) fn findings(&mut self, files: &dyn FileSystem, cwd: &Path, options: &Options) -> Result<StateFindings> {
        in_any_case_if(options.imitates_windows(), files, |files| {
            self.afresh_if_strained(&|resolver| resolver.read_findings(files, cwd, options))
        })
    }

    fn read_findings(
        &mut self,
        files: &dyn FileSystem,
        cwd: &Path,
        options: &Options,
    ) -> Result<Resolved<StateFindings>> {
        // To apply the arguments copies the options with all their unsaved text, and kept steps need none of it.
        let applied = || cli_args::applied(options);
        let rules = self.steps.as_ref().map_or_else(|| applied().rules(), |steps| steps.context.result.rules);
        let mut reader = Reader::new(files, &mut self.memo, rules).keeping_steps();
        let steps = match self.steps.take().and_then(|steps| steps.renewed(&mut reader)) {
            Some(steps) => steps,
            None => Steps::take(&mut reader, cwd.into(), Cow::Owned(applied().into_owned()))?,
        };
        read_rest(&mut reader, &steps);
        let Finished { report, watch, was_strained } = reader.finish();
        let git_root = steps.context.result.places.roots.git_root.clone();
        self.steps = Some(steps);
        Ok(Resolved { answer: StateFindings { diagnostics: report.diagnostics, watch, git_root }, was_strained })
    }

    fn afresh_if_strained<T>(&mut self, resolve: &dyn Fn(&mut Self) -> Result<Resolved<T>>) -> Result<T> {
        let is_first = self.memo.is_empty();
        let resolved = resolve(self)?;
        if !resolved.was_strained {
            return Ok(resolved.answer);
        }
        *self = Self::default();
        if is_first { Ok(resolved.answer) } else { self.afresh_if_strained(resolve) }
    }
}
