//! Turns edits as data into the changes of one destination's files. It writes nothing.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use crate::files::{Disk, FileSystem};
use crate::install::disk::{
    Batch, Content, FileChange, PLAIN, PRIVATE, Snapshot, Writing, below, folders_above, mode_of_folder, obstacle,
    put_in_order, refuse_read_only,
};
use crate::render::InstallScope;
use crate::{Diagnostic, DiagnosticCode, FileEdit, TextEdit, limits};

/// Why edits cannot be staged.
#[allow(clippy::large_enum_variant, reason = "made at most once for a fix")]
pub(super) enum Refusal {
    /// They touch what edits that are staged already touch.
    Overlap,
    Obstacle(Diagnostic),
}

impl From<Diagnostic> for Refusal {
    fn from(cause: Diagnostic) -> Self {
        Self::Obstacle(cause)
    }
}

/// A place, and the real path that it leads to.
#[derive(Clone, PartialEq)]
struct Located {
    place: String,
    real: PathBuf,
}

/// All that happens to one file.
#[derive(Clone)]
struct StagedFile {
    at: Located,
    before: Option<Content>,
    /// In the order of the text.
    text_edits: Vec<TextEdit>,
    moved_to: Option<Located>,
}

/// A folder that moves with all that is in it.
struct MovedFolder {
    from: String,
    to: String,
    mode: u32,
}

/// Staged files by real path, so that a file counts once however many links lead to it.
type Files = BTreeMap<PathBuf, StagedFile>;

pub(super) struct Staging<'a> {
    snapshot: &'a Snapshot<'a>,
    files: Files,
    /// The real paths that files are moved to or created at.
    claimed: BTreeSet<PathBuf>,
    folders: Vec<MovedFolder>,
}

impl<'a> Staging<'a> {
    pub(super) fn new(snapshot: &'a Snapshot) -> Self {
        Self { snapshot, files: Files::new(), claimed: BTreeSet::new(), folders: Vec::new() }
    }

    /// Stages all of these edits, or none.
    pub(super) fn add<'e>(&mut self, edits: impl IntoIterator<Item = &'e FileEdit>) -> Result<(), Refusal> {
        let mut trial = Trial {
            staging: self,
            touched: Files::new(),
            claimed: BTreeSet::new(),
            folders: Vec::new(),
            moved: BTreeSet::new(),
        };
        // What has a move of its own does not follow its folder, so the inner one is staged first.
        let mut edits: Vec<_> = edits.into_iter().collect();
        edits
            .sort_by_cached_key(|edit| Reverse(edit.move_to.as_ref().map_or(usize::MAX, |_| edit.path.iter().count())));
        for edit in edits {
            trial.edit_text(edit)?;
            trial.move_files(edit)?;
        }
        let Trial { touched, claimed, folders, .. } = trial;
        if self.files.len() + touched.len() > limits::INSTALL_FILES {
            return Err(too_many_files().into());
        }
        self.files.extend(touched);
        self.claimed.extend(claimed);
        self.folders.extend(folders);
        Ok(())
    }

    pub(super) fn into_batch(self) -> Result<Batch, Diagnostic> {
        let destination = self.snapshot.destination;
        let new_mode = if destination.scope == InstallScope::Global { PRIVATE } else { PLAIN };
        let mut batch = Batch { folder_modes: self.modes_of_new_folders(), ..Batch::default() };
        let change = |at: Located, before, after, writing| FileChange {
            place: at.place,
            real: at.real,
            before,
            after,
            to_trash: Some(writing),
        };
        for file in self.files.into_values() {
            let mode = file.before.as_ref().map_or(new_mode, |old| old.mode);
            let after = Some(Content { bytes: file.edited_bytes()?, mode });
            match file.moved_to {
                Some(to) => {
                    batch.moved_files.insert(to.place.clone(), file.at.place.clone());
                    // The file is synced in its new place, so its copy in the trash need not be.
                    batch.changes.push(change(file.at, file.before, None, Writing::New));
                    batch.changes.push(change(to, None, after, Writing::New));
                }
                None if after == file.before => {}
                None => batch.changes.push(change(file.at, file.before, after, Writing::NewDurable)),
            }
        }
        put_in_order(&mut batch.changes, destination);

        let (writes, removals): (Vec<_>, Vec<_>) = batch.changes.iter().partition(|change| change.after.is_some());
        let filled = folders_of(&writes, self.folders.iter().map(|folder| &folder.to));
        let left = folders_of(&removals, self.folders.iter().map(|folder| &folder.from));
        let is_new = |place: &&String| !destination.path(place).is_dir();
        batch.new_folders = filled.iter().filter(is_new).cloned().collect();
        batch.emptied_folders = left.difference(&filled).cloned().collect();
        batch.empty_folders = self.folders.iter().map(|folder| &folder.to).filter(is_new).cloned().collect();
        Ok(batch)
    }

    /// A moved folder keeps its mode. So does one that moves file by file, as `keys` does from `a/keys/k` to `b/keys/k`.
    fn modes_of_new_folders(&self) -> BTreeMap<String, u32> {
        let mut namesakes = BTreeSet::new();
        for (from, to) in self.files.values().filter_map(|file| Some((&file.at.place, &file.moved_to.as_ref()?.place)))
        {
            let pairs = folders_above(from).rev().zip(folders_above(to).rev());
            namesakes.extend(pairs.take_while(|(from, to)| from.rsplit('/').next() == to.rsplit('/').next()));
        }
        let mode_of = |place| mode_of_folder(&self.snapshot.destination.path(place));
        let of_namesakes = namesakes.into_iter().filter_map(|(from, to)| Some((to, mode_of(from)?)));
        let mut modes = BTreeMap::new();
        for (to, mode) in self.folders.iter().map(|folder| (folder.to.as_str(), folder.mode)).chain(of_namesakes) {
            // Where two folders become one, it is as closed as either was.
            *modes.entry(to.to_owned()).or_insert(mode) &= mode;
        }
        modes
    }

    fn locate(&self, place: String) -> Result<Located, Diagnostic> {
        Ok(Located { real: self.snapshot.destination.real_path(&place).map_err(obstacle)?, place })
    }

    fn place_of(&self, path: &Path) -> Result<String, Diagnostic> {
        let outside = || rejected(path, "it is not among the files that may be changed here");
        self.snapshot.destination.place_of(path).ok_or_else(outside)
    }
}

