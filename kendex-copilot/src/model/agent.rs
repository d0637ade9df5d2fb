use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::hooks::{self, HookPlace, Hooks, PlacedHook};
use super::keys::markdown::AGENT;
use super::mcp::{self, McpServer};
use super::subject::{Header, Owner, Parts};
use super::tools::{self, References};
use super::{Parsed, Parsing, check_definition_size};
use crate::diagnostic::{Fault, Findings};
use crate::syntax::Shape::Object;
use crate::syntax::frontmatter::{self, Frontmatter};
use crate::syntax::{Checked, Data, Fields, Meant, Member, Members, Node};
use crate::{DiagnosticCode, Map, Reason, Span, Value};

/// The one id or name that a custom agent may not have.
pub(crate) const RESERVED_NAME: &str = "general-purpose";

/// Other programs' names for a key.
const OTHER_NAMES: &[(&str, &str)] = &[
    ("displayName", "name"),
    ("allowed-tools", "tools"),
    ("allowed_tools", "tools"),
    ("allowedTools", "tools"),
    ("available-tools", "tools"),
    ("availableTools", "tools"),
    ("desc", "description"),
    ("mcp", "mcp-servers"),
    ("mcps", "mcp-servers"),
];

/// A custom agent: `NAME.agent.md`.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Agent {
    /// When to use the agent.
    pub description: String,
    /// The name that users and the `task` tool see. Without it, the id.
    pub name: Option<String>,
    /// The allowlist. Absent means every tool, and empty means none.
    pub tools: Option<Vec<String>>,
    /// The models to try, best first.
    #[serde(default)]
    pub model: Vec<String>,
    /// Whether the agent may run on another model.
    pub model_policy: Option<ModelPolicy>,
    /// The reasoning effort, passed on unchecked.
    pub reasoning_effort: Option<String>,
    /// Whether the agent gets the instruction files when it runs as a subagent.
    pub include_custom_instructions: Option<bool>,
    /// Whether users are offered the agent.
    pub user_invocable: Option<bool>,
    /// Whether the agent is hidden from the `task` tool.
    pub disable_model_invocation: Option<bool>,
    /// The older opposite of `disable-model-invocation`.
    pub infer: Option<bool>,
    /// Whether tools are loaded on demand.
    pub deferred_tool_loading: Option<bool>,
    /// Whether the tool list is meant to be exact.
    pub strict_tools_list: Option<bool>,
    /// Skills whose text is put in the agent's prompt.
    pub skills: Option<Vec<String>>,
    /// Servers that are started for this agent.
    pub mcp_servers: Option<Map<McpServer>>,
    /// Hooks that fire only inside this agent.
    pub hooks: Option<Hooks>,
    /// Options for the built-in GitHub server.
    pub github: Option<Map>,
    /// The keys that Copilot ignores.
    #[serde(default)]
    pub extra: Map,
    /// The prompt: everything after the frontmatter.
    #[serde(default)]
    pub body: String,
}

/// Whether an agent may fall back from its model.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum ModelPolicy {
    /// Use the model if it is available.
    Preferred,
    /// Use no other model.
    Required,
}

crate::diagnostic::display_as_word!(ModelPolicy);

impl Agent {
    /// An agent with every tool and the session's model.
    pub fn new(description: impl Into<String>, body: impl Into<String>) -> Self {
        Self { description: description.into(), body: body.into(), ..Self::default() }
    }
}

/// Reads an agent file as Copilot does.
pub fn parse_agent(text: &str) -> Parsed<Agent> {
    Parsed::read(text, |text, parsing| {
        read(text, parsing).map(|(file, body)| Agent { body: body.to_owned(), ..file.agent })
    })
}

/// Writes an agent file.
pub fn write_agent(agent: &Agent) -> String {
    let model = match agent.model.as_slice() {
        [] => None,
        [only] => Some(Value::from(only.as_str())),
        several => Some(several.to_vec().into()),
    };
    let keys = Members::default()
        .maybe("name", &agent.name)
        .with("description", agent.description.as_str())
        .maybe("include-custom-instructions", &agent.include_custom_instructions)
        .maybe("model", &model)
        .maybe("model-policy", &agent.model_policy.map(|policy| policy.to_string()))
        .maybe("reasoning-effort", &agent.reasoning_effort)
        .maybe("tools", &agent.tools)
        .maybe("user-invocable", &agent.user_invocable)
        .maybe("disable-model-invocation", &agent.disable_model_invocation)
        .maybe("infer", &agent.infer)
        .maybe("deferred-tool-loading", &agent.deferred_tool_loading)
        .maybe("strict-tools-list", &agent.strict_tools_list)
        .maybe("skills", &agent.skills)
        .maybe("mcp-servers", &agent.mcp_servers.as_ref().map(mcp::servers_to_map))
        .maybe("hooks", &agent.hooks.as_ref().map(Hooks::to_map))
        .maybe("github", &agent.github);
    frontmatter::write(keys.finish(&agent.extra), &agent.body)
}

