use serde::{Deserialize, Serialize};

use super::hooks::{self, HookPlace, Hooks, PlacedHook};
use super::keys::plugins::{ENTRY, MANIFEST};
use super::lsp::{self, PlacedLspServer};
use super::mcp::{self, McpConfigPlace, McpServer, PlacedServer};
use super::subject::{Owner, Parts};
use super::{Parsed, Parsing, agent_plugins};
use crate::diagnostic::nearest;
use crate::syntax::Shape::Object;
use crate::syntax::json::{self, Dialect};
use crate::syntax::{Checked, Data, Meant, Member, Members, Node};
use crate::{DiagnosticCode, Map, Reason};

/// The keys that say where a plugin's parts are.
const PART_KEYS: [&str; 5] = ["skills", "commands", "agents", "hooks", "mcpServers"];

/// A plugin's `plugin.json`. Paths are relative to the plugin's folder, and each replaces its default.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
#[non_exhaustive]
pub struct PluginManifest {
    /// `$schema`. The Agent Plugins schema selects that format's layout.
    pub schema: Option<String>,
    /// The name. An installed plugin goes by the name in its record instead.
    pub name: Option<String>,
    /// The version.
    pub version: Option<String>,
    /// What the plugin is for.
    pub description: Option<String>,
    /// Folders of skills, in place of `skills/`.
    pub skills: Option<Vec<String>>,
    /// Folders or files of commands, in place of `commands/`.
    pub commands: Option<Vec<String>>,
    /// Folders or files of agents, in place of `agents/`.
    pub agents: Option<Vec<String>>,
    /// `hooks` as the path of a hook file.
    pub hooks_path: Option<String>,
    /// `hooks` as a map of events. It is written in place of `hooks_path`.
    pub hooks: Option<Hooks>,
    /// `mcpServers` as the path of a file. It counts only if the plugin has no default file.
    pub mcp_servers_path: Option<String>,
    /// `mcpServers` as a map. It is written in place of `mcp_servers_path`.
    pub mcp_servers: Option<Map<McpServer>>,
    /// The keys that this library does not model, and known keys whose value Copilot cannot use.
    pub extra: Map,
}

impl PluginManifest {
    /// A manifest that leaves every part at its default place.
    pub fn new(name: impl Into<String>) -> Self {
        Self { name: Some(name.into()), ..Self::default() }
    }

    pub(crate) fn to_map(&self) -> Map {
        Members::default()
            .maybe("$schema", &self.schema)
            .maybe("name", &self.name)
            .maybe("version", &self.version)
            .maybe("description", &self.description)
            .maybe("skills", &self.skills)
            .maybe("commands", &self.commands)
            .maybe("agents", &self.agents)
            .maybe("hooks", &self.hooks_path)
            .maybe("hooks", &self.hooks.as_ref().map(Hooks::to_map))
            .maybe("mcpServers", &self.mcp_servers_path)
            .maybe("mcpServers", &self.mcp_servers.as_ref().map(mcp::servers_to_map))
            .finish(&self.extra)
    }
}

/// Reads a plugin manifest as Copilot does.
pub fn parse_plugin_manifest(text: &str) -> Parsed<PluginManifest> {
    Parsed::read(text, |text, parsing| read(text, parsing).map(|file| file.manifest))
}

/// Writes a plugin manifest.
pub fn write_plugin_manifest(manifest: &PluginManifest) -> String {
    json::write(manifest.to_map())
}

/// A manifest, and its inline parts with their places.
#[derive(Debug, Clone, Default)]
pub(crate) struct ManifestFile {
    pub(crate) manifest: PluginManifest,
    pub(crate) hooks: Vec<PlacedHook>,
    pub(crate) servers: Vec<PlacedServer>,
    pub(crate) skills: NamedPaths,
    pub(crate) commands: NamedPaths,
    pub(crate) agents: NamedPaths,
    pub(crate) extensions: NamedPaths,
    pub(crate) lsp_servers: Vec<PlacedLspServer>,
    pub(crate) lsp_servers_path: Option<String>,
    /// Why nothing of the plugin loads.
    pub(crate) rejection: Option<Reason>,
    /// Where a catalog's entry has its `source`.
    pub(crate) source_span: Option<crate::Span>,
}

impl ManifestFile {
    /// Whether it holds a part of the plugin, or says where one is.
    pub(crate) fn names_parts(&self) -> bool {
        let keys = self.manifest.to_map();
        PART_KEYS.iter().chain(&["lspServers", "extensions"]).any(|key| keys.get(key).is_some())
    }

    /// The version of the Agent Plugins format, if the plugin follows that.
    pub(crate) fn agent_plugins_version(&self) -> Option<&str> {
        agent_plugins::version(self.manifest.schema.as_deref()?)
    }
}

/// The paths that a manifest gives for one kind of item.
#[derive(Debug, Clone, Default)]
pub(crate) struct NamedPaths {
    pub(crate) is_given: bool,
    pub(crate) replace_default: bool,
    pub(crate) paths: Vec<String>,
}

