//! Fixes that are made in memory, round after round, and that come out as one edit for each file.

use std::collections::{BTreeMap, BTreeSet};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use crate::files::{FileSystem, Overlay, files_below, locate};
use crate::limits::{FILE_BYTES, INSTALL_FILES};
use crate::write::staging::{edited_text, refuse_taken, too_many_files};
use crate::write::{mode_of_folder, refusal_of, refuse_read_only};
use crate::{Diagnostic, DiagnosticCode, Error, FileEdit, FixSafety, Result, TextEdit};

/// A file's origin is the real path that it had before any fix.
pub(super) struct FixedTree {
    /// As the finished rounds leave it.
    pub(super) tree: Overlay<'static>,
    /// The findings whose fixes are in it.
    pub(super) fixed: Vec<Diagnostic>,
    /// By origin: the first text of each edited file, and the edit that makes its last.
    texts: BTreeMap<PathBuf, (String, FileEdit)>,
    /// The origin of each moved file or folder, by the path that it has now.
    origins: BTreeMap<PathBuf, PathBuf>,
    /// The origins of the files in which a fix mends a switch.
    pub(super) switches: BTreeSet<PathBuf>,
    round: Round,
}

/// The fixes of one round, which were all worked out on the same tree. Paths are real.
#[derive(Default)]
struct Round {
    text_edits: BTreeMap<PathBuf, Vec<TextEdit>>,
    /// The text of each such file, and the hash that an edit was found to fit. One file may have a thousand fixes.
    texts: BTreeMap<PathBuf, (String, Option<String>)>,
    moves: BTreeMap<PathBuf, PathBuf>,
    targets: BTreeSet<PathBuf>,
}

/// One edit that fits its round.
struct Admitted {
    path: PathBuf,
    text_edits: Vec<TextEdit>,
    target: Option<PathBuf>,
}

impl FixedTree {
    pub(super) fn new(tree: Overlay<'static>) -> Self {
        let (fixed, texts, origins, switches, round) = Default::default();
        Self { tree, fixed, texts, origins, switches, round }
    }

    pub(super) fn origin_of(&self, path: &Path) -> PathBuf {
        self.origin_of_real(locate(&self.tree, path))
    }

    pub(super) fn origin_of_real(&self, real: PathBuf) -> PathBuf {
        let moved = real.ancestors().find_map(|above| Some(rebased(&real, above, self.origins.get(above)?)));
        moved.unwrap_or(real)
    }

    /// The origins of all that is edited or moved.
    pub(super) fn touched(&self) -> BTreeSet<&Path> {
        self.texts.keys().chain(self.origins.values()).map(PathBuf::as_path).collect()
    }

    /// Adds all of a finding's edits to this round, or none.
    pub(super) fn add(&mut self, finding: &Diagnostic) -> Result<(), Diagnostic> {
        if self.texts.len() + self.origins.len() + self.round.text_edits.len() + self.round.moves.len() >= INSTALL_FILES
        {
            return Err(too_many_files());
        }
        let admitted: Vec<_> = finding.edits.iter().map(|edit| self.admit(edit)).collect::<Result<_, _>>()?;
        for (edit, Admitted { path, text_edits, target }) in finding.edits.iter().zip(admitted) {
            // The switch may stand below the key that Copilot ignores.
            let wakes_keys =
                finding.code == DiagnosticCode::IgnoredKey && finding.fix_safety == Some(FixSafety::Unsafe);
            if wakes_keys || edit.mends_a_switch(finding.key.as_deref()) {
                self.switches.insert(self.origin_of(&path));
            }
            if !text_edits.is_empty() {
                self.round.text_edits.entry(path.clone()).or_default().extend(text_edits);
            }
            self.round.targets.extend(target.clone());
            self.round.moves.extend(target.map(|target| (path, target)));
        }
        self.fixed.push(finding.clone());
        Ok(())
    }

