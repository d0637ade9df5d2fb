//! Instructions that Copilot sends only once it views a file (cases/instructions/nested-on-view).

use std::path::Path;

use super::{AGENT_FILES, List, NESTED_FILES, scoped_folders};
use crate::files::{FileKind, FileSystem, Overlay};
use crate::limits::NEARBY_FOLDERS;
use crate::paths::{normalize, relative_text};
use crate::pattern::glob;
use crate::resolve::reader::{Memo, Reader};
use crate::{DiagnosticCode, Options, Origin, Reason, ResolvedInstruction, State, Status};

/// Lists the agent files one level below the working folder. Going deeper would mean walking the whole checkout.
pub(super) fn list_nearby(reader: &mut Reader<'_>, cwd: &Path, list: &mut List) {
    let listing = reader.list(cwd);
    let folders = listing.iter().filter(|(name, kind)| *kind == FileKind::Directory && !name.starts_with('.'));
    for (folder, _) in folders.take(NEARBY_FOLDERS) {
        for path in AGENT_FILES.map(|file| file.under(&cwd.join(folder))) {
            if reader.kind(&path) == Some(FileKind::File) {
                let message = "it is below the working folder, so Copilot sends it only after it views a file there";
                let reason = Reason::new(DiagnosticCode::OnDemand, message).in_file(&path);
                list.push(path, None, Origin::Project, Some(reason));
            }
        }
    }
}

impl State {
    /// The instructions that the model has once it has viewed the file at `path`, which need not exist.
    ///
    /// Those are the ones that are always on, the scoped ones that match, and those in the folders on the way to the
    /// file, which this call reads. Pass the options that the state was resolved with. A relative `path` starts at the
    /// working folder.
    pub fn instructions_for(&self, path: impl AsRef<Path>, options: &Options) -> Vec<ResolvedInstruction> {
        self.instructions_on_view(&options.files(&self.roots.cwd), path.as_ref(), options)
    }

    /// [`instructions_for`](Self::instructions_for), for a state from [`resolve_in`](crate::resolve_in).
    pub fn instructions_for_in(
        &self,
        files: &dyn FileSystem,
        path: impl AsRef<Path>,
        options: &Options,
    ) -> Vec<ResolvedInstruction> {
        self.instructions_on_view(&options.laid_over(Overlay::new(files), &self.roots.cwd), path.as_ref(), options)
    }

    pub(in crate::resolve) fn instructions_on_view(
        &self,
        files: &dyn FileSystem,
        path: &Path,
        options: &Options,
    ) -> Vec<ResolvedInstruction> {
        let (root, cwd) = (&self.roots.root, &self.roots.cwd);
        let mut path = normalize(cwd.join(path));
        if !path.starts_with(root) {
            path = crate::files::locate(files, &path);
        }
        let relative = relative_text(&path, root);
        let mut on_the_way: Vec<_> = path.ancestors().skip(1).take_while(|folder| !cwd.starts_with(folder)).collect();
        on_the_way.retain(|_| relative.is_some() && !options.no_custom_instructions);
        let (mut memo, mut nested) = (Memo::default(), List::new(options.rules()));
        let mut reader = Reader::new(files, &mut memo, options.rules());
        for folder in on_the_way.into_iter().rev() {
            nested.add_single_files(&mut reader, folder, &NESTED_FILES);
            scoped_folders(folder, Origin::Project, Some(folder))
                .iter()
                .for_each(|source| nested.add_folder(&mut reader, source));
        }
        let nested = nested.into_rows();
        let mut matcher = glob::PathMatcher::new(relative.as_deref());
        let all = self.instructions.iter().chain(&nested).filter(|row| row.status == Status::Active);
        all.filter(|row| row.apply_to.as_ref().is_none_or(|patterns| matcher.matches_any(patterns))).cloned().collect()
    }
}
