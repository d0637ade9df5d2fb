//! Events and tools, with their spellings and a line of help.

use serde::{Deserialize, Serialize};

use crate::vocabulary::tool;
use crate::{EventSpelling, HookEvent};

/// One way to write an event in a file.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct KnownEvent {
    /// The key, as it is spelt in the file.
    pub name: String,
    /// The event.
    pub event: HookEvent,
    /// Which of its spellings this is.
    pub spelling: EventSpelling,
    /// Whether a `matcher` counts on it.
    pub takes_matcher: bool,
    /// When it fires, in one line.
    pub help: String,
}

/// A built-in tool, and its name in each place that names tools.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct KnownTool {
    /// The name by which the model calls it, and by which a matcher under a camelCase event knows it.
    pub name: String,
    /// Its name in a matcher under a PascalCase event.
    pub pascal_name: String,
    /// Its name in a matcher on `permissionRequest`. Absent if it needs no permission.
    pub permission_name: Option<String>,
    /// The entries of an agent's `tools` that grant it, in lower case. Some grant other tools too.
    pub granted_by: Vec<String>,
    /// What it does, in one line.
    pub help: String,
}

/// Every key under which hooks can stand.
pub fn known_events() -> Vec<KnownEvent> {
    let known = HookEvent::all_keys().filter_map(|name| Some((name, HookEvent::from_key(name)?)));
    known
        .map(|(name, (event, spelling))| KnownEvent {
            name: name.into(),
            event,
            spelling,
            takes_matcher: event.takes_matcher(),
            help: event_help(event).into(),
        })
        .collect()
}

/// Copilot's built-in tools. Which of them a session has depends on its model and its platform.
pub fn known_tools() -> Vec<KnownTool> {
    let describe = |name: &'static str| KnownTool {
        name: name.into(),
        pascal_name: tool::claude_name(name).into(),
        permission_name: tool::permission_name(name).map(Into::into),
        granted_by: agent_entries().filter(|entry| tool::granted_by(entry).contains(&name)).map(Into::into).collect(),
        help: tool_help(name).into(),
    };
    tool_names().map(describe).collect()
}

fn tool_names() -> impl Iterator<Item = &'static str> {
    let all = tool::runtime_tools().chain(tool::default_tools()).chain([tool::LANGUAGE_TOOL]);
    indexmap::IndexSet::<_>::from_iter(all).into_iter()
}

/// The names that grant something in an agent's `tools`. VS Code's longer forms of them are left out.
pub(super) fn agent_entries() -> impl Iterator<Item = &'static str> {
    let aliases = tool::aliases().filter(|alias| !alias.contains('-'));
    let all = aliases.chain(tool_names()).filter(|entry| !tool::granted_by(entry).is_empty());
    indexmap::IndexSet::<_>::from_iter(all).into_iter()
}

pub(super) fn event_help(event: HookEvent) -> &'static str {
    match event {
        HookEvent::SessionStart => "A session starts or is resumed. The hook can add context.",
        HookEvent::SessionEnd => "A session ends.",
        HookEvent::UserPromptSubmitted => "The user submits a prompt. The hook can add to it, replace it or block it.",
        HookEvent::UserPromptTransformed => "The prompt has its final form for the model. The hook can replace it.",
        HookEvent::PreToolUse => {
            "A tool is about to run. The hook can allow, deny or change the call; a failure denies."
        }
        HookEvent::PostToolUse => "A tool has run. The hook can add to its result or replace it.",
        HookEvent::PostToolUseFailure => "A tool has failed. The hook can add context.",
        HookEvent::PermissionRequest => "Copilot is about to ask for permission. The hook can answer for the user.",
        HookEvent::PreMcpToolCall => "A call is about to go to an MCP server. The matcher is tested on `server/tool`.",
        HookEvent::AgentStop => "An agent or a subagent ends its turn. The hook can make it go on.",
        HookEvent::SubagentStart => {
            "A subagent starts. The matcher is tested on its name, and the hook can add context."
        }
        HookEvent::SubagentStop => "A subagent ends. The hook can make it go on or replace its answer.",
        HookEvent::PreCompact => "The history is about to be compacted.",
        HookEvent::Notification => "Copilot notifies the user. The matcher is tested on the notification's type.",
        HookEvent::ErrorOccurred => "A model call or the runtime has failed. It fires for every retry.",
    }
}

fn tool_help(name: &str) -> &'static str {
    match name {
        "bash" => "Runs a shell command on Linux and macOS.",
        "powershell" => "Runs a shell command on Windows.",
        "read_bash" => "Reads the output of a command that is still running.",
        "stop_bash" => "Stops a running command.",
        "list_bash" => "Lists the running commands.",
        "view" => "Reads a file or lists a folder.",
        "create" => "Creates a file.",
        "edit" => "Replaces text in a file.",
        "str_replace_editor" => "Reads, creates or edits a file, on models that have it.",
        "apply_patch" => "Creates, edits and deletes files. GPT-5 models have it in place of `create` and `edit`.",
        "grep" => "Searches the text of files.",
        "rg" => "Searches the text of files. GPT-5 models have it in place of `grep`.",
        "glob" => "Finds files by name.",
        "task" => "Starts a subagent.",
        "read_agent" => "Reads the result of a subagent in the background.",
        "list_agents" => "Lists the subagents in the background.",
        "write_agent" => "Sends a message to a subagent in the background.",
        "web_fetch" => "Fetches a URL.",
        "web_search" => "Searches the web.",
        "ask_user" => "Asks the user a question.",
        "update_todo" => "Updates the list of things to do.",
        "skill" => "Loads a skill.",
        "sql" => "Queries the session's own database.",
        "session_store_sql" => "Queries the history of earlier sessions.",
        "fetch_copilot_cli_documentation" => "Reads the CLI's own help.",
        "tool_search_tool" => "Finds tools that the model has not been told of yet.",
        "lsp" => "Asks a language server about the code, or has it rename a symbol.",
        _ => "",
    }
}
