//! Renders a request's declarations into what each item should be on disk.

use std::collections::HashSet;

use indexmap::IndexMap;
use indexmap::map::Entry;

use crate::diagnostic::quoted;
use crate::install::disk::{Destination, ItemKey};
use crate::install::request::InstallRequest;
use crate::mask::names::is_file_of_secrets;
use crate::render::{
    self, DeclarationKind, Declarations, InstallFile, InstallScope, RenderOptions, Rendered, SkillDeclaration,
    SkillDelivery,
};
use crate::resolve::BUILT_IN_SERVERS;
use crate::{CliVersion, Diagnostic, DiagnosticCode, Error, ErrorCode, Result, Severity, Value, limits};

#[derive(Default)]
pub(super) struct Wanted {
    pub(super) enabled: bool,
    pub(super) files: Vec<InstallFile>,
    /// Its entry in a shared file. A switched-off built-in server is `false`, and a switched-on one has none.
    pub(super) entry: Option<Value>,
    pub(super) diagnostics: Vec<Diagnostic>,
}

impl Wanted {
    pub(super) fn is_refused(&self) -> bool {
        self.diagnostics.iter().any(|found| found.severity == Severity::Error)
    }

    pub(super) fn is_unsupported(&self) -> bool {
        self.files.is_empty() && self.diagnostics.iter().any(|found| found.code == DiagnosticCode::Unsupported)
    }

    fn with_files(enabled: bool, rendered: Rendered) -> Self {
        Self { enabled, files: rendered.files, entry: None, diagnostics: rendered.diagnostics }
    }

    fn with_entry(enabled: bool, entry: Option<Value>, diagnostics: impl IntoIterator<Item = Diagnostic>) -> Self {
        Self { enabled, files: Vec::new(), entry, diagnostics: diagnostics.into_iter().collect() }
    }
}

#[derive(Default)]
struct Collected {
    items: IndexMap<ItemKey, Wanted>,
    files: usize,
    bytes: u64,
}

/// What each declared item should be, in the order of a plan's items.
pub(super) fn render_all(
    request: &InstallRequest,
    destination: &Destination,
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
    let mut all = Collected::default();
    for agent in &declared.agents {
        let rendered = render::render_agent(agent, &options);
        all.add(DeclarationKind::Agent, &agent.name, Wanted::with_files(agent.enabled, rendered))?;
    }
    for skill in &declared.skills {
        let rendered = render_skill(skill, destination, &options);
        all.add(DeclarationKind::Skill, &skill.name, Wanted::with_files(skill.enabled, rendered))?;
    }
    for hook in &declared.hooks {
        let rendered = render::render_hook(hook, &options);
        all.add(DeclarationKind::Hook, &hook.name, Wanted::with_files(hook.enabled, rendered))?;
    }
    for server in &declared.mcp_servers {
        let (entry, diagnostics) = render::server_entry(server);
        all.add(DeclarationKind::McpServer, &server.name, Wanted::with_entry(server.enabled, entry, diagnostics))?;
    }
    let server_names: HashSet<_> = declared.mcp_servers.iter().map(|server| server.name.as_str()).collect();
    for (name, &enabled) in declared.built_in_mcp_servers.iter() {
        let (entry, fault) = ((!enabled).then_some(false.into()), builtin_fault(name, server_names.contains(name)));
        all.add(DeclarationKind::BuiltInMcpServer, name, Wanted::with_entry(enabled, entry, fault))?;
    }
    for (name, &enabled) in declared.plugins.iter() {
        all.add(DeclarationKind::Plugin, name, Wanted::with_entry(enabled, Some(enabled.into()), plugin_fault(name)))?;
    }
    for unusable in &declared.unusable {
        let cause = match unusable.cause.clone() {
            Some(cause) => Diagnostic { severity: Severity::Error, ..cause },
            None => unsupported(unusable.kind),
        };
        all.add(unusable.kind, &unusable.name, Wanted { diagnostics: vec![cause], ..Wanted::default() })?;
    }
    Ok(all.items)
}

