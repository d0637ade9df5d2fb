//! Renders a request's declarations into what each item should be on disk.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use indexmap::IndexMap;
use indexmap::map::Entry;

use crate::diagnostic::quoted;
use crate::install::request::InstallRequest;
use crate::render::{
    self, DeclarationKind, Declarations, InstallFile, InstallScope, NativeDeclaration, Parts, RenderOptions,
    SkillDeclaration, SkillDelivery, too_much,
};
use crate::resolve::BUILT_IN_SERVERS;
use crate::scope::{MANIFEST, kebab_name};
use crate::secret::names::is_file_of_secrets;
use crate::write::{Destination, ItemKey};
use crate::{CliVersion, Diagnostic, DiagnosticCode, Error, ErrorCode, Result, Severity, Value, limits};

#[derive(Default)]
pub(super) struct Wanted {
    pub(super) enabled: bool,
    pub(super) is_native: bool,
    pub(super) files: Vec<InstallFile>,
    /// Its entry in a shared file. A switched-off built-in server is `false`, and a switched-on one has none.
    pub(super) entry: Option<Value>,
    pub(super) diagnostics: Vec<Diagnostic>,
    /// The file that Copilot reads in place of a copy.
    pub(super) read_at: Option<PathBuf>,
}

impl Wanted {
    pub(super) fn new(enabled: bool, Parts { files, entry, diagnostics }: Parts) -> Self {
        Self { enabled, files, entry, diagnostics, ..Self::default() }
    }

    pub(super) fn is_refused(&self) -> bool {
        self.diagnostics.iter().any(|found| found.severity == Severity::Error)
    }

    pub(super) fn is_unsupported(&self) -> bool {
        let writes_nothing = self.files.is_empty() && self.entry.is_none();
        writes_nothing && self.diagnostics.iter().any(|found| found.code == DiagnosticCode::Unsupported)
    }

    fn switch(enabled: bool, entry: Option<Value>, fault: Option<Diagnostic>) -> Self {
        Self { enabled, entry, diagnostics: Vec::from_iter(fault), ..Self::default() }
    }

    fn nothing(cause: Diagnostic) -> Self {
        Self { diagnostics: vec![cause], ..Self::default() }
    }
}

/// What each declared item should be, in the order of a plan's items.
pub(super) fn render_all(
    request: &InstallRequest,
    destination: &Destination,
    servers_file: &str,
    cli_version: CliVersion,
) -> Result<IndexMap<ItemKey, Wanted>> {
    let declared = &request.declarations;
    refuse_too_many_registrations(declared)?;
    let options = RenderOptions {
        scope: request.scope,
        config_folder: (request.scope == InstallScope::Global).then(|| destination.copilot.clone()),
        model_bindings: declared.model_bindings.clone(),
        cli_version,
    };
    let mut all = Collected { scope: request.scope, ..Collected::default() };
    for agent in &declared.agents {
        let parts = render::render_agent(agent, &options).into();
        all.add(portable_key(DeclarationKind::Agent, &agent.name), Wanted::new(agent.enabled, parts))?;
    }
    for skill in &declared.skills {
        let parts = warn_of_secrets(render_skill(skill, destination, &options), destination);
        all.add(portable_key(DeclarationKind::Skill, &skill.name), Wanted::new(skill.enabled, parts))?;
    }
    for hook in &declared.hooks {
        let parts = render::hook_parts(hook, &options);
        all.add(portable_key(DeclarationKind::Hook, &hook.name), Wanted::new(hook.enabled, parts))?;
    }
    for server in &declared.mcp_servers {
        let parts = render::server_parts(server, servers_file);
        all.add((DeclarationKind::McpServer, server.name.clone()), Wanted::new(server.enabled, parts))?;
    }
    all.add_native(declared, &request.owner, destination, &options)?;
    all.add_switches(declared)?;
    if let Some(manifest) = &declared.manifest {
        let parts =
            if request.scope == InstallScope::Plugin { render::manifest_parts(manifest) } else { Parts::default() };
        all.add((DeclarationKind::Manifest, MANIFEST.into()), Wanted::new(true, parts))?;
    }
    for unusable in &declared.unusable {
        let cause = match unusable.cause.clone() {
            Some(cause) => Diagnostic { severity: Severity::Error, ..cause },
            None => unsupported(unusable.kind, request.scope),
        };
        all.add(portable_key(unusable.kind, &unusable.name), Wanted::nothing(cause))?;
    }
    all.refuse_rivals_for_a_file();
    all.share_run_bits();
    Ok(all.items)
}

