//! The manifest of a folder that is a plugin, or is to become one.

use std::path::{Component, Path, PathBuf};

use super::Places;
use crate::import::Importer;
use crate::import::table::Read;
use crate::locations::{self, ConfigKind, PROJECT_FOLDER, Scope};
use crate::model::plugin::{self, ManifestFile, NamedPaths};
use crate::model::{Parsed, PluginManifest, agent_plugins};
use crate::paths::{normalize, relative_text};
use crate::render::{DeclarationKind, PLACE_KEYS, native};
use crate::scope::MANIFEST;
use crate::{Diagnostic, DiagnosticCode, Severity, Value, limits};

pub(super) struct Manifest {
    path: PathBuf,
    file: Read<ManifestFile>,
}

impl Manifest {
    pub(super) fn find(importer: &mut Importer, folder: &Path) -> Option<Self> {
        let mut paths = locations::of(ConfigKind::Plugin, Scope::Plugin).map(|file| file.under(folder));
        let path = paths.find(|path| path.symlink_metadata().is_ok())?;
        let file = importer.text(&path, Some(folder), limits::DEFINITION_BYTES).and_then(|text| {
            let Parsed { value, diagnostics, .. } = Parsed::read(&text, plugin::read);
            value.ok_or_else(|| {
                let cause = diagnostics.into_iter().find(|found| found.severity == Severity::Error);
                let cause =
                    cause.unwrap_or_else(|| Diagnostic::error(DiagnosticCode::InvalidJson, "Copilot ignores it"));
                cause.in_file(&path).fixed_by(None)
            })
        });
        Some(Self { path, file })
    }

    /// By their usual folder, the places from which Copilot takes the items that the manifest lists.
    pub(super) fn listed_places(&self) -> Places {
        let Some(file) = self.file.as_ref().ok().filter(|file| file.agent_plugins_version().is_none()) else {
            return Places::new();
        };
        let kinds =
            [(native::SKILLS, &file.skills), (native::AGENTS, &file.agents), (native::COMMANDS, &file.commands)];
        let places_of = |(usual, named): (&'static str, &NamedPaths)| {
            let default = (!named.replace_default).then(|| Some(usual.to_owned()));
            let places = default.into_iter().chain(named.paths.iter().map(|path| within_plugin(path)));
            Some((usual, places.collect::<Option<_>>()?)).filter(|_| named.is_given)
        };
        kinds.into_iter().filter_map(places_of).collect()
    }

    /// Takes what describes the plugin. Where its parts are to lie is for the install to say.
    pub(super) fn declare(self, importer: &mut Importer) -> Read<()> {
        let followed = self.listed_places();
        let outcome = self.file.map(|ManifestFile { manifest, .. }| {
            importer.warn(unfollowed_keys(&manifest, &followed).map(|found| found.in_file(&self.path)));
            importer.declarations.manifest = Some(description_of(manifest));
        });
        importer.note_source(DeclarationKind::Manifest, MANIFEST, &self.path);
        importer.settle(DeclarationKind::Manifest, MANIFEST, outcome)
    }
}

/// With `/` between its parts. Nothing for the whole folder, for what lies outside it, and for `.github`, which is read
/// as a project's.
fn within_plugin(written: &str) -> Option<String> {
    let path = normalize(written);
    let is_plain = path.components().all(|part| matches!(part, Component::Normal(_)));
    relative_text(&path, Path::new("")).filter(|text| is_plain && !text.is_empty() && !path.starts_with(PROJECT_FOLDER))
}

fn description_of(manifest: PluginManifest) -> PluginManifest {
    let PluginManifest { name, version, description, extra, schema, .. } = manifest;
    let extra = extra.iter().filter(|(key, _)| !PLACE_KEYS.contains(key)).map(|(key, value)| (key, value.clone()));
    let schema = schema.filter(|schema| agent_plugins::version(schema).is_none());
    PluginManifest { schema, name, version, description, extra: extra.collect(), ..PluginManifest::default() }
}

/// A warning for each key that holds a part, or names a place for one, which the importer does not look at.
fn unfollowed_keys(manifest: &PluginManifest, followed: &Places) -> impl Iterator<Item = Diagnostic> + use<> {
    let keys = manifest.to_map();
    let is_read_anyway = |key: &str, place: &Value| {
        let top = place.as_str().and_then(|path| path.trim_start_matches("./").split('/').next());
        top.is_some_and(|top| {
            top == key || ["hooks.json", ".mcp.json", "mcp.json", "lsp.json", ".lsp.json"].contains(&top)
        })
    };
    let is_unfollowed = |key: &&str| match keys.get(key) {
        _ if followed.contains_key(key) => false,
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
