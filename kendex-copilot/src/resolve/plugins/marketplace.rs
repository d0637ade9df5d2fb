//! Marketplaces that are folders, whose plugins mostly load in place.

use std::path::PathBuf;

use super::{Plugin, not_enabled, switch};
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
    pub(super) name: String,
    declared_in: PathBuf,
    off: Option<Reason>,
    /// Whether a session installs a copy of each plugin, as from a project's marketplace outside git.
    copies: bool,
    span: Span,
    folder: PathBuf,
}

/// Of those with one name, policy's beats the user's, and the user's the repository's.
pub(super) fn find(context: &Context<'_>, reader: &mut Reader<'_>) -> Vec<Marketplace> {
    let repository = parts(&context.settings.if_trusted, KEY).iter().filter(|part| !part.layer.is_users());
    let surviving = in_void_claude_settings(context, reader);
    let repository = repository.chain(&surviving);
    let mut found: Vec<Marketplace> = Vec::new();
    let all = context.policy.marketplaces().iter().chain(parts(&context.settings.user, KEY)).chain(repository);
    for part in within_limit(reader, all) {
        let Some(marketplace) = declared(context, reader, part) else { continue };
        match found.iter().find(|earlier| earlier.name == marketplace.name) {
            Some(winner) if winner.folder != marketplace.folder => {
                let message = format!(
                    "the marketplace {} of {} takes the place of this one",
                    quoted(&winner.name),
                    winner.declared_in.display()
                );
                reader.report(
                    Diagnostic::warning(DiagnosticCode::Shadowed, message)
                        .in_file(&part.path)
                        .at(part.span)
                        .with_fix("Rename one of the two."),
                );
            }
            Some(_) => {}
            None => found.push(marketplace),
        }
    }
    found
}

/// Copilot reads `.claude/settings.json` a second time for this key alone, so a fault in another does not cost it.
fn in_void_claude_settings(context: &Context<'_>, reader: &mut Reader<'_>) -> Vec<SettingPart> {
    let mut layers = context.settings.repository_layers.iter();
    let Some(void) = layers.find(|layer| layer.layer == SettingsLayer::ClaudeShared && layer.file.is_err()) else {
        return Vec::new();
    };
    let parts = reader.parse(&void.path, |text, findings| {
        let document = json::parse_object(text, Dialect::Strict);
        Ok(document.map(|document| members_of(&document, KEY, void.layer, &void.path, findings)).unwrap_or_default())
    });
    parts.and_then(Result::ok).unwrap_or_default()
}

fn declared(context: &Context<'_>, reader: &mut Reader<'_>, part: &SettingPart) -> Option<Marketplace> {
    let source =
        part.value.get("source").filter(|source| source.get("source").and_then(Value::as_str) == Some("directory"))?;
    let path = source.get("path")?.as_str()?;
    let in_repository = (!part.layer.is_users()).then(|| normalize(context.places.settings_root.join(path)));
    let Some(folder) = context.places.absolute_or_home(path).or(in_repository) else {
        let diagnostic = Diagnostic::warning(
            DiagnosticCode::RejectedPath,
            "a marketplace's relative path counts only in a repository's settings",
        );
        reader.report(diagnostic.in_file(&part.path).at(part.span).with_fix("Make it absolute, or start it with `~`."));
        return None;
    };
    let untrusted =
        context.gates.plugins.clone().filter(|gate| gate.code == DiagnosticCode::Untrusted && !part.layer.is_users());
    let off = context.policy.blocks_marketplace(&folder).or(untrusted);
    let copies = !part.layer.is_users() && context.places.roots.git_root.is_none();
    Some(Marketplace { name: part.name.clone()?, declared_in: part.path.clone(), off, copies, span: part.span, folder })
}

impl Marketplace {
    /// Why an installed copy of one of its plugins does not load. `gate` is that on the project's plugin settings.
    pub(super) fn supersedes(&self, context: &Context<'_>, gate: Option<&Reason>, id: &str) -> Option<Reason> {
        let loads_copy = self.copies && self.refuses_copy(context, gate, id).is_none();
        let message = "a directory marketplace of that name takes the place of installed copies";
        (self.off.is_none() && !loads_copy)
            .then(|| Reason::new(DiagnosticCode::Shadowed, message).in_file(&self.declared_in).by_key(KEY))
    }

    /// Why one of its plugins is off.
    fn switch(&self, context: &Context<'_>, gate: Option<&Reason>, id: &str) -> Option<Reason> {
        let unnamed = Some(not_enabled("no `enabledPlugins` switches it on", &self.declared_in));
        let off = self.off.clone().or_else(|| switch(context, gate, id, unnamed));
        off.or_else(|| self.refuses_copy(context, gate, id))
    }

    fn refuses_copy(&self, context: &Context<'_>, gate: Option<&Reason>, id: &str) -> Option<Reason> {
        let named_by_project = || {
            let part = context.settings.if_trusted.get("enabledPlugins")?.member(id)?;
            let message = "outside a git checkout, Copilot skips a plugin that the project both provides and names";
            let reason = Reason::new(DiagnosticCode::UnreadFile, message).in_file(&part.path).at(part.span);
            (!part.layer.is_users() && !context.rules.project_installs_plugins).then(|| reason.by_key("enabledPlugins"))
        };
        gate.cloned().or_else(named_by_project).filter(|_| self.copies)
    }

    /// `room` is how many more plugins may be listed.
    pub(super) fn plugins(
        &self,
        context: &Context<'_>,
        reader: &mut Reader<'_>,
        installed: &[PluginRecord],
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
            if self.copies
                && installed.iter().any(|record| record.marketplace == self.name && record.name == entry.name)
            {
                continue;
            }
            let id = format!("{}@{}", entry.name, self.name);
            let [off, hooks_off] = [&context.gates.plugins, &context.gates.plugin_hooks]
                .map(|gate| self.switch(context, gate.as_ref(), &id));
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
            let mut plugin = Plugin::open(reader, &entry.name, &self.name, &folder, off);
            if plugin.manifest_path.is_none() {
                plugin.manifest.manifest.mcp_servers_path = inline.manifest.mcp_servers_path;
                (plugin.manifest.servers, plugin.manifest_path) = (inline.servers, Some(path.clone()));
            }
            plugins.push(Plugin { hooks_off, in_place: !self.copies, ..plugin });
        }
        plugins
    }
}
