//! Which plugins there are, and which of them are on.

mod marketplace;
mod parts;

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use self::marketplace::Marketplace;
use super::reader::Reader;
use super::settings::parts as setting_parts;
use super::source::shadowed;
use super::{Context, ResolvedPlugin, Status};
use crate::diagnostic::quoted;
use crate::limits::ENTRIES_PER_FILE;
use crate::model::config::PluginRecord;
use crate::model::plugin::{self, ManifestFile};
use crate::model::{MergedSetting, SettingPart};
use crate::{Diagnostic, DiagnosticCode, Map, Reason};

const MANIFESTS: [&str; 4] =
    [".plugin/plugin.json", "plugin.json", ".github/plugin/plugin.json", ".claude-plugin/plugin.json"];

pub(super) struct Plugin {
    pub(super) row: ResolvedPlugin,
    /// Whether policy switches it on.
    pub(super) forced: bool,
    /// Whether it loads in place, from a directory marketplace.
    pub(super) in_place: bool,
    /// Why its hooks do not run.
    hooks_off: Option<Reason>,
    /// Whether its skills beat the user's own, and its commands those of other plugins.
    ranks_high: bool,
    /// Whether only its servers load, as for a record that names no folder.
    servers_only: bool,
    /// Its folder without links, unless it is missing.
    real: Option<PathBuf>,
    manifest: ManifestFile,
    manifest_path: Option<PathBuf>,
}

impl Plugin {
    fn missing(name: &str, marketplace: &str, path: &Path, reason: Option<Reason>) -> Self {
        let hooks_off = reason.clone();
        let row = ResolvedPlugin {
            id: if marketplace.is_empty() { name.to_owned() } else { format!("{name}@{marketplace}") },
            name: name.to_owned(),
            marketplace: (!marketplace.is_empty()).then(|| marketplace.to_owned()),
            version: None,
            path: path.to_owned(),
            status: Status::of(&reason),
            reason,
        };
        Self {
            row,
            forced: false,
            in_place: false,
            hooks_off,
            ranks_high: false,
            servers_only: false,
            real: None,
            manifest: ManifestFile::default(),
            manifest_path: None,
        }
    }

    fn open(reader: &mut Reader<'_>, name: &str, marketplace: &str, folder: &Path, off: Option<Reason>) -> Self {
        if !reader.is_folder(folder) {
            let message = format!("the folder of the plugin {} is missing", quoted(name));
            if off.is_none() {
                reader.report(
                    Diagnostic::warning(DiagnosticCode::MissingPath, &message)
                        .in_file(folder)
                        .with_fix("Install the plugin again."),
                );
            }
            return Self::missing(
                name,
                marketplace,
                folder,
                off.or(Some(Reason::new(DiagnosticCode::MissingPath, message).in_file(folder))),
            );
        }
        let found = reader.reporting_if(off.is_none(), |reader| {
            MANIFESTS
                .iter()
                .map(|name| folder.join(name))
                .find_map(|path| Some((reader.parse(&path, plugin::read)?.ok()?, path)))
        });
        let mut plugin = Self { real: reader.real(folder), ..Self::missing(name, marketplace, folder, off) };
        if let Some((manifest, path)) = found {
            (plugin.row.version, plugin.manifest, plugin.manifest_path) =
                (manifest.manifest.version.clone(), manifest, Some(path));
        }
        plugin
    }
}

/// In the order in which their hooks run; for servers, a later one wins.
pub(super) fn resolve(context: &Context<'_>, reader: &mut Reader<'_>, records: &[PluginRecord]) -> Vec<Plugin> {
    let marketplaces = marketplace::find(context, reader);
    let mut plugins = Vec::new();
    for record in records {
        let marketplace = marketplaces.iter().find(|marketplace| marketplace.name == record.marketplace);
        plugins.extend(installed(context, reader, record, marketplace));
    }
    let mut room = ENTRIES_PER_FILE;
    for marketplace in &marketplaces {
        if room > 0 {
            plugins.extend(marketplace.plugins(context, reader, records, &mut room));
        }
    }
    let known: HashSet<_> = plugins.iter().map(|plugin| plugin.row.id.clone()).collect();
    let switches = setting_parts(&context.settings.if_trusted, "enabledPlugins");
    plugins.extend(switches.iter().filter_map(|part| never_found(reader, part, &known)));
    plugins.extend(of_flags(context, reader));
    for plugin in &mut plugins {
        plugin.forced = context.policy.plugin_switch(&plugin.row.id).is_some_and(|off| off.is_none());
    }
    plugins
}

/// Why the plugin is off. `unnamed` is the answer when neither policy nor settings name it.
fn switch(context: &Context<'_>, gate: Option<&Reason>, id: &str, unnamed: Option<Reason>) -> Option<Reason> {
    if let Some(pinned) = context.discovery_off().map(Some).or_else(|| context.policy.plugin_switch(id)) {
        return pinned;
    }
    let decide =
        |settings: &Map<MergedSetting>| match settings.get("enabledPlugins").and_then(|setting| setting.member(id)) {
            Some(part) if part.value.as_bool() == Some(true) => None,
            Some(part) => Some(not_enabled("`enabledPlugins` switches it off", &part.path).at(part.span)),
            None => unnamed.clone(),
        };
    let with_repository = decide(&context.settings.if_trusted);
    match gate {
        None => with_repository,
        Some(gate) => {
            decide(&context.settings.user).map(|own| if with_repository.is_none() { gate.clone() } else { own })
        }
    }
}

