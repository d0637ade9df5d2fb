//! The files that an entry names, and those that they name in turn.
//!
//! `startable` knows what one command surely runs. A digest must also take in what a script loads, in any language, and a
//! file too many does no harm. So each word that names a file counts.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use indexmap::IndexSet;

use super::Contents;
use crate::files::FileKind;
use crate::limits::{DIGESTED_ENTRIES_OF_ITEM, FOLLOWED_SCRIPT_BYTES, NESTING, PATH_BYTES};
use crate::paths::normalize;
use crate::resolve::loads::{self, INDEXES, Load, MODULE_ENDINGS};
use crate::resolve::tasks::{self, NamedTask};
use crate::secret::digest::Digest;
use crate::shell::Dialect;
use crate::{Map, Value, WatchPath};

/// The endings of code beside those of modules.
const SCRIPTS: [&str; 9] = ["sh", "bash", "zsh", "ps1", "psm1", "cmd", "bat", "rb", "pl"];
/// Files that a hook writes, and so change without anyone's edit.
const LOGS: [&str; 2] = ["log", "jsonl"];

/// A file of tasks is read again for each task, and so much of it costs as much as one name does.
const BYTES_PER_STEP: usize = 32;

/// The search for one entry.
struct Search<'s, 'a> {
    contents: &'s mut Contents<'a>,
    /// The folders in which it may start.
    starts: IndexSet<PathBuf>,
    /// No path leads out of these, so that a stranger's entry has none of the user's files read.
    bounds: Vec<PathBuf>,
    found: IndexSet<PathBuf>,
    tasks: IndexSet<NamedTask>,
    /// Whether it loads a file by a path that only its run decides, so that `found` may lack one.
    computes_a_path: bool,
}

impl Contents<'_> {
    pub(super) fn of_scripts(&mut self, entry: &Map, places: [Option<&Path>; 2], known: Vec<PathBuf>) -> Digest {
        let (roots, [file, plugin]) = (&self.roots, places);
        let is_users = file.is_none_or(|file| !file.starts_with(&roots.root));
        let of_user = [roots.home.as_deref(), roots.config_folder.as_deref()].map(|folder| folder.filter(|_| is_users));
        let bounds = [Some(roots.root.as_path()), plugin].into_iter().chain(of_user).flatten();
        let bounds: Vec<_> = bounds.map(Path::to_owned).collect();
        let starts =
            bounds.iter().cloned().chain([roots.cwd.clone()]).chain(file.and_then(Path::parent).map(Into::into));
        let mut search = Search {
            starts: starts.collect(),
            bounds,
            contents: self,
            found: IndexSet::new(),
            tasks: IndexSet::new(),
            computes_a_path: false,
        };
        let is_whole = search.run(entry, known).is_some() && !search.computes_a_path;

        let mut digest = Digest::default();
        for path in search.found {
            digest.add(&path.file_name().unwrap_or_default().to_string_lossy(), self.piece(&path));
            self.to_watch.push(WatchPath { path, recursive: false });
        }
        if !is_whole {
            digest.add("", None);
        }
        digest
    }
}

impl Search<'_, '_> {
    /// None if a bound cut it short.
    fn run(&mut self, entry: &Map, known: Vec<PathBuf>) -> Option<()> {
        let cwd = entry.get("cwd").and_then(Value::as_str).unwrap_or_default();
        for start in self.starts.clone() {
            for way in words(cwd).into_iter().flat_map(ways_to_read) {
                self.search_too(normalize(start.join(way)))?;
            }
        }
        for path in known {
            if self.kind(&path)? == Some(FileKind::File) {
                self.found.insert(path);
            }
        }
        let mut text = String::new();
        entry
            .iter()
            .filter(|(key, _)| !["kind", "matcher", "tools"].contains(key))
            .for_each(|(_, value)| add_texts(value, &mut text));
        self.follow(&text, None)?;
        self.follow_loads(loads_of_entry(entry), None)?;
        let (mut files, mut tasks) = (0, 0);
        while files + tasks <= DIGESTED_ENTRIES_OF_ITEM {
            if let Some(file) = self.found.get_index(files).cloned() {
                files += 1;
                if is_code(&file) || file.extension().is_none() {
                    let text = self.text(&file)?;
                    self.follow(&text, file.parent())?;
                    self.follow_loads(loads::of_script(&file, &text), file.parent())?;
                }
            } else if let Some(task) = self.tasks.get_index(tasks).cloned() {
                tasks += 1;
                let text = self.text(&task.file)?;
                self.contents.take_steps(text.len() / BYTES_PER_STEP)?;
                self.follow(&task.work(&text).lines.join("\n"), task.file.parent())?;
                self.follow_loads(loads::of_task(&task, &text), task.file.parent())?;
            } else {
                return Some(());
            }
        }
        None
    }