/// An agent without its body, and the places that resolving needs.
#[derive(Debug)]
pub(crate) struct AgentFile {
    pub(crate) agent: Agent,
    pub(crate) model_span: Option<Span>,
    pub(crate) model_is_list: bool,
    pub(crate) has_blank_body: bool,
    pub(crate) hooks: Vec<PlacedHook>,
    pub(crate) servers: Vec<mcp::PlacedServer>,
    pub(crate) references: Arc<References>,
}

pub(crate) fn read<'a>(text: &'a str, parsing: &mut Parsing<'_>) -> Result<(AgentFile, &'a str), Reason> {
    let read = |parsing: &mut Parsing<'_>| -> Checked<_> {
        check_definition_size(text)?;
        let frontmatter = Frontmatter::find(text)?;
        let keys = frontmatter.parse()?;
        frontmatter.run_together(&keys).map_or(Ok(()), Err)?;
        Header { block: &frontmatter, keys: &keys, owner: Owner::Agent }.lint(None, &mut parsing.findings);
        let file = read_keys(&keys, parsing)?;
        Ok((AgentFile { has_blank_body: frontmatter.body.trim().is_empty(), ..file }, frontmatter.body))
    };
    read(parsing).map_err(|faults| parsing.findings.reject(faults, "Copilot drops this agent"))
}

/// A known key of the wrong type drops the agent (cases/agents/description-types, cases/agents/boolean-yes-no).
fn read_keys(keys: &Node, parsing: &mut Parsing<'_>) -> Checked<AgentFile> {
    let mut fields = Fields::of(keys, Object(AGENT)).with_other_names(OTHER_NAMES);
    let mut placed = Vec::new();
    let mut agent = Agent {
        description: fields.required("description", Node::prose),
        name: fields.optional("name", read_name),
        tools: fields.optional("tools", read_tools),
        model: fields.optional("model", read_model).unwrap_or_default(),
        model_policy: fields.optional("model-policy", |node| match node.one_of(&["preferred", "required"])?.as_str() {
            "required" => Ok(ModelPolicy::Required),
            _ => Ok(ModelPolicy::Preferred),
        }),
        reasoning_effort: fields.optional("reasoning-effort", Node::string),
        include_custom_instructions: fields.optional("include-custom-instructions", Node::boolean),
        user_invocable: fields.optional("user-invocable", Node::boolean),
        disable_model_invocation: fields.optional("disable-model-invocation", Node::boolean),
        infer: fields.optional("infer", Node::boolean),
        deferred_tool_loading: fields.optional("deferred-tool-loading", Node::boolean),
        strict_tools_list: fields.optional("strict-tools-list", Node::boolean),
        skills: fields.optional("skills", Node::strings),
        // So does one bad server or hook (cases/agents/mcp-local-fields, cases/agents/hooks-invalid).
        mcp_servers: fields
            .optional("mcp-servers", |node| mcp::read_agent_servers(node, &mut parsing.findings))
            .flatten(),
        hooks: parsing
            .rules
            .agent_hooks
            .then(|| fields.optional("hooks", |node| hooks::read_events(node, HookPlace::Agent, &mut placed, parsing)))
            .flatten(),
        github: fields.optional("github", |node| {
            node.member("toolsets").map(|toolsets| toolsets.read(Node::strings)).transpose()?;
            node.free_map()
        }),
        ..Agent::default()
    };
    let findings = &mut parsing.findings;
    for member in fields.unknown() {
        Parts::of(keys, Owner::Agent).unread_key(member, || meant(&fields, member), findings);
    }
    let references = Arc::new(tools::of_agent(keys, agent.tools.as_deref().unwrap_or_default(), findings));
    agent.extra = fields.finish()?;
    let entries = keys.get("mcp-servers").map_or(&[][..], Node::members).iter();
    let servers = entries.filter_map(|entry| {
        let server = Ok(agent.mcp_servers.as_ref()?.get(&entry.key)?.clone());
        Some(mcp::PlacedServer { name: entry.key.clone(), span: parsing.findings.span(&entry.key_range), server })
    });
    Ok(AgentFile {
        servers: servers.collect(),
        agent,
        model_is_list: keys.get("model").is_some_and(Node::is_list),
        model_span: keys.get("model").map(|model| parsing.findings.span(&model.range)),
        hooks: placed,
        has_blank_body: false,
        references,
    })
}