fn refuse_too_many_registrations(declared: &Declarations) -> Result<()> {
    let hooks = declared.hooks.iter().chain(declared.agents.iter().flat_map(|agent| &agent.hooks));
    if hooks.map(|hook| hook.registrations.len()).sum::<usize>() <= limits::INSTALL_REGISTRATIONS {
        return Ok(());
    }
    let message = format!("an install holds at most {} hook registrations", limits::INSTALL_REGISTRATIONS);
    Err(Error::new(ErrorCode::LimitExceeded, message))
}

fn render_skill(skill: &SkillDeclaration, destination: &Destination, options: &RenderOptions) -> Rendered {
    let mut rendered = if skill.delivery == SkillDelivery::Shared && !destination.reads_shared_skills() {
        let mut moved = render::render_skill_to(skill, destination.scope.own_skills_folder());
        let message = "COPILOT_HOME hides ~/.agents/skills from Copilot, so the skill goes to Copilot's own folder";
        moved.diagnostics.push(Diagnostic::info(DiagnosticCode::Approximated, message));
        moved
    } else {
        render::render_skill(skill, options)
    };
    // Whatever is installed in a project gets committed.
    for file in rendered.files.iter().filter(|file| is_file_of_secrets(&file.path, file.content.as_bytes())) {
        let message = format!("the skill ships {}, which looks like a file of secrets", quoted(&file.path));
        let warning = Diagnostic::warning(DiagnosticCode::RejectedPath, message).in_file(destination.path(&file.path));
        rendered.diagnostics.push(warning.with_fix("Take it out of the skill, or name it `NAME.example`."));
    }
    rendered
}

impl Collected {
    fn add(&mut self, kind: DeclarationKind, declared_name: &str, wanted: Wanted) -> Result<()> {
        self.files += wanted.files.len().max(1);
        self.bytes += wanted.files.iter().map(crate::render::InstallFile::size).sum::<u64>();
        if self.files > limits::INSTALL_FILES || self.bytes > limits::INSTALL_BYTES {
            return Err(too_much());
        }
        let name = render::kebab_name(declared_name).ok().filter(|_| kind.shared_key().is_none());
        match self.items.entry((kind, name.unwrap_or_else(|| declared_name.into()))) {
            Entry::Vacant(free) => drop(free.insert(wanted)),
            Entry::Occupied(mut taken) => {
                let message = format!("two declarations install the {kind} `{}`", taken.key().1);
                let twice = Diagnostic::error(DiagnosticCode::Duplicate, message).with_fix("Rename one of them.");
                taken.get_mut().diagnostics = vec![twice];
            }
        }
        Ok(())
    }
}

pub(crate) fn too_much() -> Error {
    let (files, bytes) = (limits::INSTALL_FILES, limits::INSTALL_BYTES);
    Error::new(ErrorCode::LimitExceeded, format!("an install holds at most {files} files and {bytes} bytes"))
}

pub(super) fn declared_elsewhere(name: &str) -> Diagnostic {
    let message = format!("`{name}` is also declared from another source, which the built-in's switch would turn off");
    Diagnostic::error(DiagnosticCode::Duplicate, message).with_fix("Enable or disable that declaration instead.")
}

fn builtin_fault(name: &str, is_declared_server: bool) -> Option<Diagnostic> {
    if is_declared_server {
        return Some(declared_elsewhere(name));
    }
    let fix = format!("Name one of {}.", BUILT_IN_SERVERS.join(", "));
    let unknown =
        Diagnostic::error(DiagnosticCode::InvalidName, format!("Copilot has no built-in server {name:.100?}"));
    (!BUILT_IN_SERVERS.contains(&name)).then(|| unknown.with_fix(fix))
}

fn plugin_fault(name: &str) -> Option<Diagnostic> {
    let is_qualified = name.rsplit_once('@').is_some_and(|(plugin, market)| !plugin.is_empty() && !market.is_empty());
    let message = format!("Copilot ignores {name:.100?} in `enabledPlugins`");
    (!is_qualified).then(|| Diagnostic::error(DiagnosticCode::InvalidName, message).with_fix("Write NAME@MARKETPLACE."))
}

fn unsupported(kind: DeclarationKind) -> Diagnostic {
    let found = Diagnostic::warning(DiagnosticCode::Unsupported, format!("Copilot has no place for this {kind}"));
    match kind {
        DeclarationKind::Command => found.with_fix("Declare it as a skill, or keep it in .claude/commands."),
        _ => found,
    }
}
