//! Marketplaces that are folders, whose plugins mostly load in place.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::Plugin;
use super::installed::Installed;
use super::switch::{Look, not_enabled};
use crate::diagnostic::quoted;
use crate::limits::ENTRIES_PER_FILE;
use crate::model::config::PluginRecord;
use crate::model::settings::members_of;
use crate::model::{SettingPart, SettingsLayer, catalog};
use crate::paths::normalize;
use crate::resolve::Context;
use crate::resolve::reader::Reader;
use crate::resolve::settings::parts;
use crate::resolve::source::within_limit;
use crate::syntax::json::{self, Dialect};
use crate::{Diagnostic, DiagnosticCode, Reason, Span, Value};

const KEY: &str = "extraKnownMarketplaces";
const CATALOGS: [&str; 4] = [
    "marketplace.json",
    ".plugin/marketplace.json",
    ".github/plugin/marketplace.json",
    ".claude-plugin/marketplace.json",
];

pub(super) struct Marketplace {
    name: String,
    declared_in: PathBuf,
    off: Option<Reason>,
    /// Why nothing loads in place, at the start. An interactive session then installs copies.
    copies: Option<Reason>,
    span: Span,
    folder: PathBuf,
}

/// Of those with one name, policy's beats the user's, and the user's the repository's, even if it is of no use.
pub(super) fn find(context: &Context<'_>, reader: &mut Reader<'_>) -> Vec<Marketplace> {
    let repository = parts(&context.settings.if_trusted, KEY).iter().filter(|part| !part.layer.is_users());
    // Copilot reads this file a second time for this key alone, so a fault in another does not cost it.
    let mut layers = context.settings.repository_layers.iter();
    let void = layers.find(|layer| layer.layer == SettingsLayer::ClaudeShared && layer.file.is_err());
    let surviving = void.map(|void| read_key_alone(reader, &void.path, void.layer)).unwrap_or_default();
    let mut found: Vec<(&SettingPart, Option<Marketplace>)> = Vec::new();
    for part in within_limit(reader, above_repository(context).chain(repository).chain(&surviving)) {
        let marketplace = declared(context, reader, part);
        match (found.iter().find(|(earlier, _)| earlier.name == part.name), marketplace) {
            (None, marketplace) => found.push((part, marketplace)),
            (Some((winner, its)), Some(lost)) if its.as_ref().is_none_or(|its| its.folder != lost.folder) => {
                let (name, place) = (quoted(&lost.name), winner.path.display());
                let message = format!("the marketplace {name} of {place} takes the place of this one");
                reader.report(
                    Diagnostic::warning(DiagnosticCode::Shadowed, message)
                        .in_file(&part.path)
                        .at(part.span)
                        .with_fix("Rename one of the two."),
                );
            }
            _ => {}
        }
    }
    found.into_iter().filter_map(|(_, marketplace)| marketplace).collect()
}

/// The names whose installed copies are hidden, whatever their catalogs list. Of the project's files, only the shared
/// ones in the working folder do that.
pub(super) fn hiding(context: &Context<'_>, reader: &mut Reader<'_>) -> HashMap<String, Reason> {
    let cwd = &context.places.roots.cwd;
    let is_read =
        |layer: &SettingsLayer| context.gates.trust.cwd && !context.places.is_claudes_own(cwd, layer.relative_path());
    let layers = [SettingsLayer::ClaudeShared, SettingsLayer::Shared].into_iter().filter(is_read);
    let in_cwd: Vec<_> = reader.reporting_if(false, |reader| {
        layers.flat_map(|layer| read_key_alone(reader, &cwd.join(layer.relative_path()), layer)).collect()
    });
    let folders = above_repository(context).chain(&in_cwd).filter(|part| directory(part).is_some());
    folders.filter_map(|part| Some((part.name.clone()?, superseded_by(&part.path)))).collect()
}

fn superseded_by(path: &Path) -> Reason {
    let message = "a directory marketplace of that name takes the place of installed copies";
    Reason::new(DiagnosticCode::Shadowed, message).in_file(path).by_key(KEY)
}

fn above_repository<'a>(context: &'a Context<'_>) -> impl Iterator<Item = &'a SettingPart> {
    context.policy.marketplaces().iter().chain(parts(&context.settings.user, KEY))
}

fn read_key_alone(reader: &mut Reader<'_>, path: &Path, layer: SettingsLayer) -> Vec<SettingPart> {
    let parts = reader.parse(path, |text, findings| {
        let document = json::parse_object(text, Dialect::Strict);
        Ok(document.map(|document| members_of(&document, KEY, layer, path, findings)).unwrap_or_default())
    });
    parts.and_then(Result::ok).unwrap_or_default()
}

fn directory(part: &SettingPart) -> Option<&str> {
    let source = part.value.get("source")?;
    source.get("path")?.as_str().filter(|_| source.get("source").and_then(Value::as_str) == Some("directory"))
}

fn declared(context: &Context<'_>, reader: &mut Reader<'_>, part: &SettingPart) -> Option<Marketplace> {
    let path = directory(part)?;
    let late = |code, message| Some(Reason::new(code, message).in_file(&part.path).by_key(KEY).at(part.span));
    let (folder, copies) = match (context.places.roots.absolute_or_home(path), part.layer.is_users()) {
        (Some(folder), true) => (folder, None),
        (None, true) => {
            let (code, message) = (
                DiagnosticCode::RejectedPath,
                "at the start, a marketplace's relative path counts only in a repository's settings",
            );
            let diagnostic = Diagnostic::warning(code, message).in_file(&part.path).at(part.span);
            reader.report(diagnostic.with_fix("Make it absolute, or start it with `~`."));
            context.rules.reads_plugins_again.then(|| (context.places.at_cwd(path), late(code, message)))?
        }
        (folder, false) => {
            let message = "outside a git checkout, Copilot loads nothing from a project's marketplace at the start";
            let folder = folder.unwrap_or_else(|| normalize(context.places.settings_root.join(path)));
            (folder, late(DiagnosticCode::UnreadFile, message).filter(|_| context.places.roots.git_root.is_none()))
        }
    };
    let untrusted =
        context.gates.plugins.clone().filter(|gate| gate.code == DiagnosticCode::Untrusted && !part.layer.is_users());
    let off = context.policy.blocks_marketplace(&folder).or(untrusted);
    Some(Marketplace { name: part.name.clone()?, declared_in: part.path.clone(), off, copies, span: part.span, folder })
}