    /// Empty for a binary file.
    fn text(&mut self, file: &Path) -> Option<String> {
        let text = String::from_utf8(self.contents.read(file)?).unwrap_or_default();
        Some(text).filter(|text| text.len() <= FOLLOWED_SCRIPT_BYTES)
    }

    /// `own_folder` is that of the script with this text. There, a plain word can name only a neighbour.
    fn follow(&mut self, text: &str, own_folder: Option<&Path>) -> Option<()> {
        for word in words(text) {
            let is_plain = own_folder.is_some() && !word.contains(['/', '\\', '.']);
            let starts = self.starts.iter().filter(|_| !is_plain).map(PathBuf::as_path);
            let folders: Vec<_> = own_folder.into_iter().chain(starts).map(Path::to_owned).collect();
            for way in ways_to_read(word) {
                for folder in &folders {
                    self.take(&normalize(folder.join(&way)))?;
                }
            }
        }
        Some(())
    }

    fn follow_loads(&mut self, loads: Vec<Load>, own_folder: Option<&Path>) -> Option<()> {
        for load in loads {
            let is_beside = matches!(&load, Load::Computed(Some(folder)) if folder == ".");
            let starts = self.starts.iter().filter(|_| !is_beside).map(PathBuf::as_path);
            self.computes_a_path |= matches!(load, Load::Computed(_));
            let above = own_folder
                .filter(|_| matches!(load, Load::Named(_)))
                .map(|own| loads::starts(own, &self.contents.roots.root));
            let starts = own_folder.into_iter().chain(starts).map(Path::to_owned).chain(above.into_iter().flatten());
            for start in IndexSet::<_>::from_iter(starts) {
                match &load {
                    Load::Named(path) => self.take(&normalize(start.join(loads::without_compiled_ending(path))))?,
                    Load::Searched(folder) => self.search_too(normalize(start.join(folder)))?,
                    Load::Computed(Some(folder)) => self.take_all_code(&normalize(start.join(folder)))?,
                    Load::Task(task) => self.take_task(task.started_in(&start))?,
                    Load::InMembers(pattern, task) => {
                        let members = tasks::members(&start, pattern, &mut |folder| self.subfolders(folder));
                        members.iter().try_for_each(|member| self.take_task(task.started_in(member)))?;
                    }
                    _ => {}
                }
            }
        }
        Some(())
    }

    fn search_too(&mut self, folder: PathBuf) -> Option<()> {
        if self.kind(&folder)? == Some(FileKind::Directory) {
            self.starts.insert(folder);
        }
        Some(())
    }

    fn take_task(&mut self, task: NamedTask) -> Option<()> {
        if self.kind(&task.file)? == Some(FileKind::File) {
            self.found.extend(task.is_sure().then(|| task.file.clone()));
            self.tasks.insert(task);
        }
        Some(())
    }

    fn take_all_code(&mut self, folder: &Path) -> Option<()> {
        let listing = self.listing(folder)?.unwrap_or_default();
        self.contents.take_steps(listing.len())?;
        let files = listing.iter().filter(|(_, kind)| *kind == FileKind::File).map(|(name, _)| folder.join(name));
        self.found.extend(files.filter(|file| is_code(file) || file.extension().is_none()));
        Some(())
    }

    fn subfolders(&mut self, folder: &Path) -> Vec<String> {
        let listing = self.listing(folder).flatten().unwrap_or_default();
        let folders = listing.iter().filter(|(_, kind)| *kind == FileKind::Directory);
        folders.map(|(name, _)| name.to_string_lossy().into_owned()).collect()
    }

    /// Takes the file at this path, and the code that an import of it would load.
    fn take(&mut self, path: &Path) -> Option<()> {
        match self.kind(path)? {
            Some(FileKind::File) if !has_ending(path, &LOGS) => drop(self.found.insert(path.into())),
            Some(FileKind::Directory) => INDEXES.iter().try_for_each(|index| self.take_code(&path.join(index)))?,
            _ => {}
        }
        self.take_code(path)
    }

    fn take_code(&mut self, stem: &Path) -> Option<()> {
        let (Some(folder), Some(name)) = (stem.parent(), stem.file_name()) else { return Some(()) };
        let Some(listing) = self.listing(folder)? else { return Some(()) };
        let mut start = name.to_owned();
        start.push(".");
        let later = &listing[listing.partition_point(|(other, _)| *other < start)..];
        let alike =
            later.iter().take_while(|(other, _)| other.as_encoded_bytes().starts_with(start.as_encoded_bytes()));
        for (other, kind) in alike {
            self.contents.take_steps(1)?;
            if *kind == FileKind::File && Path::new(other).file_stem() == Some(name) && is_code(other.as_ref()) {
                self.found.insert(folder.join(other));
            }
        }
        Some(())
    }

