//! Turns edits as data into the changes of one destination's files. It writes nothing.

use std::cmp::Reverse;
use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use super::change::{Batch, FileChange};
use super::content::{Content, PLAIN, PRIVATE, Writing};
use super::destination::{below, folders_above};
use super::folders::mode_of_folder;
use super::order::put_in_order;
use super::snapshot::{Snapshot, refusal_of, refuse_read_only};
use crate::files::{Disk, FileKind, FileSystem};
use crate::scope::InstallScope;
use crate::{Diagnostic, DiagnosticCode, ErrorCode, FileEdit, limits};

/// A place, and the real path that it leads to.
#[derive(Clone, PartialEq)]
struct Located {
    place: String,
    real: PathBuf,
}

/// All that happens to one file.
struct StagedFile {
    at: Located,
    before: Option<Content>,
    edited: Option<String>,
    moved_to: Option<Located>,
    is_removed: bool,
}

/// A folder that moves with all that is in it.
struct MovedFolder {
    from: String,
    to: String,
    mode: u32,
}

struct Staging<'a> {
    snapshot: &'a Snapshot<'a>,
    /// By real path, so that a file counts once however many links lead to it.
    files: BTreeMap<PathBuf, StagedFile>,
    /// The real paths that files are moved to or created at.
    claimed: BTreeSet<PathBuf>,
    folders: Vec<MovedFolder>,
    /// The places that the edits so far name as the start of a move.
    moved: BTreeSet<String>,
}

/// A file may have one edit of its text, and one move.
pub(crate) fn stage(mut edits: Vec<&FileEdit>, snapshot: &Snapshot) -> Result<Batch, Diagnostic> {
    let (files, claimed, folders, moved) = Default::default();
    let mut staging = Staging { snapshot, files, claimed, folders, moved };
    // What has a move of its own does not follow its folder, so the inner one is staged first.
    edits.sort_by_cached_key(|edit| Reverse(edit.move_to.as_ref().map_or(usize::MAX, |_| edit.path.iter().count())));
    for edit in edits {
        staging.edit_text(edit)?;
        staging.move_files(edit)?;
    }
    Ok(staging.into_batch())
}

impl Staging<'_> {
    fn into_batch(self) -> Batch {
        let destination = self.snapshot.destination;
        let new_mode = if destination.scope == InstallScope::Global { PRIVATE } else { PLAIN };
        let folder_modes = self.folders.iter().map(|folder| (folder.to.clone(), folder.mode)).collect();
        let mut batch = Batch { folder_modes, ..Batch::default() };
        let change = |at: Located, before, after, writing| FileChange {
            place: at.place,
            real: at.real,
            before,
            after,
            to_trash: Some(writing),
        };
        for file in self.files.into_values() {
            let mode = file.before.as_ref().map_or(new_mode, |old| old.mode);
            let old_bytes = || file.before.as_ref().map(|old| old.bytes.clone());
            let after = file.edited.map(String::into_bytes).or_else(old_bytes).map(|bytes| Content { bytes, mode });
            match file.moved_to {
                Some(to) => {
                    batch.moved_files.insert(to.place.clone(), file.at.place.clone());
                    // The file is synced in its new place, so its copy in the trash need not be.
                    batch.changes.push(change(file.at, file.before, None, Writing::New));
                    batch.changes.push(change(to, None, after, Writing::New));
                }
                None if file.is_removed => batch.changes.push(change(file.at, file.before, None, Writing::NewDurable)),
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
        batch
    }

    fn locate(&self, place: String) -> Result<Located, Diagnostic> {
        Ok(Located { real: self.snapshot.destination.real_path(&place).map_err(refusal_of)?, place })
    }

    fn place_of(&self, path: &Path) -> Result<String, Diagnostic> {
        let outside = || rejected(path, "it is not among the files that may be changed here");
        self.snapshot.destination.place_of(path).ok_or_else(outside)
    }

    fn edit_text(&mut self, edit: &FileEdit) -> Result<(), Diagnostic> {
        if edit.text_edits.is_empty() {
            return Ok(());
        }
        let file = self.file(self.place_of(&edit.path)?)?;
        if file.edited.replace(edited_text(edit, file.before.as_ref().map(|old| &old.bytes[..]))?).is_some() {
            return Err(overlap(&edit.path));
        }
        file.is_removed = edit.removes && file.before.is_some();
        let (is_created, real) = (file.before.is_none(), file.at.real.clone());
        if is_created { self.claim(&real) } else { Ok(()) }
    }

    fn move_files(&mut self, edit: &FileEdit) -> Result<(), Diagnostic> {
        let Some(to) = &edit.move_to else { return Ok(()) };
        let (from, to) = (self.place_of(&edit.path)?, self.place_of(to)?);
        let snapshot = self.snapshot;
        let mut pending = vec![from.clone()];
        while let Some(place) = pending.pop() {
            let new_place = below(&place, &from).map_or(to.clone(), |rest| format!("{to}/{rest}"));
            let path = snapshot.destination.path(&place);
            // It would lead elsewhere once it is moved.
            if path.is_symlink() {
                return Err(rejected(&path, "it is a link, which is not moved"));
            }
            if let Some(mode) = mode_of_folder(&path) {
                let inside = snapshot.list(&place).map_err(refusal_of)?.into_iter();
                pending.extend(inside.filter(|inner| !self.moved.contains(inner) && !snapshot.is_rolled_back(inner)));
                self.move_folder(MovedFolder { from: place, to: new_place, mode })?;
            } else {
                self.move_file(place, new_place)?;
            }
            if (self.files.len() + pending.len()).max(self.folders.len()) > limits::INSTALL_FILES {
                return Err(too_many_files().in_file(path));
            }
        }
        self.moved.insert(from);
        Ok(())
    }

    fn move_folder(&mut self, folder: MovedFolder) -> Result<(), Diagnostic> {
        let source = self.locate(folder.from.clone())?.real;
        let target = self.locate(folder.to.clone())?.real;
        refuse_read_only(&source)?;
        refuse_taken(&Disk, &target, &source)?;
        self.folders.push(folder);
        Ok(())
    }

    fn move_file(&mut self, place: String, new_place: String) -> Result<(), Diagnostic> {
        let snapshot = self.snapshot;
        let target = self.locate(new_place)?;
        let file = self.file(place)?;
        if file.before.is_none() {
            let path = snapshot.destination.path(&file.at.place);
            return Err(Diagnostic::error(DiagnosticCode::MissingPath, "it is gone").in_file(path));
        }
        if file.moved_to.replace(target.clone()).is_some() {
            return Err(overlap(&file.at.real));
        }
        if !snapshot.is_rolled_back(&target.place) {
            refuse_taken(&Disk, &target.real, &file.at.real)?;
        }
        refuse_read_only(&target.real)?;
        self.claim(&target.real)
    }

    fn file(&mut self, place: String) -> Result<&mut StagedFile, Diagnostic> {
        let at = self.locate(place)?;
        Ok(match self.files.entry(at.real.clone()) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(free) => {
                refuse_read_only(&at.real)?;
                let before = self.snapshot.read(&at.place, &at.real).map_err(refusal_of)?;
                free.insert(StagedFile { at, before, edited: None, moved_to: None, is_removed: false })
            }
        })
    }

    /// Reserves the path of a new file.
    fn claim(&mut self, real: &Path) -> Result<(), Diagnostic> {
        if self.claimed.insert(real.to_owned()) { Ok(()) } else { Err(overlap(real)) }
    }
}

