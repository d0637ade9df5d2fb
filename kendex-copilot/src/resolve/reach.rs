//! All files that some programs load, and that those load in turn.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use indexmap::IndexSet;

use super::Roots;
use super::loads::{self, Code, Load};
use super::reader::Reader;
use super::tasks::{self, NamedTask};
use crate::files::FileKind;
use crate::limits::{FOLLOWED_SCRIPT_BYTES, GUARDED_BYTES, GUARDED_LOADS, GUARDED_SCRIPTS, LISTED_FOLDERS};
use crate::paths::{in_packages, normalize};

pub(super) struct Reach {
    /// A folder among them counts with all that it holds.
    pub(super) files: IndexSet<PathBuf>,
    /// Whether a script does not tell what it loads or is past a limit, or an installed package may load more.
    pub(super) has_gap: bool,
}

struct Search<'s, 'r> {
    roots: &'s Roots,
    reader: &'s mut Reader<'r>,
    reach: Reach,
    seen: HashSet<Code>,
    pending: std::collections::VecDeque<Code>,
    /// The folders that a variable or a script adds for imports.
    searched: IndexSet<PathBuf>,
    files_read: HashSet<PathBuf>,
    /// A file is read once for each of its tasks.
    bytes_read: usize,
    /// Names looked up and folders listed. A long path counts as several.
    steps: usize,
}

impl Reach {
    pub(super) fn of(roots: &Roots, reader: &mut Reader<'_>, started: Vec<Code>) -> Self {
        let reach = Self { files: IndexSet::new(), has_gap: false };
        let mut search = Search {
            roots,
            reader,
            reach,
            seen: HashSet::new(),
            pending: Default::default(),
            searched: IndexSet::new(),
            files_read: HashSet::new(),
            bytes_read: 0,
            steps: 0,
        };
        started.into_iter().for_each(|code| search.add(code));
        while let Some(code) = search.pending.pop_front() {
            match code {
                Code::Loaded(..) if search.steps > GUARDED_LOADS => {}
                _ if !search.seen.insert(code.clone()) => {}
                Code::File(file) => search.script(file),
                Code::Loaded(folder, load) => search.load(&folder, load),
            }
        }
        search.reach.has_gap |= search.steps > GUARDED_LOADS;
        search.reach
    }
}

impl Search<'_, '_> {
    /// A folder for imports counts at once, so that the imports after it find it.
    fn add(&mut self, code: Code) {
        match code {
            Code::Loaded(start, Load::Searched(folder)) => {
                let folder = normalize(start.join(folder));
                let counts = self.searched.len() < LISTED_FOLDERS && self.reader.is_folder(&folder);
                self.searched.extend(counts.then_some(folder));
            }
            other => self.pending.push_back(other),
        }
    }

    fn add_loads(&mut self, loads: Vec<Load>, starts: &[PathBuf]) {
        for load in loads {
            if self.pending.len() > GUARDED_LOADS {
                return self.reach.has_gap = true;
            }
            // A whole folder counts only from where the script lies or starts.
            let is_near = |(place, start): &(usize, &PathBuf)| {
                *place == 0 || **start == self.roots.root || !matches!(load, Load::Computed(_))
            };
            let searched = self.searched.iter().filter(|_| matches!(load, Load::Named(_)));
            let starts = Vec::from_iter(
                starts.iter().chain(searched).enumerate().filter(is_near).map(|(_, start)| start.clone()),
            );
            starts.into_iter().for_each(|start| self.add(Code::Loaded(start, load.clone())));
        }
    }

    fn script(&mut self, file: PathBuf) {
        // A program imports from where it really lies. Installed packages count together, so they need not be read.
        let real = self.reader.real(&file);
        self.reach.has_gap |= real.is_some() && in_packages(&file, &self.roots.cwd).is_some();
        let real = real.filter(|real| in_packages(real, &self.roots.cwd).is_none());
        self.reach.files.insert(file);
        let Some((real, text)) = real.and_then(|real| self.text(&real).map(|text| (real, text))) else { return };
        let starts = loads::starts(real.parent().unwrap_or(&real), &self.roots.root);
        self.add_loads(loads::of_script(&real, &text), &starts);
    }

    /// A task runs beside its file, unless another file includes that.
    fn task(&mut self, task: &NamedTask) {
        let Some(folder) = task.file.parent() else { return };
        let loads = self.text(&task.file).map(|text| loads::of_task(task, &text)).unwrap_or_default();
        let counts = match task.is_sure() {
            // A file that is not there yet would count once it is.
            true => folder == self.roots.root || task.neighbours().any(|file| self.reader.exists(&file)),
            false => loads.iter().any(|load| matches!(load, Load::Named(_))),
        };
        self.reach.files.extend(counts.then(|| task.file.clone()));
        let is_included = task.is_sure() && task.neighbours().count() == 1;
        self.add_loads(loads, &if is_included { loads::starts(folder, &self.roots.root) } else { vec![folder.into()] });
    }

    fn load(&mut self, start: &Path, load: Load) {
        self.steps += 1 + start.iter().count().pow(2) / 256;
        match load {
            Load::Named(path) => {
                let stem = loads::without_compiled_ending(&path);
                self.take(start.join(stem), FileKind::File);
                self.take_module(start, stem);
                if self.reader.is_folder(&normalize(start.join(stem))) {
                    loads::INDEXES.iter().for_each(|index| self.take_module(&start.join(stem), index));
                }
            }
            Load::Computed(Some(folder)) => {
                self.reach.has_gap |= self.roots.cwd.starts_with(normalize(start.join(&folder)));
                self.take(start.join(folder), FileKind::Directory);
            }
            Load::Computed(None) => self.reach.has_gap = true,
            Load::Task(task) => self.task(&task.started_in(start)),
            Load::InMembers(pattern, task) => {
                let mut subfolders = |folder: &Path| {
                    self.steps += 1;
                    let listing =
                        if self.steps > GUARDED_LOADS { Default::default() } else { self.reader.list(folder) };
                    self.steps += listing.len() / 4;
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
                let Some((_, place)) = found else { return };
                // A link may lead to a package of the project's own, of which only what it offers counts.
                let own = self
                    .reader
                    .real(&place)
                    .filter(|real| in_packages(real, &self.roots.cwd).is_none() && self.reader.is_folder(real));
                self.pending.push_back(match own {
                    Some(own) => Code::Loaded(own, Load::Task(NamedTask::main())),
                    None => Code::File(place),
                });
            }
            Load::Searched(_) => {}
        }
    }

    fn take_module(&mut self, folder: &Path, stem: &str) {
        for ending in loads::MODULE_ENDINGS {
            self.take(folder.join(format!("{stem}.{ending}")), FileKind::File);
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
        self.files_read.insert(file.into());
        let bytes = (self.files_read.len() <= GUARDED_SCRIPTS && self.bytes_read <= GUARDED_BYTES)
            .then(|| self.reader.first_bytes(file, FOLLOWED_SCRIPT_BYTES));
        let Some(bytes) = bytes.flatten() else {
            self.reach.has_gap = true;
            return None;
        };
        self.bytes_read += bytes.len();
        (!bytes.contains(&0)).then(|| {
            self.reach.has_gap |= bytes.len() == FOLLOWED_SCRIPT_BYTES;
            String::from_utf8_lossy(&bytes).into_owned()
        })
    }
}
