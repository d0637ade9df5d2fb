//! All files that some programs load, and that those load in turn.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use indexmap::IndexSet;

use super::Roots;
use super::loads::{self, Code, Load};
use super::reader::Reader;
use super::tasks::{self, NamedTask};
use crate::files::FileKind;
use crate::limits::{FOLLOWED_SCRIPT_BYTES, GUARDED_SCRIPTS};
use crate::paths::{in_packages, normalize};

/// What an import may leave out.
const ENDINGS: [&str; 8] = ["", ".js", ".mjs", ".cjs", ".ts", ".py", "/index.js", "/__init__.py"];

pub(super) struct Reach {
    /// A folder among them counts with all that it holds.
    pub(super) files: IndexSet<PathBuf>,
    /// Whether a script does not tell what it loads, or is past a limit.
    pub(super) has_gap: bool,
}

struct Search<'s, 'r> {
    roots: &'s Roots,
    reader: &'s mut Reader<'r>,
    reach: Reach,
    seen: HashSet<Code>,
    pending: std::collections::VecDeque<Code>,
    files_read: usize,
}

impl Reach {
    pub(super) fn of(roots: &Roots, reader: &mut Reader<'_>, started: Vec<Code>) -> Self {
        let reach = Self { files: IndexSet::new(), has_gap: false };
        let mut search = Search { roots, reader, reach, seen: HashSet::new(), pending: started.into(), files_read: 0 };
        while let Some(code) = search.pending.pop_front() {
            match code {
                _ if !search.seen.insert(code.clone()) => {}
                Code::File(file) => search.script(file),
                Code::Loaded(folder, load) => search.load(&folder, load),
            }
        }
        search.reach
    }
}

impl Search<'_, '_> {
    fn script(&mut self, file: PathBuf) {
        // A program imports from where it really lies. Installed packages count together, so they need not be read.
        let real = self.reader.real(&file).filter(|real| in_packages(real).is_none());
        self.reach.files.insert(file);
        let Some((real, text)) = real.and_then(|real| self.text(&real).map(|text| (real, text))) else { return };
        for load in loads::of_script(&real, &text) {
            // It may be started in the project too.
            let starts = real.parent().into_iter().chain([self.roots.root.as_path()]);
            self.pending.extend(starts.map(|start| Code::Loaded(start.into(), load.clone())));
        }
    }

    /// A task runs beside its file.
    fn task(&mut self, task: &NamedTask) {
        let Some(folder) = task.file.parent() else { return };
        // A file that is not there yet would count once it is.
        if folder == self.roots.root || task.neighbours().any(|file| self.reader.exists(&file)) {
            self.reach.files.insert(task.file.clone());
        }
        let loads = self.text(&task.file).map(|text| loads::of_task(task, &text)).unwrap_or_default();
        self.pending.extend(loads.into_iter().map(|load| Code::Loaded(folder.into(), load)));
    }

    fn load(&mut self, start: &Path, load: Load) {
        match load {
            // TypeScript imports `a.ts` as `a.js`.
            Load::Named(path) => {
                let stem = path.strip_suffix(".js").unwrap_or(&path);
                ENDINGS.iter().for_each(|ending| self.take(start.join(format!("{stem}{ending}")), FileKind::File));
            }
            Load::Computed(Some(folder)) => {
                self.reach.has_gap |= self.roots.cwd.starts_with(normalize(start.join(&folder))) && folder == ".";
                self.take(start.join(folder), FileKind::Directory);
            }
            Load::Computed(None) => self.reach.has_gap = true,
            Load::Task(task) => self.task(&task.started_in(start)),
            Load::InMembers(pattern, task) => {
                let mut subfolders = |folder: &Path| {
                    let listing = self.reader.list(folder);
                    listing.iter().filter(|(_, kind)| *kind != FileKind::File).map(|(name, _)| name.clone()).collect()
                };
                let members = tasks::members(start, &pattern, &mut subfolders).into_iter();
                self.pending.extend(members.map(|member| Code::Loaded(member, Load::Task(task.clone()))));
            }
            Load::Installed(path) => {
                let packages = path.split('/').next().unwrap_or_default();
                let mut places = start.ancestors().map(|folder| (folder.join(packages), folder.join(&path)));
                let found =
                    places.find(|(packages, place)| self.reader.is_folder(packages) && self.reader.exists(place));
                self.pending.extend(found.map(|(_, place)| Code::File(place)));
            }
        }
    }

    /// A folder that holds the working folder would forbid all work.
    fn take(&mut self, path: PathBuf, kind: FileKind) {
        let path = normalize(path);
        if !self.roots.cwd.starts_with(&path) && self.reader.kind(&path) == Some(kind) {
            self.pending.push_back(Code::File(path));
        }
    }

    /// None for what is no file of text.
    fn text(&mut self, file: &Path) -> Option<String> {
        (self.reader.kind(file)? == FileKind::File).then_some(())?;
        self.files_read += 1;
        let bytes = (self.files_read <= GUARDED_SCRIPTS).then(|| self.reader.first_bytes(file, FOLLOWED_SCRIPT_BYTES));
        let Some(bytes) = bytes.flatten() else {
            self.reach.has_gap = true;
            return None;
        };
        (!bytes.contains(&0)).then(|| {
            self.reach.has_gap |= bytes.len() == FOLLOWED_SCRIPT_BYTES;
            String::from_utf8_lossy(&bytes).into_owned()
        })
    }
}
