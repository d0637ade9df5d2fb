use std::collections::HashSet;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::SettingsLayer;
use super::keys::{Merge, REPOSITORY_KEYS};
use super::read::{LayerFile, ReadKey, read_layer_under};
use crate::diagnostic::debug_showing;
use crate::model::Parsing;
use crate::rules::Rules;
use crate::{CliVersion, Diagnostic, DiagnosticCode, Map, Mode, Span, Value};

/// A repository sets these for interactive sessions only.
const SESSION_KEYS: [&str; 2] = ["disabledSkills", "includeCoAuthoredBy"];

/// The text of one settings file.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct SettingsFile {
    /// Which file it is.
    pub layer: SettingsLayer,
    /// The path to name in the result. It is not read.
    pub path: PathBuf,
    /// Its content.
    pub text: String,
}

/// The settings that apply.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct MergedSettings {
    /// Each known key that some file sets, by its camelCase name.
    pub values: Map<MergedSetting>,
    /// Void files, ignored keys and other findings.
    pub diagnostics: Vec<Diagnostic>,
}

/// The value of one key, and where it comes from.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct MergedSetting {
    /// The merged value.
    pub value: Value,
    /// The last layer that had a say in it.
    pub layer: SettingsLayer,
    /// That layer's file.
    pub path: PathBuf,
    /// The key in that file.
    pub span: Span,
    /// For a list or a map, each item or member with the file that set it.
    pub parts: Vec<SettingPart>,
    /// The values that lost, weakest file first. One has a `name` if only that member of a map lost.
    pub overridden: Vec<SettingPart>,
}

/// One item of a merged list, or one member of a merged map.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct SettingPart {
    /// The member's key. Absent for an item of a list.
    pub name: Option<String>,
    /// Its value.
    pub value: Value,
    /// The layer that set it.
    pub layer: SettingsLayer,
    /// That layer's file.
    pub path: PathBuf,
    /// Its place in that file.
    pub span: Span,
}

/// What selects the rules of a merge.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
#[non_exhaustive]
pub struct MergeOptions {
    /// An interactive session, which is the default, or a prompt run.
    pub mode: Mode,
    /// The CLI's release. The default is the newest one measured.
    pub cli_version: CliVersion,
}

debug_showing!(SettingsFile: layer, path);

impl MergedSetting {
    /// The parts that stay when a stronger file sets the key too, and all values that have lost by then.
    fn meet(&self, stronger: &ReadKey, rule: Merge) -> (Vec<SettingPart>, Vec<SettingPart>) {
        let mut overridden = self.overridden.clone();
        if matches!(rule, Merge::Replace | Merge::Tighten) {
            let Self { value, layer, path, span, .. } = self.clone();
            overridden.push(SettingPart { name: None, value, layer, path, span });
            return (Vec::new(), overridden);
        }
        let stays = |part: &SettingPart| match rule {
            Merge::Directories => part.layer.is_users(),
            Merge::PerKey => part.name.as_ref().is_none_or(|name| stronger.value.get(name).is_none()),
            _ => true,
        };
        let (kept, lost): (Vec<_>, Vec<_>) = self.parts.iter().cloned().partition(stays);
        overridden.extend(lost);
        overridden.sort_by_key(|part| part.layer);
        (kept, overridden)
    }

    /// The part of a member, where each member has one: they stand in the order of the value's.
    pub(crate) fn member(&self, name: &str) -> Option<&SettingPart> {
        self.parts.get(self.value.as_map()?.position(name)?)
    }
}

impl SettingsFile {
    /// A file of this layer.
    pub fn new(layer: SettingsLayer, path: impl Into<PathBuf>, text: impl Into<String>) -> Self {
        Self { layer, path: path.into(), text: text.into() }
    }
}

/// Merges settings files, given in any order. Leave out the repository's if its root is not trusted.
///
/// ```
/// use kendex_copilot::model::{MergeOptions, SettingsFile, SettingsLayer, merge_settings};
///
/// let files = [
///     SettingsFile::new(SettingsLayer::User, "user.json", r#"{"disabledSkills": ["lint"]}"#),
///     SettingsFile::new(SettingsLayer::Shared, "shared.json", r#"{"disabledSkills": ["deploy"]}"#),
/// ];
/// let merged = merge_settings(&files, &MergeOptions::default());
/// let disabled = merged.values.get("disabledSkills").ok_or("not set")?;
/// assert_eq!(disabled.value.to_string(), r#"["lint","deploy"]"#);
/// assert!(disabled.parts[1].path.ends_with("shared.json"));
/// # Ok::<(), &str>(())
/// ```
pub fn merge_settings(files: &[SettingsFile], options: &MergeOptions) -> MergedSettings {
    let rules = Rules::new(options.mode, options.cli_version);
    let mut files: Vec<_> = files.iter().collect();
    files.sort_by_key(|file| file.layer);
    let (mut read, mut replaced) = (Vec::new(), Vec::new());
    for file in files.into_iter().rev() {
        let mut parsing = Parsing::new(&file.text, Some(&file.path), rules);
        let layer = read_layer_under(&replaced, &file.text, file.layer, &mut parsing).ok();
        replaced.extend(layer.iter().flat_map(|layer| layer.replacing_keys(rules)));
        read.push((file, layer, parsing.findings.into_diagnostics()));
    }
    read.reverse();
    let mut diagnostics: Vec<_> = read.iter_mut().flat_map(|(.., found)| std::mem::take(found)).collect();
    let users_void =
        rules.legacy_config && read.iter().any(|(file, layer, _)| file.layer.is_users() && layer.is_none());
    let counting = read.iter().filter(|(file, ..)| !(users_void && file.layer.is_users()));
    let layers = counting.filter_map(|(file, layer, _)| Some((file.path.as_path(), layer.as_ref()?)));
    let values = merge_layers(layers, rules, &mut diagnostics);
    MergedSettings { values, diagnostics }
}

