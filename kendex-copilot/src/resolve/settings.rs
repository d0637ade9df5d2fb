//! The settings layers as they are found on disk.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::reader::Reader;
use super::roots::Places;
use super::trust::{Gates, above_trusted_folder, report_if_untrusted};
use crate::diagnostic::quoted;
use crate::model::config::{self, Config};
use crate::model::hooks::{self, PlacedHook};
use crate::model::settings::{LayerFile, SandboxSettings, merge_layers, read_layer_under};
use crate::model::{MergedSetting, SettingPart, SettingsLayer};
use crate::paths::below;
use crate::rules::Rules;
use crate::text::Text;
use crate::{Diagnostic, DiagnosticCode, Map, Reason};

const REPOSITORY_LAYERS: [SettingsLayer; 4] =
    [SettingsLayer::ClaudeShared, SettingsLayer::ClaudeLocal, SettingsLayer::Shared, SettingsLayer::Local];

pub(super) struct Layer {
    pub(super) path: PathBuf,
    pub(super) layer: SettingsLayer,
    /// For a file that Copilot ignores, the hooks that are lost with it.
    pub(super) file: Result<LayerFile, Vec<PlacedHook>>,
}

impl Layer {
    /// `replaced` are keys whose values another file replaces before they are checked.
    fn read(reader: &mut Reader<'_>, folder: &Path, layer: SettingsLayer, replaced: &[&str]) -> Option<Self> {
        let path = below(folder, layer.relative_path());
        let text = reader.text(&path)?.ok()?;
        Some(Self::from_text(reader, &text, path, layer, replaced))
    }

    fn from_text(reader: &mut Reader<'_>, text: &Text, path: PathBuf, layer: SettingsLayer, replaced: &[&str]) -> Self {
        let file =
            reader.parse_text(text, Some(&path), |text, parsing| read_layer_under(replaced, text, layer, parsing));
        Self { path, layer, file: file.map_err(|reason| hooks::lost_with(text, &reason)) }
    }

    pub(super) fn of_repository(reader: &mut Reader<'_>, places: &Places, root: &Path) -> Vec<Self> {
        let mut layers = Vec::new();
        for layer in REPOSITORY_LAYERS {
            let path = below(root, layer.relative_path());
            if !places.is_claudes_own(root, layer.relative_path()) {
                layers.extend(Self::read(reader, root, layer, &[]));
            } else if reader.exists(&path) {
                let message =
                    "Copilot does not read Claude's personal settings, even where the home folder is the project";
                let fix = "If it is meant for the CLI, move it to `~/.copilot/settings.json`.";
                reader.report(Diagnostic::info(DiagnosticCode::UnreadFile, message).in_file(path).with_fix(fix));
            }
        }
        layers
    }

    fn valid(&self) -> Option<(&Path, &LayerFile)> {
        Some((&self.path, self.file.as_ref().ok()?))
    }

    pub(super) fn hooks(&self) -> &[PlacedHook] {
        self.file.as_ref().map_or_else(|lost| lost, |file| &file.hooks)
    }

    /// `disableAllHooks`, if this file sets it: the reason where it is true.
    pub(super) fn hook_switch(&self) -> Option<Option<Reason>> {
        let file = self.file.as_ref().ok()?;
        let span = file.key_spans().find(|(key, _)| *key == "disableAllHooks").map(|(_, span)| span);
        Some(file.settings.disable_all_hooks?.then(|| all_hooks_off(&self.path).at(span)))
    }
}

pub(super) fn all_hooks_off(path: &Path) -> Reason {
    Reason::new(DiagnosticCode::Disabled, "`disableAllHooks` is true").in_file(path).by_key("disableAllHooks")
}

/// `config.json`, and the user's layers.
pub(super) fn read_user_files(reader: &mut Reader<'_>, places: &Places, rules: Rules) -> (Config, Vec<Layer>) {
    let Some(folder) = &places.roots.config_folder else { return Default::default() };
    let (config, legacy) = read_config(reader, folder, rules).unzip();
    let replaced =
        legacy.as_ref().and_then(Layer::valid).map(|(_, file)| file.replacing_keys(rules)).unwrap_or_default();
    let mut layers: Vec<_> =
        Layer::read(reader, folder, SettingsLayer::User, &replaced).into_iter().chain(legacy).collect();
    // The old CLI joins the two files, so a fault in either costs both
    // (cases/settings/legacy-config-beside-void-settings-in-1-0-92).
    if rules.legacy_config && layers.iter().any(|layer| layer.file.is_err()) {
        layers.retain(|layer| layer.file.is_err());
    }
    (config.unwrap_or_default(), layers)
}

fn read_config(reader: &mut Reader<'_>, folder: &Path, rules: Rules) -> Option<(Config, Layer)> {
    let path = folder.join(SettingsLayer::LegacyConfig.relative_path());
    let text = reader.text(&path)?.ok()?;
    let config = reader.parse_text(&text, Some(&path), |text, parsing| config::read(text, &mut parsing.findings))?;
    let layer = reader.reporting_if(rules.legacy_config, |reader| {
        Layer::from_text(reader, &text, path, SettingsLayer::LegacyConfig, &[])
    });
    Some((config, layer))
}

pub(super) struct SettingsView {
    pub(super) user_layers: Vec<Layer>,
    pub(super) repository_layers: Vec<Layer>,
    /// What applies.
    pub(super) effective: Map<MergedSetting>,
    /// The user's alone.
    pub(super) user: Map<MergedSetting>,
    /// What would apply with trust.
    pub(super) if_trusted: Map<MergedSetting>,
    /// The root's own, where the working folder's take their place.
    of_root: Option<Map<MergedSetting>>,
    /// Those of a working folder below the root, where its `disabledSkills` counts too.
    of_subfolder: Map<MergedSetting>,
}

