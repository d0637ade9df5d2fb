//! What only a plugin needs: a manifest, and hooks as entries of its one hook file.

use super::InstallFile;
use super::output::{Parts, heed};
use crate::diagnostic::quoted;
use crate::locations::ROOT_MANIFEST;
use crate::model::hooks::{self, HookPlace, INSTALLED_AS};
use crate::model::keys::plugins::is_name;
use crate::model::{CommandHook, HookEntry, Hooks, Parsing, PluginManifest, agent_plugins};
use crate::model::{parse_plugin_manifest, write_plugin_manifest};
use crate::rules::Rules;
use crate::syntax::{Members, json};
use crate::{Diagnostic, DiagnosticCode, Map, Value};

/// The keys of a manifest that move a part away from the place to which an install writes it.
pub(crate) const PLACE_KEYS: [&str; 7] =
    ["skills", "commands", "agents", "hooks", "mcpServers", "lspServers", "extensions"];

pub(crate) fn manifest_parts(manifest: &PluginManifest) -> Parts {
    Parts::by(|warnings| {
        if !manifest.name.as_deref().is_some_and(is_name) {
            let refusal =
                Diagnostic::error(DiagnosticCode::InvalidName, "no marketplace could list the plugin's `name`");
            return Err(refusal.with_fix("Give it one of 1 to 64 letters, digits, `-` and `.`."));
        }
        let keys = manifest.to_map();
        let has_own_layout = manifest.schema.as_deref().and_then(agent_plugins::version).is_some();
        let moving_key = PLACE_KEYS.into_iter().find(|key| keys.get(key).is_some());
        if let Some(key) = moving_key.or(has_own_layout.then_some("$schema")) {
            let message = format!("with {} in the manifest, Copilot would not find what is installed", quoted(key));
            return Err(Diagnostic::error(DiagnosticCode::Unsupported, message).with_fix("Leave that key out."));
        }
        let text = write_plugin_manifest(manifest);
        heed(parse_plugin_manifest(&text).diagnostics, warnings)?;
        Ok(Parts::of(vec![InstallFile::new(ROOT_MANIFEST.path, text)], None))
    })
}

/// A plugin's hook would start in the plugin, and any other starts at the project's root
/// (tests/live/test_install_plugin.py, `test_a_plugins_script_hook_runs_in_the_project`).
pub(super) fn start_in_project(hook: &mut CommandHook) {
    hook.cwd.get_or_insert_with(|| ".".into());
}

/// The entries of the hook `name` by event, each marked as that hook's. `None` if it has none.
pub(super) fn hook_entries(name: &str, mut hooks: Hooks) -> Result<Option<Value>, Diagnostic> {
    // Events that Copilot does not know do nothing, and have been reported.
    hooks.extra = Map::new();
    hooks.events.retain(|list| !list.entries.is_empty());
    hooks.events.iter_mut().flat_map(|list| &mut list.entries).for_each(|entry| mark(entry, name));
    let events = Value::from(hooks.to_map());

    // One bad entry would cost the plugin all its hooks (cases/plugins/hook-file-faults).
    let text = hook_file_with(events.clone());
    let mut parsing = Parsing::new(&text, None, Rules::default());
    if hooks::read_file(&text, HookPlace::Strict, &mut parsing).is_err() {
        heed(parsing.findings.into_diagnostics(), &mut Vec::new())?;
    }
    Ok((!hooks.events.is_empty()).then_some(events))
}

pub(super) fn hook_file_with(events: Value) -> String {
    json::write(Members::default().with("version", 1).with("hooks", events).finish(&Map::new()))
}

fn mark(entry: &mut HookEntry, name: &str) {
    let extra = match entry {
        HookEntry::Command(hook) => &mut hook.extra,
        HookEntry::Http(hook) => &mut hook.extra,
        HookEntry::Prompt(hook) => &mut hook.extra,
        HookEntry::Group(group) => {
            group.hooks.iter_mut().for_each(|inner| mark(inner, name));
            &mut group.extra
        }
        HookEntry::Skipped(skipped) => match &mut skipped.value {
            Value::Map(keys) => keys,
            _ => return,
        },
    };
    extra.insert(INSTALLED_AS, name);
}