impl Marketplace {
    /// At each look, why one of its plugins is off. Where a copy is installed, that copy's record has a say.
    fn switch(&self, context: &Context<'_>, id: &str, copy: Option<&Installed<'_>>) -> [Option<Reason>; 2] {
        let by_default = not_enabled("no `enabledPlugins` switches it on", &self.declared_in);
        Look::both(context).map(|look| {
            let seen = copy.filter(|copy| copy.superseded[0].is_none() || look.is_second);
            let unnamed = seen.map_or(Some(&by_default), |copy| copy.unnamed.as_ref());
            let off = self.off.clone().or_else(|| look.switch(context, id, unnamed));
            off.or_else(|| self.refuses_copy(context, look, id))
        })
    }

    /// A plugin that loads in place replaces its installed copy. One that is copied brings a hidden copy back.
    fn settle(&self, context: &Context<'_>, id: &str, copy: &mut Installed<'_>) {
        for (look, superseded) in Look::both(context).into_iter().zip(&mut copy.superseded) {
            if self.copies.is_none() {
                *superseded = Some(superseded_by(&self.declared_in));
            } else if self.refuses_copy(context, look, id).is_none() {
                *superseded = None;
            }
        }
    }

    fn refuses_copy(&self, context: &Context<'_>, look: Look<'_>, id: &str) -> Option<Reason> {
        let named_by_project = || {
            let part = context.settings.if_trusted.get("enabledPlugins")?.member(id)?;
            let message = "Copilot installs no copy from this marketplace of a plugin that the project names";
            let reason = Reason::new(DiagnosticCode::UnreadFile, message).in_file(&part.path).at(part.span);
            (!part.layer.is_users() && !context.rules.project_installs_plugins).then(|| reason.by_key("enabledPlugins"))
        };
        self.copies.as_ref().and_then(|late| if look.is_second { named_by_project() } else { Some(late.clone()) })
    }

    /// `room` is how many more plugins may be listed.
    pub(super) fn plugins(
        &self,
        context: &Context<'_>,
        reader: &mut Reader<'_>,
        installed: &mut [Installed<'_>],
        room: &mut usize,
    ) -> Vec<Plugin> {
        let Some(path) = CATALOGS.iter().map(|name| self.folder.join(name)).find(|path| reader.exists(path)) else {
            let message = format!(
                "the marketplace {} has no `marketplace.json` in {}",
                quoted(&self.name),
                self.folder.display()
            );
            let diagnostic =
                Diagnostic::warning(DiagnosticCode::MissingPath, message).in_file(&self.declared_in).at(self.span);
            reader.report(diagnostic.with_fix("Correct its path."));
            return Vec::new();
        };
        let Some(Ok((catalog, inline))) = reader.parse(&path, catalog::read) else { return Vec::new() };
        if catalog.plugins.len() > *room {
            let message =
                format!("the marketplaces list over {ENTRIES_PER_FILE} plugins in all; these are not examined");
            reader.report(
                Diagnostic::error(DiagnosticCode::LimitExceeded, message).in_file(&path).with_fix("List fewer."),
            );
            *room = 0;
            return Vec::new();
        }
        *room -= catalog.plugins.len();
        let plugin_root = catalog.metadata.as_ref().and_then(|metadata| metadata.get("pluginRoot")?.as_str());
        let base = self.folder.join(plugin_root.unwrap_or_default());
        let mut plugins = Vec::new();
        for (entry, inline) in catalog.plugins.iter().zip(inline) {
            let id = format!("{}@{}", entry.name, self.name);
            let is_its = |record: &PluginRecord| record.marketplace == self.name && record.name == entry.name;
            let copy = installed.iter_mut().find(|copy| is_its(copy.record)).filter(|_| self.off.is_none());
            let [off, hooks_off] = self.switch(context, &id, copy.as_deref());
            if let Some(copy) = copy {
                self.settle(context, &id, copy);
                if self.copies.is_some() {
                    continue;
                }
            }
            let folder = entry
                .source
                .as_str()
                .map(|source| normalize(base.join(source)))
                .filter(|folder| folder.starts_with(&self.folder));
            let Some(folder) = folder else {
                let message = format!(
                    "the `source` of the plugin {} is not a folder inside its marketplace",
                    quoted(&entry.name)
                );
                if off.is_none() {
                    reader.report(
                        Diagnostic::warning(DiagnosticCode::RejectedPath, &message)
                            .in_file(&path)
                            .with_fix("Give a relative path."),
                    );
                }
                let reason = off.unwrap_or_else(|| Reason::new(DiagnosticCode::RejectedPath, message).in_file(&path));
                plugins.push(Plugin::missing(&entry.name, &self.name, &path, Some(reason)));
                continue;
            };
            plugins.push(Plugin {
                hooks_off,
                in_place: self.copies.is_none(),
                catalog_entry: Some((inline, path.clone())),
                ..Plugin::open(reader, &entry.name, &self.name, &folder, off)
            });
        }
        plugins
    }
}
