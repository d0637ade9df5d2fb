//! Which plugins there are, and which of them are on.

mod flags;
mod installed;
mod marketplace;
mod parts;
mod servers;
mod switch;

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use self::installed::Installed;
use super::reader::Reader;
use super::settings::parts as setting_parts;
use super::source::duplicate;
use super::{Context, ResolvedPlugin, Status};
use crate::diagnostic::quoted;
use crate::limits::ENTRIES_PER_FILE;
use crate::model::SettingPart;
use crate::model::config::PluginRecord;
use crate::model::plugin::{self, ManifestFile};
use crate::{Diagnostic, DiagnosticCode, Reason};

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
    /// Whether its skills beat the user's own, and its commands and servers those of other plugins.
    ranks_high: bool,
    /// Whether it comes from `--plugin-dir`, so that its agents beat those of a plugin of its name.
    of_flag: bool,
    /// Whether its skills and commands load: not for a record that names no folder.
    gives_skills: bool,
    /// Its folder without links, unless it is missing.
    real: Option<PathBuf>,
    manifest: ManifestFile,
    manifest_path: Option<PathBuf>,
    /// Its entry in a directory marketplace, and that catalog's path. Only the servers count.
    catalog_entry: Option<(ManifestFile, PathBuf)>,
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
            of_flag: false,
            gives_skills: true,
            real: None,
            manifest: ManifestFile::default(),
            manifest_path: None,
            catalog_entry: None,
        }
    }

    fn switch_off(&mut self, reason: Reason) {
        self.row.reason = Some(reason);
        self.row.status = Status::of(&self.row.reason);
        self.hooks_off.clone_from(&self.row.reason);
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
            let mut names = MANIFESTS;
            if reader.exists(&folder.join(names[0])) && root_follows_agent_plugins(reader, folder) {
                names.swap(0, 1);
            }
            names
                .iter()
                .map(|name| folder.join(name))
                .find_map(|path| Some((reader.parse(&path, plugin::read)?.ok()?, path)))
        });
        let off = off.or_else(|| found.as_ref()?.0.rejection.clone());
        let mut plugin = Self { real: reader.real(folder), ..Self::missing(name, marketplace, folder, off) };
        if let Some((manifest, path)) = found {
            (plugin.row.version, plugin.manifest, plugin.manifest_path) =
                (manifest.manifest.version.clone(), manifest, Some(path));
        }
        plugin
    }
}

/// Such a manifest beats the one in `.plugin`.
fn root_follows_agent_plugins(reader: &mut Reader<'_>, folder: &Path) -> bool {
    let read = reader.reporting_if(false, |reader| reader.parse(&folder.join(MANIFESTS[1]), plugin::read));
    matches!(read, Some(Ok(file)) if file.agent_plugins_version().is_some())
}

/// In the order in which their hooks run; for servers, a later one wins.
pub(super) fn resolve(context: &Context<'_>, reader: &mut Reader<'_>, records: &[PluginRecord]) -> Vec<Plugin> {
    let marketplaces = marketplace::find(context, reader);
    let mut installed = Vec::new();
    if let Some(config) = context.places.roots.config_folder.as_ref().filter(|_| !records.is_empty()) {
        let hiding = marketplace::hiding(context, reader);
        let hidden = |record: &PluginRecord| hiding.get(&record.marketplace).cloned();
        installed.extend(records.iter().map(|record| Installed::new(context, config, record, hidden(record))));
    }
    let (mut listed, mut room) = (Vec::new(), ENTRIES_PER_FILE);
    for marketplace in &marketplaces {
        if room > 0 {
            listed.extend(marketplace.plugins(context, reader, &mut installed, &mut room));
        }
    }
    let mut plugins: Vec<_> = installed.into_iter().map(|plugin| plugin.open(context, reader)).chain(listed).collect();
    let known: HashSet<_> = plugins.iter().map(|plugin| plugin.row.id.clone()).collect();
    let switches = setting_parts(&context.settings.if_trusted, "enabledPlugins");
    plugins.extend(switches.iter().filter_map(|part| never_found(reader, part, &known)));
    plugins.extend(flags::plugins(context, reader));
    drop_repeated_folders(&mut plugins);
    for plugin in &mut plugins {
        plugin.forced = context.policy.plugin_switch(&plugin.row.id).is_some_and(|off| off.is_none());
    }
    plugins
}

/// A folder loads once: as the plugin of a flag, or else as the first that names it.
fn drop_repeated_folders(plugins: &mut [Plugin]) {
    let mut on: Vec<_> = plugins.iter_mut().filter(|plugin| plugin.row.reason.is_none()).collect();
    on.sort_by_key(|plugin| !plugin.of_flag);
    let mut loaded = HashMap::new();
    for plugin in on {
        match loaded.get(&plugin.real) {
            Some(reason) => plugin.switch_off(Reason::clone(reason)),
            None => drop(loaded.insert(plugin.real.clone(), duplicate(&plugin.row.path))),
        }
    }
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