fn not_enabled(message: &str, path: &Path) -> Reason {
    Reason::new(DiagnosticCode::Disabled, message).in_file(path).by_key("enabledPlugins")
}

fn installed(
    context: &Context<'_>,
    reader: &mut Reader<'_>,
    record: &PluginRecord,
    marketplace: Option<&Marketplace>,
) -> Option<Plugin> {
    let config = context.places.roots.config_folder.as_ref()?;
    let is_direct = record.marketplace.is_empty();
    let by_record = (!record.enabled && (record.has_source || !is_direct)).then(|| {
        Reason::new(DiagnosticCode::Disabled, "its record is not `enabled`")
            .in_file(config.join("config.json"))
            .by_key("installedPlugins")
            .at(record.span)
    });
    let [off, hooks_off] = [&context.gates.plugins, &context.gates.plugin_hooks].map(|gate| {
        if is_direct {
            return context.discovery_off().or_else(|| by_record.clone());
        }
        let left_out = context.settings.user.get("enabledPlugins").map(|users| {
            not_enabled("the user's `enabledPlugins` does not name it, which switches it off", &users.path)
                .at(users.span)
        });
        let id = format!("{}@{}", record.name, record.marketplace);
        let superseded = marketplace.and_then(|marketplace| marketplace.supersedes(context, gate.as_ref(), &id));
        superseded.or_else(|| switch(context, gate.as_ref(), &id, left_out.or_else(|| by_record.clone())))
    });
    let default = || {
        config
            .join("installed-plugins")
            .join(if is_direct { "_direct" } else { &record.marketplace })
            .join(&record.name)
    };
    let folder = record.cache_path.as_ref().map_or_else(default, |path| context.places.at_cwd(path));
    let plugin = Plugin::open(reader, &record.name, &record.marketplace, &folder, off);
    Some(Plugin {
        hooks_off,
        ranks_high: is_direct && !record.has_source,
        servers_only: record.cache_path.is_none(),
        ..plugin
    })
}

/// A plugin that a setting switches on, but that nothing provides.
fn never_found(reader: &mut Reader<'_>, part: &SettingPart, known: &HashSet<String>) -> Option<Plugin> {
    let id = part.name.as_deref()?;
    let report =
        |code, message: &str, fix| Diagnostic::warning(code, message).in_file(&part.path).at(part.span).with_fix(fix);
    let Some((name, marketplace)) = id.rsplit_once('@') else {
        let message = format!("{} is ignored: `enabledPlugins` takes only `NAME@MARKETPLACE`", quoted(id));
        reader.report(report(
            DiagnosticCode::IgnoredKey,
            &message,
            "Add the marketplace. Switch a direct install with `copilot plugin`.",
        ));
        return None;
    };
    if known.contains(id) || part.value.as_bool() != Some(true) {
        return None;
    }
    let message =
        format!("the plugin {} is switched on, but is neither installed nor in a directory marketplace", quoted(id));
    reader.report(report(
        DiagnosticCode::PluginNotFound,
        &message,
        "Install it with `copilot plugin install`, or correct its name.",
    ));
    let reason =
        Reason::new(DiagnosticCode::PluginNotFound, message).in_file(&part.path).by_key("enabledPlugins").at(part.span);
    Some(Plugin::missing(name, marketplace, &part.path, Some(reason)))
}

/// The first of a name wins.
fn of_flags(context: &Context<'_>, reader: &mut Reader<'_>) -> Vec<Plugin> {
    let mut plugins: Vec<Plugin> = Vec::new();
    for folder in &context.options.plugin_dirs {
        let mut plugin = of_flag(context, reader, &context.places.at_cwd(folder));
        let row = &mut plugin.row;
        let winner = plugins
            .iter()
            .map(|earlier| &earlier.row)
            .find(|earlier| earlier.reason.is_none() && earlier.name == row.name);
        if let Some(winner) = winner.filter(|_| row.reason.is_none()) {
            row.reason = Some(shadowed(reader, "plugin", &row.name, &row.path, &winner.path));
            row.status = Status::of(&row.reason);
            plugin.hooks_off.clone_from(&row.reason);
        }
        plugins.push(plugin);
    }
    plugins
}

fn of_flag(context: &Context<'_>, reader: &mut Reader<'_>, folder: &Path) -> Plugin {
    let folder_name = folder.file_name().unwrap_or_default().to_string_lossy();
    let bare = reader.is_folder(folder) && !MANIFESTS.iter().any(|name| reader.exists(&folder.join(name)));
    let without_manifest = bare.then(|| {
        let message = "the folder of `--plugin-dir` has no `plugin.json`, so Copilot loads nothing from it";
        reader.report(
            Diagnostic::warning(DiagnosticCode::MissingPath, message).in_file(folder).with_fix("Add a `plugin.json`."),
        );
        Reason::new(DiagnosticCode::MissingPath, message).in_file(folder)
    });
    let mut plugin =
        Plugin::open(reader, &folder_name, "", folder, without_manifest.or_else(|| context.discovery_off()));
    if let Some(name) = plugin.manifest.manifest.name.clone().filter(|name| !name.is_empty()) {
        (plugin.row.id, plugin.row.name) = (name.clone(), name);
    }
    Plugin { ranks_high: true, ..plugin }
}
