//! Switches a skill, an agent, a hook, a server or a plugin on or off.

use std::path::PathBuf;

use super::Chooser;
use super::settings::{PLUGINS, SettingName};
use crate::edit::files::KeyPath;
use crate::model::SettingsLayer::{LegacyConfig, User};
use crate::{Origin, Result, Status, Value, locations};

impl Chooser<'_> {
    /// Lists of names add up over the layers, so one entry switches off, and all must go to switch on.
    pub(super) fn switch_by_list(&mut self, key: &str, name: &str, enabled: bool) -> Result<()> {
        if !enabled {
            // Only the user's file counts in every mode and without trust.
            let is_legacy = self.state.settings.get(key).is_some_and(|setting| setting.layer == LegacyConfig);
            let layer = self.layer.unwrap_or(if is_legacy { LegacyConfig } else { User });
            return self.files.add_to_list(&self.files.setting(layer, key)?, name);
        }
        for layer in self.layers_to_clear(key) {
            self.files.remove_and_tidy(&self.files.setting(layer, key)?.join(name))?;
        }
        Ok(())
    }

    pub(super) fn switch_skill(&mut self, name: &str, enabled: bool) -> Result<()> {
        self.switch_by_list("disabledSkills", name, enabled)?;
        // A plugin's skill may also be listed as `PLUGIN:NAME`.
        let plugin_id = self.state.skills.iter().find(|row| row.name == name).and_then(|row| row.plugin.as_ref());
        match self.state.plugins.iter().find(|row| Some(&row.id) == plugin_id) {
            Some(plugin) if enabled => self.switch_by_list("disabledSkills", &format!("{}:{name}", plugin.name), true),
            _ => Ok(()),
        }
    }

    /// Only the user's settings have this list, and it takes the name that the model sees.
    pub(super) fn switch_agent(&mut self, id: &str, enabled: bool) -> Result<()> {
        let loaded = self.state.agents.iter().find(|row| row.id == id && row.status == Status::Active);
        let name = loaded.map_or(id, |row| row.offered_name());
        let layer = self.layer.or(self.state.settings.get("subagents").map(|setting| setting.layer)).unwrap_or(User);
        let list = self.files.setting(layer, "subagents")?.join("disabledSubagents");
        if enabled { self.files.remove_and_tidy(&list.join(name)) } else { self.files.add_to_list(&list, name) }
    }

    pub(super) fn switch_server(&mut self, name: &str, enabled: bool) -> Result<()> {
        self.switch_by_list("disabledMcpServers", name, enabled)?;
        let is_winner = |status| !matches!(status, Status::Shadowed | Status::Invalid);
        let server = self.state.mcp_servers.iter().find(|row| row.name == name && is_winner(row.status));
        let Some(server) = server.filter(|_| enabled && self.layer.is_none()) else { return Ok(()) };
        let file = match server.origin {
            // The state names a linked file by its target, which may lie anywhere.
            Origin::User => Some(self.files.path(User)?.with_file_name(locations::USER_MCP_SERVERS.path)),
            _ => server.path.clone(),
        };
        let disabled_key = file.and_then(|file| self.disabled_key(file, name));
        // The entry may be in a flag, where only the reason shows its key.
        let is_reason = server.reason.as_ref().is_some_and(|reason| reason.key.as_deref() == Some("disabled"));
        match disabled_key {
            // For these files `enabledMcpServers` works in prompt runs alone, so the entry itself is changed.
            Some(key) if matches!(server.origin, Origin::User | Origin::Project) => self.files.set(&key, &false.into()),
            // That list does reach the server of a flag. Nothing reaches a plugin's, whose file is not ours to change.
            key if server.origin == Origin::Flag && (key.is_some() || is_reason) => {
                self.files.add_to_list(&self.files.setting(User, "enabledMcpServers")?, name)
            }
            _ => Ok(()),
        }
    }

    /// The `disabled` of a server's entry, if it is true. A file of servers may have a wrapper or be a bare map.
    fn disabled_key(&self, file: PathBuf, name: &str) -> Option<KeyPath> {
        let top = KeyPath { file, keys: Vec::new() };
        let keys = [top.join("mcpServers"), top].map(|servers| servers.join(name).join("disabled"));
        keys.into_iter().find(|key| self.files.get(key).is_ok_and(|value| value == Some(true.into())))
    }

    pub(super) fn switch_plugin(&mut self, id: &str, enabled: bool) -> Result<()> {
        if self.state.plugins.iter().any(|row| row.id == id && row.marketplace.is_some()) {
            return self.set(&SettingName { key: PLUGINS.into(), members: vec![id.into()] }, &enabled.into()).map(drop);
        }
        // `enabledPlugins` does not reach a plugin without a marketplace. One of `--plugin-dir` has no record either.
        for (record, at) in self.plugin_records()? {
            if record.get("name").and_then(Value::as_str) == Some(id) && marketplace_of(&record).is_none() {
                self.files.set(&at.join("enabled"), &enabled.into())?;
            }
        }
        Ok(())
    }

    /// Once the user's file has `enabledPlugins`, every installed plugin that it does not name is off.
    pub(super) fn keep_installed_plugins_on(&mut self) -> Result<()> {
        let switches = self.files.setting(User, PLUGINS)?;
        if self.files.get(&switches)?.is_some() {
            return Ok(());
        }
        for (record, _) in self.plugin_records().unwrap_or_default() {
            let is_on = record.get("enabled").and_then(Value::as_bool) == Some(true);
            if let (Some(name), Some(marketplace), true) =
                (record.get("name").and_then(Value::as_str), marketplace_of(&record), is_on)
            {
                self.files.set(&switches.join(&format!("{name}@{marketplace}")), &true.into())?;
            }
        }
        Ok(())
    }

    /// The records of installed plugins, each with its place in `config.json`.
    fn plugin_records(&self) -> Result<Vec<(Value, KeyPath)>> {
        let list = self.files.setting(LegacyConfig, "installedPlugins")?;
        let records = self.files.get(&list)?;
        let records = records.as_ref().and_then(Value::as_list).unwrap_or_default().iter().enumerate();
        Ok(records.map(|(index, record)| (record.clone(), list.join(&index.to_string()))).collect())
    }
}

fn marketplace_of(record: &Value) -> Option<&str> {
    record.get("marketplace")?.as_str().filter(|name| !name.is_empty())
}