    /// Listings answer this, so most words cost no call to the system.
    fn kind(&mut self, path: &Path) -> Option<Option<FileKind>> {
        if self.bounds.iter().any(|bound| bound == path) {
            return Some(Some(FileKind::Directory));
        }
        let (Some(folder), Some(name)) = (path.parent(), path.file_name()) else { return Some(None) };
        let Some(listing) = self.listing(folder)? else { return Some(None) };
        Some(listing.binary_search_by(|(other, _)| other.as_os_str().cmp(name)).ok().map(|at| listing[at].1))
    }

    /// The inner None is for what is no folder within bounds.
    fn listing(&mut self, folder: &Path) -> Option<Option<super::Listing>> {
        self.contents.take_steps(1)?;
        let is_in_bounds = self.bounds.iter().any(|bound| folder.starts_with(bound));
        if !is_in_bounds
            || self.contents.is_installed(folder)
            || folder.ends_with(".git")
            || folder.iter().count() > NESTING
        {
            return Some(None);
        }
        if !self.contents.listings.contains_key(folder.as_os_str()) {
            if self.kind(folder)? != Some(FileKind::Directory) {
                return Some(None);
            }
            self.contents.to_watch.push(WatchPath { path: folder.into(), recursive: false });
        }
        Some(self.contents.list(folder))
    }
}

/// Those of its command lines, of the one that `-c` gives to a shell, and of its program with its `args`.
fn loads_of_entry(entry: &Map) -> Vec<Load> {
    let arguments = entry.get("args").and_then(Value::as_list).unwrap_or_default();
    let inline = arguments.iter().skip_while(|argument| argument.as_str() != Some("-c")).nth(1);
    let of = |keys: &'static [&str]| keys.iter().filter_map(|key| entry.get(key));
    let lines = (of(&["bash", "command", "linux", "osx"]).chain(inline).map(|line| (line, Dialect::Bash)))
        .chain(of(&["powershell", "windows"]).map(|line| (line, Dialect::PowerShell)));
    // A hook's `command` is a whole line, and a server's is one word.
    let has_words = !arguments.is_empty() || entry.get("exec").is_some();
    let variables = entry.get("env").and_then(Value::as_map).into_iter().flat_map(Map::iter);
    let variables = variables.filter_map(|(name, value)| Some((name, value.as_str()?)));
    let words = of(&["exec", "command"]).take(1).chain(arguments).filter_map(|word| Some(word.as_str()?.to_owned()));
    let words = Vec::from_iter(words);
    let of_words = loads::of_command(&words, variables).into_iter();
    let of_lines = lines.filter_map(|(line, dialect)| Some(loads::of_line(line.as_str()?, dialect))).flatten();
    of_words.filter(|load| has_words || matches!(load, Load::Searched(_))).chain(of_lines).collect()
}

/// The runs of characters that a path or a module's name is made of, each once.
fn words(text: &str) -> BTreeSet<&str> {
    let runs = text.split(|letter: char| !letter.is_alphanumeric() && !"/\\._-@+".contains(letter));
    // Whole lines too, for a path with spaces.
    runs.chain(text.lines().filter(|line| line.contains('/') && line.len() < 200))
        .filter(|word| !word.is_empty() && word.len() <= PATH_BYTES)
        .collect()
}

/// As it stands, without the variable that may start it, and as the name of a Python module.
fn ways_to_read(word: &str) -> Vec<String> {
    let path = word.replace('\\', "/");
    let other = match path.split_once('/') {
        Some((_, rest)) => Some(rest.to_owned()),
        None => path.contains('.').then(|| path.trim_start_matches('.').replace('.', "/")),
    };
    std::iter::once(path).chain(other).collect()
}

fn add_texts(value: &Value, texts: &mut String) {
    match value {
        Value::String(text) => texts.extend([text, "\n"]),
        Value::List(items) => items.iter().for_each(|item| add_texts(item, texts)),
        Value::Map(members) => members.iter().for_each(|(_, member)| add_texts(member, texts)),
        _ => {}
    }
}

fn is_code(path: &Path) -> bool {
    has_ending(path, &MODULE_ENDINGS) || has_ending(path, &SCRIPTS)
}

fn has_ending(path: &Path, endings: &[&str]) -> bool {
    path.extension().and_then(|ending| ending.to_str()).is_some_and(|ending| endings.contains(&ending))
}