/// A portable declaration is installed in lower kebab case, if its name becomes that of a file.
pub(crate) fn portable_key(kind: DeclarationKind, declared_name: &str) -> ItemKey {
    let names_a_file = !kind.is_server() && !kind.is_switch();
    let kebab = kebab_name(declared_name).ok().filter(|_| names_a_file);
    (kind, kebab.unwrap_or_else(|| declared_name.into()))
}

fn refuse_too_many_registrations(declared: &Declarations) -> Result<()> {
    let hooks = declared.hooks.iter().chain(declared.agents.iter().flat_map(|agent| &agent.hooks));
    if hooks.map(|hook| hook.registrations.len()).sum::<usize>() <= limits::INSTALL_REGISTRATIONS {
        return Ok(());
    }
    let message = format!("an install holds at most {} hook registrations", limits::INSTALL_REGISTRATIONS);
    Err(Error::new(ErrorCode::LimitExceeded, message))
}

fn render_skill(skill: &SkillDeclaration, destination: &Destination, options: &RenderOptions) -> Parts {
    if skill.delivery != SkillDelivery::Shared || destination.reads_shared_skills() {
        return render::render_skill(skill, options).into();
    }
    let mut moved = render::render_skill_to(skill, destination.scope.own_skills_folder());
    let message = "COPILOT_HOME hides ~/.agents/skills from Copilot, so the skill goes to Copilot's own folder";
    moved.diagnostics.push(Diagnostic::info(DiagnosticCode::Approximated, message));
    moved.into()
}

/// Whatever is installed in a project gets committed.
fn warn_of_secrets(mut parts: Parts, destination: &Destination) -> Parts {
    for file in parts.files.iter().filter(|file| is_file_of_secrets(&file.path, file.content.as_bytes())) {
        let message = format!("the item ships {}, which looks like a file of secrets", quoted(&file.path));
        let warning = Diagnostic::warning(DiagnosticCode::RejectedPath, message).in_file(destination.path(&file.path));
        parts.diagnostics.push(warning.with_fix("Take it out, or name it `NAME.example`."));
    }
    parts
}

/// Makes the findings on an item's own text name the file that its author has to mend.
fn point_to_source(findings: &mut [Diagnostic], item: &NativeDeclaration, source: Option<&Path>) {
    let Some(source) = source else { return };
    let main = item.files.iter().map(|file| Path::new(&file.path)).find(|path| source.ends_with(path));
    let folder = main.and_then(|main| source.ancestors().nth(main.iter().count()));
    for found in findings {
        let own_file = folder.zip(found.path.as_ref()).map(|(folder, path)| crate::paths::normalize(folder.join(path)));
        found.path = Some(own_file.unwrap_or_else(|| source.into()));
    }
}

#[derive(Default)]
struct Collected {
    scope: InstallScope,
    items: IndexMap<ItemKey, Wanted>,
    /// The places of the files so far. One that several items share counts once.
    places: HashSet<String>,
    files: usize,
    bytes: u64,
}

impl Collected {
    fn add(&mut self, key: ItemKey, mut wanted: Wanted) -> Result<()> {
        if !key.0.is_supported_in(self.scope) && !wanted.is_refused() {
            wanted = Wanted::nothing(unsupported(key.0, self.scope));
        }
        self.files += usize::from(wanted.files.is_empty());
        for file in wanted.files.iter().filter(|file| self.places.insert(file.path.clone())) {
            (self.files, self.bytes) = (self.files + 1, self.bytes + file.size());
        }
        let own_bytes: u64 = wanted.files.iter().map(InstallFile::size).sum();
        if self.files > limits::INSTALL_FILES || self.bytes > limits::INSTALL_BYTES || own_bytes > limits::ITEM_BYTES {
            return Err(too_much());
        }
        match self.items.entry(key) {
            Entry::Vacant(free) => drop(free.insert(wanted)),
            Entry::Occupied(mut taken) => {
                let (kind, name) = taken.key();
                let message = format!("two declarations install the {kind} `{name}`");
                let twice = Diagnostic::error(DiagnosticCode::Duplicate, message).with_fix("Rename one of them.");
                taken.get_mut().diagnostics = vec![twice];
            }
        }
        Ok(())
    }

