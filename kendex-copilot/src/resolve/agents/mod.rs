//! Which custom agents load. Each is found, given its id, and ranked against the others.

mod models;

use std::borrow::Cow;
use std::collections::HashSet;
use std::ffi::OsStr;
use std::path::Path;
use std::sync::Arc;

use super::claims::{Claims, duplicate, shadowed};
use super::hooks::HookSource;
use super::mcp::{AgentServers, ServerSource};
use super::policy::Surface;
use super::reader::documents::AgentDocument;
use super::reader::{Found, Reader};
use super::source::Source;
use super::{BuiltInItem, Context, Origin, ResolvedAgent, Status};
use crate::locations::{self, ConfigKind, Layout};
use crate::model::MergedSetting;
use crate::model::agent::{AgentFile, RESERVED_NAME};
use crate::model::tools::References;
use crate::{Diagnostic, DiagnosticCode, Reason, Value};

const BUILT_IN: [&str; 6] = ["code-review", "explore", RESERVED_NAME, "research", "security-review", "task"];

pub(super) struct Agents {
    pub(super) rows: Vec<ResolvedAgent>,
    pub(super) built_in: Vec<BuiltInItem>,
    /// The hooks in the frontmatter of those that load.
    pub(super) hooks: Vec<HookSource>,
    /// And their servers.
    pub(super) servers: Vec<AgentServers>,
    /// The servers and skills that those name, each with the index of its row.
    pub(super) references: Vec<(usize, Arc<References>)>,
}

pub(super) fn resolve(context: &Context<'_>, reader: &mut Reader<'_>) -> Agents {
    let sources = ranked_sources(context, reader);
    let scans: Vec<_> = sources.iter().map(|source| (source, source.scan::<AgentDocument>(reader))).collect();
    let allowed_models = models::read_allowed(context, reader);
    let hidden = DisabledSubagents::new(context);

    let count = scans.iter().map(|(_, scan)| scan.found.len()).sum();
    let mut agents = Agents {
        rows: Vec::with_capacity(count),
        built_in: hidden.built_in(context),
        hooks: Vec::new(),
        servers: Vec::new(),
        references: Vec::new(),
    };
    let mut loaded: Loaded<'_> = Claims::with_capacity(count);
    for (source, scan) in &scans {
        let mut folder = FolderRanking::with_capacity(scan.found.len());
        for found in &scan.found {
            let candidate = Candidate::new(context, source, found);
            let lost_in_folder = folder.enter(reader, &candidate);
            if lost_in_folder.is_none() && candidate.is_among(&loaded) {
                continue;
            }
            let reason = lost_in_folder
                .or_else(|| candidate.why_unusable(reader))
                .or_else(|| replaced_by_host(context, &candidate.id))
                .or_else(|| candidate.claim_id(reader, &mut loaded));
            if let (None, Some(file)) = (&reason, candidate.file()) {
                models::check(reader, file, &found.path, allowed_models.as_ref());
                agents.hooks.extend(candidate.hooks(file));
                agents.servers.extend(candidate.servers(file));
                agents.references.push((agents.rows.len(), Arc::clone(&file.references)));
            }
            agents.rows.push(candidate.row(context, &hidden, reason));
        }
    }
    if context.options.sdk.as_ref().is_some_and(|sdk| !sdk.custom_agents.is_empty()) {
        let message = "the session also has the agents of `customAgents`, which are in no file and so are not listed";
        reader.report(Diagnostic::info(DiagnosticCode::Approximated, message).with_fix("Count them in yourself."));
    }
    agents
}

/// cases/sdk/host-options, cases/sdk/host-agents-beside-plugins
fn replaced_by_host(context: &Context<'_>, id: &str) -> Option<Reason> {
    let sdk = context.options.sdk.as_ref().filter(|sdk| !sdk.custom_agents.is_empty())?;
    let reason = || Reason::new(DiagnosticCode::Shadowed, "the SDK session's own agents replace it");
    (sdk.plugin_directories.is_empty() || sdk.has_custom_agent(id)).then(|| reason().by_key("customAgents"))
}

