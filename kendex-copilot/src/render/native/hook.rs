//! Hook files with their scripts.

use std::path::Path;

use serde::de::IgnoredAny;

use super::{HOOKS, check_plugin_paths, is_utf8, judge, nothing_to_load};
use crate::diagnostic::Findings;
use crate::locations::Layout;
use crate::model::hooks::{self, HookPlace};
use crate::model::{HookFile, Hooks};
use crate::render::output::{Parts, Warnings, switched};
use crate::render::plugin::{self, ShippedFiles};
use crate::render::{InstallFile, InstallScope, NativeDeclaration};
use crate::rules::Rules;
use crate::{Diagnostic, DiagnosticCode, HookEvent};

/// Whether this is meant as a hook file, rather than as a script or its data.
pub(crate) fn is_hook_file(file: &InstallFile) -> bool {
    if !(file.path.starts_with(HOOKS) && Layout::HookFiles.accepts(&file.path)) {
        return false;
    }
    let text = file.lossy_text();
    !hooks::skip_other_json(&text, Path::new(&file.path), &mut Findings::new(&text, None))
        && !is_data(&file.path, &text)
}

/// Sound JSON of any shape, such as a guard's list of patterns, in which nothing speaks of hooks.
fn is_data(path: &str, text: &str) -> bool {
    let lower_case = String::from_iter(text.split_whitespace()).to_ascii_lowercase();
    let mut keys = HookEvent::all_keys().chain(["hooks", "bash"]);
    !path.rsplit('/').next().is_some_and(|name| name.contains("hook"))
        && !keys.any(|key| lower_case.contains(&format!("\"{}\":", key.to_ascii_lowercase())))
        && serde_json::from_str::<IgnoredAny>(text).is_ok()
}

pub(super) fn parts(
    item: &NativeDeclaration,
    scope: InstallScope,
    rules: Rules,
    warnings: &mut Warnings,
) -> Result<Parts, Diagnostic> {
    let (hook_files, others): (Vec<_>, Vec<_>) = item.files.iter().partition(|file| is_hook_file(file));
    if hook_files.is_empty() {
        return Err(nothing_to_load(item));
    }
    let place = if scope == InstallScope::Plugin { HookPlace::Strict } else { HookPlace::File };
    let mut documents = Vec::new();
    for file in &hook_files {
        // cases/plugins/not-utf8
        if scope == InstallScope::Plugin && !is_utf8(file) {
            let message = "the file is not UTF-8, as a plugin's hooks must be";
            return Err(Diagnostic::error(DiagnosticCode::InvalidEncoding, message).in_file(&file.path));
        }
        check_plugin_paths(&file.content, scope).map_err(|cause| cause.in_file(&file.path))?;
        let read = judge(file, rules, warnings, |text, parsing| hooks::read_file(text, place, parsing))?;
        documents.push((file.path.as_str(), read.file));
    }
    if scope == InstallScope::Plugin {
        return in_plugin(item, documents, &others, warnings);
    }
    if scope == InstallScope::Global {
        warnings.extend(hook_files.iter().find_map(|file| tied_to_a_project(file, &others)));
    }
    let placed =
        |file: &InstallFile, is_on| InstallFile { path: switched(scope.place(&file.path), is_on), ..file.clone() };
    let hook_files = hook_files.iter().map(|file| placed(file, item.enabled));
    Ok(Parts::of(hook_files.chain(others.iter().map(|file| placed(file, true))).collect(), None))
}

/// A plugin has one hook file, so the hook's own become entries in it.
fn in_plugin(
    item: &NativeDeclaration,
    documents: Vec<(&str, HookFile)>,
    others: &[&InstallFile],
    warnings: &mut Warnings,
) -> Result<Parts, Diagnostic> {
    let mut shipped = ShippedFiles::new(others.iter().map(|file| file.path.as_str()));
    let mut all = Hooks::default();
    for (path, mut document) in documents {
        if document.disable_all_hooks == Some(true) {
            let message = "`disableAllHooks` switches this file's hooks off, so the plugin does not get them";
            warnings.push(Diagnostic::info(DiagnosticCode::Disabled, message).in_file(path));
            continue;
        }
        for (key, _) in document.hooks.extra.iter() {
            let message = format!("Copilot runs nothing under {key:.100?}, so the plugin does not get it");
            warnings.push(Diagnostic::warning(DiagnosticCode::UnknownEvent, message).in_file(path));
        }
        let folder = path.rsplit_once('/').map_or(HOOKS, |(folder, _)| folder);
        for entry in document.hooks.events.iter_mut().flat_map(|list| &mut list.entries) {
            shipped.move_into_plugin(entry, folder);
        }
        all.events.append(&mut document.hooks.events);
    }
    let copy = |file: &&InstallFile| InstallFile {
        executable: file.executable || shipped.programs.contains(&file.path),
        ..(*file).clone()
    };
    let entry = plugin::hook_entries(&item.name, all)?.filter(|_| item.enabled);
    Ok(Parts::of(others.iter().map(copy).collect(), entry))
}

/// The warning for a user's hook that looks for its script in the project, where it was not installed.
fn tied_to_a_project(hook_file: &InstallFile, others: &[&InstallFile]) -> Option<Diagnostic> {
    let mut in_project = others.iter().map(|file| InstallScope::Project.place(&file.path));
    let script = in_project.find(|path| hook_file.content.contains(path))?;
    let message = format!("the hook runs {script}, so it fails in every project that has no such file");
    let warning = Diagnostic::warning(DiagnosticCode::HookCannotRun, message).in_file(&hook_file.path);
    Some(warning.with_fix("Start the path with `$COPILOT_HOOK_DIR/`, the folder of the hook's own file."))
}
