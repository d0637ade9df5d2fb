//! What enterprise policy shuts out. `managed` reads `managed-settings.json`, and `hooks` the files of `policy.d`.

mod file;
mod hooks;
mod managed;
mod other_keys;
mod servers;

use std::path::{Path, PathBuf};

use super::Origin;
use super::hooks::HookSource;
use super::permissions::managed::ManagedPermissions;
use super::plugins::Plugin;
use super::reader::Reader;
use crate::limits::POLICY_EXPANSION_BYTES;
use crate::model::literals::variable_after_sign;
use crate::model::settings::SandboxSettings;
use crate::model::{McpServer, SettingPart};
use crate::paths::normalize;
use crate::pattern::matcher::whole_match;
use crate::{DiagnosticCode, Map, Options, Reason, ResolvedMcpServer, Value, locations};
pub(super) use file::system_folder;
use managed::ManagedSettings;
pub(super) use managed::Surface;

#[derive(Debug, Default)]
pub(super) struct Policy {
    folder: Option<PathBuf>,
    path: PathBuf,
    /// Empty if the file is absent or unusable (cases/policy/bad-value-fails-closed).
    managed: ManagedSettings,
    /// Why Copilot cannot use the file. It then blocks every server, and forces its sandbox on.
    unusable: Option<Reason>,
}

impl Policy {
    pub(super) fn read(reader: &mut Reader<'_>, folder: Option<PathBuf>) -> Self {
        let Some(path) = folder.as_ref().map(|folder| locations::MANAGED_SETTINGS.under(folder)) else {
            return Self::default();
        };
        match managed::read(reader, &path).unwrap_or_else(|| Ok(ManagedSettings::default())) {
            Ok(managed) => Self { folder, path, managed, unusable: None },
            Err(reason) => Self { folder, path, managed: ManagedSettings::default(), unusable: Some(reason) },
        }
    }

    /// The policy's own hooks, in run order.
    pub(super) fn hooks(&self, reader: &mut Reader<'_>) -> Vec<HookSource> {
        self.folder.as_ref().map(|folder| hooks::read_folder(reader, folder)).unwrap_or_default()
    }

    pub(super) fn permissions(&self) -> &ManagedPermissions {
        &self.managed.permissions
    }

    pub(super) fn has_helper(&self) -> bool {
        self.managed.key_spans.get("policyHelper").is_some()
    }

    /// A file that Copilot cannot use switches the sandbox on, and forbids leaving it (cases/permissions/sandbox-forced).
    pub(super) fn sandbox(&self) -> SandboxSettings {
        let sandbox = SandboxSettings { file: self.path.clone(), ..self.managed.sandbox.clone() };
        match self.unusable {
            Some(_) => SandboxSettings { enabled: Some(true), allow_bypass: Some(false), ..sandbox },
            None => sandbox,
        }
    }

    /// These replace the user's of the same name (cases/policy/marketplace-replaced).
    pub(super) fn marketplaces(&self) -> &[SettingPart] {
        &self.managed.marketplaces
    }

    /// cases/policy/plugins-only, cases/policy/one-kind-locked
    pub(super) fn locks(&self, surface: Surface, origin: Origin) -> Option<Reason> {
        let effect = match (surface, origin) {
            _ if !self.managed.locked.contains(&surface) => return None,
            // The CLI's own schema says that plugins keep their servers, but they do not.
            (Surface::Servers, _) => "locks `mcp`, which blocks every configured server".to_owned(),
            (_, Origin::Plugin | Origin::Policy) => return None,
            _ => format!("allows `{}` only from plugins", surface.name()),
        };
        Some(self.block("strictPluginOnlyCustomization", &effect))
    }

    pub(super) fn blocks_hooks(&self, origin: Origin, plugin: Option<&Plugin>) -> Option<Reason> {
        let is_managed = origin == Origin::Policy || plugin.is_some_and(|plugin| self.manages(plugin));
        (self.managed.hooks_only && !is_managed)
            .then(|| self.block("allowManagedHooksOnly", "allows only its own hooks"))
            .or_else(|| self.locks(Surface::Hooks, origin))
    }