/// Under its right key, a bad server or hook would cost the agent.
fn meant(fields: &Fields<'_>, member: &Member) -> Option<Meant> {
    let meant = fields.meant(member)?;
    let caveat = match meant.name {
        "mcp-servers" if mcp::read_agent_servers(&member.value, &mut Findings::new("", None)).is_err() => {
            Some("Each server there needs `tools`, and `args` or a `type`.")
        }
        "hooks" if !hooks::would_all_load(&member.value) => Some("Each hook there must be valid."),
        _ => None,
    };
    Some(Meant { caveat, ..meant })
}

/// The program that reads a key of an agent which the CLI ignores.
pub(crate) fn other_reader_of(key: &str) -> Option<&'static str> {
    match key {
        // Chat modes had `mode`; it is no slip for `model`.
        "argument-hint" | "target" | "mode" => Some("VS Code"),
        "metadata" => Some("GitHub"),
        "color" | "permissionMode" | "maxTurns" | "memory" | "effort" | "background" | "isolation"
        | "initialPrompt" => Some("Claude Code"),
        _ => None,
    }
}

/// cases/agents/reserved-name
fn read_name(node: &Node) -> Checked<String> {
    let reserved = || {
        Fault::new(DiagnosticCode::InvalidName, &node.range, "is reserved for a built-in agent", "Choose another name.")
    };
    Some(node.string()?).filter(|name| name != RESERVED_NAME).ok_or_else(|| reserved().into())
}

/// One string is split at its commas (cases/agents/tools-string, cases/agents/tools-list).
fn read_tools(node: &Node) -> Checked<Vec<String>> {
    match node.as_str() {
        Some(text) => Ok(text.split(',').map(str::trim).filter(|name| !name.is_empty()).map(str::to_owned).collect()),
        None if node.data == Data::Null => {
            let fix = "List its tools, or write `[]` for none. Without the key, the agent gets every tool.";
            Err(Fault { fix: fix.into(), ..node.mismatch("a string or a list of strings") }.into())
        }
        None => node.string_or_strings(),
    }
}

/// cases/agents/model-forms, cases/agents/model-wrong-type
fn read_model(node: &Node) -> Checked<Vec<String>> {
    let models = node.string_or_strings()?;
    if matches!(node.data, Data::List(_)) && (models.is_empty() || models.iter().any(|model| model.trim().is_empty())) {
        return Err(node
            .breach("must list at least one model, and no blank one", "Name a model, or remove the key.")
            .into());
    }
    Ok(models)
}

/// Pieces of an agent's keys, which are found even where the YAML is broken or a key is misspelt.
const SIGNS_OF_AN_AGENT: [&str; 8] = ["escr", "name", "tools", "model", "mcp", "hooks", "skills", "invoca"];

fn is_a_prompt(text: &str) -> bool {
    let mut prose = text.lines().filter(|line| !line.trim().is_empty() && !line.starts_with('#'));
    text.starts_with("# Agent: ") || prose.next().is_some_and(|first| first.starts_with("You are "))
}

/// Notes Markdown that does not try to be an agent, and gives the reason why it is none (cases/agents/readme-in-folder).
pub(crate) fn skip_notes(text: &str, findings: &mut Findings<'_>) -> Result<(), Reason> {
    let is_a_readme =
        findings.path().and_then(|path| path.file_name()?.to_str()).is_some_and(crate::locations::is_notes);
    let (code, range) = match Frontmatter::find(text) {
        // Its keys are a sample.
        Err(fault) if is_a_readme => (fault.code, fault.range),
        Err(_) if is_a_prompt(text) => return Ok(()),
        Err(fault) if frontmatter::is_absent(&fault) => (fault.code, fault.range),
        Ok(found) if !SIGNS_OF_AN_AGENT.iter().any(|key| found.yaml().contains(key)) => {
            (DiagnosticCode::MissingKey, 0..0)
        }
        _ => return Ok(()),
    };
    let cause = "the file has no agent's frontmatter, so Copilot skips it; it is taken for notes";
    let fix = "If it is meant as an agent, start it with a `description:` between two `---` lines.";
    let fault =
        Fault::new(DiagnosticCode::NotesFile, &range, cause, fix).about(crate::diagnostic::Concern::CauseOfLoss);
    let reason = Reason { code, ..findings.reason(&fault) };
    findings.info(fault);
    Err(reason)
}