/// Highest rank first. Unlike skills, personal agents beat the project's (cases/agents/clash-personal-wins).
fn ranked_sources(context: &Context<'_>, reader: &mut Reader<'_>) -> Vec<Source> {
    let mut sources = Vec::from_iter(context.user_source(&locations::USER_AGENTS));
    sources.extend(context.collected(&[Layout::Agents, Layout::PluginAgents]));
    // cases/agents/clash-far-github-over-near-claude
    sources.extend(context.project_sources(ConfigKind::Agent));
    // cases/flags/add-dir, cases/agents/directories-rank-last
    sources.extend(context.added_sources(&locations::PROJECT_AGENTS));
    sources.extend(context.repository_list(reader, "agentDirectories", Layout::Agents));
    sources.extend(Source::all(context.sdk_list(|sdk| &sdk.agent_directories), Layout::Agents, Origin::Sdk));
    sources.extend(context.plugin_agents(reader));
    for source in &mut sources {
        source.off = source.off.take().or_else(|| context.shuts_out(Surface::Agents, source.origin));
    }
    sources
}

/// The agents that load, by id.
type Loaded<'a> = Claims<Cow<'a, str>, &'a Found<AgentDocument>>;

/// An agent's file, before it is known whether it loads.
struct Candidate<'a> {
    source: &'a Source,
    found: &'a Found<AgentDocument>,
    id: Cow<'a, str>,
}

impl<'a> Candidate<'a> {
    fn new(context: &Context<'_>, source: &'a Source, found: &'a Found<AgentDocument>) -> Self {
        Self { source, found, id: id_of(&found.relative, context.plugin_name(source.plugin)) }
    }

    fn file(&self) -> Option<&'a AgentFile> {
        self.found.document.as_deref().ok()
    }

    /// Whether two sources overlap in this very path, which then needs no second row.
    fn is_among(&self, loaded: &Loaded<'_>) -> bool {
        loaded.holder(&*self.id).is_some_and(|first| first.path == self.found.path)
    }

    /// Such an agent leaves its id to the next source (cases/agents/rejected-yields-to-next-root).
    fn why_unusable(&self, reader: &mut Reader<'_>) -> Option<Reason> {
        let broken_or_off = self.found.document.as_ref().err().or(self.source.off.as_ref()).cloned();
        broken_or_off.or_else(|| self.has_reserved_id().then(|| reserved(reader, &self.found.path)))
    }

    /// In a plugin, the file's name counts only where no `name` replaces it (cases/agents/reserved-id).
    fn has_reserved_id(&self) -> bool {
        let is_unnamed = self.file().is_some_and(|file| file.agent.name.is_none());
        self.id == RESERVED_NAME || (is_unnamed && id_of(&self.found.relative, None) == RESERVED_NAME)
    }

    /// Only ids clash, never names (cases/agents/same-name-no-clash).
    fn claim_id(&self, reader: &mut Reader<'_>, loaded: &mut Loaded<'a>) -> Option<Reason> {
        let winner = loaded.claim(self.id.clone(), self.found).err()?;
        Some(match winner.real == self.found.real {
            true => duplicate(&winner.path),
            false => shadowed(reader, "agent", &self.id, &self.found.path, &winner.path),
        })
    }

    fn hooks(&self, file: &AgentFile) -> Option<HookSource> {
        (!file.hooks.is_empty()).then(|| HookSource {
            plugin: self.source.plugin,
            agent: Some(self.id.to_string()),
            ..HookSource::new(&self.found.path, self.source.origin, file.hooks.clone())
        })
    }

    fn servers(&self, file: &AgentFile) -> Option<AgentServers> {
        (!file.servers.is_empty()).then(|| {
            let source = ServerSource::new(Some(&self.found.path), self.source.origin, file.servers.clone());
            AgentServers { agent: self.id.to_string(), source: ServerSource { plugin: self.source.plugin, ..source } }
        })
    }

    /// Its `name`, or else its id without any plugin in front (cases/agents/display-name).
    fn display_name(&self) -> String {
        let name = self.file().and_then(|file| file.agent.name.clone()).filter(|name| !name.is_empty());
        name.unwrap_or_else(|| id_of(&self.found.relative, None).into_owned())
    }

    /// A plugin's agent loses a list of models in a prompt run (cases/plugins/agent-edges).
    fn model(&self, context: &Context<'_>) -> Option<String> {
        let takes_lists = self.source.plugin.is_none() || context.rules.plugin_model_lists;
        self.file().filter(|file| takes_lists || !file.model_is_list)?.agent.model.first().cloned()
    }

    fn row(&self, context: &Context<'_>, hidden: &DisabledSubagents<'_>, reason: Option<Reason>) -> ResolvedAgent {
        let agent = self.file().map(|file| &file.agent);
        let servers = agent.and_then(|agent| agent.mcp_servers.as_ref());
        // `disable-model-invocation` beats the older `infer` (cases/agents/invocation-switches-still-load).
        let offers_itself =
            agent.is_some_and(|agent| agent.disable_model_invocation.map(|off| !off).or(agent.infer) != Some(false));
        let row = ResolvedAgent {
            id: self.id.to_string(),
            description: agent.map(|agent| agent.description.clone()).unwrap_or_default(),
            tools: agent.and_then(|agent| agent.tools.clone()).unwrap_or_else(|| vec!["*".to_owned()]),
            model: self.model(context),
            mcp_servers: servers.iter().flat_map(|servers| servers.iter()).map(|(name, _)| name.to_owned()).collect(),
            user_invocable: agent.is_some_and(|agent| agent.user_invocable != Some(false)),
            model_invocable: offers_itself,
            switched_off: None,
            has_blank_body: self.file().is_some_and(|file| file.has_blank_body),
            display_name: self.display_name(),
            digests: Default::default(),
            path: self.found.path.clone(),
            origin: self.source.origin,
            plugin: context.plugin_id(self.source.plugin),
            status: Status::of(&reason),
            reason,
        };
        let switched_off = hidden.reason_for(row.offered_name());
        ResolvedAgent { model_invocable: offers_itself && switched_off.is_none(), switched_off, ..row }
    }
}

