//! Reads `managed-settings.json`. One bad value makes the whole file unusable, except under the three switches, where it
//! counts as the strictest value.

use std::path::Path;

use super::file;
use super::other_keys::OTHER_KEYS;
use super::servers::{self, ServerRule};
use crate::diagnostic::Findings;
use crate::model::settings::{SandboxSettings, check_as_users, members_of};
use crate::model::subject::{Owner, Parts};
use crate::model::{SettingPart, SettingsLayer};
use crate::resolve::permissions::managed::ManagedPermissions;
use crate::resolve::reader::Reader;
use crate::syntax::json::{self, Dialect};
use crate::syntax::{Checked, Data, Fields, Member, Node};
use crate::{DiagnosticCode, Map, Reason, Span, Value};

const COST: &str = "Copilot applies none of this policy, starts no MCP server, and forces its sandbox on";

/// A kind that `strictPluginOnlyCustomization` can lock.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(in crate::resolve) enum Surface {
    Skills,
    Agents,
    Hooks,
    Servers,
}

impl Surface {
    const ALL: [Self; 4] = [Self::Skills, Self::Agents, Self::Hooks, Self::Servers];

    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Skills => "skills",
            Self::Agents => "agents",
            Self::Hooks => "hooks",
            Self::Servers => "mcp",
        }
    }
}

#[derive(Debug, Default)]
pub(super) struct ManagedSettings {
    pub(super) key_spans: Map<Span>,
    pub(super) locked: Vec<Surface>,
    pub(super) hooks_only: bool,
    pub(super) servers_only: bool,
    pub(super) allowed_servers: Option<Vec<ServerRule>>,
    pub(super) denied_servers: Vec<ServerRule>,
    pub(super) plugins: Map<bool>,
    pub(super) marketplaces: Vec<SettingPart>,
    pub(super) allowed_marketplaces: Option<Vec<Value>>,
    pub(super) permissions: ManagedPermissions,
    pub(super) sandbox: SandboxSettings,
}

/// Nothing if there is no such file.
pub(super) fn read(reader: &mut Reader<'_>, path: &Path) -> Option<Result<ManagedSettings, Reason>> {
    if let Some(fault) = file::refusal(reader, path, path.parent()?) {
        return Some(Err(
            reader.parse_text(&Default::default(), Some(path), |_, parsing| parsing.findings.reject(fault, COST))
        ));
    }
    reader.parse(path, |text, parsing| {
        parse(text, path, &mut parsing.findings).map_err(|faults| parsing.findings.reject(faults, COST))
    })
}

fn parse(text: &str, path: &Path, findings: &mut Findings<'_>) -> Checked<ManagedSettings> {
    // cases/policy/comment-fails-closed
    let document = json::parse_object(text, Dialect::Strict)?;
    let mut fields = Fields::new(&document);
    let mut switch = |key| fields.optional(key, Ok).and(document.member(key));
    let (locked, hooks_only) = (switch("strictPluginOnlyCustomization"), switch("allowManagedHooksOnly"));
    let servers_only = switch("allowManagedMcpServersOnly");
    fields.optional("extraKnownMarketplaces", |node| check_as_users("extraKnownMarketplaces", node));
    for (key, shape) in OTHER_KEYS {
        fields.optional(key, |node| shape.check(node));
    }
    let managed = ManagedSettings {
        key_spans: document.members().iter().map(|member| (&member.key, findings.span(&member.key_range))).collect(),
        locked: locked.map(|member| locked_surfaces(member, findings)).unwrap_or_default(),
        hooks_only: hooks_only.is_some_and(|member| is_on(member, findings)),
        servers_only: servers_only.is_some_and(|member| is_on(member, findings)),
        allowed_servers: fields.optional("allowedMcpServers", servers::read_allowed),
        denied_servers: fields.optional("deniedMcpServers", servers::read_denied).unwrap_or_default(),
        plugins: fields.optional("enabledPlugins", Node::boolean_map).unwrap_or_default(),
        marketplaces: members_of(&document, "extraKnownMarketplaces", SettingsLayer::User, path, findings),
        permissions: ManagedPermissions::read(&document, path, findings),
        sandbox: SandboxSettings::of(&document, findings),
        allowed_marketplaces: fields.optional("strictKnownMarketplaces", read_marketplace_sources),
    };
    // A restriction under a misspelt key is not enforced, and nothing tells the administrator.
    Parts::of(&document, Owner::Other).unread_keys(&fields, findings);
    fields.finish().map(|_| managed)
}

/// Anything but `false` is on, even `"false"` (cases/policy/bad-switch-counts-as-on).
fn is_on(switch: &Member, findings: &mut Findings<'_>) -> bool {
    if let Data::Bool(on) = switch.value.data {
        return on;
    }
    let cause = "is neither true nor false, so Copilot takes it as true";
    findings.warn(switch.fault(DiagnosticCode::WrongType, cause, "Write true or false, without quotes."));
    true
}

/// One name that Copilot does not know locks every kind (cases/policy/unknown-kind-locks-all).
fn locked_surfaces(switch: &Member, findings: &mut Findings<'_>) -> Vec<Surface> {
    if let Data::Bool(on) = switch.value.data {
        return if on { Surface::ALL.into() } else { Vec::new() };
    }
    let named = |item: &Node| Surface::ALL.into_iter().find(|surface| item.as_str() == Some(surface.name()));
    let listed = switch.value.list().ok().and_then(|items| items.iter().map(named).collect());
    listed.unwrap_or_else(|| {
        let cause = "holds something that Copilot does not know, so it locks skills, agents, hooks and servers alike";
        let fix = "Write true, or a list of some of `skills`, `agents`, `hooks` and `mcp`.";
        findings.warn(switch.fault(DiagnosticCode::InvalidValue, cause, fix));
        Surface::ALL.into()
    })
}

fn read_marketplace_sources(node: &Node) -> Checked<Vec<Value>> {
    const KINDS: [&str; 8] = ["github", "git", "url", "npm", "file", "directory", "hostPattern", "pathPattern"];
    let read = |source: &Node| {
        source.map()?;
        let mut fields = Fields::new(source);
        let address = match fields.required("source", |kind| kind.one_of(&KINDS)).as_str() {
            "github" => Some("repo"),
            "git" | "url" => Some("url"),
            "npm" => Some("package"),
            "file" | "directory" => Some("path"),
            "hostPattern" => Some("hostPattern"),
            "pathPattern" => Some("pathPattern"),
            _ => None,
        };
        if let Some(key) = address {
            fields.required(key, Node::string);
        }
        fields.finish().map(|_| source.to_value())
    };
    node.list()?.iter().map(read).collect()
}
