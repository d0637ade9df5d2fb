//! `kendex.toml`: the items that are for Copilot and come from local folders.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Path, PathBuf};

use super::table::{Read, Table};
use super::{Reader, agent, catalog};
use crate::diagnostic::quoted;
use crate::files::{Disk, FileSystem};
use crate::render::{
    AgentDeclaration, DeclarationKind, HookDeclaration, HookRegistration, SkillDelivery, UnusableDeclaration,
    kebab_name,
};
use crate::{Diagnostic, DiagnosticCode};

const SCHEMA: i64 = 5;

const TABLES: [(&str, DeclarationKind); 7] = [
    ("hooks", DeclarationKind::Hook),
    ("agents", DeclarationKind::Agent),
    ("skills", DeclarationKind::Skill),
    ("mcp-servers", DeclarationKind::McpServer),
    ("commands", DeclarationKind::Command),
    ("pi-extensions", DeclarationKind::PiExtension),
    ("output-styles", DeclarationKind::OutputStyle),
];

struct Manifest<'a> {
    root: Table<'a>,
    /// `[install]`, which holds the defaults of every item.
    defaults: Table<'a>,
    /// The hooks that run for some agents only.
    scoped_hooks: Vec<HookDeclaration>,
    /// Indices of those, by the agent's name or role.
    hooks_by_agent: HashMap<String, Vec<usize>>,
}

pub(super) fn read(reader: &mut Reader, path: &Path) -> Read<()> {
    let document = reader.toml(path, None)?;
    let root = Table::new(&document, path)?;
    if root.get("schema").and_then(|schema| schema.as_i64()).is_some_and(|schema| schema > SCHEMA) {
        let message = format!("the manifest is read as schema {SCHEMA}, and what later ones add is passed over");
        reader.warn([Diagnostic::warning(DiagnosticCode::Approximated, message).in_file(path)]);
    }
    reader.declarations.model_bindings = root.table("model-bindings")?.text_map("copilot")?;
    let defaults = root.table("install")?;
    let mut manifest =
        Manifest { root: root.clone(), defaults, scoped_hooks: Vec::new(), hooks_by_agent: HashMap::new() };

    manifest.custom_hooks(reader)?;
    for (table, kind) in TABLES {
        let items = root.table(table)?;
        for name in items.keys() {
            let outcome = items.table(name).and_then(|item| manifest.item(reader, kind, name, &item));
            reader.settle(kind, name, outcome)?;
        }
    }
    let plugins = root.table("plugins")?;
    for name in plugins.keys() {
        let outcome = plugins.table(name).and_then(|plugin| {
            if plugin.text("harness")?.is_some_and(|harness| is_copilot(&harness)) {
                reader.declarations.plugins.insert(name, plugin.flag("enabled")?.unwrap_or(true));
            }
            Ok(())
        });
        reader.settle(DeclarationKind::Plugin, name, outcome)?;
    }
    let bundles = root.table("bundles")?;
    let passed_over =
        |name| Diagnostic::warning(DiagnosticCode::Unsupported, format!("the bundle `{name}` is passed over"));
    reader.warn(bundles.keys().map(|name| passed_over(name).in_file(path).with_fix("Declare its members one by one.")));
    manifest.warn_of_slips(reader)
}

pub(super) fn is_copilot(harness: &str) -> bool {
    ["copilot", "github-copilot"].iter().any(|name| harness.eq_ignore_ascii_case(name))
}