/// The path below the scanned folder without its suffix, and with `--` for `/` (cases/agents/nested-every-root).
fn id_of<'a>(relative: &'a str, plugin: Option<&str>) -> Cow<'a, str> {
    let stem = relative.strip_suffix(".agent.md").or(relative.strip_suffix(".md")).unwrap_or(relative);
    match plugin {
        Some(plugin) => format!("{plugin}:{stem}").into(),
        None if stem.contains('/') => stem.replace('/', "--").into(),
        None => stem.into(),
    }
}

fn reserved(reader: &mut Reader<'_>, path: &Path) -> Reason {
    let message = format!("the id `{RESERVED_NAME}` is reserved for a built-in agent, so Copilot drops this agent");
    let diagnostic = Diagnostic::error(DiagnosticCode::InvalidName, message);
    reader.report_reason(diagnostic.in_file(path).with_fix("Rename the file."))
}

/// Within one folder the winner is picked before it is parsed, so a broken file still hides its rival
/// (cases/agents/rejected-still-shadows-sibling).
struct FolderRanking<'a> {
    real_files: Claims<&'a OsStr, &'a Path>,
    ids: Claims<Cow<'a, str>, &'a Path>,
}

impl<'a> FolderRanking<'a> {
    fn with_capacity(count: usize) -> Self {
        Self { real_files: Claims::with_capacity(count), ids: Claims::with_capacity(count) }
    }

    /// Claims the agent's file and its id, or gives the reason why it loses.
    fn enter(&mut self, reader: &mut Reader<'_>, candidate: &Candidate<'a>) -> Option<Reason> {
        let Found { path, real, .. } = candidate.found;
        // cases/agents/symlink-file
        if let Err(first) = self.real_files.claim(real.as_os_str(), path) {
            return Some(duplicate(first));
        }
        // cases/agents/clash-double-extension-wins
        let winner = self.ids.claim(candidate.id.clone(), path).err()?;
        Some(shadowed(reader, "agent", &candidate.id, path, winner))
    }
}

/// The user's `subagents.disabledSubagents`, which hides agents from the model.
struct DisabledSubagents<'a> {
    setting: Option<&'a MergedSetting>,
    names: HashSet<&'a str>,
}

impl<'a> DisabledSubagents<'a> {
    fn new(context: &'a Context<'_>) -> Self {
        let setting = context.settings.user.get("subagents");
        let list = setting.and_then(|setting| setting.value.get("disabledSubagents")?.as_list()).unwrap_or_default();
        Self { setting, names: list.iter().filter_map(Value::as_str).collect() }
    }

    /// tests/live/test_edits.py, test_a_switched_agent_is_not_offered_to_the_model
    fn reason_for(&self, name: &str) -> Option<Reason> {
        let setting = self.setting.filter(|_| self.names.contains(name))?;
        let message = "`subagents.disabledSubagents` lists it, so the model cannot hand work to it";
        Some(Reason::new(DiagnosticCode::Disabled, message).in_file(&setting.path).by_key("subagents").at(setting.span))
    }

    fn built_in(&self, context: &Context<'_>) -> Vec<BuiltInItem> {
        let by_sdk = |name: &str| {
            context.off_by_sdk("excludedBuiltinAgents", |sdk| sdk.excluded_builtin_agents.iter().any(|off| off == name))
        };
        BUILT_IN.map(|name| BuiltInItem::new(name, self.reason_for(name).or_else(|| by_sdk(name)))).into()
    }
}