    fn admit(&mut self, edit: &FileEdit) -> Result<Admitted, Diagnostic> {
        let path = locate(&self.tree, &edit.path);
        refuse_read_only(&self.origin_of(&path))?;
        let text_edits = self.admit_text_edits(&path, edit)?;
        let target = edit.move_to.as_ref().map(|target| self.admit_move(&path, target)).transpose()?;
        Ok(Admitted { path, text_edits, target })
    }

    fn admit_text_edits(&mut self, path: &Path, edit: &FileEdit) -> Result<Vec<TextEdit>, Diagnostic> {
        if edit.text_edits.is_empty() {
            return Ok(Vec::new());
        }
        if self.round.texts.get(path).is_none_or(|(_, hash)| *hash != edit.based_on) {
            let text = self.text(path).map_err(refusal_of)?;
            edited_text(edit, Some(text.as_bytes()))?;
            self.round.texts.insert(path.into(), (text, edit.based_on.clone()));
        }
        let text = &self.round.texts[path].0;
        edit.pieces(text).map_err(refusal_of)?;
        let earlier = self.round.text_edits.get(path).map_or(&[][..], Vec::as_slice);
        // Two findings may share one repair.
        let new: Vec<_> = edit.text_edits.iter().filter(|new| !earlier.contains(new)).cloned().collect();
        let clashes = new.iter().any(|new| earlier.iter().any(|other| clash(new, other, text)));
        if clashes { Err(waits()) } else { Ok(new) }
    }

    fn admit_move(&self, path: &Path, target: &Path) -> Result<PathBuf, Diagnostic> {
        // Where letter case does not count, the real path of `SKILL.md` is that of `skill.md`.
        let folder = locate(&self.tree, target.parent().unwrap_or(target));
        let target = folder.join(target.file_name().unwrap_or_default());
        if self.round.moves.get(path) == Some(&target) {
            return Ok(target);
        }
        if self.tree.kind(path).is_err() {
            return Err(Diagnostic::error(DiagnosticCode::MissingPath, "it is gone").in_file(path));
        }
        let Round { moves, targets, .. } = &self.round;
        let is_in_motion = |one: &Path| {
            let next =
                [moves.range(one.to_owned()..).next().map(|(from, _)| from), targets.range(one.to_owned()..).next()];
            one.ancestors().any(|above| moves.contains_key(above) || targets.contains(above))
                || next.into_iter().flatten().any(|other| other.starts_with(one))
        };
        if is_in_motion(path) || is_in_motion(&target) {
            return Err(waits());
        }
        refuse_taken(&self.tree, &target, path)?;
        refuse_opening(&self.origin_of(path), &target)?;
        refuse_read_only(&target)?;
        let inside =
            files_below(&self.tree, path, INSTALL_FILES).map_err(|error| refusal_of(Error::io(path, &error)))?;
        for (file, _) in inside {
            refuse_read_only(&self.origin_of(&file))?;
            self.tree.read(&file, FILE_BYTES).map_err(|error| refusal_of(Error::io(&file, &error)))?;
        }
        Ok(target)
    }

    /// Makes the fixes of this round in the tree.
    pub(super) fn end_round(&mut self) -> Result<()> {
        let Round { text_edits, moves, .. } = std::mem::take(&mut self.round);
        text_edits.into_iter().try_for_each(|(path, edits)| self.edit_text(&path, edits))?;
        // What has a move of its own does not follow its folder.
        moves.into_iter().rev().try_for_each(|(from, to)| self.move_files(&from, to))
    }

    fn edit_text(&mut self, path: &Path, mut text_edits: Vec<TextEdit>) -> Result<()> {
        text_edits.sort_by_key(|edit| (edit.span.start.offset, edit.span.end.offset));
        let (origin, old) = (self.origin_of(path), self.text(path)?);
        let edit = FileEdit { text_edits, ..FileEdit::replacing(&origin, &old, []) };
        let new = edit.apply_to(&old)?;
        self.tree.write_planned(path, new.as_bytes(), self.tree.is_executable(path));
        let whole = |first: String| {
            let edit = FileEdit::replacing(&origin, &first, [(0..first.len(), new)]);
            (first, edit)
        };
        let entry = self.texts.remove(&origin).map_or((old, edit), |(first, _)| whole(first));
        self.texts.insert(origin, entry);
        Ok(())
    }