impl Manifest<'_> {
    /// A slip in one of these names would drop items, or an agent's restrictions, without a word.
    fn warn_of_slips(&self, reader: &mut Reader) -> Read<()> {
        let others = ["sources", "install", "plugins", "custom-hooks", "agent-frontmatter", "model-bindings"];
        let known: Vec<_> = TABLES.iter().map(|(table, _)| *table).chain(others).collect();
        reader.warn(self.root.unknown_keys(&known).into_iter().filter(|found| found.fix.is_some()));

        let (agents, overrides) = (self.root.table("agents")?, self.root.table("agent-frontmatter")?.table("copilot")?);
        let idle_overrides = overrides.keys().filter(|name| agents.get(name).is_none()).map(|name| ("override", name));
        let used: HashSet<_> =
            reader.declarations.agents.iter().flat_map(|agent| &agent.hooks).map(|hook| hook.name.clone()).collect();
        let idle_hooks =
            self.scoped_hooks.iter().filter(|hook| !used.contains(&hook.name)).map(|hook| ("hook", &hook.name[..]));
        reader.warn(idle_overrides.chain(idle_hooks).map(|(what, name)| {
            let message = format!("the {what} {} is for no agent that is installed", quoted(name));
            Diagnostic::warning(DiagnosticCode::IgnoredKey, message).in_file(self.root.file)
        }));
        Ok(())
    }

    fn is_for_copilot(&self, item: &Table) -> Read<bool> {
        let harnesses =
            item.names("harnesses")?.map_or_else(|| self.defaults.names("harnesses"), |own| Ok(Some(own)))?;
        Ok(harnesses.is_none_or(|harnesses| harnesses.iter().any(|harness| is_copilot(harness))))
    }

    fn item(&mut self, reader: &mut Reader, kind: DeclarationKind, name: &str, item: &Table) -> Read<()> {
        use DeclarationKind::*;
        if !self.is_for_copilot(item)? {
            return Ok(());
        }
        if matches!(kind, Command | PiExtension | OutputStyle) {
            reader.declarations.unusable.push(UnusableDeclaration::new(kind, name));
            return Ok(());
        }
        reader.warn(item.unknown_keys(&["source", "harnesses", "method", "enabled", "env"]));
        let (source, enabled) = (item.required_text("source")?, item.flag("enabled")?.unwrap_or(true));
        if kind == McpServer && source == "builtin" {
            reader.declarations.built_in_mcp_servers.insert(name, enabled);
            return Ok(());
        }
        // The name becomes a path in the source folder.
        kebab_name(name).map_err(|fault| fault.in_file(item.file))?;
        let (folder, is_source_enabled) = self.source(&source)?;
        let enabled = enabled && is_source_enabled;
        match kind {
            Agent => {
                let agent = self.agent(reader, name, &folder)?;
                reader.declarations.agents.push(AgentDeclaration { enabled, ..agent });
            }
            Skill => {
                let mut skill = catalog::skill(reader, &folder, name)?;
                (skill.delivery, skill.enabled) = (self.delivery(item)?, enabled);
                reader.declarations.skills.push(skill);
            }
            Hook => {
                if let Some((mut hook, agents)) = catalog::hook(reader, &folder, name, item.text_map("env")?)? {
                    hook.enabled = enabled;
                    self.add_hook(reader, hook, agents);
                }
            }
            _ => {
                let mut server = catalog::server(reader, &folder, name)?;
                server.enabled = enabled;
                reader.declarations.mcp_servers.push(server);
            }
        }
        Ok(())
    }

    /// The real folder of a source, and whether the source is enabled.
    fn source(&self, name: &str) -> Read<(PathBuf, bool)> {
        let sources = self.root.table("sources")?;
        let source = sources.table(name)?;
        let Some(path) = source.text("path")? else {
            return Err(match source.get("repo") {
                Some(_) => sources
                    .fault(DiagnosticCode::Unsupported, name, "is a remote source, and nothing is fetched")
                    .with_fix("Clone the repository, and give its folder as the source's `path`."),
                None => sources.fault(DiagnosticCode::MissingKey, name, "is not a source with a `path`"),
            });
        };
        let folder = self.root.file.with_file_name("").join(path);
        let real = Disk.canonicalize(&folder).map_err(|error| super::unreadable(&folder, &error))?;
        Ok((real, source.flag("enabled")?.unwrap_or(true)))
    }

    fn delivery(&self, item: &Table) -> Read<SkillDelivery> {
        let table = if item.get("method").is_some() { item } else { &self.defaults };
        match table.text("method")?.as_deref() {
            None | Some("symlink") => Ok(SkillDelivery::Shared),
            Some("copy") => Ok(SkillDelivery::Copy),
            Some(_) => Err(table.fault(DiagnosticCode::InvalidValue, "method", "must be `symlink` or `copy`")),
        }
    }

    fn agent(&self, reader: &mut Reader, name: &str, folder: &Path) -> Read<AgentDeclaration> {
        let path = folder.join("agents").join(format!("{name}.md"));
        let (mut agent, role) = agent::read(reader, &path, Some(folder))?;
        agent.name = name.into();

        let overrides = self.root.table("agent-frontmatter")?.table("copilot")?.table(name)?;
        reader.warn(overrides.unknown_keys(&["model", "allow-tools", "deny-tools"]));
        agent.model = overrides.text("model")?.or(agent.model);
        agent.allow_tools = overrides.names("allow-tools")?.or(agent.allow_tools);
        agent.deny_tools.extend(overrides.names("deny-tools")?.into_iter().flatten());
        agent.skills = self.root.table("agent-skills")?.names(name)?.unwrap_or(agent.skills);

        if let Some(text) = self.root.table("agent-launch-instructions")?.text(name)? {
            agent.body = format!("{}\n\n{}", text.trim_end(), agent.body.trim_start_matches(['\r', '\n']));
        }
        if let Some(text) = self.root.table("agent-additional-instructions")?.text(name)? {
            agent.body = format!("{}\n\n{}\n", agent.body.trim_end(), text.trim_end());
        }
        let selectors = [name].into_iter().chain(role.as_deref());
        let indices = selectors.filter_map(|selector| self.hooks_by_agent.get(selector)).flatten();
        for hook in BTreeMap::from_iter(indices.map(|&at| (at, &self.scoped_hooks[at]))).into_values() {
            reader.spend_on_structure(serde_json::to_string(hook).map_or(0, |copy| copy.len()))?;
            agent.hooks.push(hook.clone());
        }
        Ok(agent)
    }

    fn custom_hooks(&mut self, reader: &mut Reader) -> Read<()> {
        let mut unnamed = HashMap::<String, usize>::new();
        for table in self.root.tables("custom-hooks")? {
            let name = table.text("name")?.unwrap_or_else(|| {
                let event = table.get("event").and_then(|event| event.as_str()).unwrap_or_default();
                let count = unnamed.entry(event.into()).and_modify(|count| *count += 1).or_insert(1);
                format!("custom-{event}-{count}")
            });
            let outcome = self.custom_hook(reader, &name, &table);
            reader.settle(DeclarationKind::Hook, &name, outcome)?;
        }
        Ok(())
    }

    fn custom_hook(&mut self, reader: &mut Reader, name: &str, table: &Table) -> Read<()> {
        if !self.is_for_copilot(table)? {
            return Ok(());
        }
        let known =
            ["name", "event", "matcher", "command", "description", "timeout", "harnesses", "enabled", "agents", "env"];
        reader.warn(table.unknown_keys(&known));
        let registration = HookRegistration {
            matcher: table.text("matcher")?,
            command: Some(table.required_text("command")?),
            timeout_sec: table.seconds("timeout")?,
            env: table.text_map("env")?,
            ..HookRegistration::new(table.required_text("event")?)
        };
        let mut hook = HookDeclaration::new(name, [registration]);
        (hook.description, hook.enabled) = (table.text("description")?, table.flag("enabled")?.unwrap_or(true));
        self.add_hook(reader, hook, table.names("agents")?);
        Ok(())
    }

    fn add_hook(&mut self, reader: &mut Reader, hook: HookDeclaration, agents: Option<Vec<String>>) {
        let Some(agents) = agents.filter(|agents| !agents.iter().any(|agent| agent == "all")) else {
            return reader.declarations.hooks.push(hook);
        };
        for agent in agents {
            self.hooks_by_agent.entry(agent).or_default().push(self.scoped_hooks.len());
        }
        self.scoped_hooks.push(hook);
    }
}
