use std::borrow::Cow;
use std::collections::{HashMap, HashSet};
use std::ffi::OsStr;
use std::path::Path;

use super::hooks::HookSource;
use super::policy::Surface;
use super::reader::{AgentDocument, Found, Layout, Reader};
use super::source::{Source, duplicate, shadowed};
use super::{BuiltInItem, Context, Origin, ResolvedAgent, Status};
use crate::diagnostic::quoted;
use crate::model::agent::{AgentFile, RESERVED_NAME};
use crate::model::{AllowedModels, allowed_models};
use crate::{Diagnostic, DiagnosticCode, Reason, Value};

const BUILT_IN: [&str; 6] = ["code-review", "explore", RESERVED_NAME, "research", "security-review", "task"];

pub(super) struct Agents {
    pub(super) rows: Vec<ResolvedAgent>,
    pub(super) built_in: Vec<BuiltInItem>,
    /// The hooks in the frontmatter of those that load.
    pub(super) hooks: Vec<HookSource>,
}

pub(super) fn resolve(context: &Context<'_>, reader: &mut Reader<'_>) -> Agents {
    let sources = sources(context, reader);
    let scans: Vec<_> = sources.iter().map(|source| (source, source.scan::<AgentDocument>(reader))).collect();
    let allowed_path = context.places.roots.root.join(".github/allowed_models.txt");
    let allowed = reader.parse(&allowed_path, allowed_models::read).and_then(Result::ok);
    let subagents = context.settings.user.get("subagents");
    let hidden = subagents.and_then(|setting| setting.value.get("disabledSubagents")?.as_list()).unwrap_or_default();
    let hidden: HashSet<_> = hidden.iter().filter_map(Value::as_str).collect();

    let count = scans.iter().map(|(_, scan)| scan.found.len()).sum();
    let (mut rows, mut hooks) = (Vec::with_capacity(count), Vec::new());
    let mut loaded: HashMap<Cow<'_, str>, &Found<AgentDocument>> = HashMap::with_capacity(count);
    for (source, scan) in &scans {
        // Within one folder the winner is picked before it is parsed, so a broken file still hides its rival.
        let mut picked: HashMap<Cow<'_, str>, &Path> = HashMap::with_capacity(scan.found.len());
        let mut files: HashMap<&OsStr, &Path> = HashMap::with_capacity(scan.found.len());
        for found in &scan.found {
            let id = id_of(&found.relative, source.plugin.map(|plugin| context.plugins[plugin].row.name.as_str()));
            let is_other = |path: &&Path| !std::ptr::eq(*path, found.path.as_path());
            let reason = if let Some(first) =
                Some(*files.entry(found.real.as_os_str()).or_insert(&found.path)).filter(is_other)
            {
                Some(duplicate(first))
            } else if let Some(winner) = Some(*picked.entry(id.clone()).or_insert(&found.path)).filter(is_other) {
                Some(shadowed(reader, "agent", &id, &found.path, winner))
            } else {
                match (&found.document, &source.off, loaded.get(&id)) {
                    (_, _, Some(first)) if first.path == found.path => continue,
                    (Err(reason), ..) | (_, Some(reason), _) => Some(reason.clone()),
                    (Ok(file), ..)
                        if id == RESERVED_NAME
                            || (file.agent.name.is_none() && id_of(&found.relative, None) == RESERVED_NAME) =>
                    {
                        Some(reserved(reader, &found.path))
                    }
                    (_, _, Some(first)) if first.real == found.real => Some(duplicate(&first.path)),
                    (_, _, Some(winner)) => Some(shadowed(reader, "agent", &id, &found.path, &winner.path)),
                    _ => None,
                }
            };
            let file = found.document.as_deref().ok();
            if let Some(file) = file.filter(|_| reason.is_none()) {
                loaded.insert(id.clone(), found);
                check_models(reader, file, &found.path, allowed.as_ref());
                if !file.hooks.is_empty() {
                    let hook_source = HookSource::new(&found.path, source.origin, file.hooks.clone());
                    hooks.push(HookSource { plugin: source.plugin, agent: Some(id.to_string()), ..hook_source });
                }
            }
            let mut row = row(id.into_owned(), file, &found.path, source.origin, reason);
            if source.plugin.is_some() && file.is_none_or(|file| file.agent.name.as_ref().is_none_or(String::is_empty))
            {
                row.display_name = id_of(&found.relative, None).into_owned();
            }
            let takes_list = source.plugin.is_none() || context.rules.plugin_model_lists;
            row.model = row.model.filter(|_| takes_list || file.is_some_and(|file| !file.model_is_list));
            row.plugin = context.plugin_id(source.plugin);
            row.model_invocable &= !hidden.contains(row.display_name.as_str());
            rows.push(row);
        }
    }
    let built_in = BUILT_IN.map(|name| {
        let reason = |path| {
            Reason::new(DiagnosticCode::Disabled, "`subagents.disabledSubagents` lists it")
                .in_file(path)
                .by_key("subagents")
        };
        BuiltInItem::new(
            name,
            subagents.filter(|_| hidden.contains(name)).map(|setting| reason(&setting.path).at(setting.span)),
        )
    });
    Agents { rows, built_in: built_in.into(), hooks }
}

