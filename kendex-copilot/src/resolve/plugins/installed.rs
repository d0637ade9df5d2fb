//! Plugins that have a record in `config.json`.

use std::path::Path;

use super::Plugin;
use super::switch::{Look, not_enabled};
use crate::model::config::PluginRecord;
use crate::resolve::Context;
use crate::resolve::reader::Reader;
use crate::{DiagnosticCode, Reason};

pub(super) struct Installed<'a> {
    pub(super) record: &'a PluginRecord,
    config: &'a Path,
    /// Why it is off, unless `enabledPlugins` names it.
    pub(super) unnamed: Option<Reason>,
    /// At each look, why a directory marketplace takes its place.
    pub(super) superseded: [Option<Reason>; 2],
}

impl<'a> Installed<'a> {
    pub(super) fn new(
        context: &Context<'_>,
        config: &'a Path,
        record: &'a PluginRecord,
        hidden: Option<Reason>,
    ) -> Self {
        let is_direct = record.marketplace.is_empty();
        let left_out = context.settings.user.get("enabledPlugins").filter(|_| !is_direct).map(|users| {
            not_enabled("the user's `enabledPlugins` does not name it, which switches it off", &users.path)
                .at(users.span)
        });
        let by_record = (!record.enabled && (record.has_source || !is_direct)).then(|| {
            Reason::new(DiagnosticCode::Disabled, "its record is not `enabled`")
                .in_file(config.join("config.json"))
                .by_key("installedPlugins")
                .at(record.span)
        });
        Self { record, config, unnamed: left_out.or(by_record), superseded: [hidden.clone(), hidden] }
    }

    pub(super) fn open(self, context: &Context<'_>, reader: &mut Reader<'_>) -> Plugin {
        let PluginRecord { name, marketplace, cache_path, has_source, .. } = self.record;
        let [off, hooks_off] = [0, 1].map(|at| match marketplace.is_empty() {
            true => context.discovery_off().or_else(|| self.unnamed.clone()),
            false => self.superseded[at].clone().or_else(|| {
                Look::both(context)[at].switch(context, &format!("{name}@{marketplace}"), self.unnamed.as_ref())
            }),
        });
        let default = || self.config.join("installed-plugins").join(marketplace).join(name);
        let folder = cache_path.as_ref().map_or_else(default, |path| context.places.at_cwd(path));
        Plugin {
            hooks_off,
            ranks_high: marketplace.is_empty() && !has_source,
            gives_skills: cache_path.is_some(),
            ..Plugin::open(reader, name, marketplace, &folder, off)
        }
    }
}
