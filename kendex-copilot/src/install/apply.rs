//! The only code that starts a write.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::content::{self, Content, Writing};
use super::draft::{Draft, Edit};
use super::exclusion::{ScopeLock, SharedFileLocks, lock_file};
use super::journal::Journal;
use super::layout::{Layout, conflict};
use super::trash::Trash;
use super::{InstallItem, InstallOutcome, InstallPlan};
use crate::{Error, ErrorCode, Result, Severity};

pub(super) type Observer<'a> = &'a mut dyn FnMut(&Path) -> Result<()>;

/// Carries out a plan, whole or not at all.
///
/// It first rolls back an earlier apply that was killed. Then it plans the request again, as the scope's only writer,
/// and goes on only if that changes nothing but what `plan` shows.
///
/// # Errors
///
/// [`ErrorCode::Conflict`] if an item is blocked and the request is not `partial`, or if a file is no longer as the
/// plan saw it. [`ErrorCode::Busy`] if another writer does not finish in time. After any error the scope is as it was.
pub fn apply_install(plan: &InstallPlan) -> Result<InstallOutcome> {
    apply_install_observed(plan, |_| Ok(()))
}

/// [`apply_install`], with a call before each step that changes the disk. An error from it cancels and rolls back.
pub fn apply_install_observed(
    plan: &InstallPlan,
    mut observer: impl FnMut(&Path) -> Result<()>,
) -> Result<InstallOutcome> {
    let request = &plan.request;
    let layout = Layout::new(request.scope, &plan.target)?;
    if plan.changes.is_empty() && !plan.blocked && !Journal::path(&layout).exists() {
        return Ok(InstallOutcome { changed: Vec::new(), trash: None, recovered: false });
    }
    let wait = Duration::from_millis(request.wait_ms.into());
    let _writer = ScopeLock::acquire(&layout, Instant::now() + wait)?;
    let mut apply = Apply { layout: &layout, wait, trash: Trash::new(&layout), observer: &mut observer };
    let recovered = apply.recover()?;

    let draft = Draft::new(request, &layout, plan.target.cli_version)?;
    refuse_blocked(&draft.items, request.partial)?;
    refuse_unreviewed(&draft, plan, &layout)?;
    if !draft.edits.is_empty() {
        apply.transact(&draft)?;
    }
    let changed = draft.edits.iter().map(|edit| layout.path(&edit.place)).collect();
    Ok(InstallOutcome { changed, trash: apply.trash.into_folder(), recovered })
}

fn refuse_blocked(items: &[InstallItem], partial: bool) -> Result<()> {
    let blocked: Vec<_> = items.iter().filter(|item| item.blocked && !partial).collect();
    let Some(first) = blocked.first() else { return Ok(()) };
    let mut message = format!("nothing was written: the {} `{}` is blocked", first.kind, first.name);
    if blocked.len() > 1 {
        message += &format!(", and {} more", blocked.len() - 1);
    }
    let cause = first.diagnostics.iter().find(|found| found.severity == Severity::Error);
    let mut error =
        Error::new(ErrorCode::Conflict, cause.map_or(message.clone(), |cause| format!("{message}: {cause}")));
    error.path = cause.and_then(|cause| cause.path.clone());
    Err(error)
}

/// The lock may differ from the plan's, so that installs of different owners do not get in each other's way.
fn refuse_unreviewed(draft: &Draft, plan: &InstallPlan, layout: &Layout) -> Result<()> {
    let reviewed: BTreeSet<_> =
        plan.changes.iter().map(|change| (change.path.clone(), change.before.clone(), change.after.clone())).collect();
    for edit in draft.edits.iter().filter(|edit| edit.place != layout.lock_file()) {
        let [before, after] = [&edit.before, &edit.after].map(|content| content.as_ref().map(Content::hash));
        if !reviewed.contains(&(layout.path(&edit.place), before, after)) {
            return Err(changed_meanwhile(&layout.path(&edit.place)));
        }
    }
    Ok(())
}

fn changed_meanwhile(path: &Path) -> Error {
    conflict(path, "changed after the plan was made: plan again")
}

struct Apply<'a> {
    layout: &'a Layout,
    wait: Duration,
    trash: Trash,
    observer: Observer<'a>,
}

impl Apply<'_> {
    fn recover(&mut self) -> Result<bool> {
        let Some(journal) = Journal::pending(self.layout)? else { return Ok(false) };
        let (mut locks, deadline) = (SharedFileLocks::default(), Instant::now() + self.wait);
        for place in journal.shared_files(self.layout) {
            locks.acquire(self.layout, &place, false, deadline)?;
        }
        journal.roll_back(self.layout, locks, &mut self.trash, self.observer).map(|()| true)
    }

    fn transact(&mut self, draft: &Draft) -> Result<()> {
        let layout = self.layout;
        let shared = draft.edits.iter().map(|edit| edit.place.clone()).filter(|place| layout.is_shared(place));
        let is_absent = |place: &String| lock_file(layout, place).is_some_and(|path| path.symlink_metadata().is_err());
        let lock_files: Vec<_> = shared.filter(is_absent).collect();
        let journal = Journal::new(&draft.edits, draft.new_folders.clone(), lock_files.clone());
        (self.observer)(&Journal::path(layout))?;
        journal.save(layout)?;

        let mut locks = SharedFileLocks::default();
        let written =
            self.write_all(draft, &journal, &mut locks).and_then(|()| (self.observer)(&Journal::path(layout)));
        if let Err(mut error) = written {
            if let Err(second) = journal.roll_back(layout, locks, &mut self.trash, &mut |_| Ok(())) {
                error.message += &format!("; the next apply will finish the rollback, which stopped at: {second}");
            }
            return Err(error);
        }
        locks.release(layout, &lock_files)?;
        draft.emptied_folders.iter().rev().for_each(|place| layout.remove_if_empty(place));
        content::remove_file(&Journal::path(layout))
    }

    fn write_all(&mut self, draft: &Draft, journal: &Journal, locks: &mut SharedFileLocks) -> Result<()> {
        for place in &draft.new_folders {
            let path = self.layout.real_path(place)?;
            (self.observer)(&path)?;
            fs::create_dir_all(&path).map_err(|error| Error::io(&path, &error))?;
        }
        let deadline = Instant::now() + self.wait;
        for place in journal.shared_files(self.layout) {
            locks.acquire(self.layout, &place, true, deadline)?;
        }
        draft.edits.iter().try_for_each(|edit| self.write(edit))
    }

    fn write(&mut self, edit: &Edit) -> Result<()> {
        if let (Some(old), Some(writing)) = (&edit.before, edit.to_trash) {
            (self.observer)(&self.trash.path(&edit.place))?;
            self.trash.keep(&edit.place, old, writing)?;
        }
        if let Some(new) = &edit.after {
            (self.observer)(&edit.real)?;
            let writing = if edit.before.is_some() { Writing::Replacement } else { Writing::New };
            new.stage(&self.confirm_place(edit)?, writing)?;
        }
        (self.observer)(&edit.real)?;
        if Content::read(&self.confirm_place(edit)?)? != edit.before {
            return Err(changed_meanwhile(&edit.real));
        }
        if edit.after.is_some() { content::commit(&edit.real) } else { content::remove_file(&edit.real) }
    }

    /// Fails if a link on the way to the file has appeared or was retargeted.
    fn confirm_place(&self, edit: &Edit) -> Result<PathBuf> {
        let real = self.layout.real_path(&edit.place)?;
        if real == edit.real { Ok(real) } else { Err(changed_meanwhile(&edit.real)) }
    }
}