/// These folders, and the folders above them and above the changed files.
fn folders_of<'a>(changes: &[&'a FileChange], folders: impl Iterator<Item = &'a String> + Clone) -> BTreeSet<String> {
    let places = changes.iter().map(|change| &change.place).chain(folders.clone());
    places.flat_map(|place| folders_above(place)).chain(folders.map(String::as_str)).map(Into::into).collect()
}

/// Edits that belong together, while it is open whether all of them fit.
struct Trial<'s, 'a> {
    staging: &'s Staging<'a>,
    touched: Files,
    claimed: BTreeSet<PathBuf>,
    folders: Vec<MovedFolder>,
    /// The places that these edits name as the start of a move.
    moved: BTreeSet<String>,
}

impl Trial<'_, '_> {
    fn edit_text(&mut self, edit: &FileEdit) -> Result<(), Refusal> {
        if edit.text_edits.is_empty() {
            return Ok(());
        }
        let file = self.file(self.staging.place_of(&edit.path)?)?;
        edit.apply_to(file.text()?).map_err(|error| {
            let is_stale = error.code == crate::ErrorCode::Conflict;
            let cause = obstacle(error);
            if is_stale { Diagnostic { code: DiagnosticCode::HandEdited, ..cause } } else { cause }
        })?;
        // Two findings may share one repair.
        let new: Vec<_> = edit.text_edits.iter().filter(|new| !file.text_edits.contains(new)).cloned().collect();
        if new.iter().any(|new| file.text_edits.iter().any(|staged| touch(new, staged))) {
            return Err(Refusal::Overlap);
        }
        let is_created = file.before.is_none() && file.text_edits.is_empty();
        file.text_edits.extend(new);
        file.text_edits.sort_by_key(|edit| edit.span.start.offset);
        let real = file.at.real.clone();
        if is_created { self.claim(&real) } else { Ok(()) }
    }

    fn move_files(&mut self, edit: &FileEdit) -> Result<(), Refusal> {
        let Some(to) = &edit.move_to else { return Ok(()) };
        let (from, to) = (self.staging.place_of(&edit.path)?, self.staging.place_of(to)?);
        let snapshot = self.staging.snapshot;
        let mut pending = vec![from.clone()];
        while let Some(place) = pending.pop() {
            let new_place = below(&place, &from).map_or(to.clone(), |rest| format!("{to}/{rest}"));
            let path = snapshot.destination.path(&place);
            // It would lead elsewhere once it is moved.
            if path.is_symlink() {
                return Err(rejected(&path, "it is a link, which is not moved").into());
            }
            if let Some(mode) = mode_of_folder(&path) {
                let inside = snapshot.list(&place).map_err(obstacle)?.into_iter();
                pending.extend(inside.filter(|inner| !self.moved.contains(inner) && !snapshot.is_rolled_back(inner)));
                self.move_folder(MovedFolder { from: place, to: new_place, mode })?;
            } else {
                self.move_file(place, new_place)?;
            }
            if (self.touched.len() + pending.len()).max(self.folders.len()) > limits::INSTALL_FILES {
                return Err(too_many_files().in_file(path).into());
            }
        }
        self.moved.insert(from);
        Ok(())
    }

