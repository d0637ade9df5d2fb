//! A folder of Copilot's own files: a `.github`, a user's config folder, a plugin, or a collection laid out like them.

mod definitions;
mod hooks;
mod manifest;
mod servers;
mod support;

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use super::importer::foreign;
use super::table::Read;
use super::{Importer, prompts, unreadable};
use crate::files::{Disk, FileSystem};
use crate::locations::{self as at, PROJECT_FOLDER};
use crate::render::{DeclarationKind, InstallFile, NativeDeclaration, native};
use crate::{Diagnostic, DiagnosticCode};
use manifest::Manifest;

/// Files of Copilot's or for it that no declaration stands for.
const PASSED_OVER: [&str; 9] = [
    at::USER_SETTINGS.path,
    "copilot/settings.json",
    "allowed_models.txt",
    "chatmodes",
    at::AGENTS_FILE.path,
    at::CLAUDE_FILE.path,
    at::GEMINI_FILE.path,
    at::SHARED_SKILLS.path,
    at::CLAUDE_FOLDER,
];

/// For a usual folder such as `skills`, the paths that a plugin's manifest puts in its place.
type Places = HashMap<&'static str, BTreeSet<String>>;

struct Source {
    /// The real folder that the caller named. No link may lead out of it.
    bound: PathBuf,
    /// The folder that holds `agents` and its siblings.
    base: PathBuf,
    listed: Places,
}

impl Source {
    /// `relative` has `/` between its parts.
    fn path(&self, relative: &str) -> PathBuf {
        relative.split('/').fold(self.base.clone(), |path, part| path.join(part))
    }

    /// The path, if anything is there. A link to nothing counts, so that it is reported rather than taken for nothing.
    fn existing(&self, relative: &str) -> Option<PathBuf> {
        Some(self.path(relative)).filter(|path| path.symlink_metadata().is_ok())
    }

    /// Declares one item, whose main file is at `path`.
    fn add(
        importer: &mut Importer,
        kind: DeclarationKind,
        name: &str,
        path: &Path,
        files: Read<Vec<InstallFile>>,
    ) -> Read<()> {
        let outcome = files.map(|files| importer.declarations.native.push(NativeDeclaration::new(kind, name, files)));
        importer.note_source(kind, name, path);
        importer.settle(kind, name, outcome)
    }
}

pub(super) fn read(importer: &mut Importer, path: &Path) -> Read<()> {
    let bound = Disk.canonicalize(path).map_err(|error| unreadable(path, &error))?;
    let nothing_here =
        || foreign(path, "Copilot's files, in folders such as `agents`, `skills` and `instructions`", "");
    if !bound.is_dir() {
        return Err(nothing_here());
    }
    let manifest = Manifest::find(importer, &bound);
    let listed = manifest.as_ref().map(Manifest::listed_places).unwrap_or_default();
    let top = Source { base: bound.clone(), bound: bound.clone(), listed };
    let of_project = Source { base: bound.join(PROJECT_FOLDER), bound, listed: Places::new() };
    let (mut source, mut loose) = (&top, read_folders(importer, &top)?);
    if has_items(importer) {
        report_second_set(importer, &of_project);
    } else if of_project.base.is_dir() {
        // It is a project, whose own `hooks` or `commands` have nothing to do with Copilot.
        *importer = Importer::default();
        (source, loose) = (&of_project, read_folders(importer, &of_project)?);
        report_passed_over(importer, &of_project);
    }
    if !has_items(importer) {
        definitions::read_lone_skill(importer, &top)?;
    }
    servers::read(importer, &top)?;
    if !has_items(importer) {
        return Err(nothing_here());
    }
    support::add(importer, source, loose)?;
    manifest.map(|manifest| manifest.declare(importer)).transpose()?;
    report_passed_over(importer, &top);
    Ok(())
}

/// Gives the files of the hooks folder that are in no hook's own folder.
fn read_folders(importer: &mut Importer, source: &Source) -> Read<Vec<InstallFile>> {
    definitions::read(importer, source)?;
    let loose = hooks::read(importer, source)?;
    if let Some(folder) = source.existing(prompts::FOLDER) {
        prompts::read_folder(importer, &source.bound, &folder)?;
    }
    Ok(loose)
}

fn has_items(importer: &Importer) -> bool {
    let declared = &importer.declarations;
    !(declared.native.is_empty() && declared.skills.is_empty() && declared.unusable.is_empty())
}

/// A collection's own `.github` is for those who work on the collection.
fn report_second_set(importer: &mut Importer, of_project: &Source) {
    let mut parts = [native::AGENTS, native::SKILLS, native::INSTRUCTIONS, native::HOOKS, prompts::FOLDER].into_iter();
    if parts.any(|part| of_project.existing(part).is_some()) || of_project.existing(native::MAIN_INSTRUCTIONS).is_some()
    {
        let message = "the folder has items of its own, so those in its `.github` are passed over";
        let note = Diagnostic::info(DiagnosticCode::UnreadFile, message).in_file(&of_project.base);
        importer.warn([note.with_fix("To install them, read `.github` itself.")]);
    }
}

fn report_passed_over(importer: &mut Importer, source: &Source) {
    let message = "the format `copilot` has no item for this, so it is passed over";
    let present = PASSED_OVER.into_iter().filter_map(|relative| source.existing(relative));
    importer.warn(present.map(|path| Diagnostic::info(DiagnosticCode::Unsupported, message).in_file(path)));
}
