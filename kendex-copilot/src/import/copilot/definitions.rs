//! The items that are one file, and those that are one folder.

use std::collections::{BTreeSet, HashSet};
use std::path::Path;

use super::Source;
use crate::import::Importer;
use crate::import::folder::{Found, Shipper, walk};
use crate::import::table::Read;
use crate::locations::{EXTENSION_FILES, Layout, SKILL_FILE, is_notes};
use crate::render::{DeclarationKind, InstallFile, native};
use crate::syntax::frontmatter::{self, Frontmatter};
use crate::{Diagnostic, DiagnosticCode};

pub(super) fn read(importer: &mut Importer, source: &Source) -> Read<()> {
    read_files(importer, source, DeclarationKind::Agent, native::AGENTS, Layout::Agents)?;
    read_bundles(importer, source, DeclarationKind::Skill, native::SKILLS, &[SKILL_FILE])?;
    read_files(importer, source, DeclarationKind::Instructions, native::INSTRUCTIONS, Layout::Instructions)?;
    if let Some(path) = source.existing(native::MAIN_INSTRUCTIONS) {
        let found = Found { relative: native::MAIN_INSTRUCTIONS.into(), path, is_folder: false };
        read_file(importer, source, DeclarationKind::Instructions, &found, Layout::File)?;
    }
    read_files(importer, source, DeclarationKind::Command, native::COMMANDS, Layout::Commands)?;
    read_bundles(importer, source, DeclarationKind::Extension, native::EXTENSIONS, &EXTENSION_FILES)
}

/// A folder with no other items may itself be a skill (cases/plugins/commands-and-root-skill).
pub(super) fn read_lone_skill(importer: &mut Importer, source: &Source) -> Read<()> {
    let Some(main) = source.existing(SKILL_FILE) else { return Ok(()) };
    let name = source.base.file_name().unwrap_or_default().to_string_lossy();
    let files =
        Shipper::new(&source.bound, &main).folder(importer, &source.base, &format!("{}/{name}/", native::SKILLS));
    Source::add(importer, DeclarationKind::Skill, &name, &main, files)
}

/// What lies in one of the source's usual folders, or in the places that its manifest lists for that.
/// `is_item` says of a subfolder that it is not to be searched.
fn entries(
    importer: &mut Importer,
    source: &Source,
    folder: &str,
    is_item: impl Fn(&Found) -> bool,
) -> Read<Vec<Found>> {
    let (mut entries, usual) = (Vec::new(), BTreeSet::from([folder.to_owned()]));
    for place in source.listed.get(folder).unwrap_or(&usual) {
        let Some(path) = source.existing(place) else {
            let missing =
                Diagnostic::warning(DiagnosticCode::MissingPath, "the manifest lists this, and it is not there");
            importer.warn((place != folder).then(|| missing.in_file(source.path(place))));
            continue;
        };
        let is_in_usual = Path::new(place).starts_with(folder);
        let name = place.rsplit('/').next().unwrap_or(place);
        let relative = if is_in_usual { place.clone() } else { format!("{folder}/{name}") };
        let listed = Found { relative, is_folder: path.is_dir(), path };
        if place != folder && (!listed.is_folder || is_item(&listed)) {
            entries.push(listed);
            continue;
        }
        let prefix = format!("{}/", if is_in_usual { place } else { folder });
        walk(importer, &source.bound, &listed.path, &prefix, &mut |_, found| {
            // cases/agents/hidden-skipped, cases/skills/file-basics
            if found.name().starts_with('.') && folder != native::INSTRUCTIONS {
                return Ok(false);
            }
            let is_searched = found.is_folder && !is_item(&found);
            entries.extend((!is_searched).then_some(found));
            Ok(is_searched)
        })?;
    }
    // A list may name a folder, and an item in it too.
    let mut seen = HashSet::new();
    entries.retain(|found| seen.insert(found.path.clone()));
    Ok(entries)
}

fn read_files(
    importer: &mut Importer,
    source: &Source,
    kind: DeclarationKind,
    folder: &str,
    layout: Layout,
) -> Read<()> {
    entries(importer, source, folder, |_| false)?
        .iter()
        .try_for_each(|found| read_file(importer, source, kind, found, layout))
}

fn read_file(
    importer: &mut Importer,
    source: &Source,
    kind: DeclarationKind,
    found: &Found,
    layout: Layout,
) -> Read<()> {
    let Some(name) = native::name_of(kind, &found.relative) else {
        importer.warn([passed_over(found, layout)]);
        return Ok(());
    };
    let read = importer.bytes(&found.path, Some(&source.bound), layout.size_limit());
    let file = read.map(|bytes| InstallFile::new(&found.relative, bytes));
    if kind == DeclarationKind::Agent && file.as_ref().is_ok_and(is_prose_among_agents) {
        importer.warn([notes_file(&found.path)]);
        return Ok(());
    }
    Source::add(importer, kind, &name, &found.path, file.map(|file| vec![file]))
}

/// An empty file may be an agent that was cut short, and so is not.
fn is_prose_among_agents(file: &InstallFile) -> bool {
    let has_no_frontmatter = || Frontmatter::find(&file.content).is_err_and(|fault| frontmatter::is_absent(&fault));
    !file.path.ends_with(".agent.md") && !file.base64 && !file.content.trim().is_empty() && has_no_frontmatter()
}

/// The topmost folders that hold one of the `main_files` (cases/skills/nesting-any-depth).
fn read_bundles(
    importer: &mut Importer,
    source: &Source,
    kind: DeclarationKind,
    folder: &str,
    main_files: &[&str],
) -> Read<()> {
    let main_file = |bundle: &Found| {
        main_files.iter().map(|name| bundle.path.join(name)).find(|path| path.symlink_metadata().is_ok())
    };
    let layout = if kind == DeclarationKind::Skill { Layout::Bundles } else { Layout::WholeFolder };
    for found in entries(importer, source, folder, |found| main_file(found).is_some())? {
        let Some(main) = main_file(&found).filter(|_| found.is_folder) else {
            importer.warn([passed_over(&found, layout)]);
            continue;
        };
        let files = Shipper::new(&source.bound, &main).folder(importer, &found.path, &format!("{}/", found.relative));
        Source::add(importer, kind, &found.relative[folder.len() + 1..], &main, files)?;
    }
    Ok(())
}

fn passed_over(found: &Found, layout: Layout) -> Diagnostic {
    let depth = found.relative.matches('/').count().saturating_sub(1);
    match layout.near_miss(found.name(), depth).filter(|_| !is_notes(found.name())) {
        None => notes_file(&found.path),
        Some(fix) => {
            let message = "Copilot would not read a file of this name here, so it is not installed";
            Diagnostic::warning(DiagnosticCode::UnreadFile, message).in_file(&found.path).with_fix(fix)
        }
    }
}

pub(super) fn notes_file(path: &Path) -> Diagnostic {
    Diagnostic::info(DiagnosticCode::NotesFile, "the file is no item and belongs to none, so it is passed over")
        .in_file(path)
}