    fn move_folder(&mut self, folder: MovedFolder) -> Result<(), Diagnostic> {
        /// The bits that let the group and others in.
        const LETS_IN: u32 = 0o011;
        let source = self.staging.locate(folder.from.clone())?.real;
        let target = self.staging.locate(folder.to.clone())?.real;
        refuse_read_only(&source)?;
        match mode_of_folder(&target) {
            None => refuse_taken(&target, &source)?,
            Some(mode) if mode & !folder.mode & LETS_IN != 0 => {
                let why = "it exists, and is open to more people than the folder that would move there";
                return Err(Diagnostic::error(DiagnosticCode::Unmanaged, why).in_file(target));
            }
            Some(_) => {}
        }
        self.folders.push(folder);
        Ok(())
    }

    fn move_file(&mut self, place: String, new_place: String) -> Result<(), Refusal> {
        let snapshot = self.staging.snapshot;
        let target = self.staging.locate(new_place)?;
        let file = self.file(place)?;
        if file.before.is_none() {
            let path = snapshot.destination.path(&file.at.place);
            return Err(Diagnostic::error(DiagnosticCode::MissingPath, "it is gone").in_file(path).into());
        }
        match &file.moved_to {
            Some(staged) if *staged == target => return Ok(()),
            Some(_) => return Err(Refusal::Overlap),
            None => file.moved_to = Some(target.clone()),
        }
        if !snapshot.is_rolled_back(&target.place) {
            refuse_taken(&target.real, &file.at.real)?;
        }
        refuse_read_only(&target.real)?;
        self.claim(&target.real)
    }

    fn file(&mut self, place: String) -> Result<&mut StagedFile, Diagnostic> {
        let at = self.staging.locate(place)?;
        let file = match self.touched.remove(&at.real).or_else(|| self.staging.files.get(&at.real).cloned()) {
            Some(file) => file,
            None => {
                refuse_read_only(&at.real)?;
                let before = self.staging.snapshot.read(&at.place, &at.real).map_err(obstacle)?;
                StagedFile { at, before, text_edits: Vec::new(), moved_to: None }
            }
        };
        Ok(self.touched.entry(file.at.real.clone()).or_insert(file))
    }

    /// Reserves the path of a new file.
    fn claim(&mut self, real: &Path) -> Result<(), Refusal> {
        let is_free = !self.staging.claimed.contains(real) && self.claimed.insert(real.to_owned());
        if is_free { Ok(()) } else { Err(Refusal::Overlap) }
    }
}

impl StagedFile {
    fn text(&self) -> Result<&str, Diagnostic> {
        let bytes = self.before.as_ref().map_or(&[][..], |content| &content.bytes);
        let not_utf8 =
            |_| Diagnostic::error(DiagnosticCode::InvalidEncoding, "the file is not UTF-8").in_file(&self.at.real);
        std::str::from_utf8(bytes).map_err(not_utf8)
    }

    fn edited_bytes(&self) -> Result<Vec<u8>, Diagnostic> {
        if self.text_edits.is_empty() {
            return Ok(self.before.as_ref().map(|content| content.bytes.clone()).unwrap_or_default());
        }
        let all =
            FileEdit { path: self.at.real.clone(), text_edits: self.text_edits.clone(), based_on: None, move_to: None };
        Ok(all.apply_to(self.text()?).map_err(obstacle)?.into())
    }
}

/// Edits that only meet count too: each was worked out with the other's text beside it.
fn touch(one: &TextEdit, other: &TextEdit) -> bool {
    one.span.start.offset <= other.span.end.offset && other.span.start.offset <= one.span.end.offset
}

/// A move replaces nothing. The moved file itself is not in the way, as when `lint` becomes `lint/SKILL.md`.
fn refuse_taken(target: &Path, source: &Path) -> Result<(), Diagnostic> {
    // Where letter case does not count, `SKILL.md` is found although the folder lists only `skill.md`.
    let is_listed = |path: &Path| {
        let names = path.parent().and_then(|folder| Disk.list(folder).ok()).unwrap_or_default();
        names.iter().any(|(name, _)| Some(name.as_os_str()) == path.file_name())
    };
    let is_source = |path: &Path| path == source || (path.as_os_str().eq_ignore_ascii_case(source) && !is_listed(path));
    let nearest = target.ancestors().find(|path| path.symlink_metadata().is_ok());
    match nearest.filter(|path| (*path == target || !path.is_dir()) && !is_source(path)) {
        None => Ok(()),
        Some(path) => {
            Err(Diagnostic::error(DiagnosticCode::Unmanaged, "it exists, and a move replaces nothing").in_file(path))
        }
    }
}

fn rejected(path: &Path, why: &str) -> Diagnostic {
    Diagnostic::error(DiagnosticCode::RejectedPath, why).in_file(path)
}

fn too_many_files() -> Diagnostic {
    Diagnostic::error(
        DiagnosticCode::LimitExceeded,
        format!("one plan changes at most {} files", limits::INSTALL_FILES),
    )
}
