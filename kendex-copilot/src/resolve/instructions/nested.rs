//! Instructions that Copilot sends only once it views a file (cases/instructions/nested-on-view).

use std::path::Path;

use super::{AGENT_FILES, List, NESTED_FILES, scoped_folders};
use crate::files::{Disk, FileKind, FileSystem, Overlay};
use crate::limits::{GLOBS_PER_QUESTION, NEARBY_FOLDERS};
use crate::paths::{normalize, relative_text};
use crate::pattern::glob;
use crate::resolve::options::lay_over;
use crate::resolve::reader::{Memo, Reader};
use crate::rules::Rules;
use crate::{Diagnostic, DiagnosticCode, Origin, Reason, ResolvedInstruction, State, Status};

/// Lists the agent files one level below the working folder. `below` finds the rest, at a greater cost.
pub(super) fn list_nearby(reader: &mut Reader<'_>, cwd: &Path, off: Option<&Reason>, list: &mut List) {
    let listing = reader.list(cwd);
    let mut folders = listing.iter().filter(|(name, kind)| *kind == FileKind::Directory && !name.starts_with('.'));
    for (folder, _) in folders.by_ref().take(NEARBY_FOLDERS) {
        for path in AGENT_FILES.map(|file| file.under(&cwd.join(folder))) {
            if reader.kind(&path) == Some(FileKind::File) {
                let reason = off.cloned().unwrap_or_else(|| on_demand(&path));
                list.push_inactive(path, Origin::Project, reason);
            }
        }
    }
    if folders.next().is_some() {
        let message =
            format!("instructions that are sent on demand are listed for the first {NEARBY_FOLDERS} subfolders only");
        let note = Diagnostic::info(DiagnosticCode::LimitExceeded, message).in_file(cwd);
        reader.report(note.with_fix("Ask `instructions_for` about a file in any other."));
    }
}

pub(super) fn on_demand(path: &Path) -> Reason {
    let message = "it is below the working folder, so Copilot sends it only after it views a file there";
    Reason::new(DiagnosticCode::OnDemand, message).in_file(path)
}

impl State {
    /// The instructions that the model has once it has viewed the file at `path`, which need not exist.
    ///
    /// Those are the ones that are always on, the scoped ones that match, and those in the folders on the way to the
    /// file, which this call reads. The options that the state was resolved with still hold.
    /// A relative `path` starts at the working folder.
    ///
    /// A scoped file whose globs are past the library's limit is in the answer too, with a `reason` that says so.
    pub fn instructions_for(&self, path: impl AsRef<Path>) -> Vec<ResolvedInstruction> {
        let base = if self.carried_options.in_memory { Overlay::in_memory() } else { Overlay::new(Disk) };
        self.instructions_for_in(&base, path)
    }

    /// [`instructions_for`](Self::instructions_for), for a state from [`resolve_in`](crate::resolve_in).
    pub fn instructions_for_in(&self, files: &dyn FileSystem, path: impl AsRef<Path>) -> Vec<ResolvedInstruction> {
        let files = lay_over(Overlay::new(files), &self.carried_options.overlay, Path::new(""));
        let rows = self.instructions_on_view(&files, path.as_ref());
        // Only a path that is not UTF-8 has no JSON form.
        self.roots.gate().pass(rows.clone()).unwrap_or(rows)
    }

    pub(in crate::resolve) fn instructions_on_view(
        &self,
        files: &dyn FileSystem,
        path: &Path,
    ) -> Vec<ResolvedInstruction> {
        let root = &self.roots.root;
        let mut path = normalize(self.roots.cwd.join(path));
        if !path.starts_with(root) {
            path = crate::files::locate(files, &path);
        }
        let relative = relative_text(&path, root);
        let options = &self.carried_options;
        let reads_more = relative.is_some() && !options.no_custom_instructions && !options.no_on_demand_instructions;
        let read = |files: &dyn FileSystem| self.read_on_the_way(files, &path);
        let is_windows = self.carried_options.platform == crate::Platform::Windows;
        let on_the_way = if reads_more { crate::files::in_any_case_if(is_windows, files, read) } else { Vec::new() };

        let mut matcher = glob::PathMatcher::new(relative.as_deref());
        let mut applying = Vec::new();
        for row in self.instructions.iter().chain(&on_the_way).filter(|row| row.status == Status::Active) {
            match row.apply_to.as_ref().map_or(Some(true), |patterns| matcher.matches_any(patterns)) {
                Some(true) => applying.push(row.clone()),
                Some(false) => {}
                None => applying.push(ResolvedInstruction { reason: Some(untried(&row.path)), ..row.clone() }),
            }
        }
        applying
    }

    /// The instructions in the folders that lead to a file and were not read at the start, outermost first.
    fn read_on_the_way(&self, files: &dyn FileSystem, file: &Path) -> Vec<ResolvedInstruction> {
        let folders: Vec<_> =
            file.ancestors().skip(1).take_while(|folder| !self.roots.cwd.starts_with(folder)).collect();
        read_in_folders(files, Rules::new(self.mode, self.cli_version), &self.roots.root, folders.into_iter().rev())
    }
}

/// What these folders add once Copilot has viewed a file in each. No finding is kept.
pub(super) fn read_in_folders<'a>(
    files: &dyn FileSystem,
    rules: Rules,
    root: &Path,
    folders: impl Iterator<Item = &'a Path>,
) -> Vec<ResolvedInstruction> {
    let mut memo = Memo::default();
    let mut reader = Reader::new(files, &mut memo, rules, Some(1));
    let mut list = List::new(Rules { scoped_names_clash: false, ..rules }, root);
    for folder in folders {
        list.add_single_files(&mut reader, folder, &NESTED_FILES);
        for source in scoped_folders(folder, Origin::Project, Some(folder)) {
            list.add_folder(&mut reader, &source);
        }
    }
    list.finish(&mut reader).rows
}

fn untried(path: &Path) -> Reason {
    let message = format!("it may not apply: this library tries at most {GLOBS_PER_QUESTION} globs for one question");
    Reason::new(DiagnosticCode::LimitExceeded, message).in_file(path)
}