impl NamedPaths {
    /// Also gives the paths for the typed field, where that can hold them (cases/plugins/manifest-odd-paths).
    fn read(&mut self, node: &Node) -> Checked<Option<Vec<String>>> {
        if node.data == Data::Null || node.as_str() == Some("") {
            return Ok(None);
        }
        self.is_given = true;
        if let Some(paths) = node.member("paths") {
            self.replace_default = node.get("exclusive").is_some_and(|flag| flag.data == Data::Bool(true));
            self.paths = paths.read(Node::strings)?;
            return Ok(None);
        }
        self.replace_default = true;
        self.paths = node.string_or_strings().map_err(|mut faults| {
            let is_described = node.items().iter().any(|item| item.get("path").is_some());
            for fault in faults.iter_mut().filter(|_| is_described) {
                fault.fix = "Give only the path, as a string. A skill's path is that of its folder.".into();
            }
            faults
        })?;
        Ok(Some(self.paths.clone()))
    }
}

pub(crate) fn read(text: &str, parsing: &mut Parsing<'_>) -> Result<ManifestFile, Reason> {
    let document = super::subject::read_json(text, Dialect::Strict, &mut parsing.findings);
    let document = document.map_err(|fault| parsing.findings.reject(fault, "Copilot ignores this manifest"))?;
    let mut file = read_keys(&document, parsing);
    if file.agent_plugins_version().is_some() {
        // That format has fixed places, whatever the manifest names (cases/plugins/agent-plugins-manifests).
        for member in PART_KEYS.iter().filter_map(|key| document.member(key)) {
            Parts::of(&document, Owner::AgentPluginsManifest).unread_key(member, || None, &mut parsing.findings);
        }
    }
    let faults =
        file.agent_plugins_version().and_then(|version| agent_plugins::check_manifest(&document, version).err());
    file.rejection = faults.map(|faults| parsing.findings.reject(faults, "Copilot loads nothing of this plugin"));
    Ok(file)
}

/// A key that Copilot cannot use costs only itself (cases/plugins/manifest-wrong-types).
pub(super) fn read_keys(document: &Node, parsing: &mut Parsing<'_>) -> ManifestFile {
    let mut file = ManifestFile::default();
    for member in document.members() {
        match member.read(|_| read_key(member, &mut file, parsing)) {
            Ok(true) => continue,
            Ok(false) if ENTRY.key(&member.key).is_some() => {}
            Ok(false) => Parts::of(document, Owner::Other).unread_key(member, || meant(member), &mut parsing.findings),
            Err(faults) => drop(parsing.findings.reject(faults, "Copilot loads nothing through that key")),
        }
        file.manifest.extra.extend([member.to_pair()]);
    }
    file
}

/// Only a slip for a key that loads something matters.
fn meant(member: &Member) -> Option<Meant> {
    let other_name = ["mcp", "servers"].contains(&member.key.as_str()).then_some("mcpServers");
    let key = ENTRY.key(other_name.or_else(|| nearest(&member.key, PART_KEYS.into_iter().chain(["lspServers"])))?)?;
    Some(Meant::new(key.name, key.shape))
}

/// Whether a typed field took the value.
fn read_key(member: &Member, file: &mut ManifestFile, parsing: &mut Parsing<'_>) -> Checked<bool> {
    let (manifest, node) = (&mut file.manifest, &member.value);
    if Object(MANIFEST).key(&member.key).is_none() {
        return Ok(false);
    }
    match member.key.as_str() {
        "$schema" | "name" | "version" | "description" if node.as_str().is_none() => return Ok(false),
        "$schema" => manifest.schema = Some(node.string()?),
        "name" => manifest.name = Some(node.string()?),
        "version" => manifest.version = Some(node.string()?),
        "description" => manifest.description = Some(node.string()?),
        "skills" | "commands" | "agents" => {
            let (places, field) = match member.key.as_str() {
                "skills" => (&mut file.skills, &mut manifest.skills),
                "commands" => (&mut file.commands, &mut manifest.commands),
                _ => (&mut file.agents, &mut manifest.agents),
            };
            *field = places.read(node)?;
            return Ok(field.is_some());
        }
        "hooks" | "mcpServers" if node.as_str() == Some("") => return Ok(false),
        "hooks" if node.is_map() => {
            let mut placed = Vec::new();
            manifest.hooks = Some(hooks::read_events(node, HookPlace::Strict, &mut placed, parsing)?);
            file.hooks = placed;
        }
        "hooks" => manifest.hooks_path = Some(node.string()?),
        "mcpServers" if node.is_map() => {
            if let Some(inner) = node.member("mcpServers") {
                let fix = "Move its servers up one level.";
                return Err(inner.fault(DiagnosticCode::InvalidValue, "is wrapped in another", fix).into());
            }
            let (config, placed) = mcp::read_document(node, McpConfigPlace::Plugin, parsing)?;
            (manifest.mcp_servers, file.servers) = (Some(config.servers), placed);
        }
        "mcpServers" => manifest.mcp_servers_path = Some(node.string()?),
        _ => return read_untyped_key(member, file, parsing).map(|()| false),
    }
    Ok(true)
}

/// Keys that count for what loads, but that the public manifest keeps in `extra`.
fn read_untyped_key(member: &Member, file: &mut ManifestFile, parsing: &mut Parsing<'_>) -> Checked<()> {
    let node = &member.value;
    match member.key.as_str() {
        "lspServers" if node.is_map() => file.lsp_servers = lsp::read_servers(node, &mut parsing.findings)?,
        "lspServers" => file.lsp_servers_path = Some(node.string()?).filter(|path| !path.is_empty()),
        // In the Agent Plugins format, this key is a map with each client's own data.
        "extensions" if node.is_map() && node.member("paths").is_none() => {}
        "extensions" => drop(file.extensions.read(node)?),
        _ => {}
    }
    Ok(())
}
