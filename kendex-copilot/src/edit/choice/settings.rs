//! Sets and unsets one setting.

use super::Chooser;
use crate::diagnostic::quoted;
use crate::edit::effect::Goal;
use crate::edit::files::KeyPath;
use crate::model::SettingsLayer::{self, ClaudeLocal, ClaudeShared, LegacyConfig, Local, Shared, User};
use crate::model::parse_settings;
use crate::model::settings::key_name;
use crate::{Error, Result, Severity, Value, limits};

pub(super) const PLUGINS: &str = "enabledPlugins";
pub(super) const MARKETPLACES: &str = "extraKnownMarketplaces";

/// A setting, or a member of one at any depth.
pub(super) struct SettingName {
    /// In camelCase, if Copilot knows it.
    pub(super) key: String,
    pub(super) members: Vec<String>,
}

impl SettingName {
    pub(super) fn parse(dotted: &str) -> Result<Self> {
        let written = dotted.split('.').next().unwrap_or_default();
        let key = key_name(User, written).or_else(|| key_name(Shared, written)).unwrap_or(written);
        // The name of a plugin or a marketplace may have dots of its own.
        let most_parts = if [PLUGINS, MARKETPLACES].contains(&key) { 2 } else { usize::MAX };
        let members: Vec<String> = dotted.splitn(most_parts, '.').skip(1).map(Into::into).collect();
        if key.is_empty() || members.iter().any(String::is_empty) || members.len() >= limits::NESTING {
            return Err(Error::invalid(format!("{} is not the name of a setting", quoted(dotted))));
        }
        Ok(Self { key: key.into(), members })
    }

    fn below(&self, setting: KeyPath) -> KeyPath {
        self.members.iter().fold(setting, |path, member| path.join(member))
    }
}

impl Chooser<'_> {
    pub(super) fn set(&mut self, name: &SettingName, value: &Value) -> Result<Goal> {
        let layer = self.layer.unwrap_or_else(|| self.layer_for(name));
        let key = name.below(self.files.setting(layer, &name.key)?);
        if name.key == PLUGINS && !name.members.is_empty() && layer == User {
            self.keep_installed_plugins_on()?;
        }
        self.files.set(&key, value)?;
        self.refuse_bad_value(layer, &name.key)?;
        Ok(Goal::Set { key: name.key.clone(), member: name.members.first().cloned(), file: key.file })
    }

    /// The user's file, unless that cannot decide. Then the repository's local file, which no teammate gets.
    fn layer_for(&self, name: &SettingName) -> SettingsLayer {
        let deciding = self.state.settings.get(&name.key).and_then(|setting| match name.members.first() {
            Some(member) => Some(setting.parts.iter().rfind(|part| part.name.as_ref() == Some(member))?.layer),
            None => Some(setting.layer),
        });
        match deciding {
            Some(layer) if layer.is_users() => layer,
            Some(_) => Local,
            None if key_name(User, &name.key).is_none() && key_name(Local, &name.key).is_some() => Local,
            None => User,
        }
    }

    /// One value of the wrong type makes Copilot ignore the whole file.
    fn refuse_bad_value(&self, layer: SettingsLayer, name: &str) -> Result<()> {
        let value = self.files.get(&self.files.setting(layer, name)?)?;
        let alone = Value::Map(value.into_iter().map(|value| (name, value)).collect());
        let diagnostics = parse_settings(&alone.to_string(), layer).diagnostics;
        match diagnostics.iter().find(|found| found.severity == Severity::Error) {
            Some(fault) => Err(Error::invalid(format!("the value is refused: {}", fault.message))),
            None => Ok(()),
        }
    }

    pub(super) fn unset(&mut self, name: &SettingName) -> Result<Goal> {
        for layer in self.layers_to_clear(&name.key) {
            // An earlier spelling would count once the later one is gone.
            for spelling in self.files.spellings(layer, &name.key)? {
                self.files.remove(&name.below(KeyPath { file: self.files.path(layer)?, keys: vec![spelling] }))?;
            }
        }
        Ok(Goal::Unset { key: name.key.clone(), members: name.members.clone(), layer: self.layer })
    }

    /// The caller's layer, or else each one that Copilot reads this setting from and that can be parsed.
    ///
    /// What Copilot ignores in Claude Code's files is there for Claude Code.
    pub(super) fn layers_to_clear(&self, key: &str) -> Vec<SettingsLayer> {
        if let Some(layer) = self.layer {
            return vec![layer];
        }
        let reads_legacy = self.state.settings.get(key).is_some_and(|setting| {
            setting.layer == LegacyConfig || setting.parts.iter().any(|part| part.layer == LegacyConfig)
        });
        let is_read = |layer: &SettingsLayer| match layer {
            LegacyConfig => reads_legacy,
            ClaudeShared | ClaudeLocal => {
                key_name(*layer, key).is_some() && self.state.roots.home.as_ref() != Some(&self.files.root)
            }
            _ => true,
        };
        let layers = [User, LegacyConfig, ClaudeShared, ClaudeLocal, Shared, Local].into_iter().filter(is_read);
        layers.filter(|layer| self.files.spellings(*layer, key).is_ok()).collect()
    }
}
