//! Plugins that have a record in `config.json`.

use std::path::Path;

use super::phase::{ByPart, readings};
use super::switch::{self, ENABLED_PLUGINS, not_enabled};
use super::{Plugin, Rank, marketplace};
use crate::locations::{CLI_CONFIG, INSTALLED_PLUGINS};
use crate::model::config::PluginRecord;
use crate::resolve::Context;
use crate::resolve::reader::Reader;
use crate::{DiagnosticCode, Reason};

/// A record, before the directory marketplaces have had their say.
pub(super) struct Installed<'a> {
    pub(super) record: &'a PluginRecord,
    config_folder: &'a Path,
    /// Why it is off, unless `enabledPlugins` names it.
    pub(super) off_if_unnamed: Option<Reason>,
    /// Why a directory marketplace takes its place.
    pub(super) superseded: ByPart<Option<Reason>>,
}

pub(super) fn find<'a>(
    context: &'a Context<'_>,
    reader: &mut Reader<'_>,
    records: &'a [PluginRecord],
) -> Vec<Installed<'a>> {
    let Some(config_folder) = context.places.roots.config_folder.as_deref().filter(|_| !records.is_empty()) else {
        return Vec::new();
    };
    let hiding = marketplace::hiding_installed_copies(context, reader);
    let installed = |record: &'a PluginRecord| Installed {
        record,
        config_folder,
        off_if_unnamed: left_out_by_user(context, record).or_else(|| off_by_record(record, config_folder)),
        superseded: ByPart::same(hiding.get(&record.marketplace).cloned()),
    };
    records.iter().map(installed).collect()
}

/// Once the user has `enabledPlugins` at all, a marketplace's plugin is off unless it is named
/// (cases/plugins/user-map-overrides-records, cases/plugins/empty-user-map-turns-off-marketplace).
fn left_out_by_user(context: &Context<'_>, record: &PluginRecord) -> Option<Reason> {
    let users = context.settings.user.get(ENABLED_PLUGINS).filter(|_| !record.is_direct())?;
    Some(not_enabled("the user's `enabledPlugins` does not name it, which switches it off", &users.path).at(users.span))
}

/// cases/plugins/records-rule-without-user-map, cases/plugins/direct-follows-its-record
fn off_by_record(record: &PluginRecord, config_folder: &Path) -> Option<Reason> {
    (!record.enabled && !record.counts_as_flag()).then(|| {
        let reason = Reason::new(DiagnosticCode::Disabled, "its record is not `enabled`");
        reason.in_file(CLI_CONFIG.under(config_folder)).by_key("installedPlugins").at(record.span)
    })
}

impl Installed<'_> {
    pub(super) fn open(self, context: &Context<'_>, reader: &mut Reader<'_>) -> Plugin {
        let PluginRecord { name, marketplace, cache_path, .. } = self.record;
        // cases/plugins/cache-path-decides-folder
        let folder = match cache_path {
            Some(path) => context.places.at_cwd(path),
            None => INSTALLED_PLUGINS.under(self.config_folder).join(marketplace).join(name),
        };
        let off = self.why_off(context);
        Plugin {
            installed_from: self.record.source.clone(),
            hooks_off: off.hooks,
            rank: if self.record.counts_as_flag() { Rank::High } else { Rank::Low },
            // cases/plugins/record-without-folder
            gives_skills: cache_path.is_some(),
            ..Plugin::open(reader, name, marketplace, &folder, off.content)
        }
    }

    fn why_off(&self, context: &Context<'_>) -> ByPart<Option<Reason>> {
        if self.record.is_direct() {
            let by_record = self.off_if_unnamed.clone().filter(|_| context.rules.direct_plugin_switch);
            return ByPart::same(context.discovery_off().or(by_record));
        }
        let id = format!("{}@{}", self.record.name, self.record.marketplace);
        readings(context).zip(self.superseded.clone()).map(|(reading, superseded)| {
            superseded.or_else(|| switch::why_off(context, reading, &id, self.off_if_unnamed.as_ref()))
        })
    }
}
