//! Picks the file and the key for a single edit, and makes it in memory. `tests/live/test_edits.py` shows each rule.

mod settings;
mod switches;

use std::path::{Path, PathBuf};

use settings::{MARKETPLACES, SettingName};

use super::effect::{Goal, Switchable};
use super::files::ConfigFiles;
use super::request::{ConfigEdit, DirectoryKind};
use crate::diagnostic::quoted;
use crate::files::{FileKind, FileSystem, locate};
use crate::model::SettingsLayer::{self, LegacyConfig, Local, Shared, User};
use crate::paths::relative_text;
use crate::{Error, ErrorCode, Map, Result, State, Value};

pub(super) struct Chooser<'a> {
    /// The state before the edit.
    pub(super) state: &'a State,
    pub(super) tree: &'a dyn FileSystem,
    /// The layer that the caller asked for.
    pub(super) layer: Option<SettingsLayer>,
    pub(super) files: ConfigFiles<'a>,
}

impl Chooser<'_> {
    /// Makes the edit, and returns what should hold afterwards.
    pub(super) fn make(&mut self, edit: &ConfigEdit) -> Result<Goal> {
        let (item, enabled) = match edit {
            ConfigEdit::SetSetting { key, value } => return self.set(&SettingName::parse(key)?, value),
            ConfigEdit::UnsetSetting { key } => return self.unset(&SettingName::parse(key)?),
            ConfigEdit::TrustFolder { path } => return self.trust(path),
            ConfigEdit::AddMarketplace { name, source } => return self.add_marketplace(name, source),
            ConfigEdit::AddDirectory { holds, path } => return self.add_directory(*holds, path),
            ConfigEdit::SwitchSkill { name, enabled } => (Switchable::Skill(name.clone()), *enabled),
            ConfigEdit::SwitchAgent { id, enabled } => (Switchable::Agent(id.clone()), *enabled),
            ConfigEdit::SwitchHook { key, enabled } => (Switchable::Hook(key.clone()), *enabled),
            ConfigEdit::SwitchMcpServer { name, enabled } => (Switchable::Server(name.clone()), *enabled),
            ConfigEdit::SwitchPlugin { id, enabled } => (Switchable::Plugin(id.clone()), *enabled),
        };
        if item.reasons(self.state).is_empty() {
            return Err(Error::new(ErrorCode::NotFound, format!("the state here lists no {item}")));
        }
        match &item {
            Switchable::Skill(name) => self.switch_skill(name, enabled)?,
            Switchable::Agent(id) => self.switch_agent(id, enabled)?,
            Switchable::Hook(key) => self.switch_by_list("disabledHooks", key, enabled)?,
            Switchable::Server(name) => self.switch_server(name, enabled)?,
            Switchable::Plugin(id) => self.switch_plugin(id, enabled)?,
        }
        Ok(Goal::Switched { item, enabled })
    }

    fn trust(&mut self, path: &Path) -> Result<Goal> {
        if self.layer.is_some_and(|layer| layer != LegacyConfig) {
            return Err(Error::invalid("trust is kept in the user's config.json, and in no layer of the settings"));
        }
        let folder = self.absolute(path);
        if self.tree.kind(&folder).map_err(|error| Error::io(&folder, &error))? != FileKind::Directory {
            return Err(Error::invalid(format!("{} is not a folder", folder.display())).at(folder));
        }
        let list = self.files.setting(LegacyConfig, "trustedFolders")?;
        let covers_it =
            |trusted: &String| Path::new(trusted).has_root() && folder.starts_with(locate(self.tree, trusted.as_ref()));
        if !self.files.listed(&list)?.iter().any(covers_it) {
            self.files.add_to_list(&list, as_text(&folder)?)?;
        }
        Ok(Goal::Trusted(folder))
    }

    fn add_marketplace(&mut self, name: &str, source: &str) -> Result<Goal> {
        if name.trim().is_empty() || name.contains('@') || source.trim().is_empty() {
            return Err(Error::invalid("a marketplace needs a source, and a name without `@`"));
        }
        let layer = self.layer.unwrap_or(User);
        let folder = self.absolute(source.as_ref());
        let is_folder =
            self.tree.kind(&folder).ok() == Some(FileKind::Directory) || source.starts_with(['.', '/', '~']);
        let (kind, key, place) = if source.contains("://") || source.starts_with("git@") {
            ("git", "url", source.to_owned())
        } else if !is_folder && source.split('/').count() == 2 {
            ("github", "repo", source.to_owned())
        } else {
            ("directory", "path", self.as_listed(&folder, layer)?)
        };
        let source = Value::Map(Map::from_iter([("source", Value::from(kind)), (key, place.into())]));
        let entry = self.files.setting(layer, MARKETPLACES)?.join(name).join("source");
        let known = self.files.get(&entry)?;
        if known.as_ref().is_some_and(|known| ["source", key].iter().any(|key| known.get(key) != source.get(key))) {
            let message = format!("the marketplace {} is known with another source: unset it first", quoted(name));
            return Err(Error::new(ErrorCode::Conflict, message).at(entry.file));
        }
        if known.is_none() {
            self.files.set(&entry, &source)?;
        }
        Ok(Goal::Listed { key: MARKETPLACES, entry: name.into(), file: entry.file })
    }

    fn add_directory(&mut self, holds: DirectoryKind, path: &Path) -> Result<Goal> {
        let (folder, key) = (self.absolute(path), holds.key());
        let has_own_list = |layer| self.files.spellings(layer, key).is_ok_and(|spellings| !spellings.is_empty());
        let layer = match self.layer {
            Some(layer) => layer,
            None if folder.starts_with(&self.files.root) && has_own_list(Local) => Local,
            None if folder.starts_with(&self.files.root) => Shared,
            None if holds == DirectoryKind::Skills => User,
            None => {
                return Err(Error::invalid(format!("`{key}` can only name a folder inside the checkout")).at(folder));
            }
        };
        let (list, entry) = (self.files.setting(layer, key)?, self.as_listed(&folder, layer)?);
        // A local list replaces the shared one, so a new one starts with the shared folders.
        if layer == Local && !has_own_list(Local) {
            let shared = self.files.setting(Shared, key).and_then(|shared| self.files.listed(&shared));
            for inherited in shared.unwrap_or_default() {
                self.files.add_to_list(&list, &inherited)?;
            }
        }
        let base = if layer.is_users() { &self.state.roots.cwd } else { &self.files.root };
        let known =
            self.files.listed(&list)?.into_iter().find(|known| self.absolute_from(base, known.as_ref()) == folder);
        let entry = known.unwrap_or(entry);
        self.files.add_to_list(&list, &entry)?;
        Ok(Goal::Listed { key, entry, file: list.file })
    }

    fn absolute(&self, path: &Path) -> PathBuf {
        self.absolute_from(&self.state.roots.cwd, path)
    }

    fn absolute_from(&self, base: &Path, path: &Path) -> PathBuf {
        let in_home =
            path.strip_prefix("~").ok().zip(self.state.roots.home.as_ref()).map(|(rest, home)| home.join(rest));
        locate(self.tree, &in_home.unwrap_or_else(|| base.join(path)))
    }

    /// A repository names a folder from its root, so that the setting works in every clone.
    fn as_listed(&self, folder: &Path, layer: SettingsLayer) -> Result<String> {
        match relative_text(folder, &self.files.root).filter(|_| !layer.is_users()) {
            Some(relative) if relative.is_empty() => Ok(".".into()),
            Some(relative) => Ok(relative),
            None => as_text(folder).map(Into::into),
        }
    }
}

fn as_text(path: &Path) -> Result<&str> {
    path.to_str().ok_or_else(|| Error::invalid(format!("the path {} is not UTF-8", path.display())).at(path))
}
