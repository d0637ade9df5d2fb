//! Enterprise policy from files. These rules follow GitHub's reference; none of them could be measured.

mod servers;

use std::path::{Path, PathBuf};

use super::Origin;
use super::reader::Reader;
use crate::diagnostic::Findings;
use crate::model::settings::members_of;
use crate::model::{McpServer, Parsing, SettingPart, SettingsLayer};
use crate::paths::normalize;
use crate::pattern::matcher::whole_match;
use crate::syntax::json::{self, Dialect};
use crate::syntax::{Checked, Data, Fields, Node};
use crate::{DiagnosticCode, Map, Reason, Span, Value, locations};
use servers::ServerRule;

/// A kind that `strictPluginOnlyCustomization` can lock.
#[derive(Debug, Clone, Copy)]
pub(super) enum Surface {
    Skills,
    Agents,
    Hooks,
    Servers,
}

/// In the order of [`Surface`].
const SURFACES: [&str; 4] = ["skills", "agents", "hooks", "mcp"];

#[derive(Debug, Default)]
pub(super) struct Policy {
    folder: Option<PathBuf>,
    path: PathBuf,
    key_spans: Map<Span>,
    locked: Vec<String>,
    managed_hooks_only: bool,
    managed_servers_only: bool,
    allowed_servers: Option<Vec<ServerRule>>,
    denied_servers: Vec<ServerRule>,
    plugins: Map<bool>,
    marketplaces: Vec<SettingPart>,
    allowed_marketplaces: Option<Vec<Value>>,
}

impl Policy {
    pub(super) fn read(reader: &mut Reader<'_>, folder: Option<PathBuf>) -> Self {
        let Some(path) = folder.as_ref().map(|folder| locations::MANAGED_SETTINGS.under(folder)) else {
            return Self::default();
        };
        let policy = reader.parse(&path, |text, Parsing { findings, .. }| {
            Self::parse(text, &path, findings)
                .map_err(|faults| findings.reject(faults, "this library cannot tell what the policy enforces"))
        });
        Self { folder, path, ..policy.and_then(Result::ok).unwrap_or_default() }
    }

    fn parse(text: &str, path: &Path, findings: &Findings<'_>) -> Checked<Self> {
        let document = json::parse_object(text, Dialect::Commented)?;
        let mut fields = Fields::new(&document);
        let policy = Self {
            key_spans: document
                .members()
                .iter()
                .map(|member| (&member.key, findings.span(&member.key_range)))
                .collect(),
            locked: fields.optional("strictPluginOnlyCustomization", read_surfaces).unwrap_or_default(),
            managed_hooks_only: fields.optional("allowManagedHooksOnly", Node::boolean).unwrap_or_default(),
            managed_servers_only: fields.optional("allowManagedMcpServersOnly", Node::boolean).unwrap_or_default(),
            allowed_servers: fields.optional("allowedMcpServers", servers::read_rules),
            denied_servers: fields.optional("deniedMcpServers", servers::read_rules).unwrap_or_default(),
            plugins: fields.optional("enabledPlugins", Node::boolean_map).unwrap_or_default(),
            marketplaces: members_of(&document, "extraKnownMarketplaces", SettingsLayer::User, path, findings),
            allowed_marketplaces: fields
                .optional("strictKnownMarketplaces", |node| Ok(node.list()?.iter().map(Node::to_value).collect())),
            ..Self::default()
        };
        fields.finish().map(|_| policy)
    }

    pub(super) fn hook_folder(&self) -> Option<PathBuf> {
        Some(locations::POLICY_HOOKS.under(self.folder.as_ref()?))
    }

    pub(super) fn marketplaces(&self) -> &[SettingPart] {
        &self.marketplaces
    }

    pub(super) fn locks(&self, surface: Surface, origin: Origin) -> Option<Reason> {
        let name = SURFACES[surface as usize];
        let locked =
            !matches!(origin, Origin::Plugin | Origin::Policy) && self.locked.iter().any(|locked| locked == name);
        locked.then(|| self.block("strictPluginOnlyCustomization", &format!("allows `{name}` only from plugins")))
    }

    /// `forced` is for a plugin that the policy itself switches on.
    pub(super) fn blocks_hooks(&self, origin: Origin, forced: bool) -> Option<Reason> {
        let unmanaged = self.managed_hooks_only && origin != Origin::Policy && !forced;
        unmanaged
            .then(|| self.block("allowManagedHooksOnly", "allows only its own hooks"))
            .or_else(|| self.locks(Surface::Hooks, origin))
    }

    pub(super) fn blocks_server(&self, name: &str, server: &McpServer, forced: bool) -> Option<Reason> {
        match &self.allowed_servers {
            _ if self.denied_servers.iter().any(|rule| rule.matches(name, server)) => {
                Some(self.block("deniedMcpServers", "denies this server"))
            }
            _ if self.managed_servers_only && forced => None,
            Some(rules) if !servers::admits(rules, name, server) => {
                Some(self.block("allowedMcpServers", "does not allow this server"))
            }
            None if self.managed_servers_only => {
                Some(self.block("allowManagedMcpServersOnly", "allows only its own servers"))
            }
            _ => None,
        }
    }

    /// Whether the policy pins a plugin: then the reason, if it pins it off.
    pub(super) fn plugin_switch(&self, id: &str) -> Option<Option<Reason>> {
        self.plugins.get(id).map(|on| (!on).then(|| self.block("enabledPlugins", "switches this plugin off")))
    }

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
        let allowed = self.allowed_marketplaces.as_ref().is_none_or(|entries| entries.iter().any(allows));
        (!allowed).then(|| self.block("strictKnownMarketplaces", "does not allow its marketplace"))
    }

    fn block(&self, key: &str, effect: &str) -> Reason {
        let reason = Reason::new(DiagnosticCode::BlockedByPolicy, format!("enterprise policy {effect}"));
        reason.in_file(&self.path).by_key(key).at(self.key_spans.get(key).copied())
    }
}

fn read_surfaces(node: &Node) -> Checked<Vec<String>> {
    match node.data {
        Data::Bool(all) => Ok(SURFACES.iter().filter(|_| all).map(|&name| name.to_owned()).collect()),
        _ => node.list()?.iter().map(|item| item.one_of(&SURFACES)).collect(),
    }
}
