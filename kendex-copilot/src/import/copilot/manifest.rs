//! The manifest of a folder that is a plugin, or is to become one.

use super::Source;
use crate::import::Importer;
use crate::import::table::Read;
use crate::locations::{self, ConfigKind, Scope};
use crate::model::{PluginManifest, agent_plugins, parse_plugin_manifest};
use crate::render::{DeclarationKind, PLACE_KEYS};
use crate::scope::MANIFEST;
use crate::{Diagnostic, DiagnosticCode, Severity, Value, limits};

/// Takes what describes the plugin. Where its parts lie is for the install to say.
pub(super) fn read(importer: &mut Importer, source: &Source) -> Read<()> {
    let mut paths = locations::of(ConfigKind::Plugin, Scope::Plugin).filter_map(|file| source.existing(file.path));
    let Some(path) = paths.next() else { return Ok(()) };
    let outcome = importer.text(&path, Some(&source.bound), limits::DEFINITION_BYTES).and_then(|text| {
        let parsed = parse_plugin_manifest(&text);
        let Some(manifest) = parsed.value else {
            let cause = parsed.diagnostics.into_iter().find(|found| found.severity == Severity::Error);
            let cause = cause.unwrap_or_else(|| Diagnostic::error(DiagnosticCode::InvalidJson, "Copilot ignores it"));
            return Err(cause.in_file(&path).fixed_by(None));
        };
        importer.warn(unfollowed_keys(&manifest).map(|found| found.in_file(&path)));
        importer.declarations.manifest = Some(description_of(manifest));
        Ok(())
    });
    importer.note_source(DeclarationKind::Manifest, MANIFEST, &path);
    importer.settle(DeclarationKind::Manifest, MANIFEST, outcome)
}

fn description_of(manifest: PluginManifest) -> PluginManifest {
    let PluginManifest { name, version, description, extra, schema, .. } = manifest;
    let extra = extra.iter().filter(|(key, _)| !PLACE_KEYS.contains(key)).map(|(key, value)| (key, value.clone()));
    let schema = schema.filter(|schema| agent_plugins::version(schema).is_none());
    PluginManifest { schema, name, version, description, extra: extra.collect(), ..PluginManifest::default() }
}

/// A warning for each key that holds a part, or names a place for one, which the importer does not look at.
fn unfollowed_keys(manifest: &PluginManifest) -> impl Iterator<Item = Diagnostic> + use<> {
    let keys = manifest.to_map();
    let is_read_anyway = |key: &str, place: &Value| {
        let top = place.as_str().and_then(|path| path.trim_start_matches("./").split('/').next());
        top.is_some_and(|top| {
            top == key || ["hooks.json", ".mcp.json", "mcp.json", "lsp.json", ".lsp.json"].contains(&top)
        })
    };
    let is_unfollowed = |key: &&str| match keys.get(key) {
        Some(Value::List(places)) => !places.iter().all(|place| is_read_anyway(key, place)),
        place => place.is_some_and(|place| !is_read_anyway(key, place)),
    };
    let has_own_layout = manifest.schema.as_deref().and_then(agent_plugins::version).is_some();
    let unfollowed =
        Vec::from_iter(PLACE_KEYS.into_iter().filter(is_unfollowed).chain(has_own_layout.then_some("$schema")));
    unfollowed.into_iter().map(|key| {
        let message = format!("only the usual folders are read, so what `{key}` puts elsewhere is not installed");
        Diagnostic::warning(DiagnosticCode::IgnoredKey, message).with_fix("Move those parts to their usual places.")
    })
}
