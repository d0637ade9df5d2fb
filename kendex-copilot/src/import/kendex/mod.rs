//! `kendex.toml`: the items that are for Copilot and come from local folders.

mod agents;
mod catalog;
mod hooks;
mod passed_over;
mod skill;

use std::collections::{BTreeSet, HashMap, HashSet, VecDeque};
use std::fmt::Display;
use std::path::Path;
use std::rc::Rc;

use catalog::{Catalog, KINDS};
use hooks::ScopedHook;

use super::importer::foreign;
use super::table::{Read, Table};
use super::{Importer, servers};
use crate::diagnostic::quoted;
use crate::render::{AgentDeclaration, DeclarationKind, HookDeclaration, SkillDelivery, UnusableDeclaration};
use crate::scope::kebab_name;
use crate::{Diagnostic, DiagnosticCode, Severity};

const SCHEMA: i64 = 5;

/// Where a repository that is itself a catalog keeps what it installs.
const CATALOGS_OWN_MANIFEST: &str = "kendex-local.toml";

/// The tables that are read, beside those of [`KINDS`].
const TABLES: [&str; 14] = [
    "schema",
    "sources",
    "install",
    "plugins",
    "bundles",
    "suppressed",
    "optional-dependencies",
    "custom-hooks",
    "model-bindings",
    "agent-frontmatter",
    "agent-skills",
    "agent-launch-instructions",
    "agent-additional-instructions",
    "skill-instructions",
];
/// kendex's records of its own work, and what a manifest holds as the catalog of its own folder.
const IDLE_TABLES: [&str; 6] = ["forks", "safety-overrides", "safety-reviews", "marketplace", "catalog", "role-skills"];

const ITEM_KEYS: [&str; 4] = ["source", "harnesses", "method", "enabled"];

/// An item to read. A bundle's member and a skill's dependency take their source and switches from what asks for them.
struct Request<'a> {
    kind: DeclarationKind,
    name: String,
    table: Table<'a>,
}

struct Manifest<'a> {
    root: Table<'a>,
    /// `[install]`, which holds the defaults of every item.
    defaults: Table<'a>,
    catalogs: HashMap<String, Read<Rc<Catalog>>>,
    pending: VecDeque<Request<'a>>,
    requested: HashSet<(DeclarationKind, String)>,
    /// What the manifest asks for, but only of other programs, as in "the skill `lint`".
    for_others: Vec<String>,
    /// The hooks that run for some agents only.
    scoped_hooks: Vec<HookDeclaration>,
    /// Indices of those, by the agent's name or role.
    hooks_by_agent: HashMap<String, Vec<usize>>,
}

pub(super) fn read(importer: &mut Importer, path: &Path) -> Read<()> {
    let document = importer.toml(path, None)?;
    let root = Table::new(&document, path)?;
    if root.flag("is_source_catalog")? == Some(true) && !path.ends_with(CATALOGS_OWN_MANIFEST) {
        return read_beside_catalog(importer, path);
    }
    let known: Vec<_> = KINDS.iter().map(|(_, table, _)| *table).chain(TABLES).collect();
    if !is_manifest(&root, &known) {
        return Err(foreign(path, "a kendex manifest", "schema = 5"));
    }
    if root.get("schema").and_then(|schema| schema.as_i64()).is_some_and(|schema| schema > SCHEMA) {
        let message = format!("the manifest is read as schema {SCHEMA}, and what later ones add is passed over");
        importer.warn([Diagnostic::warning(DiagnosticCode::Approximated, message).in_file(path)]);
    }
    importer.warn(root.dropped_keys(&known, &IDLE_TABLES));
    importer.declarations.model_bindings = root.table("model-bindings")?.text_map("copilot")?;
    let mut manifest = Manifest {
        defaults: root.table("install")?,
        root,
        catalogs: HashMap::new(),
        pending: VecDeque::new(),
        requested: HashSet::new(),
        for_others: Vec::new(),
        scoped_hooks: Vec::new(),
        hooks_by_agent: HashMap::new(),
    };
    importer.warn(manifest.defaults.dropped_keys(&["harnesses", "method"], &[]));

    manifest.custom_hooks(importer)?;
    manifest.request_items(importer)?;
    manifest.request_bundles(importer)?;
    // Hooks come first, because an agent takes those that are limited to it.
    manifest.pending.make_contiguous().sort_by_key(|request| request.kind != DeclarationKind::Hook);
    while let Some(request) = manifest.pending.pop_front() {
        let outcome = manifest.item(importer, &request);
        importer.settle(request.kind, &request.name, outcome)?;
    }
    manifest.plugins(importer)?;
    passed_over::report(importer, &manifest)
}