/// Merges files that come weakest first.
pub(crate) fn merge_layers<'a>(
    layers: impl IntoIterator<Item = (&'a Path, &'a LayerFile)>,
    rules: Rules,
    diagnostics: &mut Vec<Diagnostic>,
) -> Map<MergedSetting> {
    let mut merged: Map<MergedSetting> = Map::new();
    for (path, file) in layers {
        let sets = |name| file.keys.iter().any(|key| key.name == name);
        if !file.layer.is_users()
            && sets("model")
            && merged.get("modelProviderId").is_some_and(|id| id.layer.is_users())
        {
            merged.remove("modelProviderId");
        }
        for key in &file.keys {
            let (counts, remark) = standing(key, file.layer, rules);
            diagnostics.extend(remark.map(|remark| remark.in_file(path).at(key.span)));
            if counts {
                merge_key(&mut merged, key, file.layer, path);
            }
        }
    }
    merged
}

/// Whether a key counts under these rules, and what to say about it.
fn standing(key: &ReadKey, layer: SettingsLayer, rules: Rules) -> (bool, Option<Diagnostic>) {
    let name = key.name;
    // cases/settings/legacy-config-ignored
    if layer == SettingsLayer::LegacyConfig && !rules.legacy_config {
        let message = format!("`{name}` is ignored: this CLI reads no settings from `config.json`");
        let remark = Diagnostic::warning(DiagnosticCode::IgnoredKey, message);
        return (false, Some(remark.with_fix("Move it to `settings.json` beside it.")));
    }
    if layer.is_users() || !SESSION_KEYS.contains(&name) {
        return (true, None);
    }
    // cases/settings/repo-disabled-skills-inert-in-prompt-mode
    let counts = rules.repository_session_keys;
    let message = format!("a repository's `{name}` counts in interactive sessions, but prompt runs ignore it");
    let remark = Diagnostic::warning(DiagnosticCode::ModeDependent, message).note_if(counts);
    let says_something = key.value.as_list().is_none_or(|items| !items.is_empty());
    (counts, says_something.then(|| remark.with_fix("To cover both, set it in the user's `settings.json`.")))
}

fn merge_key(merged: &mut Map<MergedSetting>, key: &ReadKey, layer: SettingsLayer, path: &Path) {
    let rule = REPOSITORY_KEYS.iter().find(|known| known.name == key.name && !layer.is_users());
    let rule = rule.map_or(Merge::Replace, |known| known.merge);
    if rule == Merge::Tighten && key.value == Value::Bool(false) {
        // It changes nothing, and so loses to a value that is true.
        if let Some(earlier) = merged.get_mut(key.name).filter(|earlier| earlier.value != key.value) {
            let path = path.to_owned();
            earlier.overridden.push(SettingPart { name: None, value: key.value.clone(), layer, path, span: key.span });
        }
        return;
    }
    let (mut parts, overridden) = merged.get(key.name).map(|earlier| earlier.meet(key, rule)).unwrap_or_default();
    parts.extend(key.parts.iter().map(|part| SettingPart { path: path.to_owned(), ..part.clone() }));
    if rule == Merge::Union {
        let mut seen = HashSet::new();
        parts.retain(|part| seen.insert(part.value.to_string()));
    }
    let value = match &key.value {
        Value::List(_) => Value::List(parts.iter().map(|part| part.value.clone()).collect()),
        Value::Map(_) => Value::Map(join_members(&parts)),
        scalar => scalar.clone(),
    };
    merged.insert(key.name, MergedSetting { value, layer, path: path.to_owned(), span: key.span, parts, overridden });
}

/// Only `hooks` has one name in several parts, and its lists are joined.
fn join_members(parts: &[SettingPart]) -> Map {
    let mut members: Map = Map::new();
    for part in parts {
        let name = part.name.as_deref().unwrap_or_default();
        match (members.get_mut(name), &part.value) {
            (Some(Value::List(earlier)), Value::List(later)) => earlier.extend_from_slice(later),
            _ => drop(members.insert(name, part.value.clone())),
        }
    }
    members
}