impl SettingsView {
    pub(super) fn new(
        reader: &mut Reader<'_>,
        user_layers: Vec<Layer>,
        places: &Places,
        gates: &Gates,
        rules: Rules,
    ) -> Self {
        let repository_layers = Layer::of_repository(reader, places, &places.settings_root);
        let of_root = (places.settings_root != places.roots.root).then(|| read_passed_over_root(reader, places, rules));
        let mut remarks = Vec::new();
        let user = merge_layers(user_layers.iter().filter_map(Layer::valid), rules, &mut Vec::new());
        let if_trusted =
            merge_layers(user_layers.iter().chain(&repository_layers).filter_map(Layer::valid), rules, &mut remarks);
        remarks.into_iter().for_each(|remark| reader.report(remark));
        for (path, file) in repository_layers.iter().filter_map(Layer::valid) {
            report_gated_keys(reader, path, file, gates);
        }
        let effective = if gates.settings.is_none() { if_trusted.clone() } else { user.clone() };
        let of_subfolder = read_subfolder(reader, places, gates, rules).unwrap_or_default();
        Self { user_layers, repository_layers, effective, user, if_trusted, of_root, of_subfolder }
    }

    /// Only the user's files may set it.
    pub(super) fn sandbox(&self) -> SandboxSettings {
        let layer = self.user.get("sandbox").map(|setting| setting.layer);
        let file = self.user_layers.iter().filter_map(Layer::valid).find(|(_, file)| Some(file.layer) == layer);
        file.map(|(_, file)| file.sandbox.clone()).unwrap_or_default()
    }

    pub(super) fn disabled_skills(&self) -> Names<'_> {
        let mut names = Names::of(&self.of_subfolder, "disabledSkills");
        names.parts.extend(self.names("disabledSkills").parts);
        names
    }

    /// The settings that give the four discovery lists, which are always the root's
    /// (cases/flags/trust-folder-moves-the-root).
    pub(super) fn with_lists(&self) -> &Map<MergedSetting> {
        self.of_root.as_ref().unwrap_or(&self.if_trusted)
    }

    /// The items of a list that applies, by their text.
    pub(super) fn names(&self, key: &'static str) -> Names<'_> {
        Names::of(&self.effective, key)
    }
}

/// The root's settings under `--trust-folder` in a subfolder, of which only the four discovery lists count.
fn read_passed_over_root(reader: &mut Reader<'_>, places: &Places, rules: Rules) -> Map<MergedSetting> {
    let layers = Layer::of_repository(reader, places, &places.roots.root);
    for (path, file) in layers.iter().filter_map(Layer::valid) {
        for (_, span) in file.key_spans().filter(|(key, _)| !key.ends_with("Directories")) {
            let diagnostic = Diagnostic::warning(DiagnosticCode::IgnoredKey, above_trusted_folder().message);
            reader.report(diagnostic.in_file(path).at(span).with_fix("Start Copilot at the root."));
        }
    }
    merge_layers(layers.iter().filter_map(Layer::valid), rules, &mut Vec::new())
}

/// Only an interactive session under `COPILOT_ALLOW_ALL` reads them (cases/trust/allow-all-reads-subfolder-skills).
fn read_subfolder(reader: &mut Reader<'_>, places: &Places, gates: &Gates, rules: Rules) -> Option<Map<MergedSetting>> {
    let cwd = &places.roots.cwd;
    (rules.repository_session_keys && gates.trusts_everything() && *cwd != places.settings_root).then(|| {
        let layers = reader.reporting_if(false, |reader| Layer::of_repository(reader, places, cwd));
        merge_layers(layers.iter().filter_map(Layer::valid), rules, &mut Vec::new())
    })
}

/// Reports the keys of a repository's file that do not count for lack of trust, or of a git checkout.
fn report_gated_keys(reader: &mut Reader<'_>, path: &Path, file: &LayerFile, gates: &Gates) {
    for (key, span) in file.key_spans() {
        let gate = match key {
            "hooks" | "disableAllHooks" => &gates.hooks,
            "enabledPlugins" | "extraKnownMarketplaces" => &gates.plugin_hooks,
            _ => &gates.settings,
        };
        match gate {
            Some(outside_git) if outside_git.code == DiagnosticCode::UnreadFile => {
                let diagnostic = Diagnostic::warning(DiagnosticCode::IgnoredKey, &outside_git.message);
                let fix = "Run `git init`, or move the key to the user's settings.";
                reader.report(diagnostic.in_file(path).at(span).with_fix(fix));
            }
            _ => report_if_untrusted(reader, gate.as_ref(), path, "these settings"),
        }
    }
}

pub(super) fn parts<'a>(settings: &'a Map<MergedSetting>, key: &str) -> &'a [SettingPart] {
    settings.get(key).map_or(&[], |setting| &setting.parts)
}

/// A list of names from the settings.
pub(super) struct Names<'a> {
    key: &'static str,
    parts: HashMap<&'a str, &'a SettingPart>,
}

impl<'a> Names<'a> {
    pub(super) fn of(settings: &'a Map<MergedSetting>, key: &'static str) -> Self {
        let listed = parts(settings, key).iter().rev().filter_map(|part| Some((part.value.as_str()?, part)));
        Self { key, parts: listed.collect() }
    }

    pub(super) fn has(&self, name: &str) -> bool {
        self.parts.contains_key(name)
    }

    /// The reason, if this list switches the name off.
    pub(super) fn disables(&self, name: &str) -> Option<Reason> {
        let part = self.parts.get(name)?;
        let message = format!("`{}` lists {}", self.key, quoted(name));
        Some(Reason::new(DiagnosticCode::Disabled, message).in_file(&part.path).by_key(self.key).at(part.span))
    }
}