fn read_beside_catalog(importer: &mut Importer, catalog: &Path) -> Read<()> {
    let own = catalog.with_file_name(CATALOGS_OWN_MANIFEST);
    if !own.exists() {
        let message = "this is a catalog, which offers items and asks for none: name its folder as a manifest's source";
        return Err(Diagnostic::error(DiagnosticCode::MissingKey, message).in_file(catalog));
    }
    let message = format!("this is a catalog, so its {CATALOGS_OWN_MANIFEST} is read as the manifest");
    importer.warn([Diagnostic::info(DiagnosticCode::OtherProgram, message).in_file(catalog)]);
    read(importer, &own)
}

/// A manifest declares an item in kendex's way, or has a `schema` and nothing that is strange to it.
fn is_manifest(root: &Table, known: &[&str]) -> bool {
    let declares_with = |table: &str, key: &str| {
        let items = root.get(table).and_then(|items| items.as_map());
        items.is_some_and(|items| items.iter().any(|(_, item)| item.get(key).is_some()))
    };
    let declares_items = KINDS.iter().any(|(_, table, _)| declares_with(table, "source"))
        || declares_with("bundles", "source")
        || declares_with("plugins", "harness")
        || root.get("custom-hooks").is_some();
    let has_schema = root.get("schema").is_some_and(|schema| schema.as_i64().is_some());
    declares_items || (has_schema && root.keys().all(|key| known.contains(&key)))
}

fn is_copilot(harness: &str) -> bool {
    ["copilot", "github-copilot"].iter().any(|name| harness.eq_ignore_ascii_case(name))
}

impl<'a> Manifest<'a> {
    fn request_items(&mut self, importer: &mut Importer) -> Read<()> {
        for (kind, table, _) in KINDS {
            let items = self.root.table(table)?;
            let own_keys: &[&str] = if kind == DeclarationKind::Hook { &["env"] } else { &[] };
            for name in items.keys() {
                self.requested.insert((kind, name.into()));
                match items.table(name) {
                    Ok(table) => {
                        importer.warn(table.dropped_keys(&[&ITEM_KEYS, own_keys].concat(), &[]));
                        self.pending.push_back(Request { kind, name: name.into(), table });
                    }
                    Err(cause) => importer.settle(kind, name, Err(cause))?,
                }
            }
        }
        Ok(())
    }

    /// A bundle that cannot be read is an error: nobody can tell which of the installed items are its members.
    fn request_bundles(&mut self, importer: &mut Importer) -> Read<()> {
        let bundles = self.root.table("bundles")?;
        for name in bundles.keys() {
            let bundle = bundles.table(name)?;
            // Without a source it is a bundle that this folder offers as a catalog.
            if bundle.get("source").is_none() {
                continue;
            }
            if !self.is_for_copilot(&bundle)? {
                self.pass_over("bundle", name);
                continue;
            }
            importer.warn(bundle.dropped_keys(&ITEM_KEYS, &[]));
            let source = bundle.required_text("source")?;
            let members = match self.catalog(importer, &source) {
                // A remote source is never fetched, so none of its members can have been installed from it.
                Err(cause) if cause.code == DiagnosticCode::Unsupported => {
                    let message = format!("the bundle {} is passed over: {}", quoted(name), cause.message);
                    importer.warn([Diagnostic { severity: Severity::Warning, message, ..cause }]);
                    continue;
                }
                catalog => catalog?.bundle(name)?,
            };
            for (kind, member) in members {
                self.request_implied(importer, kind, member, &bundle)?;
            }
        }
        Ok(())
    }

