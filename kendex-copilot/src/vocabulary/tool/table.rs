//! One row for each of the CLI's own tools.

use Offered::*;
use ToolKind::*;
use serde::{Deserialize, Serialize};

const PATH: (&str, &str) = ("path", "file_path");
const PATHS: (&str, &str) = ("paths", "path");

#[rustfmt::skip]
pub(super) const TOOLS: &[Tool] = &[
    tool("bash", Shell, Always).claude("Bash", &[]).help("Runs a shell command on Linux and macOS."),
    tool("powershell", Shell, OnWindows).claude("Bash", &[]).help("Runs a shell command on Windows."),
    tool("view", Read, Always).free().claude("Read", &[PATH]).help("Reads a file or lists a folder."),
    tool("create", Write, Always).claude("Write", &[PATH, ("file_text", "content")]).help("Creates a file."),
    tool("edit", Edit, Always).claude("Edit", &[PATH, ("old_str", "old_string"), ("new_str", "new_string")])
        .help("Replaces text in a file."),
    tool("str_replace_editor", Edit, ToOtherModels).claude("Edit", &[])
        .help("Reads, creates or edits a file, on models that have it."),
    tool("apply_patch", Patch, ToGptInPlaceOf(&["create", "edit"])).claude("Edit", &[])
        .help("Creates, edits and deletes files. GPT-5 models have it in place of `create` and `edit`."),
    tool("grep", Search, Always).free().claude("Grep", &[PATHS]).help("Searches the text of files."),
    tool("rg", Search, ToGptInPlaceOf(&["grep"])).free().claude("Grep", &[])
        .help("Searches the text of files. GPT-5 models have it in place of `grep`."),
    tool("glob", Search, Always).free().claude("Glob", &[PATHS]).help("Finds files by name."),
    tool("task", Other, Always).free().claude("Agent", &[("agent_type", "subagent_type")]).help("Starts a subagent."),
    tool("web_fetch", Fetch, Always).claude("WebFetch", &[]).help("Fetches a URL."),
    tool("web_search", Search, Always).claude("WebSearch", &[]).help("Searches the web."),
    tool("ask_user", Other, Always).free().claude("AskUserQuestion", &[]).help("Asks the user a question."),
    tool("update_todo", Other, Always).free().claude("TodoWrite", &[]).help("Updates the list of things to do."),
    tool("read_bash", Other, Always).free().help("Reads the output of a command that is still running."),
    tool("stop_bash", Other, Always).free().help("Stops a running command."),
    tool("list_bash", Other, Always).free().help("Lists the running commands."),
    tool("read_agent", Other, Always).free().help("Reads the result of a subagent in the background."),
    tool("list_agents", Other, Always).free().help("Lists the subagents in the background."),
    tool("write_agent", Other, Always).free().help("Sends a message to a subagent in the background."),
    tool("skill", Other, Always).free().claude("Skill", &[]).unrenamed_in_hooks().help("Loads a skill."),
    tool("sql", Other, Always).free().help("Queries the session's own database."),
    tool("fetch_copilot_cli_documentation", Other, Always).free().help("Reads the CLI's own help."),
    tool("session_store_sql", Other, Always).free().help("Queries the history of earlier sessions."),
    tool("tool_search_tool", Other, Always).help("Finds tools that the model has not been told of yet."),
    tool("lsp", Read, WithLanguageServer).help("Asks a language server about the code, or has it rename a symbol."),
    tool("read_file", Read, ByExactName),
    tool("grep_search", Search, ByExactName),
    tool("file_search", Search, ByExactName),
    tool("semantic_search", Search, ByExactName),
    tool("send_inbox", Other, ByExactName),
    tool("write_bash", Shell, Unmeasured),
    tool("write_powershell", Shell, Unmeasured),
    tool("read_powershell", Other, Unmeasured),
    tool("stop_powershell", Other, Unmeasured),
    tool("list_powershell", Other, Unmeasured),
    tool("task_complete", Other, Unmeasured).free(),
    tool("report_intent", Other, Unmeasured),
    tool("report_progress", Other, Unmeasured),
    tool("store_memory", Other, Unmeasured),
    tool("exit_plan_mode", Other, Unmeasured),
    tool("show_file", Read, Unmeasured),
    tool("extensions_manage", Other, Unmeasured),
    tool("extensions_reload", Other, Unmeasured),
];

pub(crate) struct Tool {
    /// The name by which the model calls it.
    pub(crate) name: &'static str,
    pub(crate) kind: ToolKind,
    pub(super) offered: Offered,
    /// Whether it is known to fire no `permissionRequest` (cases/permissions/defaults, cases/hooks/tools-that-ask-nothing).
    pub(crate) is_free: bool,
    /// Its counterpart in Claude Code.
    pub(crate) claude: Option<&'static str>,
    /// The arguments that Claude Code names otherwise: Copilot's name, then Claude's.
    pub(crate) claude_arguments: &'static [(&'static str, &'static str)],
    /// The name under which PascalCase hooks see it.
    pub(crate) pascal_name: &'static str,
    pub(crate) help: &'static str,
}

/// Which sessions have a tool.
#[derive(PartialEq)]
pub(super) enum Offered {
    /// Every one on Linux and macOS that nothing restricts.
    Always,
    ToGptInPlaceOf(&'static [&'static str]),
    ToOtherModels,
    OnWindows,
    WithLanguageServer,
    /// It belongs to Copilot's own subagents, and other agents must name it exactly (cases/agents/tools-hidden).
    ByExactName,
    /// Only a kind of session that cannot be run offline.
    Unmeasured,
}

/// What a tool does.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum ToolKind {
    /// Runs a command, or types into a running one.
    Shell,
    /// Reads a file or lists a folder.
    Read,
    /// Creates a file.
    Write,
    /// Changes a file.
    Edit,
    /// Adds, changes, moves or deletes the files that a patch names.
    Patch,
    /// Fetches a URL.
    Fetch,
    /// Searches files or the web.
    Search,
    /// An MCP server's tool, or any name that is not known as Copilot's own.
    Mcp,
    /// Another of Copilot's own tools, such as `task` or `skill`.
    Other,
}

const fn tool(name: &'static str, kind: ToolKind, offered: Offered) -> Tool {
    Tool { name, kind, offered, is_free: false, claude: None, claude_arguments: &[], pascal_name: name, help: "" }
}

impl Tool {
    const fn free(self) -> Self {
        Self { is_free: true, ..self }
    }

    const fn claude(self, name: &'static str, claude_arguments: &'static [(&'static str, &'static str)]) -> Self {
        Self { claude: Some(name), pascal_name: name, claude_arguments, ..self }
    }

    const fn unrenamed_in_hooks(self) -> Self {
        Self { pascal_name: self.name, ..self }
    }

    const fn help(self, help: &'static str) -> Self {
        Self { help, ..self }
    }

    /// Whether a session on Linux or macOS has it when nothing restricts it.
    pub(crate) fn is_default(&self) -> bool {
        matches!(self.offered, Always | ToGptInPlaceOf(_))
    }

    /// The kind of permission pattern that covers its calls.
    pub(crate) fn pattern_kind(&self) -> Option<&'static str> {
        match self.kind {
            Shell => Some("shell"),
            Write | Edit | Patch => Some("write"),
            // The others search the web, or ask a language server.
            Read | Search if self.is_free => Some("read"),
            Fetch => Some("url"),
            _ => None,
        }
    }
}