/// Highest rank first.
fn sources(context: &Context<'_>, reader: &mut Reader<'_>) -> Vec<Source> {
    let mut sources = Source::all(context.places.in_config("agents"), Layout::Agents, Origin::User);
    for folder in [".github/agents", ".claude/agents"] {
        sources.extend(Source::all(context.places.along_chain(folder), Layout::Agents, Origin::Project));
    }
    sources.extend(Source::all(context.added(".github/agents"), Layout::Agents, Origin::Flag));
    sources.extend(context.repository_list(reader, "agentDirectories", Layout::Agents));
    sources.extend(Source::all(context.sdk_list(|sdk| &sdk.agent_directories), Layout::Agents, Origin::Sdk));
    sources.extend(context.plugin_agents(reader));
    for source in &mut sources {
        let origin = source.origin;
        source.switch_off(|| context.policy.locks(Surface::Agents, origin));
        source.switch_off(|| context.discovery_off().filter(|_| origin != Origin::Sdk));
    }
    sources
}

fn id_of<'a>(relative: &'a str, plugin: Option<&str>) -> Cow<'a, str> {
    let stem = relative.strip_suffix(".agent.md").or(relative.strip_suffix(".md")).unwrap_or(relative);
    match plugin {
        Some(plugin) => format!("{plugin}:{stem}").into(),
        None if stem.contains('/') => stem.replace('/', "--").into(),
        None => stem.into(),
    }
}

fn row(id: String, file: Option<&AgentFile>, path: &Path, origin: Origin, reason: Option<Reason>) -> ResolvedAgent {
    let agent = file.map(|file| &file.agent);
    let name = agent.and_then(|agent| agent.name.as_ref()).filter(|name| !name.is_empty());
    let servers = agent.and_then(|agent| agent.mcp_servers.as_ref());
    ResolvedAgent {
        display_name: name.unwrap_or(&id).clone(),
        id,
        description: agent.map(|agent| agent.description.clone()).unwrap_or_default(),
        tools: agent.and_then(|agent| agent.tools.clone()).unwrap_or_else(|| vec!["*".to_owned()]),
        model: agent.and_then(|agent| agent.model.first().cloned()),
        mcp_servers: servers.iter().flat_map(|servers| servers.iter()).map(|(name, _)| name.to_owned()).collect(),
        user_invocable: agent.is_some_and(|agent| agent.user_invocable != Some(false)),
        model_invocable: agent
            .is_some_and(|agent| agent.disable_model_invocation.map(|off| !off).or(agent.infer) != Some(false)),
        path: path.to_owned(),
        origin,
        plugin: None,
        status: Status::of(&reason),
        reason,
    }
}

fn reserved(reader: &mut Reader<'_>, path: &Path) -> Reason {
    let message = format!("the id `{RESERVED_NAME}` is reserved for a built-in agent, so Copilot drops this agent");
    reader.report(Diagnostic::error(DiagnosticCode::InvalidName, &message).in_file(path).with_fix("Rename the file."));
    Reason::new(DiagnosticCode::InvalidName, message).in_file(path)
}

fn check_models(reader: &mut Reader<'_>, file: &AgentFile, path: &Path, allowed: Option<&AllowedModels>) {
    let Some(allowed) = allowed else { return };
    let is_exempt = |model: &str| ["auto", "inherit", ""].iter().any(|exempt| exempt.eq_ignore_ascii_case(model));
    if let Some(model) = file.agent.model.iter().take(16).find(|model| !is_exempt(model) && !allowed.allows(model)) {
        let message = format!("the model {} is outside `.github/allowed_models.txt`", quoted(model));
        let diagnostic =
            Diagnostic::warning(DiagnosticCode::ModelNotAllowed, message).in_file(path).at(file.model_span);
        reader.report(diagnostic.with_fix("Name an allowed model, or add this one to the list."));
    }
}