    fn move_files(&mut self, from: &Path, to: PathBuf) -> Result<()> {
        let origin = self.origin_of(from);
        let mut moved = Vec::new();
        for (file, _) in files_below(&self.tree, from, INSTALL_FILES).map_err(|error| Error::io(from, &error))? {
            let bytes = self.tree.read(&file, FILE_BYTES).map_err(|error| Error::io(&file, &error))?;
            moved.push((rebased(&file, from, &to), bytes, self.tree.is_executable(&file)));
        }
        self.tree.remove(from);
        moved.iter().for_each(|(path, bytes, is_executable)| self.tree.write_planned(path, bytes, *is_executable));
        let earlier = self.origins.range(from.to_owned()..).take_while(|(path, _)| path.starts_with(from));
        for path in Vec::from_iter(earlier.map(|(path, _)| path.clone())) {
            let origin = self.origins.remove(&path);
            self.origins.extend(origin.map(|origin| (rebased(&path, from, &to), origin)));
        }
        self.origins.insert(to, origin);
        Ok(())
    }

    /// What makes the first tree into the last.
    pub(super) fn edits(&self) -> Vec<FileEdit> {
        let moves = self.origins.iter().map(|(to, from)| FileEdit::moving(from, to));
        self.texts.values().map(|(_, edit)| edit.clone()).chain(moves).collect()
    }

    /// A file that does not exist counts as empty.
    fn text(&self, path: &Path) -> Result<String> {
        match self.tree.read(path, FILE_BYTES) {
            Ok(bytes) => String::from_utf8(bytes).map_err(|_| Error::invalid("the file is not UTF-8").at(path)),
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(String::new()),
            Err(error) => Err(Error::io(path, &error)),
        }
    }
}

/// `path`, which is `from` or lies in it, once that has moved to `to`.
pub(super) fn rebased(path: &Path, from: &Path, to: &Path) -> PathBuf {
    to.iter().chain(path.iter().skip(from.iter().count())).collect()
}

/// Edits that only meet clash too, since each was worked out with the other's text beside it. So do two that give
/// different words one name, which may make a key stand twice.
fn clash(one: &TextEdit, other: &TextEdit, text: &str) -> bool {
    let old = |edit: &TextEdit| text.get(edit.span.start.offset as usize..edit.span.end.offset as usize);
    let meet = one.span.start.offset <= other.span.end.offset && other.span.start.offset <= one.span.end.offset;
    meet || (one.new_text == other.new_text && one.new_text.contains(char::is_alphabetic) && old(one) != old(other))
}

/// A file that only its owner can reach must not move to where others can.
fn refuse_opening(from: &Path, to: &Path) -> Result<(), Diagnostic> {
    /// The bits of a folder's mode that let the group and others in.
    const LETS_IN: u32 = 0o011;
    let shared = from.ancestors().skip(1).find(|folder| to.starts_with(folder)).unwrap_or(from);
    let lets_in = |path: &Path| {
        let folders = path.ancestors().skip(1).take_while(|folder| folder.starts_with(shared));
        folders.filter_map(mode_of_folder).fold(LETS_IN, |all, mode| all & mode)
    };
    let why = "it would take a file out of a private folder";
    if lets_in(to) & !lets_in(from) == 0 { Ok(()) } else { Err(Diagnostic::warning(DiagnosticCode::RejectedPath, why)) }
}

fn waits() -> Diagnostic {
    Diagnostic::info(DiagnosticCode::Shadowed, "it overlaps another").with_fix("Look for findings again afterwards.")
}
