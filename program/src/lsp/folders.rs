//! The editor's folders and open files. The library gives real paths, and the editor knows files by their addresses.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use kendex_copilot::check::RepositoryWorkspace;
use kendex_copilot::editor::document_kind;
use kendex_copilot::files::{Disk, FileSystem};
use kendex_copilot::{Diagnostic, Error, Options, WatchPath};
use url::Url;

type ByFile = BTreeMap<PathBuf, Vec<Diagnostic>>;

/// No finding points into a longer text.
const TEXT_BYTES: u64 = 8 << 20;

pub(super) struct Folders {
    machine: Options,
    folders: Vec<Folder>,
    /// By real path.
    buffers: BTreeMap<PathBuf, Buffer>,
}

struct Folder {
    /// As the editor names it, which may be through a link.
    opened: PathBuf,
    real: PathBuf,
    /// False if it is here only because one of its files is open.
    is_open: bool,
    workspace: RepositoryWorkspace,
}

struct Buffer {
    uri: String,
    text: String,
}

impl Folders {
    pub(super) fn new(machine: Options) -> Self {
        Self { machine, folders: Vec::new(), buffers: BTreeMap::new() }
    }

    pub(super) fn add(&mut self, uri: &str) {
        path_of(uri).into_iter().for_each(|folder| self.add_folder(&folder, true));
    }

    /// A folder that does not exist has no findings.
    fn add_folder(&mut self, opened: &Path, is_open: bool) {
        let real = real_path(opened);
        let Ok(mut workspace) = RepositoryWorkspace::new(&real, &self.machine) else { return };
        self.buffers.iter().for_each(|(path, buffer)| workspace.set_text(path, &buffer.text));
        self.folders.retain(|folder| folder.real != real);
        self.folders.push(Folder { opened: opened.into(), real, is_open, workspace });
        // The innermost folder answers for a file.
        self.folders.sort_by(|left, right| right.real.cmp(&left.real));
    }

    pub(super) fn remove(&mut self, uri: &str) {
        self.folders.retain(|folder| Some(&folder.opened) != path_of(uri).as_ref());
    }

    /// No text closes the file. It says whether findings may have changed.
    pub(super) fn set_text(&mut self, uri: &str, text: Option<&str>) -> bool {
        let Some(opened) = path_of(uri) else { return false };
        let path = real_path(&opened);
        let Some(text) = text else {
            self.folders.iter_mut().for_each(|folder| folder.workspace.close(&path));
            return self.buffers.remove(&path).is_some();
        };
        let is_new = self.buffers.insert(path.clone(), Buffer { uri: uri.into(), text: text.into() }).is_none();
        self.folders.iter_mut().for_each(|folder| folder.workspace.set_text(&path, text));
        if is_new && !self.folders.iter().any(|folder| path.starts_with(&folder.real)) {
            self.take_in(&opened);
        }
        true
    }

    /// One of Copilot's files that is opened outside every folder brings its own project.
    fn take_in(&mut self, file: &Path) {
        let is_in = |name: &str| file.ancestors().find(|folder| folder.ends_with(name));
        let config_folder = self
            .machine
            .env
            .get("COPILOT_HOME")
            .and_then(|named| file.ancestors().find(|folder| *folder == Path::new(named)));
        let personal = config_folder.or(is_in(".copilot"));
        if document_kind(file, &self.machine).is_none() || (personal.is_some() && !self.folders.is_empty()) {
            return;
        }
        let marked = |marks: &[&str]| {
            file.ancestors().skip(1).find(|folder| marks.iter().any(|mark| folder.join(mark).exists()))
        };
        let project =
            personal.or_else(|| marked(&[".git"])).or_else(|| marked(&[".github", ".claude-plugin", "plugin.json"]));
        project.or(file.parent()).into_iter().for_each(|folder| self.add_folder(folder, false));
    }

    pub(super) fn refresh(&mut self, paths: Option<&[PathBuf]>) -> bool {
        self.folders.iter_mut().fold(false, |matters, folder| folder.workspace.refresh(paths) | matters)
    }

    /// The findings by real path, and why a folder could not be judged.
    pub(super) fn findings(&mut self) -> (ByFile, Vec<(PathBuf, Error)>) {
        let (mut all, mut failures) = (BTreeMap::new(), Vec::new());
        for folder in &mut self.folders {
            let mut own = BTreeMap::<_, Vec<_>>::new();
            match folder.workspace.diagnostics() {
                Ok(findings) => {
                    let placed = findings.into_iter().filter_map(|found| Some((found.path.clone()?, found)));
                    placed.for_each(|(path, found)| own.entry(path).or_default().push(found));
                }
                Err(error) => failures.push((error.path.clone().unwrap_or(folder.real.clone()), error)),
            }
            // Every folder knows the user's own files.
            for (path, findings) in own {
                all.entry(real_path(&path)).or_insert(findings);
            }
        }
        (all, failures)
    }

    pub(super) fn watch(&self) -> Vec<WatchPath> {
        self.folders.iter().flat_map(|folder| folder.workspace.watch()).collect()
    }

    pub(super) fn is_in_an_open_one(&self, path: &Path) -> bool {
        self.folders.iter().any(|folder| folder.is_open && path.starts_with(&folder.real))
    }

    /// Any workspace answers for a file of the user's own.
    pub(super) fn workspace_of(&mut self, path: &Path) -> Option<&mut RepositoryWorkspace> {
        let place = self.folders.iter().position(|folder| path.starts_with(&folder.real)).unwrap_or_default();
        self.folders.get_mut(place).map(|folder| &mut folder.workspace)
    }

    pub(super) fn text_of(&self, path: &Path) -> Cow<'_, str> {
        let on_disk = || String::from_utf8_lossy(&Disk.read(path, TEXT_BYTES).unwrap_or_default()).into_owned().into();
        self.buffers.get(path).map_or_else(on_disk, |buffer| buffer.text.as_str().into())
    }

    pub(super) fn uri_of(&self, path: &Path) -> String {
        if let Some(buffer) = self.buffers.get(path) {
            return buffer.uri.clone();
        }
        let as_opened =
            self.folders.iter().find_map(|folder| Some(folder.opened.join(path.strip_prefix(&folder.real).ok()?)));
        Url::from_file_path(as_opened.as_deref().unwrap_or(path)).map(String::from).unwrap_or_default()
    }
}

/// Nothing for what is no file, such as an editor's view of an old commit.
pub(super) fn path_of(uri: &str) -> Option<PathBuf> {
    Url::parse(uri).ok().filter(|url| url.scheme() == "file")?.to_file_path().ok()
}

/// The file need not exist yet.
pub(super) fn real_path(path: &Path) -> PathBuf {
    let real =
        path.ancestors().find_map(|above| Some((Disk.canonicalize(above).ok()?, path.strip_prefix(above).ok()?)));
    real.map_or(path.into(), |(real, rest)| real.iter().chain(rest).collect())
}