    /// Asks for an item that the manifest does not name, unless the user has taken it out under `[suppressed]`.
    fn request_implied(
        &mut self,
        importer: &mut Importer,
        kind: DeclarationKind,
        name: String,
        by: &Table<'a>,
    ) -> Read<()> {
        importer.count_entry()?;
        let suppressed = self.root.table("suppressed")?.names(&kind.to_string())?.unwrap_or_default();
        if !suppressed.contains(&name) && self.requested.insert((kind, name.clone())) {
            self.pending.push_back(Request { kind, name, table: by.clone() });
        }
        Ok(())
    }

    fn is_for_copilot(&self, item: &Table) -> Read<bool> {
        let table = if item.get("harnesses").is_some() { item } else { &self.defaults };
        Ok(table.names("harnesses")?.is_none_or(|harnesses| harnesses.iter().any(|harness| is_copilot(harness))))
    }

    fn pass_over(&mut self, kind: impl Display, name: &str) {
        self.for_others.push(format!("the {kind} {}", quoted(name)));
    }

    fn item(&mut self, importer: &mut Importer, request: &Request<'a>) -> Read<()> {
        use DeclarationKind::*;
        let Request { kind, name, table } = request;
        if !self.is_for_copilot(table)? {
            self.pass_over(kind, name);
            return Ok(());
        }
        if matches!(kind, Command | PiExtension | OutputStyle) {
            importer.declarations.unusable.push(UnusableDeclaration::new(*kind, name));
            return Ok(());
        }
        let (source, enabled) = (table.required_text("source")?, table.flag("enabled")?.unwrap_or(true));
        if *kind == McpServer && source == "builtin" {
            importer.declarations.built_in_mcp_servers.insert(name, enabled);
            return Ok(());
        }
        // The name becomes a path in the source folder.
        kebab_name(name).map_err(|fault| fault.in_file(table.file))?;
        let catalog = self.catalog(importer, &source)?;
        let enabled = enabled && catalog.enabled;
        match kind {
            Agent => {
                let agent = self.agent(importer, name, &catalog)?;
                importer.declarations.agents.push(AgentDeclaration { enabled, ..agent });
            }
            Skill => self.add_skill(importer, request, &catalog, enabled)?,
            Hook => {
                if let Some(mut scoped) = hooks::script(importer, &catalog, name, table.text_map("env")?)? {
                    scoped.hook.enabled = enabled;
                    self.add_hook(importer, scoped);
                }
            }
            _ => {
                let path = catalog.find("mcp", &format!("{name}.toml"))?;
                let document = importer.toml(&path, Some(&catalog.folder))?;
                let mut server = servers::server(importer, name, &Table::new(&document, &path)?)?;
                server.enabled &= enabled;
                importer.declarations.mcp_servers.push(server);
            }
        }
        Ok(())
    }

    fn catalog(&mut self, importer: &mut Importer, source: &str) -> Read<Rc<Catalog>> {
        let open = || Catalog::of_source(importer, &self.root, source).map(Rc::new);
        self.catalogs.entry(source.into()).or_insert_with(open).clone()
    }