    /// Only a copy that is installed from a marketplace can count as the policy's own (cases/policy/managed-hooks-only).
    fn manages(&self, plugin: &Plugin) -> bool {
        let is_installed_copy = plugin.row.marketplace.is_some() && !plugin.in_place;
        is_installed_copy && self.managed.plugins.get(&plugin.row.id) == Some(&true)
    }

    /// `env` gives the variables that a rule or the server may name.
    pub(super) fn blocks_server(&self, name: &str, server: &McpServer, env: &Map<String>) -> Option<Reason> {
        // cases/policy/comment-fails-closed
        if let Some(cause) = &self.unusable {
            let message = "Copilot cannot use the enterprise policy's file, and so starts no server";
            return Some(Reason { code: DiagnosticCode::BlockedByPolicy, message: message.into(), ..cause.clone() });
        }
        let candidate = servers::Candidate { name, server, env };
        // cases/policy/denied-by-name
        if self.managed.denied_servers.iter().any(|rule| candidate.matches(rule)) {
            return Some(self.block("deniedMcpServers", "denies this server"));
        }
        // Neither `allowedMcpServers` nor a plugin that the policy switches on gets past it
        // (cases/policy/managed-servers-only).
        if self.managed.servers_only {
            return Some(self.block("allowManagedMcpServersOnly", "blocks every configured server"));
        }
        let is_allowed = self.managed.allowed_servers.as_ref().is_none_or(|rules| candidate.is_admitted_by(rules));
        (!is_allowed).then(|| self.block("allowedMcpServers", "does not allow this server"))
    }

    /// Whether the rules for servers compare a text whose variables are not known.
    pub(super) fn compares_unknown_variables<'a>(
        &self,
        servers: impl Iterator<Item = &'a ResolvedMcpServer>,
        options: &Options,
    ) -> bool {
        let rules = self.managed.denied_servers.iter().chain(self.managed.allowed_servers.iter().flatten());
        let of_rules = Vec::from_iter(rules.flat_map(servers::ServerRule::texts));
        let of_servers = servers.flat_map(|row| row.command.iter().chain(&row.args).chain(&row.url));
        let is_unknown = |name: &str| options.env.get(name).is_none() && !options.lacks_variable(name);
        let has_unknown = |text: &String| {
            let mut names = text.split('$').skip(1).map(|piece| variable_after_sign(piece).0);
            names.any(|name| !name.is_empty() && (is_unknown(name) || text.len() > POLICY_EXPANSION_BYTES))
        };
        !of_rules.is_empty() && (of_rules.into_iter().any(has_unknown) || of_servers.into_iter().any(has_unknown))
    }

    /// Whether the policy decides for a plugin: then the reason, if it switches it off (cases/policy/plugins-pinned-off).
    pub(super) fn plugin_switch(&self, id: &str) -> Option<Option<Reason>> {
        let is_on = *self.managed.plugins.get(id)?;
        Some((!is_on).then(|| self.block("enabledPlugins", "switches this plugin off")))
    }

    pub(super) fn plugins_switched_on(&self) -> impl Iterator<Item = &str> {
        self.managed.plugins.iter().filter(|(_, is_on)| **is_on).map(|(id, _)| id)
    }

    /// cases/policy/no-marketplace-allowed, cases/policy/marketplace-pattern
    pub(super) fn blocks_marketplace(&self, folder: &Path) -> Option<Reason> {
        let allows = |entry: &Value| {
            let text = |key| entry.get(key).and_then(Value::as_str);
            match text("source") {
                Some("directory") => text("path").is_some_and(|path| normalize(path) == folder),
                Some("pathPattern") => text("pathPattern").is_some_and(|pattern| {
                    whole_match(&format!(".*(?:{pattern}).*"), &folder.to_string_lossy()) == Some(true)
                }),
                _ => false,
            }
        };
        let is_allowed = self.managed.allowed_marketplaces.as_ref().is_none_or(|entries| entries.iter().any(allows));
        (!is_allowed).then(|| self.block("strictKnownMarketplaces", "does not allow its marketplace"))
    }

    fn block(&self, key: &str, effect: &str) -> Reason {
        let reason = Reason::new(DiagnosticCode::BlockedByPolicy, format!("enterprise policy {effect}"));
        reason.in_file(&self.path).by_key(key).at(self.managed.key_spans.get(key).copied())
    }
}