/// These folders, and the folders above them and above the changed files.
fn folders_of<'a>(changes: &[&'a FileChange], folders: impl Iterator<Item = &'a String> + Clone) -> BTreeSet<String> {
    let places = changes.iter().map(|change| &change.place).chain(folders.clone());
    places.flat_map(|place| folders_above(place)).chain(folders.map(String::as_str)).map(Into::into).collect()
}

/// What an edit makes of a file's bytes. A file that does not exist counts as empty.
pub(crate) fn edited_text(edit: &FileEdit, bytes: Option<&[u8]>) -> Result<String, Diagnostic> {
    let not_utf8 = |_| Diagnostic::error(DiagnosticCode::InvalidEncoding, "the file is not UTF-8").in_file(&edit.path);
    edit.apply_to(str::from_utf8(bytes.unwrap_or_default()).map_err(not_utf8)?).map_err(|error| match error.code {
        ErrorCode::Conflict => refusal_of(error).with_code(DiagnosticCode::HandEdited),
        _ => refusal_of(error),
    })
}

/// A move replaces nothing. The moved file itself is not in the way, as when `lint` becomes `lint/SKILL.md`.
pub(crate) fn refuse_taken(files: &dyn FileSystem, target: &Path, source: &Path) -> Result<(), Diagnostic> {
    // Where letter case does not count, `SKILL.md` is found although the folder lists only `skill.md`.
    let is_listed = |path: &Path| {
        let names = path.parent().and_then(|folder| files.list(folder).ok()).unwrap_or_default();
        names.iter().any(|(name, _)| Some(name.as_os_str()) == path.file_name())
    };
    let is_source = |path: &Path| path == source || (path.as_os_str().eq_ignore_ascii_case(source) && !is_listed(path));
    let nearest = target.ancestors().find(|path| path.is_symlink() || files.kind(path).is_ok());
    let is_folder = |path: &Path| files.kind(path).is_ok_and(|kind| kind == FileKind::Directory);
    match nearest.filter(|path| (*path == target || !is_folder(path)) && !is_source(path)) {
        None => Ok(()),
        Some(path) => {
            Err(Diagnostic::error(DiagnosticCode::Unmanaged, "it exists, and a move replaces nothing").in_file(path))
        }
    }
}

fn rejected(path: &Path, why: &str) -> Diagnostic {
    Diagnostic::error(DiagnosticCode::RejectedPath, why).in_file(path)
}

fn overlap(path: &Path) -> Diagnostic {
    rejected(path, "two edits of the plan are for this file")
}

pub(crate) fn too_many_files() -> Diagnostic {
    let message = format!("one plan changes at most {} files", limits::INSTALL_FILES);
    Diagnostic::error(DiagnosticCode::LimitExceeded, message)
}