    fn add_skill(
        &mut self,
        importer: &mut Importer,
        request: &Request<'a>,
        catalog: &Catalog,
        enabled: bool,
    ) -> Read<()> {
        let mut skill = skill::read(importer, catalog, &request.name)?;
        (skill.delivery, skill.enabled) = (self.delivery(&request.table)?, enabled);
        let chosen = self.root.table("optional-dependencies")?.names(&request.name)?.unwrap_or_default();
        // A skill that is switched off needs nothing, and must not switch off what another skill needs.
        for needed in skill::dependencies(importer, catalog, &skill, &chosen)?.into_iter().filter(|_| enabled) {
            self.request_implied(importer, DeclarationKind::Skill, needed, &request.table)?;
        }
        if let Some(text) = agents::instructions(&self.root, "skill-instructions", &request.name)? {
            importer.spend(text.len())?;
            skill::add_instructions(&mut skill, &text);
        }
        importer.declarations.skills.push(skill);
        Ok(())
    }

    fn delivery(&self, item: &Table) -> Read<SkillDelivery> {
        let table = if item.get("method").is_some() { item } else { &self.defaults };
        match table.text("method")?.as_deref() {
            None | Some("symlink") => Ok(SkillDelivery::Shared),
            Some("copy") => Ok(SkillDelivery::Copy),
            Some(_) => Err(table.refusal(DiagnosticCode::InvalidValue, "method", "must be `symlink` or `copy`")),
        }
    }

    fn agent(&self, importer: &mut Importer, name: &str, catalog: &Catalog) -> Read<AgentDeclaration> {
        let (mut agent, role) = agents::read(importer, name, catalog, &self.root)?;
        let selectors = [name].into_iter().chain(role.as_deref());
        let indices: BTreeSet<_> =
            selectors.filter_map(|selector| self.hooks_by_agent.get(selector)).flatten().collect();
        for hook in indices.into_iter().map(|&at| &self.scoped_hooks[at]) {
            importer.spend_on_structure(serde_json::to_string(hook).map_or(0, |copy| copy.len()))?;
            agent.hooks.push(hook.clone());
        }
        Ok(agent)
    }

    fn custom_hooks(&mut self, importer: &mut Importer) -> Read<()> {
        let mut unnamed = HashMap::<String, usize>::new();
        for table in self.root.tables("custom-hooks")? {
            let name = table.text("name")?.unwrap_or_else(|| {
                let event = table.get("event").and_then(|event| event.as_str()).unwrap_or_default();
                let count = unnamed.entry(event.into()).and_modify(|count| *count += 1).or_insert(1);
                format!("custom-{event}-{count}")
            });
            let outcome = match self.is_for_copilot(&table) {
                Ok(true) => hooks::custom(importer, &name, &table).map(|scoped| self.add_hook(importer, scoped)),
                other => other.map(|_| self.pass_over(DeclarationKind::Hook, &name)),
            };
            importer.settle(DeclarationKind::Hook, &name, outcome)?;
        }
        Ok(())
    }

    fn add_hook(&mut self, importer: &mut Importer, ScopedHook { hook, agents }: ScopedHook) {
        let Some(agents) = agents.filter(|agents| !agents.iter().any(|agent| agent == "all")) else {
            return importer.declarations.hooks.push(hook);
        };
        for agent in agents {
            self.hooks_by_agent.entry(agent).or_default().push(self.scoped_hooks.len());
        }
        self.scoped_hooks.push(hook);
    }

    fn plugins(&mut self, importer: &mut Importer) -> Read<()> {
        let plugins = self.root.table("plugins")?;
        for name in plugins.keys() {
            let outcome = plugins.table(name).and_then(|plugin| {
                if plugin.text("harness")?.is_some_and(|harness| is_copilot(&harness)) {
                    importer.warn(plugin.dropped_keys(&["harness", "enabled"], &[]));
                    importer.declarations.plugins.insert(name, plugin.flag("enabled")?.unwrap_or(true));
                } else {
                    self.pass_over(DeclarationKind::Plugin, name);
                }
                Ok(())
            });
            importer.settle(DeclarationKind::Plugin, name, outcome)?;
        }
        Ok(())
    }
}
