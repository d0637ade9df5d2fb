use std::collections::HashMap;
use std::path::Path;

use super::keys;
use super::{SandboxSettings, SettingPart, Settings, SettingsLayer};
use crate::diagnostic::{Fault, Findings};
use crate::limits::SETTING_PARTS;
use crate::model::Parsing;
use crate::model::hooks::{self, HookPlace, PlacedHook};
use crate::model::subject::{Owner, Parts, unread_keys_below};
use crate::rules::Rules;
use crate::syntax::Shape;
use crate::syntax::json::Dialect;
use crate::syntax::{Checked, Meant, Member, Node, removal_if_null};
use crate::{DiagnosticCode, Reason, Span, Value};

/// One settings file that counts.
#[derive(Debug)]
pub(crate) struct LayerFile {
    pub(crate) layer: SettingsLayer,
    pub(crate) settings: Settings,
    pub(crate) hooks: Vec<PlacedHook>,
    pub(crate) sandbox: SandboxSettings,
    /// The keys that this layer may set, in camelCase.
    pub(super) keys: Vec<ReadKey>,
}

#[derive(Debug)]
pub(super) struct ReadKey {
    pub(super) name: &'static str,
    pub(super) span: Span,
    pub(super) value: Value,
    /// The items or members of the value, still without a path.
    pub(super) parts: Vec<SettingPart>,
}

impl LayerFile {
    /// The keys that replace the user's unchecked. The old CLI joins the two files first, so a fault that remains voids both.
    pub(crate) fn replacing_keys(&self, rules: Rules) -> Vec<&'static str> {
        let is_joined = rules.legacy_config && self.layer == SettingsLayer::LegacyConfig;
        self.keys.iter().filter(|_| is_joined).map(|key| key.name).collect()
    }

    /// Each key that the file sets, and where.
    pub(crate) fn key_spans(&self) -> impl Iterator<Item = (&'static str, Span)> {
        self.keys.iter().map(|key| (key.name, key.span))
    }
}

/// If a known key has the wrong type, Copilot ignores the whole file (cases/settings/user-wrong-type-voids-file,
/// cases/settings/repo-wrong-type-voids-file).
pub(crate) fn read_layer(text: &str, layer: SettingsLayer, parsing: &mut Parsing<'_>) -> Result<LayerFile, Reason> {
    read_layer_under(&[], text, layer, parsing)
}

/// A fault under one of the `replaced` keys costs nothing, since another file's value is checked in its place
/// (cases/settings/legacy-config-replaces-a-faulty-key-in-1-0-92).
pub(crate) fn read_layer_under(
    replaced: &[&str],
    text: &str,
    layer: SettingsLayer,
    parsing: &mut Parsing<'_>,
) -> Result<LayerFile, Reason> {
    read(replaced, text, layer, parsing)
        .map_err(|faults| parsing.findings.reject(faults, "Copilot ignores every setting in this file"))
}

fn read(replaced: &[&str], text: &str, layer: SettingsLayer, parsing: &mut Parsing<'_>) -> Checked<LayerFile> {
    // cases/settings/user-file-is-jsonc, cases/hooks/settings-comments
    let dialect = if layer.is_users() { Dialect::Commented } else { Dialect::Strict };
    let document = crate::model::subject::read_json(text, dialect, &mut parsing.findings)?;
    let sandbox = SandboxSettings::of(&document, &parsing.findings);
    let mut file = LayerFile { layer, sandbox, settings: Settings::default(), hooks: Vec::new(), keys: Vec::new() };
    let mut written = Vec::new();
    for member in document.members() {
        let is_too_new =
            |name: &str| !layer.is_users() && name.ends_with("Directories") && !parsing.rules.repository_lists;
        match keys::find(layer, &member.key) {
            Some((name, shape)) if !is_too_new(name) => {
                written.push(KnownKey { name, shape, member });
                continue;
            }
            Some(_) => {}
            None => file.settings.extra.extend([member.to_pair()]),
        }
        // The CLI keeps its own data in `config.json`.
        if layer != SettingsLayer::LegacyConfig {
            Parts::of(&document, Owner::Settings(layer)).unread_key(
                member,
                || meant(member, layer),
                &mut parsing.findings,
            );
        }
    }
    if written.iter().map(|key| key.member.value.items().len() + key.member.value.members().len()).sum::<usize>()
        > SETTING_PARTS
    {
        let cause = format!("the lists and maps hold over {SETTING_PARTS} entries");
        return Err(Fault::new(DiagnosticCode::LimitExceeded, &document.range, cause, "Shorten them.").into());
    }
    let (mut known, overwritten) = last_of_each(&written);
    let mut faults = Vec::new();
    // The user's file is checked as written, and again once its keys are respelt. If only that fails, it stays as written.
    // cases/settings/bad-snake-case-costs-its-kind
    if layer.is_users() {
        faults.extend(overwritten.iter().filter(|key| !key.is_respelt()).flat_map(KnownKey::faults));
        let of_respelt: Vec<_> = known.iter().filter(|key| key.is_respelt()).flat_map(KnownKey::faults).collect();
        if !of_respelt.is_empty() {
            parsing.findings.reject(of_respelt, "Copilot ignores every snake-case key in this file");
            let respelt: Vec<_>;
            (respelt, known) = written.iter().partition(|key| key.is_respelt());
            file.settings.extra.extend(respelt.iter().map(|key| key.member.to_pair()));
        }
    }
    for KnownKey { name, shape, member } in known {
        let checked = member.read(|node| match shape {
            Shape::Hooks => hooks::read_events(node, HookPlace::Strict, &mut file.hooks, parsing)
                .map(|hooks| file.settings.hooks = Some(hooks)),
            _ => shape.check(node),
        });
        if checked.is_err() && replaced.contains(&name) {
            parsing.findings.warn(member.fault(
                DiagnosticCode::Shadowed,
                "is faulty, but `config.json` replaces it",
                "Remove it.",
            ));
            continue;
        }
        match checked {
            Ok(()) => unread_keys_below(
                if layer.is_claudes() { Owner::Other } else { Owner::Setting },
                shape,
                &member.value,
                &mut parsing.findings,
            ),
            Err(more) => faults.extend(
                more.into_iter().map(|fault| Fault { repair: removal_if_null(member).or(fault.repair), ..fault }),
            ),
        }
        if !file.settings.set(name, &member.value) {
            file.settings.extra.insert(name, member.value.to_value());
        }
        file.keys.push(read_key(name, member, layer, &parsing.findings));
    }
    if faults.is_empty() { Ok(file) } else { Err(faults) }
}

