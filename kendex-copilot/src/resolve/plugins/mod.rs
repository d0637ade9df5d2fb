//! Which plugins there are, and which of them are on.
//!
//! A plugin comes from a record in `config.json` (`installed`), from the catalog of a directory marketplace
//! (`marketplace`, `listed`) or from `--plugin-dir` (`flags`). `switch` and `phase` decide whether it is on, and `parts`
//! says where its skills, agents, hooks and servers are.

mod flags;
mod installed;
mod listed;
mod manifest;
mod marketplace;
mod meant_path;
mod missing;
mod parts;
mod phase;
mod plugin;
mod programs;
mod servers;
mod sources;
mod switch;
mod unread;

use std::collections::HashMap;
use std::path::PathBuf;

use super::Context;
use super::claims::{Claims, duplicate};
use super::reader::Reader;
use crate::model::config::PluginRecord;
use crate::{DiagnosticCode, Reason};
pub(super) use plugin::{Plugin, Rank};

const ONLY_FLAGS: &str = "COPILOT_PLUGIN_DIR_ONLY";

/// In the order in which their hooks run (cases/flags/hook-order).
pub(super) fn resolve(context: &Context<'_>, reader: &mut Reader<'_>, records: &[PluginRecord]) -> Vec<Plugin> {
    let marketplaces = marketplace::find(context, reader);
    let mut installed = installed::find(context, reader, records);
    let mut unusable = HashMap::new();
    let listed = listed::plugins(context, reader, &marketplaces, &mut installed, &mut unusable);
    let mut plugins: Vec<_> = installed.into_iter().map(|record| record.open(context, reader)).chain(listed).collect();
    plugins.extend(missing::plugins(context, reader, &plugins, &unusable));
    // cases/flags/plugin-dir-only
    if context.options.variable(ONLY_FLAGS) == Some("true") {
        let reason =
            Reason::new(DiagnosticCode::Disabled, "only the plugins of `--plugin-dir` load").by_key(ONLY_FLAGS);
        plugins
            .iter_mut()
            .filter(|plugin| plugin.row.reason.is_none())
            .for_each(|plugin| plugin.switch_off(reason.clone()));
    }
    plugins.extend(flags::plugins(context, reader));
    switch_off_repeated_folders(&mut plugins);
    plugins
}

/// The folders of the directory marketplaces, whether they load or not.
pub(super) fn marketplace_folders(context: &Context<'_>, reader: &mut Reader<'_>) -> Vec<PathBuf> {
    marketplace::find(context, reader).into_iter().map(|marketplace| marketplace.folder).collect()
}

/// A folder loads once: as the plugin of a flag, or else as the first that names it
/// (cases/plugins/dir-of-installed-folder, cases/plugins/two-entries-one-folder).
fn switch_off_repeated_folders(plugins: &mut [Plugin]) {
    let on = plugins.iter_mut().filter(|plugin| plugin.row.reason.is_none());
    let (of_flags, others): (Vec<_>, Vec<_>) = on.partition(|plugin| plugin.of_flag);
    let mut folders = Claims::new();
    for plugin in of_flags.into_iter().chain(others) {
        if let Err(first) = folders.claim(plugin.real.clone(), plugin.row.path.clone()) {
            plugin.switch_off(duplicate(first));
        }
    }
}