    fn add_native(
        &mut self,
        declared: &Declarations,
        owner: &str,
        destination: &Destination,
        options: &RenderOptions,
    ) -> Result<()> {
        let sources: HashMap<_, _> =
            declared.sources.iter().map(|source| ((source.kind, &source.name), source.path.as_path())).collect();
        for item in &declared.native {
            let mut parts = Parts::default();
            if item.kind.is_supported_in(self.scope) {
                parts = render::native::parts(item, owner, options);
                point_to_source(&mut parts.diagnostics, item, sources.get(&(item.kind, &item.name)).copied());
            }
            let wanted = Wanted::new(item.enabled, warn_of_secrets(parts, destination));
            self.add((item.kind, item.name.clone()), Wanted { is_native: true, ..wanted })?;
        }
        Ok(())
    }

    fn add_switches(&mut self, declared: &Declarations) -> Result<()> {
        for (name, &enabled) in declared.built_in_mcp_servers.iter() {
            let is_declared_server = self.items.contains_key(&(DeclarationKind::McpServer, name.to_owned()));
            let wanted =
                Wanted::switch(enabled, (!enabled).then_some(false.into()), builtin_refusal(name, is_declared_server));
            self.add((DeclarationKind::BuiltInMcpServer, name.into()), wanted)?;
        }
        for (name, &enabled) in declared.plugins.iter() {
            let wanted = Wanted::switch(enabled, Some(enabled.into()), plugin_refusal(name));
            self.add((DeclarationKind::Plugin, name.into()), wanted)?;
        }
        Ok(())
    }

    /// A script that one item runs is executable for all that share it.
    fn share_run_bits(&mut self) {
        let files = self.items.values().flat_map(|wanted| &wanted.files);
        let programs: HashSet<_> = files.filter(|file| file.executable).map(|file| file.path.clone()).collect();
        for file in self.items.values_mut().flat_map(|wanted| &mut wanted.files) {
            file.executable = programs.contains(&file.path);
        }
    }

    /// Items may share a file, as hooks do a script, if they agree on it.
    fn refuse_rivals_for_a_file(&mut self) {
        let mut first_to_want = HashMap::new();
        let mut contested = HashSet::new();
        for file in self.items.values().flat_map(|wanted| &wanted.files) {
            if first_to_want.entry(&file.path).or_insert(file).content != file.content {
                contested.insert(file.path.clone());
            }
        }
        for wanted in self.items.values_mut().filter(|_| !contested.is_empty()) {
            if let Some(file) = wanted.files.iter().find(|file| contested.contains(&file.path)) {
                let message = format!("two declarations want different content in {}", quoted(&file.path));
                wanted.diagnostics.push(Diagnostic::error(DiagnosticCode::Duplicate, message).with_fix("Rename one."));
            }
        }
    }
}

pub(super) fn declared_elsewhere(name: &str) -> Diagnostic {
    let message = format!("`{name}` is also declared from another source, which the built-in's switch would turn off");
    Diagnostic::error(DiagnosticCode::Duplicate, message).with_fix("Enable or disable that declaration instead.")
}

fn builtin_refusal(name: &str, is_declared_server: bool) -> Option<Diagnostic> {
    if is_declared_server {
        return Some(declared_elsewhere(name));
    }
    let fix = format!("Name one of {}.", BUILT_IN_SERVERS.join(", "));
    let unknown =
        Diagnostic::error(DiagnosticCode::InvalidName, format!("Copilot has no built-in server {name:.100?}"));
    (!BUILT_IN_SERVERS.contains(&name)).then(|| unknown.with_fix(fix))
}

fn plugin_refusal(name: &str) -> Option<Diagnostic> {
    let is_qualified = name.rsplit_once('@').is_some_and(|(plugin, market)| !plugin.is_empty() && !market.is_empty());
    let message = format!("Copilot ignores {name:.100?} in `enabledPlugins`");
    (!is_qualified).then(|| Diagnostic::error(DiagnosticCode::InvalidName, message).with_fix("Write NAME@MARKETPLACE."))
}

fn unsupported(kind: DeclarationKind, scope: InstallScope) -> Diagnostic {
    let warning = |message: &str| Diagnostic::warning(DiagnosticCode::Unsupported, message);
    match (kind, scope) {
        (DeclarationKind::Manifest, _) => Diagnostic::info(DiagnosticCode::Unsupported, "only a plugin has a manifest"),
        (DeclarationKind::Instructions, InstallScope::Plugin) => warning("Copilot reads no instructions from a plugin")
            .with_fix("Make them a skill, or install them in a project."),
        (_, InstallScope::Plugin) if kind.is_switch() => warning("a plugin has no settings, so it can switch nothing"),
        (DeclarationKind::Command, _) => warning("Copilot has no place for this command")
            .with_fix("Declare it as a skill, or keep it in .claude/commands."),
        _ => warning(&format!("Copilot has no place for this {kind}")),
    }
}