/// A member whose key the layer knows.
#[derive(Clone, Copy)]
struct KnownKey<'a> {
    /// In camelCase.
    name: &'static str,
    shape: Shape,
    member: &'a Member,
}

impl KnownKey<'_> {
    fn is_respelt(&self) -> bool {
        self.member.key != self.name
    }

    fn faults(&self) -> Vec<Fault> {
        self.member.read(|node| self.shape.check(node)).err().unwrap_or_default()
    }
}

/// The keys that count, and those that a later spelling replaces (cases/settings/later-spelling-wins).
fn last_of_each<'a>(written: &[KnownKey<'a>]) -> (Vec<KnownKey<'a>>, Vec<KnownKey<'a>>) {
    let last: HashMap<_, _> = written.iter().map(|key| (key.name, &key.member.key)).collect();
    written.iter().partition(|key| last[key.name] == &key.member.key)
}

/// The members of one key of a document, read apart from the rest.
pub(crate) fn members_of(
    document: &Node,
    key: &str,
    layer: SettingsLayer,
    path: &Path,
    findings: &Findings<'_>,
) -> Vec<SettingPart> {
    let parts = document.member(key).map(|member| read_key("", member, layer, findings).parts).unwrap_or_default();
    parts.into_iter().map(|part| SettingPart { path: path.to_owned(), ..part }).collect()
}

fn read_key(name: &'static str, member: &Member, layer: SettingsLayer, findings: &Findings<'_>) -> ReadKey {
    let span = findings.span(&member.key_range);
    let part =
        |name, value, range| SettingPart { name, value, layer, path: Default::default(), span: findings.span(range) };
    let items = member.value.items().iter().map(|item| part(None, item.to_value(), &item.range));
    let members = member
        .value
        .members()
        .iter()
        .map(|inner| part(Some(inner.key.clone()), inner.value.to_value(), &inner.key_range));
    ReadKey { name, span, value: member.value.to_value(), parts: items.chain(members).collect() }
}

/// What other programs, and people's memory, call a setting.
const OTHER_NAMES: [(&str, &[&str]); 5] = [
    ("extraKnownMarketplaces", &["marketplaces", "knownMarketplaces", "pluginMarketplaces"]),
    ("disabledMcpServers", &["disabledMcpjsonServers", "disabledServers", "excludedMcpServers"]),
    ("skillDirectories", &["skillDirs", "skillsDirs", "skillPaths", "skillsPaths", "skillFolders"]),
    ("agentDirectories", &["agentDirs", "agentsDirs", "agentPaths", "agentFolders"]),
    ("effortLevel", &["model_reasoning_effort"]),
];

/// Whether Copilot reads this key in this layer.
pub(crate) fn is_read_in(layer: SettingsLayer, key: &str) -> bool {
    keys::find(layer, key).is_some()
}

fn meant(member: &Member, layer: SettingsLayer) -> Option<Meant> {
    // An editor's settings have the name of the product in front.
    let bare = member.key.trim_start_matches("github.").strip_prefix("copilot.");
    let other_name = OTHER_NAMES.iter().find(|(_, names)| !layer.is_claudes() && names.contains(&member.key.as_str()));
    let known = bare.or(other_name.map(|(key, _)| *key)).and_then(|key| keys::find(layer, key));
    let meant =
        known.map(|(name, shape)| Meant::new(name, shape)).or_else(|| Meant::among(member, keys::keys_of(layer)))?;
    Some(meant.sure_if(meant.name != "hooks" || hooks::would_all_load(&member.value)))
}

/// The file in which Copilot reads a key that it ignores in this layer.
pub(crate) fn right_file(key: &str, layer: SettingsLayer) -> Option<&'static str> {
    match key {
        "mcpServers" if layer.is_users() => Some("`mcp-config.json`"),
        // Nothing hides this one, as it would `.github/mcp.json`.
        "mcpServers" => Some("the project's `.mcp.json`"),
        "lspServers" if layer.is_users() => Some("`lsp-config.json`"),
        "lspServers" if !layer.is_claudes() => Some("`.github/lsp.json`"),
        "trustedFolders" | "trusted_folders" => Some("the user's `config.json`"),
        // Claude Code reads these for itself.
        "model" | "effortLevel" | "includeCoAuthoredBy" | "respectGitignore" if layer.is_claudes() => None,
        key if keys::find(SettingsLayer::Shared, key).is_some() => Some("`.github/copilot/settings.json`"),
        key if !layer.is_claudes() && keys::find(SettingsLayer::User, key).is_some() => {
            Some("the user's `settings.json`")
        }
        _ => None,
    }
}
