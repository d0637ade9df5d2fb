//! Hook files. A subfolder with a hook file in it is one hook, whole. A hook file at the top is a hook of its own.

use std::path::PathBuf;

use super::Source;
use crate::import::Importer;
use crate::import::folder::{Found, Shipper, walk};
use crate::import::table::Read;
use crate::locations::{Layout, PLUGIN_HOOKS, PLUGIN_NESTED_HOOKS};
use crate::render::native::{HOOKS, is_hook_file};
use crate::render::{DeclarationKind, InstallFile};
use crate::{Diagnostic, DiagnosticCode};

struct Hook {
    name: String,
    /// Its first hook file.
    path: PathBuf,
    files: Vec<InstallFile>,
}

/// What lies in the hooks folder.
#[derive(Default)]
struct HooksFolder {
    hooks: Vec<Hook>,
    /// The files that are in no hook's own folder.
    loose: Vec<InstallFile>,
}

/// Gives the files that are in no hook's own folder.
pub(super) fn read(importer: &mut Importer, source: &Source) -> Read<Vec<InstallFile>> {
    let shipper =
        Shipper::new(&source.bound, &source.path(HOOKS)).needing(|file| file.executable || is_hook_file(file));
    let mut contents = HooksFolder::default();
    for found in top_entries(importer, source)? {
        contents.add(importer, source, &shipper, &found)?;
    }
    for Hook { name, path, files } in contents.hooks {
        Source::add(importer, DeclarationKind::Hook, &name, &path, Ok(files))?;
    }
    Ok(contents.loose)
}

fn top_entries(importer: &mut Importer, source: &Source) -> Read<Vec<Found>> {
    let mut entries = Vec::new();
    if let Some(folder) = source.existing(HOOKS) {
        walk(importer, &source.bound, &folder, &format!("{HOOKS}/"), &mut |_, found| {
            entries.push(found);
            Ok(false)
        })?;
    }
    // A plugin's `hooks.json` is read in place of `hooks/hooks.json` (cases/plugins/hook-file-order).
    if let Some(path) = source.existing(PLUGIN_HOOKS.path) {
        for hidden in entries.extract_if(.., |found| found.relative == PLUGIN_NESTED_HOOKS.path) {
            let message = "Copilot reads a plugin's `hooks.json` in place of this file, so it is passed over";
            importer.warn([Diagnostic::warning(DiagnosticCode::Shadowed, message).in_file(hidden.path)]);
        }
        entries.push(Found { relative: PLUGIN_NESTED_HOOKS.path.into(), path, is_folder: false });
    }
    Ok(entries)
}

impl HooksFolder {
    /// A failure costs only its hook where it is plain which one that is. Any hook might need another file.
    fn add(&mut self, importer: &mut Importer, source: &Source, shipper: &Shipper, found: &Found) -> Read<()> {
        let (name, is_surely_a_hook, files) = if found.is_folder {
            let files = shipper.folder(importer, &found.path, &format!("{}/", found.relative));
            (found.name(), found.path.join(PLUGIN_HOOKS.path).exists(), files)
        } else {
            let name = found.name().strip_suffix(".json");
            (name.unwrap_or_default(), name.is_some(), shipper.file(importer, found).map(Vec::from_iter))
        };
        let files = match files {
            Err(cause) if is_surely_a_hook => return importer.settle(DeclarationKind::Hook, name, Err(cause)),
            files => files?,
        };
        let Some(first) = files.iter().find(|file| is_hook_file(file)) else {
            let fix = Layout::HookFiles.near_miss(found.name(), 0).filter(|_| !found.name().ends_with(".json"));
            let message = "Copilot reads no hooks from a file of this name";
            importer.warn(fix.map(|fix| {
                Diagnostic::warning(DiagnosticCode::UnreadFile, message).in_file(&found.path).with_fix(fix)
            }));
            self.loose.extend(files);
            return Ok(());
        };
        let path = if found.is_folder { source.path(&first.path) } else { found.path.clone() };
        self.hooks.push(Hook { name: name.into(), path, files });
        Ok(())
    }
}
