//! Hook files.

use std::path::Path;

use serde::de::IgnoredAny;

use super::{HOOKS, is_utf8, judge, nothing_to_load};
use crate::diagnostic::Findings;
use crate::locations::Layout;
use crate::model::hooks::{self, HookPlace};
use crate::model::{HookFile, Hooks};
use crate::render::output::{Parts, Warnings, switched};
use crate::render::plugin;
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
    let hook_files = Vec::from_iter(item.files.iter().filter(|file| is_hook_file(file)));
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
        let read = judge(file, rules, warnings, |text, parsing| hooks::read_file(text, place, parsing))?;
        documents.push((file.path.as_str(), read.file));
    }
    if scope == InstallScope::Plugin {
        return in_plugin(item, documents, warnings);
    }
    let placed =
        |file: &&InstallFile| InstallFile { path: switched(scope.place(&file.path), item.enabled), ..(*file).clone() };
    Ok(Parts::of(hook_files.iter().map(placed).collect(), None))
}

/// A plugin has one hook file, so the hook's own become entries in it.
fn in_plugin(
    item: &NativeDeclaration,
    documents: Vec<(&str, HookFile)>,
    warnings: &mut Warnings,
) -> Result<Parts, Diagnostic> {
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
        all.events.append(&mut document.hooks.events);
    }
    Ok(Parts::of(Vec::new(), plugin::hook_entries(&item.name, all)?.filter(|_| item.enabled)))
}
